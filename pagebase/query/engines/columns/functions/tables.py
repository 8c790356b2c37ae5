"""The kernel of pb:table. table.xqm defines the function, and explains its rules."""

from collections import Counter
from itertools import count

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import (
    Ints,
    Mask,
    Texts,
    expand_ranges,
    offsets_of,
    run_starts,
    sorted_distinct,
    texts_from,
    to_arrow,
)
from pagebase.query.engines.columns.declined import Failed
from pagebase.query.engines.columns.functions import table_layout as layout
from pagebase.query.engines.columns.functions.registry import library_function
from pagebase.query.engines.columns.functions.table_headers import classify_lines, visible_texts
from pagebase.query.engines.columns.functions.table_layout import Cells, Grid
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.column import Strings
from pagebase.query.engines.columns.values.constructed import Constructed, Construction
from pagebase.query.engines.columns.values.sequences import Sequences, empties


@library_function("pb:table")
def _table(scope: Scope, value: Sequences) -> Sequences:
    tables = scope.run.forest.ids_of(value.items)
    if not layout.are_named(tables, "table", scope).all():
        raise Failed("a node that is not a table")
    rows = layout.rows_of(tables, scope)
    cells = layout.cells_of(rows, scope)
    if not len(cells.ids):
        return empties(scope.size)
    lines = np.flatnonzero(np.diff(cells.offsets))
    grid = layout.grid_of(
        layout.slots_of(rows, cells, scope), lines, rows.tables[lines], len(tables)
    )
    contents = _contents(cells, scope)
    kinds = classify_lines(grid, rows.ids[lines], cells, lines, contents, scope)
    is_header = kinds.is_header
    repeats = _repeat_header(grid, contents, kinds.may_repeat, is_header)
    data = np.flatnonzero(~(kinds.is_title | is_header | repeats))
    if not len(data):
        return empties(scope.size)
    names = _column_names(grid, np.flatnonzero(is_header), cells, contents)
    built = Construction(_as_xml(grid, data, names, contents), Strings.repeated("row", len(data)))
    return Sequences(
        scope.size, value.iterations[grid.tables[data]], Constructed(built, np.arange(len(data)))
    )


def _contents(cells: Cells, scope: Scope) -> Strings:
    """Each cell's text, and then an empty one, which NO_CELL finds as an index."""
    contents = Strings.join([visible_texts(cells.ids, scope), Strings.repeated("", 1)])
    if not cells.is_hidden.any():
        return contents
    places = np.arange(len(contents))
    places[:-1][cells.is_hidden] = len(cells.ids)
    return contents.take(places)


def _texts_of(cells: Ints, contents: Strings) -> Strings:
    return contents.take(cells % len(contents))


def _repeat_header(grid: Grid, contents: Strings, may_repeat: Mask, is_header: Mask) -> Mask:
    repeats = may_repeat & ~is_header
    if repeats.any():
        lines = np.flatnonzero(may_repeat | is_header)
        cells, _, offsets = grid.slots(lines)
        written = Strings(texts.join_runs(_texts_of(cells, contents).texts, offsets, "\t"))
        keys = grid.tables[lines] * len(lines) + written.distinct()[0]
        repeats[lines] &= np.isin(keys, keys[is_header[lines]])
    return repeats


def _column_names(grid: Grid, header: Ints, cells: Cells, contents: Strings) -> Strings:
    """One for each column of each table."""
    above, columns, _ = grid.slots(header)
    is_filled = contents.measure(texts.byte_lengths)[above] > 0
    above, columns = above[is_filled], columns[is_filled]
    order = np.lexsort((cells.ids[above], columns))
    order = order[run_starts(columns[order]) | run_starts(above[order])]
    tables, numbers = expand_ranges(np.ones_like(grid.widths), grid.widths)
    counts = np.bincount(columns[order], minlength=len(tables))
    stacked = texts.join_runs(contents.take(above[order]).texts, offsets_of(counts), " ")
    blanks = texts_from(f"column {number}" for number in range(grid.widths.max() + 1))
    names = Strings(pc.if_else(to_arrow(counts > 0), stacked, Strings(blanks, numbers).texts))

    keys = np.sort(tables * len(names) + names.distinct()[0])
    if not len(clashing := sorted_distinct(keys[~run_starts(keys)] // len(names))):
        return names
    listed, offsets = names.tolist(), offsets_of(grid.widths)
    for first, stop in zip(offsets[clashing].tolist(), offsets[clashing + 1].tolist(), strict=True):
        listed[first:stop] = _numbered(listed[first:stop])
    return Strings(texts_from(listed))


def _numbered(names: list[str]) -> list[str]:
    """A repeat gets the first number that makes it unlike every other name."""
    written, numbered = set(names), []
    last_numbers = Counter[str]()
    for name in names:
        free = (n for n in count(last_numbers[name] + 1) if n == 1 or f"{name} {n}" not in written)
        number = last_numbers[name] = next(free)
        numbered.append(name if number == 1 else f"{name} {number}")
    return numbered


def _as_xml(grid: Grid, lines: Ints, names: Strings, contents: Strings) -> Texts:
    cells, columns, offsets = grid.slots(lines)
    names = names.map(lambda values: texts.escape(values, texts.ATTRIBUTE_ESCAPES))
    contents = contents.map(lambda values: texts.escape(values, texts.TEXT_ESCAPES))
    is_filled = (contents.measure(texts.byte_lengths)[cells] > 0).astype(np.int64)
    pieces: list[Strings | str] = [
        '<cell name="',
        names.take(columns),
        Strings(texts_from(['"/>', '">']), is_filled),
        _texts_of(cells, contents),
        Strings(texts_from(["", "</cell>"]), is_filled),
    ]
    inside = texts.join_runs(texts.concatenated(pieces, len(cells)).texts, offsets)
    return texts.concatenated(["<row>", Strings(inside), "</row>"], len(lines)).texts

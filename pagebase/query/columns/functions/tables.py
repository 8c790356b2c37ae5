"""The kernel of pb:table. library/table.xqm defines the function, and explains its rules."""

from collections import Counter
from itertools import count
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from pagebase.query.columns import texts
from pagebase.query.columns.atoms import text_of
from pagebase.query.columns.column import Nodes, Strings
from pagebase.query.columns.containers import Built, Construction
from pagebase.query.columns.declined import Failed, check_size
from pagebase.query.columns.evaluator import evaluate
from pagebase.query.columns.functions import table_layout as layout
from pagebase.query.columns.functions.registry import function
from pagebase.query.columns.functions.table_layout import NO_CELL, Cells, Slots
from pagebase.query.columns.plan.nodes import CONTEXT_ITEM
from pagebase.query.columns.scope import Scope
from pagebase.query.columns.sequences import Sequences, empties
from pagebase.query.syntax import tree
from pagebase.query.syntax.names import PB, Name
from pagebase.store.arrays import (
    Ints,
    Mask,
    Texts,
    expand_ranges,
    offsets_of,
    run_starts,
    texts_from,
    to_arrow,
)

_NO_LINE = 1 << 62


class _Grid(NamedTuple):
    """The lines, which are the rows with a cell of their own, each as wide as its table."""

    tables: Ints
    """The table of each line, sorted."""
    widths: Ints
    """For each table."""
    cells: Ints
    offsets: Ints

    def slots(self, lines: Ints) -> tuple[Ints, Ints, Ints]:
        """The cell and the column of each slot of these lines, and where each line starts."""
        tables = self.tables[lines]
        widths = self.widths[tables]
        places = expand_ranges(self.offsets[lines], widths)[1]
        columns = expand_ranges(offsets_of(self.widths)[tables], widths)[1]
        return self.cells[places], columns, offsets_of(widths)

    def first_lines(self, holds: Mask) -> Ints:
        """For each line: the first of its table that holds, or _NO_LINE."""
        lines = np.flatnonzero(holds)
        lines = lines[run_starts(self.tables[lines])]
        firsts = np.full(len(self.widths), _NO_LINE)
        firsts[self.tables[lines]] = lines
        return firsts[self.tables]


@function("pb:table", "items")
def _table(scope: Scope, value: Sequences) -> Sequences:
    tables = scope.run.forest.ids_of(value.items)
    if not layout.are_named(tables, "table", scope).all():
        raise Failed("a node that is not a table")
    rows = layout.rows_of(tables, scope)
    cells = layout.cells_of(rows, scope)
    if not len(cells.ids):
        return empties(scope.size)
    lines = np.flatnonzero(np.diff(cells.offsets))
    grid = _grid(layout.slots_of(rows, cells, scope), lines, rows.tables[lines], len(tables))
    contents = _contents(cells, scope)
    is_heading = _are_headings(cells, lines, contents, scope)
    is_header = _are_header(grid, rows.ids[lines], is_heading, scope)
    data = np.flatnonzero(~is_header & ~_repeat_header(grid, contents, is_heading, is_header))
    if not len(data):
        return empties(scope.size)
    names = _column_names(grid, np.flatnonzero(is_header), cells, contents)
    built = Construction(_as_xml(grid, data, names, contents), Strings.repeated("row", len(data)))
    return Sequences(
        scope.size, value.iterations[grid.tables[data]], Built(built, np.arange(len(data)))
    )


def _contents(cells: Cells, scope: Scope) -> Strings:
    """Each cell's text, and then an empty one, which NO_CELL finds as an index."""
    text = tree.Call(Name(PB, "text"), (CONTEXT_ITEM,))
    visible = evaluate(text, scope.home_of(frozenset()).focused_on(Nodes(cells.ids)))
    return Strings.join([text_of(visible.items), Strings.repeated("", 1)])


def _texts_of(cells: Ints, contents: Strings) -> Strings:
    return contents.take(cells % len(contents))


def _grid(slots: Slots, lines: Ints, tables: Ints, table_count: int) -> _Grid:
    starts, stops = slots.offsets[lines], slots.offsets[lines + 1]
    lengths = stops - starts
    is_divided = slots.cells[starts] != slots.cells[stops - 1]
    widest, widest_divided = np.zeros((2, table_count), np.int64)
    np.maximum.at(widest, tables, lengths)
    np.maximum.at(widest_divided, tables, lengths * is_divided)
    widths = np.where(widest_divided, widest_divided, widest)
    offsets = offsets_of(widths[tables])
    check_size(offsets[-1])
    kept = np.minimum(lengths, widths[tables])
    cells = np.full(offsets[-1], NO_CELL)
    cells[expand_ranges(offsets[:-1], kept)[1]] = slots.cells[expand_ranges(starts, kept)[1]]
    return _Grid(tables, widths, cells, offsets)


def _are_headings(cells: Cells, lines: Ints, contents: Strings, scope: Scope) -> Mask:
    is_th = layout.are_named(cells.ids, "th", scope)
    is_filled = contents.measure(texts.byte_lengths)[:-1] > 0
    starts, stops = cells.offsets[lines], cells.offsets[lines + 1]
    has_data = np.logical_or.reduceat(is_filled & ~is_th, starts)
    has_two = np.add.reduceat(is_th, starts, dtype=np.int64) > 1
    return np.asarray(~has_data & (has_two | is_th[stops - 1]))


def _are_header(grid: _Grid, ids: Ints, is_heading: Mask, scope: Scope) -> Mask:
    parents = scope.run.forest.measure(ids, lambda s: s.segment.parents(s.rows) + s.base)
    head_from = grid.first_lines(layout.are_named(parents, "thead", scope))
    has_head = head_from != _NO_LINE
    in_head = parents == parents[np.where(has_head, head_from, 0)]

    numbers, widths = np.arange(len(ids)), grid.widths[grid.tables]
    is_banner = (widths > 1) & (grid.cells[grid.offsets[:-1]] == grid.cells[grid.offsets[1:] - 1])
    data_from = grid.first_lines(
        ~is_heading | (is_banner & (numbers > grid.first_lines(~is_banner)))
    )
    at_top = np.where(data_from == _NO_LINE, run_starts(grid.tables), numbers < data_from)
    return np.where(has_head, in_head, at_top)


def _repeat_header(grid: _Grid, contents: Strings, is_heading: Mask, is_header: Mask) -> Mask:
    repeats = is_heading & ~is_header
    if repeats.any():
        lines = np.flatnonzero(is_heading | is_header)
        cells, _, offsets = grid.slots(lines)
        written = Strings(texts.join_runs(_texts_of(cells, contents).texts, offsets, "\t"))
        keys = grid.tables[lines] * len(lines) + written.distinct()[0]
        repeats[lines] &= np.isin(keys, keys[is_header[lines]])
    return repeats


def _column_names(grid: _Grid, header: Ints, cells: Cells, contents: Strings) -> Strings:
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
    if not len(clashing := np.unique(keys[~run_starts(keys)] // len(names))):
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


def _as_xml(grid: _Grid, lines: Ints, names: Strings, contents: Strings) -> Texts:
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

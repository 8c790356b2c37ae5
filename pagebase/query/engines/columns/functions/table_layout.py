"""HTML's table model for many tables at once. table.xqm is the definition.

Rows, cells and columns are numbered from zero, across all the tables unless said otherwise.
"""

import re
from typing import NamedTuple

import numpy as np

from pagebase.arrays import Ints, Mask, expand_ranges, offsets_of, run_starts
from pagebase.query.engines.columns.declined import Failed, check_size
from pagebase.query.engines.columns.functions.regex import matches
from pagebase.query.engines.columns.navigation.steps import take_step
from pagebase.query.engines.columns.operators.styles import are_styled_away
from pagebase.query.engines.columns.plan.nodes import AnyName
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import atomize, text_of
from pagebase.query.engines.columns.values.column import Nodes
from pagebase.query.engines.columns.values.matching import match
from pagebase.query.engines.columns.values.sequences import Sequences, chain, singles
from pagebase.query.language import library
from pagebase.query.language.syntax import tree
from pagebase.store.index.nodes import Kind

NO_CELL = -1
NO_LINE = 1 << 62
_MOST_COLSPAN, _MOST_ROWSPAN = 1000, 65534
_ENDLESS = 1 << 62
_DIGITS = re.compile("[0-9]+")


class Rows(NamedTuple):
    """The `tr` elements in the order shown. All three are sorted."""

    ids: Ints
    tables: Ints
    groups: Ints


class Cells(NamedTuple):
    ids: Ints
    offsets: Ints
    """Where each row's own cells start, and lastly where they all end."""
    is_hidden: Mask
    """Such a cell takes up its slot, and shows nothing."""
    heights: Ints


class Slots(NamedTuple):
    """Which cell covers each column of each row. A row's columns start at its offset."""

    cells: Ints
    offsets: Ints


class Grid(NamedTuple):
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
        """For each line: the first of its table that holds, or NO_LINE."""
        lines = np.flatnonzero(holds)
        lines = lines[run_starts(self.tables[lines])]
        firsts = np.full(len(self.widths), NO_LINE)
        firsts[self.tables[lines]] = lines
        return firsts[self.tables]


def are_named(ids: Ints, local: str, scope: Scope) -> Mask:
    pattern = (Kind.ELEMENT, None, local)
    return scope.run.forest.measure(
        ids,
        lambda group: match(group.segment, pattern).by_code[group.segment.name_codes(group.rows)],
    ).astype(np.bool_)


def from_each(ids: Ints, step: tree.Step, scope: Scope) -> Sequences:
    return take_step(singles(Nodes(ids)), step, scope.nested(np.zeros(len(ids), np.int64)))


def _children(ids: Ints, locals: str, scope: Scope) -> Sequences:
    tests = tuple(tree.NameTest(None, local) for local in locals.split())
    return from_each(ids, tree.Step("child", AnyName("element", tests=tests)), scope)


def _attributes(ids: Ints, name: str, scope: Scope) -> Sequences:
    return from_each(ids, tree.Step("attribute", tree.NameTest("", name)), scope)


def _hiding(ids: Ints, scope: Scope) -> tuple[Mask, Mask]:
    """Which rows, cells or groups hide their content, and which of those take up no room."""
    is_removed = _attributes(ids, "hidden", scope).counts > 0
    is_hidden = is_removed.copy()
    styles = _attributes(ids, "style", scope)
    if len(styles.items):
        written = text_of(atomize(styles, scope.run.forest).items)
        hides = matches(scope, written, library.constant("text", "hidden-style"), "i")
        is_hidden[styles.iterations[hides]] = True
        if hides.any():
            hides = hides & matches(scope, written, library.constant("table", "removed-style"), "i")
            is_removed[styles.iterations[hides]] = True
    if scope.run.snapshot.has_layouts and len(ids):
        for way, marks in ((0, is_removed), (0, is_hidden), (1, is_hidden)):
            marks |= are_styled_away(ids, way, scope.run)
    return is_hidden, is_removed


def _shown_children(ids: Ints, locals: str, scope: Scope) -> Sequences:
    found = _children(ids, locals, scope)
    return found.keep(~_hiding(scope.run.forest.ids_of(found.items), scope)[0])


def rows_of(tables: Ints, scope: Scope) -> Rows:
    forest = scope.run.forest
    parts = chain(
        [_shown_children(tables, names, scope) for names in ("thead tbody tr", "tfoot")],
        len(tables),
    )
    ids = forest.ids_of(parts.items)
    is_row = are_named(ids, "tr", scope)
    starts_group = run_starts(parts.iterations)
    starts_group[1:] |= ~(is_row[1:] & is_row[:-1])
    rows = chain([singles(Nodes(ids)).keep(is_row), _shown_children(ids, "tr", scope)], len(ids))
    groups = np.cumsum(starts_group) - 1
    return Rows(
        forest.ids_of(rows.items), parts.iterations[rows.iterations], groups[rows.iterations]
    )


def cells_of(rows: Rows, scope: Scope) -> Cells:
    cells = _children(rows.ids, "td th", scope)
    ids = scope.run.forest.ids_of(cells.items)
    is_hidden, is_removed = _hiding(ids, scope)
    if is_removed.any():
        cells, ids, is_hidden = cells.keep(~is_removed), ids[~is_removed], is_hidden[~is_removed]
    return Cells(ids, cells.offsets, is_hidden, _spans(ids, "rowspan", _MOST_ROWSPAN, scope))


def _spans(cells: Ints, name: str, most: int, scope: Scope) -> Ints:
    attributes = _attributes(cells, name, scope)
    spans = np.ones(len(cells), np.int64)
    written = text_of(atomize(attributes, scope.run.forest).items)
    if len(written):
        is_valid = matches(scope, written, library.constant("table", "span-pattern"))
        codes, distinct = written.distinct()
        numbers = [float((_DIGITS.findall(text) or [1])[0]) for text in distinct.to_pylist()]
        spans[attributes.iterations[is_valid]] = np.minimum(numbers, most)[codes[is_valid]]
    return spans


def slots_of(rows: Rows, cells: Cells, scope: Scope) -> Slots:
    """Rows that no `rowspan` touches are laid out together, and the rest one after another."""
    widths = np.maximum(_spans(cells.ids, "colspan", _MOST_COLSPAN, scope), 1)
    heights = cells.heights
    owners = np.repeat(np.arange(len(rows.ids)), np.diff(cells.offsets))
    lasts = np.where(heights == 0, _ENDLESS, owners + heights - 1)
    most_slots = int(library.constant("table", "most-table-slots"))
    most_columns = most_slots // np.bincount(rows.tables)[rows.tables]

    lengths = np.diff(offsets_of(widths)[cells.offsets])
    if (lengths > most_columns).any():
        raise Failed("a table that is too large")
    check_size(lengths.sum())
    is_tall = heights != 1
    is_touched = _touched_rows(rows, owners[is_tall], lasts[is_tall])
    touched, plain = np.flatnonzero(is_touched), np.flatnonzero(~is_touched[owners])
    lengths[touched], spanned = _lay_out(
        touched, rows, cells, widths.tolist(), lasts.tolist(), most_columns, scope
    )
    offsets = offsets_of(lengths)
    slots = np.empty(offsets[-1], np.int64)
    slots[np.repeat(~is_touched, lengths)] = np.repeat(plain, widths[plain])
    slots[expand_ranges(offsets[touched], lengths[touched])[1]] = spanned
    return Slots(slots, offsets)


def _touched_rows(rows: Rows, firsts: Ints, lasts: Ints) -> Mask:
    """The rows from each first to its last, or to the end of its group."""
    stops = np.minimum(lasts + 1, rows.groups.searchsorted(rows.groups[firsts], "right"))
    size = len(rows.ids) + 1
    changes = np.bincount(firsts, minlength=size) - np.bincount(stops, minlength=size)
    return np.cumsum(changes[:-1]) > 0


def _lay_out(
    touched: Ints,
    rows: Rows,
    cells: Cells,
    widths: list[int],
    lasts: list[int],
    most_columns: Ints,
    scope: Scope,
) -> tuple[list[int], list[int]]:
    """The number of slots in each of these rows, and all their slots."""
    lengths: list[int] = []
    slots: list[int] = []
    line: list[int] = []
    group_above = None
    lasts = [*lasts, -1]  # NO_CELL, as an index, reaches no row.
    about = (rows.groups, cells.offsets[:-1], cells.offsets[1:], most_columns)
    for row, group, first, stop, most in np.stack(
        [touched, *(a[touched] for a in about)], 1
    ).tolist():
        scope.run.deadline.check()
        line = [c if lasts[c] >= row else NO_CELL for c in line] if group == group_above else []
        group_above, column = group, 0
        for cell in range(first, stop):
            while column < len(line) and line[column] != NO_CELL:
                column += 1
            if (end := column + widths[cell]) > most:
                raise Failed("a table that is too large")
            line += [NO_CELL] * (end - len(line))
            # Where two cells overlap, the one that reaches further down has the slot.
            line[column:end] = [c if lasts[c] >= lasts[cell] else cell for c in line[column:end]]
            column = end
        while line and line[-1] == NO_CELL:
            line.pop()
        lengths.append(len(line))
        slots += line
        check_size(len(slots))
    return lengths, slots


def grid_of(slots: Slots, lines: Ints, tables: Ints, table_count: int) -> Grid:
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
    return Grid(tables, widths, cells, offsets)

"""Tells the titles and headers of tables from their data. table.xqm explains the rules."""

from typing import NamedTuple

import numpy as np

from pagebase.arrays import Ints, Mask, expand_ranges
from pagebase.query.engines.columns.evaluator import evaluate
from pagebase.query.engines.columns.functions.hidden import lie_within
from pagebase.query.engines.columns.functions.regex import matches
from pagebase.query.engines.columns.functions.table_layout import (
    NO_LINE,
    Cells,
    Grid,
    are_named,
    from_each,
)
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import Nodes, Strings
from pagebase.query.engines.columns.values.forest import SegmentRows
from pagebase.query.language import library
from pagebase.query.language.analysis.variables import CONTEXT_ITEM
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import PB, Name


class LineKinds(NamedTuple):
    is_title: Mask
    is_header: Mask
    may_repeat: Mask
    """Such a line is dropped if it has the text of a line of the header."""


def visible_texts(ids: Ints, scope: Scope) -> Strings:
    text = tree.Call(Name(PB, "text"), (CONTEXT_ITEM,))
    return text_of(evaluate(text, scope.home_of(frozenset()).focused_on(Nodes(ids))).items)


def classify_lines(
    grid: Grid, ids: Ints, cells: Cells, lines: Ints, contents: Strings, scope: Scope
) -> LineKinds:
    """`ids` are the lines' `tr` elements, and `lines` their numbers among all rows."""
    own = _OwnCells(cells, lines, contents, scope)
    parents = scope.run.forest.measure(ids, lambda s: s.segment.parents(s.rows) + s.base)
    is_in_thead, is_heading = are_named(parents, "thead", scope), own.are_headings()
    numbers, widths = np.arange(len(ids)), grid.widths[grid.tables]
    has_next = np.append(grid.tables[1:] == grid.tables[:-1], False)

    tops = grid.tables.searchsorted(grid.tables)
    below = grid.first_lines(~own.may_be_titles())
    most_titles = int(library.constant("table", "most-title-rows"))
    below = np.where((below - tops <= most_titles) & (widths > 1), below, tops)
    may_start = (numbers == tops) | (numbers == below)
    starts_in_bold = own.start_in_bold(may_start & has_next & ~is_heading)
    has_names = has_next & (is_in_thead | is_heading | starts_in_bold)
    starts = np.where(has_names[below], below, tops)
    is_kept = numbers >= starts

    head_from = grid.first_lines(is_in_thead & is_kept)
    has_head = head_from != NO_LINE
    in_head = parents == parents[np.where(has_head, head_from, 0)]
    has_bold_header = starts_in_bold[starts] & ~has_head
    is_banner = (widths > 1) & (grid.cells[grid.offsets[:-1]] == grid.cells[grid.offsets[1:] - 1])
    opens_section = is_banner & (numbers > grid.first_lines(is_kept & ~is_banner))
    data_from = grid.first_lines(is_kept & (~is_heading | opens_section))
    is_one_line = has_bold_header | (data_from == NO_LINE)
    at_top = np.where(is_one_line, numbers == starts, numbers < data_from)
    is_header = is_kept & np.where(has_head, in_head, at_top)
    return LineKinds(~is_kept, is_header, is_heading | has_bold_header)


class _OwnCells:
    """Tests of the cells that start in each line. Each gives a mask of the lines."""

    def __init__(self, cells: Cells, lines: Ints, contents: Strings, scope: Scope) -> None:
        self._cells, self._contents, self._scope = cells, contents, scope
        self._starts, self._stops = cells.offsets[lines], cells.offsets[lines + 1]
        self._is_th = are_named(cells.ids, "th", scope)
        self._is_filled = contents.measure(texts.byte_lengths)[:-1] > 0
        self._th_counts, self._filled_counts = map(self._count, (self._is_th, self._is_filled))

    def _count(self, holds: Mask) -> Ints:
        return np.add.reduceat(holds, self._starts, dtype=np.int64)

    def _of(self, lines: Ints) -> tuple[Ints, Ints]:
        """The cells of these lines, after the index of each one's line among them."""
        return expand_ranges(self._starts[lines], self._stops[lines] - self._starts[lines])

    def are_headings(self) -> Mask:
        has_data = self._count(self._is_filled & ~self._is_th) > 0
        return np.asarray(~has_data & ((self._th_counts > 1) | self._is_th[self._stops - 1]))

    def may_be_titles(self) -> Mask:
        is_alone = self._stops - self._starts == 1
        has_one_text = (self._th_counts == 0) & (self._filled_counts < 2)
        return np.asarray((is_alone | has_one_text) & (self._count(self._cells.heights != 1) == 0))

    def start_in_bold(self, is_candidate: Mask) -> Mask:
        lines = np.flatnonzero(is_candidate & (self._filled_counts > 1))
        lines = lines[self._are_bold(lines)]
        lines = lines[~self._are_bold(lines + 1)]
        found = np.zeros(len(is_candidate), np.bool_)
        if len(lines):
            owners, cells = self._of(lines)
            is_figure, is_year = (
                matches(self._scope, self._contents.take(cells), library.constant("table", name))
                for name in ("figure", "year")
            )
            found[lines] = True
            found[lines[owners[is_figure & ~is_year]]] = False
        return found

    def _are_bold(self, lines: Ints) -> Mask:
        """Unlike the others, this gives a mask of the given lines."""

        def are_in_bold(group: SegmentRows) -> Mask:
            in_b, in_strong = (lie_within(group.segment, group.rows, n) for n in ("b", "strong"))
            return in_b | in_strong

        forest, is_bold = self._scope.run.forest, np.ones(len(lines), np.bool_)
        owners, cells = self._of(lines)
        owners, cells = owners[~self._is_th[cells]], cells[~self._is_th[cells]]
        step = tree.Step("descendant", tree.KindTest("text"))
        if len(cells) and len(
            (words := from_each(self._cells.ids[cells], step, self._scope)).items
        ):
            ids = forest.ids_of(words.items)
            is_plain = ~forest.measure(ids, are_in_bold).astype(np.bool_)
            is_plain &= visible_texts(ids, self._scope).measure(texts.byte_lengths) > 0
            is_bold[owners[words.iterations[is_plain]]] = False
        return is_bold

"""Tells which of two groups, one within the other, has the records."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from pagebase.learn.page.outline import parents_of, similarity
from pagebase.learn.page.reading import CELLS
from pagebase.learn.page.tree import Node
from pagebase.learn.records import tables
from pagebase.learn.records.groups import Group
from pagebase.learn.records.weights import Nesting

_SAMPLE = 60


def count_values(record: Node) -> int:
    return record.pieces + bool(record.images)


def regularity(members: Sequence[Node], stride: int = 1) -> float:
    pairs = list(pairwise(members[: _SAMPLE * stride : stride]))
    return fmean(similarity(one.shape, other.shape) for one, other in pairs) if pairs else 1


def is_part_of_records(group: Group) -> bool:
    """Whether the members are the cells, lines or labelled values of larger records."""
    parents = len(parents_of(group.members))
    members, first = group.members, group.members[0]
    sample = members[:_SAMPLE]
    openings = {next((it.preview for it in each.walk() if it.is_words), "") for each in sample}
    is_labelled = len(openings) <= Nesting.MAX_DISTINCT_LABELS * len(sample)
    is_labelled &= fmean(map(count_values, sample)) < Nesting.MAX_LABELLED_VALUES
    outer = _enclosing(group)
    if parents == 1 or outer is None:
        return (
            is_labelled and len(openings) > 1 and all(it.endswith((":", "：")) for it in openings)
        )
    if first.name in CELLS and tables.header_of(first.parent):
        return True
    if _chars(members) < Nesting.MAX_PART_TEXT * _chars(outer.members):
        return True
    by_column = regularity(members, len(members) // parents)
    return is_labelled or by_column > regularity(members) + Nesting.MIN_COLUMN_GAIN


def is_inside_a_few_records(group: Group) -> bool:
    """Such as a long table in one post of many."""
    outer = group.within
    for _ in range(10):
        if outer is None:
            break
        if (
            len(outer.members) >= Nesting.MIN_OUTER_RECORDS
            and regularity(outer.members) > Nesting.MIN_OUTER_REGULARITY
        ):
            return len(parents_of(group.members)) <= Nesting.MAX_OUTER_HOLDERS * len(outer.members)
        outer = outer.within
    return False


def held_records(group: Group) -> list[Node]:
    """The records within, if the members are only the rows of a grid, or the sections of a list."""
    chars = _chars(group.members)
    pending = list(group.within.inner if group.is_runs and group.within else group.inner)
    for inner in pending:
        if inner is group or _chars(inner.members) < Nesting.MIN_INNER_TEXT * chars:
            continue
        if (
            len(inner.members) >= Nesting.MIN_INNER_PER_OUTER * len(group.members)
            and fmean(map(count_values, inner.members[:_SAMPLE])) >= Nesting.MIN_INNER_VALUES
            and regularity(inner.members) >= Nesting.MIN_INNER_REGULARITY
            and not is_part_of_records(inner)
        ):
            return inner.members
        if len(pending) < 200:
            pending += inner.inner
    return []


def _enclosing(group: Group) -> Group | None:
    """The outermost group of the repeated nodes that each hold some of the members."""
    outer = group.within
    if outer is None or len(outer.members) == 1:
        return None
    for _ in range(8):
        if outer.within is None or len(outer.within.members) < len(outer.members):
            break
        outer = outer.within
    return outer


def _chars(nodes: Sequence[Node]) -> int:
    return sum(node.chars for node in nodes)

"""Finds the records of a list from one or more of them."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from pagebase.learn.fields.extractors import VISIBLE
from pagebase.learn.fields.labels import is_aside
from pagebase.learn.fields.occurrences import Occurrence
from pagebase.learn.fields.proposals import steps_matching
from pagebase.learn.fields.similarity import element_similarity, record_confidence
from pagebase.learn.fields.weights import RecordChoice
from pagebase.learn.page import paths
from pagebase.learn.page.paths import Path, Step
from pagebase.learn.page.reading import CELLS
from pagebase.learn.page.sampling import spread
from pagebase.learn.page.tree import Node, Unit

_MOST_SEEDS = 12
_MOST_SIBLINGS = 12

Row = dict[str, list[Occurrence]]
"""Where an example's page has each of its values."""


class Record(NamedTuple):
    """`head` accepts the first sibling of each record, where a record spans several."""

    unit: Unit
    head: Step | None = None

    @property
    def repeats(self) -> bool:
        return bool(_peers(self.unit.node))


def _peers(node: Node) -> list[Node]:
    """Elements like it among its siblings, and its cousins in a grid."""
    parents = [node.parent]
    if node.name not in CELLS or node.below("*")[1:]:
        uncles = node.parent.parent.children[:60]
        parents += [
            each for each in uncles if each is not node.parent and _is_twin(each, node.parent)
        ]
    alike = (
        each
        for parent in parents
        for each in parent.children
        if each is not node and element_similarity(each, node) > RecordChoice.MIN_PEER
    )
    return list(islice(alike, 30))


def _is_twin(one: Node, other: Node) -> bool:
    return (
        one.name == other.name
        and one.marks == other.marks
        and len(other.children) > 1
        and all(
            element_similarity(each, other.children[0]) > RecordChoice.MIN_GRID
            for each in other.children[:4]
        )
    )


def spanning(first: Node, head: Step | None) -> Unit:
    """The record that starts with this element."""
    if head is None:
        return Unit(first)
    later = Step("following-sibling", head.name, *head.tests, position=1).select(first)
    return Unit(first, later[0].order if later else first.parent.end)


def _holds(unit: Unit, occurrences: list[Occurrence]) -> bool:
    return any(unit.holds(each.node) for each in occurrences)


def _may_be_record(unit: Unit, row: Row) -> bool:
    """It holds two of the values, or the only one among other elements."""
    held = sum(_holds(unit, found) for found in row.values())
    return held >= 2 or (held == len(row) and sum(it.is_element for it in unit.node.children) > 1)


def _tags(cell: Node) -> list[str]:
    """The cells of a grid have the same. Those of one record may share only their row's class."""
    return [it.name for it in cell.children]


def _by_content(row: Node) -> Iterator[Step]:
    """Where a table's rows have no marks, a record's first has more cells, a link or bold text."""
    if row.name != "tr" or row.marks:
        return
    cells = Path().then(Step("child", "td", position=len(row.children) or 1))
    parts = [Path().then(Step("descendant", name)) for name in ("b", "strong", "a", "img")]
    for path in (cells, *parts):
        test = paths.has_path(path)
        later = Step("following-sibling", "tr", position=1).select(row)
        if test.holds(row) and later and not test.holds(later[0]):
            yield Step("descendant", "tr", test)


def _shapes(seed: Node) -> Iterator[Record]:
    """The records that a node may be part of."""
    for element in [seed.element, *islice(seed.element.ancestors(), 12)]:
        if element.name in ("html", "body", "head") or not element.parent.is_element:
            return
        yield Record(Unit(element))
        for head in (*steps_matching(element)[:3], *_by_content(element)):
            unit = spanning(element, head)
            size = sum(unit.holds(each) for each in element.parent.children)
            if 1 < size <= _MOST_SIBLINGS:
                yield Record(unit, head)


def _value_score(found: Occurrence) -> float:
    score = RecordChoice.VALUE + RecordChoice.WHOLE_VALUE * found.is_whole
    return score + RecordChoice.VALUE_IN_TEXT * (found.source == VISIBLE)


def find_record(row: Row, rivals: Sequence[Row]) -> Record:
    """The repeated element, or run of siblings, that holds most of the row and no other row."""
    seeds = {
        occurrence.node: None
        for occurrences in row.values()
        for occurrence in sorted(occurrences, key=lambda it: (not it.is_whole, it.node.hider))[
            :_MOST_SEEDS
        ]
    }
    shapes = {
        (shape.unit.node, shape.unit.end): shape
        for seed in seeds
        for shape in [*_shapes(seed)][::-1]
    }

    peers_of = cache(_peers)
    # The elements in which something like a record repeats.
    groups = [
        unit.node.common_ancestor(peer)
        for unit, head in shapes.values()
        if not head and _may_be_record(unit, row)
        for peer in peers_of(unit.node)[:3]
        if element_similarity(peer, unit.node) > RecordChoice.MIN_GROUP
        and (unit.node.name not in CELLS or _tags(peer) == _tags(unit.node))
    ]

    def record_score(record: Record) -> tuple[float, int]:
        unit = record.unit
        inside = [[each for each in found if unit.holds(each.node)] for found in row.values()]
        score = sum(max(map(_value_score, found)) for found in inside if found)
        peers = peers_of(unit.node)
        if record.head:
            peers = [each for each in peers if each.parent is unit.node.parent]
        holds_rival = any(
            all(_holds(unit, found) for found in other.values()) for other in rivals if other != row
        )
        score += RecordChoice.REPEATS * bool(peers)
        score += RecordChoice.PER_PEER * min(len(peers), RecordChoice.MAX_PEERS)
        score -= RecordChoice.IN_ASIDE * is_aside(unit.node)
        score -= RecordChoice.SPANS * bool(record.head)
        score -= RecordChoice.CELL * (unit.node.name in CELLS)
        score -= RecordChoice.HIDDEN * (unit.node.hider >= 0)
        score -= RecordChoice.TWO_EXAMPLES * holds_rival
        score -= RecordChoice.GROUP * any(map(unit.holds, groups))
        return round(score, 2), unit.node.order - unit.end

    everything = Record(Unit(next(iter(seeds)).tree.document.children[0]))
    return max(shapes.values(), key=record_score, default=everything)


def records_on(page: Unit, lists: Sequence[Path], head: Step | None) -> list[Unit]:
    firsts = sorted({node for path in lists for node in path.select(page)}, key=lambda n: n.order)
    return [spanning(first, head) for first in firsts]


def in_one_shape(records: Sequence[Record], rows: Sequence[Row]) -> list[Record]:
    """A row with few values fits a smaller part of its record. The fullest row shows the whole."""
    fullest = max(zip(rows, records, strict=True), key=lambda each: len(each[0]))[1]
    exemplar, head = fullest.unit.node, fullest.head
    shaped = []
    for record in records:
        node = record.unit.node
        choices = [node, *islice(node.ancestors(), 8)]
        if head:
            choices += [
                first for each in choices for first in head.on("preceding-sibling", 1).select(each)
            ]
        alike = [
            each
            for each in choices
            if each.name == exemplar.name and record_confidence(each, exemplar) > 0
        ]
        shaped.append(Record(spanning(alike[0] if alike else node, head), head))
    return shaped


def varied(records: Sequence[Unit], count: int) -> list[Unit]:
    """One record of each structure, since the odd ones tell rules apart."""
    structures = {
        tuple(
            (node.name, node.marks) for node in unit.tree.nodes[unit.node.order : unit.end][:200]
        ): unit
        for unit in records[:3000]
    }
    return spread(list(structures.values()), count)

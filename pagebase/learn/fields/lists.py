"""Finds the records of a list from one or more of them."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

from pagebase.learn.fields import paths
from pagebase.learn.fields.candidates import anchored_paths, descriptions, structural_paths
from pagebase.learn.fields.choosing import frailty
from pagebase.learn.fields.finding import Occurrence
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.paths import Path, Risk, Step, Test
from pagebase.learn.fields.readings import VISIBLE
from pagebase.learn.fields.sampling import spread
from pagebase.learn.fields.scoring import is_aside, place_likeness
from pagebase.learn.fields.tree import TEXT, Node, Unit

_MOST_SEEDS = 12
_MOST_SIBLINGS = 12
_RECORDS_COMPARED = 150
_CELLS = ("td", "th")

Row = dict[str, list[Occurrence]]
"""Where an example's page has each of its values."""


class Record(NamedTuple):
    """`head` accepts the first sibling of each record, where a record spans several."""

    unit: Unit
    head: Step | None = None


def _parts(node: Node) -> frozenset[str]:
    """What an element is made of."""
    if node.parts is None:
        elements = node.tree.between("*", node.order + 1, min(node.end, node.order + 200))
        node.parts = frozenset(part for each in elements for part in (each.name, *each.marks))
    return node.parts


def _resemblance(one: Node, other: Node) -> float:
    """From 0 to 1: whether two elements are made and marked alike."""
    if one.name != other.name:
        return 0
    ours, theirs = _parts(one), _parts(other)
    shared = len(ours & theirs)
    inside = 1.0 if ours == theirs else shared / (min(len(ours), len(theirs)) or 1)
    inside = (inside + (shared / len(ours | theirs) if ours | theirs else 1)) / 2
    if one.marks & other.marks:
        return 0.45 + 0.55 * inside
    return inside * (1 if one.marks == other.marks else 0.7) + 0.2 * (one.marks == other.marks) * (
        1 - inside
    )


def _peers(node: Node) -> list[Node]:
    """Elements like it among its siblings, and its cousins in a grid."""
    parents = [node.parent]
    if node.name not in _CELLS or node.below("*")[1:]:
        uncles = node.parent.parent.children[:60]
        parents += [
            each for each in uncles if each is not node.parent and _is_twin(each, node.parent)
        ]
    alike = (
        each
        for parent in parents
        for each in parent.children
        if each is not node and _resemblance(each, node) > 0.45
    )
    return list(islice(alike, 30))


def _is_twin(one: Node, other: Node) -> bool:
    return (
        one.name == other.name
        and one.marks == other.marks
        and len(other.children) > 1
        and all(_resemblance(each, other.children[0]) > 0.6 for each in other.children[:4])
    )


def spanning(first: Node, head: Step | None) -> Unit:
    """The record that starts with this element."""
    if head is None:
        return Unit(first)
    later = Step("following-sibling", head.name, *head.tests, position=1).select(first)
    return Unit(first, later[0].order if later else first.parent.end)


def _holds(unit: Unit, occurrences: list[Occurrence]) -> bool:
    return any(unit.holds(each.node) for each in occurrences)


def _shapes(seed: Node) -> Iterator[Record]:
    """The records that a node may be part of."""
    for element in [seed.element, *islice(seed.element.ancestors(), 12)]:
        if element.name in ("html", "body", "head") or not element.parent.is_element:
            return
        yield Record(Unit(element))
        for head in descriptions(element)[:3]:
            unit = spanning(element, head)
            size = sum(unit.holds(each) for each in element.parent.children)
            if 1 < size <= _MOST_SIBLINGS:
                yield Record(unit, head)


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
    # The elements in which something that holds two of the values repeats.
    groups = [
        unit.node.common_ancestor(peer)
        for unit, head in shapes.values()
        if not head and sum(_holds(unit, found) for found in row.values()) >= 2
        for peer in peers_of(unit.node)[:3]
        if _resemblance(peer, unit.node) > 0.7
    ]

    def merit(record: Record) -> tuple[float, int]:
        unit = record.unit
        inside = [[each for each in found if unit.holds(each.node)] for found in row.values()]
        held = sum(
            max(0.8 + 0.1 * each.is_whole + 0.1 * (each.source == VISIBLE) for each in found)
            for found in inside
            if found
        )
        peers = peers_of(unit.node)
        if record.head:
            peers = [each for each in peers if each.parent is unit.node.parent]
        held += 1.5 * bool(peers) + 0.01 * min(len(peers), 10) - 0.3 * is_aside(unit.node)
        held -= 0.2 * bool(record.head) + 0.6 * (unit.node.name in _CELLS) + (unit.node.hider >= 0)
        held -= 3 * any(
            all(_holds(unit, found) for found in other.values()) for other in rivals if other != row
        )
        # A group of records, such as a section under its heading, is no record.
        held -= 1.2 * any(map(unit.holds, groups))
        return round(held, 2), unit.node.order - unit.end

    everything = Record(Unit(next(iter(seeds)).tree.document.children[0]))
    return max(shapes.values(), key=merit, default=everything)


def _exclusions(node: Node) -> list[Test]:
    """Tests that keep out the record's siblings that are none, such as a heading or an advert."""
    tests: dict[str, Test] = {}
    for other in node.parent.children[:60]:
        if other.name == node.name and _belief(other, node) < -0.1:
            marks = [step.tests[0] for step in descriptions(other)[1:2]]
            found = [paths.lacks(test) for test in marks if not test.holds(node)]
            if _is_heading(other, node):
                found.append(paths.NOT_FIRST_ROW)
            tests |= {test.written: test for test in found}
    return list(tests.values())[:3]


def _record_paths(page: Unit, record: Record, labels: Labels) -> Iterator[Path]:
    node = record.unit.node
    steps = [record.head] if record.head else descriptions(node)[:4]
    telling = [
        paths.has_path(Path().then(step.on("child" if part.parent is node else "descendant")))
        for part in node.below("*")[:6]
        for step in descriptions(part)[:2]
    ]
    telling[:0] = _exclusions(node)
    refined = [
        Step("descendant", step.name, *step.tests, test) for step in steps[:2] for test in telling
    ]
    for step in (*steps, *refined):
        yield Path().then(step, 0 if step.tests and step in steps else 1.2)
    for rank, ancestor in enumerate(islice(node.ancestors(), 6)):
        starts = [Path().then(step, 0 if step.tests else 1) for step in descriptions(ancestor)[:4]]
        if rank < 2:
            starts += anchored_paths(page, ancestor, labels, is_list=True)
            starts += structural_paths(page, ancestor)
        if ancestor.name == "table":
            for header in ancestor.below("th")[:2]:
                cell = Step("descendant", "th", paths.text_is((header.text,)))
                table = Step("descendant", "table", paths.has_path(Path().then(cell)))
                starts.append(Path().then(table, 0.2, label=header.text))
        for number, start in enumerate(starts):
            for step in (*steps, *(refined[:6] if number < 4 else ())):
                yield start.then(step, 0.1 * rank)
                if rank == 0:
                    yield start.then(
                        step.on("child"),
                        -0.1,
                        Risk.NONE if step.name in ("li", "tr") else Risk.WRAPPERS,
                    )


def record_paths(
    examples: Sequence[tuple[Unit, Record]], sample: Sequence[Unit], labels: Labels
) -> tuple[list[Path], Path | None]:
    """Paths that together select the examples' records and their like, and little else; and one
    that selects the same without classes."""
    pages = [*dict.fromkeys(page for page, _ in examples), *sample]
    models = [record.unit.node for _, record in examples]
    beliefs: dict[Node, float] = {}

    def belief(node: Node) -> float:
        if node not in beliefs:
            beliefs[node] = max(_belief(node, model) for model in models[:6])
            # A list that is the same on every page is a menu.
            if len(pages) > 3 and not any(node.parent is model.parent for model in models):
                if texts := node.below(TEXT)[:4]:
                    beliefs[node] -= 1.2 * all(labels.share(each.text) > 0.8 for each in texts)
        return beliefs[node]

    def merit(path: Path) -> float:
        total = 0.0
        for page in pages:
            nodes = [node for node in path.select(page) if node not in taken]
            some = nodes[:: 1 + len(nodes) // _RECORDS_COMPARED]
            total += sum(map(belief, some)) * len(nodes) / (len(some) or 1)
            # Replies nest in comments, but an element around a record is mostly no record.
            total -= 2 * sum(
                outer.holds(inner) and not outer.marks & inner.marks
                for outer, inner in pairwise(nodes)
            )
        return total - 0.1 * (path.cost + 0.25 * frailty(path.risk))

    chosen: list[Path] = []
    taken: set[Node] = set()
    spare = None
    for page, record in examples:
        if record.unit.node not in taken:
            proposed = {path.text: path for path in _record_paths(page, record, labels)}
            fitting = [path for path in proposed.values() if record.unit.node in path.select(page)]
            left = [
                (unit, each.unit.node) for unit, each in examples if each.unit.node not in taken
            ]
            best = max(
                fitting,
                key=lambda path: (
                    merit(path) + 3 * sum(node in path.select(unit) for unit, node in left)
                ),
            )
            chosen.append(best)
            taken.update(node for unit in pages for node in best.select(unit))
            same = (
                p for p in fitting if all(p.select(unit) == best.select(unit) for unit in pages)
            )
            sturdy = [path for path in same if Risk.CLASSES not in path.risk]
            if Risk.CLASSES in best.risk and len(chosen) == 1:
                spare = min(sturdy, key=lambda it: it.cost + frailty(it.risk), default=None)
    return chosen, spare if len(chosen) == 1 else None


def _is_heading(node: Node, model: Node) -> bool:
    """Whether it is a table's first row, with words where the model has numbers, or in bold."""
    if node.name != "tr" or node is model or node.parent.children[0] is not node:
        return False
    has_digits = [any(map(str.isdigit, each.text)) for each in (node, model)]
    is_bold = [
        all(text.parent.name in ("b", "strong", "th") for text in each.below(TEXT))
        for each in (node, model)
    ]
    return has_digits == [False, True] or is_bold == [True, False]


def _belief(node: Node, model: Node) -> float:
    """From -1.5 to 1: whether the element is a record of the model's list."""
    if not node.children and model.children:
        return -0.02
    alike = _resemblance(node, model)
    is_marked_apart = node.marks != model.marks and not node.marks & model.marks
    if alike < (0.55 if is_marked_apart else 0.15) or _is_heading(node, model):
        return -0.6
    if node.parent is model.parent:
        return 1
    odds = 5 * (place_likeness(node.parent, model.parent, 5) - 0.85) + alike - 0.3
    odds += 1.2 * bool(node.marks & model.marks and alike > 0.8)
    odds -= 2 * (is_aside(node) != is_aside(model))
    if node.name == "tr" and _headers(model):
        odds += 0.5 if _headers(node) & _headers(model) else -3
    return max(-1.5, min(1, odds))


def _headers(row: Node) -> set[str]:
    cells = paths.header_cells(row)
    return {cell.text for cell in cells} if all(cell.name == "th" for cell in cells) else set()


def records_on(page: Unit, lists: Sequence[Path], head: Step | None) -> list[Unit]:
    firsts = sorted({node for path in lists for node in path.select(page)}, key=lambda n: n.order)
    return [spanning(first, head) for first in firsts]


def in_one_shape(records: Sequence[Record], rows: Sequence[Row]) -> list[Record]:
    """A row with few values fits a smaller part of its record. The fullest row shows the whole."""
    fullest = max(zip(rows, records, strict=True), key=lambda each: len(each[0]))[1]
    model, head = fullest.unit.node, fullest.head
    shaped = []
    for record in records:
        node = record.unit.node
        choices = [node, *islice(node.ancestors(), 8)]
        if head:
            choices += [
                first for each in choices for first in head.on("preceding-sibling", 1).select(each)
            ]
        alike = [each for each in choices if each.name == model.name and _belief(each, model) > 0]
        shaped.append(Record(spanning(alike[0] if alike else node, head), head))
    return shaped


def varied(records: Sequence[Unit], count: int) -> list[Unit]:
    """One record of each make, since the odd ones tell rules apart."""
    makes = {
        tuple(
            (node.name, node.marks) for node in unit.tree.nodes[unit.node.order : unit.end][:200]
        ): unit
        for unit in records[:3000]
    }
    return spread(list(makes.values()), count)

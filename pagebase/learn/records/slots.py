"""Matches the children of nodes that are aligned across records.

This is one level of top-down tree matching. It makes only such matches as a path step can express,
so what it aligns here stays aligned when the query runs: first by name, then by class, then by
label, then by what the records with the most children hold at each place, and last by position.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from pagebase.learn.page.outline import (
    similarity,
)
from pagebase.learn.page.paths import Step, Test
from pagebase.learn.page.reading import CELLS, HEADINGS, TEXT
from pagebase.learn.page.tree import Node, by_order
from pagebase.learn.records import predicates, tables
from pagebase.learn.records.labels import RecordLabels
from pagebase.learn.records.predicates import tell_apart
from pagebase.learn.records.prices import is_former_price
from pagebase.learn.records.weights import Matching

_MOST_POSITIONS = 12
_TELLING = HEADINGS | {"a", "img", "time"}
_MOST_LABELS = 12
_MOST_KINDS = 100
_DESCRIBING = ("aria-label", "title", "content", "datetime")


class Slot(NamedTuple):
    step: Step
    label: str | None = None
    repeats: bool = False


def find_slots(parents: Sequence[Node], labels: RecordLabels, skipped: set[Node]) -> Iterator[Slot]:
    if _are_rows(parents):
        is_plain = all(child.name == "td" for row in parents for child in row.children)
        for place in range(max(len(row.children) for row in parents)):
            if not all(cell in labels for row in parents for cell in row.children[place:][:1]):
                yield Slot(Step("child", "td" if is_plain else "*", position=place + 1))
        return
    pools: dict[str, list[Node]] = defaultdict(list)
    for parent in parents:
        for child in parent.children:
            pools[child.name].append(child)
    owner = {child: parent for parent in parents for child in parent.children}
    headings = [node for tag in pools if tag in HEADINGS for node in pools[tag]]
    levels = sorted({node.name for node in headings})
    if len(levels) > 1 and len({owner[node] for node in headings}) == len(headings):
        # One title, which some records show larger.
        yield Slot(Step("child", "*", predicates.is_one_of(levels)))
        pools = {tag: pool for tag, pool in pools.items() if tag not in levels}
    for pool in pools.values():
        wanted = [it for it in pool if is_shown(it) and it not in labels and it not in skipped]
        yield from _Pool(pool, owner, labels).slots(wanted)


def is_shown(node: Node) -> bool:
    if node.is_hidden or node.is_opaque or node.name in ("input", "br"):
        return False
    return node.has_content or any(description_of(it) for it in (node, *node.children[:3]))


def description_of(node: Node) -> str | None:
    """The attribute that stands for the text of an element that has none, such as a rating."""
    return next((name for name in _DESCRIBING if node.get(name)), None)


def _are_rows(parents: Sequence[Node]) -> bool:
    """Whether they are table rows whose cells line up. Cells may be missing at the end."""
    if parents[0].name != "tr" or any(
        it.name not in CELLS for row in parents for it in row.children
    ):
        return False
    widths = Counter(len(row.children) for row in parents)
    if tables.header_of(parents[0]):
        return True
    return max(widths) == len(parents[0].children) and (
        len(widths) == 1 or not any(cell.template_classes for cell in parents[0].children)
    )


class _Pool:
    """The children of one name."""

    def __init__(
        self, nodes: Sequence[Node], owner: dict[Node, Node], labels: RecordLabels
    ) -> None:
        self._nodes = nodes
        self._name = nodes[0].name
        self._owner = owner
        self._labels = labels

    def slots(self, wanted: Sequence[Node]) -> Iterator[Slot]:
        former = set(filter(is_former_price, wanted))
        kinds = (
            self._by_class([it for it in wanted if (it in former) == each])
            for each in (False, True)
        )
        for kind in chain(*kinds):
            labelled: dict[tuple[str, Test] | None, list[Node]] = defaultdict(list)
            for node in kind:
                labelled[self._labels.of(node)].append(node)
            named = [label for label in labelled if label]
            cells = len(named) * len({self._owner[node] for node in kind})
            if len(named) > _MOST_LABELS and len(kind) < Matching.MIN_LABEL_USE * cells:
                # Each record has labels of its own, which as columns would be mostly empty.
                yield Slot(self._step(kind, ()), repeats=True)
                continue
            if len(named) == 1 and kind[0].template_classes and self._most_in_one(kind) == 1:
                is_usual = 2 * len(labelled[named[0]]) > len(kind)
                yield from self._divided(kind, (), named[0][0] if is_usual else None)
                continue
            for label, nodes in labelled.items():
                yield from self._divided(nodes, label[1:] if label else (), label and label[0])

    def _by_class(self, nodes: Sequence[Node]) -> list[list[Node]]:
        """Classes that overlap, and never meet in one parent, are variants of one field."""
        forms: dict[frozenset[Test], list[Node]] = defaultdict(list)
        for node in nodes:
            tests = (it for it in predicates.names_of(node) if not predicates.is_id(it))
            forms[frozenset(tests)].append(node)
        kinds: list[tuple[frozenset[Test], list[Node]]] = []
        for names, form in sorted(forms.items(), key=lambda pair: -len(pair[1])):
            for known, kind in kinds:
                if self._are_variants(known, kind, names, form):
                    kind += form
                    break
            else:
                if len(kinds) < _MOST_KINDS:
                    kinds.append((names, form))
        return [sorted(kind, key=by_order) for _, kind in kinds]

    def _are_variants(
        self, known: frozenset[Test], kind: list[Node], names: frozenset[Test], form: list[Node]
    ) -> bool:
        shared = known & names
        if not shared:
            # A wrapper is known by what it holds.
            is_alike = similarity(kind[0].shape, form[0].shape) > Matching.MIN_WRAPPER_SIMILARITY
            if not (is_alike and form[0].shape.bit_count() >= Matching.MIN_WRAPPER_SHAPE_BITS):
                return False
        elif 2 * len(shared) < min(len(known), len(names)):
            return False
        owners = {self._owner[node] for node in kind}
        return not any(self._owner[node] in owners for node in form)

    def _step(self, nodes: Sequence[Node], given: tuple[Test, ...]) -> Step:
        own, owners = set(nodes), {self._owner[node] for node in nodes}
        others = [
            node
            for node in self._nodes
            if node not in own and (node.chars or node.children or self._owner[node] in owners)
        ]
        name = given or predicates.identity(nodes, others)
        if not others and (nodes[0].pieces > 1 or self._name in _TELLING):
            name = tuple(test for test in name if predicates.is_name(test) or given)
        not_blank = [predicates.HAS_TEXT] if self._name == TEXT else []
        return Step("child", self._name, *not_blank, *tell_apart(nodes, others, self._tests, name))

    def _divided(
        self, nodes: Sequence[Node], given: tuple[Test, ...], label: str | None
    ) -> Iterator[Slot]:
        own, step = set(nodes), self._step(nodes, given)
        parents = list(dict.fromkeys(self._owner[node] for node in nodes))
        rows = [step.select(parent) for parent in parents]
        most = max(map(len, rows))
        if most <= 1:
            yield Slot(step, label)
        elif self._most_in_one(nodes) == 1 and all(row[0] in own for row in rows):
            yield Slot(step.on("child", 1), label)
        elif label:
            yield Slot(step, label, repeats=True)
        else:
            yield from self._by_place(step, rows)

    def _by_place(self, step: Step, rows: list[list[Node]]) -> Iterator[Slot]:
        is_ragged = len(set(map(len, rows))) > 1
        are_long = (node.chars > Matching.MIN_PARAGRAPH_CHARS for row in rows for node in row)
        if is_ragged and self._name == "p" and fmean(are_long) > Matching.MIN_PARAGRAPHS:
            yield Slot(step, repeats=True)
            return
        while is_ragged and (test := _test_of_one_place(rows)):
            yield Slot(step.where(test))
            step = step.where(predicates.negated(test))
            rows = [[node for node in row if not test.holds(node)] for row in rows]
            is_ragged = len({len(row) for row in rows if row}) > 1
        most = max(map(len, rows))
        if most == 1:
            yield Slot(step)
        elif most > _MOST_POSITIONS or _is_a_list(rows, is_ragged):
            yield Slot(step, repeats=True)
        else:
            yield from (Slot(step.on("child", place + 1)) for place in range(most))

    def _most_in_one(self, nodes: Sequence[Node]) -> int:
        return max(Counter(self._owner[node] for node in nodes).values())

    def _tests(self, node: Node) -> Iterator[Test]:
        yield from predicates.marks_of(node)
        if label := self._labels.of(node):
            yield label[1]
            yield predicates.HAS_COLON
        is_separator = not node.pieces and node.chars <= Matching.MAX_SEPARATOR_CHARS
        if node in self._labels or (node.name == TEXT and is_separator):
            yield predicates.has_text(node.preview)


def _test_of_one_place(rows: Sequence[Sequence[Node]]) -> Test | None:
    """A test that picks the same child in all the fullest rows, and at most one in any row."""
    most = max(map(len, rows))
    fullest = [row for row in rows if len(row) == most]
    found = []
    for place in range(most if 1 < most <= _MOST_POSITIONS else 0):
        model = fullest[0][place]
        for test in (*predicates.marks_of(model), *predicates.shapes_of(model)):
            if all(test.holds(row[place]) for row in fullest):
                counts = [sum(bool(test.holds(node)) for node in row) for row in rows]
                if max(counts) == 1 and sum(counts) >= max(
                    2, Matching.MIN_TESTED_RECORDS * len(rows)
                ):
                    found.append(test)
    return min(found, key=lambda test: test.cost, default=None)


def _is_a_list(rows: Sequence[Sequence[Node]], is_ragged: bool) -> bool:
    """Whether the children are several values of one field, such as tags or paragraphs."""
    pairs = [(row[0], node) for row in rows for node in row[1:]]
    model = pairs[0][0]
    is_long = fmean(first.chars for first, _ in pairs) > Matching.MIN_PARAGRAPH_CHARS
    if model.name == "p" and is_ragged and is_long:
        return True
    evenness = fmean(
        similarity(one.shape, other.shape)
        * (one.preview[:1].isdigit() == other.preview[:1].isdigit())
        for one, other in pairs
    )
    if evenness < Matching.MIN_ITEM_SIMILARITY:
        return False
    is_item = model.name in ("a", "li", "dd") and not model.preview[:1].isdigit()
    if is_ragged:
        are_many = max(map(len, rows)) >= Matching.MIN_ITEMS
        return is_item or bool(model.template_classes) or are_many or model.name == TEXT
    return is_item and model.pieces == 1 and (bool(model.template_classes) or model.name == "li")

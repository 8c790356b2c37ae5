"""What the unlabelled pages say about a value that an example has in several places."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from pagebase.learn.fields.extractors import VISIBLE, Hit
from pagebase.learn.fields.labels import Labels, is_aside
from pagebase.learn.fields.occurrences import Occurrence
from pagebase.learn.fields.weights import ConstantTrust, Label, Size
from pagebase.learn.page.embedded import DATA
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node, Unit, by_order

_MOST_CONTEXTS = 12
_SHORTEST_PART = 4
_LONGEST_BYLINE = 40

_Context = tuple[str, str, frozenset[str]]


def _context(element: Node) -> _Context:
    return element.name, element.parent.name, element.marks or element.parent.marks


class Repetitions:
    """A page repeats its own values, in its title, its heading or a caption. So the right value of
    another page stands in the same contexts as the example's does, and a chance find in one."""

    def __init__(self, occurrences: Sequence[Occurrence]) -> None:
        self._contexts: dict[_Context, bool] = {}
        """Whether the value is the whole text there."""
        for each in sorted(occurrences, key=lambda it: not it.is_whole):
            is_distinctive = each.is_whole or len(each.value) >= _SHORTEST_PART
            if each.source == VISIBLE and is_distinctive and not is_aside(each.node):
                if len(self._contexts) < _MOST_CONTEXTS:
                    self._contexts.setdefault(_context(each.node.element), each.is_whole)
        self._texts: dict[Unit, list[set[str]]] = {}
        self._shares: dict[tuple[str, Unit], float] = {}

    def share(self, value: str, unit: Unit) -> float:
        """Of the contexts other than the one that the value was read from."""
        if len(self._contexts) < 2:
            return 0
        if (value, unit) not in self._shares:
            if unit not in self._texts:
                self._texts[unit] = [_texts_in(each, unit) for each in self._contexts]
            count = sum(
                value in texts or (not is_whole and any(value in text for text in texts))
                for texts, is_whole in zip(self._texts[unit], self._contexts.values(), strict=True)
            )
            self._shares[value, unit] = max(0, count - 1) / (len(self._contexts) - 1)
        return self._shares[value, unit]


def _texts_in(context: _Context, unit: Unit) -> set[str]:
    elements = [each for each in unit.all(context[0]) if _context(each) == context]
    own = {text.text for each in elements for text in each.children if text.name == TEXT}
    return own | {each.text for each in elements if each.end - each.order < Size.BOX}


def _structure(element: Node) -> list[object]:
    nodes = element.tree.nodes[element.order : min(element.end, element.order + 8)]
    return [(each.name, each.marks) for each in nodes]


def entry_of(node: Node) -> Node | None:
    """The item that holds the node, in a run of three or more that are made alike."""
    for item in (node.element, *islice(node.element.ancestors(), 3)):
        if item.end - item.order > Size.LIST_ITEM:
            break
        siblings = [each for each in item.parent.children if each.is_element and each.children]
        if item in siblings:
            place, structure, run = siblings.index(item), _structure(item), 0
            for each in siblings[max(0, place - 2) : place + 3]:
                run = run + 1 if _structure(each) == structure else 0
                if run == 3:
                    return item
    return None


def first_after_heading(occurrences: Sequence[Occurrence]) -> Node | None:
    """Where a reader who starts at the page's heading first sees the value by itself."""
    nodes = [
        each.node
        for each in occurrences
        if each.is_whole and each.source == VISIBLE and each.node.hider < 0
        if follows_heading(each.node) and not (is_aside(each.node) or is_in_menu(each.node))
    ]
    return min(nodes, key=by_order, default=None)


def is_in_menu(node: Node) -> bool:
    """Whether it is an entry of a list of links, or of an array in a page's data."""
    entry = entry_of(node)
    return bool(entry and (entry.name == "a" or entry.below("a") or node.tree.is_xml))


def variety(hits: Sequence[Hit], exemplar: Hit, labels: Labels) -> float:
    """From 0 to 1. A text that is the same nearly everywhere may be a menu's entry and not the
    field. But pages that were fetched together often do share a maker, a team or a date."""
    if len(hits) < 3:
        return 1
    changes = 1 - max(Counter(hit.value for hit in hits).values()) / len(hits)
    least = _trust_in_constant(exemplar, labels)
    if exemplar.value != exemplar.text and all(hit.text == exemplar.text for hit in hits):
        is_labelled = exemplar.text.partition(exemplar.value)[0].rstrip().endswith((":", "："))
        is_labelled |= least == ConstantTrust.BYLINE
        least = least if is_labelled else min(least, ConstantTrust.UNLABELLED_PART)
    return least + (1 - least) * min(1, ConstantTrust.RECOVERY * changes)


def is_byline(node: Node) -> bool:
    """Whether it is a short line beside the page's heading, as a maker's or an author's is."""
    if len(node.text) > _LONGEST_BYLINE or _is_in_heading(node):
        return False
    beside = [*node.tree.texts_before(node, 1), *node.tree.texts_after(node, 1)]
    return any(map(_is_in_heading, beside)) and not (is_aside(node) or _is_in_trail(node))


def follows_heading(node: Node) -> bool:
    return any(map(_is_in_heading, node.tree.texts_before(node, Size.HEADING_REACH)))


def _is_in_heading(node: Node) -> bool:
    return any(each.holds(node) for each in node.tree.named("h1")[:3])


def _is_in_trail(node: Node) -> bool:
    return any("crumb" in mark.lower() for each in node.ancestors() for mark in each.marks)


def _trust_in_constant(exemplar: Hit, labels: Labels) -> float:
    node = exemplar.node
    if exemplar.source.origin == DATA:
        return ConstantTrust.LABELLED
    # A trail of links is the page's own, unlike other navigation.
    if _is_in_trail(node):
        return ConstantTrust.BREADCRUMB
    if is_aside(node):
        return ConstantTrust.ASIDE
    if exemplar.source != VISIBLE or node.hider >= 0:
        return ConstantTrust.UNSEEN
    lead, entry = labels.lead(node), entry_of(node)
    if not (entry and entry.below("a")) and is_byline(node):
        return ConstantTrust.BYLINE
    if lead and labels.strength_for(lead, node) > Label.STRONG:
        if not entry or entry.holds(lead):
            return ConstantTrust.LABELLED
        if lead.text[-1] in ":：":
            return ConstantTrust.IN_LABELLED_LIST
    return ConstantTrust.IN_LIST if entry else ConstantTrust.ELSEWHERE

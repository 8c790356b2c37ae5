"""Finds the words in records that name a value and are not one, such as "Price:"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from pagebase.learn.page.kinds_of_value import names_a_price, names_an_id
from pagebase.learn.page.outline import (
    RUN,
)
from pagebase.learn.page.paths import Test
from pagebase.learn.page.reading import BLOCKS, HEADINGS, TEXT
from pagebase.learn.page.tree import Node
from pagebase.learn.records import predicates
from pagebase.learn.records.weights import Labelling
from pagebase.learn.records.words import PRICE

_WITH_COLON = re.compile(r"[^\w]{0,3}[^\W\d_][^\d:：.,!?]{0,28}[:：](?!//)")
_BARE = re.compile(r"[^\W\d_][^\d:：.,!?]{1,24}")
_PART_SEPARATORS = (" | ", " · ", " • ", "; ", ", ", " - ", " / ", "｜")


class RecordLabels:
    def __init__(self, records: Sequence[Node]) -> None:
        self._nodes: set[Node] = set()
        self._prefixes: dict[Node, str] = {}
        seen: dict[str, list[tuple[Node, Node]]] = defaultdict(list)
        for record in records:
            for node in _texts_outside_titles(record):
                found = _WITH_COLON.match(node.preview) or _BARE.fullmatch(node.preview)
                if found:
                    seen[found[0]].append((record, node))
        for text, places in seen.items():
            count = len({record for record, _ in places})
            self._consider(text, places, count / len(records) if count > 1 else 0)

    def _consider(self, text: str, places: Sequence[tuple[Node, Node]], share: float) -> None:
        has_colon = text[-1] in ":："
        whole = {_widest(node, record): record for record, node in places if node.preview == text}
        values = [(node, value) for node in whole if (value := _value_after(node))]
        is_varied = len({value.preview for _, value in values}) > 1
        is_common = share >= Labelling.MIN_BARE_SHARE
        for node, value in values:
            is_pair = node.parent.pieces == 2 and not value.links
            if (
                (node.name in ("dt", "th") and (share or _is_in_one_record(node, places)))
                or (has_colon and (share or node.name != TEXT or is_pair))
                or (
                    is_common
                    and is_varied
                    and is_pair
                    and _could_be_label(node, value, whole[node])
                )
            ):
                self._nodes.add(node)
        # It is no value either in the records that have none for it.
        if has_colon and not self._nodes.isdisjoint(whole):
            self._nodes.update(whole)
        if has_colon and share >= Labelling.MIN_PREFIX_SHARE:
            self._prefixes.update((node, text) for _, node in places if node.preview != text)

    def __contains__(self, node: Node) -> bool:
        return node in self._nodes

    def leading(self, node: Node) -> str | None:
        """The label that the node starts with, if the rest is that label's value."""
        inside = list(islice(node.walk(only_shown=True), 30))
        found = [it for it in inside if it in self._nodes or it in self._prefixes]
        if len(found) != 1 or (found[0] is node and node in self._nodes):
            return None
        text = self._prefixes.get(found[0], found[0].preview)
        is_one_value = node.pieces <= 2 or not any(it.name in BLOCKS for it in inside[1:])
        return text if is_one_value and node.preview.startswith(text) else None

    def before(self, node: Node) -> Node | None:
        """The sibling that labels the node."""
        before = node.sibling(-1)
        for _ in range(20):
            if before is None or before in self._nodes:
                return before
            # The values of one label have one name, and at most punctuation between them.
            is_like = before.name == node.name and before.template_classes == node.template_classes
            if before.pieces and not (is_like and node.name in ("a", "dd", "span")):
                return None
            before = before.sibling(-1)
        return None

    def of(self, node: Node) -> tuple[str, Test] | None:
        """The node's label, and the test that finds a node by it."""
        if text := self.leading(node):
            return text, predicates.starts_with(text)
        label = self.before(node)
        return (label.preview, predicates.follows(label)) if label else None


def labelled_parts(nodes: Sequence[Node]) -> tuple[str, list[str]] | None:
    """The separator and the labels of lines such as "Size: M | Colour: red"."""
    for separator in _PART_SEPARATORS:
        lines = [[_WITH_COLON.match(it) for it in node.preview.split(separator)] for node in nodes]
        if all(map(all, lines)) and 2 * sum(len(line) > 1 for line in lines) > len(lines) > 1:
            found = dict.fromkeys(it[0] for line in lines for it in line if it)
            are_short = all(it.chars < Labelling.MAX_LINE_CHARS for it in nodes)
            if len(found) <= 2 * max(map(len, lines)) and are_short:
                return separator, list(found)
    return None


def _texts_outside_titles(record: Node) -> list[Node]:
    texts, pending = [], list(record.children)
    while pending:
        node = pending.pop()
        if node.is_words:
            texts.append(node)
        elif not (node.is_hidden or node.name in HEADINGS or _is_control(node)):
            pending += node.children
    return texts


def _is_control(node: Node) -> bool:
    return node.name in ("a", "button") and node.pieces <= 2


def _widest(text: Node, record: Node) -> Node:
    """The outermost node within the record that shows just this text."""
    node = text
    for parent in text.ancestors():
        if parent is record or parent.order < record.order or parent.preview != text.preview:
            break
        node = parent
    return node


def _value_after(label: Node) -> Node | None:
    following = (label.sibling(offset) for offset in (1, 2, 3))
    return next((node for node in following if node and node.has_content), None)


def _is_in_one_record(label: Node, places: Sequence[tuple[Node, Node]]) -> bool:
    """A `dt` that starts a record, or a `th` that starts a row, is that record's own name."""
    record = places[0][0]
    return label.parent is not (record.parent if record.name == RUN else record)


def _could_be_label(node: Node, value: Node, record: Node) -> bool:
    """Without a colon, words may as well be a value that many records share."""
    is_called_so = re.search("label|key|term", " ".join(node.template_classes), re.IGNORECASE)
    if is_called_so or node.name == "label":
        return True
    if node.template_classes or value.chars >= Labelling.MAX_VALUE_CHARS:
        return False
    pair = node.parent
    others = (it for it in map(pair.sibling, (-1, 1)) if it and pair is not record)
    is_one_of_pairs = any(it.pieces == 2 and it.shape == pair.shape for it in others)
    is_set_off = node.name != value.name and not PRICE.fullmatch(value.preview)
    return is_one_of_pairs or is_set_off or names_a_price(node.preview) or names_an_id(node.preview)

"""Aligns records from the top down, and gives a field for each value that they hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from statistics import fmean
from typing import Literal

from pagebase.embedded.pictures import PICTURES, picture_address
from pagebase.learn.page.outline import (
    RUN,
    is_amid_words,
)
from pagebase.learn.page.paths import Step, select, written
from pagebase.learn.page.reading import BLOCKS, CELLS, HEADINGS, TEXT, fold_spaces
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import literal, regex_for
from pagebase.learn.records import slots, tables
from pagebase.learn.records.labels import RecordLabels, labelled_parts
from pagebase.learn.records.predicates import Steps, is_one_of
from pagebase.learn.records.prices import sale_trims
from pagebase.learn.records.prose import find_formatting, is_free_text, touch
from pagebase.learn.records.weights import Splitting
from pagebase.learn.records.words import PRICE, is_for_screen_readers

_MOST_DEPTH = 40
_MOST_CHILDREN = 200
MOST_FIELDS = 300
_SEPARATORS = "-–—|·•,:;/ "


@dataclass(frozen=True, eq=False)
class AlignedField:
    """`nodes` holds what the path selects, by the number of the record.

    The value is the `attribute` if there is one, and else the text without what `trim` matches.
    With `inline`, it is only the element's own text and that of its children with these names.
    """

    path: Steps
    nodes: dict[int, list[Node]]
    kind: Literal["text", "link", "image"] = "text"
    attribute: str | None = None
    label: str | None = None
    trim: str = ""
    inline: tuple[str, ...] = ()
    is_joined: bool = False
    is_optional: bool = False
    """Whether `trim` leaves nothing of a text that lacks the value."""
    variants: tuple["AlignedField", ...] = ()
    """Where the records that lack it have the same value in other markup."""

    @property
    def model(self) -> Node:
        return next(iter(self.nodes.values()))[0]

    def values(self) -> dict[int, str]:
        """The start of each record's value, which is enough to compare and name fields."""
        found = {number: " ".join(map(self._value, it)) for number, it in self.nodes.items()}
        for variant in self.variants:
            found |= variant.values()
        return {number: value for number, value in sorted(found.items()) if value.strip()}

    def _value(self, node: Node) -> str:
        if self.kind == "image":
            return picture_address(node.source, node.tree.base_url) or ""
        if self.attribute:
            return node.get(self.attribute) or ""
        if self.inline:
            parts = (
                (it.spaced if it.name in self.inline else " ") + it.blank_after
                for it in node.children
            )
            return fold_spaces("".join(parts))
        return re.sub(self.trim, "", node.preview) if self.trim else node.preview

    def expression(self, in_run: bool) -> str:
        if self.variants:
            each = (it._own_expression(in_run) for it in (self, *self.variants))
            return "(\n    " + ",\n    ".join(each) + "\n  )[.][1]"
        expression = self._own_expression(in_run)
        has_blanks = self.kind == "text" and len(self.values()) < len(self.nodes)
        has_blanks &= self.model.name not in CELLS  # An empty cell is there, as in `pb:table`.
        return expression + "[.]" * (has_blanks and not expression.endswith("[.]"))

    def _own_expression(self, in_run: bool) -> str:
        if not self.path and (self.is_joined or in_run):
            items = "$record" if self.is_joined else f"$record{is_one_of(self.inline).written}"
            # pb:text puts a space between items, also within a word.
            if in_run and any(map(_splits_a_word, _all(self))):
                items = f"<p>{{ {items} }}</p>" if self.is_joined else self._joined(items)
            return self._trimmed(f"pb:text({items})")
        first = f"[self::{self.path[0].name}]{self.path[0].predicates}" if in_run else ""
        nodes = f"$record{first}{written(self.path[in_run:])}"
        if self.kind == "image":
            return f"{nodes}/pb:image(.)"
        if self.kind == "link":
            return f"{nodes}/pb:link(@{self.attribute})"
        if self.attribute:
            return f"{nodes}/@{self.attribute}/pb:text(.)"
        if self.is_joined:
            return f"pb:text({nodes})[.]"
        parts = " | ".join(self.inline) or "."
        text = f"pb:text({self._joined(parts) if self.inline else parts})"
        return f"{nodes}/{self._trimmed(text)}"

    def _joined(self, items: str) -> str:
        """Only a line break or a number's parts call for a space between the items."""
        needs_spaces = any(_has_lines(it) or _joins_digits(it) for it in _all(self))
        return items if needs_spaces else f"string-join({items})"

    def _trimmed(self, text: str) -> str:
        if not self.trim:
            return text
        return f'replace({text}, {literal(self.trim)}, "")' + "[.]" * self.is_optional


def align(records: Sequence[Node]) -> list[AlignedField]:
    """In the order in which the records show them."""
    whole = AlignedField((), {number: [record] for number, record in enumerate(records)})
    fields, known = [], set(records)
    for field in _fields(whole, RecordLabels(records)):
        if field.values() and not _is_of_a_reply(field, records, known):
            fields.append(field)
        if len(fields) == MOST_FIELDS:
            break
    return fields or [replace(whole, is_joined=True)]


def _is_of_a_reply(field: AlignedField, records: Sequence[Node], known: set[Node]) -> bool:
    """A record within a record has a row of its own."""
    number, (node, *_) = next(iter(field.nodes.items()))
    nearest = next((it for it in (node, *node.ancestors()) if it in known), records[number])
    return nearest is not records[number]


def _fields(field: AlignedField, labels: RecordLabels) -> Iterator[AlignedField]:
    nodes = _all(field)
    model = nodes[0]
    if model.name in PICTURES:
        yield from _image(field, nodes)
        return
    if model.name == "button" and len({node.preview for node in nodes}) == 1:
        return
    if len(field.path) == 1 and _is_plain_cell(nodes):
        yield from _value(field, nodes, labels)
        if 2 * sum(node.images > 0 for node in nodes) > len(nodes):
            pictures = _below(field, (Step("descendant", "img"),))
            yield from _image(pictures, _all(pictures))
        return
    if field.path and is_free_text(nodes, labels):
        yield replace(field, is_joined=True)
        return
    formatting = find_formatting(nodes, labels)
    if _is_one_value(field, nodes, formatting, labels):
        yield from _value(field, nodes, labels)
        return
    if formatting:
        inline = (TEXT, *sorted({node.name for node in formatting}))
        yield replace(field, inline=inline)
        formatting |= {child for node in nodes for child in node.children if child.name == TEXT}
    parts = [_part(field, slot) for slot in slots.find_slots(nodes, labels, formatting)]
    parts = [pair for pair in parts if pair[0].nodes]
    for part, repeats in sorted(parts, key=lambda pair: _place(pair[0], field)):
        if model.name == RUN and _only_trails(part, field):
            continue
        if repeats:
            is_prose = part.model.name in ("p", TEXT)
            yield from _value(replace(part, is_joined=is_prose), _all(part), labels)
        else:
            yield from _fields(part, labels)
    if _lists_details([part for part, _ in parts], field):
        yield replace(field, label="details", is_joined=True)
    yield from _link(field)


def _is_plain_cell(nodes: Sequence[Node]) -> bool:
    """Under a header a cell is one value, unless most are divided into blocks or named parts."""

    def is_divided(cell: Node) -> bool:
        parts = [it for it in islice(cell.walk(only_shown=True), 1, 30) if it.pieces]
        return (
            cell.pieces > 1
            and sum(it.name in BLOCKS or bool(it.template_classes) for it in parts) > 1
        )

    has_header = bool(tables.header_of(nodes[0].parent))
    return has_header and fmean(map(is_divided, nodes)) <= Splitting.MAX_DIVIDED_CELLS


def _lists_details(parts: Sequence[AlignedField], whole: AlignedField) -> bool:
    """Whether it is a part of the record that holds only lines such as "Size: M".

    It is kept whole as well, since a label that only later pages have gets no column.
    """
    labelled = [part for part in parts if part.label and part.label.endswith((":", "："))]
    return bool(whole.path) and len(labelled) == len(parts) >= Splitting.MIN_DETAILS


def _has_lines(node: Node) -> bool:
    inner = node.children[1:-1]
    return any(it.name == "br" or (it.name in BLOCKS and is_amid_words(it)) for it in inner)


def _splits_a_word(node: Node) -> bool:
    return any(touch(one, other) for one, other in pairwise(node.children))


def _joins_digits(node: Node) -> bool:
    texts = [child.preview for child in node.children if child.preview and not child.is_hidden]
    return any(one[-1].isdecimal() and other[0].isdecimal() for one, other in pairwise(texts))


def _all(field: AlignedField) -> list[Node]:
    return [node for nodes in field.nodes.values() for node in nodes]


def _part(whole: AlignedField, slot: slots.Slot) -> tuple[AlignedField, bool]:
    label = slot.label or (whole.label if whole.model.pieces <= 2 else None)
    return replace(_below(whole, (slot.step,)), label=label), slot.repeats


def _below(field: AlignedField, path: Steps) -> AlignedField:
    found = {
        number: [it for node in nodes for it in select(path, node)]
        for number, nodes in field.nodes.items()
    }
    return AlignedField(
        (*field.path, *path), {n: it for n, it in found.items() if it}, label=field.label
    )


def _place(part: AlignedField, whole: AlignedField) -> float:
    """How far into its parent a child comes, from 0 to 1."""
    shares = []
    for number, nodes in part.nodes.items():
        siblings = whole.nodes[number][0].children
        shares.append((nodes[0].index - siblings[0].index + 0.5) / len(siblings) if siblings else 0)
    return fmean(shares)


def _only_trails(part: AlignedField, whole: AlignedField) -> bool:
    """What follows the list's last record is in its run, but no part of it."""
    if part.model.name in ("dd", "p") and not (part.model.template_classes or part.model.links):
        return False
    last = [runs[0] for number, runs in whole.nodes.items() if number in part.nodes]
    following = (whole.nodes.get(number + 1) for number in part.nodes)
    return all(
        not after or after[0].parent is not run.parent
        for run, after in zip(last, following, strict=True)
    )


def _is_one_value(
    field: AlignedField, nodes: Sequence[Node], formatting: set[Node], labels: RecordLabels
) -> bool:
    if nodes[0].name == RUN:
        return False
    if len(field.path) >= _MOST_DEPTH or any(len(it.children) > _MOST_CHILDREN for it in nodes):
        return nodes[0].name != "tr"
    children = [child for node in nodes for child in node.children]
    parts = [it for it in children if it.name != TEXT and it not in formatting]
    if any(it.name == "br" for it in parts) and not formatting and nodes[0].name not in HEADINGS:
        line = fmean(node.chars / max(node.pieces, 1) for node in nodes)
        if line < Splitting.MAX_LINE_CHARS or any(it in labels for it in children):
            return nodes[0].name == "a" and not any(slots.is_shown(it) for it in parts)
    parts = [it for it in parts if slots.is_shown(it)]
    if (
        not parts
        or _are_words(nodes)
        or (all(_is_one_price(node) for node in nodes if node.preview) and nodes[0].preview)
    ):
        return True
    if all(node.pieces <= 1 and not node.images for node in nodes):
        # One value, which some records link or put in bold.
        holders = {tuple(it.name for it in node.children if it.pieces) for node in nodes}
        if len(holders - {()}) > 1 and any(TEXT in tags for tags in holders):
            return not any(label in labels for label in children) and not any(
                is_amid_words(part) for part in parts
            )
    if any(child.is_words and child not in labels for child in children):
        # "<b>Price:</b> 12" is cut from the whole, so that no markup in the value gets lost.
        return all(labels.leading(node) for node in nodes) and not any(it.images for it in nodes)
    return False


def _are_words(nodes: Sequence[Node]) -> bool:
    """Whether each word has an element of its own, for the sake of its looks."""
    counts = {len(node.children) for node in nodes}
    words = [it for node in nodes for it in node.children]
    return (
        len(counts) > 2
        and min(counts) > 1
        and all(it.name == "span" and it.pieces <= 1 and " " not in it.preview for it in words)
        and len({it.template_classes for it in words}) == 1
    )


def _is_one_price(node: Node) -> bool:
    return not node.images and bool(PRICE.fullmatch(node.preview))


def _value(
    field: AlignedField, nodes: Sequence[Node], labels: RecordLabels
) -> Iterator[AlignedField]:
    if _only_connects(nodes) or _only_announces(nodes):
        return
    if not field.is_joined and (trims := sale_trims(it.preview for it in nodes)):
        for name, trim in trims.items():
            yield replace(field, trim=trim, label=name, is_optional=True)
    elif not field.is_joined and (line := labelled_parts(nodes)):
        gap = regex_for(line[0])
        for label in line[1]:
            trim = f"^(.*{gap})?{regex_for(label)} *|^.+|{gap}.*"
            yield replace(field, trim=trim, label=label, is_optional=True)
    elif any(node.pieces for node in nodes):
        yield replace(field, trim=_trimming(nodes, labels), label=_label(field, nodes, labels))
    elif attribute := slots.description_of(nodes[0]):
        described = replace(field, attribute=attribute, is_joined=False)
        if len(set(described.values().values())) > 1:
            yield described
    plain = replace(field, is_joined=False)
    if nodes[0].name == "time" and nodes[0].pieces:
        yield replace(plain, attribute="datetime")
    if nodes[0].name == "a":
        yield from _link(plain)
    elif any(node.links for node in nodes):
        links = _below(plain, (Step("descendant", "a"),))
        # The links in a paragraph are not the record's.
        if any(
            2 * link.chars >= plain.nodes[n][0].chars for n, (link, *_) in links.nodes.items()
        ) or (links.nodes and (field.label or nodes[0].name in CELLS)):
            yield from _link(links)


def _only_connects(nodes: Sequence[Node]) -> bool:
    """Whether it is a word between values, such as "by"."""
    first = nodes[0]
    text = first.preview
    is_short = first.name == TEXT and first.chars <= Splitting.MAX_CONNECTIVE_CHARS
    if not (is_short and text.isalpha() and not text.isupper() and len(nodes) > 2):
        return False
    return all(it.preview == text and (after := it.sibling(1)) and after.pieces for it in nodes)


def _only_announces(nodes: Sequence[Node]) -> bool:
    """Whether it is the same words for screen readers, or the same label, in all records."""
    first = nodes[0]
    is_marked = first.preview.endswith((":", "：")) or is_for_screen_readers(first)
    is_same = len(nodes) > 2 and len({it.preview for it in nodes}) == 1
    return is_marked and is_same and first.pieces == 1 and not first.links


def _label(field: AlignedField, nodes: Sequence[Node], labels: RecordLabels) -> str | None:
    leading = [labels.leading(node) for node in nodes]
    is_shared = len(set(leading) - {None}) == 1 and 2 * leading.count(None) < len(nodes)
    return field.label or (next(filter(None, leading)) if is_shared else None)


def _trimming(nodes: Sequence[Node], labels: RecordLabels) -> str:
    """A pattern for the label, and for the punctuation that parts a text from its neighbours."""
    leading = {labels.leading(node) for node in nodes} - {None}
    start = leading.pop() if len(leading) == 1 else ""
    end = ""
    if nodes[0].name == TEXT:
        texts = [node.preview for node in nodes if node.pieces]
        opening = {text[: len(text) - len(text.lstrip(_SEPARATORS))] for text in texts}
        closing = {text[len(text.rstrip(_SEPARATORS)) :] for text in texts}
        # A minus sign has no space after it.
        start = start or max((it for it in opening if it.endswith(" ")), default="").strip()
        end = max(closing).strip() if len(closing - {""}) == 1 else ""
    elif dash := next(
        (it for it in "—–" if all(n.preview.startswith(f"{it} ") for n in nodes)), ""
    ):
        start = start or dash
    parts = (start and f"^{regex_for(start)} *", end and f" *{regex_for(end)}$")
    return "|".join(filter(None, parts))


def _link(field: AlignedField) -> Iterator[AlignedField]:
    if field.nodes and field.model.name == "a":
        link = replace(field, kind="link", attribute="href")
        addresses = list(link.values().values())
        # One place on the page that all records lead to is a control, such as `#login`.
        is_control = len(addresses) > 2 and len(set(addresses)) == 1 and addresses[0][0] == "#"
        if any(map(is_address, addresses)) and not is_control:
            yield link


def is_address(reference: str) -> bool:
    return reference.strip() not in ("", "#") and not re.match(
        r"\s*(javascript|data):", reference, re.IGNORECASE
    )


def _image(field: AlignedField, nodes: Sequence[Node]) -> Iterator[AlignedField]:
    yield replace(field, kind="image", attribute="src")
    if len({node.get("alt") for node in nodes}) > 1:
        yield replace(field, attribute="alt")

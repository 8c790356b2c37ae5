"""Names fields: by header, by label, by markup, and failing those by what they hold."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, filterfalse, islice
from statistics import fmean
from typing import NamedTuple

from pagebase.learn.page.outline import (
    RUN,
)
from pagebase.learn.page.reading import HEADINGS, STRUCK_TAGS
from pagebase.learn.page.tree import Node
from pagebase.learn.records.alignment import AlignedField
from pagebase.learn.records.predicates import NAMING_ATTRIBUTES
from pagebase.learn.records.weights import MainLink, Naming
from pagebase.learn.records.words import DATE, PRICE, UNIT, telling_words, words_of

_NO_NAMES = ("url", "javascript", "pjax", "ajax")
# Frameworks and page builders give these to any element.
_FRAMEWORK_CLASS = re.compile(
    r"Mui|ng-|chakra-|elementor-(?:widget|element|size)|sqs|wp-element|has-|material-(?:icon|symb)"
    r"|a-(?:size|color|offscreen|section|spacing|declarative)|js-track|track-event|custom-control"
    r"|stretched-link|notranslate|align(?:center|left|right|none)|size-(?:full|large)|is-resized"
)
# To a record's author, or to do something with it.
LEADS_ASIDE = re.compile(
    r"(?<![a-z])(?:(?:user|member|author|profile?|tag)(?:s|list|name)?[/.?=]|avatar|username|u/"
    r"|(?:edit|reply|newreply|cart|basket|wishlist|login)[/.?]|edit\b|add.?to|add\w*=)",
    re.IGNORECASE,
)
_BY_TAG = {"time": "date", "address": "address", "dt": "term", "dd": "description"}
_BY_TAG |= dict.fromkeys(HEADINGS, "title")


class NamedField(NamedTuple):
    """A column of the query. `clues` are all that the page calls it, the most telling first,
    and `guesses` what its place and its values suggest."""

    name: str
    expression: str
    kind: str
    values: list[str]
    clues: list[str]
    guesses: Sequence[str] = ()
    is_main_link: bool = False


def name_fields(
    fields: Sequence[AlignedField], records: Sequence[Node], headers: Mapping[Node, str]
) -> list[NamedField]:
    """`headers` has the header of each cell."""
    main = main_link(fields)
    clues = {field: list(_clues(field, records, headers)) for field in fields}
    texts = [field for field in fields if field.kind == "text"]
    guesses = {field: list(_guesses(field, records)) for field in fields}
    if not any("title" in (*clues[field], *guesses[field]) for field in texts):
        title = next((it for it in texts if main and _shares_place(it, main)), None)
        title = title or next((it for it in texts[:1] if guesses[it] == ["text"]), None)
        if title and not title.attribute and len(set(title.values().values())) > 1:
            guesses[title].insert(0, "title")
    taken = {"url"}
    names: dict[AlignedField, str] = {}
    for field in texts:
        names[field] = unused(_best([*clues[field], *guesses[field]], taken), taken)
    for field in fields:
        if field.kind == "image":
            cell = [it for it in _line(field, records) if it in headers]
            names[field] = unused(f"{headers[cell[0]]}_image" if cell else "image", taken)
            clues[field].insert(0, "image")
        elif field.kind == "link":
            text = next((it for it in texts if _shares_place(it, field)), None)
            names[field] = unused(f"{names[text]}_url" if text and field.path else "link", taken)
            clues[field] += clues[text] if text else []
    return [
        NamedField(
            names[field],
            field.expression(records[0].name == RUN),
            field.kind,
            list(field.values().values()),
            clues[field],
            guesses[field],
            field is main,
        )
        for field in fields
    ]


def main_link(fields: Sequence[AlignedField]) -> AlignedField | None:
    """The link that most likely leads to a record's own page."""

    links = [it for it in fields if it.kind == "link"]

    def score(field: AlignedField) -> float:
        addresses = {it for it in field.values().values() if not re.match("#|mailto:|tel:", it)}
        model = field.model
        near = (*islice(model.ancestors(), 2), *islice(model.walk(), 12))
        is_title = any(
            node.name in HEADINGS or "title" in " ".join(node.template_classes) for node in near
        )
        chars = fmean(nodes[0].chars for nodes in field.nodes.values())
        is_single = all(len(nodes) == 1 for nodes in field.nodes.values())
        bonus: float = MainLink.IN_TITLE * is_title + MainLink.ONE_PER_RECORD * is_single
        bonus += MainLink.PER_LINK_BEFORE * min(links.index(field), MainLink.MAX_LINKS_BEFORE)
        bonus += MainLink.PER_CHAR * min(chars, MainLink.MAX_CHARS)
        is_aside = LEADS_ASIDE.search(f"{model.get('href')} {' '.join(model.classes)}")
        return len(addresses) * (1 + bonus) * (MainLink.LEADS_ASIDE if is_aside else 1)

    return max(filter(score, links), key=score, default=None)


def unused(name: str, taken: set[str]) -> str:
    """Numbers a repeat. Names that differ only in case are the same to SQL."""
    numbered = (f"{name}_{number}" if number > 1 else name for number in count(1))
    free = next(each for each in numbered if each.casefold() not in taken)
    taken.add(free.casefold())
    return free


def _best(names: Sequence[str], taken: set[str]) -> str:
    """The first name, unless a neighbour has it and the next says more than a number would."""
    if names[0].casefold() == "url":
        return names[0]
    return next((it for it in names[:2] if it.casefold() not in {*taken, "text"}), names[0])


def _shares_place(text: AlignedField, link: AlignedField) -> bool:
    """Whether the text is the link's own, or holds the link."""
    number = next((it for it in link.nodes if it in text.nodes), None)
    if number is None or text.attribute or text.inline:
        return False
    one, other = text.nodes[number][0], link.nodes[number][0]
    return one.holds(other) or other.holds(one)


def _line(field: AlignedField, records: Sequence[Node]) -> list[Node]:
    """From a node of the field up to its record, without that."""
    number, nodes = next(iter(field.nodes.items()))
    record = records[number]
    line = (nodes[0], *islice(nodes[0].ancestors(), 50))
    return [node for node in line if node.order >= record.order and node is not record]


def _clues(
    field: AlignedField, records: Sequence[Node], headers: Mapping[Node, str]
) -> Iterator[str]:
    line = _line(field, records)
    if field.label:
        yield re.sub(r"^\W+|[\s:：]+$", "", field.label)
    yield from (headers[node] for node in line if node in headers)
    if field.attribute == "datetime":
        yield "datetime"
    if field.attribute == "alt":
        yield "image_text"
    record_words = {word for name in records[0].template_classes for word in words_of(name)}
    samples = [nodes[0] for nodes in islice(field.nodes.values(), 20)]
    for depth, node in enumerate(line):
        # An element's name is a field's only if it holds little else.
        if depth and node.pieces > len(next(iter(field.nodes.values()))) + 1 and line[0].pieces:
            break
        if depth > 1 and node.pieces > max(line[0].pieces, len(next(iter(field.nodes.values())))):
            break
        if node.name in STRUCK_TAGS and not node.template_classes:
            yield "old"
        for attribute in NAMING_ATTRIBUTES:
            if (value := node.get(attribute)) and not re.search(r"\d", value) and value != "url":
                is_written = attribute in ("data-label", "data-th")
                yield value if is_written else "_".join(words_of(value)) or value
        for name in filterfalse(_FRAMEWORK_CLASS.match, node.template_classes):
            if depth or 2 * sum(name in it.template_classes for it in samples) > len(samples):
                words = telling_words(name)
                if words := tuple(it for it in words if it not in (*record_words, *_NO_NAMES)):
                    yield "_".join(words[-3:])


def _unit(values: Sequence[str]) -> str | None:
    """The word that follows a number in all the values: "beds" of "1 bed" and "3 beds"."""
    units = {found[1] if found else None for found in map(UNIT.fullmatch, values)}
    unit = units.pop()
    if units or not unit or any(" ago" in value for value in values):
        return None
    if unit.lower() in ("in", "of", "to", "on", "per", "out"):
        return None
    return (unit + "s" * any(unit + "s" in value for value in values)).lower()


def _guesses(field: AlignedField, records: Sequence[Node]) -> Iterator[str]:
    if field.kind != "text":
        return
    values = list(field.values().values())[:50]
    are_dates = (len(it) < Naming.MAX_DATE_CHARS and bool(DATE.search(it)) for it in values)
    if fmean(bool(PRICE.fullmatch(value)) for value in values) > Naming.MIN_PRICES:
        yield "price"
    elif fmean(are_dates) > Naming.MIN_DATES:
        yield "date"
    elif all(re.fullmatch(r"\S+@\S+\.\w+", value) for value in values):
        yield "email"
    elif unit := _unit(values):
        yield unit
    yield from (_BY_TAG[it.name] for it in _line(field, records)[:3] if it.name in _BY_TAG)
    if fmean(map(len, values)) > Naming.MIN_DESCRIPTION_CHARS:
        yield "description"
    yield "text"

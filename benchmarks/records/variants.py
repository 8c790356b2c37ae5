"""Real pages changed in ways that keep their main list, as another site might have built them."""

import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import islice
from string import ascii_lowercase
from typing import NamedTuple

from lxml import etree

from pagebase.learn.page.reading import Element

UNWRAPPED = "unwrapped"
"""The name of an element that only marks a record, and is taken out before the page is read."""
_LANDMARKS = ("main", "nav", "header", "footer", "aside", "article", "section")
_ADVERTISEMENT = (
    '<div class="promo"><span>Advertisement</span>'
    '<a href="https://ads.test/"><img src="ad.gif"/>Save {}% on insurance today</a></div>'
)


class Subject(NamedTuple):
    """`records` has the elements of each record. `blocks` are side lists of other pages."""

    root: Element
    records: list[list[Element]]
    blocks: Sequence[Element]
    choose: random.Random


def _cut(page: Subject, count: int) -> None:
    for record in page.records[count:]:
        for element in record:
            element.getparent().remove(element)
    del page.records[count:]


def _two_or_three_records(page: Subject) -> None:
    _cut(page, page.choose.randint(2, 3))


def _a_few_records(page: Subject) -> None:
    _cut(page, page.choose.randint(4, 6))


def _no_names(page: Subject) -> None:
    etree.strip_attributes(page.root, "class", "id", "role")


def _no_links(page: Subject) -> None:
    _cut(page, page.choose.randint(6, 12))
    for element in (element for record in page.records for element in record):
        for link in element.iter("a", "img"):
            link.tag = "span"


def _lines(page: Subject) -> None:
    holder = etree.Element("p")
    place = page.records[0][0]
    while place.tag in ("tr", "tbody", "td", "li"):
        place = place.getparent()
    place.addprevious(holder)
    separator = page.choose.choice((" - ", " "))
    lines = []
    for record in page.records:
        texts = (
            text.strip() for it in record for text in it.xpath(".//text()[not(parent::script)]")
        )
        line = etree.SubElement(holder, UNWRAPPED)
        line.text = separator.join(it[:50] for it in islice(filter(None, texts), 3))
        etree.SubElement(holder, "br")
        lines.append([line])
    _cut(page, 0)
    page.records.extend(lines)


def _generated_names(page: Subject) -> None:
    _cut(page, page.choose.randint(6, 10))
    etree.strip_attributes(page.root, "id", "role")
    names: dict[str, str] = {}
    for element in page.root.iter("*"):
        if element.tag in _LANDMARKS:
            element.tag = "div"
        if classes := element.get("class", "").split():
            for name in classes:
                names.setdefault(name, "".join(page.choose.choices(ascii_lowercase, k=5)))
            element.set("class", " ".join(map(names.__getitem__, classes)))


def _other_blocks(page: Subject) -> None:
    _cut(page, 10)
    body = page.root.find("body")
    for place in (0, 0, len(body) + 2, len(body) + 3):
        body.insert(place, deepcopy(page.choose.choice(page.blocks)))


def _advertisements(page: Subject) -> None:
    for record in page.records[1::4]:
        advertisement = etree.fromstring(_ADVERTISEMENT.format(page.choose.randrange(50)))
        outer = etree.Element(record[0].tag)
        holder = etree.SubElement(outer, "td", colspan="9") if outer.tag == "tr" else outer
        holder.append(advertisement)
        record[-1].addnext(outer)


def _missing_fields(page: Subject) -> None:
    for record in page.records:
        size = sum(len(it.xpath("normalize-space()")) for it in record)
        parts = [
            part
            for element in record
            for part in element.iterdescendants("*")
            if part.tag not in ("td", "tr", "tbody")
            and 2 * len(part.xpath("normalize-space()")) < size
        ]
        if parts and page.choose.random() < 0.5:
            part = page.choose.choice(parts)
            part.getparent().remove(part)


VARIANTS: dict[str, Callable[[Subject], None]] = {
    "two or three records": _two_or_three_records,
    "a few records": _a_few_records,
    "no classes or ids": _no_names,
    "no links or pictures": _no_links,
    "lines of text": _lines,
    "generated classes": _generated_names,
    "other pages' blocks": _other_blocks,
    "advertisements": _advertisements,
    "missing fields": _missing_fields,
}

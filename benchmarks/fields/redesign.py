"""Seeded redesigns of a site. Each changes the same parts of the template on every page, and no
text."""

import hashlib
from collections.abc import Callable, Sequence

from lxml import etree, html

from pagebase.learn.page.reading import Element, children

_WRAPPED = ("div", "p", "ul", "ol", "dl", "table", "form", "section", "h1", "h2", "h3", "h4", "h5")
_MOVED = ("div", "section", "table", "ul", "dl", "form", "tr", "li")
_WRAPPED_SHARE = 0.3
_REORDERED_SHARE = 0.5


def _draw(seed: int, *key: object) -> float:
    """From 0 to 1, and the same for the same key on every page."""
    return int.from_bytes(hashlib.sha256(repr((seed, key)).encode()).digest()[:6]) / 2**48


def _identity(element: Element) -> tuple[object, ...]:
    return tuple((each.tag, each.get("class")) for each in (element, element.getparent()))


def add_wrappers(body: Element, seed: int) -> None:
    """Puts a new div around three in ten of the template's blocks, and around all of the body."""
    for element in [e for e in body.iter(*_WRAPPED) if _draw(seed, _identity(e)) < _WRAPPED_SHARE]:
        wrapper = etree.Element("div", {"class": "wrap"})
        wrapper.tail, element.tail = element.tail, None
        element.getparent().replace(element, wrapper)
        wrapper.append(element)
    shell = etree.Element("div", {"class": "shell"})
    shell.text, body.text = body.text, None
    shell.extend(list(body))
    body.append(shell)


def reorder_blocks(body: Element, seed: int) -> None:
    """In half of the containers, moves the last of the blocks with several texts to the front.

    A block with one text stays, since it may be the label or the value of its neighbour.
    """
    for parent in [e for e in body.iter("*") if _draw(seed, _identity(e)) < _REORDERED_SHARE]:
        blocks = [
            each
            for each in children(parent)
            if each.tag in _MOVED and sum(bool(text.strip()) for text in each.itertext()) > 1
        ]
        if len(blocks) > 1:
            first, last = blocks[0], blocks[-1]
            before = last.getprevious()
            before.tail, last.tail = (before.tail or "") + (last.tail or ""), None
            first.addprevious(last)


def rename_classes(body: Element, seed: int) -> None:
    """Gives every class a new name."""
    for element in body.xpath("descendant-or-self::*[@class]"):
        names = (f"c{int(_draw(seed, name) * 2**32):x}" for name in element.get("class").split())
        element.set("class", " ".join(names))


Change = Callable[[Element, int], None]
REDESIGNS: dict[str, Sequence[Change]] = {
    "Wrappers added": [add_wrappers],
    "Blocks reordered": [reorder_blocks],
    "Classes renamed": [rename_classes],
    "All three": [reorder_blocks, add_wrappers, rename_classes],
}


def redesigned(xml: bytes, changes: Sequence[Change], seed: int) -> str:
    """The HTML of a stored page after the changes."""
    root = etree.fromstring(xml, etree.XMLParser(huge_tree=True))
    for change in changes:
        for body in root.iterchildren("body"):
            change(body, seed)
    written: str = html.tostring(root, encoding="unicode", doctype="<!doctype html>")
    return written

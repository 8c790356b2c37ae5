"""Stored pages as Markdown: what a reader sees, with addresses that work anywhere."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from pagebase.embedded.addresses import absolute, base_of
from pagebase.embedded.pictures import picture_address
from pagebase.json_trees.to_json import tree_json
from pagebase.learn.page.reading import Element, Page, is_hidden
from pagebase.rows.formats.markdown import is_markup, table_lines
from pagebase.rows.formats.markup import markdown_of
from pagebase.rows.items import Item, Node
from pagebase.rows.spool import Spool
from pagebase.xml_names import key_of
from pagebase.xml_trees import parsed

_DROPPED = "_dropped"
_NO_ADDRESS = ("javascript:", "vbscript:", "data:", "blob:", "about:")


def page_markdown(page: Page) -> str:
    """A CSV page is a table, and any other that is not HTML a block of code."""
    root = page.root
    if root.tag == "html":
        return element_markdown(root, base_of(root, page.url))
    if root.tag == "csv":
        rows: list[Item] = [{key_of(cell.tag): cell.text for cell in row} for row in root]
        return "".join(table_lines(Spool.of(rows))).removesuffix("\n")
    if root.tag == "json":
        return _fenced("json", tree_json(_text_of(root)))
    return _fenced("xml", _text_of(root))


def element_markdown(top: Element, base: str) -> str:
    """Changes the tree. `base` is what its links are resolved against."""
    return markdown_of(_as_seen(top, base))


def items_as_seen(items: Iterable[Item], surroundings: Iterable[tuple[str, str]]) -> Iterator[Item]:
    """The items of a result, each with what `surroundings_of` gives for it."""
    for item, (base, marks) in zip(items, surroundings, strict=True):
        if base and isinstance(item, Node) and is_markup(item):
            top = parsed(item.content)
            for element, mark in zip(top.iterdescendants("*"), marks, strict=False):
                if mark == "x":
                    element.set("hidden", "")
            yield Node("element", top.tag, _text_of(_as_seen(top, base)))
        else:
            yield item


def _as_seen(top: Element, base: str) -> Element:
    for element in [each for each in top.iterdescendants("*") if is_hidden(each)]:
        element.tag = _DROPPED
    for link in top.iter("a"):
        written = link.attrib.pop("href", None)
        if written is not None and (address := _absolute(written, base)):
            link.set("href", address)
    for picture in top.iter("img"):
        address = picture_address(picture, base)
        if address and (address := _absolute(address, base)):
            picture.set("src", address)
        else:
            picture.tag = _DROPPED
    etree.strip_elements(top, _DROPPED, with_tail=False)
    return top


def _absolute(reference: str, base: str) -> str | None:
    address = absolute(reference, base)
    return None if address is None or address.startswith(_NO_ADDRESS) else address


def _text_of(element: Element) -> str:
    return str(etree.tostring(element, encoding="unicode", with_tail=False))


def _fenced(language: str, code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"

"""Stored pages as Markdown: what a reader sees, with addresses that work anywhere."""

import re
from collections.abc import Iterable, Iterator

import ada_url
from lxml import etree

from pagebase.learn.page.reading import Element, is_hidden
from pagebase.rows.formats.markdown import is_markup, table_lines
from pagebase.rows.formats.markup import markdown_of, parsed
from pagebase.rows.items import Item, Node
from pagebase.rows.spool import Spool
from pagebase.urls import is_web_url

_DROPPED = "_dropped"
_NO_ADDRESS = ("javascript:", "vbscript:", "data:", "blob:", "about:")


def page_markdown(url: str, xml: bytes) -> str:
    """A CSV page is a table, and any other that is not HTML a block of code."""
    root = parsed(xml)
    if root.tag == "html":
        return element_markdown(root, base_of(root, url))
    if root.tag == "csv":
        rows = (Node("element", "row", _text_of(row)) for row in root)
        return "".join(table_lines(Spool.of(rows))).removesuffix("\n")
    return _fenced("xml", _text_of(root))


def element_markdown(top: Element, base: str) -> str:
    """Changes the tree. `base` is what its links are resolved against."""
    return markdown_of(_as_seen(top, base))


def base_of(root: Element, url: str) -> str:
    written = root.xpath("string((//base/@href)[1])")
    return _absolute(written, url) or url


def items_as_seen(items: Iterable[Item], bases: Iterable[str]) -> Iterator[Item]:
    """The items of a result, each with the base of its links, which is empty if it has no page."""
    for item, base in zip(items, bases, strict=True):
        if base and isinstance(item, Node) and is_markup(item):
            top = _as_seen(parsed(item.content), base)
            yield Node("element", top.tag, _text_of(top))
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
        if address := _absolute(picture.get("src") or "about:", base):
            picture.set("src", address)
        else:
            picture.tag = _DROPPED
    etree.strip_elements(top, _DROPPED, with_tail=False)
    return top


def _absolute(reference: str, base: str) -> str | None:
    if reference.startswith("//") and not is_web_url(base):
        reference = f"https:{reference}"  # A saved page means the web by it.
    try:
        address = ada_url.join_url(base, reference)
    except ValueError:
        return None
    return None if address.startswith(_NO_ADDRESS) else address


def _text_of(element: Element) -> str:
    return str(etree.tostring(element, encoding="unicode", with_tail=False))


def _fenced(language: str, code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"

"""A body as Markdown: the page's tree is cut down to the body's lines, and then written."""

from copy import deepcopy
from itertools import takewhile

from lxml import etree

from pagebase.embedded.addresses import base_of
from pagebase.learn.articles.extract import Extract, Role
from pagebase.learn.articles.lines import Line
from pagebase.learn.articles.reading import read_lines
from pagebase.learn.articles.roles import role_of
from pagebase.learn.page.markdown import element_markdown
from pagebase.learn.page.reading import Element
from pagebase.store.catalog.layouts import Layout
from pagebase.urls import is_web_url

_NEEDS_ITS_PARENT = ("li", "dt", "dd", "tr", "td", "th", "thead", "tbody", "tfoot", "code")
_PLAIN_BUT_DROPPED = ("noscript", "dialog")
_CUT = "_cut"


def body_markdown(
    url: str, xml: bytes, layout: Layout | None, page: Extract, body: list[int]
) -> str:
    """`page` is the extract of this XML and layout, so its lines are the same."""
    root, _, segments = read_lines(xml, layout)
    base = base_of(
        root, page.canonical if is_web_url(page.canonical) and not is_web_url(url) else url
    )
    if body[-1] < len(segments.lines):
        top = _cut_down([segments.lines[at] for at in body])
    else:
        top = etree.Element("div")
        for at in body:
            etree.SubElement(top, "p").text = page.lines[at]
    # A copy has no layout, by which a body behind a button would be hidden.
    return element_markdown(deepcopy(top), base).strip()


def _cut_down(lines: list[Line]) -> Element:
    """The element around these lines, with no other text left in it."""
    slots = {slot for line in lines for slot in line.slots}
    kept: set[Element] = set()
    for element, is_tail in slots:
        _keep(element.getparent() if is_tail else element, kept)
    top = _around([line.holder for line in lines])
    elements = list(top.iter("*"))
    last = max(at for at, element in enumerate(elements) if element in kept)
    first = next(at for at, element in enumerate(elements) if element is lines[0].holder)
    for picture in (it for it in elements[first:last] if it.tag == "img"):
        if _illustrates(picture, kept):
            _keep(picture, kept)
    for element in elements:
        element.text = _spaced(element.text) if (element, False) in slots else None
        element.tail = _spaced(element.tail) if (element, True) in slots else None
    for element in elements:
        if element in kept:
            _show(element)
        elif element.tag != "source":
            element.tag = _CUT
    etree.strip_elements(top, _CUT, with_tail=False)
    return top


def _spaced(text: str | None) -> str | None:
    """Editors scatter no-break spaces, which Markdown could only write as entities."""
    return text and text.replace("\xa0", " ")


def _keep(element: Element | None, kept: set[Element]) -> None:
    while element is not None and element not in kept:
        kept.add(element)
        element = element.getparent()


def _around(holders: list[Element]) -> Element:
    first = [holders[0], *holders[0].iterancestors()]
    shared = set(first).intersection(*([it, *it.iterancestors()] for it in set(holders)))
    return next(it for it in first if it in shared and it.tag not in _NEEDS_ITS_PARENT)


def _illustrates(picture: Element, kept: set[Element]) -> bool:
    """False for the picture of a teaser or an advert, whose text was left out."""
    wrappers = list(takewhile(lambda it: it not in kept, picture.iterancestors()))
    if any(role_of(it) in (Role.BOILERPLATE, Role.DOUBTFUL, Role.COMMENTS) for it in wrappers):
        return False
    has_link = any(
        it.xpath("boolean(descendant-or-self::a[normalize-space()])") for it in wrappers[-1:]
    )
    return not has_link or any(it.tag == "figure" for it in wrappers)


def _show(element: Element) -> None:
    """The body may be in a folded section, or in one that a script will show."""
    if element.tag != "img":
        element.attrib.pop("hidden", None)
        element.attrib.pop("style", None)
    if element.tag in _PLAIN_BUT_DROPPED:
        element.tag = "div"

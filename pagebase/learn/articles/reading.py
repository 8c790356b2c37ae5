"""A page's tree and lines, without what its layout, if it was rendered, rules out."""

from copy import deepcopy

from lxml import etree, html

from pagebase.learn.articles.lines import Segmentation, segment
from pagebase.learn.articles.weights import Length
from pagebase.learn.page.reading import Element, visible_text
from pagebase.store.catalog.layouts import Layout
from pagebase.visual.elements import attach, is_styled_away, slides
from pagebase.visual.roles import frame_roles


def parse(xml: bytes) -> Element:
    parser = etree.XMLParser(
        huge_tree=True, collect_ids=False, remove_comments=True, remove_pis=True
    )
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    return etree.fromstring(xml, parser)


def read_lines(xml: bytes, layout: Layout | None) -> tuple[Element, set[Element], Segmentation]:
    """The tree, the elements that are left out, and the lines of the rest."""
    root = parse(xml)
    unread = _unread_elements(root, layout) if layout else set()
    return root, unread, segment(root, unread)


def _unread_elements(root: Element, layout: Layout) -> set[Element]:
    """What the style sheets hide, carousels, and the blocks around the main one.

    None, if too little would be left: then the article is waiting behind a button.
    """
    attach(root, layout)
    # A header may hold the headline and the byline, and is seldom taken for the body.
    frame = {it for it, role in frame_roles(root).items() if role != "header"}
    frame = {it for it in frame if next(it.iter("h1"), None) is None or _has_other_h1(root, it)}
    unread = {*frame, *slides(root), *filter(is_styled_away, root.iter("*"))}
    return unread if len(visible_text(without(root, unread))) >= Length.UNDER_WAY else set()


def _has_other_h1(root: Element, block: Element) -> bool:
    return len(root.findall(".//h1")) > len(list(block.iter("h1")))


def without(root: Element, elements: set[Element]) -> Element:
    """A copy of the tree, if there is anything to leave out."""
    if not elements:
        return root
    copy = deepcopy(root)
    for own, copied in list(zip(root.iter("*"), copy.iter("*"), strict=True)):
        if own in elements and copied is not copy:
            copied.drop_tree()
    return copy

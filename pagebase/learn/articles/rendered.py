"""What the layout of a rendered page rules out as its article."""

from copy import deepcopy

from pagebase.learn.articles.weights import Length
from pagebase.learn.page.reading import Element, visible_text
from pagebase.store.catalog.layouts import Layout
from pagebase.visual.elements import attach, box_of, is_styled_away
from pagebase.visual.roles import frame_roles


def unread_elements(root: Element, layout: Layout) -> set[Element]:
    """What the style sheets hide or cut off, and the blocks around the main one.

    None, if too little would be left: then the article is waiting behind a button.
    """
    attach(root, layout)
    # A header may hold the headline and the byline, and is seldom taken for the body.
    frame = {it for it, role in frame_roles(root).items() if role != "header"}
    frame = {it for it in frame if next(it.iter("h1"), None) is None or _has_other_h1(root, it)}
    shown = len(visible_text(root)) - sum(len(visible_text(it)) for it in frame)
    if shown < Length.UNDER_WAY:
        return set()
    return frame | {it for it in root.iter("*") if is_styled_away(it) or _is_later_slide(it)}


def _has_other_h1(root: Element, block: Element) -> bool:
    return len(root.findall(".//h1")) > len(list(block.iter("h1")))


def _is_later_slide(element: Element) -> bool:
    """Text that is cut off below is the article's rest, and a wide table scrolls sideways."""
    box, before = box_of(element), box_of(element.getprevious())
    is_beside = box and before and box.y == before.y and not box.style.is_inline
    return bool(box and box.is_clipped and is_beside) and element.tag not in ("td", "th")


def without(root: Element, elements: set[Element]) -> Element:
    """A copy of the tree, if there is anything to leave out."""
    if not elements:
        return root
    copy = deepcopy(root)
    for own, copied in list(zip(root.iter("*"), copy.iter("*"), strict=True)):
        if own in elements and copied is not copy:
            copied.drop_tree()
    return copy

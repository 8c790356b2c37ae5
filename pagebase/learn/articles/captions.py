"""Which lines only describe or credit a picture."""

import re
from functools import lru_cache

from pagebase.learn.articles.extract import size_of
from pagebase.learn.articles.lines import Line, Segmentation
from pagebase.learn.articles.weights import Length
from pagebase.learn.page.reading import HEADINGS, Element

_CAPTION_CLASS = re.compile(
    r"caption(?!ed)|credit(?![-_]?card)|cutline|gallery|slideshow|carousel|legende|didascalia"
    r"|bildunterschrift|(?:image|img|photo|pic)[-_]?(?:desc|info|source|text|title)",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"\W*(?:(?:featured |header |cover |top |lead )?(?:photo|image|picture|foto|bild|фото)\w{0,5}"
    r"(?: credits?| source)?|credits?|illustration)(?: ?[:©]| (?:by|via|courtesy) )",
    re.IGNORECASE,
)
_PICTURE_CLASS = re.compile(r"image|img|photo|picture|figure|video", re.IGNORECASE)
_AGENCY = re.compile(
    r"(?:Getty Images|Shutterstock|Unsplash|iStock|AP Photo[^()]*|/ ?(?:AP|AFP|Reuters|EPA))\)?$"
    r"|\((?:[Pp]hoto|Foto|Image|Picture|Credit)(?: credit)?(?::| by| courtesy)[^()]*\)$"
    r"|\. (?:Photo(?:graph)?|Foto|Picture|Credit): [^.]*$|\bREUTERS/"
)
_TEXT_IN_FIGURE = ("table", "pre", "blockquote", "ul", "ol", "dl")


def caption_lines(segments: Segmentation) -> set[int]:
    lines, found = segments.lines, set[int]()
    for start, stop, element in segments.spans:
        if stop - start <= Length.GALLERY_LINES and _is_caption(element, lines[start:stop]):
            found.update(range(start, stop))
    found.update(
        at
        for at, line in enumerate(lines)
        if len(line.text) <= Length.NOTICE
        and line.holder.tag != "pre"
        and (_CREDIT.match(line.text) or _AGENCY.search(line.text))
    )
    return found


@lru_cache(maxsize=1 << 14)
def _named(classes: str) -> tuple[bool, bool]:
    return bool(_CAPTION_CLASS.search(classes)), bool(_PICTURE_CLASS.search(classes))


def _is_picture_box(element: Element, lines: list[Line]) -> bool:
    return (
        len(lines) <= Length.CAPTION_LINES
        and sum(size_of(it.text) for it in lines) <= Length.NOTICE
        and not any(it.holder.tag in HEADINGS for it in lines)
        and next(element.iter("img", "video", "iframe"), None) is not None
    )


def _is_caption(element: Element, lines: list[Line]) -> bool:
    if element.tag == "figcaption":
        return True
    names_caption, names_picture = _named(element.get("class", ""))
    if element.tag != "figure" and not names_caption:
        return names_picture and _is_picture_box(element, lines)
    # A list of products or places may be built as a gallery, and then has headings or long texts.
    has_text = any(it.holder.tag in HEADINGS or size_of(it.text) > Length.CAPTION for it in lines)
    is_other = element.tag == "figure" and next(element.iter(*_TEXT_IN_FIGURE), None) is not None
    return not (has_text or is_other or element.tag == "caption")

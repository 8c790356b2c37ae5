"""Finds the heading that names what a page is about. Distances are measured from it."""

import re
from collections.abc import Iterator

from pagebase.learn.extract.amounts import amount
from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.extract.sheet import Sheet, Zone, described
from pagebase.learn.extract.weights import Place, Title
from pagebase.learn.extract.words import folded, phrases, similarity
from pagebase.learn.page.reading import HEADINGS, Element, children, fold_spaces, visible_text
from pagebase.visual.elements import box_of

_SEPARATOR = re.compile(r" [-–—|:•·»]+ |\s*[|｜_]\s*")
_NAMES = ("title", "name", "heading", "headline")
_MOST_CHARS = 300
_MOST_TITLES = 6


def document_titles(sheet: Sheet) -> list[str]:
    given = [
        *sheet.open_graph.all("title"),
        sheet.root.findtext("head/title") or sheet.root.findtext(".//title"),
    ]
    return [fold_spaces(it) for it in given if isinstance(it, str) and it.strip()]


def find_title(sheet: Sheet, declared_names: list[str]) -> Candidate | None:
    """Also tells the sheet where it is."""
    titles = document_titles(sheet)
    site = {folded(str(it)).replace(" ", "") for it in sheet.open_graph.all("site_name")}
    site |= {sheet.host.partition(".")[0], sheet.host.replace(".", "")}
    likes = [*titles, *(_main_part(sheet, it) for it in titles)]
    has_many = sum(1 for _ in sheet.root.iter("h1")) >= Title.MANY
    best: tuple[float, int, str, Element] | None = None
    for at, element in _headings(sheet, [*dict.fromkeys(likes), *declared_names]):
        # Other headings than the main one count only if they are like a title.
        if element.tag == "h2" and not any(similarity(sheet.texts[at], it) for it in titles):
            continue
        text = visible_text(element)
        if not 1 < len(text) <= _MOST_CHARS:
            continue
        box, zone = box_of(element), sheet.zone(element)
        links = [*element.iter("a"), *element.iterancestors("a")]
        score = (
            (Title.H1 if element.tag == "h1" else Title.HEADING * (element.tag in HEADINGS))
            + Title.ONE_OF_MANY * (has_many and element.tag == "h1")
            + Title.NAMED * phrases(_NAMES).in_name(sheet.names(element))
            + Title.LIKE_DOCUMENT_TITLE * max((similarity(text, it) for it in likes), default=0)
            + Title.LIKE_DECLARED * (text in declared_names[:1])
            + Title.SITE_NAME * (folded(text).replace(" ", "") in site)
            + Title.LINK * any(map(sheet.leads_away, links))
            + Title.LARGE * bool(box and box.style.font_size >= Title.LARGE_PIXELS)
            + Place.HIDDEN * (Zone.HIDDEN in zone)
            + Place.ASIDE / 2 * (Zone.ASIDE in zone)
        )
        if best is None or score > best[0]:
            best = score, at, text, element
    if best and best[0] >= Title.DOCUMENT_TITLE:
        score, at, text, element = best
        if (inner := children(element)) and amount().fullmatch(last := visible_text(inner[-1])):
            text = text.removesuffix(last).strip() or text
        sheet.set_title(at, text)
        return Candidate(text, score, "shown", f"the heading {described(element)}")
    if not titles:
        return None
    sheet.title = _main_part(sheet, titles[0])
    # Sites add words for search engines to the name that they show.
    for text, parent in zip(sheet.texts, sheet.parents, strict=True):
        is_start = " " in text and sheet.title.startswith(f"{text} ")
        if is_start and parent.tag != "a" and not sheet.zone(parent):
            sheet.title = text
            break
    return Candidate(sheet.title, Title.DOCUMENT_TITLE, "meta", "the page's title")


def without_slogan(name: str) -> str:
    return _SEPARATOR.split(name)[0] if " " in name else name


def _main_part(sheet: Sheet, title: str) -> str:
    """The longest part that does not name the site."""
    parts, site = _SEPARATOR.split(title), folded(sheet.host.partition(".")[0]).replace(" ", "")
    # A shop may put its name in that of a product too, which comes first.
    own = [it for it in parts[1:] if not site or site not in folded(it).replace(" ", "")]
    return max([parts[0], *own], key=len)


def _headings(sheet: Sheet, titles: list[str]) -> Iterator[tuple[int, Element]]:
    """Main headings, and the elements whose text is a good part of a title."""
    within = {it: heading for heading in sheet.root.iter("h1", "h2") for it in heading.iter("*")}
    lowered, seen = [title.lower() for title in titles[:_MOST_TITLES]], set()
    joined = "\n".join(lowered)
    least, most = min(map(len, lowered), default=0) // 3, max(map(len, lowered), default=0)
    for at, (text, parent) in enumerate(zip(sheet.texts, sheet.parents, strict=True)):
        element = within.get(parent)
        if element is None and least < len(text) <= most and (own := text.lower()) in joined:
            is_part = any(3 * len(text) > len(it) and own in it for it in lowered)
            element = parent if is_part else None
        if element is not None and element not in seen:
            seen.add(element)
            yield at, element

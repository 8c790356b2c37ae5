"""Reads one page. This is the costly step, which runs in worker processes."""

import re
import unicodedata
import warnings
from collections import Counter
from contextlib import suppress

from lxml import etree, html

from pagebase.urls import site_in

with warnings.catch_warnings():
    # Its downloader, which we never call, warns that it has no SOCKS support.
    warnings.simplefilter("ignore")
    import trafilatura

from pagebase.learn.articles import credits, phrases
from pagebase.learn.articles.authors import find_author
from pagebase.learn.articles.body import PROSE, choose_body
from pagebase.learn.articles.dates import find_date
from pagebase.learn.articles.declared import Declared
from pagebase.learn.articles.extract import Extract, Genre, Role, Trait, essence, size_of
from pagebase.learn.articles.outline import Line, Outline, outline_of
from pagebase.learn.articles.roles import role_of
from pagebase.learn.articles.titles import find_title
from pagebase.learn.page.reading import HEADINGS, Element, stable_classes

# Past this, trafilatura's time grows faster than the page, and the other rules do without it.
_MOST_ELEMENTS_FOR_TRAFILATURA = 30_000
_STRUCTURED = ("pre", "tr", "td", "th", "li", "dt", "dd")
_SENTENCE_ENDS = tuple('.!?。！？…:：;；”"»)）」')
_THREAD_TYPE = re.compile(r"DiscussionForumPosting|QAPage")
_ARTICLE_TYPE = re.compile(r"(?:Article|BlogPosting)\b")
_THREAD_URL = re.compile(
    r"[/.](?:forums?|threads?|viewtopic|showthread|discussions?|bbs)[/.]", re.IGNORECASE
)
_HEADLINE_SIZE = 20
_QUOTED = 24


def read_page(url: str, xml: bytes) -> Extract:
    root = _parse(xml)
    declared, outline = Declared(root), outline_of(root)
    lines = outline.lines
    page = Extract(host=site_in(declared.canonical), regions=_regions(outline))
    page.lines = [line.text for line in lines]
    page.sizes = list(map(size_of, page.lines))
    aside = page.within(Role.FURNITURE, Role.COMMENTS)
    page.title, page.headline = find_title(root, declared, lines, aside)
    essences = list(map(essence, page.lines))
    page.traits = _traits(page, lines, essences, _text_by_trafilatura(root))
    page.lead = _lead(page, declared, essences)
    page.genre = _genre(declared, url)
    page.body = choose_body(page)

    above, below = credits.places_of_credits(page)
    lines_above, lines_below = [lines[at] for at in above], [lines[at] for at in below]
    page.date = find_date(root, declared, lines_above, lines_below, url)
    ends = [page.lines[at] for at in page.body[:2] + page.body[-2:]]
    others = credits.names_of_no_author(root, declared, page)
    page.author = find_author(declared, lines_above + lines_below, ends, others)
    if page.genre == "other" and page.date:
        page.genre = "article"
    if page.genre == "article":
        credits.mark_credits(page, above)
        page.body = choose_body(page)
    _add_unshown_text(page, declared)
    return page


def _parse(xml: bytes) -> Element:
    parser = etree.XMLParser(
        huge_tree=True, collect_ids=False, remove_comments=True, remove_pis=True
    )
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    return etree.fromstring(xml, parser)


def _text_by_trafilatura(root: Element) -> str | None:
    if root.xpath("count(//*)") <= _MOST_ELEMENTS_FOR_TRAFILATURA:
        with suppress(RecursionError):
            return trafilatura.extract(root, include_comments=False, fast=True) or ""
    return None


def _regions(outline: Outline) -> list[tuple[int, int, int, int]]:
    """Elements look alike if they have the same name, first class and, unless bodies, depth."""
    looks: dict[tuple[object, ...], int] = {}
    depths: dict[Element, int] = {}
    regions = []
    for start, stop, element in reversed(outline.stretches):
        depth = depths[element] = depths.get(element.getparent(), 0) + 1
        classes = stable_classes(element)[:1]
        role = Role.PLAIN if element.tag in ("html", "body") else role_of(element)
        look = looks.setdefault((element.tag, role is Role.BODY or -depth, *classes), len(looks))
        regions.append((start, stop, int(role), 2 * look + len(classes)))
    return regions[::-1]


def _traits(page: Extract, lines: list[Line], essences: list[str], chosen: str | None) -> list[int]:
    passages = [essence(passage) for passage in (chosen or "").splitlines()]
    openings = {passage[:_QUOTED] for passage in passages} - {""}
    endings = {passage[-_QUOTED:] for passage in passages} - {""}
    domains = [_domain(line.target) for line in lines]
    home = max(Counter(filter(None, domains)).items(), key=lambda it: it[1], default=("", 0))[0]
    home = _domain(f"//{page.host}") if page.host else home
    title = essence(page.title or "")
    traits: list[int] = []
    for line, words, size, domain in zip(lines, essences, page.sizes, domains, strict=True):
        text, tag = line.text, line.holder.tag
        if not unicodedata.is_normalized("NFC", text):
            words = essence(unicodedata.normalize("NFC", text))
        is_link = line.linked > 0.7 * len(text)
        is_own = domain in ("", home) and not line.target.startswith(("#", "javascript:"))
        is_free = tag != "pre" and not is_link
        is_chosen = words[:_QUOTED] in openings or words[-_QUOTED:] in endings
        facts = (
            (Trait.CHOSEN, is_chosen or (chosen is None and not is_link)),
            (Trait.HEADING, tag in HEADINGS),
            (Trait.STRUCTURED, tag in _STRUCTURED),
            (Trait.LINK, is_link),
            (Trait.OWN_LINK, is_link and is_own and size >= _HEADLINE_SIZE),
            (Trait.SENTENCE, text.endswith(_SENTENCE_ENDS)),
            (Trait.TITLE, bool(title) and words == title),
            (Trait.NOTICE, is_free and phrases.is_notice(text)),
            (Trait.CLOSING, is_free and phrases.is_closing(text)),
            (Trait.DISCUSSION, is_free and phrases.opens_discussion(text)),
        )
        traits.append(sum(trait for trait, holds in facts if holds))
    return traits


def _domain(url: str) -> str:
    """Roughly who owns a URL's host; empty for a relative URL."""
    labels = (site_in(url) or "").split(".")
    return ".".join(labels[-3:] if len(labels) > 2 and len(labels[-2]) <= 3 else labels[-2:])


def _lead(page: Extract, declared: Declared, essences: list[str]) -> int | None:
    descriptions = map(essence, declared.metas("description og:description"))
    quotes = [text[:_QUOTED] for text in descriptions if len(text) >= _QUOTED]
    for at in range(page.headline or 0, len(essences)):
        if any(quote in essences[at] for quote in quotes) and page.sizes[at] >= PROSE:
            if not page.traits[at] & (Trait.LINK | Trait.TITLE):
                return at
    return None


def _genre(declared: Declared, url: str) -> Genre:
    if _THREAD_TYPE.search(declared.types):
        return "thread"
    if _ARTICLE_TYPE.search(declared.types):
        return "article"
    if _THREAD_URL.search(f"{declared.canonical} {url if site_in(url) else ''}"):
        return "thread"
    return "article" if "article" in declared.metas("og:type") else "other"


def _add_unshown_text(page: Extract, declared: Declared) -> None:
    """A page that a script fills in may still declare its text."""
    shown = sum(page.sizes[at] for at in page.body)
    for text in declared.of_work("articleBody")[:1]:
        if shown < 4 * PROSE and size_of(text) > 4 * max(shown, PROSE):
            page.body = [len(page.lines)]
            page.lines.append(re.sub(r"(?:</?[a-z][^<>]*> ?)+", " ", text).strip())
            page.sizes.append(size_of(text))
            page.traits.append(Trait.CHOSEN | Trait.SENTENCE)

"""Reads one page. This is the costly step, which runs in worker processes."""

import re
import unicodedata
import warnings
from collections import Counter
from contextlib import suppress
from itertools import accumulate

from lxml import etree, html

with warnings.catch_warnings():
    # Its downloader, which we never call, warns that it has no SOCKS support.
    warnings.simplefilter("ignore")
    import trafilatura

from pagebase.learn.articles import phrases
from pagebase.learn.articles.authors import find_author, is_byline
from pagebase.learn.articles.body import PROSE, choose_body
from pagebase.learn.articles.dates import day_in, find_date
from pagebase.learn.articles.declared import Declared
from pagebase.learn.articles.extract import Extract, Genre, Role, Trait, essence, size_of
from pagebase.learn.articles.outline import HEADINGS, Line, Outline, outline_of
from pagebase.learn.articles.roles import role_of
from pagebase.learn.articles.titles import find_title
from pagebase.learn.page import Element, stable_classes

# Past this, trafilatura's time grows faster than the page, and the other rules do without it.
_MOST_ELEMENTS_FOR_TRAFILATURA = 30_000
_STRUCTURED = ("pre", "tr", "td", "th", "li", "dt", "dd")
_SENTENCE_ENDS = tuple('.!?。！？…:：;；”"»)）」')
_HOST = re.compile(r"\s*(?:https?:)?//(?:www\.)?([^/?#:]+)", re.IGNORECASE)
_THREAD_TYPE = re.compile(r"DiscussionForumPosting|QAPage")
_ARTICLE_TYPE = re.compile(r"(?:Article|BlogPosting)\b")
_THREAD_URL = re.compile(
    r"[/.](?:forums?|threads?|viewtopic|showthread|discussions?|bbs)[/.]", re.IGNORECASE
)
_HEADLINE_SIZE = 20
_QUOTED = 24
_LONGEST_CREDIT = 160


def read_page(url: str, xml: bytes) -> Extract:
    root = _parse(xml)
    return describe(url, root, _text_by_trafilatura(root))


def describe(url: str, root: Element, chosen: str) -> Extract:
    """`chosen` is the text that trafilatura takes for the body."""
    declared, outline = Declared(root), outline_of(root)
    lines = outline.lines
    page = Extract(host=_host(declared.canonical), regions=_regions(outline))
    page.lines = [line.text for line in lines]
    page.sizes = list(map(size_of, page.lines))
    aside = _within(page, Role.FURNITURE, Role.COMMENTS)
    page.title, page.headline = find_title(root, declared, lines, aside)
    essences = list(map(essence, page.lines))
    page.traits = _traits(page, lines, essences, chosen)
    page.lead = _lead(page, declared, essences)
    page.genre = _genre(declared, url)
    page.body = choose_body(page)

    credits = _credit_lines(page)
    above, below = ([lines[at] for at in places] for places in credits)
    page.date = find_date(root, declared, above, below, url)
    ends = [page.lines[at] for at in page.body[:2] + page.body[-2:]]
    page.author = find_author(declared, above + below, ends, _other_names(root, declared, page))
    if page.genre == "other" and page.date:
        page.genre = "article"
    if page.genre == "article":
        _mark_credits(page, credits[0])
        page.body = choose_body(page)
    _add_unshown_text(page, declared)
    return page


def _parse(xml: bytes) -> Element:
    parser = etree.XMLParser(
        huge_tree=True, collect_ids=False, remove_comments=True, remove_pis=True
    )
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    return etree.fromstring(xml, parser)


def _text_by_trafilatura(root: Element) -> str:
    if root.xpath("count(//*)") <= _MOST_ELEMENTS_FOR_TRAFILATURA:
        with suppress(RecursionError):
            return trafilatura.extract(root, include_comments=False, fast=True) or ""
    return ""


def _host(url: str) -> str | None:
    found = _HOST.match(url)
    return found[1].lower() if found else None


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


def _within(page: Extract, *roles: Role) -> list[bool]:
    """For each line, whether it is in such an element, other than one that wraps the page."""
    steps = [0] * (len(page.lines) + 1)
    before = [0, *accumulate(page.sizes)]
    for start, stop, role, _ in page.regions:
        if role in roles and before[stop] - before[start] < before[-1] / 2:
            steps[start] += 1
            steps[stop] -= 1
    return [depth > 0 for depth in accumulate(steps)]


def _traits(page: Extract, lines: list[Line], essences: list[str], chosen: str) -> list[int]:
    passages = [essence(passage) for passage in chosen.splitlines()]
    openings = {passage[:_QUOTED] for passage in passages} - {""}
    endings = {passage[-_QUOTED:] for passage in passages} - {""}
    domains = [_domain(line.target) for line in lines]
    home = max(Counter(filter(None, domains)).items(), key=lambda it: it[1], default=("", 0))[0]
    home = _domain(f"//{page.host}") if page.host else home
    title = essence(page.title or "")
    traits = []
    for line, words, size, domain in zip(lines, essences, page.sizes, domains, strict=True):
        text, tag = line.text, line.holder.tag
        if not unicodedata.is_normalized("NFC", text):
            words = essence(unicodedata.normalize("NFC", text))
        is_link = line.linked > 0.7 * len(text)
        is_own = domain in ("", home) and not line.target.startswith(("#", "javascript:"))
        is_free = tag != "pre" and not is_link
        facts = (
            (Trait.CHOSEN, words[:_QUOTED] in openings or words[-_QUOTED:] in endings),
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
    labels = (_host(url) or "").split(".")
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
    if _THREAD_URL.search(f"{declared.canonical} {url if _host(url) else ''}"):
        return "thread"
    return "article" if "article" in declared.metas("og:type") else "other"


def _credit_lines(page: Extract) -> tuple[list[int], list[int]]:
    """Short lines where a byline or a date would stand: above the text, and below it."""
    prose = [
        at for at in page.body if page.sizes[at] >= PROSE and page.traits[at] & Trait.SENTENCE
    ] or page.body
    if not prose:
        return [], []
    first, last = prose[0], page.body[-1]
    top = first if page.headline is None else page.headline
    places = [
        *range(top + 1, min(top + 15, max(first + 3, top + 4))),
        *range(first - 1, max(first - 8, top, -1) if top < first else first - 8, -1),
        *range(top - 1, top - 3, -1),
    ]
    in_comments = _within(page, Role.COMMENTS)

    def is_credit(at: int) -> bool:
        return (
            0 <= at < len(page.lines)
            and page.sizes[at] <= _LONGEST_CREDIT
            and not (in_comments[at] and page.genre != "thread")
            and not page.traits[at] & Trait.TITLE
            and not (page.sizes[at] >= PROSE and page.lines[at].endswith((".", "!", "?")))
            and "。" not in page.lines[at]
        )

    return list(filter(is_credit, dict.fromkeys(places))), list(
        filter(is_credit, range(last - 1, last + 5))
    )


def _mark_credits(page: Extract, places: list[int]) -> None:
    """The dateline and the byline that stand before the first sentence are not body."""
    first = next((at for at in page.body if page.traits[at] & Trait.SENTENCE), 0)
    for at in places:
        is_label = at < first and not page.traits[at] & (Trait.STRUCTURED | Trait.HEADING)
        if is_label and (day_in(page.lines[at]) or is_byline(page.lines[at])):
            page.traits[at] |= Trait.NOTICE


def _other_names(root: Element, declared: Declared, page: Extract) -> set[str]:
    """The site's and its editors'."""
    editors = [
        name
        for text, traits in zip(page.lines, page.traits, strict=True)
        if traits & Trait.NOTICE and traits & Trait.CLOSING
        for name in re.findall(r"\w+", text)
    ]
    in_chinese_title = re.findall(
        r"[-_|]\s*([\u4e00-\u9fff]+)\s*$", root.xpath("string(/html/*/title)")
    )
    return declared.site_names() | set(map(essence, editors + in_chinese_title))


def _add_unshown_text(page: Extract, declared: Declared) -> None:
    """A page that a script fills in may still declare its text."""
    shown = sum(page.sizes[at] for at in page.body)
    for text in declared.of_work("articleBody")[:1]:
        if shown < 4 * PROSE and size_of(text) > 4 * max(shown, PROSE):
            page.body = [len(page.lines)]
            page.lines.append(re.sub(r"(?:</?[a-z][^<>]*> ?)+", " ", text).strip())
            page.sizes.append(size_of(text))
            page.traits.append(Trait.CHOSEN | Trait.SENTENCE)

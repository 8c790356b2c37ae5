"""Reads one page. This is the costly step, which runs in worker processes."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from pagebase.learn.articles.weights import Body, Length
from pagebase.urls import site_in

with warnings.catch_warnings():
    # Its downloader, which we never call, warns that it has no SOCKS support.
    warnings.simplefilter("ignore")
    import trafilatura

from pagebase.learn.articles import bylines, phrases
from pagebase.learn.articles.authors import find_author
from pagebase.learn.articles.body import choose_body
from pagebase.learn.articles.dates import find_date
from pagebase.learn.articles.extract import Extract, Genre, Role, Trait, size_of, text_key
from pagebase.learn.articles.indexes import is_index
from pagebase.learn.articles.lines import Line, Segmentation
from pagebase.learn.articles.metadata import Metadata, canonical_of
from pagebase.learn.articles.pagers import PageLink, is_pager, later_page_links
from pagebase.learn.articles.reading import parse, read_lines, without
from pagebase.learn.articles.roles import role_of
from pagebase.learn.articles.titles import find_title
from pagebase.learn.page.reading import HEADINGS, Element, fold_spaces, stable_classes
from pagebase.store.catalog.layouts import Layout

# Past this, trafilatura's time grows faster than the page, and the other rules do without it.
_MOST_ELEMENTS_FOR_TRAFILATURA = 30_000
_STRUCTURED = ("pre", "tr", "td", "th", "li", "dt", "dd")
_SENTENCE_ENDS = tuple('.!?。！？…:：;；”"»)）」')
_THREAD_TYPE = re.compile(r"DiscussionForumPosting|QAPage")
_ARTICLE_TYPE = re.compile(r"(?:Article|BlogPosting)\b")
_THREAD_URL = re.compile(
    r"[/.](?:forums?|threads?|viewtopic|showthread|discussions?|bbs)[/.]", re.IGNORECASE
)


def extract_page(url: str, xml: bytes, layout: Layout | None = None) -> Extract:
    root, unread, segments = read_lines(xml, layout)
    metadata, lines = Metadata(root, url), segments.lines
    page = Extract(canonical=metadata.canonical, regions=_regions(segments))
    page.declared_title = fold_spaces(root.xpath("string(/html/*/title)"))[: Length.TITLE]
    page.lines = [line.text for line in lines]
    page.sizes = list(map(size_of, page.lines))
    aside = page.within(Role.BOILERPLATE, Role.COMMENTS)
    page.title, page.headline = find_title(root, metadata, lines, aside)
    keys = list(map(text_key, page.lines))
    page.traits = _traits(page, lines, keys, _text_by_trafilatura(without(root, unread)))
    page.lead = _lead(page, metadata, keys)
    page.genre = _genre(metadata, url)
    page.body = choose_body(page)

    above, below = bylines.byline_lines(page)
    lines_above, lines_below = [lines[at] for at in above], [lines[at] for at in below]
    page.date = find_date(root, metadata, lines_above, lines_below, url)
    ends = [page.lines[at] for at in page.body[:2] + page.body[-2:]]
    others = bylines.non_author_names(root, metadata, page)
    page.author = find_author(metadata, lines_above + lines_below, ends, others)
    if page.genre == "other" and (page.date or page.author):
        page.genre = "article"
    if page.genre == "article":
        bylines.mark_bylines(page, above)
        page.body = choose_body(page)
    _add_unshown_text(page, metadata)
    links = [] if page.genre == "thread" else later_page_links(root, url, metadata.canonical)
    if links and not is_index(page, lines, url, metadata.articles):
        page.later_pages = list(links)
    return page


def later_pages(url: str, xml: bytes) -> list[str]:
    """The URLs at which this page's article surely goes on. For a crawl, which has no extract."""
    root = parse(xml)
    if root.tag != "html" or not _sure(later_page_links(root, url, canonical_of(root))):
        return []
    return _sure(map(PageLink._make, extract_page(url, xml).later_pages))


def _sure(links: Iterable[PageLink]) -> list[str]:
    """A mere "next" would lead through all of a blog."""
    return list(dict.fromkeys(it.url for it in links if it.is_numbered or it.says_page))


def _text_by_trafilatura(root: Element) -> str | None:
    if root.xpath("count(//*)") <= _MOST_ELEMENTS_FOR_TRAFILATURA:
        with suppress(RecursionError):
            return trafilatura.extract(root, include_comments=False, fast=True) or ""
    return None


def _regions(segments: Segmentation) -> list[tuple[int, int, int, int]]:
    """Elements look alike if they have the same name, first class and, unless bodies, depth."""
    groups: dict[tuple[object, ...], int] = {}
    depths: dict[Element, int] = {}
    regions = []
    for start, stop, element in reversed(segments.spans):
        depth = depths[element] = depths.get(element.getparent(), 0) + 1
        classes = stable_classes(element)[:1]
        role = Role.PLAIN if element.tag in ("html", "body") else role_of(element)
        group = groups.setdefault((element.tag, role is Role.BODY or -depth, *classes), len(groups))
        regions.append((start, stop, int(role), 2 * group + len(classes)))
    return regions[::-1]


def _traits(page: Extract, lines: list[Line], keys: list[str], chosen: str | None) -> list[int]:
    passages = [text_key(passage) for passage in (chosen or "").splitlines()]
    openings = {passage[: Length.QUOTE] for passage in passages} - {""}
    endings = {passage[-Length.QUOTE :] for passage in passages} - {""}
    domains = [_domain(line.target) for line in lines]
    home = max(Counter(filter(None, domains)).items(), key=lambda it: it[1], default=("", 0))[0]
    home = _domain(page.canonical) or home
    title = text_key(page.title or "")
    traits: list[int] = []
    for line, words, size, domain in zip(lines, keys, page.sizes, domains, strict=True):
        text, tag = line.text, line.holder.tag
        if not unicodedata.is_normalized("NFC", text):
            words = text_key(unicodedata.normalize("NFC", text))
        is_link = line.linked > Body.LINK_DENSITY * len(text)
        is_own = domain in ("", home) and not line.target.startswith(("#", "javascript:"))
        is_free = tag != "pre" and not is_link
        is_chosen = words[: Length.QUOTE] in openings or words[-Length.QUOTE :] in endings
        facts = (
            (Trait.CHOSEN, is_chosen or (chosen is None and not is_link)),
            (Trait.HEADING, tag in HEADINGS),
            (Trait.STRUCTURED, tag in _STRUCTURED),
            (Trait.LINK, is_link),
            (Trait.OWN_LINK, is_link and is_own and size >= Length.HEADLINE),
            (Trait.SENTENCE, text.endswith(_SENTENCE_ENDS)),
            (Trait.TITLE, bool(title) and words == title),
            (Trait.NOTICE, is_free and phrases.is_notice(text)),
            (Trait.PAGER, tag != "pre" and is_pager(text, line.linked > 0)),
            (Trait.CLOSING, is_free and phrases.is_closing(text)),
            (Trait.DISCUSSION, is_free and phrases.opens_discussion(text)),
        )
        traits.append(sum(trait for trait, holds in facts if holds))
    return traits


def _domain(url: str) -> str:
    """Roughly who owns a URL's host; empty for a relative URL."""
    labels = (site_in(url) or "").split(".")
    return ".".join(labels[-3:] if len(labels) > 2 and len(labels[-2]) <= 3 else labels[-2:])


def _lead(page: Extract, metadata: Metadata, keys: list[str]) -> int | None:
    descriptions = map(text_key, metadata.metas("description og:description"))
    quotes = [text[: Length.QUOTE] for text in descriptions if len(text) >= Length.QUOTE]
    for at in range(page.headline or 0, len(keys)):
        if any(quote in keys[at] for quote in quotes) and page.sizes[at] >= Length.PROSE:
            if not page.traits[at] & (Trait.LINK | Trait.TITLE):
                return at
    return None


def _genre(metadata: Metadata, url: str) -> Genre:
    if _THREAD_TYPE.search(metadata.types):
        return "thread"
    if _ARTICLE_TYPE.search(metadata.types):
        return "article"
    if _THREAD_URL.search(f"{metadata.canonical} {url if site_in(url) else ''}"):
        return "thread"
    return "article" if "article" in metadata.metas("og:type") else "other"


def _add_unshown_text(page: Extract, metadata: Metadata) -> None:
    """A page that a script fills in may still declare its text."""
    shown = sum(page.sizes[at] for at in page.body)
    for text in metadata.of_work("articleBody")[:1]:
        least = Body.DECLARED_RATIO * max(shown, Length.PROSE)
        if shown < Length.NEARLY_EMPTY and size_of(text) > least:
            page.body = [len(page.lines)]
            page.lines.append(re.sub(r"(?:</?[a-z][^<>]*> ?)+", " ", text).strip())
            page.sizes.append(size_of(text))
            page.traits.append(Trait.CHOSEN | Trait.SENTENCE)

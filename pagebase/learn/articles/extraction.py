"""Reads one page. This is the costly step, which runs in worker processes."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress

from pagebase.learn.articles.weights import Length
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
from pagebase.learn.articles.lines import Segmentation
from pagebase.learn.articles.metadata import Metadata
from pagebase.learn.articles.pagers import PageLink, is_variant, later_page_links, may_count_pages
from pagebase.learn.articles.reading import parse, read_lines, without
from pagebase.learn.articles.roles import role_of
from pagebase.learn.articles.titles import find_title, title_parts
from pagebase.learn.articles.traits import line_traits
from pagebase.learn.articles.unshown import add_unshown_text, paragraphs_in
from pagebase.learn.page.reading import Element, fold_spaces, stable_classes
from pagebase.store.catalog.layouts import Layout

# Past this, trafilatura's time grows faster than the page, and the other rules do without it.
_MOST_ELEMENTS_FOR_TRAFILATURA = 30_000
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
    page.genre = _genre(metadata, url)
    keys = list(map(text_key, page.lines))
    page.title, page.headline = find_title(page, metadata, lines, keys)
    declared = [it for text in metadata.bodies() for it in paragraphs_in(text)]
    chosen = _text_by_trafilatura(without(root, unread))
    page.traits = line_traits(page, segments, keys, chosen, " ".join(declared))
    page.lead = _lead(page, metadata, keys)
    page.body = choose_body(page)

    above, below = bylines.byline_lines(page)
    lines_above, lines_below = ([bylines.spaced(lines[at]) for at in it] for it in (above, below))
    page.date = find_date(root, metadata, lines_above, lines_below, url)
    ends = [page.lines[at] for at in page.body[:2] + page.body[-2:]]
    others = bylines.non_author_names(root, metadata, page)
    page.author = find_author(metadata, lines_above + lines_below, ends, others)
    is_signed = page.genre == "other" and bool(page.date or page.author)
    if is_signed:
        page.genre = "article"
    if page.genre == "article" and (bylines.mark_bylines(page, above) or is_signed):
        page.body = choose_body(page)
    add_unshown_text(page, root, declared)
    if _is_error_page(page):
        page.body = []
    links = [] if page.genre == "thread" else later_page_links(root, url, metadata.canonical)
    if links and not is_index(page, lines, url, metadata.articles):
        page.later_pages = list(links)
    return page


def later_pages(url: str, xml: bytes) -> list[str]:
    """The URLs at which this page's article surely goes on. For a crawl, which has no extract."""
    root = parse(xml)
    if root.tag != "html" or not _sure(url, later_page_links(root, url, "")):
        return []
    return _sure(url, map(PageLink._make, extract_page(url, xml).later_pages))


def _sure(url: str, links: Iterable[PageLink]) -> list[str]:
    """A mere "next" would lead through all of a blog, and "next page" through all of a manual."""
    sure = (
        it.url
        for it in links
        if it.is_numbered or (is_variant if it.says_page else may_count_pages)(it.url, url)
    )
    return list(dict.fromkeys(sure))


def _text_by_trafilatura(root: Element) -> str | None:
    if root.xpath("count(//*)") <= _MOST_ELEMENTS_FOR_TRAFILATURA:
        with suppress(RecursionError):
            return trafilatura.extract(root, include_comments=False, fast=True) or ""
    return None


def _regions(segments: Segmentation) -> list[tuple[int, int, int, int]]:
    """Elements look alike if they have the same name, first class and, unless bodies, depth."""
    groups: dict[tuple[object, ...], int] = {}
    depths: dict[Element, int] = {}
    first_classes: dict[str, list[str]] = {}
    regions = []
    for start, stop, element in reversed(segments.spans):
        depth = depths[element] = depths.get(element.getparent(), 0) + 1
        names = element.get("class", "")
        if (classes := first_classes.get(names)) is None:
            classes = first_classes[names] = stable_classes(element)[:1]
        role = Role.PLAIN if element.tag in ("html", "body") else role_of(element)
        group = groups.setdefault((element.tag, role is Role.BODY or -depth, *classes), len(groups))
        regions.append((start, stop, int(role), 2 * group + len(classes)))
    return regions[::-1]


def _is_error_page(page: Extract) -> bool:
    """Servers send these with any status. An article about an error has more to say, or a date.

    One word, such as "Forbidden" or "500", may as well head a poem or a page of a manual.
    """
    size, parts = sum(page.sizes[at] for at in page.body), title_parts(page.declared_title)
    if page.date or size >= Length.SHORT_BODY:
        return False
    errors = list(filter(phrases.names_an_error, (page.title or "", parts[0], parts[-1])))
    if size < Length.NEARLY_EMPTY or any(phrases.apologises(page.lines[at]) for at in page.body):
        return bool(errors)
    return any(" " in it or size_of(it) > len(it) for it in errors)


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

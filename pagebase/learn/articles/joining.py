"""Finds the stored pages that make up one article, and joins their bodies.

Only the links are kept with a version. What they lead to is looked up on every call.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from pagebase.learn.articles.extract import Extract, Trait, text_key
from pagebase.learn.articles.pagers import PageLink, may_count_pages, page_key, without_page_number
from pagebase.learn.articles.weights import Length, Paging
from pagebase.urls import is_web_url

_MOST_ALIKE = 10


class Part(NamedTuple):
    """As much of a page as tells which article it belongs to. `title` is a `text_key`."""

    url: str
    canonical: str
    title: str
    declared_title: str
    is_counted: bool
    """Whether the title has a page number."""
    has_headline: bool
    date: str | None
    links: list[PageLink]
    paragraphs: list[int]
    """The hashes of the body's prose, the longest first."""

    @classmethod
    def of(cls, url: str, page: Extract) -> "Part":
        prose = [page.lines[at] for at in page.body if page.sizes[at] >= Length.PROSE]
        return cls(
            url,
            "" if is_web_url(url) else page.canonical,
            text_key(without_page_number(page.title or "")),
            text_key(page.declared_title),
            without_page_number(page.declared_title) != page.declared_title,
            page.headline is not None,
            page.date,
            [PageLink(*link) for link in page.later_pages],
            [hash(text) for text in sorted(prose, key=len, reverse=True)],
        )


class Article(NamedTuple):
    """Places in a list of parts. All `members` but those that the body is `read` from repeat it."""

    first: int
    read: list[int]
    members: list[int]


def articles_among(parts: Sequence[Part]) -> list[Article]:
    """Of one site. Each part is a member of one article."""
    chains = _chains(parts)
    openings = defaultdict(list)
    for first in chains:
        if any(it.is_numbered or it.says_page for it in parts[first].links):
            for paragraph in parts[first].paragraphs[:1]:
                openings[paragraph].append(first)
    articles = {first: Article(first, chain, list(chain)) for first, chain in chains.items()}
    for at in reversed([first for first, chain in chains.items() if len(chain) == 1]):
        firsts = (it for key in parts[at].paragraphs for it in openings.get(key, ())[:_MOST_ALIKE])
        for first in firsts:
            if first != at and first in articles and _repeats(parts[at], parts[first]):
                article, copy = articles[first], articles.pop(at)
                article.members.extend(copy.members)
                if _extent(parts, copy) > Paging.MORE_COMPLETE * _extent(parts, article):
                    article.read[:] = copy.read
                break
    return list(articles.values())


def _chains(parts: Sequence[Part]) -> dict[int, list[int]]:
    """Each first page, with itself and its later pages in order."""
    stored = {page_key(it.canonical): at for at, it in enumerate(parts) if it.canonical}
    stored |= {page_key(it.url): at for at, it in enumerate(parts)}
    following: dict[int, list[int]] = defaultdict(list)
    for at, part in enumerate(parts):
        for link in part.links:
            later = stored.get(page_key(link.url), at)
            if later != at and _continues(part, link, parts[later]):
                following[at].append(later)
    laters = {later for some in following.values() for later in some}
    chains: dict[int, list[int]] = {}
    taken = set()
    # Of `story` and `story?page=1`, the first stands for the article.
    order = sorted(enumerate(parts), key=lambda it: (it[0] in laters, len(it[1].url), it[1].url))
    for first, _ in order:
        # If a page leads nowhere, an earlier page's pager may still name the one after it.
        waiting = [first]
        while waiting:
            if (at := waiting.pop()) not in taken:
                taken.add(at)
                chains.setdefault(first, []).append(at)
                waiting += reversed(following[at])
    return chains


def _continues(part: Part, link: PageLink, later: Part) -> bool:
    """The less the link proves, the more the two pages must agree."""
    is_same_title = bool(part.title) and part.title == later.title
    is_sure = link.is_numbered and link.says_page
    if part.date and later.date and part.date != later.date:
        return is_sure and is_same_title and part.has_headline
    if link.is_numbered:
        return is_sure or _share_title(part, later)
    is_same_day = part.date is not None and part.date == later.date
    is_likely = link.says_page or is_same_day or later.is_counted
    is_likely |= may_count_pages(link.url, part.url)
    return is_same_title and part.has_headline and is_likely


def _share_title(one: Part, other: Part) -> bool:
    return any(a.title in f"{b.title} {b.declared_title}" for a, b in ((one, other), (other, one)))


def _repeats(copy: Part, first: Part) -> bool:
    """Whether a page is the article's first again, or the whole of it, as "view all" gives."""
    shared = len(set(copy.paragraphs).intersection(first.paragraphs))
    return shared >= Paging.COPY * len(set(first.paragraphs)) and _share_title(copy, first)


def _extent(parts: Sequence[Part], article: Article) -> int:
    return len({key for at in article.read for key in parts[at].paragraphs})


def without_repeats(pages: Sequence[Extract], bodies: Sequence[list[int]]) -> Iterator[list[int]]:
    """Each page's body without what the article's pages repeat, such as a summary or a note.

    What closes each page is kept on the last, and anything else on the first.
    """
    seen: set[str] = set()
    texts = [[page.lines[at] for at in body] for page, body in zip(pages, bodies, strict=True)]
    for page, body, own, following in zip(pages, bodies, texts, [*texts[1:], []], strict=True):
        if seen.issuperset(own):
            yield []
            continue
        ends = takewhile(lambda it: it[0] == it[1], zip(own[::-1], following[::-1], strict=False))
        closing = len(list(ends))
        stop = len(own) - closing if closing < len(own) else len(own)
        start = len(list(takewhile(seen.__contains__, own)))
        yield [
            at
            for place, at in enumerate(body[:stop])
            if page.lines[at] not in seen
            or page.traits[at] & Trait.STRUCTURED
            or (place >= start and page.sizes[at] < Length.PROSE)
        ]
        seen.update(own[:stop])

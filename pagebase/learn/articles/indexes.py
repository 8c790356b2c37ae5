"""Tells an index, whose pages list other pages, from an article in several pages."""

import re

from pagebase.learn.articles.extract import Extract, Role, Trait
from pagebase.learn.articles.lines import Line
from pagebase.learn.articles.pagers import page_key, unnumbered
from pagebase.learn.articles.weights import Index, Length

_INDEX_URL = re.compile(
    r"^[^/?]*(?:/index)?$|/(?:blog|news|posts|articles|archives?|search|20[0-2][0-9](?:/[0-9]{2})?)$"
    r"|/(?:category|categories|tags?|authors?)/[^/]*$|\?(?:q|s|query|tag|cat)=[^?]*$",
    re.IGNORECASE,
)
_OPENS_WITH_LINK = "boolean((.//text()[normalize-space()])[1]/ancestor::a)"


def is_index(page: Extract, lines: list[Line], url: str, declared_articles: int) -> bool:
    """In doubt it is one, since joining its pages would hide rows."""
    body = [at for at in page.body if at < len(lines)]
    size = sum(page.sizes[at] for at in body)
    written = sum(page.sizes[at] for at in body if _is_written(page, at))
    own = unnumbered(page_key(url))
    if written <= Index.MIN_WRITTEN * size or _INDEX_URL.search(own) or declared_articles > 1:
        return True
    if declared_articles:
        return False
    # An index may have only its introduction for a body, and its entries before the pager.
    pagers = (at for at in range(body[-1], len(lines)) if page.traits[at] & Trait.PAGER)
    aside = page.within(Role.BOILERPLATE, Role.COMMENTS, Role.DOUBTFUL, Role.FOLDED)
    between = range(body[-1] + 1, next(pagers, 0))
    if sum(page.sizes[at] for at in between if not aside[at]) > size:
        return True
    stories = [
        (start, stop)
        for start, stop, role, _ in page.regions
        if role == Role.STORY and start <= body[-1] and stop > body[0]
    ]
    if stories and max(start for start, _ in stories) >= min(stop for _, stop in stories):
        return True
    top = body[0] - Index.LINES_AROUND if page.headline is None else page.headline + 1
    entries = [
        at
        for at in range(max(min(top, body[0]), 0), min(body[-1] + Index.LINES_AROUND, len(lines)))
        if lines[at].linked
        and not (aside[at] or page.traits[at] & (Trait.PAGER | Trait.TITLE))
        and not _is_within(lines[at].target, own)
        and (page.traits[at] & Trait.LINK or lines[at].holder.xpath(_OPENS_WITH_LINK))
    ]
    headed = [at for at in entries if page.traits[at] & Trait.HEADING and at < body[-1]]
    is_dense = len(entries) >= Index.MIN_ENTRIES and size < Length.TEASER * len(entries)
    return len(headed) >= Index.MIN_HEADED or is_dense


def _is_written(page: Extract, at: int) -> bool:
    is_text = page.sizes[at] >= Length.PROSE or page.traits[at] & Trait.SENTENCE
    return bool(is_text) and not page.traits[at] & Trait.LINK


def _is_within(target: str, own: str) -> bool:
    """Whether a link, which may be relative, leads to a page of the same article."""
    name = own.partition("?")[0].rpartition("/")[2]
    last = unnumbered(target.rstrip("/")).rstrip("/_-0123456789").rpartition("/")[2]
    return target.startswith(("#", "?")) or ("?" not in own and last == name)

"""Title, date, author and body of the stored pages.

Each version is read once, on its own, and its extract is kept. What a site repeats, and which pages
are one article, is worked out from the extracts on every call, so the rows depend on nothing but
the pages that the call sees.
"""

from collections import defaultdict
from collections.abc import Callable

from pagebase.deadline import Deadline
from pagebase.learn.articles.derivation import extracts
from pagebase.learn.articles.extract import Extract
from pagebase.learn.articles.joining import Article, Part, articles_among, without_repeats
from pagebase.learn.articles.pagers import without_page_number
from pagebase.learn.articles.site import Site, fingerprints
from pagebase.rows.items import Atomic, Item
from pagebase.rows.spool import Items, Spool
from pagebase.store.catalog.articles import StoredPage, html_pages
from pagebase.store.snapshot import Snapshot
from pagebase.urls import hostname_of, site_in, without_www

_ROWS_PER_BATCH = 256


def read_articles(
    collection: str | None, snapshot: Snapshot, deadline: Deadline, markdown: bool = False
) -> Items:
    """A map of url, title, date, author and body for each article."""
    versions = snapshot.current(collection).tolist()
    pages = html_pages(snapshot.select, versions)
    packed = snapshot.deriver().frames(extracts(), [page.version for page in pages], deadline.check)

    def unpacked(page: StoredPage) -> Extract:
        deadline.check()
        return Extract.unpack(packed[page.version])

    members = defaultdict(list)
    for page in pages:
        extract = unpacked(page)
        own = (page, Part.of(page.url, extract), fingerprints(extract), bool(extract.body))
        members[_site_of(page, extract)].append(own)
    found = []
    for some in members.values():
        stored, parts, lines, has_body = zip(*some, strict=True)
        articles = articles_among(parts)
        site = Site((parts[it.first].title, lines[at]) for it in articles for at in it.members)
        found += [(it, stored, site) for it in articles if any(has_body[at] for at in it.read)]
    found.sort(key=lambda it: it[1][it[0].first].version)
    writer = snapshot if markdown else None
    return Spool(
        [_row(*each, unpacked, writer) for each in found[start : start + _ROWS_PER_BATCH]]
        for start in range(0, len(found), _ROWS_PER_BATCH)
    )


def _site_of(page: StoredPage, extract: Extract) -> tuple[str, str]:
    """A host within a collection. A saved file may still say where it came from."""
    host = hostname_of(page.url) or site_in(extract.canonical) or ""
    return page.collection, without_www(host)


def _row(
    article: Article,
    pages: tuple[StoredPage, ...],
    site: Site,
    unpacked: Callable[[StoredPage], Extract],
    markdown_from: Snapshot | None,
) -> Item:
    members = {at: unpacked(pages[at]) for at in article.members}
    read = [members[at] for at in article.read]
    bodies = without_repeats(read, [site.body_of(it) if it.body else [] for it in read])
    texts = [
        _markdown(markdown_from, pages[at], members[at], body)
        if markdown_from
        else "\n".join(members[at].lines[line] for line in body)
        for at, body in zip(article.read, bodies, strict=True)
        if body
    ]
    title, date, author = (
        next(filter(None, (getattr(it, name) for it in members.values())), None)
        for name in ("title", "date", "author")
    )
    return {
        "url": pages[article.first].url,
        "title": without_page_number(title) if title and len(members) > 1 else title,
        "date": Atomic("date", date) if date else None,
        "author": author,
        "body": ("\n\n" if markdown_from else "\n").join(texts),
    }


def _markdown(snapshot: Snapshot, page: StoredPage, extract: Extract, body: list[int]) -> str:
    from pagebase.learn.articles.markdown import body_markdown

    xml, layout = snapshot.xml(page.version), snapshot.layout(page.version)
    return body_markdown(page.url, xml, layout, extract, body)

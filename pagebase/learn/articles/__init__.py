"""Title, date, author and body of the stored pages.

Each version is read once, on its own, and its extract is kept. What a site repeats is worked out
from the extracts on every call, so the rows depend on nothing but the pages that the call sees.
"""

from collections import defaultdict
from collections.abc import Iterator

from pagebase.deadline import Deadline
from pagebase.learn.articles.derivation import extracts
from pagebase.learn.articles.extract import Extract
from pagebase.learn.articles.site import Site, fingerprints
from pagebase.rows.items import Atomic, Item
from pagebase.rows.spool import Items, Spool
from pagebase.store.catalog.articles import StoredPage, html_pages
from pagebase.store.snapshot import Snapshot
from pagebase.urls import hostname_of, without_www

_ROWS_PER_BATCH = 256


def read_articles(collection: str | None, snapshot: Snapshot, deadline: Deadline) -> Items:
    """A map of url, title, date, author and body for each HTML page that has a body."""
    versions = snapshot.current(collection).tolist()
    pages = html_pages(snapshot.select, versions)
    packed = snapshot.deriver().frames(extracts(), [page.version for page in pages], deadline.check)

    def unpacked(some: list[StoredPage]) -> Iterator[tuple[StoredPage, Extract]]:
        for page in some:
            deadline.check()
            yield page, Extract.unpack(packed[page.version])

    members = defaultdict(list)
    for page, extract in unpacked(pages):
        members[_site_of(page, extract)].append((extract.title, fingerprints(extract)))
    sites = {name: Site(own) for name, own in members.items()}
    return Spool(
        [
            _row(page.url, extract, sites[_site_of(page, extract)])
            for page, extract in unpacked(pages[start : start + _ROWS_PER_BATCH])
            if extract.body
        ]
        for start in range(0, len(pages), _ROWS_PER_BATCH)
    )


def _site_of(page: StoredPage, extract: Extract) -> tuple[str, str]:
    """A host within a collection. A saved file may still say where it came from."""
    host = hostname_of(page.url) or extract.host or ""
    return page.collection, without_www(host)


def _row(url: str, extract: Extract, site: Site) -> Item:
    return {
        "url": url,
        "title": extract.title,
        "date": Atomic("date", extract.date) if extract.date else None,
        "author": extract.author,
        "body": "\n".join(extract.lines[at] for at in site.body_of(extract)),
    }

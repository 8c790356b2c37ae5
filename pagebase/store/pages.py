"""Listing, reading and removing stored pages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from pagebase import times
from pagebase.errors import NotFoundError
from pagebase.store.catalog import history
from pagebase.store.catalog.history import Sighting
from pagebase.store.catalog.schema import HAS_CONTENT, LIVE, UP_TO_MOMENT
from pagebase.store.store import Store
from pagebase.urls import UrlFilter

if TYPE_CHECKING:
    from pagebase.store.snapshot import Snapshot


class Version(NamedTuple):
    """`kind` is html, xml, json, csv or pdf, or "removed" for the mark that a removal leaves."""

    url: str
    collection: str
    version: int
    fetched: datetime
    checked: datetime
    kind: str
    size: int | None
    status: int | None
    content_type: str | None


_VERSIONS = (
    "SELECT url, collection, number, fetched, checked, coalesce(kind, 'removed'), size, status,"
    " content_type FROM versions JOIN pages ON page = id"
)


def list_versions(snapshot: Snapshot, match: UrlFilter, *, with_history: bool) -> list[Version]:
    """In document order."""
    found = _select(snapshot, f"{UP_TO_MOMENT if with_history else LIVE} ORDER BY number")
    return [version for version in found if match.accepts(version.url)]


def find_version(snapshot: Snapshot, url: str, number: int | None) -> Version:
    """That version of the page, or its current one."""
    from pagebase.store import files

    number_wanted = snapshot.find(url, LIVE) if number is None else number
    known = _select(snapshot, f"url = :url AND {HAS_CONTENT} AND {UP_TO_MOMENT}", url=url)
    for version in known:
        if version.version == number_wanted:
            return version
    if not known and files.holders(snapshot, url):
        raise NotFoundError(f"{url} is a file, not a page: `get --raw` gives its bytes")
    if not known:
        raise _no_page(url)
    problem = "was removed" if number is None else f"has no version {number}"
    latest = ", ".join(map(str, sorted(version.version for version in known)[-10:]))
    raise NotFoundError(f"{url} {problem}; give --version one of its versions: {latest}")


def original(snapshot: Snapshot, url: str, number: int | None) -> Iterator[bytes]:
    """The bytes of a page or a file. If the URL is both, those that were seen last."""
    from pagebase.store import files

    try:
        page = find_version(snapshot, url, number)
    except NotFoundError:
        if (file := files.find(snapshot, url, number)) is None:
            raise
        return files.pieces(snapshot, file)
    for file in files.holders(snapshot, url)[:1] if number is None else ():
        if file.checked > times.to_microseconds(page.checked):
            return files.pieces(snapshot, file)
    return iter([snapshot.original(page.version)])


def sole_version(snapshot: Snapshot, url: str) -> int | None:
    """The URL's current version. None if several collections hold one, since any may be meant."""
    version = snapshot.find(url)
    if version is None:
        return None
    holders = _select(snapshot, f"url = :url AND {LIVE}", url=snapshot.urls([version])[0])
    return version if len(holders) == 1 else None


def versions_beside(snapshot: Snapshot, number: int) -> list[Version]:
    """All versions of the page that has this one, the latest first."""
    page = "(SELECT page FROM versions WHERE number = :number)"
    return _select(snapshot, f"page = {page} ORDER BY fetched DESC, number DESC", number=number)


def remove(
    store: Store, urls: Sequence[str], match: UrlFilter | None, collection: str | None
) -> int:
    """Takes out the named and the matching pages and files, all or none, and counts them."""
    from pagebase.store import files
    from pagebase.store.catalog import file_history

    with store.snapshot(collection=collection) as snapshot:
        chosen = list_versions(snapshot, match, with_history=False) if match else []
        kept = [it for it in files.listed(snapshot) if match.accepts(it.url)] if match else []
        for url in urls:
            holders = _select(snapshot, f"url = :url AND {LIVE}", url=url)
            kept += (as_files := files.holders(snapshot, url))
            if not (holders or as_files):
                raise _no_page(url)
            chosen += holders
    removed = set()
    with store.loading(), store.catalog.writing() as connection:
        now = times.now()
        for page in chosen:
            gone = Sighting(page.url, None, None)
            if history.record(connection, page.collection, gone, now).outcome == "removed":
                removed.add((page.collection, page.url))
        for file in kept:
            absence = file_history.FileSighting(file.url, None)
            if file_history.record(connection, file.collection, absence, now) == "removed":
                removed.add((file.collection, file.url))
    return len(removed)


def _select(snapshot: Snapshot, condition: str, **parameters: object) -> list[Version]:
    moment = times.from_microseconds
    return [
        Version(url, collection, number, moment(fetched), moment(checked), *rest)
        for url, collection, number, fetched, checked, *rest in snapshot.select(
            f"{_VERSIONS} WHERE {condition}", **parameters
        )
    ]


def _no_page(url: str) -> NotFoundError:
    return NotFoundError(f"there is no page {url}: `pagebase list` shows the stored URLs")

"""Stored pages, as the screens show them."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from lxml import etree

from pagebase.database import Database, browsing
from pagebase.errors import NotFoundError, OutputError
from pagebase.learn.page.reading import Element, local_name, read_page
from pagebase.store.pages import versions_beside
from pagebase.store.snapshot import Snapshot
from pagebase.web.settings import SHOWN_PAGE_BYTES, SHOWN_PAGE_DEPTH


@dataclass(frozen=True)
class Listed:
    version: int
    url: str
    title: str
    fetched: datetime


@dataclass(frozen=True)
class Listing:
    count: int
    pages: list[Listed]


@dataclass(frozen=True)
class Version:
    """`kind` is html or xml, or "removed" for the mark that a removal leaves."""

    version: int
    fetched: datetime
    kind: str
    size: int | None


@dataclass(frozen=True)
class PageDetails:
    """`versions` are all of this page's, the latest first."""

    version: int
    url: str
    collection: str
    kind: str
    versions: list[Version]


@dataclass(frozen=True)
class Change:
    """`change` is added, removed, same, or gap where unchanged lines are left out."""

    change: str
    text: str


def listing(
    database: Database, words: str, collection: str | None, offset: int, limit: int
) -> Listing:
    runner = database._get_runner()

    def read(snapshot: Snapshot) -> Listing:
        found = browsing.search(runner, snapshot, words)
        shown = found[offset : offset + limit]
        titles = browsing.titles(runner, snapshot, shown)
        columns = zip(shown, snapshot.urls(shown), titles, snapshot.fetched(shown), strict=True)
        return Listing(len(found), [Listed(*page) for page in columns])

    return runner.reading(read, collection=collection)


def describe(database: Database, version: int) -> PageDetails:
    with database._store.snapshot() as snapshot:
        return _describe(snapshot, version)


def nodes(database: Database, version: int) -> bytes:
    """JSON, which is made here because the server's own process would stall on a large page."""
    with database._store.snapshot() as snapshot:
        _describe(snapshot, version)
        root = _root(snapshot, version)
    found: list[dict[str, object]] = []
    # For each open element: its index, and how many children of each name it has had.
    parents: list[tuple[int | None, Counter[str]]] = [(None, Counter())]
    for event, node in etree.iterwalk(root, events=("start", "end", "comment", "pi")):
        text = node.tail
        if event == "start":
            if len(parents) > SHOWN_PAGE_DEPTH:
                raise OutputError(
                    f"this page nests deeper than the {SHOWN_PAGE_DEPTH} levels that the workbench "
                    "shows; query it instead"
                )
            (parent, seen), name, text = parents[-1], local_name(node), node.text
            seen[name] += 1
            parents.append((len(found), Counter()))
            attributes = {key.rpartition("}")[2]: value for key, value in node.items()}
            found.append(
                {"parent": parent, "name": name, "position": seen[name], "attributes": attributes}
            )
        elif event == "end":
            parents.pop()
        if text:
            found.append({"parent": parents[-1][0], "text": text})
    return json.dumps(found).encode()


def changes(database: Database, version: int) -> list[Change]:
    with database._store.snapshot() as snapshot:
        stored = [it.version for it in _describe(snapshot, version).versions if it.size is not None]
        earlier = stored[stored.index(version) + 1 :]
        before = _root(snapshot, earlier[0]) if earlier else None
        return [Change(*line) for line in browsing.changes(before, _root(snapshot, version))]


def original(database: Database, version: int) -> bytes:
    with database._store.snapshot() as snapshot:
        _describe(snapshot, version)
        return snapshot.original(version)


def _describe(snapshot: Snapshot, version: int) -> PageDetails:
    versions = versions_beside(snapshot, version)
    own = next((it for it in versions if it.version == version and it.kind != "removed"), None)
    if own is None:
        raise NotFoundError(f"no page has a version {version}")
    history = [Version(it.version, it.fetched, it.kind, it.size) for it in versions]
    return PageDetails(version, own.url, own.collection, own.kind, history)


def _root(snapshot: Snapshot, version: int) -> Element:
    if len(snapshot.xml(version)) > SHOWN_PAGE_BYTES:
        raise OutputError(
            f"this page is larger than the {SHOWN_PAGE_BYTES >> 20} MiB that the workbench shows; "
            "query it instead"
        )
    return read_page(snapshot, version).root

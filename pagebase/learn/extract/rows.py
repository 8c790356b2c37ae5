"""The rows of `extract`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pagebase.deadline import Deadline
from pagebase.learn.extract.derivation import evidence_for, for_pages
from pagebase.learn.extract.evidence import Evidence
from pagebase.learn.extract.site import Site
from pagebase.learn.extract.typed import Unread, read_all, typed
from pagebase.learn.vocabularies import Vocabulary
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.items import Item
from pagebase.rows.spool import Items, Spool
from pagebase.store.catalog.articles import StoredPage, html_pages
from pagebase.store.snapshot import Snapshot

_ROWS_PER_BATCH = 1024


def read_things(
    vocabulary: Vocabulary,
    collection: str | None,
    runner: Runner,
    snapshot: Snapshot,
    deadline: Deadline,
    *,
    explain: bool = False,
) -> Items:
    """A map of `url` and the vocabulary's columns for each page about such a thing."""
    vocabulary = for_pages(vocabulary.text)
    pages = html_pages(snapshot.select, snapshot.current(collection).tolist())
    versions = [page.version for page in pages]
    packed = snapshot.deriver().frames(evidence_for(vocabulary), versions, deadline.check)

    def unpacked(some: list[StoredPage]) -> Iterator[tuple[StoredPage, Evidence, Site]]:
        for page in some:
            deadline.check()
            evidence = Evidence.unpack(packed[page.version])
            # Saved files that name no host are one site if they are in one folder.
            site = evidence.host or page.url.rpartition("/")[0]
            yield page, evidence, sites[page.collection, site]

    def ask(query: str, variables: dict[str, object]) -> list[Any]:
        request = Request(query, variables=variables, deadline=deadline)
        return list(runner.answer(request, snapshot).items)

    def rows_of(some: list[StoredPage]) -> list[Item]:
        rows: list[tuple[str, dict[str, Any], dict[str, str]]] = []
        times = snapshot.fetched([page.version for page in some])
        for (page, evidence, site), fetched in zip(unpacked(some), times, strict=True):
            if found := site.values(evidence):
                values = {
                    it.name: typed(it, found[it.name], evidence.language, fetched)
                    for it in vocabulary.columns
                    if it.name in found
                }
                rows.append((page.url, values, {name: it.source for name, it in found.items()}))
        unread = [it for _, values, _ in rows for it in values.values() if isinstance(it, Unread)]
        read = read_all(unread, ask)
        items: list[Item] = []
        for url, values, sources in rows:
            values |= {name: read[it] for name, it in values.items() if isinstance(it, Unread)}
            row: dict[Any, Any] = {it.name: values.get(it.name) for it in vocabulary.columns}
            items += _explained(url, row, sources) if explain else [{"url": url, **row}]
        return items

    sites: dict[tuple[str, str], Site] = defaultdict(lambda: Site(vocabulary))
    for _, evidence, site in unpacked(pages):
        site.add(evidence)
    starts = range(0, len(pages), _ROWS_PER_BATCH)
    return Spool(rows_of(pages[start : start + _ROWS_PER_BATCH]) for start in starts)


def _explained(url: str, row: dict[str, Any], sources: dict[str, str]) -> list[Item]:
    return [
        {"url": url, "column": name, "value": value, "source": sources[name]}
        for name, value in row.items()
        if value is not None
    ]

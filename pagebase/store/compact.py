"""Giving space back, and the only place where anything is erased."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from pagebase import times
from pagebase.errors import StoreError, UsageError
from pagebase.store.catalog import file_history, frames, runs, segment_list
from pagebase.store.catalog.connections import selecting
from pagebase.store.catalog.schema import HAS_CONTENT, HAS_XML
from pagebase.store.info import disk_bytes
from pagebase.store.store import Store

_VERSIONS_PER_COMMIT = 200


@dataclass(frozen=True)
class CompactReport:
    """`kept_runs` counts the runs that still have their rows, which may quote erased pages."""

    erased_versions: int
    bytes_before: int
    bytes_after: int
    erased_runs: int = 0
    kept_runs: int = 0


def compact(
    store: Store,
    drop_history: bool,
    drop_before: datetime | None,
    collection: str | None,
    drop_runs: bool = False,
    drop_runs_before: datetime | None = None,
) -> CompactReport:
    if drop_history and drop_before:
        raise UsageError("give --drop-history or --drop-before, not both")
    if drop_runs and drop_runs_before:
        raise UsageError("give --drop-runs or --drop-runs-before, not both")
    store.catalog.require_writable()
    with store.snapshot(collection=collection):
        before = disk_bytes(store.folder)
    erased = erased_runs = 0
    with store.catalog.writing() as connection:
        if drop_history or drop_before:
            erased = file_history.erase(connection, _limit(drop_before), collection)
            erased += _erase(connection, _limit(drop_before), collection)
        file_history.erase_unused_blobs(connection)
        if drop_runs or drop_runs_before:
            erased_runs = runs.erase_rows(connection, _limit(drop_runs_before), collection)
        kept_runs = sum(each.has_rows for each in runs.of_view(selecting(connection), None))
    store.full_text.erase_outdated()
    for run in segment_list.small_runs(store.segment_entries(), segment_list.LARGEST_BYTES):
        if len(run) > 1 or any(entry.old_size or 0 in entry.slots for entry in run):
            store.reindex(run)
            store.sweep()
    store.sweep()
    _shrink_old_versions(store)
    _count_rows(store)
    store.catalog.vacuum()
    return CompactReport(erased, before, disk_bytes(store.folder), erased_runs, kept_runs)


def _shrink_old_versions(store: Store) -> None:
    """Format 3 stored them all whole."""
    with store.catalog.querying() as connection:
        versions = frames.shrinkable(connection)
    for start in range(0, len(versions), _VERSIONS_PER_COMMIT):
        with store.catalog.writing() as connection:
            for version in versions[start : start + _VERSIONS_PER_COMMIT]:
                frames.shrink(connection, version, earlier_only=True)


def _count_rows(store: Store) -> None:
    """For old versions whose segment could not be read. Else each query must index them first."""
    from pagebase.store.index.indexer import index_pages

    row_counts = {}
    with store.snapshot() as snapshot:
        for (version,) in snapshot.select(
            f"SELECT number FROM versions WHERE superseded IS NOT NULL AND {HAS_XML}"
            " AND row_count IS NULL"
        ):
            with suppress(StoreError):
                row_counts[version] = index_pages([snapshot.xml(version)]).row_count
    if row_counts:
        with store.catalog.writing() as connection:
            segment_list.note_row_counts(connection, row_counts)


def _limit(before: datetime | None) -> int:
    return times.to_microseconds(before) if before else times.END_OF_TIME


def _erase(connection: sqlite3.Connection, until: int, collection: str | None) -> int:
    # A removal's mark goes too once nothing is left before it.
    is_erased = (
        "iif(kind IS NULL, fetched, superseded) <= :until AND page IN"
        " (SELECT id FROM pages WHERE :collection IS NULL OR collection = :collection)"
    )
    scope = {"until": until, "collection": collection}
    connection.execute(
        "INSERT INTO erased_times SELECT collection, max(superseded)"
        f" FROM versions JOIN pages ON page = id WHERE {HAS_CONTENT} AND {is_erased}"
        " GROUP BY collection ON CONFLICT DO UPDATE SET until = max(until, excluded.until)",
        scope,
    )
    rows = connection.execute(
        f"SELECT number FROM versions WHERE {HAS_CONTENT} AND {is_erased}", scope
    )
    erased = {number for (number,) in rows}
    frames.release(connection, erased)
    connection.execute(f"DELETE FROM versions WHERE {is_erased}", scope)
    connection.execute("DELETE FROM pages WHERE id NOT IN (SELECT page FROM versions)")
    connection.execute(
        "DELETE FROM walked WHERE digest IS NOT NULL AND url NOT IN (SELECT url FROM pages)"
    )
    connection.execute(
        "DELETE FROM collections WHERE name NOT IN"
        " (SELECT collection FROM pages UNION SELECT collection FROM file_versions)"
    )
    for entry in segment_list.entries(connection):
        if not erased.isdisjoint(entry.slots):
            segment_list.delete(connection, [entry])
            slots = [0 if version in erased else version for version in entry.slots]
            segment_list.insert(connection, entry.name, slots)
    return len(erased)

"""Reading a whole database back, to find damage."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from pagebase import times
from pagebase.errors import StoreError
from pagebase.store import files
from pagebase.store.catalog import run_frames, runs
from pagebase.store.catalog.file_history import StoredFile
from pagebase.store.catalog.schema import HAS_CONTENT
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store


@dataclass(frozen=True)
class CheckReport:
    """`rebuilt` names the damaged segments that were replaced; `problems` is what remains."""

    versions: int
    rebuilt: tuple[str, ...]
    problems: tuple[str, ...]


def check(store: Store) -> CheckReport:
    with store.snapshot() as snapshot:
        [(versions,)] = snapshot.select(f"SELECT count(*) FROM versions WHERE {HAS_CONTENT}")
        problems = [*_catalog_problems(snapshot), *_run_problems(snapshot)]
        stored = [file for file in files.listed(snapshot, with_history=True) if file.blob]
        versions += len(stored)
        problems += _lost_files(snapshot, stored)
    rebuilt = []
    for entry in store.damaged_segments():
        try:
            store.catalog.require_writable()
            store.reindex([entry])
            rebuilt.append(entry.name)
        except StoreError as error:
            problems.append(f"the index file {entry.name} cannot be rebuilt: {error}")
    store.sweep()
    rebuilt += store.full_text.erase_damaged()
    return CheckReport(versions, tuple(rebuilt), tuple(problems))


def _catalog_problems(snapshot: Snapshot) -> Iterator[str]:
    for (finding,) in snapshot.select("PRAGMA integrity_check"):
        if finding != "ok":
            yield f"the catalog is damaged: {finding}"
    if snapshot.select("PRAGMA foreign_key_check"):
        yield "the catalog is damaged: some rows refer to rows that are missing"
    indexed = [number for entry in snapshot.segment_entries() for number in entry.versions]
    current, known = (set(each.tolist()) for each in (snapshot.current(), snapshot.history()))
    if indexed != sorted(set(indexed)) or not current <= set(indexed) <= known:
        yield "the catalog is damaged: its segments do not cover its versions"
    yield from _lost_versions(snapshot)


def _lost_versions(snapshot: Snapshot) -> Iterator[str]:
    """One line for each version that cannot be read."""
    lost: dict[int, int | None] = {}
    for version, base in snapshot.select(
        "SELECT number, base FROM versions LEFT JOIN deltas ON version = number"
        f" WHERE {HAS_CONTENT} ORDER BY number"
    ):
        try:
            snapshot.original(version)  # It reads the XML's frame too.
            snapshot.layout(version)
            snapshot.hidden([version])
        except StoreError:
            lost[version] = base
    ends = snapshot.read_column("superseded", lost)
    for (version, base), url in zip(lost.items(), snapshot.urls(list(lost)), strict=True):
        cause = f"is lost with version {base}, its base" if base in lost else "is damaged"
        if ends[version] is None:
            remedy = "remove the page, compact with --drop-history and add it again"
        else:
            end = times.iso_text(times.from_microseconds(ends[version]))
            remedy = f"erase it and all older history with compact --drop-before {end}"
        yield f"version {version} of {url} {cause}: restore a backup, or {remedy}"


def _lost_files(snapshot: Snapshot, stored: list[StoredFile]) -> Iterator[str]:
    digests: dict[int | None, bytes] = {}
    for file in stored:
        if file.blob not in digests:
            hasher = hashlib.sha256()
            with suppress(StoreError):
                for piece in files.pieces(snapshot, file):
                    hasher.update(piece)
            digests[file.blob] = hasher.digest()
        if digests[file.blob] != file.digest:
            yield (
                f"version {file.number} of the file {file.url} is damaged: restore a backup, "
                "or remove the file, compact with --drop-history and add it again"
            )


def _run_problems(snapshot: Snapshot) -> Iterator[str]:
    for record in runs.of_view(snapshot.select, None):
        try:
            runs.profiles(snapshot.select, record)
            size = sum(map(len, run_frames.pieces(snapshot.select, record.id)))
            if record.has_rows and record.row_count and not size:
                raise run_frames.damaged()
        except StoreError as error:
            yield f"run {record.number} of the view {record.view!r}: {error}"

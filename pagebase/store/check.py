"""Reading a whole database back, to find damage."""

from collections.abc import Iterator
from dataclasses import dataclass

from pagebase.errors import StoreError
from pagebase.store.catalog import run_frames, runs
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
        versions = len(snapshot.history())
        problems = [*_catalog_problems(snapshot), *_run_problems(snapshot)]
    rebuilt = []
    for entry in store.damaged_segments():
        try:
            store.catalog.require_writable()
            store.reindex([entry])
            rebuilt.append(entry.name)
        except StoreError as error:
            problems.append(f"the index file {entry.name} cannot be rebuilt: {error}")
    store.sweep()
    return CheckReport(versions, tuple(rebuilt), tuple(problems))


def _catalog_problems(snapshot: Snapshot) -> Iterator[str]:
    for (finding,) in snapshot.select("PRAGMA integrity_check"):
        if finding != "ok":
            yield f"the catalog is damaged: {finding}"
    if snapshot.select("PRAGMA foreign_key_check"):
        yield "the catalog is damaged: some rows refer to rows that are missing"
    versions = snapshot.history().tolist()
    if versions != [number for entry in snapshot.segment_entries() for number in entry.versions]:
        yield "the catalog is damaged: its segments do not cover its versions"
    for version in versions:
        try:
            snapshot.xml(version)
        except StoreError:
            [url] = snapshot.urls([version])
            yield (
                f"version {version} of {url} is damaged: restore a backup, or remove the page, "
                "compact with --drop-history and add it again"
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

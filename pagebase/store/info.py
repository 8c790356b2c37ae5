"""What a database holds, in figures."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pagebase.store import files
from pagebase.store.catalog.schema import HAS_CONTENT
from pagebase.store.store import Store


@dataclass(frozen=True)
class CollectionInfo:
    """`pages` counts current pages; `versions` and `original_bytes` include history."""

    name: str
    pages: int
    versions: int
    original_bytes: int


@dataclass(frozen=True)
class Info:
    """`run_bytes` is what the recorded runs of views take of `disk_bytes`.

    `files` counts the current assets and files, and `file_bytes` is their size.
    """

    path: Path
    format: int
    collections: tuple[CollectionInfo, ...]
    segments: int
    disk_bytes: int
    views: int
    runs: int
    run_bytes: int
    files: int = 0
    file_bytes: int = 0

    @property
    def pages(self) -> int:
        return sum(collection.pages for collection in self.collections)

    @property
    def versions(self) -> int:
        return sum(collection.versions for collection in self.collections)


def describe(store: Store, collection: str | None) -> Info:
    with store.snapshot(collection=collection) as snapshot:
        [(format_version,)] = snapshot.select("PRAGMA user_version")
        rows = snapshot.select(
            "SELECT collection, sum(superseded IS NULL), count(*), sum(size)"
            " FROM versions JOIN pages ON page = id"
            f" WHERE {HAS_CONTENT} AND (:collection IS NULL OR collection = :collection)"
            " GROUP BY collection ORDER BY collection"
        )
        collections = tuple(CollectionInfo(*row) for row in rows)
        segments = len(snapshot.segment_entries())
        [library] = snapshot.select(
            "SELECT (SELECT count(DISTINCT view) FROM view_revisions), count(*),"
            " coalesce(sum(length(profiles)), 0)"
            " + (SELECT coalesce(sum(length(frame)), 0) FROM run_frames) FROM runs"
        )
        [kept] = snapshot.select(
            "SELECT count(*), coalesce(sum(size), 0) FROM file_versions JOIN blobs ON blob = id"
            f" WHERE {files.LIVE}"
        )
    size = disk_bytes(store.folder)
    return Info(store.folder, format_version, collections, segments, size, *library, *kept)


def disk_bytes(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_size if path.is_file() else 0
    return total

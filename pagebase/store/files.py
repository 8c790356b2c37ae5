"""Storing, listing and reading assets and files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from pagebase import times
from pagebase.errors import NotFoundError
from pagebase.store.catalog import blobs, file_history
from pagebase.store.catalog.blobs import Blob
from pagebase.store.catalog.file_history import FileSighting, StoredFile
from pagebase.store.catalog.history import Outcome
from pagebase.store.catalog.schema import UP_TO_MOMENT
from pagebase.store.store import Store

if TYPE_CHECKING:
    from pagebase.store.snapshot import Snapshot

LIVE = f"{UP_TO_MOMENT} AND blob IS NOT NULL AND (superseded IS NULL OR superseded > :moment)"
# Other writers get their turn in between, and SQLite's log stays small.
_PIECES_PER_COMMIT = 32


def commit(store: Store, collection: str, sightings: Sequence[FileSighting]) -> list[Outcome]:
    """Records them in one transaction. The bytes of large ones go ahead, unseen until then."""
    for seen in sightings:
        blob = seen.content
        if isinstance(blob, Blob) and blob.size > _PIECES_PER_COMMIT * blobs.PIECE_BYTES:
            for _ in range(blob.size // blobs.PIECE_BYTES // _PIECES_PER_COMMIT):
                with store.catalog.writing() as connection:
                    if blobs.put(connection, blob, _PIECES_PER_COMMIT)[1]:
                        break
    with store.catalog.writing() as connection:
        now = times.now()
        return [file_history.record(connection, collection, seen, now) for seen in sightings]


def listed(
    snapshot: Snapshot, *, with_history: bool = False, collection: str | None = None
) -> list[StoredFile]:
    snapshot.require(name := collection or snapshot.collection)
    condition = UP_TO_MOMENT if with_history else LIVE
    return file_history.find(snapshot.select, f"{condition} ORDER BY number", collection=name)


def holders(snapshot: Snapshot, url: str) -> list[StoredFile]:
    """The URL's current version in each collection, the one fetched last first."""
    condition = f"url = :url AND {LIVE} ORDER BY fetched DESC, number DESC"
    return file_history.find(snapshot.select, condition, url=url)


def find(snapshot: Snapshot, url: str, number: int | None) -> StoredFile | None:
    """That version of the file, or its current one. None if there never was such a file."""
    condition = f"url = :url AND blob IS NOT NULL AND {UP_TO_MOMENT} ORDER BY number"
    known = file_history.find(snapshot.select, condition, url=url)
    found = holders(snapshot, url) if number is None else [f for f in known if f.number == number]
    if found or not known:
        return found[0] if found else None
    problem = "was removed" if number is None else f"has no version {number}"
    latest = ", ".join(str(file.number) for file in known[-10:])
    raise NotFoundError(f"{url} {problem}; give --version one of its versions: {latest}")


def shown_with(snapshot: Snapshot, url: str, page: int) -> StoredFile | None:
    """The file as it was while this version of a page was current, or else as it was first seen."""
    rows = snapshot.select(
        "SELECT collection, checked, superseded FROM versions JOIN pages ON page = id"
        " WHERE number = :page",
        page=page,
    )
    for collection, checked, end in rows:
        # On disk, a query is a part of the name, or is left out.
        spellings = (url, url.replace("?", "%3F"), url.replace("%3F", "?"), url.partition("?")[0])
        for spelling in dict.fromkeys(spellings):
            versions = file_history.find(
                snapshot.select,
                "url = :url AND collection = :own ORDER BY fetched, number",
                url=spelling,
                own=collection,
            )
            earlier = [it for it in versions if end is None or it.fetched < end]
            if end is not None:
                # A crawl sees a page's assets a little before or after the page.
                earlier.sort(key=lambda it: -max(it.fetched - checked, checked - it.checked, 0))
            for found in earlier[-1:] or versions[:1]:
                if spelling == url or found.labels.path:
                    return found if found.blob else None
    return None


def pieces(snapshot: Snapshot, file: StoredFile) -> Iterator[bytes]:
    assert file.blob
    return blobs.pieces(snapshot.select, file.blob, f"version {file.number} of {file.url}")


def description(file: StoredFile) -> dict[str, Any]:
    """A row of `list --files` and of `pb:files`."""
    labels = file.labels
    return {
        "url": file.url,
        "collection": file.collection,
        "version": file.number,
        "fetched": times.from_microseconds(file.fetched),
        "checked": times.from_microseconds(file.checked),
        "kind": labels.kind or "removed",
        "type": labels.content_type and labels.content_type.partition(";")[0].strip().lower(),
        "size": file.size,
        "width": labels.width,
        "height": labels.height,
        "sha256": file.digest and file.digest.hex(),
    }

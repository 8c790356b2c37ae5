"""What was extracted from each version, kept so that it is extracted once."""

import json
from collections.abc import Mapping, Sequence

from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store


def html_pages(snapshot: Snapshot, versions: Sequence[int]) -> list[tuple[int, str, str, int]]:
    """The version, collection, URL and size of those that are HTML, in order."""
    return snapshot.select(
        "SELECT number, collection, url, xml_size FROM json_each(:numbers)"
        " JOIN versions ON number = value JOIN pages ON page = pages.id"
        " WHERE kind = 'html' ORDER BY number",
        numbers=json.dumps(versions),
    )


def kept_extracts(snapshot: Snapshot, versions: Sequence[int], method: str) -> dict[int, bytes]:
    return dict(
        snapshot.select(
            "SELECT version, extract FROM json_each(:numbers) JOIN articles ON version = value"
            " WHERE method = :method",
            numbers=json.dumps(versions),
            method=method,
        )
    )


def keep_extracts(store: Store, extracts: Mapping[int, bytes], method: str) -> None:
    """Leaves out any version that has been erased meanwhile."""
    with store.catalog.writing() as connection:
        connection.executemany(
            "INSERT OR REPLACE INTO articles SELECT number, ?, ? FROM versions WHERE number = ?",
            [(method, extract, version) for version, extract in extracts.items()],
        )

"""What was extracted from each version, kept so that it is extracted once."""

import json
from collections.abc import Mapping, Sequence

from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.file import Catalog


def html_pages(select: Select, versions: Sequence[int]) -> list[tuple[int, str, str, int]]:
    """The version, collection, URL and size of those that are HTML, in order."""
    return select(
        "SELECT number, collection, url, xml_size FROM json_each(:numbers)"
        " JOIN versions ON number = value JOIN pages ON page = pages.id"
        " WHERE kind = 'html' ORDER BY number",
        numbers=json.dumps(versions),
    )


def kept_extracts(select: Select, versions: Sequence[int], method: str) -> dict[int, bytes]:
    return dict(
        select(
            "SELECT version, extract FROM json_each(:numbers) JOIN articles ON version = value"
            " WHERE method = :method",
            numbers=json.dumps(versions),
            method=method,
        )
    )


def keep_extracts(catalog: Catalog, extracts: Mapping[int, bytes], method: str) -> None:
    """Leaves out any version that has been erased meanwhile."""
    with catalog.writing() as connection:
        connection.executemany(
            "INSERT OR REPLACE INTO articles SELECT number, ?, ? FROM versions WHERE number = ?",
            [(method, extract, version) for version, extract in extracts.items()],
        )

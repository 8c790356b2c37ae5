"""The pages that may hold an article."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from pagebase.store.catalog.connections import Select


class StoredPage(NamedTuple):
    version: int
    collection: str
    url: str


def html_pages(select: Select, versions: Sequence[int]) -> list[StoredPage]:
    """Those that are HTML, in order."""
    rows = select(
        "SELECT number, collection, url FROM json_each(:numbers)"
        " JOIN versions ON number = value JOIN pages ON page = pages.id"
        " WHERE kind = 'html' ORDER BY number",
        numbers=json.dumps(versions),
    )
    return list(map(StoredPage._make, rows))

"""A stored page's assets, as its frame loads them."""

from dataclasses import dataclass, field
from functools import lru_cache

from pagebase.database import BaseDatabase
from pagebase.database.files import Asset
from pagebase.database.page_looks import Look, asset_parameter


def look(database: BaseDatabase, version: int, folder: str) -> Look:
    return database.browse().look(version, folder)


@dataclass(frozen=True)
class _Sheet:
    """Equal for all the pages that have it."""

    stored: Asset
    database: BaseDatabase = field(compare=False)
    version: int = field(compare=False)


def style_sheet(database: BaseDatabase, url: str, version: int) -> Asset | None:
    """Each address in it leads to a neighbour of its own address."""
    stored = database.asset(url, version)
    return stored and _rewritten(_Sheet(stored, database, version))


@lru_cache(16)
def _rewritten(sheet: _Sheet) -> Asset | None:
    return sheet.database.asset(sheet.stored.url, sheet.version, asset_parameter)

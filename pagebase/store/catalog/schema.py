"""The catalog's tables, and the way from each format version to the next.

Times are microseconds since 1970, UTC. A page's versions tile time: each is current from its
`fetched` up to its `superseded`. A version with no `kind` holds nothing: it marks a removal.
One whose `xml_size` is 0 has only its original bytes: it is listed and read, but never indexed.
"""

import sqlite3
from itertools import groupby
from pathlib import Path

from pagebase.errors import StoreError

APPLICATION_ID = int.from_bytes(b"pgbs")


def _read_migrations() -> tuple[str, ...]:
    """The files migrations/N-*.sql make format N. Add some; never edit one that was released."""
    files = sorted(Path(__file__).with_name("migrations").glob("*.sql"), key=_format_and_name)
    return tuple(
        "".join(file.read_text(encoding="utf-8") for file in own)
        for _, own in groupby(files, lambda file: _format_and_name(file)[0])
    )


def _format_and_name(file: Path) -> tuple[int, str]:
    number, _, name = file.name.partition("-")
    return int(number), name


MIGRATIONS = _read_migrations()

# Conditions on `versions JOIN pages`.
UP_TO_MOMENT = "fetched <= :moment AND (:collection IS NULL OR collection = :collection)"
HAS_CONTENT = "kind IS NOT NULL"
HAS_XML = "xml_size > 0"
LIVE = f"{UP_TO_MOMENT} AND {HAS_CONTENT} AND (superseded IS NULL OR superseded > :moment)"
CURRENT = f"{LIVE} AND {HAS_XML}"
"""The live versions that queries see."""


def is_outdated(connection: sqlite3.Connection, folder: Path) -> bool:
    """Whether migrations are due. Refuses a catalog that this release must not touch."""
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise StoreError(f"the catalog in {folder} is damaged or was not written by pagebase")
    found = format_version(connection)
    if found > len(MIGRATIONS):
        raise StoreError(
            f"{folder} has format {found}, and this pagebase reads up to format "
            f"{len(MIGRATIONS)}: upgrade pagebase"
        )
    return found < len(MIGRATIONS)


def format_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Each step is one transaction. The caller holds the writers' lock."""
    for version in range(format_version(connection), len(MIGRATIONS)):
        connection.executescript(
            f"BEGIN IMMEDIATE; {MIGRATIONS[version]}; PRAGMA user_version = {version + 1}; COMMIT"
        )

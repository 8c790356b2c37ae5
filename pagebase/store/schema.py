"""The catalog's tables, and the way from each format version to the next.

Times are microseconds since 1970, UTC. A page's versions tile time: each is current from its
`fetched` up to its `superseded`. A version with no `kind` holds nothing: it marks a removal.
"""

import sqlite3
from pathlib import Path

from pagebase.errors import StoreError

APPLICATION_ID = int.from_bytes(b"pgbs")

# MIGRATIONS[n] takes format n to format n + 1. Append; never edit one that was released.
MIGRATIONS: tuple[str, ...] = (
    """
    CREATE TABLE state (generation INTEGER NOT NULL);  -- counts writes, so readers can cache
    INSERT INTO state VALUES (0);

    CREATE TABLE collections (name TEXT PRIMARY KEY) WITHOUT ROWID;

    CREATE TABLE pages (
        id INTEGER PRIMARY KEY,
        url TEXT NOT NULL,
        collection TEXT NOT NULL REFERENCES collections,
        UNIQUE (url, collection)
    );

    CREATE TABLE versions (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        page INTEGER NOT NULL REFERENCES pages,
        fetched INTEGER NOT NULL,
        checked INTEGER NOT NULL,
        superseded INTEGER,
        status INTEGER,
        content_type TEXT,
        kind TEXT,
        fingerprint BLOB,
        digest BLOB,
        size INTEGER,
        xml_size INTEGER
    );
    CREATE INDEX versions_by_page ON versions (page, fetched);

    -- When a version was seen again. An older capture added later may fall between two of these.
    CREATE TABLE checks (
        version INTEGER REFERENCES versions ON DELETE CASCADE,
        time INTEGER,
        PRIMARY KEY (version, time)
    ) WITHOUT ROWID;

    CREATE TABLE frames (
        version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
        frame BLOB NOT NULL
    );

    CREATE TABLE segments (
        first_version INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        xml_size INTEGER NOT NULL,
        slots BLOB NOT NULL  -- the version in each slot as a little-endian int64; 0 if unused
    );
    """,
    """
    -- A crawl is known by a hash of its collection, start URLs and rules. This is its last walk,
    -- unless that was completed.
    CREATE TABLE walks (
        crawl INTEGER PRIMARY KEY,
        requested INTEGER NOT NULL,
        submitted INTEGER NOT NULL  -- form submissions that were walked to their end
    );

    -- The URLs that the walk has met, in the order of their rowid.
    CREATE TABLE frontier (
        crawl INTEGER NOT NULL REFERENCES walks ON DELETE CASCADE,
        url TEXT NOT NULL,
        depth INTEGER NOT NULL,
        is_done INTEGER NOT NULL,
        UNIQUE (crawl, url)
    );

    -- What a crawl knows of a page from any walk, which stands in for a body that was not sent.
    CREATE TABLE walked (
        crawl INTEGER NOT NULL,
        url TEXT NOT NULL,
        depth INTEGER NOT NULL,
        etag TEXT,
        last_modified TEXT,
        digest BLOB,  -- of the version that was kept; null for a link page
        links BLOB NOT NULL,  -- one URL a line, in zstd
        UNIQUE (crawl, url)
    );
    """,
)

# Conditions on `versions JOIN pages`.
UP_TO_MOMENT = "fetched <= :moment AND (:collection IS NULL OR collection = :collection)"
CURRENT = f"{UP_TO_MOMENT} AND kind IS NOT NULL AND (superseded IS NULL OR superseded > :moment)"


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

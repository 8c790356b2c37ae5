"""The recorded runs of views, and what the catalog knows about the pages behind their rows."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

import zstandard

from pagebase.errors import StoreError
from pagebase.store.catalog import run_frames
from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.schema import CURRENT
from pagebase.urls import host_of, origin_of

Status: TypeAlias = Literal["good", "accepted", "failed"]


class Series(NamedTuple):
    """What runs must share to be compared. `variables` is JSON with sorted keys."""

    view: str
    variables: str
    collection: str | None


class RunRecord(NamedTuple):
    """`problems` is JSON. `number` counts the runs of one view. `rules` is a digest of the
    revisions, corrections and decisions that it went by."""

    view: str
    variables: str
    collection: str | None
    revision: int
    time: int
    last_version: int
    status: Status
    row_count: int
    problems: str
    has_rows: bool = True
    number: int = 0
    id: int = 0
    rules: str | None = None

    @property
    def series(self) -> Series:
        return Series(self.view, self.variables, self.collection)


_RECORDS = f"SELECT {', '.join(RunRecord._fields)} FROM runs"


def of_view(select: Select, view: str | None) -> list[RunRecord]:
    """Oldest first. With no view, those of all."""
    rows = select(f"{_RECORDS} WHERE :view IS NULL OR view = :view ORDER BY id", view=view)
    return [RunRecord(*row) for row in rows]


def by_id(select: Select, id: int | None) -> RunRecord | None:
    return next((RunRecord(*row) for row in select(f"{_RECORDS} WHERE id = :id", id=id)), None)


def by_number(select: Select, view: str, number: int | None) -> RunRecord | None:
    rows = select(f"{_RECORDS} WHERE view = :view AND number = :number", view=view, number=number)
    return next((RunRecord(*row) for row in rows), None)


def latest(select: Select, series: Series, statuses: Iterable[Status]) -> RunRecord | None:
    rows = select(
        f"{_RECORDS} WHERE view = :view AND variables = :variables AND collection IS :collection"
        " AND status IN (SELECT value FROM json_each(:statuses)) ORDER BY number DESC LIMIT 1",
        **series._asdict(),
        statuses=json.dumps(list(statuses)),
    )
    return RunRecord(*rows[0]) if rows else None


def has_only_been_empty(select: Select, series: Series) -> bool:
    """Whether the view has had rows, but never in this series, and nobody accepted that."""
    rows = select(
        "SELECT DISTINCT variables = :variables AND collection IS :collection FROM runs"
        " WHERE view = :view AND (row_count > 0 OR status = 'accepted')",
        **series._asdict(),
    )
    return rows == [(0,)]


def profiles(select: Select, record: RunRecord) -> dict[str, Any]:
    [(frame,)] = select("SELECT profiles FROM runs WHERE id = :id", id=record.id)
    try:
        return dict(json.loads(zstandard.decompress(frame)))
    except (zstandard.ZstdError, MemoryError):
        raise StoreError(
            f"the counts of a run of {record.view!r} are damaged: "
            "restore a backup, or remove the view and save it again"
        ) from None


def insert(
    connection: sqlite3.Connection,
    record: RunRecord,
    counts: dict[str, Any],
    frames: Iterable[run_frames.Frame],
) -> RunRecord:
    [(number,)] = connection.execute(
        "SELECT coalesce(max(number), 0) + 1 FROM runs WHERE view = ?", (record.view,)
    )
    values = record._asdict() | {"id": None, "number": number, "profiles": _packed(counts)}
    [(run,)] = connection.execute(
        f"INSERT INTO runs ({', '.join(values)}) VALUES (:{', :'.join(values)}) RETURNING id",
        values,
    )
    run_frames.insert(connection, run, frames)
    return record._replace(number=number, id=run)


def replace_profiles(connection: sqlite3.Connection, run: int, counts: dict[str, Any]) -> None:
    connection.execute("UPDATE runs SET profiles = ? WHERE id = ?", (_packed(counts), run))


def _packed(counts: dict[str, Any]) -> bytes:
    return zstandard.ZstdCompressor(write_checksum=True).compress(json.dumps(counts).encode())


def erase_rows(connection: sqlite3.Connection, until: int, collection: str | None) -> int:
    """The counts stay, so the checks go on. Problems lose their samples, which quote the rows."""
    erased = connection.execute(
        "UPDATE runs SET has_rows = 0, problems ="
        " (SELECT json_group_array(json_remove(value, '$.samples')) FROM json_each(problems))"
        " WHERE has_rows AND time <= ?1"
        # A run over all collections may hold anything of this one.
        " AND (?2 IS NULL OR collection IS NULL OR collection = ?2) RETURNING id",
        (until, collection),
    ).fetchall()
    run_frames.erase(connection, [run for (run,) in erased])
    return len(erased)


def last_version(select: Select) -> int:
    return int(select("SELECT coalesce(max(number), 0) FROM versions")[0][0])


def pages_changed_since(select: Select, version: int, host: str | None, count: int) -> list[str]:
    """The URLs of pages that were replaced, added or removed after that version; new ones last."""
    rows = select(
        "SELECT url FROM versions AS later JOIN pages ON page = id WHERE number > :version"
        " AND (:collection IS NULL OR collection = :collection)"
        " AND (:host IS NULL OR instr(url, '://' || :host || '/')) GROUP BY url"
        " ORDER BY NOT EXISTS (SELECT 1 FROM versions WHERE page = id AND number <= :version),"
        " min(number) LIMIT :count",
        version=version,
        host=host,
        count=count,
    )
    return [url for (url,) in rows]


def is_checked_since(select: Select, collection: str | None, time: int) -> bool:
    """Whether any page of the collection was fetched or confirmed after that time."""
    rows = select(
        "SELECT 1 FROM pages JOIN versions ON page = id"
        " WHERE collection = :name AND checked > :time LIMIT 1",
        name=collection,
        time=time,
    )
    return bool(rows)


def stored_hosts(select: Select, hosts: Iterable[str]) -> set[str]:
    """Those of the hosts that the database has, or had, a page of."""
    rows = select(
        "SELECT host.value FROM json_each(:hosts) AS host, json_each(:schemes) AS scheme"
        " WHERE EXISTS (SELECT 1 FROM pages WHERE url >= scheme.value || host.value || '/'"
        " AND url < scheme.value || host.value || '0')",
        hosts=json.dumps(list(hosts)),
        schemes='["http://", "https://"]',
    )
    return {host for (host,) in rows}


def first_hosts(select: Select, count: int) -> set[str]:
    """Up to so many of the hosts that the database has, or had, a page of."""
    hosts: set[str] = set()
    after = "http://"
    while len(hosts) < count:
        [(url,)] = select(
            "SELECT min(url) FROM pages WHERE url >= :after AND url < 'https:0'"
            " AND (url GLOB 'http://*' OR url GLOB 'https://*')",
            after=after,
        )
        if url is None:
            break
        hosts.add(host_of(url))
        # "0" follows "/", so this skips the rest of the host's pages.
        after = f"{origin_of(url)}0"
    return hosts


def count_stored(select: Select, urls: Iterable[str]) -> int:
    """How many of these are the URLs of current pages."""
    [(count,)] = select(
        "SELECT count(DISTINCT url) FROM pages JOIN versions ON page = id"
        f" WHERE url IN (SELECT value FROM json_each(:urls)) AND {CURRENT}",
        urls=json.dumps(list(urls)),
    )
    return int(count)

"""A read as of an erased time is refused, and any other is right."""

import random
import sqlite3
from contextlib import closing, suppress

import pytest

from pagebase import NotFoundError, PagebaseError
from pagebase.store.catalog import frames, schema
from pagebase.store.catalog.file import CATALOG
from tests.loading import paragraphs, put

URL = "http://site.test/"


@pytest.fixture
def compacted(db):
    put(db, URL + "same", "same", at="2024-01-01")
    put(db, URL, "january", at="2024-01-01")
    put(db, URL, "june", at="2024-06-01")
    put(db, URL, "other", at="2024-01-01", collection="other")
    db.compact(drop_before="2024-07-01")
    return db


def test_every_read_is_refused(compacted, tmp_path):
    db, then = compacted, {"as_of": "2024-01-31"}
    db.view_save("all", "//p ! map { 'text': string(.) }")
    (file := tmp_path / "rows.csv").write_text("kept")
    reads = [
        lambda: db.list(**then),
        lambda: db.get(URL, **then),
        lambda: db.dump(tmp_path / "dump", **then),
        lambda: db.query("//p", **then),
        lambda: db.query("collection('pages')//p", collection="other", **then),
        lambda: db.view_run("all", **then),
        lambda: db.export("all", file, **then),
    ]
    for read in reads:
        with pytest.raises(PagebaseError, match=r"erased.*'pages' before 2024-06-01T00:00:00Z"):
            read()
    assert file.read_text() == "kept"


def test_whole_times_and_collections_stay_readable(compacted):
    compacted.compact(drop_before="2023-01-01")
    assert paragraphs(compacted, as_of="2024-06-01T00:00") == ["same", "june", "other"]
    assert paragraphs(compacted, as_of="2024-01-31", collection="other") == ["other"]


def as_format_3(db):
    """Moves the pages into a catalog that never recorded what it erased."""
    with db._store.catalog.writing() as connection:
        for (version,) in connection.execute("SELECT version FROM deltas").fetchall():
            frames.insert(connection, version, frames.whole_frame(connection, version))
    db.close()
    newer = (db.path / CATALOG).rename(db.path.parent / "newer.sqlite")
    with closing(sqlite3.connect(db.path / CATALOG, isolation_level=None)) as catalog:
        catalog.executescript("".join(schema.MIGRATIONS[:3]))
        catalog.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        catalog.execute("PRAGMA user_version = 3")
        catalog.execute("ATTACH ? AS newer", (str(newer),))
        for table in ("sqlite_sequence", "collections", "pages", "versions", "frames", "segments"):
            names = ", ".join(row[1] for row in catalog.execute(f"PRAGMA main.table_info({table})"))
            catalog.execute(f"INSERT INTO main.{table} SELECT {names} FROM newer.{table}")


def test_format_3_tells_from_its_gaps(compacted):
    as_format_3(compacted)
    with pytest.raises(NotFoundError, match="erased"):
        compacted.list(as_of="2024-01-31")
    assert paragraphs(compacted, as_of="2024-06-01") == ["same", "june", "other"]


def test_format_3_without_gaps_keeps_every_time(db):
    put(db, URL, "january", at="2024-01-01")
    put(db, URL, "june", at="2024-06-01")
    as_format_3(db)
    assert paragraphs(db, as_of="2024-01-31") == ["january"]
    assert paragraphs(db, as_of="2020-01-01") == []


@pytest.mark.parametrize("is_format_3", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_no_time_gives_other_pages_than_before(db, seed, is_format_3):
    rng = random.Random(seed)
    days = [f"2024-01-{day:02}" for day in range(1, 13)]
    for day in rng.sample(days, 9):
        put(db, f"{URL}{rng.randrange(4)}", day, at=day)
    if seed % 2:
        db.remove(db.list().rows()[0]["url"])
    before = {day: paragraphs(db, as_of=day) for day in [*days, "2999-01-01"]}
    limit = rng.choice(days) if seed % 3 else "2999-01-01"
    db.compact(drop_before=limit)
    if is_format_3:
        as_format_3(db)
    after = {}
    for day in before:
        with suppress(NotFoundError):
            after[day] = paragraphs(db, as_of=day)
    assert after.items() <= before.items()
    assert all(day in after for day in before if day >= ("2999" if is_format_3 else limit))

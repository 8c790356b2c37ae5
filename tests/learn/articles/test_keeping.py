"""The method, the command and pb:articles, and the extracts that they keep."""

import csv
import datetime
import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from pagebase.errors import NotFoundError, QueryTimeoutError
from tests.learn.articles.support import add, bodies, page, paragraphs
from tests.loading import file_system_state, respecting_permissions, run

CREDITS = "<p>By Ann Lee | March 5, 2024</p>"


@pytest.fixture
def news(db):
    add(db, "courier.example/bridge", page("The bridge", paragraphs(1), above=CREDITS))
    add(db, "courier.example/ferry", page("The ferry", paragraphs(2)))
    return db


def catalog(database, statement):
    with closing(sqlite3.connect(database.path / "pagebase.sqlite")) as connection, connection:
        return connection.execute(statement).fetchall()


def add_many(database, count):
    folder = database.path.parent / "many"
    folder.mkdir()
    for n in range(count):
        (folder / f"{n:03}.html").write_text(page(f"Story {n}", paragraphs(n)))
    database.add(folder, base_url="https://courier.example/")


def test_rows(news, tmp_path):
    (tmp_path / "feed.xml").write_text(f"<?xml version='1.0'?><rss><p>{paragraphs(3)[0]}</p></rss>")
    news.add(tmp_path / "feed.xml")
    add(news, "courier.example/empty", "<!doctype html><title>Empty</title>")
    assert news.articles().rows() == [
        {
            "url": "https://courier.example/bridge",
            "title": "The bridge",
            "date": datetime.date(2024, 3, 5),
            "author": "Ann Lee",
            "body": "\n".join(paragraphs(1)),
        },
        {
            "url": "https://courier.example/ferry",
            "title": "The ferry",
            "date": None,
            "author": None,
            "body": "\n".join(paragraphs(2)),
        },
    ]


@pytest.mark.parametrize("engine", ["auto", "saxon"])
def test_a_query_reads_them(news, engine):
    query = "pb:articles('pages')[?date > xs:date('2024-01-01')]?author"
    assert list(news.query(query, engine=engine)) == ["Ann Lee"]


def test_an_unknown_collection_is_an_error(news):
    with pytest.raises(NotFoundError, match="'pages'"):
        news.articles(collection="nwes")


def test_a_second_call_writes_nothing(news):
    first = bodies(news)
    state = catalog(news, "SELECT generation, (SELECT count(*) FROM derived) FROM state")
    assert bodies(news) == first
    assert catalog(news, "SELECT generation, 2 FROM state") == state


@pytest.mark.parametrize("change", ["method = 'older'", "value = substr(value, 1, 40)"])
def test_an_outdated_or_damaged_extract_is_made_again(news, change):
    first, kept = bodies(news), catalog(news, "SELECT * FROM derived")
    catalog(news, f"UPDATE derived SET {change}")
    assert bodies(news) == first
    assert catalog(news, "SELECT * FROM derived") == kept


def test_compact_erases_an_extract_with_its_version(news):
    news.articles()
    add(news, "courier.example/ferry", page("The ferry", paragraphs(3)))
    assert bodies(news)["courier.example/ferry"] == paragraphs(3)
    news.compact(drop_history=True)
    assert catalog(news, "SELECT version FROM derived") == [(1,), (3,)]


def test_a_read_only_database(news):
    news.close()
    for path in [news.path, *news.path.rglob("*")]:
        path.chmod(0o555)
    before = file_system_state(news.path)
    answer = run("articles", news.path, "--format", "jsonl", prelude=respecting_permissions())
    assert file_system_state(news.path) == before
    found = [json.loads(line)["body"].split("\n") for line in answer.stdout.splitlines()]
    assert found == [paragraphs(1), paragraphs(2)]


def test_many_pages_are_read_by_workers_in_order_and_within_the_time_limit(db):
    add_many(db, 150)
    with pytest.raises(QueryTimeoutError):
        db.query("count(pb:articles('pages'))", timeout=0.05)
    assert list(bodies(db).values()) == [paragraphs(n) for n in range(150)]


def test_no_socket_is_opened(news):
    add(news, "courier.example/link", "<!doctype html>http://127.0.0.1:9/story")
    script = (
        "import sys, pagebase\n"
        "def hook(event, _):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo'): print(event)\n"
        "sys.addaudithook(hook)\n"
        "print(len(pagebase.Database(sys.argv[1]).articles()))"
    )
    ran = subprocess.run([sys.executable, "-c", script, news.path], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("3\n", "")


def test_the_command(news):
    ran = run("articles", news.path, "--format", "csv")
    [bridge, _] = csv.DictReader(io.StringIO(ran.stdout.decode()))
    assert (bridge["date"], bridge["body"]) == ("2024-03-05", "\n".join(paragraphs(1)))
    assert ran.stderr == ""

import secrets

import pytest

from pagebase import Database
from pagebase.confinement import Confinement
from pagebase.errors import UsageError
from pagebase.ingest.sources import basex


@pytest.fixture
def source(address, server):
    name = f"books{secrets.token_hex(4)}"
    documents = "<b>a <i>é</i> <i>&#13;c</i></b>, <p><div/></p>, <x/>, <y/>"
    paths = "'shelf/a b#.xml', 'shelf/page.html', 'twice.xml', 'twice.xml'"
    server.ask(f"db:create($name, ({documents}), ({paths}))", name=name)
    return f"{address}/{name}"


def pages(db):
    return db.query("collection() ! (pb:url(), serialize(.))").items


def test_a_database_is_loaded_as_it_is(db, source, monkeypatch):
    monkeypatch.setattr(basex, "_NODES_PER_REQUEST", 5)
    assert db.add(source, base_url="http://a.test/").added == 4
    assert pages(db) == [
        *("http://a.test/shelf/a%20b%23.xml", "<b>a <i>é</i><i>&#xD;c</i></b>"),
        *("http://a.test/shelf/page.html", "<p><div/></p>"),
        *("http://a.test/twice.xml", "<x/>"),
        *("http://a.test/twice.xml?copy=2", "<y/>"),
    ]
    assert db.add(source, base_url="http://a.test/").unchanged == 4


def test_a_part_is_loaded_under_the_servers_address(db, source, address):
    assert db.add(f"{source}/shelf", match="html$").added == 1
    url = source.replace("admin@", "") + "/shelf/page.html"
    assert db.query(f"pb:url(doc('{url}'))").items == [url]


def test_what_cannot_be_loaded_is_named(db, source, address):
    wrong = source.replace("admin@", "admin:hunter2@")
    report = db.add(
        f"{address}/none", f"{source}/none", str(address), wrong, "basex://u:hunter/2@h"
    )
    causes = "no such database", "no such path", "name the database", "refused the user", "write a"
    assert all(cause in str(failure) for cause, failure in zip(causes, report.failed, strict=True))
    assert "hunter" not in str(report)
    with pytest.raises(UsageError, match="--base-url does"):
        db.add(source, url="http://a.test/")


def test_a_confined_database_does_not_log_in(db, source):
    with Database(db.path, confinement=Confinement()) as confined:
        assert "owner's password" in str(confined.add(source).failed[0])

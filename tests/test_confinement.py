import pytest

from pagebase import Database, PagebaseError, QueryError
from pagebase.confinement import Confinement
from tests import sites

STYLESHEET = """<xsl:stylesheet xmlns:xsl="http://www.w3.org/1999/XSL/Transform" version="3.0">
{}</xsl:stylesheet>"""


def test_no_path_of_a_confined_database_reads_a_module(db, tmp_path):
    (tmp_path / "m.xqm").write_text("module namespace m = 'm'; declare variable $m:x := 1;")
    (tmp_path / "m.xsl").write_text(STYLESHEET.format(""))
    query = f"import module namespace m = 'm' at '{tmp_path}/m.xqm'; $m:x"
    stylesheet = STYLESHEET.format(f'<xsl:import href="{tmp_path}/m.xsl"/>')
    db.create()
    db.view_save("query", query)
    db.view_save("stylesheet", stylesheet)
    assert db.query(query).items == [1]

    confinement = Confinement(allows_private_network=True)
    with Database(db.path, confinement=confinement) as confined, sites.serving() as site:
        site.routes["/"] = "<p>start</p>"
        for attempt in (
            lambda: confined.query(query),
            lambda: confined.query("pb:view('query')"),
            lambda: confined.view_run("query"),
            lambda: confined.view_run("stylesheet"),
            lambda: confined.view_save("other", query),
            lambda: confined.view_save("other", stylesheet),
            lambda: confined.crawl(site.url, keep=query, delay=0),
        ):
            with pytest.raises(QueryError, match="cannot import a module"):
                attempt()


def test_a_confined_database_reads_no_vocabulary_or_table_from_a_file(db, tmp_path):
    (words := tmp_path / "words.toml").write_text("[name]\nlabels = ['Name']\n")
    (table := tmp_path / "table.csv").write_text("name\nSencha\n")
    db.create()
    with Database(db.path, confinement=Confinement()) as confined:
        for attempt in (
            lambda: confined.records("https://shop.example/", vocabulary=words),
            lambda: confined.extract(words),
            lambda: confined.query(f"pb:extract('{words}')"),
            lambda: confined.match(table, on="name"),
        ):
            with pytest.raises(PagebaseError, match="files cannot be read here"):
                attempt()

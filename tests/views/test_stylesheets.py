import re

import pytest

from pagebase.errors import ChecksFailedError, QueryError, QueryTimeoutError
from pagebase.query.running import fallback


def stylesheet(body, top="", prolog=""):
    return f"""{prolog}<xsl:stylesheet version="3.0" expand-text="yes"
      xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:pb="urn:pagebase:functions"
      xmlns:xs="http://www.w3.org/2001/XMLSchema" exclude-result-prefixes="#all">{top}
      <xsl:template match="/">
        {body}
      </xsl:template>
    </xsl:stylesheet>"""


def test_runs_on_each_page_with_checks(db, shop, monkeypatch):
    monkeypatch.setattr(fallback, "ROWS_PER_RUN", 20)
    row = "<row url='{pb:url(.)}'><name>{$mark}{$name}</name><price>{//span}</price></row>"
    top = "<xsl:param name='mark' select='0'/><xsl:variable name='name' select='pb:text(//h1)'/>"
    saved = db.view_save("v", stylesheet(row, top), key="url")
    assert (saved.language, saved.parameters) == ("xslt", ("mark",))
    run = db.view_run("v", variables={"mark": "é"})
    assert "parts" in run.plan
    assert run.rows()[3] == {"url": shop.url(3), "name": "éOolong north", "price": "$6.50"}
    assert db.query("pb:view('v')[1]/name/string()").items == ["0Sencha north"]
    shop.redesign()
    with pytest.raises(ChecksFailedError, match="'price' fell"):
        db.view_run("v", variables={"mark": "é"})


def test_is_compiled_once_by_each_worker(db, shop, monkeypatch, capsys):
    monkeypatch.setattr(fallback, "ROWS_PER_RUN", 1)
    shop.stock(range(10))
    top = """<xsl:variable name="s" static="yes" select="trace(1, 'compiling')"/>"""
    db.view_save("v", stylesheet("<r>{$s}</r>", top))
    parts, workers = re.search(r"(\d+) parts, on (\d+)", db.view_run("v").plan).groups()
    assert int(parts) >= 10
    assert capsys.readouterr().err.count("compiling") < int(workers) + 1


def test_a_query_cannot_borrow_the_workers_transform(db, shop):
    db.view_save("v", stylesheet("<r/>"))
    db.view_run("v")
    name = "$Q{urn:pagebase:host:values}transform"
    with pytest.raises(QueryError, match="XPDY0002"):
        db.query(f"declare variable {name} external; exists({name})", engine="saxon")


def test_the_standard_functions_give_the_pages_url(db, shop):
    row = "<r a='{document-uri(/)}' b='{base-uri()}'>"
    row += "<c><xsl:value-of select='base-uri(//h1)'/></c></r>"
    db.view_save("v", stylesheet(row))
    assert db.view_run("v").rows()[0] == dict.fromkeys("abc", shop.url(0))


def test_maps_keep_their_types_and_a_collection_narrows(db, shop):
    shop.stock([5], "south", collection="south")
    row = """<xsl:sequence select="map { 'z': pb:number(//span), 'a': 1 }"/>"""
    db.view_save("v", stylesheet(row), collection="south")
    assert db.view_run("v").dumps("jsonl") == '{"z": 8.5, "a": 1}\n'


def test_runs_on_another_views_rows(db, shop):
    db.view_save("total", stylesheet("<total>{sum(results/row/price)}</total>"), on="prices")
    assert db.view_run("total").dumps() == "<total>20</total>\n"
    shop.redesign()
    with pytest.raises(ChecksFailedError, match="prices: the column 'price'"):
        db.view_run("total")


def test_errors_have_their_line_and_page(db, shop):
    with pytest.raises(QueryError, match="XPST0003") as caught:
        db.view_save("v", stylesheet("<a>{1 +}</a>", prolog="<?xml version='1.0'?>\n"))
    assert caught.value.position.line == 6
    with pytest.raises(QueryError, match="not well-formed"):
        db.view_save("v", stylesheet("<a>"))
    db.view_save("v", stylesheet("<a>{xs:integer(//h1[contains(., 'Assam')])}</a>"))
    with pytest.raises(QueryError, match="FORG0001") as caught:
        db.view_run("v")
    assert (caught.value.position.line, caught.value.page) == (5, shop.url(1))


def test_a_time_limit_stops_it(db, shop):
    db.view_save("v", stylesheet("<xsl:apply-templates select='.'/>"))
    with pytest.raises(QueryTimeoutError):
        db.view_run("v", timeout=0.3)


def test_access_is_closed(db, shop, tmp_path, monkeypatch):
    monkeypatch.setenv("OWN_SETTING", "private")
    file = tmp_path / "own.xml"
    file.write_text("<a>private</a>")
    uri, out = file.as_uri(), tmp_path / "out.xml"
    entity = f"<!DOCTYPE a [<!ENTITY e SYSTEM '{uri}'>]>"
    default = "<!DOCTYPE a [<!ATTLIST xsl:value-of select CDATA 'transform(map{})'>]>"
    refused = [
        stylesheet(f"{{doc('{uri}')}}"),
        stylesheet(f"{{unparsed-text('{uri}')}}"),
        stylesheet(f"{{collection('{tmp_path.as_uri()}')}}"),
        stylesheet(f"<xsl:result-document href='{out.as_uri()}'>x</xsl:result-document>"),
        stylesheet("", f"<xsl:include href='{uri}'/>"),
        stylesheet("&e;", prolog=entity),
    ]
    needs_permission = [
        stylesheet("<xsl:value-of/>", prolog=default),
        stylesheet("{trans<!-- -->&#102;orm (map{})}"),
        stylesheet("<a b='{function-lookup#2}'/>"),
        stylesheet("<xsl:evaluate xpath='1'/>"),
        stylesheet("<xsl:value-of _select='1'/>"),
        stylesheet(f"<a xmlns:s='http://saxon.sf.net/'>{{s:doc('{uri}', map{{}})}}</a>"),
    ]
    for text in refused + needs_permission:
        with pytest.raises(
            QueryError, match="allow-external" if text in needs_permission else None
        ):
            db.view_save("v", text)
            db.view_run("v")
    assert not out.exists()
    db.view_save("v", stylesheet("<a>{environment-variable('OWN_SETTING')}</a>"))
    assert "private" not in db.view_run("v").dumps()
    db.view_save("open", refused[0])
    assert db.view_run("open", allow_external=True).dumps("text").split() == ["private"] * 4

"""JSON, CSV and PDF through `add` and queries."""

import bz2
import gzip
import io
import json
import random
import sys
import zipfile

import pytest
from lxml import etree

from pagebase import QueryError
from pagebase.ingest import batch, cleaning
from pagebase.ingest.archives.data_records import data_records
from pagebase.ingest.archives.records import Splitter
from pagebase.ingest.cleaning import clean
from pagebase.ingest.cleaning.sniffing import Reading
from pagebase.xml_names import key_name
from tests.ingest.cleaning.test_data import SEMICOLONS, pdf
from tests.test_json_trees import exactly, random_json

ITEMS = '{"items": [{"name": "Cup", "price": 19.90}, {"name": "1<x", "price": 25}], "tags": []}'
FILES = {
    "a.json": ITEMS.encode(),
    "b.csv": b"name,url\nJar,https://a.test/1\n",
    "c.jsonl.gz": gzip.compress(b'{"log": {"name": "Pot"}}\n{"log": "https://a.test/"}'),
    "d.pdf": pdf([(600, "Terms")]).encode(),
}


def written(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize("packed", [False, True])
def test_a_folder_or_an_archive(db, tmp_path, packed):
    source = written(tmp_path / "files", FILES)
    if packed:
        with zipfile.ZipFile(source := tmp_path / "files.zip", "w") as archive:
            for name, content in FILES.items():
                archive.writestr(name, content)
    assert db.add(source).failed == ()
    assert [row["kind"] for row in db.list()] == ["json", "csv", "json", "pdf"]
    found = db.query("(/json/items[price > 20]/name | /csv/row/name | //log/name | //p) ! string()")
    assert list(found) == ["1<x", "Jar", "Pot", "Terms"]
    assert db.add(source).unchanged == 4


def test_compressed_files_in_a_folder(db, tmp_path):
    files = {"a.pdf.gz": gzip.compress(FILES["d.pdf"]), "b.geojson.bz2": bz2.compress(b"[1]")}
    db.add(written(tmp_path / "files", files))
    assert [row["kind"] for row in db.list()] == ["pdf", "json"]


def test_without_the_extra_a_pdf_is_skipped_unless_it_is_named(db, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    folder = written(tmp_path / "files", FILES)
    assert sum(db.add(folder).skipped.values()) == 1
    assert "pagebase[pdf]" in db.add(folder / "d.pdf").failed[0].cause


def test_standard_input(db, monkeypatch):
    for text in (ITEMS, SEMICOLONS):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        db.add("-")
    assert [row["kind"] for row in db.list()] == ["json", "csv"]


def test_data_that_was_stored_as_html_is_read_again(db, tmp_path, monkeypatch):
    files = {"a.json": ITEMS.encode(), "b.csv": SEMICOLONS.encode("cp1252")}
    folder = written(tmp_path / "files", files)
    with monkeypatch.context() as earlier:
        for module in (batch, cleaning):
            earlier.setattr(module, "data_reading", lambda *_: None)
        db.add(folder)
    assert [row["kind"] for row in db.list()] == ["html", "html"]
    assert db.add(folder).changed == 2
    assert [row["kind"] for row in db.list()] == ["json", "csv"]


def test_stored_trees_give_equal_json_on_both_engines(db, tmp_path):
    rng = random.Random(3)
    texts = [random_json(rng) for _ in range(200)]
    texts += (
        json.dumps(dict.fromkeys(map(chr, range(128)), "1\n")),
        "[" * 500 + "]" * 500,
        '{"a":' * 500 + "1" + "}" * 500,
    )
    db.add(written(tmp_path / "files", {f"{n:03}.json": it.encode() for n, it in enumerate(texts)}))
    query = "collection() ! pb:json(.)"
    back, by_saxon = (list(db.query(query, engine=it)) for it in ("columns", "saxon"))
    assert back == by_saxon
    assert list(map(exactly, back[:-2])) == list(map(exactly, texts[:-2]))
    assert back[-2:] == texts[-2:]


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_json_doc_reads_a_stored_page(db, tmp_path, engine):
    db.add(written(tmp_path / "files", FILES), base_url="http://a.test/")
    query = """json-doc("http://a.test/a.json") ! (?items?2?name, ?items?1?price,
        array:size(?tags)),
        json-doc("http://a.test/c.jsonl.gz", map {})?1?log?name, json-doc(())"""
    assert list(db.query(query, engine=engine)) == ["1<x", 19.9, 0, "Pot"]
    query = "('http://a.test/a.json' ! (json-doc#1(.), json-doc(?)(.)))?items?1?name"
    assert list(db.query(query)) == ["Cup", "Cup"]
    with pytest.raises(QueryError, match=r"b\.csv is not JSON"):
        db.query("json-doc('http://a.test/b.csv')")


@pytest.mark.parametrize(
    ("name", "element", "text"),
    [
        ("a.json", "items", '{"n": 2, "items": [{"name": "Thé"}, {"name": "Café crème"}]}'),
        ("a.json", "item", '[{"name": "Thé"}, {"name": "Café crème"}]'),
        ("a.jsonl", "item", '{"name": "Thé"}\n{"name": "Café crème"}\n'),
        ("a.csv", "row", "Drinks\r\nname;price\r\nThé;1\r\nCafé crème;2"),
    ],
)
@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_split(db, tmp_path, name, element, text, codec):
    file = written(tmp_path, {name: text.encode(codec)}) / name
    assert db.add(file, split=element).added == 2
    assert list(db.query(f"/*/{element}/name/string()")) == ["Thé", "Café crème"]
    assert element in db.add(file, split="other").failed[0].cause


def test_split_names_the_line_of_a_fault(db, tmp_path):
    file = written(tmp_path, {"a.json": b"[\n" + b'{"a": "%s"},\n' % (b"x" * 10**5) * 9 + b"{]"})
    assert "line 11, column 2" in db.add(file / "a.json", split="item").failed[0].cause


def test_records_are_those_of_the_whole_tree_wherever_the_chunks_end():
    rng = random.Random(4)
    for _ in range(300):
        content = f'{{"a": 1234567.125e10, "b": {random_json(rng)}}}'.encode()
        name, size = rng.choice(["a", key_name("b")]), rng.randint(1, 9)
        chunks = (content[start : start + size] for start in range(0, len(content), size))
        root = etree.fromstring(clean(content).xml)
        expected = root.xpath(f"//{name}[not(ancestor::{name})]")
        if expected:
            records = map(etree.fromstring, data_records(chunks, Reading.JSON, name))
            assert [[*it.itertext()] for it in records] == [[*it.itertext()] for it in expected]


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_no_key_hides_its_text_and_values_stand_apart(db, tmp_path, engine):
    files = {
        "a.json": b'{"b": "pale", "style": "ale", "head": {"n": [1, 2]}}',
        "b.html": b"<b>x</b>y",
    }
    db.add(written(tmp_path / "files", files))
    query = "(collection(), //style, //style/text(), /json/head) ! pb:text(.)"
    assert list(db.query(query, engine=engine)) == ["pale ale 1 2", "xy", "ale", "ale", "1 2"]
    assert list(db.query("count(//*[pb:text(.) = 'ale'])", engine=engine)) == [1]
    assert len(db.search("ale").rows()) == 1


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_a_number_of_json_is_never_ambiguous(db, tmp_path, engine):
    db.add(written(tmp_path / "files", {"a.json": b'[1.299, 1.5e3, "1.299", null]'}))
    found = db.query("/json/item ! pb:number(., 'de') ! string()", engine=engine)
    assert list(found) == ["1.299", "1500", "1299"]
    assert list(db.query("pb:number(/json/item[1]) * 1000", engine=engine)) == [1299]


def test_a_dump_to_warc_gives_the_same_trees(db, tmp_path):
    folder = written(tmp_path / "files", {"a.jsonl": b"{}\n", "b.csv": "a\nč".encode("cp1250")})
    db.add(folder, encoding="windows-1250", base_url="http://a.test/")
    db.dump(tmp_path / "a.warc.gz")
    db.add(tmp_path / "a.warc.gz", collection="again")
    first, again = (list(db.query("/*", collection=it).items) for it in ("pages", "again"))
    assert first == again


@pytest.mark.parametrize(
    ("name", "text", "element", "path", "last"),
    [
        ("a.json", '{"a": [{"b": [{}, %s]}]}', "b", "/json/a/b", "?a?1?b?1"),
        ("a.json", "[[], %s]", "item", "/json/item", "?1"),
        ("a.jsonl", '{"b": {}}\n{"b": %s}', "b", "/json/item/b", "?1?b"),
    ],
)
def test_a_record_is_read_as_the_whole_file_is(db, tmp_path, name, text, element, path, last):
    record = '{"price":1.299,"size":2}'
    db.add(written(tmp_path, {name: (text % record).encode()}) / name, split=element)
    query = f"""{path}[price] ! (
        pb:json(.), pb:text(.), string(pb:number(price)), json-doc(pb:url(.)){last}?size
    )"""
    assert list(db.query(query)) == [record, "1.299 2", "1.299", 2]


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_rows_have_the_columns_of_the_file(db, tmp_path, engine):
    files = {
        "a.csv": b"Unit price,2024,_AT_x\n1,2,3\n",
        "a.json": b'{"items": [{"@id": 1, "size": {"a": 1, "b": 2}}]}',
        "a.html": b"<table><tr><td><b>un</b><i>it</i>",
    }
    db.add(written(tmp_path / "files", files))
    for query, row in {
        "/csv/row": {"Unit price": "1", "2024": "2", "_AT_x": "3"},
        "/csv/row ! <r><a_U0020_b>{string(*[1])}</a_U0020_b></r>": {"a b": "1"},
        "/json/items": {"@id": "1", "size": "1 2"},
        "//tr": {"td": "unit"},
    }.items():
        assert db.query(query, engine=engine).rows() == [row]


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("a.json", b'[{"price": 25}, {"price": null}]', "number(price) > 20"),
        ("a.csv", b"name,price\nCup,25\nPot,\n", "number(price) > 20"),
        ("a.csv", b"name;price\nCup;25\nPot;2,50\n", "pb:number(price) > 20"),
    ],
)
def test_a_value_that_is_no_number_has_its_remedy_named(db, tmp_path, name, content, remedy):
    db.add(written(tmp_path, {name: content}) / name)
    with pytest.raises(QueryError) as caught:
        list(db.query("/*/*[price > 20]"))
    assert f" {remedy}" in str(caught.value)
    assert list(db.query(f"/*/*[{remedy}]/price/string()")) == ["25"]


@pytest.mark.parametrize("content", [b'{"a": 1}\r{"a": 2}\r', b'[\n{"a": 1},\n{"a": 2}\n]'])
def test_json_lines_as_other_programs_save_them(content):
    root = etree.fromstring(clean(content, name="a.jsonl").xml)
    assert root.xpath("/json/item/a/text()") == ["1", "2"]
    assert len(list(data_records(iter([content]), Reading.JSON_LINES, "item"))) == 2


@pytest.mark.parametrize(("encoding", "name"), [("windows-1252", "Käse"), ("shift_jis", "東京")])
def test_split_gives_records_before_it_has_read_a_whole_file(tmp_path, encoding, name):
    stream = io.BytesIO(("a;b\n" + f"{name};{name * 200}\n" * 3000).encode(encoding))
    records = Splitter("row", encoding, lambda _: False, tmp_path).records(
        stream, "a:a.csv", "a.csv"
    )
    first = next(records).body
    assert stream.read(1)
    assert f"<a>{name}</a>" in first.decode()


@pytest.mark.parametrize(
    ("name", "text", "path"),
    [
        ("a.json", '{"items": [{"id": "a", "unit price": 1.50}]}', "/json/items"),
        ("a.csv", "id,unit price\na,1.50\n", "/csv/row"),
    ],
)
def test_a_diff_names_the_changed_value(db, tmp_path, name, text, path):
    for version in (text, text.replace("1.50", "1.75")):
        db.add(written(tmp_path, {name: version.encode()}) / name)
        db.view_save("prices", path, key="id")
        db.view_run("prices")
    [row] = db.view_diff("prices").rows()
    assert (row["column"], row["old"], row["new"]) == ("unit price", "1.50", "1.75")

import gzip
import random

import pytest
from lxml import etree

from pagebase import UsageError
from pagebase.ingest.archives import records
from tests.loading import run

URL = "https://site.test/dump.xml"


def split(db, tmp_path, content, element="r", **options):
    (file := tmp_path / "dump.xml").write_bytes(content)
    return db.add(file, split=element, url=URL, **options)


def texts(db):
    return list(db.query("collection() ! string()"))


def test_a_first_load_that_fails_says_what_it_kept(db, tmp_path):
    [failure] = split(db, tmp_path, b"<all><r>1</r><r>2</r><r>").failed
    assert ("in part, up to record 2" in failure.cause, texts(db)) == (True, ["1", "2"])
    [failure] = split(db, tmp_path, b"<all><r>3</r><r>").failed
    assert ("in part" in failure.cause, texts(db)) == (False, ["1", "2"])


def test_each_record_is_a_document_with_its_namespaces_and_entities(db, tmp_path):
    content = b"""<!DOCTYPE all SYSTEM "missing.dtd" [<!ENTITY me "Me">]>
        <all xmlns="urn:a" xmlns:x="urn:x"><head/><r x:k="1">&me;<r>&uuml;</r></r>tail
        <group><x:r>2</x:r></group></all>"""
    assert split(db, tmp_path, gzip.compress(content)).added == 2
    assert [row["url"] for row in db.list()] == [f"{URL}?record=1", f"{URL}?record=2"]
    assert list(db.query("/Q{urn:a}r[@Q{urn:x}k = 1]/string()")) == ["Meü"]
    assert split(db, tmp_path, content).unchanged == 2


@pytest.mark.parametrize(
    ("declared", "codec", "options"),
    [
        ("UTF-8", "utf-8-sig", {}),
        ("UTF-16", "utf-16", {}),
        ("UTF-16", "utf-8", {}),
        ("gb2312", "gbk", {}),
        ("ISO-2022-JP", "iso2022_jp", {}),
        ("UTF-8", "shift_jis", {"encoding": "shift_jis"}),
    ],
)
def test_encodings(db, tmp_path, monkeypatch, declared, codec, options):
    monkeypatch.setattr(records, "_CHUNK_BYTES", 61)
    content = f'<?xml version="1.0" encoding="{declared}"?><all>{"<r>七日本</r>" * 50}</all>'
    assert split(db, tmp_path, content.encode(codec), **options).failed == ()
    assert texts(db) == ["七日本"] * 50


def test_random_trees_split_as_xpath_says_wherever_the_chunks_end(db, tmp_path, monkeypatch):
    rng = random.Random(3)

    def element(depth):
        name = rng.choice("rabb")
        children = "".join(element(depth + 1) for _ in range(rng.randint(0, 4 - depth)))
        return f"<{name}>{rng.random():.3}{children}<!--c-->t</{name}>x"

    for number in range(15):
        monkeypatch.setattr(records, "_CHUNK_BYTES", rng.randint(5, 90))
        content = f"<b>{element(0)}{element(0)}<r/></b>".encode()
        split(db, tmp_path, content, collection=str(number))
        found = etree.fromstring(content).xpath("//r[not(ancestor::r)]")
        assert list(db.query(f"collection('{number}') ! string()")) == [
            record.xpath("string()") for record in found
        ]


def test_what_was_passed_is_dropped_from_memory(monkeypatch):
    monkeypatch.setattr(records, "_CHUNK_BYTES", 100)
    chunks = iter([b"<all><group>", *[b"<other>x</other>" * 5] * 500, b"<r/>", b"</group></all>"])
    splitter = records.Splitter("r", None, bool, None)
    sizes = [it.xpath("count(//*)") for it in splitter._elements(chunks)]
    assert sizes == [4]


@pytest.mark.parametrize(
    ("content", "added", "cause"),
    [
        (b"<all><r>1</r>\n<r>2</x></all>", 1, "not well-formed at line 2"),
        (b"<all><r>1</r><r>2", 1, "not well-formed"),
        (b"<all><item/></all>", 0, "no element r to split at; it starts with all, item"),
        (b'<!DOCTYPE a SYSTEM "a"><a><r>1</r><r>ab&lost;</r><r/></a>', 1, "declare it"),
        (b"<all><r>1</r><r>ab<x:y/></r><r/></all>", 1, "prefix x"),
        (b"", 0, "it is empty"),
        (b"<all><r>" + b"<i/>" * 600 + b"</r></all>", 0, "give --split an element inside"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_keeps_the_records_before_the_fault(
    db, tmp_path, monkeypatch, content, added, cause
):
    monkeypatch.setattr(records, "MAX_PAGE_BYTES", 1000)
    monkeypatch.setattr(records, "_CHUNK_BYTES", 7)
    report = split(db, tmp_path, content)
    assert (report.added, cause in report.failed[0].cause) == (added, True)


def test_no_external_entity_is_read(db, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hunter2")
    content = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><a><r>&e;</r></a>'
    report = split(db, tmp_path, content.encode())
    assert (report.added, len(report.failed)) == (0, 1)


def test_standard_input_and_wrong_usage(db):
    result = run("add", db.path, "-", "--split", "r", "--url", URL, input=b"<a><r/><r/></a>")
    assert result.stderr == "2 pages added\n"
    for source, element in (("-", "r"), (URL, "r"), ("a.xml", "//r")):
        with pytest.raises(UsageError):
            db.add(source, split=element)


def listing(letters):
    return f"<all>{''.join(f'<r>{it}</r>' for it in letters)}</all>".encode()


def test_a_files_records_replace_all_its_earlier_ones(db, tmp_path):
    split(db, tmp_path, listing("abcdefghijkl"), at="2024-01-01")
    db.add(tmp_path / "dump.xml", split="r", url=URL + "2", at="2024-02-01")
    report = split(db, tmp_path, listing("cd"))
    assert (report.changed, len(report.removed), texts(db)[12:]) == (2, 10, ["c", "d"])
    assert len(db.list(as_of="2024-01-02")) == 12


def test_dated_files_may_be_split_in_any_order(db, tmp_path):
    rng = random.Random(5)
    for collection in map(str, range(8)):
        days = {f"2024-01-0{day}": rng.choices("ab", k=rng.randint(1, 4)) for day in range(1, 6)}
        for day in rng.sample(list(days), len(days)):
            split(db, tmp_path, listing(days[day]), at=day, collection=collection)
        for day, letters in days.items():
            found = db.query(f"collection('{collection}') ! string()", as_of=day)
            assert sorted(found) == sorted(letters)


@pytest.mark.parametrize(
    "broken", [listing("cd" * 40)[:-9], gzip.compress(listing("cd" * 40))[:-4], b"", b"<all/>"]
)
def test_a_split_that_fails_leaves_the_earlier_records(db, tmp_path, monkeypatch, broken):
    monkeypatch.setattr(records, "_CHUNK_BYTES", 7)
    split(db, tmp_path, listing("abcd"))
    assert split(db, tmp_path, broken).failed
    assert texts(db) == list("abcd")


def test_a_guessed_encoding_is_named(db, tmp_path):
    report = split(db, tmp_path, listing(["Le café est déjà très chaud"]).decode().encode("cp1252"))
    assert list(report.guessed_encodings.values()) == ["windows-1252"]
    assert texts(db) == ["Le café est déjà très chaud"]

"""No part of a page, and no answer to another request, takes a page's place."""

import base64
import gzip
import io
import json
import random
import stat
import tarfile
import zipfile
import zlib

import brotli
import pytest
import zstandard

from pagebase.ingest.archives import warc_records
from tests.ingest.archives.test_archives import (
    BASE,
    MHTML,
    chunked,
    har_entry,
    record,
    saved,
    tarred,
    urls,
    zipped,
)
from tests.loading import indexed, paragraphs

GOOD = record("a", 1, b"<p>good</p>")
NEW = b"<p>new</p>" + b"".join(b"<i>%d</i>" % n for n in range(300))
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"
CODERS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": brotli.compress,
    "zstd": zstandard.compress,
}


def raw(kind, block, day=2, path="a", **headers):
    headers = {"Type": kind, "Target-URI": BASE + path, "Date": f"2024-03-0{day}"} | headers
    lines = "".join(f"WARC-{name.replace('_', '-')}: {it}\r\n" for name, it in headers.items())
    return f"WARC/1.1\r\n{lines}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def request(method, body="", **headers):
    return raw("request", f"{method} /a HTTP/1.1\r\nHost: x\r\n\r\n{body}".encode(), **headers)


def load(db, tmp_path, *records):
    return db.add(saved(tmp_path, "a.warc", b"".join(records)))


@pytest.mark.parametrize(
    "blank", [b"", b" \r\n\t", b"\xef\xbb\xbf\n", "\r\n".encode("utf-16"), bytes(4096)], ids=len
)
@pytest.mark.parametrize("form", ["file", "gzip", "zip", "tar"])
def test_a_blank_file_neither_replaces_a_page_nor_becomes_one(db, tmp_path, blank, form):
    (folder := tmp_path / "site").mkdir()
    db.add(saved(folder, "a.html", b"<p>good"), base_url=BASE)
    files = dict.fromkeys(("a.html", "b.html"), gzip.compress(blank) if form == "gzip" else blank)
    if form in ("zip", "tar"):
        files = {"all": zipped(files) if form == "zip" else tarred(files)}
    report = db.add([saved(folder, *it) for it in files.items()], base_url=BASE)
    assert [failure.cause for failure in report.failed] == ["it is empty"] * 2
    assert paragraphs(db, history=True) == ["good"]


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize("coding", ["identity", *CODERS])
def test_a_body_loads_only_if_it_is_whole(db, tmp_path, coding, is_chunked):
    body = CODERS.get(coding, bytes)(NEW)
    framing = "Transfer-Encoding: chunked" if is_chunked else f"Content-Length: {len(body)}"
    http = f"Content-Encoding: {coding}\r\n{framing}\r\n"
    body = chunked(body) if is_chunked else body
    end = len(body) - 2 * is_chunked
    cuts = [1, 2, 3, end - 1, end - 3, *random.Random(1).sample(range(4, end), 20)]
    report = load(db, tmp_path, GOOD, *(record("a", 2, body[:cut], http=http) for cut in cuts))
    assert (len(report.failed), indexed(db)) == (len(cuts), ["good"])
    assert load(db, tmp_path, record("a", 2, body, http=http)).changed == 1
    assert db.get(BASE + "a", raw=True) == NEW


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (record("a", 2, NEW, status=202), "status 202"),
        (record("a", 2, NEW, status=206), "status 206"),
        (record("a", 2, status=103), "status 103"),
        (record("a", 2, b"\r\n"), "saved without a body"),
        (record("a", 2, http="Content-Length: 50\r\n"), "saved without a body"),
        (raw("response", HEAD[:-3]), "saved without a body"),
        (request("HEAD") + record("a", 2), "answering HEAD"),
        (record("a", 2, NEW) + request("OPTIONS"), "answering OPTIONS"),
        (record("a", 2, NEW, Truncated="disconnect"), "truncated by the archiver"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_answers_that_are_no_page_are_counted(db, tmp_path, answer, reason):
    report = load(db, tmp_path, GOOD, answer)
    assert (report.skipped, report.failed, indexed(db)) == ({reason: 1}, (), ["good"])


def test_interim_answers_are_passed_over(db, tmp_path):
    interim = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </s>\r\n\r\n"
    load(db, tmp_path, raw("response", interim + HEAD + NEW))
    assert db.get(BASE + "a", raw=True) == NEW


@pytest.mark.parametrize("request_first", [True, False])
@pytest.mark.parametrize("link", ["none", "from request", "from response", "apart"])
def test_each_post_is_a_page_of_its_own(db, tmp_path, request_first, link):
    pairs = []
    for n, (method, word) in enumerate([("GET", ""), ("POST", "x"), ("POST", "y"), ("GET", "")]):
        asked, answered = {"Record_ID": f"<q{n}>"}, {"Record_ID": f"<a{n}>"}
        if link == "from request":
            asked["Concurrent_To"] = f"<a{n}>"
        elif link != "none":
            answered["Concurrent_To"] = f"<q{n}>"
        page = f"<p>{word or 'form'}</p>".encode()
        pair = [request(method, word, **asked), raw("response", HEAD + page, **answered)]
        pairs.append(pair if request_first else pair[::-1])
    records = [
        it for group in (zip(*pairs, strict=True) if link == "apart" else pairs) for it in group
    ]
    load(db, tmp_path, *records)
    assert paragraphs(db, history=True) == ["form", "x", "y"]
    assert [url.partition("=")[0] for url in urls(db)[1:]] == [f"{BASE}a?pagebase-post"] * 2
    assert load(db, tmp_path, *records).unchanged == 4


def test_a_post_is_remembered_until_its_answer_comes(db, tmp_path, monkeypatch):
    monkeypatch.setattr(warc_records, "_MOST_WAITING", 3)
    late = raw("response", HEAD + NEW, Concurrent_To="<q>")
    load(db, tmp_path, request("POST", Record_ID="<q>"), *[record("b", 1, b"<p>b")] * 9, GOOD, late)
    assert indexed(db) == ["b", "good", "new"]


def test_a_response_without_a_request_does_not_take_the_next_one(db, tmp_path):
    load(db, tmp_path, GOOD, request("POST"), raw("response", HEAD + NEW))
    assert (indexed(db), urls(db)[0]) == (["good", "new"], BASE + "a")


@pytest.mark.parametrize("order", ["123", "312", "12", "13", "23", "1"])
def test_segments_are_joined_across_files_or_refused(db, tmp_path, order):
    block, origin = HEAD + NEW, {"Segment_Origin_ID": "<1>"}
    total = {"Segment_Total_Length": len(block)}
    segments = {
        "1": raw("response", block[:60], Record_ID="<1>", Segment_Number=1),
        "2": raw("continuation", block[60:99], Segment_Number=2, **origin),
        "3": raw("continuation", block[99:], Segment_Number=3, **origin, **total),
    }
    load(db, tmp_path, GOOD)
    report = db.add([saved(tmp_path, f"{it}.warc", segments[it]) for it in order])
    is_whole = len(order) == 3
    assert db.get(BASE + "a", raw=True) == (NEW if is_whole else b"<p>good</p>")
    assert ["segment" in it.cause for it in report.failed] == ([] if is_whole else [True])


def test_a_revisit_of_a_refused_capture_does_not_take_an_older_one(db, tmp_path):
    cut = record("a", 2, NEW, http="Content-Length: 99999\r\n")
    place = {"Refers_To_Target_URI": BASE + "a", "Refers_To_Date": "2024-03-02T10:00:00Z"}
    report = load(db, tmp_path, GOOD, cut, record("b", 3, kind="revisit", **place))
    assert (urls(db), sum(report.skipped.values())) == ([BASE + "a"], 1)


@pytest.mark.parametrize("dictionary_form", [None, bytes, zstandard.compress])
def test_a_zstd_warc_with_its_dictionary_or_without(db, tmp_path, dictionary_form):
    records = [record(str(n), 1, b"<p>%d</p>" % n + NEW[10:]) for n in range(40)]
    start, dictionary = b"", None
    if dictionary_form:
        dictionary = zstandard.train_dictionary(2048, records)
        stored = dictionary_form(dictionary.as_bytes())
        start = b"\x5d\x2a\x4d\x18" + len(stored).to_bytes(4, "little") + stored
    frames = map(zstandard.ZstdCompressor(dict_data=dictionary).compress, records)
    content = start + b"\x50\x2a\x4d\x18\2\0\0\0hi".join(frames)
    (folder := tmp_path / "crawl").mkdir()
    saved(folder, "a.warc.zst", content[:-9])
    report = db.add(folder)
    assert (report.added, "cut off" in report.failed[0].cause) == (39, True)
    saved(folder, "a.warc.zst", content)
    assert (db.add(folder).failed, indexed(db)) == ((), [str(n) for n in range(40)])


def test_a_compressed_frame_that_fails_its_checksum_gives_no_page(db, tmp_path):
    def spoilt(content):
        return gzip.compress(content, 0).replace(b"<p>new", b"<p>NEW")

    assert load(db, tmp_path, gzip.compress(GOOD), spoilt(record("a", 2, NEW))).failed
    assert db.add(saved(tmp_path, "a.tgz", spoilt(tarred({"a.html": NEW})))).failed
    assert indexed(db) == ["good"]


@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress, lambda it: tarred({"a": it})])
def test_a_packed_page_that_is_cut_anywhere_is_refused(db, tmp_path, pack):
    page = b"<html>" + NEW
    whole = pack(page)
    end = whole.index(page) + len(page) if page in whole else len(whole)
    cuts = [end - 1, *random.Random(2).sample(range(end // 2, end), 20)]
    report = db.add([saved(tmp_path, f"{cut}.html.gz", whole[:cut]) for cut in cuts])
    assert (report.added, len(report.failed) >= len(set(cuts))) == (0, True)


@pytest.mark.parametrize("damage", [b"x" * 512, bytes(512)])
def test_a_damaged_tar_header_is_not_taken_for_the_end(db, tmp_path, damage):
    content = bytearray(tarred({"a.html": b"<p>a", "b.html": b"<p>b"}))
    content[1024:1536] = damage
    report = db.add(saved(tmp_path, "a.tar", content))
    assert (indexed(db), "damaged" in report.failed[0].cause) == (["a"], True)


def test_links_and_repeated_names_in_archives(db, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        link = zipfile.ZipInfo("link.html")
        link.external_attr = stat.S_IFLNK << 16
        archive.writestr(link, "a.html")
        archive.writestr("a.html", "<p>old")
        archive.writestr("./a.html", "<p>new")
    report = db.add(tmp_path / "a.zip")
    assert (indexed(db), report.skipped) == (["new"], {"a link in an archive": 1})
    with tarfile.open(tar := saved(tmp_path, "a.tar", tarred({"a.html": b"<p>1"})), "a") as archive:
        entry = tarfile.TarInfo("a.html")
        entry.size = 4
        archive.addfile(entry, io.BytesIO(b"<p>2"))
    assert "earlier file of this name" in db.add(tar).failed[0].cause


def test_a_har_gives_only_whole_answers(db, tmp_path):
    def entry(text="<p>bad", method="GET", response=(), **content):
        made = har_entry("a", text, **content)
        made["request"]["method"] = method
        made["response"].update(response)
        return made

    encoded = base64.b64encode(NEW).decode()
    refused = [
        entry(size=5000),
        entry(response={"headers": [{"name": "Content-Length", "value": "5000"}]}),
        entry(response={"_error": "net::ERR_INCOMPLETE_CHUNKED_ENCODING"}),
        entry(encoded[:400], encoding="base64", size=len(NEW)),
        entry(encoded[:401], encoding="base64"),
        entry(base64.b64encode(gzip.compress(NEW)[:-9]).decode(), encoding="base64"),
    ]
    skipped = [entry(method="HEAD"), entry(status=202), entry(status=206), entry(" \n")]
    har = {"log": {"entries": [entry("<p>good", size=7), *refused, *skipped]}}
    report = db.add(saved(tmp_path, "a.har", json.dumps(har).encode()))
    assert (len(report.failed), sum(report.skipped.values()), indexed(db)) == (6, 4, ["good"])


def test_a_frame_does_not_replace_its_page_in_mhtml(db, tmp_path):
    db.add(saved(tmp_path, "a.mht", MHTML.replace(b"cid:frame", b"https://site.test/a")))
    assert (indexed(db), urls(db)) == (["café", "frame"], [BASE + "a", BASE + "a?part=3"])
    cut = MHTML.replace(b"quoted-printable", b"base64").replace(b"caf=C3", b"c")
    assert db.add(saved(tmp_path, "a.mht", cut)).failed
    assert indexed(db)[0] == "café"


def test_encoding_mends_the_captures_of_an_archive_that_is_added_again(db, tmp_path):
    page = b"<p>Only \xa35</p>"
    first = record("a", 1, page, Record_ID="<1>")
    records = [first, record("a", 2, page), record("a", 3, kind="revisit", Refers_To="<1>")]
    assert list(load(db, tmp_path, *records).guessed_encodings) == [f"{tmp_path}/a.warc, {BASE}a"]
    db.add(tmp_path / "a.warc", encoding="windows-1251")
    assert [indexed(db, as_of=f"2024-03-0{day}") for day in (1, 2, 3)] == [["Only Ј5"]] * 3

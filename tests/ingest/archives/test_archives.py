import base64
import gzip
import hashlib
import io
import json
import random
import subprocess
import tarfile
import zipfile
from datetime import UTC, datetime

import pytest

from tests.loading import indexed, paragraphs, run
from tests.sites import links, redirect, require_program, serving

BASE = "https://site.test/"
FILES = {"b/é.HTM": b"<p>b</p>", "a.html": b"<p>a</p>", "logo.png": b"PNG", "._a.html": b"\0"}


def urls(db):
    return [row["url"] for row in db.list()]


def saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    return tmp_path / name


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression=""):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in sorted(files.items()):
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def record(path, day, body=b"", status=200, http="", kind="response", **headers):
    types = "" if "Content-Type" in http else "Content-Type: text/html\r\n"
    block = f"HTTP/1.1 {status} X\r\n{types}{http}\r\n".encode() + body
    headers = {
        "Type": kind,
        "Target-URI": BASE + path,
        "Date": f"2024-03-{day:02}T10:00:00Z",
    } | headers
    lines = "".join(f"WARC-{name.replace('_', '-')}: {it}\r\n" for name, it in headers.items())
    return f"WARC/1.1\r\n{lines}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def sha1(body):
    return "sha1:" + base64.b32encode(hashlib.sha1(body).digest()).decode()


def chunked(body):
    return b"".join(b"%x\r\n%s\r\n" % (len(it), it) for it in (body[:3], body[3:], b""))


def har_entry(path, text, status=200, mime="text/html; charset=gbk", post=None, **content):
    return {
        "startedDateTime": "2024-03-05T11:00:00.5+01:00",
        "request": {"url": BASE + path, "method": "POST" if post else "GET", "postData": post},
        "response": {"status": status, "content": {"mimeType": mime, "text": text, **content}},
    }


MHTML = b"""From: <Saved by Blink>\r
Date: Tue, 5 Mar 2024 11:00:00 +0100\r
MIME-Version: 1.0\r
Content-Type: multipart/related;\r
\ttype="text/html"; boundary="cut"\r
\r
--cut\r
Content-Type: text/html\r
Content-Transfer-Encoding: quoted-printable\r
Content-Location: https://site.test/a\r
\r
<p class=3D"k">caf=C3=\r
=A9</p>\r
--cut\r
Content-Type: text/css\r
\r
p {}\r
--cut\r
Content-Type: text/html\r
Content-Location: cid:frame\r
\r
<p>frame</p>\r
--cut--\r
"""


@pytest.mark.parametrize("compression", ["zip", "", "gz", "bz2", "xz"])
def test_zip_and_tar_give_their_pages_like_a_folder(db, tmp_path, compression):
    content = zipped(FILES) if compression == "zip" else tarred(FILES, compression)
    archive = saved(tmp_path, "SITE.BIN", content)
    report = db.add(archive, base_url=BASE)
    assert (urls(db), indexed(db)) == ([BASE + "a.html", BASE + "b/%C3%A9.HTM"], ["a", "b"])
    assert (report.skipped, report.failed) == ({"not HTML or XML": 2}, ())
    assert db.add(archive, base_url=BASE).unchanged == 2
    db.add(archive, match="a.html$")
    assert urls(db)[2:] == [f"{archive.as_uri()}/a.html"]
    assert "--url names one page" in db.add(archive, url=BASE).failed[0].cause


def test_a_member_cannot_leave_its_archive_and_a_bad_one_spoils_no_other(db, tmp_path):
    files = {
        "../../up.html": b"<p>up</p>",
        "bad.html.gz": b"\x1f\x8bxx",
        "z.xml.gz": gzip.compress(b"<z/>"),
    }
    report = db.add(saved(tmp_path, "a.zip", zipped(files)), base_url=BASE)
    assert urls(db) == [BASE + "up.html", BASE + "z.xml.gz"]
    assert [it.source for it in report.failed] == [f"{tmp_path}/a.zip/bad.html.gz"]


def test_compressed_pages_and_captures_in_a_folder_and_on_standard_input(db, tmp_path):
    (folder := tmp_path / "site").mkdir()
    saved(folder, "a.html.GZ", gzip.compress(b"<p>a</p>"))
    saved(folder, "b.warc.gz", warc := gzip.compress(record("b", 1, b"<p>b</p>")))
    saved(folder, "download.zip", zipped(FILES))
    assert (db.add(folder).skipped, indexed(db)) == ({"not HTML or XML": 1}, ["a", "b"])
    assert "1 unchanged" in run("add", db.path, "-", input=warc).stderr
    assert "file of its own" in run("add", db.path, "-", input=zipped(FILES)).stderr


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_warc_gives_its_successful_pages_decoded(db, tmp_path, pack):
    both = "Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n"
    records = [
        record("a", 1, b"<p>A</p>", Payload_Digest=sha1(b"<p>A</p>")),
        record("a", 2, chunked(gzip.compress(b"<p>B</p>")), http=both),
        record("a", 3, kind="revisit", Payload_Digest=sha1(b"<p>A</p>")),
        record("copy", 4, kind="revisit", Payload_Digest=sha1(b"<p>A</p>")),
        record("lost", 4, kind="revisit", Payload_Digest=sha1(b"other")),
        record("decoded", 1, b"<p>C</p>", http=both),
        record("decoded", 1, b"<p>D</p>"),
        record("logo", 1, b"PNG", http="Content-Type: image/png\r\n"),
        record("old", 1, status=301),
        record("missing", 1, b"<p>404", status=404),
        record("cut", 1, b"<p>cu", Truncated="length"),
    ]
    warc = saved(tmp_path, "a.warc", b"".join(map(pack, records)))
    report = db.add(warc)
    assert report.failed == ()
    assert report.skipped == {
        "not HTML or XML": 1,
        "status 301": 1,
        "status 404": 1,
        "truncated by the archiver": 1,
        "revisiting a capture that is not stored": 1,
    }
    assert paragraphs(db, history=True) == list("ABCDAA")
    assert (indexed(db), indexed(db, as_of="2024-03-02")) == (list("DAA"), list("BD"))
    assert db.add(warc).unchanged == 6
    assert len(db.list(history=True)) == 6


def test_a_revisit_finds_its_capture_in_an_earlier_load_or_is_counted(db, tmp_path):
    db.add(saved(tmp_path, "1.warc", record("a", 1, b"<p>A</p>")))
    place = {"Refers_To_Target_URI": BASE + "a", "Refers_To_Date": "2024-03-01T10:00:00Z"}
    revisits = [
        record("a", 2, kind="revisit", Payload_Digest=sha1(b"<p>A</p>")),
        record("a", 3, kind="revisit", Payload_Digest=sha1(b"<p>never stored")),
        record("b", 3, kind="revisit", **place),
    ]
    report = db.add(saved(tmp_path, "2.warc", b"".join(revisits)))
    assert (report.unchanged, report.added, sum(report.skipped.values())) == (1, 1, 1)
    assert [row["checked"].day for row in db.list()] == [2, 3]


def test_a_warc_written_by_wget(db, tmp_path):
    require_program("wget")
    coded = {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}
    with serving() as site:
        site.routes |= {
            "/": "<p>home</p>" + links("old", "missing", "logo", "packed"),
            "/old": redirect("/new"),
            "/new": "<p>new</p>",
            "/logo": (200, {"Content-Type": "image/png"}, "PNG"),
            "/packed": (200, coded, gzip.compress(b"<p>packed</p>")),
        }
        wget = ["wget", "-q", "-r", "--no-proxy", "--delete-after", site.url + "/"]
        subprocess.run([*wget, "--warc-file=1", "--warc-cdx"], cwd=tmp_path)
        subprocess.run([*wget, "--warc-file=2", "--warc-dedup=1.cdx"], cwd=tmp_path)
    now = datetime.now(UTC)
    report = db.add(tmp_path / "1.warc.gz", tmp_path / "2.warc.gz")
    assert (indexed(db), report.unchanged, report.failed) == (["home", "new", "packed"], 3, ())
    assert {"status 302", "status 404", "not HTML or XML"} <= set(report.skipped)
    assert all(row["fetched"] < now and not row["fetched"].microsecond for row in db.list())


def test_a_har(db, tmp_path):
    entries = [
        har_entry("a", "<meta charset=gbk><p>中</p>"),
        har_entry("b", base64.b64encode("<p>文</p>".encode("gbk")).decode(), encoding="base64"),
        *(har_entry("find", f"<p>{word}</p>", post={"text": word}) for word in "xy"),
        har_entry("api", '{"p": "1<x"}', mime="application/json"),
        har_entry("script", "{}", mime="text/javascript"),
        har_entry("empty", None),
        har_entry("missing", "<p>404", status=404),
        {"request": 1},
    ]
    har = saved(tmp_path, "a.har", json.dumps({"log": {"entries": entries}}).encode("utf-8-sig"))
    report = db.add(har)
    assert indexed(db) == ["中", "文", "x", "y", "1<x"]
    assert (sum(report.skipped.values()), len(report.failed)) == (3, 1)
    assert db.list().rows()[0]["fetched"] == datetime(2024, 3, 5, 10, 0, 0, 500000, UTC)
    assert db.add(har).unchanged == 5


def test_mhtml(db, tmp_path):
    file = saved(tmp_path, "page.MHT", MHTML)
    db.add(file)
    assert (indexed(db), urls(db)) == (["café", "frame"], [BASE + "a", f"{file.as_uri()}?part=3"])
    assert db.list().rows()[0]["fetched"] == datetime(2024, 3, 5, 10, tzinfo=UTC)


WARC = record("a", 1, b"<p>whole</p>") + record("b", 1, b"<p>" + b"long " * 400 + b"</p>")
ARCHIVES = {
    "a.warc": WARC,
    "a.warc.gz": gzip.compress(WARC, mtime=0),
    "a.zip": zipped(FILES),
    "a.tar": tarred(FILES).rstrip(b"\0"),
    "a.tar.xz": tarred(FILES, "xz"),
    "a.mhtml": MHTML,
    "a.har": json.dumps({"log": {"entries": [har_entry("a", "<p>a")]}}).encode(),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_that_is_cut_off_is_reported_and_gives_no_half_page(db, tmp_path, name):
    assert db.add(saved(tmp_path, name, ARCHIVES[name][:-60])).failed
    assert not any(text.startswith("long") for text in indexed(db) if len(db.list()))


@pytest.mark.parametrize("name", ARCHIVES)
def test_random_damage_is_never_a_crash(db, tmp_path, name):
    rng, files = random.Random(name), []
    for number in range(150):
        content = bytearray(ARCHIVES[name])
        for _ in range(rng.randint(1, 3)):
            content[rng.randrange(len(content))] = rng.randrange(256)
        files.append(saved(tmp_path, f"{number}{name}", content))
    assert db.add(files).failed
    assert db.check().problems == ()


def test_a_damaged_file_in_a_zip_does_not_cost_the_rest(db, tmp_path):
    file = tmp_path / "site.zip"
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.html", "<p>spoilt")
        archive.writestr("b.html", "<p>sound")
    file.write_bytes(file.read_bytes().replace(b"spoilt", b"SPOILT"))
    [failure] = db.add(file).failed
    assert (failure.source, indexed(db)) == (f"{file}/a.html", ["sound"])


@pytest.mark.parametrize(("size", "headers"), [(2 << 20, 1), (512, 20_000)])
def test_a_tar_of_endless_headers_is_refused(db, tmp_path, size, headers):
    long_name = tarfile.TarInfo("x")
    long_name.type, long_name.size = tarfile.GNUTYPE_LONGNAME, size
    start = (long_name.tobuf(tarfile.USTAR_FORMAT) + bytes(size)) * headers
    file = tmp_path / "site.tar"
    file.write_bytes(start + tarfile.TarInfo("a.html").tobuf() + bytes(1024))
    [failure] = db.add(file).failed
    assert "damaged" in failure.cause

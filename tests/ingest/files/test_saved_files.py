"""Assets and files from archives and folders, and back into them."""

import base64
import gzip
import io
import json
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing
from email.message import EmailMessage

import pytest
from warcio.archiveiterator import ArchiveIterator

from pagebase import Database, NotFoundError, StoreError
from pagebase.ingest.file_types import dimensions
from pagebase.store.dump_names import Names
from tests.ingest.files.samples import FONT, files_of, pdf, picture, served
from tests.sites import redirect, require_program

PNG = picture(30, 20)
SITE = "https://site.test"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def contents(db, **view):
    return {url: db.get(url, raw=True, **view) for url in files_of(db, **view)}


def test_what_wget_saves_keeps_its_urls_and_its_files(db, site, other, tmp_path):
    require_program("wget")
    site.routes |= {
        "/a.html": f"""<html><link rel=stylesheet href="s.css?v=1"><script src=a.js></script>
            <img src="{other.url}/caf%C3%A9 1.png"><a href="list?p=2&q=a">x</a><a href=r.pdf>""",
        "/list?p=2&q=a": "<html>list",
        "/s.css?v=1": served("p {}", "text/css", **{"Transfer-Encoding": "chunked"}),
        "/a.js": served("1", "text/javascript"),
        "/r.pdf": served(pdf("Report"), "application/pdf"),
    }
    other.routes["/caf%C3%A9%201.png"] = served(PNG, "image/png")
    command = ["wget", "-q", "--no-proxy", "-rpH", "-P", "mirror", "--warc-file=all"]
    subprocess.run([*command, f"{site.url}/a.html"], cwd=tmp_path, check=True)
    expected = {
        f"{site.url}/s.css?v=1": b"p {}",
        f"{site.url}/r.pdf": pdf("Report"),
        f"{other.url}/caf%C3%A9%201.png": PNG,
    }
    packed = shutil.make_archive(tmp_path / "mirror", "zip", tmp_path / "mirror")
    for name in ("mirror", "all.warc.gz", packed):
        view = {"collection": name}
        assert not db.add(tmp_path / name, base_url="http://", **view).failed
        assert not files_of(db, **view)
        assert not db.add(tmp_path / name, base_url="http://", assets=True, **view).failed
        assert contents(db, **view) == expected
        pages = {row["url"].removeprefix(site.url) for row in db.list(**view)}
        assert pages == {"/a.html", "/list?p=2&q=a", "/r.pdf"}
        again = db.add(tmp_path / name, base_url="http://", assets=True, **view)
        assert (again.unchanged, again.files.unchanged) == (3, 3)


def test_a_page_saved_complete_brings_its_folder_and_nothing_else(db, tmp_path):
    page = """<link rel=stylesheet href="./My page_files/css"><img src="My%20page_files/a.png?x=1">
        <img src=../out.png><link rel=stylesheet href=notes.txt><link rel=stylesheet href=key>"""
    saved = {"My page.html": page, "notes.txt": "p {}", "key": "secret", "other.png": PNG}
    saved |= {"My page_files/css": "p { src: url(f) }", "My page_files/f": FONT, "../out.png": PNG}
    folder = write(tmp_path / "saved", saved | {"My page_files/a.png": PNG, ".env": "secret"})
    db.add(folder / "My page.html", url=f"{SITE}/p/1", assets=True)
    found = files_of(db, f"{SITE}/p/My%20page_files/")
    types = {"css": "text/css", "a.png?x=1": "image/png", "f": "font/woff2"}
    assert {name: row["type"] for name, row in found.items()} == types

    assert db.add(folder, collection="all", assets=True).files.added == 6
    version = db.list(collection="all")[0]["version"]
    assert db.asset(f"{folder.as_uri()}/My page_files/a.png?x=1", version).content == PNG
    (folder / "other.png").unlink()
    removed = db.add(folder, collection="all", prune=True).files.removed
    assert removed == (f"{folder.as_uri()}/other.png",)


def test_a_pdf_whose_text_cannot_be_read_is_still_a_file(db, tmp_path):
    report = db.add(write(tmp_path / "in", {"a.pdf": "%PDF-1.4 odd", "b.pdf": ""}), assets=True)
    assert (report.added, report.files.added) == (0, 1)
    assert [it.cause for it in report.failed] == ["it is empty"]


def test_har_and_mhtml(db, tmp_path):
    def entry(name, type, text, **more):
        response = {"status": 200, "content": {"mimeType": type, "text": text, **more}}
        request = {"url": f"{SITE}/{name}"}
        return {"startedDateTime": "2024-03-05T10:00:00Z", "request": request, "response": response}

    entries = [
        entry("a.png", "image/png", base64.b64encode(PNG).decode(), encoding="base64"),
        entry("spoilt.png", "image/png", PNG.decode("latin-1")),
        entry("a.css", "text/css; charset=latin1", "/* é */"),
        entry("a.js", "text/javascript", "1"),
    ]
    message = EmailMessage()
    message.add_related(b"<p>", "text", "html", headers=[f"Content-Location: {SITE}/p/"])
    message.add_related(b"p {}", "text", "css", headers=["Content-Location: cid:css-1@mhtml.blink"])
    message.add_related(PNG, "image", "png", headers=["Content-Location: b.png"])
    saved = {"a.har": json.dumps({"log": {"entries": entries}}), "a.mhtml": message.as_bytes()}
    assert not db.add(write(tmp_path / "saved", saved), assets=True).failed
    assert contents(db) == {
        f"{SITE}/a.png": PNG,
        f"{SITE}/a.css": "/* é */".encode(),
        "cid:css-1@mhtml.blink": b"p {}",
        f"{SITE}/p/b.png": PNG,
    }


def record(kind, name, block, day=1, **headers):
    fields = {"Type": kind, "Target-URI": f"{SITE}/{name}", "Date": f"2024-03-0{day}T00:00:00Z"}
    lines = "".join(f"WARC-{name}: {value}\r\n" for name, value in (fields | headers).items())
    return f"WARC/1.0\r\n{lines}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def test_a_warc_gives_only_whole_files_and_resolves_revisits(db, tmp_path):
    head = b"HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n%s\r\n\r\n"
    zipped, digest = head % b"Content-Encoding: gzip", {"Payload-Digest": "sha1:A"}
    records = [
        record("response", "a", zipped + gzip.compress(PNG), **digest),
        record("response", "decoded", zipped + PNG),
        record("response", "a", zipped + gzip.compress(PNG)[:-9], 2),
        record("response", "a", head % b"Content-Length: 9999" + PNG[:30], 3),
        record("response", "a", head % b"Transfer-Encoding: chunked" + b"99\r\nabc", 4),
        record("revisit", "again", zipped, 5, **digest),
        record("response", "cut", head % b"X: y" + PNG)[:-30],
    ]
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    assert len(db.add(tmp_path / "a.warc", assets=True).failed) == 4
    assert contents(db) == {f"{SITE}/{name}": PNG for name in ("a", "decoded", "again")}


def test_a_dumped_warc_is_valid_and_gives_the_same_database(db, tmp_path):
    saved = {"a.html": "<p>café", "b.xml": "<b/>", "a.png": PNG, "r.pdf": pdf("R"), "empty.bin": ""}
    folder = write(tmp_path / "saved", saved)
    db.add(folder, assets=True)
    db.add(folder, base_url=SITE, assets=True, at="2024-03-05T10:00:00.123456")
    (tmp_path / "greek.html").write_bytes("<p>α".encode("iso-8859-7"))
    db.add(tmp_path / "greek.html", encoding="iso-8859-7")
    target = tmp_path / "all.warc.gz"
    assert db.dump(target) == 11
    for each in ArchiveIterator(io.BytesIO(target.read_bytes()), check_digests=True):
        each.content_stream().read()
        assert each.digest_checker.passed
    with Database(tmp_path / "copy.pb") as copy:
        assert not copy.add(target, assets=True).failed
        assert contents(copy) == contents(db)
        query = "collection() ! (pb:url(.), pb:fetched(.), serialize(.))"
        assert list(copy.query(query)) == list(db.query(query))


def test_history_does_not_depend_on_the_order_of_loading(tmp_path):
    chance = random.Random(1)
    for trial in range(4):
        days = [(f"2024-03-0{day}", chance.choice([b"\0\0a", b"\0\0b"])) for day in range(1, 8)]
        with Database(tmp_path / f"{trial}.pb") as db:
            for day, content in chance.sample(days, len(days)) * 2:
                db.add(write(tmp_path / "in", {"f": content}), base_url=SITE, assets=True, at=day)
            assert [(day, db.get(f"{SITE}/f", raw=True, as_of=day)) for day, _ in days] == days


def test_equal_bytes_are_stored_once_and_upkeep_covers_them(db, tmp_path):
    noise = random.Random(1).randbytes(1_500_000)
    db.add(
        write(tmp_path / "in", {f"{n}.bin": noise for n in range(4)}), base_url=SITE, assets=True
    )
    assert db.compact().bytes_after < len(noise) * 1.4
    assert db.backup(tmp_path / "copy.pb").files == 4
    assert db.remove(f"{SITE}/0.bin") + db.remove(match="[12].bin") == 3
    with pytest.raises(NotFoundError, match="was removed"):
        db.get(f"{SITE}/0.bin", raw=True)
    assert db.compact(drop_history=True).erased_versions == 3
    assert (contents(db), db.check().problems) == ({f"{SITE}/3.bin": noise}, ())
    db.remove(match=".")
    db.compact(drop_history=True)
    assert not any(noise[:50] in it.read_bytes() for it in db.path.iterdir() if it.is_file())

    with closing(sqlite3.connect(tmp_path / "copy.pb/pagebase.sqlite")) as catalog, catalog:
        catalog.execute("UPDATE blob_pieces SET frame = substr(frame, 1, 99) WHERE number = 1")
    with Database(tmp_path / "copy.pb") as copy:
        assert len(copy.check().problems) == 4
        with pytest.raises(StoreError, match="is damaged"):
            copy.dump(tmp_path / "out", files=True)


def test_dumped_files_are_named_by_host_and_path(db, tmp_path):
    folder = write(tmp_path / "in", {"site.test/a/b.png": PNG, "site.test/get.php?id=1": PNG})
    db.add(folder, base_url="https://", assets=True)
    out = tmp_path / "out"
    assert db.dump(out, files=True) == 2
    written = {str(it.relative_to(out)): it.read_bytes() for it in out.rglob("*.png")}
    assert written == {"site.test/a/b.png": PNG, "site.test/get-id_1.png": PNG}


def test_no_name_leaves_the_target_or_meets_another(tmp_path):
    chance, names = random.Random(1), Names()
    parts = [
        "..",
        "%2e%2e",
        "%2F",
        "%5C",
        "/",
        "/",
        "a",
        "A",
        ".",
        "%00",
        "CON",
        "é" * 200,
        "?",
        "-",
    ]
    paths = [
        names.path_for("x:" + "".join(chance.choices(parts, k=chance.randrange(9))), "")
        for _ in range(500)
    ]
    assert len({str(path).lower() for path in paths}) == len(paths)
    for path in paths:
        assert not path.is_absolute()
        assert not any(it[0] in ".-" or it == "CON" or "\\" in it for it in path.parts)
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch(exist_ok=False)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF"])
def test_dimensions_of_pictures(format):
    assert dimensions(picture(30, 20, format), "image/x") == (30, 20)
    assert dimensions(picture(30, 20, format)[:9], "image/x") == (None, None)


def test_dimensions_are_those_that_a_browser_shows():
    from PIL import Image

    turned = Image.Exif()
    turned[0x0112] = 6
    assert dimensions(picture(30, 20, "JPEG", exif=turned), "image/jpeg") == (20, 30)
    sizes = {
        'width="1in" height="10px"': (96, 10),
        'width="100%" viewBox="0 0 24 12"': (24, 12),
        'width="48" viewBox="0,0,24,12"': (48, 24),
        "": (None, None),
    }
    assert {it: dimensions(f"<svg {it}/>".encode(), "image/svg+xml") for it in sizes} == sizes


def test_names_that_wget_adds_are_taken_off(db, tmp_path):
    urls = {
        "index.html": "",
        "a/index.html": "a/",
        "a/index.html?p=2": "a/?p=2",
        "a/index.html?p=3.html": "a/?p=3",
        "list.php.html": "list.php",
        **{name: name for name in ("my-index.html", "get?file=a.html", "2.html")},
    }
    write(tmp_path / "mirror/a.test", dict.fromkeys(urls, "<html>"))
    assert not db.add(tmp_path / "mirror", base_url="https://").failed
    assert {row["url"] for row in db.list()} == {f"https://a.test/{it}" for it in urls.values()}


def test_an_asset_is_found_under_the_url_that_redirects_to_it(db, site, tmp_path):
    require_program("wget")
    site.routes |= {
        "/": "<link rel=stylesheet href=s.css><img src=a.png><img src=loop.png><a href=old>x</a>",
        "/s.css": redirect("/on"),
        "/on": redirect("v2/s.css"),
        "/v2/s.css": served("p { background: url(b.png) }", "text/css"),
        "/a.png": redirect("/b.png"),
        "/b.png": served(PNG, "image/png"),
        "/loop.png": redirect("/loop.png"),
        "/old": redirect("/new"),
        "/new": "<p>",
    }
    command = ["wget", "-q", "--no-proxy", "-rp", "--warc-file=all", f"{site.url}/"]
    subprocess.run(command, cwd=tmp_path, check=False)
    assert not db.add(tmp_path / "all.warc.gz", assets=True).failed
    pages = {row["url"].removeprefix(site.url): row["version"] for row in db.list()}
    assert set(pages) == {"/", "/new"}
    assert db.asset(f"{site.url}/a.png", pages["/"]).content == PNG
    assert f"{site.url}/v2/b.png" in db.asset(f"{site.url}/s.css", pages["/"], str).content.decode()
    again = db.add(tmp_path / "all.warc.gz", assets=True).files
    assert (again.added, again.changed, again.older, again.unchanged) == (0, 0, 0, 5)


def test_a_har_keeps_an_asset_under_the_url_that_redirects_to_it(db, tmp_path):
    style = {"status": 200, "content": {"mimeType": "text/css", "text": "p {}"}}
    answers = {"a.css": {"status": 302, "redirectURL": "/b.css"}, "b.css": style}
    entries = [
        {"startedDateTime": "2024-03-05", "request": {"url": f"{SITE}/{name}"}, "response": answer}
        for name, answer in answers.items()
    ]
    write(tmp_path, {"a.har": json.dumps({"log": {"entries": entries}})})
    db.add(tmp_path / "a.har", assets=True)
    assert contents(db) == {f"{SITE}/{name}": b"p {}" for name in answers}


def test_a_pdf_is_stored_once_as_pages_and_files(db, tmp_path):
    noise = random.Random(1).randbytes(1 << 20)
    first, second = (pdf(text) + b"\n%" + noise + b"\n" for text in ("Old", "New"))
    folder = write(tmp_path / "files", {"a.pdf": first, "b.pdf": first})
    db.add(folder, base_url=SITE, assets=True, at="2024-01-01")
    db.add(folder, base_url=SITE, collection="other")
    db.compact()
    assert (db.path / "pagebase.sqlite").stat().st_size < 1.7 * len(noise)
    write(folder, {"a.pdf": second, "b.pdf": second})
    db.add(folder, base_url=SITE, assets=True)
    db.compact(drop_history=True)
    assert db.get(f"{SITE}/a.pdf", raw=True, collection="other") == first
    assert not db.check().problems
    db.remove(f"{SITE}/a.pdf", f"{SITE}/b.pdf", collection="other")
    db.compact(drop_history=True)
    assert (db.path / "pagebase.sqlite").stat().st_size < 1.7 * len(noise)

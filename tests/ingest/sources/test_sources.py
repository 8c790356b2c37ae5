import os
import subprocess
import sys

import pytest

from pagebase import UsageError
from pagebase.ingest import batch
from pagebase.ingest.cleaning import MAX_PAGE_BYTES
from tests.loading import SMALL_BATCHES, indexed, paragraphs, run, write_site

BASE = "http://site.test/"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def names(db):
    return [row["url"].removeprefix(BASE) for row in db.list()]


def test_a_folder_gives_its_pages_sorted_and_counts_the_rest(db, tmp_path):
    pages = {
        "PAGE.HTM": b"<p>1",
        "a.html": b"<p>2",
        "a/b.Xml": b"<r/>",
        "about": b"\xef\xbb\xbf\r\n<!-- saved --><!DOCTYPE html><p>3",
        "list.php?p=2": b"<HTML><p>4",
    }
    others = {
        "LICENSE": b"Free",
        "logo.svg": b"<?xml version='1.0'?><svg/>",
        "a.html~": b"<html>",
        "._a.html": b"\0\5\26\7",
        "code.php": b"<?php echo 1;",
    }
    site = write(tmp_path / "site", others | pages)
    os.mkfifo(site / "pipe.html")
    report = db.add(site, base_url="HTTP://site.test")
    assert names(db) == ["PAGE.HTM", "a.html", "a/b.Xml", "about", "list.php%3Fp=2"]
    assert (report.skipped, report.failed) == ({"not HTML or XML": 6}, ())


def test_links_are_followed_but_loops_are_not(db, tmp_path):
    site = write(tmp_path / "site", {"real/a.html": b"<p>a"})
    outside = write(tmp_path / "outside", {"b.html": b"<p>b"})
    links = {"alias": "real", "real/up": "..", "parent": "..", "out": outside, "knot": "knot"}
    for name, target in (links | {"broken.html": "nowhere"}).items():
        (site / name).symlink_to(target)
    (outside / "again").symlink_to(outside)
    report = db.add(site, base_url=BASE)
    assert names(db) == ["out/b.html", "real/a.html"]
    assert [failure.source for failure in report.failed] == [str(site / "broken.html")]


def test_a_file_has_one_url_however_it_is_reached(db, tmp_path, monkeypatch):
    site = write(tmp_path / "site", {"a b#(1)%é.html": b"<p>a"})
    [file] = site.iterdir()
    (tmp_path / "link").symlink_to(site)
    monkeypatch.chdir(site)
    db.add(".")
    for spelling in (file, file.name, f"../link/{file.name}", file.as_uri(), "../link/"):
        assert db.add(spelling).unchanged == 1
    assert names(db) == [f"{site.as_uri()}/a%20b%23(1)%25%C3%A9.html"]
    assert db.get(file.name, raw=True) == db.get(file.as_uri(), raw=True) == b"<p>a"


def test_names_that_are_not_utf8(tmp_path):
    from pagebase import Database

    latin = os.fsdecode(b"caf\xe9")
    site = write(tmp_path / "site", {f"{latin}.html": b"<p>a"})
    with Database(tmp_path / f"{latin} ?#%.pb") as db:
        db.add(site, base_url=BASE)
        assert (names(db), indexed(db)) == (["caf%E9.html"], ["a"])


def test_a_database_inside_the_folder_is_passed_over(db, tmp_path):
    write_site(tmp_path, 1)
    db.add(tmp_path)
    report = db.add(tmp_path)
    assert (report.unchanged, report.skipped) == (1, {})


def test_match_reads_urls_as_stored_or_as_people_do(db, tmp_path):
    site = write(tmp_path / "site", {"café/a.html": b"<p>a", "other/b.html": b"<p>b"})
    assert db.add(site, base_url=BASE, match="/café/").skipped == {"not matching": 1}
    assert len(db.list(match="caf%C3")) == len(db.list()) == 1


def test_bad_inputs_are_named_and_the_rest_load(db, tmp_path):
    files = {"a.xml": b"<?xml version='1.0'?><r><x></r>", "b.html": b"<p>b", "huge.html": b""}
    site = write(tmp_path / "site", files)
    os.truncate(site / "huge.html", MAX_PAGE_BYTES + 1)
    report = db.add(site, tmp_path / "missing.html", "", "ftp://me:secret@site.test/")
    causes = {
        failure.source.removeprefix(str(tmp_path)): failure.cause for failure in report.failed
    }
    assert "line 1" in causes.pop("/site/a.xml")
    assert causes == {
        "/site/huge.html": "it is larger than the limit of 100 MiB for one page; "
        "`add --split ELEMENT` loads XML, JSON or CSV record by record",
        "/missing.html": "No such file or directory",
        "": "that is not the name of a file",
        "ftp://site.test/": "only http, https, file and basex URLs can be loaded",
    }
    assert paragraphs(db) == ["b"]


def test_two_files_cannot_take_one_url(db, tmp_path):
    first, second = (write_site(tmp_path / name, 1, mark=name) for name in ("x", "y"))
    report = db.add(first, second, first, base_url=BASE)
    assert "is that of" in report.failed[0].cause
    assert report.skipped == {"named twice": 1}
    assert paragraphs(db, history=True) == ["x 0"]


def test_another_encoding_is_a_new_version_only_if_it_reads_differently(db, tmp_path):
    site = write(tmp_path / "site", {"a.html": b"<meta charset=latin1><p>\xe0", "b.html": b"<p>b"})
    db.add(site)
    report = db.add(site, encoding="windows-1251")
    assert (report.changed, report.unchanged) == (1, 1)
    assert indexed(db) == ["b", "а"]


@pytest.mark.parametrize(
    "options",
    [
        {"url": BASE},
        {"url": BASE, "base_url": BASE},
        {"base_url": "site.test"},
        {"base_url": BASE + "?p="},
        {"encoding": "klingon"},
        {"at": "yesterday"},
        {"match": "*.html"},
        {"collection": ""},
        {"collection": "a\nb"},
        {"timeout": 0},
    ],
    ids=str,
)
def test_wrong_options_make_no_database(db, tmp_path, options):
    with pytest.raises(UsageError):
        db.add(write_site(tmp_path / "site", 1), **options)
    assert not db.path.exists()


def test_unchanged_pages_are_not_cleaned_and_a_small_load_starts_no_process(
    db, tmp_path, monkeypatch
):
    site = write_site(tmp_path / "site", 50)
    monkeypatch.delattr(subprocess, "Popen")
    db.add(site)
    monkeypatch.delattr(batch, "clean")
    assert db.add(site).unchanged == 50


@pytest.mark.parametrize("how", ["file", "typed"])
def test_workers_need_no_main_guard_and_do_not_mind_threads(db, tmp_path, how):
    write_site(tmp_path / "site", 100, padding=50)
    (tmp_path / "pickle.py").write_text("raise SystemExit('shadowed')")
    script = tmp_path / "scripts" / "script.py"
    script.parent.mkdir()
    script.write_text(f"""{SMALL_BATCHES}
import concurrent.futures, os, pagebase
print("started")
os.chdir({str(tmp_path)!r})
with pagebase.Database("test.pb") as db, concurrent.futures.ThreadPoolExecutor() as threads:
    print(threads.submit(db.add, "site").result().added)
""")
    command = [sys.executable, script] if how == "file" else [sys.executable, "-P"]
    done = subprocess.run(command, input=script.read_bytes(), capture_output=True, timeout=120)
    assert (done.stdout, done.stderr) == (b"started\n100\n", b"")
    assert indexed(db) == [f"page {number}" for number in range(100)]


def test_a_large_load_reports_its_progress_in_order(db, tmp_path):
    site = write(
        tmp_path / "site", {f"{n}.html": b"<p>%d</p>" % n + b" " * 4_000_000 for n in range(6)}
    )
    steps = []
    db.add(site, progress=lambda done, total: steps.append((done, total)))
    assert steps == sorted(steps)
    assert (steps[0], steps[-1], len(steps)) == ((0, 6), (6, 6), 3)
    assert indexed(db) == list("012345")


def test_a_guessed_encoding_is_named_and_a_chosen_one_mends_it_for_good(db, tmp_path):
    files = {"a.html": b"<p>Only \xa35", "b.html": "<p>café".encode(), "c.html": b"<p>c"}
    site = write(tmp_path / "site", files | {"d.html": b"<meta charset=latin1><p>\xe0"})
    [(source, encoding)] = db.add(site).guessed_encodings.items()
    assert source == str(site / "a.html")
    assert f"read as {encoding}, " in run("add", tmp_path / "other.pb", site).stderr
    report = db.add(site / "a.html", encoding="windows-1251")
    assert (report.changed, report.guessed_encodings, indexed(db)[-1]) == (1, {}, "Only Ј5")
    assert (db.add(site).unchanged, indexed(db)[-1]) == (4, "Only Ј5")

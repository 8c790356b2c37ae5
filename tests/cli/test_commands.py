import inspect
import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import click
import pytest

import pagebase
from pagebase.store import disk
from tests.cli.reference import FILE, contexts, reference
from tests.loading import (
    SMALL_BATCHES,
    children_of,
    is_running,
    put,
    run,
    start,
    wait_until,
    write_site,
)

BASE = "http://site.test/"


def on_terminal(*arguments):
    ours, theirs = pty.openpty()
    shown = b""
    with start(*arguments, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_the_reference_is_the_help():
    assert FILE.read_text(encoding="utf-8") == reference(), "run python -m tests.cli.reference"


def test_the_public_api():
    errors = """ChecksFailed Cluster Conflict Input NotFound Output Pagebase Query QueryTimeout
        Server Store Usage"""
    reports = "Add Check Compact Crawl File Job Sync"
    others = """Asset Atomic Database Description Diff Exported Info Kind Mark Node Problem Records
        Region Repair Result Rule Run View"""
    assert {getattr(pagebase, name).__name__ for name in pagebase.__all__} == {
        *(f"{name}Error" for name in errors.split()),
        *(f"{name}Report" for name in reports.split()),
        *others.split(),
    }


# These say how to show an answer, or spell an argument for a shell.
NOT_KEYWORDS = {"format", "output", "explain", "exact", "bom"}
SPELLED_OTHERWISE = {
    "learn": {"page", "is_list", "none", "no_row"},
    "describe": {"query", "duplicates"},
    "diff": {"exit_code"},
    "correct": {"assignments"},
    "run": {"watch", "check", "schema"},
}


@pytest.mark.parametrize("context", contexts()[1:], ids=lambda context: context.command_path)
def test_one_vocabulary(context):
    command = context.command
    assert f"{context.command_path} " in command.help
    if not isinstance(command, click.Group):
        flags = {option.name for option in command.params if isinstance(option, click.Option)}
        method = getattr(pagebase.Database, "_".join(context.command_path.split()[1:]))
        flags -= NOT_KEYWORDS | SPELLED_OTHERWISE.get(command.name, set())
        assert flags <= set(inspect.signature(method).parameters)


def test_a_tour(db, tmp_path):
    site = write_site(tmp_path / "site", 11)
    (site / "logo.png").write_bytes(b"PNG")
    added = run("add", db.path, site, "--base-url", BASE)
    assert (added.returncode, added.stdout) == (0, b"")
    assert added.stderr == "11 pages added, 1 skipped (not HTML or XML)\n"
    assert run("list", db.path, "--match", "001").stdout.decode().split() == [
        f"{BASE}0001.html",
        f"{BASE}0010.html",
    ]
    assert b'xmlns="http://www.w3.org/1999/xhtml"' in run("get", db.path, f"{BASE}0001.html").stdout
    assert run("get", db.path, f"{BASE}0001.html", "--raw").stdout == b"<p>page 1</p>"
    assert run("remove", db.path, f"{BASE}0000.html").stderr == "1 page removed\n"
    rows = json.loads(run("list", db.path, "--history", "--format", "json").stdout)
    assert (rows[0]["size"], rows[-1]["kind"]) == (13, "removed")
    assert b"collection pages: 10 pages, 11 versions" in run("info", db.path).stdout
    assert run("compact", db.path, "--drop-history").stderr.startswith("1 version erased")
    assert run("check", db.path).stdout == b"10 versions checked: ok\n"
    run("dump", db.path, tmp_path / "out")
    assert [file.read_text() for file in sorted((tmp_path / "out").iterdir())] == [
        f"<html><head/><body><p>page {number}</p></body></html>" for number in range(1, 11)
    ]


def test_standard_input_has_a_stable_url(db):
    for body in (b"<p>a", b"<p>b", b"<p>a"):
        run("add", db.path, "-", input=body)
    run("add", db.path, "-", "--url", BASE, input=b"<p>c")
    first, second, third = (row["url"] for row in db.list(history=True))
    assert (first[:6], second[:6], third) == ("stdin:", "stdin:", BASE)
    assert db.get(first, raw=True) == b"<p>a"


def test_exit_statuses(db, tmp_path):
    site = write_site(tmp_path / "site", 1)
    refused = run("add", db.path, site, tmp_path / os.fsdecode(b"\x1b[2J\xff.html"))
    assert (refused.returncode, len(db.list())) == (1, 1)
    assert "\\u001b[2J" in refused.stderr
    assert run("get", db.path, BASE).returncode == 1
    assert run("list", db.path, "--as-of", "soon").returncode == 2
    assert run("remove", db.path).returncode == 2
    assert run("fetch").returncode == 2


def test_pages_in_place_of_a_database(tmp_path):
    site = write_site(tmp_path / "site", 2)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    options = {"env": os.environ | {"TMPDIR": str(scratch)}}
    assert run("query", site, "count(//p)", **options).stdout == b"2\n"
    (site / "bad.xml").write_text("<?xml version='1.0'?><r>")
    partial = run("query", site, "count(//p)", **options)
    assert (partial.returncode, partial.stdout, "bad.xml" in partial.stderr) == (1, b"2\n", True)
    missing = run("query", tmp_path / "typo.pb", "1", **options)
    assert (missing.returncode, "typo.pb: No such file" in missing.stderr) == (1, True)
    assert sorted(tmp_path.iterdir()) == [scratch, site]
    assert list(scratch.iterdir()) == []


def test_a_query_file_as_windows_saves_it(db, tmp_path):
    put(db, BASE, "a")
    file = tmp_path / "query.xq"
    file.write_bytes("\ufeffconcat('é\r\n',\r\n //p)\r\n".encode())
    assert list(db.query(file=file)) == ["é\na"]
    file.write_bytes("'é'".encode("utf-16"))
    assert list(db.query(file=file)) == ["é"]


@pytest.mark.parametrize("command", [["list"], ["get", BASE], ["info"]], ids=lambda c: c[0])
def test_output_that_cannot_be_written(db, command):
    put(db, BASE, "a")
    arguments = (command[0], db.path, *command[1:])
    reader, writer = os.pipe()
    os.close(reader)
    closed = run(*arguments, stdout=writer)
    os.close(writer)
    assert (closed.returncode, closed.stderr) == (128 + signal.SIGPIPE, "")
    if os.path.exists("/dev/full"):  # noqa: PTH110
        with open("/dev/full", "wb") as full:  # noqa: PTH123
            failed = run(*arguments, stdout=full)
        assert (failed.returncode, "No space left" in failed.stderr) == (1, True)


def test_ctrl_c_stops_a_writer_that_is_waiting_for_its_turn(db, tmp_path):
    put(db, BASE, "a")
    site = write_site(tmp_path / "site", 100)
    prelude = SMALL_BATCHES + "import signal; signal.signal(2, signal.default_int_handler)"
    with disk.locked(db.path), start("add", db.path, site, prelude=prelude) as process:
        wait_until(lambda: len(list(db.path.glob("segments/*"))) > 3)
        workers = children_of(process.pid)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == (b"", b"")
    assert process.returncode == 130
    assert not any(map(is_running, workers))
    assert len(list(db.path.glob("segments/*"))) == 1


def test_on_a_terminal(db, tmp_path):
    (tmp_path / "a.html").write_bytes(b"<p>\x1b]0;title\x07")
    assert "1/1" in on_terminal("add", db.path, tmp_path / "a.html", "--url", BASE)
    assert "fetched" in on_terminal("list", db.path)
    assert "\x1b" not in on_terminal("get", db.path, BASE, "--raw")


def test_commands_import_only_what_they_need(db):
    put(db, BASE, "a")
    command = [sys.executable, "-X", "importtime", "-m", "pagebase", "query", db.path, "//p"]
    done = subprocess.run(command, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout == "<p>a</p>\n"
    assert not imported & {"requests", "rich", "lxml", "turbohtml", "saxonche", "pandas"}

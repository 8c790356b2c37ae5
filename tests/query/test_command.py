"""The query command in real processes: stopping it, and the manual's examples."""

import re
import shlex
import signal

import pytest

from pagebase import Database
from tests.loading import children_of, is_running, run, start, wait_until
from tests.manual import ROOT

MANUAL = (ROOT / "docs" / "querying.md").read_text("utf-8")
# Hours of work in little memory, and no step that an optimizer could skip.
ENDLESS = {
    "columns": "let $n := 1 to 3000000 return (" + "count($n[string(. * 7) = '1']), " * 2000 + "0)",
    "saxon": "count((1 to 2000000000)[string-length(string(.)) = 11][. mod 7 = 9])",
}
ANNOUNCE_EVALUATION = """
import sys
from pagebase.query.engines.columns.values.forest import Forest
planted = Forest.__init__
def announce(*arguments):
    planted(*arguments)
    print("evaluating", file=sys.stderr, flush=True)
Forest.__init__ = announce
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")
    page = folder / "a.html"
    page.write_text(
        "<h1>Shop</h1><p class=price>$1,299.50</p><a href='b.html'>O'Brien &amp; &lt;Co&gt;</a>"
    )
    with Database(folder / "site.pb") as db:
        db.add(page, base_url="https://site.test/")
    for name, text in re.findall(r"```xquery\n(?=\(: ([\w.]+))(.*?)```", MANUAL, re.DOTALL):
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("engine", ENDLESS)
def test_a_timeout_stops_the_query(folder, engine):
    done = run("query", folder / "site.pb", ENDLESS[engine], "--engine", engine, "--timeout", 1)
    assert (done.returncode, done.stdout) == (1, b"")
    assert "time limit of 1 s" in done.stderr


@pytest.mark.parametrize("engine", ENDLESS)
def test_ctrl_c_stops_the_query_and_its_workers(folder, engine):
    arguments = ("query", folder / "site.pb", ENDLESS[engine], "--engine", engine)
    with start(*arguments, prelude=ANNOUNCE_EVALUATION) as process:
        try:
            if engine == "columns":
                assert process.stderr.readline() == b"evaluating\n"
            workers = wait_until(lambda: children_of(process.pid)) if engine == "saxon" else []
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode in (130, -signal.SIGINT)
    assert out == b""
    assert b"Traceback" not in err
    wait_until(lambda: not any(map(is_running, workers)))


def test_the_commands_in_the_manual_work(folder):
    commands = re.findall(r"^pagebase (query site\.pb .*)", MANUAL, re.MULTILINE)
    outputs = [run(*shlex.split(command), cwd=folder) for command in commands]
    assert [(done.returncode, done.stderr) for done in outputs] == [(0, "")] * len(commands)
    assert {done.stdout for done in outputs} >= {
        b"Shop\n",
        b"""<a href="b.html">O'Brien &amp; &lt;Co&gt;</a>\n""",
    }
    assert (folder / "links.csv").read_text().splitlines() == [
        "page,text,target",
        "https://site.test/a.html,O'Brien & <Co>,https://site.test/b.html",
    ]


@pytest.mark.parametrize(
    ("start_of_query", "options", "output"),
    [
        ("declare variable $limit", [], b"<h1>Shop</h1>\n"),
        ("declare variable $limit", ["--var", "limit=0"], b""),
        ("import module", [], b"1299.5\n"),
    ],
)
def test_the_queries_in_the_manual_work(folder, start_of_query, options, output):
    [query] = re.findall(rf"```xquery\n({re.escape(start_of_query)}.*?)```", MANUAL, re.DOTALL)
    done = run("query", "site.pb", query, *options, cwd=folder)
    assert (done.returncode, done.stdout) == (0, output)


def test_the_error_in_the_manual_is_the_one_given(folder):
    shown = re.search(r"```\n(inside a loop.*?)```", MANUAL, re.DOTALL)[1]
    done = run("query", folder / "site.pb", "for $page in collection() return //h1")
    assert done.returncode == 1
    assert shown in done.stderr

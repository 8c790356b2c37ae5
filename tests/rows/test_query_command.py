import json
import os
import pty
import subprocess
import sys

import pytest

import pagebase

ROWS = "//li ! map { 'name': string(), 'n': string-length() }"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")
    (folder / "a.html").write_text("<ul><li>thé<li>=1</ul><p>a\x9bb", encoding="utf-8")
    with pagebase.Database(folder / "db") as database:
        database.add(folder / "a.html")
    return folder


@pytest.fixture
def query(site):
    def run(*arguments, target="db", stdout=subprocess.PIPE, **options):
        command = [sys.executable, "-m", "pagebase", "query", site / target, *arguments]
        return subprocess.run(
            command, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", **options
        )

    return run


def test_a_pipe_gets_items_in_utf8_and_the_plan_goes_elsewhere(query):
    done = query("//li", "--explain", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout) == (0, "<li>thé</li>\n<li>=1</li>\n")
    assert "columns" in done.stderr


@pytest.mark.parametrize(
    ("expression", "shown"),
    [(ROWS, ["name  n", "────  ─", "thé   3", "=1    2"]), ("//p", ["<p>a\\u009bb</p>"])],
)
def test_a_terminal_gets_a_table_for_records_only(query, expression, shown):
    screen, terminal = pty.openpty()
    query(expression, stdout=terminal)
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as reader:
        assert reader.read(4096).decode().splitlines() == shown


def test_variables_are_values_and_never_query_text(query):
    done = query("$name, $n + 1", "--var", "name=O'Brien & <Co>=", "--var", "n=2")
    assert done.stdout == "O'Brien & <Co>=\n3\n"


def test_a_query_from_standard_input_on_a_plain_file(query):
    done = query("-f", "-", "--format", "JSON", target="a.html", input=f"\ufeff{ROWS}\r\n")
    assert json.loads(done.stdout) == [{"name": "thé", "n": 3}, {"name": "=1", "n": 2}]


def test_only_a_query_that_succeeds_replaces_the_file(query, tmp_path):
    out = tmp_path / "out.csv"
    assert query(ROWS, "-o", out, "--bom", "--exact").returncode == 0
    assert query("1 idiv 0", "-o", out).returncode == 1
    assert out.read_bytes().decode() == "\ufeffname,n\r\nthé,3\r\n=1,2\r\n"


def test_dev_stdout_adds_to_the_file_that_the_shell_opened(query, tmp_path):
    (log := tmp_path / "log").write_text("before\n")
    with log.open("a") as stream:
        query("count(//li)", "-o", "/dev/stdout", stdout=stream)
    assert log.read_text() == "before\n2\n"


def test_an_empty_result_says_why(query):
    done = query("//ul/item")
    assert (done.returncode, done.stdout) == (0, "")
    assert "item" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "EXPR or with -f"),
        (["1", "--var", "x"], "NAME=VALUE"),
        (["1", "--var", "x=1", "--var", "x=2"], "twice"),
        (["1", "-o", "out.doc"], "--format"),
    ],
)
def test_wrong_usage(query, arguments, message):
    done = query(*arguments)
    assert done.returncode == 2
    assert message in done.stderr

"""With --format json or jsonl, an error is a line of JSON on standard error."""

import json

import pytest
from click.testing import CliRunner

from pagebase import PagebaseError
from pagebase.cli import main
from pagebase.error_data import error_data
from tests.loading import put


@pytest.fixture
def path(db):
    put(db, "https://shop.test/", "tea")
    return str(db.path)


def failure(*arguments):
    done = CliRunner().invoke(main, arguments)
    return done.exit_code, json.loads(done.stderr.splitlines()[-1])


@pytest.mark.parametrize("option", [("--format", "json"), ("--format=JSONL",)])
def test_a_query_error_has_its_position_code_and_hint(path, option):
    done = CliRunner().invoke(main, ["query", path, "1,\n//a[@b == 'é']", *option])
    assert (done.exit_code, done.stdout) == (1, "")
    assert json.loads(done.stderr) == {
        "error": "expected an expression, but found '=': compare with a single '='",
        "type": "QueryError",
        "code": "XPST0003",
        "hint": "compare with a single '='",
        "file": None,
        "line": 2,
        "column": 9,
        "line_text": "//a[@b == 'é']",
        "page": None,
        "problems": [],
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["query"], "Missing argument"),
        (["query", "DB", "1", "--colection", "a"], "No such option"),
        (["query", "DB", "1", "--timeout", "soon"], "Invalid value"),
        (["query", "DB", "1", "--var", "a"], "NAME=VALUE"),
        (["view", "rn", "DB"], "No such command"),
        ([], "No such option"),
    ],
)
def test_wrong_usage(path, arguments, cause):
    status, error = failure(*(it.replace("DB", path) for it in arguments), "--format", "json")
    assert (status, error["type"]) == (2, "UsageError")
    assert cause in error["error"]


def test_failed_checks_list_their_problems(db, path):
    db.view_save("teas", "//p ! map { 'name': string() }", check="?name = 'coffee'")
    status, error = failure("view", "run", path, "teas", "--format", "json")
    assert (status, error["type"], len(error["problems"])) == (3, "ChecksFailedError", 1)


@pytest.mark.parametrize(
    "rest", [["1 +"], ["1 +", "--format", "json", "--format", "csv"], ["--", "--format=json"]]
)
def test_otherwise_an_error_is_text(path, rest):
    assert (
        CliRunner().invoke(main, ["query", path, "--collection=no", *rest]).stderr[:6] == "error:"
    )


@pytest.mark.parametrize(
    ("message", "hint"),
    [
        ("there is no view 'q'; save one first", "save one first"),
        ("write a bare '&' as &amp;", "write a bare '&' as &amp;"),
        ("run 2 of teas failed its checks:\n  no rows\nChoose a key.", "Choose a key."),
        ('Cannot convert "a; use b" to an integer', None),
        ("the page's size is past the limit; it is left out", None),
    ],
)
def test_the_hint_is_the_messages_remedy(message, hint):
    assert error_data(PagebaseError(message))["hint"] == hint

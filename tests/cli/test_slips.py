"""Slips of the hand that must cost nothing."""

import subprocess
import sys

import pytest

from pagebase import UsageError, times
from tests.loading import run


@pytest.fixture
def site(db, tmp_path):
    (tmp_path / "a.html").write_text("<p>one<p>two")
    db.add(tmp_path / "a.html")
    return db.path


@pytest.mark.parametrize("part", ["pagebase.sqlite", "pagebase.sqlite-wal", "segments/x.txt"])
def test_output_never_goes_into_the_database(site, db, part):
    result = run("query", site, "//p", "--format", "text", "-o", site / part)
    assert result.returncode == 1
    assert "part of a database" in result.stderr
    assert "part of a database" in run("dump", site, site / part).stderr
    assert db.query("count(//p)").items == [2]


def test_a_fetch_time_in_the_future_is_refused(db, tmp_path):
    (page := tmp_path / "a.html").write_text("<p>one")
    with pytest.raises(UsageError, match="in the future"):
        db.add(page, at="2204-01-01")


def test_a_clock_that_ran_ahead_holds_nothing_back(db, tmp_path):
    (page := tmp_path / "a.html").write_text("<p>one")
    db.add(page, at=times.from_microseconds(times.now() + 3600 * 10**6))
    page.write_text("<p>two")
    db.add(page)
    assert db.query("//p/string()").items == ["two"]


def test_a_query_file_without_its_option(site, tmp_path):
    (file := tmp_path / "all.xq").write_text("//p")
    result = run("query", site, file)
    assert result.returncode == 2
    assert f"-f {file}" in result.stderr


def test_a_given_number_as_a_position(site):
    assert "[position() = $n]" in run("query", site, "(//p)[$n]", "--var", "n=2").stderr
    for query in (
        "(//p)[position() = $n]",
        "declare variable $n as xs:integer external; (//p)[$n]",
        "for $n in $n + 0 return (collection()//p)[$n]",
    ):
        assert run("query", site, query, "--var", "n=2").stdout == b"<p>two</p>\n"


def test_closed_standard_output(site):
    command = ["sh", "-c", '"$@" >&-', "sh", sys.executable, "-m", "pagebase", "query", site, "1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "standard output is closed" in result.stderr) == (2, True)

import os
import pty
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from click.testing import CliRunner
from lxml import etree

import pagebase
from pagebase import ChecksFailedError, OutputError, UsageError
from pagebase.cli import main
from pagebase.export import check_target, export_run
from tests.export.targets import NOON, GivenRun, plain

TEAS = "//li ! map { 'name': string(b), 'price': i ! xs:decimal(.) }"


@pytest.fixture
def shop(db, tmp_path, monkeypatch):
    """Gives a function that changes the shop's page."""
    monkeypatch.chdir(tmp_path)

    def stock(html):
        (tmp_path / "shop.html").write_text(html)
        db.add(tmp_path / "shop.html")

    stock("<li><b>Sencha</b><i>4.50</i><li><b>=Matcha</b><i>12</i>")
    db.view_save("teas", TEAS, key=["name"])
    return stock


def export(*arguments, **environment):
    return CliRunner(env=environment).invoke(main, ["export", "test.pb", "teas", *arguments])


def test_failed_checks_overwrite_nothing_until_accepted(shop, db, tmp_path):
    targets = [["out.csv"], ["out.xlsx"], ["out.db", "--prune"], ["out.xml", "--append"]]
    assert [export(*target).exit_code for target in targets] == [0] * 4
    assert (tmp_path / "out.csv").read_text() == "name,price\nSencha,4.5\n'=Matcha,12\n"
    before = {file: file.read_bytes() for file in tmp_path.glob("out.*")}
    shop("<li><b>Sencha</b><u>4.50</u><li><b>=Matcha</b><u>12</u>")
    assert [export(*target).exit_code for target in targets] == [3] * 4
    with pytest.raises(ChecksFailedError) as failure:
        db.view_run("teas")
    with pytest.raises(ChecksFailedError, match="nothing was exported"):
        export_run(failure.value.run, "out.csv")
    assert {file: file.read_bytes() for file in tmp_path.glob("out.*")} == before
    assert "2 updated" in export("sqlite:///out.db", "--accept").stderr
    with closing(sqlite3.connect("out.db")) as connection:
        assert connection.execute("SELECT count(*), count(price) FROM teas").fetchone() == (2, 0)


@pytest.mark.parametrize("target", ["postgresql", "mariadb"], indirect=True)
def test_the_password_may_come_from_the_environment_and_never_shows(shop, target):
    secret, url = target.url.password, plain(target.url)
    bare = url.replace(f":{secret}", "")
    assert export(bare).exit_code == 1
    done = export(bare, "--table", "mine", PAGEBASE_SQL_PASSWORD=secret)
    assert done.stderr == f"exported 2 rows to the table mine in {bare}: 2 added\n"
    for each in (url, f"{bare}?password={secret}"):
        done = export(each)
        assert (done.exit_code, secret in done.output) == (0, False)
    slips = [url.replace(secret, f"{secret}x"), url.replace(secret, f"x@{secret}"), f"{url}x"]
    slips += [url.replace("://", ":/"), url.replace("://", "//"), url.partition("://")[2]]
    slips += [f"{url}?nothing=1", f"{url}?connect_timeout=x", f"oracle{url}", f"jdbc:{url}"]
    for each in slips:
        done = export(each)
        assert done.stderr.startswith("error: ")
        assert secret not in done.output


@pytest.mark.parametrize(
    ("target", "how", "message"),
    [
        ("out.json", {"append": True}, "CSV, TSV or XML file"),
        ("out.csv", {"prune": True}, "for a database"),
        ("out.csv", {"table": "t"}, "for a database"),
        ("out", {}, "no extension"),
        ("", {}, "must be a file"),
        ("out.doc", {}, "--format"),
        ("absent/out.csv", {}, "no folder"),
        ("out.db", {"append": True, "prune": True}, "only one"),
        ("sqlite:///out.db", {"format": "csv"}, "for files"),
        ("sqlite://", {}, "sqlite:///rows.db"),
        ("sqlite://out.db", {}, "sqlite:///rows.db"),
        ("sqlite:///test.pb/pagebase.sqlite", {}, "part of a database"),
        ("mysql://me@127.0.0.1", {}, "no database"),
        ("postgresql://me:secret/rows", {}, "not a database's URL"),
    ],
)
def test_a_wrong_target_is_refused_before_the_view_runs(shop, db, target, how, message):
    with pytest.raises((UsageError, OutputError), match=message):
        db.export("teas", target, **how)
    assert len(db.view_runs("teas")) == 0


def test_a_file_that_is_no_database_is_left_alone(shop, tmp_path):
    (tmp_path / "notes.db").write_text("my notes " * 100)
    assert "not a database" in export("notes.db").stderr
    assert (tmp_path / "notes.db").read_text() == "my notes " * 100


def test_a_time_in_a_files_name_makes_no_url(tmp_path):
    check_target(str(tmp_path / "mysql 12:00@home.csv"), bom=True)
    with pytest.raises(UsageError, match="for a database"):
        check_target("mysql-12:00.csv", prune=True)


def test_binary_formats_go_to_a_pipe_but_not_to_a_terminal(shop):
    command = [sys.executable, "-m", "pagebase", "query", "test.pb", TEAS, "--format", "parquet"]
    assert subprocess.run(command, capture_output=True).stdout.startswith(b"PAR1")
    screen, terminal = pty.openpty()
    done = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, text=True)
    os.close(terminal)
    os.close(screen)
    assert (done.returncode, "-o FILE.parquet" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "old",
    [
        None,
        b"\n",
        b"<log/>",
        "<?xml version='1.0' encoding='latin1'?>\r\n<!--mine--><log><é>é</é></log>".encode(
            "latin1"
        ),
        "<!--mine--><log xmlns='urn:mine'><é>é</é></log>".encode("utf-16"),
    ],
)
def test_each_run_is_appended_to_an_xml_file_once(tmp_path, old):
    file = tmp_path / "log.xml"
    if old:
        file.write_bytes(old)
    runs = [GivenRun([{"v": f"<緑{n}"}], time=NOON + timedelta(hours=n)) for n in (0, 1, 0)]
    assert [export_run(run, file, append=True).repeated for run in runs] == [False, False, True]
    root = etree.parse(file).getroot()
    assert [(run.get("time"), run[0][0].text) for run in root.iterfind("{*}run")] == [
        ("2024-03-05T12:00:00.000250Z", "<緑0"),
        ("2024-03-05T13:00:00.000250Z", "<緑1"),
    ]
    if old and len(old) > 10:
        assert (root.getprevious().text, root[0].text) == ("mine", "é")


def test_appending_leaves_a_broken_file_alone(tmp_path):
    (file := tmp_path / "log.xml").write_text("<log>\n<run>")
    with pytest.raises(OutputError, match=r"not well-formed.*line 2"):
        export_run(GivenRun([1]), file, append=True)
    assert file.read_text() == "<log>\n<run>"


def test_appends_at_the_same_time_all_arrive(tmp_path):
    runs = [GivenRun([n], time=NOON + timedelta(hours=n)) for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda run: export_run(run, tmp_path / "log.xml", append=True), runs))
    assert len(etree.parse(tmp_path / "log.xml").getroot()) == 8


def test_a_series_is_not_replaced_by_a_plain_export(shop, tmp_path):
    assert [export("out.xml").exit_code, export("out.xml", "--append").exit_code] == [0, 0]
    series = (tmp_path / "out.xml").read_text()
    assert "give --append" in export("out.xml").stderr
    assert (tmp_path / "out.xml").read_text() == series


@pytest.mark.parametrize("target", [["out.csv"], ["out.db", "--prune"]])
def test_an_unchecked_run_without_rows_empties_nothing_until_accepted(shop, tmp_path, target):
    export(*target)
    before = (tmp_path / target[0]).read_bytes()
    assert export(*target, "--as-of", "2001-01-01").exit_code == 3
    assert (tmp_path / target[0]).read_bytes() == before
    assert export(*target, "--as-of", "2001-01-01", "--accept").exit_code == 0
    assert (tmp_path / target[0]).read_bytes() != before


def test_appending_against_a_unique_key_names_the_remedy(shop, db, target):
    with target.engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE teas (name varchar(50) PRIMARY KEY)")
    db.export("teas", plain(target.url))
    with pytest.raises(OutputError, match="must include run_time; the table is as it was"):
        db.export("teas", plain(target.url), append=True)


def test_a_killed_writers_draft_is_removed_but_a_live_ones_is_not(shop, tmp_path):
    script = """
import sys
from pagebase.rows.formats.output import opened
with opened("out.csv") as stream:
    stream.write(b"half"), stream.flush(), print(flush=True), sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as writer:
        writer.stdout.readline()
        export("out.csv")
        assert len(list(tmp_path.glob(".pagebase-*"))) == 1
        writer.kill()
    export("out.csv")
    assert not list(tmp_path.glob(".pagebase-*"))


def test_a_mistyped_variable_is_refused_every_time(db, tmp_path):
    (tmp_path / "a.html").write_text("<p>Oslo")
    db.add(tmp_path / "a.html")
    db.view_save("cities", "//p[. = $city] ! map { 'city': string() }")
    file = tmp_path / "cities.csv"
    db.export("cities", file, variables={"city": "Oslo"})
    for _ in range(2):
        with pytest.raises(pagebase.ChecksFailedError, match="no rows"):
            db.export("cities", file, variables={"city": "Olso"})
    assert "Oslo" in file.read_text()
    for accept in (True, False):
        assert db.export("cities", file, variables={"city": "Olso"}, accept=accept).rows == 0

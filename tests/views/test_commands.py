import json
import subprocess
import sys

from pagebase import Database
from tests.manual import ROOT


def test_a_failed_run_replaces_no_file_and_exits_with_3(shop, view, tmp_path):
    file = tmp_path / "prices.csv"
    view("run", "prices", "-o", file)
    good = file.read_text()
    shop.redesign()
    failed = view("run", "prices", "-o", file, status=3)
    assert "'price' fell from 100% to 0% filled" in failed.stderr
    assert shop.url(0) in failed.stderr
    assert file.read_text() == good
    assert view("run", "prices", status=3).stdout == view("rows", "prices").stdout != ""
    assert view("rows", "prices", "--run", 1, "--format", "csv").stdout == good
    assert "0 added, 0 removed, 4 changed" in view("diff", "prices", 1).stderr
    assert "not saved" in view("repair", "prices").stderr
    assert "accepted: prices" in view("run", "prices", "--accept", "-o", file).stderr
    runs = json.loads(view("runs", "prices", "--format", "json").stdout)
    assert [run["fill"]["price"] for run in runs] == [1, 0, 0, 0]


def test_show_and_save_go_back_to_a_revision(db, shop, view):
    view("save", "prices", "1", "--no-key")
    view("save", "prices", "-f", "-", input=view("show", "prices", "--revision", 1).stdout)
    assert (db.view_show("prices").revision, db.view_show("prices").key) == (3, ("url",))
    assert "not saved yet" in view("save", "all", "pb:view('later')").stderr


def test_corrections(shop, view):
    view("correct", "prices", shop.url(0), "--set", "name=a=b")
    view("correct", "prices", shop.url(0), "--set", "name", status=2)
    assert ",a=b," in view("run", "prices", "--format", "csv").stdout
    assert "a=b" in view("corrections", "prices").stdout
    view("uncorrect", "prices", status=2)
    view("uncorrect", "prices", shop.url(0))
    assert "a=b" not in view("run", "prices").stdout


def test_the_benchmark_runs():
    command = [sys.executable, "-m", "benchmarks.views", "--quick"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert "| 1,000 | maps | csv |" in done.stdout, done.stderr


def test_the_links_benchmark_runs(tmp_path):
    (tmp_path / "a.html").write_text("<a href='a,b'>one</a><a href='=1'>\"two\"</a>" * 300)
    with Database(tmp_path / "db") as database:
        database.add(tmp_path / "a.html")
    command = [sys.executable, "-m", "benchmarks.links", tmp_path / "db", "--runs", "1"]
    assert "| 600 links |" in subprocess.check_output(command, text=True)

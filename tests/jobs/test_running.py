"""Jobs against a site that changes, fails and stalls."""

import random
import signal
import sqlite3
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest

from pagebase import ChecksFailedError, QueryError, StoreError, UsageError
from pagebase.jobs.schedule import read_schedule
from tests.sites import links, redirect

SOURCE = '<follow>//a</follow><keep>//h1</keep><field name="name" path="//h1"/>'
CSV = '<key>url</key><export to="rows.csv"/>'
PAGES = ["/1", "/2", "/3", "/4"]


@pytest.fixture(autouse=True)
def shop(site):
    site.routes |= {"/": links(*PAGES), **{path: f"<h1>{path[1:]}</h1>" for path in PAGES}}


def command(job, *options):
    return [sys.executable, "-m", "pagebase", "run", str(job), *options]


@pytest.mark.parametrize(
    ("routes", "options", "message"),
    [
        ({}, 'max-pages="3"', "cut short: the cap of 3 pages"),
        (dict.fromkeys(PAGES[:3], 500), "", "3 of 5 pages failed"),
        ({"/": 503}, "", "no start page answered"),
        (dict.fromkeys(PAGES, "<h2>redesigned</h2>"), "", "4 of 4 stored pages went at once"),
        ({"/": "<button>more</button>"}, "", "4 no longer linked"),
        ({"/": "<button>more</button>"}, 'new-only="true"', "finds no link on the start pages"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "", "robots.txt does not allow"),
    ],
)
def test_stale_pages_fail_the_checks(db, site, write_job, tmp_path, routes, options, message):
    db.run(write_job(SOURCE, CSV))
    (tmp_path / "rows.csv").write_text("yesterday's")
    site.routes |= routes
    with pytest.raises(ChecksFailedError, match=message):
        db.run(write_job(SOURCE, CSV, options))
    assert (tmp_path / "rows.csv").read_text() == "yesterday's"
    assert db.run(write_job(SOURCE, CSV, options), accept=True).exported


def test_a_failed_crawl_fails_exports_until_the_pages_are_fetched(db, site, write_job, tmp_path):
    job, working = write_job(SOURCE), dict(site.routes)
    db.run(job)
    db.view_save("reader", "pb:view('shop')?name")
    site.routes |= dict.fromkeys(working, 500)
    with pytest.raises(ChecksFailedError):
        db.run(job)
    for view in ("shop", "shop", "reader"):
        with pytest.raises(ChecksFailedError, match="until the pages are fetched"):
            db.export(view, tmp_path / "rows.csv")
    assert not (tmp_path / "rows.csv").exists()

    site.routes |= working
    db.crawl(site.url, collection=db.info().collections[0].name, delay=0, restart=True)
    assert db.export("reader", tmp_path / "rows.csv").rows == 4
    assert db.run(job).run.status == "good"


def test_pages_that_are_gone_leave_the_export(db, site, write_job, tmp_path):
    db.run(write_job(SOURCE, CSV))
    site.routes["/1"] = redirect("/")
    report = db.run(write_job(SOURCE, CSV))
    assert (report.stale, report.exported[0].rows) == ((), 3)
    report = db.run(write_job(SOURCE.replace("//a", "//a[@href != '/2']"), CSV))
    assert [row["name"] for row in report.run] == ["3", "4"]


def test_accept_removes_the_pages_that_went_at_once(db, site, write_job):
    db.run(write_job(SOURCE, CSV))
    site.routes |= dict.fromkeys(PAGES[1:], redirect("/"))
    with pytest.raises(ChecksFailedError, match="3 of 4 stored pages went at once"):
        db.run(write_job(SOURCE, CSV))
    assert len(db.list()) == 4
    assert len(db.run(write_job(SOURCE, CSV), accept=True).run) == 1
    assert db.run(write_job(SOURCE, CSV)).run.status == "good"


def test_a_first_crawl_that_keeps_nothing_fails(db, write_job):
    with pytest.raises(ChecksFailedError, match="none of the 5 pages met the keep rule"):
        db.run(write_job(SOURCE.replace("<keep>//h1", "<keep>//h6")))


def test_a_stale_page_is_not_appended(db, site, write_job, tmp_path):
    job = write_job(SOURCE, f'{CSV}<export to="sqlite:///series.db" append="true"/>')
    db.run(job)
    site.routes["/2"] = 500
    assert db.run(job).stale == (f"{site.url}/2",)
    series = sqlite3.connect(tmp_path / "series.db").execute("SELECT name FROM shop")
    assert "".join(sorted(name for (name,) in series)) == "1123344"
    assert len((tmp_path / "rows.csv").read_text().splitlines()) == 5


def test_a_boolean_that_a_page_spells_out(db, site, write_job):
    site.routes["/"] = "<p><b>No</b><p><b>false</b><p><b>yes</b><p><b></b><p>"
    fields = '<field name="b" path="b" type="boolean"/>'
    fields += '<field name="c" path="b = \'No\'" type="boolean"/>'
    rows = db.run(write_job(f'<record path="//p"/>{fields}')).run.rows()
    assert [row["b"] for row in rows] == [False, False, True, True, False]
    assert [row["c"] for row in rows] == [True, False, False, False, False]


@pytest.mark.parametrize(("type", "text"), [("number", "1,234"), ("date", "01/02/2024")])
def test_an_ambiguous_value_asks_for_the_fields_format(db, site, write_job, type, text):
    site.routes["/"] = f"<b>{text}</b>"
    with pytest.raises(QueryError, match=r'line 3: .* such as format="'):
        db.run(write_job(f'<field name="n" path="//b" type="{type}"/>'))


def test_an_export_cannot_replace_the_job(db, write_job):
    with pytest.raises(UsageError, match=r"line 5: .* the job's own file"):
        db.run(write_job(SOURCE, '<export to="job.xml" append="true"/>'))


def test_with_no_rules_only_the_start_page_is_fetched(db, site, write_job):
    db.run(write_job('<field name="links" path="count(//a)" type="integer"/>'))
    assert site.asked() == ["/"]


def test_one_export_that_fails_does_not_stop_the_next(db, write_job, tmp_path):
    (tmp_path / "broken.db").write_text("this is not SQLite, though long enough to be read as it")
    report = db.run(write_job(SOURCE, f'<export to="broken.db"/>{CSV}'))
    assert "line 5" in report.failed[0]
    assert (tmp_path / "rows.csv").exists()


def test_exit_statuses_from_another_folder(site, write_job, tmp_path):
    job = write_job(SOURCE)

    def run():
        return subprocess.run(command(job), cwd="/", capture_output=True, text=True)

    done = run()
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 4), done.stderr
    assert (tmp_path / "test.pb").is_dir()
    site.routes["/1"] = 500
    assert run().returncode == 1
    site.routes |= {path: f"<h1></h1>{path}" for path in PAGES}
    done = run()
    assert (done.returncode, done.stdout) == (3, "")
    assert "'name'" in done.stderr


def test_two_runs_never_overlap(db, site, write_job):
    asked, released = threading.Event(), threading.Event()
    site.routes["/1"] = lambda _: (asked.set(), released.wait(60), "<h1>1</h1>")[-1]
    job = write_job(SOURCE, CSV)
    with subprocess.Popen(command(job), stderr=subprocess.DEVNULL) as first:
        assert asked.wait(60)
        try:
            with pytest.raises(StoreError, match="still running"):
                db.run(job)
        finally:
            released.set()
    assert first.returncode == 0


def test_watching_outlives_a_failed_run(db, site, write_job):
    runs = db.watch(write_job(SOURCE, '<schedule every="1 s"/>'))
    assert len(next(runs).run) == 4
    site.routes["/"] = 500
    assert isinstance(next(runs), ChecksFailedError)
    site.routes["/"] = links(*PAGES)
    assert next(runs).run.number == 3


def test_ctrl_c_ends_watching(write_job):
    job = write_job(SOURCE, f'{CSV}<schedule every="1 hour"/>')
    with subprocess.Popen(command(job, "--watch"), stderr=subprocess.PIPE, text=True) as watcher:
        assert len(list(islice((line for line in watcher.stderr if "next run" in line), 2))) == 2
        watcher.send_signal(signal.SIGINT)
        assert "Traceback" not in watcher.stderr.read()
    assert watcher.returncode == 130


def test_cron_counts_days_and_summer_time_as_cron_does():
    schedule = read_schedule(None, "0 6 * * 0", "Europe/Oslo")
    sunday = schedule.first(datetime(2025, 3, 20, tzinfo=UTC))
    assert sunday == datetime(2025, 3, 23, 5, tzinfo=UTC)
    assert schedule.after(sunday, sunday) == datetime(2025, 3, 30, 4, tzinfo=UTC)


@pytest.mark.parametrize("zone", ["Europe/Oslo", "America/New_York", "Australia/Lord_Howe"])
@pytest.mark.parametrize("cron", ["30 2 * * *", "45 1 * * *", "0 2 * * *"])
def test_a_daily_job_runs_once_a_day_when_clocks_change(zone, cron):
    schedule, chance = read_schedule(None, cron, zone), random.Random(2)
    due = schedule.first(datetime(2025, 1, 1, tzinfo=UTC))
    for _ in range(365):
        ended = due + timedelta(seconds=chance.choice([0, 1, 1900, 3500, 3700]))
        last, due = due, schedule.after(due, ended)
        assert (
            due.astimezone(schedule.zone).date() - last.astimezone(schedule.zone).date()
        ).days == 1


@pytest.mark.parametrize("cron", ["30 2 * * *", "0,30 1-3 * * *", "*/20 * * * *", "30 */2 * * *"])
@pytest.mark.parametrize("night", [datetime(2025, 3, 29, 23), datetime(2025, 10, 25, 23)])
def test_no_run_is_due_in_the_past_when_clocks_change(cron, night):
    schedule = read_schedule(None, cron, "Europe/Oslo")
    for minutes in range(0, 240, 5):
        now = night.replace(tzinfo=UTC) + timedelta(minutes=minutes)
        assert now < schedule.first(now) <= now + timedelta(hours=25)


def test_an_interval_keeps_its_beat_and_skips_what_a_run_overlaps():
    chance, start = random.Random(1), datetime(2025, 1, 1, tzinfo=UTC)
    schedule, beat = read_schedule("15 Minutes", None, None), timedelta(minutes=15)
    due = schedule.first(start)
    for _ in range(200):
        ended = due + timedelta(seconds=chance.randrange(3000))
        due = schedule.after(due, ended)
        assert ended < due <= ended + beat and not (due - start) % beat

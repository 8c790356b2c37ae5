"""Kills writers at random moments and damages segments, while readers check every answer.

    python -m tests.product.kills --kills 200 --seed 1

Each page says its number and its edition, and holds a text that follows from both. Editions only
rise, so a reader that sees one fall has seen something committed get lost. Then a program that
copies, forks and replaces its open database is killed: see `rivals.py`.
"""

import argparse
import csv
import hashlib
import os
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from pagebase import Database
from tests.loading import SMALL_BATCHES, indexed, put, segment_files, start
from tests.manual import ROOT
from tests.sites import links, serving

PAGES, STYLES = 60, 3
VIEW = """//p ! map {
  'url': pb:url(.), 'number': xs:integer(@n), 'edition': xs:integer(@e), 'text': string(.)
}"""
COMMANDS = ("add", "crawl", "compact", "view run", "export file", "export table")
# The imports come first, so that a kill meets the work and not the start of Python.
READY = """
import sys, pagebase.cli.view, pagebase.cli.export
import pagebase.views.runs.running, pagebase.query.running.runner
import pagebase.ingest.crawl.crawler as crawler
crawler.BATCH_SECONDS = 0.02
if "table.db" in sys.argv[-1]: import pagebase.export.sql.tables
print(flush=True)
"""


def text_of(number, edition):
    return hashlib.sha256(f"{number} {edition}".encode()).hexdigest()


def page(number, edition):
    filler = "".join(f"<i>{number * n}</i>" for n in range(100))
    style = f"<link rel=stylesheet href={number % STYLES}.css>"
    return f"<p n={number} e={edition}>{text_of(number, edition)}</p>{filler}{style}"


def style_sheet(edition):
    return f"/* {edition} {text_of(0, edition) * 100} */"


def editions_in(rows):
    """Of rows that must be whole and right."""
    editions = {}
    for row in rows:
        assert row["text"] == text_of(row["number"], row["edition"]), row
        assert row["url"].endswith(f"/{row['number']}.html"), row
        editions[row["url"]] = int(row["edition"])
    assert len(editions) == len(rows) == 2 * PAGES
    return editions


class Trial:
    def __init__(self, folder, site, seed):
        self.folder, self.site, self.chance = folder, site, random.Random(seed)
        self.path = folder / "site.pb"
        self.edition = self.runs = self.reads = 0
        self.seen, self.lock = {}, threading.Lock()
        self.seconds, self.counts = {}, Counter()
        (folder / "pages").mkdir()
        site.routes["/"] = links(*(f"/{number}.html" for number in range(PAGES)))

    def arguments(self, command):
        crawling = ("--keep", "//p", "--delay", 0, "--restart", "--collection", "web")
        return {
            "add": ("add", self.path, self.folder / "pages", "--assets"),
            "crawl": ("crawl", self.path, self.site.url, *crawling, "--assets"),
            "compact": ("compact", self.path, *["--drop-history"] * self.chance.randrange(2)),
            "view run": ("view", "run", self.path, "all", "-o", self.folder / "run.csv"),
            "export file": ("export", self.path, "all", self.folder / "rows.csv"),
            "export table": ("export", self.path, "all", f"sqlite:///{self.folder}/table.db"),
        }[command]

    def run(self, command, *, kill):
        """Whether it was killed before it could finish."""
        self.edition += 1
        for number in range(PAGES):
            self.site.routes[f"/{number}.html"] = text = page(number, self.edition)
            (self.folder / "pages" / f"{number}.html").write_text(text)
        for name in (f"{number}.css" for number in range(STYLES)):
            self.site.routes[f"/{name}"] = (
                200,
                {"Content-Type": "text/css"},
                style_sheet(self.edition),
            )
            (self.folder / "pages" / name).write_text(style_sheet(self.edition))
        with start(*self.arguments(command), prelude=SMALL_BATCHES + READY) as process:
            process.stdout.readline()
            started = time.monotonic()
            try:
                process.wait(self.chance.uniform(0, self.seconds[command]) if kill else 120)
            except subprocess.TimeoutExpired:
                process.kill()
                assert kill, f"{command} hangs"
                return True
            self.seconds[command] = time.monotonic() - started
            assert process.returncode == 0, (command, process.stderr.read())
        if command in ("add", "crawl"):
            with Database(self.path) as db:
                rows = db.query(VIEW, collection="pages" if command == "add" else "web").rows()
            assert [row["edition"] for row in rows] == [self.edition] * PAGES
        return False

    def damage(self, db):
        file = self.chance.choice(segment_files(db))
        how = self.chance.choice(["deleted", "altered"])
        with suppress(FileNotFoundError):
            if how == "deleted":
                file.unlink()
            elif size := file.stat().st_size:
                with file.open("r+b") as stream:
                    stream.seek(self.chance.randrange(size))
                    stream.write(self.chance.randbytes(self.chance.choice([1, 50, 5000])))
            self.counts[f"segments {how}"] += 1

    def read(self, db):
        with self.lock:
            floor, runs = dict(self.seen), self.runs
        editions = editions_in(db.query(VIEW).rows())
        assert all(editions[url] >= edition for url, edition in floor.items())
        past = f"pb:history()[ends-with(pb:url(.), '/{self.reads % PAGES}.html')]{VIEW}"
        for row in db.query(past).rows():
            assert row["text"] == text_of(row["number"], row["edition"]), row
        styles = db.list(files=True)
        assert len(styles) == 2 * STYLES
        style = db.get(styles[self.reads % len(styles)]["url"], raw=True).decode()
        assert style == style_sheet(int(style.split()[1]))
        recorded = len(db.view_runs("all"))
        assert recorded >= runs
        editions_in(db.view_rows("all").rows())
        for name in ("run.csv", "rows.csv"):
            with (self.folder / name).open(newline="") as file:
                editions_in(list(csv.DictReader(file)))
        with closing(sqlite3.connect(self.folder / "table.db", timeout=60)) as table:
            table.row_factory = sqlite3.Row
            editions_in(table.execute('SELECT * FROM "all"').fetchall())
        with self.lock:
            self.seen = {
                url: max(edition, self.seen.get(url, 0)) for url, edition in editions.items()
            }
            self.runs, self.reads = max(recorded, self.runs), self.reads + 1

    def keep_reading(self, stop, *, is_warm):
        with Database(self.path) as warm:
            while not stop.wait(0.03):
                with Database(self.path) as fresh:
                    self.read(warm if is_warm else fresh)


def survive(folder, kills, seed):
    """Returns what was done, counted by kind."""
    with serving() as site, Database(folder / "site.pb") as db:
        trial, stop = Trial(folder, site, seed), threading.Event()
        for command in COMMANDS:
            trial.run(command, kill=False)
            db.view_save("all", VIEW, key=["url"])
        with ThreadPoolExecutor() as pool:
            readers = [pool.submit(trial.keep_reading, stop, is_warm=w) for w in (True, False)]
            try:
                while kills and not any(reader.done() for reader in readers):
                    command = COMMANDS[kills % len(COMMANDS)]
                    if trial.run(command, kill=True):
                        kills -= 1
                        trial.counts[f"kills of {command}"] += 1
                    if trial.chance.random() < 0.3:
                        trial.damage(db)
                    trial.read(db)
            finally:
                stop.set()
        for reader in readers:
            reader.result()
        for command in COMMANDS:
            trial.run(command, kill=False)
        trial.read(db)
        assert db.check().problems == ()
        db.compact()
        assert len(segment_files(db)) == db.info().segments
        return trial.counts + Counter({"checked reads": trial.reads})


def survive_rivals(folder, kills, seed):
    """This process keeps the database open throughout, and must see every acknowledged page."""
    chance, acknowledged = random.Random(seed), {"first"}
    with Database(folder / "rivals.pb") as db:
        put(db, "http://site.test/", "first")
        for turn in range(kills):
            arguments = map(str, (db.path, 1000 * turn, 1000, chance.getrandbits(32)))
            with subprocess.Popen(
                [sys.executable, "-m", "tests.product.rivals", *arguments],
                cwd=ROOT,
                stdout=subprocess.PIPE,
                text=True,
                start_new_session=True,
            ) as process:
                lines = [process.stdout.readline() for _ in range(chance.randrange(5, 10))]
                assert all(lines), "the program failed"
                time.sleep(chance.uniform(0, 0.05))
                os.killpg(process.pid, signal.SIGKILL)
                acknowledged.update(map(str.strip, lines + process.stdout.readlines()))
            if not db.path.exists():
                (folder / "restored").rename(db.path)
            assert acknowledged <= set(indexed(db))
            if chance.random() < 0.5:
                db.close()
        assert db.check().problems == ()
    return Counter({"kills of a rival": kills, "pages that rivals added": len(acknowledged) - 1})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=int.from_bytes(os.urandom(2)))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(f"seed {options.seed}", flush=True)
        counts = survive(Path(scratch), options.kills, options.seed)
        counts += survive_rivals(Path(scratch), options.kills // 5, options.seed)
        for what, count in sorted(counts.items()):
            print(f"{count:6,} {what}")

"""Articles beside plain trafilatura: python -m benchmarks.articles FOLDER [--quick]

FOLDER is the unpacked `articles` data set, which holds wcxb/ and magic/.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeAlias

import trafilatura

from benchmarks.articles.gold import Labelled, f1, precision_and_recall, read_set
from benchmarks.articles.sites import MANUALS, sample_of
from benchmarks.tables import table
from pagebase import Database
from pagebase.deadline import Deadline
from pagebase.learn.articles import read_articles
from pagebase.rows.result import Result
from pagebase.threads import CORES

Row: TypeAlias = dict[str, Any]
FIELDS = ("title", "date", "author")


class Outcome(NamedTuple):
    gold: Labelled
    ours: Row
    alone: Row
    """pagebase's, were no other page stored."""
    peer: Row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--quick", action="store_true", help="a tenth of the pages")
    parser.add_argument("--tuned-only", action="store_true", help="leave out held-out sites")
    options = parser.parse_args()
    step = 10 if options.quick else 1
    microseconds: Counter[str] = Counter()

    def run(name: str) -> list[Outcome]:
        pages = read_set(options.folder / name)[::step]
        return race(
            [it for it in pages if not (options.tuned_only and it.is_held_out)], microseconds
        )

    wcxb, magic = run("wcxb"), run("magic")
    chinese = [it for it in magic if it.gold.is_chinese]
    kinds = {
        "wcxb, articles": [it for it in wcxb if it.gold.is_article],
        "wcxb, other pages": [it for it in wcxb if not it.gold.is_article],
    }
    print_bodies({**kinds, "magic": magic, "magic, Chinese": chinese})
    for name, outcomes in kinds.items():
        print_fields(name, outcomes)
    print_speed(len(wcxb) + len(magic), microseconds)

    sites = {}
    for name, outcomes in (("wcxb", wcxb), ("magic", magic)):
        hosts = Counter(it.gold.host for it in outcomes)
        sites[f"{name}, hosts with several"] = [it for it in outcomes if hosts[it.gold.host] > 1]
    for manual in MANUALS:
        if not (options.tuned_only and manual.is_held_out):
            name = manual.package + ", held out" * manual.is_held_out
            sites[name] = race(sample_of(manual, 100 // step), Counter())
    print_sites(sites)


def race(pages: list[Labelled], microseconds: Counter[str]) -> list[Outcome]:
    """All the pages go into one database, each under its own URL."""
    if not pages:
        return []

    def timed(name: str, work: Callable[[], Any]) -> Any:
        started = time.perf_counter()
        answer = work()
        microseconds[name] += round((time.perf_counter() - started) * 1e6)
        return answer

    with TemporaryDirectory() as folder, Database(folder) as database:
        urls = [_own_url(page, number) for number, page in enumerate(pages)]
        for page, url in zip(pages, urls, strict=True):
            database.add(page.file, url=url)
        timed("pagebase, first time", database.articles)
        rows = timed("pagebase, second time", database.articles).rows()
        ours = {int(row["url"].rpartition("=")[2]): row for row in rows}
        alone = _alone(database)
    peers = timed("trafilatura, in a loop", lambda: [_by_peer(page) for page in pages])
    return [
        Outcome(page, ours.get(number, {}), alone.get(number, {}), peer)
        for number, (page, peer) in enumerate(zip(pages, peers, strict=True))
    ]


def _own_url(page: Labelled, number: int) -> str:
    """A few pages of the sets share a URL, or have none."""
    url = page.url.partition("#")[0] or f"https://{page.file.stem}.example/"
    return f"{url}{'&' if '?' in url else '?'}sample={number}"


def _alone(database: Database) -> dict[int, Row]:
    store, rows = database._store, {}
    with store.snapshot() as snapshot:
        for version in snapshot.current():
            for row in Result(read_articles(None, snapshot.only([version]), Deadline())):
                rows[int(row["url"].rpartition("=")[2])] = row
    return rows


def _by_peer(page: Labelled) -> Row:
    found = trafilatura.bare_extraction(
        page.file.read_bytes(), include_comments=False, with_metadata=True
    )
    return {"body": found.text, **{name: getattr(found, name) for name in FIELDS}} if found else {}


def print_bodies(sets: dict[str, list[Outcome]]) -> None:
    rows = [
        [name, part, str(len(some)), _f1(some, "ours"), _f1(some, "peer")]
        for name, outcomes in sets.items()
        for part, some in _parts(outcomes).items()
    ]
    print(table(["Body F1", "Sites", "Pages", "pagebase", "trafilatura"], rows), end="\n\n")


def print_fields(name: str, outcomes: list[Outcome]) -> None:
    """The share that is right of the pages with a label, and how many without one get a value."""
    rows = []
    for field in FIELDS:
        for part, some in _parts(outcomes).items():
            labelled = [it for it in some if getattr(it.gold, field)]
            cells = [field, part, str(len(labelled))]
            for side in ("ours", "peer"):
                right = sum(
                    _words(getattr(it, side).get(field)) == _words(getattr(it.gold, field))
                    for it in labelled
                )
                extra = sum(
                    bool(getattr(it, side).get(field)) and not getattr(it.gold, field)
                    for it in some
                )
                cells += [f"{right / (len(labelled) or 1):.3f}", str(extra)]
            rows.append(cells)
    sides = ["pagebase", "unlabelled, given", "trafilatura", "unlabelled, given"]
    print(table([name, "Sites", "Labelled", *sides], rows), end="\n\n")


def print_speed(pages: int, microseconds: Counter[str]) -> None:
    rows = [[name, f"{pages / spent * 1e6:,.0f}"] for name, spent in microseconds.items()]
    print(table([f"{pages} pages, {CORES} cores", "Pages a second"], rows), end="\n\n")


def print_sites(sites: dict[str, list[Outcome]]) -> None:
    rows = [
        [name, str(len(some)), *(_f1(some, side) for side in ("ours", "alone", "peer"))]
        for name, some in sites.items()
        if some
    ]
    print(table(["Body F1", "Pages", "pagebase", "each page alone", "trafilatura"], rows))


def _parts(outcomes: list[Outcome]) -> dict[str, list[Outcome]]:
    parts = {
        "tuned on": [it for it in outcomes if not it.gold.is_held_out],
        "held out": [it for it in outcomes if it.gold.is_held_out],
        "all": outcomes,
    }
    return {name: some for name, some in parts.items() if some}


def _f1(outcomes: Sequence[Outcome], side: str) -> str:
    bodies = ((getattr(it, side).get("body", ""), it.gold.body) for it in outcomes)
    return f"{f1(precision_and_recall(*pair) for pair in bodies):.3f}"


def _words(value: object) -> list[str]:
    """Case, punctuation and the "and" between two names make no difference."""
    return [word for word in re.findall(r"\w+", str(value or "").casefold()) if word != "and"]


main()

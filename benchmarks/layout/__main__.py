"""Crawls styled sites on loopback, plainly and with --render, and scores both.

python -m benchmarks.layout [--pages N] [--shops N] [--manual PACKAGE] [--work FOLDER]
"""

import argparse
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

from benchmarks.articles.gold import f1, precision_and_recall
from benchmarks.articles.sites import MANUALS, Manual, sample_of
from benchmarks.layout.shops import Shop, make_shop
from benchmarks.tables import table
from pagebase import Database

_MANUALS_FOLDER = Path("/usr/share/doc")
_TEXTS = "collection() ! [pb:url(.), pb:text({})]"


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        # So that a manual asks no other host for anything.
        self.send_header("Content-Security-Policy", "default-src 'self' 'unsafe-inline'")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def _crawled(work: Path, name: str, folder: Path, paths: list[str]) -> Iterator[list[Database]]:
    """Without and with --render. Databases that are there already are used as they are."""
    with Database(work / f"{name}.pb") as plain, Database(work / f"{name}-shown.pb") as shown:
        if not (work / f"{name}-shown.pb").exists():
            with _serving(folder) as site:
                for database in (plain, shown):
                    urls = [f"{site}/{path}" for path in paths]
                    report = database.crawl(urls, depth=0, delay=0, render=database is shown)
                    assert not report.failed, report.failed
        yield [plain, shown]


def _path_of(url: str) -> str:
    return url.split("/", 3)[3]


def _score_manual(manual: Manual, count: int, work: Path) -> list[str]:
    gold = {
        quote(str(page.file.relative_to(_MANUALS_FOLDER))): page.body
        for page in sample_of(manual, count)
    }

    def score(texts: dict[str, str]) -> str:
        found = {_path_of(url): text for url, text in texts.items()}
        return f"{f1(precision_and_recall(found.get(it, ''), gold[it]) for it in gold):.3f}"

    with _crawled(work, manual.package, _MANUALS_FOLDER, list(gold)) as (plain, shown):
        return [
            manual.package + " (held out)" * manual.is_held_out,
            str(len(gold)),
            score(dict(plain.query(_TEXTS.format(".")))),
            score(dict(shown.query(_TEXTS.format("pb:blocks(.)[@role = 'main']")))),
            *(
                score({it["url"]: it["body"] or "" for it in db.articles()})
                for db in (plain, shown)
            ),
        ]


def _score_shops(count: int, work: Path) -> list[list[str]]:
    shops = {f"{seed}.html": make_shop(seed) for seed in range(count)}
    (folder := work / "shops").mkdir(exist_ok=True)
    for name, shop in shops.items():
        (folder / name).write_text(shop.html, "utf-8")
    rows = []
    with _crawled(work, "shops", folder, list(shops)) as databases:
        for label, database in zip(("plain", "--render"), databases, strict=True):
            urls = [row["url"] for row in database.list()]
            scores = [_score_shop(database, url, shops[_path_of(url)]) for url in urls]
            rows.append([label, *(f"{sum(each)} of {count}" for each in zip(*scores, strict=True))])
    return rows


def _score_shop(database: Database, url: str, shop: Shop) -> tuple[bool, bool, bool]:
    """Whether the rows are the main list's, whether with their prices, and whether `pb:text` of
    each of its price elements is just the price."""
    rows = [row for row in database.query(database.records(url).query) if row["url"] == url]
    pairs = list(zip(rows, shop.products, strict=False))
    is_list = len(rows) == len(shop.products) and all(it[0] in row.values() for row, it in pairs)
    texts = list(database.query(f"doc('{url}')//h1/following-sibling::div[1]//p ! pb:text(.)"))
    return (
        is_list,
        is_list and all(it[1] in row.values() for row, it in pairs),
        texts == [price for _, price in shop.products],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=8, help="of each manual")
    parser.add_argument("--shops", type=int, default=10)
    parser.add_argument("--manual", action="append", help="only this package")
    parser.add_argument("--work", type=Path, help="keeps the crawls for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (work := options.work or Path(scratch)).mkdir(exist_ok=True)
        manuals = [it for it in MANUALS if it.package in (options.manual or [it.package])]
        heads = ["Body F1", "Pages", "whole page", "main block", "articles", "articles, --render"]
        print(table(heads, [_score_manual(it, options.pages, work) for it in manuals]))
        heads = ["Shops", "the main list", "with its prices", "pb:text of the prices"]
        print(table(heads, _score_shops(options.shops, work)))


if __name__ == "__main__":
    main()

"""python -m benchmarks.extract [FOLDER...] [--undeclared] [--speed] [--others FOLDER]"""

import argparse
import json
import re
import resource
import subprocess
import sys
import tarfile
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.data_sets import ARCHIVES, name_of
from benchmarks.tables import table
from pagebase import Database
from pagebase.learn.vocabularies import shipped
from pagebase.urls import page_url

# For each vocabulary, the gold's name of each scored column.
_SCORED = {
    "products": {it: it for it in ("price", "sku", "brand", "availability")},
    "recipes": {
        "name": "title",
        "author": "author",
        "ingredients": "ingredients",
        "instructions": "instructions_list",
        "minutes": "total_time",
    },
    "jobs": {"title": "title", "employer": "company", "location": "location"},
}
_TIMED_PAGES = 300
_DECLARING = re.compile(
    rb"<script[^>]*ld\+json.*?</script>"
    rb"""|<meta[^>]*["'](?:product:|og:(?:price|type|availability|brand))[^>]*>"""
    rb"""|\s(?:itemscope|itemprop|itemtype|typeof)(?:=(?:"[^"]*"|'[^']*'))?(?=[\s>/])""",
    re.DOTALL,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="products, recipes or job-SITE")
    parser.add_argument("--undeclared", action="store_true", help="strip the declared data first")
    parser.add_argument("--speed", action="store_true", help="time the command, and score nothing")
    parser.add_argument("--others", type=Path, help="pages whose gold has a `type`, as in wcxb")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if arguments.others:
            _count_rows(arguments.others, Path(scratch))
            return
        for archive in () if arguments.folders else ARCHIVES:
            with tarfile.open(archive) as tar:
                tar.extractall(scratch, filter="data")
        for folder in arguments.folders or [Path(scratch, name_of(it)) for it in ARCHIVES]:
            if not arguments.speed:
                _score(folder, Path(scratch), undeclared=arguments.undeclared)
            elif folder.name == "products":
                _time_command(folder, Path(scratch))


def _load(db: Database, folder: Path, scratch: Path, *, undeclared: bool = False) -> dict[str, Any]:
    """The gold of each page, by its stored URL."""
    file, entries = scratch / "page.html", {}
    for name, gold in json.loads((folder / "gold.json").read_text("utf-8")).items():
        content = (folder / "pages" / name).read_bytes()
        file.write_bytes(_DECLARING.sub(b"", content) if undeclared else content)
        url = page_url(gold.get("url") or f"https://{name}/page")
        db.add(file, url=url)
        entries[url] = gold
    return entries


def _score(folder: Path, scratch: Path, *, undeclared: bool) -> None:
    vocabulary = "jobs" if folder.name.startswith("job-") else folder.name
    with Database(scratch / f"{folder.name}.pb") as db:
        gold, speeds = _load(db, folder, scratch, undeclared=undeclared), []
        for _ in range(2):
            started = time.perf_counter()
            rows = {row["url"]: row for row in db.extract(vocabulary).rows()}
            speeds.append(len(gold) / (time.perf_counter() - started))
    lines = []
    for column, field in _SCORED[vocabulary].items():
        pairs = [(rows.get(url, {}).get(column), own.get(field)) for url, own in gold.items()]
        given, wanted = (sum(bool(pair[side]) for pair in pairs) for side in (0, 1))
        right = sum(_is_right(vocabulary, *pair) for pair in pairs if all(pair))
        lines.append(
            [column, f"{2 * right / (given + wanted):.3f}", *map(str, (right, given, wanted))]
        )
    print(f"{folder.name}: {len(rows)} rows of {len(gold)} pages;", end=" ")
    print(f"{speeds[0]:.0f} pages a second, and {speeds[1]:.0f} on a second call\n")
    print(table(["Column", "F1", "Right", "Given", "Gold"], lines), end="\n\n")


def _time_command(folder: Path, scratch: Path) -> None:
    """Each page is stored in several collections, so that starting up does not weigh too much."""
    gold, path = json.loads((folder / "gold.json").read_text("utf-8")), scratch / "speed.pb"
    copies = -(-_TIMED_PAGES // len(gold))
    with Database(path) as db:
        for copy in range(copies):
            for name, own in gold.items():
                db.add(folder / "pages" / name, url=own["url"], collection=f"copy{copy}")
    command = [sys.executable, "-m", "pagebase", "extract", str(path), "products"]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    used, pages = sum(after[:2]) - sum(before[:2]), copies * len(gold)
    print(f"{pages} pages: {pages / seconds:.0f} a second;", end=" ")
    print(f"{1000 * used / pages:.0f} ms of processor time a page, with starting up")


def _is_right(vocabulary: str, value: Any, gold: Any) -> bool:
    if vocabulary == "recipes":
        return _letters(value) == _letters(gold)
    return value in (map(Decimal, gold) if isinstance(value, Decimal) else gold)


def _letters(value: Any) -> str:
    text = "".join(value) if isinstance(value, list) else str(value)
    return "".join(filter(str.isalnum, text)).casefold()


def _count_rows(folder: Path, scratch: Path) -> None:
    with Database(scratch / "others.pb") as db:
        gold = _load(db, folder, scratch)
        counts = {"pages": Counter(it["type"] for it in gold.values())} | {
            name: Counter(gold[row["url"]]["type"] for row in db.extract(name).rows())
            for name in shipped()
        }
    lines = [[kind, *(str(it[kind]) for it in counts.values())] for kind in sorted(counts["pages"])]
    print(table(["Type", *counts], lines))


if __name__ == "__main__":
    main()

"""Lists found without examples: python -m benchmarks.records FOLDER [--quick]

FOLDER is the unpacked `lists` data set, which holds pages/ and gold.json. The weights are not
fitted on the sites that are set aside.
"""

import argparse
import json
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.records.scoring import f1, is_set_aside, site_of
from benchmarks.tables import table
from pagebase import Database, NotFoundError

Gold = dict[str, list[list[str]]]
SIZES = (1_000, 10_000, 50_000)


class Outcome(NamedTuple):
    """F1 for each page of a site, and seconds of CPU to write each query."""

    alone: list[float]
    seconds: list[float]
    carried: list[float]
    """On the site's other pages, of the first page's query, with all of them stored."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--quick", action="store_true", help="a tenth of the sites")
    arguments = parser.parse_args()
    sites: dict[str, Gold] = {}
    for name, page in sorted(json.loads((arguments.folder / "gold.json").read_bytes()).items()):
        sites.setdefault(site_of(name), {})[name] = page["records"]
    aside = list(filter(is_set_aside, sites))
    parts = {"Fitted on": [site for site in sites if site not in aside], "Set aside": aside}
    rows = []
    for title, names in parts.items():
        chosen = names[:: 10 if arguments.quick else 1]
        outcomes = [_try_site(arguments.folder / "pages", sites[name]) for name in chosen]
        rows.append([title, *_summary(outcomes)])
    scores = ["F1", "F1 on further pages"]
    header = ["Sites", "Count", "Pages", *scores, "Median per page", "Longest"]
    print(table(header, rows), end="\n\n")
    sizes = SIZES[:2] if arguments.quick else SIZES
    print(table(["Records on a page", "Writing the query", "Running it"], map(_try_size, sizes)))


def _summary(outcomes: Sequence[Outcome]) -> list[str]:
    alone, seconds, carried = (
        [it for site in part for it in site] for part in zip(*outcomes, strict=True)
    )
    return [
        *(str(len(outcomes)), str(len(alone))),
        *(f"{fmean(scores):.3f}" for scores in (alone, carried)),
        *(f"{median(seconds) * 1000:.0f} ms", f"{max(seconds) * 1000:.0f} ms"),
    ]


def _try_site(folder: Path, gold: Gold) -> Outcome:
    outcome = Outcome([], [], [])
    with TemporaryDirectory() as scratch, Database(scratch) as db:
        urls = {name: f"https://site.test/{number}" for number, name in enumerate(gold)}
        for number, (name, url) in enumerate(urls.items()):
            db.add(folder / name, url=url, collection=f"page{number}")
            db.add(folder / name, url=url, collection="site")
            rows, seconds = _rows(db, url, f"page{number}")
            outcome.alone.append(f1(rows, gold[name]))
            outcome.seconds.append(seconds)
        first, *others = urls
        rows, _ = _rows(db, urls[first], "site")
        for name in others:
            outcome.carried.append(
                f1([row for row in rows if row["url"] == urls[name]], gold[name])
            )
    return outcome


def _rows(db: Database, url: str, collection: str) -> tuple[list[dict[str, object]], float]:
    """What the printed query gives, and the seconds that it took to write it."""
    started = time.process_time()
    try:
        query = db.records(url, collection=collection).query
    except NotFoundError:
        query = "()"
    seconds = time.process_time() - started
    return db.query(query, engine="columns").rows(), seconds


def _try_size(count: int) -> list[str]:
    cards = (
        f'<li class="tea"><h3><a href="/{n}">Tea {n}</a></h3><span class="price">${n}</span>'
        for n in range(count)
    )
    with TemporaryDirectory() as scratch, Database(Path(scratch, "db")) as db:
        page = Path(scratch, "list.html")
        page.write_text(f"<ul>{''.join(cards)}</ul>")
        db.add(page)
        started = time.process_time()
        query = db.records(page).query
        written = time.process_time()
        found = len(db.query(query, engine="columns"))
        return [
            f"{found:,}",
            f"{written - started:.2f} s",
            f"{time.process_time() - written:.2f} s",
        ]


if __name__ == "__main__":
    main()

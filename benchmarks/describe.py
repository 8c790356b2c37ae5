"""The grouping and the speed of `describe`: python -m benchmarks.describe --help"""

import json
import random
import resource
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import click

from benchmarks.measuring import timed
from benchmarks.tables import duration, ratio, table
from benchmarks.workspace import PACKAGES, Workspace
from pagebase import Database

_MIXTURES = 3
_SITES_IN_A_MIXTURE = 12
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

Sites = Mapping[str, list[Path]]


@click.command()
@click.argument("data", nargs=-1, type=_FOLDER)
@click.option("--held-out", is_flag=True, help="Score the third of the sites that was set aside.")
@click.option("--work", type=_FOLDER, help="Time it on the corpus; as for `python -m benchmarks`.")
def main(data: Sequence[Path], held_out: bool, work: Path | None) -> None:
    """Score how `describe` groups mixtures of sites, and time it beside `add`.

    DATA holds the unpacked sets `fields`, `lists`, `products` and `recipes`. Each of their sites
    has pages of one sort, and counts as one kind.
    """
    sites: dict[str, list[Path]] = defaultdict(list)
    for name, page in (each for folder in data for each in _labelled_pages(folder)):
        if (sha256(name.encode()).digest()[0] % 3 == 0) == held_out:
            sites[name].append(page)
    if sites:
        header = ["Mixture", "Sites", "Pages", "Kinds", "Precision", "Recall", "F1", "Exact sites"]
        print(table(header, _scores(sites)))
    if work:
        print(table(["Command", "Time", "Processor time", "Of the load"], _times(work)))


def _labelled_pages(folder: Path) -> Iterator[tuple[str, Path]]:
    for page in sorted(folder.glob("fields/*/pages/*")):
        yield page.parent.parent.name, page
    for page in sorted(folder.glob("lists/pages/*")):
        yield page.stem.partition("_")[2].rpartition("_")[0], page
    for gold in (*folder.glob("products/gold.json"), *folder.glob("recipes/gold.json")):
        for name, labels in json.loads(gold.read_bytes()).items():
            yield urlsplit(labels["url"]).netloc.removeprefix("www."), gold.parent / "pages" / name


def _scores(sites: Sites) -> Iterator[list[str]]:
    yield ["All, a folder for each site", *_score(sites, is_anonymous=False)]
    yield ["All, in one folder with random names", *_score(sites, is_anonymous=True)]
    for seed in range(1, _MIXTURES + 1):
        names = random.Random(seed).sample(sorted(sites), min(len(sites), _SITES_IN_A_MIXTURE))
        yield [f"Draw {seed}, random names", *_score({it: sites[it] for it in names}, True)]


def _score(sites: Sites, is_anonymous: bool) -> list[str]:
    """B-cubed: for each page, the share of its kind that is of its site, and the reverse."""
    with TemporaryDirectory() as scratch, Database(Path(scratch, "mixture.pb")) as database:
        folder, site_of = Path(scratch, "pages"), {}
        for site, pages in sites.items():
            for page in pages:
                name = f"{sha256(f'{site} {page.name}'.encode()).hexdigest()[:16]}.html"
                copy = folder / name if is_anonymous else folder / site / name
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(page.read_bytes())
                site_of[name] = site
        database.add(folder)
        kinds = [[site_of[url.rpartition("/")[2]] for url in it] for it in _grouped(database)]
    sizes = Counter(site for kind in kinds for site in kind)
    precision = mean(kind.count(site) / len(kind) for kind in kinds for site in kind)
    recall = mean(kind.count(site) / sizes[site] for kind in kinds for site in kind)
    exact = sum(kind.count(kind[0]) == len(kind) == sizes[kind[0]] for kind in kinds)
    shares = precision, recall, 2 * precision * recall / (precision + recall)
    counts = len(sizes), sizes.total(), len(kinds)
    return [*map(str, counts), *(f"{share:.3f}" for share in shares), str(exact)]


def _grouped(database: Database) -> list[list[str]]:
    """The URLs of each kind. To study each kind too would take most of the time."""
    from pagebase.learn.describe.survey import survey

    with database._store.snapshot() as snapshot:
        kinds = survey(snapshot, lambda _: None)["kinds"]
        return [snapshot.urls(kind["versions"]) for kind in kinds]


def _times(work: Path) -> Iterator[list[str]]:
    def cost(*arguments: str | Path) -> tuple[float, float]:
        command = [sys.executable, "-m", "pagebase", *arguments]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        _, seconds = timed(lambda: subprocess.run(command, check=True, capture_output=True))
        return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    with TemporaryDirectory() as scratch:
        database = Path(scratch, "site.pb")
        costs = {
            "`add`": cost("add", database, Workspace(work, PACKAGES).html()),
            "`describe`": cost("describe", database),
            "`describe` again": cost("describe", database),
            "then `--format json`, for all kinds": cost("describe", database, "--format", "json"),
        }
    for name, (seconds, used) in costs.items():
        yield [name, duration(seconds), duration(used), ratio(seconds / costs["`add`"][0])]


if __name__ == "__main__":
    main()

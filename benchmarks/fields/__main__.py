"""The command line of the benchmark of `learn`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import click

from benchmarks.fields.contestants import Autoscraper, apply_ours, learn_ours, load
from benchmarks.fields.present_day import Outcome, calibration_table, hosts_in, scores_table
from benchmarks.fields.redesign import REDESIGNS, redesigned
from benchmarks.fields.scoring import Site
from benchmarks.measuring import note, timed
from benchmarks.tables import ratio, table
from pagebase import Database

_CONTESTANTS = ("pagebase", "autoscraper")
_UNCHANGED = "No change"
_PEER_PAGES = 20
_TURNS = 10

_Scores = dict[tuple[str, str], list[float]]
"""The F1 of each field, by setting and contestant."""


@click.command(context_settings={"show_default": True})
@click.argument(
    "folders",
    metavar="DATA...",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    nargs=-1,
    required=True,
)
@click.option(
    "--section",
    "sections",
    type=click.Choice(["fields", "turns", "redesign", "speed"]),
    multiple=True,
    default=["fields", "redesign", "speed"],
    help="Repeatable. turns learns from each of the first ten pages, which takes some minutes.",
)
@click.option("--site", "names", multiple=True, help="Only this site. Repeatable.")
@click.option("--taught", type=click.IntRange(1, 2), default=1, help="Which page of a host.")
@click.option("--pages", type=click.IntRange(min=20), default=1000, help="Of a timed site.")
@click.option("--seed", default=1, help="Of the redesigns.")
@click.option("--quick", is_flag=True, help="Two sites, and 100 pages for the timings.")
def main(
    folders: Sequence[Path],
    sections: Sequence[str],
    names: Sequence[str],
    taught: int,
    pages: int,
    seed: int,
    quick: bool,
) -> None:
    """Score and time `learn` beside autoscraper, and print Markdown.

    DATA has a folder for each site of SWDE, with pages/ and gold.json. Every third site, in the
    order of their names, was held out while the learner was written. Or DATA is the set
    `products` or `recipes`, which is scored by host, with the calibration of the confidences.
    """
    if present := [each for each in folders if (each / "gold.json").exists()]:
        _present_day(present, names, taught, 2 if quick else None)
    for data in (each for each in folders if each not in present):
        _swde(data, sections, names, pages, seed, quick)


def _present_day(
    folders: Sequence[Path], names: Sequence[str], taught: int, most: int | None
) -> None:
    groups: dict[str, list[Outcome]] = defaultdict(list)
    for folder in folders:
        hosts = [host for host in hosts_in(folder) if not names or host.name in names]
        for host in hosts[:most]:
            note(host.name)
            with TemporaryDirectory() as work, host.load(Path(work, "host.pb")) as db:
                group = f"{folder.name}, {'held out' if host.is_held_out else 'seen'}"
                groups[group] += host.outcomes(db, list(host.gold)[taught - 1])
    if not groups:
        raise click.UsageError("there is no such host")
    print("## From one page", scores_table(dict(sorted(groups.items()))), "", sep="\n\n")
    outcomes = [each for group in groups.values() for each in group]
    print("## Calibration", calibration_table(outcomes), "", sep="\n\n")


def _swde(
    data: Path, sections: Sequence[str], names: Sequence[str], pages: int, seed: int, quick: bool
) -> None:
    every = [Site.at(gold.parent) for gold in sorted(data.glob("*/gold.json"))]
    sites = [site for site in every if not names or site.name in names][: 2 if quick else None]
    if not sites:
        raise click.UsageError(f"{data} has no such site")
    held_out = {site.name for site in every[2::3]}
    groups: dict[str, _Scores] = {name: defaultdict(list) for name in ("Seen", "Held out", "All")}
    with TemporaryDirectory(prefix="pagebase-benchmark-") as work:
        for site in sites if {"fields", "redesign"} & set(sections) else ():
            note(site.name)
            for key, scores in _score(site, Path(work, site.name), "redesign" in sections, seed):
                for group in ("Held out" if site.name in held_out else "Seen", "All"):
                    groups[group][key] += scores
        groups = {name: scores for name, scores in groups.items() if scores}
        if "fields" in sections:
            print("## Fields: mean F1", _fields_table(groups), "", sep="\n\n")
        if "turns" in sections:
            print("## From each page in turn: mean F1", _turns(sites, Path(work)), "", sep="\n\n")
        if "redesign" in sections:
            print("## The rules from one page, after a redesign", _losses(groups), "", sep="\n\n")
        if "speed" in sections:
            rows = [_time(site, Path(work), 100 if quick else pages) for site in sites[::4]]
            header = ["Site", "Pages", "Load", "Learn", "Learn / load", "Apply, a page"]
            print("## Speed", table([*header, "autoscraper", "Ratio"], rows), sep="\n\n")


def _texts(site: Site) -> dict[str, str]:
    return {name: (site.pages / name).read_text("utf-8-sig", "replace") for name in site.gold}


def _score(
    site: Site, work: Path, with_redesigns: bool, seed: int
) -> Iterator[tuple[tuple[str, str], list[float]]]:
    work.mkdir()
    texts = _texts(site)
    with load(site.pages, work / "site.pb") as db:
        rules = {}
        for count in (1, 3):
            examples = site.examples(count)
            query, scraper = rules[count] = learn_ours(db, examples), Autoscraper(texts, examples)
            found = apply_ours(db, query), {name: scraper.apply(t) for name, t in texts.items()}
            for contestant, values in zip(_CONTESTANTS, found, strict=True):
                yield (str(count), contestant), site.scores(values, count)
        if with_redesigns:
            yield from _score_redesigns(site, db, work, rules[1][0], seed)


def _score_redesigns(
    site: Site, db: Database, work: Path, query: str, seed: int
) -> Iterator[tuple[tuple[str, str], list[float]]]:
    """On the first pages. autoscraper learns from a page as it is written out here, unchanged."""
    site = Site(site.name, site.pages, dict(islice(site.gold.items(), _PEER_PAGES)))
    db.dump(work / "dump")
    stored = dict(zip(site.gold, sorted((work / "dump").glob("*.xml")), strict=False))
    scraper = None
    for setting, changes in {_UNCHANGED: [], **REDESIGNS}.items():
        texts = {name: redesigned(f.read_bytes(), changes, seed) for name, f in stored.items()}
        scraper = scraper or Autoscraper(texts, site.examples(1))
        _write(work / setting, texts)
        with load(work / setting, work / f"{setting}.pb") as changed:
            ours = apply_ours(changed, query)
        theirs = {name: scraper.apply(text) for name, text in texts.items()}
        for contestant, values in zip(_CONTESTANTS, (ours, theirs), strict=True):
            yield (setting, contestant), site.scores(values, 1)


def _turns(sites: Sequence[Site], work: Path) -> str:
    scores: dict[str, list[float]] = defaultdict(list)
    for site in sites:
        note(f"{site.name}, in turn")
        with load(site.pages, work / f"{site.name}-turns.pb") as db:
            for turn in map(site.starting_at, range(_TURNS)):
                scores[site.name] += turn.scores(
                    apply_ours(db, learn_ours(db, turn.examples(1))), 1
                )
    scores["All"] = [score for each in scores.values() for score in each]
    rows = [[name, f"{mean(each):.3f}", f"{min(each):.3f}"] for name, each in scores.items()]
    return table(["Site", "pagebase, from 1", "Worst field"], rows)


def _write(folder: Path, texts: Mapping[str, str]) -> None:
    folder.mkdir()
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


def _fields_table(groups: Mapping[str, _Scores]) -> str:
    keys = [(count, contestant) for count in "13" for contestant in _CONTESTANTS]
    header = ["Sites", "Fields", *(f"{contestant}, from {count}" for count, contestant in keys)]
    rows = [
        [name, str(len(scores[keys[0]])), *(f"{mean(scores[key]):.3f}" for key in keys)]
        for name, scores in groups.items()
    ]
    return table(header, rows)


def _losses(groups: Mapping[str, _Scores]) -> str:
    rows = []
    for name, scores in groups.items():
        for setting in (_UNCHANGED, *REDESIGNS):
            cells = [name, setting]
            for contestant in _CONTESTANTS:
                before, after = (mean(scores[each, contestant]) for each in (_UNCHANGED, setting))
                cells += [f"{after:.3f}", f"{before - after:.3f}"]
            rows.append(cells)
    return table(["Sites", "Redesign", "pagebase", "Loss", "autoscraper", "Loss"], rows)


def _time(site: Site, work: Path, count: int) -> list[str]:
    """On the site's pages, repeated up to the count, each copy with a comment of its own."""
    note(f"{site.name}, {count} pages")
    texts, examples = _texts(site), site.examples(1)
    copies = enumerate(islice(cycle(texts.values()), count))
    folder = work / f"{site.name}-copies"
    _write(folder, {f"{number:04}.html": f"{text}<!-- {number} -->" for number, text in copies})
    db, loading = timed(lambda: load(folder, work / f"{site.name}-copies.pb"))
    with db:
        query, learning = timed(lambda: learn_ours(db, examples))
        ours = median(timed(lambda: apply_ours(db, query))[1] for _ in range(3)) / count
    scraper, some = Autoscraper(texts, examples), list(texts.values())[:_PEER_PAGES]
    theirs = timed(lambda: [scraper.apply(text) for text in some])[1] / len(some)
    times = [f"{loading:.2f} s", f"{learning:.2f} s", f"{learning / loading:.1f}"]
    applying = [f"{ours * 1000:.2f} ms", f"{theirs * 1000:.1f} ms", ratio(theirs / ours)]
    return [site.name, f"{count:,}", *times, *applying]


main()

"""The command line of the ingest benchmark."""

import random
import shutil
import sys
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import pagebase
from benchmarks.ingest.nginx import Sent, serving
from benchmarks.ingest.usage import PAGEBASE, Usage, measure

_MANUALS = ("/usr/share/doc/python3.11/html", "/usr/share/doc/postgresql-doc-15/html")


@click.command(context_settings={"show_default": True})
@click.option(
    "--section",
    "sections",
    type=click.Choice(["crawl", "split"]),
    multiple=True,
    default=["crawl", "split"],
    help="Repeatable.",
)
@click.option(
    "--site",
    "sites",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    multiple=True,
    default=_MANUALS,
    help="A folder with an index.html. Repeatable.",
)
@click.option("--concurrency", type=click.IntRange(1, 64), default=8)
@click.option("--runs", type=click.IntRange(min=1), default=3, help="Crawls for each median.")
@click.option("--megabytes", type=click.IntRange(min=1), default=2000, help="Of XML to split.")
def main(
    sections: tuple[str, ...], sites: tuple[Path, ...], concurrency: int, runs: int, megabytes: int
) -> None:
    """Time `crawl` beside Scrapy, measure the memory of `add --split`, and print Markdown.

    Needs Linux, nginx, Scrapy, and Debian's python3.11-doc and postgresql-doc-15.
    """
    with TemporaryDirectory(prefix="pagebase-benchmark-") as work:
        if "crawl" in sections:
            _crawl(Path(work), sites, concurrency, runs)
        if "split" in sections:
            _split(Path(work), megabytes)


def _crawl(work: Path, sites: Sequence[Path], concurrency: int, runs: int) -> None:
    for site in sites:
        if not (site / "index.html").is_file():
            raise click.ClickException(f"there is no {site}/index.html")
    try:
        scrapy = f"Scrapy {version('scrapy')}"
    except PackageNotFoundError:
        raise click.ClickException("Scrapy is missing: pip install '.[bench]'") from None
    database = work / "crawl.pb"
    with serving(sites, work) as server:
        options = ("--delay", "0", "--concurrency", str(concurrency))
        crawl = (*PAGEBASE, "crawl", str(database), *server.starts, *options)
        spider = (sys.executable, str(Path(__file__).with_name("spider.py")))
        rest = (str(concurrency), str(work / "scrapy.out"), *server.starts)
        commands = {
            "pagebase": crawl,
            "pagebase, again": crawl,
            f"{scrapy}, CrawlSpider": (*spider, "rules", *rest),
            f"{scrapy}, tuned spider": (*spider, "tuned", *rest),
        }
        results: dict[str, list[tuple[Usage, list[Sent]]]] = {name: [] for name in commands}
        for _ in range(runs):
            shutil.rmtree(database, ignore_errors=True)
            for name, command in commands.items():
                results[name].append((measure(command), server.take_log()))

    medians = {name: sorted(each)[len(each) // 2] for name, each in results.items()}
    own, own_log = medians["pagebase"]
    click.echo(f"## Crawling\n\n{len(_pages(own_log)):,} pages, {concurrency} requests at once.\n")
    click.echo("| | Time | Ratio | CPU time | Requests | Bodies sent (200) | Their size |")
    click.echo("|---|--:|--:|--:|--:|--:|--:|")
    for name, (usage, log) in medians.items():
        bodies = [sent.body_bytes for sent in log if sent.status == 200]
        click.echo(
            f"| {name} | {usage.seconds:.1f} s | {usage.seconds / own.seconds:.1f} "
            f"| {usage.cpu_seconds:.1f} s | {len(log):,} | {len(bodies):,} "
            f"| {sum(bodies) / 1e6:,.1f} MB |"
        )
    for name, (_, log) in medians.items():
        if name.startswith(scrapy) and (odd := _pages(log) ^ _pages(own_log)):
            raise click.ClickException(f"{name} and pagebase got other pages, such as {min(odd)}")


def _pages(log: list[Sent]) -> set[str]:
    return {sent.path for sent in log if sent.status == 200 and sent.content_type == "text/html"}


def _split(work: Path, megabytes: int) -> None:
    file, database = work / "catalogue.xml", work / "split.pb"
    count = _write_catalogue(file, megabytes * 10**6)
    usage = measure((*PAGEBASE, "add", database, file, "--split", "product"))
    with pagebase.Database(database) as loaded:
        if list(loaded.query("count(/product)")) != [count]:
            raise click.ClickException("the database does not hold every record")
    click.echo("\n## Splitting\n\n| XML | Records | Time | CPU time | Peak memory, all processes |")
    click.echo("|--:|--:|--:|--:|--:|")
    click.echo(
        f"| {file.stat().st_size / 1e6:,.0f} MB | {count:,} | {usage.seconds:.0f} s "
        f"| {usage.cpu_seconds:.0f} s | {usage.peak_bytes / 1e6:,.0f} MB |"
    )


def _write_catalogue(file: Path, size: int) -> int:
    """Seeded records of about 2 kB and 40 elements each. Returns how many."""
    rng = random.Random(1)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9))) for _ in range(20_000)]
    texts = [" ".join(rng.choices(words, k=rng.randint(5, 25))) for _ in range(50_000)]
    count = 0
    with file.open("wb") as output:
        output.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<catalogue>\n')
        while output.tell() < size:
            count += 1
            offers = "".join(
                f'<offer shop="{rng.choice(words)}"><price>{rng.random() * 99:.2f}</price>'
                f"<stock>{rng.randrange(500)}</stock><note>{text}</note></offer>"
                for text in rng.choices(texts, k=rng.randint(4, 16))
            )
            name = rng.choice(texts)
            output.write(f'<product id="p{count}"><name>{name}</name>{offers}</product>\n'.encode())
        output.write(b"</catalogue>\n")
    return count


if __name__ == "__main__":
    main()

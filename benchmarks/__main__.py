"""The benchmark's command line."""

import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.measuring import BenchmarkError, folder_bytes
from benchmarks.sections import PEERS, Benchmark
from benchmarks.tables import megabytes
from benchmarks.workspace import PACKAGES, Workspace

# Loading comes first: a child process starts with its parent's peak memory as its own.
_SECTIONS = {
    "load": ("Loading from HTML", Benchmark.load),
    "disk": ("Size on disk", Benchmark.disk),
    "warm": ("Warm queries", Benchmark.warm),
    "cold": ("One whole command", Benchmark.cold),
}


@click.command(context_settings={"show_default": True})
@click.option(
    "--corpus",
    multiple=True,
    default=PACKAGES,
    help="A Debian package or a folder, whose .html files are loaded. Repeatable.",
)
@click.option(
    "--queries",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default="../shared/bench/queries",
    help="The folder of .xq files.",
)
@click.option("--only", multiple=True, help="Only queries whose name has this text. Repeatable.")
@click.option(
    "--section",
    "sections",
    type=click.Choice(list(_SECTIONS)),
    multiple=True,
    default=list(_SECTIONS),
    help="Repeatable.",
)
@click.option(
    "--peer",
    "peers",
    type=click.Choice([*PEERS, "none"], case_sensitive=False),
    multiple=True,
    default=PEERS,
    help="Repeatable.",
)
@click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the databases here, and reuse them. The load section rebuilds those it times.",
)
@click.option("--engine", type=click.Choice(["columns", "auto", "saxon"]), default="columns")
@click.option("--runs", type=click.IntRange(min=1), default=5, help="Timed runs for each median.")
def main(
    corpus: tuple[str, ...],
    queries: Path,
    only: tuple[str, ...],
    sections: tuple[str, ...],
    peers: tuple[str, ...],
    work: Path | None,
    engine: str,
    runs: int,
) -> None:
    """Time pagebase beside its peers, and print Markdown tables.

    Answers are compared before they are timed. The exit status is 1 if a query failed or two
    answers differ.

    \b
    Example:
      python -m benchmarks --corpus postgresql-doc-15 --section warm --peer basex --only 04
    """
    files = sorted(queries.glob("*.xq"))
    files = [file for file in files if not only or any(part in file.stem for part in only)]
    if not files:
        raise click.UsageError(f"no query in {queries} matches")
    try:
        with TemporaryDirectory(prefix="pagebase-benchmark-") as temporary:
            workspace = Workspace(work or Path(temporary), corpus)
            benchmark = Benchmark(workspace, files, peers, engine, runs)
            click.echo(_setting(workspace.html(), engine))
            for name, (title, section) in _SECTIONS.items():
                if name in sections:
                    click.echo(f"\n## {title}\n\n{section(benchmark)}")
    except BenchmarkError as error:
        raise click.ClickException(str(error)) from None
    if benchmark.has_faults():
        raise click.ClickException("a query failed, or two answers differ")


def _setting(html: Path, engine: str) -> str:
    pages = sum(1 for _ in html.rglob("*.html"))
    return (
        f"{pages:,} pages, {megabytes(folder_bytes(html))}. {len(os.sched_getaffinity(0))} "
        f"{platform.machine()} cores, Python {platform.python_version()}, --engine {engine}. "
        "A ratio is the peer's figure divided by pagebase's."
    )


if __name__ == "__main__":
    main()

"""The benchmark's command line."""

import compileall
import os
import platform
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import pagebase
from benchmarks import data_sets
from benchmarks.chart import chart
from benchmarks.measuring import BenchmarkError
from benchmarks.sections import PEERS, Benchmark
from benchmarks.workspace import PACKAGES, WIDE_PACKAGES, Workspace

_SAMPLES = Path("../shared/bench/queries")
_OWN_QUERIES = Path(__file__).with_name("queries")
_SECTIONS = {
    "load": ("Loading from HTML", Benchmark.load),
    "disk": ("Size on disk", Benchmark.disk),
    "warm": ("Warm queries", Benchmark.warm),
    "cold": ("One whole command", Benchmark.cold),
    "update": ("Adding or replacing one page", Benchmark.update),
    "small": ("Warm queries on a few pages", Benchmark.small),
    "xmark": ("XMark", Benchmark.xmark),
    "scale": ("A larger corpus", Benchmark.scale),
}


@click.command(context_settings={"show_default": True})
@click.option(
    "--wide",
    is_flag=True,
    help="Default to six sites, each folder of benchmarks/queries, and the warm section alone.",
)
@click.option(
    "--corpus",
    multiple=True,
    show_default=", ".join(PACKAGES),
    help="A Debian package or a folder, whose .html files are loaded. Repeatable.",
)
@click.option(
    "--data-set",
    "archives",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    show_default=f"without --corpus, {' and '.join(map(str, data_sets.ARCHIVES))}",
    help="A tar archive, whose .html files get their own load and disk tables. Repeatable.",
)
@click.option(
    "--queries",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    show_default=str(_SAMPLES),
    help="A folder of .xq files, which gets its own table and mean. Repeatable.",
)
@click.option("--only", multiple=True, help="Only queries whose name has this text. Repeatable.")
@click.option(
    "--section",
    "sections",
    type=click.Choice(list(_SECTIONS)),
    multiple=True,
    show_default="all",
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
@click.option("--engine", type=click.Choice(["columns", "auto", "saxon"]), default="auto")
@click.option("--runs", type=click.IntRange(min=1), default=5, help="Timed runs for each median.")
@click.option("--copies", type=click.IntRange(min=2), default=10, help="For the scale section.")
@click.option(
    "--qt3",
    type=click.Path(dir_okay=False, path_type=Path),
    default="../shared/data/qt3.tar.xz",
    help="The archive of the W3C test suite, for the xmark section.",
)
@click.option(
    "--chart",
    "chart_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the queries' ratios in this SVG file.",
)
def main(
    wide: bool,
    corpus: tuple[str, ...],
    archives: tuple[Path, ...],
    queries: tuple[Path, ...],
    only: tuple[str, ...],
    sections: tuple[str, ...],
    peers: tuple[str, ...],
    work: Path | None,
    engine: str,
    runs: int,
    copies: int,
    qt3: Path,
    chart_file: Path | None,
) -> None:
    """Time pagebase beside its peers, and print Markdown tables.

    Answers are compared before they are timed. The exit status is 1 if a query failed or two
    answers differ.

    \b
    Example:
      python -m benchmarks --corpus postgresql-doc-15 --section warm --peer basex --only 04
    """
    if not archives and not corpus:
        archives = tuple(filter(Path.is_file, data_sets.ARCHIVES))
    corpus = corpus or (WIDE_PACKAGES if wide else PACKAGES)
    sections = sections or (("warm",) if wide else tuple(_SECTIONS))
    folders = _by_folder(queries or (sorted(_OWN_QUERIES.glob("*/")) if wide else [_SAMPLES]), only)
    if chart_file and not chart_file.parent.is_dir():
        raise click.UsageError(f"the chart's folder {chart_file.parent} does not exist")
    # As an installation does. A checkout may have no compiled files, and may be told to write none.
    compileall.compile_dir(Path(pagebase.__file__).parent, quiet=1)
    try:
        with TemporaryDirectory(prefix="pagebase-benchmark-") as temporary:
            workspace = Workspace(work or Path(temporary), corpus)
            benchmark = Benchmark(workspace, folders, peers, engine, runs, copies, qt3, archives)
            click.echo(_setting(workspace, engine))
            for name, (title, section) in _SECTIONS.items():
                if name in sections:
                    click.echo(f"\n## {title}\n\n{section(benchmark)}")
    except BenchmarkError as error:
        raise click.ClickException(str(error)) from None
    if chart_file:
        chart_file.write_text(chart(benchmark.races), encoding="utf-8")
    if benchmark.failures:
        raise click.ClickException(f"a data set did not load: {benchmark.failures[0]}")
    if benchmark.has_faults():
        raise click.ClickException("a query failed, or two answers differ")


def _by_folder(folders: Sequence[Path], only: Sequence[str]) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for folder in folders:
        files = sorted(folder.glob("*.xq"))
        if files := [file for file in files if not only or any(part in file.stem for part in only)]:
            name = "samples" if folder == _SAMPLES else folder.resolve().name
            found[str(folder) if name in found else name] = files
    if not found:
        raise click.UsageError(f"no query in {' or '.join(map(str, folders))} matches")
    return found


def _setting(workspace: Workspace, engine: str) -> str:
    return (
        f"{workspace.summary()}. {len(os.sched_getaffinity(0))} "
        f"{platform.machine()} cores, Python {platform.python_version()}, --engine {engine}. "
        "A ratio is the peer's figure divided by pagebase's."
    )


if __name__ == "__main__":
    main()

"""The `add` command."""

import sys
from typing import Any

import click

from pagebase.api import Database
from pagebase.cli import FAILED, options
from pagebase.cli.messages import counted, say, tally
from pagebase.cli.sources import progress_bar, say_files, say_guesses
from pagebase.ingest.loader import AddReport


@click.command()
@options.database
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--urls", metavar="FILE", multiple=True, help="Also load the address on each line.")
@options.target_collection
@click.option("--base-url", metavar="URL", help="Name each file by this plus its path in SOURCE.")
@click.option("--url", metavar="URL", help="The URL of the one page given.")
@options.encoding
@click.option("--at", metavar="TIME", help="When the pages were fetched; by default now.")
@options.match
@click.option("--split", metavar="ELEMENT", help="Make a document of each such element.")
@click.option("--prune", is_flag=True, help="Remove the pages of a folder whose files are gone.")
@click.option("--assets", is_flag=True, help="Also keep style sheets, pictures, fonts and files.")
@options.server_timeout
@options.cluster
def add(path: str, sources: tuple[str, ...], **keywords: Any) -> None:
    """Load HTML, XML, JSON, CSV and PDF pages, making DB if need be.

    A SOURCE is a file, a folder, an archive (WARC, HAR, MHTML, zip, tar, .gz, .zst), a URL, a BaseX
    database (basex://USER@HOST:PORT/NAME), or - for standard input. A page that has changed gets
    a new version. A bad input is named, the rest load, and the exit status is 1.

    \b
    Examples:
      pagebase add site.pb mirror/ --base-url https://example.org/
      pagebase add site.pb https://example.org/news --collection news
      pagebase add site.pb --urls addresses.txt
      pagebase add site.pb saved.html --url https://example.org/ --at 2024-03-05
      pagebase add site.pb crawl.warc.gz --assets
      pagebase add site.pb folder-of-hosts/ --base-url https://
      pagebase add site.pb catalogue.xml.gz --split product
      pagebase add /shared/site.pb crawls/ --cluster tcp://10.0.0.5:8786
    """
    if not (sources or keywords["urls"]):
        raise click.UsageError("Missing argument 'SOURCE...'.")
    with Database(path) as database, progress_bar() as progress:
        report = database.add(sources, progress=progress, **keywords)
    if keywords["split"] is None:
        missing = set(report.missing)
        for url in report.removed:
            cause = "its file is gone" if url in missing else "gone from its server"
            say(f"{cause}, and so removed: {url}")
    say_guesses(report.guessed_encodings)
    for url in report.shells[:1]:
        say(f"note: {url} looks like an empty script shell; `crawl --render` runs the scripts")
    for failure in report.failed:
        say(f"refused {failure}")
    if report.missing and not keywords["prune"]:
        count = len(report.missing)
        has, them = ("has", "it") if count == 1 else ("have", "them")
        say(f"{counted(count, 'stored page')} {has} no file any more: --prune removes {them}")
    say_files(report.files)
    say(_summary(report))
    if report.failed:
        sys.exit(FAILED)


def _summary(report: AddReport) -> str:
    counts = {
        "changed": report.changed,
        "unchanged": report.unchanged,
        "kept as history (a later version is current)": report.older,
        "removed": len(report.removed),
        "refused": len(report.failed),
        **{f"skipped ({reason})": count for reason, count in report.skipped.items()},
    }
    return tally(f"{counted(report.added, 'page')} added", counts)

"""The `crawl` command."""

import re
import sys
from typing import Any

import click

from pagebase.api import Database
from pagebase.cli import CHECKS_FAILED, FAILED, options
from pagebase.cli.messages import counted, say, tally
from pagebase.cli.sources import progress_bar, say_files, say_urls
from pagebase.database import loading as defaults
from pagebase.errors import UsageError
from pagebase.ingest.crawl.report import CrawlReport


@click.command(context_settings={"show_default": True})
@options.database
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@options.target_collection
@click.option("--follow", metavar="XPATH", multiple=True, help="Walk only these links. Repeatable.")
@click.option("--keep", metavar="XPATH", help="Store only pages where this is found or true.")
@click.option("--articles", is_flag=True, help="Also fetch the later pages of each article.")
@click.option("--assets", is_flag=True, help="Also keep style sheets, pictures and fonts.")
@click.option(
    "--download", metavar="XPATH", multiple=True, help="Also keep these linked files. Repeatable."
)
@click.option(
    "--max-files",
    type=int,
    metavar="N",
    default=defaults.DEFAULT_MAX_FILES,
    help="Ask for at most N assets and files.",
)
@click.option(
    "--max-file-size",
    type=float,
    metavar="MIB",
    default=defaults.DEFAULT_MAX_FILE_SIZE,
    help="Refuse a larger file.",
)
@click.option("--depth", type=int, metavar="N", help="Go at most N links from the start.")
@click.option(
    "--max-pages",
    type=int,
    metavar="N",
    default=defaults.DEFAULT_MAX_PAGES,
    help="Stop after asking for N pages.",
)
@click.option(
    "--allow-host",
    metavar="HOST",
    multiple=True,
    help="Walk this host too, such as '*.example.org'. Repeatable.",
)
@click.option(
    "--drop-param", metavar="NAME", multiple=True, help="Take this out of URLs. Repeatable."
)
@click.option("--new-only", is_flag=True, help="Skip data pages that are stored already.")
@click.option("--restart", is_flag=True, help="Start over, even if the last crawl was cut short.")
@click.option("--accept", is_flag=True, help="Remove the pages that are gone, even if most are.")
@click.option(
    "--form",
    metavar="NAME=V1,V2",
    multiple=True,
    help="Submit the start page's form with each value. Repeatable.",
)
@click.option("--post", metavar="JSON", help="Ask the start URLs by POST, with this body.")
@click.option(
    "--header", metavar="'NAME: VALUE'", multiple=True, help="Send to the start hosts. Repeatable."
)
@click.option("--cookies", metavar="FILE", help="Send the cookies in this cookies.txt.")
@click.option("--render", is_flag=True, help="Store pages as Chromium shows them, after scripts.")
@click.option("--wait-for", metavar="XPATH", help="With --render, wait until this is found.")
@click.option("--scroll", is_flag=True, help="With --render, scroll down until no more comes.")
@click.option("--click", metavar="XPATH", help="With --render, click this until no more comes.")
@click.option(
    "--max-loads",
    type=int,
    metavar="N",
    default=defaults.DEFAULT_MAX_LOADS,
    help="Stop scrolling and clicking when a page has grown N times.",
)
@click.option(
    "--capture",
    metavar="REGEX",
    multiple=True,
    help="With --render, also store the JSON that pages fetch from these URLs. Repeatable.",
)
@options.encoding
@click.option(
    "--delay",
    type=float,
    metavar="SECONDS",
    default=defaults.DEFAULT_DELAY,
    help="The least time between requests to a host.",
)
@click.option(
    "--concurrency",
    type=int,
    metavar="N",
    default=defaults.DEFAULT_CONCURRENCY,
    help="The most requests at once.",
)
@click.option(
    "--retries",
    type=int,
    metavar="N",
    default=defaults.DEFAULT_RETRIES,
    help="How often to ask a failing server again.",
)
@options.server_timeout
@click.option("--ignore-robots", is_flag=True, help="Do not read robots.txt: for your own sites.")
def crawl(path: str, urls: tuple[str, ...], form: tuple[str, ...], **keywords: Any) -> None:
    """Walk a site and store its pages, making DB if need be.

    A URL is a page, a sitemap or a feed. By default every link on its host is followed, and every
    page is kept. The same command again resumes a crawl that was cut short, or else fetches what
    has changed and removes the pages that are gone. If a page fails, the rest load, and the exit
    status is 1. If most pages went at once, none is removed, and it is 3.

    \b
    Examples:
      pagebase crawl site.pb https://example.org/
      pagebase crawl site.pb https://example.org/shop --follow '//main//a' --keep '//*[@id="price"]'
      pagebase crawl site.pb https://example.org/search --form q=cups,jars --form year=2024
      pagebase crawl site.pb https://example.org/ --assets --download '//a[@download]'
      pagebase crawl site.pb https://example.org/api/items --follow '/json/links/next'
      pagebase crawl site.pb https://example.org/feed --render --scroll --capture /api/
    """
    with Database(path) as database, progress_bar() as progress:
        report = database.crawl(urls, form=_fields(form), progress=progress, **keywords)
    say_crawl(report)
    say(f"stopped: {report.stopped}")
    if report.failed:
        sys.exit(CHECKS_FAILED if report.missing else FAILED)


def say_crawl(report: CrawlReport, heading: str = "") -> None:
    say_urls("gone, and so removed:", report.removed)
    say_urls("broken link:", report.broken)
    for failure in report.failed:
        say(f"failed {failure}")
    say_files(report.files, heading)
    for note in report.notes:
        say(f"note: {note}")
    say(heading + _summary(report))


def _fields(assignments: tuple[str, ...]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for assignment in assignments:
        name, equals, values = assignment.partition("=")
        if not (name and equals):
            raise UsageError("--form takes a field's name and its values, such as q=cups,jars")
        split = re.split(r"(?<!\\),", values)
        fields.setdefault(name, []).extend(value.replace("\\,", ",") for value in split)
    return fields


def _summary(report: CrawlReport) -> str:
    first = (
        f"{counted(report.stored, 'page')} stored, {report.unchanged:,} unchanged, "
        f"{len(report.failed):,} failed"
    )
    counts = {
        "of the stored were changes": report.changed,
        "walked but not kept": report.link_pages,
        "removed": len(report.removed),
        "not found": len(report.broken),
        **{f"skipped ({reason})": count for reason, count in report.skipped.items()},
    }
    return f"{'resumed: ' * report.resumed}{tally(first, counts)}"

"""The `records` command."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from pagebase.cli import options
from pagebase.cli.messages import counted, say, show
from pagebase.cli.sources import database_or_pages

if TYPE_CHECKING:
    from pagebase.learn.records import Records


@click.command()
@options.database
@click.argument("url")
@click.option(
    "--region",
    type=click.IntRange(min=1),
    metavar="N",
    help="Take this block of the page instead of the main one.",
)
@click.option(
    "--vocabulary",
    metavar="FILE",
    help="Pick the block and name the columns by the concepts in this TOML file, "
    "or in a shipped one: products or jobs.",
)
@options.collection
def records(
    path: str, url: str, region: int | None, vocabulary: str | None, collection: str | None
) -> None:
    """Find a page's list, and print an XQuery that reads it.

    URL is a stored page, or the file that it came from. The query reads every page of the same
    kind. The page's other blocks, and --follow rules for crawling the list, go to standard error.

    \b
    Examples:
      pagebase records site.pb https://shop.test/tea > tea.xq
      pagebase query site.pb -f tea.xq -o tea.csv
      pagebase records site.pb https://shop.test/tea --vocabulary products
    """
    with database_or_pages(path) as database:
        found = database.records(url, region=region, vocabulary=vocabulary, collection=collection)
    show(found.query.rstrip("\n"))
    for line in _remarks(found):
        say(line)


def _remarks(found: Records) -> Iterator[str]:
    chosen = found.region
    yield f"Region {chosen.number} has {counted(chosen.count, 'record')}: {chosen.sample}"
    yield from found.notes
    if found.key and chosen.count > 1:
        yield f"Suggested key: {', '.join(found.key)}"
    if others := [region for region in found.regions if region != chosen]:
        yield "Other blocks of the page:"
        for region in others:
            yield f"  --region {region.number}  {counted(region.count, 'record')}: {region.sample}"
    for rule, target in ((found.next_page, "next page"), (found.details, "detail pages")):
        if rule:
            yield f"To crawl the {target}: --follow {shlex.quote(rule)}"

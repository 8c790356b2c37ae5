"""The commands that list, read and remove pages."""

import codecs
import sys
from itertools import chain
from typing import Any

import click

from pagebase.api import Database
from pagebase.cli import options
from pagebase.cli.messages import counted, say
from pagebase.database.pages import names_warc
from pagebase.rows import formats
from pagebase.rows.formats.output import opened, write_text
from pagebase.rows.result import Result


@click.command("list")
@options.database
@options.collection
@options.match
@options.as_of
@click.option("--files", is_flag=True, help="List the assets and files in place of the pages.")
@click.option("--history", is_flag=True, help="List every version, and every removal.")
@click.option(
    "--format",
    type=click.Choice(list(formats.WRITERS), case_sensitive=False),
    help="By default a table on a terminal or with --history; else one URL per line.",
)
def list_pages(path: str, format: str | None, **keywords: Any) -> None:
    """List the pages, in the order that queries see them.

    \b
    Examples:
      pagebase list site.pb --match /news/
      pagebase list site.pb --history --format csv
      pagebase list site.pb --files --format table
    """
    with Database(path) as database:
        result = database.list(**keywords)
    if format or keywords["history"] or sys.stdout.isatty():
        result.write(sys.stdout, format or "table")
    else:
        Result([row["url"] for row in result]).write(sys.stdout)


@click.command()
@options.database
@click.argument("page", metavar="URL")
@click.option("--raw", is_flag=True, help="Give the original bytes, also of an asset or a file.")
@click.option("--markdown", is_flag=True, help="Give what a reader sees, as Markdown.")
@click.option("--version", type=int, metavar="N", help="This version, from `list --history`.")
@options.collection
@options.as_of
def get(path: str, page: str, raw: bool, markdown: bool, **keywords: Any) -> None:
    """Print a page as XHTML, or as XML if it came as XML.

    A page that was loaded from a file may be named by that file's path.

    \b
    Examples:
      pagebase get site.pb https://example.org/news
      pagebase get site.pb pages/index.html --raw --as-of 2024-03-05
    """
    with Database(path) as database, opened(sys.stdout.buffer) as stream:
        pieces = (
            database.stream(page, **keywords)
            if raw and not markdown
            else [database.get(page, raw=raw, markdown=markdown, **keywords)]
        )
        if stream.isatty():
            write_text(stream, chain(codecs.iterdecode(pieces, "utf-8", "replace"), "\n"))
        else:
            for piece in chain(pieces, [] if raw else [b"\n"]):
                stream.write(piece)
            stream.flush()


@click.command()
@options.database
@click.argument("urls", metavar="[URL]...", nargs=-1)
@click.option(
    "--match", metavar="REGEX", help="Remove the pages and files whose URL contains a match."
)
@options.collection
def remove(path: str, urls: tuple[str, ...], **keywords: Any) -> None:
    """Take pages and files out of their collections, keeping their history.

    `compact --drop-history` then erases them for good.

    \b
    Examples:
      pagebase remove site.pb https://example.org/old
      pagebase remove site.pb --match /drafts/
    """
    with Database(path) as database:
        say(f"{counted(database.remove(*urls, **keywords), 'page')} removed")


@click.command()
@options.database
@click.argument("target")
@click.option("--files", is_flag=True, help="Write the assets and files in place of the pages.")
@click.option("--markdown", is_flag=True, help="Write the pages as Markdown.")
@options.collection
@options.as_of
def dump(path: str, target: str, **keywords: Any) -> None:
    """Write each page to a folder as the XML that queries see, or everything to a WARC file.

    The folder must be new or empty. The pages' names sort in document order. A TARGET that ends in
    .warc.gz gets the original bytes of the pages, assets and files.

    \b
    Examples:
      pagebase dump site.pb xml/
      pagebase dump site.pb documents/ --files
      pagebase dump site.pb site.warc.gz
    """
    noun = "capture" if names_warc(target) else "file" if keywords["files"] else "page"
    with Database(path) as database:
        say(f"{counted(database.dump(target, **keywords), noun)} written to {target}")

"""The `mcp` command."""

from typing import Any

import click

from pagebase.api import Database
from pagebase.cli import options
from pagebase.cli.serve import with_server_limits


@click.command()
@options.database
@click.option("--allow-write", is_flag=True, help="Also let the assistant crawl and save views.")
@click.option(
    "--allow-private",
    metavar="HOST[:PORT]",
    multiple=True,
    help="Let it crawl this site, although its address is private. Repeatable.",
)
@with_server_limits
def mcp(path: str, **keywords: Any) -> None:
    """Let an assistant search, read and query the pages, by the Model Context Protocol.

    The assistant's program starts this command, and talks to it on standard input and output.
    It is read-only unless you give --allow-write.

    \b
    Examples:
      pagebase mcp /data/site.pb
      pagebase mcp /data/wiki.pb --allow-write --allow-private wiki.internal
    """
    with Database(path) as database:
        database.mcp(**keywords)

"""The `sync` command."""

import click

from pagebase.api import Database
from pagebase.cli import options
from pagebase.cli.messages import counted, say, tally
from pagebase.cli.sources import progress_bar


@click.command()
@options.database
@click.argument("address", required=False)
@options.collection
def sync(path: str, address: str | None, collection: str | None) -> None:
    """Mirror the pages to a BaseX server, for --engine basex.

    ADDRESS is basex://USER@HOST:PORT, and the password is read from PAGEBASE_BASEX_PASSWORD. Only
    what changed is sent. Without ADDRESS, the last address and collection are used.

    \b
    Examples:
      pagebase sync site.pb basex://admin@localhost:1984
      pagebase query site.pb '//title' --engine basex
      pagebase sync site.pb
    """
    with Database(path) as database, progress_bar() as progress:
        report = database.sync(address, collection=collection, progress=progress)
    counts = {"deleted": report.deleted, "unchanged": report.unchanged}
    summary = tally(f"{counted(report.sent, 'page')} sent", counts)
    say(f"{report.address}/{report.database}: {summary}")

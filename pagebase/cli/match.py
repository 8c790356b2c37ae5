"""The `match` command."""

from typing import Any

import click

from pagebase.api import Database
from pagebase.cli import options
from pagebase.cli.messages import say
from pagebase.cli.results import Output, with_output


class _Match(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """After the database and a view, `--on name brand` is `--on name --on brand`."""
        spread: list[str] = []
        has_views = len(args) > 1 and not any(word.startswith("-") for word in args[:2])
        for word in args:
            if has_views and spread[-2:-1] == ["--on"] and not word.startswith("-"):
                spread.append("--on")
            spread.append(word)
        return super().parse_args(ctx, spread)


@click.command(cls=_Match)
@options.database
@click.argument("views", metavar="VIEW...", nargs=-1, required=True)
@click.option(
    "--on",
    metavar="COLUMN...",
    multiple=True,
    required=True,
    help="The columns to compare. NAME=OTHER is one column that the views name differently.",
)
@click.option("--merge", is_flag=True, help="Give one row for each entity, with its conflicts.")
@click.option(
    "--threshold", type=float, metavar="T", help="The lowest score that links rows; 0.5 by default."
)
@click.option("--save", metavar="NAME", help="Also keep the match as a view of this name.")
@options.variables
@with_output
def match(path: str, views: tuple[str, ...], output: Output, **keywords: Any) -> None:
    """Find the rows that are one real thing, though they are spelled differently.

    Each row gets its view, an entity that it shares with its matches, and a score. One VIEW alone
    is searched for duplicates. A VIEW may also be a CSV or TSV file.

    \b
    Examples:
      pagebase match shops.pb north south --on name=title brand -o offers.csv
      pagebase match shops.pb north suppliers.csv --on name --merge --save products
    """
    with Database(path) as database:
        result = database.match(views, **keywords)
    output.show(result)
    if name := keywords["save"]:
        say(f"saved as the view {name}; `pagebase view review` lists its least certain pairs")

"""The `view` commands that review a saved match."""

from typing import Any

import click

from pagebase.api import Database
from pagebase.cli import options
from pagebase.cli.messages import say
from pagebase.cli.results import Output, with_output
from pagebase.cli.view_runs import name, show_table
from pagebase.database.matching import DEFAULT_REVIEWED

left, right = click.argument("left"), click.argument("right")


@click.command()
@options.database
@name
@click.option(
    "--limit", metavar="N", default=DEFAULT_REVIEWED, show_default=True, help="So many pairs."
)
@options.variables
@with_output
def review(path: str, name: str, output: Output, **keywords: Any) -> None:
    """List the least certain pairs of a saved match, for `view same` and `view different`.

    \b
    Example:
      pagebase view review shops.pb products
    """
    with Database(path) as database:
        show_table(output, database.view_review(name, **keywords))


@click.command()
@options.database
@name
@left
@right
@options.variables
def same(path: str, **keywords: Any) -> None:
    """Keep two rows of a saved match in one entity. Write each as VIEW:KEY.

    \b
    Example:
      pagebase view same shops.pb products north:A7 south:1042
    """
    with Database(path) as database:
        database.view_same(**keywords)
    say("the 2 rows are now one entity")


@click.command()
@options.database
@name
@left
@right
@options.variables
def different(path: str, **keywords: Any) -> None:
    """Keep two rows of a saved match apart. Write each as VIEW:KEY.

    \b
    Example:
      pagebase view different shops.pb products north:A7 south:1043
    """
    with Database(path) as database:
        database.view_different(**keywords)
    say("the 2 rows are now apart")


@click.command()
@options.database
@name
@left
@right
def undecide(path: str, **keywords: Any) -> None:
    """Undo `view same` or `view different`.

    \b
    Example:
      pagebase view undecide shops.pb products north:A7 south:1043
    """
    with Database(path) as database:
        database.view_undecide(**keywords)
    say("1 decision undone")


@click.command()
@options.database
@name
@with_output
def decisions(path: str, name: str, output: Output) -> None:
    """List the pairs of a saved match that were decided to be the same or different.

    \b
    Example:
      pagebase view decisions shops.pb products
    """
    with Database(path) as database:
        show_table(output, database.view_decisions(name))


COMMANDS = [review, same, different, undecide, decisions]

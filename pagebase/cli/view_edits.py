"""The `view` commands that correct records."""

import click

from pagebase.api import Database
from pagebase.cli import options
from pagebase.cli.messages import counted, say
from pagebase.cli.results import Output, with_output
from pagebase.cli.view_runs import name, show_table
from pagebase.errors import UsageError


@click.command()
@options.database
@name
@click.argument("key", nargs=-1, required=True)
@click.option(
    "--set",
    "assignments",
    metavar="COLUMN=VALUE",
    multiple=True,
    help="Give the column this value. Repeatable.",
)
@click.option("--hide", is_flag=True, help="Leave the record out.")
@options.variables
def correct(
    path: str,
    name: str,
    key: tuple[str, ...],
    assignments: tuple[str, ...],
    hide: bool,
    variables: dict[str, object],
) -> None:
    """Correct or hide one record, in every later run, query and export.

    KEY is the record's value in each column of the view's key. If the site changes a value that
    you corrected, the site's value shows, and each run warns of it.

    \b
    Examples:
      pagebase view correct site.pb news https://example.org/a --set 'title=Rain at last'
      pagebase view correct site.pb news https://example.org/advert --hide
    """
    values = {}
    for assignment in assignments:
        column, equals, values[column] = assignment.partition("=")
        if not equals:
            raise UsageError(f"--set takes COLUMN=VALUE, not {assignment!r}")
    with Database(path) as database:
        database.view_correct(name, key, values, hide, variables=variables)
    say("1 record hidden" if hide else "1 record corrected")


@click.command()
@options.database
@name
@with_output
def corrections(path: str, name: str, output: Output) -> None:
    """List a view's corrections, with the values that they replaced.

    \b
    Example:
      pagebase view corrections site.pb news
    """
    with Database(path) as database:
        show_table(output, database.view_corrections(name))


@click.command()
@options.database
@name
@click.argument("key", nargs=-1)
@click.option("--column", metavar="COLUMN", multiple=True, help="Only in this column. Repeatable.")
@click.option("--unhide", is_flag=True, help="Only show it again, and keep its values.")
@click.option("--all", is_flag=True, help="Of every record.")
def uncorrect(
    path: str, name: str, key: tuple[str, ...], column: tuple[str, ...], unhide: bool, all: bool
) -> None:
    """Undo a record's corrections, and show it again if it was hidden.

    \b
    Example:
      pagebase view uncorrect site.pb news https://example.org/a
    """
    with Database(path) as database:
        count = database.view_uncorrect(name, key or None, column=column, unhide=unhide, all=all)
    say(f"{counted(count, 'record')} restored")


COMMANDS = [correct, corrections, uncorrect]

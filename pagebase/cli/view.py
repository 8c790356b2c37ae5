"""The `view` commands that keep the rule library. The others are added from their modules."""

import sys
from pathlib import Path
from typing import Any

import click

from pagebase.api import Database
from pagebase.cli import options, view_decisions, view_edits, view_runs
from pagebase.cli.messages import counted, say
from pagebase.cli.query import given_query
from pagebase.cli.results import Output, with_output
from pagebase.cli.view_runs import name, show_table
from pagebase.rows.formats import output as files


@click.group(commands=[*view_runs.COMMANDS, *view_edits.COMMANDS, *view_decisions.COMMANDS])
def view() -> None:
    """Keep queries as named views, run them with checks, and compare the runs.

    \b
    Example:
      pagebase view save site.pb prices -f prices.xq --key url
      pagebase view run site.pb prices -o prices.csv
      pagebase view diff site.pb prices
    """


@view.command()
@options.database
@name
@click.argument("expression", metavar="[EXPR]", required=False)
@click.option(
    "-f",
    "--file",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Read the query or stylesheet from this file, or from standard input with -.",
)
@click.option(
    "--key", metavar="COLUMN", multiple=True, help="A column that tells rows apart. Repeatable."
)
@click.option("--no-key", is_flag=True, help="Drop the key that the view has.")
@click.option(
    "--check",
    metavar="EXPR",
    multiple=True,
    help="A condition that every row must meet, such as '?price > 0'. Repeatable.",
)
@click.option("--no-checks", is_flag=True, help="Drop the conditions that the view has.")
@click.option("--description", metavar="TEXT", help="What the view is for.")
@click.option("--on", metavar="VIEW", help="Run the stylesheet once, on this view's rows.")
@click.option("--collection", metavar="NAME", help="Run the stylesheet on these pages only.")
def save(path: str, name: str, expression: str | None, file: Path | None, **keywords: Any) -> None:
    """Save XQuery, an XSLT stylesheet or a match as a view, or as its next revision.

    A setting that is not given comes from the file, or else stays as it was.

    \b
    Examples:
      pagebase view save site.pb prices -f prices.xq --key url --description 'Prices by shop'
      pagebase view save site.pb report -f report.xsl --on prices
    """
    expression, file = given_query(expression, file)
    with Database(path) as database:
        saved = database.view_save(name, expression, file=file, **keywords)
        known = [row["name"] for row in database.view_list()]
    say(f"{saved.name} is at revision {saved.revision}")
    for read in saved.reads:
        if read not in known:
            say(f"it reads the view {read!r}, which is not saved yet")


@view.command("list")
@options.database
@with_output
def list_views(path: str, output: Output) -> None:
    """List the views, each with the outcome of its last run.

    \b
    Example:
      pagebase view list site.pb
    """
    with Database(path) as database:
        show_table(output, database.view_list())


@view.command()
@options.database
@name
@click.option("--revision", type=int, metavar="N", help="Show this earlier revision.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Write to this file.",
)
def show(path: str, name: str, revision: int | None, output: Path | None) -> None:
    """Print a view as a file, with its settings, that `view save` reads back.

    \b
    Examples:
      pagebase view show site.pb prices -o prices.xq
      pagebase view show site.pb prices --revision 1 | pagebase view save site.pb prices -f -
    """
    from pagebase.views.library.files import file_text
    from pagebase.views.library.modules import saved_modules_setting

    with Database(path) as database:
        shown = database.view_show(name, revision=revision)
    text = file_text(shown, *(saved_modules_setting(shown) if revision else ()))
    with files.opened(output or sys.stdout) as stream:
        files.write_text(stream, [text])


@view.command()
@options.database
@name
@with_output
def revisions(path: str, name: str, output: Output) -> None:
    """List a view's revisions.

    \b
    Example:
      pagebase view revisions site.pb prices
    """
    with Database(path) as database:
        show_table(output, database.view_revisions(name))


@view.command()
@options.database
@name
@click.option("--force", is_flag=True, help="Even if other views read it.")
def remove(path: str, name: str, force: bool) -> None:
    """Erase a view with its revisions, runs and corrections.

    \b
    Example:
      pagebase view remove site.pb prices
    """
    with Database(path) as database:
        database.view_remove(name, force=force)
    say(f"{name} removed")


@view.command()
@options.database
@click.argument("folder")
def dump(path: str, folder: str) -> None:
    """Write each view to a folder, as NAME.xq or NAME.xsl, with its modules.

    \b
    Example:
      pagebase view dump site.pb views/
    """
    with Database(path) as database:
        say(f"{counted(len(database.view_dump(folder)), 'view')} written")


@view.command()
@options.database
@click.argument("folder")
def load(path: str, folder: str) -> None:
    """Save each query and stylesheet in a folder as the view of its name.

    \b
    Example:
      pagebase view load site.pb views/
    """
    with Database(path) as database:
        for saved in database.view_load(folder):
            say(f"{saved.name} is at revision {saved.revision}")

"""The `export` command."""

from typing import Any

import click

from pagebase.api import Database
from pagebase.cli import options, results
from pagebase.cli.messages import say
from pagebase.cli.view_runs import report_unsent
from pagebase.rows import formats


@click.command()
@options.database
@click.argument("view")
@click.argument("target")
@click.option("--table", metavar="NAME", help="The table to write to. By default, the view's name.")
@click.option("--prune", is_flag=True, help="Remove the table's rows that the view no longer has.")
@click.option("--append", is_flag=True, help="Add the run, with its time, to a table, CSV or XML.")
@click.option("--accept", is_flag=True, help="Take what fails the checks as intended.")
@click.option(
    "--format",
    type=click.Choice(formats.FORMATS, case_sensitive=False),
    help="By default, from the file's extension.",
)
@results.exact
@results.bom
@options.variables
@options.collection
@options.as_of
@options.engine
@options.cluster
@options.time_limit
@options.allow_external
@options.notify
def export(path: str, view: str, target: str, **how: Any) -> None:
    """Run a view, check it, and write its rows to a file or an SQL table.

    TARGET is a file, which is replaced, or the URL of an SQLite, PostgreSQL or MySQL database,
    whose table is brought up to date by the view's key. A password may be given in
    PAGEBASE_SQL_PASSWORD. If the checks fail, nothing is written and the exit status is 3.

    \b
    Examples:
      pagebase export site.pb projects projects.xlsx
      pagebase export site.pb projects postgresql://me@localhost/research --prune
      pagebase export site.pb weather sqlite:///weather.db --append
    """
    with Database(path) as database:
        exported = database.export(view, target, **how)
    warnings = (f"warning: {each}" for each in exported.warnings)
    for line in (*warnings, *exported.notes, str(exported)):
        say(line)
    report_unsent(exported.unsent)

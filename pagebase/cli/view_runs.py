"""The `view` commands that run views and look at their runs."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from pagebase.api import Database
from pagebase.cli import FAILED, fail_afterwards, options
from pagebase.cli.messages import say, show
from pagebase.cli.results import Output, with_output
from pagebase.errors import ChecksFailedError, OutputError, PagebaseError
from pagebase.rows.result import Result
from pagebase.times import iso_text

if TYPE_CHECKING:
    from pagebase.views.runs.run import Run

name = click.argument("name")


def show_table(output: Output, result: Result) -> None:
    """For listings, which people read also in a pager or a mail from cron."""
    (output if output.format or output.file else replace(output, format="table")).show(result)


def report_unsent(unsent: Sequence[str]) -> None:
    if unsent:
        fail_afterwards(OutputError("\n".join(unsent)))


def say_findings(run: "Run") -> None:
    for problem in run.problems:
        say(f"accepted: {problem}")
    for warning in run.warnings:
        say(f"warning: {warning}")


@click.command()
@options.database
@name
@options.variables
@options.collection
@options.as_of
@click.option("--revision", type=int, metavar="N", help="Run this revision, unrecorded.")
@click.option("--accept", is_flag=True, help="Take what the checks find as intended.")
@click.option(
    "--record/--no-record", default=True, help="With --no-record, check but record nothing."
)
@options.engine
@options.cluster
@click.option("--explain", is_flag=True, help="Say on standard error how the view ran.")
@options.time_limit
@options.allow_external
@options.notify
@with_output
def run(path: str, name: str, explain: bool, output: Output, **keywords: Any) -> None:
    """Run a view, check its rows against the last good run, and record the run.

    If the checks fail, the exit status is 3: the rows are still printed, but the file of -o stays
    as it was. --as-of gives an earlier day's report again, unrecorded.

    \b
    Examples:
      pagebase view run site.pb prices -o prices.csv
      pagebase view run site.pb prices --var shop=north --accept
    """
    with Database(path) as database:
        try:
            result = database.view_run(name, stream=True, **keywords)
        except ChecksFailedError as failure:
            if output.file is None:
                # Neither a reader that has left nor rows that cannot be shown may hide the failure.
                with suppress(BrokenPipeError, PagebaseError):
                    output.show(failure.run)
            raise
        hint = result.hint()
        if explain:
            say(result.plan)
        output.show(result)
    say_findings(result)
    if hint:
        say(hint)
    report_unsent(result.unsent)


@click.command()
@options.database
@name
@options.variables
@options.collection
@with_output
def runs(path: str, name: str, output: Output, **keywords: Any) -> None:
    """List a view's runs, with their row counts, fill rates and problems.

    \b
    Example:
      pagebase view runs site.pb prices
    """
    with Database(path) as database:
        show_table(output, database.view_runs(name, **keywords))


@click.command()
@options.database
@name
@click.option("--run", type=int, metavar="N", help="This run instead of the last.")
@with_output
def rows(path: str, name: str, run: int | None, output: Output) -> None:
    """Print the rows that a run recorded, even one that failed its checks.

    \b
    Example:
      pagebase view rows site.pb prices --run 12 --format csv
    """
    with Database(path) as database:
        output.show(database.view_rows(name, run=run))


@click.command()
@options.database
@name
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@click.option("--since", metavar="TIME", help="Compare with the last good run at that time.")
@click.option(
    "--key", metavar="COLUMN", multiple=True, help="Match rows by this, not by the view's key."
)
@options.variables
@options.collection
@click.option("--exit-code", is_flag=True, help="Exit with 1 if anything differs.")
@with_output
def diff(path: str, name: str, exit_code: bool, output: Output, **keywords: Any) -> None:
    """Show the rows added, removed and changed between two runs.

    OLD and NEW are numbers of runs. By default they are the last two with the same variables and
    collection.

    \b
    Examples:
      pagebase view diff site.pb prices
      pagebase view diff site.pb prices --since 2024-03-01 --format csv
    """
    with Database(path) as database:
        found = database.view_diff(name, **keywords)
    output.show(found)
    old, new = (
        f"run {side.number} ({iso_text(side.time.replace(microsecond=0))})"
        for side in (found.old, found.new)
    )
    counts = ", ".join(f"{count:,} {kind}" for kind, count in found.counts().items())
    say(f"from {old} to {new}: {counts}")
    if exit_code and found:
        sys.exit(FAILED)


@click.command()
@options.database
@name
@click.option(
    "--row", metavar="KEY", multiple=True, help="Only this record; once for each key column."
)
@click.option("--column", metavar="COLUMN", multiple=True, help="Only changes of this column.")
@click.option("--since", metavar="TIME", help="Start with the last good run at that time.")
@options.variables
@options.collection
@with_output
def history(path: str, name: str, row: tuple[str, ...], output: Output, **keywords: Any) -> None:
    """Give a row for each record and good run at which it was added, changed or removed.

    \b
    Examples:
      pagebase view history site.pb prices -o history.csv
      pagebase view history site.pb prices --row A7 --column price
    """
    with Database(path) as database:
        output.show(database.view_history(name, row=row or None, **keywords))


@click.command()
@options.database
@name
@options.variables
@options.collection
@click.option("--save", is_flag=True, help="Save the proposal as the view's next revision.")
def repair(path: str, name: str, **keywords: Any) -> None:
    """Propose a new rule for pages that changed, with the last good rows as examples.

    \b
    Examples:
      pagebase view repair site.pb prices > proposal.xq
      pagebase view repair site.pb prices --save
    """
    with Database(path) as database:
        proposal = database.view_repair(name, **keywords)
    show(proposal.query.rstrip())
    for line in proposal.notes:
        say(line)


COMMANDS = [run, runs, rows, diff, history, repair]

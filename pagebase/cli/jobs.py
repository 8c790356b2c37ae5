"""The `run` command."""

import sys
from datetime import datetime
from pathlib import Path

import click

from pagebase.api import Database
from pagebase.cli import FAILED
from pagebase.cli.crawl import say_crawl
from pagebase.cli.messages import counted, say, say_error, show
from pagebase.cli.results import Output
from pagebase.cli.view_runs import say_findings
from pagebase.errors import PagebaseError, UsageError
from pagebase.jobs.job_file import SCHEMA, read_job
from pagebase.jobs.running import JobReport, query_of
from pagebase.jobs.validation import check_expressions

_MOST_CHANGES_SHOWN = 10


def _show_schema(context: click.Context, _: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        show(SCHEMA.read_text(encoding="utf-8").rstrip())
        context.exit()


@click.command()
@click.argument("file", metavar="JOB.xml", type=click.Path(path_type=Path, readable=False))
@click.option("--watch", is_flag=True, help="Stay, and run the job on its schedule.")
@click.option("--accept", is_flag=True, help="Take a change that fails the checks as intended.")
@click.option("--check", is_flag=True, help="Only check the file, and print the view it makes.")
@click.option(
    "--schema",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_schema,
    help="Print the XML Schema of job files, for an editor.",
)
def run(file: Path, watch: bool, accept: bool, check: bool) -> None:
    """Crawl, extract, check and export as a job's file says.

    A job with no export prints its rows. The exit status is 1 if a page, an export or a
    message failed, and 3 if the checks failed, in which case nothing is exported.

    \b
    Examples:
      pagebase run weather.xml
      pagebase run weather.xml --watch
    """
    if watch + accept + check > 1:
        raise UsageError("give only one of --watch, --accept and --check")
    job = read_job(file)
    if check:
        check_expressions(job)
        show(query_of(job).rstrip())
        return
    with Database(job.database) as database:
        if not watch:
            if not _tell(database.run(file, accept=accept)):
                sys.exit(FAILED)
            return
        for outcome in database.watch(file, waiting=_say_next):
            if isinstance(outcome, PagebaseError):
                say_error(outcome)
            else:
                _tell(outcome)


def _say_next(due: datetime) -> None:
    say(f"next run: {due:%Y-%m-%d %H:%M:%S} UTC")


def _tell(report: JobReport) -> bool:
    """Whether all went well."""
    for name, crawl in report.crawls.items():
        say_crawl(crawl, f"{name}: ")
    if report.stale:
        say(f"{counted(len(report.stale), 'page')} not confirmed, such as {report.stale[0]}")
    run = report.run
    changes = run.changes()
    since = f", {changes.summary()} since run {run.previous}" if run.origin().changes else ""
    say(f"run {run.number} of {run.view}: {counted(len(run), 'row')}{since}")
    for line in changes.lines(_MOST_CHANGES_SHOWN):
        say(f"  {line}")
    say_findings(run)
    for exported in report.exported:
        for line in (*exported.notes, str(exported)):
            say(line)
    for cause in (*report.failed, *report.unsent):
        say(f"error: {cause}")
    if not (report.exported or report.failed):
        Output(None, None, exact=False, bom=False).show(run)
    crawls = report.crawls.values()
    return not (report.failed or report.unsent or any(crawl.failed for crawl in crawls))

"""The commands that look after a database."""

import sys
from typing import Any

import click

from pagebase.api import Database
from pagebase.cli import FAILED, options
from pagebase.cli.messages import counted, say, show, size_text


@click.command()
@options.database
@options.collection
def info(path: str, collection: str | None) -> None:
    """Show the collections, and the size on disk.

    \b
    Example:
      pagebase info site.pb
    """
    with Database(path) as database:
        found = database.info(collection=collection)
    show(
        f"{found.path}: {counted(found.pages, 'page')}, {counted(found.versions, 'version')}",
        f"on disk: {size_text(found.disk_bytes)}, {counted(found.segments, 'index file')}, "
        f"format {found.format}",
        *(
            f"collection {each.name}: {counted(each.pages, 'page')}, "
            f"{counted(each.versions, 'version')}, {size_text(each.original_bytes)} as loaded"
            for each in found.collections
        ),
    )
    if found.files:
        show(f"{counted(found.files, 'file')}, {size_text(found.file_bytes)} as loaded")
    if found.views:
        runs = f"{counted(found.runs, 'recorded run')} in {size_text(found.run_bytes)}"
        show(f"{counted(found.views, 'view')}, {runs}")


@click.command()
@options.database
@click.argument("folder")
def backup(path: str, folder: str) -> None:
    """Copy the database to a new or empty folder, while others read and write.

    The copy is a database, as this one was at one moment.

    \b
    Example:
      pagebase backup site.pb backups/monday.pb
    """
    with Database(path) as database:
        copy = database.backup(folder)
    say(
        f"{counted(copy.pages, 'page')} and {counted(copy.versions, 'version')} copied to "
        f"{folder} ({size_text(copy.disk_bytes)})"
    )


@click.command()
@options.database
def check(path: str) -> None:
    """Read everything back, and rebuild damaged index files.

    The exit status is 1 if damage remains.

    \b
    Example:
      pagebase check site.pb
    """
    with Database(path) as database:
        report = database.check()
    verdict = counted(len(report.problems), "problem") if report.problems else "ok"
    show(
        *(f"rebuilt the index file {name}" for name in report.rebuilt),
        *report.problems,
        f"{counted(report.versions, 'version')} checked: {verdict}",
    )
    if report.problems:
        sys.exit(FAILED)


@click.command()
@options.database
@click.option("--drop-history", is_flag=True, help="Erase every version that is not current.")
@click.option(
    "--drop-before", metavar="TIME", help="Erase the versions that were no longer current then."
)
@click.option("--drop-runs", is_flag=True, help="Erase the rows of every recorded run of a view.")
@click.option("--drop-runs-before", metavar="TIME", help="Erase the rows of the runs before then.")
@click.option("--collection", metavar="NAME", help="Erase only in this collection.")
def compact(path: str, **keywords: Any) -> None:
    """Give free space back, and erase old versions if told to.

    \b
    Examples:
      pagebase compact site.pb
      pagebase compact site.pb --drop-before 2024-01-01
    """
    with Database(path) as database:
        report = database.compact(**keywords)
    say(
        f"{counted(report.erased_versions, 'version')} erased; "
        f"{size_text(report.bytes_before)} before, {size_text(report.bytes_after)} now"
    )
    if report.erased_runs:
        say(f"the rows of {counted(report.erased_runs, 'run')} erased")
    elif report.erased_versions and report.kept_runs:
        say(f"the rows of {counted(report.kept_runs, 'run')} remain; --drop-runs erases those too")

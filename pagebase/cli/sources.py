"""Loading as the command line shows it, and pages given in place of a database."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pagebase.api import Database
from pagebase.cli import fail_afterwards
from pagebase.cli.messages import counted, say, tally
from pagebase.errors import InputError
from pagebase.store.catalog.file import is_database
from pagebase.urls import without_credentials

if TYPE_CHECKING:
    from pagebase.ingest.file_writer import FileReport
    from pagebase.ingest.loader import Progress

_MOST_NAMED = 5
_MOST_LISTED = 20


@contextmanager
def database_or_pages(target: str) -> Iterator[Database]:
    """The database at `target`, or a temporary one with the folder, file or URL loaded.

    If some pages were refused, the command runs on the rest and then exits with status 1.
    """
    if is_database(Path(target)):
        with Database(target) as database:
            yield database
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="pagebase-") as folder, Database(folder) as database:
        with progress_bar() as progress:
            report = database.add(target, progress=progress)
        if not report.added and len(report.failed) == 1:
            raise InputError(str(report.failed[0]))
        say_guesses(report.guessed_encodings)
        for failure in report.failed:
            say(f"refused {failure}")
        if not report.added:
            shown = without_credentials(target)
            raise InputError(f"{shown} is not a database, and has no HTML or XML page to load")
        if report.failed:
            refused = counted(len(report.failed), "refused page")
            fail_afterwards(InputError(f"the answer leaves out {refused}"))
        yield database


def say_guesses(guesses: dict[str, str]) -> None:
    """One line for each encoding that was guessed."""
    sources: dict[str, list[str]] = {}
    for source, encoding in guesses.items():
        sources.setdefault(encoding, []).append(source)
    for encoding, found in sources.items():
        more = len(found) - _MOST_NAMED
        names = ", ".join(found[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
        say(f"read as {encoding}, a guess that `add --encoding` can mend: {names}")


def say_files(report: FileReport, heading: str = "") -> None:
    """Nothing, unless assets or files were met."""
    say_urls("gone, and so removed:", report.removed)
    say_urls("broken link:", report.broken)
    counts = {
        "changed": report.changed,
        "unchanged": report.unchanged,
        "kept as history (a later version is current)": report.older,
        "removed": len(report.removed),
        "not found": len(report.broken),
        **{f"skipped ({reason})": count for reason, count in report.skipped.items()},
    }
    if report.added or any(counts.values()):
        say(heading + tally(f"{counted(report.added, 'file')} added", counts))


def say_urls(what: str, urls: tuple[str, ...]) -> None:
    for url in urls[:_MOST_LISTED]:
        say(f"{what} {url}")
    if len(urls) > _MOST_LISTED:
        say(f"and {len(urls) - _MOST_LISTED:,} more")


@contextmanager
def progress_bar(label: str = "Loading") -> Iterator[Progress | None]:
    """A bar on standard error, if that is a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return

    # Not before it is needed: standard input may be being typed, and rich is slow to import.
    @cache
    def started() -> Callable[..., None]:
        from rich import console, progress

        bar = progress.Progress(
            label,
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            "pages",
            progress.TimeRemainingColumn(),
            console=console.Console(stderr=True),
            transient=True,
        )
        return partial(shown.enter_context(bar).update, bar.add_task("", total=None))

    with ExitStack() as shown:
        yield lambda done, total: started()(completed=done, total=total)

"""Bringing pages in."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from pagebase.database import BaseDatabase
from pagebase.errors import UsageError
from pagebase.urls import without_credentials

Progress: TypeAlias = Callable[[int, int | None], None]

_FAILURES_LISTED = 100
_ACCEPT = "Accept that most pages are gone"


@dataclass(frozen=True)
class Report:
    """`failures` lists the first of the `failed` inputs. `note` says why a crawl ended early,
    or removed nothing."""

    added: int
    changed: int
    unchanged: int
    removed: int
    skipped: dict[str, int]
    failed: int
    failures: list[str]
    note: str | None


def require_web_addresses(urls: list[str]) -> None:
    """`add` would take anything else for a path on the server."""
    for url in urls:
        if not url.lower().startswith(("http://", "https://")):
            raise UsageError(
                f"{without_credentials(url)!r} is not an http or https URL; upload a file instead"
            )


def add(database: BaseDatabase, urls: list[str], collection: str, progress: Progress) -> Report:
    return _report(database.add(urls, collection=collection, progress=progress))


def add_uploads(
    database: BaseDatabase, folder: Path, collection: str, base_url: str, progress: Progress
) -> Report:
    files = sorted(folder.iterdir())
    report = database.add(files, collection=collection, base_url=base_url, progress=progress)
    return _report(report, hidden=f"{folder}{os.sep}")


def crawl(
    database: BaseDatabase, urls: list[str], keywords: dict[str, Any], progress: Progress
) -> Report:
    report = database.crawl(urls, progress=progress, **keywords)
    if report.missing:
        count = len(report.missing)
        return _report(report, note=f'{count:,} gone but not removed: see "{_ACCEPT}" under Crawl')
    return _report(report, note=None if report.is_complete else report.stopped)


def _report(report: Any, *, hidden: str = "", note: str | None = None) -> Report:
    return Report(
        report.added,
        report.changed,
        report.unchanged,
        len(report.removed),
        report.skipped,
        len(report.failed),
        [str(failure).replace(hidden, "") for failure in report.failed[:_FAILURES_LISTED]],
        note,
    )

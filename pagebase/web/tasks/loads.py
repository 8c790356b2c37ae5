"""Bringing pages in."""

import os
import re
import tarfile
import zipfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from pagebase.database import BaseDatabase
from pagebase.errors import QueryError
from pagebase.urls import normalise, path_to_url, without_credentials
from pagebase.web.wording import FieldError, first_and_more, with_labels

Progress: TypeAlias = Callable[..., None]
"""It takes the pages done, their total or None, and perhaps a report of the load so far."""

_MOST_LISTED = 100
_DOWNLOADS_AT_ONCE = 8
_SECONDS_BEFORE_NEXT_DOWNLOAD = 0.5
_SECONDS_FOR_A_RULE = 10


@dataclass(frozen=True)
class ChangedPage:
    url: str
    version: int


@dataclass(frozen=True)
class Assets:
    added: int
    changed: int
    unchanged: int
    broken: int
    skipped: dict[str, int]


@dataclass(frozen=True)
class Report:
    """`older` counts captures that went straight into history, `link_pages` those that were walked
    but not kept, and `broken` the links that answered 404 or 410. Each list holds the first 100 of
    its count. `note` says why a crawl ended, and why it kept or removed nothing. `warnings` name
    the pages that seem empty without their scripts."""

    added: int
    changed: int
    unchanged: int
    older: int
    link_pages: int
    removed: int
    broken: int
    skipped: dict[str, int]
    failed: int
    resumed: bool
    failures: list[str]
    changed_pages: list[ChangedPage]
    removed_urls: list[str]
    broken_urls: list[str]
    guessed_encodings: dict[str, str]
    assets: Assets
    warnings: list[str]
    note: str | None = None


class _Tally:
    """Sums up the library's reports of one load. `hidden` is left out of files' names."""

    def __init__(self, database: BaseDatabase, collection: str, hidden: str = "") -> None:
        self._browser = database.browse()
        self._collection = collection
        self._hidden = hidden
        self._version_before = self._browser.last_version()
        self.parts: list[Any] = []

    def report(self) -> Report:
        counts = ("added", "changed", "unchanged", "older", "link_pages")
        totals: dict[str, Any] = {
            name: sum(getattr(part, name, 0) for part in self.parts) for name in counts
        }
        removed, broken, failed, notes, shells = (
            [*chain.from_iterable(getattr(part, name, ()) for part in self.parts)]
            for name in ("removed", "broken", "failed", "notes", "shells")
        )
        if shells:
            pages = self._shown(first_and_more(shells))
            notes.append(f"only a script shell seems to be on {pages}; --render runs the scripts")
        changed = self._browser.changed_after(self._version_before, self._collection)
        guesses = (getattr(part, "guessed_encodings", {}).items() for part in self.parts)
        return Report(
            resumed=any(getattr(part, "resumed", False) for part in self.parts),
            **totals,
            removed=len(removed),
            broken=len(broken),
            failed=len(failed),
            skipped=_skipped(self.parts),
            assets=_assets([part.files for part in self.parts if part.files]),
            warnings=list(map(with_labels, notes)),
            failures=[self._shown(with_labels(str(it))) for it in failed[:_MOST_LISTED]],
            changed_pages=[
                ChangedPage(*it) for it in islice(changed, min(totals["changed"], _MOST_LISTED))
            ],
            removed_urls=removed[:_MOST_LISTED],
            broken_urls=broken[:_MOST_LISTED],
            guessed_encodings={
                self._shown(name): it for name, it in islice(chain(*guesses), _MOST_LISTED)
            },
        )

    def versions(self, urls: list[str]) -> list[int]:
        """Of these pages, and of those that were stored since, as they may have been redirected."""
        if not any(part.added or part.changed or part.unchanged for part in self.parts):
            return []  # There may be no such collection.
        new = self._browser.stored_after(self._version_before, self._collection)
        known = self._browser.find(map(normalise, urls), self._collection).values()
        return sorted({*new, *filter(None, known)})

    def _shown(self, text: str) -> str:
        return text.replace(self._hidden, "")


def _skipped(parts: list[Any]) -> dict[str, int]:
    counts = sum((Counter(part.skipped) for part in parts), Counter[str]())
    return {with_labels(reason): count for reason, count in counts.items()}


def _assets(parts: list[Any]) -> Assets:
    return Assets(
        sum(it.added + it.older for it in parts),
        sum(it.changed for it in parts),
        sum(it.unchanged for it in parts),
        sum(len(it.broken) + len(it.removed) for it in parts),
        _skipped(parts),
    )


def add(
    database: BaseDatabase, urls: list[str], keywords: dict[str, Any], progress: Progress
) -> Report:
    """Each page is stored as it comes, and a slow one holds up no other. So a stop loses none."""
    has_assets, keywords = keywords["assets"], keywords | {"assets": False}
    database.add(**keywords)  # It refuses bad options.
    tally, waiting = _Tally(database, keywords["collection"]), list(dict.fromkeys(urls))
    total = len(waiting)
    running: dict[Future[Any], str] = {}

    def report_progress() -> None:
        left = [without_credentials(url) for url in [*running.values(), *waiting]]
        note = f"Not fetched: {first_and_more(left)}." if left else None
        progress(len(tally.parts), total, replace(tally.report(), note=note))

    report_progress()
    with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as threads:
        while waiting or running:
            if waiting and len(running) < _DOWNLOADS_AT_ONCE:
                url = waiting.pop(0)
                running[threads.submit(database.add, url, **keywords)] = url
            for future in wait(running, _SECONDS_BEFORE_NEXT_DOWNLOAD, FIRST_COMPLETED).done:
                del running[future]
                tally.parts.append(future.result())
                report_progress()
    for version in tally.versions(urls) if has_assets else ():
        progress(total, None, replace(tally.report(), note="Some assets were not fetched."))
        tally.parts.append(database.fetch_assets(version, timeout=keywords["timeout"]))
    return tally.report()


def fetch_assets(
    database: BaseDatabase, version: int, collection: str, progress: Progress
) -> Report:
    progress(0, None)
    tally = _Tally(database, collection)
    tally.parts.append(database.fetch_assets(version))
    return tally.report()


def add_uploads(
    database: BaseDatabase,
    folder: Path,
    collection: str,
    base_url: str | None,
    encoding: str | None,
    assets: bool,
    progress: Progress,
) -> Report:
    """With no base URL, a URL holds the names of the collection and of the archive. So two sites'
    index.html do not share one."""
    home = f"upload://files/{path_to_url(collection).replace('/', '%2F')}/"
    by_base: dict[str, list[Path]] = {}
    for file in sorted(folder.iterdir()):
        own = f"{home}{path_to_url(file.name)}/" if _holds_folders(file) else home
        by_base.setdefault(base_url or own, []).append(file)
    tally = _Tally(database, collection, hidden=f"{folder}{os.sep}")
    for base, files in by_base.items():
        added = database.add(
            files,
            collection=collection,
            base_url=base,
            encoding=encoding,
            assets=assets,
            progress=progress,
        )
        tally.parts.append(added)
    return tally.report()


def crawl(
    database: BaseDatabase,
    urls: list[str],
    keywords: dict[str, Any],
    stop_file: Path,
    progress: Progress,
) -> Report:
    for rule in keywords["follow"]:
        require_sound(database, "follow", rule)
    if keywords["keep"]:
        require_sound(database, "keep", keywords["keep"])
    tally = _Tally(database, keywords["collection"])
    report = database.crawl(urls, progress=progress, _should_stop=stop_file.exists, **keywords)
    tally.parts.append(report)
    notes = _explanations(report, keywords["keep"], keywords["follow"])
    return replace(tally.report(), note=with_labels(" ".join(notes)))


def require_sound(database: BaseDatabase, field: str, rule: str) -> None:
    """A crawl would find an unknown function or variable only once it has a page."""
    try:
        database.query(f"collection()[position() = 0] ! ({rule})", timeout=_SECONDS_FOR_A_RULE)
    except QueryError as error:
        # The crawl itself names a fault of syntax, at its true place.
        if error.code in ("XPST0008", "XPST0017", "XPST0051", "XPST0081"):
            raise FieldError(field, error.message) from None


def _explanations(report: Any, keep: str | None, follow: Sequence[str]) -> list[str]:
    notes = []
    if keep and report.link_pages and not (report.stored or report.unchanged):
        notes.append("--keep holds on none of the pages that were read.")
    if follow and not (report.start_links or report.resumed or report.failed):
        notes.append("--follow finds no link on the start pages.")
    if report.missing:
        notes.append(f"{len(report.missing):,} gone but not removed: see --accept under Crawl.")
    return [*notes, f"{report.stopped[:1].upper()}{report.stopped[1:]}."]


def _holds_folders(file: Path) -> bool:
    try:
        is_named_so = bool(re.search(r"\.(tar\.\w+|tzst)\Z", file.name, re.IGNORECASE))
        return is_named_so or zipfile.is_zipfile(file) or tarfile.is_tarfile(file)
    except (OSError, EOFError):  # Loading it will say what is wrong.
        return False

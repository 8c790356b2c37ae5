"""The methods that list, fetch and look after stored pages."""

from __future__ import annotations

import os
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pagebase import times
from pagebase.database.base import Base, Location, flat_locations
from pagebase.errors import UsageError
from pagebase.rows.items import Atomic, Item
from pagebase.rows.result import Result
from pagebase.store import pages
from pagebase.times import Time
from pagebase.urls import UrlFilter, page_url

if TYPE_CHECKING:
    from pagebase.database.browsing import PageBrowser
    from pagebase.store.check import CheckReport
    from pagebase.store.compact import CompactReport
    from pagebase.store.info import Info
    from pagebase.store.snapshot import Snapshot


class PageMethods(Base):
    def list(
        self,
        *,
        collection: str | None = None,
        match: str | None = None,
        as_of: Time | None = None,
        history: bool = False,
        files: bool = False,
    ) -> Result:
        """A row for each current page, or with `history` for each version, in document order.

        With `files`, the rows are those of assets and files.
        """
        wanted = UrlFilter(match)
        with self._store.snapshot(as_of=times.latest(as_of), collection=collection) as snapshot:
            if files:
                from pagebase.store.files import description, listed

                found = listed(snapshot, with_history=history)
                rows = [description(file) for file in found if wanted.accepts(file.url)]
            else:
                rows = [
                    it._asdict()
                    for it in pages.list_versions(snapshot, wanted, with_history=history)
                ]
        return Result([_as_row(row) for row in rows])

    def get(
        self,
        page: Location,
        *,
        raw: bool = False,
        markdown: bool = False,
        version: int | None = None,
        collection: str | None = None,
        as_of: Time | None = None,
    ) -> bytes:
        """A page, named by URL or by file: as XHTML or XML in UTF-8, or with `raw` as it came.

        `raw` also gives an asset or a file. `markdown` gives what a reader sees, as Markdown.
        """
        from pagebase.ingest.cleaning.xhtml import to_xhtml

        if raw and markdown:
            raise UsageError("give either --raw or --markdown")
        with self._store.snapshot(as_of=times.latest(as_of), collection=collection) as snapshot:
            if raw:
                return b"".join(pages.original(snapshot, page_url(page), version))
            found = pages.find_version(snapshot, page_url(page), version)
            if markdown:
                return _markdown(snapshot, found.version)
            xml = snapshot.xml(found.version)
        return to_xhtml(xml) if found.kind == "html" else xml

    def browse(self) -> PageBrowser:
        """Reads stored pages by the numbers of their versions, as the workbench shows them."""
        from pagebase.database.browsing import PageBrowser

        return PageBrowser(self._get_runner())

    def remove(
        self,
        *urls: Location | Iterable[Location],
        match: str | None = None,
        collection: str | None = None,
    ) -> int:
        """Takes pages and files out, keeps their history, and returns how many."""
        if not urls and not match:
            raise UsageError("name the pages to remove, or give --match")
        named = [page_url(page) for page in flat_locations(urls)]
        return pages.remove(self._store, named, UrlFilter(match) if match else None, collection)

    def info(self, *, collection: str | None = None) -> Info:
        """Counts of pages and versions, and the size on disk."""
        from pagebase.store.info import describe

        return describe(self._store, collection)

    def dump(
        self,
        folder: Location,
        *,
        files: bool = False,
        markdown: bool = False,
        collection: str | None = None,
        as_of: Time | None = None,
    ) -> int:
        """Writes the current pages, or the `files`, to a new or empty folder, and counts them.

        A name that ends in .warc.gz or .warc gets a WARC file of both. With `markdown`, the pages
        are written as Markdown.
        """
        from pagebase.store.dump import dump, dump_files

        if markdown and (files or names_warc(folder)):
            raise UsageError("--markdown writes pages to a folder; leave out --files, or the WARC")
        with self._store.snapshot(as_of=times.latest(as_of), collection=collection) as snapshot:
            if names_warc(folder):
                from pagebase.ingest.archives.warc_writer import write_warc

                return write_warc(snapshot, Path(folder))
            if markdown:
                return dump(snapshot, Path(folder), "md", lambda *it: _markdown(*it) + b"\n")
            return dump_files(snapshot, Path(folder)) if files else dump(snapshot, Path(folder))

    def backup(self, folder: Location) -> Info:
        """Copies the database as it is now to a new or empty folder, and describes the copy.

        Others may read and write meanwhile.
        """
        from pagebase.store.backup import backup

        if not os.fspath(folder):
            raise UsageError("the backup's path is empty")
        backup(self._store, Path(folder))
        with PageMethods(folder) as copy:
            return copy.info()

    def check(self) -> CheckReport:
        """Reads everything back, rebuilds damaged index files, and reports what else is wrong."""
        from pagebase.store.check import check

        return check(self._store)

    def compact(
        self,
        *,
        drop_history: bool = False,
        drop_before: Time | None = None,
        drop_runs: bool = False,
        drop_runs_before: Time | None = None,
        collection: str | None = None,
    ) -> CompactReport:
        """Gives free space back. Erases only when told to.

        `drop_history` erases every version that is not current, and `drop_before` those that
        were no longer current at that time. `drop_runs` erases the rows of every recorded run, and
        `drop_runs_before` those of earlier ones; their counts stay. `collection` narrows each.
        """
        from pagebase.store.compact import compact

        before, runs_before = times.earliest(drop_before), times.earliest(drop_runs_before)
        return compact(self._store, drop_history, before, collection, drop_runs, runs_before)


def _markdown(snapshot: Snapshot, version: int) -> bytes:
    from pagebase.learn.page.markdown import page_markdown
    from pagebase.learn.page.reading import read_page

    return page_markdown(read_page(snapshot, version)).encode()


def names_warc(target: Location) -> bool:
    return os.fspath(target).lower().endswith((".warc.gz", ".warc"))


def _as_row(row: dict[str, Any]) -> Item:
    return {
        name: Atomic("dateTime", times.iso_text(value)) if isinstance(value, datetime) else value
        for name, value in row.items()
    }

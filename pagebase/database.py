"""The Python API. Each command is a method of the same name, and each flag a keyword."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from datetime import datetime
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Self, TypeAlias

from pagebase.errors import UsageError
from pagebase.query.items import Atomic, Item
from pagebase.query.result import Result
from pagebase.store import pages, times
from pagebase.store.store import Store
from pagebase.store.times import Time
from pagebase.store.urls import UrlFilter, page_url

if TYPE_CHECKING:
    from pagebase.ingest.crawl.report import CrawlReport
    from pagebase.ingest.loader import AddReport, Progress
    from pagebase.query.runner import Runner
    from pagebase.store.check import CheckReport
    from pagebase.store.compact import CompactReport
    from pagebase.store.info import Info

Location: TypeAlias = str | os.PathLike[str]

DEFAULT_COLLECTION = "pages"
DEFAULT_DOWNLOAD_TIMEOUT = 30.0
DEFAULT_MAX_PAGES = 10_000
DEFAULT_DELAY = 0.5
DEFAULT_CONCURRENCY = 4
DEFAULT_RETRIES = 2


class Database:
    """A database folder. `add` and `crawl` make it if need be; no other method does.

    Threads may share one, and any number of processes may use the same folder. A time is a
    datetime, a date or ISO 8601 text, in UTC unless it has an offset.
    """

    def __init__(self, path: Location) -> None:
        if not os.fspath(path):
            raise UsageError("the database's path is empty")
        self._store = Store(Path(path))
        self._runner: Runner | None = None
        self._lock = Lock()

    @property
    def path(self) -> Path:
        return self._store.folder

    def __repr__(self) -> str:
        return f"Database({str(self.path)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends worker processes and closes files."""
        with self._lock:
            runner, self._runner = self._runner, None
        if runner:
            runner.close()
        self._store.close()

    def add(
        self,
        *sources: Location | Iterable[Location],
        collection: str = DEFAULT_COLLECTION,
        base_url: str | None = None,
        url: str | None = None,
        encoding: str | None = None,
        at: Time | None = None,
        match: str | None = None,
        split: str | None = None,
        timeout: float = DEFAULT_DOWNLOAD_TIMEOUT,
        progress: Progress | None = None,
    ) -> AddReport:
        """Loads files, folders, archives, URLs and "-" (standard input).

        An input that cannot be loaded is listed in the report's `failed`, and the rest load.
        `progress` is called after each commit with the pages done and, if it is known, the
        number of pages in all.
        """
        from pagebase.ingest.loader import Loader, check_options
        from pagebase.ingest.sources import Sources

        check_options(collection, encoding, timeout)
        inputs = Sources(
            _flat(sources),
            base_url=base_url,
            url=url,
            at=times.fetch_time(at),
            match=match,
            split=split,
            encoding=encoding,
            timeout=timeout,
        )
        loader = Loader(self._store, collection, encoding=encoding, progress=progress)
        with closing(inputs):
            return loader.load(inputs)

    def crawl(
        self,
        *urls: str | Iterable[str],
        collection: str = DEFAULT_COLLECTION,
        follow: str | Iterable[str] = (),
        keep: str | None = None,
        depth: int | None = None,
        max_pages: int = DEFAULT_MAX_PAGES,
        allow_host: str | Iterable[str] = (),
        drop_param: str | Iterable[str] = (),
        new_only: bool = False,
        restart: bool = False,
        form: Mapping[str, str | Iterable[str]] | None = None,
        header: str | Iterable[str] | Mapping[str, str] = (),
        cookies: Location | None = None,
        render: bool = False,
        wait_for: str | None = None,
        encoding: str | None = None,
        delay: float = DEFAULT_DELAY,
        concurrency: int = DEFAULT_CONCURRENCY,
        retries: int = DEFAULT_RETRIES,
        timeout: float = DEFAULT_DOWNLOAD_TIMEOUT,
        ignore_robots: bool = False,
        progress: Progress | None = None,
    ) -> CrawlReport:
        """Walks a site from these URLs along the links that `follow` picks, and stores the pages
        for which `keep` holds.

        The same call again resumes a crawl that was cut short, or else fetches what has changed.
        `form` gives each field's value or values. A page that fails is listed in the report.
        """
        from pagebase.ingest.crawl.crawler import crawl
        from pagebase.ingest.crawl.settings import Settings, texts
        from pagebase.ingest.credentials import Credentials

        starts = tuple(url for group in urls for url in texts(group))
        settings = Settings(
            starts=starts,
            collection=collection,
            follow=texts(follow),
            keep=keep,
            depth=depth,
            max_pages=max_pages,
            allow_host=texts(allow_host),
            drop_param=texts(drop_param),
            new_only=new_only,
            restart=restart,
            form={name: texts(values) for name, values in (form or {}).items()},
            render=render,
            wait_for=wait_for,
            encoding=encoding,
            delay=delay,
            concurrency=concurrency,
            retries=retries,
            timeout=timeout,
            ignore_robots=ignore_robots,
        )
        if isinstance(header, Mapping):
            header = [f"{name}: {value}" for name, value in header.items()]
        credentials = Credentials(starts, texts(header), None if cookies is None else Path(cookies))
        return crawl(self._store, settings, credentials, progress)

    def query(
        self,
        query: str | None = None,
        *,
        file: Location | None = None,
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
        as_of: Time | None = None,
        engine: str = "auto",
        timeout: float | None = None,
        allow_external: bool = False,
        stream: bool = False,
    ) -> Result:
        """Runs XPath or XQuery 3.1, given as text or in a file.

        With `stream` a large result waits in a temporary file instead of in memory.
        """
        path = None if file is None else Path(file)
        text = _query_text(query, path)
        self._store.catalog.require()
        with self._lock:
            if self._runner is None:
                from pagebase.query.runner import Runner

                self._runner = Runner(self._store)
            runner = self._runner
        return runner.run(
            text,
            file=path,
            variables=variables or {},
            collection=collection,
            as_of=times.latest(as_of),
            engine=engine,
            timeout=timeout,
            allow_external=allow_external,
            stream=stream,
        )

    def list(
        self,
        *,
        collection: str | None = None,
        match: str | None = None,
        as_of: Time | None = None,
        history: bool = False,
    ) -> Result:
        """A row for each current page, or with `history` for each version, in document order."""
        with self._store.snapshot(as_of=times.latest(as_of), collection=collection) as snapshot:
            versions = pages.list_versions(snapshot, UrlFilter(match), with_history=history)
        return Result([_as_row(version) for version in versions])

    def get(
        self,
        page: Location,
        *,
        raw: bool = False,
        version: int | None = None,
        collection: str | None = None,
        as_of: Time | None = None,
    ) -> bytes:
        """A page, named by URL or by file: as XHTML or XML in UTF-8, or with `raw` as it came."""
        from pagebase.ingest.cleaning import to_xhtml

        with self._store.snapshot(as_of=times.latest(as_of), collection=collection) as snapshot:
            found = pages.find_version(snapshot, page_url(page), version)
            if raw:
                return snapshot.original(found.version)
            xml = snapshot.xml(found.version)
        return to_xhtml(xml) if found.kind == "html" else xml

    def remove(
        self,
        *urls: Location | Iterable[Location],
        match: str | None = None,
        collection: str | None = None,
    ) -> int:
        """Takes pages out of `collection()`, keeps their history, and returns how many."""
        if not urls and not match:
            raise UsageError("name the pages to remove, or give --match")
        named = [page_url(page) for page in _flat(urls)]
        return pages.remove(self._store, named, UrlFilter(match) if match else None, collection)

    def info(self, *, collection: str | None = None) -> Info:
        """Counts of pages and versions, and the size on disk."""
        from pagebase.store.info import describe

        return describe(self._store, collection)

    def dump(
        self, folder: Location, *, collection: str | None = None, as_of: Time | None = None
    ) -> int:
        """Writes each current page to a new or empty folder, and returns how many."""
        from pagebase.store.dump import dump

        with self._store.snapshot(as_of=times.latest(as_of), collection=collection) as snapshot:
            return dump(snapshot, Path(folder))

    def check(self) -> CheckReport:
        """Reads everything back, rebuilds damaged index files, and reports what else is wrong."""
        from pagebase.store.check import check

        return check(self._store)

    def compact(
        self,
        *,
        drop_history: bool = False,
        drop_before: Time | None = None,
        collection: str | None = None,
    ) -> CompactReport:
        """Gives free space back. Erases only when told to.

        `drop_history` erases every version that is not current, and `drop_before` those that
        were no longer current at that time. `collection` narrows either.
        """
        from pagebase.store.compact import compact

        return compact(self._store, drop_history, times.earliest(drop_before), collection)


def _flat(locations: Iterable[Location | Iterable[Location]]) -> list[Location]:
    groups = ([each] if isinstance(each, str | os.PathLike) else each for each in locations)
    flat = [location for group in groups for location in group]
    if not all(isinstance(location, str | os.PathLike) for location in flat):
        raise UsageError("give paths or URLs, as str or Path")
    return flat


def _query_text(query: str | None, file: Path | None) -> str:
    if query is not None and file is None:
        return query
    if query is not None or file is None:
        raise UsageError("give the query either as text or as a file")
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"cannot read the query {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8 text: save it as UTF-8") from None


def _as_row(version: pages.Version) -> Item:
    return {
        name: Atomic("dateTime", times.iso_text(value)) if isinstance(value, datetime) else value
        for name, value in version._asdict().items()
    }

"""The method that walks a site."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from pagebase.database.base import Base, Location
from pagebase.database.loading import DEFAULT_COLLECTION, DEFAULT_DOWNLOAD_TIMEOUT

if TYPE_CHECKING:
    from pagebase.ingest.crawl.report import CrawlReport
    from pagebase.ingest.loader import Progress

DEFAULT_MAX_PAGES = 10_000
DEFAULT_DELAY = 0.5
DEFAULT_CONCURRENCY = 4
DEFAULT_RETRIES = 2


class Crawling(Base):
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
        accept: bool = False,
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
        _job: str | None = None,
    ) -> CrawlReport:
        """Walks a site from these URLs along the links that `follow` picks, and stores the pages
        for which `keep` holds.

        The same call again resumes a crawl that was cut short, or else fetches what has changed.
        `form` gives each field's value or values. A page that fails is listed in the report.

        Pages that this crawl stored earlier and that are gone leave the collection. If most went
        at once, the report lists a failure and they stay, until a call with `accept`.
        """
        from pagebase.ingest.crawl.crawler import crawl
        from pagebase.ingest.crawl.settings import CrawlSettings, texts
        from pagebase.ingest.fetching.credentials import Credentials

        starts = tuple(url for group in urls for url in texts(group))
        if isinstance(header, Mapping):
            header = [f"{name}: {value}" for name, value in header.items()]
        headers = texts(header)
        names = {line.partition(":")[0].strip().lower() for line in headers}
        settings = CrawlSettings(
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
            accept=accept,
            form={name: texts(values) for name, values in (form or {}).items()},
            render=render,
            wait_for=wait_for,
            encoding=encoding,
            delay=delay,
            concurrency=concurrency,
            retries=retries,
            timeout=timeout,
            ignore_robots=ignore_robots,
            is_logged_in=cookies is not None or bool(names & {"cookie", "authorization"}),
            job=_job,
            confinement=self._confinement,
        )
        credentials = Credentials(
            self._confinement, starts, headers, None if cookies is None else Path(cookies)
        )
        return crawl(self._store, settings, credentials, progress)

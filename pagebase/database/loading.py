"""The methods that bring pages in: from files and URLs, by a crawl, and by a job."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pagebase import times
from pagebase.confinement import Confinement
from pagebase.database.base import Base, Location, flat_locations
from pagebase.errors import NotFoundError, PagebaseError, UsageError
from pagebase.times import Time
from pagebase.urls import host_of

if TYPE_CHECKING:
    from pagebase.ingest.crawl.report import CrawlReport
    from pagebase.ingest.fetching.credentials import Credentials
    from pagebase.ingest.file_writer import FileWriter
    from pagebase.ingest.loader import AddReport, Progress
    from pagebase.jobs.running import JobReport

DEFAULT_COLLECTION = "pages"
DEFAULT_DOWNLOAD_TIMEOUT = 30.0
DEFAULT_MAX_PAGES = 10_000
DEFAULT_MAX_LOADS = 100
DEFAULT_DELAY = 0.5
DEFAULT_CONCURRENCY = 4
DEFAULT_RETRIES = 2
DEFAULT_MAX_FILES = 100_000
DEFAULT_MAX_FILE_SIZE = 20 << 10


class LoadingMethods(Base):
    def add(
        self,
        *sources: Location | Iterable[Location],
        urls: Location | Iterable[Location] = (),
        collection: str = DEFAULT_COLLECTION,
        base_url: str | None = None,
        url: str | None = None,
        encoding: str | None = None,
        at: Time | None = None,
        match: str | None = None,
        split: str | None = None,
        prune: bool = False,
        assets: bool = False,
        timeout: float = DEFAULT_DOWNLOAD_TIMEOUT,
        cluster: str | None = None,
        progress: Progress | None = None,
    ) -> AddReport:
        """Loads files, folders, archives, URLs and "-" (standard input).

        `urls` names files with one address a line. `prune` also removes the pages of a folder
        whose files are gone. `assets` also keeps style sheets, pictures and fonts, and the other
        files of a folder or an archive.
        An input that cannot be loaded is listed in the report's `failed`, and the rest load.
        `progress` is called after each commit with the pages done and, if it is known, the
        number of pages in all. With `cluster`, the address of a Dask scheduler, its workers
        clean and index the pages.
        """
        from pagebase.ingest.archives.records import Splitter
        from pagebase.ingest.keeping import Keeper
        from pagebase.ingest.loader import Loader, check_options
        from pagebase.ingest.sources.pruning import has_records
        from pagebase.ingest.sources.reading import Sources

        check_options(collection, encoding, timeout)
        named = flat_locations(sources)
        if prune and not any(map(os.path.isdir, named)):
            raise UsageError("--prune removes the pages of a folder, and no folder is given")
        splitter = None
        if split is not None:
            is_stored = partial(has_records, self._store, collection)
            splitter = Splitter(split, encoding, is_stored, self.path)
        inputs = Sources(
            named,
            url_lists=flat_locations([urls]),
            base_url=base_url,
            url=url,
            at=times.fetch_time(at),
            match=match,
            splitter=splitter,
            timeout=timeout,
            confinement=self._confinement,
            keeper=Keeper(self.path, DEFAULT_MAX_FILE_SIZE) if assets else None,
            encoding=encoding,
        )
        with closing(inputs), ExitStack() as stack:
            workers = None
            if cluster is not None:
                from pagebase.cluster import Cluster

                workers = stack.enter_context(closing(Cluster(cluster)))
            loader = Loader(
                self._store,
                collection,
                encoding=encoding,
                progress=progress,
                cluster=workers,
                prune=prune,
            )
            report = loader.load(inputs)
            if not (inputs.downloader and inputs.downloaded):
                return report
            stored = self._store.versions_at(collection, inputs.downloaded)
            fetched = self._fetch_assets(
                loader.files,
                [page.number for page in stored if page and page.digest],
                inputs.named_hosts,
                inputs.downloader.credentials,
                DEFAULT_DELAY,
                timeout,
            )
            return replace(report, files=fetched.files, failed=report.failed + fetched.failed)

    def fetch_assets(
        self,
        version: int,
        *,
        delay: float = DEFAULT_DELAY,
        timeout: float = DEFAULT_DOWNLOAD_TIMEOUT,
    ) -> AddReport:
        """Fetches the assets of a stored page, which is named by the number of its version.

        It sends no cookie or login. The report has only `files` and `failed`.
        """
        from pagebase.ingest.fetching.credentials import Credentials
        from pagebase.ingest.file_writer import FileWriter
        from pagebase.store.pages import versions_beside

        with self._store.snapshot() as snapshot:
            found = [it for it in versions_beside(snapshot, version) if it.version == version]
        if not found or found[0].size is None:
            raise NotFoundError(f"there is no page with version {version}")
        # As if confined, since that reads no .netrc.
        credentials = Credentials(Confinement())
        writer, hosts = FileWriter(self._store, found[0].collection), {host_of(found[0].url)} - {""}
        return self._fetch_assets(writer, [version], hosts, credentials, delay, timeout)

    def _fetch_assets(
        self,
        writer: FileWriter,
        versions: list[int],
        hosts: set[str],
        credentials: Credentials,
        delay: float,
        timeout: float,
    ) -> AddReport:
        from pagebase.ingest.crawl.files import fetch_assets
        from pagebase.ingest.crawl.settings import FileSettings, Manners
        from pagebase.ingest.loader import AddReport

        manners = Manners(hosts, delay, DEFAULT_CONCURRENCY, DEFAULT_RETRIES, timeout)
        settings = FileSettings(True, DEFAULT_MAX_FILES, DEFAULT_MAX_FILE_SIZE)
        files = fetch_assets(writer, versions, manners, settings, credentials, self._confinement)
        return AddReport(failed=tuple(files.failed), files=files.report())

    def crawl(
        self,
        *urls: str | Iterable[str],
        collection: str = DEFAULT_COLLECTION,
        follow: str | Iterable[str] = (),
        keep: str | None = None,
        articles: bool = False,
        assets: bool = False,
        download: str | Iterable[str] = (),
        max_files: int = DEFAULT_MAX_FILES,
        max_file_size: float = DEFAULT_MAX_FILE_SIZE,
        depth: int | None = None,
        max_pages: int = DEFAULT_MAX_PAGES,
        allow_host: str | Iterable[str] = (),
        drop_param: str | Iterable[str] = (),
        new_only: bool = False,
        restart: bool = False,
        accept: bool = False,
        form: Mapping[str, str | Iterable[str]] | None = None,
        post: str | Mapping[str, object] | None = None,
        header: str | Iterable[str] | Mapping[str, str] = (),
        cookies: Location | None = None,
        render: bool = False,
        wait_for: str | None = None,
        scroll: bool = False,
        click: str | None = None,
        max_loads: int = DEFAULT_MAX_LOADS,
        capture: str | Iterable[str] = (),
        encoding: str | None = None,
        delay: float = DEFAULT_DELAY,
        concurrency: int = DEFAULT_CONCURRENCY,
        retries: int = DEFAULT_RETRIES,
        timeout: float = DEFAULT_DOWNLOAD_TIMEOUT,
        ignore_robots: bool = False,
        progress: Progress | None = None,
        _job: str | None = None,
        _should_stop: Callable[[], bool] = lambda: False,
    ) -> CrawlReport:
        """Walks a site from these URLs along the links that `follow` picks, and stores the pages
        for which `keep` holds.

        The same call again resumes a crawl that was cut short, or else fetches what has changed.
        `form` gives each field's value or values, and `post` a JSON body for these URLs. A page
        that fails is listed in the report.
        `articles` also fetches the later pages of each article, whatever `follow` and `depth` say.
        `assets` also keeps the style sheets, pictures and fonts of the stored pages, and `download`
        the files whose links it picks. `max_file_size` is in MiB.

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
            later_pages=_later_page_finder() if articles else None,
            assets=assets,
            download=texts(download),
            max_files=max_files,
            max_file_size=max_file_size,
            depth=depth,
            max_pages=max_pages,
            allow_host=texts(allow_host),
            drop_param=texts(drop_param),
            new_only=new_only,
            restart=restart,
            accept=accept,
            form={name: texts(values) for name, values in (form or {}).items()},
            post=post,
            render=render,
            wait_for=wait_for,
            scroll=scroll,
            click=click,
            max_loads=max_loads,
            capture=texts(capture),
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
        return crawl(self._store, settings, credentials, progress, _should_stop)

    def run(self, job: Location, *, accept: bool = False) -> JobReport:
        """Crawls, extracts, checks and exports as the job's file says, in this database.

        Failed checks raise ChecksFailedError, and nothing is exported. A page or an export that
        fails is listed in the report.
        """
        from pagebase.jobs.job_file import read_job
        from pagebase.jobs.running import run_job
        from pagebase.jobs.validation import check_expressions

        described = read_job(Path(job))
        check_expressions(described)
        self.create()
        return run_job(described, self._get_runner(), self.crawl, accept=accept)

    def watch(
        self, job: Location, *, waiting: Callable[[datetime], None] = lambda due: None
    ) -> Iterator[JobReport | PagebaseError]:
        """Runs the job on its schedule, for ever, and yields each run's report or error.

        `waiting` is told when the next run is due.
        """
        from pagebase.jobs.watching import watch

        return watch(Path(job), lambda: self.run(job), waiting)


def _later_page_finder() -> Callable[[str, bytes], list[str]]:
    from pagebase.learn.articles.derivation import later_page_finder

    return later_page_finder()

"""The method that loads files and URLs."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING

from pagebase import times
from pagebase.database.base import Base, Location, flat_locations
from pagebase.errors import UsageError
from pagebase.times import Time

if TYPE_CHECKING:
    from pagebase.ingest.loader import AddReport, Progress

DEFAULT_COLLECTION = "pages"
DEFAULT_DOWNLOAD_TIMEOUT = 30.0


class Loading(Base):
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
        timeout: float = DEFAULT_DOWNLOAD_TIMEOUT,
        cluster: str | None = None,
        progress: Progress | None = None,
    ) -> AddReport:
        """Loads files, folders, archives, URLs and "-" (standard input).

        `urls` names files with one address a line. `prune` also removes the pages of a folder
        whose files are gone.
        An input that cannot be loaded is listed in the report's `failed`, and the rest load.
        `progress` is called after each commit with the pages done and, if it is known, the
        number of pages in all. With `cluster`, the address of a Dask scheduler, its workers
        clean and index the pages.
        """
        from pagebase.ingest.archives.records import Splitter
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
            return loader.load(inputs)

"""What every group of methods stands on: the store, and the engines that read it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Self, TypeAlias

from pagebase import forks
from pagebase.confinement import UNCONFINED, Confinement
from pagebase.errors import UsageError
from pagebase.store.catalog.file import is_database
from pagebase.store.store import Store

if TYPE_CHECKING:
    from datetime import datetime

    from pagebase.deadline import Deadline
    from pagebase.query.language.syntax.source import Source
    from pagebase.query.running.request import Request
    from pagebase.query.running.runner import Runner
    from pagebase.rows.spool import Items
    from pagebase.store.snapshot import Snapshot

Location: TypeAlias = str | os.PathLike[str]


class Base:
    def __init__(self, path: Location, *, confinement: Confinement = UNCONFINED) -> None:
        if not os.fspath(path):
            raise UsageError("the database's path is empty")
        self._store = Store(Path(path))
        self._confinement = confinement
        self._runner: Runner | None = None
        self._lock = Lock()
        forks.renew_in_children(self, Base._leave_workers_to_parent)

    @property
    def path(self) -> Path:
        """The database's folder."""
        return self._store.folder

    def __repr__(self) -> str:
        return f"Database({str(self.path)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def exists(self) -> bool:
        """Whether there is a database at `path`."""
        return is_database(self.path)

    def create(self) -> None:
        """Makes an empty database, unless there is one."""
        self._store.catalog.create()

    def close(self) -> None:
        """Ends worker processes and closes files."""
        with self._lock:
            runner, self._runner = self._runner, None
        if runner:
            runner.close()
        self._store.close()

    def _leave_workers_to_parent(self) -> None:
        self._runner, self._lock = None, Lock()

    def _as_seen(
        self, request: Request, as_of: datetime | None, collection: str | None, items: Items
    ) -> Items:
        """For Markdown. A result's nodes have left their pages, so the query is asked for those."""
        from pagebase.rows.formats.markdown import is_markup

        if not any(map(is_markup, items)):
            return items
        from pagebase.learn.page.markdown import items_as_seen
        from pagebase.query.running.surroundings import surroundings_of
        from pagebase.rows.spool import Spool

        around = surroundings_of(items, request, self._get_runner(), as_of, collection)
        return Spool.of(items_as_seen(items, around))

    def _get_runner(self) -> Runner:
        self._store.catalog.require()
        with self._lock:
            if self._runner is None:
                from pagebase.query.running.runner import Runner

                self._runner = Runner(
                    self._store,
                    self._read_articles,
                    self._read_view,
                    self._confinement,
                    self._read_things,
                )
            return self._runner

    def _read_articles(
        self, collection: str | None, snapshot: Snapshot, deadline: Deadline, markdown: bool
    ) -> Items:
        from pagebase.learn.articles import read_articles

        return read_articles(collection, snapshot, deadline, markdown)

    def _read_things(
        self, vocabulary: str, collection: str | None, snapshot: Snapshot, deadline: Deadline
    ) -> Items:
        from pagebase.learn.extract.calling import vocabulary_of
        from pagebase.learn.extract.rows import read_things

        concepts = vocabulary_of(vocabulary, self._confinement)
        return read_things(concepts, collection, self._get_runner(), snapshot, deadline)

    def _read_view(self, name: str, snapshot: Snapshot, request: Request) -> Source | Items:
        from pagebase.views.library.reading import read_view

        return read_view(self._get_runner(), name, snapshot, request)


def flat_locations(locations: Iterable[Location | Iterable[Location]]) -> list[Location]:
    groups = ([each] if isinstance(each, str | os.PathLike) else each for each in locations)
    flat = [location for group in groups for location in group]
    if not all(isinstance(location, str | os.PathLike) for location in flat):
        raise UsageError("give paths or URLs, as str or Path")
    return flat

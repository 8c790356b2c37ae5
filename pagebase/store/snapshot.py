"""One consistent view of a database, whatever other processes write meanwhile."""

from __future__ import annotations

import json
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from copy import copy
from datetime import datetime
from functools import partial
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import numpy as np
import zstandard
from numpy.typing import NDArray

from pagebase import forks, times
from pagebase.errors import NotFoundError, UsageError
from pagebase.store import disk
from pagebase.store.catalog import blobs, frames, layouts, segment_list
from pagebase.store.catalog.file import Catalog
from pagebase.store.catalog.schema import CURRENT, HAS_XML, UP_TO_MOMENT
from pagebase.store.catalog.segment_list import Entry
from pagebase.store.index.segment_files import SegmentFiles
from pagebase.urls import normalise

if TYPE_CHECKING:
    from pagebase.store.derived import Derivation, Deriver
    from pagebase.store.index.deferred import DeferredSegment
    from pagebase.store.index.derived_segments import DerivedSegment
    from pagebase.store.index.segment import Segment

Versions: TypeAlias = NDArray[np.int64]
T = TypeVar("T")


_VERSIONS_PER_READ = 1_000_000
_MEMO_ENTRIES = 256
_MEMO_VALUES_PER_COLUMN = 200_000


def _no_search(_: str) -> Versions:
    raise UsageError("pb:search cannot be called here")


class PageReader(ABC):
    """What a running query reads of the catalog: a snapshot or, on a cluster, an excerpt of one."""

    def current(self, collection: str | None = None) -> Versions:
        """The version that is current of each page, ascending."""
        return self.versions_where(CURRENT, collection)

    def history(self, collection: str | None = None) -> Versions:
        """Every version with XML, ascending."""
        return self.versions_where(f"{UP_TO_MOMENT} AND {HAS_XML}", collection)

    def urls(self, versions: Sequence[int] | Versions) -> list[str]:
        return self._column("url", versions, str)

    def fetched(self, versions: Sequence[int] | Versions) -> list[datetime]:
        return self._column("fetched", versions, times.from_microseconds)

    def checked(self, versions: Sequence[int] | Versions) -> list[datetime]:
        return self._column("checked", versions, times.from_microseconds)

    def hidden(self, versions: Sequence[int] | Versions) -> list[layouts.Hidden | None]:
        """What the style sheets hide of each version. None unless it was rendered."""
        if not self.has_layouts:
            return [None] * len(versions)
        return self._column(layouts.HIDDEN, versions, lambda it: it and layouts.unpack_hidden(it))

    @property
    @abstractmethod
    def has_layouts(self) -> bool:
        """Whether any version of any page was rendered."""

    @property
    @abstractmethod
    def generation(self) -> int:
        """Equal only for readers of one state of one catalog."""

    @abstractmethod
    def find(self, url: str) -> int | None:
        """The page's current version: the latest, if several collections hold it."""

    @abstractmethod
    def search(self, words: str) -> Versions:
        """The current pages that match, best first."""

    @abstractmethod
    def digests(self, versions: Iterable[int]) -> dict[int, bytes | None]:
        """What tells these versions from those of another database with the same numbers."""

    @abstractmethod
    def xml(self, version: int) -> bytes:
        """The canonical XML."""

    @abstractmethod
    def derived_trees(self, name: str, versions: Sequence[int]) -> list[bytes]:
        """The canonical XML that one of the query's derivations gives for each."""

    @abstractmethod
    def versions_where(self, condition: str, collection: str | None) -> Versions:
        """The versions that meet an SQL condition, ascending."""

    @abstractmethod
    def _column(
        self, name: str, versions: Sequence[int] | Versions, convert: Callable[[Any], T]
    ) -> list[T]:
        """A column of the catalog, with one converted value for each version."""


class Snapshot(PageReader):
    """Safe to use from several threads, until the block that made it ends.

    `memo` is shared by all snapshots of the same generation of the catalog.
    """

    def __init__(
        self,
        folder: Path,
        connection: sqlite3.Connection,
        memo: dict[Hashable, Any],
        open_segments: Callable[[Sequence[Entry]], list[Segment]],
        as_of: datetime | None,
        collection: str | None,
        keeper: Catalog | None = None,
    ) -> None:
        """`keeper` is given what is derived."""
        self._folder = folder
        self._keeper = keeper
        self._derivers: list[Deriver] = []
        self.derivations: dict[str, Derivation] = {}
        self._connection = connection
        self._lock = RLock()
        self._memo = memo
        self._open_segments = open_segments
        self.as_of = as_of
        self._moment = times.END_OF_TIME if as_of is None else times.to_microseconds(as_of)
        self.collection = collection
        self._only: Versions | None = None
        self._findable: set[int] | None = None
        self.reads_history = False
        self._check: Callable[[], None] = lambda: None
        self._search: Callable[[str], Versions] = _no_search
        self._listed: list[tuple[Segment, Versions]] = []
        self._segments: list[tuple[Segment | DeferredSegment, Versions]] = []
        self._held = ExitStack()
        self.require(collection)

    def close(self) -> None:
        self._held.close()

    @property
    def generation(self) -> int:
        statement = "SELECT generation FROM state"
        return int(self._remember("generation", lambda: self.select(statement)[0][0]))

    @property
    def has_layouts(self) -> bool:
        statement = "SELECT EXISTS (SELECT 1 FROM layouts)"
        return bool(self._remember("has layouts", lambda: self.select(statement)[0][0]))

    def layout(self, version: int) -> layouts.Layout | None:
        """None unless it was rendered."""
        frame = self.has_layouts and self.read_column(layouts.FRAME, [version])[version]
        return layouts.unpack_layout(frame) if frame else None

    def collections(self) -> list[str]:
        statement = "SELECT name FROM collections ORDER BY name"
        return self._remember("collections", lambda: [name for (name,) in self.select(statement)])

    def for_query(self, *, reads_history: bool, check: Callable[[], None]) -> Snapshot:
        """The same view. If the query `reads_history`, segments() has the old versions too.

        `check` is called while old versions are indexed, and raises if the query must stop.
        """
        own = copy(self)
        own.reads_history, own._check, own._segments = reads_history, check, []
        return own

    def with_search(self, search: Callable[[str], Versions]) -> Snapshot:
        """The same view, whose search() asks this."""
        own = copy(self)
        own._search = search
        return own

    def search(self, words: str) -> Versions:
        found = self._search(words)
        return found if self._only is None else found[np.isin(found, self._only)]

    def whole(self) -> Snapshot:
        """The same view before only() and nothing_but()."""
        own = copy(self)
        own._only = own._findable = None
        return own

    def with_derivations(self, derivations: Iterable[Derivation]) -> Snapshot:
        """The same view, for a query that reads these derived trees."""
        own = copy(self)
        own.derivations = {each.name: each for each in derivations}
        return own

    def deriver(self) -> Deriver:
        from pagebase.store.derived import Deriver

        with self._lock:
            if not self._derivers:
                self._derivers.append(Deriver(self.select, self.xml, self._keeper))
                self._held.callback(self._derivers.clear)
                self._held.callback(self._derivers[0].close)
            return self._derivers[0]

    def derived_trees(self, name: str, versions: Sequence[int]) -> list[bytes]:
        frames = self.deriver().frames(self.derivations[name], versions, self._check)
        return [zstandard.decompress(frames[version]) for version in versions]

    def derived_segments(self, name: str) -> list[DerivedSegment]:
        """One for each of segments()."""
        from pagebase.store.index.deferred import DeferredSegment, SegmentCache
        from pagebase.store.index.derived_segments import DerivedSegment

        stored, entries = self.segments(), self.segment_entries()
        sizes = {
            id(it): entry.xml_size for (it, _), entry in zip(self._listed, entries, strict=True)
        }
        return [
            DerivedSegment(
                segment.path,
                slots,
                segment.xml_size if isinstance(segment, DeferredSegment) else sizes[id(segment)],
                f"{name} {self.derivations[name].method}",
                partial(self.derived_trees, name),
                self._remember("derived segments", SegmentCache),
            )
            for segment, slots in stored
        ]

    def reachable(self) -> Versions:
        """Every version that the query might list, ascending."""
        return self.history() if self.reads_history else self.current()

    def only(self, versions: Sequence[int] | Versions) -> Snapshot:
        """The same view with current() and history() cut down to these; find() is not."""
        narrowed = copy(self)
        narrowed._only = self._narrow(np.unique(np.asarray(versions, np.int64)))
        return narrowed

    def nothing_but(self, versions: Sequence[int] | Versions) -> Snapshot:
        """Like only(), but find() too sees no other version."""
        narrowed = self.only(versions)
        narrowed._findable = set(np.asarray(versions).tolist())
        return narrowed

    def find(self, url: str, condition: str = CURRENT) -> int | None:
        try:
            url = normalise(url)
        except UsageError:
            return None
        rows = self.select(
            f"SELECT number FROM versions JOIN pages ON page = id WHERE url = :url AND {condition}"
            " ORDER BY fetched DESC, number DESC LIMIT 1",
            url=url,
        )
        version: int | None = rows[0][0] if rows else None
        return version if self._findable is None or version in self._findable else None

    def digests(self, versions: Iterable[int]) -> dict[int, bytes | None]:
        return self.read_column("digest", versions)

    def xml(self, version: int) -> bytes:
        return self._stored(version).content()[0]

    def original(self, version: int) -> bytes:
        return self._stored(version).content()[1] or blobs.original(self.select, version) or b""

    def segment_entries(self) -> list[Entry]:
        with self._catalog() as connection:
            return self._remember("segments", lambda: segment_list.entries(connection))

    def segments(self) -> list[tuple[Segment | DeferredSegment, Versions]]:
        """Each segment with the version in each of its slots, 0 where a slot is unused.

        Versions ascend through the whole list. They include all that a query can reach, and
        some that it cannot.
        """
        with self._lock:
            if not self._listed:
                listed = self.segment_entries()
                slots = [np.frombuffer(entry.packed_slots, "<i8") for entry in listed]
                self._listed.extend(zip(self._open_segments(listed), slots, strict=True))
            if self.as_of is None and not self.reads_history:
                return list(self._listed)
            if not self._segments:
                self._segments.extend(self._with_old_versions())
            return list(self._segments)

    def files_kept(self) -> AbstractContextManager[None]:
        """While this is held no segment is deleted, for the sake of readers in other processes."""
        return SegmentFiles(self._folder).kept()

    def read_column(self, name: str, versions: Iterable[int]) -> dict[int, Any]:
        """A column of `versions JOIN pages` as it is stored, by version."""
        rows = self.select(
            f"SELECT number, {name} FROM json_each(:numbers)"
            " JOIN versions ON number = value JOIN pages ON page = pages.id",
            numbers=json.dumps(sorted(versions)),
        )
        return dict(rows)

    def select(self, statement: str, **parameters: object) -> list[Any]:
        """Rows from the catalog, for the store's own modules. Binds :moment and :collection."""
        scope = {"moment": self._moment, "collection": self.collection}
        with self._catalog() as connection:
            return connection.execute(statement, scope | parameters).fetchall()

    def _stored(self, version: int) -> frames.Stored:
        with self._catalog() as connection:
            return frames.fetch(connection, version)

    def _with_old_versions(self) -> Sequence[tuple[Segment | DeferredSegment, Versions]]:
        from pagebase.store.index import deferred

        def describe(versions: Versions) -> tuple[Versions, Versions]:
            columns = (
                self.read_column(name, versions.tolist())
                for name in ("xml_size", "coalesce(row_count, 0)")
            )
            sizes, row_counts = (np.array([*map(it.get, versions.tolist())]) for it in columns)
            return sizes, row_counts

        cache = self._remember("deferred segments", deferred.SegmentCache)
        builder = deferred.Builder(self.xml, self._check, cache, keeps_all=not self.reads_history)
        self._held.callback(builder.close)
        # A query may name any collection, and doc() is not narrowed.
        condition = f"{UP_TO_MOMENT} AND {HAS_XML}" if self.reads_history else CURRENT
        needed = self._versions_in(condition, None)
        return deferred.covering(needed, self._listed, describe, builder)

    @contextmanager
    def _catalog(self) -> Iterator[sqlite3.Connection]:
        with self._lock, disk.store_errors(self._folder), forks.delayed:
            yield self._connection

    def _remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        value = self._memo.get(key)
        if value is None:
            if len(self._memo) >= _MEMO_ENTRIES:
                self._memo.clear()
            value = self._memo[key] = compute()
        return cast(T, value)

    def require(self, collection: str | None) -> None:
        if self.as_of is not None:
            self._refuse_erased_time(collection)
        if collection is not None and collection not in self.collections():
            known = ", ".join(map(repr, self.collections())) or "none"
            raise NotFoundError(f"there is no collection {collection!r}; the database has: {known}")

    def _refuse_erased_time(self, collection: str | None) -> None:
        statement = "SELECT collection, until FROM erased_times ORDER BY until DESC"
        for name, until in self._remember("erased times", lambda: self.select(statement)):
            if collection in (None, name) and self._moment < until:
                asked, first = (
                    times.iso_text(times.from_microseconds(each)) for each in (self._moment, until)
                )
                raise NotFoundError(
                    f"the pages as of {asked} were erased: `compact` dropped the history of the "
                    f"collection {name!r} before {first}. Give --as-of that time or a later one, "
                    "or read a backup"
                )

    def versions_where(self, condition: str, collection: str | None) -> Versions:
        name = collection or self.collection
        self.require(name)
        return self._narrow(self._versions_in(condition, name))

    def _versions_in(self, condition: str, name: str | None) -> Versions:
        def read_from(first: int) -> Versions:
            # One string of numbers crosses into Python much faster than one row for each.
            [(numbers,)] = self.select(
                "SELECT group_concat(number) FROM versions LEFT JOIN pages ON page = id"
                f" WHERE number >= :first AND number < :stop AND {condition}",
                collection=name,
                first=first,
                stop=first + _VERSIONS_PER_READ,
            )
            return np.sort(np.fromstring(numbers or "", np.int64, sep=","))

        def compute() -> Versions:
            [(last,)] = self.select("SELECT coalesce(max(number), 0) FROM versions")
            firsts = range(0, last + 1, _VERSIONS_PER_READ)
            versions = np.concatenate([read_from(first) for first in firsts])
            versions.flags.writeable = False
            return versions

        return self._remember((condition, name, self._moment), compute)

    def _narrow(self, versions: Versions) -> Versions:
        """Both lists ascend. The time depends on the shorter, which may be one run of pages."""
        if self._only is None:
            return versions
        few, many = sorted((versions, self._only), key=len)
        return few[many.take(many.searchsorted(few), mode="clip") == few] if len(few) else few

    def _column(
        self, name: str, versions: Sequence[int] | Versions, convert: Callable[[Any], T]
    ) -> list[T]:
        known: dict[int, T] = self._remember(("column", name), dict)
        numbers: list[int] = np.asarray(versions, np.int64).tolist()
        if missing := set(numbers).difference(known):
            if len(known) + len(missing) > _MEMO_VALUES_PER_COLUMN:
                known, missing = {}, set(numbers)
            known.update({n: convert(v) for n, v in self.read_column(name, missing).items()})
        return [known[number] for number in numbers]

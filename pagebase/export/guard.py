"""Checks a run against what its target holds.

A run's own checks compare it with the last good run of its series. They say nothing of a file or
a table that another view, collection, time or set of variables has filled.
"""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from pagebase import times
from pagebase.errors import ChecksFailedError, StoreError
from pagebase.rows.items import Item
from pagebase.rows.spool import batches_of
from pagebase.store.catalog import exports, runs, views
from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.exports import LastExport
from pagebase.store.catalog.runs import RunRecord
from pagebase.views.cells import identities_in
from pagebase.views.checks.problems import find_drops
from pagebase.views.checks.profiles import Profile
from pagebase.views.runs import history
from pagebase.views.runs.evaluation import GOOD
from pagebase.views.runs.run import Run

# A file's time comes from a coarser clock than a run's.
_CLOCK_TICK_MICROSECONDS = 10_000


class _Target:
    def __init__(self, run: Run, identity: str) -> None:
        self._run = run
        self._own = run.provenance
        # A file's name may have bytes that are no text.
        self._identity = identity.encode(errors="backslashreplace").decode()

    def _continues(self, earlier: RunRecord | None) -> bool:
        """Whether the run's own checks lead back to that run."""
        is_compared = self._run.previous is not None
        return is_compared and earlier is not None and earlier.series == self._own.record.series

    def _as_export(self, size: int | None = None) -> LastExport:
        return LastExport(self._own.record.id, size, json.dumps(self._own.profile.to_json()))

    def _write(self, change: Callable[[sqlite3.Connection], None]) -> None:
        catalog = self._own.store.catalog
        try:
            catalog.require_writable()
        except StoreError:
            return  # An export --as-of needs no more than a read-only database.
        with catalog.writing() as connection:
            change(connection)

    def _refuse(self, place: object, findings: Iterable[object]) -> NoReturn:
        details = "".join(f"\n  {each}" for each in findings)
        raise ChecksFailedError(
            f"nothing was exported, since {place} would lose most of what it holds:{details}\n"
            "It was not last filled by this view with the same --var, --collection and --as-of. "
            "Check those, export to another target, or give --accept.",
            self._run,
        )


class FileGuard(_Target):
    def __init__(self, run: Run, file: Path) -> None:
        super().__init__(run, os.path.realpath(file))
        self._file = file

    @contextmanager
    def replacing(self) -> Iterator[None]:
        """Surrounds the writing of the file."""
        if self._run.status != "accepted" and self._size():
            with self._own.store.snapshot() as snapshot:
                self._check(snapshot.select)
        yield
        if self._file.is_file():
            export = self._as_export(self._size())
            self._write(partial(exports.put, target=self._identity, export=export))

    def _size(self) -> int:
        return self._file.stat().st_size if self._file.is_file() else 0

    def _check(self, select: Select) -> None:
        last = exports.last(select, self._identity)
        if last:
            self._compare(select, runs.by_id(select, last.run), json.loads(last.profile))
        if not (last and last.size == self._size()) and (likely := self._run_before_file(select)):
            self._compare(select, likely, runs.profiles(select, likely)[likely.view]["now"])

    def _compare(self, select: Select, earlier: RunRecord | None, counts: dict[str, Any]) -> None:
        if self._continues(earlier):
            return
        if fallen := find_drops(str(self._file), Profile.from_json(counts), self._own.profile):
            self._refuse(self._file, fallen)
        if earlier and earlier.has_rows and (key := self._run.key):
            if views.find(select, earlier.view, earlier.revision).key == key:
                held = _keys(history.items_of_run(select, earlier), key)
                if (lost := len(held - _keys(self._run.stream, key))) * 2 > len(held):
                    self._refuse(self._file, [_removal(len(held), lost)])

    def _run_before_file(self, select: Select) -> RunRecord | None:
        """The likely source of a file that was copied, edited, or written by `view run -o`."""
        written = self._file.stat().st_mtime_ns // 1000
        good = [
            each
            for each in runs.of_view(select, self._run.view)
            if each.status in GOOD and each.id != self._own.record.id
        ]
        for latest in (written, written + _CLOCK_TICK_MICROSECONDS):
            if before := [each for each in good if each.time <= latest]:
                return before[-1]
        return None


class TableGuard(_Target):
    """`is_checked` says that the run's own checks cover the table, or that it was accepted."""

    def __init__(self, run: Run, identity: str) -> None:
        super().__init__(run, identity)
        self.appends = Appends(run, identity)
        with self._own.store.snapshot() as snapshot:
            self._last = exports.last(snapshot.select, self._identity)
            self._is_own = self._continues(
                self._last and runs.by_id(snapshot.select, self._last.run)
            )
        self.is_checked = self._is_own or run.status == "accepted"

    def check_rows(self, table: str, held: int, removed: int) -> None:
        if removed * 2 > held:
            self._refuse(f"the table {table}", [_removal(held, removed)])

    def check_values(self, table: str, before: Mapping[str, int], after: Mapping[str, int]) -> None:
        if emptied := [
            f"the values in the column {name!r} would fall from {count:,} to {after[name]:,}"
            for name, count in before.items()
            if after[name] * 2 < count
        ]:
            self._refuse(f"the table {table}", emptied)

    def record(self, added: int, kept: int, removed: int) -> None:
        """The table belongs to a series while no other has added or removed rows."""
        is_reshaped = bool(added or removed)
        if self._is_own or (not kept and (is_reshaped or not self._last)):
            self._write(partial(exports.put, target=self._identity, export=self._as_export()))
        elif is_reshaped:
            self._write(partial(exports.put, target=self._identity, export=None))


class Appends(_Target):
    """A target knows its runs by their time alone, which all series share with one --as-of."""

    _is_first = True

    def is_repeat(self, *, has_time: bool) -> bool:
        """`has_time` says that the target has a run of this time."""
        self._is_first = not has_time
        if self._is_first:
            return False
        with self._own.store.snapshot() as snapshot:
            given = exports.appended(snapshot.select, self._identity, self._time())
        return not given or self._own.record.series in given

    def record(self) -> None:
        if self._run.number is None:
            place = self._identity, self._time(), self._own.record.series
            self._write(lambda it: exports.put_appended(it, *place, is_first=self._is_first))

    def _time(self) -> int:
        return times.to_microseconds(self._run.time)


def _keys(items: Iterable[Item], key: Sequence[str]) -> set[int]:
    return {hash(each) for batch in batches_of(items) for each in identities_in(batch, key)}


def _removal(held: int, lost: int) -> str:
    return f"{lost:,} of its {held:,} rows would be removed"

"""The methods that keep views, run them, compare their runs and export their rows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

from pagebase import times
from pagebase.database.base import Base, Location
from pagebase.database.querying import query_text
from pagebase.deadline import Deadline
from pagebase.errors import UsageError
from pagebase.query.running.request import Request
from pagebase.rows.result import Result
from pagebase.times import Time

if TYPE_CHECKING:
    from pagebase.export.exported import Exported
    from pagebase.jobs.notify import Notifier
    from pagebase.store.catalog.views import View
    from pagebase.views.diff import Diff
    from pagebase.views.repair.proposing import Repair
    from pagebase.views.runs.run import Run


class ViewMethods(Base):
    def view_save(
        self,
        name: str,
        query: str | None = None,
        *,
        file: Location | None = None,
        key: str | Iterable[str] = (),
        no_key: bool = False,
        check: str | Iterable[str] = (),
        no_checks: bool = False,
        description: str | None = None,
        on: str | None = None,
        collection: str | None = None,
        based_on: int | datetime | None = None,
    ) -> View:
        """Keeps XQuery, a stylesheet or a match under a name, as a new revision if it changed.

        The modules that it imports are kept with it. `key` names the columns that tell its rows
        apart, and `check` gives conditions that every row must meet, such as "?price > 0".
        A stylesheet runs `on` another view's rows, or else on each page of `collection`.
        What is not given is taken from the settings in the text, or else stays as it was.

        `based_on` is the revision that was edited: its `saved` time, its number, or 0 for a new
        view. If that is not the last, ConflictError is raised. Only the time tells a view from one
        that was removed and made anew.
        """
        from pagebase.views.library import saving

        columns = _names(key)
        if columns and no_key:
            raise UsageError("give --key or --no-key, not both")
        conditions = [check] if isinstance(check, str) else list(check)
        if conditions and no_checks:
            raise UsageError("give --check or --no-checks, not both")
        path = None if file is None else Path(file)
        return saving.save(
            self._get_runner(),
            name,
            query_text(query, path),
            path,
            key=columns if columns or no_key else None,
            checks=conditions if conditions or no_checks else None,
            description=description,
            on=on,
            collection=collection,
            based_on=based_on,
        )

    def view_list(self) -> Result:
        """A row for each view, with the outcome of its last run.

        `status` is "broken" if it reads a view that is gone. `is_current` is false once it or a
        view that it reads has been revised or corrected since that run.
        """
        from pagebase.views.listing import list_views

        with self._store.snapshot() as snapshot:
            return Result(list_views(snapshot.select))

    def view_show(self, name: str, *, revision: int | None = None) -> View:
        """The view's query and settings: those in force, or those of an earlier revision."""
        from pagebase.store.catalog import views

        with self._store.snapshot() as snapshot:
            return views.find(snapshot.select, name, revision)

    def view_revisions(self, name: str) -> Result:
        """A row for each revision, oldest first."""
        from pagebase.views.listing import list_revisions

        with self._store.snapshot() as snapshot:
            return Result(list_revisions(snapshot.select, name))

    def view_remove(self, name: str, *, force: bool = False) -> None:
        """Erases a view with its revisions, runs and corrections; with `force`, even one that
        another view reads."""
        from pagebase.views.library import saving

        saving.remove(self._store, name, force)

    def view_dump(self, folder: Location) -> Sequence[Path]:
        """Writes each view, with its settings and modules, and returns the file of each."""
        from pagebase.store.catalog import views
        from pagebase.views.library import folders

        with self._store.snapshot() as snapshot:
            return folders.dump(
                views.current(snapshot.select).values(), Path(folder), self._confinement
            )

    def view_load(self, folder: Location) -> Sequence[View]:
        """Saves each query and stylesheet in a folder as the view that its file is named after.

        It makes the database if need be.
        """
        from pagebase.views.library import folders

        files = folders.files_in(Path(folder))
        self.create()
        return folders.load(self._get_runner(), files)

    def view_run(
        self,
        name: str,
        *,
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
        as_of: Time | None = None,
        revision: int | None = None,
        query: str | None = None,
        accept: bool | Sequence[str] = False,
        record: bool = True,
        engine: str = "auto",
        cluster: str | None = None,
        timeout: float | None = None,
        cancel: Event | None = None,
        allow_external: bool = False,
        stream: bool = False,
        notify: str | Iterable[str] = (),
    ) -> Run:
        """Runs a view, checks its rows against the last good run, and records the run.

        Failed checks raise ChecksFailedError, which holds the run, unless `accept` takes the change
        as intended. With `as_of` or `revision` the run is not recorded, nor compared unless `as_of`
        is yet to come. `notify` takes Apprise URLs, which are told of changes and failures.

        `accept` may list the problems of an earlier run, and then accepts no others. `query` tries
        a text in place of the view's own, and is not recorded.
        """
        from pagebase.views.runs.running import run_view

        request = Request(
            "",
            variables=variables or {},
            engine=engine,
            cluster=cluster,
            deadline=Deadline(timeout, cancel=cancel),
            allow_external=allow_external,
            stream=stream,
        )
        is_recorded = record and as_of is None and revision is None and query is None
        with self._notifying(notify, name, variables, collection, is_recorded) as notifier:
            notifier.run = run = run_view(
                self._get_runner(),
                name,
                request,
                collection=collection,
                as_of=times.latest(as_of),
                revision=revision,
                query=query,
                accept=accept,
                record=record,
            )
        run.unsent = notifier.unsent
        if revision is None and query is None:
            again = replace(request, text=f"pb:view('{run.view}')")
            run._as_seen = partial(self._as_seen, again, times.latest(as_of), collection)
        return run

    def _notifying(
        self,
        notify: str | Iterable[str],
        name: str,
        variables: Mapping[str, object] | None,
        collection: str | None,
        is_recorded: bool,
    ) -> AbstractContextManager[Notifier]:
        from pagebase.jobs.notify import Notifier
        from pagebase.jobs.notify.recipients import Recipient

        recipients = list(map(Recipient, [notify] if isinstance(notify, str) else notify))
        if recipients:
            if not is_recorded:
                raise UsageError(
                    "--notify needs a recorded run: no --as-of, --revision or --no-record"
                )
            self.view_show(name)  # A mistyped name is no news to anyone else.
        return Notifier(self._store, recipients, name, variables, collection).watching()

    def view_runs(
        self,
        name: str,
        *,
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
    ) -> Result:
        """A row for each recorded run, oldest first, with its fill rates and problems."""
        from pagebase.views.library.currency import is_current, rules_digest
        from pagebase.views.runs import history

        view = self.view_show(name)
        with self._store.snapshot() as snapshot:
            select, digest = snapshot.select, rules_digest(snapshot.select, name)
            records = history.matching(select, view, variables, collection)
            return Result(
                [history.as_row(select, it, is_current(it, view, digest)) for it in records]
            )

    def view_rows(self, name: str, *, run: int | None = None) -> Result:
        """The rows of a recorded run, by default the last, exactly as it gave them."""
        from pagebase.views.runs import history

        view = self.view_show(name)
        with self._store.snapshot() as snapshot:
            record = history.chosen(view, history.matching(snapshot.select, view, None, None), run)
            return Result(history.items_of_run(snapshot.select, record))

    def view_diff(
        self,
        name: str,
        old: int | None = None,
        new: int | None = None,
        *,
        since: Time | None = None,
        key: str | Iterable[str] = (),
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
    ) -> Diff:
        """What was added, removed and changed from the run `old` to the run `new`.

        By default `new` is the last run, and `old` the one before it with the same variables and
        collection, or with `since` the last good one at that time. `key` overrides the view's.
        """
        from pagebase.views.diff import Diff, Side
        from pagebase.views.runs import history

        view = self.view_show(name)
        with self._store.snapshot() as snapshot:
            records = history.matching(snapshot.select, view, variables, collection)
            pair = history.to_compare(view, records, old, new, times.earliest(since))
            before, after = (history.batches_of_run(snapshot.select, record) for record in pair)
            sides = (Side(it.number, times.from_microseconds(it.time)) for it in pair)
            return Diff(before, after, _names(key) or view.key, *sides)

    def view_history(
        self,
        name: str,
        *,
        row: object = None,
        column: str | Iterable[str] = (),
        since: Time | None = None,
        run: int | None = None,
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
    ) -> Result:
        """A row for each record and good run at which it was added, changed or removed.

        It has `run`, `time` and `change`, and then the record's values. `row` is the key of one
        record, a sequence if that has several columns. With `column`, only those count. It ends
        at `run`, by default the last, and has only runs with the same variables and collection.
        """
        from pagebase.views.runs import history, value_history

        view = self.view_show(name)
        with self._store.snapshot() as snapshot:
            records = history.matching(snapshot.select, view, variables, collection)
            last = history.chosen(view, records, run)
            return Result(
                value_history.changes(
                    snapshot.select, last, view.key, row, _names(column), times.earliest(since)
                )
            )

    def view_repair(
        self,
        name: str,
        *,
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
        save: bool = False,
    ) -> Repair:
        """Proposes a query for a view that fails its checks, with the last good rows as examples.

        Only with `save` does it become the view's next revision.
        """
        from pagebase.views.repair.proposing import repair

        return repair(self._get_runner(), name, variables or {}, collection, save)

    def view_correct(
        self,
        name: str,
        key: object,
        values: Mapping[str, object] | None = None,
        hide: bool = False,
        *,
        variables: Mapping[str, object] | None = None,
        seen: Mapping[str, str | None] | None = None,
        replaced: Mapping[str, str | None] | None = None,
        only_one: bool = False,
    ) -> None:
        """Sets values in the record with this key, or hides it, from now on.

        A new value stands while the rule gives the one that it replaced. `key` is a value, or for
        a key of several columns a sequence or a mapping. Text that is put into a column of
        numbers, booleans or dates takes that type. `variables` serve only to find the record.

        `seen` has the text that the caller saw in each column. ConflictError is raised if someone
        has corrected it since, or with `only_one` if several rows with this key would change.
        `replaced` gives the rule's old values, to redo a correction as it was.
        """
        from pagebase.views import corrections

        corrections.correct(
            self._get_runner(),
            name,
            key,
            values or {},
            hide,
            variables or {},
            seen=seen or {},
            replaced=replaced or {},
            only_one=only_one,
        )

    def view_corrections(self, name: str) -> Result:
        """A row for each corrected record, with the new `values` and those that they `replaced`."""
        from pagebase.views import corrections

        with self._store.snapshot() as snapshot:
            return Result(corrections.listed(snapshot.select, name))

    def view_uncorrect(
        self,
        name: str,
        key: object = None,
        *,
        column: str | Iterable[str] = (),
        unhide: bool = False,
        all: bool = False,
        seen: Mapping[str, str | None] | None = None,
    ) -> int:
        """Undoes the corrections of one record, or of `all`, and returns of how many.

        With `column` or `unhide`, only those of these columns, or only the hiding. `seen` is as
        in `view_correct`.
        """
        from pagebase.views import corrections

        if (key is None) != all:
            raise UsageError("give either a record's key or --all")
        return corrections.uncorrect(self._store, name, key, _names(column), unhide, seen or {})

    def export(
        self,
        view: str,
        target: Location,
        *,
        table: str | None = None,
        append: bool = False,
        prune: bool = False,
        accept: bool = False,
        format: str | None = None,
        exact: bool = False,
        bom: bool = False,
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
        as_of: Time | None = None,
        engine: str = "auto",
        cluster: str | None = None,
        timeout: float | None = None,
        cancel: Event | None = None,
        allow_external: bool = False,
        notify: str | Iterable[str] = (),
    ) -> Exported:
        """Runs a view, and writes its rows to a file or, given a database's URL, to a table.

        A file is replaced, and a table is brought up to date by the view's key. With `append` the
        run is added, with its time, to a table or a CSV or XML file. Failed checks raise
        ChecksFailedError, and then nothing is written.
        """
        from pagebase.export import check_target, export_run

        how: dict[str, Any] = {"table": table, "append": append, "prune": prune}
        how |= {"format": format, "exact": exact, "bom": bom}
        check_target(target, **how)
        with self._notifying(notify, view, variables, collection, as_of is None) as notifier:
            notifier.run = run = self.view_run(
                view,
                variables=variables,
                collection=collection,
                as_of=as_of,
                accept=accept,
                engine=engine,
                cluster=cluster,
                timeout=timeout,
                cancel=cancel,
                allow_external=allow_external,
                stream=True,
            )
            exported = export_run(run, target, **how)
        return replace(exported, unsent=notifier.unsent)


def charted_number(value: object) -> float | None:
    """The number that a chart shows for a cell such as "$1,299.00", if it holds one."""
    from pagebase.views.runs.value_history import number_in

    return number_in(value)


def _names(names: str | Iterable[str]) -> Sequence[str]:
    found = [names] if isinstance(names, str) else list(names or ())
    if not all(isinstance(name, str) and name for name in found):
        raise UsageError("a column's name is text, and is not empty")
    return found

"""The methods that find the rows that are one thing, and keep the user's decisions on them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from pagebase.database.base import Location, flat_locations
from pagebase.database.loading import LoadingMethods
from pagebase.errors import InputError, UsageError
from pagebase.query.running.request import Request
from pagebase.rows.result import Result
from pagebase.store.catalog import matches
from pagebase.store.catalog import views as library

if TYPE_CHECKING:
    from pagebase.store.snapshot import Snapshot
    from pagebase.views.match.definition import Definition
    from pagebase.views.match.result import Matched

DEFAULT_REVIEWED = 20


class MatchMethods(LoadingMethods):
    def match(
        self,
        *views: Location | Iterable[Location],
        on: str | Iterable[str],
        merge: bool = False,
        threshold: float | None = None,
        save: str | None = None,
        variables: Mapping[str, object] | None = None,
        based_on: int | datetime | None = None,
    ) -> Result:
        """Every row of the views, with its `view`, its `entity` and a `score` from 0 to 1.

        Rows with one `entity` are one real thing. A lone view is matched with itself. A view may
        also be a CSV or TSV file. `on` names the columns to compare; "name=title" is one column
        with two names. `merge` gives a row for each entity instead. `save` keeps the match as a
        view of that name, and each file as a view too. `based_on` is as in `view_save`.
        """
        from pagebase.views.library import saving, table_files
        from pagebase.views.match.definition import Definition

        known = {}
        if self.exists():
            with self._store.snapshot() as snapshot:
                known = library.current(snapshot.select)
        given = [os.fspath(each) for each in flat_locations(views)]
        files = table_files.by_view_name(given, known)
        if files and not self._confinement.allows_modules:
            raise UsageError("files cannot be read here; add the file, and match a view of it")
        names = {file: name for name, file in files.items()}
        columns = (on,) if isinstance(on, str) else tuple(on or ())
        definition = Definition(tuple(names.get(it, it) for it in given), columns, merge, threshold)
        if save is None:
            return self._matched(definition, files, variables or {})
        saving.check_name(save)
        if save in definition.views:
            raise UsageError(f"{save!r} is one of the views to match; save under another name")
        queries = table_files.queries_for(files, known)
        keys = {name: known[name].key for name in files if name in known}
        result = self._matched(definition, files, variables or {}, save, keys)
        self.create()
        for name, file in files.items():
            url = table_files.url_of(file)
            with self._store.snapshot() as snapshot:
                collection = table_files.collection_for(snapshot.select, url)
            report = self.add(file, url=url, collection=collection)
            if report.failed:
                raise InputError(str(report.failed[0]))
            saving.save(self._get_runner(), name, queries[name], None)
        saving.save(
            self._get_runner(), save, definition.text, None, key=result.key, based_on=based_on
        )
        with self._store.catalog.writing() as connection:
            matches.put_entities(connection, save, result.changed_ids)
        return result

    def view_review(
        self,
        name: str,
        *,
        limit: int = DEFAULT_REVIEWED,
        variables: Mapping[str, object] | None = None,
    ) -> Result:
        """The undecided pairs of a saved match, the least certain first.

        `left` and `right` name the rows as `view_same` and `view_different` take them.
        """
        from pagebase.views import decisions

        return Result(decisions.review(self._get_runner(), name, limit, variables or {}))

    def view_same(
        self, name: str, left: str, right: str, *, variables: Mapping[str, object] | None = None
    ) -> None:
        """Keeps two rows of a saved match in one entity from now on. Each is written VIEW:KEY."""
        from pagebase.views import decisions

        decisions.decide(self._get_runner(), name, (left, right), True, variables or {})

    def view_different(
        self, name: str, left: str, right: str, *, variables: Mapping[str, object] | None = None
    ) -> None:
        """Keeps two rows of a saved match apart from now on. Each is written VIEW:KEY."""
        from pagebase.views import decisions

        decisions.decide(self._get_runner(), name, (left, right), False, variables or {})

    def view_undecide(self, name: str, left: str, right: str) -> None:
        """Undoes `view_same` or `view_different`."""
        from pagebase.views import decisions

        decisions.undecide(self._store, name, (left, right))

    def view_decisions(self, name: str) -> Result:
        """A row for each decision on a saved match, oldest first."""
        from pagebase.views import decisions

        with self._store.snapshot() as snapshot:
            return Result(decisions.listed(snapshot.select, name))

    def _matched(
        self,
        definition: Definition,
        files: Mapping[str, str],
        variables: Mapping[str, object],
        saved_as: str | None = None,
        keys: Mapping[str, Sequence[str]] | None = None,
    ) -> Matched:
        """`keys` are those of the views that the files are saved as."""
        from pagebase.views.library import table_files
        from pagebase.views.library.matches import read_source
        from pagebase.views.library.parameters import refuse_unknown_variables
        from pagebase.views.match.matching import Matching
        from pagebase.views.match.sources import Source, Table

        request = Request("", variables=variables)
        own = tuple(name for name in definition.views if name not in files)

        def read(snapshot: Snapshot) -> dict[str, Source]:
            reader = library.View("match", "match", "", reads=own)
            refuse_unknown_variables(snapshot.select, reader, variables)
            return {name: read_source(self._get_runner(), name, snapshot, request) for name in own}

        sources = self._get_runner().reading(read) if own else {}
        for name, file in files.items():
            sources[name] = Source(name, table_files.rows_in(file), (keys or {}).get(name, ()))
        table = Table([sources[name] for name in definition.views], definition.on)
        decisions, known = [], {}
        if saved_as and self.exists():
            with self._store.snapshot() as snapshot:
                decisions = matches.decisions(snapshot.select, saved_as)
                known = matches.entities(snapshot.select, saved_as)
        return Matching(definition, table, request.deadline, decisions).result(known)

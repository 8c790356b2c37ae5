"""The method that sends a view's rows to a file or an SQL table."""

from __future__ import annotations

from collections.abc import Mapping
from threading import Event
from typing import TYPE_CHECKING, Any

from pagebase.database.base import Location
from pagebase.database.views import Views
from pagebase.times import Time

if TYPE_CHECKING:
    from pagebase.export.exported import Exported


class Exports(Views):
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
    ) -> Exported:
        """Runs a view, and writes its rows to a file or, given a database's URL, to a table.

        A file is replaced, and a table is brought up to date by the view's key. With `append` the
        run is added, with its time, to a table or an XML file. Failed checks raise
        ChecksFailedError, and then nothing is written.
        """
        from pagebase.export import check_target, export_run

        how: dict[str, Any] = {"table": table, "append": append, "prune": prune}
        how |= {"format": format, "exact": exact, "bom": bom}
        check_target(target, **how)
        run = self.view_run(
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
        return export_run(run, target, **how)

"""The method that runs queries."""

from collections.abc import Mapping
from pathlib import Path
from threading import Event

from pagebase import times
from pagebase.database.base import Base, Location
from pagebase.deadline import Deadline
from pagebase.errors import UsageError
from pagebase.query.running.request import Request
from pagebase.rows.result import Result
from pagebase.text_files import read_text
from pagebase.times import Time


class Querying(Base):
    def query(
        self,
        query: str | None = None,
        *,
        file: Location | None = None,
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
        as_of: Time | None = None,
        engine: str = "auto",
        cluster: str | None = None,
        timeout: float | None = None,
        cancel: Event | None = None,
        allow_external: bool = False,
        stream: bool = False,
    ) -> Result:
        """Runs XPath or XQuery 3.1, given as text or in a file.

        Another thread can stop it by setting `cancel`. With `stream` a large result waits in a
        temporary file instead of in memory.
        """
        path = None if file is None else Path(file)
        request = Request(
            query_text(query, path),
            file=path,
            variables=variables or {},
            engine=engine,
            cluster=cluster,
            deadline=Deadline(timeout, cancel=cancel),
            allow_external=allow_external,
            stream=stream,
            checks_names=True,
        )
        return self._get_runner().run(request, times.latest(as_of), collection)


def query_text(query: str | None, file: Path | None) -> str:
    if query is not None and file is None:
        return query
    if query is not None or file is None:
        raise UsageError("give the query either as text or as a file")
    return read_text(file, "the query")

"""Every error that pagebase raises on purpose."""

from dataclasses import dataclass
from typing import Any


class PagebaseError(Exception):
    """The root of the tree. The message names the cause and, where there is one, the remedy."""

    unsent: tuple[str, ...] = ()
    """Why those who were to be notified of it have not been."""


class UsageError(PagebaseError):
    """An argument makes no sense, or two of them contradict each other."""


class ConflictError(UsageError):
    """What the caller saw is no longer so, and nothing was changed. `keyword` said what it saw."""

    def __init__(self, message: str, keyword: str | None = None) -> None:
        super().__init__(message)
        self.keyword = keyword


class StoreError(PagebaseError):
    """The database cannot be opened, read or written."""


class DamagedSegmentError(StoreError):
    """An index file is missing, damaged or outdated. The catalog can rebuild it."""

    def __init__(self, segment: str, reason: str) -> None:
        super().__init__(segment, reason)
        self.segment = segment
        self.reason = reason

    def __str__(self) -> str:
        return f"the index file {self.segment} {self.reason}"


class NotFoundError(PagebaseError):
    """No page, version or collection has that name."""


class InputError(PagebaseError):
    """One source cannot be read or cleaned."""


class OutputError(PagebaseError):
    """A result cannot be written in that format, or to that place."""


class ClusterError(PagebaseError):
    """A Dask cluster cannot be reached, or its workers cannot do the work."""


class ServerError(PagebaseError):
    """A BaseX server cannot be reached, refuses a request, or has no mirror that can answer."""


class ChecksFailedError(PagebaseError):
    """A view's rows look wrong beside those of its last good run. `run` holds both the rows and
    the problems."""

    def __init__(self, message: str, run: Any = None) -> None:
        super().__init__(message)
        self.run = run


@dataclass(frozen=True)
class Position:
    """A place in a query. Lines and columns count from 1; `file` is None for inline text."""

    file: str | None
    line: int
    column: int
    line_text: str


class QueryError(PagebaseError):
    """A query is invalid or failed. `code` is the W3C error code, such as XPST0003."""

    def __init__(
        self,
        message: str,
        code: str | None = None,
        position: Position | None = None,
        page: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.position = position
        self.page = page
        self.remedy: str | None = None

    def __str__(self) -> str:
        lines = [f"{self.message} [{self.code}]" if self.code else self.message]
        if self.position:
            lines += _excerpt(self.position)
        if self.page:
            lines.append(f"on the page {self.page}")
        if self.remedy:
            lines.append(self.remedy)
        return "\n".join(lines)


class QueryTimeoutError(QueryError):
    """A query ran past its time limit."""


_EXCERPT_MARGIN = 70


def _excerpt(position: Position) -> list[str]:
    """The query's line, cut to fit a terminal, with a caret under the column."""
    index = position.column - 1
    start = max(0, index - _EXCERPT_MARGIN)
    shown = position.line_text[start : index + _EXCERPT_MARGIN].replace("\t", " ")
    place = f"line {position.line}, column {position.column}"
    return [
        f"in {position.file}, {place}:" if position.file else f"at {place}:",
        f"  {shown}",
        f"  {' ' * (index - start)}^",
    ]

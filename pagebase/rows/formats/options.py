"""What a writer is told besides the items."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple, TypeAlias

from pagebase.rows.items import Item

Piece: TypeAlias = str | memoryview
"""Some of what a writer writes: text, or whole lines of it in UTF-8."""


class Trend(NamedTuple):
    """A column of numbers over the runs. A line is a record's name and its value at each time."""

    column: str
    times: Sequence[datetime]
    lines: Sequence[tuple[str, Sequence[float | None]]]


class Origin(NamedTuple):
    """The run of a view that the items come from.

    `changes` gives the rows that differ from the last good run, if there was one.
    """

    view: str
    time: datetime
    key: Sequence[str] = ()
    description: str | None = None
    problems: Sequence[str] = ()
    changes: Callable[[], Iterable[Item]] | None = None
    trends: Callable[[], Sequence[Trend]] = tuple

    def computed(self) -> "Origin":
        """The same, with no need of the database, so that it can be pickled."""
        changes = list(self.changes()).copy if self.changes else None
        return self._replace(changes=changes, trends=list(self.trends()).copy)


class Options(NamedTuple):
    """`exact` turns the guard against formulas off. `width` is the terminal's, if there is one."""

    exact: bool = False
    width: int | None = None
    origin: Origin | None = None

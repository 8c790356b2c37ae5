"""What a writer is told besides the items."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple, TypeAlias

from pagebase.rows.items import Item

Piece: TypeAlias = str | memoryview
"""Some of what a writer writes: text, or whole lines of it in UTF-8."""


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


class Options(NamedTuple):
    """`exact` turns the guard against formulas off. `width` is the terminal's, if there is one."""

    exact: bool = False
    width: int | None = None
    origin: Origin | None = None

"""The ways in which the column engine gives up. None of them reaches the user as it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np

from pagebase.arrays import Ints, Mask
from pagebase.query.language.syntax.source import Span

MAX_ITEMS = 30_000_000
MAX_BYTES = 400 << 20


class Declined(Exception):
    """Columns cannot answer. `span` is the innermost expression that it was evaluating."""

    may_be_error = False

    def __init__(self, reason: str, span: Span | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.span = span
        self.spans = [span]
        """That, and those of the expressions around it."""


class Failed(Declined):
    """A dynamic error. Outside `try`, Saxon decides whether it is one: it may skip that part.

    For `try` to catch it on columns, a kernel gives the local name of the error's `code`, and marks
    all that fail in this way: the `items` of the column that it was given, or the `iterations` of
    its loop. Without them the answer is the same, but Saxon has to find it.
    """

    may_be_error = True

    def __init__(
        self,
        reason: str,
        code: str | None = None,
        *,
        items: Mask | None = None,
        iterations: Mask | None = None,
    ) -> None:
        super().__init__(reason)
        self.code = code
        self.items = items
        self.iterations = iterations
        self.is_placed = False
        self.blame: Any = None
        """Once it is placed: whose those iterations are, if that is known. See failures.py."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Failed, (self.reason, self.code), {"span": self.span}


class _Owners(Protocol):
    @property
    def size(self) -> int: ...

    @property
    def iterations(self) -> Ints: ...


@contextmanager
def failing_in(value: _Owners) -> Iterator[None]:
    """Around a kernel on the items of these sequences: an item that fails, fails its iteration."""
    try:
        yield
    except Failed as failed:
        if failed.items is not None:
            failed.iterations = _marks(failed.items, value.iterations, value.size)
            failed.items = None
        raise


@contextmanager
def failing_at(places: Ints, length: int) -> Iterator[None]:
    """Around a kernel on the items at these places of a longer column."""
    try:
        yield
    except Failed as failed:
        if failed.items is not None:
            failed.items = _marks(failed.items, places, length)
        raise


def _marks(failing: Mask, places: Ints, length: int) -> Mask | None:
    if len(failing) != len(places):
        return None
    marks = np.zeros(length, np.bool_)
    marks[places[failing]] = True
    return marks


class NoKernel(Declined):
    """No array code for these values. An operation on atomic values then goes to Saxon alone."""


class TooNarrow(Declined):
    """A value cannot travel to or from this hand-over, so the expression around it must go too."""

    def __init__(self, reason: str, number: int = 0) -> None:
        super().__init__(reason)
        self.number = number


class TooLarge(Declined):
    """A value would take too much memory. Fewer pages at a time may do; else Saxon streams it."""


def check_size(item_count: int) -> None:
    if item_count > MAX_ITEMS:
        raise TooLarge(f"an intermediate result of {item_count:,} items")


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise TooLarge(f"an intermediate result of {count >> 20:,} MB of text")

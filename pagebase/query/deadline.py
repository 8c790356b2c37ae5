"""A query's time limit."""

import math
import time

from pagebase.errors import QueryTimeoutError


class Deadline:
    """Counts from its creation. With no limit it never passes."""

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = seconds
        self._started = time.monotonic()

    def check(self) -> None:
        if self._seconds is not None and time.monotonic() - self._started > self._seconds:
            raise QueryTimeoutError(f"the query ran past its time limit of {self._seconds:g} s")

    def at_most(self, seconds: float) -> "Deadline":
        """A deadline that passes with this one, or after `seconds` from now if that is sooner."""
        left = (
            math.inf if self._seconds is None else self._started + self._seconds - time.monotonic()
        )
        return Deadline(min(left, seconds))

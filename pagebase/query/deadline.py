"""A query's time limit, and its cancellation."""

import time
from contextvars import ContextVar

from pagebase.errors import QueryTimeoutError


class Deadline:
    """Counts from its creation. With no limit it never passes, unless its parent does."""

    def __init__(self, seconds: float | None = None, parent: "Deadline | None" = None) -> None:
        self._seconds = seconds
        self._parent = parent
        self._started = time.monotonic()
        self._is_cancelled = False

    def check(self) -> None:
        if self._parent:
            self._parent.check()
        if self._is_cancelled:
            raise QueryTimeoutError("the query was cancelled")
        if self._seconds is not None and time.monotonic() - self._started > self._seconds:
            raise QueryTimeoutError(f"the query ran past its time limit of {self._seconds:g} s")

    def cancel(self) -> None:
        """Makes it pass now, which ends the work of other threads."""
        self._is_cancelled = True


CURRENT: ContextVar[Deadline] = ContextVar("deadline")
"""That of the work which this thread is doing, for kernels that know nothing of their query."""

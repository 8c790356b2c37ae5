"""A query's time limit, and its cancellation."""

import time
from threading import Event

from pagebase.errors import QueryTimeoutError, UsageError


class Deadline:
    """Counts from its creation. With no limit it never passes, unless its parent does."""

    def __init__(
        self,
        seconds: float | None = None,
        parent: "Deadline | None" = None,
        cancel: Event | None = None,
    ) -> None:
        if seconds is not None and not seconds > 0:
            raise UsageError("the timeout must be a positive number of seconds")
        self._seconds = seconds
        self._parent = parent
        self._started = time.monotonic()
        self._cancelled = cancel or Event()

    def check(self) -> None:
        if self._parent:
            self._parent.check()
        if self._cancelled.is_set():
            raise QueryTimeoutError("the query was cancelled")
        if self._seconds is not None and time.monotonic() - self._started > self._seconds:
            raise QueryTimeoutError(f"the query ran past its time limit of {self._seconds:g} s")

    def cancel(self) -> None:
        """Makes it pass now, which ends the work of other threads."""
        self._cancelled.set()

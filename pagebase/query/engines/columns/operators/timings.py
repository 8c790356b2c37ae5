"""Whether a plan is quicker on one thread, as a light one is: its parts would queue for the GIL."""

import time
from collections.abc import Iterator
from typing import TypeVar

from pagebase.query.language.syntax.tree import Syntax

_T = TypeVar("_T")

_MOST_SECONDS_ON_ONE_THREAD = 0.04


class Timings:
    """How long the last two runs took each way. Two, since the first of all loads the data."""

    def __init__(self) -> None:
        self._seconds: dict[bool, tuple[float, ...]] = {False: (), True: ()}

    @staticmethod
    def of(plan: Syntax) -> "Timings":
        timings: Timings = plan.__dict__.setdefault("timings", Timings())
        return timings

    @property
    def favour_one_thread(self) -> bool:
        spread, alone = self._seconds[False], self._seconds[True]
        if len(spread) < 2 or min(spread) > _MOST_SECONDS_ON_ONE_THREAD:
            return False
        return min(alone, default=0) < min(spread)

    def record(self, seconds: float, *, on_one_thread: bool) -> None:
        self._seconds[on_one_thread] = (*self._seconds[on_one_thread][-1:], seconds)

    def timed(self, results: Iterator[_T], *, on_one_thread: bool) -> Iterator[_T]:
        started = time.perf_counter()
        yield from results
        self.record(time.perf_counter() - started, on_one_thread=on_one_thread)

"""Work on all cores whose results come back in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

_A = TypeVar("_A")
_R = TypeVar("_R")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_THREAD_NAME = "pagebase-part"


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """By process, since a fork leaves its parent's threads behind."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(CORES, thread_name_prefix=_THREAD_NAME)


def in_order(
    work: Callable[[_A], _R], parts: Sequence[_A], stop: Callable[[], None]
) -> Iterator[_R]:
    """Keeps only a few results waiting. If one fails, `stop` must make the others end soon."""
    # A thread of the pool that waited for the pool could wait for ever.
    if len(parts) < 2 or CORES == 1 or threading.current_thread().name.startswith(_THREAD_NAME):
        yield from map(work, parts)
        return
    running: deque[Future[_R]] = deque()
    try:
        for part in parts:
            running.append(_pool(os.getpid()).submit(work, part))
            if len(running) > CORES:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BaseException as error:
        stop()
        # They may be reading the snapshot, which is about to close.
        for future in running if isinstance(error, Exception) else ():
            if not future.cancel():
                future.exception()
        raise

"""The processes that do the server's work.

Each task has one to itself, with its own Saxon. So a slow task holds up no other, one that
exhausts memory takes nothing else down, and any task can be stopped at once: by a kill, which the
store is built to survive.
"""

import asyncio
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from pagebase.confinement import Confinement
from pagebase.errors import PagebaseError, QueryTimeoutError, UsageError
from pagebase.processes.parent import Worker, WorkerEndedError
from pagebase.tasks.worker import TaskHandler

_MOST_IDLE = 3
_SECONDS_BETWEEN_MEMORY_CHECKS = 0.1
# In MiB. A worker needs most of this before it has any work.
_LEAST_MEMORY = 256


class NoWorkerError(PagebaseError):
    """The task's process ended, or none could be started."""


def check_limits(timeout: float, max_memory: int) -> None:
    if not 0 < timeout < 1e6:
        raise UsageError("--timeout takes a number of seconds above 0")
    if max_memory < _LEAST_MEMORY:
        raise UsageError(f"--max-memory takes a number of MiB from {_LEAST_MEMORY}")


class TaskPool:
    """`max_memory` is the MiB that a task may take, with its Saxon. A load, which
    has a process for each core, may take that in each."""

    def __init__(
        self, database: Path, scratch: Path, max_memory: int, confinement: Confinement
    ) -> None:
        self._command = confinement.command
        self._max_memory = max_memory
        self._make_handler = partial(TaskHandler, database, confinement)
        # What a killed process leaves behind then goes with the server's own folder.
        self._environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "TMPDIR": str(scratch)}
        # A thread waits for each busy worker, so that no task waits for a thread.
        self._threads = ThreadPoolExecutor(sys.maxsize)
        self._all: set[Worker] = set()
        # The last one used has the warmest caches. None stands for one that failed to start.
        self._idle: asyncio.LifoQueue[Worker | None] = asyncio.LifoQueue()
        self._starting: set[asyncio.Task[None]] = set()
        self._waiting = 0
        self._is_closed = False

    def top_up(self) -> None:
        """Starts processes until each waiting task will get one, and so will the next."""
        while not self._is_closed and (
            self._idle.qsize() + len(self._starting) < max(1, self._waiting)
        ):
            self._starting.add(asyncio.create_task(self._start()))

    async def run(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        keywords: dict[str, Any],
        *,
        is_load: bool = False,
        private_network: bool = False,
        progress: Callable[..., None] | None = None,
    ) -> Any:
        """`function(database, *arguments, **keywords)`. Cancelling this kills the process.

        `progress`, if given, is one more keyword.
        """
        in_loop: Callable[..., object] = asyncio.get_running_loop().call_soon_threadsafe
        relay = progress and partial(in_loop, progress)
        worker = await self._take()
        try:
            return await self._call(
                worker,
                function,
                arguments,
                keywords,
                private_network,
                progress=relay,
                total=max if is_load else sum,
            )
        except WorkerEndedError:
            raise NoWorkerError(
                "the work was cut short: the server is stopping, or ran out of memory"
            ) from None
        finally:
            if worker.is_running and self._idle.qsize() < _MOST_IDLE + self._waiting:
                self._idle.put_nowait(worker)
            else:
                self._stop(worker)
                self.top_up()

    def out_of_time(self, limit: float) -> QueryTimeoutError:
        return QueryTimeoutError(
            f"this ran past the server's time limit of {limit:g} s; "
            f"ask for less, or raise the limit with `{self._command} --timeout`"
        )

    async def close(self) -> None:
        self._is_closed = True
        for task in self._starting:
            task.cancel()
        await asyncio.gather(*self._starting, return_exceptions=True)
        for worker in self._all:
            worker.kill()
        self._threads.shutdown()
        for worker in list(self._all):
            self._stop(worker)
        for _ in range(self._waiting):
            self._idle.put_nowait(None)

    async def _take(self) -> Worker:
        self._waiting += 1
        try:
            while not self._is_closed:
                self.top_up()
                worker = await self._idle.get()
                if worker is None:
                    break
                if worker.is_running:
                    return worker
                self._stop(worker)
        finally:
            self._waiting -= 1
        raise NoWorkerError("the server is stopping, or cannot start a worker process")

    async def _start(self) -> None:
        try:
            worker = Worker("tasks", self._make_handler, (PagebaseError,), self._environment)
            self._all.add(worker)
            await self._call(worker, repr, (), {}, False)  # Any answer shows that it is ready.
            self._idle.put_nowait(worker)
        except (OSError, WorkerEndedError):
            self._idle.put_nowait(None)
        finally:
            self._starting -= {asyncio.current_task()}

    async def _call(
        self,
        worker: Worker,
        *arguments: object,
        progress: Callable[..., object] | None = None,
        total: Callable[[list[float]], float] = sum,
    ) -> Any:
        call = asyncio.wrap_future(self._threads.submit(worker.call, *arguments, progress=progress))
        taken, max_memory = 0.0, self._max_memory
        try:
            # Unlike `await call`, a cancellation leaves it running.
            while not (await asyncio.wait([call], timeout=_SECONDS_BETWEEN_MEMORY_CHECKS))[0]:
                if (taken := total(_mebibytes_of(worker))) > max_memory:
                    raise PagebaseError(
                        f"this needs more than the server's memory limit of {max_memory:,} MiB; "
                        f"ask for less, or raise the limit with `{self._command} --max-memory`"
                    )
        except (asyncio.CancelledError, PagebaseError):
            worker.kill()
            try:
                await asyncio.gather(call, return_exceptions=True)
            finally:
                self._stop(worker)
            raise
        if taken > max_memory / 2:  # What it holds on to would count against the next task.
            self._stop(worker)
        return call.result()

    def _stop(self, worker: Worker) -> None:
        self._all.discard(worker)
        worker.stop()


def _mebibytes_of(worker: Worker) -> list[float]:
    """Its own, and those of each process that it has started, without the files that they map."""
    taken = [0.0]
    with suppress(psutil.Error):
        parent = psutil.Process(worker.pid)
        for process in [parent, *parent.children(recursive=True)]:
            memory = process.memory_info()
            taken.append((memory.rss - getattr(memory, "shared", 0)) / 2**20)
    return taken

"""The parent's side of one worker, and a pool of them for work that holds the GIL."""

import operator
import os
import pickle
import selectors
import signal
import subprocess
import sys
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar, cast

from pagebase.errors import PagebaseError, StoreError
from pagebase.processes.child import send

_R = TypeVar("_R")

_MAIN = "from pagebase.processes.child import main; main()"
_SECONDS_BETWEEN_CHECKS = 0.02
_POOL_ENVIRONMENT = {
    # One process for each core already.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Have glibc reuse one batch's memory for the next instead of faulting it in afresh.
    "MALLOC_MMAP_THRESHOLD_": str(1 << 30),
    "MALLOC_TRIM_THRESHOLD_": str(1 << 30),
    # So that Arrow reuses it too, such as what a huge page's tree took.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}


class WorkerEndedError(StoreError):
    def __init__(self, status: int) -> None:
        self.status = status
        self.ending = signal.strsignal(-status) if status < 0 else f"status {status}"
        super().__init__(f"a worker process ended ({self.ending}), perhaps out of memory")


class Worker:
    """A process that calls `make_handler` once, and then that handler for each `call`.

    The handler's `expected_errors` are raised again by `call`. Any other error ends the worker,
    which prints it to `log`, or else to standard error. It also ends with `stop`, with this
    object, and with this process. `name` shows in `ps`.
    """

    def __init__(
        self,
        name: str,
        make_handler: Callable[[], Callable[..., object]],
        expected_errors: tuple[type[Exception], ...],
        environment: Mapping[str, str],
        log: IO[bytes] | None = None,
    ) -> None:
        resources = ExitStack()
        self.stop = weakref.finalize(self, _release, resources, os.getpid())
        lifeline, held = os.pipe()
        resources.callback(os.close, held)
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _MAIN, str(lifeline), name],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                pass_fds=[lifeline],
                start_new_session=True,  # Ctrl-C reaches only the parent, which then stops this.
                env={**environment, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            )
        finally:
            os.close(lifeline)
        resources.enter_context(self._process)
        resources.callback(self._process.kill)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._selector = resources.enter_context(selectors.DefaultSelector())
        self._selector.register(self._replies, selectors.EVENT_READ)
        with suppress(BrokenPipeError):  # The first call reports it.
            send(self._requests, make_handler, expected_errors)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_running(self) -> bool:
        return self.stop.alive and self._process.poll() is None

    def kill(self) -> None:
        """Ends the `call` that another thread is in. Files stay open until `stop`."""
        self._process.kill()

    def call(
        self,
        *arguments: object,
        check: Callable[[], None] | None = None,
        progress: Callable[..., object] | None = None,
    ) -> Any:
        """What the handler returns. One thread calls at a time. Raises WorkerEndedError.

        `check` is called often until the first reply; an error from it, or Ctrl-C, stops the
        worker. With `progress`, the handler gets a keyword of that name, whose calls arrive here.
        """
        if not self.stop.alive:
            raise WorkerEndedError(self._process.wait())
        try:
            send(self._requests, arguments, progress is not None)
            while check and not self._selector.select(_SECONDS_BETWEEN_CHECKS):
                check()
            kind, content = pickle.load(self._replies)
            while progress and kind == "progress":
                progress(*content)
                kind, content = pickle.load(self._replies)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            status = self._process.wait()
            self.stop()
            raise WorkerEndedError(status) from None
        except BaseException:
            self.stop()
            raise
        if kind == "failed":
            raise content
        return content


def _release(resources: ExitStack, owner: int) -> None:
    # A forked copy of the parent must not kill the parent's worker.
    if os.getpid() == owner:
        with suppress(BrokenPipeError):
            resources.close()


class WorkerPool:
    def __init__(self, count: int) -> None:
        environment = _POOL_ENVIRONMENT | os.environ
        self._workers = [
            Worker("pool", _any_function, (PagebaseError,), environment) for _ in range(count)
        ]
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(count)

    def submit(self, function: Callable[..., _R], *arguments: object) -> Future[_R]:
        """Calls a module's function. The future raises its PagebaseError, or WorkerEndedError."""
        return self._threads.submit(self._call, function, *arguments)

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.stop()

    def _call(self, *arguments: object) -> Any:
        worker = self._idle.get()
        try:
            return worker.call(*arguments)
        finally:
            self._idle.put(worker)


def _any_function() -> Callable[..., object]:
    return operator.call

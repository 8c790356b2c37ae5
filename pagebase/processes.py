"""Processes for work that holds the GIL, such as preparing batches.

They are plain subprocesses, because multiprocessing either forks, which is unsafe beside
threads, or runs the user's script again. Each ends when its input closes, so none outlives a
parent that was killed.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeAlias, TypeVar

from pagebase.errors import PagebaseError, StoreError

_R = TypeVar("_R")
_Call: TypeAlias = tuple[Callable[..., Any], tuple[object, ...]]

_SERVE = "from pagebase.processes import serve; serve()"
_ENVIRONMENT = {
    # One process for each core already.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Have glibc reuse one batch's memory for the next instead of faulting it in afresh.
    "MALLOC_MMAP_THRESHOLD_": str(1 << 30),
    "MALLOC_TRIM_THRESHOLD_": str(1 << 30),
}


class WorkerEndedError(StoreError):
    def __init__(self, ending: str) -> None:
        super().__init__(f"a worker process ended ({ending}), perhaps out of memory")
        self.ending = ending


class Workers:
    def __init__(self, count: int) -> None:
        environment = (
            _ENVIRONMENT | os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        )
        self._processes = [
            subprocess.Popen(
                [sys.executable, "-P", "-c", _SERVE],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                process_group=0,  # Ctrl-C is for the parent alone.
            )
            for _ in range(count)
        ]
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        for process in self._processes:
            self._idle.put(process)
        self._threads = ThreadPoolExecutor(count)

    def submit(self, function: Callable[..., _R], *arguments: object) -> Future[_R]:
        """Calls a module's function. The future raises its PagebaseError, or WorkerEndedError."""
        return self._threads.submit(self._ask, (function, arguments))

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(BrokenPipeError), process:
                process.wait()

    def _ask(self, call: _Call) -> Any:
        process = self._idle.get()
        assert process.stdin and process.stdout
        try:
            pickle.dump(call, process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            status = process.wait()
            ending = signal.strsignal(-status) if status < 0 else f"status {status}"
            raise WorkerEndedError(str(ending)) from None
        finally:
            self._idle.put(process)
        if isinstance(answer, PagebaseError):
            raise answer
        return answer


def serve() -> None:
    """A worker's life: calls on standard input, answers on standard output."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    calls: SimpleQueue[_Call] = SimpleQueue()
    Thread(target=_receive, args=(calls,), daemon=True).start()
    try:
        while True:
            pickle.dump(_answer(*calls.get()), answers)
            answers.flush()
    except BrokenPipeError:
        pass
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    # A normal exit would wait for the thread that is reading standard input.
    os._exit(1)


def _answer(function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
    try:
        return function(*arguments)
    except PagebaseError as error:
        return error


def _receive(calls: SimpleQueue[_Call]) -> None:
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)

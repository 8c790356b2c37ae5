"""Processes that prepare batches.

They are plain subprocesses, because multiprocessing either forks, which is unsafe beside
threads, or runs the user's script again. Each ends when its input closes, so none outlives a
parent that was killed.
"""

import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from pagebase.errors import PagebaseError, StoreError
from pagebase.ingest.batch import Batch, Prepared, prepare

_SERVE = "from pagebase.ingest.workers import serve; serve()"
_ENVIRONMENT = {
    # One process for each core already.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Have glibc reuse one batch's memory for the next instead of faulting it in afresh.
    "MALLOC_MMAP_THRESHOLD_": str(1 << 30),
    "MALLOC_TRIM_THRESHOLD_": str(1 << 30),
}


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

    def submit(self, batch: Batch) -> Future[Prepared]:
        return self._threads.submit(self._ask, batch)

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(BrokenPipeError), process:
                process.wait()

    def _ask(self, batch: Batch) -> Prepared:
        process = self._idle.get()
        assert process.stdin and process.stdout
        try:
            pickle.dump(batch, process.stdin)
            process.stdin.flush()
            answer: Prepared | PagebaseError = pickle.load(process.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            status = process.wait()
            ending = signal.strsignal(-status) if status < 0 else f"status {status}"
            raise StoreError(
                f"a loading process ended ({ending}), perhaps out of memory, on the pages from "
                f"{batch.captures[0].label} to {batch.captures[-1].label}. "
                "What was committed is safe; the same command again loads the rest"
            ) from None
        finally:
            self._idle.put(process)
        if isinstance(answer, PagebaseError):
            raise answer
        return answer


def serve() -> None:
    """A worker's life: batches on standard input, answers on standard output."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    batches: SimpleQueue[Batch] = SimpleQueue()
    Thread(target=_receive, args=(batches,), daemon=True).start()
    try:
        while True:
            pickle.dump(_answer(batches.get()), answers)
            answers.flush()
    except BrokenPipeError:
        pass
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    # A normal exit would wait for the thread that is reading standard input.
    os._exit(1)


def _answer(batch: Batch) -> Prepared | PagebaseError:
    try:
        return prepare(batch)
    except PagebaseError as error:
        return error


def _receive(batches: SimpleQueue[Batch]) -> None:
    try:
        while True:
            batches.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)

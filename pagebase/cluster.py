"""A Dask cluster as an executor: calls go to its workers, and their results come back in order.

The scheduler sees only bytes and `pickle.loads`, so it needs no pagebase. A worker checks its
version and its view of the files before it unpacks a call.
"""

import asyncio
import logging
import pickle
import socket
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable, Coroutine, Generator, Iterable, Sequence
from concurrent import futures
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import metadata
from itertools import islice
from pathlib import Path
from threading import Event, Thread
from typing import Any, Generic, TypeVar

from pagebase.errors import ClusterError, PagebaseError, UsageError
from pagebase.extras import needs_extra

_A = TypeVar("_A")
_R = TypeVar("_R")

_VERSION = metadata.version("pagebase")
_SECONDS_TO_CONNECT = 5
_SECONDS_TO_CLOSE = 2
_SECONDS_OF_SILENCE = 30
# Long enough for a nanny to restart the only worker.
_SECONDS_WITHOUT_WORKERS = 15
_SECONDS_BETWEEN_COUNTS = 1
_POLL_SECONDS = 0.05
_THREAD_NAME = "pagebase-cluster"


class Task(Generic[_R]):
    """A call of a module's function. `files` are those that the worker must see."""

    def __init__(
        self, function: Callable[..., _R], *arguments: object, files: Sequence[Path] = ()
    ) -> None:
        self._files = [str(file) for file in files]
        self._call = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)

    def __reduce__(self) -> tuple[Any, ...]:
        """To unpickle a task is to perform it."""
        return _perform, (_VERSION, self._files, self._call)


@dataclass
class _Turn(Generic[_A, _R]):
    part: _A
    future: Any
    results: list[_R] = field(default_factory=list)
    """The last one, once it is here."""

    @property
    def is_done(self) -> bool:
        return bool(self.results or self.future.done())


class Cluster:
    """For one load or query, on one thread. While it waits it calls `check`, which may raise."""

    def __init__(self, address: str, check: Callable[[], None] = lambda: None) -> None:
        if not isinstance(address, str) or not address.strip():
            raise UsageError("--cluster takes a scheduler's address, such as tcp://10.0.0.5:8786")
        self.address = address.strip()
        self._check = check
        self._client: Any = None
        self._count: futures.Future[dict[str, int]] | None = None
        self._asked = time.monotonic()
        self._empty_since: float | None = None
        # Dask's blocking calls can be neither limited in time nor cancelled, so it gets a loop.
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)  # About the calls that we abandon.
        self._closing = asyncio.Event()
        self._thread = Thread(target=self._run_loop, name=_THREAD_NAME, daemon=True)
        self._thread.start()
        try:
            threads = self._connect()
            if not threads:
                raise self._no_workers()
        except BaseException:
            self.close()
            raise
        self.workers = len(threads)
        self.threads = sum(threads.values())

    def close(self) -> None:
        """The scheduler then cancels whatever this client has left unfinished."""
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _run_loop(self) -> None:
        async def until_closed() -> None:
            await self._closing.wait()
            if self._client:
                with suppress(OSError):
                    await asyncio.wait_for(self._client.close(), _SECONDS_TO_CLOSE)

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(until_closed())

    def _connect(self) -> dict[str, int]:
        """The number of threads, by worker."""
        with needs_extra("dask", "--cluster"):
            from distributed import Client

        logging.getLogger("distributed.client").addFilter(_is_news)

        async def connect() -> dict[str, int]:
            try:
                # Dask's own limit says why, but it misses a server that accepts and stays silent.
                async with asyncio.timeout(_SECONDS_TO_CONNECT * 2):
                    self._client = Client(
                        self.address,
                        timeout=_SECONDS_TO_CONNECT,
                        set_as_default=False,
                        asynchronous=True,
                    )
                    await self._client
                    return dict(await self._client.nthreads())
            except (OSError, RuntimeError, TypeError, ValueError) as error:
                cause = (
                    "it stays silent" if type(error) is TimeoutError else error.__cause__ or error
                )
                raise ClusterError(
                    f"no Dask scheduler answers at {self.address} ({cause}): "
                    "give the address that `dask scheduler` prints, such as tcp://10.0.0.5:8786"
                ) from None

        return self._wait(self._start(connect()), watch=False)

    def _submit(self, task: Task[_R]) -> Any:
        import dask

        payload = pickle.dumps(task, pickle.HIGHEST_PROTOCOL)
        self._require_scheduler()
        # Data that is scattered instead would be lost with its worker.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            return self._client.submit(pickle.loads, payload, pure=False)

    def _result(self, future: Any) -> Any:
        """Until it is asked for, a result waits on its worker."""
        from distributed import KilledWorker

        try:
            outcome = self._wait(self._start(self._client.gather(future, asynchronous=True)))
        except KilledWorker as error:
            raise ClusterError(
                f"workers of the cluster at {self.address} died {error.allowed_failures + 1} "
                "times on the same pages, perhaps out of memory: raise their --memory-limit"
            ) from None
        except (ImportError, AttributeError) as error:
            raise ClusterError(
                f"a worker of the cluster at {self.address} cannot run pagebase ({error}): "
                f"pip install 'pagebase[dask]=={_VERSION}' on every worker"
            ) from None
        value, failure = pickle.loads(outcome)
        if failure:
            raise failure
        return value

    def in_order(
        self,
        task_for: Callable[[_A], Task[_R]],
        parts: Iterable[_A],
        *,
        most: int = sys.maxsize,
        again: Callable[[_A, _R], _A | None] = lambda *_: None,
    ) -> Generator[tuple[_A, _R], None, None]:
        """Each part with its result. Two for each thread are under way, but at `most` so many.

        `again` may give a part to try in place of one whose result is not the last word.
        """
        turns: deque[_Turn[_A, _R]] = deque()

        def fetch(turn: _Turn[_A, _R]) -> None:
            result = self._result(turn.future)
            if (other := again(turn.part, result)) is None:
                turn.results.append(result)
                turn.future.release()
            else:
                turn.part, turn.future = other, self._submit(task_for(other))

        def oldest() -> tuple[_A, _R]:
            if not turns[0].results:
                fetch(turns[0])
            while not turns[0].results:
                # The others are likely to need another try too, and can have it meanwhile.
                for turn in (*islice(turns, 1, None), turns[0]):
                    if not turn.results:
                        fetch(turn)
            return turns[0].part, turns.popleft().results[0]

        for part in parts:
            turns.append(_Turn(part, self._submit(task_for(part))))
            while turns and (len(turns) >= min(2 * self.threads, most) or turns[0].is_done):
                yield oldest()
        while turns:
            yield oldest()

    def _start(self, call: Coroutine[Any, Any, _R]) -> futures.Future[_R]:
        return asyncio.run_coroutine_threadsafe(call, self._loop)

    def _wait(self, call: futures.Future[_R], *, watch: bool = True) -> _R:
        try:
            while not futures.wait([call], _POLL_SECONDS).done:
                self._check()
                if watch:
                    self._watch()
            return call.result()
        except (OSError, futures.CancelledError):
            raise self._lost() from None
        finally:
            call.cancel()

    def _watch(self) -> None:
        """Dask itself would wait for ever for a scheduler that hangs, or for a worker."""
        self._require_scheduler()
        now = time.monotonic()
        if self._count is None:
            if now - self._asked > _SECONDS_BETWEEN_COUNTS:
                self._count = self._start(self._client.nthreads(asynchronous=True))
                self._asked = now
        elif self._count.done():
            threads, self._count = sum(self._count.result().values()), None
            if threads:
                self.threads, self._empty_since = threads, None
            elif self._empty_since is None:
                self._empty_since = now
            elif now - self._empty_since > _SECONDS_WITHOUT_WORKERS:
                raise self._no_workers()
        elif now - self._asked > _SECONDS_OF_SILENCE:
            raise self._lost()

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> ClusterError:
        return ClusterError(
            f"the Dask scheduler at {self.address} stopped answering, or cancelled the work: "
            "start it again and repeat the command. What was committed is safe"
        )

    def _no_workers(self) -> ClusterError:
        return ClusterError(
            f"the Dask scheduler at {self.address} has no workers: "
            f"start some with `dask worker {self.address} --nthreads 1 --nworkers auto`"
        )


def _is_news(record: logging.LogRecord) -> bool:
    """Dask logs a traceback for a lost connection, which a ClusterError is about to report."""
    return record.threadName != _THREAD_NAME


class Cancellation(Event):
    """On a worker: set once nobody wants the running task. Dask cannot stop a thread."""

    def __init__(self) -> None:
        from distributed import get_worker

        super().__init__()
        worker = get_worker()
        self._task = worker.state.tasks[worker.get_current_task()]

    def is_set(self) -> bool:
        return super().is_set() or self._task.state == "cancelled"


def _perform(version: str, files: list[str], call: bytes) -> bytes:
    """Every release must keep this name and these parameters, to tell the others apart."""
    value, failure = None, None
    try:
        _require_fit(version, files)
        function, arguments = pickle.loads(call)
        value = function(*arguments)
    except Exception as error:
        if not isinstance(error, PagebaseError):
            error.add_note(f"On the worker:\n{traceback.format_exc()}")
        failure = error
    return pickle.dumps((value, failure), pickle.HIGHEST_PROTOCOL)


def _require_fit(version: str, files: list[str]) -> None:
    worker = f"a worker on {socket.gethostname()}"
    if version != _VERSION:
        raise ClusterError(
            f"{worker} has pagebase {_VERSION}, and this is {version}: "
            f"pip install 'pagebase[dask]=={version}' on every worker, and restart them"
        )
    for file in map(Path, files):
        try:
            file.open("rb").close()
        except OSError as error:
            cause = error.strerror
            if isinstance(error, FileNotFoundError) and file.parent.is_dir():
                cause = "it has another folder at that path"
            raise ClusterError(
                f"{worker} cannot read the files in {file.parent} ({cause}): "
                "every worker needs that same folder, at that same path"
            ) from None

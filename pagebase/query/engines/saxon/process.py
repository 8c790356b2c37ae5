"""The parent's side of one worker process, and of the trees that it has built."""

import contextlib
import os
import resource
import selectors
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Sequence
from typing import Any, BinaryIO, cast

from pagebase.deadline import Deadline
from pagebase.errors import QueryError
from pagebase.query.engines.saxon import worker
from pagebase.store.snapshot import PageReader

_POLL_SECONDS = 0.02
_BATCH_BYTES = 4 * 2**20
# How much XML may stay built beyond what the current query reads.
_SPARE_BYTES = 512 * 2**20


class SaxonError(Exception):
    """Saxon's own text for an error."""


def _cannot_start() -> str:
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    cause = (
        "the system refused that"
        if limit == resource.RLIM_INFINITY
        else f"`ulimit -v` allows {limit / 2**30:,.1f} GB: lift it with `ulimit -v unlimited`"
    )
    return f"Saxon cannot start: it reserves 32 GB of addresses, without using them, and {cause}"


class Worker:
    def __init__(self, allow_external: bool) -> None:
        resources = contextlib.ExitStack()
        self.stop = weakref.finalize(self, _release, resources, os.getpid())
        self._log = resources.enter_context(tempfile.TemporaryFile("a+b", buffering=0))  # noqa: SIM115
        lifeline, held = os.pipe()
        resources.callback(os.close, held)
        mode = "external" if allow_external else "closed"
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", worker.__file__, str(lifeline), mode],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                pass_fds=[lifeline],
                # Ctrl-C reaches only the parent, which then kills the worker.
                start_new_session=True,
                # Saxon takes the implicit timezone from the system's.
                env=os.environ | {"TZ": "UTC"},
            )
        finally:
            os.close(lifeline)
        resources.enter_context(self._process)
        resources.callback(self._process.kill)
        self._requests = cast(BinaryIO, self._process.stdin)
        self._replies = cast(BinaryIO, self._process.stdout)
        self._selector = resources.enter_context(selectors.DefaultSelector())
        self._selector.register(self._replies, selectors.EVENT_READ)
        # The size of each built page's XML, by version, in ascending order.
        self._built: dict[int, int] = {}
        self._digests: dict[int, bytes | None] = {}
        self._generation: int | None = None

    @property
    def is_running(self) -> bool:
        return self.stop.alive and self._process.poll() is None

    def call(self, deadline: Deadline, method: str, *arguments: object) -> Any:
        deadline.check()
        try:
            worker.send(self._requests, (method, arguments))
            while not self._selector.select(_POLL_SECONDS):
                deadline.check()
            succeeded, reply = worker.receive(self._replies)
        except (EOFError, BrokenPipeError):
            error = self._crash()
            self.stop()
            raise error from None
        except BaseException:
            self.stop()
            raise
        if not succeeded:
            raise SaxonError(reply)
        return reply

    def take_log(self) -> str:
        """What Saxon has printed since this was last called."""
        self._log.seek(0)
        text = self._log.read().decode(errors="replace")
        self._log.truncate(0)
        return text

    def _crash(self) -> QueryError:
        status, log = self._process.wait(), self.take_log()
        if status == -9 or "OutOfMemory" in log or "MemoryError" in log:
            return QueryError(
                "Saxon ran out of memory or was killed: narrow the query to one collection, "
                "or make it return less"
            )
        if "graal_create_isolate" in log:
            return QueryError(_cannot_start())
        last_words = log.strip().rpartition("\n")[2][:200]
        return QueryError(f"Saxon stopped unexpectedly, with status {status}. {last_words}".strip())

    def build(self, versions: Sequence[int], snapshot: PageReader, deadline: Deadline) -> None:
        """Has these pages built. Saxon orders documents as it built them, so the built versions
        must ascend: a page that is missing is built after dropping every later one.
        """
        if snapshot.generation != self._generation:
            # Another database at the same path gives the same numbers to other pages.
            stored = snapshot.digests(self._built)
            self._drop([v for v in self._built if stored.get(v) != self._digests[v]], deadline)
            self._generation = snapshot.generation
        first_missing = next((v for v in versions if v not in self._built), None)
        if first_missing is None:
            return
        spare = self._built.keys() - set(versions)
        if sum(self._built[version] for version in spare) <= _SPARE_BYTES:
            spare = set()
        self._drop([v for v in self._built if v > first_missing or v in spare], deadline)
        batch: list[tuple[int, bytes]] = []
        size = 0
        for version in [v for v in versions if v not in self._built]:
            batch.append((version, xml := snapshot.xml(version)))
            size += len(xml)
            if size >= _BATCH_BYTES:
                self._build_batch(batch, snapshot, deadline)
                batch, size = [], 0
        self._build_batch(batch, snapshot, deadline)

    def _drop(self, versions: list[int], deadline: Deadline) -> None:
        self.call(deadline, "drop", versions)
        for version in versions:
            del self._built[version], self._digests[version]

    def _build_batch(
        self, pages: list[tuple[int, bytes]], snapshot: PageReader, deadline: Deadline
    ) -> None:
        try:
            self.call(deadline, "build", pages)
        except SaxonError as error:
            if len(pages) == 1:
                message = f"Saxon cannot read a page: {' '.join(str(error).split())}"
                raise QueryError(message, page=snapshot.urls([pages[0][0]])[0]) from None
            for page in pages:
                self._build_batch([page], snapshot, deadline)
        self._digests.update(snapshot.digests(version for version, _ in pages))
        self._built.update((version, len(xml)) for version, xml in pages)


def _release(resources: contextlib.ExitStack, owner: int) -> None:
    # A forked copy of the parent must not kill the parent's worker.
    if os.getpid() == owner:
        with contextlib.suppress(BrokenPipeError):
            resources.close()

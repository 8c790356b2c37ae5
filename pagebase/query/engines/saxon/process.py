"""The parent's side of one worker process, and of the trees that it has built."""

import os
import resource
import tempfile
import weakref
from collections.abc import Sequence
from functools import partial
from typing import Any

from pagebase.deadline import Deadline
from pagebase.errors import QueryError
from pagebase.processes.parent import Worker, WorkerEndedError
from pagebase.query.engines.saxon.worker import SaxonError, SaxonWorker
from pagebase.store.snapshot import PageReader

_BATCH_BYTES = 4 * 2**20
# How much XML may stay built beyond what the current query reads.
_SPARE_BYTES = 512 * 2**20


def _cannot_start() -> str:
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    cause = (
        "the system refused that"
        if limit == resource.RLIM_INFINITY
        else f"`ulimit -v` allows {limit / 2**30:,.1f} GB: lift it with `ulimit -v unlimited`"
    )
    return f"Saxon cannot start: it reserves 32 GB of addresses, without using them, and {cause}"


class SaxonProcess(Worker):
    def __init__(self, allow_external: bool) -> None:
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._log.close)
        # Saxon takes the implicit timezone from the system's.
        environment = os.environ | {"TZ": "UTC"}
        super().__init__(
            "saxon", partial(SaxonWorker, allow_external), (SaxonError,), environment, self._log
        )
        # The size of each built page's XML, by version, in ascending order.
        self._built: dict[int, int] = {}
        self._digests: dict[int, bytes | None] = {}
        self._generation: int | None = None

    def ask(self, deadline: Deadline, method: str, *arguments: object) -> Any:
        """Calls a method of SaxonWorker."""
        deadline.check()
        try:
            return self.call(method, *arguments, check=deadline.check)
        except WorkerEndedError as error:
            raise self._crash(error.status) from None

    def take_log(self) -> str:
        """What Saxon has printed since this was last called."""
        self._log.seek(0)
        text = self._log.read().decode(errors="replace")
        # The worker shares this position, and would write on after a hole of zero bytes.
        self._log.seek(0)
        self._log.truncate()
        return text

    def _crash(self, status: int) -> QueryError:
        log = self.take_log()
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
        self.ask(deadline, "drop", versions)
        for version in versions:
            del self._built[version], self._digests[version]

    def _build_batch(
        self, pages: list[tuple[int, bytes]], snapshot: PageReader, deadline: Deadline
    ) -> None:
        try:
            self.ask(deadline, "build", pages)
        except SaxonError as error:
            if len(pages) == 1:
                message = f"Saxon cannot read a page: {' '.join(str(error).split())}"
                raise QueryError(message, page=snapshot.urls([pages[0][0]])[0]) from None
            for page in pages:
                self._build_batch([page], snapshot, deadline)
        self._digests.update(snapshot.digests(version for version, _ in pages))
        self._built.update((version, len(xml)) for version, xml in pages)

"""One query's use of a cluster: the connection, and the rounds of questions with its workers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import TypeVar

from pagebase.arrays import Ints
from pagebase.cluster import Cancellation, Cluster, Task
from pagebase.deadline import Deadline
from pagebase.query.running.cluster.excerpt import Excerpt, Questions
from pagebase.store.snapshot import Snapshot

_R = TypeVar("_R")


class ClusterSession:
    """Connects only when there is work to send. Until it closes, no segment is deleted."""

    def __init__(self, address: str, snapshot: Snapshot, deadline: Deadline) -> None:
        self.snapshot = snapshot
        self._address = address
        self._deadline = deadline
        self._held = ExitStack()
        self._held.enter_context(snapshot.files_kept())
        self._cluster: Cluster | None = None

    def close(self) -> None:
        self._held.close()

    @property
    def is_used(self) -> bool:
        return self._cluster is not None

    @property
    def cluster(self) -> Cluster:
        if self._cluster is None:
            self._cluster = Cluster(self._address, self._deadline.check)
            self._held.callback(self._cluster.close)
        return self._cluster

    @property
    def place(self) -> str:
        count = self.cluster.workers
        return f"{count} worker{'s' * (count > 1)} of the cluster at {self.cluster.address}"

    def in_order(
        self,
        work: Callable[[Excerpt, Deadline], _R],
        excerpts: Iterable[Excerpt],
        answer: Callable[[Excerpt, Questions], Excerpt],
    ) -> Iterator[tuple[Ints, _R]]:
        """The versions of each excerpt, with what `work` makes of it on a worker."""

        def task_for(excerpt: Excerpt) -> Task[_R | Questions]:
            # A file that the client lacks too is damage, and no fault of the worker's.
            files = [file for file in excerpt.forest.files if file.exists()]
            return Task(_attempt, work, excerpt, files=files)

        def again(excerpt: Excerpt, outcome: _R | Questions) -> Excerpt | None:
            return answer(excerpt, outcome) if isinstance(outcome, Questions) else None

        for excerpt, outcome in self.cluster.in_order(task_for, excerpts, again=again):
            assert not isinstance(outcome, Questions)
            yield excerpt.versions, outcome


def _attempt(work: Callable[[Excerpt, Deadline], _R], excerpt: Excerpt) -> _R | Questions:
    deadline = Deadline(cancel=Cancellation())
    try:
        outcome = work(excerpt.with_deadline(deadline), deadline)
    except Exception:
        # It may have failed on a guess.
        if not excerpt.questions.are_open:
            raise
    return excerpt.questions if excerpt.questions.are_open else outcome

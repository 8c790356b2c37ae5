"""Adds, uploads and crawls, which go on after their request is answered."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from starlette.exceptions import HTTPException

from pagebase.errors import NotFoundError, PagebaseError
from pagebase.web.settings import LOADS_PER_USER
from pagebase.web.tasks.loads import Report

_FINISHED_KEPT = 20


@dataclass
class Load:
    """`done` counts pages, of `total` if that is known. A stopped load keeps what it stored."""

    id: int
    kind: str
    source: str
    collection: str
    user: str
    state: Literal["running", "finished", "stopped", "failed"] = "running"
    done: int = 0
    total: int | None = None
    report: Report | None = None
    error: str | None = None

    def advance(self, done: int, total: int | None) -> None:
        self.done, self.total = done, total

    def without_details(self) -> "Load":
        """For readers. A failure quotes its URL, whose query may hold a key."""
        report = self.report and replace(self.report, failures=[], note=None)
        return replace(self, report=report, error=self.error and "an editor can see why it failed")


class Loads:
    """For the event loop's thread."""

    def __init__(self) -> None:
        self._loads: dict[int, tuple[Load, asyncio.Task[None]]] = {}
        self._ids = count(1)

    def listed(self) -> list[Load]:
        return [load for load, _ in reversed(self._loads.values())]

    def get(self, id: int) -> Load:
        if id not in self._loads:
            raise NotFoundError(f"there is no load {id}")
        return self._loads[id][0]

    def start(
        self,
        kind: str,
        source: str,
        collection: str,
        user: str,
        work: Callable[[Load], Awaitable[Report]],
    ) -> Load:
        if sum(it.state == "running" and it.user == user for it in self.listed()) >= LOADS_PER_USER:
            raise HTTPException(429, f"you have {LOADS_PER_USER} loads running; wait, or stop one")
        for old in [it for it in self.listed() if it.state != "running"][_FINISHED_KEPT:]:
            del self._loads[old.id]
        load = Load(next(self._ids), kind, source, collection, user)
        self._loads[load.id] = load, asyncio.create_task(_follow(load, work))
        return load

    async def stop(self, id: int) -> Load:
        load, task = self.get(id), self._loads[id][1]
        if task.cancel():
            await asyncio.wait([task])
            load.state = "stopped"
        return load


async def _follow(load: Load, work: Callable[[Load], Awaitable[Report]]) -> None:
    try:
        load.report = await work(load)
        load.state = "finished"
    except (PagebaseError, HTTPException) as error:
        load.error = error.detail if isinstance(error, HTTPException) else str(error)
        load.state = "failed"

"""Adds, uploads and crawls, which go on after their request is answered."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Literal

from starlette.exceptions import HTTPException

from pagebase.errors import NotFoundError, PagebaseError
from pagebase.web.settings import HELD_UPLOAD_SECONDS, LOADS_PER_USER
from pagebase.web.tasks.loads import Progress, Report
from pagebase.web.wording import with_labels

_FINISHED_KEPT = 20
_SECONDS_TO_WIND_UP = 15


@dataclass
class Load:
    """`done` counts the URLs or pages tried, of `total` if that is known. A stopped load keeps
    what it stored."""

    id: int
    kind: str
    source: str
    collection: str
    user: str
    started: datetime
    state: Literal["held", "running", "finished", "stopped", "failed"] = "held"
    done: int = 0
    total: int | None = None
    report: Report | None = None
    error: str | None = None

    def without_details(self) -> "Load":
        """For readers. A failure quotes its URL, whose query may hold a key."""
        report = self.report and replace(
            self.report, failures=[], broken_urls=[], warnings=[], note=None
        )
        return replace(self, report=report, error=self.error and "an editor can see why it failed")


@dataclass(frozen=True)
class Work:
    """Two loads with an equal `request` would do the same. If there is a `stop_file`, the work
    winds up when that appears; other work is killed. `clean_up` is called whether or not it ran."""

    run: Callable[[Progress], Awaitable[Report]]
    request: object
    stop_file: Path | None = None
    clean_up: Callable[[], None] = lambda: None


@dataclass
class _Entry:
    load: Load
    work: Work
    task: asyncio.Task[None] | None = None
    is_stopping: bool = False
    # Set once the library has taken the arguments, or has refused them.
    has_begun: asyncio.Event = field(default_factory=asyncio.Event)
    refusal: PagebaseError | None = None

    def advance(self, done: int, total: int | None, report: Report | None = None) -> None:
        self.load.done, self.load.total, self.load.report = done, total, report
        self.has_begun.set()


class Loads:
    """For the event loop's thread."""

    def __init__(self) -> None:
        self._entries: dict[int, _Entry] = {}
        self._ids = count(1)

    def listed(self) -> list[Load]:
        return [it.load for it in reversed(self._entries.values()) if it.load.state != "held"]

    def get(self, id: int) -> Load:
        if id not in self._entries:
            raise NotFoundError(f"there is no load {id}")
        return self._entries[id].load

    def request_of(self, id: int) -> object:
        return self._entries[self.get(id).id].work.request

    def hold(self, kind: str, source: str, collection: str, user: str, work: Work) -> Load:
        """A load that waits a while for `start`; or the one that is doing the same already."""
        for entry in self._entries.values():
            if entry.load.state == "running" and entry.work.request == work.request:
                return entry.load
        load = Load(next(self._ids), kind, source, collection, user, datetime.now(UTC))
        self._entries[load.id] = _Entry(load, work)
        asyncio.get_running_loop().call_later(HELD_UPLOAD_SECONDS, self._drop_if_held, load)
        return load

    async def start(self, id: int) -> Load:
        """Returns when it is under way. If its arguments are refused, that is raised instead."""
        load, entry = self.get(id), self._entries[id]
        if load.state == "held":
            self._make_room(load)
            load.state, entry.task = "running", asyncio.create_task(_follow(entry))
        await entry.has_begun.wait()
        if entry.refusal:
            self._entries.pop(id, None)
            raise entry.refusal
        return load

    async def stop(self, id: int) -> Load:
        load, entry = self.get(id), self._entries[id]
        self._drop_if_held(load)
        if entry.task and not entry.task.done():
            entry.is_stopping = True
            if entry.work.stop_file:
                entry.work.stop_file.touch()
                await asyncio.wait([entry.task], timeout=_SECONDS_TO_WIND_UP)
            entry.task.cancel()
            await asyncio.wait([entry.task])
        return load

    def _make_room(self, load: Load) -> None:
        running = [it for it in self.listed() if it.state == "running" and it.user == load.user]
        if len(running) >= LOADS_PER_USER:
            self._drop_if_held(load)
            raise HTTPException(429, f"you have {LOADS_PER_USER} loads running; wait, or stop one")
        for old in [it for it in self.listed() if it.state != "running"][_FINISHED_KEPT:]:
            del self._entries[old.id]

    def _drop_if_held(self, load: Load) -> None:
        if load.state == "held":
            load.state = "stopped"
            self._entries.pop(load.id).work.clean_up()


async def _follow(entry: _Entry) -> None:
    load = entry.load
    try:
        load.report = await entry.work.run(entry.advance)
        load.state = "stopped" if entry.is_stopping else "finished"
    except asyncio.CancelledError:
        load.state = "stopped"
        raise
    except HTTPException as error:
        load.state, load.error = "failed", error.detail
    except PagebaseError as error:
        load.state, load.error = "failed", with_labels(str(error))
        entry.refusal = None if entry.has_begun.is_set() else error
    finally:
        entry.has_begun.set()
        entry.work.clean_up()

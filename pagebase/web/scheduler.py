"""Runs the views' schedules while the server is up. What it must remember is in the database."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

from starlette.exceptions import HTTPException

from pagebase.database import BaseDatabase
from pagebase.errors import PagebaseError
from pagebase.tasks.pool import TaskPool
from pagebase.web.access import OWNER
from pagebase.web.settings import SCHEDULED_RUNS_AT_ONCE, Settings
from pagebase.web.tasks import schedules
from pagebase.web.wording import for_schedule

_SECONDS_BETWEEN_CHECKS = 1


@dataclass
class Running:
    """`pages` counts those that the crawl has tried."""

    task: asyncio.Task[None]
    pages: int = 0

    def advance(self, done: int, total: int | None) -> None:
        self.pages = done


class Scheduler:
    """For the event loop's thread."""

    def __init__(self, database: BaseDatabase, settings: Settings, workers: TaskPool) -> None:
        self._database, self._settings, self._workers = database, settings, workers
        self._schedules = database.schedules()
        self._checked = 0.0
        self.running: dict[str, Running] = {}

    def tick(self) -> None:
        """A time that passed while the server was down is made up for, once."""
        if time.monotonic() - self._checked < _SECONDS_BETWEEN_CHECKS:
            return
        self._checked = time.monotonic()
        with suppress(PagebaseError):  # Each request says what is wrong with the database.
            for name in self._schedules.due():
                if len(self.running) < SCHEDULED_RUNS_AT_ONCE:
                    self._start(name, [], only_if_due=True)

    def run_now(self, name: str, accept: list[str]) -> None:
        if name not in self.running and len(self.running) >= SCHEDULED_RUNS_AT_ONCE:
            raise HTTPException(
                429, f"{len(self.running)} schedules are running; wait, or stop one"
            )
        self._start(name, accept, only_if_due=False)

    async def stop(self, name: str) -> None:
        if running := self.running.get(name):
            running.task.cancel()
            await asyncio.wait([running.task])

    async def close(self) -> None:
        await asyncio.gather(*map(self.stop, list(self.running)))

    def _start(self, name: str, accept: list[str], *, only_if_due: bool) -> None:
        if name not in self.running:
            task = asyncio.create_task(self._run(name, accept, only_if_due))
            self.running[name] = Running(task)
            task.add_done_callback(lambda _: self.running.pop(name))

    async def _run(self, name: str, accept: list[str], only_if_due: bool) -> None:
        # The schedule may have been removed, or the database be read-only.
        with suppress(PagebaseError):
            user = await asyncio.to_thread(self._schedules.begin, name, only_if_due=only_if_due)
            if user is None:
                return
            try:
                status, notes = await self._work(name, user, accept)
            except PagebaseError as error:
                status, notes = "failed", [str(error)]
            path = self._database.path
            notes = [for_schedule(it.replace(str(path), path.name)) for it in notes]
            await asyncio.to_thread(self._schedules.end, name, status, notes)

    async def _work(self, name: str, user: str, accept: list[str]) -> tuple[str, list[str]]:
        self._require_editor(user)
        work = asyncio.create_task(
            self._workers.run(
                schedules.run,
                (name, user, accept, self._settings.timeout),
                {},
                is_load=True,
                private_network=user == OWNER.name or self._settings.allow_private,
                progress=self.running[name].advance,
            )
        )
        try:
            while not (await asyncio.wait([work], timeout=_SECONDS_BETWEEN_CHECKS))[0]:
                self._require_editor(user)
            outcome: tuple[str, list[str]] = work.result()
            return outcome
        finally:
            work.cancel()
            await asyncio.wait([work])

    def _require_editor(self, name: str) -> None:
        user = OWNER if name == OWNER.name else self._database.user_find(name)
        if user is None or user.role != "editor":
            raise PagebaseError(f"{name}, who saved this schedule, is no editor now; save it again")

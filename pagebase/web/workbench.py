"""What one server holds, and what a request may do with it."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.exceptions import HTTPException

from pagebase.confinement import Confinement
from pagebase.database import BaseDatabase
from pagebase.errors import QueryTimeoutError
from pagebase.store.catalog.users import User
from pagebase.tasks.pool import NoWorkerError, TaskPool
from pagebase.tasks.worker import TaskCrashedError
from pagebase.web.access import OWNER, Gate, unknown_caller
from pagebase.web.loads import Loads
from pagebase.web.results import Results
from pagebase.web.scheduler import Scheduler
from pagebase.web.settings import TASKS_PER_USER, Settings

_P = ParamSpec("_P")
_T = TypeVar("_T")

_SECONDS_BETWEEN_CHECKS = 0.2


class Workbench:
    def __init__(
        self, database: BaseDatabase, settings: Settings, token: str | None, scratch: Path
    ) -> None:
        self.database = database
        self.settings = settings
        self.gate = Gate(database, token)
        self.workers = TaskPool(database.path, scratch, settings.max_memory, Confinement())
        self.results = Results()
        self.loads = Loads()
        self.scheduler = Scheduler(database, settings, self.workers)
        self.turns = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(TASKS_PER_USER))
        self.scratch = scratch

    def scratch_path(self) -> Path:
        return self.scratch / secrets.token_hex(12)


@dataclass(frozen=True)
class Caller:
    """A request from a known user."""

    workbench: Workbench
    request: Request
    user: User

    async def run(
        self,
        task: Callable[Concatenate[BaseDatabase, _P], _T],
        *arguments: _P.args,
        **keywords: _P.kwargs,
    ) -> _T:
        """Has a worker do the task, within the time limit and while the caller waits for it."""

        async def in_turn() -> _T:
            async with self.workbench.turns[self.user.name]:
                answer: _T = await self.workbench.workers.run(task, arguments, keywords)
                return answer

        limit = self.workbench.settings.timeout
        try:
            async with asyncio.timeout(limit):
                return await self._watch(in_turn(), needs_connection=True)
        except TimeoutError:
            raise self.workbench.workers.out_of_time(limit) from None

    async def load(
        self, task: Callable[..., _T], arguments: tuple[Any, ...], progress: Callable[..., None]
    ) -> _T:
        """Like `run`, for work that fetches, has no time limit, and outlasts its request."""
        is_trusted = self.user is OWNER or self.workbench.settings.allow_private
        work = self.workbench.workers.run(
            task, arguments, {}, is_load=True, private_network=is_trusted, progress=progress
        )
        answer: _T = await self._watch(work, needs_connection=False)
        return answer

    async def _watch(self, work: Coroutine[Any, Any, _T], *, needs_connection: bool) -> _T:
        running = asyncio.create_task(work)
        try:
            while not (await asyncio.wait([running], timeout=_SECONDS_BETWEEN_CHECKS))[0]:
                if not self.workbench.gate.still_has(self.user):
                    raise unknown_caller("this account was removed")
                if needs_connection and await self.request.is_disconnected():
                    raise QueryTimeoutError("the query was cancelled")
            return running.result()
        except TaskCrashedError as error:
            raise HTTPException(500, str(error)) from None
        except NoWorkerError as error:
            raise HTTPException(503, str(error)) from None
        finally:
            running.cancel()
            await asyncio.wait([running])


async def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


async def _token(
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str:
    return given.credentials if given else ""


Served = Annotated[Workbench, Depends(_workbench)]
Token = Annotated[str, Depends(_token)]


async def _reader(workbench: Served, request: Request, token: Token) -> Caller:
    return Caller(workbench, request, workbench.gate.identify(token))


Reader = Annotated[Caller, Depends(_reader)]


async def require_editor(caller: Reader) -> Caller:
    if caller.user.role != "editor":
        raise HTTPException(403, "a reader cannot change anything; this needs an editor's account")
    return caller


Editor = Annotated[Caller, Depends(require_editor)]

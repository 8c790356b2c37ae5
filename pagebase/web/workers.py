"""The processes that do the server's work.

Each task has one to itself, with its own Saxon. So a slow task holds up no other, one that
exhausts memory takes nothing else down, and any task can be stopped at once: by a kill, which the
store is built to survive.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from pagebase.web.worker import SIZE_BYTES, packed

_WORK = "import sys; from pagebase.web.worker import work; work(sys.argv[1])"
_MOST_IDLE = 3


class Workers:
    def __init__(self, database: Path, scratch: Path) -> None:
        self._database = database
        self._scratch = scratch
        self._all: set[Process] = set()
        # The last one used has the warmest caches. None stands for one that failed to start.
        self._idle: asyncio.LifoQueue[Process | None] = asyncio.LifoQueue()
        self._starting: set[asyncio.Task[None]] = set()
        self._waiting = 0
        self._is_closed = False

    def top_up(self) -> None:
        """Starts processes until each waiting task will get one, and so will the next."""
        while not self._is_closed and (
            self._idle.qsize() + len(self._starting) < max(1, self._waiting)
        ):
            self._starting.add(asyncio.create_task(self._start()))

    async def run(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        keywords: dict[str, Any],
        *,
        private_network: bool = False,
        progress: Callable[[int, int | None], None] = lambda done, total: None,
    ) -> Any:
        """`function(database, *arguments, **keywords)`. Cancelling this kills the process."""
        message = packed(function, arguments, keywords, private_network)
        process = await self._take()
        try:
            assert process.stdin
            process.stdin.write(message)
            kind, content = await _receive(process)
            while kind == "progress":
                progress(*content)
                kind, content = await _receive(process)
        except BaseException:
            await self._end(process)
            self.top_up()
            raise
        if self._idle.qsize() < _MOST_IDLE + self._waiting:
            self._idle.put_nowait(process)
        else:
            await self._end(process)
        if kind == "crashed":
            raise HTTPException(500, "the server failed; its log has the cause")
        if kind == "failed":
            raise content
        return content

    async def close(self) -> None:
        self._is_closed = True
        for task in self._starting:
            task.cancel()
        await asyncio.gather(*self._starting, return_exceptions=True)
        await asyncio.gather(*map(self._end, list(self._all)))
        for _ in range(self._waiting):
            self._idle.put_nowait(None)

    async def _take(self) -> Process:
        self._waiting += 1
        try:
            while not self._is_closed:
                self.top_up()
                process = await self._idle.get()
                if process is None:
                    break
                if process.returncode is None:
                    return process
                self._all.discard(process)
        finally:
            self._waiting -= 1
        raise HTTPException(503, "the server is stopping, or cannot start a worker process")

    async def _start(self) -> None:
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
        # What a killed process leaves behind then goes with the server's own folder.
        environment["TMPDIR"] = str(self._scratch)
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _WORK, self._database),
                stdin=PIPE,
                stdout=PIPE,
                env=environment,
                start_new_session=True,  # Ctrl-C is for the server alone.
            )
            self._all.add(process)
            await _receive(process)
            self._idle.put_nowait(process)
        except (OSError, HTTPException):
            self._idle.put_nowait(None)
        finally:
            self._starting -= {asyncio.current_task()}

    async def _end(self, process: Process) -> None:
        self._all.discard(process)
        with suppress(ProcessLookupError):
            process.kill()
        assert process.stdin
        process.stdin.close()
        await process.wait()


async def _receive(process: Process) -> Any:
    assert process.stdout
    try:
        size = int.from_bytes(await process.stdout.readexactly(SIZE_BYTES))
        return pickle.loads(await process.stdout.readexactly(size))
    except asyncio.IncompleteReadError:
        raise HTTPException(
            503, "the work was cut short: the server is stopping, or ran out of memory"
        ) from None

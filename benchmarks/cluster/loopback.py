"""A real Dask scheduler and worker processes, on loopback and with no dashboard."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_SECONDS_TO_START = 120
_END_WITH_PARENT = """
import os, threading
threading.Thread(target=lambda: (os.read(0, 1), os._exit(1)), daemon=True).start()
"""


class Loopback:
    """A `prelude` is Python that a process runs first. Each works in `folder`, and logs there."""

    def __init__(
        self,
        folder: Path,
        *,
        prelude: str = "",
        protocol: str = "tcp",
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.folder = folder
        self._environment = {**os.environ, **(environment or {})}
        self.processes: list[subprocess.Popen[bytes]] = []
        card = folder / "scheduler.json"
        options = ("--port", "0", "--protocol", protocol, "--scheduler-file", card.name)
        self.scheduler = self._start("scheduler", prelude, *options)
        self._wait(self.scheduler, lambda: card.exists() and card.read_text().endswith("}"))
        self.address: str = json.loads(card.read_text())["address"]

    def add_workers(self, count: int, prelude: str = "") -> list[subprocess.Popen[bytes]]:
        options = ("--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--local-directory", ".")
        workers = [self._start("worker", prelude, self.address, *options) for _ in range(count)]
        for worker in workers:
            self._wait(worker, lambda: "Registered to" in self._log(worker).read_text())  # noqa: B023
        return workers

    def close(self) -> None:
        for process in self.processes:
            process.kill()
            process.communicate()

    def _start(self, role: str, prelude: str, *options: str) -> subprocess.Popen[bytes]:
        script = (
            f"{_END_WITH_PARENT}{prelude}\nfrom distributed.cli.dask_{role} import main\nmain()"
        )
        with (self.folder / f"{len(self.processes)}.log").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-c", script, *options, *_LOOPBACK],
                cwd=self.folder,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def _log(self, process: subprocess.Popen[bytes]) -> Path:
        return self.folder / f"{self.processes.index(process)}.log"

    def _wait(self, process: subprocess.Popen[bytes], is_ready: Callable[[], bool]) -> None:
        end = time.monotonic() + _SECONDS_TO_START
        while not is_ready():
            if process.poll() is not None or time.monotonic() > end:
                self.close()
                raise RuntimeError(f"Dask did not start:\n{self._log(process).read_text()}")
            time.sleep(0.02)

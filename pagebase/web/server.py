"""Listens on a port, and runs the application there."""

import ipaddress
import secrets
import shutil
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path
from threading import Event

import uvicorn

from pagebase.database import BaseDatabase
from pagebase.errors import PagebaseError, UsageError
from pagebase.web.app import make_app
from pagebase.web.guards import Hosts
from pagebase.web.settings import Settings
from pagebase.web.workbench import Workbench


def serve(
    database: BaseDatabase, settings: Settings, ready: Callable[[str], object], stop: Event | None
) -> None:
    family, address = _look_up(settings)
    interface = ipaddress.ip_address(address)
    if not (interface.is_loopback or (database.exists() and len(database.user_list()))):
        raise UsageError(
            f"other machines can reach {settings.host}, so it needs accounts: "
            "run `pagebase user add DB NAME --role editor` first"
        )
    token = secrets.token_urlsafe(32) if interface.is_loopback else None
    hosts = Hosts([settings.host, *settings.allow_host], is_loopback=interface.is_loopback)
    with (
        _listen(family, address, settings.port) as listener,
        tempfile.TemporaryDirectory(prefix="pagebase-") as scratch,
    ):
        database.create()
        name = socket.gethostname() if interface.is_unspecified else settings.host
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
        workbench = Workbench(database, settings, token, Path(scratch))
        server = _Server(workbench, hosts, stop or Event())
        ready(f"{url}?token={token}" if token else url)
        server.run([listener])


class _Server(uvicorn.Server):
    def __init__(self, workbench: Workbench, hosts: Hosts, stop: Event) -> None:
        # An access log would hold the token.
        config = uvicorn.Config(
            make_app(workbench, hosts),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            lifespan="off",
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self._workbench = workbench
        self._stop = stop

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._workbench.workers.top_up()
        await super().startup(sockets)

    async def on_tick(self, counter: int) -> bool:
        self._workbench.results.expire()
        self._workbench.scheduler.tick()
        return await super().on_tick(counter) or self._stop.is_set()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._workbench.scheduler.close()
        # First, so that requests which wait for a worker are answered.
        await self._workbench.workers.close()
        await super().shutdown(sockets)
        # Here, because after SIGTERM the process ends as soon as this returns.
        shutil.rmtree(self._workbench.scratch, ignore_errors=True)


def _look_up(settings: Settings) -> tuple[socket.AddressFamily, str]:
    try:
        found = socket.getaddrinfo(settings.host, None, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        raise UsageError(
            f"--host takes an address of this machine, such as 0.0.0.0, not {settings.host!r}"
        ) from None
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    return family, str(address[0])


def _listen(family: socket.AddressFamily, address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise PagebaseError(
            f"cannot listen on {address}, port {port}: {cause}; "
            "choose another with --port, or any free one with --port 0"
        ) from None
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

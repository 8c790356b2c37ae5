"""`pagebase.Database`: every method of database/, and the two servers that are built on them."""

from collections.abc import Callable, Iterable
from threading import Event

from pagebase.database import BaseDatabase
from pagebase.extras import needs_extra

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8642
DEFAULT_MAX_MEMORY = 1024
DEFAULT_TIME_LIMIT = 60.0


class Database(BaseDatabase):
    """A database folder. `add`, `crawl`, `run`, `serve` and `user_add` make it if need be.

    Threads may share one, and any number of processes may use the same folder. A time is a
    datetime, a date or ISO 8601 text, in UTC unless it has an offset. `confinement` is for a
    server, which acts for other people: it closes module files and private addresses.
    """

    def serve(
        self,
        *,
        host: str = DEFAULT_HOST,
        port: int = DEFAULT_PORT,
        allow_host: str | Iterable[str] = (),
        allow_private: bool = False,
        timeout: float = DEFAULT_TIME_LIMIT,
        max_memory: int = DEFAULT_MAX_MEMORY,
        ready: Callable[[str], object] = print,
        stop: Event | None = None,
    ) -> None:
        """Serves the workbench and its HTTP API until Ctrl-C, or until `stop` is set.

        `ready` is given the address to open. Port 0 takes any free one. A `host` other than
        loopback needs accounts. A missing database is made. `max_memory` is in MiB.
        """
        with needs_extra("web", "serve"):
            from pagebase.web.server import serve
            from pagebase.web.settings import Settings

        names = (allow_host,) if isinstance(allow_host, str) else tuple(allow_host)
        serve(self, Settings(host, port, names, allow_private, timeout, max_memory), ready, stop)

    def mcp(
        self,
        *,
        allow_write: bool = False,
        allow_private: str | Iterable[str] = (),
        timeout: float = DEFAULT_TIME_LIMIT,
        max_memory: int = DEFAULT_MAX_MEMORY,
    ) -> None:
        """Serves an assistant by the Model Context Protocol, until standard input ends.

        It is read-only, unless `allow_write` adds crawling and saving views. `allow_private` names
        the private sites that may be crawled, each as HOST or HOST:PORT. `max_memory` is in MiB.
        """
        with needs_extra("mcp", "the MCP server"):
            from pagebase.mcp.server import serve
            from pagebase.mcp.settings import Settings

        sites = (allow_private,) if isinstance(allow_private, str) else tuple(allow_private)
        serve(self, Settings(allow_write, sites, timeout, max_memory))

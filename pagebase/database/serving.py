"""The methods that serve the workbench, and keep its accounts."""

from collections.abc import Callable, Iterable
from threading import Event

from pagebase.database.base import Base
from pagebase.extras import needs_extra
from pagebase.rows.result import Result

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8642
DEFAULT_TIME_LIMIT = 60.0


class Serving(Base):
    def serve(
        self,
        *,
        host: str = DEFAULT_HOST,
        port: int = DEFAULT_PORT,
        allow_host: str | Iterable[str] = (),
        allow_private: bool = False,
        timeout: float = DEFAULT_TIME_LIMIT,
        ready: Callable[[str], object] = print,
        stop: Event | None = None,
    ) -> None:
        """Serves the workbench and its HTTP API until Ctrl-C, or until `stop` is set.

        `ready` is given the address to open. Port 0 takes any free one. A `host` other than
        loopback needs accounts. A missing database is made.
        """
        with needs_extra("web", "serve"):
            from pagebase.web.server import Settings, serve

        names = (allow_host,) if isinstance(allow_host, str) else tuple(allow_host)
        serve(self._store, Settings(host, port, names, allow_private, timeout), ready, stop)

    def user_add(self, name: str, password: str, *, role: str = "reader") -> None:
        """A reader looks and queries. An editor also adds pages, and saves and corrects views."""
        from pagebase.store.catalog import users

        users.add(self._store.catalog, name, password, role)

    def user_list(self) -> Result:
        """A row of name and role for each account."""
        from pagebase.store.catalog import users

        return Result(
            [{"name": it.name, "role": it.role} for it in users.listed(self._store.catalog)]
        )

    def user_remove(self, name: str) -> None:
        """Takes effect at once in a running server."""
        from pagebase.store.catalog import users

        users.remove(self._store.catalog, name)

"""What runs in each of the server's worker processes."""

import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pagebase.database.browsing  # noqa: F401 (loads the engines before a query waits for them)
from pagebase.confinement import Confinement
from pagebase.database import BaseDatabase
from pagebase.errors import PagebaseError


class TaskCrashedError(PagebaseError):
    """A fault of ours. The traceback is in the server's log."""


class TaskHandler:
    def __init__(self, path: Path, confinement: Confinement) -> None:
        with suppress(OSError):  # When memory runs out, Linux is to kill this and not the server.
            Path("/proc/self/oom_score_adj").write_text("1000")
        self._databases = {
            allowed: BaseDatabase(
                path, confinement=confinement._replace(allows_private_network=allowed)
            )
            for allowed in (False, True)
        }

    def __call__(
        self,
        task: Callable[..., object],
        arguments: tuple[object, ...],
        keywords: dict[str, object],
        private_network: bool,
        **progress: object,
    ) -> object:
        try:
            return task(self._databases[private_network], *arguments, **keywords, **progress)
        except PagebaseError:
            raise
        except MemoryError:
            raise PagebaseError("the server ran out of memory; ask for less") from None
        except Exception:
            traceback.print_exc()
            raise TaskCrashedError("the server failed; its log has the cause") from None

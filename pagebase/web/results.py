"""The results that callers may still page through or download. They wait in files."""

import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from pagebase.errors import NotFoundError
from pagebase.store.catalog.users import User
from pagebase.web.settings import RESULT_BYTES_PER_USER, RESULT_SECONDS, RESULTS_PER_USER
from pagebase.web.tasks.results import Kept


@dataclass
class _Entry:
    owner: User
    kept: Kept
    used: float


class Results:
    """For the event loop's thread."""

    def __init__(self) -> None:
        # The one that was used longest ago comes first.
        self._entries: dict[str, _Entry] = {}

    def put(self, owner: User, kept: Kept) -> str:
        """Makes room at the cost of the same user's oldest results, and returns an id."""
        own = {key: it.kept.size for key, it in self._entries.items() if it.owner == owner}
        for key in list(own):
            if len(own) >= RESULTS_PER_USER or sum(own.values(), kept.size) > RESULT_BYTES_PER_USER:
                del own[key]
                self.drop(key)
        key = secrets.token_urlsafe(12)
        self._entries[key] = _Entry(owner, kept, time.monotonic())
        return key

    def get(self, owner: User, key: str) -> Kept:
        entry = self._entries.get(key)
        if entry is None or entry.owner != owner:
            raise NotFoundError("that result is no longer kept; run the query again")
        entry.used = time.monotonic()
        self._entries[key] = self._entries.pop(key)
        return entry.kept

    def drop(self, key: str) -> None:
        discard(self._entries.pop(key).kept.file)

    def expire(self) -> None:
        for key, entry in list(self._entries.items()):
            if time.monotonic() - entry.used > RESULT_SECONDS:
                self.drop(key)


def discard(file: Path) -> None:
    file.unlink(missing_ok=True)

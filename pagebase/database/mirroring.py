"""The method that mirrors the pages to a BaseX server."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagebase.database.base import Base

if TYPE_CHECKING:
    from pagebase.ingest.loader import Progress
    from pagebase.query.engines.basex.sync import SyncReport


class Mirroring(Base):
    def sync(
        self,
        address: str | None = None,
        *,
        collection: str | None = None,
        progress: Progress | None = None,
    ) -> SyncReport:
        """Mirrors the current pages to basex://USER@HOST:PORT, for queries with engine="basex".

        Only what changed is sent. Without an address, it goes to the last one, with the last
        `collection`. The password is read from PAGEBASE_BASEX_PASSWORD.
        """
        from pagebase.query.engines.basex.sync import sync

        return sync(self._store, address, collection, progress)

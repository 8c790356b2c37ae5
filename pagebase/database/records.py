"""The method that finds a page's list without examples."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from pagebase.database.base import Base, Location

if TYPE_CHECKING:
    from pagebase.learn import records


class Records(Base):
    def records(
        self,
        url: Location,
        *,
        region: int | None = None,
        vocabulary: Location | None = None,
        collection: str | None = None,
    ) -> records.Records:
        """Writes a query for the main list of a stored page, and for the pages like it.

        `region` picks another of the page's blocks by its number in `Records.regions`.
        `vocabulary` is a file of concepts, or the name of a shipped one, such as "products".
        """
        from pagebase.learn.records import find_records, read_vocabulary

        concepts = None if vocabulary is None else read_vocabulary(vocabulary)
        runner = self._get_runner()
        return runner.reading(
            lambda snapshot: find_records(runner, snapshot, os.fspath(url), region, concepts),
            collection=collection,
        )

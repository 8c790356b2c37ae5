"""The method that says what a database holds."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from pagebase import times
from pagebase.database.base import Base
from pagebase.errors import UsageError
from pagebase.times import Time

if TYPE_CHECKING:
    from pagebase.learn.describe import Description


class DescribeMethods(Base):
    def describe(
        self,
        *,
        collection: str | None = None,
        as_of: Time | None = None,
        limit: int | None = None,
        kind: int | None = None,
        progress: Callable[[int, int], None] | None = None,
        shown_as: str | None = None,
    ) -> Description:
        """Groups the pages by template, says what each kind holds, and finds near-duplicates.

        `limit` studies only so many of the largest kinds, and `kind` only the one of that number.
        The answer is kept until the pages change. `progress` is told how many pages are done, of
        how many. `shown_as` stands for the database's path in the commands to copy.
        """
        from pagebase.learn.describe.commands import Commands
        from pagebase.learn.describe.describing import describe

        if limit is not None and limit < 0:
            raise UsageError(f"the limit is {limit}; give 0 or more")
        runner, moment = self._get_runner(), times.latest(as_of)
        commands = Commands(shown_as or os.fspath(self.path), collection, moment)
        return runner.reading(
            lambda snapshot: describe(runner, snapshot, commands, limit, kind, progress),
            moment,
            collection,
        )

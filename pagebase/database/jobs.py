"""The methods that run a job."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pagebase.database.base import Location
from pagebase.database.crawling import Crawling
from pagebase.errors import PagebaseError

if TYPE_CHECKING:
    from pagebase.jobs.running import JobReport


class Jobs(Crawling):
    def run(self, job: Location, *, accept: bool = False) -> JobReport:
        """Crawls, extracts, checks and exports as the job's file says, in this database.

        Failed checks raise ChecksFailedError, and nothing is exported. A page or an export that
        fails is listed in the report.
        """
        from pagebase.jobs.job_file import read_job
        from pagebase.jobs.running import run_job
        from pagebase.jobs.validation import check_expressions

        described = read_job(Path(job))
        check_expressions(described)
        self._store.catalog.create()
        return run_job(described, self._get_runner(), self.crawl, accept=accept)

    def watch(
        self, job: Location, *, waiting: Callable[[datetime], None] = lambda due: None
    ) -> Iterator[JobReport | PagebaseError]:
        """Runs the job on its schedule, for ever, and yields each run's report or error.

        `waiting` is told when the next run is due.
        """
        from pagebase.jobs.watching import watch

        return watch(Path(job), lambda: self.run(job), waiting)

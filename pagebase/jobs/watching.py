"""Keeps a job to its schedule. Runs follow each other in one thread, so they cannot overlap."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from pagebase.errors import PagebaseError
from pagebase.jobs.job import error_at
from pagebase.jobs.job_file import read_job
from pagebase.jobs.running import JobReport
from pagebase.jobs.schedule import Schedule, sleep_until
from pagebase.jobs.validation import check_expressions


def watch(
    file: Path, run: Callable[[], JobReport], waiting: Callable[[datetime], None]
) -> Iterator[JobReport | PagebaseError]:
    """Each run's report, or the error that ended it. The file is read again for every run."""
    schedule = _schedule_in(file)
    due = schedule.first(datetime.now(UTC))
    while True:
        waiting(due)
        sleep_until(due)
        try:
            schedule = _schedule_in(file)
            yield run()
        except PagebaseError as error:
            yield error
        due = schedule.after(due, datetime.now(UTC))


def _schedule_in(file: Path) -> Schedule:
    job = read_job(file)
    if job.schedule is None:
        raise error_at(file, job.line, '--watch needs a schedule, such as <schedule every="1 h"/>')
    check_expressions(job)
    return job.schedule

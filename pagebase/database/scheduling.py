"""The schedules that the workbench keeps for views. It runs each as a job."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from pagebase import times
from pagebase.database import secret_key
from pagebase.database.loading import LoadingMethods
from pagebase.errors import ChecksFailedError, NotFoundError, PagebaseError
from pagebase.store.catalog import schedules, views
from pagebase.store.catalog.connections import Select, selecting
from pagebase.store.catalog.schedules import ScheduleRecord

if TYPE_CHECKING:
    from pagebase.ingest.loader import Progress
    from pagebase.jobs.notify.recipients import Recipient
    from pagebase.jobs.view_schedule import ViewSchedule

_MOST_NOTES = 10
_OTHER_KEY = (
    "nobody was notified: the key that encrypted the address is missing, unreadable or another "
    "one, as on another machine; restore the server's secret.key, or enter the address again"
)


@dataclass(frozen=True)
class Scheduled:
    """`notifies` names the service that is told, and never its address. `status` and `notes` are
    of the run that `started` last; it has no status until it has ended."""

    settings: ViewSchedule
    notifies: str | None
    user: str
    due: datetime
    started: datetime | None
    status: str | None
    notes: list[str]


class ScheduleMethods(LoadingMethods):
    def schedules(self) -> Schedules:
        """The views' crawls, schedules and notifications, as the workbench keeps and runs them."""
        return Schedules(self)


class Schedules:
    def __init__(self, database: LoadingMethods) -> None:
        self._database = database
        self._catalog = database._store.catalog

    def show(self, name: str) -> Scheduled | None:
        views.find(self._catalog.select, name)
        record = schedules.find(self._catalog.select, name)
        return record and _shown(record)

    def check_timing(self, every: str | None, cron: str | None, timezone: str | None) -> None:
        from pagebase.jobs.schedule import read_schedule

        read_schedule(every, cron, timezone)

    def recipient_name(self, notify: str) -> str:
        """It refuses an address that a server's user may not notify."""
        return self._recipient(notify, ()).name

    def save(
        self, name: str, settings: dict[str, object], notify: str | None, user: str
    ) -> Scheduled:
        """With None for `notify` the address stays, and with "" it goes. The job will have the
        rights of `user`. An interval starts now, unless it is the one that there was."""
        from pagebase.ingest.loader import check_options
        from pagebase.jobs.validation import check_expressions
        from pagebase.jobs.view_jobs import job_of
        from pagebase.views.library.parameters import refuse_unknown_variables

        plan = _plan_of(json.dumps(settings))
        first = times.to_microseconds(plan.timing.first(datetime.now(UTC)))
        check_options(plan.collection, None, 1)
        check_expressions(job_of(name, plan, None))
        stored = notify and json.dumps([self.recipient_name(notify), secret_key.encrypted(notify)])
        with self._catalog.writing() as connection:
            select = selecting(connection)
            refuse_unknown_variables(select, views.find(select, name), plan.variables)
            last = schedules.find(select, name)
            record = last or ScheduleRecord(name, "", None, user, first)
            is_retimed = last and _plan_of(last.settings).timing != plan.timing
            record = record._replace(
                settings=json.dumps(asdict(plan)),
                user=user,
                due=first if is_retimed else record.due,
            )
            if notify is not None:
                record = record._replace(notify=stored or None)
            schedules.put(connection, record)
        return _shown(record)

    def remove(self, name: str) -> None:
        with self._catalog.writing() as connection:
            _find(selecting(connection), name)
            schedules.delete(connection, name)

    def job_file(self, name: str) -> str:
        """The text of a job that does the same. It lacks the address to notify."""
        from pagebase.jobs.view_jobs import job_text

        record, library = _find(self._catalog.select, name), views.current(self._catalog.select)
        return job_text(name, _plan_of(record.settings), library, bool(record.notify))

    def due(self) -> list[str]:
        return schedules.due_by(self._catalog.select, times.now())

    def begin(self, name: str, *, only_if_due: bool) -> str | None:
        """Notes that a run starts, and gives its user; or None, if another server was first."""
        with self._catalog.writing() as connection:
            record, now = _find(selecting(connection), name), times.now()
            if record.due <= now:
                moments = map(times.from_microseconds, (record.due, now))
                due = _plan_of(record.settings).timing.after(*moments)
                record = record._replace(due=times.to_microseconds(due))
            elif only_if_due:
                return None
            schedules.put(connection, record._replace(started=now, status=None, notes="[]"))
            return record.user

    def run(
        self,
        name: str,
        user: str,
        accept: Sequence[str],
        timeout: float,
        progress: Progress,
        reword: Callable[[str], str],
    ) -> tuple[str, list[str]]:
        """Crawls, runs and notifies, and gives the status and the notes for `end`.

        `user` is the one whose rights the caller has granted, and `timeout` is the query's.
        `reword` fits the advice in a message of failure to the caller's screens.
        """
        from pagebase.jobs.running import run_job
        from pagebase.jobs.view_jobs import job_of

        record = _find(self._catalog.select, name)
        if record.user != user:
            return "failed", ["the schedule was changed as it started"]
        plan = _plan_of(record.settings)
        address = record.notify and secret_key.decrypted(json.loads(record.notify)[1])
        unsent = [_OTHER_KEY] if record.notify and not address else []
        recipient = self._recipient(address, plan.notify_on, reword) if address else None
        job = job_of(name, plan, recipient)
        runner, crawl = (
            self._database._get_runner(),
            partial(self._database.crawl, progress=progress),
        )
        try:
            report = run_job(job, runner, crawl, accept=accept, timeout=timeout)
        except PagebaseError as error:
            run = error.run if isinstance(error, ChecksFailedError) else None
            causes = map(str, run.problems[:_MOST_NOTES] if run else [error])
            return "failed", [*causes, *unsent, *error.unsent]
        failed = [str(it) for crawled in report.crawls.values() for it in crawled.failed]
        return report.run.status, [*unsent, *report.unsent, *failed[:_MOST_NOTES]]

    def end(self, name: str, status: str, notes: list[str]) -> None:
        with self._catalog.writing() as connection:
            schedules.end_run(connection, name, status, notes)

    def _recipient(
        self, address: str, on: Sequence[str], reword: Callable[[str], str] = str
    ) -> Recipient:
        from pagebase.jobs.notify.confined import ConfinedRecipient

        return ConfinedRecipient(address, on, self._database._confinement, reword)


def _find(select: Select, name: str) -> ScheduleRecord:
    views.find(select, name)
    if (record := schedules.find(select, name)) is None:
        raise NotFoundError(f"the view {name!r} has no schedule")
    return record


def _plan_of(settings: str) -> ViewSchedule:
    from pagebase.jobs.view_schedule import ViewSchedule

    return ViewSchedule(**json.loads(settings))


def _shown(record: ScheduleRecord) -> Scheduled:
    return Scheduled(
        _plan_of(record.settings),
        record.notify and json.loads(record.notify)[0],
        record.user,
        times.from_microseconds(record.due),
        None if record.started is None else times.from_microseconds(record.started),
        record.status,
        json.loads(record.notes),
    )

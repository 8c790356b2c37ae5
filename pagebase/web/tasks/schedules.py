"""A view's crawl, schedule and notification."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pagebase.database import BaseDatabase
from pagebase.database.scheduling import Scheduled
from pagebase.errors import PagebaseError
from pagebase.web.tasks.loads import Progress, require_sound
from pagebase.web.wording import FieldError, for_schedule


def save(
    database: BaseDatabase, name: str, settings: dict[str, Any], notify: str | None, user: str
) -> Scheduled:
    for rule in settings["follow"]:
        require_sound(database, "follow", rule)
    if settings["keep"]:
        require_sound(database, "keep", settings["keep"])
    schedules = database.schedules()
    with _blaming("every" if settings["cron"] is None else "cron"):
        schedules.check_timing(settings["every"], settings["cron"], settings["timezone"])
    if notify:
        with _blaming("notify"):
            schedules.recipient_name(notify)
    return schedules.save(name, settings, notify, user)


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except PagebaseError as error:
        raise FieldError(field, str(error)) from None


def job_file(database: BaseDatabase, name: str) -> str:
    return database.schedules().job_file(name)


def run(
    database: BaseDatabase,
    name: str,
    user: str,
    accept: list[str],
    timeout: float,
    progress: Progress,
) -> tuple[str, list[str]]:
    return database.schedules().run(name, user, accept, timeout, progress, for_schedule)

"""When a job is due."""

import re
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

from pagebase.errors import UsageError

_INTERVAL = re.compile(
    r"(?P<count>\d{1,6}(\.\d+)?)?\s*(?P<unit>s|m|h|d|w|(sec|second|min|minute|hour|day|week)s?)"
)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_CRON_FIELDS = 5
# The clock may jump while we sleep, as it does when a laptop wakes.
_LONGEST_SLEEP = 30


@dataclass(frozen=True)
class Schedule:
    """An interval from the first run, or else a cron expression in a time zone."""

    every: timedelta | None
    cron: str
    zone: ZoneInfo

    def first(self, now: datetime) -> datetime:
        return now if self.every else self.after(now, now)

    def after(self, last_due: datetime, now: datetime) -> datetime:
        """The next time. Those that passed during the last run are skipped."""
        now = max(now, last_due)
        if self.every:
            return last_due + ((now - last_due) // self.every + 1) * self.every
        # In the hour that autumn repeats, the next time on the clock may have passed already.
        times = (due.astimezone(UTC) for due in CronSim(self.cron, now.astimezone(self.zone)))
        return next(due for due in times if due > now)


def read_schedule(every: str | None, cron: str | None, timezone: str | None) -> Schedule:
    if (every is None) == (cron is None):
        raise UsageError('give either every="1 hour" or cron="0 6 * * *"')
    try:
        zone = ZoneInfo(timezone or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UsageError(f"{timezone!r} is no time zone; write one such as Europe/Oslo") from None
    if every is not None:
        return Schedule(_interval(every), "", zone)
    assert cron is not None
    if len(cron.split()) > _CRON_FIELDS:
        raise UsageError(
            f"{cron!r} has too many fields: give minute, hour, day, month and weekday, "
            'or for seconds, every="30 s"'
        )
    try:
        next(CronSim(cron, datetime.now(zone)))
    except CronSimError as error:
        raise UsageError(f"{cron!r} is no cron expression: {str(error).lower()}") from None
    except StopIteration:
        raise UsageError(f"the cron expression {cron!r} names a day that never comes") from None
    return Schedule(None, cron, zone)


def _interval(text: str) -> timedelta:
    if match := _INTERVAL.fullmatch(text.lower()):
        seconds = float(match["count"] or 1) * _SECONDS[match["unit"][0]]
        if 1 <= seconds <= 53 * _SECONDS["w"]:
            return timedelta(seconds=seconds)
    raise UsageError(
        f"{text!r} is no interval from a second to a year; write '30 min', '6 h' or '1 day'"
    )


def sleep_until(moment: datetime) -> None:
    while (seconds := moment.timestamp() - time.time()) > 0:
        time.sleep(min(seconds, _LONGEST_SLEEP))

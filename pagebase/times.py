"""Times as users give them, and as the catalog keeps them: microseconds since 1970, UTC."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import TypeAlias

from pagebase.errors import UsageError

Time: TypeAlias = datetime | date | str

END_OF_TIME = 2**63 - 1

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def earliest(value: Time | None) -> datetime | None:
    """The moment that a time names; for a bare date, the start of that day."""
    return None if value is None else _moment(value, time.min)


def latest(value: Time | None) -> datetime | None:
    """The moment that a time names; for a bare date, the end of that day."""
    return None if value is None else _moment(value, time.max)


def fetch_time(value: Time | None) -> datetime | None:
    """Like `earliest`, for a time that must have passed. A day's grace covers time zones."""
    moment = earliest(value)
    if moment and moment > datetime.now(UTC) + timedelta(days=1):
        raise UsageError(f"{value} is in the future, so no page was fetched then; check --at")
    return moment


def now() -> int:
    return to_microseconds(datetime.now(UTC))


def to_microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def from_microseconds(count: int) -> datetime:
    return _EPOCH + count * _MICROSECOND


def iso_text(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")


def _moment(value: Time, time_of_day: time) -> datetime:
    try:
        given = _parse(value.strip().upper()) if isinstance(value, str) else value
        if not isinstance(given, datetime):
            given = datetime.combine(given, time_of_day)
        return given.astimezone(UTC) if given.tzinfo else given.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise UsageError(
            f"{value!r} is not a time: write it as 2024-03-05, 2024-03-05T14:30 (UTC) "
            "or 2024-03-05T14:30+01:00"
        ) from None


def _parse(text: str) -> date:
    with suppress(ValueError):
        return date.fromisoformat(text)
    return datetime.fromisoformat(text)

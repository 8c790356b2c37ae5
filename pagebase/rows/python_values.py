"""Items as the values that a Python program expects."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import Any

from pagebase.rows.items import Atomic, Node, Value

_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")


def to_python(value: Value) -> Any:
    """Nodes become their text, sequences lists, and dates and times Python's own."""
    if isinstance(value, Atomic):
        return _atomic_to_python(value)
    if isinstance(value, Node):
        return value.text
    if isinstance(value, tuple | list):
        return [to_python(member) for member in value]
    if isinstance(value, dict):
        return {to_python(key): to_python(member) for key, member in value.items()}
    return value


def column_to_python(values: list[Value]) -> list[Any]:
    if any(issubclass(kind, tuple | list | dict) for kind in set(map(type, values))):
        return [to_python(value) for value in values]
    return values


def _atomic_to_python(item: Atomic) -> Any:
    try:
        return _READERS.get(item.type, str)(item.text)
    except (ValueError, OverflowError):
        # XQuery has years and durations that Python cannot hold.
        return item.text


def _duration(text: str) -> timedelta:
    if not (parts := _DURATION.fullmatch(text)):
        raise ValueError(text)
    days, hours, minutes, seconds = (float(part or 0) for part in parts.groups()[1:])
    span = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
    return -span if parts[1] else span


_INTEGER_TYPES = (
    "long int short byte unsignedLong unsignedInt unsignedShort unsignedByte"
    " positiveInteger negativeInteger nonPositiveInteger nonNegativeInteger"
)
_READERS: dict[str, Callable[[str], Any]] = {
    "date": lambda text: date.fromisoformat(text[:10]),
    "dateTime": datetime.fromisoformat,
    "dateTimeStamp": datetime.fromisoformat,
    "time": time.fromisoformat,
    "dayTimeDuration": _duration,
    "float": float,
    **dict.fromkeys(_INTEGER_TYPES.split(), int),
}
NUMBER_TYPES = {name for name, reader in _READERS.items() if reader in (int, float)}


def as_number(item: Atomic) -> int | float | None:
    """The value of an xs:float, or of a type derived from xs:integer."""
    return _READERS[item.type](item.text) if item.type in NUMBER_TYPES else None

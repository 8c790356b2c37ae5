"""Converts a column at once where its values are of one type, which saves a call for each."""

import math
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from operator import itemgetter
from types import NoneType
from typing import Any, TypeAlias

from pagebase.rows.items import Atomic, Value, atomic_text

Conversion: TypeAlias = Callable[[list[Any]], Iterable[str] | None]
"""Gives the text of values of one type, none of them null. It declines with None."""


def by_type(
    values: list[Value], conversions: Mapping[type, Conversion], each: Callable[[Any], str]
) -> Iterable[str]:
    """The same as `map(each, values)`."""
    kinds = set(map(type, values))
    has_gaps = NoneType in kinds
    kinds.discard(NoneType)
    if len(kinds) == 1 and (convert := conversions.get(kinds.pop())):
        texts = convert([value for value in values if value is not None] if has_gaps else values)
        if texts is not None and has_gaps:
            gap, remaining = each(None), iter(texts)
            return [gap if value is None else next(remaining) for value in values]
        if texts is not None:
            return texts
    return map(each, values)


def integer_texts(values: list[int]) -> Iterable[str] | None:
    """Python refuses to write thousands of digits."""
    return map(repr, values) if sum(map(abs, values)).bit_length() < 1000 else None


def double_texts(values: list[float]) -> Iterable[str] | None:
    return map(repr, values) if math.isfinite(sum(values)) else None


def decimal_texts(values: list[Decimal]) -> Iterable[str] | None:
    texts = list(map(str, values))
    if "E" in "".join(texts):
        return None
    return [text if text[-1] != "0" else _without_zeros(text) for text in texts]


def _without_zeros(text: str) -> str:
    short = text.rstrip("0").removesuffix(".") if "." in text else text
    return "0" if short == "-0" else short


def boolean_texts(values: list[bool]) -> Iterable[str]:
    return map((atomic_text(False), atomic_text(True)).__getitem__, values)


def atomic_texts(values: list[Atomic]) -> Iterable[str]:
    return map(itemgetter(1), values)


def atomic_types(values: Iterable[Atomic]) -> set[str]:
    return set(map(itemgetter(0), values))


EXACT_TEXTS: dict[type, Conversion] = {
    int: integer_texts,
    Decimal: decimal_texts,
    bool: boolean_texts,
}
"""The types that every format spells in the same way."""

"""Reads the chosen texts as numbers and dates, with `pb:number` and `pb:date`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from pagebase.errors import QueryError
from pagebase.learn.extract.amounts import PLAIN, for_reading, with_three_digits
from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.vocabularies import Concept
from pagebase.rows.items import Atomic, Value

_ISO_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?!\d)")
# The column engine runs this one, so most calls need no other engine.
_ALL_NUMBERS = "$texts ! [pb:number(.)]"
_EACH = """
    for $it in $texts
    return [
      try {
        if ($it?type = "date") then pb:date-in($it?text, $it?locale, $it?language, $it?fetched)
        else
          try { pb:number($it?text, $it?locale) }
          catch * { pb:number-in($it?text, $it?locale, $it?language) }
      } catch * { () }
    ]"""

Ask = Callable[[str, dict[str, object]], list[list["Value"]]]
"""Runs a query with these variables."""


class Unread(NamedTuple):
    text: str
    type: str
    locale: str | None
    language: str | None
    fetched: datetime


def typed(concept: Concept, found: Candidate, language: str, fetched: datetime) -> Value | Unread:
    """Declared data has fixed forms, which need no reading."""
    if isinstance(text := found.value, list):
        return list(text)
    if concept.kind == "minutes":
        return int(text)
    is_fixed = found.origin in ("declared", "state") or text == "0"
    if concept.type == "number" and is_fixed and PLAIN.fullmatch(text):
        return Decimal(text.rstrip("0").rstrip(".") if "." in text else text)
    if concept.kind == "price" and not concept.locale:
        if price := with_three_digits(text):
            return price
        text = for_reading(text)
    if concept.type == "date" and (day := _ISO_DATE.match(text)):
        with suppress(ValueError):
            return Atomic("date", date(*map(int, day.groups())).isoformat())
    if concept.type in ("number", "date"):
        return Unread(text, concept.type, concept.locale, language or None, fetched)
    return text


def read_all(texts: Sequence[Unread], ask: Ask) -> dict[Unread, Value]:
    """A text that could be read in two ways, or in none, has no value."""
    texts = list(dict.fromkeys(texts))
    if not texts:
        return {}
    answers = None
    if all(it.type == "number" and not it.locale for it in texts):
        with suppress(QueryError):
            answers = ask(_ALL_NUMBERS, {"texts": tuple(it.text for it in texts)})
    answers = answers or ask(_EACH, {"texts": tuple(it._asdict() for it in texts)})
    return {it: value for it, (value,) in zip(texts, answers, strict=True)}

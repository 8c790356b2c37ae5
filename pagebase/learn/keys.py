"""Suggests the columns that identify a row from one run to the next."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import combinations

from pagebase.learn.page.kinds_of_value import is_amount, names_a_price, names_an_id
from pagebase.rows.formats.cells import cell_text

_PAGE = "url"
_ADDRESS = re.compile(r"(?:https?|file|upload)://\S+|/\S+")
_PICTURE = re.compile(r"(?i)\.(?:jpe?g|png|gif|webp|avif|svg)\b")
_CODE = re.compile(r"(?=.*\d)[A-Za-z0-9][\w-]{3,}")
_MEASURE = re.compile(r"[-+]?\d+[.,][\d.,]*(?: ?\D{1,8})?|\d{1,3}(?: ?[^\w\s]| \D{1,8})?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MOST_PAIRED = 8


def suggest_key(rows: Iterable[Mapping[str, object]]) -> tuple[str, ...]:
    """The fewest columns that every row has and that tell all rows apart, or none.

    Ids come first, then links, then texts. A price or another measure changes, so it is no key.
    """
    table = list(rows)
    names = dict.fromkeys(name for row in table for name in row)
    ranks: dict[str, int] = {}
    texts: dict[str, list[str]] = {}
    for name in names:
        values = [row.get(name) for row in table]
        if all(
            value is not None and not isinstance(value, list | tuple | dict) for value in values
        ):
            texts[name] = [cell_text(value) for value in values]  # type: ignore[arg-type]
            is_typed = all(isinstance(value, Decimal | float) for value in values)
            if is_typed and not names_an_id(name):
                continue
            if all(texts[name]) and (rank := _rank(name, texts[name])) is not None:
                ranks[name] = rank
    best = sorted(ranks, key=ranks.__getitem__)
    # A record that moves to the next page of its list keeps a key that lacks the page.
    singles = [(name,) for name in best]
    pairs = sorted(combinations(best[:_MOST_PAIRED], 2), key=lambda pair: _PAGE not in pair)
    for key in (*singles, *pairs):
        if len(set(zip(*(texts[name] for name in key), strict=True))) == len(table):
            return tuple(name for name in names if name in key)
    return ()


def _rank(name: str, texts: Sequence[str]) -> int | None:
    if name == _PAGE:
        return 0
    if names_an_id(name):
        return 1
    if all(map(_ADDRESS.fullmatch, texts)):
        return 5 if any(map(_PICTURE.search, texts)) else 2
    if names_a_price(name) or 2 * sum(_is_quantity(text) for text in texts) >= len(texts):
        return None
    if all(map(_DAY.match, texts)):
        return 5
    return 3 if all(map(_CODE.fullmatch, texts)) else 4


def _is_quantity(text: str) -> bool:
    """A bare number is an id only if it is long and not round, or if its column's name says so."""
    is_sum = text.isdecimal() and (len(text) < 6 or text.endswith(("00", "990", "999")))
    return is_sum or bool(_MEASURE.fullmatch(text)) or is_amount(text, in_words=True)

"""What one value looks like: its kind, its pattern, and how large it is if it is a number."""

import math
import re
from decimal import Decimal
from typing import Any, NamedTuple

from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Atomic, Node

NUMBERS, DATES, LINKS, WORDS, LISTS = "numbers", "dates", "links", "words", "lists"

_LONGEST_READ = 200
_NUMBER = re.compile(
    r"(?P<before>[^\d\s]{0,3}?) ?(?P<sign>[-+−]?)(?P<between>[^\w\s.]?)"
    r"(?P<digits>\d{1,3}(?:[ ,.'’]\d\d\d?)+(?:[.,]\d+)?|\d+(?:[.,]\d+)?|\.\d+)"
    r"(?: ?(?P<after>[^\d\s]{1,8}))?"
)
_DATE = re.compile(
    r"(?<!\d)(?:\d{4}[-/.年]\d\d?[-/.月]\d|\d\d?([-/.])\d\d?\1\d\d|\d\d?:\d\d(?!\d))"
    r"|\b\d\d?(?:\.|st|nd|rd|th)?[ -](?:de )?[^\W\d]{3,10}\.?,?[ -](?:de )?(?:19|20)\d\d\b"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d"
    r"|\d (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b"
    r"|\bago$|^(?:today|yesterday|tomorrow|just now)\b|^vor \d|^il y a |^hace |\d.{1,2}前$",
    re.IGNORECASE,
)
_LONGEST_DATE = 40
_LINK = re.compile(r"(?:[a-z]+:)?//\S+|\.{0,2}/\S+")
_LETTERS = re.compile(r"[^\W\d]+(?:[ '’&.,-]+[^\W\d]+)*\.?")
_DIGITS = re.compile(r"\d+(?:[ ,.]\d+)*")
_LONGEST_PATTERN = 12
_THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_NOT_A_WORD = re.compile(r"\W|^[A-Z]{3}$")
_FRACTION = re.compile(r"(?:\.|^0,|,(?!\d{3}$))(\d+)$")
_NOTHING = re.compile(
    r"\W*(?:none|no)\W*$"
    r"|\W*(?:free|included|sold out|(?:currently |temporarily )?(?:out of stock|unavailable)"
    r"|not in stock|not available|no (?:stock|longer|charge|cost|fee|discount|shipping|delivery)s?"
    r"|gratis|gratuite?|offerte?|kostenlos|(?:versand)?kostenfrei|ausverkauft|épuisé|agotado"
    r"|(?:shipping|delivery|livraison|envío|spedizione):? (?:free|gratuit[ea]|offerte|gratis))\b"
    r"|\W*(?:免费|免运费|包邮|(?:送料)?無料|售罄|缺货)",
    re.IGNORECASE,
)


class Shape(NamedTuple):
    """`pattern` has `a` for words and `9` for a number: "$1,299.50 each" is "$9 a".

    A number has a `unit`, which is all that stands around it. Its `size` has no sign.
    """

    kind: str
    pattern: str = ""
    unit: str = ""
    size: float | None = None
    is_negative: bool = False
    has_fraction: bool = False


def is_count(unit: str, has_fraction: bool) -> bool:
    """Whether it may count things: 12, or "12 left", but not "$12"."""
    return not has_fraction and unit[:1] in ("", "#") and _NOT_A_WORD.search(unit[1:]) is None


def is_nothing(text: str, shape: Shape) -> bool:
    """Whether it is 0, or says so in words, as "Free" and "Sold out" do."""
    return shape.size == 0 or (shape.kind == WORDS and bool(_NOTHING.match(text)))


def shape_of(value: Any) -> Shape:
    if type(value) in (int, float, Decimal):
        size = abs(float(Decimal(value)))
        known = size if math.isfinite(size) else None
        return Shape(NUMBERS, "9", "", known, value < 0, not size.is_integer())
    if type(value) in (tuple, list):
        # One value and several are the same to a rule.
        return shape_of(value[0]) if value else Shape(LISTS)
    if isinstance(value, dict):
        return Shape(LISTS)
    text = value.text if isinstance(value, Atomic | Node) else cell_text(value)
    return _shape_of_text(" ".join(text[:_LONGEST_READ].split()))


def _shape_of_text(text: str) -> Shape:
    if _LINK.fullmatch(text):
        return Shape(LINKS)
    if len(text) <= _LONGEST_DATE and _DATE.search(text):
        return Shape(DATES)
    pattern = _DIGITS.sub("9", _LETTERS.sub("a", text))[:_LONGEST_PATTERN]
    if not (found := _NUMBER.fullmatch(text)):
        return Shape(WORDS, pattern)
    unit = f"{found['before']}{found['between']}#{found['after'] or ''}"
    size, has_fraction = _size(found["digits"])
    pattern = _LETTERS.sub("a", unit).replace("#", "9")
    return Shape(NUMBERS, pattern, unit, size, found["sign"] in ("-", "−"), has_fraction)


def _size(digits: str) -> tuple[float | None, bool]:
    """It has no size if that depends on the page's language, as that of 1.299 does."""
    if _THOUSANDS_OR_FRACTION.fullmatch(digits):
        return None, False
    fraction = _FRACTION.search(digits) if digits.count(".") < 2 else None
    whole = re.sub(r"\D", "", digits[: fraction.start()] if fraction else digits)
    return float(f"{whole or 0}.{fraction[1] if fraction else 0}"), bool(fraction)

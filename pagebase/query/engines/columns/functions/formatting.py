"""format-number, format-integer and format-date, in English and for the usual pictures."""

import decimal
import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.functions.dates import of_type
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.operators.arithmetic import EXACT, numbers_of
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import each_distinct, or_empty_string, text_of
from pagebase.query.engines.columns.values.column import (
    FLOAT,
    INTEGER,
    STRING,
    Column,
    Scalars,
    Strings,
    map_types,
    types_of,
)
from pagebase.query.engines.columns.values.moments import (
    DATE,
    HOUR,
    MOMENTS,
    SECOND,
    TIME,
    Moments,
    moments_of,
    zone_text,
)
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.engines.columns.values.texts import concatenated

_ARGUMENTS = "$value as xs:anyAtomicType?, $picture as xs:string"
_LOCALE = "language", "calendar", "place"
_PASSIVE = r"[^\d#.,;e‰]*"
_NUMBER_PICTURE = re.compile(rf"({_PASSIVE})((?:#+,)?#*(?:0+,)?0*)(?:\.(0*)(#*))?({_PASSIVE})")
_MARKER = re.compile(r"([YMDdFWHhmsfPZ])(?:(\d+)(o?)|(Nn|N|n))?(?:,(\*|\d)(?:-(\*|\d))?)?", re.A)
_NAMES = {
    "M": """January February March April May June July August September October November
        December""",
    "F": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
}
_CASES: dict[str, Callable[[str], str]] = {"N": str.upper, "n": str.lower, "Nn": str}
_NOT_IN = {DATE: "HhmsfP", TIME: "YMDdFW"}
_ROMAN = "m cm d cd c xc l xl x ix v iv i"
_ROMAN_VALUES = 1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1


def _grouped(digits: str, picture: str) -> str:
    """For a picture with no comma, or with one that stands for every group."""
    if "," not in picture:
        return digits
    size = len(picture.partition(",")[2])
    stops = range(len(digits), 0, -size)
    return ",".join(digits[max(stop - size, 0) : stop] for stop in reversed(stops))


def _check_groups(picture: str) -> None:
    first, comma, last = picture.partition(",")
    if comma and (not first or not last or "," in last or len(first) > len(last)):
        raise NoKernel("this picture")


def _number_writer(picture: str) -> Callable[[Any], str]:
    found = _NUMBER_PICTURE.fullmatch(picture)
    if not found or not found[2] or found[3] == found[4] == "" or picture.count("%") > 1:
        raise NoKernel("this picture")
    prefix, whole, required, optional, suffix = found.groups("")
    _check_groups(whole)
    least_whole, least_places = whole.count("0"), len(required)
    if not least_whole and not least_places:
        least_whole, least_places = (0, 1) if optional else (1, 0)
    # Python's own formats do the commonest pictures whole.
    is_plain = least_whole == 1 and not optional and len(whole.partition(",")[2]) in (0, 3)
    form = f"{',' * (is_plain and ',' in whole)}.{len(required + optional)}f"
    factor = 100 if "%" in picture else 1

    def write(number: Any) -> str:
        number = number * factor if factor > 1 else number
        is_negative = number < 0
        if isinstance(number, float):
            if math.isnan(number):
                return "NaN"
            is_negative = math.copysign(1, number) < 0
            if math.isinf(number):
                return f"{'-' * is_negative}{prefix}Infinity{suffix}"
            number = repr(number)
        text = format(decimal.Decimal(number).copy_abs(), form)
        if is_plain:
            return f"{'-' * is_negative}{prefix}{text}{suffix}"
        digits, _, places = text.partition(".")
        digits = _grouped(digits.lstrip("0").zfill(least_whole), whole)
        places = places.rstrip("0").ljust(least_places, "0")
        return f"{'-' * is_negative}{prefix}{digits}{places and '.'}{places}{suffix}"

    return write


@function(f"format-number({_ARGUMENTS})")
def _format_number(scope: Scope, value: Sequences, picture: str) -> Column:
    write = _number_writer(picture)

    def of_one_type(numbers: Scalars) -> Column:
        if numbers.type == FLOAT:
            raise NoKernel("a float in a picture")
        with decimal.localcontext(EXACT):
            return each_distinct(numbers.values, write)

    texts = map_types(numbers_of(value), of_one_type)
    return value.with_items(texts).filled(Strings.repeated("NaN", 1))


def _ordinal(number: int) -> str:
    return "th" if number // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def _in_letters(number: int) -> str:
    return _in_letters((number - 1) // 26) + chr(ord("a") + (number - 1) % 26) if number else ""


def _in_roman(number: int) -> str:
    text = ""
    for letters, value in zip(_ROMAN.split(), _ROMAN_VALUES, strict=True):
        text, number = text + letters * (number // value), number % value
    return text


@function(f"format-integer({_ARGUMENTS})")
def _format_integer(scope: Scope, value: Sequences, picture: str) -> Column:
    integers = of_type(value, INTEGER)
    if not isinstance(integers, Scalars) or not len(integers):
        raise NoKernel("no integer")
    if picture in ("a", "A", "i", "I"):
        if integers.values.min() < 1 or integers.values.max() >= 4000:
            raise NoKernel("such a number in letters")
        spell = _in_letters if picture in "aA" else _in_roman
        case = str.upper if picture.isupper() else str
        texts = each_distinct(integers.values, lambda number: case(spell(number)))
    elif found := re.fullmatch(r"((?:#+,)?#*(?:[0-9]+,)?[0-9]+)(;o)?", picture):
        _check_groups(token := found[1])
        width = sum(map(str.isdigit, token))

        def write(number: int) -> str:
            digits = _grouped(str(abs(number)).zfill(width), token)
            return "-" * (number < 0) + digits + (_ordinal(abs(number)) if found[2] else "")

        texts = each_distinct(integers.values, write)
    else:
        raise NoKernel("this picture")
    return or_empty_string(value.with_items(texts))


def _component(marker: str, moments: Moments, type: str) -> Strings:
    found = _MARKER.fullmatch(marker)
    if not found or found[1] in _NOT_IN.get(type, ""):
        raise NoKernel("this picture")
    letter, digits, ordinal, case, least, most = found.groups("")
    least, most = least.strip("*"), most.strip("*")
    if marker == "Z":
        return each_distinct(moments.zones, partial(zone_text, utc="+00:00"))
    if marker in ("P", "Pn", "PN"):
        names = [_CASES[case or "n"](name) for name in ("a.m.", "p.m.")]
        return each_distinct(moments.local // (12 * HOUR) % 2, names.__getitem__)
    if marker in ("f001", "f000"):
        return each_distinct(moments.local % SECOND // 1000, "{:03}".format)
    if letter in _NAMES and (case or marker == "F") and least in ("", "3") and most in ("", "3"):
        names = [_CASES[case or "Nn"](name[: int(most or 9)]) for name in _NAMES[letter].split()]
        return each_distinct(moments.field(letter) - 1, names.__getitem__)
    if case or letter in "fPZ" or most or (least and (digits or letter == "F")) or least == "0":
        raise NoKernel("this picture")
    width, numbers = int(least or len(digits) or 1 + (letter in "ms")), moments.field(letter)
    if letter == "Y" and 1 < len(digits) < 4:
        numbers = numbers % 10**width
    return each_distinct(
        numbers, lambda number: f"{number:0{width}}" + (_ordinal(number) if ordinal else "")
    )


def _format_moment(
    type: str, scope: Scope, value: Sequences, picture: str, *locale: Sequences
) -> Sequences:
    for given, usual in zip(locale, ({"en"}, set(), set()), strict=False):
        if types_of(given.items) - {STRING} or set(text_of(given.items).tolist()) - usual:
            raise NoKernel("this language, calendar or place")
    if not len(items := of_type(value, type)):
        return value
    if not re.fullmatch(r"(?:[^\[\]]|\[[^\[\]]+\])+", picture):
        raise NoKernel("this picture")
    codes, distinct = text_of(items).distinct()
    moments = moments_of(Strings(distinct, None, type))
    parts = [
        _component(part, moments, type) if index % 2 else part
        for index, part in enumerate(re.split(r"[\[\]]", picture))
    ]
    return value.with_items(concatenated(parts, len(distinct)).take(codes))


for _type in MOMENTS:
    for _more in ("", "".join(f", ${it} as xs:anyAtomicType?" for it in _LOCALE)):
        function(f"format-{_type}({_ARGUMENTS}{_more})")(partial(_format_moment, _type))

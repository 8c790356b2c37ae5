"""Joins an amount that a shop splits over elements: its sign, thousands, units, mark and cents."""

import re
from itertools import islice

from pagebase.learn.extract.amounts import (
    amount,
    amount_key,
    ends_with_sign,
    is_sign,
    starts_with_sign,
)
from pagebase.learn.extract.sheet import Sheet
from pagebase.learn.extract.words import phrases
from pagebase.learn.page.reading import Element

_WIDE = str.maketrans("０１２３４５６７８９，．", "0123456789,.")
_UNITS = re.compile(r"(\D*?)(\d+(?:[.,'’ ]\d{3})*) ?([.,]?) ?(\D{0,4})")
_ONLY_NUMBER = re.compile(r"\d[\d.,'’ ]*(?:[.,:][-–]+)?\*?|\d[\d.,]*[.,]\d\d \D*")
_STARTS_PIECE = re.compile(r"[\d.,–-]|\D{1,7}(?:\d\d)?\Z")
_THOUSANDS = re.compile(r"([.,]?\d{3}(?:[., ]\d{3})*)(?!\d)(.*)")
_CENTS = re.compile(r"([.,]?) ?(\d\d(?![\d%]|[.,]\d| %)|[-–]+\Z) ?(.*)")
_SMALL_TAGS = ("sup", "sub", "small")
_CENTS_NAMES = phrases(("cent", "cents", "decimal*", "fraction"))
_CELLS = ("td", "li", "dd", "option")
_LEVELS = 4
_MOST_PIECES = 6


def joined(sheet: Sheet, at: int, taken: int) -> tuple[str, Element, int]:
    """The text with the rest of its amount, what holds all that, and the next text's number.

    The texts before `taken` belong to earlier amounts.
    """
    text = sheet.texts[at]
    text = text if text.isascii() else text.translate(_WIDE)
    start, stop = at, at + 1
    if units := _UNITS.fullmatch(text):
        text, stop = _with_cents(sheet, at, *units.groups()) or (text, stop)
    if _ONLY_NUMBER.fullmatch(text) and not amount().search(text):
        before = sheet.texts[at - 1] if at > taken else ""
        # A hidden copy for programs may stand between a number and its sign.
        sign_at = stop + (amount_key("".join(sheet.texts[stop : stop + 1])) == amount_key(text))
        after = "".join(sheet.texts[sign_at : sign_at + 1])
        if ends_with_sign(before) and _beside(sheet, at, at - 1):
            text, start = f"{before} {text}", at - 1
        elif starts_with_sign(after) and _beside(sheet, at, sign_at):
            text, stop = f"{text} {after}", sign_at + 1
    holder = _holder(sheet, start, stop - 1) if stop - start > 1 else None
    is_own = holder is not None and bool(list(sheet.line(holder, 1)))
    return text, holder if is_own else sheet.parents[at], stop


def _with_cents(
    sheet: Sheet, at: int, lead: str, units: str, mark: str, sign: str
) -> tuple[str, int] | None:
    if sign and not is_sign(sign):
        return None
    whole = None
    for following in range(at + 1, at + _MOST_PIECES):
        piece = "".join(sheet.texts[following : following + 1])
        if not (_STARTS_PIECE.match(piece) and _beside(sheet, at, following)):
            break
        if _is_in_other_cell(sheet, at, following):
            break
        if piece in (".", ",") and not mark:
            mark = piece
        elif is_sign(piece) and not (sign or lead):
            sign = piece
        elif (more := _THOUSANDS.fullmatch(piece)) and not sign and _has_room(units):
            if not _is_inline(sheet, following) or more[2][:1].isalpha():
                break
            units += f"{mark or ' ' * more[1][0].isdigit()}{more[1]}"
            mark, whole = "", (f"{lead}{units}{more[2]}", following + 1)
            if more[2]:
                break
        elif not (sign or lead) and is_sign(piece[:-2].strip()) and piece[-2:].isdigit():
            is_small = _are_small(sheet, following)
            return (f"{units}{piece}", following + 1) if is_small else whole
        elif cents := _CENTS.fullmatch(piece):
            mark, digits, rest = mark or cents[1], cents[2], cents[3]
            if mark or _are_cents(sheet, at, following, digits, rest):
                mark = mark or ("," if "." in units else ".")
                return f"{lead}{units}{mark}{digits} {sign}{rest}".strip(), following + 1
            break
        else:
            break
    return whole


def _has_room(units: str) -> bool:
    return len(re.split(r"\D", units)[0]) <= 3


def _are_cents(sheet: Sheet, at: int, following: int, digits: str, rest: str) -> bool:
    """With no mark before them, two digits may be a count, a percentage or another price."""
    if not digits.isdigit() or _beside(sheet, at, following + 1).startswith("%"):
        return False
    if _are_small(sheet, following):
        return not rest[:1].isalpha() or starts_with_sign(rest)
    holder = _holder(sheet, at, following)
    pieces = (
        islice(filter(str.strip, holder.itertext()), _MOST_PIECES) if holder is not None else ()
    )
    return not rest.strip("*") and len(list(pieces)) < _MOST_PIECES


def _are_small(sheet: Sheet, at: int) -> bool:
    return any(
        it.tag in _SMALL_TAGS or _CENTS_NAMES.in_name(sheet.names(it))
        for it in sheet.line(sheet.parents[at], 2)
    )


def _beside(sheet: Sheet, at: int, other: int) -> str:
    """The other text, if it stands close by, and is neither hidden nor struck out alone."""
    if not 0 <= other < len(sheet.texts) or _holder(sheet, at, other) is None:
        return ""
    text = sheet.texts[other]
    return text if sheet.zone(sheet.parents[at]) == sheet.zone(sheet.parents[other]) else ""


def _line(element: Element) -> list[Element]:
    return [element, *islice(element.iterancestors(), _LEVELS - 1)]


def _holder(sheet: Sheet, one: int, other: int) -> Element | None:
    around = _line(sheet.parents[other])
    return next((it for it in _line(sheet.parents[one]) if it in around), None)


def _is_inline(sheet: Sheet, at: int) -> bool:
    return (
        sheet.parents[at].tag in ("span", "b", "i")
        or _holder(sheet, at - 1, at) is sheet.parents[at]
    )


def _is_in_other_cell(sheet: Sheet, at: int, other: int) -> bool:
    line = _line(sheet.parents[other])
    return any(it.tag in _CELLS for it in line[: line.index(_holder(sheet, at, other))])

"""Finds the amounts that a page shows, each with the words beside it."""

import re
from itertools import islice
from typing import NamedTuple

from pagebase.learn.extract.amounts import NUMERAL, WORDLIKE_SIGNS, amount, amount_key
from pagebase.learn.extract.sheet import Sheet
from pagebase.learn.extract.weights import Price
from pagebase.learn.page.reading import Element, visible_text

_DIGIT = re.compile(r"\d")
_PIECE = re.compile(r"[\d.,' ]+[-–]?")
_CENTS = re.compile(r"[.,]? ?\d\d(?!\d)\W{0,2}[^\W\d]{0,3}\W?")
# `R` for rand and a dash for no cents mark money only where the text says nothing else.
_BARE = re.compile(rf"(R(?= |.{{4}}))? ?{NUMERAL}([.,:][-–]+)?")
# After a label, or with a sign that we do not know, in an element that is named for a price.
_AMONG_WORDS = re.compile(
    rf"(\D{{2,20}}[:：] ?)?([^\W\d]{{1,3}}\.? ?)?((?=.{{3}}){NUMERAL}) ?([^\W\d]{{1,4}}\.?)?"
)
_UNIT = re.compile(r"(?:[kmc]?[gml]|x|oz|lbs?|pcs?|st[kü]\w*|шт|pts?)\b", re.IGNORECASE)
_UNITS_AND_CENTS = re.compile(r"(\D{0,5})(\d+(?:[., ]\d{3})*)\|(\d\d)(\D{0,5})")
_WIDE = str.maketrans("０１２３４５６７８９，．", "0123456789,.")
_RANGE_START = re.compile(rf"(?<![\w.,])({NUMERAL}) ?[-–] ?\Z")
_MOST_CHARS = 90
_MOST_PIECES = 5
_LEVELS = 3


class Amount(NamedTuple):
    """`before` and `after` are the words beside it in its own text."""

    at: int
    element: Element
    text: str
    before: str
    after: str
    has_currency: bool = True


def amounts_of(sheet: Sheet, signs: list[int]) -> list[Amount]:
    """Those near the title. Where it has none, they may stand by a button far below."""
    found = _amounts_in(sheet, sheet.near_title)
    if signs and not any(it.has_currency and sheet.standing(it.element) == 0 for it in found):
        start = max(sheet.near_title.stop, signs[0] - Price.TEXTS_TO_SIGN)
        stop = min(len(sheet.texts), signs[0] + Price.TEXTS_TO_SIGN)
        found += _amounts_in(sheet, range(start, stop))
    return found


def _amounts_in(sheet: Sheet, texts: range) -> list[Amount]:
    """Shops split an amount over elements: sign, units and cents."""
    found: list[Amount] = []
    joined: set[Element] = set()
    for at in texts:
        text, element = sheet.texts[at], sheet.parents[at]
        if len(text) > _MOST_CHARS or not _DIGIT.search(text):
            continue
        text = text if text.isascii() else text.translate(_WIDE)
        is_piece = bool(_PIECE.fullmatch(text))
        matches = list(amount().finditer(text)) if not is_piece else []
        following = sheet.texts[at + 1] if at + 1 < len(sheet.texts) else ""
        if is_piece or (matches and _CENTS.fullmatch(following) and amount_key(text)[-1] == "."):
            if not joined.isdisjoint(sheet.line(element, _LEVELS)):
                continue
            if whole := _whole(sheet, at, needs_more=bool(matches)):
                element, text = whole
                joined.add(element)
                matches = list(amount().finditer(text))
        for before, match, after in zip(
            [None, *matches], matches, [*matches[1:], None], strict=False
        ):
            start, stop = before.end() if before else 0, after.start() if after else None
            beside = text[start : match.start()], text[match.end() : stop]
            if (lower := _RANGE_START.search(beside[0])) and match["after"]:
                whole_range = beside[0][: lower.start()], beside[1]
                found.append(Amount(at, element, f"{lower[1]} {match['after']}", *whole_range))
            else:
                is_sure = (match["before"] or match["after"]) not in WORDLIKE_SIGNS
                found.append(Amount(at, element, match[0], *beside, has_currency=is_sure))
        if not matches and (bare := _BARE.fullmatch(text)):
            found.append(Amount(at, element, text, "", "", has_currency=any(bare.groups())))
        elif not matches and (odd := _AMONG_WORDS.fullmatch(text)):
            label, sign, number, unit = odd.groups("")
            is_named = sheet.names(element).endswith("price") and not _UNIT.match(unit)
            if is_named or (label and not (sign or unit)):
                found.append(Amount(at, element, number, label, "", has_currency=False))
    return found


def _whole(sheet: Sheet, at: int, *, needs_more: bool) -> tuple[Element, str] | None:
    """The smallest element around a piece that shows all of its amount."""
    piece, best = sheet.texts[at], None
    for element in sheet.line(sheet.parents[at], _LEVELS):
        pieces = list(islice(filter(str.strip, element.itertext()), _MOST_PIECES + 1))
        if len(pieces) > _MOST_PIECES:
            break
        if len(pieces) == 1:
            continue
        text = _with_decimal_mark(pieces) or visible_text(element)
        matches = [it[0] for it in amount().finditer(text)]
        if len(matches) > 1:
            break
        if matches and piece.strip("., ") in matches[0]:
            has_cents = bool(re.search(r"\d\D+\d\d\D*\Z|[⁰¹²³⁴-⁹]", matches[0]))
            if has_cents or not (best or needs_more):
                best = element, text
            if has_cents:
                break
    return best


def _with_decimal_mark(pieces: list[str]) -> str | None:
    """Where only a style sheet sets the cents apart from the units."""
    if found := _UNITS_AND_CENTS.fullmatch("|".join(map(str.strip, pieces))):
        before, units, cents, after = (it.strip("|") for it in found.groups())
        return f"{before}{units}{',' if '.' in units else '.'}{cents} {after}".strip()
    return None

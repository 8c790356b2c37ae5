"""Finds the amounts that a page shows, each with the words beside it."""

import re
from typing import NamedTuple

from pagebase.learn.extract.amounts import NUMERAL, WORDLIKE_SIGNS, amount
from pagebase.learn.extract.sheet import Sheet
from pagebase.learn.extract.split_amounts import joined
from pagebase.learn.extract.weights import Price
from pagebase.learn.page.reading import Element

_DIGIT = re.compile(r"\d")
# `R` for rand and a dash for no cents mark money only where the text says nothing else.
_BARE = re.compile(rf"(R(?= |.{{4}}))? ?{NUMERAL}([.,:][-–]+)?")
# After a label, or with a sign that we do not know, in an element that is named for a price.
_AMONG_WORDS = re.compile(
    rf"(\D{{2,20}}[:：] ?)?([^\W\d]{{1,3}}\.? ?)?((?=.{{3}}){NUMERAL}) ?([^\W\d]{{1,4}}\.?)?"
)
_UNIT = re.compile(r"(?:[kmc]?[gml]|x|oz|lbs?|pcs?|st[kü]\w*|шт|pts?)\b", re.IGNORECASE)
_RANGE_START = re.compile(rf"(?<![\w.,])({NUMERAL}) ?[-–] ?\Z")
_MOST_CHARS = 90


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
    found: list[Amount] = []
    taken = 0
    for at in texts:
        if at < taken or len(sheet.texts[at]) > _MOST_CHARS:
            continue
        if not _DIGIT.search(sheet.texts[at]):
            continue
        text, element, taken = joined(sheet, at, taken)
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

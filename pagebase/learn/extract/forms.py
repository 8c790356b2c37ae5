"""Checks that a text can be a value of its concept's type, and brings it into that type's form."""

import re

from pagebase.embedded.addresses import absolute
from pagebase.embedded.things import short_name
from pagebase.learn.extract.amounts import NUMERAL, PLAIN, amount, amount_key, currency_code
from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.extract.sheet import Sheet
from pagebase.learn.extract.weights import Shown
from pagebase.learn.extract.words import folded, folded_name, phrases
from pagebase.learn.vocabularies import Concept
from pagebase.query.language.library.words import month_numbers

_NOTHING = frozenset(("", "n a", "na", "null", "none", "undefined", "unknown", "false", "true"))
_ID = re.compile(r"[^\W_][\w./+-]*(?: (?=\S*\d|\S{1,3}\Z)[A-Z\d][A-Z\d./-]*(?![\w:])){0,3}")
_WORD_BEFORE_ID = re.compile(r"\A[^\W\d][^\W\dA-Z]+\.? ")
_ID_PREFIX = re.compile(r"\A[a-z]{3,6}:|\A#")
_ISO_DURATION = re.compile(
    r"P(?:0Y)?(?:0M)?(?:([\d.]+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:[\d.]+S)?)?", re.IGNORECASE
)
_DURATION = re.compile(r"(\d{1,5}(?:[.,]\d+)?) ?([^\W\d]*)")
_UNITS = (
    (re.compile(r"days?|tage?|jours?|d[ií]as?|giorn[oi]|дн\w+|день|天|日"), 1440),
    (
        re.compile(
            r"h|hrs?|hours?|std|stunden?|heures?|horas?|or[ae]|uur|t|tim\w*|godz\w*|ч\w*|小时|時間"
        ),
        60,
    ),
    (re.compile(r"m|mn|min\w*|мин\w*|分\w*|"), 1),
)
_DAYS = re.compile(
    r"(?<![\d:./-])(\d\d?)(?:\.|[a-z]{2})? ?[-–] ?\d\d?(?:\.|[a-z]{2})? ([^\W\d]{3,}\.?,? \d{4})"
)
_DAYS_AFTER_MONTH = re.compile(r"([^\W\d]{3,}\.? \d\d?)\w{0,2} ?[-–] ?\d\d?\w{0,2},? (\d{4})")
_UNTIL = re.compile(r" ?[–—] ?| (?:-|to|until|bis|au|al) ")
_YEAR = re.compile(r"\b20\d\d\b")
_MOST_ID_CHARS = 40
_MOST_HEADING_CHARS = 50
_MOST_MINUTES = 10_000_000
_MOST_NUMBER_CHARS = 30
_MOST_WORDS = 12


def in_form(sheet: Sheet, concept: Concept, found: Candidate) -> Candidate | None:
    if isinstance(found.value, list):
        # A line such as "For the sauce:" heads a group of items.
        items = [
            it for it in found.value if not (it.endswith(":") and len(it) < _MOST_HEADING_CHARS)
        ]
        return found._replace(value=_once(items)) if items else None
    text = found.value.strip()
    if concept.free and phrases(concept.free).fullmatch(folded(text)):
        text = "0"
    if folded(text) in _NOTHING and concept.kind != "currency":
        return None
    value = _formed(sheet, concept, text, found.origin)
    return found._replace(value=value) if value else None


def _once(items: list[str]) -> list[str]:
    """Pages repeat a whole list for phones and for print."""
    for size in (at for at, it in enumerate(items) if at > 1 and it == items[0]):
        if len(items) % size == 0 and items == items[:size] * (len(items) // size):
            return items[:size]
    return items


def _formed(sheet: Sheet, concept: Concept, text: str, origin: str) -> str | None:
    is_shown = origin in ("labelled", "named", "taught")
    if concept.choices:
        return _choice(concept, text)
    match concept.kind:
        case "link" | "image":
            address = None if " " in text and is_shown else absolute(text, sheet.base)
            return None if not address or address.startswith(("data:", "javascript:")) else address
        case "currency":
            return currency_code(text, sheet.countries)
        case "price" | "number":
            number = amount().search(text) or re.search(NUMERAL, text)
            if not number or len(number[0]) > _MOST_NUMBER_CHARS:
                return None
            if concept.kind == "price" and amount_key(number[0]) == "0.":
                return "0" if concept.free else None
            if PLAIN.fullmatch(text) and not is_shown:
                return text
            return (
                text if concept.kind == "number" and len(text) <= _MOST_NUMBER_CHARS else number[0]
            )
        case "minutes":
            return _minutes(text)
        case "id":
            return _id(concept, text, is_shown=is_shown, is_labelled=origin == "labelled")
        case "date":
            if any(it.lower().startswith("start") for it in concept.labels):
                text = _first_day(text)
            return text if re.search(r"\d", text) and len(text) <= Shown.MAX_VALUE_CHARS else None
        case "text" if is_shown:
            is_prose = len(text) > Shown.MAX_VALUE_CHARS or len(text.split()) > _MOST_WORDS
            is_number = origin == "named" and re.search(r"\d{5}", text) and " " not in text
            return None if is_prose or is_number else _without_avoided(concept, text)
        case "text":
            return None if re.fullmatch(r"https?://\S+|0", text) else text
    return text


def _first_day(text: str) -> str:
    """Of `12–14 June 2027` and its like. Another text stays as it is."""
    if found := _DAYS.search(text):
        return f"{found[1]} {found[2]}"
    if found := _DAYS_AFTER_MONTH.search(text):
        return f"{found[1]}, {found[2]}"
    first, second = [*_UNTIL.split(text, 1), ""][:2]
    if not (year := _YEAR.search(second)):
        return text
    if _YEAR.search(first):
        return first
    months = [
        next(filter(None, map(month_numbers().get, it.lower().replace(".", " ").split())), 0)
        for it in (first, second)
    ]
    return f"{first} {int(year[0]) - (months[0] > months[1])}" if all(months) else text


def _without_avoided(concept: Concept, text: str) -> str | None:
    """`Ann Lee` of `by Ann Lee`, where `by` is a label."""
    first, _, rest = text.partition(" ")
    if rest and not first[0].isdigit() and phrases(concept.labels).fullmatch(folded(first)):
        text = rest.lstrip(": ")
    return None if phrases(concept.avoid).match(folded(text)) else text


def _id(concept: Concept, text: str, *, is_shown: bool, is_labelled: bool) -> str | None:
    if "://" in text:
        return None
    text = _ID_PREFIX.sub("", text).strip()
    if is_shown:
        text = text if is_labelled else _WORD_BEFORE_ID.sub("", text)
        found = _ID.match(text)
        is_whole = bool(found and found[0] == text)
        text = found[0].rstrip("./-") if found else ""
        is_code = (text.isupper() and len(text) > 4) or (
            is_whole and is_labelled and ("-" in text or (text.isupper() and len(text) > 2))
        )
        if len(text) < 3 - (is_whole and is_labelled) or not (is_code or re.search(r"\d", text)):
            return None
    if concept.pattern and not concept.pattern.search(text):
        text = re.sub("[ -]", "", text)
        return text if concept.pattern.search(text) else None
    return text if len(text) <= _MOST_ID_CHARS and text.strip("0") else None


def _choice(concept: Concept, text: str) -> str | None:
    """The longest phrase wins, so that `not in stock` is not `in stock`."""
    name = folded_name(short_name(text) if " " not in text else text).replace(" ", "")
    words, best = folded(text), (0, "")
    if phrases(concept.avoid).match(words):
        return None
    for choice, own in concept.choices:
        if name == folded(choice).replace(" ", ""):
            return choice
        if found := phrases(own).search(words):
            best = max(best, (len(found[0]), choice))
    return best[1] or None


def _minutes(text: str) -> str | None:
    """Of `PT1H30M` or `1 hr 30 mins`. Several durations, parted by commas, add up."""
    total = 0.0
    for part in text.split(", "):
        if found := _ISO_DURATION.fullmatch(part):
            given = [it if it and PLAIN.fullmatch(it) else "0" for it in found.groups()]
            total += sum(float(it) * size for it, (_, size) in zip(given, _UNITS, strict=True))
        elif re.search(r"\d ?(?:[-–/:]|to) ?\d|[¼½¾]", part):
            return None
        else:
            for number, unit in _DURATION.findall(part.lower().removeprefix("pt")):
                size = next((size for units, size in _UNITS if units.fullmatch(unit)), None)
                if size is None:
                    return None
                total += float(number.replace(",", ".")) * size
    return str(round(total)) if 1 <= total < _MOST_MINUTES else None

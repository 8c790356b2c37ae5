"""Finds amounts of money and their currencies in text. `pb:number` reads their values."""

import re
import unicodedata
from functools import cache, lru_cache

from pagebase.query.language.library.words import currency_pattern

NUMERAL = r"(?:\d{1,3}(?:[.,'’ ]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}|\d+)(?!\d)(?: ?[.,] ?\d\d?(?!\d))?"
PLAIN = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_CENTS = r"(?:[.,]?[⁰¹²³⁴-⁹]{2}|\.? \d\d(?![\d%.,]| ?[^\W\d])|[.,:][-–]+)?"
_FRACTION = re.compile(r"(?<=\d)\D+(\d\d?)\D*\Z")
_OTHER_SIGNS = r"(?i:тг|тенге|б\.р|zl|eur|ron|kc|сум|ман|din|дин|ر\.س|د\.إ)|S/|৳|\bS?Fr(?=\.? \d)"

_CODES = {
    sign: code
    for code, signs in {
        "EUR": "€ euro euros eur евро", "GBP": "£", "RUB": "₽ руб рублей рубля рубль р",
        "INR": "₹", "JPY": "円", "CNY": "元 cn¥", "KRW": "₩ 원", "PLN": "zł zl", "CZK": "kč kc",
        "HUF": "ft", "RON": "lei", "BGN": "лв лева", "UAH": "₴ грн", "KZT": "₸ тг тенге",
        "TRY": "₺ tl", "ILS": "₪", "THB": "฿ บาท", "VND": "₫ đ vnđ", "PHP": "₱", "NGN": "₦",
        "IDR": "rp", "MYR": "rm", "BRL": "r$", "USD": "us$", "CAD": "ca$ c$ cdn$", "AUD": "a$ au$",
        "NZD": "nz$", "HKD": "hk$", "TWD": "nt$", "MXN": "mx$", "SGD": "s$", "BYN": "б.р",
    }.items()
    for sign in signs.split()
}  # fmt: skip
# Signs that several currencies share, by the country of the site.
_LOCAL_CODES = {
    "$": {
        "us": "USD", "ca": "CAD", "au": "AUD", "nz": "NZD", "mx": "MXN", "sg": "SGD", "hk": "HKD",
        "tw": "TWD", "ar": "ARS", "cl": "CLP", "co": "COP",
    },
    "kr": {"se": "SEK", "sv": "SEK", "no": "NOK", "nb": "NOK", "dk": "DKK", "da": "DKK"},
    "¥": {"jp": "JPY", "ja": "JPY", "cn": "CNY", "zh": "CNY"},
    "元": {"tw": "TWD", "hk": "HKD"},
    "rs": {"in": "INR", "pk": "PKR", "lk": "LKR", "np": "NPR"},
    "руб": {"by": "BYN"},
    "р": {"by": "BYN"},
    "lei": {"md": "MDL"},
}  # fmt: skip


@cache
def amount() -> re.Pattern[str]:
    """Its group `before` or `after` is the currency."""
    sign = rf"(?:[A-Z]{{1,3}} ?\$|{currency_pattern()}|{_OTHER_SIGNS})"
    letter = "[A-Za-zÀ-ӿ]"
    return re.compile(
        rf"(?=\D{{1,9}}\d)(?:(?<!{letter})|(?!{letter}))(?P<before>{sign})[.:]? ?{NUMERAL}{_CENTS}"
        rf"|(?<![\d.,])(?<![A-Za-z]){NUMERAL}{_CENTS} ?(?P<after>{sign})"
        rf"(?:(?!{letter})|(?<!{letter}))(?: ?(?:\d\d|[⁰¹²³⁴-⁹]{{2}})(?=\Z| ?\*))?"
    )


@lru_cache(4096)
def amount_key(text: str) -> str:
    """The same for `1.759,90 €` and `1759.9`. It serves to compare, and is never given out."""
    text = re.sub("[.,]?(?=[⁰¹²³⁴-⁹]{2})", ".", text)
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\.\d\d)0{2,}\Z", "", text))
    text = text if text.isascii() else re.sub(r"\d", lambda it: str(int(it[0])), text)
    cents = _FRACTION.search(text)
    whole = re.sub(r"\D", "", text[: cents.start()] if cents else text).lstrip("0")
    return f"{whole or 0}.{cents[1].rstrip('0') if cents else ''}"


def currency_code(text: str, countries: list[str]) -> str | None:
    """The ISO code of a sign, a code or an amount. `countries` are the site's, surest first."""
    found = amount().search(text)
    sign = (found["before"] or found["after"]) if found else text
    sign = unicodedata.normalize("NFKC", sign).replace(" ", "").rstrip(".").lower()
    local = _LOCAL_CODES.get(sign, {})
    if code := next((local[it] for it in countries if it in local), _CODES.get(sign)):
        return code
    code = "RUB" if sign == "rur" else sign.upper()
    return code if re.fullmatch("[A-Z]{3}", code) and re.match(currency_pattern(), code) else None

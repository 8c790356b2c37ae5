"""Finds amounts of money and their currencies in text. `pb:number` reads their values."""

import re
import unicodedata
from decimal import Decimal
from functools import cache, lru_cache

from pagebase.query.language.library.words import currency_pattern

NUMERAL = r"(?:\d{1,3}(?:[.,'’ ]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}|\d+)(?!\d)(?: ?[.,] ?\d\d?(?!\d))?"
PLAIN = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_CENTS = r"(?:[.,]?[⁰¹²³⁴-⁹]{2}|\.? \d\d(?![\d%.,]| ?[^\W\d])|[.,:][-–]+)?"
_FRACTION = re.compile(r"(?<=\d)\D+(\d\d?)\D*\Z")
_OTHER_SIGNS = (
    r"(?i:тг|тенге|б\.р|руб|грн|лв|zl|euro?|ron|lei|kr|kc|сум|ман|din|дин|dhs?)"
    r"""|NT|Tk|Gs|[KJB]D|DT|QR|S/|৳|₨|դր|ש["״]ח|\bS?Fr(?=\.? \d)"""
    r"|ر\.[سق]|د\.[إكت]|ج\.م|ريال|درهم|جنيه"
)
"""Signs and spellings that shops use, besides those that `pb:number` knows."""
WORDLIKE_SIGNS = frozenset(
    "ALL AMD Ar BD BOB CF CUP Db DT FC FG GEL KM Le MAD MK NT Nu PEN QR RF SOS TOP".split()  # noqa: SIM905
)
"""Beside a number, these are more often something else."""

_ONE_SEPARATOR = re.compile(r"[^\d$£€]*([1-9][0-9]{0,2})[.,]([0-9]{3})[^\d$£€⁰¹²³⁴-⁹万萬]*")
_CLEAR_NUMBER = re.compile(
    r"(?:\D*[^\d.,]|\D*[^\W\d]\.)?((?:[0-9]{1,3}(?: [0-9]{3})+|[0-9]+)(?:[.,][0-9]{2})?)"
    r"[^\d⁰¹²³⁴-⁹]*"
)
_MOST_SIGN_CHARS = 10
_LETTER = r"[^\W\d⁰¹²³⁴-⁹]"
_IN_THOUSANDTHS = frozenset(("BHD", "JOD", "KWD", "LYD", "OMR", "TND"))

_CODES = {
    sign: code
    for code, signs in {
        "EUR": "€ euro euros eur евро", "GBP": "£", "RUB": "₽ руб рублей рубля рубль р",
        "INR": "₹", "JPY": "円", "CNY": "元 cn¥", "KRW": "₩ 원", "PLN": "zł zl", "CZK": "kč kc",
        "HUF": "ft", "RON": "lei", "BGN": "лв лева", "UAH": "₴ грн", "KZT": "₸ тг тенге",
        "TRY": "₺ tl", "ILS": '₪ ש"ח ש״ח', "THB": "฿ บาท", "VND": "₫ đ vnđ", "PHP": "₱", "NGN": "₦",
        "IDR": "rp", "MYR": "rm", "BRL": "r$", "USD": "us$", "CAD": "ca$ c$ cdn$", "AUD": "a$ au$",
        "KWD": "kd د.ك", "BHD": "bd", "JOD": "jd", "TND": "dt د.ت", "SAR": "ر.س", "AED": "د.إ",
        "QAR": "qr ر.ق", "EGP": "ج.م", "BDT": "৳ tk", "PEN": "s/", "PYG": "gs", "AMD": "֏ դր",
        "NZD": "nz$", "HKD": "hk$", "TWD": "nt$ nt", "MXN": "mx$", "SGD": "s$", "BYN": "б.р",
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
def _sign() -> re.Pattern[str]:
    return re.compile(rf"(?:[A-Z]{{1,3}} ?\$|{currency_pattern()}|{_OTHER_SIGNS})")


def is_sign(text: str) -> bool:
    return bool(_sign().fullmatch(text.rstrip(".:")))


def starts_with_sign(text: str) -> bool:
    """One that no number follows."""
    found = amount().match(f"1 {text}")
    return bool(found and found["after"]) and not amount().match(text)


def ends_with_sign(text: str) -> bool:
    """One that follows no number."""
    found = amount().search(f"{text[-_MOST_SIGN_CHARS:]} 1")
    return bool(found and found["before"]) and not amount().search(text)


@cache
def amount() -> re.Pattern[str]:
    """Its group `before` or `after` is the currency."""
    sign = _sign().pattern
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


def with_three_digits(text: str) -> Decimal | None:
    """Of a price such as `1.299 kr`, whose one separator might be of either kind. Only dinars and
    rials have three decimals. Fuel may too, so `$`, `£` and `€` are left to `pb:number`."""
    if not (found := _ONE_SEPARATOR.fullmatch(text)):
        return None
    return Decimal(("." if currency_code(text, []) in _IN_THOUSANDTHS else "").join(found.groups()))


def for_reading(text: str) -> str:
    """A price as `pb:number` reads it best. Without its sign, it mostly needs no second engine."""
    if found := _CLEAR_NUMBER.fullmatch(text):
        return found[1].replace(" ", "")
    return re.sub(rf"(?<!{_LETTER})(?:{_OTHER_SIGNS})(?!{_LETTER}|\$)\.?", "¤", text)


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

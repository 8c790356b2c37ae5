"""Recognises amounts of money, and the names that people give to prices and ids."""

import re
from functools import cache

from pagebase.query.language.library.words import currency_pattern

_NUMBER = r"\d(?:[\d.,'’ ]*\d)?(?:[.,:/][-–]|[.,]?[⁰¹²³⁴-⁹]+)?"
# A dash for no cents needs no currency: 490:- or 12,-
_DASHED = r"\d(?:[\d. ]*\d)?[,:][-–](?!\w)"
_PRICE_WORDS = frozenset(
    """price cost amount fee msrp rrp preis prix precio prezzo preço preco prijs pris cena цена
    价格 価格""".split()  # noqa: SIM905
)
_ID_WORDS = frozenset(
    "id sku gtin ean upc isbn asin mpn uuid guid key code ref doi nr".split()  # noqa: SIM905
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_MOST_WORDS_BESIDE = 3


@cache
def _amount() -> re.Pattern[str]:
    sign = rf"(?:[A-Z]{{0,2}} ?\$|{currency_pattern()}\.?)"
    return re.compile(rf"(?<![^\W\d]){sign} ?{_NUMBER}|{_NUMBER} ?{sign}(?![^\W\d])|{_DASHED}")


def is_amount(text: str, *, in_words: bool = False) -> bool:
    """Whether it is a number with a currency. `in_words` allows `From $5 a month` too."""
    if not in_words:
        return bool(_amount().fullmatch(text))
    rest, count = _amount().subn("", text[:100])
    return count > 0 and len(rest.split()) <= _MOST_WORDS_BESIDE


def amounts_in(text: str) -> list[str]:
    return [each[0] for each in _amount().finditer(text)]


def is_in_amount(text: str, start: int, stop: int) -> bool:
    """Whether this part of the text belongs to a number with a currency."""
    found = _amount().finditer(text, max(0, start - 12), stop + 12)
    return any(each.start() <= start and stop <= each.end() for each in found)


def words_of(name: str) -> set[str]:
    """Of `list_price`, `listPrice` or `List price`."""
    return {word.casefold() for word in _WORD.findall(name)}


def names_a_price(name: str) -> bool:
    return bool(words_of(name) & _PRICE_WORDS)


def names_an_id(name: str) -> bool:
    return bool(words_of(name) & _ID_WORDS) and not names_a_price(name)

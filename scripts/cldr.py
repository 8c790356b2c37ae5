"""Writes the library's tables from Unicode's CLDR, as Babel ships it.

python -m scripts.cldr
"""

import re
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import babel
from babel import Locale, numbers
from babel.core import get_cldr_version, get_global
from babel.localedata import locale_identifiers

LIBRARY = Path(__file__).parents[1] / "pagebase/query/language/library/xquery/cldr"

# The locales whose words are read. Separators and the order of dates come from all locales.
_WORD_LOCALES = """af ar az be bg bn bs ca cs da de de_AT el en en_GB en_IN es es_MX et eu fa fi fil
    fr fr_CA gl he hi hr hu hy id is it ja ka kk ko lt lv mk ms nb nl no pl pt pt_PT ro ru sk sl sq
    sr sr_Latn sv ta th tr uk ur vi zh zh_Hant"""

# What pages write and CLDR lacks.
_MORE_MONTHS = {"de": {"maerz": 3, "mrz": 3}}
_MORE_SCALES = {
    "en": {"hundred": 2, "thousands": 3, "lakh": 5, "lakhs": 5, "lac": 5, "lacs": 5, "mn": 6}
    | {"millions": 6, "cr": 7, "crore": 7, "crores": 7, "bn": 9, "bln": 9, "billions": 9}
    | {"tn": 12, "trn": 12, "trillions": 12},
    "de": {"tsd": 3, "mill": 6},
    "es": {"millon": 6, "mdp": 6, "mdd": 6},
    "fr": {"mds": 9, "mio": 6, "mrd": 9},
    "ko": {"십": 1, "백": 2},
    "nb": {"mio": 6},
    "zh": {"十": 1, "百": 2, "千": 3},
}
_MORE_CURRENCIES = {
    "BGN": "лв лева",
    "CNY": "元 RMB",
    "EUR": "euro euros Euro евро",
    "INR": "Rs rupees",
    "IRR": "تومان",
    "JPY": "円",
    "KRW": "원",
    "RON": "lei Lei",
    "RUB": "р Р руб рубль рубля рублей",
    "THB": "บาท",
    "TRY": "TL",
    "UAH": "грн",
    "USD": "dollars US$",
    "VND": "đ VNĐ",
}
_MORE_RELATIVE = {"justnow": "0 day", "daybeforeyesterday": "-2 day", "dayaftertomorrow": "2 day"}
_MORE_ENGLISH_UNITS = {"secs": "second", "mins": "minute", "hrs": "hour", "yrs": "year"}
_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")

Entry = tuple[str, object, str]
"""A word, what it means, and in which language."""


def _word_locales() -> list[Locale]:
    return [Locale.parse(name) for name in _WORD_LOCALES.split()]


def _is_word(text: str) -> bool:
    return bool(text) and all(unicodedata.category(it)[0] in "LM" for it in text)


def _by_word(entries: Iterable[Entry]) -> dict[str, dict[str, str]]:
    """{"listopada": {"10": "hr", "11": "pl"}}"""
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for word, meaning, language in entries:
        found[word][str(meaning)].add(language)
    return {
        word: {meaning: " ".join(sorted(users)) for meaning, users in meanings.items()}
        for word, meanings in found.items()
    }


def _decimal_mark(locale: Locale) -> str:
    return "," if numbers.get_decimal_symbol(locale) == "," else "."


def _order(locale: Locale) -> str:
    pattern = re.sub("'.*?'", "", locale.date_formats["short"].pattern).lower()
    return "".join(dict.fromkeys(re.findall("[dmy]", pattern)))


def _locales() -> dict[str, str]:
    """A region is listed only where it differs from its language."""
    found: dict[str, str] = {}
    locales = [Locale.parse(name) for name in sorted(locale_identifiers()) if name != "root"]
    for locale in locales:
        if str(locale) == locale.language:
            found[locale.language] = _decimal_mark(locale) + _order(locale)
    found["en"] = "."  # Its order depends on the country.
    for locale in locales:
        if locale.territory and locale.language in found:
            usual, order = found[locale.language], _order(locale)
            # Where only the standard puts the year first, as in Canada, people use all orders.
            own = _decimal_mark(locale) + ("" if order == "ymd" != usual[1:] else order)
            if own != usual:
                found.setdefault(f"{locale.language}-{locale.territory.lower()}", own)
    aliases = get_global("language_aliases").items()
    return {old: found[new] for old, new in aliases if len(old) == 2 and new in found} | found


def _digits() -> str:
    """Zero to nine in each script but ASCII."""
    return "".join(filter(str.isdecimal, map(chr, range(128, 0x10000))))


def _scale_words() -> Iterator[Entry]:
    """A phrase such as "mil millones" is read word by word, so only single words are listed."""
    for locale in _word_locales():
        for by_plural in locale.compact_decimal_formats.values():
            for patterns in by_plural.values():
                for size, pattern in patterns.items():
                    word = re.sub(r"[0'.\u200f]|\bde\s", "", pattern.pattern).strip()
                    is_like_unit = word[:1].islower() and not word.islower()  # kM is no km.
                    if _is_word(word) and "0" in pattern.pattern and not is_like_unit:
                        power = len(size) - pattern.pattern.count("0")
                        yield word.lower() if len(word) > 1 else word, power, locale.language
    for language, words in _MORE_SCALES.items():
        yield from ((word, power, language) for word, power in words.items())


def _unit_symbols() -> str:
    """The scale words of few languages that are also units, in English or in their own."""

    @cache
    def symbols(language: str) -> set[str]:
        units = Locale.parse(language)._data["unit_patterns"].values()
        patterns = (it for unit in units for it in unit.get("short", {}).values())
        return {it.replace("{0}", "").strip(" .\xa0").lower() for it in patterns}

    def is_unit(word: str, languages: list[str]) -> bool:
        is_local = len(word) == 2 and any(word in symbols(it) for it in languages)
        return len(word) > 1 and len(languages) <= 3 and (is_local or word in symbols("en"))

    words = _by_word(_scale_words()).items()
    return " ".join(
        sorted(it for it, uses in words if is_unit(it, " ".join(uses.values()).split()))
    )


def _home_locales() -> dict[str, list[Locale]]:
    """For each currency in use, the main locale of each country that uses it."""
    homes = defaultdict(list)
    known = set(locale_identifiers())
    for territory, currencies in get_global("territory_currencies").items():
        likely = get_global("likely_subtags").get(f"und_{territory}", "en").split("_")[0]
        name = next(it for it in (f"{likely}_{territory}", likely, "en") if it in known)
        for code, _, end, is_tender in currencies:
            # Pages outlive a currency.
            if is_tender and (end is None or end[0] >= 2020):
                homes[code].append(Locale.parse(name))
    return homes


def _currencies() -> dict[str, str]:
    """For each sign and code: the separators that group its thousands, and its language if one."""
    homes, english = _home_locales(), Locale("en").currency_symbols
    codes_of: dict[str, set[str]] = defaultdict(set)
    for code, locales in homes.items():
        local = [it.currency_symbols.get(code, code) for it in locales]
        for symbol in (code, *local, *_MORE_CURRENCIES.get(code, "").split()):
            codes_of[symbol.strip(".\u200f")].add(code)
    # Many countries write $ or £. Abroad, it means one of them.
    codes_of |= {sign: {code} for code, sign in english.items() if code in homes and sign != "¥"}
    found = {}
    for symbol, codes in codes_of.items():
        letters = "".join(it for it in symbol if unicodedata.category(it) != "Sc")
        if not symbol or (letters and not _is_word(letters)) or re.fullmatch("[A-Za-z]", symbol):
            continue
        locales = [locale for code in codes for locale in homes[code]]
        marks = [_decimal_mark(locale) for locale in locales]
        usual = [mark for mark in ".," if marks.count(mark) >= 0.7 * len(marks)]
        decimals = max(map(numbers.get_currency_precision, codes))
        grouping = {0: ".,", 3: ""}.get(decimals, ".,".replace(usual[0], "") if usual else "")
        languages = {locale.language for locale in locales}
        found[symbol] = grouping + (languages.pop() if len(languages) == 1 else "")
    return found


def _spellings(name: str) -> set[str]:
    """With and without accents, which only alphabets up to Cyrillic can drop."""
    name = name.lower().replace(".", "").removeprefix("de ").removeprefix("d’")
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)).replace("ı", "i")
    return {it for it in (name, unicodedata.normalize("NFC", bare)) if _is_word(it)}


def _month_prefix(locale: Locale) -> str:
    """Hebrew joins "in" to the name."""
    return "".join(re.findall(r" ([^\W\dA-Za-z]+)MMM", locale.date_formats["long"].pattern))


def _months() -> dict[str, dict[str, str]]:
    """Each name, and its first three or four letters where they fit one month only."""
    names: list[Entry] = [
        (spelling, month, locale.language)
        for locale in _word_locales()
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for month, name in locale.months[context][width].items()
        for spelling in _spellings(name) | _spellings(_month_prefix(locale) + name)
        if len(spelling) > 2 or locale.language in ("bn", "hi", "ta", "th")
    ]
    for language, words in _MORE_MONTHS.items():
        names += [(word, month, language) for word, month in words.items()]
    starts = _by_word(
        (name[:length], month, language)
        for name, month, language in names
        for length in (3, 4)
        if name < "\u0500"
    )
    return {word: it for word, it in starts.items() if len(it) == 1} | _by_word(names)


def _relative_times() -> Iterator[Entry]:
    """Without spaces and points: `#daysago` is `-# day`, and `yesterday` is `-1 day`."""

    def key(pattern: str) -> str:
        return "".join(
            it for it in pattern.lower().replace("{0}", "#") if it == "#" or _is_word(it)
        )

    for locale in _word_locales():
        fields = locale._data["date_fields"]  # Babel formats with these, but does not list them.
        for days, word in fields["day"].get("relative", {}).items():
            yield key(word), f"{days} day", locale.language
        for unit in _UNITS:
            for width in ("", "-short", "-narrow" * (locale.language == "en")):
                for tense, sign in (("past", "-"), ("future", "")):
                    for pattern in fields.get(unit + width, {}).get(tense, {}).values():
                        # "-3 d" says too little, and a dual such as Arabic's has no number.
                        if "{0}" in pattern and not re.search(r"[+\-−]\{", pattern):
                            yield key(pattern), f"{sign}# {unit}", locale.language
    yield from ((word, meaning, "en") for word, meaning in _MORE_RELATIVE.items())
    yield from ((f"#{word}ago", f"-# {unit}", "en") for word, unit in _MORE_ENGLISH_UNITS.items())


def _dotted_day_languages() -> str:
    dotted = (it for it in _word_locales() if "d." in it.date_formats["long"].pattern)
    return " ".join(sorted({locale.language for locale in dotted}))


def _table(table: Mapping[str, Any]) -> str:
    """Lines of `meaning = words;` or `meaning = languages = words;`, for pb:word-table."""
    groups = defaultdict(list)
    for word, entry in sorted(table.items()):
        for heading in [entry] if isinstance(entry, str) else map(" = ".join, entry.items()):
            groups[heading].append(word)
    text = " ".join(f"{heading} = {' '.join(words)};" for heading, words in sorted(groups.items()))
    return "\n" + textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False)


def _module(tables: Mapping[str, tuple[str, Any]]) -> str:
    """A table is one string, which costs little to compile."""
    parts = [
        'module namespace pb = "urn:pagebase:functions";',
        f"(: Written by `python -m scripts.cldr` from CLDR {get_cldr_version()}. Do not edit.\n"
        "   Copyright © Unicode, Inc., under the licence in licence.txt. :)",
    ]
    for name, (comment, table) in tables.items():
        text = table if isinstance(table, str) else _table(table)
        parts.append(f'(: {comment} :)\ndeclare %private variable $pb:{name} := "{text}";')
    return "\n\n".join(parts) + "\n"


def files() -> dict[str, str]:
    """The text of each file, by its name in the library."""
    licence = Path(babel.__file__).with_name("locale-data") / "LICENSE.unicode"
    locales = {
        "locales": ("The decimal mark, and the order of day, month and year.", _locales()),
        "digits": ("Zero to nine in each script but ASCII.", _digits()),
    }
    amounts = {
        "scale-words": ("Powers of ten, each with its languages.", _by_word(_scale_words())),
        "unit-symbols": ("Scale words that are units too.", _unit_symbols()),
        "currencies": ("The separators that group thousands, and the language.", _currencies()),
    }
    dates = {
        "months": ("Numbers of months, each with its languages.", _months()),
        "dotted-day-languages": ('These write "5. März".', _dotted_day_languages()),
        "relative-times": ("# stands for the number.", _by_word(_relative_times())),
    }
    return {
        "locales.xqm": _module(locales),
        "numbers.xqm": _module(amounts),
        "dates.xqm": _module(dates),
        "licence.txt": licence.read_text("utf-8"),
    }


if __name__ == "__main__":
    for name, text in files().items():
        (LIBRARY / name).write_text(text, "utf-8")

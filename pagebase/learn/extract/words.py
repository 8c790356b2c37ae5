"""Compares a vocabulary's phrases with a page's texts and names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_ASCII_WORDS = bytes(
    ord(chr(it).lower() if it < 128 and chr(it).isalnum() else " ") for it in range(256)
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=\d)")
# Scripts that put no space between words.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_TOKEN = re.compile(f"[{_UNSPACED}]|[^ {_UNSPACED}]+")


def folded(text: str) -> str:
    """Its words with a space between them, whatever their case, accents and width."""
    if text.isascii():
        return " ".join(text.encode().translate(_ASCII_WORDS).decode().split())
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return " ".join(_WORD.findall(text.casefold()))


@lru_cache(20_000)
def folded_name(name: str) -> str:
    """`product old price` for `productCard__oldPrice` and its like."""
    return folded(_HUMP.sub(" ", name))


@lru_cache(256)
def _tokens(text: str) -> frozenset[str]:
    return frozenset(_TOKEN.findall(folded(text)))


def similarity(one: str, other: str) -> float:
    """From 0 to 1. A name that is part of a longer one comes close to 1."""
    words, others = _tokens(one), _tokens(other)
    if not (shared := len(words & others)):
        return 0
    return (shared / len(words) + shared / len(others)) / 2


class Phrases:
    """Finds phrases as whole words in folded text. One that ends in `*` may go on."""

    def __init__(self, phrases: Iterable[str]) -> None:
        forms = {folded_name(it) + "*" * it.endswith("*") for it in phrases if folded(it)}
        forms |= {form.replace(" ", "") for form in forms}
        self._forms = sorted(forms, key=lambda form: (-len(form), form))
        self._any = _pattern(self._forms)
        self.match, self.fullmatch = self._any.match, self._any.fullmatch
        self.in_name = lru_cache(20_000)(lambda name: bool(self.search(name)))

    @cached_property
    def _ascii(self) -> re.Pattern[str]:
        return _pattern(filter(str.isascii, self._forms))

    def search(self, words: str) -> re.Match[str] | None:
        return (self._ascii if words.isascii() else self._any).search(words)


def _pattern(forms: Iterable[str]) -> re.Pattern[str]:
    """Grouped by their first letters, so that few are tried at each word."""
    spaced, unspaced = defaultdict(list), []
    for form in (it.replace("*", r"\w*") for it in forms):
        if _HAS_UNSPACED.search(form):
            unspaced.append(form)
        else:
            spaced[form[0]].append(form[1:])
    words = "|".join(f"{first}(?:{'|'.join(rests)})" for first, rests in spaced.items())
    return re.compile("|".join([rf"\b(?:{words or '(?!)'})\b", *unspaced]))


@cache
def naming(labels: tuple[str, ...]) -> Phrases:
    """The labels that also count in a class or an id. One that ends in a colon does not."""
    return phrases(tuple(it for it in labels if not it.endswith(":")))


@cache
def phrases(texts: tuple[str, ...]) -> Phrases:
    return Phrases(texts)

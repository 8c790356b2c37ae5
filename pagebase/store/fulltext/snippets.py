"""Picks the passage of a page that shows the most terms of a search."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, takewhile
from operator import eq

from pagebase.store.fulltext.part import PageText
from pagebase.store.fulltext.syntax import Term
from pagebase.store.fulltext.words import (
    PAUSE_WORD,
    SIGN_WORDS,
    UNSPACED,
    analyzer,
    folded_in_place,
    prepared,
)

_LENGTH = 200
_LEAD = 50
_LONGEST_WORD = 20
_MOST_TERMS = 12
_MOST_PLACES = 20
_FIRST_LOOK = 4000
_TWO_SPACED_LETTERS = re.compile(rf"(?:(?!{UNSPACED})[^\W_]){{2}}")
_LETTERS = re.compile(r"[^\W_]*")


def snippet(page: PageText, terms: Iterable[Term]) -> str:
    """Plain text. It is the page's opening if only the title matches."""
    text, wanted = page.text, list(islice(dict.fromkeys(terms), _MOST_TERMS))
    shown, place = _best_place(text[:_FIRST_LOOK], wanted, page.stemmer)
    if shown < len(wanted) and len(text) > _FIRST_LOOK:
        place = _best_place(text, wanted, page.stemmer)[1]
    start = max(min(place - _LEAD, len(text) - _LENGTH), 0)
    stop = start + _LENGTH
    if start:
        start = text.find(" ", start - 1, start + _LONGEST_WORD) + 1 or start
    if stop < len(text):
        stop = text.rfind(" ", stop - _LONGEST_WORD, stop + 1) + 1 or stop
    return "…" * (start > 0) + text[start:stop].strip() + "…" * (stop < len(text))


def _best_place(text: str, terms: list[Term], stemmer: str) -> tuple[int, int]:
    """How many of the terms one passage can show, and where the first such passage starts."""
    folded, most = folded_in_place(text), _MOST_PLACES if len(terms) > 1 else 1
    found = sorted(
        (place, number)
        for number, term in enumerate(terms)
        for place in islice(_places(term, text, folded, stemmer), most)
    )
    best, reach = (0, 0), _LENGTH - _LEAD - 2 * _LONGEST_WORD
    for first, (start, _) in enumerate(found):
        shown = len({number for place, number in found[first:] if place <= start + reach})
        if shown > best[0]:
            best = shown, start
        if shown == len(terms):
            break
    return best


def _places(term: Term, text: str, folded: str, stemmer: str) -> Iterator[int]:
    pattern, stem = _pattern_and_stem(term, stemmer)
    for found in pattern.finditer(folded):
        start, stop = found.span()
        if _is_within_word(folded, start):
            continue
        if not stem:
            if term.is_prefix or not _is_within_word(folded, stop):
                yield start
        elif letters := _LETTERS.match(folded, start, start + 3 * _LONGEST_WORD):
            if term.words[0] == letters[0] or stem == _stem(text[start : letters.end()], stemmer):
                yield start


@lru_cache(64)
def _pattern_and_stem(term: Term, stemmer: str) -> tuple[re.Pattern[str], str]:
    stem = _stem(term.to_stem or "", stemmer) if len(term.words) == 1 else ""
    words = [_shared_start(term.words[0], stem)] if stem else term.words
    signs = (re.escape(SIGN_WORDS.get(word, word)) for word in words if word != PAUSE_WORD)
    # ß is folded to one letter here, and to two in the index.
    return re.compile(r"[\W_]*".join(signs).replace("ss", "ss?")), stem


@lru_cache(4096)
def _stem(word: str, stemmer: str) -> str:
    return next(iter(analyzer(stemmer).analyze(prepared(word))), "")


def _shared_start(word: str, stem: str) -> str:
    """What the word's other forms are likely to begin with."""
    shared = sum(takewhile(bool, map(eq, word, stem)))
    return word[: max(shared - 1, min(shared, 3), 1)]


def _is_within_word(text: str, place: int) -> bool:
    return place > 0 and bool(_TWO_SPACED_LETTERS.match(text, place - 1))

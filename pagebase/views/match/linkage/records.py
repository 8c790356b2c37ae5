"""The records to link: rows that are spelled alike count once."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from pagebase.arrays import Ints, Mask
from pagebase.views.match.linkage import spelling
from pagebase.views.match.linkage.terms import Terms, grams, listed
from pagebase.views.match.linkage.variants import variants

_T = TypeVar("_T")
_COMMON_SHARE, _COMMON_COUNT = 0.1, 8


@dataclass
class Field:
    """A column. The lists are by distinct text, and `codes` says which one each record has."""

    codes: Ints
    written: list[list[str]]
    words: list[list[str]]
    """Those written, with variants in their standard spelling, as in the two below."""
    joined: list[str]
    mains: list[str]
    """Without spaces, and without a last remark in brackets."""
    identifiers: list[str]
    are_capitals: list[bool]

    @cached_property
    def common_words(self) -> set[str]:
        counts = Counter(word for words in self.words for word in set(words))
        least = max(_COMMON_SHARE * len(self.words), _COMMON_COUNT)
        return {word for word, count in counts.items() if count >= least}

    @property
    def is_filled(self) -> Mask:
        return np.array(list(map(bool, self.joined)), np.bool_)[self.codes]


@dataclass
class Records:
    """`of_row` gives each row's record, or -1 if it is blank, and `rows` each record's first row.

    `sources` numbers each record's view, and ascends. `spellings` is the same for records of
    different views that are spelled alike.
    """

    of_row: Ints
    rows: Ints
    sources: Ints
    spellings: Ints
    fields: list[Field]

    @staticmethod
    def of(columns: Sequence[Sequence[str]], sources: Ints) -> "Records":
        fields, spellings = zip(*(_field(each, sources) for each in columns), strict=True)
        filled = np.flatnonzero(np.any([field.is_filled for field in fields], axis=0))
        whole = np.zeros(len(sources), np.int64)
        for own in spellings:
            whole = np.unique(whole * len(sources) + own, return_inverse=True)[1]
        keys = (sources * len(sources) + whole)[filled]
        _, firsts, alike = np.unique(keys, return_index=True, return_inverse=True)
        of_row = np.full(len(sources), -1)
        of_row[filled] = firsts.argsort().argsort()[alike]
        rows = filled[np.sort(firsts)]
        for field in fields:
            field.codes = field.codes[rows]
        return Records(of_row, rows, sources[rows], whole[rows], list(fields))

    def __len__(self) -> int:
        return len(self.rows)

    def terms(self, lists: Callable[[Field], list[list[str]]]) -> Terms:
        numbering: dict[str, int] = {}
        found = (listed(lists(field), numbering) for field in self.fields)
        return Terms.of(found, [field.codes for field in self.fields])

    def grams(self, size: int) -> Terms:
        found = (grams(field.joined, size) for field in self.fields)
        return Terms.of(found, [field.codes for field in self.fields])


def numbered(values: Sequence[_T]) -> tuple[Ints, list[_T]]:
    """A code for each value, and the distinct values."""
    numbering: dict[_T, int] = {}
    codes = [numbering.setdefault(value, len(numbering)) for value in values]
    return np.array(codes, np.int64), list(numbering)


def _field(column: Sequence[str], sources: Ints) -> tuple[Field, Ints]:
    """With a code for each row that is the same where the words are."""
    codes, whole = numbered(column)
    texts = [text[: spelling.MOST_CHARACTERS] for text in whole]
    chunked = list(map(spelling.chunks, texts))
    # One object for each word, however often it occurs.
    known: dict[str, str] = {}
    written = [[known.setdefault(it, it) for it in spelling.words(each)] for each in chunked]
    in_views = (np.unique(codes[sources == view]).tolist() for view in np.unique(sources))
    standard = variants([map(written.__getitem__, own) for own in in_views])
    words, joined = written.copy(), list(map(spelling.joined, chunked))
    for at, own in enumerate(written):
        if not standard.keys().isdisjoint(own):
            words[at] = _respelled(own, standard)
            joined[at] = " ".join(_respelled(joined[at].split(), standard))
    mains = [
        "".join(_respelled(spelling.main_words(text), standard) if ")" in text else own)
        for text, own in zip(texts, words, strict=True)
    ]
    rests = (text[spelling.MOST_CHARACTERS :] for text in whole)
    spellings = numbered(list(zip(chunked, rests, strict=True)))[0]
    identifiers = list(map(spelling.identifier, texts, chunked))
    are_capitals = [text.partition(" ")[0].isupper() for text in texts]
    return Field(codes, written, words, joined, mains, identifiers, are_capitals), spellings[codes]


def _respelled(words: list[str], standard: dict[str, list[str]]) -> list[str]:
    return [part for word in words for part in standard.get(word, (word,))]

"""One tantivy index of some versions. It is written once and never changed.

tantivy scores by the statistics of one index, which would make a rank depend on what else the part
happens to hold. So a part gives only how often a term occurs in each page. tantivy's Python API
has no postings, so that count is solved from its BM25 score:

    score = weight * count / (count + norm)

`weight` follows from the term's document frequency. Each page's `norm` is measured once, with a
marker word that every field holds exactly once.
"""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from tantivy import Document, Index, Query, Schema, SchemaBuilder, Searcher

from pagebase.store.fulltext import spellings
from pagebase.store.fulltext.spellings import completions_of, spellings_of
from pagebase.store.fulltext.syntax import Term
from pagebase.store.fulltext.words import (
    NO_STEMMER,
    STEMMERS,
    analyzer,
    joined_at_apostrophes,
    prepared,
    spelling_analyzer,
)
from pagebase.threads import CORES

Floats: TypeAlias = NDArray[np.float64]
Slots: TypeAlias = NDArray[np.int64]

FIELDS = ("title", "text")
K1, B = 1.2, 0.75
"""BM25's constants, as tantivy has them."""

_MARKER = "\uf900"  # No prepared text has this letter.
_WORDS = "words"
_LONGEST_WORD = 1000
_MOST_THREADS = 4
_BYTES_PER_THREAD = 64_000_000
_SHORTEST_COUNTED_PREFIX = 3
_LAST_WORDS = 12
_FEW_PHRASES = 4


class PageText(NamedTuple):
    title: str
    text: str
    stemmer: str


class Counts(NamedTuple):
    field: str
    slots: Slots
    counts: Floats


class Part:
    """`columns` have an entry for each slot: its `version`, the `digest` and `size` of that, and
    for each field its length in words and its norm."""

    def __init__(self, searcher: Searcher, columns: Mapping[str, NDArray[Any]]) -> None:
        self._searcher = searcher
        self.columns = columns
        self.versions: Slots = columns["version"]
        self._stemmer_codes = sorted(set(columns["stemmer"].tolist()))

    def page(self, slot: int) -> PageText:
        query = Query.term_query(_schema(), "slot", slot)
        [(_, address)] = self._searcher.search(query, 1, count=False).hits
        title, text = (each.decode() for each in self._searcher.doc(address)["stored"])
        return PageText(title, text, STEMMERS[self.columns["stemmer"][slot]])

    def counts(self, term: Term) -> Iterator[Counts]:
        """How often the term occurs. Counts for the same field and slot are to be added up."""
        *head, last = term.words
        if term.is_prefix:
            endings = completions_of(self._searcher, FIELDS, last)
        else:
            endings = spellings_of(self._searcher, NO_STEMMER, last)
        if term.is_prefix and not head and len(last) < _SHORTEST_COUNTED_PREFIX:
            for field in FIELDS:
                slots = _hits(self._searcher, Query.term_set_query(_schema(), field, endings))[0]
                yield Counts(field, slots, np.ones(len(slots)))
            return
        choices = [*(spellings_of(self._searcher, NO_STEMMER, word) for word in head), endings]
        for field in FIELDS:
            for phrase in self._phrases(choices, field):
                yield from self._counts(phrase, field)
        for form, is_meant in self._other_forms(term, () if head else endings).items():
            for field in FIELDS:
                for _, slots, counts in self._counts([form], field):
                    yield Counts(field, slots, counts * is_meant[self.columns["stemmer"][slots]])

    def _other_forms(self, term: Term, known: Sequence[str]) -> dict[str, NDArray[np.bool_]]:
        """The spellings that share the term's stem, each with the stemmers for which it does."""
        forms: dict[str, NDArray[np.bool_]] = {}
        if word := term.to_stem:
            for code in self._stemmer_codes:
                [stem] = analyzer(STEMMERS[code]).analyze(word)
                for form in spellings_of(self._searcher, STEMMERS[code], stem):
                    if form not in known:
                        forms.setdefault(form, np.zeros(len(STEMMERS), np.bool_))[code] = True
        return forms

    def _phrases(self, choices: Sequence[Sequence[str]], field: str) -> list[list[str]]:
        """Each way to spell the words. Beginnings that no page has are dropped as they multiply."""

        def occurs(words: list[str]) -> bool:
            return bool(self._searcher.search(_query(words, field), 1).hits)

        phrases: list[list[str]] = [[]]
        for spelled in choices:
            words = [word for word in spelled if self._searcher.doc_freq(field, word)]
            if len(phrases) > 1 and len(words) > 1:
                # Their last words mostly decide, at a cost that does not grow with the phrase.
                phrases = [it for it in phrases if occurs(it[-_LAST_WORDS:])]
                if len(phrases) > _FEW_PHRASES:
                    phrases = list(filter(occurs, phrases))
            phrases = [[*phrase, word] for phrase in phrases for word in words]
        return phrases

    def _counts(self, words: Sequence[str], field: str) -> Iterator[Counts]:
        frequencies = [self._searcher.doc_freq(field, word) for word in words]
        if all(frequencies):
            slots, scores = _hits(self._searcher, _query(words, field), min(frequencies))
            weight = _weight(frequencies, self._searcher.num_docs)
            odds = scores / np.maximum(weight - scores, weight * 1e-9)
            yield Counts(field, slots, np.rint(odds * self.columns[f"{field}_norm"][slots]))


def build_part(
    pages: Iterable[PageText], columns: Mapping[str, NDArray[Any]], folder: Path | None
) -> Part:
    """In memory, if there is no folder. `columns` has each page's version, digest and size."""
    index = Index(_schema(), str(folder) if folder else None)
    index.config_reader("manual")
    index.register_tokenizer(_WORDS, spelling_analyzer())
    threads = min(CORES, _MOST_THREADS, len(columns["version"]) // 100 + 1)
    writer = index.writer(threads * _BYTES_PER_THREAD, threads)
    stemmers = []
    try:
        for slot, page in enumerate(pages):
            writer.add_document(_document(slot, page))
            stemmers.append(STEMMERS.index(page.stemmer))
        writer.commit()
        index.reload()
        writer.add_document(_spellings(index.searcher(), set(stemmers)))
        writer.commit()
    finally:
        writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()
    measured: dict[str, NDArray[Any]] = {"stemmer": np.array(stemmers, np.uint8)}
    for field in FIELDS:
        measured[f"{field}_norm"], measured[field] = _norms_and_lengths(searcher, field)
    return Part(searcher, {**columns, **measured})


def open_part(folder: Path, columns: Mapping[str, NDArray[Any]]) -> Part:
    """Its files are mapped, so it outlives them."""
    index = Index.open(str(folder))
    index.config_reader("manual")
    return Part(index.searcher(), columns)


@cache
def _schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_integer_field("slot", indexed=True, fast=True)
    builder.add_integer_field("stemmer", indexed=True)
    builder.add_bytes_field("stored", stored=True)
    for field in FIELDS:
        builder.add_text_field(field, tokenizer_name=_WORDS)
    builder.add_text_field(spellings.FIELD, tokenizer_name="whitespace", index_option="basic")
    return builder.build()


def _document(slot: int, page: PageText) -> Document:
    document = Document()
    document.add_integer("slot", slot)
    document.add_integer("stemmer", STEMMERS.index(page.stemmer))
    for field, original in zip(FIELDS, (page.title, page.text), strict=True):
        document.add_bytes("stored", original.encode())
        text = prepared(original)
        # No phrase runs from one value into the next.
        for value in (text, _MARKER, *joined_at_apostrophes(text)):
            document.add_text(field, value)
    return document


def _spellings(searcher: Searcher, stemmer_codes: set[int]) -> Document:
    def words_in(pages: Query | None) -> set[str]:
        terms = (searcher.terms_with_prefix(field, "", pages) for field in FIELDS)
        return {word for word, count in chain(*terms) if count and len(word) <= _LONGEST_WORD}

    document, words = Document(), words_in(None)
    document.add_text(spellings.FIELD, spellings.entries(NO_STEMMER, words))
    for code in stemmer_codes:
        if len(stemmer_codes) > 1:
            words = words_in(Query.term_query(_schema(), "stemmer", code))
        document.add_text(spellings.FIELD, spellings.entries(STEMMERS[code], words))
    return document


def _query(words: Sequence[str], field: str) -> Query:
    if len(words) > 1:
        return Query.phrase_query(_schema(), field, list(words))
    return Query.term_query(_schema(), field, "".join(words), "freq")


def _hits(searcher: Searcher, query: Query, most: int | None = None) -> tuple[Slots, Floats]:
    hits = searcher.search(query, most or searcher.num_docs, count=False).hits
    slots = searcher.fast_field_values("slot", [address for _, address in hits])
    return np.array(slots, np.int64), np.array([score for score, _ in hits])


def _weight(frequencies: Sequence[int], pages: int) -> float:
    """In single precision, as tantivy computes it."""
    half = np.float32(0.5)
    odds = ((pages - holders + half) / (holders + half) for holders in frequencies)
    return sum(math.log(1 + each) for each in odds) * (K1 + 1)


def _norms_and_lengths(searcher: Searcher, field: str) -> tuple[Floats, Floats]:
    """By slot. tantivy rounds a length in words down by up to an eighth, alike in every index."""
    marker = _query([_MARKER], field)
    slots, scores = _hits(searcher, marker)
    norms = _weight([len(slots)], searcher.num_docs) / scores[slots.argsort()] - 1
    [(_, first)] = searcher.search(marker, 1).hits
    average = next(_explained(json.loads(marker.explain(searcher, first).to_json()), "avgdl"))
    return norms, np.rint((norms / K1 - 1 + B) / B * average)


def _explained(explanation: Mapping[str, Any], name: str) -> Iterator[float]:
    if explanation["description"].startswith(name):
        yield explanation["value"]
    for detail in explanation.get("details", ()):
        yield from _explained(detail, name)

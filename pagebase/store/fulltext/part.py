"""One tantivy index of some versions. It is written once and never changed.

A page's title and its text are each indexed twice:

    title, text                  the folded words, with their positions, for phrases and prefixes
    title_german, text_german    their stems, in the fields of the page's language

tantivy scores by the statistics of one index, which would make a rank depend on what else the part
happens to hold. So a part gives only how often a term occurs in each page. tantivy's Python API
has no postings, so that count is solved from its BM25 score:

    score = weight * count / (count + norm)

`weight` follows from the term's document frequency. Each page's `norm` is measured once, with a
marker word that every field holds exactly once.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from tantivy import Document, Index, Occur, Query, Schema, SchemaBuilder, Searcher

from pagebase.store.fulltext.syntax import Term
from pagebase.store.fulltext.words import (
    STEMMERS,
    analyzer,
    joined_at_apostrophes,
    prepared,
)
from pagebase.threads import CORES

Floats: TypeAlias = NDArray[np.float64]
Slots: TypeAlias = NDArray[np.int64]

FIELDS = ("title", "text")
K1, B = 1.2, 0.75
"""BM25's constants, as tantivy has them."""

_MARKER = "\uf900"  # No prepared text has this letter, and no stemmer changes it.
_WORDS = "words"
_MOST_THREADS = 4
_BYTES_PER_THREAD = 64_000_000
_SHORTEST_COUNTED_PREFIX = 3


class PageText(NamedTuple):
    title: str
    text: str
    stemmer: str


class Part:
    """`columns` have an entry for each slot: its `version`, the `digest` and `size` of that, and
    for each field its length in words and its norms."""

    def __init__(self, searcher: Searcher, columns: Mapping[str, NDArray[Any]]) -> None:
        self._searcher = searcher
        self.columns = columns
        self.versions: Slots = columns["version"]
        self._stemmers = [STEMMERS[code] for code in sorted(set(columns["stemmer"].tolist()))]

    def page(self, slot: int) -> PageText:
        query = Query.term_query(_schema(), "slot", slot)
        [(_, address)] = self._searcher.search(query, 1, count=False).hits
        title, text = (each.decode() for each in self._searcher.doc(address)["stored"])
        return PageText(title, text, STEMMERS[self.columns["stemmer"][slot]])

    def counts(self, term: Term, field: str) -> Iterator[tuple[Slots, Floats]]:
        """Slots, and how often the term occurs in each. A slot's counts are to be added up."""
        *head, last = term.words
        if term.is_prefix and not head and len(last) < _SHORTEST_COUNTED_PREFIX:
            slots = _hits(self._searcher, Query.regex_query(_schema(), field, f"{last}.*"))[0]
            yield slots, np.ones(len(slots))
        elif term.is_prefix:
            for word, _ in self._searcher.terms_with_prefix(field, last):
                yield from self._counts([*head, word], field, field)
        else:
            stemmed = []
            if word_to_stem := term.to_stem:
                for stemmer in self._stemmers:
                    stems, name = analyzer(stemmer).analyze(word_to_stem), f"{field}_{stemmer}"
                    yield from self._counts(stems, name, f"{field}_stems")
                    stemmed.append(_query(stems, name))
            # A word typed without its accents may have another stem than the page's.
            yield from self._counts(term.words, field, field, unless=stemmed)

    def _counts(
        self, words: Sequence[str], field: str, norms: str, unless: Sequence[Query] = ()
    ) -> Iterator[tuple[Slots, Floats]]:
        frequencies = [self._searcher.doc_freq(field, word) for word in words]
        if not words or not all(frequencies):
            return
        query = _query(words, field)
        if unless:
            others = ((Occur.MustNot, each) for each in unless)
            query = Query.boolean_query([(Occur.Must, query), *others])
        slots, scores = _hits(self._searcher, query, min(frequencies))
        if len(slots):
            weight = _weight(frequencies, len(self.versions))
            rest = np.maximum(weight - scores, weight * 1e-9)
            yield slots, np.rint(self.columns[f"{norms}_norm"][slots] * scores / rest)


def build_part(
    pages: Iterable[PageText], columns: Mapping[str, NDArray[Any]], folder: Path | None
) -> Part:
    """In memory, if there is no folder. `columns` has each page's version, digest and size."""
    index = Index(_schema(), folder and str(folder))
    index.config_reader("manual")
    index.register_tokenizer(_WORDS, analyzer())
    for stemmer in STEMMERS:
        index.register_tokenizer(stemmer, analyzer(stemmer))
    threads = min(CORES, _MOST_THREADS, len(columns["version"]) // 100 + 1)
    writer = index.writer(threads * _BYTES_PER_THREAD, threads)
    stemmers = []
    try:
        for slot, page in enumerate(pages):
            writer.add_document(_document(slot, page))
            stemmers.append(STEMMERS.index(page.stemmer))
        writer.commit()
    finally:
        writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()
    measured: dict[str, NDArray[Any]] = {"stemmer": np.array(stemmers, np.uint8)}
    for field in FIELDS:
        norms, stem_norms, lengths = np.zeros((3, len(stemmers)))
        slots, own, average = _norms(searcher, field)
        norms[slots], lengths[slots] = own, np.rint((own / K1 - 1 + B) / B * average)
        for code in set(stemmers):
            slots, own, _ = _norms(searcher, f"{field}_{STEMMERS[code]}")
            stem_norms[slots] = own
        measured |= {f"{field}_norm": norms, f"{field}_stems_norm": stem_norms, field: lengths}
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
    builder.add_bytes_field("stored", stored=True)
    for field in FIELDS:
        builder.add_text_field(field, tokenizer_name=_WORDS)
        for name in STEMMERS:
            builder.add_text_field(f"{field}_{name}", tokenizer_name=name, index_option="freq")
    return builder.build()


def _document(slot: int, page: PageText) -> Document:
    document = Document()
    document.add_integer("slot", slot)
    for field, original in zip(FIELDS, (page.title, page.text), strict=True):
        document.add_bytes("stored", original.encode())
        text, stems = prepared(original), f"{field}_{page.stemmer}"
        for name in (field, stems):
            document.add_text(name, text)
            document.add_text(name, _MARKER)
        document.add_text(stems, joined_at_apostrophes(text))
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
    holders = np.array(frequencies, np.float32)
    return float(np.log(1 + (pages - holders + 0.5) / (holders + 0.5)).sum()) * (K1 + 1)


def _norms(searcher: Searcher, field: str) -> tuple[Slots, Floats, float]:
    """The slots that have the field, their norms, and the average length that those assume."""
    marker = _query([_MARKER], field)
    slots, scores = _hits(searcher, marker)
    [(_, first)] = searcher.search(marker, 1).hits
    average = next(_explained(json.loads(marker.explain(searcher, first).to_json()), "avgdl"))
    return slots, _weight([len(slots)], searcher.num_docs) / scores - 1, average


def _explained(explanation: Mapping[str, Any], name: str) -> Iterator[float]:
    if explanation["description"].startswith(name):
        yield explanation["value"]
    for detail in explanation.get("details", ()):
        yield from _explained(detail, name)

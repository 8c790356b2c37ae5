"""Which of a part's words are one folded word, or share a stem.

Pages are indexed as they spell their words. Folding and stemming each distinct word afterwards
takes a small share of the time that it takes for every occurrence. The outcome is one more tantivy
document, whose terms are read by their beginning:

    none:hauser:häuser    german:haus:häuser

Most words are their own key, and have no entry.
"""

from collections.abc import Iterable

from tantivy import Searcher

from pagebase.store.fulltext.words import NO_STEMMER, analyzer

FIELD = "spellings"


def entries(stemmer: str, spellings: Iterable[str]) -> str:
    listed = [word for word in spellings if stemmer != NO_STEMMER or not word.isascii()]
    keys = analyzer(stemmer, splits_at_spaces=True).analyze(" ".join(listed))
    pairs = zip(keys, listed, strict=True)
    return " ".join([f"{stemmer}:{key}:{word}" for key, word in pairs if key != word])


def spellings_of(searcher: Searcher, stemmer: str, key: str) -> list[str]:
    """The key is among them if it could be a word's own, even though no page may have it."""
    own = [key] if analyzer(stemmer).analyze(key) == [key] else []
    return [*own, *_words_at(searcher, f"{stemmer}:{key}:")]


def completions_of(searcher: Searcher, fields: Iterable[str], start: str) -> list[str]:
    """The words of these fields that have this start once they are folded."""
    plain = [word for field in fields for word, _ in searcher.terms_with_prefix(field, start)]
    return list(dict.fromkeys([*plain, *_words_at(searcher, f"{NO_STEMMER}:{start}")]))


def _words_at(searcher: Searcher, start: str) -> list[str]:
    return [entry.rpartition(":")[2] for entry, _ in searcher.terms_with_prefix(FIELD, start)]

"""Which of a part's words are one folded word, or share a stem.

Pages are indexed as they spell their words. Folding and stemming each distinct word afterwards
takes a small share of the time that it takes for every occurrence. The outcome is one more tantivy
document, whose terms are read by their beginning:

    none:hauser:häuser    german:haus:häuser
"""

from collections.abc import Iterable

from tantivy import Searcher

from pagebase.store.fulltext.words import analyzer

FIELD = "spellings"


def entries(stemmer: str, spellings: Iterable[str]) -> str:
    listed = list(spellings)
    keys = analyzer(stemmer, splits_at_spaces=True).analyze(" ".join(listed))
    return " ".join(f"{stemmer}:{key}:{word}" for key, word in zip(keys, listed, strict=True))


def spellings_of(searcher: Searcher, stemmer: str, key: str, is_prefix: bool = False) -> list[str]:
    found = searcher.terms_with_prefix(FIELD, f"{stemmer}:{key}{'' if is_prefix else ':'}")
    return [entry.rpartition(":")[2] for entry, _ in found]

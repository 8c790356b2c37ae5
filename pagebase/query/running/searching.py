"""Full-text search over a snapshot. The index gets each page's text from a query."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

import numpy as np

from pagebase.arrays import Mask
from pagebase.rows.items import Item
from pagebase.store.fulltext.index import FullTextIndex, Indexing
from pagebase.store.fulltext.part import PageText
from pagebase.store.fulltext.snippets import snippet
from pagebase.store.fulltext.syntax import Term, parse, wanted_terms
from pagebase.store.fulltext.words import folded_in_place, stemmer_for
from pagebase.store.snapshot import Snapshot, Versions

# In data, such as JSON or a feed, each text is a value of its own, where pb:text would join them.
_TEXTS = """
for $page in collection()
let $html := $page/html
return (
  pb:text(head(
    if ($page/json or $page/csv) then $page/json/title else $page//*:title[not(ancestor::*:svg)]
  )),
  if ($html) then pb:text($page)
  else if ($page/json or $page/csv) then string-join($page//text(), '&#xFDD0;')
  else string-join($page//text()[not(parent::*:script or parent::*:style)], '&#xFDD0;'),
  string(head((
    $page/*/@*:lang,
    $html/body/@lang,
    $html/head/meta[lower-case(@http-equiv) = 'content-language']/@content,
    $html/head/meta[@property = 'og:locale']/@content,
    $page/*/*:channel/*:language
  )[normalize-space()])),
  if ($html) then 'html' else 'data'
)
"""
_BETWEEN_VALUES = "\ufdd0"
_HOLDS_MARKUP = re.compile(r"</[a-zA-Z]\w*>|<(?:br|img|p)[\s/>]")
_LONGEST_TITLE = 300
_PUNYCODE = re.compile(r"(?<=[/.])xn--([a-z0-9-]+)")


class Hit(NamedTuple):
    version: int
    title: str
    score: float
    snippet: str


class PageSearch:
    """For one snapshot. `answer` runs a query on some of its pages."""

    def __init__(
        self,
        index: FullTextIndex,
        snapshot: Snapshot,
        answer: Callable[[str, Snapshot], Sequence[Item]],
        check: Callable[[], None],
        progress: Callable[[int, int | None], None] | None = None,
    ) -> None:
        self._snapshot = snapshot
        self._check = check
        indexing = Indexing(
            lambda pages: [*_page_texts(answer(_TEXTS, pages))],
            check,
            progress or (lambda *_: None),
        )
        self.corpus = index.corpus(snapshot, indexing)
        self._found: dict[str, Versions] = {}

    def versions(self, words: str) -> Versions:
        """Of the matching pages, best first."""
        if words not in self._found:
            self._found[words] = self.corpus.rank(parse(words), self._check).versions
        return self._found[words]

    def hits(self, words: str, shown: slice, *, as_filter: bool = False) -> tuple[int, list[Hit]]:
        """How many pages match, and some of them.

        `as_filter`, a term may also be any part of the URL, and the last word may be half typed.
        """
        if (search := parse(words, completes=as_filter)) is None:
            return 0, []
        found = self.corpus.rank(search, self._check, self._in_urls if as_filter else None)
        terms, hits = list(wanted_terms(search)), []
        for version, score in zip(*(column[shown].tolist() for column in found), strict=True):
            page = self.corpus.page(version)
            hits.append(Hit(version, page.title[:_LONGEST_TITLE], score, snippet(page, terms)))
        return len(found.versions), hits

    def _in_urls(self, term: Term) -> Mask:
        wanted, urls = _readable(term.typed), self._snapshot.urls(self.corpus.versions)
        return np.array([wanted in _readable(url) for url in urls], np.bool_)


@lru_cache(200_000)
def _readable(url: str) -> str:
    """As a person would type it, and folded."""

    def label(found: re.Match[str]) -> str:
        return found[1].encode().decode("punycode", "ignore")

    return folded_in_place(normalize("NFC", unquote(_PUNYCODE.sub(label, url))).replace("\0", ""))


def _page_texts(items: Sequence[Item]) -> Iterator[PageText]:
    for start in range(0, len(items), 4):
        title, text, language, kind = map(str, items[start : start + 4])
        if kind == "data":
            title, text = _plain(title), " ".join(map(_plain, text.split(_BETWEEN_VALUES)))
            text = " ".join(text.split())
        yield PageText(title, text, stemmer_for(language))


def _plain(value: str) -> str:
    """Feeds and JSON often hold HTML as text."""
    if "<" not in value or not _HOLDS_MARKUP.search(value):
        return value
    import turbohtml

    return turbohtml.parse(value).to_text()

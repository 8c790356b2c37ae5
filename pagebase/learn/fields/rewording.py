"""Follows a value whose element words it differently on other pages: `Brand: Acme` on the example,
and `Visit the Acme Store` elsewhere. The page's heading says which words are the value."""

from collections.abc import Iterator, Sequence

from pagebase.learn.fields.cuts import WHOLE, cuts_for
from pagebase.learn.fields.extractors import VISIBLE, Extractor
from pagebase.learn.fields.ranking import Candidate
from pagebase.learn.page.paths import Risk
from pagebase.learn.page.tree import Unit

_LONGEST_LINE = 100
_SHORTEST_VALUE = 3


def reworded(
    candidates: Sequence[Candidate], page: Unit, examples: Sequence[Unit]
) -> Extractor | None:
    """An extractor for a page with a gap, which reads nothing on the examples."""
    known = [pair for each in candidates for pair in each.extractors if _is_cut_by_id(pair[1])]
    heading = max((each.text for each in page.all("h1")), key=len, default="")
    for _, extractor in sorted(known, key=lambda pair: pair[0])[:10]:
        for node in extractor.path.select(page)[:1]:
            for start, stop in _openings(heading, node.text):
                for cut in cuts_for(node.text, start, stop):
                    found = extractor._replace(cut=cut)
                    is_worded = node.text[:start].strip() and cut.apply("Other words") == ""
                    if is_worded and not any(found.read(each, 1) for each in examples):
                        return found
    return None


def _is_cut_by_id(extractor: Extractor) -> bool:
    is_by_id = extractor.path.risk == Risk.IDS and not extractor.path.strays
    is_plain = extractor.source == VISIBLE and not extractor.amount
    return is_by_id and is_plain and extractor.cut is not WHOLE


def _openings(heading: str, line: str) -> Iterator[tuple[int, int]]:
    """Where the line has the most words that the heading begins with."""
    words = heading.split()[:6] if len(line) <= _LONGEST_LINE else []
    for count in range(len(words), 0, -1):
        opening = " ".join(words[:count])
        if len(opening) >= _SHORTEST_VALUE and (start := f" {line} ".find(f" {opening} ")) >= 0:
            yield start, start + len(opening)
            return

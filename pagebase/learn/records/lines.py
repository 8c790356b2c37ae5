"""The fields of records that are lines of text."""

import re
from collections import Counter
from collections.abc import Sequence

from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import regex_for
from pagebase.learn.records.alignment import AlignedField, align
from pagebase.learn.records.labels import labelled_parts
from pagebase.learn.records.weights import Splitting

_SEPARATORS = (" | ", " · ", " • ", " — ", " – ", " - ", "; ", " / ")
_PUNCTUATION = (": ", ", ")  # Sentences have these too.
_LAST_PRICE = re.compile(r"\w[ .]* [$£¥€]\d[\d.,]*$")


def align_lines(lines: Sequence[Node]) -> list[AlignedField]:
    """A line is cut at its separators, as in `Sencha | $4`, unless its markup parts it as well."""
    fields = align(lines)
    trims = [] if labelled_parts(lines) else _trims(lines)
    texts = [it for it in fields if it.kind == "text" and not it.attribute]
    is_even = len({tuple(it.name for it in line.children if it.pieces) for line in lines}) == 1
    has_one_line = all(it.name != "br" for line in lines for it in line.children[:-2])
    if not (trims and has_one_line) or (len(texts) >= len(trims) and (is_even or len(texts) > 3)):
        return fields
    nodes = {number: [line] for number, line in enumerate(lines)}
    parts = [AlignedField((), nodes, trim=it, is_joined=True, is_optional=True) for it in trims]
    return [*parts, *(it for it in fields if it not in texts)]


def _trims(lines: Sequence[Node]) -> list[str]:
    """For each part of a line, a pattern for the others."""
    separator, count = separator_of(lines, _SEPARATORS + _PUNCTUATION)
    if count:
        return [_all_but(place, count, regex_for(separator)) for place in range(count + 1)]
    if all(_LAST_PRICE.search(it.preview) for it in lines):
        return [r"[ .]* [$£¥€][\d.,]+$", r"^.*[^\d.,]$|^.* "]
    return []


def separator_of(lines: Sequence[Node], separators: Sequence[str] = _SEPARATORS) -> tuple[str, int]:
    """A mark that the lines have equally often, and how often."""
    for separator in separators:
        [(count, having)] = Counter(it.preview.count(separator) for it in lines).most_common(1)
        least = 1 if separator in _PUNCTUATION else Splitting.MIN_EVEN_LINES
        if count and having >= least * len(lines):
            return separator, count
    return "", 0


def _all_but(place: int, last: int, gap: str) -> str:
    """A pattern for the other parts of a line. The last part keeps any further ones."""
    before = [f"^(.*?{gap}){{{place}}}", "^.+"] if place else []
    return "|".join(before + [f"{gap}.*"] * (place < last))

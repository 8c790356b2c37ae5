"""The fields of records that are lines of text."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import regex_for
from pagebase.learn.records.alignment import AlignedField, align
from pagebase.learn.records.labels import labelled_parts
from pagebase.learn.records.weights import Splitting

_SEPARATORS = (" | ", " · ", " • ", " — ", " – ", " - ", "; ", " / ")
_PUNCTUATION = (": ", ", ")  # Sentences have these too.
_MOST_OTHER_LINES = 6
_LAST_PRICE = re.compile(r"\w[ .]* [$£¥€]\d[\d.,]*$")


def align_lines(lines: Sequence[Node]) -> list[AlignedField]:
    """A line is cut at its separators, as in `Sencha | $4`, unless its markup parts it as well."""
    fields = align(lines)
    trims = [] if labelled_parts(lines) else _trims(lines)
    texts = [it for it in fields if it.kind == "text" and not it.attribute]
    forms = {tuple(it.name for it in line.children if it.pieces) for line in lines}
    # Only a comment parts two texts that follow each other.
    is_even = len(forms) == 1 and (TEXT, TEXT) not in pairwise(*forms)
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


def without_other_lines(lines: list[Node]) -> list[Node]:
    """An address may stand in the same markup as the list, but lacks the mark of its lines."""
    for mark in _SEPARATORS:
        marked = [it for it in lines if mark in it.preview]
        holders = {it.parent for it in marked}
        own = [it for it in lines if it.parent in holders]
        if len(marked) >= max(len(lines) / 2, Splitting.MIN_EVEN_LINES * len(own)):
            counts = Counter(it.parent for it in lines if it.parent not in holders)
            # A longer block is more likely a list in another form.
            return own if max(counts.values(), default=0) <= _MOST_OTHER_LINES else lines
    return lines


def _all_but(place: int, last: int, gap: str) -> str:
    """A pattern for the other parts of a line. The last part keeps any further ones."""
    before = [f"^(.*?{gap}){{{place}}}", "^.+"] if place else []
    return "|".join(before + [f"{gap}.*"] * (place < last))

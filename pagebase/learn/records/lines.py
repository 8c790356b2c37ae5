"""The fields of records that are lines of text."""

from collections import Counter
from collections.abc import Sequence

from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import regex_for
from pagebase.learn.records.alignment import AlignedField, align
from pagebase.learn.records.labels import labelled_parts
from pagebase.learn.records.weights import Splitting

_SEPARATORS = (" | ", " · ", " • ", " — ", " – ", " - ", "; ", " / ")


def align_lines(lines: Sequence[Node]) -> list[AlignedField]:
    """A line without markup is cut at its separators: `Sencha | $4`."""
    shown = ([it.name for it in line.children if it.name != "br"] for line in lines)
    if any(names != [TEXT] for names in shown) or labelled_parts(lines):
        return align(lines)
    separator, count = separator_of(lines)
    if not count:
        return align(lines)
    nodes = {number: [line] for number, line in enumerate(lines)}
    trims = (_all_but(place, count, regex_for(separator)) for place in range(count + 1))
    return [AlignedField((), nodes, trim=it, is_joined=True, is_optional=True) for it in trims]


def separator_of(lines: Sequence[Node]) -> tuple[str, int]:
    """A mark that the lines have equally often, and how often."""
    for separator in _SEPARATORS:
        [(count, having)] = Counter(it.preview.count(separator) for it in lines).most_common(1)
        if count and having >= Splitting.MIN_EVEN_LINES * len(lines):
            return separator, count
    return "", 0


def _all_but(place: int, last: int, gap: str) -> str:
    """A pattern for the other parts of a line. The last part keeps any further ones."""
    before = [f"^(.*?{gap}){{{place}}}", "^.+"] if place else []
    return "|".join(before + [f"{gap}.*"] * (place < last))

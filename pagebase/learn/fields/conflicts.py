"""Keeps a field from taking its neighbour's value where its own is missing."""

import re
from collections.abc import Sequence
from itertools import permutations

from pagebase.learn.fields.cuts import shape_pattern, unless
from pagebase.learn.fields.extractors import VISIBLE, Field, Hit, overlap
from pagebase.learn.page.tree import Unit
from pagebase.learn.page.writing import regex_for

_LONGEST_OPENING = 30


def resolve(fields: Sequence[Field], units: Sequence[Unit]) -> None:
    """Where two fields read one text that has the form of only one, the other passes it over."""
    single = [field for field in fields if field.exemplars and not field.is_list]
    read = {field.name: [field.read(unit) for unit in units] for field in single}
    for owner, other in permutations(single, 2):
        shared = [
            (unit, ours[0])
            for unit, ours, theirs in zip(units, read[owner.name], read[other.name], strict=True)
            if ours and theirs and _are_one(ours[0], theirs[0])
        ]
        for unit, hit in shared:
            pattern = _form(hit)
            if (
                pattern
                and any(re.match(pattern, exemplar.text) for exemplar, _ in owner.exemplars)
                and not any(re.match(pattern, exemplar.text) for exemplar, _ in other.exemplars)
            ):
                _exclude(other, pattern, hit, unit)


def _are_one(one: Hit, other: Hit) -> bool:
    is_nested = overlap(one.node, other.node)
    return is_nested and one.text == other.text and one.source == other.source == VISIBLE


def _form(hit: Hit) -> str | None:
    """A pattern for texts that open with the same words, or have the same shape."""
    opening = hit.text.partition(hit.value)[0]
    if re.fullmatch(r"\D*[^\W\d]\D*", opening) and len(opening) <= _LONGEST_OPENING:
        return f"^{regex_for(opening)}"
    shape = shape_pattern(hit.text, "[0-9.,]+")
    # A bare number may be any field's.
    return f"^{shape}$" if shape and shape != "[0-9.,]+" else None


def _exclude(field: Field, pattern: str, hit: Hit, unit: Unit) -> None:
    for place, extractor in enumerate(field.extractors):
        if any(_are_one(each, hit) for each in extractor.read(unit, 1)):
            field.extractors[place] = extractor._replace(cut=unless(pattern).then(extractor.cut))

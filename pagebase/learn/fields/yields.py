"""Cuts a yield out of its text. Its noun changes from page to page, unlike a unit of measure."""

import re
from itertools import islice

from pagebase.learn.fields.annotations import Annotation
from pagebase.learn.fields.cuts import Cut, replacing
from pagebase.learn.fields.occurrences import Occurrence
from pagebase.learn.page.writing import regex_for

_WORD = r"makes|serves|yields?|servings?|portion(?:s|en)?|ergibt"
_NAME = re.compile(rf"(?:recipe.?)?(?:{_WORD})", re.IGNORECASE)
_LABEL = re.compile(rf"\b(?:{_WORD})(?=:? ?$)", re.IGNORECASE)
_MARK = re.compile(r"yield|servings|serves|portion", re.IGNORECASE)
_COUNT = r"\d+(?:[.,/]\d+| \d/\d| ?[¼-¾⅓⅔])?"
_RANGE = f"{_COUNT}(?: ?(?:-|–|to) ?{_COUNT})?"


def names_a_yield(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def as_yield(annotation: Annotation) -> Annotation:
    """So small a number is all over a page. Where some places say that it is the yield, only they
    count."""
    found = list(filter(_is_marked, annotation.occurrences))
    return annotation._replace(occurrences=found or annotation.occurrences)


def _is_marked(found: Occurrence) -> bool:
    node = found.node
    before = [found.text[: found.start], *(it.text for it in node.tree.texts_before(node, 1))]
    near = (node.element, *islice(node.element.ancestors(), 2))
    marks = (mark for it in near for mark in (it.name, *it.marks))
    is_labelled = _LABEL.search(next(filter(None, before), ""))
    is_counted = _NAME.match(found.text[found.stop :].lstrip())
    return bool(is_labelled or is_counted) or any(map(_MARK.search, marks))


def yield_cuts(field: str, found: Occurrence) -> list[Cut]:
    """For a count, or a count with all that follows it. None if the value is no yield."""
    before, after = found.text[: found.start], found.text[found.stop :]
    label = _LABEL.search(before)
    is_named = names_a_yield(field) or names_a_yield(found.node.element.name)
    if found.is_whole or not (label or is_named):
        return []
    # In a longer text, only its label tells the yield from other numbers.
    is_embedded = label and label.start() > 0
    start = rf".*?{regex_for(label[0])}\D{{0,12}}" if label and is_embedded else r"\D*"
    value = _RANGE if after or re.fullmatch(_RANGE, found.value) else r"\d.*"
    cut = replacing(f"^{start}({value}).*|.+")
    is_cut = cut.apply(found.text) == found.value
    return [cut] if is_cut and (label or not re.search(r"\d", after)) else []

"""Finds where a page has a value that a user typed."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from pagebase.learn.fields import spellings
from pagebase.learn.fields.extractors import VISIBLE, Accessor
from pagebase.learn.page.reading import TEXT, fold_spaces
from pagebase.learn.page.tree import Node, Tree

_TYPOGRAPHY = str.maketrans("‘’‚′“”„″–—‐‑−", "''''\"\"\"\"-----")
_LINKS = ("href", "src", "data-src", "action", "poster")
_NO_VALUES = ("style", "width", "height", "colspan", "rowspan", "border", "size", "tabindex")
_LONGEST_CUT_TEXT = 20_000
_MOST_PLACES = 400


class Occurrence(NamedTuple):
    """The value is `text[start:stop]`, and `text` is what the source gives of the node."""

    node: Node
    source: Accessor
    text: str
    start: int
    stop: int

    @property
    def value(self) -> str:
        return self.text[self.start : self.stop]

    @property
    def is_whole(self) -> bool:
        return self.stop - self.start == len(self.text)


@cache
def _letter_key(character: str) -> str:
    key = unicodedata.normalize("NFKD", character).translate(_TYPOGRAPHY).casefold()
    return "".join(fold_spaces(key).split())


def key_of(text: str) -> str:
    """The same however spaces, case, quotes and accents are typed."""
    if text.isascii():
        return "".join(text.lower().split())
    return "".join(map(_letter_key, text))


def _continues(left: str, right: str) -> bool:
    """Whether the two characters are of one word or one number. Chinese words have no edges."""
    if left.isdigit() or right.isdigit():
        return left.isdigit() and right.isdigit()
    return left.isalpha() and right.isalpha() and max(left, right) < "\u0e00"


def _is_edge(text: str, place: int) -> bool:
    if not 0 < place < len(text):
        return True
    in_number = any(
        re.fullmatch(r"\d[.,]\d", text[start : start + 3]) for start in (place - 2, place - 1)
    )
    return not (in_number or _continues(text[place - 1], text[place]))


def _spans(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Where the pattern, which is for keys, matches whole words of the text."""
    key = key_of(text)
    if pattern.fullmatch(key):
        yield 0, len(text)
    elif len(text) <= _LONGEST_CUT_TEXT and pattern.search(key):
        places = [place for place, character in enumerate(text) for _ in _letter_key(character)]
        for found in pattern.finditer(key):
            start, stop = places[found.start()], places[found.end() - 1] + 1
            if _is_edge(text, start) and _is_edge(text, stop):
                yield start, stop


def find(tree: Tree, value: str) -> list[Occurrence]:
    """As typed, or else as the page spells that number or day."""
    if not (key := key_of(value)):
        return []
    for pattern in filter(None, (re.escape(key), spellings.number_pattern(key))):
        if found := _anywhere(tree, re.compile(pattern)):
            typed = "".join(value.split())
            as_typed = [each for each in found if "".join(each.value.split()) == typed]
            return as_typed if any(each.source == VISIBLE for each in as_typed) else found
    days = [
        found for it in spellings.date_patterns(key) if (found := _anywhere(tree, re.compile(it)))
    ]
    return days[0] if len(days) == 1 else []


def _anywhere(tree: Tree, pattern: re.Pattern[str]) -> list[Occurrence]:
    """In text, across inline markup, in attributes, and failing those in scripts."""
    found = [*_in_text(tree, pattern), *_in_attributes(tree, pattern)]
    return found or list(_in_scripts(tree, pattern))


def _in(node: Node, source: Accessor, pattern: re.Pattern[str]) -> list[Occurrence]:
    text = source.text_of(node)
    return [Occurrence(node, source, text, *span) for span in _spans(text, pattern)][:3]


def _in_text(tree: Tree, pattern: re.Pattern[str]) -> Iterator[Occurrence]:
    holders: dict[Node, None] = {}
    for texts in (tree.shown, tree.named(TEXT)):
        if (name := "shown" if texts is tree.shown else "all") not in tree.keys:
            keys = [key_of(node.text) for node in texts]
            tree.keys[name] = "".join(keys), list(accumulate(map(len, keys)))
        joined, ends = tree.keys[name]
        start = 0
        while (found := pattern.search(joined, start)) and len(holders) < 50 * _MOST_PLACES:
            first = texts[bisect_right(ends, found.start())]
            holders[first.common_ancestor(texts[bisect_right(ends, found.end() - 1)])] = None
            start = found.start() + 1
    for node in holders:
        if node.name == TEXT and len(node.parent.children) == 1:
            node = node.parent
        if node.name == TEXT or node.end - node.order < _MOST_PLACES:
            yield from _in(node, VISIBLE, pattern)
        else:
            yield from (each for each in _in(node, VISIBLE, pattern) if each.is_whole)


def _in_attributes(tree: Tree, pattern: re.Pattern[str]) -> Iterator[Occurrence]:
    is_url = pattern.pattern.startswith(("http", "file"))
    for node in tree.named("*"):
        for name, raw in node.source.items():
            if name in _NO_VALUES or name[0] == "{":
                continue
            found = _in(node, Accessor(name), pattern) if pattern.search(key_of(raw)) else []
            if is_url and name in _LINKS:
                links = _in(node, Accessor(name, is_link=True), pattern)
                found = [each for each in links if each.is_whole] or found
            yield from found


def _in_scripts(tree: Tree, pattern: re.Pattern[str]) -> Iterator[Occurrence]:
    for script in tree.named("script"):
        yield from _in(script, Accessor(is_code=True), pattern)


def in_element(occurrence: Occurrence, element: Node) -> Occurrence | None:
    """The same occurrence, as a part of the text of an element around it."""
    before = sum(
        node.text.count(occurrence.value)
        for node in element.tree.between(TEXT, element.order, occurrence.node.order)
        if node.hider <= element.order
    ) + occurrence.text.count(occurrence.value, 0, occurrence.start)
    starts = [found.start() for found in re.finditer(re.escape(occurrence.value), element.text)]
    if before >= len(starts):
        return None
    start = starts[before]
    return Occurrence(element, VISIBLE, element.text, start, start + len(occurrence.value))


def nearest_text(tree: Tree, value: str) -> str | None:
    """The text on the page that is most like a value that is not there."""
    size, choices = len(value.split()), set()
    for node in tree.named(TEXT)[:5000]:
        words = node.text.split()[:40]
        choices.add(node.text[:200])
        choices.update(" ".join(words[start : start + size]) for start in range(len(words)))
    return next(iter(get_close_matches(value[:200], sorted(choices), 1, 0.3)), None)

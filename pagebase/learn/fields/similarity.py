"""How alike two values, two places on a page, or two records are."""

import math
import re
from difflib import SequenceMatcher
from functools import lru_cache

from pagebase.learn.fields.labels import is_aside
from pagebase.learn.fields.weights import RecordMatch, Similarity, Size
from pagebase.learn.page import paths
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_WORDS = re.compile(r"[^\W\d]+(?:[ .,'’&/-]+[^\W\d]+)*")


def element_similarity(one: Node, other: Node) -> float:
    """From 0 to 1: whether two elements are made and marked alike."""
    if one.name != other.name:
        return 0
    ours, theirs = _parts(one), _parts(other)
    shared = len(ours & theirs)
    inside = 1.0 if ours == theirs else shared / (min(len(ours), len(theirs)) or 1)
    inside = (inside + (shared / len(ours | theirs) if ours | theirs else 1)) / 2
    if one.marks & other.marks:
        return Similarity.SHARED_MARK + (1 - Similarity.SHARED_MARK) * inside
    if one.marks == other.marks:
        return inside + Similarity.UNMARKED * (1 - inside)
    return inside * Similarity.OTHER_MARKS


def _parts(node: Node) -> frozenset[str]:
    """What an element is made of."""
    if node.parts is None:
        elements = node.tree.between("*", node.order + 1, min(node.end, node.order + 200))
        node.parts = frozenset(part for each in elements for part in (each.name, *each.marks))
    return node.parts


def record_confidence(node: Node, exemplar: Node) -> float:
    """At most 1, and negative if the element is no record of the exemplar's list."""
    if not node.children and exemplar.children:
        return RecordMatch.EMPTY
    alike, shares_mark = element_similarity(node, exemplar), bool(node.marks & exemplar.marks)
    is_marked_apart = node.marks != exemplar.marks and not shares_mark
    least = RecordMatch.MIN_IF_MARKED_APART if is_marked_apart else RecordMatch.MIN_SIMILARITY
    if alike < least or is_heading(node, exemplar):
        return RecordMatch.UNLIKE
    if node.parent is exemplar.parent:
        return 1
    place = place_similarity(node.parent, exemplar.parent, Size.LIST_DEPTH)
    odds = (
        RecordMatch.PLACE * (place - RecordMatch.USUAL_PLACE) + alike - RecordMatch.USUAL_SIMILARITY
    )
    odds += RecordMatch.TWIN * (shares_mark and alike > RecordMatch.MIN_TWIN)
    odds -= RecordMatch.OTHER_AREA * (is_aside(node) != is_aside(exemplar))
    if not shares_mark and _is_menu(node.parent) and not _is_menu(exemplar.parent):
        odds -= RecordMatch.ONLY_LINKS
    if node.name == "tr" and _headers(exemplar):
        shares_header = _headers(node) & _headers(exemplar)
        odds += RecordMatch.SAME_HEADER if shares_header else -RecordMatch.OTHER_HEADERS
    return max(RecordMatch.FLOOR, min(1, odds))


def is_heading(node: Node, exemplar: Node) -> bool:
    """Whether it is a table's first row, with words where the exemplar has numbers, or in bold."""
    if node.name != "tr" or node is exemplar or node.parent.children[0] is not node:
        return False
    has_digits = [any(map(str.isdigit, each.text)) for each in (node, exemplar)]
    is_bold = [
        all(text.parent.name in ("b", "strong", "th") for text in each.below(TEXT))
        for each in (node, exemplar)
    ]
    return has_digits == [False, True] or is_bold == [True, False]


def _is_menu(holder: Node) -> bool:
    texts = holder.below(TEXT)[:30]
    return len(texts) > 3 and all(text.parent.name == "a" for text in texts)


def _headers(row: Node) -> set[str]:
    cells = paths.header_cells(row)
    return {cell.text for cell in cells} if all(cell.name == "th" for cell in cells) else set()


def mask_numbers(text: str) -> str:
    """The same for `12 pages` and `340 pages`."""
    return _NUMBER.sub("9", text)


def outline(value: str) -> str:
    """`$9`, `a 9` or `9-9-9`: numbers and runs of words reduced to one sign each."""
    return mask_numbers(_WORDS.sub("a", value[:80]))


@lru_cache(maxsize=20_000)
def shape_similarity(one: str, other: str) -> float:
    """From 0 to 1."""
    outlines = SequenceMatcher(None, outline(one), outline(other), autojunk=False).ratio()
    digits = [sum(map(str.isdigit, text[:80])) / len(text[:80]) for text in (one, other)]
    lengths = min(len(one), len(other)) / max(len(one), len(other))
    return (
        Similarity.SHAPE_OUTLINE * outlines
        + Similarity.SHAPE_DIGITS * (1 - abs(digits[0] - digits[1]))
        + Similarity.SHAPE_LENGTH * math.sqrt(lengths)
    )


def place_similarity(one: Node, other: Node, depth: int = Size.PLACE_DEPTH) -> float:
    """How alike two elements and those around them are, from 0 to 1. Nearer ones count more."""
    total = most = 0.0
    for level in range(depth):
        weight = Similarity.PLACE_DECAY**level
        most += weight
        if one.name == other.name:
            either = one.marks | other.marks
            shared = len(one.marks & other.marks) / len(either) if either else 1
            total += weight * (Similarity.PLACE_TAG + Similarity.PLACE_MARKS * math.sqrt(shared))
        one, other = one.parent, other.parent
    return total / most

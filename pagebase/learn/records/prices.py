"""Tells the price that applies from the former one, which a record on sale shows too."""

import re
from collections.abc import Iterable
from itertools import islice, takewhile

from pagebase.learn.page.kinds_of_value import amounts_in, is_amount
from pagebase.learn.page.reading import STRUCK_TAGS
from pagebase.learn.page.tree import Node
from pagebase.learn.records.words import PRICE, words_of

CURRENT, FORMER = "price", "old_price"
_STRUCK = re.compile("line-through|strike|cross.?out|non-sale", re.IGNORECASE)
_FORMER_WORDS = frozenset(
    ("old", "was", "before", "previous", "original", "compare", "crossed", "rrp", "msrp", "uvp")
)
# Such as `before:mr-1`, `has-old-price` and `price-before-tax`.
_OTHER_CLASS = re.compile(r":|^(?:with|has|no)[-_]|tax|vat", re.IGNORECASE)
# These patterns mean the same in Python and in XQuery.
_WAS = "([Ww]as|WAS|RRP|MSRP|UVP|[Ss]tatt|[Aa]ntes|[Aa]u lieu de):? ?"
_NOW = "([Nn]ow|NOW|[Jj]etzt|[Aa]hora)( only| nur)?:? ?"
_AMOUNT = r"([A-Z]{0,2}[$£¥€] ?\d+([.,]\d+)*|\d+([.,]\d+)* ?[$£€])"
_SALE = re.compile(
    rf"{_WAS}{_AMOUNT}[ ,.]*{_NOW}{_AMOUNT}|({_NOW})?{_AMOUNT},? \(?{_WAS}{_AMOUNT}\)?"
)
_MOST_NODES = 8
_MOST_CHARS = 40


def is_price(text: str) -> bool:
    """Also with a word or two, as in `Now $5`."""
    return len(text) < _MOST_CHARS and bool(PRICE.fullmatch(text) or is_amount(text, in_words=True))


def sale_trims(texts: Iterable[str]) -> dict[str, str]:
    """For each price, a pattern for the rest of the text, if any is like `Was $9, now $7`."""
    if not any(map(_SALE.fullmatch, texts)):
        return {}
    return {
        CURRENT: rf"[ ,(]*{_WAS}{_AMOUNT}[ ,.)]*({_NOW})?|^{_NOW}",
        FORMER: rf"^(.*[ (])?{_WAS}|^.+|[ ,.]*{_NOW}.*|\)$",
    }


def is_former_price(node: Node) -> bool:
    """Whether its whole text is an amount that is struck through, or is called old."""
    if not (node.preview and is_price(node.preview)):
        return False
    if node.preview.casefold().startswith(("was ", "was:", "rrp ", "statt ", "uvp ")):
        return len(amounts_in(node.preview)) < 2
    around = takewhile(lambda it: not _has_two(it) and it.pieces <= 3, islice(node.ancestors(), 3))
    inside = (it for it in islice(node.walk(), _MOST_NODES) if it.preview == node.preview)
    return any(map(_is_marked, (*inside, *around)))


def is_struck(node: Node) -> bool:
    return any(
        it.name in STRUCK_TAGS for it in (*islice(node.walk(), 3), *islice(node.ancestors(), 3))
    )


def _has_two(node: Node) -> bool:
    return sum(bool(re.search(r"\d", it.preview)) for it in node.children) > 1


def _is_marked(node: Node) -> bool:
    names = " ".join(it for it in node.classes if not _OTHER_CLASS.search(it))
    return (
        node.name in STRUCK_TAGS
        or bool(_STRUCK.search(f"{names} {node.get('style') or ''}"))
        or not _FORMER_WORDS.isdisjoint(words_of(names))
    )

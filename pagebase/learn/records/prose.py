"""Tells the markup of an author's text from that of the template, which alone parts fields."""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from pagebase.learn.page.reading import BLOCKS, HEADINGS, TEXT
from pagebase.learn.records.labels import Labels
from pagebase.learn.records.outline import FORMATTING, Node
from pagebase.learn.records.words import CURRENCY

_PROSE = frozenset((TEXT, "p", "br", "blockquote", "pre", "ul", "ol"))
_PHRASES = frozenset(("code", "var", "kbd", "samp", "tt", "abbr", "acronym", "dfn", "q"))
_CALLED_TEXT = re.compile(r"content|body|message|text|prose|comment|description", re.IGNORECASE)
_PRICE_PART = re.compile(rf"{CURRENCY}|(?:{CURRENCY} ?)?[\d.,]+(?: ?{CURRENCY})?")
_WHOLE, _CENTS = r"\d[\d.,]*", r"(?: ?[.,]? ?\d\d)?"
_PRICE_IN_PARTS = re.compile(
    rf"{CURRENCY} ?{_WHOLE}{_CENTS}|{_WHOLE}{_CENTS} ?{CURRENCY}|{_WHOLE} ?{CURRENCY}{_CENTS}"
)
_MOST_PRICE_PARTS = 4


def is_free_text(nodes: Sequence[Node], labels: Labels) -> bool:
    """Whether each has paragraphs, quotes and lists in an order of its own, as posts have."""
    forms = {tuple(it.tag for it in node.children if it.tag in BLOCKS) for node in nodes}
    if len(forms) < 2:
        return False
    parts = [[it for it in node.children if it.has_content] for node in nodes]
    openings = [each[0] for each in parts if each]
    if not openings or fmean(it.tag in HEADINGS or it.links >= it.pieces for it in openings) > 0.5:
        return False
    if fmean(any(labels.of(it) for it in each[:20]) for each in parts) > 0.5:
        return False
    blocks = [it for each in parts for it in each if it.tag in BLOCKS or it.tag == TEXT]
    if not blocks or fmean(it.tag in _PROSE and not it.classes for it in blocks) < 0.7:
        return False
    is_called_so = bool(_CALLED_TEXT.search(" ".join(nodes[0].classes)))
    is_long = fmean(node.chars for node in nodes) > 150
    is_irregular = len(forms) >= max(3, min(len(nodes) / 3, 6))
    has_quotes = any(it.tag in ("blockquote", "pre") for it in blocks)
    return is_called_so + is_long + is_irregular + has_quotes >= 2


def find_formatting(nodes: Sequence[Node], labels: Labels) -> set[Node]:
    """The inline children that are part of a sentence, such as search words in bold."""
    kinds: dict[tuple[str, tuple[str, ...]], list[Node]] = defaultdict(list)
    for node in nodes:
        for child in node.children:
            if child.tag not in BLOCKS and child.tag != TEXT and child not in labels:
                is_shown = child.has_content or (not child.is_hidden and _is_part_of_number(child))
                if is_shown and child.text and not labels.before(child):
                    kinds[child.tag, child.classes].append(child)
    return {child for kind in kinds.values() if _is_formatting(kind, nodes) for child in kind}


def _is_formatting(kind: Sequence[Node], parents: Sequence[Node]) -> bool:
    def touches_words(node: Node, offset: int) -> bool:
        return bool((it := node.sibling(offset)) and it.is_words)

    if 2 * sum(map(_is_part_of_number, kind)) > len(kind):
        return True
    after = fmean(touches_words(node, -1) for node in kind)
    before = fmean(touches_words(node, 1) for node in kind)
    if not (after or before):
        return False
    if kind[0].tag in _PHRASES and any(node.is_amid_words() for node in kind):
        return True
    holders = len({node.parent for node in kind})
    is_plain = kind[0].tag in FORMATTING and not kind[0].classes
    is_regular = holders == len(kind) and holders >= 0.8 * len(parents) and not 0.1 < after < 0.9
    is_same_word = len({node.text.lower()[:4] for node in kind}) <= max(1, len(kind) / 5)
    is_same_word &= fmean(node.text.count(" ") for node in kind) < 1.5
    if is_regular and not (is_same_word and kind[0].tag in FORMATTING):
        return not kind[0].classes and fmean(map(_is_in_a_sentence, kind)) > 0.5
    if is_plain or (is_same_word and kind[0].tag in FORMATTING and after):
        return True
    is_emphasis = kind[0].tag in FORMATTING and holders < len(kind)
    return fmean(it.is_amid_words() for it in kind) > 0.3 and (is_emphasis or not kind[0].classes)


def _is_in_a_sentence(node: Node) -> bool:
    """A value is set off by punctuation, or by a word or two such as "by"."""
    before, after = node.sibling(-1), node.sibling(1)
    if not (before and after and node.is_amid_words()):
        return False
    return before.chars > 20 and before.text[-1].isalpha()


def _is_part_of_number(node: Node) -> bool:
    """As in `$<b>11</b><sup>.99</sup>` and `<i>$</i>19<span>97</span>`."""
    if not _PRICE_PART.fullmatch(node.text):
        return False
    parts = [node]
    for offset, end in ((-1, 0), (1, -1)):
        while len(parts) <= _MOST_PRICE_PARTS and (it := parts[end].sibling(offset)):
            if it.tag in BLOCKS or not _PRICE_PART.fullmatch(it.text):
                break
            parts = [it, *parts] if offset < 0 else [*parts, it]
    return len(parts) > 1 and bool(_PRICE_IN_PARTS.fullmatch(" ".join(it.text for it in parts)))

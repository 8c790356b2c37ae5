"""Tells the markup of an author's text from that of the template, which alone parts fields."""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from pagebase.learn.page.outline import (
    FORMATTING,
    is_amid_words,
)
from pagebase.learn.page.reading import BLOCKS, HEADINGS, TEXT
from pagebase.learn.page.tree import Node
from pagebase.learn.records.labels import RecordLabels
from pagebase.learn.records.weights import Formatting, Prose
from pagebase.learn.records.words import CURRENCY

_PROSE = frozenset((TEXT, "p", "br", "blockquote", "pre", "ul", "ol"))
_PHRASES = frozenset(("code", "var", "kbd", "samp", "tt", "abbr", "acronym", "dfn", "q"))
_CALLED_TEXT = re.compile(r"content|body|message|text|prose|comment|description", re.IGNORECASE)
_PRICE_PART = re.compile(rf"{CURRENCY}|(?:{CURRENCY} ?)?[\d.,]+(?: ?{CURRENCY})?")
_WHOLE, _CENTS = r"\d[\d.,]*", r"(?: ?[.,]? ?\d\d)?"
_PRICE_IN_PARTS = re.compile(
    rf"{CURRENCY} ?{_WHOLE}{_CENTS}|{_WHOLE}{_CENTS} ?{CURRENCY}|{_WHOLE} ?{CURRENCY}{_CENTS}"
)
_NEW_START = re.compile(r"[a-z][a-z.?!][A-Z\d]")
_MOST_PRICE_PARTS = 4


def is_free_text(nodes: Sequence[Node], labels: RecordLabels) -> bool:
    """Whether each has paragraphs, quotes and lists in an order of its own, as posts have."""
    forms = {tuple(it.name for it in node.children if it.name in BLOCKS) for node in nodes}
    if len(forms) < 2:
        return False
    parts = [[it for it in node.children if it.has_content] for node in nodes]
    openings = [each[0] for each in parts if each]
    are_titles = [it.name in HEADINGS or it.links >= it.pieces for it in openings]
    if not openings or fmean(are_titles) > Prose.MAX_TITLED:
        return False
    if fmean(any(labels.of(it) for it in each[:20]) for each in parts) > Prose.MAX_LABELLED:
        return False
    blocks = [it for each in parts for it in each if it.name in BLOCKS or it.name == TEXT]
    are_plain = [it.name in _PROSE and not it.template_classes for it in blocks]
    if not blocks or fmean(are_plain) < Prose.MIN_PLAIN_BLOCKS:
        return False
    is_called_so = bool(_CALLED_TEXT.search(" ".join(nodes[0].template_classes)))
    is_long = fmean(node.chars for node in nodes) > Prose.MIN_CHARS
    many_forms = min(Prose.FORMS_PER_RECORD * len(nodes), Prose.MAX_FORMS)
    is_irregular = len(forms) >= max(Prose.MIN_FORMS, many_forms)
    has_quotes = any(it.name in ("blockquote", "pre") for it in blocks)
    return is_called_so + is_long + is_irregular + has_quotes >= Prose.MIN_SIGNS


def find_formatting(nodes: Sequence[Node], labels: RecordLabels) -> set[Node]:
    """The inline children that are part of a sentence, such as search words in bold."""
    kinds: dict[tuple[str, tuple[str, ...]], list[Node]] = defaultdict(list)
    for node in nodes:
        for child in node.children:
            if child.name not in BLOCKS and child.name != TEXT and child not in labels:
                is_shown = child.has_content or (not child.is_hidden and _is_part_of_number(child))
                if is_shown and child.preview and not labels.before(child):
                    kinds[child.name, child.template_classes].append(child)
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
    if fmean(map(_is_set_off_by_style, kind)) > Formatting.MIN_SET_OFF:
        return False
    if kind[0].name in _PHRASES and any(is_amid_words(node) for node in kind):
        return True
    holders = len({node.parent for node in kind})
    is_style, is_bare = kind[0].name in FORMATTING, not kind[0].template_classes
    is_regular = holders == len(kind) and holders >= Formatting.MIN_REGULAR_HOLDERS * len(parents)
    is_regular &= not Formatting.SELDOM_AFTER_WORDS < after < Formatting.MOSTLY_AFTER_WORDS
    stems = {node.preview.lower()[:4] for node in kind}
    is_same_word = len(stems) <= max(1, Formatting.MAX_DISTINCT_WORDS * len(kind))
    is_same_word &= fmean(node.preview.count(" ") for node in kind) < Formatting.MAX_SPACES
    if is_regular and not (is_same_word and is_style):
        return is_bare and fmean(map(_is_in_a_sentence, kind)) > Formatting.MIN_IN_SENTENCE
    if is_style and (is_bare or (is_same_word and after)):
        return True
    is_emphasis = is_style and holders < len(kind)
    return fmean(map(is_amid_words, kind)) > Formatting.MIN_AMID_WORDS and (is_emphasis or is_bare)


def touch(one: Node, other: Node) -> bool:
    """Whether no space parts the texts of two neighbours."""
    return bool(one.spaced[-1:].strip() and other.spaced[:1].strip() and not one.blank_after)


def _is_set_off_by_style(node: Node) -> bool:
    """Where a capital or a number follows a word with no space, only a style sheet parts them."""
    pairs = ((node.sibling(-1), node), (node, node.sibling(1)))
    return any(
        one
        and other
        and touch(one, other)
        and _NEW_START.match(one.preview[-2:] + other.preview[0])
        for one, other in pairs
    )


def _is_in_a_sentence(node: Node) -> bool:
    """A value is set off by punctuation, or by a word or two such as "by"."""
    before, after = node.sibling(-1), node.sibling(1)
    if not (before and after and is_amid_words(node)):
        return False
    return before.chars > Formatting.MIN_CHARS_BEFORE and before.preview[-1].isalpha()


def _is_part_of_number(node: Node) -> bool:
    """As in `$<b>11</b><sup>.99</sup>` and `<i>$</i>19<span>97</span>`."""
    if not _PRICE_PART.fullmatch(node.preview):
        return False
    parts = [node]
    for offset, end in ((-1, 0), (1, -1)):
        while len(parts) <= _MOST_PRICE_PARTS and (it := parts[end].sibling(offset)):
            if it.name in BLOCKS or not _PRICE_PART.fullmatch(it.preview):
                break
            parts = [it, *parts] if offset < 0 else [*parts, it]
    return len(parts) > 1 and bool(_PRICE_IN_PARTS.fullmatch(" ".join(it.preview for it in parts)))

"""Joins the fields that are one in different markup, as a price is on a sale and without one.

Two fields can be variants only if no record has both.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean

from pagebase.learn.page.kinds_of_value import names_a_price
from pagebase.learn.page.reading import HEADINGS, TEXT
from pagebase.learn.page.tree import Node
from pagebase.learn.records.alignment import AlignedField
from pagebase.learn.records.prices import CURRENT, FORMER, is_former_price, is_price, is_struck
from pagebase.learn.records.weights import Matching
from pagebase.learn.records.words import is_for_screen_readers, telling_words

_NOT_THE_PRICE = re.compile(
    r"sav(e|ing)|\boff\b|discount|ship|deliver|postage|versand|rabatt|\b(was|reg|list|rrp)\b",
    re.IGNORECASE,
)
_NOW = re.compile(r"now|sale|only|from|jetzt|nur", re.IGNORECASE)
_OF_A_PRICE = re.compile(
    r"pric|sale|now|new|special|current|final|offer|deal|reduced|promo|regular|normal|money",
    re.IGNORECASE,
)
_TITLE = "title"


def with_variants_joined(fields: Sequence[AlignedField]) -> list[AlignedField]:
    values = {field: field.values() for field in fields}
    roles = {field: _role(field, list(values[field].values())) for field in fields}
    # Some sites call every price old or original, and add another only on a sale.
    priced = {number for it in fields if roles[it] == CURRENT for number in values[it]}
    for field in (it for it in fields if roles[it] == FORMER and not is_struck(it.model)):
        if 2 * len(values[field].keys() & priced) <= len(values[field]):
            roles[field] = CURRENT
    roles = _of_the_first(roles)
    joined: dict[AlignedField, list[AlignedField]] = {}
    for field in sorted(fields, key=lambda it: -len(values[it])):
        for first, others in joined.items():
            is_apart = all(values[field].keys().isdisjoint(values[it]) for it in (first, *others))
            if is_apart and roles[field] == roles[first] and _reads_one_value(field, first):
                if roles[field] or _stands_in(field, first):
                    others.append(field)
                    break
        else:
            joined[field] = []
    return [_joined(it, joined[it], roles[it]) for it in fields if it in joined]


def _of_the_first(roles: dict[AlignedField, str]) -> dict[AlignedField, str]:
    """A record's further prices and pictures are of other things, such as its offers."""
    firsts: dict[tuple[object, ...], int] = {}
    for field, role in roles.items():
        for number, (node, *_) in field.nodes.items():
            key = role, field.attribute, number
            firsts[key] = min(node.order, firsts.get(key, node.order))

    def is_first(field: AlignedField, role: str) -> bool:
        return any(it[0].order == firsts[role, field.attribute, n] for n, it in field.nodes.items())

    return {it: role if role == FORMER or is_first(it, role) else "" for it, role in roles.items()}


def _joined(field: AlignedField, others: list[AlignedField], role: str) -> AlignedField:
    """The label of one variant, such as `Now`, does not name them all."""
    is_shared = others and role in (CURRENT, FORMER, _TITLE) and field.kind == "text"
    if is_shared or (role == FORMER and not field.label):
        field = replace(field, label=role)
    return replace(field, variants=tuple(others))


def _reads_one_value(*fields: AlignedField) -> bool:
    is_alike = len({(it.kind, it.attribute) for it in fields}) == 1
    return is_alike and all(len(nodes) == 1 for it in fields for nodes in it.nodes.values())


def _role(field: AlignedField, values: Sequence[str]) -> str:
    """What a record has at most once, wherever it stands."""
    nodes = [each[0] for each in islice(field.nodes.values(), 50)]
    if field.kind == "image" or field.attribute == "alt":
        addresses = replace(field, kind="image").values().values()
        return "picture" if len(set(addresses)) == len(addresses) else ""
    if field.trim and field.label in (CURRENT, FORMER):
        return field.label
    if field.kind == "text" and not field.attribute and values and all(map(is_price, values[:50])):
        if not field.inline and all(is_former_price(it) for it in nodes if it.preview):
            return FORMER
        if field.label and not (_NOW.match(field.label) or names_a_price(field.label)):
            return ""
        if not field.label and _is_called_otherwise(nodes[0]):
            return ""
        words = " ".join((field.label or "", *nodes[0].classes, values[0]))
        # Text for screen readers repeats the prices, former and current alike.
        return "" if _NOT_THE_PRICE.search(words) or is_for_screen_readers(nodes[0]) else CURRENT
    is_title = any(it.name in HEADINGS for it in (nodes[0], *islice(nodes[0].ancestors(), 2)))
    return _TITLE if is_title and nodes[0].pieces and field.model.links else ""


def _is_called_otherwise(amount: Node) -> bool:
    """As a deposit is, which a record may show though it has no price."""
    names = " ".join(name for it in (amount, *islice(amount.ancestors(), 2)) for name in it.classes)
    is_a_price = names_a_price(names) or _OF_A_PRICE.search(names)
    return not is_a_price and any(map(telling_words, amount.classes))


def _stands_in(one: AlignedField, other: AlignedField) -> bool:
    """Whether they are elements of one name in one place, with values of one form."""
    if not (one.path and one.path[:-1] == other.path[:-1] and one.label == other.label):
        return False
    ours, theirs = ([nodes[0] for nodes in it.nodes.values()] for it in (one, other))
    if ours[0].name != theirs[0].name or ours[0].name in (TEXT, "td"):
        return False
    places = [_place(it) for it in theirs]
    digits = [fmean(it.preview[:1].isdigit() for it in nodes) for nodes in (ours, theirs)]
    is_linked = ours[0].name == "a"
    return (
        all(_place(it) in places for it in ours)
        and abs(digits[0] - digits[1]) < Matching.MAX_VARIANT_GAP
        and (is_linked or not set(ours[0].classes).isdisjoint(theirs[0].classes))
    )


def _place(node: Node) -> tuple[object, ...]:
    neighbours = (node.sibling(-1), node.sibling(1))
    return node.index, *(it and (it.name, it.template_classes) for it in neighbours)

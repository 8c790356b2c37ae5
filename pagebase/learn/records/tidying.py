"""Drops the fields that repeat others, joins those that are one, and shortens their paths."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pagebase.learn.page.outline import (
    RUN,
)
from pagebase.learn.page.paths import Step, select
from pagebase.learn.page.reading import HEADINGS, TEXT
from pagebase.learn.page.tree import Node
from pagebase.learn.records import predicates
from pagebase.learn.records.alignment import AlignedField
from pagebase.learn.records.predicates import Steps
from pagebase.learn.records.prices import is_former_price
from pagebase.learn.records.variants import with_variants_joined
from pagebase.learn.records.weights import Splitting, TestCost
from pagebase.learn.records.words import is_for_screen_readers

_SMALL_FILE = re.compile(r"\.(?:gif|svg)\b")


def tidy(fields: Sequence[AlignedField], records: Sequence[Node]) -> list[AlignedField]:
    left = _without_repeats(fields)
    for field in list(left):
        if field in left and (other := next((it for it in left if _take_turns(field, it)), None)):
            left[left.index(field)] = _either(field, other)
            left.remove(other)
    tidied = []
    while left:
        field = _shortened(left.pop(0), left, records)
        left = [other for other in left if not _is_within(other, field)]
        tidied.append(field)
    return with_variants_joined(tidied)


def _without_repeats(fields: Sequence[AlignedField]) -> list[AlignedField]:
    """A picture and a title often have the same link, and the picture the title's words."""
    values = {field: field.values() for field in fields}
    kept: list[AlignedField] = []
    by_worth = sorted(
        fields,
        key=lambda it: (
            it.kind == "text" and _may_repeat(it),
            -len(values[it]),
            not it.model.pieces,
        ),
    )
    for field in by_worth:
        is_icon = field.kind == "image" and len(set(values[field].values())) == 1 < len(field.nodes)
        is_repeat = _may_repeat(field) and any(
            other.kind == field.kind and _repeats(values[field], values[other], field.kind)
            for other in kept
        )
        # A lazy picture's stand-in is the same small file in every record.
        if is_icon and not any(it.kind == "image" for it in kept):
            is_icon = len(field.nodes) > 2 and any(map(_SMALL_FILE.search, values[field].values()))
        if not (is_repeat or is_icon):
            kept.append(field)
    return [field for field in fields if field in kept]


def _may_repeat(field: AlignedField) -> bool:
    return bool(field.attribute) or is_for_screen_readers(field.model)


def _repeats(values: dict[int, str], others: dict[int, str], kind: str) -> bool:
    if kind == "text":
        same = sum(
            " ".join(it.split()).rstrip(".") == others.get(number, "").rstrip(".")
            for number, it in values.items()
        )
        return same >= Splitting.MIN_REPEATED * len(values)
    return values.items() <= others.items()


def _take_turns(one: AlignedField, other: AlignedField) -> bool:
    """Whether they differ only in the name of their element, as a title does without its link."""
    if not (one.path and other.path and one.kind == "text" and _reads_alike(one, other)):
        return False
    ours, theirs = one.path[-1], other.path[-1]
    return (
        one.path[:-1] == other.path[:-1]
        and ours.name != theirs.name
        and (ours.axis, ours.predicates) == (theirs.axis, theirs.predicates)
        and not ours.position
        and {ours.name, theirs.name}.isdisjoint((TEXT, "*"))
        and one.nodes.keys().isdisjoint(other.nodes)
        and len({nodes[0].index for it in (one, other) for nodes in it.nodes.values()}) == 1
        and ("a" in (ours.name, theirs.name) or bool(ours.tests))
    )


def _either(one: AlignedField, other: AlignedField) -> AlignedField:
    is_either = predicates.is_one_of((one.path[-1].name, other.path[-1].name))
    step = Step("child", "*", is_either, *one.path[-1].tests)
    nodes = dict(sorted((one.nodes | other.nodes).items()))
    return replace(one, path=(*one.path[:-1], step), nodes=nodes)


def _shortened(
    field: AlignedField, others: Sequence[AlignedField], records: Sequence[Node]
) -> AlignedField:
    """With the shortest path that gives its nodes, and at most those of fields that it can absorb.

    So a price is one field even where a sale puts it into another wrapper.
    """
    spare = {
        node
        for other in others
        if _reads_alike(other, field) and not other.nodes.keys() & field.nodes.keys()
        if is_former_price(other.model) == is_former_price(field.model)
        for nodes in other.nodes.values()
        for node in nodes
    }
    for path in _shorter_paths(field.path, records[0].name == RUN):
        nodes = {}
        for number, record in enumerate(records):
            found = select(path, record)
            is_spare = number not in field.nodes and len(found) == 1 and found[0] in spare
            if not is_spare and found != field.nodes.get(number, []):
                break
            if found:
                nodes[number] = found
        else:
            return replace(field, path=path, nodes=nodes)
    return field


def _shorter_paths(path: Steps, in_run: bool) -> Iterator[Steps]:
    """Those that start at a step which says what it is."""
    fixed = path[: in_run or (bool(path) and path[0].name in ("td", "*"))]
    for start in range(len(path) - 1, max(len(fixed), len(path) - 5) - 1, -1):
        step = path[start]
        is_named = any(
            not it.written.startswith("[not(") and it.cost < TestCost.MAX_ANCHOR
            for it in step.tests
        )
        if (is_named or step.name in {*HEADINGS, "img", "time"}) and not step.position:
            if start > len(fixed) or is_named:
                yield (*fixed, step.deep(), *path[start + 1 :])


def _reads_alike(one: AlignedField, other: AlignedField) -> bool:
    def reading(field: AlignedField) -> object:
        return field.kind, field.attribute, field.trim, field.inline, field.is_joined

    return reading(one) == reading(other)


def _is_within(part: AlignedField, whole: AlignedField) -> bool:
    return _reads_alike(part, whole) and all(
        whole.nodes.get(number) == nodes for number, nodes in part.nodes.items()
    )

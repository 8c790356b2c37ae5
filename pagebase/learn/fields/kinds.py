"""Tells the pages of the examples' kind from the others."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import NamedTuple

from pagebase.learn.fields.choosing import Field
from pagebase.learn.fields.labels import LONGEST_LABEL, Labels, stem
from pagebase.learn.fields.readings import Reading
from pagebase.learn.fields.scoring import Judge, is_aside, outline
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.sampling import are_numbered_alike
from pagebase.learn.page.tree import Node, Unit

_INNER_LABEL = re.compile(r"(\w{2,}) ?[:：]")
_DIGITS = re.compile(r"\d[\d.,]*")
is_layout = re.compile(
    r".(?:(?:site|page|main|content|body|wrap|wrapper|container|inner|outer|layout|section|row"
    r"|col|column|grid|clearfix|app|root|fluid|title|xs|sm|md|lg|\d+)[-_]*)+",
    re.IGNORECASE,
).fullmatch
"""Whether a mark is one that pages of every kind tend to have."""
_REACH = 30
_LEAST_REGION = 5
_SURELY_ALIKE = 0.6
_SURELY_OTHER = 0.4
_MOST_ODD = 0.45


def surroundings(values: Sequence[Node]) -> list[Node]:
    """The nodes near an example's values, without the frame that all of a site's pages share."""
    hidden = [node.element for node in values if node.hider >= 0 or node.name == "script"]
    values = [node for node in values if node.element not in hidden] or values
    region = values[0].element
    for node in values:
        region = region.common_ancestor(node)
    while region.end - region.order < _LEAST_REGION * (2 if len(values) < 2 else 1):
        if not region.parent.is_element or (region.parent.name == "body" and region not in values):
            break
        region = region.parent
    nodes = region.tree.nodes
    near = {each: None for node in values for each in islice(node.ancestors(), 5)}
    for node in values:
        window = nodes[
            max(region.order, node.order - _REACH) : min(region.end, node.order + _REACH)
        ]
        near |= {each: None for each in window if is_aside(node) or not is_aside(each)}
    return [*near, *hidden]


def _traits(node: Node) -> Iterator[str]:
    if node.name == TEXT:
        text = node.text[:200]
        if labels := _INNER_LABEL.findall(text):
            yield from (f" {stem(label)}" for label in labels)
        elif len(text) <= LONGEST_LABEL and stem(text):
            yield f" {_DIGITS.sub('9', text)}"
            if len(words := text.split(" ", 2)) > 2:
                yield f" {words[0]} {words[1]}"
    elif node.marks:
        yield from node.marks
    elif node.is_element and node.name not in ("html", "body"):
        yield f"{node.parent.name}/{node.name}/{node.get('type') or node.get('property') or ''}"


def census(unit: Unit) -> Counter[str]:
    if unit.census is None:
        unit.census = Counter(trait for node in unit.tree.nodes for trait in _traits(node))
    return unit.census


def _is_of_series(unit: Unit, home: Unit) -> bool:
    """Whether a page is numbered like an example, and has most of its site's frame."""
    urls = unit.tree.page.url, home.tree.page.url
    return are_numbered_alike(*urls) and _shared_texts(unit, home) >= 0.25


def _shared_texts(one: Unit, other: Unit) -> float:
    """Of the page that has fewer."""
    return len(one.texts & other.texts) / (min(len(one.texts), len(other.texts)) or 1)


def _is_of_another_site(unit: Unit, examples: Collection[Unit]) -> bool:
    """Which may have common labels such as `Phone:` too, but not the examples' menus."""
    return all(
        min(len(unit.texts), len(home.texts)) > 50 and _shared_texts(unit, home) < 0.1
        for home in examples
    )


def _share_of_labels(unit: Unit, wanted: set[str]) -> float:
    """In whatever markup, since a site's second template keeps the words of its first."""
    texts = (each for each in unit.all(TEXT) if len(each.text) <= LONGEST_LABEL)
    found = {stem(each.text) for each in texts if each.parent.name != "a"}
    return len(wanted & found) / (len(wanted) or 1)


def likenesses(
    examples: dict[Unit, list[Node]], sample: Sequence[Unit], labels: Labels
) -> dict[Unit, float]:
    """For each page, the share that it has of what stands around some example's values.

    A list of products repeats what a product's page has once, so that does not count.
    """
    likeness = dict.fromkeys(sample, 0.0)
    for home, values in islice(examples.items(), 12):
        own = census(home)
        traits = {trait for node in surroundings(values) for trait in _traits(node)}
        traits -= {f" {node.text}" for node in values}
        # The words before a value may be its label, even if no sampled page is of this kind.
        leads = (text for node in values for text in home.tree.texts_before(node, 1))
        openings = {
            trait
            for text in leads
            if len(text.text) < 25 and not any(node.holds(text) for node in values)
            for trait in _traits(text)
        }
        weights: dict[str, float] = {}
        for trait in sorted(traits):
            holders = sum(trait in census(unit) for unit in sample)
            if trait in openings:
                weights[trait] = 1.5
            elif trait[0] == " ":
                weights[trait] = min(1, holders / min(3, len(sample) or 1)) * (trait != " 9")
            else:
                weights[trait] = 0.15 if is_layout(trait) else 1 if trait[0] in ".#@" else 0.4
            # What few pages have is a passing detail, unless few pages are of this kind.
            weights[trait] *= 1 if holders else 0.5
        captions = {
            stem(lead.text)
            for node in values
            if (lead := labels.lead(node)) and labels.strength_for(lead, node) > 0.85
        }
        for unit in sample:
            counts = census(unit)
            if _is_of_series(unit, home):
                # It is no list of such pages, even if it has two models or two offices.
                counts = Counter(counts.keys())
                likeness[unit] = max(likeness[unit], 0.65 * _share_of_labels(unit, captions))
            shared = sum(
                weight * _is_as_often(counts[trait], own[trait], trait)
                for trait, weight in weights.items()
            )
            likeness[unit] = max(likeness[unit], shared / (sum(weights.values()) or 1))
    return likeness


def _is_as_often(count: int, expected: int, trait: str) -> float:
    if not count or expected > 1 or "/" in trait:
        return min(1, count)
    return {1: 1, 2: 0.6}.get(count, 0.2)


def weight_of(likeness: float) -> float:
    """How much a page counts when rules are compared."""
    return min(1, max(0, (likeness - 0.3) / 0.35))


def is_telling(reading: Reading) -> bool:
    """Whether a page of another kind is unlikely to give this reading a value."""
    path = reading.path
    if path.label or reading.cut.label:
        return True
    name = path.step.name if path.step else ""
    if name == TEXT and path.step and path.step.tests:
        return not path.strays
    return not path.strays and "[" in path.text and name not in ("h1", "title", "meta", TEXT)


class Kinds(NamedTuple):
    alike: list[Unit]
    other: list[Unit]


def _box_marks(values: Sequence[Node]) -> set[str]:
    """What marks the element around an example's values, such as `.product`."""
    box = reduce(Node.common_ancestor, values).element
    boxes = [box] * (len(values) > 1) + list(islice(box.ancestors(), 1))
    marks = next((each.marks for each in boxes if each.marks), frozenset())
    return {mark for mark in marks if not is_layout(mark)}


def _has_a_figure(unit: Unit, fields: Sequence[Field]) -> bool:
    """Whether a field such as a price has the very form that it has in an example."""
    return any(
        "9" in (form := outline(model.value)) and "a" not in form and outline(hit.value) == form
        for field in fields
        for model, _ in field.models[:3]
        for hit in field.read(unit)[:1]
    )


def _is_sparse_copy(unit: Unit, examples: Collection[Unit]) -> bool:
    """Whether it has no markup that an example lacks, as a page without its optional lines."""
    markup = [trait for trait in census(unit) if trait[0] not in " #"]
    return all(any(trait in census(home) for home in examples) for trait in markup)


def sort_pages(
    examples: dict[Unit, list[Node]],
    sample: Sequence[Unit],
    fields: Sequence[Field],
    labels: Labels,
) -> Kinds:
    """By their likeness, and by what the rules find on them. Doubtful pages are in neither list."""
    kinds = Kinds([], [])
    likeness = likenesses(examples, sample, labels)
    boxes = [marks for values in examples.values() if (marks := _box_marks(values))]
    telling = [each for each in fields if each.models and any(map(is_telling, each.readings))]
    judges = [Judge(each.name, labels) for each in telling]
    series = [unit for unit in sample if any(_is_of_series(unit, home) for home in examples)]
    for unit, share in likeness.items():
        found = repeated = 0
        for field, judge in zip(telling, judges, strict=True):
            model, home = field.models[0]
            for reading in filter(is_telling, field.readings):
                if hits := reading.read(unit, 4):
                    is_repeated = len(hits) > len(reading.read(home, 4)) == 1
                    if is_repeated and not field.is_list and unit not in series:
                        repeated += 1
                    else:
                        found += judge.belief(hits[0], unit, model, home) > 0
                    break
        filled = sum(bool(field.read(unit)) for field in fields)
        is_listing = repeated > found and (share < 0.7 or 2 * filled <= len(fields))
        is_foreign = share < _SURELY_OTHER and _is_of_another_site(unit, examples)
        if is_listing or (is_foreign and filled < len(fields)):
            kinds.other.append(unit)
        elif (
            share >= _SURELY_ALIKE
            or (found and 2 * found >= len(telling) and 2 * filled > len(fields))
            or ((found or _has_a_figure(unit, fields)) and _is_sparse_copy(unit, examples))
        ):
            kinds.alike.append(unit)
        elif share < _SURELY_OTHER and found < 2 and not (found and filled == len(fields)):
            kinds.other.append(unit)
        elif any(all(census(unit)[mark] == 1 for mark in marks) for marks in boxes):
            kinds.alike.append(unit)
    odd = [unit for unit in series if unit not in kinds.alike]
    if len(odd) <= _MOST_ODD * len(series):
        # In a series of one kind, the few that differ are sparse, or in a second template.
        kept = [unit for unit in odd if _has_a_subject(unit, fields)]
        return Kinds(kinds.alike + kept, [unit for unit in kinds.other if unit not in kept])
    return kinds


def _has_a_subject(unit: Unit, fields: Sequence[Field]) -> bool:
    """Whether a value stands in an element that is marked as the example's is, or on a page about
    as full as the example. A page that only says "Not found" is neither."""
    for field in fields:
        for hit in field.read(unit)[:1]:
            for model, home in field.models[:3]:
                marks = hit.node.element.marks & model.node.element.marks
                own = [len(one.texts - other.texts) for one, other in ((unit, home), (home, unit))]
                if not all(map(is_layout, marks)) or own[0] >= max(8, 0.3 * own[1]):
                    return True
    return False

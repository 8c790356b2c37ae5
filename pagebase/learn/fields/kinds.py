"""Tells the pages of the examples' kind from the others, first for the learner, then in XQuery."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import NamedTuple

from pagebase.learn.fields.candidates import descriptions, label_path
from pagebase.learn.fields.choosing import Field, frailty
from pagebase.learn.fields.labels import LONGEST_LABEL, Labels, stem
from pagebase.learn.fields.paths import Path, Risk, Step
from pagebase.learn.fields.readings import Reading
from pagebase.learn.fields.scoring import Judge, is_aside
from pagebase.learn.fields.tree import TEXT, Node, Unit

_INNER_LABEL = re.compile(r"(\w{2,}) ?[:：]")
_DIGITS = re.compile(r"\d[\d.,]*")
_LAYOUT = re.compile(
    r".(?:(?:site|page|main|content|body|wrap|wrapper|container|inner|outer|layout|section|row"
    r"|col|column|grid|clearfix|app|root|fluid|title|xs|sm|md|lg|\d+)[-_]*)+",
    re.IGNORECASE,
)
_REACH = 30
_DEEPEST_LANDMARK = 12
_LEAST_REGION = 5
_SURELY_ALIKE = 0.6
_SURELY_OTHER = 0.4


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


def _census(unit: Unit) -> Counter[str]:
    if unit.census is None:
        unit.census = Counter(trait for node in unit.tree.nodes for trait in _traits(node))
    return unit.census


def likenesses(examples: dict[Unit, list[Node]], sample: Sequence[Unit]) -> dict[Unit, float]:
    """For each page, the share that it has of what stands around some example's values.

    A list of products repeats what a product's page has once, so that does not count.
    """
    likeness = dict.fromkeys(sample, 0.0)
    for home, values in islice(examples.items(), 12):
        own = _census(home)
        traits = {trait for node in surroundings(values) for trait in _traits(node)}
        traits -= {f" {node.text}" for node in values}
        weights = {}
        for trait in sorted(traits):
            holders = sum(trait in _census(unit) for unit in sample)
            if trait[0] == " ":
                weights[trait] = min(1, holders / min(3, len(sample) or 1))
            else:
                weights[trait] = (
                    0.15 if _LAYOUT.fullmatch(trait) else 1 if trait[0] in ".#@" else 0.4
                )
            # What few pages have is a passing detail, unless few pages are of this kind.
            weights[trait] *= 1 if holders else 0.5
        for unit in sample:
            counts = _census(unit)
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


def _is_telling(reading: Reading) -> bool:
    """Whether a page of another kind is unlikely to give this reading a value."""
    path = reading.path
    if path.label or reading.cut.label:
        return True
    name = path.step.name if path.step else ""
    return not path.strays and "[" in path.text and name not in ("h1", "title", "meta", TEXT)


class Kinds(NamedTuple):
    alike: list[Unit]
    other: list[Unit]


def _box_marks(values: Sequence[Node]) -> set[str]:
    """What marks the element around an example's values, such as `.product`."""
    box = reduce(Node.common_ancestor, values).element
    boxes = [box] * (len(values) > 1) + list(islice(box.ancestors(), 1))
    marks = next((each.marks for each in boxes if each.marks), frozenset())
    return {mark for mark in marks if not _LAYOUT.fullmatch(mark)}


def sort_pages(
    examples: dict[Unit, list[Node]],
    sample: Sequence[Unit],
    fields: Sequence[Field],
    labels: Labels,
) -> Kinds:
    """By their likeness, and by what the rules find on them. Doubtful pages are in neither list."""
    kinds = Kinds([], [])
    likeness = likenesses(examples, sample)
    boxes = [marks for values in examples.values() if (marks := _box_marks(values))]
    telling = [each for each in fields if each.models and any(map(_is_telling, each.readings))]
    judges = [Judge(each.name, labels) for each in telling]
    for unit, share in likeness.items():
        found = repeated = 0
        for field, judge in zip(telling, judges, strict=True):
            model, home = field.models[0]
            for reading in filter(_is_telling, field.readings):
                if hits := reading.read(unit, 4):
                    if not field.is_list and len(hits) > len(reading.read(home, 4)) == 1:
                        repeated += 1
                    else:
                        found += judge.belief(hits[0], unit, model, home) > 0
                    break
        filled = sum(bool(field.read(unit)) for field in fields)
        if repeated > found and (share < 0.8 or filled < len(fields)):
            kinds.other.append(unit)
        elif share >= _SURELY_ALIKE or (
            found and 2 * found >= len(telling) and 2 * filled > len(fields)
        ):
            kinds.alike.append(unit)
        elif share < _SURELY_OTHER and found < 2:
            kinds.other.append(unit)
        elif any(all(_census(unit)[mark] == 1 for mark in marks) for marks in boxes):
            kinds.alike.append(unit)
    return kinds


class Condition(NamedTuple):
    """Either a field that must have a value, or XQuery about `$page`."""

    holds: Callable[[Unit], object]
    cost: float
    risk: Risk
    written: str = ""
    fields: tuple[str, ...] = ()
    """All of which have a value."""


class Guard(NamedTuple):
    """A page gives a row if any field has a value, any of `signs` holds if there are some, and none
    of `bars` does. It counts as redesigned if it lacks the `landmark`."""

    signs: list[Condition]
    bars: list[Condition]
    landmark: Path | None = None


def _has(path: Path) -> Condition:
    cost = 2 + path.cost + 0.2 * frailty(path.risk)
    return Condition(path.select, cost, path.risk, f"$page{path.text}")


def _has_one(path: Path) -> Condition:
    written = f"count($page{path.text}) = 1"
    return Condition(lambda unit: len(path.select(unit)) == 1, 5 + path.cost, path.risk, written)


def _markers(examples: dict[Unit, list[Node]], labels: Labels) -> list[Path]:
    markers: dict[str, Path] = {}
    for values in islice(examples.values(), 6):
        for node in surroundings(values):
            distance = min(abs(node.order - value.order) for value in values)
            far = 0.02 * min(distance, 50)
            if node.name != TEXT:
                steps = [step for step in descriptions(node)[1:3] if step.tests[0].cost < 1]
                found = [Path().then(step, far) for step in steps]
            elif labels.share(node.text) > 0.1 and not any(each.holds(node) for each in values):
                found = [label_path(node, labels, far + 1 - labels.strength(node))[0]]
            else:
                found = []
            markers |= {path.text: path for path in found}
    return list(markers.values())


def landmark_for(
    fields: Sequence[Field], alike: Sequence[Unit], others: Sequence[Unit]
) -> Path | None:
    """A class that every page of this kind has, and as many others as may be."""
    choices = []
    for model, _ in (model for field in fields for model in field.models[:1]):
        for rank, node in enumerate([model.node.element, *islice(model.node.ancestors(), 40)]):
            for step in descriptions(node):
                path = Path().then(step)
                if path.risk == Risk.CLASSES and all(map(path.select, alike)):
                    lacking = sum(not path.select(unit) for unit in others)
                    # The value's own class is absent wherever the value is.
                    choices.append((rank == 0, lacking, rank, step.tests[0].cost, (step, node)))
    if not choices:
        return None
    step, node = min(choices, key=lambda choice: choice[:-1])[-1]
    # With the elements above it, it shows new wrappers too.
    exact = Path()
    for ancestor in reversed(above := list(islice(node.ancestors(), _DEEPEST_LANDMARK))):
        exact = exact.then(Step("child", ancestor.name))
    exact = exact.then(step.on("child"))
    is_usable = len(above) < _DEEPEST_LANDMARK and all(map(exact.select, alike))
    return exact if is_usable else Path().then(step)


def guard_for(
    examples: dict[Unit, list[Node]], kinds: Kinds, fields: Sequence[Field], labels: Labels
) -> Guard:
    alike = [*examples, *kinds.alike]
    landmark = landmark_for(fields, alike, kinds.other) if any(f.spares for f in fields) else None
    if landmark is None:
        for field in fields:
            field.spares.clear()

    def has_values(*chosen: Field) -> Callable[[Unit], bool]:
        return lambda unit: all(
            field.read(unit, is_redesigned=bool(landmark and not landmark.select(unit)))
            for field in chosen
        )

    def risk_of(field: Field) -> Risk:
        return min((each.path.risk for each in field.readings + field.spares), key=frailty)

    alike = [unit for unit in alike if any(has_values(field)(unit) for field in fields)]
    # A page on which no field has a value needs no keeping out.
    others = [unit for unit in kinds.other if any(has_values(field)(unit) for field in fields)]
    conditions = [
        Condition(has_values(field), 0, risk_of(field), fields=(field.name,))
        for field in fields
        if all(map(_is_telling, field.readings + field.spares))
    ]
    markers = _markers(examples, labels)
    conditions += [*map(_has, markers), *map(_has_one, markers if others else [])]
    if len(fields) > 1:
        risk = max(map(risk_of, fields), key=frailty)
        names = tuple(field.name for field in fields)
        conditions.append(Condition(has_values(*fields), 4.5, risk, fields=names))
    clean = [each for each in conditions if not any(map(each.holds, others))]
    signs = [each for each in clean if len(each.fields) == 1]
    if len(signs) == len(fields):
        return Guard([], [], landmark)
    if not _cover(signs, clean, alike):
        return Guard([], _bars(alike, others), landmark)
    # The fields must outlast a redesign, and so must the test for their page.
    sturdy = [each for each in clean if not each.risk & ~Risk.IDS]
    usual = [unit for unit in alike if not any(s.holds(unit) for s in signs if s in sturdy)]
    if len(usual) > 0.1 * len(alike):
        _cover(signs, sturdy, usual, most=1, is_anew=True)
        if not others and not any(each in sturdy for each in signs):
            signs += [each for each in conditions[-1:] if each.fields and each not in signs]
    return Guard(signs, [], landmark)


def _cover(
    chosen: list[Condition],
    choices: Sequence[Condition],
    units: Sequence[Unit],
    most: int = 3,
    *,
    is_anew: bool = False,
) -> bool:
    """Adds conditions until one holds on each unit, and says whether that came about."""
    left = [unit for unit in units if is_anew or not any(each.holds(unit) for each in chosen)]
    for _ in range(most):
        counted = [(sum(bool(each.holds(unit)) for unit in left), each) for each in choices]
        count, best = max(counted, key=lambda it: (it[0], -it[1].cost), default=(0, None))
        if not count or best is None:
            break
        chosen.append(best)
        left = [unit for unit in left if not best.holds(unit)]
    return not left


def _bars(alike: Sequence[Unit], others: Sequence[Unit]) -> list[Condition]:
    """What marks the other pages, where nothing marks those of the examples' kind."""
    markers = {
        step.text: Path().then(step)
        for unit in others[:8]
        for node in unit.all("*")[:1500]
        if node.marks - _census(alike[0]).keys()
        for step in descriptions(node)[1:2]
    }
    choices = [_has(path) for path in markers.values() if not any(map(path.select, alike))]
    bars: list[Condition] = []
    _cover(bars, choices, others)
    return bars

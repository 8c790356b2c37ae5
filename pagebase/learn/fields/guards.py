"""The conditions by which a learned query passes over pages of another kind."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice, takewhile
from typing import NamedTuple

from pagebase.learn.fields import negatives
from pagebase.learn.fields.extractors import Field
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.page_types import (
    PageTypes,
    feature_counts,
    is_distinctive,
    is_layout,
    surroundings,
)
from pagebase.learn.fields.proposals import fragility, label_path, steps_matching
from pagebase.learn.fields.weights import Guarding, Label, Size
from pagebase.learn.page.paths import Path, Risk, Step
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node, Unit
from pagebase.learn.page.writing import literal, regex_for

_DEEPEST_LANDMARK = 12
_MOST_CONDITIONS = 3
_ADDRESS_TEST = re.compile(r"\(@(?:href|src),")


class Condition(NamedTuple):
    """Either a field that must have a value, or XQuery about `$page`."""

    holds: Callable[[Unit], object]
    cost: float
    risk: Risk
    written: str = ""
    fields: tuple[str, ...] = ()
    """All of which have a value."""
    owners: frozenset[str] = frozenset()
    """The fields whose own markup it tests."""


class Guard(NamedTuple):
    """A page gives a row if any of `inclusions` holds if there are some, none of `exclusions` does,
    and with `needs_value` a field has a value. Without the `landmark`, it counts as redesigned."""

    inclusions: list[Condition]
    exclusions: list[Condition]
    landmark: Path | None = None
    needs_value: bool = True


def _has(path: Path) -> Condition:
    cost = Guarding.MARKER + path.cost + Guarding.FRAGILITY * fragility(path.risk)
    return Condition(path.select, cost, path.risk, f"$page{path.text}")


def _has_one(path: Path) -> Condition:
    written = f"count($page{path.text}) = 1"
    cost = Guarding.SINGLE_MARKER + path.cost
    return Condition(lambda unit: len(path.select(unit)) == 1, cost, path.risk, written)


def _is_wording(text: Node, labels: Labels) -> bool:
    """Of the template, as a price or a link to a neighbour is not, however many pages share it."""
    share, strength = labels.share(text.text), labels.strength(text)
    is_label = share > Label.MIN_ANCHOR_SHARE and strength > Label.CERTAIN
    return is_label or (share > Guarding.MIN_WORDING_SHARE and strength > Guarding.MIN_WORDING)


def _markers(examples: dict[Unit, list[Node]], labels: Labels) -> list[Path]:
    markers: dict[str, Path] = {}
    for values in islice(examples.values(), 6):
        for node in surroundings(values):
            distance = min(abs(node.order - value.order) for value in values)
            far = Guarding.DISTANCE * min(distance, Guarding.MAX_DISTANCE)
            far += Guarding.LAYOUT_MARK * any(map(is_layout, node.marks))
            if node.name != TEXT:
                # Where a link leads is content.
                steps = [
                    step
                    for step in steps_matching(node)[1:3]
                    if step.tests[0].cost < Guarding.MAX_TEST_COST
                    and not _ADDRESS_TEST.search(step.text)
                ]
                found = [Path().then(step, far) for step in steps]
            elif _is_wording(node, labels) and not any(each.holds(node) for each in values):
                cost = far + Guarding.WEAK_LABEL * (1 - labels.strength(node))
                found = [label_path(node, labels, cost)[0]]
            else:
                found = []
            markers |= {path.text: path for path in found}
    return list(markers.values())


def landmark_for(
    fields: Sequence[Field], alike: Sequence[Unit], others: Sequence[Unit]
) -> Path | None:
    """A class that every page of this kind has, and as many others as may be."""
    choices = []
    names = [field.name for field in fields if field.is_price]
    prices = [box for name, home, box in _own_boxes(fields) if name in names and home.is_page]
    for exemplar, _ in (exemplar for field in fields for exemplar in field.exemplars[:1]):
        around = [exemplar.node.element, *islice(exemplar.node.ancestors(), 40)]
        # A page that is sold out lacks its price's markup, and yet is not redesigned.
        around = [
            node
            for node in around
            if not any(box.tree is node.tree and box.holds(node) for box in prices)
        ]
        for rank, node in enumerate(around):
            for step in steps_matching(node):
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
    examples: dict[Unit, list[Node]],
    sample: Sequence[Unit],
    kinds: PageTypes,
    fields: Sequence[Field],
    labels: Labels,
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
        return min((each.path.risk for each in field.extractors + field.spares), key=fragility)

    alike = [unit for unit in alike if any(has_values(field)(unit) for field in fields)]
    # A page on which no field has a value needs no keeping out.
    others = [unit for unit in kinds.other if any(has_values(field)(unit) for field in fields)]
    # JSON leaves out the members that have no value, which makes no other kind of page.
    for unit in [unit for unit in others if unit.node.tree.is_data]:
        if 2 * sum(has_values(field)(unit) for field in fields) >= len(fields):
            others.remove(unit)
            alike.append(unit)
    conditions = [
        Condition(has_values(field), 0, risk_of(field), fields=(field.name,))
        for field in fields
        if all(map(is_distinctive, field.extractors + field.spares))
    ]
    # What only a page or two have is their content.
    least = min(len(alike), max(2, Guarding.NOISE * len(alike)))
    markers = [
        path
        for path in _markers(examples, labels)
        if sum(bool(path.select(unit)) for unit in alike) >= least or len(examples) > 1
    ]
    boxes = _own_boxes(fields)
    prices = [field.name for field in fields if field.is_price]
    owners = {it: _owners(it, boxes).union(prices * _is_control(it, alike)) for it in markers}
    conditions += [
        condition(path)._replace(owners=owners[path])
        for condition in (_has, _has_one)[: 1 + bool(others)]
        for path in markers
    ]
    if len(fields) > 1:
        risk = max(map(risk_of, fields), key=fragility)
        names = tuple(field.name for field in fields)
        conditions.append(Condition(has_values(*fields), Guarding.ALL_FIELDS, risk, fields=names))
    clean = [each for each in conditions if not any(map(each.holds, others))]
    inclusions = [each for each in clean if len(each.fields) == 1]
    if marker := _marker_for(fields, clean, alike, kinds):
        return Guard([marker], [], landmark, needs_value=False)
    if len(inclusions) == len(fields):
        return Guard([], [], landmark)
    for choices in (conditions, _by_address(alike, others)):
        left = [unit for unit in alike if not _any_holds(inclusions, unit)]
        inclusions += _cover(choices, left, others)
    left = [unit for unit in alike if not _any_holds(inclusions, unit)]
    # Without pages to keep out, none is worth losing.
    if len(left) > Guarding.NOISE * len(alike) * bool(others) or any(
        unit in examples for unit in left
    ):
        return Guard([], _exclusions(alike, others), landmark)
    # The fields outlast a redesign, and so must the test for their page.
    sturdy = [each for each in clean if not each.risk & ~Risk.IDS]
    sturdy_inclusions = [each for each in inclusions if each in sturdy]
    exposed = [unit for unit in alike if not _any_holds(sturdy_inclusions, unit)]
    if len(exposed) > Guarding.NOISE * len(alike):
        extra = _cover(sturdy, exposed, [], least=Guarding.MIN_STURDY_COVER * len(exposed))[:1]
        if not (extra or any(each.fields for each in inclusions)):
            extra = [each for each in clean if each.fields[1:]]
        inclusions += [each for each in extra if each not in inclusions]
    # If one field's markup changes, its pages must still give rows, so that the checks can name it.
    filled = [unit for unit in sample if any(has_values(field)(unit) for field in fields)]
    left_out = [
        *others,
        *(it for it in filled if it not in alike and not _any_holds(inclusions, it)),
    ]
    for field in fields if fields[1:] else ():
        free = [each for each in clean if field.name not in (*each.fields, *each.owners)]
        kept = [each for each in inclusions if field.name not in (*each.fields, *each.owners)]
        exposed = [unit for unit in alike if not _any_holds(kept, unit)]
        if len(exposed) > Guarding.NOISE * len(alike):
            free += _by_address(alike, left_out)
            extra = _cover(free, exposed, left_out, len(exposed) / 2)
            if not extra and _keep_out_all(exclusions := _exclusions(alike, left_out), left_out):
                return Guard([], exclusions, landmark)
            is_needed = field.is_price and len(exposed) > len(alike) / 2
            inclusions += extra or [_is_among(exposed)] * is_needed
    admitted = [unit for unit in others if _any_holds(inclusions, unit)]
    if others and admitted == others and any(each.written for each in inclusions):
        inclusions = []  # They would keep nothing out.
    return Guard(inclusions, _exclusions(alike, admitted), landmark)


def keeping_out(
    guard: Guard, non_rows: Sequence[Unit], examples: Sequence[Unit], alike: Sequence[Unit]
) -> Guard:
    """With exclusions for the pages that are said to be no rows: by a marker, or by address."""
    exclusions = list(guard.exclusions)
    for page in non_rows:
        is_admitted = not guard.inclusions or _any_holds(guard.inclusions, page)
        if is_admitted and not _any_holds(exclusions, page):
            marker = negatives.marker_of(page, examples, alike, 0) if examples else None
            exclusions.append(_has(marker) if marker else _is_among([page]))
    return guard._replace(exclusions=exclusions)


def _is_among(pages: Sequence[Unit]) -> Condition:
    """The last resort, for pages that nothing marks."""
    urls = ",\n    ".join(literal(each.tree.page.url) for each in pages)
    written = f"$page[pb:url(.) = {f'({urls})' if pages[1:] else urls}]"
    return Condition(lambda unit: unit in pages, 0, Risk.NONE, written)


def _keep_out_all(exclusions: Sequence[Condition], others: Sequence[Unit]) -> bool:
    return all(_any_holds(exclusions, unit) for unit in others)


def _by_address(alike: Sequence[Unit], others: Sequence[Unit]) -> list[Condition]:
    """That the URL begins as all of this kind do, or differs from theirs only in its numbers."""
    urls = [unit.tree.page.url for unit in alike]
    steps = zip(*(url.split("/")[:-1] for url in urls), strict=False)
    folder = "/".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, steps))
    numbered = r"\d+".join(map(regex_for, re.split(r"\d+", urls[0])))
    conditions = []
    for pattern in (f"^{regex_for(folder)}/", f"^{numbered}$") if others and urls[1:] else ():
        match = re.compile(pattern).match
        if not any(match(unit.tree.page.url) for unit in others):
            written = f"matches(pb:url($page), {literal(pattern)})"
            holds = partial(lambda test, unit: test(unit.tree.page.url), match)
            conditions.append(Condition(holds, Guarding.ADDRESS, Risk.NONE, written))
    return conditions


def _marker_for(
    fields: Sequence[Field], choices: Sequence[Condition], alike: Sequence[Unit], kinds: PageTypes
) -> Condition | None:
    """For a rule whose one field is a price: what marks its pages, apart from that price."""
    if fields[1:] or not fields[0].is_price or not alike[1:]:
        return None
    lacking = [unit for unit in kinds.other if unit not in alike]
    fitting = [it for it in choices if it.written and not it.owners and all(map(it.holds, alike))]
    fitting = [each for each in fitting if not any(map(each.holds, lacking))]
    return min(fitting, key=lambda each: each.cost, default=None)


def _own_boxes(fields: Sequence[Field]) -> list[tuple[str, Unit, Node]]:
    """For each exemplar, the largest small element that holds it and no other value or heading."""
    places = [(it.name, home, hit.node) for it in fields for hit, home in it.exemplars[:6]]
    boxes = []
    for name, home, node in places:
        rivals = [it for other, page, it in places if page is home and other != name]
        rivals = [
            it for it in (*rivals, *home.all("h1")) if it.tree is node.tree and not it.holds(node)
        ]
        box = node
        for above in node.ancestors():
            if above.end - above.order > Size.LIST_ITEM or any(map(above.holds, rivals)):
                break
            box = above
        boxes += [(name, home, box)] if node.tree is home.tree else []
    return boxes


def _is_control(marker: Path, pages: Sequence[Unit]) -> bool:
    """A page that is sold out loses its button with its price."""
    found = (node for page in pages[:1] for node in marker.select(page)[:1])
    return any(it.name in ("button", "form") for node in found for it in (node, node.parent))


def _owners(marker: Path, boxes: Sequence[tuple[str, Unit, Node]]) -> frozenset[str]:
    names = set()
    for name, home, box in boxes:
        beside = [*home.tree.texts_before(box, 1), *home.tree.texts_after(box, 1)]
        label = beside if marker.label else []
        if any(box.holds(it) or any(map(it.holds, label)) for it in marker.select(home)):
            names.add(name)
    return frozenset(names)


def _any_holds(conditions: Sequence[Condition], unit: Unit) -> bool:
    return any(each.holds(unit) for each in conditions)


def _cover(
    choices: Sequence[Condition], wanted: Sequence[Unit], unwanted: Sequence[Unit], least: float = 1
) -> list[Condition]:
    """A few conditions that hold on the wanted pages. A page may have been sorted wrongly, so each
    need only take in more of those than of the unwanted."""
    chosen: list[Condition] = []

    def gain(condition: Condition) -> float:
        taken = (sum(bool(condition.holds(unit)) for unit in units) for units in (wanted, unwanted))
        return next(taken) - Guarding.FALSE_POSITIVE * next(taken)

    while choices and wanted and len(chosen) < _MOST_CONDITIONS:
        best = max(choices, key=lambda each: (gain(each), -each.cost))
        if gain(best) < least:
            break
        chosen.append(best)
        wanted, unwanted = ([u for u in units if not best.holds(u)] for units in (wanted, unwanted))
    return chosen


def _exclusions(alike: Sequence[Unit], others: Sequence[Unit]) -> list[Condition]:
    """What marks the other pages, where nothing marks those of the examples' kind."""
    markers = {
        step.text: Path().then(step)
        for unit in others[:8]
        for node in unit.all("*")[:1500]
        if node.marks and not any(map(feature_counts(alike[0]).get, node.marks))
        for step in steps_matching(node)[1:2]
    }
    choices = [
        _has(path)
        for path in markers.values()
        if not any(map(path.select, alike))
        # An id that one page has may name its content.
        and (path.risk == Risk.CLASSES or sum(bool(path.select(unit)) for unit in others) > 1)
    ]
    return _cover(choices, others, [], least=max(1, len(others) / Guarding.EXCLUDED_ONE_IN))

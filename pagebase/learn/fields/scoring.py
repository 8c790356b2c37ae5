"""How believable a value is on a page for which nobody gave the answer."""

import math
import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice, takewhile

from pagebase.learn.fields.finding import Occurrence
from pagebase.learn.fields.labels import Labels, icon_of, stem
from pagebase.learn.fields.readings import VISIBLE, Hit
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node, Unit

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_WORDS = re.compile(r"[^\W\d]+(?:[ .,'’&/-]+[^\W\d]+)*")
_UNIT = re.compile(r" ([a-z]{4})")
_TOP_FOLDER = re.compile(r"(?:https?://[^/]+)?/([a-z_]+)[/?]")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FORMATTING = ("b", "i", "em", "strong", "u", "sup", "sub", "mark", "code", "a", "abbr", "wbr")
_ASIDES = ("nav", "footer", "aside", "select")
_ASIDE_MARK = re.compile(r".(?:nav|menu$|footer|sidebar$|breadcrumb|related|recommend)", re.I)
_HEADINGS = {"h1": 0.6, "h2": 0.3, "h3": 0.15}
_SEPARATORS = ("|", "·", "•")
_EDGE = 12
_LOOK_WEIGHTS = (0.4, 0.8, 0.9, 0.9, 0.25, 0.25, 1.2)


def outline(value: str) -> str:
    """`$9`, `a 9` or `9-9-9`: numbers and runs of words reduced to one sign each."""
    return _NUMBER.sub("9", _WORDS.sub("a", value[:80]))


@lru_cache(maxsize=20_000)
def shape_likeness(one: str, other: str) -> float:
    """From 0 to 1."""
    outlines = SequenceMatcher(None, outline(one), outline(other), autojunk=False).ratio()
    digits = [sum(map(str.isdigit, text[:80])) / len(text[:80]) for text in (one, other)]
    lengths = min(len(one), len(other)) / max(len(one), len(other))
    return 0.35 * outlines + 0.35 * (1 - abs(digits[0] - digits[1])) + 0.3 * math.sqrt(lengths)


def place_likeness(one: Node, other: Node, depth: int = 6) -> float:
    """How alike two elements and those around them are, from 0 to 1. Nearer ones count more."""
    total = most = 0.0
    for level in range(depth):
        weight = 0.75**level
        most += weight
        if one.name == other.name:
            either = one.marks | other.marks
            shared = len(one.marks & other.marks) / len(either) if either else 1
            total += weight * (0.3 + 0.7 * math.sqrt(shared))
        one, other = one.parent, other.parent
    return total / most


def is_aside(node: Node) -> bool:
    """Whether it is in a menu, a sidebar or the like."""
    return any(
        each.name in _ASIDES or (any(map(_ASIDE_MARK.match, each.marks)) and not _is_main(each))
        for each in node.ancestors()
    )


def _is_main(element: Node) -> bool:
    """A class such as `with-sidebar` may mark what holds the whole page."""
    return element.name == "body" or bool(element.below("h1") and element.below(TEXT)[40:])


def _words(text: str) -> set[str]:
    return {word[:5] for word in stem(_CAMEL.sub(" ", text)).split() if len(word) > 2}


class Judge:
    """Compares what rules read with what an example's field looks like, and where it stands."""

    def __init__(self, field: str, labels: Labels) -> None:
        self._field_words = _words(field)
        self._labels = labels
        self._beliefs: dict[tuple[Hit, Hit], float] = {}
        self._known_looks: dict[Node, tuple[object, ...]] = {}
        self._twins: dict[tuple[Node, Unit], bool] = {}

    def promise(self, occurrence: Occurrence | Hit) -> float:
        """How likely it is that the user meant this occurrence, of several."""
        node, element, labels = occurrence.node, occurrence.node.element, self._labels
        before = occurrence.text.partition(occurrence.value)[0]
        promise = (
            0.6
            if occurrence.value == occurrence.text
            else 0.3 * len(occurrence.value) / len(occurrence.text)
        )
        promise += 0.5 * (occurrence.source == VISIBLE) + 0.9 * (node.hider < 0)
        near = [element, *islice(element.ancestors(), 2)]
        promise += max(_HEADINGS.get(each.name, 0) for each in near) - 0.6 * is_aside(node)
        names = [mark for each in near[:2] for mark in each.marks]
        names += [element.get("name") or "", element.get("property") or "", before[-30:]]
        label = ""
        if before.rstrip().endswith((":", "：")):
            promise += 0.7
            label = before
        elif occurrence.source == VISIBLE and (lead := labels.lead(node)):
            promise += 0.5 * labels.strength(lead)
            names.append(label := lead.text if labels.strength(lead) > 0.4 else "")
        if self._field_words:
            named = max(len(self._field_words & _words(name)) for name in names)
            promise += 0.9 * named / len(self._field_words)
            # A label that says just what the user calls the field leaves little doubt.
            promise += 1.5 * (_words(label) == self._field_words)
        return promise

    def belief(self, hit: Hit, unit: Unit, model: Hit, home: Unit) -> float:
        """From -1.5 to 1: whether the hit is on its unit what the model is on the example."""
        if (belief := self._beliefs.get((hit, model))) is None:
            shape = shape_likeness(hit.value, model.value)
            place = place_likeness(hit.node.element, model.node.element)
            odds = 0.9 + 2.6 * (shape - 0.75) + 1.2 * (place - 0.8)
            # A figure does not turn into words, unless its label says so.
            odds -= 0.8 * ("a" not in outline(model.value) and "9" not in outline(hit.value))
            if model.source == VISIBLE:
                odds += self._company(hit.node, model.node)
                labelling = self._labelling(hit, unit, model, home)
                odds += labelling - self._rivalry(hit, model, home)
                # What stands under the same label is the field, whatever it looks like.
                odds = max(odds, 0.8) if labelling > 0.5 else odds
            belief = math.tanh(odds + self._edges(hit, model))
            belief *= (
                (0.75 + 0.25 * shape) * _wholeness(hit, model, self._labels) if belief > 0 else 1.5
            )
            self._beliefs[hit, model] = belief
        return belief

    def _company(self, node: Node, model: Node) -> float:
        """Whether it links to the same kind of page as the example's value, and is followed by the
        same words of the template, such as `(Author)`."""
        ours, theirs = _link_kind(node), _link_kind(model)
        odds = -0.7 if ours and theirs and ours != theirs else 0.0
        found, expected = (each.tree.texts_after(each, 1) for each in (node, model))
        if found and expected and (words := stem(expected[0].text)):
            is_beside = expected[0].parent is _outermost(model).parent
            is_beside &= not expected[0].text.endswith(":")
            if is_beside and self._labels.share(expected[0].text) > 0.8:
                odds -= 0.6 * (stem(found[0].text) != words)
        return odds

    def _rivalry(self, hit: Hit, model: Hit, home: Unit) -> float:
        """How much more the hit is like a neighbour of the example's value than like that value.
        This is what a path finds once a missing line has moved the others up."""
        ours, theirs = _first_text(hit.node), _first_text(model.node)
        one, other = hit.node.element, model.node.element
        is_same_place = one.marks == other.marks and (
            bool(one.marks)
            or (hit.node.name == model.node.name and place_likeness(one, other) > 0.99)
        )
        if not (ours and theirs) or (is_same_place and not self._has_twins(model.node, home)):
            return 0
        near = home.tree.texts_before(model.node, 5) + home.tree.texts_after(model.node, 7)
        rivals = [each for each in near if home.holds(each) and each.text != theirs.text]
        best = max((self._kinship(ours, each) for each in rivals), default=0)
        return 3.5 * max(0, best - self._kinship(ours, theirs) - 0.15)

    def _kinship(self, one: Node, other: Node) -> float:
        ours, theirs = self._looks(one), self._looks(other)
        same = (weight * (a == b) for weight, a, b in zip(_LOOK_WEIGHTS, ours, theirs, strict=True))
        return sum(same) + shape_likeness(one.text, other.text)

    def _looks(self, text: Node) -> tuple[object, ...]:
        """Its markup, label, icon, outline, unit of measure, and the text if that is a label."""
        if text not in self._known_looks:
            labels, parent = self._labels, text.parent
            lead, icon = labels.lead(text), icon_of(text)
            self._known_looks[text] = (
                parent.name,
                (parent.marks or parent.parent.marks),
                stem(lead.text) if lead and labels.strength_for(lead, text) > 0.45 else None,
                icon and (icon.marks, icon.get("src")),
                outline(text.text),
                _NUMBER.sub("9", text.text) if _NUMBER.search(text.text) else None,
                text.text if labels.strength(text) > 0.45 else None,
            )
        return self._known_looks[text]

    def _labelling(self, hit: Hit, unit: Unit, model: Hit, home: Unit) -> float:
        labels = self._labels
        own, other = _inner_label(model), _inner_label(hit)
        if own and (other or model.value != model.text):
            return 0.6 if own == other else -1.8
        odds = 0.0
        if other and not own and labels.share(other) == 0 and self._is_elsewhere(other, home):
            odds -= 1.5
        expected, found = labels.lead(model.node), labels.lead(hit.node)
        if hit.value != model.value and (hit.value.endswith(":") or hit.value in home.texts):
            first = _first_text(hit.node)
            if first and labels.share(hit.value) > 0.5 > labels.share(model.value):
                # Under the field's own label, `N/A` is a value, and only the next label is none.
                is_own = expected and found and stem(expected.text) == stem(found.text)
                if not (is_own and labels.strength(first) < 0.7 < labels.strength(found or first)):
                    odds -= 0.5 + 3.5 * labels.strength(first)
        if not (expected and found):
            return odds
        strength = labels.strength_for(expected, model.node)
        other_strength = labels.strength_for(found, hit.node)
        if stem(expected.text) == stem(found.text):
            return odds + 0.7 * strength
        if _form(hit.value) == _form(model.value) and labels.take_turns(expected.text, found.text):
            return odds
        # Where the markup cannot tell the value from its neighbours, only the label can.
        has_twins = self._has_twins(model.node, home) or self._has_twins(hit.node, unit)
        is_displaced = found.text in home.texts or expected.text in unit.texts
        doubt = max(strength * (0.5 + 0.5 * other_strength), 0.7 * other_strength**2)
        return odds - doubt * (2.2 if has_twins else 0.5) * (1.3 if is_displaced else 0.9)

    def _is_elsewhere(self, label: str, home: Unit) -> bool:
        return any(stem(text.partition(":")[0]) == label for text in home.texts if ":" in text)

    def _has_twins(self, node: Node, unit: Unit) -> bool:
        if (node, unit) not in self._twins:
            element = node.element
            self._twins[node, unit] = (node is not element and len(element.children) > 3) or any(
                other is not element
                and other.marks == element.marks
                and (not element.marks or place_likeness(other, element, 2) > 0.9)
                and other.parent.name == element.parent.name
                and other.parent.marks == element.parent.marks
                for other in unit.all(element.name)
            )
        return self._twins[node, unit]

    def _edges(self, hit: Hit, model: Hit) -> float:
        """Whether a cut leaves the same words on either side as in the example."""
        if model.value == model.text:
            return 0
        (before, _, after), (left, _, right) = (
            each.text.partition(each.value) for each in (model, hit)
        )
        units = [_UNIT.match(text) for text in (after, right)]
        # 4 hours are not 4 points.
        is_other_unit = units[0] and units[1] and units[0][1] != units[1][1]
        odds = -1.5 if is_other_unit and model.value.isdigit() else 0.0
        # What follows a value is often optional, and what introduces it seldom is.
        for expected, found, bare in ((before[::-1], left[::-1], 0.1), (after, right, 0.5)):
            if expected := _NUMBER.sub("9", expected[:40]).strip()[:_EDGE]:
                pairs = zip(expected, _NUMBER.sub("9", found[:40]).strip(), strict=False)
                same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
                odds += (math.sqrt(same / len(expected)) if found else bare) - 0.7
        return odds


def _wholeness(hit: Hit, model: Hit, labels: Labels) -> float:
    """A text node is less than the value if it runs on in bold or in a link. An element is more
    than the value if it has gained a part of its own, or a further link."""
    if hit.node.name == TEXT:
        return (
            0.6
            if hit.value == hit.text
            and _runs_on(hit.node, labels)
            and not _runs_on(model.node, labels)
            else 1
        )
    if hit.source != VISIBLE or not model.node.is_element:
        return 1
    ours, theirs = (
        [text for text in each.node.below(TEXT)[:20] if text.text in each.value]
        for each in (hit, model)
    )
    if len(theirs) != 1 or len(ours) < 2:
        return 1
    if theirs[0].parent.name == "a" and sum(text.parent.name == "a" for text in ours) > 1:
        return 0.6
    parts = {text.parent for text in ours} - {hit.node, ours[0].parent}
    is_apart = ours[0].text.endswith(_SEPARATORS) or any(
        each.marks or each.name not in _FORMATTING or _is_stock_link(each, labels) for each in parts
    )
    return 0.6 if is_apart else 0.9 if hit.node.below("br") else 1


def _link_kind(node: Node) -> str:
    """The top folder of the address that the node links to."""
    link = next(iter(node.below("a")), node.element)
    found = _TOP_FOLDER.match(link.get("href") or "")
    return found[1] if found else ""


def _outermost(node: Node) -> Node:
    """The highest element that holds nothing else."""
    while len(node.parent.children) == 1 and node.parent.is_element:
        node = node.parent
    return node


def _form(value: str) -> str:
    """Equal for `12 pages` and `340 pages`. Words alone have no form but their own."""
    return _NUMBER.sub("9", value)


def _first_text(node: Node) -> Node | None:
    return node if node.name == TEXT else next(iter(node.below(TEXT)), None)


def _inner_label(hit: Hit) -> str:
    """The label in the value's own text: that of `Size: M`."""
    before = hit.text.partition(hit.value)[0] if hit.value != hit.text else hit.text
    found = re.search(
        r"([^\W\d]+) ?[:：] ?$" if before != hit.text else r"^([^\d:]{2,25}):", before
    )
    return stem(found[1]) if found else ""


def _is_stock_link(node: Node, labels: Labels) -> bool:
    """Such as "Show on map": it belongs to the template, and not to the value beside it."""
    return node.name == "a" and labels.share(node.text) >= 0.2


def _runs_on(node: Node, labels: Labels) -> bool:
    siblings = node.parent.children
    if node.name != TEXT or len(siblings) > 50 or node.text.endswith(_SEPARATORS):
        return False
    place = siblings.index(node)
    return any(
        each.name in _FORMATTING
        and not each.marks
        and not each.text.endswith(":")
        and not _is_stock_link(each, labels)
        for each in siblings[max(0, place - 1) : place + 2]
    )

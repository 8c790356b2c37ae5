"""How believable a value is on a page for which nobody gave the answer."""

import math
import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice, takewhile

from pagebase.learn.fields.finding import Occurrence
from pagebase.learn.fields.labels import Labels, stem
from pagebase.learn.fields.readings import VISIBLE, Hit
from pagebase.learn.fields.tree import TEXT, Node, Unit

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_WORDS = re.compile(r"[^\W\d]+(?:[ .,'’&/-]+[^\W\d]+)*")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FORMATTING = ("b", "i", "em", "strong", "u", "sup", "sub", "mark", "code", "a", "abbr", "wbr")
_ASIDES = ("nav", "footer", "aside", "select")
_EDGE = 12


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
    return any(each.name in _ASIDES for each in node.ancestors())


def _words(text: str) -> set[str]:
    return {word[:5] for word in stem(_CAMEL.sub(" ", text)).split() if len(word) > 2}


class Judge:
    """Compares what rules read with what an example's field looks like, and where it stands."""

    def __init__(self, field: str, labels: Labels) -> None:
        self._field_words = _words(field)
        self._labels = labels
        self._beliefs: dict[tuple[Hit, Hit], float] = {}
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
        promise += 0.5 * (occurrence.source == VISIBLE) + 0.4 * (node.hider < 0)
        near = [element, *islice(element.ancestors(), 2)]
        promise += 0.6 * any(each.name == "h1" for each in near) - 0.6 * is_aside(node)
        names = [mark for each in near[:2] for mark in each.marks]
        names += [element.get("name") or "", element.get("property") or "", before[-30:]]
        if before.rstrip().endswith((":", "：")):
            promise += 0.7
        elif occurrence.source == VISIBLE and (lead := labels.lead(node)):
            promise += 0.5 * labels.strength(lead)
            names.append(lead.text if labels.strength(lead) > 0.4 else "")
        if self._field_words:
            named = max(len(self._field_words & _words(name)) for name in names)
            promise += 0.9 * named / len(self._field_words)
        return promise

    def belief(self, hit: Hit, unit: Unit, model: Hit, home: Unit) -> float:
        """From -1.5 to 1: whether the hit is on its unit what the model is on the example."""
        if (belief := self._beliefs.get((hit, model))) is None:
            place = place_likeness(hit.node.element, model.node.element)
            odds = 0.9 + 2.6 * (shape_likeness(hit.value, model.value) - 0.75) + 1.2 * (place - 0.8)
            odds += self._edges(hit, model) + self._wholeness(hit, model)
            if model.source == VISIBLE:
                odds += self._labelling(hit, unit, model, home)
            belief = math.tanh(odds)
            belief = self._beliefs[hit, model] = belief if belief > 0 else 1.5 * belief
        return belief

    def _labelling(self, hit: Hit, unit: Unit, model: Hit, home: Unit) -> float:
        labels = self._labels
        own, other = _inner_label(model), _inner_label(hit)
        if own and (other or model.value != model.text):
            return 0.6 if own == other else -1.8
        odds = 0.0
        if other and not own and labels.share(other) == 0 and self._is_elsewhere(other, home):
            odds -= 1.5
        if hit.value != model.value and (hit.value.endswith(":") or hit.value in home.texts):
            first = hit.node if hit.node.name == TEXT else next(iter(hit.node.below(TEXT)), None)
            if first and labels.share(hit.value) > 0.5 > labels.share(model.value):
                odds -= 0.5 + 1.5 * labels.strength(first)
        expected, found = labels.lead(model.node), labels.lead(hit.node)
        if not (expected and found):
            return odds
        strength, other_strength = labels.strength(expected), labels.strength(found)
        if stem(expected.text) == stem(found.text):
            return odds + 0.7 * strength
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
        odds = 0.0
        for expected, found in ((before[::-1], left[::-1]), (after, right)):
            if expected := _NUMBER.sub("9", expected[:40]).strip()[:_EDGE]:
                pairs = zip(expected, _NUMBER.sub("9", found[:40]).strip(), strict=False)
                same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
                odds += (math.sqrt(same / len(expected)) if found else 0.5) - 0.7
        return odds

    def _wholeness(self, hit: Hit, model: Hit) -> float:
        """A text node is no whole value if it runs on in bold or in a link, and an element is more
        than the value if it has gained parts."""
        if hit.node.name == TEXT and hit.value == hit.text:
            return -0.5 * (_runs_on(hit.node) and not _runs_on(model.node))
        if hit.source == VISIBLE and hit.node.is_element and len(model.node.below(TEXT)) == 1:
            parts = [each for each in hit.node.below("*") if each.below(TEXT)]
            if len(hit.node.below(TEXT)) > 1 and any(each.marks for each in parts):
                return -0.3
        return 0


def _inner_label(hit: Hit) -> str:
    """The label in the value's own text: that of `Size: M`."""
    before = hit.text.partition(hit.value)[0] if hit.value != hit.text else hit.text
    found = re.search(
        r"([^\W\d]+) ?[:：] ?$" if before != hit.text else r"^([^\d:]{2,25}):", before
    )
    return stem(found[1]) if found else ""


def _runs_on(node: Node) -> bool:
    siblings = node.parent.children
    if node.name != TEXT or len(siblings) > 50:
        return False
    place = siblings.index(node)
    return any(
        each.name in _FORMATTING and not each.marks and not each.text.endswith(":")
        for each in siblings[max(0, place - 1) : place + 2]
    )

"""Weighs the readings of one field by what they give on the unlabelled pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pagebase.learn.fields import evidence
from pagebase.learn.fields.cuts import WHOLE
from pagebase.learn.fields.finding import Occurrence
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.readings import Hit, Hits, Reading
from pagebase.learn.fields.scoring import Judge, place_likeness
from pagebase.learn.page.paths import Path
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node, Unit

_COST_WEIGHT = 0.015
_PROMISE_WEIGHT = 0.12
_ECHO_WEIGHT = 0.45
_FRAME_WEIGHT = 0.1
_SURPLUS_PENALTY = 0.5
_CUT_PENALTY = 0.2
_ENTRY_PENALTY = 0.12
_LABELLED_CUT_PENALTY = 0.08
_STRAY_PENALTY = 0.04
_ONE_A_PAGE = ("h1", "title")

_Models = list[tuple[Hit, Unit]]


@dataclass(eq=False)
class Outcome:
    """Readings that give the same from the same nodes, on the examples and on the sample."""

    taught: tuple[Hits, ...]
    sampled: tuple[Hits, ...]
    right: frozenset[int]
    readings: list[tuple[float, Reading]] = field(default_factory=list)
    beliefs: list[float] = field(default_factory=list)
    merit: float = 0

    @cached_property
    def best(self) -> tuple[float, Reading]:
        return min(self.readings, key=lambda each: each[0])


@dataclass
class Appraiser:
    """`examples` has each example's unit, and how many values it gives."""

    judge: Judge
    labels: Labels
    examples: Sequence[tuple[Unit, int]]
    units: Sequence[Unit]
    is_list: bool

    def appraise(self, outcomes: Sequence[Outcome], occurrences: Sequence[Occurrence]) -> None:
        """Sets their beliefs and merits. The occurrences are those of one example's value."""
        echoes = evidence.Echoes(occurrences)
        loudest = dict.fromkeys(self.units, 0.0)
        for outcome in (each for each in outcomes if each.best[1].cut is WHOLE):
            for unit, hits in zip(self.units, outcome.sampled, strict=True):
                for hit in hits[:1]:
                    loudest[unit] = max(loudest[unit], echoes.share(hit.value, unit))
        for outcome in outcomes:
            models = [
                (outcome.taught[n][0], self.examples[n][0]) for n in sorted(outcome.right)[:3]
            ]
            firsts = [hits[0] for hits in (*outcome.taught, *outcome.sampled) if hits]
            variety = evidence.variety(firsts, models[0][0], self.labels)
            path = outcome.best[1].path
            is_blind = _is_blind(path, models[0][1])
            for unit, hits in zip(self.units, outcome.sampled, strict=True):
                belief = self._belief(hits, unit, models)
                if belief > 0:
                    lag = max(0, loudest[unit] - echoes.share(hits[0].value, unit))
                    belief *= variety * (1 - _ECHO_WEIGHT * lag)
                    if is_blind or not path.label:
                        belief *= _footing(hits[0].node, models, is_blind)
                outcome.beliefs.append(belief)
            outcome.merit = self._merit(outcome, models, is_blind)

    def _belief(self, hits: Hits, unit: Unit, models: _Models) -> float:
        if not hits:
            return 0
        first = max(self.judge.belief(hits[0], unit, *model) for model in models)
        strangers = sum(hit.node.element.name != hits[0].node.element.name for hit in hits[1:20])
        return first + 0.02 * min(len(hits) - 1, 3) - 0.3 * strangers

    def _merit(self, outcome: Outcome, models: _Models, is_blind: bool) -> float:
        (model, home), (cost, reading) = models[0], outcome.best
        promise = sum(self.judge.promise(hit) for hit, _ in models) / len(models)
        merit = _PROMISE_WEIGHT * promise - _COST_WEIGHT * cost - _STRAY_PENALTY * is_blind
        merit -= _SURPLUS_PENALTY * any(
            len(hits := outcome.taught[n]) > self.examples[n][1] and not _are_one_list(hits)
            for n in outcome.right
        )
        # A page's own value seldom stands in a list of its like.
        is_pinned = reading.path.label and not is_blind and len(reading.path.select(home)) == 1
        if home.is_page and not is_pinned and not self.is_list:
            merit -= _ENTRY_PENALTY * bool(evidence.entry_of(model.node))
        # Cutting makes values alike, but a user who gave a whole text wants whole texts.
        if reading.cut is not WHOLE:
            read = [hits[0] for hits in outcome.sampled if hits]
            is_idle = len(read) > 3 and all(hit.value == hit.text for hit in read)
            merit -= (_LABELLED_CUT_PENALTY if reading.cut.label else _CUT_PENALTY) * (1 + is_idle)
            # What is cut away is the template's, and so the same on every page.
            changed = sum(_frame(hit) != _frame(model) for hit in read)
            merit -= _FRAME_WEIGHT * changed / (len(read) or 1)
        return merit


def _is_blind(path: Path, home: Unit) -> bool:
    """Whether it has nothing to go by. A text in each row of a list labels none of them."""
    if not (path.strays and path.label):
        return path.strays
    return sum(text.text == path.label for text in home.all(TEXT)) > 2


def _footing(node: Node, models: _Models, is_blind: bool) -> float:
    """From 0 to 1. Without a label, the same path may end anywhere on another page."""
    model = models[0][0].node
    if model.name in _ONE_A_PAGE:
        return 1
    place = max(place_likeness(node, each.node, 10) for each, _ in models)
    if not is_blind:
        return place**2
    return 0.9 * place**4 * (0.8 if _is_last(model) and not _is_last(node) else 1)


def _are_one_list(hits: Hits) -> bool:
    """Whether they are made alike, and nothing but punctuation stands with them."""
    box = hits[0].node.common_ancestor(hits[-1].node)
    worded = [text for text in box.below(TEXT) if any(map(str.isalnum, text.text))]
    makes = {(hit.node.element.name, hit.node.element.marks, hit.node.parent.name) for hit in hits}
    return len(makes) == 1 and len(worded) == len(hits)


def _is_last(node: Node) -> bool:
    """Of several siblings of its name."""
    if len(node.parent.children) == 1:
        node = node.parent
    alike = [each for each in node.parent.children if each.name == node.name]
    return len(alike) > 1 and alike[-1] is node


def _frame(hit: Hit) -> tuple[str, ...]:
    return hit.text.partition(hit.value)[::2]

"""Chooses the readings of one field: those that give the examples' values, and believable ones on
the other pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from pagebase.learn.fields import candidates
from pagebase.learn.fields.appraising import Appraiser, Outcome
from pagebase.learn.fields.cuts import WHOLE, cuts_for
from pagebase.learn.fields.finding import Occurrence, in_element, key_of
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.readings import LINE, VISIBLE, Hit, Hits, Reading
from pagebase.learn.fields.scoring import Judge
from pagebase.learn.page.paths import Path, Risk, Step
from pagebase.learn.page.reading import BLOCKS, TEXT
from pagebase.learn.page.tree import Node, Unit
from pagebase.learn.page.writing import literal

_MOST_OCCURRENCES = 7
_FEWEST_OCCURRENCES = 3
_PATHS_TRIED = 36
_MOST_CUTS = 20
_MOST_ALTERNATIVES = 6
_MOST_VALUES = 10_000
_RISK_WEIGHTS = {Risk.IDS: 1, Risk.CLASSES: 3, Risk.WRAPPERS: 2, Risk.ORDER: 2}


class Lesson(NamedTuple):
    """Where one example has a field. `values` are as the page writes them, and the occurrences are
    of the first. `mark` is the element that the user pointed at."""

    unit: Unit
    occurrences: list[Occurrence]
    values: tuple[str, ...]
    mark: Node | None = None

    def is_met_by(self, hits: Hits) -> bool:
        """A field with several values may have more than the example gives."""
        if not hits or (self.mark and not any(_overlap(self.mark, hit.holder) for hit in hits)):
            return False
        if len(self.values) == 1:
            return any(hit.value == each.value for hit in hits for each in self.occurrences)
        keys = (key_of(hit.value) for hit in hits)
        return all(key_of(value) in keys for value in self.values)


def _overlap(one: Node, other: Node) -> bool:
    return one.holds(other) or other.holds(one)


@dataclass
class Field:
    """The readings are tried in order. `spares` are tried last, and only on a redesigned page."""

    name: str
    is_list: bool
    readings: list[Reading] = field(default_factory=list)
    spares: list[Reading] = field(default_factory=list)
    models: list[tuple[Hit, Unit]] = field(default_factory=list)
    """What the readings give on the examples."""

    def read(self, unit: Unit, *, is_redesigned: bool = False) -> Hits:
        readings = self.readings + self.spares if is_redesigned else self.readings
        if self.is_list:
            return tuple(hit for each in readings for hit in each.read(unit, _MOST_VALUES))
        return next(filter(None, (each.read(unit, 1) for each in readings)), ())


def _restates(outcome: Outcome, chosen: Outcome) -> bool:
    """Whether it reads the same values from the page's heading, title or metadata. A part of a
    list of keywords does not count, since the next moves up when it is missing."""
    reading = outcome.best[1]
    starts = ("//h1", "//title", "//meta") if reading.cut is WHOLE else ("//h1", "//title")
    pairs = zip(outcome.sampled, chosen.sampled, strict=True)
    same = [ours[0].value == theirs[0].value for ours, theirs in pairs if ours and theirs]
    return reading.path.text.startswith(starts) and sum(same) >= 0.8 * len(same)


@cache
def frailty(risk: Risk) -> int:
    return sum(weight for each, weight in _RISK_WEIGHTS.items() if each in risk)


def _price(path: Path) -> float:
    return path.cost + 0.15 * frailty(path.risk) + 0.5 * path.strays


class Chooser:
    """`sample` gives each unlabelled unit its weight: how surely it is of the examples' kind.
    `head` starts each record, where records span siblings."""

    def __init__(
        self,
        name: str,
        is_list: bool,
        lessons: Sequence[Lesson],
        sample: dict[Unit, float],
        labels: Labels,
        head: Step | None = None,
    ) -> None:
        self._field = Field(name, is_list)
        self._lessons, self._labels, self._head = lessons, labels, head
        self._units = [unit for unit, weight in sample.items() if weight > 0]
        self._weights = [sample[unit] for unit in self._units]
        self._judge = Judge(name, labels)
        self._most = _MOST_VALUES if is_list else 1
        self._outcomes: dict[tuple[tuple[Hits, ...], tuple[Hits, ...]], Outcome] = {}
        self._trials: dict[object, list[Outcome | None]] = {}

    def choose(self) -> Field:
        for rank, lesson in enumerate(self._lessons):
            explains_all = (
                len(each.right) == len(self._lessons) for each in self._outcomes.values()
            )
            is_met = any(rank in each.right for each in self._outcomes.values())
            if not is_met or (rank < 4 and not any(explains_all)):
                self._propose(lesson)
        outcomes = list(self._outcomes.values())
        examples = [(each.unit, len(each.values)) for each in self._lessons]
        appraiser = Appraiser(self._judge, self._labels, examples, self._units, self._field.is_list)
        appraiser.appraise(outcomes, self._lessons[0].occurrences)
        chain = self._chain(outcomes)
        self._field.readings = [each.best[1] for each in chain]
        if chain and not self._field.is_list:
            self._add_fallbacks(outcomes)
        for lesson in self._lessons:
            if lesson.is_met_by(hits := self._field.read(lesson.unit)):
                self._field.models.append((hits[0], lesson.unit))
        return self._field

    def _propose(self, lesson: Lesson) -> None:
        promises = {each: self._judge.promise(each) for each in lesson.occurrences}
        likeliest = sorted(promises, key=promises.__getitem__, reverse=True)
        for rank, occurrence in enumerate(likeliest[:_MOST_OCCURRENCES]):
            lag = promises[likeliest[0]] - promises[occurrence]
            if rank >= _FEWEST_OCCURRENCES and lag > 0.9:
                break
            width = _PATHS_TRIED if rank < 2 and lag < 0.6 else _PATHS_TRIED // 3
            for extra, view in self._views(occurrence, lesson.unit):
                cuts = self._cuts(view, lesson)
                paths = self._shortlist(view, lesson, width // 2 if extra else width)
                for place, path in enumerate(paths):
                    self._try(path, cuts if place < 4 else cuts[:4], view, lesson, extra)

    def _shortlist(self, view: Occurrence, lesson: Lesson, width: int) -> list[Path]:
        """The simplest paths to the node, and the simplest few for each kind of frailty."""
        usable: dict[str, Path] = {}
        for path in sorted(self._paths(lesson.unit, view), key=_price):
            if path.text not in usable and self._reaches(path, view, lesson):
                usable[path.text] = path
        kinds: Counter[tuple[Risk, str, bool, int]] = Counter()
        listed = []
        for path in usable.values():
            count = len(path.select(lesson.unit))
            sort = (path.risk, path.label, path.strays, count if self._field.is_list else count > 1)
            kinds[sort] += 1
            listed.append((_price(path) + 0.6 * kinds[sort] + (count > 1), path))
        return [path for _, path in sorted(listed, key=lambda each: each[0])[:width]]

    def _reaches(self, path: Path, view: Occurrence, lesson: Lesson) -> bool:
        # A path that names the value finds no other.
        if len(view.value) > 2 and f"= {literal(view.value)}]" in path.text and not path.label:
            return False
        nodes = path.select(lesson.unit)
        if self._field.is_list:
            return view.node in nodes
        if not nodes or len(nodes) > 40:
            return False
        if _overlap(nodes[0], view.node):
            return True
        # An earlier node is passed over only if it is blank, or lacks the label of a cut.
        if view.is_whole:
            return not view.source.text_of(nodes[0])
        return len(nodes) <= 8 and all(node.end - node.order < 60 for node in nodes)

    def _views(self, occurrence: Occurrence, unit: Unit) -> Iterator[tuple[float, Occurrence]]:
        """The nodes from which the same value can be read, each with its cost."""
        yield 0, occurrence
        node = occurrence.node
        if occurrence.source != VISIBLE:
            return
        if not occurrence.is_whole and not self._field.is_list:
            for label in (each for each in node.children[:100] if len(each.children) == 1):
                if LINE.text_of(label) == (value := occurrence.value):
                    yield 0.3, Occurrence(label, LINE, value, 0, len(value))
        if len(node.children) == 1 and node.children[0].name == TEXT:
            yield 0.4, occurrence._replace(node=node.children[0])
        for rank, ancestor in enumerate(node.ancestors()):
            if rank > 2 or not unit.holds(ancestor) or ancestor.end - ancestor.order > 24:
                break
            if view := in_element(occurrence, ancestor):
                if view.text == occurrence.text:
                    yield 0.1, view
                elif not view.is_whole and self._is_one_line(view, occurrence):
                    yield 0.5, view
                    break

    def _is_one_line(self, view: Occurrence, inner: Occurrence) -> bool:
        """Whether an element adds no more than a label to a text, or the text is only a part."""
        if any(each.name in BLOCKS for each in view.node.below("*")):
            return False
        first = view.node.below(TEXT)[0]
        is_labelled = not inner.node.holds(first) and self._labels.strength(first) > 0.5
        return is_labelled or not inner.is_whole

    def _cuts(self, view: Occurrence, lesson: Lesson) -> list[Reading]:
        """Readings that still lack their path."""
        start, stop, separator = view.start, view.stop, ""
        if len(lesson.values) > 1:
            second = view.text.find(lesson.values[1], stop)
            last = view.text.find(lesson.values[-1], stop)
            if stop < second <= min(last, stop + 5):
                separator = view.text[stop:second].strip() or " "
                stop = last + len(lesson.values[-1])
        cuts = cuts_for(view.text, start, stop)[:_MOST_CUTS]
        return [Reading(Path(), view.source, cut, separator) for cut in cuts]

    def _paths(self, unit: Unit, view: Occurrence) -> Iterator[Path]:
        if view.source == LINE:
            for text in view.node.below(TEXT)[:1]:
                path, anchor = candidates.label_path(text, self._labels)
                yield from [path] if anchor is view.node else []
        elif unit.node.holds(view.node):
            yield from candidates.structural_paths(unit, view.node)
            yield from candidates.anchored_paths(unit, view.node, self._labels)
            yield from candidates.paths_by_content(unit, view, self._labels)
        else:
            yield from candidates.paths_outside(unit, view.node, self._head)

    def _try(
        self, path: Path, cuts: list[Reading], view: Occurrence, lesson: Lesson, extra: float
    ) -> None:
        nodes = path.select(lesson.unit)
        units = [*(each.unit for each in self._lessons), *self._units]
        selections = tuple(tuple(path.select(unit)) for unit in units)
        crowded = sum(len(each) > 1 for each in selections) / max(1, sum(map(bool, selections)))
        if crowded and not self._field.is_list and path.step:
            texts = (set(map(view.source.text_of, each[:4])) - {""} for each in selections)
            if any(len(each) > 1 for each in texts):
                is_local = (path.label and len(nodes) == 1) or all(
                    node.name == TEXT and node.parent is each[0].parent
                    for each in selections
                    for node in each
                )
                path = path.burdened(0.5 + crowded, Risk.NONE if is_local else Risk.ORDER)
        trials = self._trials.setdefault((selections, view.source, view.text, view.start), [])
        for rank, bare in enumerate(cuts):
            reading = bare._replace(path=path)
            if rank == len(trials):
                trials.append(self._outcome(reading, lesson))
            if outcome := trials[rank]:
                outcome.readings.append((_price(path) + reading.cut.cost + extra, reading))

    def _outcome(self, reading: Reading, lesson: Lesson) -> Outcome | None:
        if not lesson.is_met_by(reading.read(lesson.unit, self._most)):
            return None
        taught = tuple(reading.read(each.unit, self._most) for each in self._lessons)
        sampled = tuple(reading.read(unit, self._most) for unit in self._units)
        if (taught, sampled) not in self._outcomes:
            right = (n for n, each in enumerate(self._lessons) if each.is_met_by(taught[n]))
            self._outcomes[taught, sampled] = Outcome(taught, sampled, frozenset(right))
        return self._outcomes[taught, sampled]

    def _chain(self, outcomes: list[Outcome]) -> list[Outcome]:
        """Each link answers where those before it are silent: first until the examples are met,
        and then while that fills other pages believably."""
        chain: list[Outcome] = []
        lessons, units = set(range(len(self._lessons))), set(range(len(self._units)))
        total = max(1.0, sum(self._weights))

        def gain(outcome: Outcome) -> float:
            return sum(self._weights[n] * outcome.beliefs[n] for n in units) / total

        def rank(outcome: Outcome) -> tuple[bool, float]:
            right = len(outcome.right & lessons)
            wrong = sum(bool(outcome.taught[n]) for n in lessons) - right
            return not wrong, 0.6 * (right - wrong) + gain(outcome) + outcome.merit

        def is_sure(outcome: Outcome) -> bool:
            beliefs = [outcome.beliefs[n] for n in units if outcome.sampled[n]]
            reading = outcome.best[1]
            least = 0.7 if reading.path.strays and not reading.path.label else 0.45
            is_usable = Risk.ORDER not in reading.path.risk and not self._field.is_list
            # It must read the examples where the chosen rule does, or it is of some other field.
            is_usable &= any(
                link.taught[n] and _overlap(link.taught[n][0].node, outcome.taught[n][0].node)
                for n in outcome.right
                for link in chain
            ) or _restates(outcome, chain[0])
            return is_usable and bool(beliefs) and min(beliefs) > least

        while len(chain) < _MOST_ALTERNATIVES:
            if choices := [each for each in outcomes if each.right & lessons]:
                best = max(choices, key=rank)
            elif choices := [each for each in outcomes if is_sure(each)] if len(chain) < 3 else []:
                best = max(choices, key=lambda each: gain(each) + 0.3 * each.merit)
            else:
                break
            chain.append(best)
            lessons = {n for n in lessons if not best.taught[n]}
            units = {n for n in units if not best.sampled[n]}
        return chain

    def _is_a_guess(self, path: Path) -> bool:
        """Whether it takes the first of many elements that nothing marks."""
        return path.strays and not path.label and len(path.select(self._lessons[0].unit)) > 1

    def _add_fallbacks(self, outcomes: list[Outcome]) -> None:
        """Readings that agree with the chosen ones, and outlast changes that those do not."""
        chosen = self._field
        units = [*(each.unit for each in self._lessons), *self._units]
        values = [hits[0].value if (hits := chosen.read(unit)) else None for unit in units]
        filled = sum(value is not None for value in values)
        choices: list[tuple[float, Reading, bool]] = []
        for outcome in outcomes:
            pairs = zip((*outcome.taught, *outcome.sampled), values, strict=True)
            given = [(hits[0].value, value) for hits, value in pairs if hits]
            same = sum(ours == theirs for ours, theirs in given)
            if same >= 0.6 * filled and same >= 0.85 * len(given):
                misses = 8 * (len(given) - same + filled - same) / max(1, filled)
                agrees = same == len(given)
                choices += [
                    (cost + misses, each, agrees)
                    for cost, each in outcome.readings
                    if each.source.attribute != "class" and not self._is_a_guess(each.path)
                ]
        risks = [each.path.risk for each in chosen.readings[:1]]
        for _ in range(max(1, 3 - len(chosen.readings))):
            novel = [each for each in choices if not any(r in each[1].path.risk for r in risks)]
            if not novel:
                return
            _, reading, agrees = min(novel, key=lambda it: it[0] + frailty(it[1].path.risk))
            risks.append(reading.path.risk)
            if any(reading.path.text == each.path.text for each in chosen.readings):
                continue
            is_safe = agrees and not reading.path.strays and Risk.ORDER not in reading.path.risk
            if agrees and reading.path.label and Risk.ORDER in risks[0] & ~reading.path.risk:
                # After a reordering the first reading would not be silent, but wrong.
                chosen.readings.insert(0, reading)
            elif is_safe:
                chosen.readings.append(reading)
            elif Risk.CLASSES not in reading.path.risk and not chosen.spares:
                chosen.spares.append(reading)

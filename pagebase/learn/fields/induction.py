"""Chooses the extractors of one field: those that give the examples' values, and believable ones on
the other pages."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pagebase.learn.fields import proposals
from pagebase.learn.fields.annotations import Annotation
from pagebase.learn.fields.cuts import WHOLE, cuts_for
from pagebase.learn.fields.extractors import (
    LINE,
    MOST_VALUES,
    VISIBLE,
    Extractor,
    Field,
    Hits,
    overlap,
)
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.occurrences import Occurrence, in_element
from pagebase.learn.fields.proposals import fragility
from pagebase.learn.fields.ranking import Candidate, Ranker
from pagebase.learn.fields.scoring import Scorer
from pagebase.learn.fields.weights import PathCost, Selection, Size
from pagebase.learn.page.paths import Path, Risk, Step
from pagebase.learn.page.reading import BLOCKS, TEXT
from pagebase.learn.page.tree import Unit
from pagebase.learn.page.writing import literal

_MOST_OCCURRENCES = 7
_FEWEST_OCCURRENCES = 3
_PATHS_TRIED = 36
_MOST_CUTS = 20
_MOST_ALTERNATIVES = 6
_MOST_FOR_COVERAGE = 3
"""Past so many alternatives, one is added only to meet an example or as the only fallback."""


def _restates(candidate: Candidate, chosen: Candidate) -> bool:
    """Whether it reads the same values from the page's heading, title or metadata. A part of a
    list of keywords does not count, since the next moves up when it is missing."""
    extractor = candidate.best[1]
    starts = ("//h1", "//title", "//meta") if extractor.cut is WHOLE else ("//h1", "//title")
    pairs = zip(candidate.sampled, chosen.sampled, strict=True)
    same = [ours[0].value == theirs[0].value for ours, theirs in pairs if ours and theirs]
    agrees = sum(same) >= Selection.MIN_RESTATED * len(same)
    return agrees and extractor.path.text.startswith(starts)


def _total_cost(path: Path) -> float:
    return path.cost + PathCost.FRAGILITY * fragility(path.risk) + PathCost.STRAYS * path.strays


class FieldLearner:
    """`sample` gives each unlabelled unit its weight: how surely it is of the examples' kind.
    `head` starts each record, where records span siblings."""

    def __init__(
        self,
        name: str,
        is_list: bool,
        annotations: Sequence[Annotation],
        sample: dict[Unit, float],
        labels: Labels,
        head: Step | None = None,
    ) -> None:
        self._field = Field(name, is_list)
        self._annotations, self._labels, self._head = annotations, labels, head
        self._units = [unit for unit, weight in sample.items() if weight > 0]
        self._all_units = [*(each.unit for each in annotations), *self._units]
        self._weights = [sample[unit] for unit in self._units]
        self._scorer = Scorer(name, labels)
        self._most = MOST_VALUES if is_list else 1
        self._candidates: dict[tuple[tuple[Hits, ...], tuple[Hits, ...]], Candidate] = {}
        self._trials: dict[object, list[Candidate | None]] = {}

    def learn(self) -> Field:
        for rank, annotation in enumerate(self._annotations):
            explains_all = (
                len(each.right) == len(self._annotations) for each in self._candidates.values()
            )
            is_met = any(rank in each.right for each in self._candidates.values())
            if not is_met or (rank < 4 and not any(explains_all)):
                self._propose(annotation)
        candidates = list(self._candidates.values())
        examples = [(each.unit, len(each.values)) for each in self._annotations]
        ranker = Ranker(self._scorer, self._labels, examples, self._units, self._field.is_list)
        ranker.score(candidates, self._annotations[0].occurrences)
        chain = self._chain(candidates)
        self._field.extractors = [each.best[1] for each in chain]
        if chain and not self._field.is_list:
            self._add_fallbacks(candidates)
        for annotation in self._annotations:
            if annotation.is_met_by(hits := self._field.read(annotation.unit)):
                self._field.exemplars.append((hits[0], annotation.unit))
        return self._field

    def _propose(self, annotation: Annotation) -> None:
        saliences = {each: self._scorer.salience(each) for each in annotation.occurrences}
        likeliest = sorted(saliences, key=saliences.__getitem__, reverse=True)
        for rank, occurrence in enumerate(likeliest[:_MOST_OCCURRENCES]):
            lag = saliences[likeliest[0]] - saliences[occurrence]
            if rank >= _FEWEST_OCCURRENCES and lag > Selection.MAX_LAG:
                break
            width = _PATHS_TRIED if rank < 2 and lag < Selection.CLOSE_LAG else _PATHS_TRIED // 3
            for extra, view in self._views(occurrence, annotation.unit):
                cuts = self._cuts(view, annotation)
                paths = self._shortlist(view, annotation, width // 2 if extra else width)
                for place, path in enumerate(paths):
                    self._try(path, cuts if place < 4 else cuts[:4], view, annotation, extra)

    def _shortlist(self, view: Occurrence, annotation: Annotation, width: int) -> list[Path]:
        """The simplest paths to the node, and the simplest few for each kind of fragility."""
        usable: dict[str, Path] = {}
        for path in sorted(self._paths(annotation.unit, view), key=_total_cost):
            if path.text not in usable and self._reaches(path, view, annotation):
                usable[path.text] = path
        kinds: Counter[tuple[Risk, str, bool, int]] = Counter()
        listed = []
        for path in usable.values():
            count = len(path.select(annotation.unit))
            sort = (path.risk, path.label, path.strays, count if self._field.is_list else count > 1)
            kinds[sort] += 1
            cost = _total_cost(path) + PathCost.REDUNDANT * kinds[sort]
            listed.append((cost + PathCost.AMBIGUOUS * (count > 1), path))
        return [path for _, path in sorted(listed, key=lambda each: each[0])[:width]]

    def _reaches(self, path: Path, view: Occurrence, annotation: Annotation) -> bool:
        # A path that names the value finds no other.
        if len(view.value) > 2 and f"= {literal(view.value)}]" in path.text and not path.label:
            return False
        nodes = path.select(annotation.unit)
        if self._field.is_list:
            return view.node in nodes
        if not nodes or len(nodes) > 40:
            return False
        if overlap(nodes[0], view.node):
            return True
        # An earlier node is passed over only if it is blank, or lacks the label of a cut.
        if view.is_whole:
            return not view.source.text_of(nodes[0])
        return len(nodes) <= 8 and all(node.end - node.order < Size.SKIPPED for node in nodes)

    def _views(self, occurrence: Occurrence, unit: Unit) -> Iterator[tuple[float, Occurrence]]:
        """The nodes from which the same value can be read, each with its cost."""
        yield 0, occurrence
        node = occurrence.node
        if occurrence.source != VISIBLE:
            return
        if not occurrence.is_whole and not self._field.is_list:
            for label in (each for each in node.children[:100] if len(each.children) == 1):
                if LINE.text_of(label) == (value := occurrence.value):
                    yield PathCost.REST_OF_LINE, Occurrence(label, LINE, value, 0, len(value))
        if len(node.children) == 1 and node.children[0].name == TEXT:
            yield PathCost.TEXT_NODE, occurrence._replace(node=node.children[0])
        for rank, ancestor in enumerate(node.ancestors()):
            if rank > 2 or not unit.holds(ancestor) or ancestor.end - ancestor.order > Size.LINE:
                break
            if view := in_element(occurrence, ancestor):
                if view.text == occurrence.text:
                    yield PathCost.WRAPPER, view
                elif not view.is_whole and self._is_one_line(view, occurrence):
                    yield PathCost.WIDER_LINE, view
                    break

    def _is_one_line(self, view: Occurrence, inner: Occurrence) -> bool:
        """Whether an element adds no more than a label to a text, or the text is only a part."""
        if any(each.name in BLOCKS for each in view.node.below("*")):
            return False
        first = view.node.below(TEXT)[0]
        is_labelled = (
            not inner.node.holds(first) and self._labels.strength(first) > PathCost.MIN_LINE_LABEL
        )
        return is_labelled or not inner.is_whole

    def _cuts(self, view: Occurrence, annotation: Annotation) -> list[Extractor]:
        """Extractors that still lack their path."""
        start, stop, separator = view.start, view.stop, ""
        if len(annotation.values) > 1:
            second = view.text.find(annotation.values[1], stop)
            last = view.text.find(annotation.values[-1], stop)
            if stop < second <= min(last, stop + 5):
                separator = view.text[stop:second].strip() or " "
                stop = last + len(annotation.values[-1])
        cuts = cuts_for(view.text, start, stop)[:_MOST_CUTS]
        return [Extractor(Path(), view.source, cut, separator) for cut in cuts]

    def _paths(self, unit: Unit, view: Occurrence) -> Iterator[Path]:
        if view.source == LINE:
            for text in view.node.below(TEXT)[:1]:
                path, anchor = proposals.label_path(text, self._labels)
                yield from [path] if anchor is view.node else []
        elif by_keys := proposals.by_keys(unit, view.node, self._field.is_list):
            yield by_keys
        elif unit.node.holds(view.node):
            yield from proposals.structural_paths(unit, view.node)
            yield from proposals.anchored_paths(unit, view.node, self._labels)
            yield from proposals.paths_by_content(unit, view, self._labels)
        else:
            yield from proposals.paths_outside(unit, view.node, self._head)

    def _try(
        self,
        path: Path,
        cuts: list[Extractor],
        view: Occurrence,
        annotation: Annotation,
        extra: float,
    ) -> None:
        nodes = path.select(annotation.unit)
        selections = tuple(tuple(path.select(unit)) for unit in self._all_units)
        crowded = sum(len(each) > 1 for each in selections) / max(1, sum(map(bool, selections)))
        if crowded and not self._field.is_list and path.step:
            texts = (set(map(view.source.text_of, each[:4])) - {""} for each in selections)
            if any(len(each) > 1 for each in texts):
                is_local = (path.label and len(nodes) == 1) or all(
                    node.name == TEXT and node.parent is each[0].parent
                    for each in selections
                    for node in each
                )
                risk = Risk.NONE if is_local else Risk.ORDER
                path = path.penalized(PathCost.SEVERAL_TEXTS + crowded, risk)
        trials = self._trials.setdefault((selections, view.source, view.text, view.start), [])
        for rank, bare in enumerate(cuts):
            extractor = bare._replace(path=path)
            if rank == len(trials):
                trials.append(self._candidate(extractor, annotation))
            if candidate := trials[rank]:
                cost = _total_cost(path) + extractor.cut.cost + extra
                candidate.extractors.append((cost, extractor))

    def _candidate(self, extractor: Extractor, annotation: Annotation) -> Candidate | None:
        if not annotation.is_met_by(extractor.read(annotation.unit, self._most)):
            return None
        labelled = tuple(extractor.read(each.unit, self._most) for each in self._annotations)
        sampled = tuple(extractor.read(unit, self._most) for unit in self._units)
        if (labelled, sampled) not in self._candidates:
            right = (n for n, each in enumerate(self._annotations) if each.is_met_by(labelled[n]))
            self._candidates[labelled, sampled] = Candidate(labelled, sampled, frozenset(right))
        return self._candidates[labelled, sampled]

    def _chain(self, candidates: list[Candidate]) -> list[Candidate]:
        """Each link answers where those before it are silent: first until the examples are met,
        and then while that fills other pages believably."""
        chain: list[Candidate] = []
        unmet, units = set(range(len(self._annotations))), set(range(len(self._units)))
        total = max(1.0, sum(self._weights))

        def gain(candidate: Candidate) -> float:
            return sum(self._weights[n] * candidate.confidences[n] for n in units) / total

        def rank(candidate: Candidate) -> tuple[bool, float]:
            right = len(candidate.right & unmet)
            wrong = sum(bool(candidate.labelled[n]) for n in unmet) - right
            fit = Selection.EXAMPLE * (right - wrong)
            return not wrong, fit + gain(candidate) + candidate.prior

        def is_sure(candidate: Candidate) -> bool:
            confidences = [candidate.confidences[n] for n in units if candidate.sampled[n]]
            extractor = candidate.best[1]
            is_unanchored = extractor.path.strays and not extractor.path.label
            least = Selection.MIN_UNANCHORED if is_unanchored else Selection.MIN_CONFIDENCE
            is_usable = Risk.ORDER not in extractor.path.risk and not self._field.is_list
            # It must read the examples where the chosen rule does, or it is of some other field.
            is_usable &= any(
                link.labelled[n]
                and overlap(link.labelled[n][0].node, candidate.labelled[n][0].node)
                for n in candidate.right
                for link in chain
            ) or _restates(candidate, chain[0])
            return is_usable and bool(confidences) and min(confidences) > least

        while len(chain) < _MOST_ALTERNATIVES:
            if choices := [each for each in candidates if each.right & unmet]:
                best = max(choices, key=rank)
            elif len(chain) < _MOST_FOR_COVERAGE and (choices := list(filter(is_sure, candidates))):
                best = max(choices, key=lambda each: gain(each) + Selection.PRIOR * each.prior)
            else:
                break
            chain.append(best)
            unmet = {n for n in unmet if not best.labelled[n]}
            units = {n for n in units if not best.sampled[n]}
        return chain

    def _is_a_guess(self, path: Path) -> bool:
        """Whether it takes the first of many elements that nothing marks."""
        return path.strays and not path.label and len(path.select(self._annotations[0].unit)) > 1

    def _add_fallbacks(self, candidates: list[Candidate]) -> None:
        """Extractors that agree with the chosen ones, and outlast changes that those do not."""
        chosen = self._field
        values = [
            hits[0].value if (hits := chosen.read(unit)) else None for unit in self._all_units
        ]
        filled = sum(value is not None for value in values)
        choices: list[tuple[float, Extractor, bool]] = []
        for candidate in candidates:
            pairs = zip((*candidate.labelled, *candidate.sampled), values, strict=True)
            given = [(hits[0].value, value) for hits, value in pairs if hits]
            same = sum(ours == theirs for ours, theirs in given)
            if same >= max(Selection.MIN_RECALL * filled, Selection.MIN_PRECISION * len(given)):
                misses = Selection.MISS * (len(given) - same + filled - same) / max(1, filled)
                agrees = same == len(given)
                choices += [
                    (cost + misses, each, agrees)
                    for cost, each in candidate.extractors
                    if each.source.attribute != "class" and not self._is_a_guess(each.path)
                ]
        risks = [each.path.risk for each in chosen.extractors[:1]]
        for _ in range(max(1, _MOST_FOR_COVERAGE - len(chosen.extractors))):
            novel = [each for each in choices if not any(r in each[1].path.risk for r in risks)]
            if not novel:
                return
            _, extractor, agrees = min(novel, key=lambda it: it[0] + fragility(it[1].path.risk))
            risks.append(extractor.path.risk)
            if any(extractor.path.text == each.path.text for each in chosen.extractors):
                continue
            is_safe = agrees and not extractor.path.strays and Risk.ORDER not in extractor.path.risk
            if agrees and extractor.path.label and Risk.ORDER in risks[0] & ~extractor.path.risk:
                # After a reordering the first extractor would not be silent, but wrong.
                chosen.extractors.insert(0, extractor)
            elif is_safe:
                chosen.extractors.append(extractor)
            elif Risk.CLASSES not in extractor.path.risk and not chosen.spares:
                chosen.spares.append(extractor)

"""Learns one field: tries the extractors that give the examples' values on the other pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from pagebase.learn.fields import data_paths, prices, proposals, templates
from pagebase.learn.fields.annotations import Annotation
from pagebase.learn.fields.chains import Chooser
from pagebase.learn.fields.cuts import cuts_for
from pagebase.learn.fields.extractors import (
    LINE,
    MOST_VALUES,
    VISIBLE,
    Extractor,
    Field,
    overlap,
)
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.narrowing import intruders, is_in_teaser, narrowed
from pagebase.learn.fields.occurrences import Occurrence, in_element
from pagebase.learn.fields.opinions import Opinions, opinions_on
from pagebase.learn.fields.proposals import fragility
from pagebase.learn.fields.ranking import Candidate, Ranker
from pagebase.learn.fields.scoring import Scorer
from pagebase.learn.fields.sections import without_headings
from pagebase.learn.fields.similarity import place_similarity
from pagebase.learn.fields.tiles import is_in_tile
from pagebase.learn.fields.verdicts import Verdict
from pagebase.learn.fields.votes import Votes
from pagebase.learn.fields.weights import Confidence, PathCost, Selection, Size, StepCost
from pagebase.learn.fields.yields import as_yield, names_a_yield, yield_cuts
from pagebase.learn.page.embedded import DATA, STATE
from pagebase.learn.page.kinds_of_value import names_a_price
from pagebase.learn.page.paths import Path, Risk, Step
from pagebase.learn.page.reading import BLOCKS, TEXT
from pagebase.learn.page.tree import Node, Unit
from pagebase.learn.page.writing import literal

_MOST_OCCURRENCES = 7
_FEWEST_OCCURRENCES = 3
_MOST_EMBEDDED = {DATA: 3, STATE: 2}
_PATHS_TRIED = 36
_PATHS_NARROWED = 5
_NODES_CHECKED = 3
_MOST_CUTS = 20


def _is_price(name: str, annotations: Sequence[Annotation]) -> bool:
    """Whether every example shows it as the amount that applies now."""

    def shows_one(annotation: Annotation) -> bool:
        shown = [each for each in annotation.occurrences if each.source == VISIBLE]
        if annotation.unit.tree.is_xml:
            return False
        if annotation.unit.is_page:
            for is_anothers in (is_in_tile, is_in_teaser):
                shown = [each for each in shown if not is_anothers(each.node)] or shown
        if names_a_price(name):
            shown = [each for each in shown if each.is_money or prices.is_number(each.value)]
        elif not all(each.is_money for each in shown):
            return False
        return any(each.value in prices.current_text(each.node) for each in shown)

    is_other_sum = prices.names_a_former_price(name) or prices.names_an_income(name)
    return not is_other_sum and all(map(shows_one, annotations))


def _as_money(annotation: Annotation) -> Annotation:
    """Where a page shows the amount, the same number within a sentence is something else."""
    found = annotation.occurrences
    if any(each.is_money for each in found):
        found = [each for each in found if each.is_money or each.is_whole or each.source != VISIBLE]
    return annotation._replace(occurrences=found)


def _total_cost(path: Path) -> float:
    return path.cost + PathCost.FRAGILITY * fragility(path.risk) + PathCost.STRAYS * path.strays


def _looseness(path: Path, unit: Unit) -> float:
    """What a path to a price costs if it may find another number where the price is missing."""
    elements = [step for step in path.steps if step.name != TEXT]
    axes = {step.axis for step in path.steps}
    cost = StepCost.FOLLOWING_PRICE * bool(axes & {"following", "preceding"})
    if path.label or not elements:
        return cost
    is_deep = elements[-1].axis == "descendant" and 'id = "' not in elements[-1].text
    cost += StepCost.DEEP_PRICE * (is_deep and unit.is_page)
    cost += StepCost.UNMARKED_PRICE * all("pb:text" in it.written for it in elements[-1].tests)
    return cost + StepCost.PRICE_TEXT * (path.steps[-1].name == TEXT)


class FieldLearner:
    """`sample` gives each unlabelled unit its weight: how surely it is of the examples' kind.
    `head` starts each record, where records span siblings. `absent` are units without a value."""

    def __init__(
        self,
        name: str,
        is_list: bool,
        annotations: Sequence[Annotation],
        sample: dict[Unit, float],
        labels: Labels,
        head: Step | None = None,
        absent: Sequence[Unit] = (),
    ) -> None:
        self._field = Field(name, is_list, is_price=not is_list and _is_price(name, annotations))
        if self._field.is_price:
            annotations = list(map(_as_money, annotations))
        elif names_a_yield(name) and not is_list:
            annotations = list(map(as_yield, annotations))
        self._absent = absent
        self.verdicts: dict[Unit, Verdict] = {}
        """On each sampled unit that has a value, once the field is learned."""
        self._annotations, self._labels, self._head = annotations, labels, head
        self._units = [unit for unit, weight in sample.items() if weight > 0 and unit not in absent]
        self._all_units = [*(each.unit for each in annotations), *self._units]
        self._weights = [sample[unit] for unit in self._units]
        self._scorer = Scorer(name, labels)
        self._most = MOST_VALUES if is_list else 1
        self._candidates: dict[object, Candidate] = {}
        self._trials: dict[object, list[Candidate | None]] = {}

    def learn(self) -> Field:
        field = self._field
        opinions = opinions_on(field, self._annotations, self._units)
        chain, votes = self._choose(opinions or {})
        if not chain and field.is_list:
            self._annotations = list(map(without_headings, self._annotations))
            self._trials.clear()
            chain, votes = self._choose(opinions or {})
        if chain and not field.is_list:
            known = votes.known_values() | dict.fromkeys(self._absent, "")
            pages = [*self._all_units, *self._absent]
            templates.extend(field, known, chain[0].exemplar, pages, self._first_extractor)
        is_labelled = any(it.path.label or it.cut.label for it in field.extractors[:1])
        for n, unit in enumerate(self._units):
            if hits := field.read(unit):
                verdict = votes.verdict(next((it for it in chain if it.sampled[n]), None), n, hits)
                verdict.signs["unusual_example"] = opinions is None and not is_labelled
                self.verdicts[unit] = verdict
        for annotation in self._annotations:
            if annotation.is_met_by(hits := field.read(annotation.unit)):
                field.exemplars.append((hits[0], annotation.unit))
        return field

    def _choose(self, opinions: Opinions) -> tuple[list[Candidate], Votes]:
        """Sets the field's extractors, and gives the candidates that its values come from."""
        for rank, annotation in enumerate(self._annotations):
            explains_all = (
                len(each.right) == len(self._annotations) for each in self._candidates.values()
            )
            is_met = any(rank in each.right for each in self._candidates.values())
            if not is_met or (rank < 4 and not any(explains_all)):
                self._propose(annotation)
        candidates = list(self._candidates.values())
        examples = [(each.unit, each.values) for each in self._annotations]
        is_list, is_price = self._field.is_list, self._field.is_price
        ranker = Ranker(self._scorer, self._labels, examples, self._units, is_list, is_price)
        ranker.score(candidates, self._annotations[0].occurrences)
        sample = dict(zip(self._units, self._weights, strict=True))
        votes = Votes(candidates, sample, opinions, is_price=is_price)
        votes.discount(candidates)
        chooser = Chooser(self._field, self._annotations, sample, self._absent)
        return chooser.choose(candidates), votes

    def _first_extractor(self, example: Annotation, pages: list[Unit]) -> list[Extractor]:
        sample = dict.fromkeys(pages, 1.0)
        learner = FieldLearner(self._field.name, False, [example], sample, self._labels)
        learner._choose(opinions_on(learner._field, [example], pages) or {})
        return learner._field.extractors[:1]

    def _propose(self, annotation: Annotation) -> None:
        saliences = {each: self._scorer.salience(each) for each in annotation.occurrences}
        if self._field.is_price:
            saliences = {it: n + Selection.MONEY * it.is_money for it, n in saliences.items()}
        likeliest = sorted(saliences, key=saliences.__getitem__, reverse=True)
        for origin, most in _MOST_EMBEDDED.items():
            for view in [each for each in likeliest if each.source.origin == origin][:most]:
                for path in self._shortlist(view, annotation, _PATHS_TRIED // 3):
                    self._try(path, self._cuts(view, annotation)[:4], view, annotation, 0)
        likeliest = [each for each in likeliest if not each.source.origin]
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
        proposed = list(self._paths(annotation.unit, view))
        if self._field.is_price and view.source == VISIBLE:
            proposed = [it.penalized(_looseness(it, annotation.unit)) for it in proposed]
        proposed.sort(key=_total_cost)
        for path in sorted(
            [*proposed, *self._narrowed(proposed, view, annotation)], key=_total_cost
        ):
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

    def _narrowed(
        self, paths: list[Path], view: Occurrence, annotation: Annotation
    ) -> Iterator[Path]:
        """The simplest paths that also select what no example wants, with a test against that."""
        home, is_list = annotation.unit, self._field.is_list
        fitting = (path for path in paths if view.node in path.select(home))
        for path in () if view.source.origin else islice(fitting, _PATHS_NARROWED):
            wanted, unwanted = [], [node for unit in self._absent for node in path.select(unit)]
            for each in self._annotations:
                nodes = path.select(each.unit)[:200]
                right = [it for it in nodes if each.has(it, view.source)]
                wanted += right if is_list else right[:1]
                unwanted += [
                    it for it in nodes if right and it not in right and view.source.text_of(it)
                ]
            is_teased = partial(is_in_teaser, needs_link=not self._field.is_price)
            if home.is_page and not is_list and not is_teased(view.node):
                firsts = (node for unit in self._units for node in path.select(unit)[:1])
                unwanted[:0] = filter(is_teased, firsts)
            if not is_list:
                unwanted += (it for u in self._units for it in intruders(path.select(u), view.node))
            if self._skips_tiles(view, home, [unwanted]):
                unwanted = [node for node in unwanted if not is_in_tile(node)]
            # Of a list, the examples may give only some values.
            if unwanted and wanted and (not is_list or len(wanted) > 2 * len(unwanted)):
                yield from narrowed(path, wanted, unwanted)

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
            is_former = self._field.is_price and view.source == VISIBLE
            return not (prices.current_text if is_former else view.source.text_of)(nodes[0])
        return len(nodes) <= 8 and all(node.end - node.order < Size.SKIPPED for node in nodes)

    def _views(self, occurrence: Occurrence, unit: Unit) -> Iterator[tuple[float, Occurrence]]:
        """The nodes from which the same value can be read, each with its cost."""
        yield 0, occurrence
        node = occurrence.node
        if occurrence.source != VISIBLE or node.tree.is_data:
            return
        if not occurrence.is_whole and not self._field.is_list:
            for label in (each for each in node.children[:100] if len(each.children) == 1):
                if LINE.text_of(label) == (value := occurrence.value):
                    yield PathCost.REST_OF_LINE, Occurrence(label, LINE, value, 0, len(value))
        elif self._field.is_list and node.name == TEXT and node.parent.children[1:2] == [node]:
            number, value = node.parent.children[0], occurrence.value
            if number.is_element and LINE.text_of(number) == value:
                yield PathCost.REST_OF_LINE, Occurrence(number, LINE, value, 0, len(value))
        if len(node.children) == 1 and node.children[0].name == TEXT:
            yield PathCost.TEXT_NODE, occurrence._replace(node=node.children[0])
        for rank, ancestor in enumerate(node.ancestors()):
            if rank > 2 or not unit.holds(ancestor) or ancestor.end - ancestor.order > Size.LINE:
                break
            if self._field.is_price and prices.current_text(ancestor) == occurrence.text:
                is_box = rank < 2 and any(map(names_a_price, ancestor.marks))
                cost = PathCost.PRICE_BOX if is_box else PathCost.WRAPPER
                yield cost, occurrence._replace(node=ancestor)
            elif view := in_element(occurrence, ancestor):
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
        if self._field.is_price and view.source == VISIBLE:
            text = prices.current_text(view.node)
            start = start if text == view.text else text.find(view.value)
            cuts = cuts_for(text, start, start + len(view.value))[:_MOST_CUTS] if start >= 0 else []
            amount = prices.amount_like(view.value, text)
            return [Extractor(Path(), VISIBLE, it, "", amount) for it in cuts]
        cuts = [] if self._field.is_list else yield_cuts(self._field.name, view)
        cuts = cuts or cuts_for(view.text, start, stop)[:_MOST_CUTS]
        return [Extractor(Path(), view.source, cut, separator) for cut in cuts]

    def _paths(self, unit: Unit, view: Occurrence) -> Iterator[Path]:
        if view.source.origin:
            yield from data_paths.paths_into(
                view.source.origin, view.node, is_list=self._field.is_list
            )
        elif view.source == LINE and not self._field.is_list:
            for text in view.node.below(TEXT)[:1]:
                path, anchor = proposals.label_path(text, self._labels)
                yield from [path] if anchor is view.node else []
        elif by_keys := proposals.by_keys(unit, view.node, self._field.is_list):
            yield by_keys
        elif unit.node.holds(view.node):
            yield from proposals.structural_paths(unit, view.node)
            yield from proposals.anchored_paths(unit, view.node, self._labels)
            by_content = proposals.paths_by_content(unit, view, self._labels)
            if yield_cuts(self._field.name, view):
                # Another page's yield has another noun, or none.
                before = view.text[: view.start]
                by_content = (it for it in by_content if it.label and it.label in before)
            yield from by_content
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
        selections += tuple(tuple(path.select(unit)) for unit in self._absent)
        skips_tiles = self._skips_tiles(view, annotation.unit, selections)
        key = selections, view.source, view.text, view.start, skips_tiles
        trials = self._trials.setdefault(key, [])
        for rank, bare in enumerate(cuts):
            extractor = bare._replace(path=path, skips_tiles=skips_tiles)
            if rank == len(trials):
                trials.append(self._candidate(extractor, annotation))
            if candidate := trials[rank]:
                cost = _total_cost(path) + extractor.cut.cost + extra
                candidate.extractors.append((cost, extractor))

    def _skips_tiles(
        self, view: Occurrence, home: Unit, selections: Sequence[Sequence[Node]]
    ) -> bool:
        """A path to a price always does, since any page may be sold out later. None does on a site
        where the value's own place passes for a tile."""
        if self._field.is_list or view.source.origin or not home.is_page or home.tree.is_xml:
            return False
        tiled = [node for each in selections for node in each[:_NODES_CHECKED] if is_in_tile(node)]
        places = (place_similarity(node, view.node, Size.PATH_DEPTH) for node in tiled)
        is_needed = bool(tiled) or self._field.is_price
        is_own = is_in_tile(view.node) or any(place > Confidence.SAME_PLACE for place in places)
        return is_needed and not is_own

    def _candidate(self, extractor: Extractor, annotation: Annotation) -> Candidate | None:
        if not annotation.is_met_by(extractor.read(annotation.unit, self._most)):
            return None
        labelled = tuple(extractor.read(each.unit, self._most) for each in self._annotations)
        sampled = tuple(extractor.read(unit, self._most) for unit in self._units)
        gives_absent = any(extractor.read(unit, 1) for unit in self._absent)
        if (key := (labelled, sampled, gives_absent)) not in self._candidates:
            right = (n for n, each in enumerate(self._annotations) if each.is_met_by(labelled[n]))
            self._candidates[key] = Candidate(labelled, sampled, frozenset(right), gives_absent)
        return self._candidates[key]

"""Chooses among a field's ranked candidates: the first, its alternatives, and its fallbacks."""

from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import fmean

from pagebase.learn.fields import data_paths, negatives
from pagebase.learn.fields.annotations import Annotation
from pagebase.learn.fields.cuts import WHOLE, unless
from pagebase.learn.fields.extractors import (
    Extractor,
    Field,
    Hits,
    overlap,
)
from pagebase.learn.fields.labels import stem
from pagebase.learn.fields.occurrences import letters_of
from pagebase.learn.fields.proposals import fragility
from pagebase.learn.fields.ranking import Candidate
from pagebase.learn.fields.rewording import reworded
from pagebase.learn.fields.weights import CutCost, Selection
from pagebase.learn.page.embedded import DATA, STATE
from pagebase.learn.page.kinds_of_value import names_a_price
from pagebase.learn.page.paths import Path, Risk, Step, has_steps, lacks, text_matches
from pagebase.learn.page.tree import Unit

_MOST_ALTERNATIVES = 6
_MOST_FOR_COVERAGE = 3
"""Past so many alternatives, one is added only to meet an example or as the only fallback."""
_GAPS_STUDIED = 5
_NO_HEADING = lacks(text_matches(".*:", 0))


def _restates(candidate: Candidate, chosen: Candidate) -> bool:
    """Whether it reads the same values from the page's heading, title or metadata, or shows
    what the chosen one reads from declared data. A part of a list of keywords does not count,
    since the next moves up when it is missing."""
    extractor = candidate.best[1]
    starts = ("//h1", "//title", *("//meta", f"/{DATA}") * (extractor.cut is WHOLE))
    pairs = zip(candidate.sampled, chosen.sampled, strict=True)
    same = [ours[0].value == theirs[0].value for ours, theirs in pairs if ours and theirs]
    agrees = sum(same) >= Selection.MIN_RESTATED * len(same)
    # A title's first word is the example's brand, but hardly every page's.
    agrees &= extractor.cut.cost < CutCost.SPACE_AFTER or sum(same) > Selection.MIN_WORD_CUTS
    is_shown = chosen.exemplar.source.origin and candidate.exemplar.is_shown
    label, chosen_label = (
        stem(it.path.label or it.cut.label) for it in (extractor, chosen.best[1])
    )
    is_confirmed = label and all(same) and (same or label == chosen_label)
    is_confirmed = is_confirmed and candidate.exemplar.is_shown and not extractor.path.strays
    return agrees and bool(is_shown or is_confirmed or extractor.path.text.startswith(starts))


def _groups(hits: Hits) -> set[str]:
    """The items that hold a list of further items."""
    pairs = ((one, other.node) for one, other in pairwise(hits) if one.node is not other.node)
    return {letters_of(one.value) for one, inner in pairs if one.node.holds(inner)}


def _forms(extractor: Extractor) -> list[Extractor]:
    if extractor.source.origin != DATA:
        return [extractor]
    return [extractor._replace(path=path) for path in data_paths.in_every_form(extractor.path)]


def _without_zero(extractor: Extractor) -> Extractor:
    """A shop's data has 0 for a product without a price."""
    if not extractor.source.origin or extractor.cut is not WHOLE:
        return extractor
    return extractor._replace(cut=unless(r"^0+(\.0+)?$"))


class Chooser:
    """`sample` gives each unit that the candidates were tried on its weight."""

    def __init__(
        self,
        field: Field,
        annotations: Sequence[Annotation],
        sample: dict[Unit, float],
        absent: Sequence[Unit],
    ) -> None:
        self._field, self._annotations, self._absent = field, annotations, absent
        self._units, self._weights = list(sample), list(sample.values())
        self._all_units = [*(each.unit for each in annotations), *sample]

    def choose(self, candidates: list[Candidate]) -> list[Candidate]:
        """Sets the field's extractors, and gives the candidates that its values come from."""
        chain = self._chain(candidates)
        self._field.extractors = [self._silenced(each.best[1]) for each in chain]
        if chain and self._field.is_list:
            self._finish_list(chain, candidates)
        elif chain:
            spare = [each for each in candidates if self._may_back_up(each, chain[0])]
            self._add_rewording(spare)
            self._add_fallbacks([each for each in spare if each.exemplar.source.origin != STATE])
        self._field.extractors = [it for each in self._field.extractors for it in _forms(each)]
        if names_a_price(self._field.name):
            self._field.extractors = list(map(_without_zero, self._field.extractors))
        return chain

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
            least = Selection.MIN_PRICE_CONFIDENCE if self._field.is_price else least
            is_usable = Risk.ORDER not in extractor.path.risk and not self._field.is_list
            is_usable &= self._may_back_up(candidate, chain[0])
            # It must read the examples where the chosen rule does, or it is of some other field.
            is_usable &= any(
                link.labelled[n]
                and (extractor.cut is WHOLE or extractor.source == link.exemplar.source)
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

    def _may_back_up(self, candidate: Candidate, chosen: Candidate) -> bool:
        """Where a page shows no price, the one in its metadata is stale."""
        is_unseen = chosen.exemplar.is_shown and not candidate.exemplar.is_shown
        return not candidate.gives_absent and not (self._field.is_price and is_unseen)

    def _add_rewording(self, candidates: list[Candidate]) -> None:
        examples = [*(each.unit for each in self._annotations), *self._absent]
        gaps = (unit for unit in self._units if unit.is_page and not self._field.read(unit))
        found = (reworded(candidates, page, examples) for page in islice(gaps, _GAPS_STUDIED))
        self._field.extractors += islice(filter(None, found), 1)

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
            # On a page without a price, a looser path would find another product's.
            is_safe &= not chosen.is_price or bool(extractor.path.label)
            if agrees and extractor.path.label and Risk.ORDER in risks[0] & ~extractor.path.risk:
                # After a reordering the first extractor would not be silent, but wrong.
                chosen.extractors.insert(0, extractor)
            elif is_safe:
                chosen.extractors.append(extractor)
            elif Risk.CLASSES not in extractor.path.risk and not chosen.spares:
                chosen.spares.append(extractor)

    def _finish_list(self, chain: list[Candidate], candidates: list[Candidate]) -> None:
        """Leaves out headings and groups, and reads a shown list where none is declared."""
        extractors, chosen = self._field.extractors, chain[0]
        given = {letters_of(value) for each in self._annotations for value in each.values}
        for place, link in enumerate(chain):
            taught, sampled = (
                any(hit.value.endswith(":") for hits in each for hit in hits)
                for each in (link.labelled, link.sampled)
            )
            path = extractors[place].path
            is_open = path.step and not path.step.position
            if sampled and not taught and is_open and link.exemplar.source.name in ("text", "data"):
                path = path.where(_NO_HEADING)
            groups = {it for hits in (*link.labelled, *link.sampled) for it in _groups(hits)}
            if path.step and is_open and groups and groups.isdisjoint(given):
                path = path.where(lacks(has_steps([Step("descendant", path.step.name)], 0)))
            extractors[place] = extractors[place]._replace(path=path)
        gaps = [n for n, unit in enumerate(self._units) if not self._field.read(unit)]
        twins = [
            each
            for each in candidates
            if each.exemplar.is_shown
            and not each.gives_absent
            and list(map(len, each.labelled)) == list(map(len, chosen.labelled))
            and any(each.confidences[n] > Selection.MIN_CONFIDENCE for n in gaps)
        ]
        if chosen.exemplar.source.origin and twins:
            twin = max(twins, key=lambda each: fmean(each.confidences) + each.prior)
            extractors.append(twin.best[1]._replace(unless=(chosen.best[1].path,)))

    def _silenced(self, extractor: Extractor) -> Extractor:
        """Where no path avoids a value that should not be there, its page's status may."""
        examples = [each.unit for each in self._annotations]
        for unit in self._absent:
            if extractor.read(unit, 1):
                marker = negatives.marker_of(unit, examples, self._units, Selection.MAX_SILENCED)
                extractor = extractor._replace(unless=(*extractor.unless, *filter(None, [marker])))
        return extractor

"""Ranks the extractors of one field by what they give on the unlabelled pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from pagebase.learn.fields import evidence
from pagebase.learn.fields.cuts import WHOLE
from pagebase.learn.fields.data_paths import is_of_subject
from pagebase.learn.fields.extractors import Extractor, Hit, Hits, overlap
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.narrowing import TEASER_HEADING, is_in_teaser
from pagebase.learn.fields.occurrences import Occurrence, letters_of
from pagebase.learn.fields.scoring import Scorer
from pagebase.learn.fields.similarity import place_similarity
from pagebase.learn.fields.weights import Confidence, Ranking, Size
from pagebase.learn.page.embedded import DATA
from pagebase.learn.page.paths import Path
from pagebase.learn.page.reading import TEXT, fold_spaces
from pagebase.learn.page.tree import Node, Unit

_ONE_A_PAGE = ("h1", "title")
_INLINE = ("sup", "sub", "i", "em", "mark")

_Exemplars = list[tuple[Hit, Unit]]


@dataclass(eq=False)
class Candidate:
    """Extractors that give the same from the same nodes, on the examples and on the sample."""

    labelled: tuple[Hits, ...]
    sampled: tuple[Hits, ...]
    right: frozenset[int]
    gives_absent: bool = False
    """Whether it gives a value where an example says that there is none."""
    extractors: list[tuple[float, Extractor]] = field(default_factory=list)
    confidences: list[float] = field(default_factory=list)
    prior: float = 0

    @property
    def exemplar(self) -> Hit:
        return self.labelled[min(self.right)][0]

    @property
    def is_declared(self) -> bool:
        """Whether it reads a property of the declared thing that its page is about."""
        return self.exemplar.source.origin == DATA and is_of_subject(self.exemplar.node)

    @property
    def is_constant(self) -> bool:
        values = [hits[0].value for hits in self.sampled if hits]
        return len(values) > 1 and set(values) == {self.exemplar.value}

    @property
    def is_cut_at_a_space(self) -> bool:
        """Whether only a space ends a name, which on another page may have more words."""
        cut, (_, value, text, _) = self.best[1].cut, self.exemplar
        is_name = value.replace(" ", "").isalpha() and f"{value} " in text
        return is_name and cut.apply(text.replace(value, f"{value} Zz", 1)) == value

    @cached_property
    def best(self) -> tuple[float, Extractor]:
        return min(self.extractors, key=lambda each: each[0])


@dataclass
class Ranker:
    """`examples` has each example's unit, and its values."""

    scorer: Scorer
    labels: Labels
    examples: Sequence[tuple[Unit, Sequence[str]]]
    units: Sequence[Unit]
    is_list: bool
    is_price: bool

    def score(self, candidates: Sequence[Candidate], occurrences: Sequence[Occurrence]) -> None:
        """Sets their confidences and priors. The occurrences are those of one example's value."""
        repetitions = evidence.Repetitions(occurrences)
        is_plain = not (self.is_price or self.is_list)
        first_seen = evidence.first_after_heading(occurrences) if is_plain else None
        most_repeated = dict.fromkeys(self.units, 0.0)
        for candidate in (each for each in candidates if each.best[1].cut is WHOLE):
            for unit, hits in zip(self.units, candidate.sampled, strict=True):
                for hit in hits[:1]:
                    share = repetitions.share(hit.value, unit)
                    most_repeated[unit] = max(most_repeated[unit], share)
        for candidate in candidates:
            exemplars = [
                (candidate.labelled[n][0], self.examples[n][0]) for n in sorted(candidate.right)[:3]
            ]
            firsts = [hits[0] for hits in (*candidate.labelled, *candidate.sampled) if hits]
            exemplar = exemplars[0][0]
            is_first = bool(first_seen and exemplar.is_shown and overlap(first_seen, exemplar.node))
            variety = 1 if is_first else evidence.variety(firsts, exemplar, self.labels)
            path = candidate.best[1].path
            is_unanchored = _is_unanchored(path, exemplars[0][1])
            for unit, hits in zip(self.units, candidate.sampled, strict=True):
                confidence = self._confidence(hits, unit, exemplars)
                if self.is_list and hits[1:] and _is_marked(path):
                    confidence = max(confidence, Ranking.MARKED_LIST)
                if (
                    confidence > 0
                    and unit.is_page
                    and _is_anothers(hits[0], exemplars, self.is_price)
                ):
                    confidence = Ranking.IN_TEASER
                if confidence > 0 and is_unanchored and _is_another_link(hits[0], *exemplars[0]):
                    confidence = Ranking.IN_TEASER
                if confidence > 0:
                    lag = max(0, most_repeated[unit] - repetitions.share(hits[0].value, unit))
                    confidence *= variety * (1 - Ranking.NOT_REPEATED * lag)
                    if is_unanchored or not path.label:
                        confidence *= _place_factor(hits[0].node, exemplars, is_unanchored)
                candidate.confidences.append(confidence)
            candidate.prior = self._prior(candidate, exemplars, is_unanchored)
            if candidate.is_constant and exemplars[0][1].is_page and not self.is_list:
                candidate.prior += Ranking.FIRST_CONSTANT * is_first
                candidate.prior -= Ranking.MENU_ENTRY * evidence.is_in_menu(exemplar.node)

    def _confidence(self, hits: Hits, unit: Unit, exemplars: _Exemplars) -> float:
        if not hits:
            return 0
        first = max(self.scorer.confidence(hits[0], unit, *exemplar) for exemplar in exemplars)
        if self.is_list and any(_is_same_list(hits[0].node, each.node) for each, _ in exemplars):
            first = max(first, Ranking.SAME_LIST)
        if _is_titled_heading(hits[0], unit) and _is_titled_heading(*exemplars[0]):
            first = max(first, Ranking.TITLED_HEADING)
        other_tags = sum(hit.node.element.name != hits[0].node.element.name for hit in hits[1:20])
        further = min(len(hits) - 1, Ranking.MAX_FURTHER)
        if first > 0 and hits[0].source.origin and not _is_on_page(hits[0], unit):
            first *= Ranking.NOT_SHOWN if _is_on_page(*exemplars[0]) else 1
        if first > 0 and hits[1:]:
            strangers = sum(not _are_alike(hit.node, hits[0].node) for hit in hits[1:60])
            first *= 1 - strangers / len(hits[:60])
        return first + Ranking.FURTHER_VALUE * further - Ranking.OTHER_TAG * other_tags

    def _prior(self, candidate: Candidate, exemplars: _Exemplars, is_unanchored: bool) -> float:
        (exemplar, home), (cost, extractor) = exemplars[0], candidate.best
        salience = sum(self.scorer.salience(hit) for hit, _ in exemplars) / len(exemplars)
        prior = Ranking.SALIENCE * salience - Ranking.COST * cost
        prior -= Ranking.UNANCHORED * is_unanchored
        prior -= Ranking.SURPLUS * any(
            len(hits := candidate.labelled[n]) > len(self.examples[n][1])
            and not _are_one_list(hits)
            for n in candidate.right
        )
        first = min(candidate.right)
        given, found = self.examples[first][1], [hit.value for hit in candidate.labelled[first]]
        prior -= Ranking.MORE_VALUES * math.log(max(1, len(found) / len(given)))
        if others := given[1:]:
            prior -= Ranking.RESPELLED * any(fold_spaces(it) not in found for it in others)
        prior -= Ranking.BARE_ITEMS * (
            self.is_list and all(map(_is_bare_item, candidate.labelled[first]))
        )
        if not self.is_list and not self.is_price and _is_lone_text(exemplar):
            prior -= Ranking.BARE_ITEMS * any(
                _is_broken_off(it[0]) for it in candidate.sampled if it
            )
        prior -= Ranking.UNSEEN_PRICE * (self.is_price and not exemplar.is_shown)
        prior -= Ranking.GIVES_ABSENT * candidate.gives_absent
        if exemplar.source.origin:
            # Figures change, and then a page's data lags behind what it shows.
            is_lasting = self.is_list or any(map(str.isalpha, exemplar.value))
            is_sure = candidate.is_declared and is_lasting and not self.is_price
            return prior + Ranking.DECLARED * is_sure
        # A page's own value seldom stands in a list of its like.
        path = extractor.path
        is_pinned = path.label and not is_unanchored and len(path.select(home)) == 1
        is_pinned = is_pinned and not TEASER_HEADING.match(path.label)
        if home.is_page and not is_pinned and not self.is_list:
            is_teased = not exemplar.source.is_image and is_in_teaser(exemplar.node)
            prior -= max(
                Ranking.IN_LIST * bool(evidence.entry_of(exemplar.node)),
                (Ranking.TEASED_PRICE if self.is_price else Ranking.OWN_TEASER) * is_teased,
            )
        # Cutting makes values alike, but a user who gave a whole text wants whole texts.
        if extractor.cut is not WHOLE:
            read = [hits[0] for hits in candidate.sampled if hits]
            penalty = Ranking.LABELLED_CUT if extractor.cut.label else Ranking.CUT
            is_idle = len(read) > 3 and all(hit.value == hit.text for hit in read)
            # A title that lacks the word at which the example's was cut stays whole.
            longest = Ranking.MAX_UNCUT * len(exemplar.value)
            uncut = sum(hit.value == hit.text and len(hit.value) > longest for hit in read)
            prior -= Ranking.UNCUT * uncut / (len(read) or 1)
            # The words before a byline's name are as good as a label.
            if evidence.is_byline(exemplar.node) and exemplar.text.endswith(exemplar.value):
                penalty = Ranking.LABELLED_CUT
            prior -= penalty * (1 + is_idle) + Ranking.FIRST_WORDS * candidate.is_cut_at_a_space
            # What is cut away is the template's, and so the same on every page.
            changed = sum(_affixes(hit) != _affixes(exemplar) for hit in read)
            prior -= Ranking.VARYING_AFFIX * changed / (len(read) or 1)
        return prior


def _is_anothers(hit: Hit, exemplars: _Exemplars, is_price: bool) -> bool:
    """Whether it is read from a teaser, in a place that no example's value has."""
    if hit.source.origin or not is_in_teaser(hit.node, needs_link=not is_price):
        return False
    return not any(
        (is_in_teaser(each.node, needs_link=not is_price) and _are_alike(hit.node, each.node))
        or place_similarity(hit.node, each.node) > Confidence.SAME_PLACE
        for each, _ in exemplars
    )


def _is_another_link(hit: Hit, exemplar: Hit, home: Unit) -> bool:
    """Whether the example's page has this address too, and so it is the template's."""
    others = (each for each in home.all(hit.node.name) if each is not exemplar.node)
    is_new = hit.source.is_link and hit.value != exemplar.value
    return is_new and any(hit.source.text_of(each) == hit.value for each in others)


def _is_marked(path: Path) -> bool:
    """Whether it cannot stray, or a class leads it and it counts nothing."""
    is_counting = any(step.position for step in path.steps)
    return not path.strays or (any(step.tests for step in path.steps) and not is_counting)


def _is_lone_text(hit: Hit) -> bool:
    return hit.node.name == TEXT and len(hit.node.parent.children) == 1


def _is_bare_item(hit: Hit) -> bool:
    """Whether it is all the text of its element, apart from a number or a bullet before it."""
    first, *rest = hit.node.parent.children
    return _is_lone_text(hit) or (hit.node.name == TEXT and first.is_element and rest == [hit.node])


def _is_broken_off(hit: Hit) -> bool:
    """Whether its text goes on after a raised or stressed part, as in `Ca<sup>2+</sup> uptake`."""
    later = [each for each in hit.node.parent.children if each.order > hit.node.order]
    is_inline = bool(later[1:]) and later[0].name in _INLINE and not later[0].marks
    return is_inline and later[1].name == TEXT and hit.value == hit.text


def _is_titled_heading(hit: Hit, page: Unit) -> bool:
    is_heading = hit.node.name == "h1" and hit.value == hit.node.text
    return is_heading and any(
        letters_of(hit.value) in letters_of(each.text) for each in page.all("title")[:1]
    )


def _is_same_list(node: Node, exemplar: Node) -> bool:
    is_marked = any(each.marks for each in (node.element, *islice(node.element.ancestors(), 2)))
    place = place_similarity(node.element, exemplar.element, Size.ITEM_DEPTH)
    is_marked_alike = bool(node.element.marks) and node.element.marks == exemplar.element.marks
    return is_marked_alike or (is_marked and place > Ranking.MIN_SAME_LIST)


def _are_alike(one: Node, other: Node) -> bool:
    return place_similarity(one.element, other.element, Size.ITEM_DEPTH) > Ranking.MIN_ALIKE


def _is_on_page(hit: Hit, page: Unit) -> bool:
    """Whether the page shows nearly all of it: a site may add a word for search engines."""
    keys = page.tree.keys
    if "letters" not in keys:
        keys["letters"] = letters_of("".join(text.text for text in page.tree.shown)), []
    words = hit.value.split()
    parts = [words, words[1:], words[:-1]] if words[2:] else [words]
    return any(letters_of("".join(part)) in keys["letters"][0] for part in parts)


def _is_unanchored(path: Path, home: Unit) -> bool:
    """Whether it has nothing to go by. A text in each row of a list labels none of them."""
    if not (path.strays and path.label):
        return path.strays
    return sum(text.text == path.label for text in home.all(TEXT)) > 2


def _place_factor(node: Node, exemplars: _Exemplars, is_unanchored: bool) -> float:
    """From 0 to 1. Without a label, the same path may end anywhere on another page."""
    exemplar = exemplars[0][0].node
    if exemplar.name in _ONE_A_PAGE or exemplars[0][0].source.origin:
        return 1
    place = max(place_similarity(node, each.node, Size.PATH_DEPTH) for each, _ in exemplars)
    if not is_unanchored:
        return math.pow(place, Ranking.PLACE_POWER)
    has_moved = _is_last(exemplar) and not _is_last(node)
    factor = Ranking.UNANCHORED_FACTOR * math.pow(place, Ranking.UNANCHORED_POWER)
    return factor * (Ranking.NO_LONGER_LAST if has_moved else 1)


def _are_one_list(hits: Hits) -> bool:
    """Whether they are made alike, and nothing but punctuation stands with them."""
    box = hits[0].node.common_ancestor(hits[-1].node)
    worded = [text for text in box.below(TEXT) if any(map(str.isalnum, text.text))]
    structures = {
        (hit.node.element.name, hit.node.element.marks, hit.node.parent.name) for hit in hits
    }
    return len(structures) == 1 and len(worded) == len(hits)


def _is_last(node: Node) -> bool:
    """Of several siblings of its name."""
    if len(node.parent.children) == 1:
        node = node.parent
    alike = [each for each in node.parent.children if each.name == node.name]
    return len(alike) > 1 and alike[-1] is node


def _affixes(hit: Hit) -> tuple[str, ...]:
    return hit.text.partition(hit.value)[::2]

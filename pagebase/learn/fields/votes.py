"""A page states its own values several times: in its text, its metadata and its scripts. Each place
that has an example's value votes, on every other page, for what it holds there."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from operator import attrgetter

from pagebase.learn.fields import price_evidence
from pagebase.learn.fields.extractors import VISIBLE, Hits, overlap
from pagebase.learn.fields.narrowing import is_in_teaser
from pagebase.learn.fields.opinions import Opinions, value_key
from pagebase.learn.fields.ranking import Candidate
from pagebase.learn.fields.verdicts import Verdict
from pagebase.learn.fields.weights import Certainty, Opinion, Vote
from pagebase.learn.page.tree import Unit


class Votes:
    """`sample` says how much each sampled unit counts."""

    def __init__(
        self,
        candidates: Sequence[Candidate],
        sample: dict[Unit, float],
        opinions: Opinions,
        *,
        is_price: bool,
    ) -> None:
        self._is_price, self._units, weights = is_price, list(sample), list(sample.values())
        self._opinions = {n: opinions[unit] for n, unit in enumerate(sample) if unit in opinions}
        if is_price:
            price_evidence.doubt_strays(candidates)
            price_evidence.confirm_by_declared(candidates)
        for n, opinion in self._opinions.items():
            self._weigh_opinion(candidates, n, value_key(opinion, is_price=is_price))
        if is_price:
            price_evidence.doubt_neighbours(candidates)
        total = max(1.0, sum(weights))

        def score(candidate: Candidate) -> float:
            pairs = zip(weights, candidate.confidences, strict=True)
            return sum(weight * each for weight, each in pairs) / total + candidate.prior

        self._voters: list[Candidate] = []
        self._by_chance: set[Candidate] = set()
        # A sum that never changes, as in "Free shipping over $49", met the example by chance.
        if is_price and not all(each.is_constant for each in candidates if any(each.sampled)):
            self._by_chance = {each for each in candidates if each.is_constant}
        most = max((len(each.right) for each in candidates), default=0)
        ranked = sorted(candidates, key=score, reverse=True)
        self._scores = {each: score(each) for each in ranked if len(each.right) == most}
        size = len(ranked[0].labelled[min(ranked[0].right)]) if ranked else 0
        for candidate in ranked:
            is_sound = len(candidate.right) == most and not candidate.gives_absent
            is_sound &= candidate not in self._by_chance
            is_sound &= is_price or not _is_a_guess(candidate)
            # A list with other things in it is no copy of the field.
            is_sound &= len(candidate.labelled[min(candidate.right)]) == size
            if is_sound and not any(_share_a_place(candidate, each) for each in self._voters):
                self._voters.append(candidate)
        self._declared = max(
            (each for each in self._voters if each.is_declared),
            key=attrgetter("prior"),
            default=None,
        )
        priced = [each for each in candidates if is_price and each not in self._by_chance]
        self._former = [price_evidence.former_prices(priced, n) for n in range(len(weights))]
        self._ballots = [self._ballot(candidates, n) for n in range(len(weights))]

    def _key(self, hits: Hits) -> str:
        return value_key("".join(hit.value for hit in hits), is_price=self._is_price)

    def _weigh_opinion(self, candidates: Sequence[Candidate], n: int, opinion: str) -> None:
        keys = {each: self._key(each.sampled[n]) for each in candidates if each.sampled[n]}
        is_reached = opinion in keys.values()
        for each, key in keys.items():
            hit, confidence = each.sampled[n][0], each.confidences[n]
            if key == opinion:
                is_own = hit.source.origin or not is_in_teaser(hit.node)
                if is_own and (not self._is_price or (hit.is_shown and not _is_a_guess(each))):
                    each.confidences[n] = max(confidence, Opinion.AGREED * _steadiness(each))
            elif self._is_price and (opinion or not price_evidence.is_in_place(hit, each.exemplar)):
                each.confidences[n] = min(confidence, Opinion.OTHER_PRICE)
            elif is_reached and confidence > 0:
                each.confidences[n] *= Opinion.OTHER_VALUE

    def _ballot(
        self, candidates: Sequence[Candidate], n: int
    ) -> dict[Candidate, tuple[str, float]]:
        """Each voter's value on a unit, and the weight of its vote."""
        shown = {self._key(it.sampled[n]) for it in candidates if it.exemplar.is_shown}
        ballot = {}
        for voter in (each for each in self._voters if each.confidences[n] > 0):
            hit, key = voter.sampled[n][0], self._key(voter.sampled[n])
            weight = voter.confidences[n]
            if self._is_price and not hit.is_shown:
                weight *= Vote.CONFIRMED_PRICE if key in shown else Vote.UNSEEN_PRICE
            elif voter is self._declared:
                weight *= Vote.DECLARED
            elif key == self._key(voter.labelled[min(voter.right)]):
                weight *= Vote.CONSTANT
            if not hit.source.origin and is_in_teaser(voter.exemplar.node):
                weight *= Vote.IN_TEASER
            is_uncut = hit.value == hit.text and _is_cut(voter)
            if key not in self._former[n] and not (is_uncut and not self._is_price):
                ballot[voter] = key, weight
        return ballot

    def _tally(self, n: int, *, without: Candidate | None = None) -> dict[str, float]:
        """A title and its copies in the metadata are hardly independent, so each counts less."""
        weights = defaultdict(list)
        for voter, (key, weight) in self._ballots[n].items():
            if not (without and _share_a_place(voter, without)):
                weights[key].append(weight)
        return {
            key: sum(it * Vote.FURTHER**rank for rank, it in enumerate(sorted(each, reverse=True)))
            for key, each in weights.items()
        }

    def discount(self, candidates: Sequence[Candidate]) -> None:
        """Lowers the confidence in each value that has fewer votes than another on its page.

        Texts alone are compared well enough by their labels and places.
        """
        if not (self._is_price or any(each.exemplar.source.origin for each in self._voters)):
            return
        for n in range(len(self._ballots)):
            tally = self._tally(n)
            most = max(tally.values(), default=0)
            for each in (each for each in candidates if each.confidences[n] > 0):
                key = self._key(each.sampled[n])
                lag = (most - tally.get(key, 0)) / (most + Vote.DOUBT)
                each.confidences[n] *= 1 - Vote.OUTVOTED * lag
                each.confidences[n] -= Vote.FORMER_PRICE * (key in self._former[n])

    def _runner_up(self, chosen: Candidate, n: int) -> Candidate | None:
        """A candidate that fits nearly as well, and gives another value on this unit."""
        least, key = (
            self._scores.get(chosen, math.inf) - Vote.CLOSE_RANK,
            self._key(chosen.sampled[n]),
        )
        for each in takewhile(lambda it: self._scores[it] > least, self._scores):
            is_believable = each.confidences[n] > Vote.MIN_RIVAL * max(0, chosen.confidences[n])
            if is_believable and not each.gives_absent and self._key(each.sampled[n]) != key:
                return each
        return None

    def _rival(self, chosen: Candidate, n: int) -> tuple[Hits, float, float]:
        """The likeliest other value, the votes for it, and those for the chosen one."""
        own, tally = self._key(chosen.sampled[n]), self._tally(n, without=chosen)
        support = tally.pop(own, 0)
        voters = {key: voter for voter, (key, _) in reversed(self._ballots[n].items())}
        # A title that was cut to the example's value is often cut badly elsewhere.
        votes = {
            voters[key]: count
            for key, count in tally.items()
            if self._is_price or not (_is_cut(voters[key]) and (own in key or key in own))
        }
        if runner_up := self._runner_up(chosen, n):
            votes[runner_up] = max(*votes.values(), 0, Vote.RUNNER_UP * (support + Vote.DOUBT))
        rival = max(votes, key=votes.__getitem__, default=None)
        return (rival.sampled[n], votes[rival], support) if rival else ((), 0, support)

    def known_values(self) -> Opinions:
        """What the sampled pages have according to `extract`, or else the price they declare."""
        declared = self._declared.sampled if self._declared and self._is_price else ()
        known = {n: hits[0].value for n, hits in enumerate(declared) if hits} | self._opinions
        return {
            self._units[n]: value
            for n, value in known.items()
            if self._units[n].is_page and value_key(value, is_price=True) not in self._former[n]
        }

    def verdict(self, candidate: Candidate | None, n: int, hits: Hits) -> Verdict:
        """Without a candidate, the hits were read by the rule for another template."""
        opinion = self._opinions.get(n)
        agrees = value_key(opinion or "", is_price=self._is_price) == self._key(hits)
        signs: dict[str, float] = {
            "other_opinion": opinion is not None and not agrees,
            "few_pages": 1 / math.sqrt(len(self._units)),
        }
        other_opinion = "" if agrees else opinion or ""
        if not candidate:
            return Verdict(signs, _shown(hits), other_opinion)
        rival, against, support = self._rival(candidate, n)
        dissent = against / (against + support + Vote.DOUBT)
        signs |= {
            "unlike": candidate.confidences[n] <= 0,
            "prior": candidate.prior,
            "support": min(support, Certainty.MAX_VOTES),
            "dissent": math.sqrt(dissent),
            "first_words": candidate.is_cut_at_a_space and not support,
        }
        rival = rival if dissent > Certainty.MAX_DISSENT else ()
        return Verdict(signs, _shown(hits), _shown(rival) or other_opinion)


def _steadiness(candidate: Candidate) -> float:
    """A path with nothing to go by may have met the right value by chance."""
    return Opinion.BY_CHANCE if _is_a_guess(candidate) else 1


def _is_cut(candidate: Candidate) -> bool:
    return candidate.exemplar.value != candidate.exemplar.text


def _is_a_guess(candidate: Candidate) -> bool:
    """Whether it has only a position to go by, or cuts its value out of a sentence."""
    extractor, exemplar = candidate.best[1], candidate.exemplar
    is_unanchored = (
        extractor.path.strays and not extractor.path.label and exemplar.source == VISIBLE
    )
    is_in_prose = not extractor.cut.label and len(exemplar.text) > Vote.MAX_TEXT * len(
        exemplar.value
    )
    return is_unanchored or is_in_prose or extractor.cut.cost >= Vote.MAX_CUT_COST


def _shown(hits: Hits) -> str:
    return " | ".join(hit.value for hit in hits)


def _share_a_place(one: Candidate, other: Candidate) -> bool:
    ours, theirs = one.exemplar, other.exemplar
    return ours.source.attribute == theirs.source.attribute and overlap(ours.node, theirs.node)

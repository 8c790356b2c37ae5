"""A page states its own values several times: in its text, its metadata and its scripts. Each place
that has an example's value votes, on every other page, for what it holds there."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pagebase.learn.fields.extractors import Hits, overlap
from pagebase.learn.fields.occurrences import letters_of
from pagebase.learn.fields.ranking import Candidate
from pagebase.learn.fields.weights import Certainty, Vote
from pagebase.learn.page.embedded import DATA

_CENTS = re.compile(r"(?<=\d)[.,]00?(?!\d)|(?<=\d[.,]\d)0(?!\d)|⁰⁰")


class Verdict(NamedTuple):
    """The probability that a value is right, and what other places of its page say instead."""

    probability: float
    value: str
    rival: str | None
    features: tuple[float, ...] = ()


class Votes:
    """`weights` says how much each sampled unit counts."""

    def __init__(
        self, candidates: Sequence[Candidate], weights: Sequence[float], *, is_price: bool
    ) -> None:
        self._is_price = is_price
        total = max(1.0, sum(weights))

        def score(candidate: Candidate) -> float:
            pairs = zip(weights, candidate.confidences, strict=True)
            return sum(weight * each for weight, each in pairs) / total + candidate.prior

        self._voters: list[Candidate] = []
        most = max((len(each.right) for each in candidates), default=0)
        for candidate in sorted(candidates, key=score, reverse=True):
            is_sound = len(candidate.right) == most and not candidate.gives_absent
            if is_sound and not any(_share_a_place(candidate, each) for each in self._voters):
                self._voters.append(candidate)
        declared = next((it for it in self._voters if it.exemplar.source.origin == DATA), None)
        self._ballots = [
            {
                voter: (self._key(voter.sampled[n]), self._weight(voter, n, voter is declared))
                for voter in self._voters
                if voter.confidences[n] > 0
            }
            for n in range(len(weights))
        ]

    def _key(self, hits: Hits) -> str:
        text = "".join(hit.value for hit in hits)
        if self._is_price:
            return "".join(filter(str.isdigit, letters_of(_CENTS.sub("", text))))
        return letters_of(text)

    def _weight(self, voter: Candidate, n: int, is_declared: bool) -> float:
        if self._is_price:
            trust = 1 if voter.exemplar.is_shown else Vote.UNSEEN_PRICE
        else:
            trust = Vote.DECLARED if is_declared else 1
        is_constant = voter.sampled[n][0].text == voter.exemplar.text and not is_declared
        return trust * voter.confidences[n] * (Vote.CONSTANT if is_constant else 1)

    def _tally(self, n: int, *, without: Candidate | None = None) -> Counter[str]:
        tally: Counter[str] = Counter()
        for voter, (key, weight) in self._ballots[n].items():
            if not (without and _share_a_place(voter, without)):
                tally[key] += weight  # type: ignore[assignment]
        return tally

    def discount(self, candidates: Sequence[Candidate]) -> None:
        """Lowers the confidence in each value that has fewer votes than another on its page."""
        for n in range(len(self._ballots)):
            tally = self._tally(n)
            most = max(tally.values(), default=0)
            for each in candidates if most else ():
                if each.confidences[n] > 0:
                    lag = (most - tally[self._key(each.sampled[n])]) / (most + Vote.DOUBT)
                    each.confidences[n] *= 1 - Vote.OUTVOTED * lag

    def verdict(self, candidate: Candidate, n: int) -> Verdict:
        hits, tally = candidate.sampled[n], self._tally(n, without=candidate)
        support = tally.pop(self._key(hits), 0)
        rival_key, against = max(tally.items(), key=lambda each: each[1], default=("", 0))
        rivals = (it for it, (key, _) in self._ballots[n].items() if against and key == rival_key)
        features = (
            max(0, candidate.confidences[n]),
            min(support, Certainty.MAX_VOTES),
            against / (against + support + Vote.DOUBT),
            float(hits[0].source.origin == DATA),
            float(hits[0].value == candidate.exemplar.value),
        )
        odds = Certainty.BIAS + sum(w * x for w, x in zip(Certainty.WEIGHTS, features, strict=True))
        rival = next((each.sampled[n] for each in rivals), ())
        return Verdict(1 / (1 + math.exp(-odds)), _shown(hits), _shown(rival) or None, features)


def _shown(hits: Hits) -> str:
    return " | ".join(hit.value for hit in hits[:5])


def _share_a_place(one: Candidate, other: Candidate) -> bool:
    ours, theirs = one.exemplar, other.exemplar
    return ours.source.attribute == theirs.source.attribute and overlap(ours.node, theirs.node)

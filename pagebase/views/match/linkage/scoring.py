"""How sure it is that the two records of a pair are one thing.

Three things decide it: how alike they are, what the columns are worth, and whether either record
has a better partner. Each round estimates the last two from the matches of the round before.
"""

from collections.abc import Iterator

import numpy as np

from pagebase.deadline import Deadline
from pagebase.views.match.linkage.comparing import Comparison
from pagebase.views.match.linkage.objections import Objections
from pagebase.views.match.linkage.rivalry import Rivalry
from pagebase.views.match.linkage.terms import Floats
from pagebase.views.match.linkage.weights import (
    FEW_PARTNERS,
    IMAGINED,
    LONG_LIST_BONUS,
    OVERLAP_WEIGHT,
    SHARPNESS,
    SHORT_LISTS,
    WEIGHTS,
)

_ROUNDS = 3
_SIMILARITY_LEVELS = (0.4, 0.6, 0.8, 0.9, 0.999)
_USUAL_OVERLAP, _OVERLAP_LIMITS = 0.5, (0.17, 0.8)
_CROWDING_LIMITS = 0.2, 0.6
_SHORT_LIST = 50


def scores(
    comparison: Comparison, objections: Objections, rivalry: Rivalry, deadline: Deadline
) -> Floats:
    """By pair, from 0 to 1."""
    sure = np.zeros(len(comparison.similarity), np.float32)
    prior, shortness = np.zeros_like(sure), _shortness(rivalry)
    strictness = np.maximum(np.interp(shortness, SHORT_LISTS, (0, 1)), rivalry.is_within)
    for number in range(_ROUNDS):
        deadline.check()
        evidence = np.zeros(len(sure))
        for name, values in features(comparison, rivalry, sure):
            evidence += WEIGHTS[name] * values
        rivalry.estimate_duplicates(objections.lowered(evidence, strictness, sure))
        evidence += prior
        found = rivalry.probabilities(objections.lowered(evidence, strictness, sure))
        sure = np.where(found > 0.5, found, 0).astype(np.float32)
        # Only once, or a high estimate would raise itself.
        if number == 0:
            overlap = rivalry.overlap(sure).clip(*_OVERLAP_LIMITS)
            prior = OVERLAP_WEIGHT * np.log(overlap / _USUAL_OVERLAP)
    # Last, so that it does not loosen the estimates.
    evidence += LONG_LIST_BONUS * (1 - shortness) ** 2
    lone = 1 - rivalry.overlap(sure * objections.are_absent)
    strictness = np.maximum(strictness, np.interp(lone, FEW_PARTNERS, (0, 1)))
    return rivalry.probabilities(objections.lowered(evidence, strictness, sure), SHARPNESS)


def _shortness(rivalry: Rivalry) -> Floats:
    shortness: Floats = _SHORT_LIST / (_SHORT_LIST + rivalry.larger_sizes)
    return shortness


def features(
    comparison: Comparison, rivalry: Rivalry, sure: Floats
) -> Iterator[tuple[str, Floats]]:
    """Each one of `weights.py`, by pair. `sure` is 0, or the score of a likely match."""
    own = dict(comparison.features(sure))
    other_words = own.pop("other words") * (1 - own["initials"])
    # They matter less beside many that are shared.
    other_words *= np.minimum(2.5 * (1 - own["shared words"]), 1)
    yield from own.items()
    yield "any pair", np.ones_like(sure)
    similarity = (own["shared letters"] ** 2 + own["shared words"]) / 2
    yield "crowding", rivalry.crowding(similarity, *_CROWDING_LIMITS)
    yield "other words in a short list", other_words * _shortness(rivalry)
    if comparison.similarity.shape[1] > 1:
        compared = (~np.isnan(comparison.similarity)).sum(axis=1)
        yield "several columns", compared > 1
        each = [_column_evidence(column, sure) for column in comparison.similarity.T]
        yield "agreeing columns", np.sum(each, axis=0)


def _column_evidence(similarity: Floats, sure: Floats) -> Floats:
    """Fellegi and Sunter's weight: how much more often matches are so alike in this column than
    other candidates are. It is 0 where a value is missing."""
    is_known, count = ~np.isnan(similarity), len(_SIMILARITY_LEVELS) + 1
    levels, own = np.digitize(similarity[is_known], _SIMILARITY_LEVELS), sure[is_known]
    others = np.bincount(levels, 1 - own, count) + 1.0
    others = others / others.sum()
    matches = np.bincount(levels, own, count) + IMAGINED * others
    matches = matches / matches.sum()
    weights = np.maximum.accumulate(np.log(matches / others))
    evidence = np.zeros(len(sure))
    # The other features have counted part of a usual agreement already.
    evidence[is_known] = (weights - weights @ matches / 2)[levels]
    return evidence

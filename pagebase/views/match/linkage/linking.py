"""The whole way from columns of text to entities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pagebase.arrays import NO_INTS, Ints
from pagebase.deadline import Deadline
from pagebase.views.match.linkage.candidates import candidate_pairs
from pagebase.views.match.linkage.clustering import Clusters, Pair
from pagebase.views.match.linkage.comparing import Comparison
from pagebase.views.match.linkage.objections import Objections
from pagebase.views.match.linkage.records import Records
from pagebase.views.match.linkage.rivalry import Rivalry
from pagebase.views.match.linkage.scoring import scores
from pagebase.views.match.linkage.terms import Floats

DEFAULT_THRESHOLD = 0.5
_DIGITS = 4
# Only a decision or the same spelling is certain.
_HIGHEST = 0.9999


@dataclass
class Linkage:
    """By row: its entity, numbered from 0 in order of first rows, and its best link in that
    entity, or 0 if it is alone. Then the pairs of rows that were compared, and their scores."""

    entities: Ints
    scores: Floats
    left: Ints
    right: Ints
    pair_scores: Floats


def link(
    columns: Sequence[Sequence[str]],
    sources: Ints,
    threshold: float,
    same: Sequence[Pair],
    different: Sequence[Pair],
    deadline: Deadline,
) -> Linkage:
    """`sources` numbers each row's view, and ascends."""
    records = Records.of(columns, sources)
    left, right, distinct, found = NO_INTS, NO_INTS, NO_INTS, np.zeros(0)
    if len(records) > 1:
        left, right = candidate_pairs(records, sources[0] == sources[-1], deadline)
    if len(left):
        comparison = Comparison(records, left, right, deadline)
        objections = Objections(records, left, right, comparison, deadline)
        found = scores(comparison, objections, Rivalry(records.sources, left, right), deadline)
        found = np.minimum(found.round(_DIGITS), _HIGHEST)
        found[comparison.is_identical] = 1
        distinct = np.flatnonzero(objections.are_distinct & (found < threshold))
        del comparison, objections
    left, right = records.rows[left], records.rows[right]
    clusters = Clusters(sources.tolist(), different)
    for pair in same:
        clusters.join(*pair, 1)
    clusters.join_alike(records)
    clusters.keep_apart(zip(left[distinct].tolist(), right[distinct].tolist(), strict=True))
    clusters.join_linked(left, right, found, threshold)
    _, firsts, entities = np.unique(clusters.roots(), return_index=True, return_inverse=True)
    return Linkage(firsts.argsort().argsort()[entities], clusters.best_links(), left, right, found)

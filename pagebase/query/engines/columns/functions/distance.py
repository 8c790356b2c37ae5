"""pb:distance."""

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from pagebase.query.engines.columns.functions.registry import library_function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import textual
from pagebase.query.engines.columns.values.column import INTEGER, Scalars
from pagebase.query.engines.columns.values.sequences import Sequences, pair_up

_PAIRS_AT_ONCE = 1 << 16


@library_function("pb:distance")
def _distance(scope: Scope, left: Sequences, right: Sequences) -> Sequences:
    iterations, *sides = pair_up(*(it.with_items(textual(it.items)) for it in (left, right)))
    (a_codes, a), (b_codes, b) = (textual(side).distinct() for side in sides)
    a, b = (np.array(texts.to_pylist(), object) for texts in (a, b))
    found = np.empty(len(a_codes), np.int64)
    for start in range(0, len(found), _PAIRS_AT_ONCE):
        scope.run.deadline.check()
        some = slice(start, start + _PAIRS_AT_ONCE)
        found[some] = cpdist(a[a_codes[some]], b[b_codes[some]], scorer=Levenshtein.distance)
    return Sequences(scope.size, iterations, Scalars(found, INTEGER))

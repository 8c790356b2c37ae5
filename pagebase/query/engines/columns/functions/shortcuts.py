"""For a `pb:` function whose plain cases have array code. Saxon runs its definition on the rest."""

from collections.abc import Sequence

import numpy as np

from pagebase.query.engines.columns.operators.batches import in_saxon
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.sequences import Sequences, chain
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import PB, Name


def completed_by_saxon(
    local: str, arguments: Sequence[Sequences], known: Sequence[Sequences], scope: Scope
) -> Sequences:
    """Each of `known` answers some iterations. An empty first argument has no answer."""
    is_open = arguments[0].any_of()
    for part in known:
        is_open[part.iterations] = False
    if len(rest := np.flatnonzero(is_open)):
        answers = in_saxon(
            lambda *variables: tree.Call(Name(PB, local, "pb"), variables),
            [argument.gather(rest) for argument in arguments],
            scope.nested(rest),
        )
        known = [*known, answers.collect(rest, scope.size)]
    return chain(known, scope.size)

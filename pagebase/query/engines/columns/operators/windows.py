"""Tumbling and sliding windows. An item is known by its index among those of all the tuples."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from pagebase.arrays import Ints, cuts_by_weight, expand_ranges, run_starts
from pagebase.query.engines.columns.declined import Declined, Failed, check_size
from pagebase.query.engines.columns.evaluator import evaluate, evaluate_atoms, holds
from pagebase.query.engines.columns.operators.window_ends import first_matches, key_comparison
from pagebase.query.engines.columns.scope import Lazy, Scope
from pagebase.query.engines.columns.values.sequences import Sequences, integers, singles
from pagebase.query.language.analysis.variables import bound_by, free_variables
from pagebase.query.language.syntax.extended import Window, WindowCondition
from pagebase.thresholds import Threshold

_PAIRS_AT_ONCE: Threshold = 1_000_000
_PAIRS_PER_STEP: Threshold = 8000
"""So many pairs of a start and an end are tested in the time that one more step would take."""


def windows(clause: Window, tuples: Scope) -> Scope:
    """A loop with one iteration for each window."""
    source = evaluate(clause.source, tuples)
    if not len(source.items):
        return tuples.nested(source.iterations)
    with _testing_ahead():
        starts, ends = _Search(clause, source, tuples).bounds()
    stops = source.offsets.take(source.iterations.take(starts) + 1)
    if clause.only_end:
        starts, ends = starts[ends < stops], ends[ends < stops]
    else:
        ends = np.minimum(ends, stops - 1)
    inner = tuples.nested(source.iterations.take(starts))
    _bind(clause.start, source, starts, inner)
    if clause.end:
        _bind(clause.end, source, ends, inner)
    lengths = ends + 1 - starts

    def members(_: Scope) -> Sequences:
        check_size(lengths.sum())
        owners, indices = expand_ranges(starts, lengths)
        return Sequences(len(starts), owners, source.items.take(indices))

    inner.bindings[clause.variable] = Lazy(members, lambda: lengths)
    return inner


@contextmanager
def _testing_ahead() -> Iterator[None]:
    """Conditions are also tested on items that cannot start or end a window, where no error is."""
    try:
        yield
    except Failed as failed:
        raise Declined(f"a window's condition that meets {failed.reason}") from None


def _bind(condition: WindowCondition, source: Sequences, indices: Ints, scope: Scope) -> None:
    for role, name in condition.variables:
        scope.bindings[name] = Lazy(partial(_variable, role, source, indices))


def _variable(role: str, source: Sequences, indices: Ints, _: Scope) -> Sequences:
    if not role:
        return singles(source.items.take(indices))
    owners = source.iterations.take(indices)
    if role == "at":
        return integers(indices + 1 - source.offsets.take(owners))
    others = indices + (1 if role == "next" else -1)
    has_one = np.flatnonzero(
        (others >= source.offsets.take(owners)) & (others < source.offsets.take(owners + 1))
    )
    return Sequences(len(indices), has_one, source.items.take(others[has_one]))


class _Search:
    """Finds where windows start and end. One that never ends has the index after its tuple's."""

    def __init__(self, clause: Window, source: Sequences, tuples: Scope) -> None:
        self._clause, self._source, self._tuples = clause, source, tuples
        self._starts = self._where(clause.start)
        self._owners = source.iterations.take(self._starts)
        self._stops = source.offsets.take(self._owners + 1)
        self._ends = np.full(len(self._starts), -1)
        """By start, like all of these: its end, once that is known."""
        self._tested = np.zeros(len(self._starts), np.int64)

    def bounds(self) -> tuple[Ints, Ints]:
        starts, stops, end = self._starts, self._stops, self._clause.end
        if end is None:
            return starts, np.minimum(np.append(starts[1:], stops[-1:]), stops) - 1
        if free_variables(end).isdisjoint(bound_by(self._clause.start)):
            found = np.append(self._where(end), len(self._source.items))
            self._ends = np.minimum(found.take(found.searchsorted(starts)), stops)
        elif (ends := self._by_keys(end)) is not None:
            self._ends = np.minimum(ends, stops)
        else:
            pending = np.arange(len(starts))
            while len(pending) and self._is_worth_testing_all(pending):
                pending = self._look_further(pending, int(self._tested[pending[0]]) + 2)
        chosen = np.arange(len(starts)) if self._clause.kind == "sliding" else self._one_by_one()
        return starts[chosen], self._ends[chosen]

    def _where(self, condition: WindowCondition) -> Ints:
        items = self._loop(condition, np.arange(len(self._source.items)))
        return np.flatnonzero(holds(condition.condition, items))

    def _loop(self, condition: WindowCondition, indices: Ints) -> Scope:
        items = self._tuples.nested(self._source.iterations.take(indices))
        _bind(condition, self._source, indices, items)
        return items

    def _by_keys(self, end: WindowCondition) -> Ints | None:
        start = self._clause.start
        comparison = key_comparison(end.condition, bound_by(start), bound_by(end))
        if comparison is None or not len(self._starts):
            return None
        try:
            items = self._loop(end, np.arange(len(self._source.items)))
            own = evaluate_atoms(comparison.of_end, items)
            wanted = evaluate_atoms(comparison.of_start, self._loop(start, self._starts))
        except Failed:
            return None
        return first_matches(comparison, own, wanted, self._starts)

    def _is_worth_testing_all(self, pending: Ints) -> bool:
        """Most starts within a long tumbling window are none. To skip them takes a step for it."""
        if self._clause.kind == "sliding":
            return True
        reach = int(self._tested[pending[0]]) + 2
        steps = np.bincount(self._owners[pending]).max() / reach
        return bool(len(pending) * reach < steps * _PAIRS_PER_STEP)

    def _look_further(self, pending: Ints, reach: Ints | int) -> Ints:
        """Tests the next items as ends for these starts. Returns those that still have none."""
        assert self._clause.end
        firsts = self._starts[pending] + self._tested[pending]
        lengths = np.minimum(self._stops[pending] - firsts, reach)
        for batch in np.split(np.arange(len(pending)), cuts_by_weight(lengths, _PAIRS_AT_ONCE)):
            members = pending[batch]
            starts = self._loop(self._clause.start, self._starts[members])
            owners, indices = expand_ranges(firsts[batch], lengths[batch])
            pairs = starts.nested(owners)
            _bind(self._clause.end, self._source, indices, pairs)
            hits = np.flatnonzero(holds(self._clause.end.condition, pairs))
            hits = hits[run_starts(owners[hits])]
            self._ends[members[owners[hits]]] = indices[hits]
        self._tested[pending] += lengths
        unended = pending[(self._ends[pending] < 0) & (firsts + lengths == self._stops[pending])]
        self._ends[unended] = self._stops[unended]
        return pending[self._ends[pending] < 0]

    def _one_by_one(self) -> Ints:
        """The starts of tumbling windows: in each tuple the first, then the first after its end."""
        count = len(self._starts)
        successors = self._successors(np.arange(count))
        # A start that no earlier one can reach past needs no following up.
        reaches = np.minimum(np.where(self._ends < 0, self._stops, self._ends), self._stops - 1)
        is_sure = np.append(-1, np.maximum.accumulate(reaches))[:-1] < self._starts
        ends_chain = np.append(is_sure, True)
        heads: list[int] = np.flatnonzero(
            is_sure & ((successors < 0) | ~ends_chain.take(successors))
        ).tolist()
        following = np.where(
            (successors >= 0) & ends_chain.take(successors), count, successors
        ).data
        chosen = []
        while heads:
            waiting = []
            for start in heads:
                while start < count and following[start] >= 0:
                    chosen.append(start)
                    start = following[start]
                if start < count:
                    waiting.append(start)
            if heads := waiting:
                pending = np.array(heads)
                least = max(2, _PAIRS_PER_STEP // 8 // len(heads))
                self._look_further(pending, np.maximum(self._tested[pending], least))
                for start, after in zip(heads, self._successors(pending).tolist(), strict=True):
                    following[start] = after
        is_sure[chosen] = True
        return np.flatnonzero(is_sure)

    def _successors(self, members: Ints) -> Ints:
        """For each start, the next after its end: -1 if unknown, past all if its tuple has none."""
        ends, count = self._ends[members], len(self._starts)
        after = self._starts.searchsorted(ends, "right")
        is_own = self._owners.take(after, mode="clip") == self._owners[members]
        return np.where(ends < 0, -1, np.where(is_own, after, count))

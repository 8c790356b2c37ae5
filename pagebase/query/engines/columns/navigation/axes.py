"""The twelve axes within one segment. Context rows may repeat and come in any order."""

from collections.abc import Callable

import numpy as np

from pagebase.arrays import NO_INTS, Ints, Mask, run_starts, sorted_distinct
from pagebase.query.engines.columns.navigation.axis_result import AxisResult
from pagebase.query.engines.columns.values.matching import NodeMatch
from pagebase.store.index.nodes import Kind
from pagebase.store.index.segment import Segment
from pagebase.thresholds import Threshold

REVERSE_AXES = frozenset(
    {"parent", "ancestor", "ancestor-or-self", "preceding", "preceding-sibling"}
)
NESTING_AXES = frozenset({"ancestor", "ancestor-or-self", "preceding"})
"""These give no range for each context, only a sorted pool for `nesting.py` to pick from."""
_ROW_BITS = 32
_ROW_MASK = (1 << _ROW_BITS) - 1
_MOST_HOPS: Threshold = 24
_FEWEST_ROWS_TO_HOP: Threshold = 4096
_MOST_WASTE: Threshold = 12
"""How many descendants for each context a child step looks at before it tries another way."""


def _between(pool: Ints, firsts: Ints, stops: Ints) -> AxisResult:
    # Searching for another integer type would convert the whole pool.
    starts = pool.searchsorted(firsts.astype(pool.dtype, copy=False))
    return AxisResult(pool, starts, pool.searchsorted(stops.astype(pool.dtype, copy=False)))


def _within(segment: Segment, match: NodeMatch, firsts: Ints, stops: Ints) -> AxisResult:
    return _between(match.rows_covering(segment, firsts, stops), firsts, stops)


def _of_unsorted_pairs(pairs: list[tuple[Ints, Ints]], context_count: int) -> AxisResult:
    pairs = [pair for pair in pairs if len(pair[0])] or [(NO_INTS, NO_INTS)]
    if len(pairs) == 1:
        return AxisResult.of_pairs(*pairs[0], context_count)
    keys = np.concatenate([contexts << _ROW_BITS | rows for contexts, rows in pairs])
    keys.sort(kind="stable")  # which merges runs that are sorted already
    return AxisResult.of_pairs(keys >> _ROW_BITS, keys & _ROW_MASK, context_count)


def _passing_pairs(segment: Segment, contexts: Ints, rows: Ints, passes: Mask) -> tuple[Ints, Ints]:
    """Of aligned (context, row) pairs, those whose row has a name code that passes."""
    passing = np.flatnonzero(passes.take(segment.name_codes(rows)))
    return contexts.take(passing), rows.take(passing)


def itself(segment: Segment, rows: Ints, match: NodeMatch) -> AxisResult:
    return AxisResult.of_optional(rows, match.by_code.take(segment.name_codes(rows)))


def parent(segment: Segment, rows: Ints, match: NodeMatch) -> AxisResult:
    parents = segment.parents(rows)
    passes = match.by_code.take(segment.name_codes(parents))
    return AxisResult.of_optional(parents, passes & (parents != rows))


def descendant(segment: Segment, rows: Ints, match: NodeMatch) -> AxisResult:
    if (bounds := _bounds_of_pages(segment, rows, match)) is None:
        return _within(segment, match, rows + 1, segment.ends(rows))
    pool = match.rows_covering(segment, bounds[:1], bounds[-1:])
    if len(pool) * 2 < len(rows):
        offsets = np.bincount(bounds.searchsorted(pool), minlength=len(bounds) + 1).cumsum()[:-1]
    else:
        offsets = pool.searchsorted(bounds.astype(pool.dtype, copy=False))
    return AxisResult(pool, offsets[:-1], offsets[1:])


def descendants_of_all(segment: Segment, rows: Ints, match: NodeMatch) -> AxisResult:
    """For when it does not matter which context reaches which node."""
    if (bounds := _bounds_of_pages(segment, rows, match)) is None:
        return descendant(segment, rows, match)
    pool = match.rows_covering(segment, bounds[:1], bounds[-1:])
    start, stop = pool.searchsorted(bounds[[0, -1]].astype(pool.dtype))
    return AxisResult.of_all(pool[start:stop])


def _bounds_of_pages(segment: Segment, rows: Ints, match: NodeMatch) -> Ints | None:
    """For contexts that are a run of pages, and do not pass: their rows and the last one's end."""
    roots = segment.column("roots")
    first = roots.searchsorted(roots.dtype.type(rows[0]))
    if len(run := roots[first : first + len(rows)]) < len(rows) or run[-1] != rows[-1]:
        return None
    if not segment.path or not (run == rows).all() or match.by_code[segment.name_codes(rows[0])]:
        return None
    after = roots[first + len(rows) :][:1]
    return np.concatenate([rows, after if len(after) else [segment.row_count]])


def descendant_or_self(segment: Segment, rows: Ints, match: NodeMatch) -> AxisResult:
    reach = _within(segment, match, rows, segment.ends(rows))
    codes = segment.name_codes(rows)
    attributes = np.flatnonzero(segment.name_is_attached.take(codes) & match.by_code.take(codes))
    if not len(attributes):
        return reach
    return _of_unsorted_pairs([reach.pairs(), (attributes, rows[attributes])], len(rows))


def child(segment: Segment, rows: Ints, match: NodeMatch) -> AxisResult:
    if match.rows is None:
        return _children_by_hopping(segment, rows, match)
    if len(match.rows) <= len(rows) and (rows[1:] > rows[:-1]).all():
        return _children_by_their_parents(segment, rows, match.rows)
    below = descendant(segment, rows, match)
    if match.is_narrowed or (below.stops - below.starts).sum() <= _MOST_WASTE * len(rows):
        return AxisResult.of_pairs(*_direct(segment, rows, *below.pairs()), len(rows))
    return _children_by_hopping(segment, rows, match)


def _direct(segment: Segment, rows: Ints, contexts: Ints, nodes: Ints) -> tuple[Ints, Ints]:
    """Of (context, descendant) pairs, those that are parent and child."""
    direct = np.flatnonzero(segment.parents(nodes) == rows.take(contexts))
    return contexts.take(direct), nodes.take(direct)


def _children_by_their_parents(segment: Segment, ascending_rows: Ints, pool: Ints) -> AxisResult:
    parents = segment.parents(pool)
    if np.array_equal(parents, ascending_rows) and (parents != pool).all():
        return AxisResult.tiled(pool, np.arange(len(pool) + 1))
    contexts = ascending_rows.searchsorted(parents)
    found = (ascending_rows.take(contexts, mode="clip") == parents) & (parents != pool)
    keys = contexts[found] << _ROW_BITS | pool[found]
    keys = sorted_distinct(keys)
    return AxisResult.of_pairs(keys >> _ROW_BITS, keys & _ROW_MASK, len(ascending_rows))


def _children_by_hopping(segment: Segment, rows: Ints, match: NodeMatch) -> AxisResult:
    """Hops over each child's subtree in all contexts at once. Long lists finish by a search."""
    contexts, current, stops = np.arange(len(rows)), rows + 1, segment.ends(rows)
    pairs = []
    for hop in range(_MOST_HOPS + 1):
        live = np.flatnonzero(current < stops)
        if len(live) < len(contexts):
            contexts, current, stops = contexts.take(live), current.take(live), stops.take(live)
        # A hop has a fixed cost, which a search of few rows does not repay.
        if not len(contexts) or hop == _MOST_HOPS or (stops - current).sum() < _FEWEST_ROWS_TO_HOP:
            break
        pairs.append(_passing_pairs(segment, contexts, current, match.as_child))
        current = segment.ends(current)
    if len(contexts):
        pairs.append(
            _direct(segment, rows, *_within(segment, match, current, stops).pairs(contexts))
        )
    return _of_unsorted_pairs(pairs, len(rows))


def find_attribute(segment: Segment, rows: Ints, code: int) -> Ints:
    """The row of each node's attribute with that name code, or zero.

    It walks down the rows that follow each element, for as long as they are its attributes.
    """
    attached, names = segment.first_attached_code, segment.column("name")
    codes = names[1:].take(rows)
    is_element = names.take(rows) < attached
    is_wanted = (codes == code) & is_element
    found = (rows + 1) * is_wanted
    contexts = np.flatnonzero((codes >= attached) & is_element & ~is_wanted)
    current = rows.take(contexts) + 2
    while len(contexts):
        codes = names.take(current)
        found[contexts] = current * (codes == code)
        live = np.flatnonzero((codes >= attached) & (codes != code))
        contexts, current = contexts.take(live), current.take(live) + 1
    return np.asarray(found)


def attribute(segment: Segment, rows: Ints, match: NodeMatch) -> AxisResult:
    codes = [code for code in match.codes if code >= segment.first_attached_code]
    if len(codes) == 1:
        found = find_attribute(segment, rows, codes[0])
        return AxisResult.of_optional(found, found > 0)
    contexts = np.flatnonzero(segment.kinds(rows) == Kind.ELEMENT) if codes else NO_INTS
    current, pairs = rows.take(contexts), []
    while len(contexts):
        live = np.flatnonzero(segment.name_is_attached.take(segment.name_codes(current + 1)))
        contexts, current = contexts.take(live), current.take(live) + 1
        pairs.append(_passing_pairs(segment, contexts, current, match.by_code))
    return _of_unsorted_pairs(pairs, len(rows))


def _ancestors(segment: Segment, rows: Ints, match: NodeMatch, *, with_self: bool) -> AxisResult:
    """Each once: a climb ends where that of the context before it has been."""
    current = sorted_distinct(rows)
    floors, found = np.append(0, current[:-1]), [current] if with_self else [NO_INTS]
    while len(current):
        parents = segment.parents(current)
        live = ((parents != current) & (parents >= floors)).nonzero()[0]
        current, floors = parents.take(live), floors.take(live)
        found.append(current)
    nodes = np.concatenate(found)
    return AxisResult.of_all(sorted_distinct(nodes[match.by_code.take(segment.name_codes(nodes))]))


def _siblings(segment: Segment, rows: Ints, match: NodeMatch, *, after: bool) -> AxisResult:
    parents = segment.parents(rows)
    distinct_parents = sorted_distinct(parents)
    parent_of_child, pool = child(segment, distinct_parents, match).pairs(distinct_parents)
    keys, own_parent = parent_of_child << _ROW_BITS | pool, parents << _ROW_BITS
    if after:
        reach = _between(keys, (own_parent | rows) + 1, own_parent | _ROW_MASK)
    else:
        reach = _between(keys, own_parent, own_parent | rows)
    has_none = (parents == rows) | segment.name_is_attached.take(segment.name_codes(rows))
    return AxisResult(pool, reach.starts, np.where(has_none, reach.starts, reach.stops))


def following(segment: Segment, rows: Ints, match: NodeMatch) -> AxisResult:
    roots = segment.column("roots").take(segment.slots(rows))
    return _within(segment, match, segment.ends(rows), segment.ends(roots))


def preceding_or_ancestor(segment: Segment, rows: Ints, match: NodeMatch) -> AxisResult:
    """All that starts before the last context of each page."""
    rows = sorted_distinct(rows)
    slots = segment.slots(rows)
    is_last = run_starts(slots[::-1])[::-1]
    reach = _within(segment, match, segment.column("roots").take(slots[is_last]), rows[is_last])
    return AxisResult.of_all(reach.trimmed().pool)


AXES: dict[str, Callable[[Segment, Ints, NodeMatch], AxisResult]] = {
    "self": itself,
    "parent": parent,
    "child": child,
    "attribute": attribute,
    "descendant": descendant,
    "descendant-or-self": descendant_or_self,
    "ancestor": lambda *step: _ancestors(*step, with_self=False),
    "ancestor-or-self": lambda *step: _ancestors(*step, with_self=True),
    "following-sibling": lambda *step: _siblings(*step, after=True),
    "preceding-sibling": lambda *step: _siblings(*step, after=False),
    "following": following,
    "preceding": preceding_or_ancestor,
}

"""fn:deep-equal."""

from functools import partial

import numpy as np

from pagebase.arrays import Ints, Mask, offsets_of
from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import keys, texts
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import (
    INTEGER,
    Column,
    Nodes,
    Scalars,
    Strings,
    concatenate,
    pieces_of,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.containers import ARRAY, MAP, Containers
from pagebase.query.engines.columns.values.forest import SegmentRows
from pagebase.query.engines.columns.values.node_values import name_parts, string_values, text_bounds
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.engines.columns.values.subtrees import Subtrees, map_subtrees
from pagebase.store.index.nodes import Kind, NodeName

_ATOM, _NODE, _ARRAY, _MAP = range(4)


@function("deep-equal($left, $right)")
def _deep_equal(scope: Scope, left: Sequences, right: Sequences) -> Mask:
    same_length: Mask = left.counts == right.counts
    left, right = (each.keep(same_length[each.iterations]) for each in (left, right))
    return same_length & ~left.any_of(~_are_equal(left.items, right.items, scope))


def _sorts(items: Column) -> Ints:
    sorts = np.empty(len(items), np.int8)
    for places, part in pieces_of(items):
        if isinstance(part, Strings | Scalars | Nodes | Constructed):
            sorts[places] = _ATOM if isinstance(part, Strings | Scalars) else _NODE
        elif part.type in (ARRAY, MAP):
            sorts[places] = _ARRAY if part.type == ARRAY else _MAP
        else:
            raise Declined("deep-equal of functions")
    return sorts


def _are_equal(left: Column, right: Column, scope: Scope) -> Mask:
    """For two aligned columns."""
    are_equal = np.zeros(len(left), np.bool_)
    left_sorts, right_sorts = _sorts(left), _sorts(right)
    for sort, kernel in enumerate((_atoms, _nodes, _containers, _containers)):
        places = np.flatnonzero((left_sorts == sort) & (right_sorts == sort))
        if len(places):
            are_equal[places] = kernel(left.take(places), right.take(places), scope)
    return are_equal


def _atoms(left: Column, right: Column, scope: Scope) -> Mask:
    codes, _ = keys.equality_codes(concatenate([left, right]))
    return np.asarray(codes[: len(left)] == codes[len(left) :])


def _containers(left: Column, right: Column, scope: Scope) -> Mask:
    assert isinstance(left, Containers) and isinstance(right, Containers)
    are_equal: Mask = left.entries.counts == right.entries.counts
    places = np.flatnonzero(are_equal)
    left, right = left.take(places), right.take(places)
    lefts, rights = left.entry_numbers, right.entry_numbers
    if not len(lefts):
        return are_equal
    differs = np.zeros(len(lefts), np.bool_)
    if left.keys is not None and right.keys is not None:
        codes, _ = keys.map_key_codes(concatenate([left.keys.take(lefts), right.keys.take(rights)]))
        left_codes, right_codes = np.split(codes, 2)
        left_order, right_order = (
            np.lexsort((own, left.entries.iterations)) for own in (left_codes, right_codes)
        )
        lefts, rights = lefts.take(left_order), rights.take(right_order)
        differs = left_codes.take(left_order) != right_codes.take(right_order)
    differs |= ~_deep_equal(scope, left.values.gather(lefts), right.values.gather(rights))
    are_equal[places] = ~left.entries.any_of(differs)
    return are_equal


def _nodes(left: Column, right: Column, scope: Scope) -> Mask:
    forest = scope.run.forest
    lefts, rights = forest.ids_of(left), forest.ids_of(right)
    are_equal: Mask = lefts == rights
    open = np.flatnonzero(
        ~are_equal & (forest.measure(lefts, _text_size) == forest.measure(rights, _text_size))
    )
    if len(open):
        kernel = partial(map_subtrees, kernel=_signatures, deadline=scope.run.deadline)
        codes, _ = forest.read(np.append(lefts[open], rights[open]), kernel).distinct()
        are_equal[open] = codes[: len(open)] == codes[len(open) :]
    return are_equal


def _text_size(group: SegmentRows) -> Ints:
    """A quick sign that most unequal nodes differ."""
    sizes = np.zeros(len(group.rows), np.int64)
    places = np.flatnonzero(group.segment.kinds(group.rows) <= Kind.TEXT)
    starts, stops = text_bounds(group.segment, group.rows[places])
    sizes[places] = stops - starts
    return sizes


def _label(name: NodeName) -> str:
    """No XML text has these control characters."""
    return f"\x01{name.kind}{name.uri} {name.local}\x02"


def _signatures(trees: Subtrees) -> Strings:
    """Texts that are equal where the trees are: each node's name, and then its value or size."""
    segment, tops, owners, rows, bounds = trees
    kinds = segment.kinds(rows)
    counts = (kinds <= Kind.TEXT) | (kinds == Kind.ATTRIBUTE) | (rows == tops.take(owners))
    before = offsets_of(counts)
    parents = np.flatnonzero(kinds <= Kind.ELEMENT)
    sizes = before.take(trees.stops(parents)) - before.take(parents)
    rows, kinds = rows[counts], kinds[counts]

    # Name codes ascend with the names, in every segment.
    attributes = np.flatnonzero(kinds == Kind.ATTRIBUTE)
    elements = np.cumsum((kinds != Kind.ATTRIBUTE) | (rows == tops.take(owners[counts])))
    order = np.lexsort((segment.name_codes(rows[attributes]), elements[attributes]))
    rows[attributes] = rows[attributes[order]]

    columns = [name_parts(segment, rows, _label), text_of(Scalars(sizes, INTEGER))]
    pieces = np.empty((len(rows), 2), np.int64)
    pieces[:, 0] = np.arange(len(rows))
    pieces[before.take(parents), 1] = len(rows) + np.arange(len(parents))
    if len(leaves := np.flatnonzero(kinds > Kind.ELEMENT)):
        columns.append(string_values(segment, rows[leaves]))
        pieces[leaves, 1] = len(rows) + len(parents) + np.arange(len(leaves))
    written = Strings.join(columns).take(pieces.ravel()).texts
    return Strings(texts.join_runs(written, 2 * before.take(bounds)))

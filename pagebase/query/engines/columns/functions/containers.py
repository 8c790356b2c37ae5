"""Functions on maps and arrays."""

import numpy as np

from pagebase.arrays import Mask
from pagebase.query.engines.columns.evaluator import evaluate_shared
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.operators.maps import (
    containers_of,
    find_in_shared,
    first_of_each_key,
    maps_of,
    values_at,
)
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.containers import ARRAY, MAP, Containers
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import tree

function("map:entry($key, $value)")(lambda scope, key, value: maps_of([key], [value], scope))
function("map:size($map)")(lambda _, maps: containers_of(maps.required(), MAP).entries.counts)
function("array:size($array)")(
    lambda _, arrays: containers_of(arrays.required(), ARRAY).entries.counts
)


def _find(scope: Scope, source: tree.Expr, key: Sequences) -> tuple[Containers, Sequences]:
    value, places = evaluate_shared(source, scope)
    maps = containers_of(value.required(), MAP)
    places = np.arange(scope.size) if places is None else places
    return maps, find_in_shared(maps, places, key.required())


@function("map:get($map, $key as xs:anyAtomicType*)", lazy=True)
def _get(scope: Scope, source: tree.Expr, key: Sequences) -> Sequences:
    return values_at(*_find(scope, source, key))


@function("map:contains($map, $key as xs:anyAtomicType*)", lazy=True)
def _contains(scope: Scope, source: tree.Expr, key: Sequences) -> Mask:
    return _find(scope, source, key)[1].any_of()


@function("map:keys($map)")
def _keys(scope: Scope, value: Sequences) -> Sequences:
    maps = containers_of(value.required(), MAP)
    assert maps.keys is not None
    return maps.entries.with_items(maps.keys.take(maps.entry_numbers))


@function("map:merge($maps)")
def _merge(scope: Scope, value: Sequences) -> Containers | Sequences:
    if not len(value.items):
        return maps_of([], [], scope)
    maps = containers_of(value.items, MAP)
    merged = Containers(maps.entries.collect(value.iterations, scope.size), maps.keys, maps.values)
    return Containers(merged.entries.pick(first_of_each_key(merged)), maps.keys, maps.values)

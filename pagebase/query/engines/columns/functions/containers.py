"""Functions on maps and arrays that take no function."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pagebase.arrays import Ints, Mask, run_starts, stable_order
from pagebase.query.engines.columns.declined import Declined, Failed, failing_in
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.operators.arithmetic import integers_of
from pagebase.query.engines.columns.operators.maps import (
    check_positions,
    containers_of,
    find_entries,
    maps_of,
    values_at,
    without_duplicates,
)
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import keys
from pagebase.query.engines.columns.values.atoms import atomize, text_of
from pagebase.query.engines.columns.values.column import (
    FUNCTION,
    STRING,
    Column,
    Strings,
    pieces_of,
    types_of,
)
from pagebase.query.engines.columns.values.containers import ARRAY, MAP, Containers, numbers_in
from pagebase.query.engines.columns.values.entries import (
    arrays_from,
    flattened,
    keys_of,
    members_of,
    merged,
)
from pagebase.query.engines.columns.values.sequences import Sequences, chain, empties, singles

_POLICIES = ("use-first", "use-last", "use-any", "combine", "reject")
_ATOMS = "as xs:anyAtomicType*"


def _on_one(signature: str) -> Callable[[Callable[..., Any]], Any]:
    """Registers a kernel whose first argument is one map or array. Its items are the iterations."""
    type = MAP if signature.startswith("map:") else ARRAY

    def register(kernel: Callable[..., Any]) -> Any:
        def call(scope: Scope, first: Sequences, *rest: Sequences) -> Any:
            with failing_in(first):
                return kernel(scope, containers_of(first.required(), type), *rest)

        return function(signature)(call)

    return register


def _joined(value: Sequences, type: str) -> Containers:
    """The entries of all the containers in each sequence."""
    with failing_in(value):
        containers = containers_of(value.items, type)
    return containers.with_entries(containers.entries.collect(value.iterations, value.size))


def _get(scope: Scope, containers: Containers, key: Sequences) -> Sequences:
    return values_at(containers, find_entries(containers, key.required()))


def _without(containers: Containers, owners: Ints, keys: Column) -> Containers:
    """Less the entry of each key, in the container that `owners` says."""
    found = find_entries(containers.take(owners), keys)
    entries, bound = containers.entries, containers.values.size
    dropped = owners.take(found.iterations) * bound + numbers_in(found)
    is_dropped = np.isin(entries.iterations * bound + containers.entry_numbers, dropped)
    return containers.with_entries(entries.keep(~is_dropped))


for _kind in ("map", "array"):
    _on_one(f"{_kind}:size($container)")(lambda scope, containers: containers.sizes)
    _on_one(f"{_kind}:get($container, $key {_ATOMS})")(_get)
    _on_one(f"{_kind}:remove($container, $keys {_ATOMS})")(
        lambda scope, containers, keys: _remove(containers, keys)
    )


def _remove(containers: Containers, keys: Sequences) -> Containers:
    with failing_in(keys):
        return _without(containers, keys.iterations, keys.items)


function("map:entry($key, $value)")(lambda scope, key, value: maps_of([key], [value], scope))
_on_one("map:keys($map)")(lambda scope, maps: maps.entries.with_items(keys_of(maps)))


@_on_one(f"map:contains($map, $key {_ATOMS})")
def _contains(scope: Scope, maps: Containers, key: Sequences) -> Mask:
    return find_entries(maps, key.required()).any_of()


@_on_one("map:put($map, $key, $value)")
def _put(scope: Scope, maps: Containers, key: Sequences, value: Sequences) -> Containers:
    both = chain([singles(maps), maps_of([key], [value], scope)], scope.size)
    return without_duplicates(_joined(both, MAP), "use-last")


@function("map:merge($maps, $options := ())")
def _merge(scope: Scope, value: Sequences, options: Sequences | None = None) -> Column:
    policy = "use-first" if options is None else duplicates_option(options)
    if not len(value.items):
        return maps_of([], [], scope).items
    maps = _joined(value, MAP)
    with failing_in(maps.entries):
        return without_duplicates(maps, policy)


def duplicates_option(options: Sequences) -> str:
    with failing_in(options):
        maps = containers_of(options.required(), MAP)
    entries = find_entries(maps, Strings.repeated("duplicates", len(maps)))
    if not len(entries.items):
        return "use-first"
    found = values_at(maps, entries)
    policies = text_of(found.items).distinct()[1].to_pylist() if found.items.type == STRING else []
    if not found.is_single or len(policies) != 1 or policies[0] not in _POLICIES:
        raise Declined("these options")
    return str(policies[0])


@function(f"map:find($items, $key {_ATOMS})")
def _find(scope: Scope, value: Sequences, key: Sequences) -> Column:
    found = _found_within(value, key.required())
    return _joined(found, ARRAY) if len(found.items) else _no_arrays(scope.size)


def _found_within(value: Sequences, keys: Column) -> Sequences:
    """Each value of the iteration's key, as an array of one member: a map's own, then deeper."""
    parts = []
    for at, part in pieces_of(value.items):
        if isinstance(part, Containers) and len(part):
            own_keys = keys.take(value.iterations.take(at))
            owners, members = members_of(part)
            deeper = _found_within(members, own_keys.take(owners))
            if part.type == MAP:
                entries = find_entries(part, own_keys)
                here = Containers(singles(entries.items), None, part.values)
                parts.append((at, entries.with_items(here)))
            parts.append((at, deeper.collect(owners, len(part))))
    if not parts:
        return empties(value.size)
    return merged(parts, len(value.items)).collect(value.iterations, value.size)


def _no_arrays(size: int) -> Containers:
    return Containers(empties(size), None, empties(0))


def _spliced(arrays: Containers, firsts: Ints, stops: Ints, member: Sequences) -> Containers:
    """With `member` in the place of the members from index `firsts` to before `stops`."""
    entries, size = arrays.entries, len(arrays)
    parts = [
        arrays.with_entries(entries.window(0, firsts)),
        arrays_from(np.arange(size), member, size),
        arrays.with_entries(entries.window(stops, entries.counts)),
    ]
    kept = [singles(part) for part in parts if len(part.entry_numbers)]
    return _joined(chain(kept, size), ARRAY)


def _indices(position: Sequences, bounds: Ints) -> Ints:
    """From zero, and below the bounds."""
    indices = integers_of(position.required()) - 1
    check_positions((indices < 0) | (indices >= bounds))
    return indices


@_on_one(f"array:put($array, $position {_ATOMS}, $member)")
def _replace(scope: Scope, arrays: Containers, position: Sequences, member: Sequences) -> Column:
    indices = _indices(position, arrays.sizes)
    return _spliced(arrays, indices, indices + 1, member)


@_on_one(f"array:insert-before($array, $position {_ATOMS}, $member)")
def _insert(scope: Scope, arrays: Containers, position: Sequences, member: Sequences) -> Column:
    indices = _indices(position, arrays.sizes + 1)
    return _spliced(arrays, indices, indices, member)


@_on_one("array:append($array, $member)")
def _append(scope: Scope, arrays: Containers, member: Sequences) -> Column:
    return _spliced(arrays, arrays.sizes, arrays.sizes, member)


@_on_one(f"array:subarray($array, $start {_ATOMS}, $length {_ATOMS} := ())")
def _subarray(
    scope: Scope, arrays: Containers, start: Sequences, length: Sequences | None = None
) -> Column:
    firsts, stops = _indices(start, arrays.sizes + 1), arrays.sizes
    if length is not None:
        lengths = integers_of(length.required())
        if (lengths < 0).any():
            raise Failed("a negative length", "FOAY0002", items=lengths < 0)
        check_positions(lengths > stops - firsts)
        stops = firsts + lengths
    return _window(arrays, firsts, stops)


def _window(arrays: Containers, firsts: Ints, stops: Ints) -> Containers:
    return arrays.with_entries(arrays.entries.window(firsts, stops))


@_on_one("array:head($array)")
def _head(scope: Scope, arrays: Containers) -> Sequences:
    check_positions(arrays.sizes == 0)
    return values_at(arrays, arrays.entries.keep(run_starts(arrays.entries.iterations)))


@_on_one("array:tail($array)")
def _tail(scope: Scope, arrays: Containers) -> Column:
    check_positions(arrays.sizes == 0)
    return _window(arrays, np.ones(len(arrays), np.int64), arrays.sizes)


@_on_one("array:reverse($array)")
def _reverse(scope: Scope, arrays: Containers) -> Column:
    entries = arrays.entries
    order = entries.offsets.take(entries.iterations + 1) - entries.positions()
    return arrays.with_entries(entries.pick(order))


@_on_one("array:sort($array)")
def _sort(scope: Scope, arrays: Containers) -> Column:
    owners, members = members_of(arrays)
    is_plain = not types_of(members.items) & {MAP, ARRAY, FUNCTION}
    if not is_plain or not (atoms := atomize(members, scope.run.forest)).is_single:
        raise Declined("a sort of members that are not single values")
    ranks = np.where(keys.is_nan(atoms.items), 0, keys.ranks(atoms.items)[0] + 1)
    order = stable_order(ranks)
    return arrays.with_entries(arrays.entries.pick(order.take(stable_order(owners.take(order)))))


@function("array:join($arrays)")
def _join(scope: Scope, value: Sequences) -> Column:
    return _joined(value, ARRAY) if len(value.items) else _no_arrays(scope.size)


function("array:flatten($items)")(lambda scope, value: flattened(value))

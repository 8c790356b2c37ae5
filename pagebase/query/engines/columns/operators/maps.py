"""Maps with string keys, arrays, and the lookup operator."""

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.evaluator import (
    evaluate,
    evaluate_atoms,
    evaluate_shared,
    evaluates,
)
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import atomize, text_of
from pagebase.query.engines.columns.values.column import (
    INTEGER,
    STRING,
    TEXTUAL,
    Column,
    Scalars,
    types_of,
)
from pagebase.query.engines.columns.values.comparing import compare, join_keys
from pagebase.query.engines.columns.values.containers import ARRAY, MAP, Containers
from pagebase.query.engines.columns.values.keys import first_appearances
from pagebase.query.engines.columns.values.sequences import (
    Sequences,
    chain,
    empties,
    singles,
    stack,
)
from pagebase.query.language.syntax import tree


def _entries_by_position(count: int, size: int) -> Sequences:
    """For values that were stacked expression by expression: each iteration's entry numbers."""
    numbers = (np.arange(size)[:, None] + np.arange(count) * size).ravel()
    return Sequences(size, np.repeat(np.arange(size), count), Scalars(numbers, INTEGER))


def maps_of(keys: list[Sequences], values: list[Sequences], scope: Scope) -> Sequences:
    atoms = [atomize(key, scope.run.forest) for key in keys]
    if any(types_of(key.required()) != {STRING} for key in atoms):
        raise Declined("a map with other keys than strings")
    entries = _entries_by_position(len(keys), scope.size)
    key_texts = text_of(stack(atoms).items)
    maps = Containers(entries, key_texts, stack(values))
    constants = {text_of(key.items).constant for key in atoms} - {None}
    if len(constants) < len(keys) and len(first_of_each_key(maps)) < len(entries.items):
        raise Failed("a map with one key twice")
    return singles(maps)


def first_of_each_key(maps: Containers) -> Ints:
    """The places, among all the maps' entries, of those whose key is new in their map."""
    assert maps.keys is not None
    codes, distinct = maps.keys.take(maps.entry_numbers).distinct()
    return first_appearances(maps.entries.iterations * len(distinct) + codes)[1]


@evaluates(tree.MapConstructor)
def _map(expr: tree.MapConstructor, scope: Scope) -> Sequences:
    keys = [evaluate(entry.key, scope) for entry in expr.entries]
    return maps_of(keys, [evaluate(entry.value, scope) for entry in expr.entries], scope)


@evaluates(tree.ArrayConstructor)
def _array(expr: tree.ArrayConstructor, scope: Scope) -> Sequences:
    members = [evaluate(member, scope) for member in expr.members]
    if not expr.curly:
        return singles(
            Containers(_entries_by_position(len(members), scope.size), None, stack(members))
        )
    content = chain(members, scope.size)
    return singles(Containers(content.numbered(), None, singles(content.items)))


def containers_of(items: Column, *types: str) -> Containers:
    if not isinstance(items, Containers) or items.type not in types:
        raise Declined("a lookup in these values")
    return items


def find_entries(containers: Containers, keys: Column) -> Sequences:
    """For each container: the number of the entry, if any, that has the aligned key."""
    entries = containers.entries
    if containers.keys is None:
        if not isinstance(keys, Scalars) or keys.type != INTEGER:
            raise Declined("an array lookup by other values than integers")
        if ((keys.values < 1) | (keys.values > entries.counts)).any():
            raise Failed("a position outside the array")
        return entries.window(keys.values - 1, keys.values)
    if not types_of(keys) <= TEXTUAL:
        raise Declined("a map lookup by other values than strings")
    own_keys = containers.keys.take(containers.entry_numbers)
    return entries.keep(compare("eq", own_keys, keys.take(entries.iterations)))


def find_in_shared(maps: Containers, places: Ints, keys: Column) -> Sequences:
    """The same for key i in map `places[i]`, without a copy of a large map for every key."""
    if (
        maps.keys is None
        or not types_of(keys) <= TEXTUAL
        or len(maps.entry_numbers) < 8 * len(maps)
    ):
        return find_entries(maps.take(places), keys)
    own, wanted = join_keys(
        maps.keys.take(maps.entry_numbers), maps.entries.iterations, keys, places
    )
    order = own.argsort()
    nearest = order.take(own.searchsorted(wanted, sorter=order), mode="clip")
    found = np.flatnonzero(own[nearest] == wanted)
    return Sequences(len(keys), found, maps.entries.items.take(nearest[found]))


def values_at(containers: Containers, entries: Sequences) -> Sequences:
    numbers = Containers(entries, None, containers.values).entry_numbers
    return containers.values.gather(numbers).collect(entries.iterations, entries.size)


@evaluates(tree.Lookup)
def _lookup(expr: tree.Lookup, scope: Scope) -> Sequences:
    base, places = evaluate_shared(expr.base, scope)
    if not len(base.items):
        return empties(scope.size)
    containers = containers_of(base.items, MAP, ARRAY)
    chosen = base.numbered() if places is None else base.numbered().gather(places)
    assert isinstance(chosen.items, Scalars)
    if expr.key is None:
        entries = containers.entries.gather(chosen.items.values)
        return values_at(containers, entries).collect(chosen.iterations, scope.size)
    keys = evaluate_atoms(expr.key, scope).gather(chosen.iterations)
    if not len(keys.items):
        return empties(scope.size)
    entries = find_in_shared(containers, chosen.items.values.take(keys.iterations), keys.items)
    return values_at(containers, entries).collect(
        chosen.iterations.take(keys.iterations), scope.size
    )

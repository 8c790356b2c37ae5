"""Constructors of maps and arrays, and the lookup operator."""

import numpy as np

from pagebase.arrays import Ints, Mask, stable_order
from pagebase.query.engines.columns.declined import Declined, Failed, failing_at, failing_in
from pagebase.query.engines.columns.evaluator import evaluate, evaluate_atoms, evaluates
from pagebase.query.engines.columns.operators.arithmetic import integers_of
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import atomize
from pagebase.query.engines.columns.values.column import (
    INTEGER,
    TEXTUAL,
    Column,
    Mixed,
    Scalars,
    Strings,
    concatenate,
    mask_types,
    pieces_of,
)
from pagebase.query.engines.columns.values.comparing import compare
from pagebase.query.engines.columns.values.containers import ARRAY, MAP, Containers, numbers_in
from pagebase.query.engines.columns.values.entries import (
    contents_of,
    keys_of,
    maps_from,
    members_of,
    merged,
)
from pagebase.query.engines.columns.values.keys import first_appearances, map_key_codes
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
    atoms = [atomize(key, scope.run.forest).required() for key in keys]
    entries = _entries_by_position(len(keys), scope.size)
    maps = Containers(entries, concatenate(atoms), stack(values))
    constants = {_constant_text(key) for key in atoms} - {None}
    if len(keys) > max(len(constants), 1):
        with failing_in(maps.entries):
            maps = without_duplicates(maps, "reject", "XQDY0137")
    return singles(maps)


def _constant_text(keys: Column) -> str | None:
    return keys.constant if isinstance(keys, Strings) and keys.type in TEXTUAL else None


def without_duplicates(maps: Containers, policy: str, code: str = "FOJS0003") -> Containers:
    """As `map:merge` has it. A key stays where it first is. A failure marks entries."""
    keys, entries = keys_of(maps), maps.entries
    codes, bound = map_key_codes(keys)
    groups, firsts = first_appearances(entries.iterations * bound + codes)
    if len(firsts) == len(groups):
        return maps
    if policy == "reject":
        repeats = firsts.take(groups) != np.arange(len(groups))
        raise Failed("a map with one key twice", code, items=repeats)
    if isinstance(keys, Mixed) and (keys.tags != keys.tags.take(firsts.take(groups))).any():
        raise Declined("one key of a map in two types")
    if policy == "combine":
        order = stable_order(groups)
        values = members_of(maps)[1].gather(order).collect(groups.take(order), len(firsts))
        return maps_from(entries.iterations.take(firsts), keys.take(firsts), values, len(maps))
    if policy == "use-last":
        firsts[groups] = np.arange(len(groups))  # The last assignment stands.
    return maps.with_entries(entries.pick(firsts))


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
        wrong = mask_types(items, lambda part: part.type not in types)
        raise Failed(f"another value where a {types[0]} is needed", "XPTY0004", items=wrong)
    return items


def check_positions(is_outside: Mask) -> None:
    if is_outside.any():
        raise Failed("a position outside the array", "FOAY0001", items=is_outside)


def find_entries(containers: Containers, keys: Column) -> Sequences:
    """For each container: the number of the entry, if any, that has the aligned key."""
    if not len(keys):
        return empties(0)
    if containers.keys is None:
        return _find_members(containers, keys)
    maps, places = containers.distinct()
    entries, own_keys = maps.entries, keys_of(maps)
    if not len(own_keys):
        return empties(len(keys))
    if (text := _constant_text(keys)) is not None and own_keys.type in TEXTUAL:
        is_wanted = compare("eq", own_keys, Strings.repeated(text, len(own_keys)))
        return entries.keep(is_wanted).gather(places)
    codes, bound = map_key_codes(concatenate([own_keys, keys]))
    own = entries.iterations * bound + codes[: len(own_keys)]
    # Each entry has a key of its own, so the entries are numbered first.
    matches = first_appearances(np.concatenate([own, places * bound + codes[len(own) :]]))[0]
    found = np.flatnonzero(matches[len(own) :] < len(own))
    return Sequences(len(keys), found, entries.items.take(matches[len(own) + found]))


def _find_members(arrays: Containers, keys: Column) -> Sequences:
    positions = integers_of(keys)
    check_positions((positions < 1) | (positions > arrays.sizes))
    table = arrays.table
    return singles(table.items.take(table.offsets.take(arrays.rows) + positions - 1))


def values_at(containers: Containers, entries: Sequences) -> Sequences:
    return containers.values.gather(numbers_in(entries)).collect(entries.iterations, entries.size)


def look_up(containers: Column, places: Ints, keys: Column) -> Sequences:
    """For each key i: its value in the map or array `containers[places[i]]`, by a hash join."""
    if not len(keys):
        return empties(0)
    parts = []
    for at, part in pieces_of(containers.take(places)):
        with failing_at(at, len(keys)):
            part = _looked_into(part)
            own_keys = keys if len(at) == len(keys) else keys.take(at)
            parts.append((at, values_at(part, find_entries(part, own_keys))))
    return merged(parts, len(keys))


def _looked_into(items: Column) -> Containers:
    if not isinstance(items, Containers | Strings | Scalars):
        raise Failed("a lookup in a node or a function")
    return containers_of(items, MAP, ARRAY)


@evaluates(tree.Lookup)
def _lookup(expr: tree.Lookup, scope: Scope) -> Sequences:
    base = evaluate(expr.base, scope)
    if not len(base.items):
        return empties(scope.size)
    if expr.key is None:
        parts = []
        for at, part in pieces_of(base.items):
            with failing_in(base), failing_at(at, len(base.items)):
                parts.append((at, contents_of(_looked_into(part))))
        return merged(parts, len(base.items)).collect(base.iterations, scope.size)
    keys = evaluate_atoms(expr.key, scope)
    keys = keys if base.is_single else keys.gather(base.iterations)
    if not len(keys.items):
        return empties(scope.size)
    with failing_in(base), failing_at(keys.iterations, len(base.items)):
        values = look_up(base.items, keys.iterations, keys.items)
    return values.collect(base.iterations.take(keys.iterations), scope.size)

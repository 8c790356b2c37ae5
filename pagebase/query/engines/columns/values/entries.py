"""Takes maps and arrays apart, and puts them together. An array's members are its entries."""

import numpy as np

from pagebase.arrays import Ints, stable_order
from pagebase.query.engines.columns.values.column import Column, Mixed, mask_types, types_of
from pagebase.query.engines.columns.values.containers import ARRAY, Containers, numbered
from pagebase.query.engines.columns.values.sequences import Sequences, singles, stack


def members_of(containers: Containers) -> tuple[Ints, Sequences]:
    """For each entry in turn: the index of its container, and its value."""
    return containers.entries.iterations, containers.values.gather(containers.entry_numbers)


def keys_of(maps: Containers) -> Column:
    """Aligned with `members_of`."""
    assert maps.keys is not None
    return maps.keys.take(maps.entry_numbers)


def arrays_from(owners: Ints, values: Sequences, size: int) -> Containers:
    """The inverse of `members_of`. `owners` is sorted."""
    return Containers(numbered(owners, size), None, values)


def maps_from(owners: Ints, keys: Column, values: Sequences, size: int) -> Containers:
    """The same for maps. No key may be twice in one."""
    return Containers(numbered(owners, size), keys, values)


def contents_of(containers: Containers) -> Sequences:
    """For each container: all its values, end to end."""
    owners, values = members_of(containers)
    return values.collect(owners, len(containers))


def merged(parts: list[tuple[Ints, Sequences]], size: int) -> Sequences:
    """Each part has sequences for some of `size` iterations, and says for which."""
    places = np.concatenate([places for places, _ in parts])
    values = stack([values for _, values in parts])
    if len(parts) > 1:
        order = stable_order(places)
        places, values = places.take(order), values.gather(order)
    return values.collect(places, size)


def flattened(value: Sequences) -> Sequences:
    """With each array replaced by its members, at any depth."""
    while ARRAY in types_of(value.items):
        is_array = mask_types(value.items, lambda part: part.type == ARRAY)
        places = np.flatnonzero(is_array)
        arrays = value.items.take(places)
        assert isinstance(arrays, Containers)
        opened = contents_of(arrays)
        if isinstance(value.items, Mixed):
            others = np.flatnonzero(~is_array)
            parts = [(places, opened), (others, singles(value.items.take(others)))]
            opened = merged(parts, len(is_array))
        value = opened.collect(value.iterations, value.size)
    return value

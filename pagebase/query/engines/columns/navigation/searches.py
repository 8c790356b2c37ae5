"""Finds values in slices, with no look at each item of each slice."""

import numpy as np

from pagebase.arrays import NO_INTS, Ints, run_starts, sorted_distinct
from pagebase.query.engines.columns.declined import Failed
from pagebase.query.engines.columns.navigation.slices import Slices
from pagebase.query.engines.columns.values import casts, keys
from pagebase.query.engines.columns.values.column import (
    AS_WRITTEN,
    DOUBLE,
    INTEGER,
    NUMERIC,
    Column,
    Scalars,
    Strings,
    concatenate,
    types_of,
)
from pagebase.query.engines.columns.values.comparing import are_joinable
from pagebase.query.engines.columns.values.sequences import Sequences, chain


def equality_codes(own: Column, probes: Column, *, general: bool) -> tuple[Ints, Ints] | None:
    """Codes that are equal where `=`, or else `eq`, holds. None if no codes can say that."""
    if not len(probes):
        return np.zeros(len(own), np.int64), NO_INTS
    if general and (types_of(own) <= NUMERIC or types_of(probes) <= NUMERIC):
        own, probes = casts.untyped_as(own, DOUBLE), casts.untyped_as(probes, DOUBLE)
    if not are_joinable(own, probes):
        return None
    codes = keys.equality_codes(concatenate([own, probes]))[0]
    return codes[: len(own)], codes[len(own) :]


def equal_to(slices: Slices, owners: Ints, codes: tuple[Ints, Ints], probes: Ints) -> Slices:
    """For each probe, the indices of the items of its slice that have its code.

    `owners` is the item that each of the first codes belongs to, and `probes` is the slice that
    each of the second belongs to.
    """
    bits = len(slices.items).bit_length()
    entries, wanted = sorted_distinct(codes[0] << bits | owners), codes[1] << bits
    starts, stops = (
        entries.searchsorted(wanted | bounds.take(probes))
        for bounds in (slices.starts, slices.stops)
    )
    return Slices(Scalars(entries & ((1 << bits) - 1), INTEGER), starts, stops)


def equal_items(
    slices: Slices, owners: Ints, codes: tuple[Ints, Ints], probes: Sequences
) -> Slices:
    """Of each slice, the items that have a code of one of its iteration's probes."""
    found = equal_to(slices, owners, codes, probes.iterations)
    if probes.has_several:
        each, count = found.listed(), len(slices.items)
        pairs = np.sort(probes.iterations.take(each.iterations) * count + indices_in(each.items))
        iterations, indices = np.divmod(pairs[run_starts(pairs)], max(count, 1))
        return Slices.of(Sequences(probes.size, iterations, slices.items.take(indices)))
    return found.with_items(slices.items.take(indices_in(found.items))).spread(probes)


def indices_in(items: Column) -> Ints:
    assert isinstance(items, Scalars)
    return items.values


def both_extremes(slices: Slices, probes: Column) -> Sequences | None:
    """If `<`, `>` or `!=` holds between a probe and any item, it does for one of these two."""
    if types_of(probes) <= NUMERIC:
        try:
            slices = slices.with_items(casts.untyped_as(slices.items, DOUBLE))
        except Failed:
            return None
    elif isinstance(slices.items, Strings) and not types_of(probes) <= AS_WRITTEN:
        return None
    least, greatest = (extremes(slices, greatest=each) for each in (False, True))
    return least and greatest and chain([least, greatest], least.size)


def extremes(slices: Slices, *, greatest: bool) -> Sequences | None:
    """The first least or greatest item of each slice. None unless all are text, or all numbers."""
    types = types_of(slices.items)
    if not (types <= AS_WRITTEN or (len(types) == 1 and types <= NUMERIC)):
        return None
    if keys.is_nan(slices.items).any():
        return None
    ranks, bound = keys.ranks(slices.items)
    bits = len(ranks).bit_length()
    least = (bound - ranks if greatest else ranks) << bits | np.arange(len(ranks))
    counts = slices.counts
    found, width = np.zeros(len(counts), np.int64), 1
    # `least` is that of the run of `width` items from each. Two such runs cover a slice.
    while width <= counts.max():
        own = np.flatnonzero((counts >= width) & (counts < 2 * width))
        found[own] = np.minimum(least[slices.starts[own]], least[slices.stops[own] - width])
        least, width = np.minimum(least[:-width], least[width:]), width * 2
    filled = np.flatnonzero(counts)
    return Sequences(len(counts), filled, slices.items.take(found[filled] & ((1 << bits) - 1)))

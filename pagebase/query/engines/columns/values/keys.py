"""Atomic values as integer codes, for grouping, joining and sorting."""

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import NO_INTS, Ints, Mask, sorting_order, to_arrow, to_numpy
from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.atoms import distinct_numbers, text_of
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    DECIMAL,
    DOUBLE,
    FLOAT,
    FLOATING,
    INTEGER,
    NUMERIC,
    QNAME,
    TEXTUAL,
    Column,
    Scalars,
    Strings,
    mask_types,
    parts_of,
    pieces_of,
    types_of,
)
from pagebase.query.engines.columns.values.durations import (
    DAY_TIME,
    DURATIONS,
    YEAR_MONTH,
    durations_of,
)
from pagebase.query.engines.columns.values.moments import MOMENTS, moments_of
from pagebase.query.engines.columns.values.qnames import expanded

_EXACT_BITS = {DOUBLE: 53, FLOAT: 24}
_FAMILIES = TEXTUAL, NUMERIC, DURATIONS
_PARTS_OF_DATES = {"gYear", "gYearMonth", "gMonth", "gMonthDay", "gDay"}


def family_of(type: str) -> frozenset[str]:
    """The types whose values may equal this one's."""
    return next((each for each in _FAMILIES if type in each), frozenset({type}))


def comparable(atoms: Column) -> Strings | Scalars:
    """The values in one type, in which they compare as `eq` and `lt` would have them."""
    types = types_of(atoms)
    if types <= TEXTUAL:
        return text_of(atoms)
    if types <= NUMERIC and len(types) > 1:
        narrowest = FLOAT if FLOAT in types else DOUBLE
        if types & FLOATING and not all(_is_exact(part, narrowest) for part in parts_of(atoms)):
            raise NoKernel("a comparison of doubles with more precise numbers")
        atoms = casts.cast(atoms, casts.widest(types))
    if isinstance(atoms, Scalars):
        return atoms
    if atoms.type in MOMENTS:
        return Scalars(moments_of(atoms).instants, INTEGER)
    if atoms.type in (DAY_TIME, YEAR_MONTH):
        return Scalars(durations_of(atoms).length(atoms.type), INTEGER)
    raise NoKernel(f"a comparison of values of type {' and '.join(sorted(types))}")


def equatable(atoms: Column) -> Strings | Scalars:
    """The same for `eq` alone, which more types have."""
    if len(atoms) and types_of(atoms) <= DURATIONS:
        return text_of(atoms).map(lambda texts: pc.replace_substring(texts, "P0M", "PT0S"))
    if isinstance(atoms, Strings) and atoms.type == QNAME:
        return expanded(atoms)
    if isinstance(atoms, Strings) and atoms.type in _PARTS_OF_DATES:
        if not _have_zones(atoms).any():
            return text_of(atoms)
    return comparable(atoms)


def _have_zones(atoms: Strings) -> Mask:
    return atoms.measure(lambda texts: pc.match_substring_regex(texts, r"(Z|[+-]\d\d:\d\d)$"))


def _is_exact(numbers: Column, floating: str) -> bool:
    assert isinstance(numbers, Scalars)
    if numbers.type == INTEGER:
        return bool(np.abs(numbers.values.astype(np.float64)).max() < 2 ** _EXACT_BITS[floating])
    if numbers.type in FLOATING:
        return True
    is_decimal = numbers.type == DECIMAL
    return is_decimal and floating == DOUBLE and all(float(it) == it for it in numbers.values)


def equality_codes(atoms: Column) -> tuple[Ints, int]:
    """Codes that are equal where the values are, NaN included, and a bound on them."""
    if not len(atoms):
        return NO_INTS, 0
    if len(set(map(family_of, types_of(atoms)))) > 1:
        return _codes_by_family(atoms)
    values = equatable(atoms)
    if isinstance(values, Strings):
        codes, texts = values.distinct()
        return codes, len(texts)
    return ranks(values)


def map_key_codes(atoms: Column) -> tuple[Ints, int]:
    """The same for the keys of maps, where a time with a zone is never one without."""
    codes, bound = equality_codes(atoms)
    if types_of(atoms) & MOMENTS:
        has_zone = mask_types(atoms, lambda part: part.type in MOMENTS and _have_zones(part))
        return codes * 2 + has_zone, bound * 2
    return codes, bound


def _codes_by_family(atoms: Column) -> tuple[Ints, int]:
    families: dict[object, list[Ints]] = {}
    for places, part in pieces_of(atoms):
        families.setdefault(family_of(part.type), []).append(places)
    codes, bound = np.empty(len(atoms), np.int64), 0
    for members in families.values():
        places = np.concatenate(members)
        own_codes, own_bound = equality_codes(atoms.take(places))
        codes[places], bound = own_codes + bound, bound + own_bound
    return codes, bound


def ranks(atoms: Column) -> tuple[Ints, int]:
    """Codes that sort as the values do, NaN last, and a bound on them."""
    if not len(atoms):
        return NO_INTS, 0
    values = comparable(atoms)
    if isinstance(values, Strings):
        codes, texts = values.distinct()
        by_code = np.empty(len(texts), np.int64)
        by_code[sorting_order(texts)] = np.arange(len(texts))
        return by_code.take(codes), len(texts)
    if values.type in (INTEGER, BOOLEAN):
        low, high = int(values.values.min()), int(values.values.max())
        if high - low <= 4 * len(values):
            return values.values.astype(np.int64) - low, high - low + 1
    if values.type == DECIMAL:
        fewer, places = distinct_numbers(values.values)
        distinct, codes = np.unique(fewer, return_inverse=True)
        return codes.take(places), len(distinct)
    distinct, codes = np.unique(values.values, return_inverse=True)
    return codes, len(distinct)


def is_nan(atoms: Column) -> Mask:
    return mask_types(atoms, lambda part: part.type in FLOATING and np.isnan(part.values))


def first_appearances(keys: Ints) -> tuple[Ints, Ints]:
    """Numbers the distinct keys as they first appear: each key's number, and each one's place."""
    if len(keys) and (bound := int(keys.max()) + 1) <= 2 * len(keys):
        places = np.full(bound, len(keys))
        places[keys[::-1]] = np.arange(len(keys) - 1, -1, -1)  # The last assignment stands.
        firsts = np.sort(places[places < len(keys)])
        places[keys.take(firsts)] = np.arange(len(firsts))
        return places.take(keys), firsts
    numbers = to_numpy(pc.dictionary_encode(to_arrow(keys)).indices).astype(np.int64)
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = numbers[1:] > np.maximum.accumulate(numbers)[:-1]
    return numbers, np.flatnonzero(is_first)

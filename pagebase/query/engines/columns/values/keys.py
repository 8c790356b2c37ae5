"""Atomic values as integer codes, for grouping, joining and sorting."""

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import NO_INTS, Ints, Mask, sorting_order, to_arrow, to_numpy
from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    DECIMAL,
    DOUBLE,
    INTEGER,
    NUMERIC,
    TEXTUAL,
    Column,
    Scalars,
    Strings,
    mask_types,
    parts_of,
    pieces_of,
    types_of,
)

_EXACT_IN_DOUBLE = 2**53
# Dates with no time zone, and times in UTC, compare as their text does.
_ORDERED_AS_TEXT = {"date": r"^\d{4}-\d\d-\d\d$", "dateTime": r"^\d{4}-.*Z$"}


def comparable(atoms: Column) -> Strings | Scalars:
    """The values in one type, in which they compare as `eq` and `lt` would have them."""
    types = types_of(atoms)
    if types <= TEXTUAL:
        return text_of(atoms)
    if types <= NUMERIC and len(types) > 1:
        if DOUBLE in types and not all(map(_is_exact_as_double, parts_of(atoms))):
            raise NoKernel("a comparison of doubles with more precise numbers")
        atoms = casts.cast(atoms, DOUBLE if DOUBLE in types else DECIMAL)
    if isinstance(atoms, Scalars):
        return atoms
    if isinstance(atoms, Strings) and (form := _ORDERED_AS_TEXT.get(atoms.type)):
        if atoms.measure(lambda texts: pc.match_substring_regex(texts, form)).all():
            return atoms.map(lambda texts: pc.ascii_rtrim(texts, "Z"))
    raise NoKernel(f"a comparison of values of type {' and '.join(sorted(types))}")


def _is_exact_as_double(numbers: Column) -> bool:
    assert isinstance(numbers, Scalars)
    if numbers.type == INTEGER:
        return bool(np.abs(numbers.values).max() < _EXACT_IN_DOUBLE)
    return numbers.type == DOUBLE or all(float(each) == each for each in numbers.values)


def equality_codes(atoms: Column) -> tuple[Ints, int]:
    """Codes that are equal where the values are, NaN included, and a bound on them."""
    if not len(atoms):
        return NO_INTS, 0
    types = types_of(atoms)
    if len(types) > 1 and not (types <= TEXTUAL or types <= NUMERIC):
        return _codes_by_family(atoms)
    values = comparable(atoms)
    if isinstance(values, Strings):
        codes, texts = values.distinct()
        return codes, len(texts)
    return ranks(values)


def _codes_by_family(atoms: Column) -> tuple[Ints, int]:
    families: dict[object, list[Ints]] = {}
    for places, part in pieces_of(atoms):
        family = next((each for each in (TEXTUAL, NUMERIC) if part.type in each), part.type)
        families.setdefault(family, []).append(places)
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
    distinct, codes = np.unique(values.values, return_inverse=True)
    return codes, len(distinct)


def is_nan(atoms: Column) -> Mask:
    return mask_types(atoms, lambda part: part.type == DOUBLE and np.isnan(part.values))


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

"""Casts between atomic types."""

from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pagebase import compute as pc
from pagebase.arrays import Mask, Texts, to_arrow, to_numpy
from pagebase.query.engines.columns.declined import Declined, Failed, NoKernel
from pagebase.query.engines.columns.plan.types import SUBTYPES, lineage
from pagebase.query.engines.columns.values import durations, moments, qnames, subtypes
from pagebase.query.engines.columns.values.atoms import distinct_numbers, each_distinct, text_of
from pagebase.query.engines.columns.values.column import (
    AS_WRITTEN,
    BIG_INTEGER,
    BOOLEAN,
    DECIMAL,
    DOUBLE,
    FLOAT,
    FLOATING,
    INTEGER,
    NUMERIC,
    QNAME,
    STRING,
    UNTYPED,
    URI,
    Column,
    Scalars,
    Strings,
    assemble,
    map_types,
    mask_types,
    types_of,
)
from pagebase.query.engines.columns.values.durations import DURATION, DURATIONS
from pagebase.query.engines.columns.values.moments import DATE, DATE_TIME, MOMENTS, TIME
from pagebase.query.engines.columns.values.texts import concatenated, normalize_space

_DECIMAL_FORM = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)"
_FORMS = {
    INTEGER: r"^[+-]?[0-9]+$",
    DECIMAL: f"^{_DECIMAL_FORM}$",
    **dict.fromkeys(FLOATING, rf"^({_DECIMAL_FORM}([eE][+-]?[0-9]+)?|[+-]?INF|NaN)$"),
    BOOLEAN: r"^(true|false|1|0)$",
}
_INVALID = {INTEGER: 0, DECIMAL: Decimal(0), DOUBLE: np.nan, FLOAT: np.nan, BOOLEAN: False}
_DTYPES = {
    INTEGER: np.int64,
    DECIMAL: object,
    DOUBLE: np.float64,
    FLOAT: np.float32,
    BOOLEAN: np.bool_,
}
# What each of these types keeps of a date: a prefix, and a slice of its text.
_PARTS_OF_DATES = {
    "gYear": ("", 0, 4),
    "gYearMonth": ("", 0, 7),
    "gMonth": ("-", 4, 7),
    "gMonthDay": ("-", 4, 10),
    "gDay": ("--", 7, 10),
}


def scalars_from(values: list[Any], type: str) -> Column:
    try:
        return Scalars(np.array(values, _DTYPES[type]), type)
    except OverflowError:
        integers = np.array(list(map(int, values)), object)
    is_small = (integers >= -(2**63)) & (integers < 2**63)
    small = Scalars(integers[is_small].astype(np.int64), INTEGER)
    big = Scalars(integers[~is_small], BIG_INTEGER)
    return assemble([(np.flatnonzero(is_small), small), (np.flatnonzero(~is_small), big)])


def cast(atoms: Column, target: str) -> Column:
    def of_one_type(part: Column) -> Column:
        values, is_valid = attempt(part, target)
        if not is_valid.all():
            raise _failure(part, target, ~is_valid)
        return values

    return map_types(atoms, of_one_type)


def _failure(atoms: Column, target: str, failing: Mask) -> Failed:
    code: str | None = "FORG0001"
    if isinstance(atoms, Scalars) and atoms.type in FLOATING and STRING not in lineage(target):
        if not (is_finite := np.isfinite(atoms.values)).all():
            code, failing = "FOCA0002", ~is_finite
    elif isinstance(atoms, Strings) and target in MOMENTS | DURATIONS:
        # Saxon may meet an overflow, which has its own code, before it meets the fault.
        start = r"^\s*[+-]?" if target in MOMENTS else r"^\s*-?P.*"
        is_huge = atoms.measure(lambda texts: pc.match_substring_regex(texts, start + r"\d{10}"))
        if target != TIME and (is_huge & failing).any():
            raise NoKernel("the error of so large a number")
    return Failed(f"a value that is not a valid xs:{target}", code, items=failing)


def castable(atoms: Column, target: str) -> Mask:
    def of_one_type(part: Column) -> Mask:
        if target in _FORMS and isinstance(part, Strings) and part.type in AS_WRITTEN:
            return part.measure(lambda texts: _has_form(pc.ascii_trim_whitespace(texts), target))
        return attempt(part, target)[1]

    return mask_types(atoms, of_one_type)


def attempt(atoms: Column, target: str) -> tuple[Column, Mask]:
    """Casts values of one type, and says which casts worked. A failed double is NaN."""
    all_valid = np.ones(len(atoms), np.bool_)
    if target == "numeric":
        return (atoms, all_valid) if atoms.type in NUMERIC else attempt(atoms, DOUBLE)
    if target in SUBTYPES:
        values, is_valid = _attempt(atoms, subtypes.base_of(target), target)
        if BIG_INTEGER in types_of(values):
            raise NoKernel("so large a value of a derived type")
        values, is_within = subtypes.restricted(values, target)
        return values, is_valid & is_within
    return _attempt(atoms, target, target)


def _attempt(atoms: Column, target: str, final: str) -> tuple[Column, Mask]:
    all_valid = np.ones(len(atoms), np.bool_)
    if target in AS_WRITTEN:
        return text_of(atoms).typed(target), all_valid
    if isinstance(atoms, Scalars) and target in _FORMS:
        return _from_scalars(atoms, target)
    if isinstance(atoms, Strings) and atoms.type in AS_WRITTEN:
        compact = atoms.compact()
        values, is_valid = _parse(compact.dictionary, target, final)
        values = values if compact.codes is None else values.take(compact.codes)
        return values, compact.spread(is_valid)
    return atoms if atoms.type == target else _from_calendar(atoms, target), all_valid


def _from_scalars(atoms: Scalars, target: str) -> tuple[Column, Mask]:
    values, is_valid = atoms.values, np.ones(len(atoms), np.bool_)
    if atoms.type == target or (atoms.type, target) == (BIG_INTEGER, INTEGER):
        return Scalars(values, atoms.type), is_valid
    if atoms.type in FLOATING and target == BOOLEAN:
        values = (values != 0) & ~np.isnan(values)
    elif atoms.type in FLOATING and target not in FLOATING:
        values = np.where(is_valid := np.isfinite(values), values, 0)
        if target == INTEGER and np.abs(values).max() >= 2**62:
            return scalars_from(list(map(int, values.tolist())), INTEGER), is_valid
    if target == DECIMAL:
        distinct, codes = distinct_numbers(values)
        return scalars_from(list(map(Decimal, distinct.tolist())), DECIMAL).take(codes), is_valid
    if atoms.type == DECIMAL and target == INTEGER:
        return scalars_from(list(map(int, values)), INTEGER), is_valid
    if (atoms.type, target) == (DECIMAL, FLOAT) or (
        atoms.type == BIG_INTEGER and target in FLOATING
    ):
        return attempt(text_of(atoms), target)
    with np.errstate(over="ignore"):
        numbers: NDArray[Any] = values.astype(_DTYPES[target])
    # A decimal has no negative zero, but Python's does.
    is_from_decimal = atoms.type == DECIMAL and target == DOUBLE
    return Scalars(numbers + 0.0 if is_from_decimal else numbers, target), is_valid


def _from_calendar(atoms: Column, target: str) -> Column:
    if atoms.type in DURATIONS and target in DURATIONS:
        if target == DURATION:
            return durations.parse_durations(text_of(atoms).texts, target)[0]
        return durations.column_of_lengths(durations.durations_of(atoms).length(target), target)
    if atoms.type in (DATE, DATE_TIME):
        found = moments.moments_of(atoms)
        if target in MOMENTS and (atoms.type, target) != (DATE, TIME):
            return moments.column_of_moments(found, target)
        if target in _PARTS_OF_DATES:
            prefix, first, stop = _PARTS_OF_DATES[target]
            kept = text_of(atoms).map(lambda texts: pc.utf8_slice_codeunits(texts, first, stop))
            zones = each_distinct(found.zones, moments.zone_text)
            return concatenated([prefix, kept, zones], len(atoms)).typed(target)
    raise NoKernel(f"a cast from xs:{atoms.type} to xs:{target}")


def _has_form(trimmed: Texts, target: str) -> Mask:
    return to_numpy(pc.match_substring_regex(trimmed, _FORMS[target]))


def _parse(texts: Texts, target: str, final: str) -> tuple[Column, Mask]:
    if target in _FORMS:
        return _parse_scalars(pc.ascii_trim_whitespace(texts), target, final)
    if target in MOMENTS:
        return moments.parse_moments(texts, target)
    if target in DURATIONS:
        return durations.parse_durations(texts, target)
    if target == URI:
        return Strings(normalize_space(texts), None, URI), np.ones(len(texts), np.bool_)
    if target == QNAME:
        # The planner has seen to it that there is no default namespace.
        names, is_valid = subtypes.restricted(Strings(texts), "NCName")
        if not is_valid.all():
            raise Declined("a cast of a prefixed name to xs:QName")
        return qnames.qnames_of(Strings.repeated("", len(texts)), text_of(names)), is_valid
    raise NoKernel(f"a cast to xs:{target}")


def _parse_scalars(trimmed: Texts, target: str, final: str) -> tuple[Column, Mask]:
    is_valid = _has_form(trimmed, target)
    if subtypes.is_within_64_bits(final):
        is_valid = is_valid & ~_exceed_64_bits(trimmed, is_valid)
    valid = pc.ascii_ltrim(pc.filter(trimmed, to_arrow(is_valid)), "+")
    values: NDArray[Any] = np.full(len(trimmed), _INVALID[target], _DTYPES[target])
    if target == DECIMAL:
        values[is_valid] = list(map(Decimal, valid.to_pylist()))
    else:
        try:
            values[is_valid] = to_numpy(pc.cast(valid, pa.from_numpy_dtype(values.dtype)))
        except pa.ArrowInvalid:
            if target != INTEGER:
                raise NoKernel("a number that Arrow does not read") from None
            return cast(_parse_scalars(trimmed, DECIMAL, DECIMAL)[0], INTEGER), is_valid
    return Scalars(values, target), is_valid


def _exceed_64_bits(texts: Texts, is_integer: Mask) -> Mask:
    exceeds = is_integer & (to_numpy(pc.binary_length(texts)) > 18)
    long_ones = pc.filter(texts, to_arrow(exceeds)).to_pylist()
    exceeds[exceeds] = [not -(2**63) <= Decimal(text) < 2**63 for text in long_ones]
    return exceeds


def widest(types: set[str]) -> str:
    """The numeric type that the others are promoted to."""
    if types == {INTEGER}:
        return INTEGER
    return DOUBLE if DOUBLE in types else FLOAT if FLOAT in types else DECIMAL


def promoted(left: Column, right: Column) -> tuple[Scalars, Scalars]:
    """Two columns of numbers, each of one type, in the wider of the two."""
    if left.type != right.type:
        target = widest({left.type, right.type})
        left, right = cast(left, target), cast(right, target)
    assert isinstance(left, Scalars) and isinstance(right, Scalars)
    return left, right


def untyped_as(atoms: Column, target: str) -> Column:
    return map_types(atoms, lambda part: cast(part, target) if part.type == UNTYPED else part)

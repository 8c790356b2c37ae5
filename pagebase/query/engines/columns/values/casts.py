"""Casts between the common atomic types."""

from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pagebase import compute as pc
from pagebase.arrays import Mask, Texts, to_arrow, to_numpy
from pagebase.query.engines.columns.declined import Failed, NoKernel
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    DECIMAL,
    DOUBLE,
    INTEGER,
    STRING,
    UNTYPED,
    Column,
    Scalars,
    Strings,
    map_types,
    mask_types,
)

_DECIMAL_FORM = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)"
_FORMS = {
    INTEGER: r"^[+-]?[0-9]+$",
    DECIMAL: f"^{_DECIMAL_FORM}$",
    DOUBLE: rf"^({_DECIMAL_FORM}([eE][+-]?[0-9]+)?|[+-]?INF|NaN)$",
    BOOLEAN: r"^(true|false|1|0)$",
}
_INVALID = {INTEGER: 0, DECIMAL: Decimal(0), DOUBLE: np.nan, BOOLEAN: False}
_DTYPES = {INTEGER: np.int64, DECIMAL: object, DOUBLE: np.float64, BOOLEAN: np.bool_}


def scalars_from(values: list[object], type: str) -> Scalars:
    try:
        return Scalars(np.array(values, _DTYPES[type]), type)
    except OverflowError:
        raise NoKernel("an integer of more than 64 bits") from None


def cast(atoms: Column, target: str) -> Column:
    def of_one_type(part: Column) -> Column:
        values, is_valid = attempt(part, target)
        if not is_valid.all():
            raise Failed(f"a value that is not a valid xs:{target}")
        return values

    return map_types(atoms, of_one_type)


def castable(atoms: Column, target: str) -> Mask:
    return mask_types(atoms, lambda part: attempt(part, target)[1])


def attempt(atoms: Column, target: str) -> tuple[Column, Mask]:
    """Casts values of one type, and says which casts worked. A failed double is NaN."""
    all_valid = np.ones(len(atoms), np.bool_)
    if atoms.type == target:
        return atoms, all_valid
    if target in (STRING, UNTYPED):
        return text_of(atoms).typed(target), all_valid
    if target in _FORMS and isinstance(atoms, Strings) and atoms.type in (STRING, UNTYPED):
        compact = atoms.compact()
        values, is_valid = _parse(compact.dictionary, target)
        return Scalars(compact.spread(values), target), compact.spread(is_valid)
    if target in _FORMS and isinstance(atoms, Scalars):
        if atoms.type == DOUBLE:
            return _from_double(atoms.values, target)
        if target == DECIMAL:
            return scalars_from(list(map(Decimal, atoms.values.tolist())), DECIMAL), all_valid
        if atoms.type == DECIMAL and target == INTEGER:
            return scalars_from(list(map(int, atoms.values)), INTEGER), all_valid
        numbers: NDArray[Any] = atoms.values.astype(_DTYPES[target])
        # A decimal has no negative zero, but Python's does.
        return Scalars(numbers + 0.0 if target == DOUBLE else numbers, target), all_valid
    raise NoKernel(f"a cast from xs:{atoms.type} to xs:{target}")


def _from_double(values: NDArray[np.float64], target: str) -> tuple[Column, Mask]:
    if target == BOOLEAN:
        return Scalars((values != 0) & ~np.isnan(values), BOOLEAN), np.ones(len(values), np.bool_)
    is_valid = np.isfinite(values)
    values = np.where(is_valid, values, 0)
    if target == DECIMAL or np.abs(values).max() >= 2**62:
        raise NoKernel(f"a cast from xs:double to xs:{target}")
    return Scalars(values.astype(np.int64), INTEGER), is_valid


def _parse(texts: Texts, target: str) -> tuple[NDArray[np.generic], Mask]:
    trimmed = pc.ascii_trim_whitespace(texts)
    is_valid = to_numpy(pc.match_substring_regex(trimmed, _FORMS[target]))
    valid = pc.ascii_ltrim(pc.filter(trimmed, to_arrow(is_valid)), "+")
    values: NDArray[Any] = np.full(len(texts), _INVALID[target], _DTYPES[target])
    if target == DECIMAL:
        values[is_valid] = list(map(Decimal, valid.to_pylist()))
    else:
        try:
            values[is_valid] = to_numpy(pc.cast(valid, pa.from_numpy_dtype(values.dtype)))
        except pa.ArrowInvalid:
            raise NoKernel("a number of more than 64 bits") from None
    return values, is_valid


def promoted(left: Column, right: Column) -> tuple[Scalars, Scalars]:
    """Two columns of numbers, each of one type, in the wider of the two."""
    widest = next(t for t in (DOUBLE, DECIMAL, INTEGER) if t in (left.type, right.type))
    left, right = cast(left, widest), cast(right, widest)
    assert isinstance(left, Scalars) and isinstance(right, Scalars)
    return left, right


def untyped_as(atoms: Column, target: str) -> Column:
    return map_types(atoms, lambda part: cast(part, target) if part.type == UNTYPED else part)

"""Compares two columns of atomic values."""

import operator

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Ints, Mask, to_numpy
from pagebase.query.engines.columns.declined import Declined, Failed, NoKernel
from pagebase.query.engines.columns.values import casts, keys
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import (
    AS_WRITTEN,
    BOOLEAN,
    DECIMAL,
    DOUBLE,
    INTEGER,
    NUMERIC,
    QNAME,
    STRING,
    TEXTUAL,
    UNTYPED,
    URI,
    Column,
    Scalars,
    Strings,
    concatenate,
    map_type_pairs,
    types_of,
)
from pagebase.query.engines.columns.values.texts import normalize_space

MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_TEXT_KERNELS = {
    "eq": pc.equal,
    "ne": pc.not_equal,
    "lt": pc.less,
    "le": pc.less_equal,
    "gt": pc.greater,
    "ge": pc.greater_equal,
}


def compare(relation: str, left: Column, right: Column, *, general: bool = False) -> Mask:
    """Aligned atomic values, item by item."""
    if not len(left):
        return np.empty(0, np.bool_)

    def of_two_types(left: Column, right: Column) -> Column:
        if general and UNTYPED in (types := {left.type, right.type}) and not types <= TEXTUAL:
            (other,) = types - {UNTYPED}
            if other == QNAME:
                raise Declined("a comparison of a name with untyped text")
            target = DOUBLE if other in NUMERIC else other
            left, right = casts.untyped_as(left, target), casts.untyped_as(right, target)
        elif general and {left.type, right.type} == {UNTYPED, URI}:
            left, right = (text_of(each).map(normalize_space) for each in (left, right))
        return Scalars(_compare_typed(relation, left, right), BOOLEAN)

    result = map_type_pairs(left, right, of_two_types)
    assert isinstance(result, Scalars)
    return result.values


def _compare_typed(relation: str, left: Column, right: Column) -> Mask:
    types = {left.type, right.type}
    if types <= NUMERIC:
        left, right = casts.promoted(left, right)
    elif types == {"hexBinary", "base64Binary"}:
        raise NoKernel("a comparison of binary values")
    elif right.type not in keys.family_of(left.type):
        raise Failed("values that cannot be compared", "XPTY0004", items=np.ones(len(left), bool))
    elif len(types) > 1 and not types <= TEXTUAL and relation not in ("eq", "ne"):
        raise NoKernel("an order of durations of two types")
    prepare = keys.equatable if relation in ("eq", "ne") else keys.comparable
    left, right = prepare(left), prepare(right)
    if isinstance(left, Scalars) and isinstance(right, Scalars):
        return np.asarray(getattr(operator, relation)(left.values, right.values), np.bool_)
    assert isinstance(left, Strings) and isinstance(right, Strings)
    if left.constant is not None:
        left, right, relation = right, left, MIRRORED[relation]
    kernel = _TEXT_KERNELS[relation]
    if right.constant is not None:
        constant = right.dictionary[0]
        return left.measure(lambda texts: kernel(texts, constant))
    return to_numpy(kernel(left.texts, right.texts))


def are_joinable(left: Column, right: Column) -> bool:
    """Whether `=` between these values is the equality of their codes."""
    types = types_of(left) | types_of(right)
    if types <= AS_WRITTEN or types <= {STRING, URI} or types <= {INTEGER, DECIMAL}:
        return True
    if len(set(map(keys.family_of, types))) > 1 or types <= TEXTUAL:
        return False
    both = concatenate([left, right])
    try:
        keys.equatable(both)
    except NoKernel:
        return False
    return not keys.is_nan(both).any()


def join_keys(
    left: Column, left_groups: Ints, right: Column, right_groups: Ints
) -> tuple[Ints, Ints]:
    """Integers that are equal where both the joinable value and the group are."""
    if types_of(left) <= TEXTUAL and types_of(right) <= TEXTUAL:
        left, right = text_of(left), text_of(right)
    codes, bound = keys.equality_codes(concatenate([left, right]))
    return left_groups * bound + codes[: len(left)], right_groups * bound + codes[len(left) :]

"""Atomization, and atomic values as text."""

import math
from collections.abc import Callable
from decimal import ROUND_HALF_DOWN, Decimal, localcontext
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pagebase import compute as pc
from pagebase.arrays import Ints, texts_from, to_arrow
from pagebase.query.engines.columns.declined import Declined, Failed, NoKernel, failing_in
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    FLOAT,
    FUNCTION,
    INTEGER,
    QNAME,
    STRING,
    TEXTUAL,
    UNTYPED,
    Column,
    Nodes,
    Scalars,
    Strings,
    map_types,
    mask_types,
    types_of,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.containers import Containers
from pagebase.query.engines.columns.values.entries import flattened
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.node_values import typed_values
from pagebase.query.engines.columns.values.qnames import lexicals_of
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.rows.items import atomic_text
from pagebase.store.index.nodes import Kind

_LEAST_NORMAL_FLOAT = 2.0**-126
_EMPTY_STRING = Strings(texts_from([""]))
_BOOLEAN_TEXTS = texts_from(["false", "true"])


def atomize(value: Sequences, forest: Forest) -> Sequences:
    if isinstance(value.items, Strings | Scalars):
        return value
    value = flattened(value)
    with failing_in(value):
        return value.with_items(map_types(value.items, lambda part: _typed_values(part, forest)))


def _typed_values(items: Column, forest: Forest) -> Column:
    if isinstance(items, Constructed) and items.kind > Kind.ELEMENT:
        return items.xml.typed(UNTYPED if items.kind in (Kind.TEXT, Kind.ATTRIBUTE) else STRING)
    items = forest.indexed(items)
    if isinstance(items, Containers):
        raise Failed("a map as a value", "FOTY0013", items=np.ones(len(items), np.bool_))
    if items.type == FUNCTION:
        raise Failed("a function as a value", "FOTY0013")
    if not isinstance(items, Nodes):
        return items
    return forest.gather(items.ids, typed_values)


def text_of(atoms: Column) -> Strings:
    """Each atomic value cast to a string."""
    strings = map_types(atoms, _text_of_one_type)
    return strings if isinstance(strings, Strings) else Strings(texts_from(()))


def _text_of_one_type(atoms: Column) -> Strings:
    if isinstance(atoms, Strings):
        return lexicals_of(atoms) if atoms.type == QNAME else atoms.typed(STRING)
    if not isinstance(atoms, Scalars):
        raise Declined(f"the text of a {atoms.type}")
    if atoms.type == BOOLEAN:
        return Strings(_BOOLEAN_TEXTS, atoms.values.astype(np.int64))
    if atoms.type == INTEGER:
        return Strings(pc.cast(to_arrow(atoms.values), pa.large_string()))
    return each_distinct(atoms.values, _float_text if atoms.type == FLOAT else atomic_text)


def _float_text(number: float) -> str:
    """The fewest digits that are less than half a step from it. Of two such, the nearer."""
    if not number or not math.isfinite(number):
        return atomic_text(number)
    if abs(number) < _LEAST_NORMAL_FLOAT:
        raise NoKernel("the text of so small a float")
    with localcontext(prec=200):
        exact, half_step = Decimal(abs(number)), Decimal(2) ** (math.frexp(number)[1] - 25)
        for places in count():
            unit = Decimal(1).scaleb(exact.adjusted() - places)
            nearest = exact.quantize(unit, ROUND_HALF_DOWN)
            if abs(nearest - exact) < half_step:
                break
    return atomic_text(math.copysign(float(nearest), number))


def distinct_numbers(numbers: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """Fewer numbers, and the place of each given one among them. 0 and -0 stay apart.

    Decimals are slow to compare, so they count as the same only if they are one object, as those
    from one text or one calculation are.
    """
    if numbers.dtype == object:
        identities = np.fromiter(map(id, numbers), np.int64, len(numbers))
        _, firsts, codes = np.unique(identities, return_index=True, return_inverse=True)
        return numbers.take(firsts), codes
    bits, codes = np.unique(numbers.view(f"i{numbers.itemsize}"), return_inverse=True)
    return bits.view(numbers.dtype), codes


def each_distinct(numbers: NDArray[Any], write: Callable[[Any], str]) -> Strings:
    """A text for each number, written once for all that are the same."""
    distinct, codes = distinct_numbers(numbers)
    return Strings(texts_from(map(write, distinct.tolist())), codes)


def textual(atoms: Column) -> Strings:
    """Atomic values that must be strings already, or untyped."""
    if not types_of(atoms) <= TEXTUAL:
        wrong = mask_types(atoms, lambda part: part.type not in TEXTUAL)
        raise Failed(
            "a value that is not a string where a string is needed", "XPTY0004", items=wrong
        )
    return text_of(atoms)


def or_empty_string(strings: Sequences) -> Strings:
    filled = strings.filled(_EMPTY_STRING)
    assert isinstance(filled, Strings)
    return filled


def joined(strings: Sequences, separator: str) -> Strings:
    """Each iteration's strings as one."""
    if not strings.has_several:
        return or_empty_string(strings)
    return Strings(texts.join_runs(text_of(strings.items).texts, strings.offsets, separator))

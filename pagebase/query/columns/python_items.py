"""Python values into columns, and columns of atomic values back."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import repeat
from typing import Any

import numpy as np

from pagebase.query.columns.casts import scalars_from
from pagebase.query.columns.column import (
    BOOLEAN,
    DECIMAL,
    DOUBLE,
    INTEGER,
    STRING,
    TEXTUAL,
    Column,
    Scalars,
    Strings,
    assemble,
)
from pagebase.query.columns.declined import Declined
from pagebase.query.columns.item_types import CONCRETE_TYPES
from pagebase.query.columns.sequences import Sequences
from pagebase.query.items import Atomic, Item, Value, atomic_text, members
from pagebase.store.arrays import texts_from

_SCALAR_TYPES = {bool: BOOLEAN, int: INTEGER, float: DOUBLE, Decimal: DECIMAL}


def sequence_from(value: Value) -> Sequences:
    """A variable's value. Saxon has yet to check a typed text, and to put it in canonical form."""
    items = members(value)
    if any(isinstance(item, Atomic) and item.type not in TEXTUAL for item in items):
        raise Declined("a variable of this type")
    return sequences_from([items])


def sequences_from(rows: Sequence[Sequence[Item]]) -> Sequences:
    items: list[Any] = [item for row in rows for item in row]
    places: dict[Any, list[int]] = {}
    for place, item in enumerate(items):
        places.setdefault(item.type if type(item) is Atomic else type(item), []).append(place)
    pieces = [
        (np.array(own), _column_of(key, [items[place] for place in own]))
        for key, own in places.items()
    ]
    iterations = np.repeat(np.arange(len(rows)), np.array([len(row) for row in rows], np.int64))
    return Sequences(len(rows), iterations, assemble(pieces))


def _column_of(key: Any, items: list[Any]) -> Column:
    if key is str:
        return Strings(texts_from(items))
    if key in _SCALAR_TYPES:
        return scalars_from(items, _SCALAR_TYPES[key])
    if key in CONCRETE_TYPES:
        return Strings(texts_from(item.text for item in items), None, key)
    raise Declined(f"a value of type {getattr(key, '__name__', key)}")


def atomic_items(atoms: Strings | Scalars) -> list[Any]:
    if isinstance(atoms, Scalars):
        values: list[Any] = atoms.values.tolist()
        return [Decimal(atomic_text(each)) for each in values] if atoms.type == DECIMAL else values
    if atoms.type == STRING:
        return atoms.tolist()
    return list(map(tuple.__new__, repeat(Atomic), zip(repeat(atoms.type), atoms.tolist())))

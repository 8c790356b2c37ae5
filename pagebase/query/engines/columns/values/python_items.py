"""Python values into columns, and columns of atomic values back."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain, repeat
from typing import Any

import numpy as np

from pagebase.arrays import texts_from
from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.plan.types import CONCRETE_TYPES
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.casts import cast, scalars_from
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    DECIMAL,
    DOUBLE,
    FLOAT,
    INTEGER,
    STRING,
    TEXTUAL,
    Column,
    Scalars,
    Strings,
    assemble,
)
from pagebase.query.engines.columns.values.constructed import Constructed, Construction
from pagebase.query.engines.columns.values.containers import Containers, numbered
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.rows.items import Atomic, Item, Node, Value, atomic_text, members
from pagebase.store.index.nodes import Kind

SENT_NODE, SENT_QNAME = "sent-node", "sent-QName"
"""The types under which a batch's nodes, and names with their namespace, travel."""

_SCALAR_TYPES = {bool: BOOLEAN, int: INTEGER, float: DOUBLE, Decimal: DECIMAL}


def sequence_from(value: Value, *, is_result: bool) -> Sequences:
    """A variable's value, which a user gave unless it `is_result` of another query."""
    if not is_result and _has_unchecked_text(value):
        raise Declined("a variable of this type")
    return sequences_from([members(value)])


def _has_unchecked_text(value: Value) -> bool:
    """Saxon has yet to check a typed text, and to put it in canonical form."""
    return any(
        any(map(_has_unchecked_text, item.values() if isinstance(item, dict) else item))
        if isinstance(item, dict | list)
        else isinstance(item, Atomic) and item.type not in TEXTUAL and not _is_plain_moment(item)
        for item in members(value)
    )


def _is_plain_moment(item: Atomic) -> bool:
    """A date, or a time on it in whole seconds with no zone, as a table's column has them."""
    text = f"{item.text}T00:00:00" if item.type == "date" else item.text
    try:
        plain = datetime.fromisoformat(text).replace(microsecond=0, tzinfo=None)
    except ValueError:
        return False
    return item.type in ("date", "dateTime") and plain.isoformat() == text


def sequences_from(rows: Sequence[Sequence[Item]]) -> Sequences:
    counts = np.fromiter(map(len, rows), np.int64, len(rows))
    items = _column_from(list(chain.from_iterable(rows)))
    return Sequences(len(rows), np.repeat(np.arange(len(rows)), counts), items)


def _column_from(items: list[Any]) -> Column:
    if len(types := set(map(type, items))) == 1 and not types & {Atomic, Node}:
        return _column_of(types.pop(), items)
    places: dict[Any, list[int]] = {}
    for place, item in enumerate(items):
        # The first field of these is the type of a value, or the kind of a node.
        places.setdefault(item[0] if isinstance(item, tuple) else type(item), []).append(place)
    return assemble(
        [
            (np.array(own), _column_of(key, [items[place] for place in own]))
            for key, own in places.items()
        ]
    )


def _column_of(key: Any, items: list[Any]) -> Column:
    if key is str:
        return Strings(texts_from(items))
    if key in _SCALAR_TYPES:
        return scalars_from(items, _SCALAR_TYPES[key])
    if key in (SENT_NODE, SENT_QNAME):
        type = "QName" if key == SENT_QNAME else key
        return Strings(texts_from(item.text for item in items), None, type)
    if key == FLOAT:
        return cast(Strings(texts_from(item.text for item in items)), FLOAT)
    if key in CONCRETE_TYPES:
        return Strings(texts_from(item.text for item in items), None, key)
    if key in ("document", "element"):
        names = Strings(texts_from(item.name for item in items))
        xml = texts_from(item.content for item in items)
        return Constructed(Construction(xml, names, kind=Kind[key.upper()]))
    if key in (dict, list):
        return _containers_of(items, are_maps=key is dict)
    raise Declined(f"a value of type {getattr(key, '__name__', key)}")


def _containers_of(items: list[Any], *, are_maps: bool) -> Containers:
    values = list(chain.from_iterable(map(dict.values, items) if are_maps else items))
    owners = np.repeat(np.arange(len(items)), np.fromiter(map(len, items), np.int64, len(items)))
    keys = _column_from(list(chain.from_iterable(items))) if are_maps else None
    return Containers(
        numbered(owners, len(items)), keys, sequences_from(list(map(members, values)))
    )


def atomic_items(atoms: Strings | Scalars) -> list[Any]:
    if isinstance(atoms, Scalars) and atoms.type != FLOAT:
        values: list[Any] = atoms.values.tolist()
        return [Decimal(atomic_text(each)) for each in values] if atoms.type == DECIMAL else values
    texts = text_of(atoms).tolist()
    if atoms.type == STRING:
        return texts
    return list(map(tuple.__new__, repeat(Atomic), zip(repeat(atoms.type), texts)))

"""Atomization, and atomic values as text."""

import numpy as np
import pyarrow as pa

from pagebase import compute as pc
from pagebase.arrays import texts_from, to_arrow
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    DOUBLE,
    FUNCTION,
    INTEGER,
    STRING,
    TEXTUAL,
    UNTYPED,
    Column,
    Nodes,
    Scalars,
    Strings,
    map_types,
    types_of,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.containers import ARRAY, Containers
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.node_values import typed_values
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.rows.items import atomic_text
from pagebase.store.index.nodes import Kind

_EMPTY_STRING = Strings(texts_from([""]))
_BOOLEAN_TEXTS = texts_from(["false", "true"])


def atomize(value: Sequences, forest: Forest) -> Sequences:
    if isinstance(value.items, Strings | Scalars):
        return value
    return value.with_items(map_types(value.items, lambda part: _typed_values(part, forest)))


def _typed_values(items: Column, forest: Forest) -> Column:
    if isinstance(items, Constructed) and items.kind > Kind.ELEMENT:
        return items.xml.typed(UNTYPED if items.kind in (Kind.TEXT, Kind.ATTRIBUTE) else STRING)
    items = forest.indexed(items)
    if isinstance(items, Containers):
        raise Declined("an array as a value") if items.type == ARRAY else Failed("a map as a value")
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
        return atoms.typed(STRING)
    if not isinstance(atoms, Scalars):
        raise Declined(f"the text of a {atoms.type}")
    if atoms.type == BOOLEAN:
        return Strings(_BOOLEAN_TEXTS, atoms.values.astype(np.int64))
    if atoms.type == INTEGER:
        return Strings(pc.cast(to_arrow(atoms.values), pa.large_string()))
    if atoms.type == DOUBLE:
        bits, codes = np.unique(atoms.values.view(np.int64), return_inverse=True)
        return Strings(texts_from(map(atomic_text, bits.view(np.float64).tolist())), codes)
    return Strings(texts_from(map(atomic_text, atoms.values.tolist())))


def textual(atoms: Column) -> Strings:
    """Atomic values that must be strings already, or untyped."""
    if not types_of(atoms) <= TEXTUAL:
        raise Failed("a value that is not a string where a string is needed")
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

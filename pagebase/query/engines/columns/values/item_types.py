"""Sequence types: which ones columns knows, and which values match them."""

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Mask
from pagebase.query.engines.columns.declined import Declined, Failed, failing_in
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.atoms import atomize, text_of
from pagebase.query.engines.columns.values.column import (
    DECIMAL,
    DOUBLE,
    FLOAT,
    INTEGER,
    NUMERIC,
    QNAME,
    STRING,
    UNTYPED,
    URI,
    Column,
    Nodes,
    Scalars,
    Strings,
    assemble,
    map_types,
    mask_types,
    types_of,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.containers import Containers
from pagebase.query.engines.columns.values.entries import keys_of, members_of
from pagebase.query.engines.columns.values.forest import Forest, SegmentRows
from pagebase.query.engines.columns.values.matching import constructed_match, match, pattern_of
from pagebase.query.engines.columns.values.sequences import Sequences, singles
from pagebase.query.engines.columns.values.subtypes import are_instances
from pagebase.query.language.syntax import extended, tree

_DIGITS_OF_AN_INTEGER = 15
# Saxon converts these too, as XQuery 4.0 does.
_ALSO_IN_SAXON = {DECIMAL: {DOUBLE, FLOAT}, FLOAT: {DOUBLE}, URI: {STRING}}
_PROMOTED_TO = {DOUBLE: NUMERIC, FLOAT: NUMERIC - {DOUBLE}, STRING: {URI}}


def is_instance(value: Sequences, type: tree.SequenceType, forest: Forest) -> Mask:
    if type.item is None:
        return ~value.any_of()
    item_type = type.item
    fits = ~value.any_of(~mask_types(value.items, lambda part: _fits(part, item_type, forest)))
    if not value.is_single:
        if type.occurrence in ("", "+"):
            fits &= value.counts >= 1
        if type.occurrence in ("", "?"):
            fits &= value.counts <= 1
    return fits


def _fits(items: Column, type: tree.Syntax, forest: Forest) -> Mask | bool:
    match type:
        case tree.AtomicType(name) if isinstance(items, Strings | Scalars):
            return are_instances(items, name.local)
        case extended.CollectionType(kind, members) if isinstance(items, Containers):
            is_of_kind = (kind == "array") == (items.keys is None)
            return _entries_fit(items, members, forest) if is_of_kind and members else is_of_kind
        case tree.KindTest() if isinstance(items, Constructed) and items.construction.uris:
            return constructed_match(items, type)
        case tree.KindTest() if isinstance(items, Nodes | Constructed):
            pattern = pattern_of(type)

            def in_segment(group: SegmentRows) -> Mask:
                codes = group.segment.name_codes(group.rows)
                return np.take(match(group.segment, pattern).by_code, codes)

            return forest.measure(forest.ids_of(items), in_segment)
        case extended.FunctionType():
            from pagebase.query.engines.columns.values.function_items import are_functions

            return are_functions(items, type)
    return isinstance(type, tree.AnyItem)


def _entries_fit(
    containers: Containers, types: tuple[tree.SequenceType, ...], forest: Forest
) -> Mask:
    distinct, places = containers.distinct()
    fits = is_instance(members_of(distinct)[1], types[-1], forest)
    if containers.keys is not None:
        fits &= is_instance(singles(keys_of(distinct)), types[0], forest)
    return ~distinct.entries.any_of(~fits).take(places)


def treat(
    value: Sequences, type: tree.SequenceType, forest: Forest, code: str | None = None
) -> Sequences:
    if not (fits := is_instance(value, type, forest)).all():
        raise Failed("a value that does not have its declared type", code, iterations=~fits)
    return value


def coerce(value: Sequences, type: tree.SequenceType, forest: Forest) -> Sequences:
    """The function conversion rules."""
    if isinstance(type.item, tree.AtomicType):
        value, target = atomize(value, forest), type.item.name.local
        if target not in ("anyAtomicType", QNAME):
            sources = {UNTYPED, *_PROMOTED_TO.get(target, ())}
            with failing_in(value):
                items = map_types(
                    value.items, lambda it: _converted(it, target) if it.type in sources else it
                )
            value = value.with_items(items)
            if types_of(items) & _ALSO_IN_SAXON.get(target, set()):
                raise Declined("a conversion that only Saxon makes")
        elif target == QNAME and UNTYPED in types_of(value.items):
            raise Failed("untyped text as a name")
    return treat(value, type, forest, "XPTY0004")


def _converted(atoms: Column, target: str) -> Column:
    if target != DECIMAL or not casts.castable(atoms, DECIMAL).all():
        return casts.cast(atoms, target)
    # As in Saxon, where no rewrite reaches this conversion, a few digits make an integer.
    lengths = text_of(atoms).map(pc.ascii_trim_whitespace).measure(pc.utf8_length)
    is_whole = lengths <= _DIGITS_OF_AN_INTEGER
    is_whole[is_whole] = casts.castable(atoms.take(np.flatnonzero(is_whole)), INTEGER)
    groups = (np.flatnonzero(is_whole), INTEGER), (np.flatnonzero(~is_whole), DECIMAL)
    return assemble([(places, casts.cast(atoms.take(places), type)) for places, type in groups])

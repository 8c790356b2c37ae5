"""Columns as the Python items of a result."""

from collections.abc import Iterator
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from pagebase.arrays import Ints, cuts_by_weight
from pagebase.deadline import Deadline
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.values.column import (
    STRING,
    Column,
    Mixed,
    Nodes,
    Scalars,
    Strings,
    pieces_of,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.containers import Containers
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.node_values import name_parts, string_values
from pagebase.query.engines.columns.values.python_items import atomic_items
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.engines.columns.values.serializer import serialize
from pagebase.rows.batch import maps_of
from pagebase.rows.items import Item, Node, Value
from pagebase.store.index.nodes import Kind
from pagebase.thresholds import Threshold

KIND_NAMES = ("document", "element", "text", "comment", "processing-instruction", "attribute")
_ITEMS_PER_BATCH: Threshold = 50_000
_ROWS_PER_ITEM: Threshold = 16


def in_pieces(column: Column, forest: Forest) -> Iterator[Column]:
    """Pieces whose items fit in memory. A node counts for more, the more it holds."""
    weights = np.ones(len(column), np.int64)
    if isinstance(column, Nodes):
        weights += (forest.ends(column.ids) - column.ids) // _ROWS_PER_ITEM
    cuts = cuts_by_weight(weights, _ITEMS_PER_BATCH)
    return map(column.take, np.split(np.arange(len(column)), cuts)) if len(cuts) else iter([column])


def items_of(column: Column, forest: Forest, deadline: Deadline) -> list[Item]:
    if not len(column):
        return []
    match column:
        case Strings() | Scalars():
            return atomic_items(column)
        case Constructed():
            return _nodes(KIND_NAMES[column.kind], column.names, column.xml)
        case Nodes():
            kinds = forest.kinds(column.ids)
            groups = [(kind, np.flatnonzero(kinds == kind)) for kind in np.unique(kinds).tolist()]
            return _merged(
                [(at, _stored(kind, column.ids[at], forest, deadline)) for kind, at in groups]
            )
        case Containers():
            return _containers(column, forest, deadline)
    if not isinstance(column, Mixed):
        raise Declined("a function in a result")
    return _merged(
        [(places, items_of(part, forest, deadline)) for places, part in pieces_of(column)]
    )


def _merged(pieces: list[tuple[Ints, list[Any]]]) -> list[Any]:
    if len(pieces) == 1:
        return pieces[0][1]
    merged = np.empty(sum(len(places) for places, _ in pieces), object)
    for places, items in pieces:
        merged[places] = np.fromiter(items, object, len(items))
    return list(merged)


def _nodes(kind: str, names: Strings, contents: Strings) -> list[Any]:
    fields = zip(repeat(kind), names.tolist(), contents.tolist())
    return list(map(tuple.__new__, repeat(Node), fields))


def _stored(kind: int, ids: Ints, forest: Forest, deadline: Deadline) -> list[Item]:
    names = forest.read(ids, name_parts)
    return _nodes(KIND_NAMES[kind], names, contents_of(kind, ids, forest, deadline))


def contents_of(kind: int, ids: Ints, forest: Forest, deadline: Deadline) -> Strings:
    """The XML of documents and elements, and the text of other nodes."""
    is_tree = kind <= Kind.ELEMENT
    return serialize(forest, ids, deadline) if is_tree else forest.read(ids, string_values)


def rows_of(sequences: Sequences, forest: Forest, deadline: Deadline) -> list[list[Item]]:
    items = items_of(sequences.items, forest, deadline)
    return [items[start:stop] for start, stop in pairwise(sequences.offsets.tolist())]


def values_of(sequences: Sequences, forest: Forest, deadline: Deadline) -> list[Value]:
    if sequences.is_single:
        return list(items_of(sequences.items, forest, deadline))
    if not sequences.has_several:
        values = np.full(sequences.size, None, object)
        items = items_of(sequences.items, forest, deadline)
        values[sequences.iterations] = np.fromiter(items, object, len(items))
        return list(values)
    return [
        row[0] if len(row) == 1 else tuple(row) if row else None
        for row in rows_of(sequences, forest, deadline)
    ]


def shared_keys(maps: Containers) -> list[str] | None:
    """The keys, if all the maps have the same ones in the same order, as rows mostly do."""
    counts = maps.entries.counts
    if not isinstance(maps.keys, Strings) or maps.keys.type != STRING:
        return None
    if not counts[0] or (counts != counts[0]).any():
        return None
    keys = maps.keys.take(maps.entry_numbers)
    assert keys.codes is not None
    by_map = keys.codes.reshape(len(maps), -1)
    if (by_map[1:] != by_map[:-1]).any():
        codes, distinct = keys.distinct()
        keys, by_map = Strings(distinct), codes.reshape(len(maps), -1)
        if (by_map[1:] != by_map[:-1]).any():
            return None
    return Strings(keys.dictionary, by_map[0]).tolist()


def _containers(column: Containers, forest: Forest, deadline: Deadline) -> list[Item]:
    if names := shared_keys(column):
        by_key = column.entry_numbers.reshape(len(column), -1).T
        cells = (values_of(column.values.gather(each), forest, deadline) for each in by_key)
        return [*maps_of(dict(zip(names, cells, strict=True)))]
    values = values_of(column.values.gather(column.entry_numbers), forest, deadline)
    bounds = pairwise(column.entries.offsets.tolist())
    if column.keys is None:
        return [values[start:stop] for start, stop in bounds]
    keys = items_of(column.keys.take(column.entry_numbers), forest, deadline)
    entries: list[Any] = list(zip(keys, values, strict=True))
    maps: list[Any] = [dict(entries[start:stop]) for start, stop in bounds]
    if sum(map(len, maps)) < len(entries):
        raise Failed("a map with keys that Python takes for one, such as 1 and true()")
    return maps

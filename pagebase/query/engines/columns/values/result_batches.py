"""Columns as the batches of a result. What has one type stays in Arrow."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from pagebase.arrays import Ints, texts_from, to_arrow
from pagebase.deadline import Deadline
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    DECIMAL,
    DOUBLE,
    INTEGER,
    STRING,
    Column,
    Nodes,
    Scalars,
    Strings,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.containers import Containers
from pagebase.query.engines.columns.values.element_fields import fields_of, one_text
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.node_values import name_parts
from pagebase.query.engines.columns.values.output import (
    KIND_NAMES,
    contents_of,
    items_of,
    shared_keys,
    values_of,
)
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.rows import columns as rows
from pagebase.rows.batch import Batch
from pagebase.rows.elements import Elements
from pagebase.rows.items import Item, atomic_text
from pagebase.rows.tabular import MAX_COLUMNS
from pagebase.rows.typed import Typed
from pagebase.thresholds import Threshold

_FEWEST_IN_COLUMNS: Threshold = 500
"""Fewer items are quicker to write as Python objects."""
_ROWS_PER_BATCH: Threshold = 1 << 16


def batches_of(column: Column, forest: Forest, deadline: Deadline) -> Iterator[Batch | list[Item]]:
    if len(column) < _FEWEST_IN_COLUMNS:
        yield items_of(column, forest, deadline)
        return
    count = -(-len(column) // _ROWS_PER_BATCH)
    keys = shared_keys(column) if isinstance(column, Containers) else None
    for start, stop in pairwise(len(column) * part // count for part in range(count + 1)):
        deadline.check()
        if isinstance(column, Containers) and keys and len(keys) <= MAX_COLUMNS:
            by_key = column.entry_numbers.reshape(len(column), -1)[start:stop].T
            cells = (_cells(column.values.gather(each), forest, deadline) for each in by_key)
            yield Batch(None, dict(zip(keys, cells, strict=True)))
        else:
            some = column.take(np.arange(start, stop)) if count > 1 else column
            yield _batch(some, forest, deadline) or items_of(some, forest, deadline)


def _batch(column: Column, forest: Forest, deadline: Deadline) -> Batch | None:
    if isinstance(column, Constructed) and (name := one_text(column.names)):
        if (fields := fields_of(column)) and len(fields) <= MAX_COLUMNS:
            texts = {field.name: _texts((STRING,), field.texts) for field in fields}
            return Batch(Elements(name, texts, [field.form for field in fields]))
    content = _typed(column, forest, deadline)
    return Batch(content) if content else None


def _cells(sequences: Sequences, forest: Forest, deadline: Deadline) -> rows.Column:
    if sequences.has_several or not (typed := _typed(sequences.items, forest, deadline)):
        return rows.Objects(values_of(sequences, forest, deadline))
    if sequences.is_single:
        return typed
    codes: Ints = np.full(sequences.size, len(typed.entries))
    codes[sequences.iterations] = typed.spread(np.arange(len(typed.entries)), 0)
    return Typed(typed.tag, typed.entries, codes)


def _typed(column: Column, forest: Forest, deadline: Deadline) -> Typed | None:
    if not len(column):
        return None
    match column:
        case Strings() if column.type == STRING:
            return _texts((STRING,), column)
        case Strings():
            return _texts(("atomic", column.type), text_of(column))
        case Scalars() if column.type in (INTEGER, DOUBLE, BOOLEAN):
            return Typed((column.type,), to_arrow(column.values)).compact()
        case Scalars() if column.type == DECIMAL:
            return Typed((DECIMAL,), texts_from(map(atomic_text, column.values.tolist())))
        case Constructed():
            name = one_text(column.names)
            return (
                None
                if name is None
                else _texts(("node", KIND_NAMES[column.kind], name), column.xml)
            )
        case Nodes():
            kinds = forest.kinds(column.ids)
            name = one_text(forest.read(column.ids, name_parts))
            if name is not None and (kinds == (kind := int(kinds[0]))).all():
                contents = contents_of(kind, column.ids, forest, deadline)
                return _texts(("node", KIND_NAMES[kind], name), contents)
    return None


def _texts(tag: tuple[str, ...], strings: Strings) -> Typed:
    """A copy, since the strings may lie in a file of the index."""
    return Typed(tag, strings.dictionary, strings.codes).compact()

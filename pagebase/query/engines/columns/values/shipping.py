"""Columns on their way to a batch in Saxon, and back. A node keeps its identity.

The subtrees that hold a batch's nodes travel once, in document order, and a node is its number in
them. values.xqm has the other half.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pagebase.arrays import NO_INTS, Ints, Mask, expand_ranges, sorted_distinct, texts_from
from pagebase.deadline import Deadline
from pagebase.query.engines.columns.declined import Declined, TooLarge
from pagebase.query.engines.columns.values.column import Column, Nodes, Scalars, Strings, map_types
from pagebase.query.engines.columns.values.containers import Containers
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.output import items_of, rows_of
from pagebase.query.engines.columns.values.python_items import SENT_NODE, SENT_QNAME
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.engines.columns.values.serializer import serialize
from pagebase.rows.items import Item, Node
from pagebase.store.index.nodes import Kind

_MOST_NODES = 3_000_000
"""Past this, Saxon does better with the stored pages, which it can take a few at a time."""


class Shipment:
    """With `whole_trees`, each node comes with all that it can reach by any axis."""

    def __init__(
        self, values: Sequence[Sequences], forest: Forest, deadline: Deadline, *, whole_trees: bool
    ) -> None:
        self._forest, self._deadline = forest, deadline
        found = [NO_INTS]
        self.loses_subtypes = False

        def note(part: Column) -> Column:
            if isinstance(part := forest.indexed(part), Nodes):
                found.append(part.ids)
            elif not isinstance(part, Strings | Scalars):
                raise Declined("a function as a value for Saxon")
            else:
                self.loses_subtypes |= getattr(part, "subtypes", None) is not None
            return part

        self._values = [_change_leaves(value, note) for value in values]
        self.trees: list[Item] = []
        self.origin_count = 0
        """How many constructors, and the database, the nodes come from."""
        self._ids = self._numbers = NO_INTS
        if len(ids := np.concatenate(found)):
            self._pack(sorted_distinct(ids), whole_trees)

    def _pack(self, ids: Ints, whole_trees: bool) -> None:
        forest = self._forest
        self.origin_count = len(sorted_distinct(forest.origins(ids)))
        kinds = forest.kinds(ids)
        if whole_trees or (kinds == Kind.DOCUMENT).any():
            tops, whole_trees = sorted_distinct(forest.roots(ids)), True
        else:
            tops = ids.copy()
            if (is_attribute := kinds == Kind.ATTRIBUTE).any():
                tops[is_attribute] = forest.measure(
                    ids[is_attribute], lambda it: it.segment.parents(it.rows) + it.base
                )
            tops = sorted_distinct(tops)
            tops = tops[np.append(True, tops[1:] >= np.maximum.accumulate(forest.ends(tops))[:-1])]
        if (forest.kinds(tops) > (Kind.ELEMENT if whole_trees else Kind.INSTRUCTION)).any():
            raise Declined("a constructed node of this kind as a value for Saxon")
        sizes = forest.ends(tops) - tops
        if len(tops) > 1 and sizes.sum() > _MOST_NODES:
            raise TooLarge(f"{sizes.sum():,} nodes as a value for Saxon")
        owners, rows = expand_ranges(tops, sizes)
        is_node = forest.kinds(rows) != Kind.NAMESPACE
        self._ids = rows[is_node]
        self._numbers = np.arange(1, len(self._ids) + 1)
        if whole_trees:
            self.trees = items_of(Nodes(tops), forest, self._deadline)
        else:
            # One document parses much faster than many. It and each wrapper have a number too.
            parts = serialize(forest, tops, self._deadline).tolist()
            self.trees = [Node("document", "", f"<r><t>{'</t><t>'.join(parts)}</t></r>")]
            self._numbers += owners[is_node] + 3

    def numbers_of(self, is_chosen: Callable[[Ints], Mask]) -> tuple[int, ...]:
        """Of the nodes in the trees, by a test of their ids."""
        return tuple(self._numbers[is_chosen(self._ids)].tolist())

    def rows(self) -> list[list[list[Item]]]:
        """For each value, the items of each of its iterations."""

        def sent(part: Column) -> Column:
            if isinstance(part, Nodes):
                numbers = self._numbers.take(self._ids.searchsorted(part.ids))
                return Strings(texts_from(map(str, numbers.tolist())), None, SENT_NODE)
            return (
                part.typed(SENT_QNAME)
                if isinstance(part, Strings) and part.type == "QName"
                else part
            )

        forest, deadline = self._forest, self._deadline
        return [rows_of(_change_leaves(each, sent), forest, deadline) for each in self._values]

    def received(self, value: Sequences) -> Sequences:
        def own(part: Column) -> Column:
            if not (isinstance(part, Strings) and part.type == SENT_NODE):
                return part
            numbers = np.array(part.tolist(), np.int64)
            return Nodes(self._ids.take(self._numbers.searchsorted(numbers)))

        return _change_leaves(value, own) if self.trees else value


def _change_leaves(value: Sequences, change: Callable[[Column], Column]) -> Sequences:
    """Changes all items but maps and arrays, and those within them."""

    def of_one_type(part: Column) -> Column:
        if not isinstance(part, Containers):
            return change(part)
        keys = None if part.keys is None else map_types(part.keys, change)
        return replace(part, keys=keys, values=_change_leaves(part.values, change))

    return value.with_items(map_types(value.items, of_one_type))

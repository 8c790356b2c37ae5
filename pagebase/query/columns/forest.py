"""All the nodes that one query can reach, numbered across segments."""

import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from pagebase.query.columns.column import Column, Nodes, Strings, concatenate, map_types
from pagebase.query.columns.containers import Built
from pagebase.query.columns.declined import Failed
from pagebase.store.arrays import (
    NO_INTS,
    Ints,
    buffers_of,
    distinct_values,
    offsets_of,
    stable_order,
    texts_from,
)
from pagebase.store.indexer import index_trees
from pagebase.store.segment import Segment
from pagebase.store.snapshot import Snapshot


class Share(NamedTuple):
    """The nodes of a list that lie in one segment. A node's id is `base` plus its row."""

    segment: Segment
    base: int
    rows: Ints


class Forest:
    """Stored segments in version order, then one for each construction that was looked into."""

    def __init__(self, snapshot: Snapshot) -> None:
        stored = snapshot.segments()
        self._segments = [segment for segment, _ in stored]
        self._bases = offsets_of(np.array([each.row_count for each in self._segments], np.int64))
        self._lock = threading.Lock()
        self.stored_count = int(self._bases[-1])
        """Ids from here on are of constructed nodes."""
        roots = [each.column("roots") + self._bases[i] for i, each in enumerate(self._segments)]
        versions = np.concatenate([NO_INTS, *(versions for _, versions in stored)])
        self._roots = np.concatenate([NO_INTS, *roots])[versions > 0]
        self._versions = versions[versions > 0]

    @property
    def node_count(self) -> int:
        return int(self._bases[-1])

    def documents(self, versions: Ints) -> Ints:
        if np.array_equal(versions, self._versions):
            return self._roots
        return self._roots[self._versions.searchsorted(versions)]

    def versions(self, stored_ids: Ints) -> Ints:
        return self._versions[self._roots.searchsorted(stored_ids, "right") - 1]

    def segment_numbers(self, ids: Ints) -> Ints:
        return self._bases.searchsorted(ids, "right") - 1

    def origins(self, ids: Ints) -> Ints:
        """Zero for a stored node; for any other, a number that stands for its constructor."""
        return np.where(ids < self.stored_count, 0, self.segment_numbers(ids) + 1)

    def split(self, ids: Ints) -> tuple[Iterator[Share], Ints | None]:
        """The ids segment by segment and, if that reorders them, where each id went."""
        bases = self._bases
        order = None
        if len(bases) == 2:
            cuts = [0, len(ids)]
        elif (ids[1:] >= ids[:-1]).all():
            cuts = ids.searchsorted(bases).tolist()
        else:
            numbers = self.segment_numbers(ids)
            cuts = offsets_of(np.bincount(numbers, minlength=len(bases) - 1)).tolist()
            if not (numbers[1:] >= numbers[:-1]).all():
                by_segment = stable_order(numbers)
                ids, order = ids[by_segment], np.empty(len(ids), np.int64)
                order[by_segment] = np.arange(len(ids))
        shares = (
            Share(self._segments[index], base, ids[cuts[index] : cuts[index + 1]] - base)
            for index, base in enumerate(bases[:-1].tolist())
            if cuts[index] < cuts[index + 1]
        )
        return shares, order

    def measure(self, ids: Ints, kernel: Callable[[Share], Ints]) -> Ints:
        """One number or boolean for each id, from a kernel that works within a segment."""
        shares, order = self.split(ids)
        parts = [kernel(share) for share in shares] or [NO_INTS]
        values = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return values if order is None else values.take(order)

    def gather(self, ids: Ints, kernel: Callable[[Segment, Ints], Column]) -> Column:
        """One item for each id, from a kernel that works within a segment.

        It sees each node once: all the links of a page may ask for the text of its body.
        """
        distinct, places = distinct_values(ids)
        shares = self.split(distinct)[0]
        items = concatenate([kernel(share.segment, share.rows) for share in shares])
        return items if places is None else items.take(places)

    def read(self, ids: Ints, kernel: Callable[[Segment, Ints], Strings]) -> Strings:
        strings = self.gather(ids, kernel)
        return strings if isinstance(strings, Strings) else Strings(texts_from(()))

    def kinds(self, ids: Ints) -> Ints:
        return self.measure(ids, lambda share: share.segment.kinds(share.rows))

    def ends(self, ids: Ints) -> Ints:
        return self.measure(ids, lambda share: share.segment.ends(share.rows) + share.base)

    def roots(self, ids: Ints) -> Ints:
        def in_segment(share: Share) -> Ints:
            return share.segment.column("roots")[share.segment.slots(share.rows)] + share.base

        return self.measure(ids, in_segment)

    def ids_of(self, items: Column) -> Ints:
        """The items, which must all be nodes, as ids."""
        nodes = map_types(items, self.indexed)
        if not len(nodes):
            return NO_INTS
        if not isinstance(nodes, Nodes):
            raise Failed("a value that is not a node where a node is needed")
        return nodes.ids

    def indexed(self, items: Column) -> Column:
        """Constructed elements as nodes of this forest; any other column as it is."""
        if not isinstance(items, Built):
            return items
        construction = items.construction
        with construction.lock:
            if construction.roots is None:
                segment = index_trees([buffers_of(construction.xml)[1].tobytes()])
                construction.roots = segment.column("roots") + self._add(segment)
        return Nodes(construction.roots.take(items.places))

    def _add(self, segment: Segment) -> int:
        with self._lock:
            base = self.node_count
            self._segments.append(segment)
            self._bases = np.append(self._bases, base + segment.row_count)
        return base

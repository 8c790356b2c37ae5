"""All the nodes that one query can reach, numbered across segments."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from copy import copy
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from pagebase.arrays import (
    NO_INTS,
    Ints,
    Mask,
    buffers_of,
    cuts_by_weight,
    distinct_values,
    expand_ranges,
    offsets_of,
    run_starts,
    stable_order,
    texts_from,
)
from pagebase.query.engines.columns.declined import Declined, Failed, TooLarge
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.column import (
    Column,
    Mixed,
    Nodes,
    Strings,
    concatenate,
    map_types,
    pieces_of,
)
from pagebase.query.engines.columns.values.constructed import Constructed, Construction, leaf_xml
from pagebase.store.index.deferred import PART_BYTES, DeferredSegment
from pagebase.store.index.derived_segments import DerivedSegment
from pagebase.store.index.nodes import Kind
from pagebase.store.index.segment import Segment
from pagebase.store.snapshot import Snapshot

_BITS_OF_INTEGER = 63


class SegmentRows(NamedTuple):
    """The nodes of a list that lie in one segment. A node's id is `base` plus its row."""

    segment: Segment
    base: int
    rows: Ints


_AnySegment: TypeAlias = Segment | DeferredSegment | DerivedSegment


def _roots_of(segment: _AnySegment) -> Ints:
    if isinstance(segment, DeferredSegment):
        return segment.roots
    return _built(segment).column("roots")


def _built(segment: _AnySegment) -> Segment:
    return segment if isinstance(segment, Segment) else segment.built()


class Forest:
    """Stored segments in version order, then their twins for each derivation that the query reads,
    then one for each construction that was looked into."""

    def __init__(self, snapshot: Snapshot) -> None:
        stored = snapshot.segments()
        self._segments: list[_AnySegment] = [segment for segment, _ in stored]
        self._originals = len(stored)
        self._derivations = sorted(snapshot.derivations)
        for name in self._derivations:
            self._segments += snapshot.derived_segments(name)
        self._defers = any(isinstance(each, DeferredSegment) for each in self._segments)
        self._bases = offsets_of(np.array([each.row_count for each in self._segments], np.int64))
        self._lock = threading.Lock()
        self._spans = WeakKeyDictionary[Segment, tuple[int, int]]()
        self.stored_count = int(self._bases[-1])
        """Ids from here on are of constructed nodes."""
        self._first_derived = int(self._bases[len(stored)])
        roots = [_roots_of(each) + self._bases[i] for i, (each, _) in enumerate(stored)]
        versions = np.concatenate([NO_INTS, *(versions for _, versions in stored)])
        self._roots, self._versions = np.concatenate([NO_INTS, *roots]), versions
        if not versions.all():
            self._roots, self._versions = self._roots[versions > 0], versions[versions > 0]

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_lock": None, "_spans": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.Lock(), _spans=WeakKeyDictionary())

    def only(self, numbers: Ints) -> "Forest":
        """Just these segments, whose numbers ascend. Their nodes keep their ids."""
        few, count, layers = copy(self), self._originals, 1 + len(self._derivations)
        if self._derivations:
            originals = np.unique(numbers[numbers < count * layers] % max(count, 1))
            twins = originals + count * np.arange(layers)[:, None]
            numbers, few._originals = np.union1d(numbers, twins), len(originals)
        few._segments = [self._segments[number] for number in numbers.tolist()]
        few._bases = np.append(self._bases[numbers], self.node_count)
        firsts, stops = (self._roots.searchsorted(self._bases[n]) for n in (numbers, numbers + 1))
        pages = expand_ranges(firsts, stops - firsts)[1]
        few._roots, few._versions = self._roots[pages], self._versions[pages]
        return few

    @property
    def files(self) -> list[Path]:
        return [segment.path for segment in self._segments if segment.path]

    def segments_from(self, base: int) -> list[Segment]:
        return [_built(each) for each in self._segments[self._bases.searchsorted(base) :]]

    @property
    def node_count(self) -> int:
        return int(self._bases[-1])

    def id_bits(self, iterations: int) -> int:
        """How far to shift an iteration, so that it and an id make one integer."""
        bits = self.node_count.bit_length()
        if bits + int(iterations).bit_length() > _BITS_OF_INTEGER:
            raise TooLarge(f"a loop of {iterations:,} iterations over so many nodes")
        return bits

    def documents(self, versions: Ints) -> Ints:
        if np.array_equal(versions, self._versions):
            return self._roots
        places = self._versions.searchsorted(versions)
        assert np.array_equal(self._versions[places], versions), "a version is not indexed"
        return self._roots[places]

    def in_bounded_runs(self, ids: Ints) -> list[Ints]:
        """Cuts ascending ids so that the deferred segments of each run fit in memory together."""
        if not self._defers:
            return [ids]
        numbers = self.segment_numbers(ids)
        firsts = np.flatnonzero(run_starts(numbers))
        segments = (self._segments[number] for number in numbers[firsts].tolist())
        sizes = [each.xml_size if isinstance(each, DeferredSegment) else 0 for each in segments]
        return np.split(ids, firsts[cuts_by_weight(np.array(sizes, np.int64), PART_BYTES)])

    def is_derived(self, stored_ids: Ints) -> Mask:
        return stored_ids >= self._first_derived

    def derived_roots(self, stored_ids: Ints, name: str) -> Ints:
        """For each node, the document of that derivation's tree of its page."""
        if name not in self._derivations:
            raise Declined("a derived tree that the query does not name")
        return self._twin_roots(stored_ids, 1 + self._derivations.index(name))

    def _twin_roots(self, ids: Ints, layer: int) -> Ints:
        """The root in each node's slot: of the stored pages for layer 0, else of a derivation."""
        numbers, roots = self.segment_numbers(ids), np.empty(len(ids), np.int64)
        order = stable_order(numbers)
        for places in np.split(order, np.flatnonzero(run_starts(numbers[order])))[1:]:
            number = int(numbers[places[0]])
            rows, twin = ids[places] - self._bases[number], number % self._originals
            twin += layer * self._originals
            slots = _roots_of(self._segments[number]).searchsorted(rows, "right") - 1
            roots[places] = _roots_of(self._segments[twin])[slots] + self._bases[twin]
        return roots

    def versions(self, stored_ids: Ints) -> Ints:
        if self._derivations and self.is_derived(stored_ids).any():
            stored_ids = self._twin_roots(stored_ids, 0)
        return self._versions[self._roots.searchsorted(stored_ids, "right") - 1]

    def weights(self, versions: Ints) -> Ints:
        """About the number of rows in each page, without reading a segment."""
        return np.diff(self._roots, append=self._first_derived)[
            self._versions.searchsorted(versions)
        ]

    def segment_numbers(self, ids: Ints) -> Ints:
        return self._bases.searchsorted(ids, "right") - 1

    def origins(self, ids: Ints) -> Ints:
        """Zero for a stored node; for any other, a number that stands for its constructor."""
        return np.where(ids < self.stored_count, 0, self.segment_numbers(ids) + 1)

    def split(
        self, ids: Ints, *, ascend: bool = False
    ) -> tuple[Iterator[SegmentRows], Ints | None]:
        """The ids segment by segment and, if that reorders them, where each id went."""
        bases = self._bases
        order, first = None, 0
        if len(bases) == 2 or not len(ids):
            cuts = [0, len(ids)]
        elif ascend or (ids[1:] >= ids[:-1]).all():
            # A part spans a few segments out of what may be thousands.
            first = int(bases.searchsorted(ids[0], "right")) - 1
            cuts = ids.searchsorted(
                bases[first : bases.searchsorted(ids[-1], "right") + 1]
            ).tolist()
        else:
            numbers = self.segment_numbers(ids)
            first = int(numbers.min())
            cuts = offsets_of(np.bincount(numbers - first)).tolist()
            if not (numbers[1:] >= numbers[:-1]).all():
                by_segment = stable_order(numbers)
                ids, order = ids[by_segment], np.empty(len(ids), np.int64)
                order[by_segment] = np.arange(len(ids))
        groups = (
            SegmentRows(self._segment(number), base := int(bases[number]), ids[start:stop] - base)
            for number, (start, stop) in enumerate(pairwise(cuts), first)
            if start < stop
        )
        return groups, order

    def _segment(self, number: int) -> Segment:
        segment = _built(self._segments[number])
        self._spans[segment] = (int(self._bases[number]), int(self._bases[number + 1]))
        return segment

    def pages_in(self, segment: Segment) -> tuple[Ints, Ints]:
        """The first rows and the versions of the stored pages in a segment that `split` gave."""
        base, end = self._spans[segment]
        first, stop = self._roots.searchsorted([base, end])
        return self._roots[first:stop] - base, self._versions[first:stop]

    def measure(self, ids: Ints, kernel: Callable[[SegmentRows], Ints]) -> Ints:
        """One number or boolean for each id, from a kernel that works within a segment."""
        groups, order = self.split(ids)
        parts = [kernel(group) for group in groups] or [NO_INTS]
        values = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return values if order is None else values.take(order)

    def gather(self, ids: Ints, kernel: Callable[[Segment, Ints], Column]) -> Column:
        """One item for each id, from a kernel that works within a segment.

        It sees each node once: all the links of a page may ask for the text of its body.
        """
        distinct, places = distinct_values(ids)
        groups = self.split(distinct, ascend=True)[0]
        parts = (kernel(group.segment, group.rows) for group in groups)
        if self._defers:
            # A segment's whole dictionary would outlive its time in the cache.
            parts = (each.compact() if isinstance(each, Strings) else each for each in parts)
        items = concatenate(list(parts))
        return items if places is None else items.take(places)

    def read(self, ids: Ints, kernel: Callable[[Segment, Ints], Strings]) -> Strings:
        strings = self.gather(ids, kernel)
        return strings if isinstance(strings, Strings) else Strings(texts_from(()))

    def kinds(self, ids: Ints) -> Ints:
        return self.measure(ids, lambda group: group.segment.kinds(group.rows))

    def ends(self, ids: Ints) -> Ints:
        return self.measure(ids, lambda group: group.segment.ends(group.rows) + group.base)

    def roots(self, ids: Ints) -> Ints:
        def in_segment(group: SegmentRows) -> Ints:
            return group.segment.column("roots")[group.segment.slots(group.rows)] + group.base

        return self.measure(ids, in_segment)

    def ids_of(self, items: Column) -> Ints:
        """The items, which must all be nodes, as ids."""
        if isinstance(items, Mixed):
            self._index_together(items)
        nodes = map_types(items, self.indexed)
        if not len(nodes):
            return NO_INTS
        if not isinstance(nodes, Nodes):
            raise Failed("a value that is not a node where a node is needed")
        return nodes.ids

    def indexed(self, items: Column) -> Column:
        """Constructed nodes as nodes of this forest; any other column as it is."""
        if not isinstance(items, Constructed):
            return items

        construction = items.construction
        with construction.lock:
            if construction.roots is None:
                segment = _segment_of(construction)
                construction.roots = segment.column("roots") + self.add([segment])
        return Nodes(construction.roots.take(items.places))

    def _index_together(self, items: Mixed) -> None:
        """Gives the elements of several constructors one order, if this column shows it.

        It does if it has each of them once, and none has moved past another since it was made.
        """
        parts = [part for part in items.parts if isinstance(part, Constructed) and part.is_as_made]
        if len(parts) < len(items.parts) or any(part.kind != Kind.ELEMENT for part in parts):
            return
        constructions = [part.construction for part in parts]
        with ExitStack() as locks:
            for construction in sorted(constructions, key=id):
                locks.enter_context(construction.lock)
            if any(each.roots is not None for each in constructions):
                return
            xml = map_types(items, lambda part: Strings(part.construction.xml_to_index()))
            assert isinstance(xml, Strings)
            segment = _segment_of(Construction(xml.texts, Strings.repeated("", len(xml))))
            roots = segment.column("roots") + self.add([segment])
            for (places, _), construction in zip(pieces_of(items), constructions, strict=True):
                construction.roots = roots.take(places)

    def add(self, segments: Sequence[Segment]) -> int:
        """Numbers constructed nodes, and returns the first id."""
        with self._lock:
            base = self.node_count
            self._segments += segments
            ends = base + np.cumsum([segment.row_count for segment in segments])
            self._bases = np.append(self._bases, ends)
        return base


def _segment_of(construction: Construction) -> Segment:
    """An attribute or a text is indexed within an element, which no axis then reaches."""
    from pagebase.store.index.indexer import index_trees
    from pagebase.store.index.tags import DOCUMENT_TAG

    kind, names, own = construction.kind, construction.names, Strings(construction.xml_to_index())
    if kind == Kind.TEXT and not texts.byte_lengths(own.dictionary).all():
        raise Declined("a look into an empty text node")
    parts: list[Strings | str] = [own if kind <= Kind.ELEMENT else leaf_xml(kind, names, own)]
    if kind == Kind.DOCUMENT:
        parts = [f"<{DOCUMENT_TAG}>", *parts, f"</{DOCUMENT_TAG}>"]
    elif kind == Kind.TEXT:
        parts = ["<_>", *parts, "</_>"]
    elif kind == Kind.ATTRIBUTE:
        parts = ["<_", *parts, _declarations(construction), "/>"]
    xml = texts.concatenated(parts, len(names)).texts
    unwrap = kind in (Kind.TEXT, Kind.ATTRIBUTE)
    return index_trees([buffers_of(xml)[1].tobytes()], unwrap=unwrap)


def _declarations(attributes: Construction) -> Strings | str:
    if attributes.uris is None or attributes.uris.constant == "":
        return ""
    prefixes = attributes.names.map(
        lambda names: texts_from(f"xmlns:{name.partition(':')[0]}" for name in names.to_pylist())
    )
    return leaf_xml(Kind.ATTRIBUTE, prefixes, attributes.uris)

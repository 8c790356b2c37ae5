"""Columns of nodes that a query made.

An element refers to its content, and holds no copy of it. Its XML is written when it is asked for,
from the top down, so that each byte is copied once however deeply constructors are nested.
"""

from __future__ import annotations

import threading
from collections.abc import Hashable, Sequence
from enum import Enum, auto
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from pagebase.arrays import Ints, Mask, Texts, offsets_of, texts_from
from pagebase.query.engines.columns.declined import check_size
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.column import (
    STRING,
    Column,
    Strings,
    parts_of,
    pieces_of,
)
from pagebase.query.engines.columns.values.namespaces import Bindings, declare, declare_only, fitted
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.store.index.nodes import Kind

MARKUP, FRAGMENT = "(markup)", "(fragment)"
"""Types of Strings in an element's content: the XML of one node, or of a document's children."""


class Attributes(NamedTuple):
    """Some attributes for each element. `names` is aligned with the items of `values`."""

    names: Strings
    values: Sequences


class Origin(Enum):
    """How a part of an element's content got there, which decides the namespaces that it gets."""

    NESTED = auto()
    """A direct constructor within a direct one. It has only its own."""
    MADE = auto()
    """It was made for this place, and adds those of its parent."""
    COPIED = auto()
    """It was made before. All of its descendants add those of its parent too."""


class _Around(NamedTuple):
    """The namespaces of some elements' parent, those that they add, and that all below add."""

    parent: Bindings = ()
    inherited: Bindings = ()
    copied: Bindings = ()


class Template:
    """What elements or documents are built from, with one iteration for each.

    Each item of `content` is text that is not yet escaped, MARKUP, a FRAGMENT, or a Constructed
    element with a template of its own. Element i has `namespaces[namespace_codes[i]]`.
    """

    def __init__(
        self,
        size: int,
        attributes: Sequence[Attributes],
        content: Sequence[Sequences],
        origins: Sequence[Origin],
        namespaces: Sequence[Bindings] = ((),),
        namespace_codes: Ints | None = None,
    ) -> None:
        self.attributes = attributes
        self.content = content
        self.origins = origins
        self.namespaces = namespaces
        self.namespace_codes = namespace_codes
        self.height: int = 1 + max(
            (
                _template_of(items).height
                for part in content
                for items in parts_of(part.items)
                if isinstance(items, Constructed)
            ),
            default=0,
        )
        self.piece_counts = np.full(size, 2)
        """The texts that each is written as: two tags, and those of its content."""
        for part in content:
            self.piece_counts += _sum_each(part, _piece_counts(part.items))
        check_size(self.piece_counts.max(initial=0))

    @property
    def has_namespaces(self) -> bool:
        return any(uri for bindings in self.namespaces for _, uri in bindings)


class Construction:
    """The nodes, all of one kind, that one constructor made in one loop.

    `source` is a template, or else the canonical XML of each element or document, or the string
    value of each other node. `uris` is None where only the XML tells the names' namespaces.
    Most nodes are only ever written out. They are indexed, once, if a query looks inside.
    """

    def __init__(
        self,
        source: Template | Texts,
        names: Strings,
        roots: Ints | None = None,
        kind: Kind = Kind.ELEMENT,
        uris: Strings | None = None,
    ) -> None:
        self.template = source if isinstance(source, Template) else None
        self._written = None if self.template else source
        self.names = names
        self.roots = roots
        self.kind = kind
        self.uris = uris
        self.was_reordered = False
        self.lock = threading.Lock()

    @property
    def xml(self) -> Texts:
        return self.xml_at(np.arange(len(self.names))).texts if self.template else self._written

    def xml_to_index(self) -> Texts:
        """With `xmlns:p=""`, as in XML 1.1, where an element lacks a prefix of its parent."""
        if self.template is None:
            return self._written
        return _Writer(undeclares=True).write(self, np.arange(len(self.names)))

    def xml_at(self, places: Ints) -> Strings:
        if self.template is None:
            return Strings(self._written, places)
        return Strings(_Writer().write(self, places))


class Constructed(Column):
    """Constructed nodes, by their place in a construction."""

    type = "(constructed)"

    def __init__(self, construction: Construction, places: Ints | None = None) -> None:
        self.construction = construction
        self.places: Ints = np.arange(len(construction.names)) if places is None else places

    def __len__(self) -> int:
        return len(self.places)

    @property
    def family(self) -> Hashable:
        return self.construction

    @property
    def kind(self) -> Kind:
        return self.construction.kind

    @property
    def names(self) -> Strings:
        return self.construction.names.take(self.places)

    @property
    def xml(self) -> Strings:
        """Of a node that is neither an element nor a document, its string value."""
        return self.construction.xml_at(self.places)

    @property
    def is_as_made(self) -> bool:
        """Whether these are all the nodes of their construction, in their first order."""
        everything = np.arange(len(self.construction.names))
        return not self.construction.was_reordered and np.array_equal(self.places, everything)

    def note_reordering(self) -> None:
        self.construction.was_reordered = True

    def take(self, indices: Ints) -> Constructed:
        return Constructed(self.construction, self.places.take(indices))

    @classmethod
    def join(cls, columns: Sequence[Self]) -> Constructed:
        return Constructed(
            columns[0].construction, np.concatenate([each.places for each in columns])
        )


def leaf_xml(kind: int, names: Strings, values: Strings) -> Strings:
    """How nodes that have no children are written in an element."""
    parts: list[Strings | str]
    match kind:
        case Kind.TEXT:
            return escaped(values, texts.TEXT_ESCAPES)
        case Kind.ATTRIBUTE:
            parts = [" ", names, '="', escaped(values, texts.ATTRIBUTE_ESCAPES), '"']
        case Kind.COMMENT:
            parts = ["<!--", values, "-->"]
        case _:
            parts = ["<?", names, texts.either(values.measure(texts.byte_lengths) > 0, " ", "")]
            parts += values, "?>"
    return texts.concatenated(parts, len(values))


def escaped(strings: Strings, escapes: dict[str, str]) -> Strings:
    return strings.map(lambda values: texts.escape(values, escapes))


def is_filled(part: Sequences) -> Mask:
    """Which items of an element's content are more than an empty text."""
    found = np.ones(len(part.items), np.bool_)
    for places, items in pieces_of(part.items):
        if isinstance(items, Strings):
            found[places] = items.measure(texts.byte_lengths) > 0
    return found


def _template_of(elements: Constructed) -> Template:
    assert elements.construction.template
    return elements.construction.template


def _piece_counts(content: Column) -> Ints:
    counts = np.ones(len(content), np.int64)
    if not isinstance(content, Strings):
        for places, items in pieces_of(content):
            if isinstance(items, Constructed):
                counts[places] = _template_of(items).piece_counts.take(items.places)
    return counts


def _sum_each(part: Sequences, numbers: Ints) -> Ints:
    return numbers if part.is_single else np.diff(offsets_of(numbers).take(part.offsets))


class _Writer:
    """Gives each tag and each text a slot in one list of pieces, and then joins those."""

    def __init__(self, *, undeclares: bool = False) -> None:
        self._undeclares = undeclares
        self._pieces = np.empty(0, np.int64)
        self._dictionaries: list[Texts] = []
        self._entry_count = 0
        self._waiting: dict[int, dict[tuple[Construction, _Around], list[tuple[Ints, Ints]]]] = {}
        """By height, construction and the namespaces around them: places, and their first slots."""

    def write(self, construction: Construction, places: Ints) -> Texts:
        if not len(places):
            return texts_from(())
        tops = Constructed(construction, places)
        bounds = offsets_of(_piece_counts(tops))
        check_size(bounds[-1] // 4)
        self._pieces = np.empty(bounds[-1], np.int64)
        self._queue(tops, bounds[:-1], _Around())
        for height in range(_template_of(tops).height, 0, -1):
            for (own, outer), batches in self._waiting.pop(height, {}).items():
                at, slots = map(np.concatenate, zip(*batches, strict=True))
                self._by_namespaces(Constructed(own, at), slots, outer)
        pieces = Strings(pa.concat_arrays(self._dictionaries), self._pieces)
        return texts.join_runs(pieces.texts, bounds)

    def _queue(self, elements: Constructed, slots: Ints, outer: _Around) -> None:
        level = self._waiting.setdefault(_template_of(elements).height, {})
        level.setdefault((elements.construction, outer), []).append((elements.places, slots))

    def _put(self, slots: Ints, strings: Strings) -> None:
        used = strings.compact()
        codes = np.arange(len(used)) if used.codes is None else used.codes
        self._pieces[slots] = codes + self._entry_count
        self._dictionaries.append(used.dictionary)
        self._entry_count += len(used.dictionary)

    def _by_namespaces(self, elements: Constructed, slots: Ints, outer: _Around) -> None:
        template = _template_of(elements)
        if template.namespace_codes is None:
            self._elements(elements, slots, template.namespaces[0], outer)
            return
        codes = template.namespace_codes.take(elements.places)
        order = codes.argsort(kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(codes.take(order))) + 1):
            own = template.namespaces[codes[group[0]]]
            self._elements(elements.take(group), slots.take(group), own, outer)

    def _elements(
        self, elements: Constructed, slots: Ints, bindings: Bindings, outer: _Around
    ) -> None:
        inner = declare(bindings, outer.inherited)[1]
        declarations = declare_only(inner, outer.parent, undeclares=self._undeclares)
        template, places = _template_of(elements), elements.places
        is_all = np.array_equal(places, np.arange(len(template.piece_counts)))
        has_content, next_slots = np.zeros(len(places), np.bool_), slots + 1
        for whole_part, origin in zip(template.content, template.origins, strict=True):
            copied = inner if origin is Origin.COPIED else outer.copied
            around = _Around(inner, copied if origin is Origin.NESTED else inner, copied)
            part = whole_part if is_all else whole_part.gather(places)
            has_content |= part.any_of(is_filled(part))
            next_slots = self._content(part, next_slots, around)
        if elements.kind == Kind.DOCUMENT:
            self._put(np.append(slots, next_slots), Strings.repeated("", 2 * len(slots)))
            return
        names = elements.names
        tag: list[Strings | str] = ["<", names, declarations]
        for attributes in template.attributes:
            own = attributes.values.numbered().gather(places)
            numbers = getattr(own.items, "values", places[:0])
            if len(numbers):
                values = attributes.values.items.take(numbers)
                assert isinstance(values, Strings)
                written = leaf_xml(Kind.ATTRIBUTE, attributes.names.take(numbers), values)
                tag.append(written if own.is_single else _joined(written, own.offsets))
        tag.append(texts.either(has_content, ">", "/>"))
        self._put(slots, texts.concatenated(tag, len(places)))
        used = names.compact()
        ends = texts.concatenated(["</", Strings(used.dictionary), ">"], len(used.dictionary))
        self._put(next_slots, ends if used.codes is None else ends.take(used.codes))
        if not has_content.all():
            empty = next_slots[~has_content]
            self._put(empty, Strings.repeated("", len(empty)))

    def _content(self, part: Sequences, firsts: Ints, outer: _Around) -> Ints:
        """Takes each sequence's first slot, and returns the one after its last."""
        counts = _piece_counts(part.items)
        if part.is_single:
            slots, stops = firsts, firsts + counts
        else:
            before = offsets_of(counts)
            bounds = before.take(part.offsets)
            slots = before[:-1] + (firsts - bounds[:-1]).take(part.iterations)
            stops = firsts + np.diff(bounds)
        for places, items in pieces_of(part.items):
            if isinstance(items, Constructed):
                self._queue(items, slots.take(places), outer)
            elif isinstance(items, Strings):
                self._put(slots.take(places), _as_xml(items, outer.parent))
        return stops


def _joined(strings: Strings, offsets: Ints) -> Strings:
    return Strings(texts.join_runs(strings.texts, offsets))


def _as_xml(strings: Strings, outer: Bindings) -> Strings:
    if strings.type == STRING:
        return escaped(strings, texts.TEXT_ESCAPES)
    if not outer or (outer[0][0] and not texts.contains(strings.dictionary, " xmlns").any()):
        return strings
    is_one_node = strings.type == MARKUP
    return strings.map(
        lambda xml: texts_from(fitted(it, outer, is_one_node=is_one_node) for it in xml.to_pylist())
    )

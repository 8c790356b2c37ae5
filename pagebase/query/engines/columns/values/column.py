"""Columns: arrays of XQuery items. Each holds one type, except Mixed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pagebase.arrays import (
    NO_INTS,
    Ints,
    Mask,
    Texts,
    buffers_of,
    encode_texts,
    offsets_of,
    take_texts,
    texts_from,
    to_numpy,
)
from pagebase.query.engines.columns.declined import MAX_BYTES, check_bytes, failing_at

STRING, UNTYPED, URI = "string", "untypedAtomic", "anyURI"
INTEGER, DECIMAL, DOUBLE, BOOLEAN = "integer", "decimal", "double", "boolean"
FLOAT, QNAME = "float", "QName"
TEXTUAL = frozenset({STRING, UNTYPED, URI})
AS_WRITTEN = frozenset({STRING, UNTYPED})
"""Text compares with these as it is. To compare with a URI, its spaces are collapsed."""
BIG_INTEGER = "bigInteger"
"""An xs:integer of more than 64 bits, as a Python object. Arithmetic makes it a decimal first."""
FLOATING = frozenset({FLOAT, DOUBLE})
NUMERIC = frozenset({INTEGER, BIG_INTEGER, DECIMAL, *FLOATING})
FUNCTION = "(function)"


@lru_cache(maxsize=1024)
def _short_text(text: str) -> Texts:
    return texts_from([text])


class Column(ABC):
    type: str
    """An atomic type's local name, or a description in brackets."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, indices: Ints) -> Column: ...

    @classmethod
    @abstractmethod
    def join(cls, columns: Sequence[Self]) -> Column:
        """The columns end to end. They are of one family."""

    @property
    def family(self) -> Hashable:
        return self.type

    def note_reordering(self) -> None:  # noqa: B027  Few columns care.
        """These items are about to change places with those of another family."""


@dataclass(eq=False)
class Nodes(Column):
    """Nodes by their id in the forest. Ids ascend in document order."""

    ids: Ints
    type = "(node)"

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, indices: Ints) -> Nodes:
        return Nodes(self.ids.take(indices))

    @classmethod
    def join(cls, columns: Sequence[Self]) -> Nodes:
        return Nodes(np.concatenate([column.ids for column in columns]))


NO_ITEMS = Nodes(NO_INTS)


@dataclass(eq=False)
class Scalars(Column):
    """Integers as int64, doubles, floats, booleans, or decimals as Python objects."""

    values: NDArray[Any]
    type: str
    subtypes: Ints | None = None
    """Marks the items of derived types, such as xs:int, as `subtypes.py` numbers them."""

    def __len__(self) -> int:
        return len(self.values)

    def take(self, indices: Ints) -> Scalars:
        subtypes = None if self.subtypes is None else self.subtypes.take(indices)
        return Scalars(self.values.take(indices), self.type, subtypes)

    @classmethod
    def join(cls, columns: Sequence[Self]) -> Scalars:
        values = np.concatenate([column.values for column in columns])
        return Scalars(values, columns[0].type, _joined_subtypes(columns))


def _joined_subtypes(columns: Sequence[Scalars | Strings]) -> Ints | None:
    if all(column.subtypes is None for column in columns):
        return None
    return np.concatenate(
        [np.zeros(len(it), np.uint8) if it.subtypes is None else it.subtypes for it in columns]
    )


@dataclass(eq=False)
class Strings(Column):
    """Values of any other atomic type, as text: item i is `dictionary[codes[i]]`.

    Without codes the dictionary is the items. It may hold repeats and entries that no item uses.
    """

    dictionary: Texts
    codes: Ints | None = None
    type: str = STRING
    subtypes: Ints | None = None

    @classmethod
    def repeated(cls, text: str, count: int) -> Strings:
        return cls(
            _short_text(text) if len(text) < 200 else texts_from([text]), np.zeros(count, np.int64)
        )

    def __len__(self) -> int:
        return len(self.dictionary if self.codes is None else self.codes)

    def take(self, indices: Ints) -> Strings:
        codes = indices if self.codes is None else self.codes.take(indices)
        subtypes = None if self.subtypes is None else self.subtypes.take(indices)
        return Strings(self.dictionary, codes, self.type, subtypes)

    @classmethod
    def join(cls, columns: Sequence[Self]) -> Strings:
        parts = [column.compact() for column in columns]
        dictionary = pa.concat_arrays([part.dictionary for part in parts])
        if all(part.codes is None for part in parts):
            return Strings(dictionary, None, parts[0].type, _joined_subtypes(parts))
        firsts = offsets_of(np.array([len(part.dictionary) for part in parts]))
        codes = [
            part.spread(np.arange(firsts[index], firsts[index + 1]))
            for index, part in enumerate(parts)
        ]
        return Strings(dictionary, np.concatenate(codes), parts[0].type, _joined_subtypes(parts))

    @property
    def constant(self) -> str | None:
        """The one text of all items, if that is plain to see."""
        return self.dictionary[0].as_py() if len(self.dictionary) == 1 else None

    @property
    def texts(self) -> Texts:
        if self.codes is None:
            return self.dictionary
        if self.dictionary.nbytes * len(self.codes) > MAX_BYTES:
            offsets = buffers_of(self.dictionary)[0]
            check_bytes((offsets[1:].take(self.codes) - offsets.take(self.codes)).sum())
        return take_texts(self.dictionary, self.codes)

    def tolist(self) -> list[str]:
        compact = self.compact()
        entries: list[str] = compact.dictionary.to_pylist()
        if compact.codes is not None:
            entries = np.array(entries, object).take(compact.codes).tolist()
        return entries

    def typed(self, type: str) -> Strings:
        return Strings(self.dictionary, self.codes, type)

    def spread(self, per_entry: NDArray[Any]) -> NDArray[Any]:
        """From one value for each dictionary entry to one for each item."""
        return per_entry if self.codes is None else per_entry.take(self.codes)

    def compact(self) -> Strings:
        """The same items, with no unused entry."""
        if self.codes is None or (len(self.dictionary) == 1 and len(self.codes)):
            return self
        if len(self.codes) * 16 < len(self.dictionary):
            used, codes = np.unique(self.codes, return_inverse=True)
        else:
            is_used = np.zeros(len(self.dictionary), np.bool_)
            is_used[self.codes] = True
            used = np.flatnonzero(is_used)
            if len(used) == len(is_used):
                return self
            renumbered = np.empty(len(is_used), np.int64)
            renumbered[used] = np.arange(len(used))
            codes = renumbered.take(self.codes)
        return Strings(take_texts(self.dictionary, used), codes, self.type, self.subtypes)

    def distinct(self) -> tuple[Ints, Texts]:
        """A code for each item, equal where the texts are, and the text of each code."""
        compact = self.compact()
        codes, texts = encode_texts(compact.dictionary)
        return compact.spread(codes), texts

    def map(self, kernel: Callable[[Texts], Texts]) -> Strings:
        """Applies a kernel once to each entry in use."""
        compact = self.compact()
        return Strings(kernel(compact.dictionary), compact.codes)

    def measure(self, kernel: Callable[[Texts], Any]) -> NDArray[Any]:
        """Like `map`, for a kernel that gives numbers or booleans, in NumPy or Arrow."""
        compact = self.compact()
        values = kernel(compact.dictionary)
        return compact.spread(values if isinstance(values, np.ndarray) else to_numpy(values))


@dataclass(eq=False)
class Mixed(Column):
    """Items of several types. Each part holds, in order, the items whose tag is its index."""

    tags: Ints
    parts: Sequence[Column]
    type = "(mixed)"

    def __len__(self) -> int:
        return len(self.tags)

    @cached_property
    def _in_part(self) -> Ints:
        """Each item's place in its part. It is kept, since output takes batch after batch."""
        in_part = np.empty(len(self.tags), np.int64)
        for places, _ in pieces_of(self):
            in_part[places] = np.arange(len(places))
        return in_part

    def take(self, indices: Ints) -> Column:
        if (indices[1:] < indices[:-1]).any():
            for part in self.parts:
                part.note_reordering()
        tags, in_part = self.tags.take(indices), self._in_part.take(indices)
        chosen = [np.flatnonzero(tags == tag) for tag in range(len(self.parts))]
        return assemble(
            [(at, part.take(in_part[at])) for at, part in zip(chosen, self.parts, strict=True)]
        )

    @classmethod
    def join(cls, columns: Sequence[Self]) -> Column:
        return concatenate(columns)


Piece = tuple[Ints, Column]
"""Some items, with the ascending places that they have in a longer column."""


def pieces_of(column: Column) -> list[Piece]:
    """One piece for each type in the column."""
    if isinstance(column, Mixed):
        return [(np.flatnonzero(column.tags == tag), part) for tag, part in enumerate(column.parts)]
    return [(np.arange(len(column)), column)]


def parts_of(column: Column) -> Sequence[Column]:
    return column.parts if isinstance(column, Mixed) else [column] if len(column) else []


def types_of(column: Column) -> set[str]:
    return {part.type for part in parts_of(column)}


def assemble(pieces: Sequence[Piece]) -> Column:
    """The column made of these pieces, whose places together are 0, 1, 2 and so on."""
    families: dict[Hashable, list[Piece]] = {}
    for places, column in pieces:
        if isinstance(column, Mixed):
            for inner, part in pieces_of(column):
                families.setdefault(part.family, []).append((places[inner], part))
        elif len(column):
            families.setdefault(column.family, []).append((places, column))
    tags = np.empty(sum(len(places) for places, _ in pieces), np.int16)
    parts = []
    for tag, members in enumerate(families.values()):
        places, part = members[0]
        if len(members) > 1:
            places = np.concatenate([places for places, _ in members])
            part = type(part).join([column for _, column in members])
            if not (places[1:] > places[:-1]).all():
                part = part.take(_order_of_places(places, len(tags)))
        tags[places] = tag
        parts.append(part)
    return Mixed(tags, parts) if len(parts) > 1 else parts[0] if parts else NO_ITEMS


def _order_of_places(places: Ints, place_count: int) -> Ints:
    order = np.full(place_count, -1)
    order[places] = np.arange(len(places))
    return order if len(places) == place_count else order[order >= 0]


def concatenate(columns: Sequence[Column]) -> Column:
    columns = [column for column in columns if len(column)]
    if len(columns) <= 1:
        return columns[0] if columns else NO_ITEMS
    if len({column.family for column in columns}) == 1 and not isinstance(columns[0], Mixed):
        return type(columns[0]).join(columns)
    firsts = offsets_of(np.array([len(column) for column in columns]))
    return assemble([(np.arange(firsts[i], firsts[i + 1]), each) for i, each in enumerate(columns)])


def map_types(column: Column, change: Callable[[Any], Column]) -> Column:
    """Applies a function of one type's column, which keeps its length, to each type in turn."""
    if isinstance(column, Mixed):
        pieces = []
        for places, part in pieces_of(column):
            with failing_at(places, len(column)):
                pieces.append((places, change(part)))
        return assemble(pieces)
    return change(column) if len(column) else column


def map_type_pairs(left: Column, right: Column, combine: Callable[[Any, Any], Column]) -> Column:
    """Like `map_types`, for two aligned columns."""
    if isinstance(left, Mixed):
        pairs = [(at, part, right.take(at)) for at, part in pieces_of(left)]
    elif isinstance(right, Mixed):
        pairs = [(at, left.take(at), part) for at, part in pieces_of(right)]
    else:
        return combine(left, right) if len(left) else left
    pieces = []
    for at, a, b in pairs:
        with failing_at(at, len(left)):
            pieces.append((at, map_type_pairs(a, b, combine)))
    return assemble(pieces)


def mask_types(column: Column, test: Callable[[Any], Mask | bool]) -> Mask:
    """Like `map_types`, for a test of each item or of a whole type."""
    mask = np.empty(len(column), np.bool_)
    if isinstance(column, Mixed):
        for places, part in pieces_of(column):
            with failing_at(places, len(column)):
                mask[places] = test(part)
    elif len(column):
        mask[:] = test(column)
    return mask

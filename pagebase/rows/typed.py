"""Columns of one type, in Arrow arrays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, pairwise, repeat
from types import NoneType
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from pagebase import compute as pc
from pagebase.arrays import Ints, Mask, Texts, take_texts, texts_from, to_arrow, to_numpy
from pagebase.rows.items import Atomic, Node, atomic_text

Tag: TypeAlias = tuple[str, ...]
"""A type: one of those below, ("atomic", TYPE) or ("node", KIND, NAME)."""

STRING, INTEGER, DECIMAL = ("string",), ("integer",), ("decimal",)
DOUBLE, BOOLEAN = ("double",), ("boolean",)
SCALAR_TYPES: dict[Tag, Any] = {INTEGER: pa.int64(), DOUBLE: pa.float64(), BOOLEAN: pa.bool_()}
"""Values of every other type are held as text: a decimal in canonical form, a node's content."""

_KINDS: dict[str, Any] = {
    "string": str,
    "integer": int,
    "decimal": Decimal,
    "double": float,
    "boolean": bool,
    "atomic": Atomic,
    "node": Node,
}


@dataclass(eq=False)
class Typed:
    """A `Column` whose cell i is `entries[codes[i]]`, or without codes `entries[i]`.

    No entry is null: the code of a gap is the number of entries. Work on an entry is done once for
    all the cells that share it.
    """

    tag: Tag
    entries: Any
    codes: Ints | None = None

    @staticmethod
    def of_texts(texts: Iterable[str]) -> "Typed":
        return Typed(STRING, texts_from(texts))

    @staticmethod
    def with_gaps(tag: Tag, entries: Any, is_filled: Mask) -> "Typed":
        """From an entry for each cell that is filled."""
        if len(entries) == len(is_filled):
            return Typed(tag, entries)
        return Typed(tag, entries, np.where(is_filled, is_filled.cumsum() - 1, len(entries)))

    @staticmethod
    def of(tag: Tag, values: list[Any]) -> "Typed | None":
        """None unless all the values are of that type."""
        present = [value for value in values if value is not None]
        if set(map(type, present)) - {_KINDS[tag[0]]}:
            return None
        if tag in SCALAR_TYPES:
            try:
                entries = to_arrow(np.array(present, SCALAR_TYPES[tag].to_pandas_dtype()))
            except OverflowError:
                return None
        elif tag[1:]:
            if any(value[:-1] != tag[1:] for value in present):
                return None
            entries = texts_from(value[-1] for value in present)
        else:
            entries = texts_from(map(atomic_text, present))
        return Typed.with_gaps(tag, entries, np.array([value is not None for value in values]))

    @staticmethod
    def join(columns: Sequence["Typed"]) -> "Typed":
        """The columns end to end. They are of one type."""
        tag, entries = columns[0].tag, pa.concat_arrays([each.entries for each in columns])
        if all(each.codes is None for each in columns):
            return Typed(tag, entries)
        bounds = pairwise(accumulate((len(each.entries) for each in columns), initial=0))
        codes = [
            each.spread(np.arange(*own), len(entries))
            for each, own in zip(columns, bounds, strict=True)
        ]
        return Typed(tag, entries, np.concatenate(codes))

    def __len__(self) -> int:
        return len(self.entries if self.codes is None else self.codes)

    @property
    def typed(self) -> "Typed":
        return self

    @property
    def fields(self) -> None:
        return None

    @property
    def is_markup(self) -> bool:
        return self.tag[:2] in (("node", "element"), ("node", "document"))

    @property
    def holds_text(self) -> bool:
        """Whether each entry is the text of its value."""
        return self.tag not in SCALAR_TYPES and not self.is_markup

    def gaps(self) -> Mask | None:
        """None if there is no gap."""
        if self.codes is None:
            return None
        gaps: Mask = self.codes == len(self.entries)
        return gaps if gaps.any() else None

    def kinds(self) -> set[type]:
        if (gaps := self.gaps()) is None:
            return {_KINDS[self.tag[0]]}
        return {NoneType} if gaps.all() else {_KINDS[self.tag[0]], NoneType}

    def values(self) -> list[Any]:
        return self.spread_objects(self.entry_values(), None)

    def entry_values(self) -> list[Any]:
        if self.tag in SCALAR_TYPES:
            return to_numpy(self.entries).tolist()  # type: ignore[no-any-return]
        texts: list[Any] = self.entries.to_pylist()
        if self.tag in (STRING, DECIMAL):
            return texts if self.tag == STRING else list(map(Decimal, texts))
        fields = zip(*map(repeat, self.tag[1:]), texts, strict=False)
        return list(map(tuple.__new__, repeat(_KINDS[self.tag[0]]), fields))

    def spread(self, per_entry: Any, gap: object) -> Any:
        """From a NumPy array with a value for each entry to one with a value for each cell."""
        if self.codes is None:
            return per_entry
        return np.append(per_entry, np.array([gap], per_entry.dtype)).take(self.codes)

    def spread_objects(self, per_entry: list[Any], gap: object) -> list[Any]:
        if self.codes is None:
            return per_entry
        cells: list[Any] = self.spread(np.fromiter(per_entry, object, len(per_entry)), gap).tolist()
        return cells

    def spread_array(self, per_entry: Any) -> Any:
        """Like `spread`, in Arrow. A gap is null."""
        if self.codes is None:
            return per_entry
        if (gaps := self.gaps()) is None:
            return pc.take(per_entry, to_arrow(self.codes))
        buffers = [to_arrow(~gaps).buffers()[1], to_arrow(self.codes).buffers()[1]]
        kind = pa.from_numpy_dtype(self.codes.dtype)
        return pc.take(per_entry, pa.Array.from_buffers(kind, len(self), buffers))

    def slice(self, start: int, stop: int) -> "Typed":
        if self.codes is None:
            return Typed(self.tag, self.entries[start:stop])
        return Typed(self.tag, self.entries, self.codes[start:stop]).compact()

    def take(self, places: Iterable[int]) -> "Typed":
        at = places if isinstance(places, np.ndarray) else np.fromiter(places, np.int64)
        if self.codes is None:
            return Typed(self.tag, take_texts(self.entries, at))
        return Typed(self.tag, self.entries, self.codes.take(at)).compact()

    def compact(self) -> "Typed":
        """The same cells, with a copy of just the entries that they use."""
        if self.codes is None:
            return Typed(self.tag, pa.concat_arrays([self.entries]))
        count = len(self.entries)
        if not len(self.codes) or (
            self.codes[-1] < count and (self.codes[1:] > self.codes[:-1]).all()
        ):
            return Typed(self.tag, take_texts(self.entries, self.codes))
        lowest = self.codes.min()
        codes = self.codes - lowest
        is_used = np.zeros(codes.max() + 1, np.bool_)
        is_used[codes] = True
        used = np.flatnonzero(is_used)
        renumbered = np.empty(len(is_used), np.int64)
        renumbered[used] = np.arange(len(used))
        used += lowest
        entries = take_texts(self.entries, used[:-1] if used[-1] == count else used)
        return Typed(self.tag, entries, renumbered.take(codes))

    def with_texts(self, texts: Texts, gap: str) -> "Typed":
        """A column of strings without gaps, from a text for each entry."""
        if self.gaps() is not None:
            texts = pa.concat_arrays([texts, texts_from([gap])])
        return Typed(STRING, texts, self.codes)

    def rewritten(self, places: Ints, rewrite: Callable[[Texts], Texts]) -> "Typed":
        """For strings without gaps: the cells, with the entries at these places changed."""
        if not len(places):
            return self
        entries = pa.concat_arrays([self.entries, rewrite(take_texts(self.entries, places))])
        renumbered = np.arange(len(self.entries))
        renumbered[places] = np.arange(len(self.entries), len(entries))
        return Typed(STRING, entries, self.spread(renumbered, 0))

"""A segment: the immutable node index of a batch of pages.

Every node is a row, in document order; an element's attributes and xmlns declarations follow it
directly. A last, spare row closes the ranges.

| Column | One entry per | Holds |
|---|---|---|
| name | row | a code into `names`, which has text first and the rest sorted by kind |
| size | row | the rows in its subtree, itself included |
| rise | row | the distance back to its parent; 0 for a root |
| content | row | an attribute's value code; for any other node, where its text starts in `heap` |
| digest | row | a byte derived from the string value of a document, element or text node |
| heap | byte | all text nodes end to end, so a string value is one slice |
| roots | page | its first row |
| named_rows, named_starts | element, comment, instruction | rows, sorted by name code, then row |
| value_data, value_offsets | distinct attribute | values, by name code, then by text |
| value_starts | name | its first value code; names with a prefix share their unresolved form's |
| valued_rows, valued_starts | attribute | rows, sorted by value code, then row |
| remark_rows, remark_data, remark_offsets | comment, instruction | its row and its content |

`size` takes one byte and `rise` two; the few larger values lie in `*_far_rows` and `*_far`.
The file is Arrow IPC: one record whose fields are lists, with a checksum for each. The columns in
`_COMPRESSED` are decompressed as they are read; the others are used straight from the mapped file.
Limits: under 2**31 rows and 2 GB of text.
"""

import errno
import json
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import pyarrow as pa
import xxhash
import zstandard

from pagebase.arrays import (
    Ints,
    Mask,
    Texts,
    offsets_of,
    texts_from_buffers,
    to_arrow,
    to_numpy,
)
from pagebase.errors import DamagedSegmentError, StoreError
from pagebase.store import disk
from pagebase.store.index.compression import CompressedColumn, Encoding, compress
from pagebase.store.index.nodes import Kind, NodeName

LAYOUT = b"5"
"""Changes with the columns' meaning. A segment in another layout is rebuilt."""

_FAR = {"size": 0xFF, "rise": 0xFFFF}
"""The mark, in a narrow column, of a value that does not fit."""
# Not those that nearly every step reads: each command would have to decompress them whole.
_COMPRESSED = {
    "heap": Encoding(np.uint8),
    "digest": Encoding(np.uint8),
    "named_rows": Encoding(np.int32, as_differences=True),
    "valued_rows": Encoding(np.int32, as_differences=True),
    "value_data": Encoding(np.uint8),
    "value_offsets": Encoding(np.int64, as_differences=True),
    "remark_rows": Encoding(np.int64, as_differences=True),
    "remark_data": Encoding(np.uint8),
    "remark_offsets": Encoding(np.int64, as_differences=True),
}


def narrow_columns(name: str, parts: Sequence[Ints]) -> dict[str, Ints]:
    """The columns that hold the values of all the parts in one or two bytes each."""
    mark = _FAR[name]
    near = np.concatenate(parts, dtype=np.min_scalar_type(mark), casting="unsafe")
    firsts = offsets_of(np.array([len(part) for part in parts]))
    places = [np.flatnonzero(part >= mark) for part in parts]
    far_rows = np.concatenate([own + firsts[index] for index, own in enumerate(places)])
    far = np.concatenate([part[own] for part, own in zip(parts, places, strict=True)])
    near[far_rows] = mark
    return {name: near, f"{name}_far_rows": far_rows, f"{name}_far": far}


def _checksum(column: Ints) -> str:
    return f"{column.dtype.str}:{xxhash.xxh3_64_hexdigest(column.data)}"


def _stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


class Segment:
    def __init__(
        self,
        columns: Mapping[str, Ints],
        path: Path | None = None,
        checksums: Mapping[str, str] | None = None,
    ) -> None:
        self._columns = columns
        self.path = path
        self._checksums = checksums or {}
        self._sound = dict(columns) if checksums is None else {}
        self._compressed: dict[str, CompressedColumn] = {}
        self._encodings = {} if checksums is None else _COMPRESSED
        self._texts_in_use: WeakValueDictionary[str, Texts] = WeakValueDictionary()
        self._stamp = _stamp_of(path) if path else None

    @classmethod
    def open(cls, path: Path) -> "Segment":
        try:
            with pa.memory_map(os.fsencode(path)) as file:
                record = pa.ipc.open_file(file).get_batch(0)
            record.validate()
            metadata = record.schema.metadata
            if metadata[b"layout"] != LAYOUT:
                raise DamagedSegmentError(path.name, "is in another version's layout")
            checksums = json.loads(metadata[b"checksums"])
            columns = {name: to_numpy(record.column(name).values) for name in checksums}
        except FileNotFoundError:
            raise DamagedSegmentError(path.name, "is missing") from None
        except (OSError, pa.ArrowException, ValueError, KeyError, TypeError) as error:
            if os.strerror(errno.ENOMEM) in str(error):  # Arrow gives no errno.
                raise StoreError(
                    f"the system will not map another index file in {path.parent}: merge them with "
                    "`pagebase compact`, or raise vm.max_map_count or the limit of virtual memory"
                ) from None
            raise DamagedSegmentError(path.name, f"cannot be read: {error}") from None
        return cls(columns, path, checksums)

    def __reduce__(self) -> tuple[Callable[..., "Segment"], tuple[object]]:
        """A file is opened afresh by whoever receives its segment."""
        return (Segment.open, (self.path,)) if self.path else (Segment, (dict(self._columns),))

    def write(self, path: Path) -> None:
        columns = {name: self.column(name) for name in self._columns}
        columns |= {name: compress(columns[name], how) for name, how in _COMPRESSED.items()}
        checksums = {name: _checksum(column) for name, column in columns.items()}
        lists = [
            pa.LargeListArray.from_arrays(to_arrow(np.array([0, len(column)])), to_arrow(column))
            for column in columns.values()
        ]
        metadata = {b"layout": LAYOUT, b"checksums": json.dumps(checksums)}
        record = pa.RecordBatch.from_arrays(lists, list(columns), metadata=metadata)
        with path.open("wb") as file:
            with pa.ipc.new_file(file, record.schema) as writer:
                writer.write_batch(record)
            file.flush()
            disk.sync_file(file.fileno())

    def verify(self) -> None:
        for name in self._columns:
            self._stored(name)

    def is_as_opened(self) -> bool:
        """What is written to a file shows in its mapping, also after its checksums were met."""
        return self.path is None or _stamp_of(self.path) == self._stamp

    def confirm(self) -> None:
        """Raises if what has been read was damaged meanwhile."""
        if self.is_as_opened():
            return
        if self.path and _stamp_of(self.path):
            raise self._damage("was written to while it was read")
        # Its name is gone, most likely because it was merged into another.
        used, self._sound = list(self._sound), {}
        for name in used:
            self._stored(name)

    def column(self, name: str) -> Ints:
        if name not in self._encodings:
            return self._stored(name)
        try:
            return self._compressed_column(name).whole()
        except zstandard.ZstdError:
            raise self._damage(f"is damaged in its column {name}") from None

    def column_covering(self, name: str, starts: Ints, stops: Ints) -> Ints:
        """The column, of which only these ranges may be read. They may come in any order."""
        if name not in self._encodings:
            return self._stored(name)
        try:
            return self._compressed_column(name).covering(starts, stops)
        except zstandard.ZstdError:
            raise self._damage(f"is damaged in its column {name}") from None

    def _compressed_column(self, name: str) -> CompressedColumn:
        return self._compressed.get(name) or self._compressed.setdefault(
            name, CompressedColumn(self._stored(name), self._encodings[name])
        )

    def _stored(self, name: str) -> Ints:
        if name in self._sound:
            return self._sound[name]
        column = self._columns.get(name)
        if column is None or _checksum(column) != self._checksums[name]:
            raise self._damage(f"is damaged in its column {name}")
        self._sound[name] = column
        return column

    @property
    def page_count(self) -> int:
        return len(self.column("roots"))

    @cached_property
    def row_count(self) -> int:
        """Reads no column: every query asks it of every segment. The lengths check each other."""
        lengths = {len(self._columns.get(name, ())) for name in ("name", "size", "rise")}
        if len(lengths) > 1 or 0 in lengths:
            raise self._damage("is damaged in its number of rows")
        return lengths.pop() - 1

    @cached_property
    def names(self) -> list[NodeName]:
        return [NodeName(*name) for name in json.loads(self.column("names").tobytes())]

    @cached_property
    def name_kinds(self) -> Ints:
        """The kind of each name code."""
        return np.array([name.kind for name in self.names], np.uint8)

    @cached_property
    def first_remark_code(self) -> int:
        """Nodes with a lower name code have their string value in the heap."""
        return int(np.count_nonzero(self.name_kinds < Kind.COMMENT))

    @cached_property
    def first_attached_code(self) -> int:
        return int(np.count_nonzero(~self.name_is_attached))

    @cached_property
    def name_is_attached(self) -> Mask:
        """Which name codes are of attributes or xmlns declarations: rows that are not children."""
        return self.name_kinds >= Kind.ATTRIBUTE

    @property
    def values(self) -> Texts:
        return self._texts("value")

    @property
    def remarks(self) -> Texts:
        return self._texts("remark")

    def name_codes(self, rows: Ints) -> Ints:
        return self.column("name").take(rows)

    def kinds(self, rows: Ints) -> Ints:
        return self.name_kinds.take(self.name_codes(rows))

    def ends(self, rows: Ints) -> Ints:
        """The row after each subtree."""
        return self._moved(rows, np.add, "size")

    def parents(self, rows: Ints) -> Ints:
        """Each row's parent. A root gives itself."""
        return self._moved(rows, np.subtract, "rise")

    def slots(self, rows: Ints) -> Ints:
        """The index of the page that holds each row."""
        return self.column("roots").searchsorted(rows, "right") - 1

    def rows_named(self, code: int) -> Ints:
        bounds = self.column("named_starts")[code : code + 2]
        return self.column_covering("named_rows", bounds[:1], bounds[1:])[bounds[0] : bounds[1]]

    def _texts(self, name: str) -> Texts:
        """The same object while anyone holds it. A cache would never let go of its bytes."""
        if (texts := self._texts_in_use.get(name)) is None:
            texts = texts_from_buffers(self.column(f"{name}_offsets"), self.column(f"{name}_data"))
            texts = self._texts_in_use.setdefault(name, texts)
        return texts

    def _damage(self, reason: str) -> DamagedSegmentError:
        return DamagedSegmentError(self.path.name if self.path else "", reason)

    def _moved(self, rows: Ints, move: np.ufunc, name: str) -> Ints:
        """Each row, moved by its value in a narrow column."""
        distances = self._stored(name).take(rows)
        moved: Ints = move(rows, distances)
        far_rows = self._stored(f"{name}_far_rows")
        if len(far_rows) and len(far := (distances == _FAR[name]).nonzero()[0]):
            own = rows[far]
            moved[far] = move(own, self._stored(f"{name}_far")[far_rows.searchsorted(own)])
        return moved

"""Builds a segment from canonical XML, a chunk at a time, so that the work stays in the cache."""

import json
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from pagebase.arrays import (
    Ints,
    Texts,
    buffers_of,
    encode_texts,
    offsets_of,
    run_starts,
    sorting_order,
    stable_order,
    take_texts,
)
from pagebase.store.index.node_rows import NodeRows, node_rows
from pagebase.store.index.nodes import TEXT_CODE, NodeName
from pagebase.store.index.segment import Segment, narrow_columns
from pagebase.store.index.tags import DOCUMENT_TAG, NameTable

CHUNK_BYTES = 4 << 20

_OPEN, _CLOSE = f"<{DOCUMENT_TAG}>".encode(), f"</{DOCUMENT_TAG}>".encode()


def index_pages(pages: Iterable[bytes]) -> Segment:
    """A segment whose slots are these pages, each under a document node."""
    return index_trees(_chunks(pages))


def _chunks(pages: Iterable[bytes]) -> Iterator[bytes]:
    pieces: list[bytes] = []
    size = 0
    for page in pages:
        if size >= CHUNK_BYTES:
            yield b"".join(pieces)
            pieces, size = [], 0
        pieces += _OPEN, page, _CLOSE
        size += len(page)
    yield b"".join(pieces)


def index_trees(chunks: Iterable[bytes], *, unwrap: bool = False) -> Segment:
    """A segment with one slot for each outermost element. No element spans two chunks.

    With `unwrap`, the root of each slot is that element's first attribute or child instead.
    """
    table = NameTable()
    parts = [node_rows(chunk, table) for chunk in chunks]
    for part in parts if unwrap else ():
        part.roots += 1
        part.rise[part.roots] = 0
    names = _sort_names(table, parts)
    name_count = len(names)
    firsts = offsets_of(np.array([len(part.name) for part in parts])).tolist()

    def joined(column: str, spare: int, dtype: type | np.dtype = np.int32) -> Ints:
        columns = [*(getattr(part, column) for part in parts), [spare]]
        return np.concatenate(columns, dtype=dtype, casting="unsafe")

    def rows(column: str) -> Ints:
        return np.concatenate([getattr(part, column) + firsts[i] for i, part in enumerate(parts)])

    values, value_names, value_codes = _distinct_values(parts)
    text_size = 0
    for part in parts:
        part.content += text_size
        text_size += len(part.heap)
    content, attribute_rows = joined("content", text_size), rows("attribute_rows")
    content[attribute_rows] = value_codes
    name, named_rows = joined("name", TEXT_CODE, np.min_scalar_type(name_count)), rows("named_rows")
    return Segment(
        {
            "names": np.frombuffer(json.dumps(names).encode(), np.uint8),
            "name": name,
            **narrow_columns("size", [*(part.size for part in parts), np.ones(1, np.int32)]),
            **narrow_columns("rise", [*(part.rise for part in parts), np.zeros(1, np.int32)]),
            "content": content,
            "digest": joined("digest", 0, np.uint8),
            "heap": np.concatenate([part.heap for part in parts]),
            "roots": rows("roots"),
            **_postings("named", named_rows, name.take(named_rows), name_count),
            **_text_columns("value", values),
            "value_starts": value_names.searchsorted(np.arange(name_count + 1)),
            **_postings("valued", attribute_rows, value_codes, len(values)),
            "remark_rows": rows("remark_rows"),
            **_text_columns("remark", pa.concat_arrays([part.remarks for part in parts])),
        }
    )


def _sort_names(table: NameTable, parts: Sequence[NodeRows]) -> list[NodeName]:
    """Recodes the parts, so that the names of one kind are a range of codes."""
    text, *others = table.codes
    names = [text, *sorted(others)]
    recoded = np.empty(len(names), np.min_scalar_type(len(names)))
    recoded[[table.codes[name] for name in names]] = np.arange(len(names))
    for part in parts:
        part.name, part.value_names = recoded.take(part.name), recoded.take(part.value_names)
    return names


def _distinct_values(parts: Sequence[NodeRows]) -> tuple[Texts, Ints, Ints]:
    """Each (name, value) once, by name and then by value, and the code of each attribute's."""
    codes, texts = encode_texts(pa.concat_arrays([part.values for part in parts]))
    by_text = sorting_order(texts)
    ranks = np.empty(len(texts), np.int64)
    ranks[by_text] = np.arange(len(texts))
    names = np.concatenate([part.value_names for part in parts], dtype=np.int64)
    pairs = names * len(texts) + ranks.take(codes)
    order = stable_order(pairs)
    is_new = run_starts(pairs.take(order))
    recoded = np.empty(len(pairs), np.int32)
    recoded[order] = is_new.cumsum() - 1
    firsts = offsets_of(np.array([len(part.values) for part in parts]))
    own_codes = [
        recoded[firsts[index] :].take(part.content.take(part.attribute_rows))
        for index, part in enumerate(parts)
    ]
    kept = order[is_new]
    return take_texts(texts, codes.take(kept)), names.take(kept), np.concatenate(own_codes)


def _postings(name: str, rows: Ints, codes: Ints, code_count: int) -> dict[str, Ints]:
    """The ascending rows sorted by code, and where each code's start."""
    starts = offsets_of(np.bincount(codes, minlength=code_count)).astype(np.int32)
    return {f"{name}_rows": rows.take(stable_order(codes)), f"{name}_starts": starts}


def _text_columns(name: str, texts: Texts) -> dict[str, Ints]:
    offsets, data = buffers_of(texts)
    return {f"{name}_offsets": offsets, f"{name}_data": data}

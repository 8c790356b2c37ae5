"""Turns a chunk of canonical XML into one row for each node, with array operations."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pagebase.arrays import (
    Bytes,
    Ints,
    Mask,
    Texts,
    buffers_of,
    expand_ranges,
    offsets_of,
    stable_order,
    take_texts,
)
from pagebase.store.index.digests import digests
from pagebase.store.index.nodes import TEXT_CODE, Kind
from pagebase.store.index.tags import NameTable, Tags, find_tags, parse_heads


@dataclass
class NodeRows:
    """The columns of a segment, with rows, offsets and value codes that count from this chunk."""

    name: Ints
    size: Ints
    rise: Ints
    content: Ints
    digest: Bytes
    heap: Bytes
    roots: Ints
    named_rows: Ints
    attribute_rows: Ints
    values: Texts
    value_names: Ints
    remark_rows: Ints
    remarks: Texts


class _Places(NamedTuple):
    """Each tag gives the rows of its element, of the attributes, and of the text after it."""

    starts: Ints
    """Which tags are start tags."""
    before_text: Ints
    """Which tags have text after them."""
    first_rows: Ints
    """For each tag; and lastly the number of rows."""
    element_rows: Ints
    text_rows: Ints


def node_rows(xml: bytes, table: NameTable) -> NodeRows:
    """In steps, each of which lets go of its arrays: a chunk may be one huge page."""
    tags = find_tags(xml)
    heads = parse_heads(tags.heads, table)
    attribute_counts = heads.attribute_counts.take(tags.head_codes)
    places = _places(tags, attribute_counts)
    rise, size, roots = _shape(tags, places, attribute_counts)
    heap, content, digest = _text_columns(tags, places, size)

    name = np.full(len(size), TEXT_CODE, np.int32)
    name[places.element_rows] = heads.names.take(tags.head_codes)

    owners, ranks = expand_ranges(np.zeros(len(attribute_counts), np.int8), attribute_counts)
    in_heads = offsets_of(heads.attribute_counts).take(tags.head_codes.take(owners)) + ranks
    ranks += 1
    attribute_rows = places.element_rows.take(owners) + ranks
    name[attribute_rows] = heads.attribute_names.take(in_heads)
    rise[attribute_rows], content[attribute_rows] = ranks, in_heads

    rows = NodeRows(
        *(name, size, rise, content, digest, heap, roots),
        named_rows=places.element_rows,
        attribute_rows=attribute_rows.astype(np.int32),
        values=heads.values,
        value_names=heads.attribute_names,
        remark_rows=places.first_rows[tags.remarks].astype(np.int64),
        remarks=tags.remark_texts,
    )
    _resolve_prefixes(rows, table)
    return rows


def _places(tags: Tags, attribute_counts: Ints) -> _Places:
    starts, before_text = np.flatnonzero(~tags.is_end), np.flatnonzero(tags.has_text)
    first_rows = np.zeros(len(tags.is_end) + 1, np.int32)
    first_rows[1:][starts] = attribute_counts + 1
    first_rows[1:] += tags.has_text
    first_rows.cumsum(dtype=np.int32, out=first_rows)
    element_rows, text_rows = first_rows.take(starts), first_rows[1:].take(before_text) - 1
    return _Places(starts, before_text, first_rows, element_rows, text_rows)


def _shape(tags: Tags, places: _Places, attribute_counts: Ints) -> tuple[Ints, Ints, Ints]:
    """The columns `rise`, which is not set for attributes, `size` and `roots`."""
    starts, before_text, first_rows, element_rows, text_rows = places
    around, is_outermost = _open_around(tags, first_rows)
    roots = first_rows[:-1][is_outermost].astype(np.int64)
    rise = np.empty(first_rows[-1], np.int32)
    rise[element_rows] = element_rows - around.take(starts)
    rise[text_rows] = text_rows - around[1:].take(before_text)
    rise[roots] = 0

    size = np.ones(first_rows[-1], np.int32)
    size[element_rows] = attribute_counts + 1
    end_tags = np.flatnonzero(tags.is_end)
    closed_rows = around.take(end_tags)
    size[closed_rows] = first_rows.take(end_tags) - closed_rows
    return rise, size, roots


def _open_around(tags: Tags, first_rows: Ints) -> tuple[Ints, Mask]:
    """The row of the innermost element open before each tag, and which start tags have none."""
    deepens = ~(tags.is_end | tags.is_empty)
    depths = np.cumsum(deepens.view(np.int8) - tags.is_end.view(np.int8), dtype=np.int32)
    is_outermost = (depths == deepens) & ~tags.is_end
    # Sorted by depth, a start tag is followed by the tags that bring the depth back to its own.
    order = stable_order(depths)
    del depths
    is_leader = deepens.take(order)
    leader_rows = np.append(np.int32(0), first_rows.take(order[is_leader]))
    around = np.zeros(len(order) + 1, np.int32)
    around[1:][order] = leader_rows[is_leader.cumsum(dtype=np.int32)]
    return around, is_outermost


def _text_columns(tags: Tags, places: _Places, size: Ints) -> tuple[Bytes, Ints, Bytes]:
    """The columns `heap`, `content`, which is not right for attributes, and `digest`."""
    offsets, heap = buffers_of(tags.texts)
    offsets = offsets.astype(np.int32)
    content = np.zeros(len(size) + 1, np.int32)
    content[1:][places.text_rows] = np.diff(offsets)
    content.cumsum(dtype=np.int32, out=content)
    digest = np.zeros(len(size), np.uint8)
    digest[places.text_rows] = digests(heap, offsets[:-1], offsets[1:])
    filled = places.element_rows[~tags.is_empty.take(places.starts)]
    digest[filled] = digests(heap, content.take(filled), content.take(filled + size.take(filled)))
    return heap, content[:-1], digest


def _resolve_prefixes(rows: NodeRows, table: NameTable) -> None:
    """Gives a new name code to each row that lies under an xmlns declaration of its prefix."""
    if not table.has_declarations:
        return
    names = list(table.codes)
    present = np.flatnonzero(np.bincount(rows.name)).tolist()
    declared = {names[code].local: code for code in present if names[code].kind == Kind.NAMESPACE}
    users = defaultdict(list)
    for code in present:
        kind, _, _, prefix = names[code]
        if prefix in declared and (kind == Kind.ELEMENT or (kind == Kind.ATTRIBUTE and prefix)):
            users[prefix].append(code)
    if not users:
        return
    by_name, starts = stable_order(rows.name), offsets_of(np.bincount(rows.name))
    for prefix, codes in users.items():
        using = np.sort(
            np.concatenate([by_name[starts[code] : starts[code + 1]] for code in codes])
        )
        declarations = by_name[starts[declared[prefix]] : starts[declared[prefix] + 1]]
        owners = declarations - rows.rise[declarations]
        # Outer declarations come first, so inner ones overwrite them.
        uri_codes = np.full(len(using), -1, np.int64)
        firsts, lasts = using.searchsorted(owners), using.searchsorted(owners + rows.size[owners])
        for first, last, uri_code in zip(firsts, lasts, rows.content[declarations], strict=True):
            uri_codes[first:last] = uri_code
        using, uri_codes = using[uri_codes >= 0], uri_codes[uri_codes >= 0]
        pairs, inverse = np.unique(uri_codes << 32 | rows.name[using], return_inverse=True)
        uris = take_texts(rows.values, pairs >> 32).to_pylist()
        resolved = [
            table.code(names[pair & 0xFFFFFFFF]._replace(uri=uri))
            for pair, uri in zip(pairs.tolist(), uris, strict=True)
        ]
        rows.name[using] = np.array(resolved, np.int32)[inverse]

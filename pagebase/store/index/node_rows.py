"""Turns a chunk of canonical XML into one row for each node, with array operations."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from pagebase.arrays import (
    Bytes,
    Ints,
    Texts,
    buffers_of,
    encode_texts,
    expand_ranges,
    offsets_of,
    slices_of,
    stable_order,
    take_texts,
)
from pagebase.store.index.digests import digests
from pagebase.store.index.nodes import TEXT_CODE, Kind
from pagebase.store.index.tags import NameTable, Tags, find_tags, parse_heads, unescape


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


def node_rows(xml: bytes, table: NameTable) -> NodeRows:
    data = np.frombuffer(xml, np.uint8)
    tags = find_tags(xml)
    starts = np.flatnonzero(~tags.is_end)
    head_codes, head_texts = encode_texts(
        slices_of(data, tags.opens.take(starts) + 1, tags.head_stops.take(starts))
    )
    heads = parse_heads(head_texts, table)
    attribute_counts = heads.attribute_counts.take(head_codes)

    # Each tag gives the rows of its element, of the attributes, and of the text after it.
    has_text = np.append(tags.closes[:-1] + 1 < tags.opens[1:], False)[: len(tags.opens)]
    before_text = np.flatnonzero(has_text)
    row_counts = has_text.astype(np.int64)
    row_counts[starts] += attribute_counts + 1
    first_rows = offsets_of(row_counts)
    element_rows, text_rows = first_rows.take(starts), first_rows[1:].take(before_text) - 1
    owners, places = expand_ranges(np.zeros(len(starts), np.int64), attribute_counts)
    in_heads = offsets_of(heads.attribute_counts).take(head_codes.take(owners)) + places
    attribute_rows = element_rows.take(owners) + places + 1
    row_count = first_rows[-1]

    name = np.full(row_count, TEXT_CODE, np.int32)
    name[element_rows] = heads.names.take(head_codes)
    name[attribute_rows] = heads.attribute_names.take(in_heads)

    inside, roots = _open_after(tags, starts)
    inside_rows = first_rows.take(inside)
    rise = np.empty(row_count, np.int32)
    rise[element_rows] = element_rows - inside_rows.take(starts - 1)
    rise[element_rows[roots]] = 0
    rise[text_rows], rise[attribute_rows] = text_rows - inside_rows.take(before_text), places + 1

    size = np.ones(row_count, np.int32)
    size[element_rows] = attribute_counts + 1
    end_tags = np.flatnonzero(tags.is_end)
    closed_rows = inside_rows.take(end_tags - 1)
    size[closed_rows] = first_rows.take(end_tags) - closed_rows

    texts = slices_of(data, tags.closes.take(before_text) + 1, tags.opens[1:].take(before_text))
    text_offsets, heap = buffers_of(unescape(texts))
    content = np.empty(row_count, np.int32)
    texts_before = offsets_of(has_text)
    content[element_rows] = text_offsets.take(texts_before.take(starts))
    content[text_rows] = text_offsets[:-1]
    content[attribute_rows] = in_heads

    text_stops = text_offsets.take(texts_before.take(end_tags))
    digest = np.zeros(row_count, np.uint8)
    digest[text_rows] = digests(heap, text_offsets[:-1], text_offsets[1:])
    digest[closed_rows] = digests(heap, content.take(closed_rows), text_stops)

    rows = NodeRows(
        *(name, size, rise, content, digest, heap),
        roots=element_rows[roots],
        named_rows=element_rows.astype(np.int32),
        attribute_rows=attribute_rows.astype(np.int32),
        values=heads.values,
        value_names=heads.attribute_names,
        remark_rows=first_rows[tags.remarks],
        remarks=tags.remark_texts,
    )
    _resolve_prefixes(rows, table)
    return rows


def _open_after(tags: Tags, starts: Ints) -> tuple[Ints, Ints]:
    """The innermost start tag still open after each tag, and which of `starts` are outermost."""
    deepens = ~(tags.is_end | tags.is_empty)
    depths = np.cumsum(deepens.view(np.int8) - tags.is_end.view(np.int8), dtype=np.int32)
    # Sorted by depth, a start tag is followed by the tags that bring the depth back to its own.
    order = stable_order(depths)
    leaders = np.maximum.accumulate(np.arange(len(order)) * deepens.take(order))
    inside = np.empty(len(order), np.int64)
    inside[order] = order.take(leaders)
    return inside, np.flatnonzero((depths == deepens).take(starts))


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

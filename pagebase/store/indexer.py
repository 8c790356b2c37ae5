"""Builds a segment from canonical XML, with array operations over the whole batch."""

import json
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pagebase.store.arrays import (
    Ints,
    Texts,
    buffers_of,
    expand_ranges,
    offsets_of,
    slices_of,
    take_texts,
)
from pagebase.store.nodes import TEXT_CODE, Kind
from pagebase.store.segment import Segment, narrow_columns
from pagebase.store.tags import (
    DOCUMENT_TAG,
    NameTable,
    Tags,
    find_tags,
    parse_heads,
    start_tag_heads,
    unescape,
)

_OPEN, _CLOSE = f"<{DOCUMENT_TAG}>".encode(), f"</{DOCUMENT_TAG}>".encode()


def index_pages(pages: Sequence[bytes]) -> Segment:
    """A segment whose slots are these pages, each under a document node."""
    return index_trees(b"".join(part for page in pages for part in (_OPEN, page, _CLOSE)))


def index_trees(xml: bytes) -> Segment:
    """A segment with one slot for each outermost element of `xml`."""
    data = np.frombuffer(xml, np.uint8)
    tags = find_tags(xml)
    starts = np.flatnonzero(~tags.is_end)
    table = NameTable()
    head_codes, head_texts = start_tag_heads(data, tags, starts)
    heads = parse_heads(head_texts, table)
    attribute_counts = heads.attribute_counts[head_codes]

    # Each tag gives the rows of its element, of the attributes, and of the text after it.
    before_text = np.flatnonzero(tags.closes[:-1] + 1 < tags.opens[1:])
    row_counts = np.zeros(len(tags.opens), np.int64)
    row_counts[starts] = attribute_counts + 1
    row_counts[before_text] += 1
    first_rows = offsets_of(row_counts)
    element_rows, text_rows = first_rows[starts], first_rows[before_text + 1] - 1
    owners, in_heads = expand_ranges(
        offsets_of(heads.attribute_counts)[head_codes], attribute_counts
    )
    attribute_places = np.arange(1, len(owners) + 1) - offsets_of(attribute_counts)[owners]
    attribute_rows = element_rows[owners] + attribute_places
    value_codes = heads.attribute_values[in_heads]
    row_count = first_rows[-1] + 1

    name = np.full(row_count, TEXT_CODE, np.int32)
    name[element_rows], name[attribute_rows] = (
        heads.names[head_codes],
        heads.attribute_names[in_heads],
    )

    inside, is_root = _open_after(tags, starts)
    inside_rows = first_rows[inside]
    rise = np.zeros(row_count, np.int32)
    rise[element_rows] = np.where(is_root, 0, element_rows - inside_rows[starts - 1])
    rise[text_rows], rise[attribute_rows] = text_rows - inside_rows[before_text], attribute_places

    size = np.ones(row_count, np.int32)
    size[element_rows] = attribute_counts + 1
    end_tags = np.flatnonzero(tags.is_end)
    closed_rows = inside_rows[end_tags - 1]
    size[closed_rows] = first_rows[end_tags] - closed_rows

    texts = slices_of(data, tags.closes[before_text] + 1, tags.opens[before_text + 1])
    text_offsets, heap = buffers_of(unescape(texts))
    text_lengths = np.zeros(len(tags.opens), np.int64)
    text_lengths[before_text] = np.diff(text_offsets)
    content = np.empty(row_count, np.int32)
    content[element_rows], content[-1] = offsets_of(text_lengths)[starts], len(heap)
    content[text_rows], content[attribute_rows] = text_offsets[:-1], value_codes

    _resolve_prefixes(table, name, rise, size, content, heads.values)
    name_count = len(table.codes)
    name = name.astype(np.min_scalar_type(name_count))
    return Segment(
        {
            "names": np.frombuffer(json.dumps(list(table.codes)).encode(), np.uint8),
            "name": name,
            **narrow_columns("size", size),
            **narrow_columns("rise", rise),
            "content": content,
            "heap": heap,
            "roots": element_rows[is_root],
            **_postings("named", element_rows, name[element_rows], name_count),
            **_text_columns("value", heads.values),
            "value_starts": heads.value_names.searchsorted(np.arange(name_count + 1)),
            **_postings("valued", attribute_rows, value_codes, len(heads.values)),
            "remark_rows": first_rows[tags.remarks],
            **_text_columns("remark", tags.remark_texts),
        }
    )


def _open_after(tags: Tags, starts: Ints) -> tuple[Ints, Ints]:
    """The innermost start tag still open after each tag, and which of `starts` are outermost."""
    deepens = ~(tags.is_end | tags.is_empty)
    depths = np.cumsum(deepens.view(np.int8) - tags.is_end.view(np.int8), dtype=np.int32)
    # Sorted by depth, a start tag is followed by the tags that bring the depth back to its own.
    order = depths.astype(np.min_scalar_type(depths.max(initial=0))).argsort(kind="stable")
    leaders = np.maximum.accumulate(np.arange(len(order)) * deepens[order])
    inside = np.empty(len(order), np.int64)
    inside[order] = order[leaders]
    return inside, depths[starts] == deepens[starts]


def _postings(name: str, rows: Ints, codes: Ints, code_count: int) -> dict[str, Ints]:
    """The rows sorted by code, then by row, and where each code's start."""
    keys = codes.astype(np.int64) << 32 | rows
    keys.sort()
    starts = offsets_of(np.bincount(codes, minlength=code_count))
    return {f"{name}_rows": keys.astype(np.int32), f"{name}_starts": starts.astype(np.int32)}


def _text_columns(name: str, texts: Texts) -> dict[str, Ints]:
    offsets, data = buffers_of(texts)
    return {f"{name}_offsets": offsets.astype(np.int32), f"{name}_data": data}


def _resolve_prefixes(
    table: NameTable, name: Ints, rise: Ints, size: Ints, content: Ints, values: Texts
) -> None:
    """Recodes, in `name`, each row that lies under an xmlns declaration of its prefix."""
    names = list(table.codes)
    declared = {
        entry.local: code for entry, code in table.codes.items() if entry.kind == Kind.NAMESPACE
    }
    users = defaultdict(list)
    for entry, code in table.codes.items():
        may_resolve = entry.kind == Kind.ELEMENT or (entry.kind == Kind.ATTRIBUTE and entry.prefix)
        if may_resolve and entry.prefix in declared:
            users[entry.prefix].append(code)
    if not users:
        return
    is_involved = np.zeros(len(names), np.bool_)
    is_involved[[*declared.values(), *(code for codes in users.values() for code in codes)]] = True
    involved = np.flatnonzero(is_involved[name])
    postings = _postings("by", involved, name[involved], len(names))

    def rows_of(code: int) -> Ints:
        return postings["by_rows"][postings["by_starts"][code] : postings["by_starts"][code + 1]]

    for prefix, codes in users.items():
        rows = np.sort(np.concatenate([rows_of(code) for code in codes]))
        declarations = rows_of(declared[prefix])
        owners = declarations - rise[declarations]
        # Outer declarations come first, so inner ones overwrite them.
        uri_codes = np.full(len(rows), -1, np.int64)
        firsts, lasts = rows.searchsorted(owners), rows.searchsorted(owners + size[owners])
        for first, last, uri_code in zip(firsts, lasts, content[declarations], strict=True):
            uri_codes[first:last] = uri_code
        rows, uri_codes = rows[uri_codes >= 0], uri_codes[uri_codes >= 0]
        pairs, inverse = np.unique(uri_codes << 32 | name[rows], return_inverse=True)
        uris = take_texts(values, pairs >> 32).to_pylist()
        resolved = [
            table.code(names[pair & 0xFFFFFFFF]._replace(uri=uri))
            for pair, uri in zip(pairs.tolist(), uris, strict=True)
        ]
        name[rows] = np.array(resolved, np.int32)[inverse]

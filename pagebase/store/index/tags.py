"""Finds the tags in a batch of canonical XML, and takes the distinct ones apart.

Canonical XML escapes `<` and `>` everywhere but in comments and processing instructions, and `"`
in attribute values, so those three bytes are all the syntax that there is.
"""

from dataclasses import dataclass

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import (
    Ints,
    Mask,
    Texts,
    buffers_of,
    encode_texts,
    expand_ranges,
    slices_of,
    take_texts,
    to_numpy,
    without_bytes,
)
from pagebase.store.index.nodes import TEXT_CODE, Kind, NodeName

DOCUMENT_TAG = "#"
XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"

_REFERENCES = {
    b"&amp;": "&",
    b"&lt;": "<",
    b"&gt;": ">",
    b"&quot;": '"',
    b"&#9;": "\t",
    b"&#10;": "\n",
    b"&#13;": "\r",
}


@dataclass(frozen=True)
class Tags:
    """One entry per tag, in order. A comment or an instruction counts as an empty element's tag."""

    opens: Ints
    """The position of `<`."""
    closes: Ints
    """The position of `>`."""
    head_stops: Ints
    """Where its name and attributes stop."""
    is_end: Mask
    is_empty: Mask
    remarks: Ints
    """Which tags are comments or instructions."""
    remark_texts: Texts


def find_tags(xml: bytes) -> Tags:
    data = np.frombuffer(xml, np.uint8)
    angles = np.flatnonzero((data | 2) == ord(">"))  # `<` and `>` differ in that one bit
    remark_opens, head_stops, text_starts, text_stops, remark_closes = _find_remarks(xml, angles)
    first_inside = angles.searchsorted(remark_opens) + 1
    _, inside = expand_ranges(first_inside, angles.searchsorted(remark_closes) - first_inside)
    if len(inside):
        angles = np.delete(angles, inside)
    opens, closes = angles[::2].copy(), angles[1::2].copy()
    remarks = opens.searchsorted(remark_opens)
    is_empty = data[closes - 1] == ord("/")
    stops = closes - is_empty
    is_empty[remarks], stops[remarks] = True, head_stops
    is_end = data[opens + 1] == ord("/")
    texts = slices_of(data, text_starts, text_stops)
    return Tags(opens, closes, stops, is_end, is_empty, remarks, texts)


def _find_remarks(xml: bytes, angles: Ints) -> Ints:
    """Five aligned rows: `<`, the end of the name, the start and end of the text, and `>`."""
    data = np.frombuffer(xml, np.uint8)
    following = data.take(angles + 1, mode="clip")
    suspects = angles[(following == ord("!")) | (following == ord("?"))]
    found = []
    close = -1
    for start in suspects[data[suspects] == ord("<")].tolist():
        if start < close:
            continue
        if xml[start + 1] == ord("!"):
            stop = xml.index(b"-->", start + 4)
            found.append((start, start + 2, start + 4, stop, close := stop + 2))
        else:
            stop = xml.index(b"?>", start + 2)
            target, *text = xml[start:stop].split(None, 1)
            text_start = stop - len(text[0]) if text else stop
            found.append((start, start + len(target), text_start, stop, close := stop + 1))
    return np.array(found, np.int64).reshape(-1, 5).T


def unescape(texts: Texts) -> Texts:
    offsets, data = buffers_of(texts)
    ampersands = np.flatnonzero(data == ord("&"))
    if not len(ampersands):
        return texts
    data = data.copy()
    lengths = np.zeros(len(ampersands), np.int64)
    second, fourth = data[ampersands + 1], data[ampersands + 3]
    for reference, character in _REFERENCES.items():
        matching = (second == reference[1]) & (fourth == reference[3])
        data[ampersands[matching]] = ord(character)
        lengths[matching] = len(reference) - 1
    return without_bytes(offsets, data, expand_ranges(ampersands + 1, lengths)[1])


class NameTable:
    """Gives each name a code, in order of first use."""

    def __init__(self) -> None:
        self.codes: dict[NodeName, int] = {NodeName(Kind.TEXT): TEXT_CODE}
        self.has_declarations = False

    def code(self, name: NodeName) -> int:
        self.has_declarations |= name.kind == Kind.NAMESPACE
        return self.codes.setdefault(name, len(self.codes))


@dataclass(frozen=True)
class Heads:
    """Distinct start tags. Their attributes lie end to end, `attribute_counts` for each."""

    names: Ints
    attribute_counts: Ints
    attribute_names: Ints
    values: Texts


def parse_heads(heads: Texts, table: NameTable) -> Heads:
    """`a href="x" id="y"` splits into `a href=`, `x`, ` id=`, `y` and an empty rest."""
    split = pc.split_pattern(heads, '"')
    pieces, piece_offsets = split.flatten(), to_numpy(split.offsets)
    firsts, counts = piece_offsets[:-1], np.diff(piece_offsets) // 2
    owners, places = expand_ranges(np.zeros(len(counts), np.int64), counts)
    labels = firsts[owners] + 2 * places

    codes, distinct = encode_texts(take_texts(pieces, firsts))
    tag_names = [table.code(_tag_name(text.partition(" ")[0])) for text in distinct.to_pylist()]
    names = np.array(tag_names, np.int64)[codes]

    codes, distinct = encode_texts(take_texts(pieces, labels))
    label_names = [
        table.code(_attribute_name(text.partition(" ")[2][:-1])) for text in distinct.to_pylist()
    ]
    attribute_names = np.array(label_names, np.int64)[codes]

    return Heads(names, counts, attribute_names, unescape(take_texts(pieces, labels + 1)))


def _tag_name(text: str) -> NodeName:
    if text == DOCUMENT_TAG:
        return NodeName(Kind.DOCUMENT)
    if text == "!":
        return NodeName(Kind.COMMENT)
    if text.startswith("?"):
        return NodeName(Kind.INSTRUCTION, local=text[1:])
    return _prefixed_name(Kind.ELEMENT, text)


def _attribute_name(text: str) -> NodeName:
    if text == "xmlns" or text.startswith("xmlns:"):
        return NodeName(Kind.NAMESPACE, local=text[len("xmlns:") :])
    return _prefixed_name(Kind.ATTRIBUTE, text)


def _prefixed_name(kind: Kind, text: str) -> NodeName:
    prefix, _, local = text.rpartition(":")
    return NodeName(kind, XML_NAMESPACE if prefix == "xml" else "", local, prefix)

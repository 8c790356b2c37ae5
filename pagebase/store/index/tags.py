"""Finds the tags in a batch of canonical XML, and takes the distinct ones apart.

Canonical XML escapes `<` and `>` everywhere but in comments and processing instructions, and `"`
in attribute values, so those three bytes are all the syntax that there is.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa

from pagebase import compute as pc
from pagebase.arrays import (
    NO_INTS,
    Bytes,
    Ints,
    Mask,
    Texts,
    buffers_of,
    encode_texts,
    expand_ranges,
    offsets_of,
    slices_of,
    take_texts,
    texts_from,
    texts_from_buffers,
    to_numpy,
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

    is_end: Mask
    is_empty: Mask
    has_text: Mask
    """Whether text follows it."""
    texts: Texts
    """One for each tag that `has_text`, unescaped."""
    head_codes: Ints
    """For each tag that is not an end tag, its place in `heads`."""
    heads: Texts
    """The distinct start tags, each without its `>`; of a comment or an instruction, the name."""
    remarks: Ints
    """Which tags are comments or instructions."""
    remark_texts: Texts


def find_tags(xml: bytes) -> Tags:
    data = np.frombuffer(xml, np.uint8)
    angles = _find_angles(data)
    following = data[1:].take(angles, mode="clip")
    suspects = angles[(following == ord("!")) | (following == ord("?"))]
    remark_opens, name_stops, text_starts, text_stops, remark_closes = _find_remarks(xml, suspects)
    first_inside = angles.searchsorted(remark_opens) + 1
    _, inside = expand_ranges(first_inside, angles.searchsorted(remark_closes) - first_inside)
    if len(inside):
        angles, following = np.delete(angles, inside), np.delete(following, inside)
    remarks = angles.searchsorted(remark_opens) // 2
    is_end = following[::2] == ord("/")
    is_empty = data.take(angles[1::2] - 1) == ord("/")
    is_empty[remarks] = True
    has_text = following[1::2] != ord("<")
    has_text[-1:] = False
    before_text = 2 * np.flatnonzero(has_text)
    texts = unescape(
        slices_of(data, angles[1:].take(before_text) + 1, angles[2:].take(before_text))
    )
    angles[2 * remarks + 1] = name_stops
    return Tags(
        *(is_end, is_empty, has_text, texts),
        *_distinct_heads(data, angles, ~is_end),
        remarks=remarks,
        remark_texts=slices_of(data, text_starts, text_stops),
    )


def _find_angles(data: Bytes) -> Ints:
    marks = data | 2  # `<` and `>` differ in that one bit.
    return np.flatnonzero(np.equal(marks, ord(">"), out=marks.view(np.bool_)))


def _distinct_heads(data: Bytes, angles: Ints, is_start: Mask) -> tuple[Ints, Texts]:
    """Hashes the start tags where they lie: the angles are an array's offsets, the rest nulls."""
    if not len(angles):
        return NO_INTS, texts_from(())
    is_valid = np.zeros(len(angles), np.bool_)
    is_valid[::2] = is_start
    buffers = [np.packbits(is_valid, bitorder="little"), angles, data]
    pieces = pa.Array.from_buffers(
        pa.large_string(), len(angles) - 1, [*map(pa.py_buffer, buffers)]
    )
    encoded = pc.dictionary_encode(pieces)
    codes = np.frombuffer(encoded.indices.buffers()[1], np.int32, len(pieces))
    return codes.take(np.flatnonzero(is_valid)), encoded.dictionary


def _find_remarks(xml: bytes, suspects: Ints) -> Ints:
    """Five aligned rows: `<`, the end of the name, the start and end of the text, and `>`."""
    found = []
    close = -1
    for start in suspects.tolist():
        if start < close or xml[start] != ord("<"):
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
    lengths, characters = np.zeros(len(ampersands), np.int64), np.zeros(len(ampersands), np.uint8)
    second, fourth = data[ampersands + 1], data[ampersands + 3]
    for reference, character in _REFERENCES.items():
        matching = (second == reference[1]) & (fourth == reference[3])
        lengths[matching], characters[matching] = len(reference), ord(character)
    # Each reference shrinks to its first byte, which then becomes the character.
    starts, stops = np.append(0, ampersands + lengths), np.append(ampersands + 1, len(data))
    kept = buffers_of(slices_of(data, starts, stops))[1].copy()
    dropped = offsets_of(lengths - 1)
    kept[ampersands - dropped[:-1]] = characters
    # Counted from the references' side, since they are far fewer than the texts.
    unmoved = np.diff(offsets.searchsorted(ampersands, "right"), prepend=0, append=len(offsets))
    return texts_from_buffers(offsets - dropped.repeat(unmoved), kept)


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
    """`<a href="x" id="y"` splits into `<a href=`, `x`, ` id=`, `y` and an empty rest."""
    split = pc.split_pattern(heads, '"')
    pieces, piece_offsets = split.flatten(), to_numpy(split.offsets)
    firsts, counts = piece_offsets[:-1], np.diff(piece_offsets) // 2
    owners, places = expand_ranges(np.zeros(len(counts), np.int64), counts)
    labels = firsts[owners] + 2 * places

    codes, distinct = encode_texts(take_texts(pieces, firsts))
    tags = [text[1:].partition(" ")[0].removesuffix("/") for text in distinct.to_pylist()]
    names = np.array([table.code(_tag_name(tag)) for tag in tags], np.int32)[codes]

    codes, distinct = encode_texts(take_texts(pieces, labels))
    label_names = [
        table.code(_attribute_name(text.partition(" ")[2][:-1])) for text in distinct.to_pylist()
    ]
    attribute_names = np.array(label_names, np.int32)[codes]

    return Heads(names, counts, attribute_names, unescape(take_texts(pieces, labels + 1)))


@lru_cache(maxsize=4096)
def _tag_name(text: str) -> NodeName:
    if text == DOCUMENT_TAG:
        return NodeName(Kind.DOCUMENT)
    if text == "!":
        return NodeName(Kind.COMMENT)
    if text.startswith("?"):
        return NodeName(Kind.INSTRUCTION, local=text[1:])
    return _prefixed_name(Kind.ELEMENT, text)


@lru_cache(maxsize=4096)
def _attribute_name(text: str) -> NodeName:
    if text == "xmlns" or text.startswith("xmlns:"):
        return NodeName(Kind.NAMESPACE, local=text[len("xmlns:") :])
    return _prefixed_name(Kind.ATTRIBUTE, text)


def _prefixed_name(kind: Kind, text: str) -> NodeName:
    prefix, _, local = text.rpartition(":")
    return NodeName(kind, XML_NAMESPACE if prefix == "xml" else "", local, prefix)

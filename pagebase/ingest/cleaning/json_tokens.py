"""Cuts JSON into tokens and checks their order, with array operations."""

import json
import re
from typing import NamedTuple

import numpy as np

from pagebase.arrays import Bytes, Ints, buffers_of, slices_of
from pagebase.json_trees.to_tree import text_xml
from pagebase.json_trees.values import NUMBER
from pagebase.xml_names import FORBIDDEN

# Bit 0 of a bracket says that it closes. A literal is a number, true, false or null.
OBJECT, OBJECT_END, ARRAY, ARRAY_END, STRING, LITERAL, KEY, COLON, COMMA = range(9)
LINE_END = b"\x1e"
"""Stands between the lines of JSON Lines, which are read as one array."""

# UTF-8 has none of these bytes. The first marks where an escape was, and the others stand in
# for characters that would otherwise end or spoil a string.
_ESCAPED, _STAND_INS, _STOOD_FOR = b"\xf8", b"\xf9\xfa\xfb", b'"\n\t'
_HIDE, _RESTORE = bytes.maketrans(_STOOD_FOR, _STAND_INS), bytes.maketrans(_STAND_INS, _STOOD_FOR)
_ESCAPES = re.compile(rb"(\\(?:u....|.)(?:\\(?:u....|.))*+)", re.DOTALL)
_LITERALS = re.compile(rf"(?:(?:{NUMBER}|true|false|null)[,\]}}\x1e])*+".encode())
_SPACE = b" \t\r\n"
_MARKS = dict(zip(b'{}[]":,' + LINE_END, (*range(5), COLON, COMMA, COMMA), strict=True))
_KINDS = bytes(_MARKS.get(byte, LITERAL) for byte in range(256))
_IS_LITERAL = bytes(byte not in _MARKS and byte not in _SPACE for byte in range(256))
_STARTS, _ENDS = (OBJECT, ARRAY, STRING, LITERAL), (COMMA, OBJECT_END, ARRAY_END)
_MAY_FOLLOW = {
    OBJECT: (KEY, OBJECT_END),
    ARRAY: (*_STARTS, ARRAY_END),
    KEY: (COLON,),
    COLON: _STARTS,
    COMMA: (KEY, *_STARTS),
    **dict.fromkeys((OBJECT_END, ARRAY_END, STRING, LITERAL), _ENDS),
}
_GOOD_PAIRS = bytes(16 * first + then for first, it in _MAY_FOLLOW.items() for then in it)


class UnusualError(Exception):
    """The JSON is malformed, or has something rare. The plain parser is to read it."""


class Tokens(NamedTuple):
    """`text` is the JSON with each string's content as XML, but for what `restored` undoes.

    `strings` has the start and the end of each content in it. `skeleton` is all the rest without
    white space, with one quote for each string. `places` says where each token starts in that.
    """

    text: bytes
    strings: Ints
    skeleton: bytes
    places: Ints
    kinds: Bytes


def require(condition: object) -> None:
    if not condition:
        raise UnusualError


def restored(text: bytes) -> bytes:
    return text.translate(_RESTORE, _ESCAPED) if _ESCAPED in text else text


def find_tokens(content: bytes) -> Tokens:
    """`content` is valid UTF-8. Whether the brackets match is left to the caller."""
    text = _with_xml_strings(content)
    data = np.frombuffer(text, np.uint8)
    bounds = np.concatenate([[0], (data == ord('"')).nonzero()[0], [len(data)]])
    require(len(bounds) % 2 == 0)
    bounds[1:-1:2] += 1
    starts = bounds[::2] + 1
    starts[0] = 0
    skeleton = _without_space(buffers_of(slices_of(data, starts, bounds[1::2]))[1].tobytes())
    kinds = np.frombuffer(skeleton.translate(_KINDS), np.uint8)
    is_start = kinds != LITERAL
    is_start[1:] |= is_start[:-1].copy()
    require(len(kinds) and kinds[0] in (OBJECT, ARRAY) and kinds[-1] == kinds[0] + 1)
    places = is_start.nonzero()[0]
    kinds = kinds.take(places)
    kinds[:-1] += ((kinds[:-1] == STRING) & (kinds[1:] == COLON)) * np.uint8(KEY - STRING)
    require(not (kinds[:-1] * 16 + kinds[1:]).tobytes().translate(None, _GOOD_PAIRS))
    literals = (kinds == LITERAL).nonzero()[0]
    with_ends = slices_of(
        np.frombuffer(skeleton, np.uint8), places.take(literals), places.take(literals + 1) + 1
    )
    require(_LITERALS.fullmatch(buffers_of(with_ends)[1].tobytes()))
    return Tokens(text, bounds[1:-1], skeleton, places, kinds)


def _with_xml_strings(content: bytes) -> bytes:
    text = content.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")
    if b"\\" not in text:
        return text
    parts = _ESCAPES.split(text)
    escapes = parts[1::2]
    decoded = _decoded(list(dict.fromkeys(escapes)))
    parts[1::2] = map(decoded.__getitem__, escapes)
    return b"".join(parts)


def _decoded(escapes: list[bytes]) -> dict[bytes, bytes]:
    # No escape gives NUL and passes, so NUL can keep them apart.
    try:
        joined = json.loads(b'"%s"' % b"\\u0000".join(escapes))
    except ValueError:
        raise UnusualError from None
    require(len(FORBIDDEN.findall(joined)) == len(escapes) - 1)
    texts = (text_xml(it).encode().translate(_HIDE) for it in joined.split("\0"))
    return {escape: _ESCAPED + text for escape, text in zip(escapes, texts, strict=True)}


def _without_space(skeleton: bytes) -> bytes:
    if not any(byte in skeleton for byte in _SPACE):
        return skeleton
    tight = skeleton.translate(None, _SPACE)
    require(_count_literals(tight) == _count_literals(skeleton))
    return tight


def _count_literals(skeleton: bytes) -> int:
    is_literal = np.frombuffer(skeleton.translate(_IS_LITERAL), np.bool_)
    return int(np.count_nonzero(is_literal[1:] > is_literal[:-1]))

"""The mapping of `json_trees`, with array operations. Tests hold the two equal, byte for byte.

An event is a value, or the end of an array or an object. Each gives three pieces of the XML, any
of which may be empty: a start tag, a text and an end tag.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pagebase.arrays import (
    Bytes,
    Ints,
    Mask,
    buffers_of,
    encode_texts,
    offsets_of,
    slices_of,
    stable_order,
    take_texts,
    texts_from_buffers,
)
from pagebase.ingest.cleaning.json_tokens import (
    ARRAY,
    ARRAY_END,
    COLON,
    KEY,
    LINE_END,
    LITERAL,
    OBJECT,
    STRING,
    Tokens,
    find_tokens,
    require,
    restored,
)
from pagebase.json_trees import to_tree
from pagebase.json_trees.values import MAX_DEPTH
from pagebase.xml_names import key_name

_START_TAGS = (
    *("<%>", '<% kind="array">', '<% kind="string">', '<% kind="lines">'),
    *("<%/>", '<% kind="object"/>', '<% kind="array"/>', '<% kind="null"/>'),
)
_TAGS = (
    *_START_TAGS,
    *(tag.replace("%", '% array="true"') for tag in _START_TAGS),
    *("</%>", "<?empty-array %?>", ""),
)
(_PLAIN, _ARRAY, _STRING, _LINES, _EMPTY, _EMPTY_OBJECT, _EMPTY_ARRAY, _NULL) = range(8)
_ONLY_ITEM = len(_START_TAGS)
_END, _NO_ITEM, _NOTHING = range(2 * len(_START_TAGS), len(_TAGS))
_TEMPLATE = "".join(_TAGS).encode()
_NAME_COUNTS = np.array([tag.count("%") for tag in _TAGS])
_TAG_LENGTHS = np.array([len(tag.replace("%", "")) for tag in _TAGS])
_ROOT, _ITEM = 0, 1
_MOST_KEYS = 50_000

_LITERAL = re.compile(to_tree.LITERAL.pattern.encode())
_MAY_START_LITERAL = np.array([byte in b"0123456789-tf\xf8" for byte in range(256)])
_MAY_END_LITERAL = np.array([byte in b"0123456789e" for byte in range(256)])


class _Events(NamedTuple):
    """`partners` has the other end of an array or an object, and for the rest the event itself."""

    tokens: Ints
    kinds: Bytes
    has_key: Mask
    parents: Ints
    partners: Ints


def json_xml(content: bytes, line_count: int = 0) -> bytes:
    """Raises UnusualError. JSON Lines come as an array with LINE_END for its commas."""
    require(content.count(LINE_END) == line_count - 1 if line_count else LINE_END not in content)
    tokens = find_tokens(content)
    events = _events(tokens)
    if line_count:
        later_lines = events.tokens[(events.parents == 0) & (events.kinds | 2 != ARRAY_END)][2:]
        marks = np.frombuffer(tokens.skeleton, np.uint8).take(tokens.places.take(later_lines - 1))
        require(marks.tobytes() == LINE_END * (line_count - 1))
    quoted = ((tokens.kinds == STRING) | (tokens.kinds == KEY)).nonzero()[0]
    is_key = tokens.kinds.take(quoted) == KEY
    keys, values = 2 * is_key.nonzero()[0], 2 * (~is_key).nonzero()[0]
    codes, names = _names(tokens, events, keys)
    pieces = _pieces(tokens, events, values)
    if line_count:
        pieces[0, 0] = _LINES
    return _joined(tokens, pieces, codes, names)


def _events(tokens: Tokens) -> _Events:
    places = (tokens.kinds <= LITERAL).nonzero()[0]
    kinds, has_key = tokens.kinds.take(places), tokens.kinds.take(places - 1) == COLON
    brackets = (kinds <= ARRAY_END).nonzero()[0]
    closes = kinds.take(brackets) & 1
    depths = (1 - 2 * closes.view(np.int8)).cumsum()
    require(depths[-1] == 0 and depths[:-1].min() > 0 and depths.max() <= MAX_DEPTH)
    # Sorted by the depth inside them, brackets come in pairs.
    pairs = brackets.take(stable_order(depths + closes))
    starts, ends = pairs[::2], pairs[1::2]
    require((kinds.take(starts) + 1 == kinds.take(ends)).all())
    partners = np.arange(len(kinds))
    partners[starts], partners[ends] = ends, starts
    # Sorted by the depth after them, a start is followed by the ends that lead back into it.
    order = stable_order(depths)
    leaders = np.maximum.accumulate(np.arange(len(order)) * (closes.take(order) == 0))
    open_after = np.empty_like(brackets)
    open_after[order] = brackets.take(order.take(leaders))
    parents = np.concatenate([[0], open_after[:-1].repeat(brackets[1:] - brackets[:-1])])
    is_member = kinds.take(parents) == OBJECT
    is_member[0] = is_member[ends] = False
    require((is_member == has_key).all())
    return _Events(places, kinds, has_key, parents, partners)


def _names(tokens: Tokens, events: _Events, keys: Ints) -> tuple[Ints, list[bytes]]:
    """Each event's code, and the names. `keys` are places in `tokens.strings`."""
    of_keys, distinct = encode_texts(take_texts(texts_from_buffers(*_strings(tokens)), keys + 1))
    require(len(distinct) <= _MOST_KEYS)
    offsets, data = buffers_of(distinct)
    bounds, written = offsets.tolist(), data.tobytes()
    names = [_name(written[start:end]) for start, end in pairwise(bounds)]
    require(len(set(names)) == len(names))
    members = events.has_key.nonzero()[0]
    own = np.full(len(events.kinds), _ITEM)
    own[members] = of_keys + 2
    before = events.partners.take(members - 1)
    require(not ((own.take(before) == of_keys + 2) & (before < members)).any())  # A repeated key.
    codes = np.where(events.has_key, own, own.take(events.parents))
    codes[0] = _ROOT
    ends = ((events.kinds | 2) == ARRAY_END).nonzero()[0]
    codes[ends] = codes.take(events.partners.take(ends))
    return codes, [b"json", b"item", *names]


def _strings(tokens: Tokens) -> tuple[Ints, bytes]:
    return np.concatenate([[0], tokens.strings]), tokens.text


@lru_cache(maxsize=1 << 14)
def _name(key: bytes) -> bytes:
    require(min(key, default=32) >= 32)
    text = restored(key).decode().replace("&#13;", "\r").replace("&lt;", "<").replace("&gt;", ">")
    return key_name(text.replace("&amp;", "&")).encode()


def _pieces(tokens: Tokens, events: _Events, values: Ints) -> Ints:
    """Three rows: the start tags and the end tags as places in _TAGS, and between them the texts
    as places among the strings' bounds and then the tokens, or -1."""
    kinds, partners = events.kinds, events.partners
    pieces = np.empty((3, len(kinds)), np.int64)
    first, text, last = pieces
    first[:] = np.array([_PLAIN, _NOTHING, _ARRAY, _NOTHING, _PLAIN, _PLAIN]).take(kinds)
    last[:] = np.array([_NOTHING, _END, _NOTHING, _END, _END, _END]).take(kinds)
    text[:] = -1

    strings = (kinds == STRING).nonzero()[0]
    starts, stops = tokens.strings.take(values), tokens.strings.take(values + 1)
    text[strings] = values
    first[strings.take(_literal_strings(tokens, starts, stops))] = _STRING
    empty = strings[starts == stops]
    first[empty], last[empty] = _EMPTY, _NOTHING

    literals = (kinds == LITERAL).nonzero()[0]
    own_tokens = events.tokens.take(literals)
    text[literals] = own_tokens + len(tokens.strings)
    initials = np.frombuffer(tokens.skeleton, np.uint8).take(tokens.places.take(own_tokens))
    nulls = literals[initials == ord("n")]
    first[nulls], text[nulls], last[nulls] = _NULL, -1, _NOTHING

    empty = ((kinds[:-1] | 2 == ARRAY) & (kinds[1:] == kinds[:-1] + 1)).nonzero()[0]
    first[empty] = np.where(kinds.take(empty) == OBJECT, _EMPTY_OBJECT, _EMPTY_ARRAY)
    last[empty + 1] = _NOTHING

    arrays = ((kinds == ARRAY) & events.has_key).nonzero()[0]
    ends = partners.take(arrays)
    first[arrays], last[ends] = np.where(ends == arrays + 1, _NO_ITEM, _NOTHING), _NOTHING
    first[arrays[(partners.take(arrays + 1) == ends - 1) & (ends > arrays + 1)] + 1] += _ONLY_ITEM
    return pieces


def _literal_strings(tokens: Tokens, starts: Ints, stops: Ints) -> Ints:
    """Which of these strings look like a number or a boolean."""
    data = np.frombuffer(tokens.text, np.uint8)
    may_be = _MAY_START_LITERAL.take(data.take(starts)) & _MAY_END_LITERAL.take(
        data.take(stops - 1)
    )
    found = may_be.nonzero()[0]
    quoted = buffers_of(slices_of(data, starts.take(found), stops.take(found) + 1))[1].tobytes()
    texts = quoted.replace(b"\xf8", b"").split(b'"')[:-1]
    are_literals = np.fromiter(map(bool, map(_LITERAL.fullmatch, texts)), np.bool_)
    return np.asarray(found.compress(are_literals))


def _joined(tokens: Tokens, pieces: Ints, codes: Ints, names: list[bytes]) -> bytes:
    """Takes the pieces from one array of the tags, the strings and the tokens."""
    lengths = np.array(list(map(len, names)))
    require(lengths.take(codes).sum() <= to_tree.MAX_TREE_CHARACTERS // 4)
    tag_offsets = offsets_of((lengths[:, None] * _NAME_COUNTS + _TAG_LENGTHS).ravel())
    size = tag_offsets[-1]
    offsets = [tag_offsets, tokens.strings + size, tokens.places + (size + len(tokens.text))]
    data = b"".join([*map(_tags_of, names), tokens.text, tokens.skeleton])
    pieces[::2] += codes * len(_TAGS)
    pieces[1] += len(tag_offsets)
    pieces[1][pieces[1] < len(tag_offsets)] = _NOTHING
    taken = take_texts(texts_from_buffers(np.concatenate(offsets), data), pieces.T.ravel())
    xml = buffers_of(taken)[1]
    require(xml.min() >= ord(" "))  # A control character in a string.
    return restored(xml.tobytes())


@lru_cache(maxsize=1 << 12)
def _tags_of(name: bytes) -> bytes:
    return _TEMPLATE.replace(b"%", name)

"""Kernels on arrays of UTF-8 text. XML has no character below the space but tab, LF and CR."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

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
    offsets_of,
    slices_of,
    take_texts,
    texts_from,
    texts_from_buffers,
    to_arrow,
    to_numpy,
)
from pagebase.query.engines.columns.declined import check_bytes
from pagebase.query.engines.columns.values.column import Strings
from pagebase.thresholds import Threshold

_SPACE = ord(" ")
_SCAN_BLOCK: Threshold = 1 << 18  # small enough to stay in the processor's cache between two passes

TEXT_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
ATTRIBUTE_ESCAPES = {**TEXT_ESCAPES, '"': "&quot;", "\t": "&#9;", "\n": "&#10;"}


@lru_cache(maxsize=256)
def scalar(text: str) -> Any:
    return texts_from([text])[0]


def byte_lengths(texts: Texts) -> Ints:
    return np.diff(buffers_of(texts)[0])


def is_ascii(texts: Texts) -> bool:
    return bool(buffers_of(texts)[1].max(initial=0) < 0x80)


def normalize_space(texts: Texts) -> Texts:
    offsets, data = buffers_of(pc.ascii_trim_whitespace(texts))
    is_space = data <= _SPACE
    is_repeat = np.zeros(len(data) + 1, np.bool_)
    np.logical_and(is_space[1:], is_space[:-1], out=is_repeat[1:-1])
    is_repeat[offsets] = False
    starts, stops = (np.flatnonzero(is_repeat[1:] != is_repeat[:-1]) + 1).reshape(-1, 2).T
    return spliced(texts_from_buffers(offsets, np.maximum(data, _SPACE)), starts, stops)


def spliced(texts: Texts, starts: Ints, stops: Ints, insertions: Texts | None = None) -> Texts:
    """The texts with some ranges of their bytes cut out, or replaced.

    The ranges ascend, are not empty, and lie each within one text.
    """
    if not len(starts):
        return texts
    offsets, data = buffers_of(texts)
    firsts, ends, growth = np.append(0, stops), np.append(starts, len(data)), starts - stops
    if insertions is not None and len((added := buffers_of(insertions))[1]):
        bounds, growth = added[0] + len(data), growth + np.diff(added[0])
        firsts = np.column_stack((firsts, bounds)).ravel()[:-1]
        ends = np.column_stack((ends, np.roll(bounds, -1))).ravel()[:-1]
        data = np.append(data, added[1])
    offsets = offsets + offsets_of(growth).take(starts.searchsorted(offsets))
    return texts_from_buffers(offsets, buffers_of(slices_of(data, firsts, ends))[1])


def occurrences(data: Bytes, needle: bytes) -> Ints:
    """The sorted places at which a non-empty needle starts. Its rarest bytes are sought first."""
    frequencies = np.bincount(data[:: len(data) // 4096 | 1], minlength=256)
    by_rarity = sorted(range(len(needle)), key=lambda index: frequencies[needle[index]])
    expected = np.cumprod(frequencies[[needle[index] for index in by_rarity[:3]]] / 4096)
    scanned = by_rarity[: 1 + np.count_nonzero(expected[:2] > 0.001)]
    found, count = [NO_INTS], len(data) - len(needle) + 1
    for start in range(0, count, _SCAN_BLOCK):
        stop = min(start + _SCAN_BLOCK, count)
        likely = data[start + scanned[0] : stop + scanned[0]] == needle[scanned[0]]
        for index in scanned[1:]:
            likely &= data[start + index : stop + index] == needle[index]
        found.append(likely.nonzero()[0] + start)
    places = np.concatenate(found)
    for index in by_rarity[len(scanned) :]:
        if not len(places):
            break
        places = places[data[index:].take(places) == needle[index]]
    return places


def is_among(wanted: list[str], texts: Texts) -> Any:
    if len(wanted) == 1:
        return pc.equal(texts, scalar(wanted[0]))
    return pc.is_in(texts, texts_from(wanted))


def first_within(data: Bytes, starts: Ints, stops: Ints, needle: bytes) -> tuple[Ints, Mask]:
    """For each slice of `data`: where the needle first starts, and whether it is there at all."""
    if not needle or not len(starts):
        return starts, np.ones(len(starts), np.bool_)
    low, high = int(starts.min()), int(stops.max())
    places = np.append(occurrences(data[low:high], needle) + low, high)
    firsts = places.take(places.searchsorted(starts))
    return firsts, firsts + len(needle) <= stops


def contains(texts: Texts, needle: str) -> Mask:
    offsets, data = buffers_of(texts)
    return first_within(data, offsets[:-1], offsets[1:], needle.encode())[1]


def beside_first(texts: Texts, needle: str, *, after: bool) -> Texts:
    """The part of each text before, or after, the needle; empty where there is none."""
    offsets, data = buffers_of(texts)
    starts, stops = offsets[:-1], offsets[1:]
    firsts, is_found = first_within(data, starts, stops, needle.encode())
    if after:
        return slices_of(data, np.where(is_found, firsts + len(needle.encode()), stops), stops)
    return slices_of(data, starts, np.where(is_found, firsts, starts))


def substrings(texts: Texts, firsts: Ints, stops: Ints) -> Texts:
    """Characters `firsts[i]` to before `stops[i]` of each text, as far as they go."""
    offsets, data = buffers_of(texts)
    starts, ends = offsets[:-1], offsets[1:]
    if is_ascii(texts):
        starts = np.minimum(starts + firsts, ends)
        return slices_of(data, starts, np.clip(offsets[:-1] + stops, starts, ends))
    # As signed numbers, the bytes that continue a character are the lowest.
    following = np.flatnonzero(data.view(np.int8) < -64)
    counted = offsets - following.searchsorted(offsets)
    starts = np.minimum(counted[:-1] + firsts, counted[1:])
    ends = np.clip(counted[:-1] + stops, starts, counted[1:])
    before = following - np.arange(len(following))
    starts, ends = (each + before.searchsorted(each, "right") for each in (starts, ends))
    return slices_of(data, starts, ends)


def join_runs(texts: Texts, offsets: Ints, separator: str = "") -> Texts:
    """One text for each run `texts[offsets[i]:offsets[i + 1]]`."""
    if not separator:
        byte_offsets, data = buffers_of(texts)
        return texts_from_buffers(byte_offsets.take(offsets), data)
    return pc.binary_join(
        pa.LargeListArray.from_arrays(to_arrow(offsets), texts), scalar(separator)
    )


def concatenated(parts: Sequence[Strings | str], count: int) -> Strings:
    """Aligned columns and constants, joined item by item."""
    constants = [part if isinstance(part, str) else part.constant for part in parts]
    if None not in constants:
        return Strings.repeated("".join(filter(None, constants)), count)
    check_bytes(count * sum(map(len, filter(None, constants))))
    arguments = [
        part.texts if isinstance(part, Strings) and constant is None else scalar(constant)
        for part, constant in zip(parts, constants, strict=True)
    ]
    return Strings(pc.binary_join_element_wise(*arguments, scalar("")))


def split(texts: Texts, separator: str) -> tuple[Ints, Texts]:
    """How many tokens each text has, and all the tokens. An empty text has none."""
    is_filled = byte_lengths(texts) > 0
    filled = texts if is_filled.all() else pc.filter(texts, to_arrow(is_filled))
    lists = pc.split_pattern(filled, separator)
    counts = np.zeros(len(texts), np.int64)
    counts[is_filled] = np.diff(to_numpy(lists.offsets))
    return counts, lists.flatten()


def escape(texts: Texts, escapes: dict[str, str]) -> Texts:
    data = buffers_of(texts)[1]
    for character, reference in escapes.items():
        if (data == ord(character)).any():
            texts = pc.replace_substring(texts, character, reference)
    return texts


def characters_among(texts: Texts, characters: str) -> list[str]:
    """Which of these characters, none of them ASCII, occur in the texts."""
    data = buffers_of(texts)[1]
    beyond_ascii = data[data >= 0x80].tobytes()
    return [character for character in characters if character.encode() in beyond_ascii]


def map_matching(texts: Texts, pattern: str, change: Callable[[str], str]) -> Texts:
    """Python changes the texts in which RE2 finds the pattern, and never sees the others."""
    places = np.flatnonzero(to_numpy(pc.match_substring_regex(texts, pattern)))
    if not len(places):
        return texts
    changed = texts_from(map(change, take_texts(texts, places).to_pylist()))
    sources = np.arange(len(texts))
    sources[places] = len(texts) + np.arange(len(places))
    return take_texts(pa.concat_arrays([texts, changed]), sources)


def either(holds: Mask, then: str, otherwise: str) -> Strings:
    if holds.all() or not holds.any():
        return Strings.repeated(then if holds.any() else otherwise, len(holds))
    return Strings(texts_from([otherwise, then]), holds.astype(np.int64))

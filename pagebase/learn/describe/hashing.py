"""Hashes of whole arrays at once."""

from typing import Any

import numpy as np

from pagebase.arrays import Bytes, Ints, expand_ranges, offsets_of

_ODD = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


def mixed(first: Ints, second: Ints) -> Ints:
    """One 64-bit hash for each pair. Its high bits are the good ones."""
    hashes: Ints = (first ^ (first >> np.uint64(29))) * _ODD + second
    hashes *= _ODD
    return hashes


def short(hashes: Ints) -> Ints:
    return (hashes >> np.uint64(32)).astype(np.uint32)


def pieces_of(data: Bytes, starts: Ints, lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """The slices as 8-byte numbers, the place of each in its slice, and each slice's first."""
    padded = np.concatenate([data, np.zeros(8, np.uint8)])
    numbers: Any = np.ndarray((len(data) + 1,), "<u8", padded, strides=(1,))
    counts = np.maximum((lengths + 7) // 8, 1)
    owners, steps = expand_ranges(np.zeros_like(starts), counts)
    masks = _FIRST_BYTES.take(lengths[owners] - 8 * steps, mode="clip")
    return numbers[starts[owners] + 8 * steps] & masks, steps, offsets_of(counts)[:-1]


def slice_hashes(pieces: Ints, steps: Ints, firsts: Ints) -> Ints:
    """A 64-bit hash for each slice of `pieces_of`."""
    hashes: Ints = np.add.reduceat(mixed(mixed(pieces, steps.astype(np.uint64)), pieces), firsts)
    return hashes

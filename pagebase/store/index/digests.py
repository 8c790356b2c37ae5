"""One byte that stands for a node's string value, so that `[. = 'x']` can skip most nodes."""

import numpy as np

from pagebase.arrays import Bytes, Ints


def digests(heap: Bytes, starts: Ints, stops: Ints) -> Bytes:
    """From each slice's length and three of its bytes, so a long text costs no more. Never zero.

    An empty slice has no meaningful digest.
    """
    if not len(heap):
        return np.ones(len(starts), np.uint8)
    mixed = (stops - starts).astype(np.uint8)
    for places in (starts, (starts + stops) >> 1, stops - 1):
        mixed *= 37
        mixed += heap.take(places, mode="clip")
    return np.asarray(np.maximum(mixed, 1))


def digest_of(text: bytes) -> int:
    return int(digests(np.frombuffer(text, np.uint8), np.array([0]), np.array([len(text)]))[0])

"""Finds the pages whose own text is nearly that of another, in about linear time.

A page's *signature* has the least hash of its word shingles in each of some bins (MinHash with one
permutation). Only pages that agree in a whole band of bins are compared.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pagebase import threads
from pagebase.arrays import Bytes, Ints, Mask, buffers_of, offsets_of, slices_of
from pagebase.learn.describe.grouping import Family
from pagebase.learn.describe.hashing import mixed, pieces_of, short, slice_hashes
from pagebase.learn.describe.scanning import Scan, ScannedPage
from pagebase.learn.describe.weights import Duplicate
from pagebase.store.index.segment import Segment

_BINS = 128
_BAND = 4
_EMPTY = np.uint32(0xFFFFFFFF)
_MOST_IN_A_BUCKET = 4
_FIRST_WIDE_BYTE = 0xE0
"""Each character of three bytes or more counts as a word, as suits Chinese and Japanese."""


class Copy(NamedTuple):
    """`page` and `original` are versions."""

    page: int
    original: int
    similarity: float


def near_duplicates(scan: Scan, families: Sequence[Family], urls: Mapping[int, str]) -> list[Copy]:
    """Of pages that are alike, the original has the shortest URL. No original is a copy."""
    if not (pages := scan.pages):
        return []
    own = {page: mask for family in families for page, mask in family.own_texts.items()}
    numbers = {page: number for number, it in enumerate(families) for page in it.own_texts}
    sign = partial(_signatures, own, numbers)
    signatures = np.concatenate(list(threads.in_order(sign, scan.runs, lambda: None)))
    keys = _shared_bands(signatures)
    suspects = np.flatnonzero(keys.any(axis=1)).tolist()
    suspects.sort(key=lambda place: (len(url := urls[pages[place].version]), url))
    buckets: dict[int, list[int]] = defaultdict(list)
    copies = []
    for place in suspects:
        own_buckets = [buckets[key] for key in keys[place].tolist() if key]
        if others := sorted({other for bucket in own_buckets for other in bucket}):
            theirs, ours = signatures[others], signatures[place]
            is_filled = np.minimum(theirs, ours) != _EMPTY
            shares = ((theirs == ours) & is_filled).sum(axis=1) / is_filled.sum(axis=1)
            is_namesake = [pages[other].heading == pages[place].heading for other in others]
            least = np.where(is_namesake, Duplicate.SIMILAR, Duplicate.SIMILAR_RETITLED)
            shares[shares < least] = 0
            if shares[best := shares.argmax()]:
                version, original = pages[place].version, pages[others[best]].version
                if urls[version] != urls[original]:  # Two collections may hold one page.
                    copies.append(Copy(version, original, round(float(shares[best]), 2)))
                continue
        for bucket in own_buckets:
            if len(bucket) < _MOST_IN_A_BUCKET:
                bucket.append(place)
    return sorted(copies)


def _shared_bands(signatures: Ints) -> Ints:
    """A key for each band of each page, or 0 if the band is empty or no other page has it."""
    bands = signatures.reshape(len(signatures), -1, _BAND)
    keys = np.tile(np.arange(bands.shape[1], dtype=np.uint64), (len(bands), 1))
    for column in range(_BAND):
        keys = mixed(keys, bands[:, :, column].astype(np.uint64))
    _, places, counts = np.unique(keys.ravel(), return_inverse=True, return_counts=True)
    keys[(counts[places] == 1).reshape(keys.shape) | (bands == _EMPTY).all(axis=2)] = 0
    return keys


def _signatures(
    own: Mapping[ScannedPage, Mask],
    families: Mapping[ScannedPage, int],
    run: tuple[Segment, list[ScannedPage]],
) -> Ints:
    segment, pages = run
    # A page that says only what its family says is compared whole.
    kept = [own[page] if own[page].any() else ~own[page] for page in pages]
    starts = np.concatenate([it.texts.starts[mask] for it, mask in zip(pages, kept, strict=True)])
    lengths = np.concatenate([it.texts.lengths[mask] for it, mask in zip(pages, kept, strict=True)])
    offsets, data = buffers_of(slices_of(segment.column("heap"), starts, starts + lengths))
    bounds = offsets[offsets_of(np.array([np.count_nonzero(mask) for mask in kept]))]
    word_starts, words = _words(data, offsets[:-1])
    counts = np.diff(word_starts.searchsorted(bounds))
    owners = np.repeat(np.arange(len(pages)), counts)
    is_brief = np.diff(bounds) < Duplicate.MIN_OWN_BYTES
    salts = (np.array([families[page] + 1 for page in pages]) * is_brief).astype(np.uint64)
    shingles = mixed(words, salts[owners])
    for step in range(1, Duplicate.SHINGLE_WORDS):
        shingles[:-step] = mixed(shingles[:-step], words[step:] * (owners[step:] == owners[:-step]))
    hashes = short(shingles)
    signatures = np.full(len(pages) * _BINS, _EMPTY)
    np.minimum.at(signatures, owners * _BINS + hashes % _BINS, hashes)
    return signatures.reshape(-1, _BINS)


def _words(data: Bytes, text_starts: Ints) -> tuple[Ints, Ints]:
    """Where each word starts, and its hash. White space parts words, and so do text nodes."""
    data = np.concatenate([data, np.zeros(1, np.uint8)])
    is_letter = data > ord(" ")
    is_edge = data >= _FIRST_WIDE_BYTE
    is_edge[1:] |= is_letter[1:] != is_letter[:-1]
    is_edge[text_starts] = True
    edges = np.flatnonzero(is_edge)
    places = np.flatnonzero(is_letter[edges])
    starts, stops = edges[places], edges[places + 1]
    return starts, slice_hashes(*pieces_of(data, starts, stops - starts))

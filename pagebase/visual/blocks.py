"""Splits a page into nested blocks by its visual separators.

This is VIPS (Cai, Yu, Wen and Ma, 2003). An element is divided into pieces. The empty bands between
them, across or down, are separators, which weigh more the more their two sides differ. The heaviest
part the block, and so on within each part, until a piece is all text.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pagebase.visual.elements import Element
from pagebase.visual.pieces import Amount, Divider, Piece, Rectangle

MOST_COHERENT = 10
_DEEPEST = 40
# Boxes that touch may overlap by a border or by rounding.
_OVERLAP = 2
_PIXELS_PER_STEP = 8
_MOST_FOR_GAP = 3
_RULE = 2
_BORDER = 1
_BACKGROUND = 2
_FONT = 1
_LARGER_FONT_BELOW = 2
_LEAST_PAGE_SHARE = 0.5


@dataclass(eq=False)
class Block:
    """`coherence` is VIPS's degree of coherence, from 1 to 10: less, the heavier its separators."""

    pieces: list[Piece]
    children: list[Block] = field(default_factory=list)
    coherence: int = MOST_COHERENT
    role: str = ""

    @cached_property
    def edges(self) -> Rectangle:
        return Rectangle.around([piece.edges for piece in self.pieces])

    @cached_property
    def amount(self) -> Amount:
        return Amount.total([piece.amount for piece in self.pieces])

    def walk(self) -> Iterator[Block]:
        yield self
        for child in self.children:
            yield from child.walk()


class Segmented(NamedTuple):
    """`floating` has the blocks that lie over the page, and so take no part in its separators."""

    page: Block
    floating: list[Block]


class _Bands(NamedTuple):
    """Pieces in groups that separators part. `weights` has one for each group but the first."""

    groups: list[list[Piece]]
    weights: list[int]


def segment(root: Element) -> Segmented | None:
    """None if the page shows nothing."""
    divider = Divider(root)
    page = divider.piece_of(root, "")
    if page is None:
        return None
    splitter = _Splitter(divider, page.amount.weight)
    return Segmented(splitter.block([page], 0), splitter.floating)


class _Splitter:
    def __init__(self, divider: Divider, page_weight: float) -> None:
        self._divider = divider
        self._page_weight = page_weight
        self._rules = sorted(rule.top for rule in divider.rules)
        self.floating: list[Block] = []

    def block(self, pieces: list[Piece], depth: int) -> Block:
        parts = pieces
        while len(parts) == 1 and depth < _DEEPEST and (inner := self._divider.parts_of(parts[0])):
            floating = [it for it in inner if self._floats(it) and not parts[0].is_fixed]
            if len(floating) == len(inner):
                floating = []
            self.floating += [self.block([it], depth + 1) for it in floating]
            parts = [it for it in inner if it not in floating]
            pieces = parts if floating else pieces
        if len(parts) == 1 or depth >= _DEEPEST:
            return Block(pieces)
        groups, weight = self._parted(parts)
        children = [self.block(group, depth + 1) for group in groups]
        coherence = min(MOST_COHERENT - 1 - weight, *(child.coherence for child in children))
        return Block(pieces, children, max(1, coherence))

    def _floats(self, piece: Piece) -> bool:
        """An application may have all of its content in one fixed element."""
        return piece.is_fixed and piece.amount.weight < _LEAST_PAGE_SHARE * self._page_weight

    def _parted(self, pieces: list[Piece]) -> tuple[list[list[Piece]], int]:
        """At the heaviest separators. Pieces that overlap keep the document's order."""
        bands = self._bands(pieces, is_across=True)
        if not bands.weights:
            bands = self._bands(pieces, is_across=False)
        if not bands.weights:
            return [[piece] for piece in pieces], 0
        heaviest, groups = max(bands.weights), [bands.groups[0]]
        for weight, group in zip(bands.weights, bands.groups[1:], strict=True):
            if weight == heaviest:
                groups.append([])
            groups[-1] += group
        place = {piece: number for number, piece in enumerate(pieces)}
        return [sorted(group, key=place.__getitem__) for group in groups], heaviest

    def _bands(self, pieces: Sequence[Piece], *, is_across: bool) -> _Bands:
        start, end = (1, 3) if is_across else (0, 2)
        first, *rest = sorted(pieces, key=lambda piece: piece.edges[start])
        bands, farthest = _Bands([[first]], []), first
        for piece in rest:
            gap = piece.edges[start] - farthest.edges[end]
            if gap >= -_OVERLAP:
                bands.groups.append([])
                bands.weights.append(self._weight(farthest, piece, gap, is_across))
            bands.groups[-1].append(piece)
            if piece.edges[end] > farthest.edges[end]:
                farthest = piece
        return bands

    def _weight(self, before: Piece, after: Piece, gap: int, is_across: bool) -> int:
        weight = min(_MOST_FOR_GAP, int(math.log2(1 + max(gap, 0) / _PIXELS_PER_STEP)))
        weight += _BACKGROUND * (before.background != after.background)
        weight += _BORDER * (before.style.has_border or after.style.has_border)
        if not is_across:
            return weight
        rules = (bisect_left(self._rules, y) for y in (after.edges.top, before.edges.bottom - 1))
        above, below = ((it.style.font_size, it.style.font_weight) for it in (before, after))
        # A heading belongs to what follows it.
        font = _LARGER_FONT_BELOW if above < below else _FONT * (above != below)
        if before.holder.tag in ("h1", "h2", "h3", "h4", "h5", "h6") and above > below:
            font = 0
        return weight + font + _RULE * (next(rules) > next(rules))

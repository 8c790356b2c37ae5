"""What a run keeps of each column's values, for the next run's checks. It holds none of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

from pagebase.rows.batch import Batch
from pagebase.rows.formats.cells import cell_text
from pagebase.views.cells import has_value
from pagebase.views.checks.shapes import NUMBERS, is_nothing, shape_of

if TYPE_CHECKING:
    from pagebase.arrays import Ints

_SAMPLED_ROWS = 256
_SKETCH_SIZE = 24
_MOST_PATTERNS = 6
_FEW_WORDINGS = 10
_DECILES = np.linspace(0.05, 0.95, 10)

_Row = dict[str, Any]


@dataclass(frozen=True)
class Summary:
    """Of `count` sampled values. `kinds` and `patterns` count their shapes, and `commonest` says
    how often one value occurs at most.

    `sizes` are the deciles of the `sized` numbers that have the commonest `unit` and are not 0.
    `sketch` has the smallest hashes of the first rows' values, which tell where those have gone.
    `wordings` has the hash of each value, if there are few. `nothing` counts the values that are
    0 or "Free".
    """

    count: int
    distinct: int
    commonest: int
    length: int
    kinds: dict[str, int]
    patterns: dict[str, int]
    sketch: list[int]
    wordings: list[int]
    with_digits: int = 0
    with_fraction: int = 0
    negative: int = 0
    unit: str = ""
    sized: int = 0
    sizes: list[float] = field(default_factory=list)
    nothing: int = 0

    @property
    def kind(self) -> str:
        return max(self.kinds, key=self.kinds.__getitem__)

    def overlap(self, other: "Summary") -> float:
        """About what share of the two columns' values is in both."""
        ours, theirs = set(self.sketch), set(other.sketch)
        smallest = sorted(ours | theirs)[:_SKETCH_SIZE]
        return len(ours.intersection(theirs, smallest)) / (len(smallest) or 1)


class Sampler:
    """Keeps the first rows, which the next run is likely to have too, and rows from all over."""

    def __init__(self, key: Sequence[str]) -> None:
        self._key = key
        self._first: list[_Row] = []
        self._spread: list[_Row] = []
        self._seen = 0
        self._step = 1

    def add(self, batch: Batch, places: "Ints") -> None:
        while self._seen + len(places) > self._step * _SAMPLED_ROWS:
            self._step *= 2
            del self._spread[1::2]
        rows = batch.rows_at(places[-self._seen % self._step :: self._step].tolist())
        self._spread += rows
        if (room := _SAMPLED_ROWS - self._seen) > 0:
            self._first += rows if self._step == 1 else batch.rows_at(places[:room].tolist())
        self._seen += len(places)

    def summaries(self) -> dict[str, Summary]:
        names = dict.fromkeys(name for row in self._spread for name in row)
        columns = {name: _filled(self._spread, name) for name in names}
        return {
            name: _summary([row[name] for row in rows], self._sketch(name))
            for name, rows in columns.items()
            if rows
        }

    def _sketch(self, name: str) -> list[int]:
        rows = _filled(self._first, name)
        texts = [cell_text(row[name]) for row in rows]
        # Two columns may share their few values, as two teams' goals do, but not row by row.
        if self._key and len(set(texts)) * 2 < len(texts):
            keys = ([cell_text(row.get(part)) for part in self._key] for row in rows)
            texts = ["\0".join([*key, text]) for key, text in zip(keys, texts, strict=True)]
        return sorted(set(map(_hash, texts)))[:_SKETCH_SIZE]


def _hash(text: str) -> int:
    return crc32(text.encode()) >> 12


def _filled(rows: Iterable[_Row], name: str) -> list[_Row]:
    return [row for row in rows if has_value(row.get(name))]


def _summary(values: list[Any], sketch: list[int]) -> Summary:
    texts = list(map(cell_text, values))
    repeats, shapes = Counter(texts), list(map(shape_of, values))
    numbers = [shape for shape in shapes if shape.kind == NUMBERS]
    units = Counter(shape.unit for shape in numbers)
    unit = max(units, key=units.__getitem__, default="")
    sizes = [shape.size for shape in numbers if shape.size and shape.unit == unit]
    return Summary(
        count=len(values),
        distinct=len(repeats),
        commonest=max(repeats.values()),
        length=round(median(map(len, texts))),
        kinds=dict(Counter(shape.kind for shape in shapes)),
        patterns=dict(Counter(shape.pattern for shape in shapes).most_common(_MOST_PATTERNS)),
        sketch=sketch,
        wordings=sorted(map(_hash, repeats)) if len(repeats) <= _FEW_WORDINGS else [],
        with_digits=sum("9" in shape.pattern for shape in shapes),
        with_fraction=sum(shape.has_fraction for shape in numbers),
        negative=sum(shape.is_negative for shape in numbers),
        unit=unit,
        sized=len(sizes),
        sizes=_deciles(sizes) if sizes else [],
        nothing=sum(map(is_nothing, texts, shapes)),
    )


def _deciles(sizes: list[float]) -> list[float]:
    ordered = sorted(sizes)
    return [float(f"{ordered[int(share * len(ordered))]:.2g}") for share in _DECILES]

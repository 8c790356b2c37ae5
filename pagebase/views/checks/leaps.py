"""Numbers that leapt in a row that both runs have."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pagebase import compute as pc
from pagebase.arrays import Ints, to_numpy
from pagebase.rows.batch import Batch
from pagebase.rows.columns import Column
from pagebase.rows.formats.cells import cell_strings, cell_text
from pagebase.rows.typed import Typed
from pagebase.views.cells import key_text
from pagebase.views.checks.changes import (
    FACTOR,
    FEWEST_VALUES,
    SAME_FACTOR,
    factor_text,
)
from pagebase.views.checks.problems import Problem
from pagebase.views.checks.profiles import Counts
from pagebase.views.checks.shapes import NUMBERS, is_count, shape_of
from pagebase.views.diff import IMPLIED_KEY
from pagebase.views.pairing import Runs

_Row = dict[str, Any]

_MOST_WARNINGS = 5
_SMALL_COUNT, _FACTOR_FOR_A_COUNT = 20, 100
"""A count this small, such as the stock, leaps only by this factor."""


def find_leaps(
    view: str,
    key: Sequence[str],
    before: Iterable[Batch],
    now: Iterable[Batch],
    counts: Counts,
    failed: Iterable[str | None],
) -> tuple[list[Problem], list[str]]:
    """A problem for a column where most rows leapt alike, and warnings for the other leaps.

    The columns in `failed` have a problem already.
    """
    key = key or [IMPLIED_KEY]
    numeric = {name for name, own in counts.values.items() if own.kind == NUMBERS}
    columns = sorted(numeric - {*key, *failed})
    if not columns or not all(name in counts.fill for name in key):
        return [], []
    runs = Runs(*(_narrowed(batches, [*key, *columns]) for batches in (before, now)))
    if not runs.are_unique(keys := runs.key_codes(key)):
        return [], []
    partners = runs.partners(keys)
    problems, warnings = [], []
    for column in columns if len(partners[0]) else ():
        if not (found := _leaps(runs, column, *runs.differing(column, *partners))):
            continue
        usual = median(factor for factor, *_ in found)
        alike = sum(1 / SAME_FACTOR < factor / usual < SAME_FACTOR for factor, *_ in found)
        if alike >= FEWEST_VALUES and alike * 2 > counts.rows * counts.fill[column]:
            message = f"{view}: the column {column!r} {factor_text(usual)}"
            problems.append(Problem(message, "values", view, column))
            continue
        warnings += [
            f"{view}: {column!r} went from {cell_text(old[column])} to {cell_text(new[column])} "
            f"in the row {key_text(key, [cell_text(new.get(name)) for name in key])}"
            for _, old, new in found[:_MOST_WARNINGS]
        ]
        if more := len(found[_MOST_WARNINGS:]):
            warnings.append(f"{view}: {column!r} leapt in {more:,} more rows")
    return problems, warnings


def _leaps(runs: Runs, column: str, old: Ints, new: Ints) -> list[tuple[float, _Row, _Row]]:
    """Only the rows that a rough reading suspects are read one by one."""
    if not len(old):
        return []
    sizes = _rough_sizes(runs.pieces(column))
    smaller, larger = (
        np.minimum(sizes[:, old], sizes[:, new]),
        np.maximum(sizes[:, old], sizes[:, new]),
    )
    suspects = (larger > smaller * (FACTOR - 1)).any(axis=0) | np.isnan(larger[0])
    old, new = old[suspects], new[suspects]
    places = np.sort(old)
    before = dict(zip(places.tolist(), runs.rows_at(places), strict=True))
    pairs = zip(map(before.__getitem__, old.tolist()), runs.rows_at(new), strict=True)
    return [(it, a, b) for a, b in pairs if (it := _leap(a.get(column), b.get(column)))]


def _rough_sizes(pieces: list[Column]) -> NDArray[np.float64]:
    """Read with a decimal point, and with a decimal comma. NaN where that gives no number."""
    cells = Typed.join(list(map(cell_strings, pieces)))
    texts = pc.replace_substring_regex(cells.entries, r"\d[eE][-+]?\d", "..")
    readings = []
    for sign in ".,":
        digits = pc.replace_substring(
            pc.replace_substring_regex(texts, rf"[^\d{sign}]+", ""), sign, "."
        )
        is_number = pc.match_substring_regex(digits, r"^\d+(\.\d+)?$")
        sizes = np.full(len(digits), np.nan)
        sizes[to_numpy(is_number)] = to_numpy(pc.cast(pc.filter(digits, is_number), "float64"))
        readings.append(cells.spread(sizes, np.nan))
    return np.array(readings)


def _leap(old: Any, new: Any) -> float | None:
    before, now = shape_of(old), shape_of(new)
    if not (before.size and now.size) or before.unit != now.unit:
        return None
    smaller, larger = sorted((before.size, now.size))
    if smaller < _SMALL_COUNT and is_count(now.unit, before.has_fraction or now.has_fraction):
        return now.size / before.size if larger >= smaller * _FACTOR_FOR_A_COUNT else None
    return now.size / before.size if larger >= smaller * FACTOR else None


def _narrowed(batches: Iterable[Batch], columns: list[str]) -> Iterator[Batch]:
    for batch in batches:
        yield Batch(None, {name: batch.column(name) for name in columns})

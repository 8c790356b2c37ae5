"""Numbers that leapt in a row that both runs have."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Any

from pagebase.rows.batch import Batch
from pagebase.rows.formats.cells import cell_text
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
from pagebase.views.diff import IMPLIED_KEY, Changes, key_label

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
    declared, key = key, key or [IMPLIED_KEY]
    numeric = {name for name, own in counts.values.items() if own.kind == NUMBERS}
    columns = sorted(numeric - {*key, *failed})
    if not columns or not all(name in counts.fill for name in key):
        return [], []
    leaps: dict[str, list[tuple[float, Any]]] = defaultdict(list)
    old, new = (_narrowed(batches, [*key, *columns]) for batches in (before, now))
    lines: list[Any] = Changes(old, new, declared).items
    for line in lines:
        if line["change"] == "changed" and (factor := _leap(line["old"], line["new"])):
            leaps[line["column"]].append((factor, line))
    problems, warnings = [], []
    for column, found in leaps.items():
        usual = median(factor for factor, _ in found)
        alike = sum(1 / SAME_FACTOR < factor / usual < SAME_FACTOR for factor, _ in found)
        if alike >= FEWEST_VALUES and alike * 2 > counts.rows * counts.fill[column]:
            message = f"{view}: the column {column!r} {factor_text(usual)}"
            problems.append(Problem(message, "values", view, column))
            continue
        warnings += [
            f"{view}: {column!r} went from {cell_text(line['old'])} to {cell_text(line['new'])} "
            f"in the row {key_text(key, [cell_text(line[key_label(name)]) for name in key])}"
            for _, line in found[:_MOST_WARNINGS]
        ]
        if more := len(found[_MOST_WARNINGS:]):
            warnings.append(f"{view}: {column!r} leapt in {more:,} more rows")
    return problems, warnings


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

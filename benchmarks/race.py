"""Checks that the contestants agree on a query, and then times them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks.measuring import (
    CAP_SECONDS,
    BenchmarkError,
    CappedError,
    Contestant,
    Run,
    comparable,
    median_seconds,
    note,
)
from benchmarks.peer_queries import uses_library

OURS = "pagebase"
CAPPED = math.inf


@dataclass
class Race:
    """One query. A contestant that took part has either seconds or a fault."""

    query: str
    uses_library: bool
    on_columns: bool | None = None
    checked_against: str | None = None
    seconds: dict[str, float] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)

    def ratio(self, peer: str) -> float | None:
        """The peer's time over pagebase's. Whoever was capped counts as taking the cap."""
        if peer not in self.seconds or OURS not in self.seconds:
            return None
        return min(self.seconds[peer], CAP_SECONDS) / min(self.seconds[OURS], CAP_SECONDS)


def race(query: Path, contestants: Mapping[str, Contestant], runs: int, *, warm: bool) -> Race:
    """The first peer that finishes gives the answer that all others must match."""
    result = Race(query.stem, uses_library(query.read_text(encoding="utf-8")))
    first_runs: dict[str, Run] = {}
    for name, contestant in contestants.items():
        try:
            first_runs[name] = contestant(query)
        except CappedError:
            result.seconds[name] = CAPPED
        except BenchmarkError as error:
            note(f"{query.stem}: {name} failed: {error}")
            result.faults[name] = "failed"
    result.on_columns = first_runs[OURS].on_columns if OURS in first_runs else None
    result.checked_against = next((name for name in first_runs if name != OURS), None)
    for name, first in first_runs.items():
        reference = first_runs[result.checked_against or name]
        if comparable(first.answer) != comparable(reference.answer):
            result.faults[name] = "different answer"
            continue
        try:
            again = partial(contestants[name], query)
            result.seconds[name] = median_seconds(again, first, runs, warm_up=warm)
        except CappedError:
            result.seconds[name] = CAPPED
    times = [f"{name} {seconds:.4f} s" for name, seconds in result.seconds.items()]
    faults = [f"{name} {fault}" for name, fault in result.faults.items()]
    note(f"{query.stem}: {', '.join(times + faults)}")
    return result

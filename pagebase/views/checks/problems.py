"""The checks: what makes a run's rows look wrong beside those of the last good run."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pagebase.rows.batch import Batch
from pagebase.rows.spool import Items, batches_of
from pagebase.store.catalog.runs import RunRecord
from pagebase.views.cells import identities_in, key_text, keys_in, texts_in
from pagebase.views.checks.profiles import Counts, Profile

SAMPLES = 3
_DETAILS = re.compile(r"[;.] | --")
_STRAY_VALUES = 2
"""So few values in a column that most rows lack come and go with their rows."""


@dataclass(frozen=True)
class Problem:
    """`view` is the view that was run, or one that it reads. `samples` are pages' URLs or keys.

    `collection` is the one whose crawl failed.
    """

    message: str
    kind: Literal["rows", "fill", "values", "condition", "key", "crawl"]
    view: str | None = None
    column: str | None = None
    host: str | None = None
    samples: tuple[str, ...] = ()
    collection: str | None = None

    def __str__(self) -> str:
        return self.message + (f"; see {', '.join(self.samples)}" if self.samples else "")


def was_seen(problem: Problem, messages: Sequence[str]) -> bool:
    """A crawl's message ends in advice, which a screen may have given in its own words."""
    start = _DETAILS.split(problem.message)[0] if problem.kind == "crawl" else problem.message
    return any(each.startswith(start) for each in messages)


def problems_of(record: RunRecord) -> list[Problem]:
    stored = json.loads(record.problems)
    return [Problem(**each | {"samples": tuple(each.get("samples", ()))}) for each in stored]


def find_drops(view: str, before: Profile, now: Profile) -> list[Problem]:
    """Everything that fell by more than half. Hosts are named where they differ from the whole."""
    found = list(_drops(view, None, before.total, now.total))
    in_all = {problem.column for problem in found}
    if not before.hosts or now.hosts is None:
        return found
    by_host = [
        problem
        for host, counts in before.hosts.items()
        for problem in _drops(view, host, counts, now.hosts.get(host, Counts()))
    ]
    hosts_with = Counter(problem.column for problem in by_host)
    everywhere = {column for column in in_all if hosts_with[column] == len(before.hosts)}
    return found + [problem for problem in by_host if problem.column not in everywhere]


def _drops(view: str, host: str | None, before: Counts, now: Counts) -> Iterator[Problem]:
    place = f"{view}, on {host}" if host else view
    if now.rows * 2 < before.rows:
        message = f"{place}: the row count fell from {before.rows:,} to {now.rows:,}"
        yield Problem(message, "rows", view, None, host)
    if not now.rows:
        return
    fallen = {
        name: rate
        for name, rate in before.fill.items()
        if now.fill.get(name, 0) * 2 < rate
        and (rate >= 0.5 or round(rate * before.rows) > _STRAY_VALUES)
    }
    for column, rate in fallen.items():
        change = (
            f"fell from {_percent(rate)} to {_percent(now.fill[column])} filled"
            if column in now.fill
            else f"is gone, and was {_percent(rate)} filled"
        )
        yield Problem(f"{place}: the column {column!r} {change}", "fill", view, column, host)
    for path, (values, records) in before.inner.items():
        if path.partition("/")[0] in fallen:
            continue
        left, among = now.inner.get(path, (0, 1))
        is_fewer = left * 2 < values and now.rows * 2 >= before.rows
        # A field that most records lack comes and goes with the pages' content.
        if values * 2 >= records and (is_fewer or left / among * 2 < min(values / records, 1)):
            message = f"{place}: the field {path!r} had {values:,} values, and has {left:,}"
            of = f" in {among:,} records" if left else ""
            yield Problem(message + of, "fill", view, path, host)


def _percent(rate: float) -> str:
    return f"{rate:.0%}" if rate >= 0.1 else f"{rate * 100:.2g}%"


class KeyCheck:
    """Finds repeated keys. It keeps only their hashes, and looks again if two are equal."""

    def __init__(self, view: str, key: Sequence[str]) -> None:
        self._view = view
        self._key = key
        self._hashes = [np.empty(0, np.int64)]
        self._columns: dict[str, None] = {}

    def add(self, batch: Batch) -> None:
        if self._key:
            self._columns.update(dict.fromkeys(batch.columns))
            hashes = map(hash, identities_in(batch, self._key))
            self._hashes.append(np.fromiter(hashes, np.int64, len(batch)))

    def problems(self, items: Items, page_column: str | None) -> list[Problem]:
        view, key = self._view, self._key
        if self._columns and (absent := [name for name in key if name not in self._columns]):
            known = ", ".join(map(repr, self._columns))
            message = f"{view}: the key {absent[0]!r} is not a column; the rows have {known}"
            return [Problem(message, "key", view, absent[0])]
        hashes = np.sort(np.concatenate(self._hashes))
        suspects = set(hashes[1:][hashes[1:] == hashes[:-1]].tolist())
        pages: dict[tuple[str, ...], list[str]] = {}
        for batch in batches_of(items) if suspects else ():
            urls = texts_in(batch, page_column) if page_column else [""] * len(batch)
            for texts, url in zip(keys_in(batch, key), urls, strict=True):
                if hash(texts if key[1:] else texts[0]) in suspects:
                    pages.setdefault(texts, []).append(url)
        repeated = [texts for texts, urls in pages.items() if len(urls) > 1]
        if not repeated:
            return []
        count = "a key repeats" if len(repeated) == 1 else f"{len(repeated):,} keys repeat"
        message = f"{view}: {count} in {', '.join(map(repr, key))}"
        samples = [
            f"{key_text(key, texts)} in {len(pages[texts]):,} rows{_on(pages[texts], texts)}"
            for texts in repeated[:SAMPLES]
        ]
        return [Problem(message, "key", view, key[0], samples=tuple(samples))]


def _on(urls: list[str], key: tuple[str, ...]) -> str:
    shown = [url for url in dict.fromkeys(urls) if url and url not in key][:2]
    return f" (on {' and '.join(shown)})" if shown else ""

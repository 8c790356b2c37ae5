"""What differs between two runs.

A difference is a row of `change`, the key's columns, `column`, `old` and `new`. A changed record
gives one for each column that changed. An added or removed record gives one, and is a map in it.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeAlias

from pagebase.errors import UsageError
from pagebase.rows.batch import Batch
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Item
from pagebase.rows.result import Result
from pagebase.views.cells import comparable

_OWN_COLUMNS = ("change", "column", "old", "new")
IMPLIED_KEY = "url"
_LONGEST_VALUE = 160
_TITLE = re.compile(r"[^\W\d]+$|[^\W\d]\S* ")

_Row: TypeAlias = dict[str, Any]
_Keyed: TypeAlias = list[tuple[int, _Row]]


@dataclass(frozen=True)
class Side:
    number: int
    time: datetime


class Changes(Result):
    """Differences between two runs, each given as its batches."""

    def __init__(
        self, old: Iterable[Batch] = (), new: Iterable[Batch] = (), key: Sequence[str] = ()
    ) -> None:
        key, pairs = changed_rows(old, new, key) if old or new else (key, ())
        labels = {name: key_label(name) for name in key}
        # Each difference with its record as it is now.
        self._found: list[tuple[Any, _Row | None]] = [
            (line, now) for before, now in pairs for line in _lines(before, now, labels)
        ]
        columns = ["change", *labels.values(), "column", "old", "new"]
        super().__init__([line for line, _ in self._found], columns=columns)

    def counts(self) -> dict[str, int]:
        """How many records were added, removed and changed."""
        rows: list[Any] = self.items
        labels = [name for name in rows[0] if name not in _OWN_COLUMNS] if rows else []
        changed = {
            tuple([cell_text(row[name]) for name in labels])
            for row in rows
            if row["change"] == "changed"
        }
        kinds = [row["change"] for row in rows]
        counts = {kind: kinds.count(kind) for kind in ("added", "removed")}
        return counts | {"changed": len(changed)}

    def summary(self) -> str:
        """Such as "2 added, 1 changed"."""
        counts = (f"{count:,} {kind}" for kind, count in self.counts().items() if count)
        return ", ".join(counts) or "no change"

    def lines(self, most: int) -> list[str]:
        """The differences in words, changed values first."""
        rows = sorted(self._found, key=lambda each: each[0]["change"] != "changed")
        more = [f"and {len(rows) - most:,} more, which `view diff` lists"] if rows[most:] else []
        return [*(_in_words(*each) for each in rows[:most]), *more]


class Diff(Changes):
    """The differences from the run `old` to the run `new`, each with its `number` and `time`."""

    def __init__(
        self,
        before: Iterable[Batch],
        after: Iterable[Batch],
        key: Sequence[str],
        old: Side,
        new: Side,
    ) -> None:
        super().__init__(before, after, key)
        self.old = old
        self.new = new

    def __repr__(self) -> str:
        return f"<Run {self.old.number} to run {self.new.number}: {self.summary()}>"


def _in_words(row: _Row, record: _Row | None) -> str:
    key = _listed({name: value for name, value in row.items() if name not in _OWN_COLUMNS})
    if row["change"] == "changed":
        # An id or a URL alone does not tell a reader what has changed.
        others = (it for name, it in (record or {}).items() if name not in (*row, row["column"]))
        title = next((it for it in others if isinstance(it, str) and _TITLE.match(it)), None)
        key += f" ({_short(title)})" if title and " " not in key.replace(", ", "") else ""
        return f"{key}: {_short(row['column'])} {_short(row['old'])} → {_short(row['new'])}"
    return f"{row['change']} {': '.join(filter(None, [key, _listed(row['old'] or row['new'])]))}"


def _listed(values: _Row | None) -> str:
    return ", ".join(f"{_short(name)}={_short(value)}" for name, value in (values or {}).items())


def _short(value: Any) -> str:
    text = " ".join(cell_text(value).split()) or "(none)"
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"


def changed_rows(
    old: Iterable[Batch], new: Iterable[Batch], key: Sequence[str]
) -> tuple[Sequence[str], Iterable[tuple[_Row | None, _Row | None]]]:
    """The key that served, and each row that differs as it was and as it is.

    Without a key, `url` serves if it tells the rows apart. Otherwise a row that changed shows
    as removed and added. The order of rows and of columns never counts.
    """
    from pagebase.views.pairing import Runs

    runs = Runs(old, new)
    if runs.names and (absent := [name for name in key if name not in runs.names]):
        known = ", ".join(map(repr, runs.names))
        raise UsageError(f"the key {absent[0]!r} is not a column; the rows have {known}")
    named = key or [name for name in runs.names if name == IMPLIED_KEY]
    keys = runs.key_codes(named)
    is_unique = bool(named) and runs.are_unique(keys)
    key = named if is_unique else key
    places = runs.changed(keys) if is_unique else runs.unmatched()
    rows = list(zip(keys.take(places).tolist(), runs.rows_at(places), strict=True))
    first_new = int(places.searchsorted(runs.old_count))
    before, after = rows[:first_new], rows[first_new:]
    pairs = (
        _paired(before, after)
        if key
        else [*((None, row) for _, row in after), *((row, None) for _, row in before)]
    )
    return key, pairs


def key_label(name: str) -> str:
    """What a column of the key is called in a difference."""
    return f"key {name}" if name in _OWN_COLUMNS else name


def _paired(before: _Keyed, after: _Keyed) -> Iterator[tuple[_Row | None, _Row | None]]:
    """Rows that share a key are paired in order."""
    unmatched: defaultdict[int, deque[_Row]] = defaultdict(deque)
    for key, row in before:
        unmatched[key].append(row)
    for key, row in after:
        yield waiting.popleft() if (waiting := unmatched.get(key)) else None, row
    yield from ((row, None) for rows in unmatched.values() for row in rows)


def _lines(old: _Row | None, new: _Row | None, key: dict[str, str]) -> Iterator[Item]:
    """`key` gives the name that each of its columns has in a difference."""
    row = (old if new is None else new) or {}
    label = {shown: row.get(name) for name, shown in key.items()}
    line: dict[Any, Any]
    if old is None or new is None:
        rest = {name: value for name, value in row.items() if name not in key}
        change, old, new = ("added", None, rest) if old is None else ("removed", rest, None)
        line = {"change": change, **label, "column": None, "old": old, "new": new}
        yield line
        return
    for name in new | old:
        before, after = old.get(name), new.get(name)
        if before != after and comparable(before) != comparable(after):
            line = {"change": "changed", **label, "column": name, "old": before, "new": after}
            yield line

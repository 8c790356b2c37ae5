"""What differs between two runs.

A difference is a row of `change`, the key's columns, `column`, `old` and `new`. A changed record
gives one for each column that changed. An added or removed record gives one, and is a map in it.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeAlias

from pagebase.errors import UsageError
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Item
from pagebase.rows.result import Result
from pagebase.views.tables import tables

_OWN_COLUMNS = ("change", "column", "old", "new")
_IMPLIED_KEY = "url"

_Row: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Side:
    number: int
    time: datetime


class Diff(Result):
    """The differences from the run `old` to the run `new`, each with its `number` and `time`."""

    def __init__(self, items: list[Item], old: Side, new: Side) -> None:
        super().__init__(items)
        self.old = old
        self.new = new

    def counts(self) -> dict[str, int]:
        """How many records were added, removed and changed."""
        rows: list[Any] = self.items
        changed = {
            tuple(cell_text(value) for name, value in row.items() if name not in _OWN_COLUMNS)
            for row in rows
            if row["change"] == "changed"
        }
        kinds = [row["change"] for row in rows]
        counts = {kind: kinds.count(kind) for kind in ("added", "removed")}
        return counts | {"changed": len(changed)}


class _Keyed:
    """A run's rows, and aligned with them their keys."""

    def __init__(self, items: Iterable[Item], key: Sequence[str]) -> None:
        self.rows: list[_Row] = []
        self.keys: list[Hashable] = []
        self.columns: dict[str, None] = {}
        for table in tables(items):
            self.rows += table.rows()
            self.keys += table.identities(key)
            self.columns.update(dict.fromkeys(table.columns))

    def is_unique(self) -> bool:
        return len(set(self.keys)) == len(self.keys)


def differences(old: Iterable[Item], new: Iterable[Item], key: Sequence[str]) -> list[Item]:
    """Without a key, `url` serves if it tells the rows apart. Otherwise a row that changed shows
    as removed and added. The order of rows and of columns never counts."""
    before, after = (_Keyed(items, key or [_IMPLIED_KEY]) for items in (old, new))
    columns = before.columns | after.columns
    if columns and (absent := [name for name in key if name not in columns]):
        known = ", ".join(map(repr, columns))
        raise UsageError(f"the key {absent[0]!r} is not a column; the rows have {known}")
    is_unique = before.is_unique() and after.is_unique()
    if not key and is_unique and _IMPLIED_KEY in columns:
        key = [_IMPLIED_KEY]
    if not (key and is_unique):
        _drop_equal_rows(before, after, list(columns))
    if not key:
        pairs = [*((None, row) for row in after.rows), *((row, None) for row in before.rows)]
    else:
        pairs = list((_by_unique_key if is_unique else _by_repeated_key)(before, after))
    return [line for pair in pairs for line in _lines(*pair, key)]


def _by_unique_key(before: _Keyed, after: _Keyed) -> Iterator[tuple[Any, Any]]:
    unmatched = dict(zip(before.keys, before.rows, strict=True))
    for key, row in zip(after.keys, after.rows, strict=True):
        if (earlier := unmatched.pop(key, None)) != row:
            yield earlier, row
    yield from ((row, None) for row in unmatched.values())


def _by_repeated_key(before: _Keyed, after: _Keyed) -> Iterator[tuple[Any, Any]]:
    """Rows that share a key are paired in order."""
    unmatched: defaultdict[Hashable, deque[_Row]] = defaultdict(deque)
    for key, row in zip(before.keys, before.rows, strict=True):
        unmatched[key].append(row)
    for key, row in zip(after.keys, after.rows, strict=True):
        yield unmatched[key].popleft() if unmatched[key] else None, row
    yield from ((row, None) for rows in unmatched.values() for row in rows)


def _drop_equal_rows(before: _Keyed, after: _Keyed, columns: list[str]) -> None:
    """Each row cancels one equal row of the other run."""
    contents = [_contents(side.rows, columns) for side in (before, after)]
    shared = Counter(contents[0]) & Counter(contents[1])
    for side, own in zip((before, after), contents, strict=True):
        left, kept = dict(shared), []
        for place, content in enumerate(own):
            if count := left.get(content):
                left[content] = count - 1
            else:
                kept.append(place)
        side.rows = [side.rows[place] for place in kept]
        side.keys = [side.keys[place] for place in kept]


def _contents(rows: list[_Row], columns: list[str]) -> list[Hashable]:
    cells = []
    for name in columns:
        values = [row.get(name) for row in rows]
        is_plain = set(map(type, values)).isdisjoint({float, tuple, list, dict})
        cells.append(values if is_plain else list(map(_comparable, values)))
    return list(zip(*cells, strict=True)) if cells else [()] * len(rows)


def _comparable(value: Any) -> Hashable:
    """NaN equals NaN here, and containers can be hashed."""
    if type(value) is dict:
        return frozenset((key, _comparable(member)) for key, member in value.items())
    if type(value) in (tuple, list):
        return tuple(map(_comparable, value))
    return value if value == value else float


def _lines(old: _Row | None, new: _Row | None, key: Sequence[str]) -> Iterator[Item]:
    row = (old if new is None else new) or {}
    label = {f"key {name}" if name in _OWN_COLUMNS else name: row.get(name) for name in key}
    line: dict[Any, Any]
    if old is None or new is None:
        rest = {name: value for name, value in row.items() if name not in key}
        line = {"change": "added" if old is None else "removed", **label, "column": None}
        line |= {"old": rest if new is None else None, "new": rest if old is None else None}
        yield line
        return
    for name in new | old:
        before, after = old.get(name), new.get(name)
        if before != after and _comparable(before) != _comparable(after):
            line = {"change": "changed", **label, "column": name, "old": before, "new": after}
            yield line

"""How the values of a view have changed over the good runs of one series."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from pagebase import times
from pagebase.errors import NotFoundError, UsageError
from pagebase.rows.batch import Batch
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.formats.options import Trend
from pagebase.rows.items import Item, from_python
from pagebase.store.catalog import runs
from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.runs import RunRecord
from pagebase.views.cells import key_text
from pagebase.views.checks.shapes import shape_of
from pagebase.views.diff import IMPLIED_KEY, changed_rows
from pagebase.views.runs.history import batches_of_run, time_value

_OWN_COLUMNS = ("run", "time", "change")
_MOST_CHARTED_RUNS, _MOST_CHARTED_ROWS = 100, 200_000
"""The second counts the rows of all those runs."""
_MOST_CHARTS, _MOST_LINES = 4, 6

_Row = dict[str, Any]


def changes(
    select: Select,
    last: RunRecord,
    key: Sequence[str],
    wanted: object,
    columns: Sequence[str],
    since: datetime | None,
) -> list[Item]:
    records = _good_runs(select, last)
    if not records:
        raise NotFoundError(f"the view {last.view!r} has no good run whose rows are kept")
    if since:
        earlier = sum(each.time <= times.to_microseconds(since) for each in records)
        records = records[max(earlier - 1, 0) :]
    found: list[Any] = []
    for record, served, old, new in _changes(select, records, key, columns):
        row = new or {name: value for name, value in (old or {}).items() if name in served} or old
        if wanted is None or _key_of(row or {}, served) == _texts(wanted, served):
            change = "added" if old is None else "removed" if new is None else "changed"
            values = {f"row {n}" if n in _OWN_COLUMNS else n: it for n, it in (row or {}).items()}
            own = {"run": record.number, "time": time_value(record.time), "change": change}
            found.append(own | values)
    if wanted is not None and not found:
        raise NotFoundError(f"no good run of {last.view!r} has a record with the key {wanted!r}")
    return found


def trends(select: Select, last: RunRecord, key: Sequence[str]) -> list[Trend]:
    """The columns of numbers that changed, each with the records that moved the most."""
    most = min(_MOST_CHARTED_RUNS, _MOST_CHARTED_ROWS // (last.row_count or 1))
    records = _good_runs(select, last)[-most:] if most > 1 else []
    if len(records) < 2 or records[0].time >= records[-1].time:
        return []
    places = {record.id: place for place, record in enumerate(records)}
    born: dict[str, int] = {}
    lines: dict[str, dict[str, list[float | None]]] = {}
    for record, served, old, new in _changes(select, records, key, ()):
        if not served and last.row_count > 1:
            continue
        name = key_text(served, _key_of(new or old or {}, served)) or last.view
        place = places[record.id]
        born.setdefault(name, place)
        for column in {**(old or {}), **(new or {})}.keys() - set(served) if place else ():
            before, now = (number_in((row or {}).get(column)) for row in (old, new))
            if before != now:
                so_far = [before if at >= born[name] else None for at in range(place)]
                line = lines.setdefault(column, {}).setdefault(name, so_far)
                line[place:] = [now] * (len(records) - place)
    moments = [times.from_microseconds(record.time) for record in records]
    moving = {
        column: sorted((it for it in own.items() if _range(it[1])), key=lambda it: -_range(it[1]))
        for column, own in sorted(lines.items())
    }
    charts = [Trend(column, moments, own[:_MOST_LINES]) for column, own in moving.items() if own]
    return charts[:_MOST_CHARTS]


def _good_runs(select: Select, last: RunRecord) -> list[RunRecord]:
    return [
        each
        for each in runs.of_view(select, last.view)
        if each.series == last.series and each.status != "failed" and each.has_rows
        if each.id <= last.id
    ]


def _changes(
    select: Select, records: list[RunRecord], key: Sequence[str], columns: Sequence[str]
) -> Iterator[tuple[RunRecord, Sequence[str], _Row | None, _Row | None]]:
    """Each with the key that served. A view of one row needs none."""
    before: list[Batch] = []
    unseen = set(columns)
    for record in records:
        now = list(batches_of_run(select, record))
        names = {name for batch in now for name in batch.columns}
        unseen -= names
        if now and not names.issuperset(key):
            continue  # A run of a revision with other columns.
        if columns:
            kept = [*(key or names & {IMPLIED_KEY}), *columns]
            now = [Batch(None, {name: batch.column(name) for name in kept}) for batch in now]
        served, found = changed_rows(before, now, key)
        pairs = list(found)
        if not served and len(pairs) == 2 and record.row_count == sum(map(len, before)) == 1:
            pairs = [(pairs[1][0], pairs[0][1])]
        yield from ((record, served, old, new) for old, new in pairs)
        before = now
    if unseen:
        raise UsageError(f"no good run has the column {min(unseen)!r}")


def _key_of(row: _Row, key: Sequence[str]) -> list[str]:
    return [cell_text(row.get(name)) for name in key]


def _texts(wanted: object, key: Sequence[str]) -> list[str]:
    parts = wanted if isinstance(wanted, tuple | list) else [wanted]
    if len(parts) != len(key):
        known = f"its key is {', '.join(key)}" if key else "it has no key; save one with --key"
        raise UsageError(f"give --row once for each column of the view's key: {known}")
    return [cell_text(from_python(part)) for part in parts]


def number_in(value: Any) -> float | None:
    shape = shape_of(value)
    return shape.size and shape.size * (-1 if shape.is_negative else 1)


def _range(line: list[float | None]) -> float:
    """How far it moved, as a share of its size."""
    values = [value for value in line if value is not None] or [0]
    return (max(values) - min(values)) / (max(map(abs, values)) or 1)

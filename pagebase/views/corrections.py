"""Making, listing and undoing corrections."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import partial
from itertools import product
from typing import Any, TypeAlias

from pagebase import times
from pagebase.errors import ConflictError, NotFoundError, QueryError, UsageError
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.batch import Batch
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Atomic, Item, Value, from_python, members
from pagebase.rows.spool import batches_of
from pagebase.store.catalog import corrections, runs, views
from pagebase.store.catalog.connections import Select, selecting
from pagebase.store.catalog.corrections import Correction
from pagebase.store.catalog.views import View
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store
from pagebase.views.cells import key_text, keys_in
from pagebase.views.library.corrected_rows import is_same, shortened
from pagebase.views.library.parameters import refuse_unknown_variables, series_of
from pagebase.views.library.reading import rule_output
from pagebase.views.row_format import decode_value, encode_value
from pagebase.views.runs import history

Key: TypeAlias = object
"""The value of the key's column; or, for any key, a sequence of values or a mapping by column."""

Texts: TypeAlias = Mapping[str, str | None]
"""Cells as a table shows them, by column."""


@dataclass(frozen=True)
class _Found:
    """The rows with one key as the rule gives them, the first one's batch, and all the columns."""

    rows: list[dict[str, Any]]
    batch: Batch
    columns: dict[str, None]


def correct(
    runner: Runner,
    name: str,
    key: Key,
    values: Mapping[str, object],
    hide: bool,
    variables: Mapping[str, object],
    *,
    seen: Texts,
    replaced: Texts,
    only_one: bool,
) -> None:
    """Adds to the record's earlier corrections. The keywords are those of `view_correct`."""
    if not (values or hide):
        raise UsageError("give the new values with --set COLUMN=VALUE, or --hide the record")

    def read(snapshot: Snapshot) -> tuple[View, _Found]:
        view = views.find(snapshot.select, name)
        refuse_unknown_variables(snapshot.select, view, variables)
        return view, _find_record(runner, snapshot, view, _key_texts(view, key), variables)

    view, found = runner.reading(read)
    texts = _key_texts(view, key)
    # Where the key repeats, the values that were seen tell which row is meant.
    row = max(found.rows, key=lambda it: sum(is_same(it.get(c), seen[c]) for c in seen))
    new = _typed_values(view, found, row, values)
    alike = [it for it in found.rows if hide or any(is_same(it.get(c), row.get(c)) for c in new)]
    if only_one and len(alike) > 1:
        raise ConflictError(
            f"{len(alike):,} rows have {key_text(view.key, texts)}, "
            f"and all of them would be {'hidden' if hide else 'corrected'}",
            "only_one",
        )
    cells = {
        column: [encode_value(value), encode_value(replaced.get(column, row.get(column)))]
        for column, value in new.items()
    }
    with runner.store.catalog.writing() as connection:
        select = selecting(connection)
        views.require_kept(select, view)
        if views.find(select, name).key != view.key:
            raise ConflictError(f"the key of the view {name!r} was changed meanwhile")
        earlier = corrections.of_view(select, name).get(texts) or Correction(texts, {}, False, 0)
        for column in new.keys() & seen.keys() & earlier.cells.keys():
            theirs, old = map(decode_value, earlier.cells[column])
            is_in_force = any(is_same(it.get(column), old) for it in found.rows)
            if is_in_force and not is_same(theirs, new[column]):
                _require_seen(column, theirs, seen[column])
        merged = Correction(texts, earlier.cells | cells, hide or earlier.hidden, times.now())
        corrections.put(connection, name, merged)


def _typed_values(
    view: View, found: _Found, row: Mapping[str, Any], values: Mapping[str, object]
) -> dict[str, Value]:
    typed = {}
    for column, value in values.items():
        if column not in found.columns:
            known = ", ".join(map(repr, found.columns))
            raise UsageError(f"the view {view.name!r} has no column {column!r}; it has {known}")
        examples = found.batch.column(column)
        is_array = isinstance(value, list) and list in examples.kinds()
        new = _typed_like(from_python([value] if is_array else value), column, examples.values())
        if column not in view.key:
            typed[column] = new
        elif cell_text(new) != cell_text(row.get(column)):
            raise UsageError(f"{column!r} is part of the key, so it cannot be corrected")
    return typed


def _require_seen(column: str, value: Value, seen: str | None) -> None:
    if not is_same(value, seen):
        raise ConflictError(
            f"someone has corrected {column!r} to {shortened(cell_text(value))!r} meanwhile", "seen"
        )


def uncorrect(
    store: Store, name: str, key: Key | None, columns: Collection[str], unhide: bool, seen: Texts
) -> int:
    """With no key, of every record. Returns how many records' corrections changed."""
    is_whole = not (columns or unhide)
    with store.catalog.writing() as connection:
        select = selecting(connection)
        view = views.find(select, name)
        found = [
            each
            for texts, each in corrections.of_view(select, name).items()
            if (key is None or texts == _key_texts(view, key))
            and (is_whole or each.cells.keys() & columns or (unhide and each.hidden))
        ]
        if key is not None and not found:
            raise NotFoundError(
                f"{key_text(view.key, _key_texts(view, key))} has no such correction in the view "
                f"{name!r}; `view corrections` lists them"
            )
        for each in found:
            for column in seen.keys() & each.cells.keys():
                _require_seen(column, decode_value(each.cells[column][0]), seen[column])
            cells = {c: cell for c, cell in each.cells.items() if not (is_whole or c in columns)}
            hidden = each.hidden and not (is_whole or unhide)
            corrections.put(connection, name, each._replace(cells=cells, hidden=hidden))
        return len(found)


def listed(select: Select, name: str) -> list[Item]:
    view = views.find(select, name)
    return [
        {
            "key": dict(zip(view.key, each.key, strict=True)),
            "hidden": each.hidden,
            "values": {column: decode_value(new) for column, (new, _) in each.cells.items()},
            "replaced": {column: decode_value(old) for column, (_, old) in each.cells.items()},
            "time": history.time_value(each.time),
        }
        for each in corrections.of_view(select, name).values()
    ]


def _key_texts(view: View, key: Key) -> tuple[str, ...]:
    if not view.key:
        raise UsageError(
            f"corrections are stored by key, and the view {view.name!r} has none: "
            "save it with --key COLUMN"
        )
    parts: Sequence[object] = [key]
    if isinstance(key, Mapping):
        parts = [key[column] for column in view.key if column in key]
    elif isinstance(key, list | tuple) and type(key) in (list, tuple):
        parts = key
    if len(parts) != len(view.key):
        raise UsageError(f"give one value for each column of the key: {', '.join(view.key)}")
    return tuple(cell_text(from_python(part)) for part in parts)


def _find_record(
    runner: Runner,
    snapshot: Snapshot,
    view: View,
    texts: tuple[str, ...],
    variables: Mapping[str, object],
) -> _Found:
    """A mistyped key is an error."""
    for items, is_corrected in _sources(runner, snapshot, view, variables):
        first, rows, columns = None, [], {}
        for batch in batches_of(items):
            columns.update(dict.fromkeys(batch.columns))
            if places := [at for at, key in enumerate(keys_in(batch, view.key)) if key == texts]:
                first = first or batch
                rows += batch.rows_at(places)
        if first:
            earlier = corrections.of_view(snapshot.select, view.name).get(texts)
            cells = earlier.cells if earlier and is_corrected else {}
            for row, (column, (new, old)) in product(rows, cells.items()):
                if is_same(row.get(column), decode_value(new)):
                    row[column] = decode_value(old)
            return _Found(rows, first, columns)
    raise NotFoundError(f"the view {view.name!r} has no row with {key_text(view.key, texts)}")


def _sources(
    runner: Runner, snapshot: Snapshot, view: View, variables: Mapping[str, object]
) -> Iterator[tuple[Iterable[Item], bool]]:
    """Rows to look in, the likeliest first, and whether corrections were laid over them.

    They are the rule's output for each series. Where the rule does not run here, as when it needs
    --allow-external, or has lost the record, the series' last run serves.
    """
    select = snapshot.select
    latest = {each.series: each for each in runs.of_view(select, view.name)}
    wanted = series_of(select, view, variables, None).variables
    records = sorted(latest.values(), key=lambda each: (each.variables != wanted, -each.id))
    inputs: list[tuple[Mapping[str, object], str | None]] = [
        (variables if each.variables == wanted else _variables_of(each), each.collection)
        for each in records
    ]
    if (variables, None) not in inputs:
        is_new = variables and not (records and records[0].variables == wanted)
        inputs.insert(0 if is_new else len(inputs), (variables, None))
    for given, collection in inputs:
        request = Request("", variables=given, within=(view.name,), stream=True)
        try:
            output = runner.reading(
                partial(rule_output, runner, view, request=request), None, collection
            )
        except (QueryError, NotFoundError):
            if not records:
                raise
        else:
            yield output.stream, False
    for record in records:
        if record.has_rows and record.revision == view.revision:
            yield history.items_of_run(select, record), True


def _variables_of(record: runs.RunRecord) -> dict[str, object]:
    texts = json.loads(record.variables)
    return {name: Atomic("untypedAtomic", text) for name, text in texts.items()}


def _typed_like(value: Value, column: str, examples: Iterable[Value]) -> Value:
    """Text typed into a column of numbers, booleans, dates, lists or maps takes its type."""
    if isinstance(value, Atomic) and value.type == "untypedAtomic":
        value = value.text
    present = [example for example in examples if example is not None]
    kinds = set(map(type, present))
    if isinstance(value, str) and (kinds in ({list}, {dict}) or tuple in kinds):
        return _container(value, column, tuple if tuple in kinds else kinds.pop(), present)
    types = set(map(_type_of, present))
    if types <= {"integer", "decimal"} and isinstance(value, str) and "." in value:
        types = types and {"decimal"}
    elif types == {"integer", "decimal"}:
        types = {"decimal"}
    if not isinstance(value, str) or len(types) != 1 or (name := types.pop()) not in _TYPES:
        return value
    read, example = _TYPES[name]
    try:
        typed: Value = read(value.strip()) if value.strip() else None
    except (ValueError, ArithmeticError, KeyError):
        raise UsageError(
            f"the column {column!r} holds values of type {name}, and {value!r} is none: "
            f"write it like {example}"
        ) from None
    return typed


def _container(text: str, column: str, kind: type, examples: list[Any]) -> Value:
    """From JSON, as a cell shows it. A column of repeated values also takes a single one."""
    if not text.strip():
        return None
    found: Any = None
    if kind is tuple and not text.lstrip().startswith("["):
        found = [text]
    else:
        with suppress(ValueError, RecursionError):
            found = json.loads(text, parse_float=Decimal)
    if not isinstance(found, dict if kind is dict else list):
        noun, example = ("maps", '{"a": 1}') if kind is dict else ("lists", '["a", "b"]')
        raise UsageError(f"the column {column!r} holds {noun}: write one as JSON, like {example}")
    if kind is dict:
        return from_python(found)
    inner = [each for own in examples for each in (own if type(own) is list else members(own))]
    array: Any = from_python([found])
    typed = [_typed_like(member, column, inner) for member in array]
    return typed if kind is list else from_python(typed)


def _type_of(value: Value) -> str:
    names = {bool: "boolean", int: "integer", Decimal: "decimal", float: "double"}
    return value.type if isinstance(value, Atomic) else names.get(type(value), "other")


def _decimal(text: str) -> Decimal:
    if not text.lstrip("+-").replace(".", "", 1).isdecimal():
        raise ValueError(text)
    return Decimal(text)


def _calendar(name: str, text: str) -> Atomic:
    kinds: dict[str, Any] = {"date": date, "dateTime": datetime, "time": time}
    return Atomic(name, kinds[name].fromisoformat(text).isoformat().replace("+00:00", "Z"))


_TYPES: dict[str, tuple[Any, str]] = {
    "integer": (int, "1299"),
    "decimal": (_decimal, "1299.50"),
    "double": (float, "1299.5"),
    "boolean": (lambda text: {"true": True, "false": False}[text.lower()], "true or false"),
    "date": (lambda text: _calendar("date", text), "2024-03-05"),
    "dateTime": (lambda text: _calendar("dateTime", text), "2024-03-05T14:30:00Z"),
    "time": (lambda text: _calendar("time", text), "14:30:00"),
}

"""Making, listing and undoing corrections."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from pagebase.errors import NotFoundError, QueryError, UsageError
from pagebase.query.formats.cells import cell_text
from pagebase.query.items import Item, from_python
from pagebase.query.request import Request
from pagebase.query.runner import Runner
from pagebase.report import history
from pagebase.report.corrections import typed_like
from pagebase.report.parameters import refuse_unknown_variables
from pagebase.report.reading import rule_output
from pagebase.report.row_format import decode_value, encode_value
from pagebase.report.tables import Table, key_text, tables
from pagebase.store import corrections, runs, times, views
from pagebase.store.corrections import Correction
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store
from pagebase.store.views import Select, View

Key: TypeAlias = object
"""The value of the key's column; or, for any key, a sequence of values or a mapping by column."""


def correct(
    runner: Runner,
    name: str,
    key: Key,
    values: Mapping[str, object],
    hide: bool,
    variables: Mapping[str, object],
) -> None:
    """Adds to the record's earlier corrections."""
    if not (values or hide):
        raise UsageError("give the new values with --set COLUMN=VALUE, or --hide the record")

    def prepared(snapshot: Snapshot) -> tuple[tuple[str, ...], dict[str, list[Any]]]:
        view = views.find(snapshot.select, name)
        texts = _key_texts(view, key)
        refuse_unknown_variables(snapshot.select, view, variables)
        table, row, columns = _find_record(runner, snapshot, view, texts, variables)
        cells = {}
        for column, value in values.items():
            if column not in columns:
                known = ", ".join(map(repr, columns))
                raise UsageError(f"the view {name!r} has no column {column!r}; it has {known}")
            examples = table.column(column)
            is_array = isinstance(value, list) and list in examples.kinds
            new = typed_like(from_python([value] if is_array else value), column, examples.values)
            if column not in view.key:
                cells[column] = [encode_value(new), encode_value(row.get(column))]
            elif cell_text(new) != cell_text(row.get(column)):
                raise UsageError(f"{column!r} is part of the key, so it cannot be corrected")
        return texts, cells

    texts, cells = runner.reading(prepared)
    with runner.store.catalog.writing() as connection:
        select = views.selecting(connection)
        views.find(select, name)
        earlier = corrections.of_view(select, name).get(texts) or Correction(texts, {}, False, 0)
        for column in cells.keys() & earlier.cells.keys():
            cells[column][1] = earlier.cells[column][1]
        merged = Correction(texts, earlier.cells | cells, hide or earlier.hidden, times.now())
        corrections.put(connection, name, merged)


def uncorrect(store: Store, name: str, key: Key | None, columns: Collection[str]) -> int:
    """With no key, of every record. Returns how many records' corrections changed."""
    with store.catalog.writing() as connection:
        select = views.selecting(connection)
        view = views.find(select, name)
        found = [
            each
            for texts, each in corrections.of_view(select, name).items()
            if (key is None or texts == _key_texts(view, key))
            and (not columns or each.cells.keys() & columns)
        ]
        if key is not None and not found:
            raise NotFoundError(
                f"{key_text(view.key, _key_texts(view, key))} has no such correction in the view "
                f"{name!r}; `view corrections` lists them"
            )
        for each in found:
            cells = {c: cell for c, cell in each.cells.items() if columns and c not in columns}
            hidden = each.hidden and bool(columns)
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
) -> tuple[Table, dict[str, Any], dict[str, None]]:
    """The record's batch, the record, and the view's columns. A mistyped key is an error."""

    def sources() -> Iterable[Iterable[Item]]:
        # The rows that the user saw are most likely those of a last run.
        latest = {each.series: each for each in runs.of_view(snapshot.select, view.name)}
        for record in sorted(latest.values(), key=lambda each: -each.id):
            if record.has_rows and record.revision == view.revision:
                yield history.items_of_run(snapshot.select, record)
        with suppress(*([QueryError] if latest else [])):
            request = Request("", variables=variables, within=(view.name,), stream=True)
            yield rule_output(runner, view, snapshot, request).stream

    for items in sources():
        found, columns = None, {}
        for table in tables(items):
            columns.update(dict.fromkeys(table.columns))
            if found is None and texts in (keys := list(table.keys(view.key))):
                found = table, table.row(keys.index(texts))
        if found:
            return *found, columns
    raise NotFoundError(f"the view {view.name!r} has no row with {key_text(view.key, texts)}")

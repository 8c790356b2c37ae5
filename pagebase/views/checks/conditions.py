"""The user's own conditions, such as `?price > 0`. Each row is the context item, as a map."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pagebase.errors import QueryError, UsageError
from pagebase.query.language.prepare import prepare
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import source_of
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Atomic, Node, Value
from pagebase.rows.spool import Items, Spool
from pagebase.views.cells import key_text
from pagebase.views.checks.problems import SAMPLES, Problem

_ROWS = "pagebase-rows"
_ROWS_AT_ONCE = 50_000
_LONGEST_SAMPLE = 80

Ask = Callable[[str, dict[str, object]], Items]
"""Runs a query with these variables, beside those of the view."""


def refuse_wrong_condition(condition: str, parameters: Sequence[str]) -> None:
    try:
        if parse(source_of(condition, None)).prolog:
            raise QueryError("it is one expression, with no declarations")
        prepare(_query(condition), variables=[_ROWS], offered=parameters)
    except QueryError as error:
        raise UsageError(f"the check {condition!r} is wrong: {error.message}") from None


def unmet(
    view: str, conditions: Sequence[str], items: Items, names: Sequence[str], ask: Ask
) -> Iterator[Problem]:
    """`names` are the columns by which a row is shown. A row that raises an error fails."""
    spool = Spool.of(items)
    for condition in conditions:
        count, samples = 0, []
        for start in range(0, len(spool), _ROWS_AT_ONCE):
            batches = spool.slice(start, start + _ROWS_AT_ONCE).batches()
            rows = [row for batch in batches for row in batch.rows()]
            given = [{name: _untyped(value) for name, value in row.items()} for row in rows]
            try:
                places: list[Any] = list(ask(_query(condition), {_ROWS: given}))
            except QueryError as error:
                error.message, error.position = f"in the check {condition!r}: {error.message}", None
                raise
            count += len(places)
            samples += [_shown(rows[place - 1], names, condition) for place in places[:SAMPLES]]
        if count:
            message = f"{view}: {count:,} of {len(spool):,} rows fail the check {condition}"
            yield Problem(message, "condition", view, samples=tuple(samples[:SAMPLES]))


def _query(condition: str) -> str:
    test = f"try {{ boolean($row ! ({condition}\n)) }} catch * {{ false() }}"
    return f"for $row at $place in ${_ROWS} where not({test}) return $place"


def _untyped(value: Value) -> Value:
    """As text from a page is, so that it compares with a number as well as with a string."""
    if isinstance(value, str | Node):
        return Atomic("untypedAtomic", cell_text(value))
    return tuple(map(_untyped, value)) if type(value) is tuple else value  # type: ignore[arg-type]


def _shown(row: dict[str, Any], names: Sequence[str], condition: str) -> str:
    columns = list(dict.fromkeys([*names, *(name for name in row if name in condition)]))
    texts = [cell_text(row.get(name))[:_LONGEST_SAMPLE] for name in columns]
    return f"({key_text(columns, texts)})"

"""The user's own conditions, such as `?price > 0`. Each row is the context item, as a map."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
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
_LOOKUP = re.compile(r"(?<![\w)\]}$*'\"])\?([^\W\d][\w.-]*)")
_OTHER_ACCESS = re.compile(r"\?|(?<!\d)\.|\(\s*\)")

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
        count, samples, has_errors = 0, [], False
        columns = _columns_read(condition, spool.names)
        for start in range(0, len(spool), _ROWS_AT_ONCE):
            part = spool.slice(start, start + _ROWS_AT_ONCE)
            rows = [row for batch in part.batches() for row in batch.rows()]
            given = [{it: _untyped(row[it]) for it in columns if it in row} for row in rows]
            try:
                places: list[Any] = list(ask(_query(condition), {_ROWS: given}))
            except QueryError as error:
                error.message, error.position = f"in the check {condition!r}: {error.message}", None
                raise
            count += len(places)
            has_errors |= min(places, default=0) < 0
            samples += [_shown(rows[abs(at) - 1], names, condition) for at in places[:SAMPLES]]
        if count:
            message = f"{view}: {count:,} of {len(spool):,} rows fail the check {condition}"
            if unknown := unknown_columns(condition, spool.names):
                message += f" ({unknown})"
            elif has_errors and "pb:number" not in condition:
                message += (
                    " (it raised an error; pb:number reads a number from text such as $1,200)"
                )
            yield Problem(message, "condition", view, samples=tuple(samples[:SAMPLES]))


def unknown_columns(condition: str, names: Sequence[str]) -> str | None:
    """In a predicate or after `!`, a lookup may be into something else than the row."""
    read = _LOOKUP.findall(re.split(r"\[|!(?!=)", condition)[0])
    if names and (unknown := [name for name in read if name not in names]):
        return f"there is no column {unknown[0]!r}; there are {', '.join(names)}"
    return None


def _named_in(condition: str, names: Iterable[str]) -> list[str]:
    return [it for it in names if re.search(rf"(?<!\w){re.escape(it)}(?!\w)", condition)]


def _columns_read(condition: str, names: Sequence[str]) -> Sequence[str]:
    """All, unless it plainly reads the row by names alone."""
    if _OTHER_ACCESS.search(_LOOKUP.sub("", condition)):
        return names
    return _named_in(condition, names)


def _query(condition: str) -> str:
    """The places of the rows that fail, negative for those that raise an error."""
    test = f"if ($row ! ({condition}\n)) then () else $place"
    return f"for $row at $place in ${_ROWS} return try {{ {test} }} catch * {{ -$place }}"


def _untyped(value: Value) -> Value:
    """As text from a page is, so that it compares with a number as well as with a string."""
    if isinstance(value, str | Node):
        return Atomic("untypedAtomic", cell_text(value))
    return tuple(map(_untyped, value)) if type(value) is tuple else value  # type: ignore[arg-type]


def _shown(row: dict[str, Any], names: Sequence[str], condition: str) -> str:
    columns = list(dict.fromkeys([*names, *_named_in(condition, row)]))
    texts = [cell_text(row.get(name))[:_LONGEST_SAMPLE] for name in columns]
    return f"({key_text(columns, texts)})"

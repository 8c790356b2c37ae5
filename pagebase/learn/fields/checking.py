"""Compares the rows that an engine gives for a learned query with what the examples say."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pagebase.learn.fields.annotations import AnnotatedExample, TrainingSet
from pagebase.learn.fields.column_types import ColumnType
from pagebase.learn.fields.rule import Suggestion

Rows = list[dict[str, Any]]


def values_in(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _rows_on(rows: Rows, examples: Sequence[AnnotatedExample]) -> dict[str, Rows]:
    by_page: dict[str, Rows] = {each.page.tree.page.url: [] for each in examples}
    for row in rows:
        by_page.get(row["url"], []).append(row)
    return by_page


def unmet_examples(
    training: TrainingSet, rows: Rows, fields: list[str]
) -> Iterator[tuple[AnnotatedExample, str]]:
    """The examples that the query, as an engine runs it, does not reproduce, and a warning."""
    by_page = _rows_on(rows, training.labelled)
    for each in training.labelled:
        url = each.page.tree.page.url
        for name in filter(each.annotations.__contains__, fields):
            annotation = each.annotations[name]
            if not annotation.is_among([it for row in by_page[url] for it in values_in(row[name])]):
                yield each, f"{name}: the rule does not give {annotation.values[0]!r} on {url}"


def unmet_negatives(
    training: TrainingSet, rows: Rows, fields: list[str], is_list: bool
) -> Iterator[str]:
    """A warning for each negative example that the query does not respect."""
    examples = [each for each in training.labelled if each.absent]
    examples += [*training.blank, *training.non_rows]
    by_page = _rows_on(rows, examples)
    for each in examples:
        url = each.page.tree.page.url
        known = [name for name in fields if name in each.annotations and is_list]
        for row in by_page[url]:
            if all(each.annotations[name].is_among(values_in(row[name])) for name in known):
                if each in training.non_rows:
                    yield f"the rule still gives a row that is none on {url}"
                for name in (name for name in fields if name in each.absent and row[name]):
                    yield f"{name}: the rule gives {row[name]!r} on {url}, which has none"


def unread_values(rows: Rows, typed: Rows, types: Mapping[str, ColumnType]) -> Iterator[Suggestion]:
    """The pages with a text that is not of its column's type."""
    for row, converted in zip(rows, typed, strict=True):
        for name, each in types.items():
            if len(values_in(converted[name])) < len(values_in(row[name])):
                yield Suggestion(row["url"], f"{name} {str(row[name])[:50]!r} is no {each.name}")

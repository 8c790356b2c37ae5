"""Finds the pages that show a problem."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from itertools import compress, islice

from pagebase.rows.items import Item
from pagebase.rows.spool import Items, batches_of
from pagebase.store.catalog import runs
from pagebase.store.catalog.connections import Select
from pagebase.urls import web_host_in
from pagebase.views.cells import filled, texts_in
from pagebase.views.checks.problems import SAMPLES, Problem

# Each column that is sampled takes a pass over all rows.
_MOST_SAMPLED = 20
_MOST_CHANGED_PAGES = 1000


def with_samples(
    problems: list[Problem],
    select: Select,
    since_version: int,
    page_column: str | None,
    items: Items,
    earlier_items: Callable[[], Iterable[Item]],
) -> list[Problem]:
    """The best samples are pages that gave more before. Without the earlier rows, or a column
    that names the page, they are pages that changed since and now give nothing."""

    @cache
    def now(column: str | None) -> Counter[str]:
        return _cells_by_page(items, page_column, column)

    @cache
    def losers(column: str | None) -> list[str]:
        return list(_cells_by_page(earlier_items(), page_column, column) - now(column))

    def samples(problem: Problem) -> tuple[str, ...]:
        def first(urls: Iterable[str]) -> tuple[str, ...]:
            own = (url for url in urls if url and problem.host in (None, web_host_in(url)))
            return tuple(islice(own, SAMPLES))

        if found := first(losers(problem.column)):
            return found
        changed = runs.pages_changed_since(select, since_version, problem.host, _MOST_CHANGED_PAGES)
        gaps = now(None) - now(problem.column)
        return (
            first(url for url in changed if url in gaps)
            or first(gaps)
            or first(url for url in changed if not now(problem.column)[url])
            or first(changed)
        )

    sampled = [replace(each, samples=samples(each)) for each in problems[:_MOST_SAMPLED]]
    return sampled + problems[_MOST_SAMPLED:]


def _cells_by_page(
    items: Iterable[Item], page_column: str | None, column: str | None
) -> Counter[str]:
    """How many values each page has in the column, or with no column, how many rows."""
    counts: Counter[str] = Counter()
    if page_column is None:
        return counts
    for batch in batches_of(items):
        urls = texts_in(batch, page_column)
        counts.update(urls if column is None else compress(urls, filled(batch.column(column))))
    return counts

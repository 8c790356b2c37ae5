"""What a view has lost since its last good run, and that run's rows as examples for the learner."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, TypeAlias

from pagebase.errors import InputError
from pagebase.learn.fields.occurrences import find
from pagebase.learn.page.reading import read_page, visible_text
from pagebase.learn.page.sampling import in_turn, spread
from pagebase.learn.page.tree import Tree
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Atomic, Item
from pagebase.rows.spool import batches_of
from pagebase.store.catalog import runs
from pagebase.store.catalog.runs import RunRecord
from pagebase.store.snapshot import Snapshot
from pagebase.urls import web_origin_in
from pagebase.views.cells import has_value
from pagebase.views.repair.shapes import Shape, shape_of

Row: TypeAlias = dict[str, Any]

_PAGES_TRIED = 24
_ROWS_TRIED = 12
_PAGES_FOR_A_SITE = 4
_LIST_PAGES_FOR_A_SITE = 2
_ROWS_OF_A_LIST = 3
_MOST_SITES = 4
_NUMBER = re.compile(r"\d+(?:[.,' ]\d{3})*(?:[.,]\d+)?")
_DATE_SPELLINGS = (
    "{0:%Y-%m-%d}|{0.day} {0:%B %Y}|{0:%B} {0.day}, {0.year}|{0.day} {0:%b %Y}"
    "|{0:%b} {0.day}, {0.year}|{0:%d/%m/%Y}|{0:%m/%d/%Y}|{0:%d.%m.%Y}|{0:%Y/%m/%d}"
    "|{0.year}年{0.month}月{0.day}日"
)


@dataclass(frozen=True)
class Loss:
    """`pages` are the changed pages, each with its last good rows: with all of them, if no
    `page_column` says which page a row is from. `columns` lost values in rows that remain.

    `sites` are the beginnings of those pages' URLs, or empty if all pages have one of them.
    """

    pages: dict[str, list[Row]]
    page_column: str | None
    columns: list[str]
    names: list[str]
    sites: tuple[str, ...]
    is_list: bool
    shape: Shape | None
    has_wrong_values: bool

    def field(self, column: str) -> str:
        """The column's name for the learner, which keeps `url` for the page."""
        is_free = column == column.strip() and column.casefold() not in ("url", "")
        return column if is_free else f"column {self.names.index(column) + 1}"


def find_loss(
    snapshot: Snapshot,
    good: RunRecord,
    page_column: str | None,
    before: list[Item],
    now: list[Item],
    wrong: Collection[str],
) -> Loss:
    """The columns in `wrong` changed their nature, so each value that changed in them is lost."""
    old, new = (
        [row for batch in batches_of(items) for row in batch.rows()] for items in (before, now)
    )
    names = list(dict.fromkeys(name for row in old for name in row))
    versions = snapshot.current()
    urls = snapshot.urls(versions)
    changed = set(runs.pages_changed_since(snapshot.select, good.last_version, None, -1))
    changed.intersection_update(urls)
    if not changed:
        raise InputError(
            f"no stored page of {good.view!r} has changed since run {good.number}, its last good "
            "one, so there is nothing to learn from: `view diff` shows what differs"
        )

    lost = _lost(old, new, page_column, wrong)
    by_page = defaultdict(list)
    if any(page in changed for page, _ in lost):
        losers = {page for page, _ in lost} & changed
        for row in old:
            if (page := _page_of(row, page_column)) in losers:
                by_page[page].append(row)
        is_list = any(len(rows) > 1 for rows in by_page.values())
    else:
        # The rows' URLs, if they have any, are links to other pages than their own.
        page_column = None
        lost = _lost(old, new, None, wrong)
        by_page.update((url, old) for url in urls if url in changed)
        is_list = len(old) > len(urls)
    if not lost:
        raise InputError(
            f"the view {good.view!r} has lost no values since run {good.number}, unless in records "
            "inside its rows, for which `pagebase learn` can write a rule from your examples"
        )

    remaining = {_page_of(row, page_column) for row in new}
    gaps = {column for page, column in lost if page in remaining}
    sites = tuple(dict.fromkeys(f"{web_origin_in(url)}/" for url in by_page))
    is_whole = "/" in sites or all(url.startswith(sites) for url in urls)
    return Loss(
        dict(by_page),
        page_column,
        [name for name in names if name in gaps],
        names,
        () if is_whole else sites,
        is_list,
        shape_of(before),
        bool(wrong),
    )


def _page_of(row: Row, page_column: str | None) -> str:
    return cell_text(row.get(page_column)) if page_column else ""


def _lost(
    old: list[Row], new: list[Row], page_column: str | None, wrong: Collection[str]
) -> set[tuple[str, str]]:
    """Pages and columns."""
    before, now = (
        Counter(
            (_page_of(row, page_column), name, cell_text(value) if name in wrong else "")
            for row in rows
            for name, value in row.items()
            if has_value(value)
        )
        for rows in (old, new)
    )
    return {(page, name) for page, name, _ in before - now}


def examples_for(snapshot: Snapshot, loss: Loss) -> list[dict[str, object]]:
    """Values change as well as layouts, so the rows are taken whose values are most nearly all
    still on their pages."""
    by_site = defaultdict(list)
    for url in loss.pages:
        by_site[web_origin_in(url)].append(url)
    examples: list[dict[str, object]] = []
    for urls in sorted(by_site.values(), key=len, reverse=True)[:_MOST_SITES]:
        found = [_on_page(snapshot, url, loss) for url in spread(urls, _PAGES_TRIED)]
        ranked = sorted(filter(None, found), key=lambda rows: -len(rows[0]))
        is_list = loss.is_list or any(len(rows) > 1 for rows in ranked)
        # Each column should have an example, also one that the fullest rows lack.
        holders = [
            [rows for rows in ranked if name in rows[0]] for name in map(loss.field, loss.names)
        ]
        best = {id(rows): rows for rows in in_turn(holders)}
        count = _LIST_PAGES_FOR_A_SITE if is_list else _PAGES_FOR_A_SITE
        examples += [row for rows in list(best.values())[:count] for row in rows]
    if not examples:
        sample = next(iter(loss.pages))
        raise InputError(
            f"the last good values are no longer on the changed pages, such as {sample}: "
            "see what that shows with `pagebase get`, or give new examples to `pagebase learn`"
        )
    return examples


def _on_page(snapshot: Snapshot, url: str, loss: Loss) -> list[dict[str, object]]:
    version = snapshot.find(url)
    assert version is not None
    page = read_page(snapshot, version)
    tree, text = Tree(page), visible_text(page.root)
    numbers = _numbers_in(text)
    rows = loss.pages[url]
    if loss.page_column is None:
        rows = _rows_shown_in(text, rows)

    def as_shown(value: Any) -> object:
        if type(value) in (tuple, list):
            return list(filter(None, map(as_shown, value)))
        return next((each for each in _spellings(value, numbers) if find(tree, each)), None)

    examples = []
    for row in spread(rows, _ROWS_TRIED):
        shown = {
            loss.field(c): as_shown(value) for c, value in row.items() if c != loss.page_column
        }
        if values := {name: value for name, value in shown.items() if value}:
            examples.append({"url": url, **values})
    return sorted(examples, key=len, reverse=True)[:_ROWS_OF_A_LIST]


def _rows_shown_in(text: str, rows: list[Row]) -> list[Row]:
    """Those whose longest text, if they have any, is on the page."""
    shown = []
    for row in spread(rows, 5000):
        texts = [each for each in row.values() if isinstance(each, str) and not web_origin_in(each)]
        longest = max(texts, key=len, default="").strip()
        if longest in text:
            shown.append(row)
    return shown


def _numbers_in(text: str) -> dict[Decimal, str]:
    """Each number that the text may mean, by either decimal sign, and how it is written."""
    numbers: dict[Decimal, str] = {}
    for written in _NUMBER.findall(text):
        for sign in ".,":
            with suppress(ArithmeticError):
                digits = re.sub(rf"[^\d{sign}]", "", written).replace(sign, ".")
                numbers.setdefault(Decimal(digits), written)
    return numbers


def _spellings(value: Any, numbers: dict[Decimal, str]) -> Iterator[str]:
    """How a page may show the value."""
    if not has_value(value) or isinstance(value, bool | dict):
        return
    if isinstance(value, int | float | Decimal):
        if written := numbers.get(abs(Decimal(str(value)))):
            yield from [f"-{written}", f"−{written}"] if value < 0 else [written]
    elif isinstance(value, Atomic) and value.type == "date":
        with suppress(ValueError):
            yield from _DATE_SPELLINGS.format(date.fromisoformat(value.text[:10])).split("|")
    yield cell_text(value).strip()

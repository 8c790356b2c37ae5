"""What the checks know about a view's rows: how many there are and how full each column is."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import compress, repeat
from operator import itemgetter
from types import NoneType
from typing import Any

from pagebase.rows.items import Atomic, Node
from pagebase.store.catalog import runs
from pagebase.store.catalog.connections import Select
from pagebase.urls import WEB_ORIGIN, web_host_in, web_origin_in
from pagebase.views.checks.inner_fields import InnerFields
from pagebase.views.tables import CellColumn, Table, filled

_URL = re.compile(r"https?://|file:", re.IGNORECASE)
_VALUES_TO_RECOGNISE_URLS = 20


@dataclass(frozen=True)
class Counts:
    """`fill` gives each column's share of rows that have a value. `inner` gives, for each field
    below the columns, how many values it has and in how many records."""

    rows: int = 0
    fill: dict[str, float] = field(default_factory=dict)
    inner: dict[str, tuple[int, int]] = field(default_factory=dict)

    def best_of(self, other: "Counts") -> "Counts":
        fill = {name: max(rate, self.fill.get(name, 0)) for name, rate in other.fill.items()}
        return Counts(max(self.rows, other.rows), self.fill | fill)


@dataclass(frozen=True)
class Profile:
    """`page_column` holds the URL of each row's page, if any column does.

    `hosts` is None if it is not known which host each row comes from.
    """

    total: Counts
    hosts: dict[str, Counts] | None
    page_column: str | None

    def best_of(self, other: "Profile") -> "Profile":
        hosts = dict(self.hosts or {})
        for host, counts in (other.hosts or {}).items():
            hosts[host] = hosts.get(host, Counts()).best_of(counts)
        return Profile(self.total.best_of(other.total), hosts, other.page_column)

    def to_json(self) -> dict[str, Any]:
        hosts = None if self.hosts is None else {h: vars(own) for h, own in self.hosts.items()}
        return {"total": vars(self.total), "hosts": hosts, "page_column": self.page_column}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Profile":
        hosts = stored["hosts"] and {host: Counts(**own) for host, own in stored["hosts"].items()}
        return Profile(Counts(**stored["total"]), hosts, stored["page_column"])


class Profiler:
    """Counts batch by batch. It keeps to the last run's `page_column` while that holds URLs."""

    def __init__(self, select: Select, page_column: str | None = None) -> None:
        self._select = select
        self._preferred = page_column
        self._page_column: str | None = None
        # Both by origin, such as "https://shop.example", which is "" for a row that has none.
        self._rows: Counter[str] = Counter()
        self._filled: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._inner: defaultdict[str, InnerFields] = defaultdict(InnerFields)

    def add(self, table: Table) -> None:
        self._page_column = self._page_column or self._find_page_column(table)
        origins = _origins(table.column(self._page_column).texts()) if self._page_column else ""
        rows = {origins: len(table)} if isinstance(origins, str) else Counter(origins)
        self._rows.update(rows)
        for name, column in table.columns.items():
            marks = filled(column)
            if marks is None:
                self._filled[name].update(rows)
            elif isinstance(origins, str):
                self._filled[name][origins] += sum(marks)
            else:
                self._filled[name].update(compress(origins, marks))
        if table.may_nest():
            each = [origins] * len(table) if isinstance(origins, str) else origins
            for origin, item in zip(each, table.items, strict=True):
                self._inner[origin].add(item)

    def finish(self) -> Profile:
        by_host = defaultdict(list)
        for origin in filter(None, self._rows):
            by_host[web_host_in(origin)].append(origin)
        # Links to other sites come and go, and say nothing about the pages that were read.
        stored = sorted(runs.stored_hosts(self._select, by_host))
        hosts = {host: self._counts(by_host[host]) for host in stored}
        return Profile(self._counts(list(self._rows)), hosts or None, self._page_column)

    def _counts(self, origins: list[str]) -> Counts:
        rows = sum(self._rows[origin] for origin in origins)
        fill = {name: sum(n[each] for each in origins) / rows for name, n in self._filled.items()}
        inner = InnerFields()
        for origin in self._inner.keys() & origins:
            inner.update(self._inner[origin])
        return Counts(rows, fill, inner.counts(rows))

    def _find_page_column(self, table: Table) -> str | None:
        ranks = {}
        for name, column in table.columns.items():
            if column.kinds <= {str, Atomic, Node, NoneType}:
                step = len(table) // _VALUES_TO_RECOGNISE_URLS + 1
                urls = list(filter(_URL.match, CellColumn.of(column.values[::step]).texts()))
                if urls:
                    share = runs.count_stored(self._select, urls) / len(set(urls))
                    ranks[name] = (name == self._preferred, share, name.lower() == "url")
        return max(ranks, key=ranks.__getitem__, default=None)


def _origins(urls: list[str]) -> str | list[str]:
    """One for each URL, or just one if they share it, as neighbouring rows mostly do."""
    first = web_origin_in(urls[0])
    if first and all(map(str.startswith, urls, repeat(first + "/"))):
        return first
    distinct = set(urls)
    origins = dict(zip(distinct, map(itemgetter(0), map(WEB_ORIGIN.match, distinct)), strict=True))  # type: ignore[arg-type]
    return list(map(origins.__getitem__, urls))

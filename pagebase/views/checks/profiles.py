"""What the checks know about a view's rows: how many, how full, and what values they have."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from types import NoneType
from typing import TYPE_CHECKING, Any

import numpy as np

from pagebase.rows.batch import Batch
from pagebase.rows.columns import Column
from pagebase.rows.formats.cells import cell_strings, column_texts
from pagebase.rows.items import Atomic, Node
from pagebase.store.catalog import runs
from pagebase.store.catalog.connections import Select
from pagebase.urls import web_host_in, web_origin_in
from pagebase.views.cells import filled
from pagebase.views.checks.inner_fields import InnerFields
from pagebase.views.checks.summaries import Sampler, Summary

if TYPE_CHECKING:
    from pagebase.arrays import Ints

_URL = re.compile(r"https?://|file:", re.IGNORECASE)
_VALUES_TO_RECOGNISE_URLS = 20
_MOST_HOSTS_SAMPLED = 200


@dataclass(frozen=True)
class Counts:
    """`fill` gives each column's share of rows that have a value. `inner` gives, for each field
    below the columns, how many values it has and in how many records. `values` sums up each
    column."""

    rows: int = 0
    fill: dict[str, float] = field(default_factory=dict)
    inner: dict[str, tuple[int, int]] = field(default_factory=dict)
    values: dict[str, Summary] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"values": {name: vars(own) for name, own in self.values.items()}}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Counts":
        values = {name: Summary(**own) for name, own in stored.get("values", {}).items()}
        return Counts(stored["rows"], stored["fill"], stored.get("inner", {}), values)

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

    def values_on(self, host: str) -> dict[str, Summary]:
        own = (self.hosts or {})[host]
        return self.total.values if own.rows == self.total.rows else own.values

    def best_of(self, other: "Profile") -> "Profile":
        hosts = dict(self.hosts or {})
        for host, counts in (other.hosts or {}).items():
            hosts[host] = hosts.get(host, Counts()).best_of(counts)
        return Profile(self.total.best_of(other.total), hosts, other.page_column)

    def to_json(self) -> dict[str, Any]:
        hosts = None if self.hosts is None else {h: it.to_json() for h, it in self.hosts.items()}
        return {"total": self.total.to_json(), "hosts": hosts, "page_column": self.page_column}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Profile":
        hosts = stored["hosts"] and {
            host: Counts.from_json(own) for host, own in stored["hosts"].items()
        }
        return Profile(Counts.from_json(stored["total"]), hosts, stored["page_column"])


def without_values(stored: dict[str, Any]) -> dict[str, Any]:
    """A run's profiles, by view. Only the last good run needs its summaries."""

    def bare(profile: dict[str, Any]) -> dict[str, Any]:
        hosts = profile["hosts"] and {
            h: own | {"values": {}} for h, own in profile["hosts"].items()
        }
        return profile | {"total": profile["total"] | {"values": {}}, "hosts": hosts}

    return {view: {part: bare(it) for part, it in own.items()} for view, own in stored.items()}


class Profiler:
    """Counts batch by batch. It keeps to the last run's `page_column` while that holds URLs."""

    def __init__(self, select: Select, key: Sequence[str], page_column: str | None = None) -> None:
        self._select = select
        self._preferred = page_column
        self._page_column: str | None = None
        # Both by origin, such as "https://shop.example", which is "" for a row that has none.
        self._rows: Counter[str] = Counter()
        self._filled: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._inner: defaultdict[str, InnerFields] = defaultdict(InnerFields)
        self._sampler = Sampler(key)
        self._host_samplers: defaultdict[str, Sampler] = defaultdict(lambda: Sampler(key))

    def add(self, batch: Batch) -> None:
        self._page_column = self._page_column or self._find_page_column(batch)
        origins, codes = [""], np.zeros(len(batch), np.int64)
        if self._page_column:
            origins, codes = _origins(batch.column(self._page_column))

        def by_origin(own: "Ints") -> dict[str, int]:
            counts = np.bincount(own, minlength=len(origins)).tolist()
            return {origin: n for origin, n in zip(origins, counts, strict=True) if n}

        self._rows.update(by_origin(codes))
        for name, column in batch.columns.items():
            self._filled[name].update(by_origin(codes[filled(column)]))
        self._sample(batch, origins, codes)
        if _may_nest(batch):
            for code, item in zip(codes.tolist(), batch.items(), strict=True):
                self._inner[origins[code]].add(item)

    def _sample(self, batch: Batch, origins: list[str], codes: "Ints") -> None:
        self._sampler.add(batch, np.arange(len(batch)))
        for code, origin in enumerate(origins):
            host = web_host_in(origin)
            if host in self._host_samplers or len(self._host_samplers) < _MOST_HOSTS_SAMPLED:
                self._host_samplers[host].add(batch, (codes == code).nonzero()[0])

    def finish(self) -> Profile:
        by_host = defaultdict(list)
        for origin in filter(None, self._rows):
            by_host[web_host_in(origin)].append(origin)
        # Links to other sites come and go, and say nothing about the pages that were read.
        stored = sorted(runs.stored_hosts(self._select, by_host))
        hosts = {host: self._counts(by_host[host], host) for host in stored}
        return Profile(self._counts(list(self._rows), None), hosts or None, self._page_column)

    def _counts(self, origins: list[str], host: str | None) -> Counts:
        rows = sum(self._rows[origin] for origin in origins)
        values = {}
        if host is None:
            values = self._sampler.summaries()
        elif 2 < rows < self._rows.total():
            values = self._host_samplers[host].summaries()
        fill = {name: sum(n[each] for each in origins) / rows for name, n in self._filled.items()}
        inner = InnerFields()
        for origin in self._inner.keys() & origins:
            inner.update(self._inner[origin])
        return Counts(rows, fill, inner.counts(rows), values)

    def _find_page_column(self, batch: Batch) -> str | None:
        ranks = {}
        for name, column in batch.columns.items():
            if column.kinds() <= {str, Atomic, Node, NoneType}:
                step = len(batch) // _VALUES_TO_RECOGNISE_URLS + 1
                urls = list(
                    filter(_URL.match, column_texts(column.take(range(0, len(batch), step))))
                )
                if urls:
                    share = runs.count_stored(self._select, urls) / len(set(urls))
                    ranks[name] = (name == self._preferred, share, name.lower() == "url")
        return max(ranks, key=ranks.__getitem__, default=None)


def _origins(column: Column) -> tuple[list[str], "Ints"]:
    """The distinct origins of the URLs, and each cell's place among them."""
    cells = cell_strings(column)
    urls = cells.entry_values()
    first = web_origin_in(urls[0])
    # Neighbouring rows mostly share it.
    if first and all(map(str.startswith, urls, repeat(first + "/"))):
        return [first], np.zeros(len(column), np.int64)
    places: dict[str, int] = {}
    codes = [places.setdefault(web_origin_in(url), len(places)) for url in urls]
    return list(places), cells.spread(np.array(codes), 0)


def _may_nest(batch: Batch) -> bool:
    """Whether a row may have records inside it. It is quick to say no."""
    if batch.content is not None and not batch.is_flat:
        [first] = batch.content.take([0]).values()
        if type(first) is Node:
            return first.kind == "element"
    return any(map(_holds_maps, batch.columns.values()))


def _holds_maps(column: Column) -> bool:
    """As values, or as members of lists."""
    if dict in (kinds := column.kinds()) or kinds.isdisjoint({tuple, list}):
        return dict in kinds
    lists = (value for value in column.values() if type(value) in (tuple, list))
    return dict in map(type, chain.from_iterable(lists))

"""--follow and --keep, answered by the query engine for a whole batch of pages at once."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pagebase import times
from pagebase.deadline import Deadline
from pagebase.errors import QueryError
from pagebase.ingest.cleaning.sniffing import root_name
from pagebase.ingest.crawl.pagination import ONWARD_LINKS, PAGINATION_LINKS
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.fetching.links import folder_of, resolve, with_encoded_query
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.printer import print_module
from pagebase.query.language.syntax.source import source_of
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.store.catalog import history, schema, segment_list
from pagebase.store.catalog.content import Content
from pagebase.store.catalog.history import Sighting
from pagebase.store.index.indexer import index_pages
from pagebase.store.index.segment import Segment
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store

_ALL_LINKS = f"//a/@href | //area/@href | //frame/@src | //iframe/@src, {ONWARD_LINKS}"
_FEED_LINKS = """
    //*:item/*:link,
    //*:entry/*:link[not(@rel) or @rel = "alternate"],
    (/*/*:link | /*/*:channel/*:link)[@rel = "next"]
"""
_FEED_ROOTS = (b"rss", b"feed", b"rdf")
# By root element: its links, and the names by which a rule shows that it picks among them itself.
_LISTS = {
    b"sitemapindex": ("/*/*:sitemap/*:loc", {"sitemap", "sitemapindex"}),
    b"urlset": ("/*/*:url/*:loc", {"loc", "url", "urlset"}),
    **dict.fromkeys(_FEED_ROOTS, (_FEED_LINKS, {"item", "entry"})),
}

# Each gives one item for each page. A node stands for the same text as in pb:link.
_HOLDS = "collection() ! boolean($rule)"
_REFERENCES = """
    collection() ! string-join(
      distinct-values(
        for $found in $rule
        for $reference in
          if ($found instance of element())
          then ($found/@href, $found/@src, $found[not(self::*:a)][normalize-space()])[1]
          else $found
        return translate(substring-before(concat({}, "#"), "#"), "&#10;", "")
      ) ! concat(., "&#10;")
    )
"""
_AS_WRITTEN = _REFERENCES.format("$reference")
_UNDER_XML_BASE = _REFERENCES.format(
    "if ($reference instance of node()) then pb:link($reference) else $reference"
)
_CHANGES = "collection() ! array { $rule[. instance of map(*)] }"
_BASES = "collection() ! string((//base/@href)[1])"
_SECONDS_PER_QUERY = 300
_LINKS_REMEMBERED = 20_000


class FetchedPage(NamedTuple):
    """`url` is its identity, and `address` where it came from, which its links start from.

    `codec` names the encoding of their queries.
    """

    url: str
    address: str
    xml: bytes
    content: Content
    codec: Callable[[], str]


class Verdict(NamedTuple):
    """`pagination` has the links that would lead on through a form's results."""

    is_kept: bool
    links: list[str]
    pagination: list[str]
    is_feed: bool
    downloads: list[str]


class _Rule:
    def __init__(self, option: str, text: str) -> None:
        self._option = option
        with self._blamed([]):
            self._module = parse(source_of(text, None))
            if self._module.body is None:
                raise QueryError("this is a library module, not an expression")
        self.names = {it.local for it in tree.walk(self._module) if isinstance(it, tree.NameTest)}

    def ask(self, runner: Runner, template: str) -> list[Any]:
        """Runs the template with this rule in place of `$rule`."""

        def fill(node: Any) -> Any:
            is_gap = isinstance(node, tree.Variable) and node.name.local == "rule"
            return self._module.body if is_gap else tree.map_children(node, fill)

        body = fill(parse(source_of(template, None)).body)
        printed = print_module(replace(self._module, body=body))
        with self._blamed(printed.spans):
            return _run(runner, printed.text)

    @contextmanager
    def _blamed(self, spans: Sequence[Any]) -> Iterator[None]:
        try:
            yield
        except QueryError as error:
            error.message = f"{self._option}: {error.message}"
            if error.position and spans:
                span = spans[min(error.position.line, len(spans)) - 1]
                is_in_rule = span and self._module.span and span.source is self._module.span.source
                error.position = span.position if is_in_rule else None
            raise


def _run(runner: Runner, query: str) -> list[Any]:
    return runner.run(Request(query, deadline=Deadline(_SECONDS_PER_QUERY))).items


class _BatchStore(Store):
    """A database in memory that holds one batch. Numbers go on, as engines cache by version."""

    def __init__(self) -> None:
        super().__init__(Path("crawl"))
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        schema.migrate(self._connection)
        self._xml: list[bytes] = []
        self._segments: list[Segment] = []

    def hold(self, pages: Sequence[FetchedPage]) -> None:
        connection, now = self._connection, times.now()
        for table in ("segments", "frames", "layouts", "versions", "pages"):
            connection.execute(f"DELETE FROM {table}")
        sightings = (Sighting(page.url, page.content._replace(original=None)) for page in pages)
        versions = [history.record(connection, "pages", it, now).version for it in sightings]
        segment_list.insert(connection, "batch", versions)
        connection.commit()
        self._xml = [page.xml for page in pages]
        self._segments = [index_pages(self._xml)]

    def index(self, xml: list[bytes]) -> Segment:
        return self._segments[0] if xml == self._xml else index_pages(xml)

    @contextmanager
    def snapshot(
        self, *, as_of: datetime | None = None, collection: str | None = None
    ) -> Iterator[Snapshot]:
        yield Snapshot(self.folder, self._connection, {}, lambda _: self._segments, None, None)

    def close(self) -> None:
        self._connection.close()


class Rules:
    def __init__(self, settings: CrawlSettings) -> None:
        @lru_cache(_LINKS_REMEMBERED)
        def resolve_to_identity(reference: str, base: str) -> str | None:
            url = resolve(reference, base)
            return url and settings.identity_of.without_tracking(url)

        self._resolve = resolve_to_identity
        self._posting = settings.posting
        self._keep = None if settings.keep is None else _Rule("--keep", settings.keep)
        self._pagination = _Rule("pagination", PAGINATION_LINKS) if settings.form else None
        self._follow = [_Rule("--follow", text) for text in settings.follow]
        self._download = [_Rule("--download", text) for text in settings.download]
        if not (settings.follow or settings.form):
            self._follow = [_Rule("links", _ALL_LINKS)]
        named = set().union(*(rule.names for rule in self._follow))
        self._lists = {
            root: _Rule("entries", text)
            for root, (text, names) in _LISTS.items()
            if named.isdisjoint(names)
        }
        self._store = _BatchStore()
        self._runner = Runner(self._store, confinement=settings.confinement)

    def close(self) -> None:
        self._runner.close()
        self._store.close()

    def index(self, xml: list[bytes]) -> Segment:
        """A segment of these pages, which is at hand if they are just those judged last."""
        return self._store.index(xml)

    def _link(self, reference: str, base: str) -> str | None:
        # Pages in one folder repeat each other's links, and a path needs only the folder.
        is_path = (reference[:1].isalnum() and ":" not in reference) or reference[:1] in (".", "/")
        return self._resolve(reference, folder_of(base) if is_path else base)

    def judge(self, pages: Sequence[FetchedPage]) -> list[Verdict]:
        """The pages have distinct URLs."""
        if not pages:
            return []
        self._store.hold(pages)
        kept = self._keep.ask(self._runner, _HOLDS) if self._keep else [True] * len(pages)
        bases = [
            resolve(with_encoded_query(href, page.codec), page.address) or page.address
            for page, href in zip(pages, _run(self._runner, _BASES), strict=True)
        ]
        roots = [root_name(page.xml) if page.content.kind == "xml" else b"" for page in pages]
        lists = [self._lists.get(root.rpartition(b":")[2]) for root in roots]
        has_xml_base = any(
            root and b" xml:base=" in it.xml for root, it in zip(roots, pages, strict=True)
        )
        template = _UNDER_XML_BASE if has_xml_base else _AS_WRITTEN
        changes = []
        if self._posting:
            template = template.replace("$rule", "$rule[not(. instance of map(*))]")
            changes = [rule.ask(self._runner, _CHANGES) for rule in self._follow]
        found = {
            rule: rule.ask(self._runner, template)
            for rule in dict.fromkeys([*self._follow, *self._download, self._pagination, *lists])
            if rule
        }

        def links(index: int, rules: Sequence[_Rule | None]) -> list[str]:
            lines = "".join(found[rule][index] for rule in rules if rule).split("\n")[:-1]
            codec = pages[index].codec
            urls = (self._link(with_encoded_query(it, codec), bases[index]) for it in lines)
            return list(dict.fromkeys(filter(None, urls)))

        def followed(index: int) -> list[str]:
            urls = links(index, [lists[index], *self._follow])
            if (posting := self._posting) is None:
                return urls
            posts = (posting.url_with(pages[index].url, it) for of in changes for it in of[index])
            return [*map(posting.url_for, urls), *filter(None, posts)]

        return [
            Verdict(
                kept[index],
                followed(index),
                links(index, [self._pagination]),
                roots[index].rpartition(b":")[2] in _FEED_ROOTS,
                links(index, self._download),
            )
            for index in range(len(pages))
        ]

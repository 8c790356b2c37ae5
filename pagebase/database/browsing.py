"""Looking through stored pages: a search, what changed in one, and which one gave an item."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from pagebase.database.page_changes import Change, changes_between
from pagebase.database.page_looks import Look, look_of
from pagebase.database.page_values import values_of
from pagebase.deadline import Deadline
from pagebase.errors import NotFoundError, OutputError, QueryError
from pagebase.learn.page.reading import Element, element_at, read_page
from pagebase.query.language.library.functions import FUNCTIONS, Visibility
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.items import Item
from pagebase.store.pages import sole_version, versions_beside
from pagebase.store.snapshot import Snapshot

_TITLES = "collection() ! substring(pb:text(head(.//*:title)), 1, 300)"
_MOST_TREE_BYTES = 20 << 20
_PAGES_READ_FOR_NAMES = 200
_MOST_NAMES = 5000


@dataclass(frozen=True)
class Listed:
    version: int
    url: str
    title: str
    fetched: datetime
    snippet: str


@dataclass(frozen=True)
class Listing:
    count: int
    pages: list[Listed]


@dataclass(frozen=True)
class Version:
    """`kind` is html or xml, or "removed" for the mark that a removal leaves."""

    version: int
    fetched: datetime
    kind: str
    size: int | None


@dataclass(frozen=True)
class PageDetails:
    """`versions` are all of this page's, the latest first."""

    version: int
    url: str
    collection: str
    kind: str
    versions: list[Version]


@dataclass(frozen=True)
class Names:
    """`functions` are the signatures of those that read pages. The rest come from up to 200 pages
    spread over the collection, the commonest first."""

    functions: list[str]
    elements: list[str]
    attributes: list[str]
    classes: list[str]


class PageBrowser:
    """What `Database.browse` gives. A version's number names its page too."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._store = runner.store

    def search(self, words: str, collection: str | None, offset: int, limit: int) -> Listing:
        """The current pages that match, best first, or all pages if there are no words.

        It reads them as `Database.search` does. But each may also be any part of a page's URL,
        and the last may be half typed.
        """
        shown = slice(offset, offset + limit)

        def read(snapshot: Snapshot) -> Listing:
            if words.strip():
                search = self._runner.search_in(snapshot, Deadline())
                count, hits = search.hits(words, shown, as_filter=True)
                found = [(hit.version, hit.title, hit.snippet) for hit in hits]
            else:
                count, first = len(snapshot.current()), snapshot.current()[shown].tolist()
                titles = self._runner.answer(Request(_TITLES), snapshot.only(first))
                found = [(version, title, "") for version, title in zip(first, titles, strict=True)]
            versions = [version for version, _, _ in found]
            rows = zip(found, snapshot.urls(versions), snapshot.fetched(versions), strict=True)
            pages = [
                Listed(version, url, title, fetched, snippet)
                for (version, title, snippet), url, fetched in rows
            ]
            return Listing(count, pages)

        return self._runner.reading(read, collection=collection)

    def find(
        self,
        urls: Iterable[str],
        collection: str | None = None,
        as_of: datetime | None = None,
        *,
        sole: bool = False,
    ) -> dict[str, int | None]:
        """Each URL's current version. If several collections hold one, the latest, or with `sole`
        None."""
        with self._store.snapshot(as_of=as_of, collection=collection) as snapshot:
            return {
                url: sole_version(snapshot, url) if sole else snapshot.find(url) for url in urls
            }

    def names(self, collection: str | None = None) -> Names:
        """The names that a query may want."""
        elements, attributes, classes = Counter[str](), Counter[str](), Counter[str]()
        with self._store.snapshot(collection=collection) as snapshot:
            current = snapshot.current()
            for version in current[:: len(current) // _PAGES_READ_FOR_NAMES + 1].tolist():
                if len(snapshot.xml(version)) > _MOST_TREE_BYTES:
                    continue
                for element in read_page(snapshot, version).root.iter("*"):
                    elements[element.tag] += 1
                    attributes.update(element.keys())
                    classes.update(element.get("class", "").split())
        public = (it for it in FUNCTIONS.values() if it.visibility is Visibility.PUBLIC)
        return Names(
            [function.declaration for function in public],
            *(
                [re.sub(r"^{.*}", "*:", name) for name, _ in counts.most_common(_MOST_NAMES)]
                for counts in (elements, attributes, classes)
            ),
        )

    def last_version(self) -> int:
        """The number of the version that was stored last, or 0."""
        with self._store.snapshot() as snapshot:
            return int(snapshot.history().max(initial=0))

    def stored_after(self, version: int, collection: str) -> list[int]:
        """The current versions that were stored after that one."""
        with self._store.snapshot(collection=collection) as snapshot:
            return [number for number in snapshot.current().tolist() if number > version]

    def changed_after(self, version: int, collection: str) -> Iterator[tuple[str, int]]:
        """The URL and the current version of each page that has changed since that was stored."""
        with self._store.snapshot(collection=collection) as snapshot:
            current = snapshot.current()
            for number in current[current > version].tolist():
                history = versions_beside(snapshot, number)
                if len(history) > 1:
                    yield history[0].url, number

    def describe(self, version: int) -> PageDetails:
        """The page's URL and its history."""
        with self._store.snapshot() as snapshot:
            return _describe(snapshot, version)

    def original(self, version: int) -> bytes:
        """The bytes as they came."""
        with self._store.snapshot() as snapshot:
            _describe(snapshot, version)
            return snapshot.original(version)

    def tree(self, version: int) -> Element:
        """The root element, from lxml. A page of more than 20 MiB is refused."""
        with self._store.snapshot() as snapshot:
            _describe(snapshot, version)
            return _root(snapshot, version)

    def text_at(self, version: int, path: str) -> str:
        """`pb:text` of the element at a positional path, such as /html[1]/body[1]/h1[1]."""
        return self.values_at(version, path).get("text", "")

    def values_at(self, version: int, path: str) -> dict[str, str]:
        """What a `Mark` there may read, the likeliest first: text, image, link and attributes."""
        with self._store.snapshot() as snapshot:
            url = _describe(snapshot, version).url
            element = element_at(read_page(snapshot, version), path)
        if element is None:
            raise NotFoundError(f"the page has no element {path}")
        return values_of(element, url)

    def look(self, version: int, folder: str) -> Look:
        """Where the page's stored assets belong, if they are served at `folder?url=URL`."""
        with self._store.snapshot() as snapshot:
            _describe(snapshot, version)
            return look_of(snapshot, version, _root(snapshot, version), folder)

    def changes(self, version: int) -> list[Change]:
        """How the text, the title and the links differ from those of the version before."""
        with self._store.snapshot() as snapshot:
            history = _describe(snapshot, version).versions
            stored = [it.version for it in history if it.size is not None]
            earlier = stored[stored.index(version) + 1 :]
            return changes_between(
                _root(snapshot, earlier[0]) if earlier else None, _root(snapshot, version)
            )

    def source_of(
        self,
        item: Item,
        repeat: int,
        query: str,
        *,
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
        as_of: datetime | None = None,
        engine: str = "auto",
    ) -> int | None:
        """The version on which the query gives the item, which it gave `repeat` times before."""
        request = Request(query, variables=variables or {}, engine=engine)
        return self._runner.reading(
            lambda it: _source_of(self._runner, it, request, item, repeat), as_of, collection
        )


def _describe(snapshot: Snapshot, version: int) -> PageDetails:
    versions = versions_beside(snapshot, version)
    own = next((it for it in versions if it.version == version and it.kind != "removed"), None)
    if own is None:
        raise NotFoundError(f"no page has a version {version}")
    history = [Version(it.version, it.fetched, it.kind, it.size) for it in versions]
    return PageDetails(version, own.url, own.collection, own.kind, history)


def _root(snapshot: Snapshot, version: int) -> Element:
    if len(snapshot.xml(version)) > _MOST_TREE_BYTES:
        raise OutputError(
            f"this page is larger than the {_MOST_TREE_BYTES >> 20} MiB that the workbench shows; "
            "query it instead"
        )
    return read_page(snapshot, version).root


def _source_of(
    runner: Runner, snapshot: Snapshot, request: Request, item: Item, repeat: int
) -> int | None:
    """Items do not know their pages, so this halves the pages until one is left. All those runs
    together read about as much as the query did.
    """

    def times_given(versions: list[int]) -> int:
        try:
            return runner.answer(request, snapshot.only(versions)).items.count(item)
        except QueryError:
            return 0

    versions: list[int] = snapshot.current().tolist()
    while (half := len(versions) // 2) > 0:
        early = times_given(versions[:half])
        versions, repeat = (
            (versions[:half], repeat) if repeat < early else (versions[half:], repeat - early)
        )
    return versions[0] if times_given(versions) > times_given([]) else None

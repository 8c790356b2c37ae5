"""What a worker has in place of a snapshot, since only the client opens the catalog.

A task carries what its query is seen to need. What else it turns out to need, such as the page
behind a computed URL, it asks for, and the client sends it again with the answers.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pagebase.arrays import Ints
from pagebase.deadline import Deadline
from pagebase.errors import NotFoundError
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.serializer import serialize
from pagebase.query.language.library.functions import FUNCTIONS
from pagebase.query.language.syntax import extended, tree
from pagebase.store.snapshot import PageReader, Snapshot, Versions

_T = TypeVar("_T")

_COLUMN_READ_BY = {name: each.reads for name, each in FUNCTIONS.items() if each.reads}
_SEARCH = "search"
"""In a listing, it stands for the condition, and the words for the collection."""


class Unanswered(Exception):
    """The work cannot go on before the client answers."""


class Questions(NamedTuple):
    columns: dict[str, set[int]]
    urls: set[str]
    listings: set[tuple[str, str | None]]

    @property
    def are_open(self) -> bool:
        return any(self)


def columns_read_by(nodes: Iterable[tree.Syntax]) -> set[str]:
    """Only saves asking, so it need not be exact."""
    named = (
        each.name
        for node in nodes
        for each in tree.walk(node)
        if isinstance(each, extended.FunctionUse)
    )
    return {_COLUMN_READ_BY[name] for name in named if name in _COLUMN_READ_BY}


class Excerpt(PageReader):
    """For a task on `versions`. `forest` has just the segments that it needs."""

    def __init__(self, forest: Forest, versions: Ints, has_layouts: bool) -> None:
        self._has_layouts = has_layouts
        self.forest = forest
        self.versions = versions
        self.questions = Questions({}, set(), set())
        self._columns: dict[str, dict[int, Any]] = {}
        self._found: dict[str, int | None] = {}
        self._listings: dict[tuple[str, str | None], Versions | NotFoundError] = {}
        self._pages: dict[int, str] = {}
        self._deadline: Deadline | None = None

    def with_deadline(self, deadline: Deadline) -> "Excerpt":
        """On a worker: a copy whose `xml` gives up in time. It adds to the same questions."""
        limited = copy(self)
        limited._deadline = deadline
        return limited

    def with_columns(self, names: Iterable[str], snapshot: Snapshot) -> "Excerpt":
        columns = {name: set(self.versions.tolist()) for name in names}
        return self.answered(Questions(columns, set(), set()), snapshot)

    def answered(self, questions: Questions, snapshot: Snapshot) -> "Excerpt":
        """On the client: a copy that knows more."""
        more = copy(self)
        more._columns = self._columns | {
            name: self._columns.get(name, {}) | snapshot.read_column(name, versions)
            for name, versions in questions.columns.items()
        }
        more._found = self._found | {url: snapshot.find(url) for url in questions.urls}
        more._listings = dict(self._listings)
        for condition, name in questions.listings:
            try:
                more._listings[condition, name] = (
                    snapshot.search(name or "")
                    if condition == _SEARCH
                    else snapshot.versions_where(condition, name)
                )
            except NotFoundError as error:
                more._listings[condition, name] = error
        return more

    @property
    def found_versions(self) -> Ints:
        return np.array([version for version in self._found.values() if version], np.int64)

    @property
    def listed_versions(self) -> list[Ints]:
        return [each for each in self._listings.values() if isinstance(each, np.ndarray)]

    def find(self, url: str) -> int | None:
        """Guesses, so that one round gathers all the URLs. The result is then thrown away."""
        if url not in self._found:
            self.questions.urls.add(url)
        return self._found.get(url)

    def search(self, words: str) -> Versions:
        return self.versions_where(_SEARCH, words)

    def versions_where(self, condition: str, collection: str | None) -> Versions:
        listed = self._listings.get((condition, collection))
        if listed is None:
            self.questions.listings.add((condition, collection))
            raise Unanswered
        if isinstance(listed, NotFoundError):
            raise listed
        return listed

    @property
    def has_layouts(self) -> bool:
        return self._has_layouts

    @property
    def generation(self) -> int:
        return 0

    def digests(self, versions: Iterable[int]) -> dict[int, bytes | None]:
        """Not needed: a task's Saxon sees no other database."""
        return dict.fromkeys(versions)

    def xml(self, version: int) -> bytes:
        """Written back from the index, for all the listed pages at once."""
        if version not in self._pages:
            versions = np.unique(np.concatenate([[version], *self.listed_versions]))
            documents = self.forest.documents(versions)
            texts = serialize(self.forest, documents, self._deadline or Deadline())
            self._pages = dict(zip(versions.tolist(), texts.tolist(), strict=True))
        return self._pages[version].encode()

    def derived_trees(self, name: str, versions: Sequence[int]) -> list[bytes]:
        """Written back from the index too."""
        pages = self.forest.documents(np.array(versions, np.int64))
        roots = self.forest.derived_roots(pages, name)
        texts = serialize(self.forest, roots, self._deadline or Deadline())
        return [text.encode() for text in texts.tolist()]

    def _column(
        self, name: str, versions: Sequence[int] | Versions, convert: Callable[[Any], _T]
    ) -> list[_T]:
        known, numbers = self._columns.get(name, {}), np.asarray(versions, np.int64).tolist()
        if missing := set(numbers).difference(known):
            self.questions.columns.setdefault(name, set()).update(missing)
            raise Unanswered
        return [convert(known[number]) for number in numbers]

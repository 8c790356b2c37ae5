"""A thing that a page declares, whatever the syntax."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from pagebase.json_trees.values import Marked

DEEPEST = 100
"""Things within things. What lies deeper is left out."""

# A thing with several types is mostly one of these and one that says more.
_GENERAL_TYPES = frozenset(
    """Thing CreativeWork Article NewsArticle BlogPosting WebPage ItemPage Organization Place
    Item Document""".split()  # noqa: SIM905
)
_ROOM_FOR_ANY_PAGE = 200_000
_ROOM_PER_BYTE = 20
_BYTES_OF_TAGS = 10
_VOCABULARY = re.compile(r".*[/#:](?=[^/#:])", re.DOTALL)


class Thing(Marked):
    """Its properties by their short names. A value is a Thing, a list, or a scalar of JSON.

    `types` are short too. Only a top-level thing has a `syntax`.
    """

    def __init__(self, types: Iterable[str] = (), id: str = "", syntax: str = "") -> None:
        self.types = tuple(dict.fromkeys(filter(None, map(short_name, types))))
        self.id = id
        self.syntax = syntax

    @property
    def type(self) -> str:
        """The one that says most, or an empty string."""
        return min(self.types, key=_GENERAL_TYPES.__contains__, default="")

    @property
    def attributes(self) -> dict[str, str]:
        types = " ".join(self.types) if len(self.types) > 1 else ""
        marks = {"type": self.type, "types": types, "syntax": self.syntax, "id": self.id}
        return {name: text for name, text in marks.items() if text}

    def add(self, name: str, value: Any) -> None:
        """A property that comes again becomes a list."""
        if name not in self:
            self[name] = value
            return
        if not isinstance(self[name], list):
            self[name] = [self[name]]
        self[name] += value if isinstance(value, list) else [value]

    def all(self, name: str) -> list[Any]:
        """A property's values, be they none, one or many."""
        value = self.get(name)
        return value if isinstance(value, list) else [] if value is None else [value]


def short_name(name: str) -> str:
    """`Product` for `https://schema.org/Product` or `schema:Product`."""
    name = name.strip().rstrip("/")
    found = _VOCABULARY.match(name)
    return name[found.end() :] if found else name


class NoRoomError(Exception):
    """A copy has outgrown its `Room`."""


class Room:
    """How much more may be copied. References let a small page stand for a huge tree.

    Few pages need more than any page gets, so the size of the source is measured only for those.
    """

    def __init__(self, source_size: Callable[[], int]) -> None:
        self._left = _ROOM_FOR_ANY_PAGE
        self._sizes = [source_size]

    def take(self, text: str = "") -> bool:
        """Counts one value, and says whether it still fits."""
        self._left -= _BYTES_OF_TAGS + len(text)
        if self._left < 0 and self._sizes:
            self._left += _ROOM_PER_BYTE * self._sizes.pop()()
        return self._left >= 0

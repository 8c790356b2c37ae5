"""A bounded memory of what was made from the text of recent queries."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

_T = TypeVar("_T")

MOST_CHARACTERS = 300_000
_CHARACTERS_PER_ENTRY = 1000


class Recent(Generic[_T]):
    """A tree's size follows its text's, so that is what counts. A full memory starts afresh.

    Threads may share one. At worst, two of them make the same value.
    """

    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[_T, int]] = {}

    def get(self, key: Hashable, characters: int, make: Callable[[], _T]) -> _T:
        if entry := self._entries.get(key):
            return entry[0]
        value, weight = make(), characters + _CHARACTERS_PER_ENTRY
        if weight <= MOST_CHARACTERS:
            if sum(each for _, each in self._entries.copy().values()) + weight > MOST_CHARACTERS:
                self._entries = {}
            self._entries[key] = value, weight
        return value

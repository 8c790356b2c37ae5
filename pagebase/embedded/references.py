"""Copies data whose parts refer to each other into a tree of bounded size."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pagebase.embedded.things import DEEPEST, NoRoomError, Room

_DEPTHS = (DEEPEST, 12, 8, 5, 3)


class Limits:
    """Those of one try at the copy."""

    def __init__(self, source_size: int, depth: int) -> None:
        self._room, self._depth = Room(lambda: source_size), depth
        self._open: set[int] = set()

    def count(self, value: Any) -> None:
        """Raises NoRoomError."""
        text = "".join(value) if isinstance(value, dict) else value
        if not self._room.take(text if isinstance(text, str) else ""):
            raise NoRoomError

    def admits(self, container: object) -> bool:
        """Whether it is neither too deep nor within itself."""
        return len(self._open) < self._depth and id(container) not in self._open

    @contextmanager
    def within(self, container: object) -> Iterator[None]:
        self._open.add(id(container))
        yield
        self._open.remove(id(container))


def deepest_copy(copy: Callable[[Limits], Any], source_size: int) -> Any:
    """With as many levels as have room, or None."""
    for depth in _DEPTHS:
        with suppress(NoRoomError, RecursionError):
            return copy(Limits(source_size, depth))
    return None

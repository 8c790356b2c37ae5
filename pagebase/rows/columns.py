"""A column of cells, and the kinds that hold Python values.

`typed.py` and `elements.py` have those that are in Arrow.
"""

from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from pagebase.rows.typed import Typed


class Column(Protocol):
    """A cell is a `Value`: None where the row has none."""

    def __len__(self) -> int: ...

    def values(self) -> list[Any]:
        """The cells as Python objects. The list must not be changed."""

    def slice(self, start: int, stop: int) -> "Column": ...

    def take(self, places: Iterable[int]) -> "Column": ...

    def kinds(self) -> set[type]:
        """The Python types of the cells."""
        return set(map(type, self.values()))

    @property
    def typed(self) -> "Typed | None":
        """The cells in one Arrow array, if they are no Python objects."""
        return None

    @property
    def fields(self) -> "Mapping[str, Column] | None":
        """Of elements that were never written as XML: the columns of their rows."""
        return None


class Objects(Column):
    def __init__(self, values: list[Any]) -> None:
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def values(self) -> list[Any]:
        return self._values

    def slice(self, start: int, stop: int) -> "Objects":
        return Objects(self._values[start:stop])

    def take(self, places: Iterable[int]) -> "Objects":
        return Objects(list(map(self._values.__getitem__, places)))


class Entries(Column):
    """One key's values in each of some maps. It copies nothing, so sparse rows stay small."""

    def __init__(self, maps: list[dict[str, Any]], key: str) -> None:
        self._maps = maps
        self._key = key

    def __len__(self) -> int:
        return len(self._maps)

    def values(self) -> list[Any]:
        return list(map(dict.get, self._maps, repeat(self._key)))

    def slice(self, start: int, stop: int) -> Objects:
        return Objects(Entries(self._maps[start:stop], self._key).values())

    def take(self, places: Iterable[int]) -> Objects:
        return Objects([self._maps[place].get(self._key) for place in places])

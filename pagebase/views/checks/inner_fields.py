"""The fields of records that lie inside a row, which would otherwise go empty unseen."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Item, Node
from pagebase.rows.tabular import VALUE, cell_name, has_own_text, parse_element
from pagebase.views.cells import has_value

# A child with attributes or children of its own.
_INNER_RECORD = re.compile(r"<(?!cell name=)[^/>\s]+(?: |>\s*<[^/])")
_DEEPEST_FIELD = 4
_MOST_FIELDS = 1000

_Path = tuple[str, ...]


class InnerFields:
    """Counts the values of fields below the columns, as `row/price` is in <rows><row><price>."""

    def __init__(self) -> None:
        self._records: Counter[_Path] = Counter()
        self._values: Counter[_Path] = Counter()

    def add(self, item: Item) -> None:
        if isinstance(item, list):
            self._add((VALUE,), item)
        elif isinstance(item, dict):
            self._add((), item)
        elif isinstance(item, Node) and item.kind == "element":
            if _INNER_RECORD.search(item.content, 1):
                self._add((), parse_element(item))

    def update(self, other: "InnerFields") -> None:
        self._records += other._records
        self._values += other._values

    def counts(self, rows: int) -> dict[str, tuple[int, int]]:
        """For each field, how many values it has, in how many records.

        Records that few rows have are left out: they come and go with the pages' content.
        """

        def is_usual(path: _Path) -> bool:
            outer = self._records[path[:-1]] if path[1:] else rows
            return not path or (self._records[path] * 2 >= outer and is_usual(path[:-1]))

        return {
            "/".join(path): (count, self._records[path[:-1]])
            for path, count in self._values.most_common(_MOST_FIELDS)
            if is_usual(path[:-1])
        }

    def _add(self, path: _Path, value: Any) -> None:
        if type(value) in (tuple, list):
            for member in value:
                self._add(path, member)
            return
        if len(path) < _DEEPEST_FIELD and (fields := list(_fields(value))):
            self._records[path] += 1
            for name, field in fields:
                self._add((*path, name), field)
        elif path[1:] and has_value(_text_if_element(value)):
            self._values[path] += 1


def _fields(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        yield from ((cell_text(key), each) for key, each in value.items())
    elif _is_parsed(value) and not has_own_text(value) and not cell_name(value):
        yield from (each for each in value.items() if each[0].partition(":")[0] != "xmlns")
        yield from ((cell_name(child) or child.tag, child) for child in value)


def _text_if_element(value: Any) -> Any:
    return "".join(value.itertext()) if _is_parsed(value) else value


def _is_parsed(value: Any) -> bool:
    """Spares the runs that parse no element the import of ElementTree."""
    return hasattr(value, "itertext")

"""The rows to match: the views' rows end to end, with the columns to compare and their keys."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from pagebase.arrays import Ints
from pagebase.errors import UsageError
from pagebase.rows.formats.cells import cell_texts
from pagebase.rows.items import Value
from pagebase.rows.spool import Items, Spool
from pagebase.xml_names import key_of

_USUAL_KEYS = ("url", "id")
_SIGNS = re.compile(r"[\W_]")


class Source:
    """`key` is the view's, or else a usual column that tells the rows apart, if there is one."""

    def __init__(self, name: str, items: Items, key: Sequence[str] = ()) -> None:
        rows = Spool.of(items)
        self.name, self.count = name, len(rows)
        self.columns = {column: rows.values(column) for column in rows.names}
        usual = filter(None, map(self.find, _USUAL_KEYS))
        distinct = (it for it in usual if len(set(self.texts(it)) - {""}) == self.count)
        self.key = tuple(key) or tuple(distinct)[:1]

    def find(self, *names: str) -> str | None:
        """The first column with one of the names. Failing that, case and signs do not count."""
        loosely = {_loose(column): column for column in reversed(self.columns)}
        exact = (name for name in names if name in self.columns)
        return next(chain(exact, filter(None, (loosely.get(_loose(it)) for it in names))), None)

    def values(self, column: str | None) -> list[Value]:
        return self.columns[column] if column in self.columns else [None] * self.count

    def texts(self, column: str | None) -> list[str]:
        return ["" if text == "NaN" else text for text in cell_texts(self.values(column))]


def _loose(name: str) -> str:
    return _SIGNS.sub("", key_of(name)).casefold() or name


@dataclass
class Compared:
    """A column to compare, and what each source calls it."""

    name: str
    columns: list[str | None]


class Table:
    def __init__(self, sources: Sequence[Source], on: Iterable[str]) -> None:
        self.sources = sources
        self.numbers: Ints = np.repeat(np.arange(len(sources)), [it.count for it in sources])
        """By row: its source."""
        named = (self._compared(each) for given in on for each in self._split(given))
        self.compared = list({each.name: each for each in named}.values())
        for number, source in enumerate(sources):
            if source.count and not any(each.columns[number] for each in self.compared):
                raise _missing(self.compared[0].name, source)

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def texts(self) -> list[list[str]]:
        """By compared column and row."""
        return [
            list(chain.from_iterable(map(Source.texts, self.sources, each.columns)))
            for each in self.compared
        ]

    def values(self, columns: Sequence[str | None]) -> list[Value]:
        """Of one column in each source."""
        return list(chain.from_iterable(map(Source.values, self.sources, columns)))

    @cached_property
    def references(self) -> list[str]:
        """By row: VIEW:KEY. Without a key, the compared values stand for it."""
        found = []
        for number, source in enumerate(self.sources):
            key = source.key or [it for each in self.compared if (it := each.columns[number])]
            for texts in zip(*map(source.texts, key), strict=True):
                text = json.dumps(texts, ensure_ascii=False) if texts[1:] else texts[0]
                found.append(f"{source.name}:{text}")
        return found

    def _split(self, given: str) -> list[str]:
        """`name,brand` is two columns, unless one has that name."""
        is_one = any(source.find(*given.split("=")) for source in self.sources)
        return [given] if is_one else given.split(",")

    def _compared(self, given: str) -> Compared:
        names = [given] if any(given in it.columns for it in self.sources) else given.split("=")
        columns = [source.find(*map(str.strip, names)) for source in self.sources]
        lacking = [
            it for it, own in zip(self.sources, columns, strict=True) if it.count and not own
        ]
        having = [own for own in columns if own]
        if lacking and len(having) < 2:
            raise _missing(given, lacking[0])
        first = next(filter(None, (it.find(names[0]) for it in self.sources)), None)
        return Compared(first or names[0], columns)


def _missing(column: str, source: Source) -> UsageError:
    return UsageError(
        f"{source.name!r} has no column {column!r}; it has {', '.join(map(repr, source.columns))}. "
        "If the views name a column differently, give both names, as in --on name=title"
    )

"""Items as rows and columns.

A row is a map, or an element whose attributes and child elements are its columns. Anything else
is a row with the one column `value`. The columns are the union over all rows, in order of first
appearance.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, Any, TypeAlias

from pagebase.errors import OutputError
from pagebase.rows.flat_elements import flat_columns
from pagebase.rows.items import AtomicItem, Item, Node, Value, atomic_text
from pagebase.rows.spool import Spool

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

VALUE = "value"
BATCH_SIZE = 8192
MAX_COLUMNS = 4096
# Few enough for a batch to stay in the processor's cache from one column to the next.
_ROWS_PER_BATCH = 4096
_CELLS_PER_BATCH = 1 << 20

Row: TypeAlias = dict[Any, Value]


class Rows:
    """Writers read a column at a time, so that they can choose a conversion once for all of it."""

    def __init__(
        self, items: Iterable[Item], on_batch: Callable[[list[Row], list[str]], None] | None = None
    ) -> None:
        """`on_batch` sees the rows as they are read, with the names so far, and saves a pass."""
        names: dict[str, None] = {}

        def batches() -> Iterator[list[Row]]:
            for batch in in_batches(items, _ROWS_PER_BATCH):
                rows = _rows_of(batch)
                if not _have_only(names, rows):
                    rows = _with_names_added(names, rows)
                if on_batch:
                    on_batch(rows, list(names))
                yield rows

        # The last row may bring a new column, so all are read before any is written.
        self._rows = Spool(batches(), spills=not isinstance(items, list))
        self.names = list(names) or ([VALUE] if self._rows else [])

    def __len__(self) -> int:
        return len(self._rows)

    def columns(self) -> list[list[Value]]:
        """The values under each of `names`, with None where a row has none."""
        return self._columns_of(list(self._rows))

    def column(self, name: str) -> list[Value]:
        return list(chain.from_iterable(values_of(name, rows) for rows in self._rows.batches()))

    def batches(self) -> Iterator[list[list[Value]]]:
        """The columns, some thousand rows at a time."""
        size = _CELLS_PER_BATCH // (len(self.names) or 1)
        for batch in self._rows.batches():
            for start in range(0, len(batch), size):
                yield self._columns_of(batch[start : start + size])

    def _columns_of(self, rows: list[Row]) -> list[list[Value]]:
        return [values_of(name, rows) for name in self.names]


def _have_only(names: dict[str, None], rows: list[Row]) -> bool:
    """Whether the rows bring no new column. The very first row gives the first names."""
    if not names and all(type(name) is str for name in rows[0]) and len(rows[0]) <= MAX_COLUMNS:
        names.update(dict.fromkeys(rows[0]))
    return set().union(*rows) <= names.keys()


def _with_names_added(names: dict[str, None], rows: list[Row]) -> list[Row]:
    own = dict.fromkeys(chain.from_iterable(rows))
    if any(type(name) is not str for name in own):
        rows = [with_text_keys(row) for row in rows]
        own = dict.fromkeys(chain.from_iterable(rows))
    names.update(own)
    if len(names) > MAX_COLUMNS:
        raise OutputError(
            f"the rows have over {MAX_COLUMNS:,} different columns; make a name that comes from "
            "the pages a value, as in map { 'name': $name, 'value': $value }"
        )
    return rows


def values_of(name: str, rows: list[Row]) -> list[Value]:
    return list(map(dict.get, rows, repeat(name)))


def in_batches(items: Iterable[Item], size: int = BATCH_SIZE) -> Iterator[list[Any]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def with_text_keys(entries: dict[AtomicItem, Value]) -> dict[str, Value]:
    """The map with each key as text. Where two keys read the same, as 1 and "1" do, both stay."""
    renamed: dict[str, Value] = {}
    for key, value in entries.items():
        name = text = atomic_text(key)
        count = 1
        while name in renamed:
            count += 1
            name = f"{text} {count}"
        renamed[name] = value
    return renamed


def is_record(item: Item) -> bool:
    """Whether the item is a map, or an element made of fields that a row shows in full."""
    if not (isinstance(item, Node) and item.kind == "element"):
        return isinstance(item, dict)
    element = parse_element(item)
    return (
        bool(len(element) or element.attrib)
        and not has_own_text(element)
        and all(not len(child) and (not child.attrib or cell_name(child)) for child in element)
    )


def _rows_of(items: list[Any]) -> list[Row]:
    if type(items[0]) is Node and (columns := flat_columns(items)):
        return maps_of(columns)
    return [item if type(item) is dict else _row_of(item) for item in items]


def maps_of(columns: Mapping[str, list[Any]]) -> list[Row]:
    return list(map(dict, map(zip, repeat(list(columns)), zip(*columns.values(), strict=True))))


def _row_of(item: Item) -> Row:
    if not (isinstance(item, Node) and item.kind == "element"):
        return {VALUE: item}
    element = parse_element(item)
    fields = [(name, text) for name, text in element.items() if name.partition(":")[0] != "xmlns"]
    fields += [(cell_name(child) or child.tag, "".join(child.itertext())) for child in element]
    if has_own_text(element) or (element.text and not fields):
        fields.append((VALUE, "".join(element.itertext())))
    row: Row = dict(fields)
    return row if len(row) == len(fields) else _with_repeats(fields)


def _with_repeats(fields: list[tuple[str, str]]) -> Row:
    grouped: dict[str, list[str]] = {}
    for name, text in fields:
        grouped.setdefault(name, []).append(text)
    return {name: tuple(texts) if texts[1:] else texts[0] for name, texts in grouped.items()}


def cell_name(child: "Element") -> str | None:
    return child.get("name") if child.tag == "cell" else None


def has_own_text(element: "Element") -> bool:
    pieces = [element.text, *(child.tail for child in element)]
    return any(piece and piece.strip(" \t\r\n") for piece in pieces)


def parse_element(node: Node) -> "Element":
    """The element, with names as they are written: ElementTree's own parser drops prefixes."""
    from xml.etree.ElementTree import TreeBuilder
    from xml.parsers.expat import ParserCreate

    builder, parser = TreeBuilder(), ParserCreate()
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(node.content, True)
    return builder.close()

"""The format `xml`: one well-formed document, whatever the items."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from types import NoneType
from typing import TYPE_CHECKING
from xml.parsers import expat

from pagebase.rows.batch import Batch
from pagebase.rows.formats.options import Options, Piece
from pagebase.rows.items import (
    Item,
    Node,
    Value,
    atomic_text,
    escape_attribute,
    escape_text,
    members,
)
from pagebase.rows.spool import batches_of
from pagebase.rows.tabular import VALUE, with_text_keys

if TYPE_CHECKING:
    from pagebase.rows.typed import Typed


def write_xml(items: Iterable[Item], options: Options) -> Iterator[Piece]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<results>\n'
    for batch in batches_of(items):
        yield from _from_columns(batch) or map(_line, batch.items())
    yield "</results>\n"


def _line(item: Item) -> str:
    if isinstance(item, Node) and _is_markup(item):
        return f"{item.xml}\n"
    return _field("row" if isinstance(item, dict) else VALUE, item) + "\n"


def _from_columns(batch: Batch) -> Iterator[Piece] | None:
    """The lines, if they can be made without the items."""
    items = batch.content.typed if batch.content else None
    if batch.content and not items:
        return None
    from pagebase.rows import text_kernels as arrow

    if items and items.is_markup:
        return arrow.joined([items, "\n"])
    if batch.content and Node in batch.content.kinds():
        return None
    parts: list[str | Typed] = []
    for name, column in batch.columns.items():
        if column.kinds().isdisjoint({Node, NoneType}) and (cells := arrow.spelled(column, "")):
            start, end = _tags(name)
            parts += [start, arrow.xml_escaped(cells), end]
        else:
            parts.append(arrow.converted(column, partial(_fields, name)))
    return arrow.joined([*parts, "\n"] if batch.content else ["<row>", *parts, "</row>\n"])


def _fields(name: str, values: list[Value]) -> list[str]:
    return [_field(name, value) for value in values]


def _field(name: str, value: Value) -> str:
    """One element for each item of the value."""
    start, end = _tags(name)
    return "".join([f"{start}{_content(item)}{end}" for item in members(value)])


def _content(item: Item) -> str:
    if isinstance(item, str):
        return escape_text(item)
    if isinstance(item, Node):
        return item.xml if _is_markup(item) else escape_text(item.text)
    if isinstance(item, dict):
        return "".join([_field(name, value) for name, value in with_text_keys(item).items()])
    if isinstance(item, list):
        return "".join([_field("item", member) or "<item/>" for member in item])
    return escape_text(atomic_text(item))


def _is_markup(node: Node) -> bool:
    return node.kind not in ("attribute", "namespace", "text")


@lru_cache(maxsize=4096)
def _tags(name: str) -> tuple[str, str]:
    if _is_element_name(name):
        return f"<{name}>", f"</{name}>"
    return f'<cell name="{escape_attribute(name)}">', "</cell>"


def _is_element_name(name: str) -> bool:
    """Asks expat, whose names are the narrowest that a reader of the file may have."""
    found: list[str] = []
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = lambda tag, _: found.append(tag)
    try:
        parser.Parse(f"<{escape_text(name)}/>", True)
    except expat.ExpatError:
        return False
    return found == [name] and name != "xmlns"

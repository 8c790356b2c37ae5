"""The formats with one item on each line: `items` and `text`."""

from collections.abc import Iterable, Iterator
from typing import Any

from pagebase.rows.batch import Batch
from pagebase.rows.formats.json import json_objects, json_text
from pagebase.rows.formats.options import Options, Piece
from pagebase.rows.items import Atomic, Item, Node, atomic_text
from pagebase.rows.spool import batches_of


def write_items(items: Iterable[Item], options: Options) -> Iterator[Piece]:
    """Nodes as XML, maps and arrays as JSON, and other values as their text."""
    for batch in batches_of(items):
        if pieces := _from_columns(batch, as_xml=True):
            yield from pieces
            continue
        some: list[Any] = batch.items()
        try:
            yield "\n".join(some)
        except TypeError:
            # Spelled out, since a call for each item would cost more than the rest together.
            yield "\n".join(
                [
                    (item.content if item.kind == "element" else item.xml)
                    if type(item) is Node
                    else item.text
                    if type(item) is Atomic
                    else json_text(item)
                    if type(item) is dict
                    else _text_of(item)
                    for item in some
                ]
            )
        yield "\n"


def write_text(items: Iterable[Item], options: Options) -> Iterator[Piece]:
    """String values, with maps and arrays as JSON."""
    for batch in batches_of(items):
        if pieces := _from_columns(batch, as_xml=False):
            yield from pieces
            continue
        yield "\n".join([item if type(item) is str else _text_of(item) for item in batch.items()])
        yield "\n"


def _from_columns(batch: Batch, *, as_xml: bool) -> Iterator[Piece] | None:
    """The lines, if they can be made without the items."""
    if batch.content is None:
        return json_objects(batch.columns, list(batch.columns.values()), "", "\n")
    if not (column := batch.content.typed):
        return None
    from pagebase.rows.text_kernels import joined, spelled

    if as_xml and column.tag[0] == "node":
        return joined([column, "\n"]) if column.is_markup else None
    lines = spelled(column, "")
    return joined([lines, "\n"]) if lines else None


def _text_of(item: Item) -> str:
    if isinstance(item, Node):
        return item.text
    return json_text(item) if isinstance(item, dict | list) else atomic_text(item)

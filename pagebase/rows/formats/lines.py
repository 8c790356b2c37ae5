"""The formats with one item on each line: `items` and `text`."""

from collections.abc import Iterable, Iterator

from pagebase.rows.formats.json import json_text
from pagebase.rows.formats.options import Options
from pagebase.rows.items import Atomic, Item, Node, atomic_text
from pagebase.rows.tabular import in_batches


def write_items(items: Iterable[Item], options: Options) -> Iterator[str]:
    """Nodes as XML, maps and arrays as JSON, and other values as their text."""
    for batch in in_batches(items):
        try:
            yield "\n".join(batch)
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
                    for item in batch
                ]
            )
        yield "\n"


def write_text(items: Iterable[Item], options: Options) -> Iterator[str]:
    """String values, with maps and arrays as JSON."""
    for batch in in_batches(items):
        yield "\n".join([item if type(item) is str else _text_of(item) for item in batch])
        yield "\n"


def _text_of(item: Item) -> str:
    if isinstance(item, Node):
        return item.text
    return json_text(item) if isinstance(item, dict | list) else atomic_text(item)

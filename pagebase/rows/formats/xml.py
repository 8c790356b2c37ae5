"""The format `xml`: one well-formed document, whatever the items."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from xml.parsers import expat

from pagebase.rows.formats.options import Options
from pagebase.rows.items import (
    Item,
    Node,
    Value,
    atomic_text,
    escape_attribute,
    escape_text,
    members,
)
from pagebase.rows.tabular import VALUE, with_text_keys


def write_xml(items: Iterable[Item], options: Options) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<results>\n'
    for item in items:
        if isinstance(item, Node) and _is_markup(item):
            yield f"{item.xml}\n"
        else:
            yield _field("row" if isinstance(item, dict) else VALUE, item) + "\n"
    yield "</results>\n"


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

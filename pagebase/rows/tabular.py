"""Items as rows and columns.

A row is a map, or an element whose attributes and child elements are its columns. Anything else
is a row with the one column `value`. The columns are the union over all rows, in order of first
appearance. A child that stands for a key of JSON or CSV gives its column that key.
"""

import re
from typing import TYPE_CHECKING, Any, TypeAlias

from pagebase.errors import OutputError
from pagebase.rows.items import AtomicItem, Item, Node, Value, atomic_text
from pagebase.xml_names import key_of

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

VALUE = "value"
MAX_COLUMNS = 4096
# Enough to share the cost of a parser, and gone before the garbage collector looks at them.
_PARSED_AT_ONCE = 64
# It marks the only item of a JSON array, and is none of that item's members.
ARRAY_MARK = "array"
_MAY_BE_KEY = re.compile("_[A-Z]")

Row: TypeAlias = dict[Any, Value]


def checked_names(names: dict[str, Any]) -> dict[str, Any]:
    if len(names) > MAX_COLUMNS:
        raise OutputError(
            f"the rows have over {MAX_COLUMNS:,} different columns; make a name that comes from "
            "the pages a value, as in map { 'name': $name, 'value': $value }"
        )
    return names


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


def rows_of(items: list[Any]) -> list[Row]:
    if set(map(type, items)) == {dict}:
        return items
    rows = [item if type(item) is dict else {VALUE: item} for item in items]
    places = [at for at, item in enumerate(items) if type(item) is Node and item.kind == "element"]
    for start in range(0, len(places), _PARSED_AT_ONCE):
        some = places[start : start + _PARSED_AT_ONCE]
        xml = "".join([items[at].content for at in some])
        row_of = _row_of if "xmlns" in xml else _row_without_namespaces
        elements = parse_element(Node("element", "_", f"<_>{xml}</_>"))
        if f' {ARRAY_MARK}="true"' in xml or _MAY_BE_KEY.search(xml):
            _restore_keys(elements)
        for at, element in zip(some, elements, strict=True):
            rows[at] = row_of(element)
    return rows


def _restore_keys(rows: "Element") -> None:
    for row in rows:
        if row.get(ARRAY_MARK) == "true":
            del row.attrib[ARRAY_MARK]
        for child in row:
            child.tag = key_of(child.tag)


def _row_without_namespaces(element: "Element") -> Row:
    """Is quick where the children hold only text, and there is none between them."""
    row: dict[str, Any] = element.attrib.copy()
    for child in element:
        if len(child) or child.tail or (name := child.tag) == "cell" or name in row:
            return _row_of(element)
        row[name] = child.text or ""
    return _row_of(element) if element.text else row


def _row_of(element: "Element") -> Row:
    fields = [(name, text) for name, text in element.items() if name.partition(":")[0] != "xmlns"]
    fields += [(cell_name(child) or child.tag, _text_of(child)) for child in element]
    if has_own_text(element) or (element.text and not fields):
        fields.append((VALUE, "".join(element.itertext())))
    row: Row = dict(fields)
    return row if len(row) == len(fields) else _with_repeats(fields)


def _text_of(field: "Element") -> str:
    """The values of a nested record stand apart, where HTML's markup may lie within a word."""
    texts = list(field.itertext())
    if len(texts) < 2 or any([field.text, *(child.tail for child in field)]):
        return "".join(texts)
    from lxml.html.defs import tags

    is_html = all(element.tag in tags for element in (field, *field))
    return ("" if is_html else " ").join(texts)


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
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(node.content, True)
    return builder.close()

"""Corrections: values that users set, and records that they hide, laid over a rule's output."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from pagebase.errors import UsageError
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Atomic, Item, Node, Value, from_python, members
from pagebase.rows.result import Items
from pagebase.rows.rows import VALUE
from pagebase.rows.spool import Spool
from pagebase.store.catalog.corrections import Correction
from pagebase.views.tables.row_format import decode_value
from pagebase.views.tables.tables import Table, key_text, tables

Edits = Mapping[tuple[str, ...], Correction]

_LONGEST_SHOWN = 80


class Outdated(NamedTuple):
    """A corrected cell for which the rule no longer gives the value that was `replaced`."""

    record: str
    column: str
    replaced: Value
    corrected: Value
    current: Value

    def __str__(self) -> str:
        old, new, current = (repr(_shortened(cell_text(value))) for value in self[2:])
        return (
            f"the correction of {self.column!r} from {old} to {new} no longer applies to "
            f"{self.record}: the value is now {current}"
        )


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def corrected(
    items: Items, key: Sequence[str], edits: Edits, outdated: list[Outdated] | None = None
) -> Items:
    """A correction applies to the value that it replaced. The others are added to `outdated`."""
    if not (edits and key):
        return items
    skipped = [] if outdated is None else outdated
    batches = (_corrected_batch(table, key, edits, skipped) for table in tables(items))
    return Spool(batches, spills=not isinstance(items, list))


def is_same(one: Value, other: Value) -> bool:
    """As text, so that a revision that only gives a column another type keeps its corrections."""
    return cell_text(one) == cell_text(other) or (isinstance(one, dict) and one == other)


def _corrected_batch(
    table: Table, key: Sequence[str], edits: Edits, outdated: list[Outdated]
) -> list[Item]:
    found = list(map(edits.get, table.keys(key)))
    if not any(found):
        return table.items
    items = []
    for place, (item, edit) in enumerate(zip(table.items, found, strict=True)):
        if edit is None:
            items.append(item)
        elif not edit.hidden:
            row, cells = table.row(place), {}
            for column, encoded in edit.cells.items():
                (new, old), current = map(decode_value, encoded), row.get(column)
                if is_same(current, old):
                    cells[column] = new
                elif not is_same(current, new):
                    outdated.append(Outdated(key_text(key, edit.key), column, old, new, current))
            items.append(_with_cells(item, cells) if cells else item)
    return items


def _with_cells(item: Item, cells: Mapping[str, Value]) -> Item:
    if isinstance(item, Node) and item.kind == "element":
        return _element_with(item, cells)
    row: dict[Any, Value] = dict(item) if isinstance(item, dict) else {VALUE: item}
    keys = {cell_text(key): key for key in row}
    return row | {keys.get(column, column): value for column, value in cells.items()}


def _element_with(node: Node, cells: Mapping[str, Value]) -> Node:
    """The element stays one, so that queries and formats treat it like the rows around it."""
    from lxml import etree

    element = etree.fromstring(node.content, etree.XMLParser(huge_tree=True))
    for column, value in cells.items():
        texts = [cell_text(member) for member in members(value)]
        prefix, _, local = column.rpartition(":")
        uri = element.nsmap.get(prefix) if prefix else None
        attribute = f"{{{uri}}}{local}" if uri else column
        fields = [child for child in element.iterchildren("*") if _column_of(child) == column]
        if attribute in element.keys():  # noqa: SIM118
            if texts:
                element.set(attribute, " ".join(texts))
            else:
                del element.attrib[attribute]
        elif column == VALUE and not fields:
            element[:], element.text = [], " ".join(texts)
        else:
            _set_fields(element, fields, column, texts)
    return node._replace(content=etree.tostring(element, encoding="unicode"))


def _column_of(child: Any) -> str:
    local = child.tag.rpartition("}")[2]
    name = f"{child.prefix}:{local}" if child.prefix else local
    return str(child.get("name") or name) if name == "cell" else name


def _set_fields(element: Any, fields: list[Any], column: str, texts: list[str]) -> None:
    from lxml import etree

    for spare in fields[len(texts) :]:
        element.remove(spare)
    for place, text in enumerate(texts):
        if place == len(fields):
            try:
                fields.append(etree.SubElement(element, fields[0].tag if fields else column))
            except ValueError:
                fields.append(etree.SubElement(element, "cell"))
            if fields[place].tag == "cell":
                fields[place].set("name", column)
        fields[place][:], fields[place].text = [], text


def typed_like(value: Value, column: str, examples: Iterable[Value]) -> Value:
    """Text typed into a column of numbers, booleans, dates, lists or maps takes its type."""
    if isinstance(value, Atomic) and value.type == "untypedAtomic":
        value = value.text
    present = [example for example in examples if example is not None]
    kinds = set(map(type, present))
    if isinstance(value, str) and (kinds in ({list}, {dict}) or tuple in kinds):
        return _container(value, column, tuple if tuple in kinds else kinds.pop(), present)
    types = set(map(_type_of, present))
    if types <= {"integer", "decimal"} and isinstance(value, str) and "." in value:
        types = types and {"decimal"}
    elif types == {"integer", "decimal"}:
        types = {"decimal"}
    if not isinstance(value, str) or len(types) != 1 or (name := types.pop()) not in _TYPES:
        return value
    read, example = _TYPES[name]
    try:
        typed: Value = read(value.strip()) if value.strip() else None
    except (ValueError, ArithmeticError, KeyError):
        raise UsageError(
            f"the column {column!r} holds values of type {name}, and {value!r} is none: "
            f"write it like {example}"
        ) from None
    return typed


def _container(text: str, column: str, kind: type, examples: list[Any]) -> Value:
    """From JSON, as a cell shows it. A column of repeated values also takes a single one."""
    if not text.strip():
        return None
    found: Any = None
    if kind is tuple and not text.lstrip().startswith("["):
        found = [text]
    else:
        with suppress(ValueError, RecursionError):
            found = json.loads(text, parse_float=Decimal)
    if not isinstance(found, dict if kind is dict else list):
        noun, example = ("maps", '{"a": 1}') if kind is dict else ("lists", '["a", "b"]')
        raise UsageError(f"the column {column!r} holds {noun}: write one as JSON, like {example}")
    if kind is dict:
        return from_python(found)
    inner = [each for own in examples for each in (own if type(own) is list else members(own))]
    array: Any = from_python([found])
    typed = [typed_like(member, column, inner) for member in array]
    return typed if kind is list else from_python(typed)


def _type_of(value: Value) -> str:
    names = {bool: "boolean", int: "integer", Decimal: "decimal", float: "double"}
    return value.type if isinstance(value, Atomic) else names.get(type(value), "other")


def _decimal(text: str) -> Decimal:
    if not text.lstrip("+-").replace(".", "", 1).isdecimal():
        raise ValueError(text)
    return Decimal(text)


def _calendar(name: str, text: str) -> Atomic:
    from datetime import date, datetime, time

    kinds: dict[str, Any] = {"date": date, "dateTime": datetime, "time": time}
    return Atomic(name, kinds[name].fromisoformat(text).isoformat().replace("+00:00", "Z"))


_TYPES: dict[str, tuple[Any, str]] = {
    "integer": (int, "1299"),
    "decimal": (_decimal, "1299.50"),
    "double": (float, "1299.5"),
    "boolean": (lambda text: {"true": True, "false": False}[text.lower()], "true or false"),
    "date": (lambda text: _calendar("date", text), "2024-03-05"),
    "dateTime": (lambda text: _calendar("dateTime", text), "2024-03-05T14:30:00Z"),
    "time": (lambda text: _calendar("time", text), "14:30:00"),
}

"""Corrections: values that users set, and records that they hide, laid over a rule's output."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pagebase.rows.batch import Batch
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Item, Node, Value, members
from pagebase.rows.spool import Items, Spool, batches_of
from pagebase.rows.tabular import VALUE
from pagebase.store.catalog.corrections import Correction
from pagebase.views.cells import key_text, keys_in
from pagebase.views.row_format import decode_value

Edits = Mapping[tuple[str, ...], Correction]

_LONGEST_SHOWN = 80


class Outdated(NamedTuple):
    """A corrected cell for which the rule no longer gives the value that was `replaced`, or whose
    column it no longer has."""

    record: str
    column: str
    replaced: Value
    corrected: Value
    current: Value
    has_column: bool = True

    def __str__(self) -> str:
        old, new, current = (repr(shortened(cell_text(value))) for value in self[2:5])
        cause = f"the value is now {current}" if self.has_column else "the view has no such column"
        return (
            f"the correction of {self.column!r} from {old} to {new} no longer applies to "
            f"{self.record}: {cause}"
        )


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def corrected(
    items: Items, key: Sequence[str], edits: Edits, outdated: list[Outdated] | None = None
) -> Items:
    """A correction applies to the value that it replaced. The others are added to `outdated`."""
    if not (edits and key):
        return items
    skipped = [] if outdated is None else outdated
    columns = {name for batch in batches_of(items) for name in batch.columns}
    batches = (_corrected_batch(batch, key, edits, columns, skipped) for batch in batches_of(items))
    return Spool(batches, spills=not isinstance(items, list))


def is_same(one: Value, other: Value) -> bool:
    """As text, so that a revision that only gives a column another type keeps its corrections."""
    return cell_text(one) == cell_text(other) or (isinstance(one, dict) and one == other)


def _corrected_batch(
    batch: Batch, key: Sequence[str], edits: Edits, columns: set[str], outdated: list[Outdated]
) -> Batch | list[Item]:
    found = list(map(edits.get, keys_in(batch, key)))
    if not any(found):
        return batch
    items = []
    for place, (item, edit) in enumerate(zip(batch.items(), found, strict=True)):
        if edit is None:
            items.append(item)
        elif not edit.hidden:
            row, cells = batch.rows_at([place])[0], {}
            for column, encoded in edit.cells.items():
                (new, old), current = map(decode_value, encoded), row.get(column)
                if column not in columns:
                    record = key_text(key, edit.key)
                    outdated.append(Outdated(record, column, old, new, None, has_column=False))
                elif is_same(current, old):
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

"""How a view spells its rows, as maps, elements or values, which those that read it depend on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pagebase.learn.page.writing import literal
from pagebase.rows.items import Item, Node
from pagebase.rows.tabular import VALUE, cell_name, parse_element


class MapShape:
    def lookup(self, column: str) -> str:
        """The column's value in the row that is the context item."""
        is_name = re.fullmatch(r"[A-Za-z_]\w*", column, re.ASCII)
        return f"?{column}" if is_name else f"?({literal(column)})"

    def constructor(self, columns: dict[str, str], margin: str) -> str:
        entries = (f"{margin}  {literal(name)}: {value}" for name, value in columns.items())
        return "map {\n" + ",\n".join(entries) + f"\n{margin}}}"


@dataclass
class ElementShape:
    """`children` has the tag of each column that is a child. Any other is the row's own text."""

    name: str
    namespaces: dict[str, str] = field(default_factory=dict)
    attributes: set[str] = field(default_factory=set)
    children: dict[str, str] = field(default_factory=dict)
    repeated: set[str] = field(default_factory=set)

    def lookup(self, column: str) -> str:
        tag = self.children.get(column)
        test = f"*[name() = {literal(column)}]" if self.namespaces else column
        if column in self.attributes:
            return f"data(@{test})"
        if tag is None:
            return "data(.)"
        return f"data(./{test})" if tag == column else f"data(*[@name = {literal(column)}])"

    def constructor(self, columns: dict[str, str], margin: str) -> str:
        start = [self.name, *(f"{name}={_attribute(uri)}" for name, uri in self.namespaces.items())]
        content = []
        for column, value in columns.items():
            if column in self.attributes:
                start.append(f'{column}="{{{value}}}"')
            elif tag := self.children.get(column):
                opening = tag if tag == column else f"{tag} name={_attribute(column)}"
                content.append(
                    f"{{({value}) ! <{opening}>{{.}}</{tag}>}}"
                    if column in self.repeated
                    else f"<{opening}>{{{value}}}</{tag}>"
                )
            elif column == VALUE and not self.children:
                content.append(f"{{{value}}}")
        lines = "".join(f"\n{margin}  {line}" for line in content)
        return f"<{' '.join(start)}>{lines}\n{margin}</{self.name}>"


class ValueShape:
    def lookup(self, column: str) -> str:
        return "."

    def constructor(self, columns: dict[str, str], margin: str) -> str:
        return f"({columns[VALUE]})"


Shape = MapShape | ElementShape | ValueShape


def shape_of(items: Sequence[Item]) -> Shape | None:
    """None unless the rows are all maps, all plain values, or all elements of one name."""
    if all(isinstance(item, dict) for item in items):
        return MapShape()
    nodes = [item for item in items if isinstance(item, Node) and item.kind == "element"]
    if not nodes and not any(isinstance(item, dict | list) for item in items):
        return ValueShape()
    if len(nodes) < len(items) or len({node.name for node in nodes}) > 1:
        return None
    shape = ElementShape(nodes[0].name)
    for element in map(parse_element, nodes):
        for each in (element, *element):
            shape.namespaces |= {n: uri for n, uri in each.items() if n.split(":")[0] == "xmlns"}
        shape.attributes.update(element.keys())
        columns = [cell_name(child) or child.tag for child in element]
        shape.children.update(zip(columns, (child.tag for child in element), strict=True))
        shape.repeated.update(name for name in columns if columns.count(name) > 1)
    return shape


def _attribute(text: str) -> str:
    return literal(text).replace("{", "{{").replace("}", "}}").replace("<", "&lt;")

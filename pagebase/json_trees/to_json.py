"""Trees back to JSON text."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from pagebase.json_trees.to_tree import LITERAL
from pagebase.xml_names import FORBIDDEN, key_of

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_ESCAPED = re.compile(rf'["\\\n\r\t]|{FORBIDDEN.pattern}')


@dataclass
class _Member:
    name: str
    values: list[str]
    is_array: bool

    def __str__(self) -> str:
        items = ",".join(self.values)
        is_array = self.is_array or len(self.values) != 1
        return f"{_quoted(key_of(self.name))}:{f'[{items}]' if is_array else items}"


@dataclass
class _Element:
    marks: dict[str, str]
    members: list[_Member] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    def add(self, name: str, child: "_Element") -> None:
        last = self.members[-1] if self.members else None
        if not (last and last.values and last.name == name) or "repeated" in child.marks:
            self.members.append(_Member(name, [], "array" in child.marks))
        self.members[-1].values.append(str(child))

    def __str__(self) -> str:
        kind = self.marks.get("kind")
        if kind in ("array", "lines"):
            items = [value for member in self.members for value in member.values]
            return f"[{','.join(items)}]"
        if self.members or kind == "object":
            return f"{{{','.join(map(str, self.members))}}}"
        if kind == "null":
            return "null"
        text = "".join(self.texts)
        is_literal = kind != "string" and LITERAL.fullmatch(text)
        return self.marks.get("exact") or (text if is_literal else _quoted(text))


def tree_json(xml: bytes | str) -> str:
    """The JSON that an element stands for, without white space. JSON Lines give an array."""
    document = _Element({})
    open_elements = [document]

    def end(name: str) -> None:
        element = open_elements.pop()
        open_elements[-1].add(name, element)

    def instruction(target: str, name: str) -> None:
        if target == "empty-array" and open_elements[-1] is not document:
            open_elements[-1].members.append(_Member(name, [], True))

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda _, marks: open_elements.append(_Element(marks))
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda text: open_elements[-1].texts.append(text)
    parser.ProcessingInstructionHandler = instruction
    parser.Parse(xml, True)
    return document.members[0].values[0]


def _quoted(text: str) -> str:
    escaped = _ESCAPED.sub(lambda it: _ESCAPES.get(it[0]) or f"\\u{ord(it[0]):04X}", text)
    return f'"{escaped}"'

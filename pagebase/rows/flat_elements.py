"""Takes apart elements that one constructor made, several times as fast as a parser.

    <r id="1"><name>Tea</name></r>    gives the pattern    <r id="(...)"><name>(...)</name></r>

Canonical XML has one spelling for each tag, so rows of the same shape differ only in those gaps.
"""

import re
from html import unescape
from operator import itemgetter
from typing import Any

from pagebase.rows.items import Node

_NAME = r"[^\s<>/=!?]+"
_ATTRIBUTE = re.compile(rf' ({_NAME})="[^"]*"')
_FIELD = re.compile(rf'<(cell name="([^"&]+)"|{_NAME})(?:/>|>[^<]*</({_NAME})>)')
_ROW = re.compile(rf'<({_NAME})((?: {_NAME}="[^"]*")*)(?:/>|>(.*)</\1>)', re.DOTALL)
_REFERENCE = re.compile(r"&(?:lt|gt|amp|quot|#9|#10|#13);")


def flat_columns(items: list[Any]) -> dict[str, list[Any]] | None:
    """The columns that parsing would give, or None unless all items have the first one's shape."""
    if set(map(type, items)) != {Node} or set(map(itemgetter(0), items)) != {"element"}:
        return None
    if not (shape := _shape_of(items[0].content)):
        return None
    names, pattern = shape
    # XML holds no NUL, so no gap can reach into the next row.
    text = "\0".join(map(itemgetter(2), items))
    cells = re.split(pattern, text + "\0")
    step = len(names) + 1
    if len(cells) != len(items) * step + 1 or any(cells[::step]):
        return None
    columns = {name: cells[place::step] for place, name in enumerate(names, 1)}
    return {name: _unescaped(values) for name, values in columns.items()}


def _shape_of(xml: str) -> tuple[list[str], str] | None:
    if not (row := _ROW.fullmatch(xml)) or _FIELD.sub("", content := row[3] or ""):
        return None
    names, pattern = [], re.escape(f"<{row[1]}")
    for attribute in _ATTRIBUTE.finditer(row[2]):
        if attribute[1].partition(":")[0] == "xmlns":
            pattern += re.escape(attribute[0])
        else:
            names.append(attribute[1])
            pattern += f' {re.escape(attribute[1])}="([^"]*+)"'
    pattern += ">" if content else "/>"
    for start, cell_name, _ in _FIELD.findall(content):
        names.append(cell_name or start)
        end = re.escape("cell" if cell_name else start)
        pattern += f"<{re.escape(start)}(?:/>|>([^<]*+)</{end}>)"
    pattern += re.escape(f"</{row[1]}>" if content else "") + "\0"
    return (names, pattern) if names and len(set(names)) == len(names) else None


def _unescaped(values: list[Any]) -> list[str]:
    if None in values:
        values = [value or "" for value in values]
    joined = "\0".join(values)
    if "&" not in joined:
        return values
    return _REFERENCE.sub(lambda found: unescape(found[0]), joined).split("\0")

"""JSON values to canonical XML."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pagebase.json_trees.values import MAX_DEPTH, NUMBER, Marked, Number, too_deep
from pagebase.xml_names import FORBIDDEN, allowed_text, key_name

LITERAL = re.compile(f"{NUMBER}|true|false")
_Write = Callable[[str], None]


def element_xml(name: str, value: Any, attributes: Mapping[str, str] | None = None) -> str:
    """One element that holds `value`. `name` is an XML name. Raises InputError if it is too deep.

    An object is a dict or a tuple of pairs; a number is a `Number`, an int or a float.
    """
    parts: list[str] = []
    try:
        _write_element(parts.append, name, _attributes_xml(attributes or {}), value, 1)
    except RecursionError:
        raise too_deep() from None
    return "".join(parts)


def text_xml(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return allowed_text(text.replace("\r", "&#13;"))


def attribute_xml(text: str) -> str:
    return text_xml(text).replace('"', "&quot;").replace("\t", "&#9;").replace("\n", "&#10;")


def _attributes_xml(attributes: Mapping[str, str]) -> str:
    return "".join(f' {key}="{attribute_xml(text)}"' for key, text in attributes.items())


def _write_element(write: _Write, name: str, marks: str, value: Any, depth: int) -> None:
    if isinstance(value, Marked):
        marks += _attributes_xml(value.attributes)
    if not isinstance(value, dict | tuple | list):
        write(_scalar_xml(name, marks, value))
    elif depth > MAX_DEPTH:
        raise too_deep()
    elif not value:
        write(f'<{name}{marks} kind="{"array" if isinstance(value, list) else "object"}"/>')
    elif isinstance(value, list):
        write(f'<{name}{marks} kind="array">')
        for item in value:
            _write_element(write, "item", "", item, depth + 1)
        write(f"</{name}>")
    else:
        write(f"<{name}{marks}>")
        members: Iterable[tuple[str, Any]] = value.items() if isinstance(value, dict) else value
        previous = None
        for key, member in members:
            child, mark = key_name(key), ' repeated="true"' if key == previous else ""
            previous = key
            if not isinstance(member, list):
                _write_element(write, child, mark, member, depth + 1)
            elif depth == MAX_DEPTH:
                raise too_deep()
            elif not member:
                write(f"<?empty-array {child}?>")
            else:
                mark += ' array="true"' if len(member) == 1 else ""
                for item in member:
                    _write_element(write, child, mark, item, depth + 2)
                    mark = ""
        write(f"</{name}>")


def _scalar_xml(name: str, marks: str, value: Any) -> str:
    if value is None:
        return f'<{name}{marks} kind="null"/>'
    if not isinstance(value, str):
        value = json.dumps(value)
    elif not value:
        return f"<{name}{marks}/>"
    elif not isinstance(value, Number):
        if LITERAL.fullmatch(value):
            marks += ' kind="string"'
        elif FORBIDDEN.search(value):
            marks += f' exact="{attribute_xml(json.dumps(value))}"'
        value = text_xml(value)
    return f"<{name}{marks}>{value}</{name}>"

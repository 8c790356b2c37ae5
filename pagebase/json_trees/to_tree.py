"""JSON values to canonical XML."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from pagebase.errors import InputError
from pagebase.json_trees.values import MAX_DEPTH, NUMBER, Marked, Number, too_deep
from pagebase.xml_names import FORBIDDEN, allowed_text, key_name

# An array repeats its key, and a table its header, so a small file can make a huge tree.
MAX_TREE_CHARACTERS = 512 << 20

LITERAL = re.compile(f"{NUMBER}|true|false")


def element_xml(name: str, value: Any, attributes: Mapping[str, str] | None = None) -> str:
    """One element that holds `value`. `name` is an XML name. Raises InputError past a limit.

    An object is a dict or a tuple of pairs; a number is a `Number`, an int or a float.
    """
    return _Writer().xml(name, _attributes_xml(attributes or {}), value)


def lines_xml(values: Iterable[Any]) -> str:
    """The root of JSON Lines."""
    writer = _Writer()
    return f'<json kind="lines">{"".join(writer.xml("item", "", it) for it in values)}</json>'


def text_xml(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return allowed_text(text.replace("\r", "&#13;"))


def attribute_xml(text: str) -> str:
    return text_xml(text).replace('"', "&quot;").replace("\t", "&#9;").replace("\n", "&#10;")


def too_large() -> InputError:
    return InputError(
        f"its tree would be larger than the limit of {MAX_TREE_CHARACTERS >> 20} MiB; "
        "`add --split ELEMENT` loads JSON or CSV record by record"
    )


def _attributes_xml(attributes: Mapping[str, str]) -> str:
    return "".join(f' {key}="{attribute_xml(text)}"' for key, text in attributes.items())


class _Writer:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._repeated_characters = 0

    def xml(self, name: str, marks: str, value: Any) -> str:
        self._parts = []
        try:
            self._element(name, marks, value, 1)
        except RecursionError:
            raise too_deep() from None
        return "".join(self._parts)

    def _element(self, name: str, marks: str, value: Any, depth: int) -> None:
        write = self._parts.append
        if isinstance(value, Marked):
            marks += _attributes_xml(value.attributes)
        if not isinstance(value, (dict, tuple, list)):
            write(_scalar_xml(name, marks, value))
        elif depth > MAX_DEPTH:
            raise too_deep()
        elif not value:
            write(f'<{name}{marks} kind="{"array" if isinstance(value, list) else "object"}"/>')
        elif isinstance(value, list):
            write(f'<{name}{marks} kind="array">')
            for item in value:
                self._element("item", "", item, depth + 1)
            write(f"</{name}>")
        else:
            write(f"<{name}{marks}>")
            previous = None
            for key, member in value.items() if isinstance(value, dict) else value:
                child, mark = key_name(key), ' repeated="true"' if key == previous else ""
                previous = key
                if not isinstance(member, list):
                    self._element(child, mark, member, depth + 1)
                elif depth == MAX_DEPTH:
                    raise too_deep()
                elif not member:
                    write(f"<?empty-array {child}?>")
                else:
                    self._count_repeats(child, len(member))
                    mark += ' array="true"' if len(member) == 1 else ""
                    for item in member:
                        self._element(child, mark, item, depth + 2)
                        mark = ""
            write(f"</{name}>")

    def _count_repeats(self, name: str, times: int) -> None:
        self._repeated_characters += len(f"<{name}></{name}>") * times
        if self._repeated_characters > MAX_TREE_CHARACTERS:
            raise too_large()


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

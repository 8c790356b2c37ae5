"""XQuery items as Python values. Every engine returns these, and every format reads them.

| XQuery                                     | Python                    |
|--------------------------------------------|---------------------------|
| xs:string, xs:integer, xs:decimal          | str, int, Decimal         |
| xs:double, xs:boolean                      | float, bool               |
| any other atomic value                     | Atomic                    |
| node                                       | Node                      |
| map, array                                 | dict, list                |

A map's value or an array's member is a sequence: None when empty, the item itself when single,
and a tuple when longer.
"""

import math
import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral
from typing import Literal, NamedTuple, TypeAlias
from xml.parsers import expat

from pagebase.errors import UsageError
from pagebase.rows.data_frames import is_table, plain_rows

NodeKind: TypeAlias = Literal[
    "document", "element", "attribute", "text", "comment", "processing-instruction", "namespace"
]


class Atomic(NamedTuple):
    """A value with its type's local name, such as ("date", "2024-03-05")."""

    type: str
    text: str


class Node(NamedTuple):
    """A node, detached from its page.

    `content` is the XML of a document or an element, and the string value of any other node.
    """

    kind: NodeKind
    name: str
    content: str

    @property
    def text(self) -> str:
        """The string value."""
        if self.kind not in ("document", "element"):
            return self.content
        pieces: list[str] = []
        parser = expat.ParserCreate()
        parser.CharacterDataHandler = pieces.append
        # A constructed document may have any number of roots.
        parser.Parse(f"<_>{self.content}</_>", True)
        return "".join(pieces)

    @property
    def xml(self) -> str:
        """The node as it is written in a document."""
        match self.kind:
            case "element" | "document":
                return self.content
            case "text":
                return escape_text(self.content)
            case "comment":
                return f"<!--{self.content}-->"
            case "processing-instruction":
                return f"<?{self.name} {self.content}?>" if self.content else f"<?{self.name}?>"
            case "namespace":
                return f'xmlns{self.name and ":"}{self.name}="{escape_attribute(self.content)}"'
            case "attribute":
                return f'{self.name}="{escape_attribute(self.content)}"'


AtomicItem: TypeAlias = str | int | Decimal | float | bool | Atomic
Item: TypeAlias = "AtomicItem | Node | dict[AtomicItem, Value] | list[Value]"
Value: TypeAlias = "Item | tuple[Item, ...] | None"


def escape_text(text: str) -> str:
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return escaped.replace("\r", "&#13;")


def escape_attribute(text: str) -> str:
    return escape_text(text).replace('"', "&quot;").replace("\t", "&#9;").replace("\n", "&#10;")


def members(value: Value) -> tuple[Item, ...]:
    """The items of a sequence. Atomic and Node are tuples too, so `isinstance` would be wrong."""
    if value is None:
        return ()
    return value if type(value) is tuple else (value,)  # type: ignore[return-value]


def sequence_of(items: Iterable[Item]) -> Value:
    """The inverse of `members`."""
    found = tuple(items)
    return found if len(found) > 1 else found[0] if found else None


def atomic_text(item: AtomicItem) -> str:
    """The string value, as `fn:string` gives it."""
    if isinstance(item, str):
        return item
    if isinstance(item, Atomic):
        return item.text
    if isinstance(item, bool):
        return "true" if item else "false"
    if isinstance(item, float):
        return _double_text(item)
    if isinstance(item, int) and item.bit_length() <= 64:
        return str(item)
    # Decimal has no limit on digits, as str(int) has.
    return _decimal_text(Decimal(item))


def _decimal_text(number: Decimal) -> str:
    if not number:
        return "0"
    text = f"{number:f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def _double_text(number: float) -> str:
    if 1e-4 <= abs(number) < 1e6 or number == 0:
        return repr(number).removesuffix(".0")
    if math.isnan(number):
        return "NaN"
    if math.isinf(number):
        return "INF" if number > 0 else "-INF"
    shortest = Decimal(repr(number))
    if 1e-6 <= abs(number) < 1e6:
        return _decimal_text(shortest)
    digits = "".join(map(str, shortest.as_tuple().digits)).rstrip("0")
    return f"{'-' * (number < 0)}{digits[0]}.{digits[1:] or 0}E{shortest.adjusted()}"


NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def from_python(value: object) -> Value:
    """A variable's value. A list is a sequence at the top level, and an array below it.

    A table is a sequence of maps.
    """
    if isinstance(value, list):
        value = tuple(value)
    return _value_from(value)


def _value_from(value: object) -> Value:
    if value is None:
        return None
    if isinstance(value, tuple | range) and not isinstance(value, Atomic | Node):
        return sequence_of(item for member in value for item in members(_value_from(member)))
    if isinstance(value, list):
        return [_value_from(member) for member in value]
    if isinstance(value, Mapping):
        return {_atomic_from(key): _value_from(member) for key, member in value.items()}
    if is_table(value):
        return _value_from(tuple(plain_rows(value)))
    return _atomic_from(value)


def _atomic_from(value: object) -> AtomicItem:
    match value:
        case str():
            if forbidden := NOT_XML.search(value):
                raise UsageError(
                    f"a variable holds the character U+{ord(forbidden[0]):04X}, which XML forbids;"
                    " remove it"
                )
            return str.__str__(value)
        case Atomic():
            _atomic_from(value.text)
            return value
        case bool():
            return value
        case Integral():
            return int(value)
        case float():
            return float(value)
        case Decimal():
            return value if value.is_finite() else float(value)
        case datetime():
            return Atomic("dateTime", value.isoformat())
        case date():
            return Atomic("date", value.isoformat())
        case time():
            return Atomic("time", value.isoformat())
        case timedelta():
            sign, span = "-" * (value.days < 0), abs(value)
            text = f"{sign}P{span.days}DT{span.seconds}.{span.microseconds:06}S"
            return Atomic("dayTimeDuration", text)
        case Node():
            raise UsageError("a variable cannot hold a node; pass its .text, or its .xml to parse")
    raise UsageError(
        f"a variable cannot hold a value of type {type(value).__name__}; use a string, number,"
        " boolean, date, time, list, dict, table or None"
    )

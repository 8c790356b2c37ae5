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

from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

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


AtomicItem: TypeAlias = str | int | Decimal | float | bool | Atomic
Item: TypeAlias = "AtomicItem | Node | dict[AtomicItem, Value] | list[Value]"
Value: TypeAlias = "Item | tuple[Item, ...] | None"

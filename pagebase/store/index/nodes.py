"""The kinds and names of the nodes in a segment."""

from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    DOCUMENT = 0
    ELEMENT = 1
    TEXT = 2
    COMMENT = 3
    INSTRUCTION = 4
    ATTRIBUTE = 5
    NAMESPACE = 6
    """An xmlns attribute. Its local name is the prefix that it declares."""


class NodeName(NamedTuple):
    kind: int
    uri: str = ""
    local: str = ""
    prefix: str = ""

    @property
    def lexical(self) -> str:
        return f"{self.prefix}:{self.local}" if self.prefix else self.local


TEXT_CODE = 0
"""The name code of text nodes, in every segment."""

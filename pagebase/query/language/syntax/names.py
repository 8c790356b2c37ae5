"""Expanded names, and the namespaces that every query knows."""

from dataclasses import dataclass, field

FN = "http://www.w3.org/2005/xpath-functions"
XS = "http://www.w3.org/2001/XMLSchema"
XML = "http://www.w3.org/XML/1998/namespace"
MAP = f"{FN}/map"
ARRAY = f"{FN}/array"
MATH = f"{FN}/math"
PB = "urn:pagebase:functions"
_ROWS = "pagebase.rows."


@dataclass(frozen=True, slots=True)
class Name:
    """A name with its prefix resolved. `uri` is empty for no namespace."""

    uri: str
    local: str
    prefix: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"{self.prefix}:{self.local}" if self.prefix else self.local


def rows_variable(number: int) -> Name:
    """Holds a view's rows, or articles, in a module of its own."""
    return Name(f"urn:pagebase:rows:{number}", f"{_ROWS}{number}")


def is_rows(variable: Name) -> bool:
    return bool(variable.uri) and variable.local.startswith(_ROWS)

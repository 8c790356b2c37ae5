"""Expanded names, and the namespaces that every query knows."""

import re
from dataclasses import dataclass, field

FN = "http://www.w3.org/2005/xpath-functions"
XS = "http://www.w3.org/2001/XMLSchema"
XML = "http://www.w3.org/XML/1998/namespace"
MAP = f"{FN}/map"
ARRAY = f"{FN}/array"
MATH = f"{FN}/math"
PB = "urn:pagebase:functions"
XMLNS = "http://www.w3.org/2000/xmlns/"
XSI = "http://www.w3.org/2001/XMLSchema-instance"
XQUERY = "http://www.w3.org/2012/xquery"
ERR = "http://www.w3.org/2005/xqt-errors"
OUTPUT = "http://www.w3.org/2010/xslt-xquery-serialization"

# The empty prefix stands for the default element namespace.
PREDECLARED = {
    "": "",
    "xml": XML,
    "xs": XS,
    "xsi": XSI,
    "fn": FN,
    "local": "http://www.w3.org/2005/xquery-local-functions",
    "map": MAP,
    "array": ARRAY,
    "math": MATH,
    "err": ERR,
    "output": OUTPUT,
    "pb": PB,
}
RESERVED = frozenset({XML, XS, XSI, FN, MATH, MAP, ARRAY, XQUERY})

# The exact classes take many milliseconds to compile, so these let all of non-ASCII through and
# `is_ncname` looks again at the few names that have any.
_START = r"[^\x00-\x40\x5b-\x5e\x60\x7b-\x7f]"
NCNAME = rf"{_START}[^\x00-\x2c\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f]*+"
NAME_START = (
    "A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f"
    "\u2c00-\u2fef\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
)
NAME_REST = f"{NAME_START}\\-.0-9\xb7\u0300-\u036f\u203f\u2040"
EXACT_NCNAME = f"[{NAME_START}][{NAME_REST}]*"
_LOOSE_NCNAME = re.compile(NCNAME)

_ROWS = "pagebase.rows."


@dataclass(frozen=True, slots=True)
class Name:
    """A name with its prefix resolved. `uri` is empty for no namespace."""

    uri: str
    local: str
    prefix: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"{self.prefix}:{self.local}" if self.prefix else self.local


def is_ncname(text: str) -> bool:
    if text.isascii():
        return _LOOSE_NCNAME.fullmatch(text) is not None
    return re.fullmatch(EXACT_NCNAME, text) is not None


def rows_variable(number: int) -> Name:
    """Holds a view's rows, or articles, in a module of its own."""
    return Name(f"urn:pagebase:rows:{number}", f"{_ROWS}{number}")


def is_rows(variable: Name) -> bool:
    return bool(variable.uri) and variable.local.startswith(_ROWS)

"""A table's columns, and their types as far as they limit what is stored exactly.

A limit that a database enforces with an error, such as an integer's range, is left to it.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    NULL = auto()
    BOOLEAN = auto()
    INTEGER = auto()
    DECIMAL = auto()
    DOUBLE = auto()
    DATE = auto()
    DATETIME = auto()
    INSTANT = auto()
    TIME = auto()
    ZONED_TIME = auto()
    JSON = auto()
    TEXT = auto()
    ARRAY = auto()
    ANY = auto()
    """SQLite's column without a type."""
    OTHER = auto()
    """The database reads it from text, as with a UUID."""


NUMBERS = (Kind.INTEGER, Kind.DECIMAL, Kind.DOUBLE)


@dataclass(frozen=True)
class Type:
    """Digits: `whole` before the point, `scale` after it (also of seconds), `digits` in all."""

    kind: Kind
    declared: str
    scale: int | None = None
    whole: int | None = None
    digits: int | None = None
    length: int | None = None
    has_infinity: bool = True
    reads_numerals: bool = False
    """Whether text that looks like a number is stored as one."""

    def __str__(self) -> str:
        return self.declared.partition(" COLLATE ")[0]


@dataclass(frozen=True)
class SqlColumn:
    """`maker` names the view whose export made the column. Only such a column is ever altered."""

    name: str
    type: Type
    maker: str | None = None


_KINDS = {
    r".*\]": Kind.ARRAY,
    r"bool(ean)?": Kind.BOOLEAN,
    r"(tiny|small|medium|big)?int(eger|\d)?( unsigned)?( zerofill)?": Kind.INTEGER,
    r"(numeric|decimal)( .*)?": Kind.DECIMAL,
    r"(double|real|float)( .*)?": Kind.DOUBLE,
    r"date": Kind.DATE,
    r"timestamp with time zone|timestamptz": Kind.INSTANT,
    r"(timestamp|datetime)( .*)?": Kind.DATETIME,
    r"time with time zone": Kind.ZONED_TIME,
    r"time( .*)?": Kind.TIME,
    r"jsonb?": Kind.JSON,
    r".*(char|text|clob).*": Kind.TEXT,
}
_SIZES = re.compile(r"\s*\((.*)\)", re.DOTALL)


def parse_type(declared: str) -> Type:
    """The type that a declaration such as `numeric(8,2)` stands for."""
    name = _SIZES.sub("", declared.partition(" COLLATE ")[0].lower())
    kind = next((kind for form, kind in _KINDS.items() if re.fullmatch(form, name)), Kind.OTHER)
    sizes = [int(size) for size in re.findall(r"-?\d+", "".join(_SIZES.findall(declared)))]
    if not sizes or kind in (Kind.INTEGER, Kind.ARRAY, Kind.OTHER):
        return Type(kind, declared)
    if kind is Kind.TEXT:
        return Type(kind, declared, length=sizes[0])
    return Type(kind, declared, scale=sizes[-1] if sizes[1:] or kind not in NUMBERS else 0)

"""A column of the rows, and whether a type holds all of it exactly."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pagebase.export.sql.columns import NUMBERS, Kind, Type
from pagebase.rows.formats.arrow import arrow_array, text_array
from pagebase.rows.formats.cells import DOUBLE_DIGITS, cell_text, has_at_most
from pagebase.rows.formats.json import json_texts
from pagebase.rows.items import Atomic, Value, members

_KINDS = {
    pa.null(): Kind.NULL,
    pa.bool_(): Kind.BOOLEAN,
    pa.int64(): Kind.INTEGER,
    pa.float64(): Kind.DOUBLE,
    pa.date32(): Kind.DATE,
    pa.timestamp("us"): Kind.DATETIME,
    pa.timestamp("us", "UTC"): Kind.INSTANT,
    pa.time64("us"): Kind.TIME,
}
_ZONED_TIME = r"^\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[-+]\d\d:\d\d)$"
_NUMERAL = r"^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$"
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}
_TEMPORAL = {
    Kind.DATE: "date",
    Kind.DATETIME: "dateTime",
    Kind.INSTANT: "dateTime",
    Kind.TIME: "time",
    Kind.ZONED_TIME: "time",
}


class Values:
    """`read` gives the values again as the query did, for the rarer conversions."""

    def __init__(self, array: pa.ChunkedArray, read: Callable[[], list[Value]]) -> None:
        self.array = array
        self._read = read
        self.kind = self._kind()

    @classmethod
    def of(cls, values: list[Value]) -> "Values":
        return cls(arrow_array(values), lambda: values)

    def _kind(self) -> Kind:
        type = self.array.type
        if pa.types.is_decimal(type):
            return Kind.DECIMAL
        if pa.types.is_list(type):
            return Kind.JSON
        if type == pa.string() and self._holds_zoned_times():
            return Kind.ZONED_TIME
        return _KINDS.get(type, Kind.TEXT)

    def _holds_zoned_times(self) -> bool:
        texts = self.array.drop_null()
        return bool(re.match(_ZONED_TIME, texts[0].as_py())) and all(
            value is None or (type(value) is Atomic and re.match(_ZONED_TIME, value.text))
            for value in self._read()
        )

    def stored_as(self, type: Type) -> pa.Array | None:
        """What to send to a column of this type, or None if it would not keep every value."""
        if self.kind is Kind.NULL:
            return self.array.cast(pa.string())
        if type.kind in (Kind.TEXT, Kind.OTHER):
            return self._as_text(type)
        if type.kind is Kind.JSON:
            return self._as_json([_listed(value) for value in self._read()])
        if type.kind is Kind.ARRAY:
            return text_array([_array_literal(_listed(value)) for value in self._read()])
        if type.kind in NUMBERS and self.kind in NUMBERS:
            with suppress(pa.ArrowInvalid):
                return self._as_number(type)
            return None
        if type.kind is not self.kind:
            return None
        if type.scale is not None and self.kind in (Kind.DATETIME, Kind.INSTANT, Kind.TIME):
            ticks = self.array.cast(pa.int64()).drop_null().to_numpy()
            return None if (ticks % 10 ** max(6 - type.scale, 0)).any() else self.array
        return self.array

    def converted_to(self, type: Type) -> pa.Array | None:
        """Like `stored_as`, for a column whose owner has said what its values are."""
        if type.kind is Kind.JSON and self.kind not in (Kind.NULL, Kind.JSON):
            return self._as_json(self._read())
        values = self
        if (self.kind, type.kind) == (Kind.BOOLEAN, Kind.INTEGER):
            return self.array.cast(pa.int64())
        if (self.kind, type.kind) == (Kind.DATE, Kind.DATETIME):
            return self.array.cast(pa.timestamp("us"))
        is_spelled = self.kind is Kind.TEXT and type.kind in (Kind.BOOLEAN, *NUMBERS, *_TEMPORAL)
        if is_spelled or (self.kind, type.kind) == (Kind.INTEGER, Kind.BOOLEAN):
            values = self._parsed(type.kind)
        if (values.kind, type.kind) == (Kind.INSTANT, Kind.DATETIME):
            return values.stored_as(Type(Kind.INSTANT, type.declared, type.scale))
        return values.stored_as(type)

    def first_refused(self, type: Type) -> str:
        """The text of a value that keeps `converted_to` from taking them all."""
        values = self._read()
        while len(values) > 1:
            half = values[: len(values) // 2]
            values = half if Values.of(half).converted_to(type) is None else values[len(half) :]
        return cell_text(values[0])

    def as_decimals(self) -> pa.Array | None:
        """Numbers with the digits that they are written with."""
        if self.kind is Kind.DECIMAL:
            return self.array
        if self.kind is Kind.INTEGER:
            digits = max(len(str(abs(end))) for end in pc.min_max(self.array).as_py().values())
            return self.array.cast(pa.decimal128(19, 0)).cast(pa.decimal128(digits, 0))
        if not pc.all(pc.is_finite(self.array)).as_py():
            return None
        doubles = self.array.to_pylist()
        exact = arrow_array([None if each is None else Decimal(repr(each)) for each in doubles])
        return exact if pa.types.is_decimal(exact.type) else None

    def _as_text(self, type: Type) -> pa.Array | None:
        texts = self.array if self.array.type == pa.string() else text_array(self._read())
        if type.length is not None and pc.max(pc.utf8_length(texts)).as_py() > type.length:
            return None
        if type.reads_numerals and pc.any(pc.match_substring_regex(texts, _NUMERAL)).as_py():
            return None
        return texts

    def _as_json(self, values: list[Value]) -> pa.Array:
        gaps = pa.array([value is None for value in values])
        return pa.array(list(json_texts(values)), pa.string(), mask=gaps)

    def _as_number(self, type: Type) -> pa.Array | None:
        if type.kind is self.kind and type.scale is None and type.digits is None:
            if self.kind is Kind.DOUBLE and not type.has_infinity:
                return None if pc.any(pc.is_inf(self.array)).as_py() else self.array
            return self.array
        if (exact := self.as_decimals()) is None:
            return None
        if type.whole and exact.type.precision - exact.type.scale > type.whole:
            return None
        scale = 0 if type.kind is Kind.INTEGER else type.scale
        if scale is not None and exact.type.scale > scale:
            exact = exact.cast(pa.decimal256(76, scale))
        if type.kind is Kind.INTEGER:
            return exact.cast(pa.int64())
        digits = type.digits or (DOUBLE_DIGITS if type.kind is Kind.DOUBLE else None)
        if digits and exact.type.precision > digits:
            if not all(has_at_most(digits, each) for each in exact.drop_null().to_pylist()):
                return None
        return exact

    def _parsed(self, kind: Kind) -> "Values":
        """Reads text in which nothing is lost or guessed: `42`, but neither `042` nor `4,2`."""

        def parsed(text: str) -> Any:
            if not text:
                return None
            if kind in NUMBERS:
                return Decimal(text) if _PLAIN_NUMBER.fullmatch(text) else text
            if kind is Kind.BOOLEAN:
                return _TRUTHS.get(text, text)
            is_iso = re.fullmatch(r"\d{4}-\d\d-\d\d", text) or (
                kind is not Kind.DATE and ":" in text
            )
            return Atomic(_TEMPORAL[kind], text) if is_iso else text

        return Values.of([parsed(cell_text(value)) for value in self._read()])


def _listed(value: Value) -> Value:
    return value if value is None or isinstance(value, list) else list(members(value))


def _array_literal(value: Value) -> str | None:
    """As PostgreSQL reads an array."""
    if not isinstance(value, list):
        return None
    texts = (cell_text(each).replace("\\", "\\\\").replace('"', '\\"') for each in value)
    quoted = ("NULL" if v is None else f'"{text}"' for v, text in zip(value, texts, strict=True))
    return f"{{{','.join(quoted)}}}"

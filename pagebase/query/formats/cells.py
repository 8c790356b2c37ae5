"""A value as the text of one cell, for formats that have no types."""

import math

from pagebase.query.formats.json import json_text
from pagebase.query.items import Atomic, Node, Value, atomic_text


def cell_text(value: Value) -> str:
    """Null is empty, and a list or a map is JSON."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float) and math.isfinite(value):
        # XQuery would write 1250000 as 1.25E6.
        return repr(value).removesuffix(".0")
    if isinstance(value, Atomic | Node):
        return value.text
    return json_text(value) if isinstance(value, tuple | list | dict) else atomic_text(value)

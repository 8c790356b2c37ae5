"""The JSON output method, as Saxon lays it out."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Mask, Texts, offsets_of, texts_from
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.values import keys, texts
from pagebase.query.engines.columns.values.atoms import joined, text_of
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    DECIMAL,
    DOUBLE,
    INTEGER,
    Column,
    Nodes,
    Scalars,
    Strings,
    map_types,
    mask_types,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.containers import Containers
from pagebase.query.engines.columns.values.entries import keys_of
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.rows.items import atomic_text

_ESCAPES = {"\\": "\\\\", '"': '\\"', "/": "\\/", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_CONTROL = "[\x7f-\x9f]"
_LINE_LENGTH = 80


def json_of(value: Sequences, xml_of: Callable[[Column], Strings], level: int | None) -> Strings:
    """`level` is how far each value is indented; None for no layout at all."""

    def of_one_type(items: Column) -> Strings:
        if isinstance(items, Containers):
            return _containers(items, xml_of, level)
        if isinstance(items, Nodes | Constructed):
            return _quoted(xml_of(items))
        if isinstance(items, Strings):
            return _quoted(text_of(items))
        if isinstance(items, Scalars) and items.type in (INTEGER, DECIMAL, BOOLEAN):
            return text_of(items)
        if isinstance(items, Scalars) and items.type == DOUBLE and np.isfinite(items.values).all():
            return Strings(texts_from(map(_double, items.values.tolist())))
        raise Declined("such a value in JSON")

    if value.has_several:
        raise Failed("several items as one JSON value")
    written = text_of(map_types(value.items, of_one_type))
    return text_of(value.with_items(written).filled(Strings.repeated("null", 1)))


def _double(number: float) -> str:
    """As JavaScript writes it, but for the sign of a zero."""
    if number and 1e-6 <= abs(number) < 1e21:
        return atomic_text(Decimal(repr(number)))
    return re.sub(r"\.0$|(?<=e-)0", "", repr(number))


def _containers(
    containers: Containers, xml_of: Callable[[Column], Strings], level: int | None
) -> Strings:
    entries, values = containers.entries, containers.values.gather(containers.entry_numbers)
    members = json_of(values, xml_of, None if level is None else level + 1)
    names = None if containers.keys is None else _names(containers)
    opening, closing = "[]" if names is None else "{}"
    if level is None:
        if names is not None:
            members = texts.concatenated([_quoted(names), ":", members], values.size)
        inside = joined(entries.with_items(members), ",")
        return texts.concatenated([opening, inside, closing], len(containers))
    is_short = _fits_a_line(entries, names, values)
    own, indent = is_short.take(entries.iterations), "\n" + "  " * level
    parts = [texts.either(own, " ", indent + "  "), members]
    if names is not None:
        parts[1:1] = _quoted(names), texts.either(own, ":", ": ")
    inside = joined(entries.with_items(texts.concatenated(parts, values.size)), ",")
    ends = texts.either(entries.any_of(), "", " "), texts.either(is_short, " ", indent)
    return texts.concatenated([opening, inside, *ends, closing], len(containers))


def _names(maps: Containers) -> Strings:
    names = text_of(keys_of(maps))
    codes, distinct = names.distinct()
    if len(keys.first_appearances(maps.entries.iterations * len(distinct) + codes)[1]) < len(codes):
        raise Failed("two keys that are written alike")
    return names


def _fits_a_line(entries: Sequences, names: Strings | None, values: Sequences) -> Mask:
    """Saxon gives one line to a single entry, and to a few short atomic values."""
    is_atomic = mask_types(values.items, lambda items: isinstance(items, Strings | Scalars))
    atoms = values.keep(is_atomic)
    widths = np.full(values.size, _LINE_LENGTH + 1)
    widths[atoms.iterations] = text_of(atoms.items).measure(pc.utf8_length) + 1
    if names is not None:
        widths[values.counts == 0] = 3
        widths += names.measure(pc.utf8_length) + 3
    totals = np.diff(offsets_of(widths).take(entries.offsets))
    return np.asarray((entries.counts < 2) | (totals <= _LINE_LENGTH))


def _quoted(strings: Strings) -> Strings:
    def kernel(values: Texts) -> Texts:
        escape = partial(re.sub, _CONTROL, lambda found: f"\\u{ord(found[0]):04x}")
        escaped = texts.map_matching(texts.escape(values, _ESCAPES), _CONTROL, escape)
        quote = texts.scalar('"')
        return pc.binary_join_element_wise(quote, escaped, quote, texts.scalar(""))

    return strings.map(kernel)

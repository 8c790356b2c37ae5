"""parse-json, and the parts of pb:json-ld that read JSON. Its definition does the rest."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from itertools import chain as concatenation
from operator import itemgetter
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import texts_from
from pagebase.embedded.literals import decode_references
from pagebase.json_trees.to_json import tree_json
from pagebase.query.engines.columns.declined import Declined, Failed, NoKernel
from pagebase.query.engines.columns.functions.containers import duplicates_option
from pagebase.query.engines.columns.functions.pages import url_of
from pagebase.query.engines.columns.functions.registry import function, library_function
from pagebase.query.engines.columns.operators.maps import (
    find_entries,
    values_at,
    without_duplicates,
)
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.trace import NOTE
from pagebase.query.engines.columns.values.atoms import text_of, textual
from pagebase.query.engines.columns.values.casts import scalars_from
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    DECIMAL,
    DOUBLE,
    INTEGER,
    Column,
    Strings,
    assemble,
    mask_types,
)
from pagebase.query.engines.columns.values.containers import MAP, Containers
from pagebase.query.engines.columns.values.entries import (
    arrays_from,
    flattened,
    keys_of,
    maps_from,
)
from pagebase.query.engines.columns.values.output import items_of
from pagebase.query.engines.columns.values.sequences import Sequences, chain, empties, singles
from pagebase.rows.items import NOT_XML

_DEEPEST = 60
_SCALAR_TYPES = {bool: BOOLEAN, int: INTEGER, float: DOUBLE, Decimal: DECIMAL}
# An object is read as a tuple of pairs.
_KINDS: dict[Any, int] = {
    kind: code for code, kind in enumerate((type(None), str, tuple, list, *_SCALAR_TYPES))
}
_MAY_NOT_BE_XML = re.compile(r"\\(?:[bf]|u(?:00[01]|[dD][89a-fA-F]|[fF]{3}))")


class _Dialect(NamedTuple):
    decoder: json.JSONDecoder
    duplicates: str
    changed: Callable[[str], str] | None = None
    """What becomes of a string value that has an ampersand."""


def _refuse(constant: str) -> None:
    raise ValueError(constant)


def _decoder(integer: Callable[[str], Any], fraction: Callable[[str], Any]) -> json.JSONDecoder:
    return json.JSONDecoder(
        object_pairs_hook=tuple, parse_int=integer, parse_float=fraction, parse_constant=_refuse
    )


def _parsed(value: Sequences, dialect: _Dialect, scope: Scope) -> Sequences:
    if not len(value.items):
        return value
    codes, distinct = textual(value.items).distinct()
    texts, values = distinct.to_pylist(), []
    is_invalid = np.zeros(len(texts), np.bool_)
    for index, text in enumerate(texts):
        scope.run.deadline.check()
        try:
            values.append(dialect.decoder.decode(text.removeprefix("\ufeff")))
        except ValueError:
            is_invalid[index] = True
        except RecursionError:
            raise NoKernel("JSON that nests so deeply") from None
    if is_invalid.any():
        failing = value.any_of(is_invalid.take(codes))
        raise Failed("a text that is not JSON", "FOJS0001", iterations=failing)
    is_suspect = any(map(_MAY_NOT_BE_XML.search, texts))
    items = _Converter(dialect, is_suspect).sequences(values, 0)
    return items.gather(codes).collect(value.iterations, value.size)


class _Converter(NamedTuple):
    """Turns all the values at one depth into a column at once."""

    dialect: _Dialect
    is_suspect: bool
    """Whether an escape may have given a character that XML forbids."""

    def sequences(self, values: list[Any], depth: int) -> Sequences:
        if depth > _DEEPEST:
            raise NoKernel("JSON that nests so deeply")
        kinds = np.fromiter(map(_KINDS.__getitem__, map(type, values)), np.int8, len(values))
        present = np.flatnonzero(kinds)
        objects, kinds = np.fromiter(values, object, len(values))[present], kinds[present]
        pieces = [
            (places, self._column(kind, objects[places].tolist(), depth))
            for kind, code in _KINDS.items()
            if len(places := np.flatnonzero(kinds == code))
        ]
        return Sequences(len(values), present, assemble(pieces))

    def _column(self, kind: type, values: list[Any], depth: int) -> Column:
        if kind in _SCALAR_TYPES:
            return scalars_from(values, _SCALAR_TYPES[kind])
        if kind is str:
            return self._strings(values, self.dialect.changed)
        sizes = np.fromiter(map(len, values), np.int64, len(values))
        owners = np.repeat(np.arange(len(values)), sizes)
        members = list(concatenation.from_iterable(values))
        if kind is list:
            return arrays_from(owners, self.sequences(members, depth + 1), len(values))
        names = list(map(itemgetter(0), members))
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        codes = np.fromiter(map(numbers.__getitem__, names), np.int64, len(names))
        keys = self._strings(list(numbers), None).take(codes)
        inner = self.sequences(list(map(itemgetter(1), members)), depth + 1)
        maps = maps_from(owners, keys, inner, len(values))
        try:
            return without_duplicates(maps, self.dialect.duplicates)
        except Failed:
            raise Failed("an object with one key twice") from None

    def _strings(self, texts: list[str], changed: Callable[[str], str] | None) -> Strings:
        if self.is_suspect and NOT_XML.search("".join(texts)):
            texts = [NOT_XML.sub(_replacement, text) for text in texts]
        if changed:
            texts = [changed(text) if "&" in text else text for text in texts]
        return Strings(texts_from(texts))


def _replacement(forbidden: re.Match[str]) -> str:
    if "\ud800" <= forbidden[0] <= "\udfff":
        raise NoKernel("half of a surrogate pair in JSON")
    return "\ufffd"


@function("parse-json($text as xs:anyAtomicType?, $options := ())")
def _parse_json(scope: Scope, text: Sequences, options: Sequences | None = None) -> Sequences:
    policy = "use-first"
    if options is not None:
        policy = duplicates_option(options)
        assert isinstance(options.items, Containers)
        names = set(text_of(keys_of(options.items.distinct()[0])).tolist())
        if names - {"duplicates"} or policy in ("combine", "use-any"):
            raise Declined("these options")
    return _parsed(text, _Dialect(_decoder(float, float), policy), scope)


@function("json-doc($url as xs:anyAtomicType?, $options := ())")
def _json_doc(scope: Scope, url: Sequences, options: Sequences | None = None) -> Sequences:
    """The rewrite of its calls has dealt with stored pages."""
    if len(url.items):
        raise Declined("a document that is not stored")
    return url


@library_function("pb:json-value")
def _json_value(scope: Scope, element: Sequences) -> Sequences:
    nodes: list[Any] = items_of(element.items, scope.run.forest, scope.run.deadline)
    texts = []
    for node in nodes:
        scope.run.deadline.check()
        texts.append(tree_json(node.content))
    return element.with_items(Strings(texts_from(texts)))


_EXACT = _Dialect(
    _decoder(
        lambda text: int(text) if len(text.removeprefix("-")) <= 18 else Decimal(text),
        lambda text: float(text) if "e" in text or "E" in text else Decimal(text),
    ),
    "use-last",
    decode_references,
)


@library_function("pb:exact-json", or_saxon=True)
def _exact_json(scope: Scope, value: Sequences) -> Sequences:
    strings = textual(value.items)
    is_filled = strings.measure(lambda texts: pc.match_substring_regex(texts, r"[^ \t\n\r]"))
    return _parsed(value.keep(is_filled), _EXACT, scope)


@library_function("pb:decode-references")
def _decode_references(scope: Scope, text: Sequences) -> Sequences:
    return text.with_items(
        Strings(texts_from(map(decode_references, textual(text.items).tolist())))
    )


@library_function("pb:json-ld-things")
def _things(scope: Scope, value: Sequences) -> Sequences:
    value = flattened(value)
    value = value.keep(mask_types(value.items, lambda part: part.type == MAP))
    if not len(maps := value.items):
        return value
    assert isinstance(maps, Containers)
    graphs, types = (
        find_entries(maps, Strings.repeated(key, len(maps))) for key in ("@graph", "@type")
    )
    themselves = singles(maps).keep(~graphs.any_of() | types.any_of())
    within = _things(scope, values_at(maps, graphs))
    return chain([themselves, within], len(maps)).collect(value.iterations, value.size)


@library_function("pb:note")
def _note(scope: Scope, node: Sequences, message: Sequences) -> Sequences:
    unnamed = Strings.repeated("a constructed page", 1)
    pages = text_of(url_of(scope, node).filled(unnamed)).tolist()
    for page, text in zip(pages, textual(message.required()).tolist(), strict=True):
        scope.run.trace.add(f"{NOTE}{page}: {text}", None, 1, perf_counter())
    return empties(scope.size)

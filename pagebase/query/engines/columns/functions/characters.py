"""Functions on the characters of a text: code points, normal forms and escapes for URIs."""

import re
import string
import unicodedata
from functools import partial
from typing import Any
from urllib.parse import quote

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import (
    Texts,
    buffers_of,
    offsets_of,
    texts_from,
    texts_from_buffers,
    to_numpy,
)
from pagebase.query.engines.columns.declined import Failed, NoKernel, check_size
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.operators.arithmetic import as_integers
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import textual
from pagebase.query.engines.columns.values.column import BOOLEAN, INTEGER, Column, Scalars, Strings
from pagebase.query.engines.columns.values.comparing import compare
from pagebase.query.engines.columns.values.containers import numbers_in
from pagebase.query.engines.columns.values.sequences import Sequences, pair_up

_PRINTABLE = string.punctuation + " "
_KEPT_IN_URIS = {
    "encode-for-uri": "",
    "iri-to-uri": "".join(each for each in _PRINTABLE if each not in '<>" {}|\\^`'),
    "escape-html-uri": _PRINTABLE,
}


@function("string-to-codepoints($text as xs:string?)")
def _to_code_points(scope: Scope, strings: Strings) -> Sequences:
    texts = strings.texts
    counts = to_numpy(pc.utf8_length(texts))
    check_size(int(counts.sum()))
    points = np.frombuffer(buffers_of(texts)[1].tobytes().decode().encode("utf-32-le"), "<u4")
    owners = np.repeat(np.arange(scope.size), counts)
    return Sequences(scope.size, owners, Scalars(points.astype(np.int64), INTEGER))


@function("codepoints-to-string($points as xs:anyAtomicType*)")
def _from_code_points(scope: Scope, value: Sequences) -> Column:
    points = numbers_in(as_integers(value))
    is_valid = np.isin(points, (9, 10, 13))
    for least, most in ((0x20, 0xD7FF), (0xE000, 0xFFFD), (0x10000, 0x10FFFF)):
        is_valid |= (points >= least) & (points <= most)
    if not is_valid.all():
        raise Failed("a character that XML forbids", "FOCH0001", iterations=value.any_of(~is_valid))
    widths = 1 + np.searchsorted((0x80, 0x800, 0x10000), points, "right")
    data = points.astype("<u4").tobytes().decode("utf-32-le").encode()
    return Strings(texts_from_buffers(offsets_of(widths).take(value.offsets), data))


@function("normalize-unicode($text as xs:string?, $form as xs:string := 'NFC')")
def _normalize(scope: Scope, strings: Strings, form: Any = "NFC") -> Column:
    if not re.fullmatch("NFK?[CD]", form := form.upper()):
        raise NoKernel("this normal form")

    def normalized(texts: Texts) -> Texts:
        is_wide = pc.invert(pc.string_is_ascii(texts))
        wide = pc.filter(texts, is_wide).to_pylist()
        changed = texts_from(map(partial(unicodedata.normalize, form), wide))
        return pc.replace_with_mask(texts, is_wide, changed)

    return strings.map(normalized)


def _escape(kept: str, scope: Scope, strings: Strings) -> Column:
    forms = [quote(bytes([byte]), safe=kept).encode() for byte in range(256)]
    table, widths = (
        np.array(forms, "S3").view(np.uint8).reshape(-1, 3),
        np.array(list(map(len, forms)), np.uint8),
    )

    def escaped(texts: Texts) -> Texts:
        offsets, data = buffers_of(texts)
        written = table.take(data, axis=0)
        return texts_from_buffers(offsets_of(widths.take(data)).take(offsets), written[written > 0])

    codes, distinct = strings.distinct()
    return Strings(escaped(distinct), codes)


for _name, _kept in _KEPT_IN_URIS.items():
    function(f"{_name}($text as xs:string?)")(partial(_escape, _kept))


def _texts(left: Sequences, right: Sequences) -> tuple[Any, Column, Column]:
    return pair_up(*(each.with_items(textual(each.items)) for each in (left, right)))


@function("compare($left as xs:anyAtomicType?, $right as xs:anyAtomicType?)")
def _compare(scope: Scope, left: Sequences, right: Sequences) -> Sequences:
    iterations, a, b = _texts(left, right)
    signs = compare("gt", a, b).astype(np.int64) - compare("lt", a, b)
    return Sequences(scope.size, iterations, Scalars(signs, INTEGER))


@function("codepoint-equal($left as xs:anyAtomicType?, $right as xs:anyAtomicType?)")
def _equal(scope: Scope, left: Sequences, right: Sequences) -> Sequences:
    iterations, a, b = _texts(left, right)
    return Sequences(scope.size, iterations, Scalars(compare("eq", a, b), BOOLEAN))

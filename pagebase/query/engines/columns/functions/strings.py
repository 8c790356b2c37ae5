"""Functions on strings."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pagebase import compute as pc
from pagebase.arrays import Ints, Mask, Texts, buffers_of, slices_of, texts_from, to_numpy
from pagebase.deadline import Deadline
from pagebase.query.engines.columns.declined import check_bytes
from pagebase.query.engines.columns.functions.registry import converted, function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import joined, or_empty_string, text_of, textual
from pagebase.query.engines.columns.values.characters import map_characters
from pagebase.query.engines.columns.values.column import Nodes, Strings
from pagebase.query.engines.columns.values.node_values import contain_text, text_lengths
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.thresholds import Threshold

_FURTHER_PARTS = ", $further as xs:anyAtomicType? := ()" * 62
_PAIR_BLOCK: Threshold = 256
_FAR = 2.0**40


@function("string($item)")
def _string(scope: Scope, value: Sequences) -> Strings:
    value = converted(value, "xs:anyAtomicType?", scope)
    return or_empty_string(value.with_items(text_of(value.items)))


@function(f"concat($first as xs:anyAtomicType?, $second as xs:anyAtomicType?{_FURTHER_PARTS})")
def _concat(scope: Scope, *parts: Sequences) -> Strings:
    return texts.concatenated([_string(scope, part) for part in parts], scope.size)


@function("string-join($values as xs:anyAtomicType*, $separator as xs:string := '')")
def _string_join(scope: Scope, value: Sequences, separator: str = "") -> Strings:
    return joined(value.with_items(text_of(value.items)), separator)


@function("normalize-space($text as xs:string?)")
def _normalize_space(scope: Scope, strings: Strings) -> Strings:
    return strings.map(texts.normalize_space)


@function("string-length($text)")
def _string_length(scope: Scope, value: Sequences) -> Ints:
    if not isinstance(nodes := value.optional().items, Nodes):
        return np.asarray(converted(value, "xs:string?", scope).measure(pc.utf8_length))
    lengths = np.zeros(scope.size, np.int64)
    lengths[value.iterations] = scope.run.forest.measure(
        nodes.ids, lambda group: text_lengths(group.segment, group.rows)
    )
    return lengths


def _change_case(
    in_ascii: Any, in_full: Callable[[str], str], _: Scope, strings: Strings
) -> Strings:
    def kernel(values: Texts) -> Texts:
        if texts.is_ascii(values):
            return in_ascii(values)
        return map_characters(values, in_full)

    return strings.map(kernel)


function("upper-case($text as xs:string?)")(partial(_change_case, pc.ascii_upper, str.upper))
# Saxon too goes letter by letter, so a sigma at the end of a word has no form of its own.
function("lower-case($text as xs:string?)")(partial(_change_case, pc.ascii_lower, str.lower))


def _pair_by_pair(
    method: Callable[[str, str], Any], left: Strings, right: Strings, deadline: Deadline
) -> Iterator[Any]:
    """For arguments that both vary. Python's strings, like XQuery's, are code points."""
    results = map(method, left.tolist(), right.tolist())

    def next_block() -> list[Any]:
        deadline.check()
        return list(islice(results, _PAIR_BLOCK))

    return chain.from_iterable(iter(next_block, []))


def _has_at_edge(scope: Scope, strings: Strings, parts: Strings, *, at_end: bool) -> Mask:
    if (part := parts.constant) is not None:
        kernel = pc.ends_with if at_end else pc.starts_with
        return strings.measure(lambda values: kernel(values, part))
    # As bytes, since a cut may split a character.
    offsets, data = buffers_of(strings.dictionary)
    starts, stops = strings.spread(offsets[:-1]), strings.spread(offsets[1:])
    lengths = np.minimum(texts.byte_lengths(wanted := parts.texts), stops - starts)
    starts = stops - lengths if at_end else starts
    return to_numpy(pc.equal(slices_of(data, starts, starts + lengths), wanted))


function("starts-with($text as xs:string?, $part as xs:string?)")(
    partial(_has_at_edge, at_end=False)
)
function("ends-with($text as xs:string?, $part as xs:string?)")(partial(_has_at_edge, at_end=True))


@function("contains($text, $part as xs:string?)")
def _contains(scope: Scope, value: Sequences, parts: Strings) -> Mask:
    nodes, part = value.optional().items, parts.constant
    if part and isinstance(nodes, Nodes) and len(nodes):
        return value.any_of(
            scope.run.forest.measure(
                nodes.ids, lambda group: contain_text(group.segment, group.rows, part)
            )
        )
    strings = converted(value, "xs:string?", scope)
    if part is not None:
        return np.asarray(strings.measure(lambda values: texts.contains(values, part)))
    found = _pair_by_pair(str.__contains__, strings, parts, scope.run.deadline)
    return np.fromiter(found, np.bool_, len(strings))


@function("contains-token($texts as xs:anyAtomicType*, $token as xs:string)")
def _contains_token(scope: Scope, value: Sequences, token: str) -> Mask:
    strings, token = textual(value.items), token.strip(" \t\n\r")
    if not token or not len(strings) or any(space in token for space in " \t\n\r"):
        return np.zeros(scope.size, np.bool_)

    def kernel(values: Texts) -> Mask:
        spaced = Strings(texts.normalize_space(values))
        return texts.contains(
            texts.concatenated([" ", spaced, " "], len(values)).texts, f" {token} "
        )

    return value.any_of(strings.measure(kernel))


def _beside(scope: Scope, strings: Strings, parts: Strings, *, after: bool) -> Strings:
    if (part := parts.constant) is not None:
        return strings.map(lambda values: texts.beside_first(values, part, after=after))

    check_bytes(strings.measure(texts.byte_lengths).sum())

    def one(text: str, part: str) -> str:
        place = text.find(part)
        return "" if place < 0 else text[place + len(part) :] if after else text[:place]

    return Strings(texts_from(_pair_by_pair(one, strings, parts, scope.run.deadline)))


function("substring-before($text as xs:string?, $part as xs:string?)")(
    partial(_beside, after=False)
)
function("substring-after($text as xs:string?, $part as xs:string?)")(partial(_beside, after=True))


def rounded(doubles: NDArray[np.float64]) -> NDArray[np.float64]:
    """As `fn:round`: halves go up, and the sign of a zero is kept."""
    with np.errstate(invalid="ignore"):
        floors = np.floor(doubles)
        result: NDArray[np.float64] = np.copysign(floors + (doubles - floors >= 0.5), doubles)
    return result


def index_range(
    starts: NDArray[np.float64], lengths: NDArray[np.float64] | None
) -> tuple[Ints, Ints]:
    """The bounds, from zero, that `substring` and `subsequence` mean by a start and a length."""
    firsts = rounded(starts) - 1
    with np.errstate(invalid="ignore"):
        stops = np.full(len(firsts), np.inf) if lengths is None else firsts + rounded(lengths)
    is_void = np.isnan(firsts) | np.isnan(stops)
    firsts, stops = (np.where(is_void, 0, np.clip(each, 0, _FAR)) for each in (firsts, stops))
    return firsts.astype(np.int64), stops.astype(np.int64)


@function("substring($text as xs:string?, $start as xs:double, $length as xs:double := ())")
def _substring(scope: Scope, strings: Strings, starts: Any, lengths: Any = None) -> Strings:
    if (starts == starts[0]).all() and (lengths is None or (lengths == lengths[0]).all()):
        first, stop = index_range(starts[:1], None if lengths is None else lengths[:1])
        return strings.map(lambda values: texts.substrings(values, first, stop))
    return Strings(texts.substrings(strings.texts, *index_range(starts, lengths)))


@function("translate($text as xs:string?, $old as xs:string, $new as xs:string)")
def _translate(scope: Scope, strings: Strings, old: str, new: str) -> Strings:
    table = {old[i]: new[i : i + 1] for i in reversed(range(len(old)))}
    return strings.map(lambda values: map_characters(values, lambda each: table.get(each, each)))

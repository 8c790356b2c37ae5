"""Functions with regular expressions, on RE2, whose time is linear in the text."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from pagebase import compute as pc
from pagebase.arrays import (
    Ints,
    Mask,
    Texts,
    buffers_of,
    expand_ranges,
    offsets_of,
    slices_of,
    texts_from_buffers,
    to_numpy,
)
from pagebase.query.engines.columns.declined import NoKernel, check_size
from pagebase.query.engines.columns.functions.regex_syntax import Regex, translate
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.characters import find_characters
from pagebase.query.engines.columns.values.column import Strings
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.thresholds import Threshold

SEPARATOR = "\x01"  # in no XML text
_REPLACEMENT_PART = re.compile(r"\\[\\$]|\$[0-9](?![0-9])|[^\\$]+")
# RE2 pairs these old forms with Cyrillic letters when it ignores case, and Saxon does not.
_OLD_CYRILLIC = "\u1c80\u1c81\u1c82\u1c83\u1c84\u1c85\u1c86"
_FEWEST_BYTES_TO_SCAN: Threshold = 20_000
_FEWEST_TO_ENCODE: Threshold = 1000
_BYTES_OF_A_LABEL = 64


def on_re2(kernel: Callable[..., Any], values: Texts, regex: Regex, *arguments: str) -> Any:
    try:
        if regex.may_match_last_line and pc.any(pc.ends_with(values, "\n")).as_py():
            raise NoKernel("the start of a line after the last line break")
        if texts.is_ascii(values):
            return kernel(values, regex.ascii_pattern, *arguments)
        if regex.ignores_case and r"\x{4" in regex.pattern:
            if texts.characters_among(values, _OLD_CYRILLIC):
                raise NoKernel("letters with unusual case variants")
        return kernel(values, regex.pattern, *arguments)
    except pa.ArrowInvalid:
        raise NoKernel("a regular expression that is too large") from None


def consuming(pattern: str, flags: str) -> Regex:
    regex = translate(pattern, flags)
    if regex.can_be_empty:
        raise NoKernel("a regular expression that may match no character")
    return regex


@function("matches($text as xs:string?, $pattern as xs:string, $flags as xs:string := '')")
def matches(scope: Scope, strings: Strings, pattern: str, flags: str = "") -> Mask:
    regex = translate(pattern, flags)
    return strings.measure(lambda values: on_re2(pc.match_substring_regex, values, regex))


def _without_repeats(strings: Strings) -> Strings:
    """Short texts, such as those of links, recur; and to hash one costs less than to match it."""
    used = strings.compact()
    count = len(used.dictionary)
    if count < _FEWEST_TO_ENCODE or used.dictionary.nbytes > count * _BYTES_OF_A_LABEL:
        return used
    codes, distinct = used.distinct()
    return Strings(distinct, codes)


def _scan(values: Texts, regex: Regex) -> tuple[Ints, Ints] | None:
    """The bounds of all matches in the texts' bytes, where array operations can find them."""
    offsets, data = buffers_of(values)
    if len(data) < _FEWEST_BYTES_TO_SCAN:
        return None
    if regex.is_one_class:
        return find_characters(
            values,
            lambda each: to_numpy(on_re2(pc.match_substring_regex, each, regex)),
            as_runs=regex.pattern.rstrip(")").endswith("+"),
        )
    needle = (regex.literal or "").encode()
    if not needle or any(needle.endswith(needle[:length]) for length in range(1, len(needle))):
        return None
    starts = texts.occurrences(data, needle)
    starts = starts[starts + len(needle) <= offsets.take(offsets.searchsorted(starts, "right"))]
    return starts, starts + len(needle)


@function(
    "replace($text as xs:string?, $pattern as xs:string,"
    " $new as xs:string, $flags as xs:string := '')"
)
def _replace(scope: Scope, strings: Strings, pattern: str, new: str, flags: str = "") -> Strings:
    regex = consuming(pattern, flags)
    parts = [new] if "q" in flags else _REPLACEMENT_PART.findall(new)
    if "".join(parts) != new:
        raise NoKernel("this replacement")
    template = parts if "q" in flags else [_read(part, regex) for part in parts]
    return _without_repeats(strings).map(lambda values: _replaced(values, regex, template))


def _read(part: str, regex: Regex) -> str | int:
    """Text, or the number of a group."""
    if not part.startswith("$"):
        return part.removeprefix("\\")
    if int(part[1]) in regex.repeated_groups:
        raise NoKernel("this reference to a group")
    return int(part[1]) if int(part[1]) <= regex.groups else ""


def _replaced(values: Texts, regex: Regex, template: Sequence[str | int]) -> Texts:
    if (found := _scan(values, regex)) is None:
        parts = (f"\\{it}" if isinstance(it, int) else it.replace("\\", "\\\\") for it in template)
        return on_re2(pc.replace_substring_regex, values, regex, "".join(parts))
    if not any(isinstance(it, int) or it for it in template):
        return texts.spliced(values, *found)
    data = buffers_of(values)[1]
    pieces = [it if isinstance(it, str) else Strings(slices_of(data, *found)) for it in template]
    if len(template) == 1 and isinstance(new := template[0], str) and len(new.encode()) == 1:
        # The first byte of each match becomes the replacement, and few matches have more.
        (starts, stops), data = found, data.copy()
        data[starts] = ord(new)
        longer = np.flatnonzero(stops - starts > 1)
        marked = texts_from_buffers(buffers_of(values)[0], data)
        return texts.spliced(marked, starts.take(longer) + 1, stops.take(longer))
    return texts.spliced(values, *found, texts.concatenated(pieces, len(found[0])).texts)


@function("tokenize($text as xs:string?, $pattern as xs:string := (), $flags as xs:string := '')")
def _tokenize(
    scope: Scope, strings: Strings, pattern: str | None = None, flags: str = ""
) -> Sequences:
    if pattern is None:
        strings, pattern = strings.map(texts.normalize_space), " "
    regex = consuming(pattern, flags)
    strings = strings.compact() if regex.literal else _without_repeats(strings)
    counts, tokens = _tokens(strings.dictionary, regex)
    if strings.codes is None:
        check_size(len(tokens))
        return Sequences(scope.size, np.repeat(np.arange(scope.size), counts), Strings(tokens))
    firsts = strings.spread(offsets_of(counts)[:-1])
    check_size((counts := strings.spread(counts)).sum())
    iterations, codes = expand_ranges(firsts, counts)
    return Sequences(scope.size, iterations, Strings(tokens, codes))


def _tokens(values: Texts, regex: Regex) -> tuple[Ints, Texts]:
    """How many each text has, and all of them."""
    if (found := _scan(values, regex)) is None:
        if regex.literal is None:
            values = on_re2(pc.replace_substring_regex, values, regex, SEPARATOR)
        return texts.split(values, regex.literal or SEPARATOR)
    (offsets, data), (starts, stops) = buffers_of(values), found
    before = starts.searchsorted(offsets)
    is_filled = np.diff(offsets) > 0
    firsts = np.insert(stops, before[:-1][is_filled], offsets[:-1][is_filled])
    ends = np.insert(starts, before[1:][is_filled], offsets[1:][is_filled])
    return np.diff(before) + is_filled, slices_of(data, firsts, ends)

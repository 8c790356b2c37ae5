"""Functions with regular expressions, on RE2, whose time is linear in the text."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from pagebase import compute as pc
from pagebase.arrays import Mask, Texts, expand_ranges, offsets_of
from pagebase.query.engines.columns.declined import NoKernel, check_size
from pagebase.query.engines.columns.evaluator import truth_of
from pagebase.query.engines.columns.functions.regex_syntax import Regex, translate
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.operators.batches import in_saxon
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.column import Strings
from pagebase.query.engines.columns.values.sequences import Sequences, singles
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import FN, Name

SEPARATOR = "\x01"  # in no XML text
_REPLACEMENT_PART = re.compile(r"\\[\\$]|\$[0-9](?![0-9])|[^\\$]+")
# Saxon pairs these with common letters when it ignores case, and RE2 pairs others.
_ODD_LETTERS = "\u0130\u0131\u017f\u212a\u212b\u1c80\u1c81\u1c82\u1c83\u1c84\u1c85\u1c86"
_ODDLY_CASED = f"[{_ODD_LETTERS}]"


def on_re2(kernel: Callable[..., Any], values: Texts, regex: Regex, *arguments: str) -> Any:
    try:
        if regex.may_match_last_line and pc.any(pc.ends_with(values, "\n")).as_py():
            raise NoKernel("the start of a line after the last line break")
        if texts.is_ascii(values):
            return kernel(values, regex.ascii_pattern, *arguments)
        if regex.ignores_case and texts.characters_among(values, _ODD_LETTERS):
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

    def test(own: Strings) -> Mask:
        return own.measure(lambda values: on_re2(pc.match_substring_regex, values, regex))

    try:
        return test(strings)
    except NoKernel:
        # One Turkish word in one page need not send all the pages to Saxon.
        is_odd = strings.measure(lambda values: pc.match_substring_regex(values, _ODDLY_CASED))
        plain, odd = np.flatnonzero(~is_odd), np.flatnonzero(is_odd)
        if not (len(plain) and len(odd)):
            raise
    found = np.empty(len(strings), np.bool_)
    found[plain] = test(strings.take(plain))
    constants = (tree.Literal("string", pattern), tree.Literal("string", flags))
    answers = in_saxon(
        lambda text: tree.Call(Name(FN, "matches"), (text, *constants)),
        [singles(strings.take(odd))],
        scope,
    )
    found[odd] = truth_of(answers)
    return found


@function(
    "replace($text as xs:string?, $pattern as xs:string,"
    " $new as xs:string, $flags as xs:string := '')"
)
def _replace(scope: Scope, strings: Strings, pattern: str, new: str, flags: str = "") -> Strings:
    regex = consuming(pattern, flags)
    parts = [new] if "q" in flags else _REPLACEMENT_PART.findall(new)
    if "".join(parts) != new:
        raise NoKernel("this replacement")
    rewrite = "".join(
        part.replace("\\", "\\\\") if "q" in flags else _rewritten(part, regex) for part in parts
    )
    return strings.map(lambda values: on_re2(pc.replace_substring_regex, values, regex, rewrite))


def _rewritten(part: str, regex: Regex) -> str:
    if not part.startswith("$"):
        return "$" if part == "\\$" else part
    if int(part[1]) in regex.repeated_groups:
        raise NoKernel("this reference to a group")
    return f"\\{part[1]}" if int(part[1]) <= regex.groups else ""


@function("tokenize($text as xs:string?, $pattern as xs:string := (), $flags as xs:string := '')")
def _tokenize(
    scope: Scope, strings: Strings, pattern: str | None = None, flags: str = ""
) -> Sequences:
    if pattern is None:
        strings, pattern = strings.map(texts.normalize_space), " "
    regex = consuming(pattern, flags)
    if regex.literal is None:
        strings = strings.map(
            lambda values: on_re2(pc.replace_substring_regex, values, regex, SEPARATOR)
        )
    strings = strings.compact()
    counts, tokens = texts.split(strings.dictionary, regex.literal or SEPARATOR)
    firsts = strings.spread(offsets_of(counts)[:-1])
    check_size((counts := strings.spread(counts)).sum())
    iterations, codes = expand_ranges(firsts, counts)
    return Sequences(scope.size, iterations, Strings(tokens, codes))

"""fn:analyze-string."""

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Texts, buffers_of, offsets_of, slices_of, to_numpy
from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.functions.regex import SEPARATOR, consuming, on_re2
from pagebase.query.engines.columns.functions.regex_syntax import Regex
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.column import Strings
from pagebase.query.engines.columns.values.constructed import Constructed, Construction, escaped
from pagebase.query.language.syntax.names import FN

_NAME = "analyze-string-result"


@function("analyze-string($text as xs:string?, $pattern as xs:string, $flags as xs:string := '')")
def _analyze_string(scope: Scope, strings: Strings, pattern: str, flags: str = "") -> Constructed:
    regex = consuming(pattern, flags)
    if regex.repeated_groups or (regex.groups and regex.has_inner_anchor):
        raise NoKernel("the groups of this regular expression")
    xml = strings.map(lambda values: _results(values, regex)).texts
    names, uris = (Strings.repeated(each, len(strings)) for each in (_NAME, FN))
    return Constructed(Construction(xml, names, uris=uris))


def _results(values: Texts, regex: Regex) -> Texts:
    marked = on_re2(pc.replace_substring_regex, values, regex, rf"{SEPARATOR}\0{SEPARATOR}")
    counts, tokens = texts.split(marked, SEPARATOR)
    bounds = offsets_of(counts)
    is_match = (np.arange(len(tokens)) - np.repeat(bounds[:-1], counts)) % 2 == 1
    matches = np.flatnonzero(is_match)
    others = np.flatnonzero(~is_match & (texts.byte_lengths(tokens) > 0))
    written = [
        Strings.repeated("", 1),
        _element("match", _with_groups(Strings(tokens, matches).texts, regex)),
        _element("non-match", [escaped(Strings(tokens, others), texts.TEXT_ESCAPES)]),
    ]
    places = np.zeros(len(tokens), np.int64)
    places[np.append(matches, others)] = np.arange(1, 1 + len(matches) + len(others))
    inside = Strings(texts.join_runs(Strings.join(written).take(places).texts, bounds))
    xml = texts.concatenated([f'<{_NAME} xmlns="{FN}">', inside, f"</{_NAME}>"], len(values)).texts
    for name in ["group"] * bool(regex.groups) + [_NAME] * (not counts.all()):
        xml = pc.replace_substring(xml, f'"></{name}>', '"/>')
    return xml


def _element(name: str, content: list[Strings]) -> Strings:
    return texts.concatenated([f"<{name}>", *content, f"</{name}>"], len(content[0]))


def _with_groups(matches: Texts, regex: Regex) -> list[Strings]:
    """The text of each match, cut wherever a group starts or ends, with the tags between."""
    offsets, data = buffers_of(matches)
    parts, reached = [], offsets[:-1]
    if regex.groups and len(matches):
        spans = on_re2(pc.extract_regex_span, matches, regex.for_groups())
        for number in regex.brackets:
            span = spans.field(abs(number) - 1)
            takes_part = to_numpy(pc.is_valid(span))
            starts, lengths = to_numpy(pc.list_flatten(span)).reshape(-1, 2).T
            stops = reached.copy()
            stops[takes_part] = offsets[:-1][takes_part] + starts + lengths * (number < 0)
            tag = f'<group nr="{number}">' if number > 0 else "</group>"
            parts.append(escaped(Strings(slices_of(data, reached, stops)), texts.TEXT_ESCAPES))
            parts.append(texts.either(takes_part, tag, ""))
            reached = stops
    return [*parts, escaped(Strings(slices_of(data, reached, offsets[1:])), texts.TEXT_ESCAPES)]

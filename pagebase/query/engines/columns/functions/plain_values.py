"""pb:number and pb:date, for the texts that their definitions' patterns call plain."""

from collections.abc import Callable, Mapping

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Mask
from pagebase.query.engines.columns.declined import Declined, NoKernel
from pagebase.query.engines.columns.evaluator import evaluate
from pagebase.query.engines.columns.functions.regex import matches
from pagebase.query.engines.columns.functions.registry import converted, library_function
from pagebase.query.engines.columns.functions.shortcuts import completed_by_saxon
from pagebase.query.engines.columns.navigation.steps import take_step
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import (
    DECIMAL,
    DOUBLE,
    TEXTUAL,
    Column,
    Nodes,
    Strings,
    parts_of,
    types_of,
)
from pagebase.query.engines.columns.values.sequences import Sequences, chain, empties
from pagebase.query.language import library
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import PB, Name
from pagebase.store.index.nodes import Kind

_ENCLOSING = tree.Step("ancestor-or-self", tree.NameTest(None, None))
_LANG = tree.Step("attribute", tree.NameTest(None, "lang"))
_DATETIME = tree.Step("attribute", tree.NameTest("", "datetime"))
_JSON_AROUND = tree.Step("ancestor", tree.NameTest("", "json"))
_KIND = tree.Step("attribute", tree.NameTest("", "kind"))
_NODE = Name("#", "node")


def _number(ignored: str) -> Callable[[Strings], Column]:
    def read(strings: Strings) -> Column:
        digits = strings.map(lambda values: pc.replace_substring_regex(values, ignored, ""))
        return casts.cast(digits.map(lambda it: pc.replace_substring(it, ",", ".")), DECIMAL)

    return read


def _date(strings: Strings) -> Column:
    trimmed = strings.map(pc.ascii_trim_whitespace)
    return trimmed.map(lambda values: pc.utf8_slice_codeunits(values, 0, 10)).typed("date")


# For each function: its patterns, and how to read a text that matches one.
_PLAIN: Mapping[str, Mapping[str, Callable[[Strings], Column]]] = {
    "number": {"plain-number": _number("[^0-9.-]"), "plain-comma-number": _number("[^0-9,-]")},
    "date": {"plain-date": _date},
}


def _of_nodes(local: str, nodes: Sequences, scope: Scope) -> Sequences:
    inner = scope.nested(np.arange(scope.size))
    inner.bindings[_NODE] = nodes
    return evaluate(tree.Call(Name(PB, local, "pb"), (tree.Variable(_NODE),)), inner)


@library_function("pb:language")
def _language(scope: Scope, node: Sequences) -> Sequences:
    forest = scope.run.forest
    node = node.keep(forest.kinds(forest.ids_of(node.items)) != Kind.ATTRIBUTE)
    tags = take_step(take_step(node, _ENCLOSING, scope), _LANG, scope)
    nearest = converted(tags.window(tags.counts - 1, tags.counts), "xs:anyAtomicType?", scope)
    return nearest.with_items(text_of(nearest.items)) if len(nearest.items) else empties(scope.size)


def _stamp_or_text(node: Sequences, text: Sequences, scope: Scope) -> Sequences:
    """The `datetime` attribute, where it is plain and the text shows no year."""
    attributes = take_step(node, _DATETIME, scope)
    if not len(attributes.items):
        return text
    lacks_year = text.any_of(~matches(scope, text_of(text.items), "[0-9]{4}"))
    stamps = text_of(converted(attributes, "xs:anyAtomicType?", scope).items)
    is_plain = matches(scope, stamps, library.constant("date", "plain-date"))
    counts = is_plain & lacks_year.take(attributes.iterations)
    return chain([attributes.with_items(stamps).keep(counts), text], scope.size).window(0, 1)


def _are_json_numbers(node: Sequences, text: Sequences, scope: Scope) -> Mask:
    """pb:is-json-number, for each of the texts."""
    in_json = take_step(node, _JSON_AROUND, scope).any_of().take(text.iterations)
    if not in_json.any():
        return np.asarray(in_json)
    marks = take_step(take_step(node, _ENCLOSING, scope), _KIND, scope)
    is_string = np.zeros(scope.size, np.bool_)
    if len(marks.items):
        kinds = text_of(converted(marks, "xs:anyAtomicType*", scope).items)
        is_string = marks.any_of(matches(scope, kinds, "^string$"))
    is_number = matches(scope, text_of(text.items), library.constant("number", "json-number"))
    return np.asarray(in_json & is_number & ~is_string.take(text.iterations))


def _parsed(local: str, scope: Scope, value: Sequences, locale: Sequences | None) -> Sequences:
    if not len(value.optional().items):
        return value
    forest = scope.run.forest
    value = value.with_items(forest.indexed(value.items))
    are_nodes = isinstance(value.items, Nodes)
    if are_nodes:
        text = _of_nodes("text", value, scope).keep(value.any_of())
        if local == "date":
            text = _stamp_or_text(value, text, scope)
    elif types_of(value.items) <= TEXTUAL:
        text = value.with_items(text_of(value.items))
    elif any(isinstance(forest.indexed(part), Nodes) for part in parts_of(value.items)):
        raise Declined(f"pb:{local} of both nodes and other values")
    else:
        raise NoKernel(f"pb:{local} of a value that is not text")

    known, rest = [], text
    for pattern, read in _PLAIN[local].items() if locale is None else ():
        is_plain = matches(scope, text_of(rest.items), library.constant(local, pattern))
        if is_plain.any():
            plain = rest.keep(is_plain)
            known.append(plain.with_items(read(text_of(plain.items))))
        if is_plain.all():
            return chain(known, scope.size)
        rest = rest.keep(~is_plain)

    if local == "number" and are_nodes:
        is_json = _are_json_numbers(value, rest, scope)
        has_exponent = matches(scope, text_of(rest.items), "[eE]") if is_json.any() else is_json
        for mask, type in ((is_json & ~has_exponent, DECIMAL), (is_json & has_exponent, DOUBLE)):
            if mask.any():
                numbers = rest.keep(mask)
                known.append(numbers.with_items(casts.cast(text_of(numbers.items), type)))
        if known and is_json.all():
            return chain(known, scope.size)
        rest = rest.keep(~is_json)

    nothing = empties(scope.size)
    nodes = value.keep(rest.any_of().take(value.iterations))
    arguments = [rest, nothing if locale is None else locale]
    for fact in ("language", "fetched") if local == "date" else ("language",):
        arguments.append(_of_nodes(fact, nodes, scope) if are_nodes else nothing)
    return completed_by_saxon(f"{local}-in", arguments, known, scope)


@library_function("pb:number", or_saxon=True)
def _read_number(scope: Scope, value: Sequences, locale: Sequences | None = None) -> Sequences:
    return _parsed("number", scope, value, locale)


@library_function("pb:date", or_saxon=True)
def _read_date(scope: Scope, value: Sequences, format: Sequences | None = None) -> Sequences:
    return _parsed("date", scope, value, format)

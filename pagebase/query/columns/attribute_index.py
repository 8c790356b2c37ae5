"""Answers a predicate on one attribute's value from the index of values.

`[@id = 'x']` is a binary search among a segment's distinct ids, and `[contains(@href, 'x')]` runs
once for each distinct href. The index then lists the attributes that have the values that passed.
"""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np

from pagebase.query.columns.atoms import atomize, text_of
from pagebase.query.columns.column import TEXTUAL, UNTYPED, Strings, types_of
from pagebase.query.columns.declined import Failed
from pagebase.query.columns.evaluator import evaluate, holds
from pagebase.query.columns.matching import match
from pagebase.query.columns.plan.nodes import FOCUS, call, facts, is_call
from pagebase.query.columns.scope import Scope
from pagebase.query.columns.sequences import empties, singles
from pagebase.query.syntax import tree
from pagebase.query.syntax.names import Name
from pagebase.store.arrays import NO_INTS, Ints, expand_ranges
from pagebase.store.nodes import Kind
from pagebase.store.segment import Segment

_MOST_SEARCHES = 16
"""For more values than this, one pass over the distinct values is quicker."""

_VALUE = tree.Variable(Name("index", "value"))
_HAS_VALUE = call("exists", _VALUE)
_TAKE_TEXT = (
    *("concat", "contains", "contains-token", "data", "ends-with", "lower-case", "matches"),
    *("normalize-space", "number", "replace", "starts-with", "string", "string-length"),
    *("substring", "substring-after", "substring-before", "tokenize", "translate", "upper-case"),
    *("exists", "empty"),
)
_AFTER_ALL = b"\xff"  # in no UTF-8 text


@dataclass
class ValueTest:
    attribute: str
    condition: tree.Expr
    """The predicate, with a variable for the attribute's value."""
    scope: Scope
    bounds: list[tuple[bytes, bytes]] | None
    """The values that pass as sorted ranges, if they are known without a look at them."""

    def postings(self, segment: Segment, most_values: float) -> tuple[Ints, Ints] | None:
        """Ranges of `valued_rows`, as starts and counts; None if there is too much to test."""
        codes = match(segment, (Kind.ATTRIBUTE, "", self.attribute)).codes
        if not codes:
            return NO_INTS, NO_INTS
        first, stop = segment.column("value_starts")[codes[0] : codes[0] + 2].tolist()
        starts = segment.column("valued_starts")
        if self.bounds is not None:
            text = segment.value_bytes
            places = [bisect_left(range(stop), b, first, key=text) for r in self.bounds for b in r]
            edges = starts.take(places)
            return edges[::2], edges[1::2] - edges[::2]
        if stop - first > most_values:
            return None
        values = self.scope.nested(np.zeros(stop - first, np.int64))
        values.bindings[_VALUE.name] = singles(Strings(segment.values[first:stop], None, UNTYPED))
        try:
            passing = np.flatnonzero(holds(self.condition, values)) + first
        except Failed:
            return None  # The value may belong to an element that the step never reaches.
        return starts.take(passing), starts.take(passing + 1) - starts.take(passing)


def attributes_in(segment: Segment, starts: Ints, counts: Ints) -> Ints:
    postings = segment.column("valued_rows")
    if len(starts) == 1:
        return postings[starts[0] : starts[0] + counts[0]]
    return postings.take(expand_ranges(starts, counts)[1])


def value_test(predicate: tree.Expr, fixed: Scope) -> ValueTest | None:
    """The predicate as a test of one attribute's value, if no element without it can pass."""
    attributes: set[str] = set()
    condition = _over_value(predicate, attributes, is_condition=True)
    if len(attributes) != 1 or FOCUS in facts(condition).free:
        return None
    try:
        if (bounds := _bounds(condition, fixed)) is None:
            absent = fixed.nested(np.zeros(1, np.int64))
            absent.bindings[_VALUE.name] = empties(1)
            if holds(condition, absent)[0]:
                return None
    except Failed:
        return None
    return ValueTest(attributes.pop(), condition, fixed, bounds)


def _over_value(node: Any, attributes: set[str], *, is_condition: bool = False) -> Any:
    """Called only where nothing but an attribute's value, or its presence, can matter."""
    match node:
        case tree.Step("attribute", tree.NameTest("", str(local)), ()):
            attributes.add(local)
            return _HAS_VALUE if is_condition else _VALUE
        case tree.Logical():
            is_condition = True
        case tree.Call() if is_call(node, "not", "boolean"):
            is_condition = True
        case tree.GeneralComparison() | tree.ValueComparison() | tree.Arithmetic():
            is_condition = False
        case tree.Call() if is_call(node, *_TAKE_TEXT):
            is_condition = False
        case _:
            return node
    return tree.map_children(
        node, lambda child: _over_value(child, attributes, is_condition=is_condition)
    )


def _bounds(condition: tree.Expr, fixed: Scope) -> list[tuple[bytes, bytes]] | None:
    match condition:
        case tree.GeneralComparison("=", left, right) if left is _VALUE or right is _VALUE:
            wanted = _texts(right if left is _VALUE else left, fixed)
            return None if wanted is None else [(text, text + b"\0") for text in sorted({*wanted})]
        case tree.Call(_, (value, start)) if is_call(condition, "starts-with") and value is _VALUE:
            wanted = _texts(start, fixed)
            if wanted and len(wanted) == 1 and wanted[0]:
                return [(wanted[0], wanted[0] + _AFTER_ALL)]
    return [(b"", _AFTER_ALL)] if condition == _HAS_VALUE else None


def _texts(expr: tree.Expr, fixed: Scope) -> list[bytes] | None:
    if isinstance(expr, tree.Literal) and expr.type == "string":
        return [expr.text.encode()]
    if _VALUE.name in facts(expr).free:
        return None
    atoms = atomize(evaluate(expr, fixed), fixed.run.forest).items
    if not 0 < len(atoms) <= _MOST_SEARCHES or not types_of(atoms) <= TEXTUAL:
        return None
    return [text.encode() for text in text_of(atoms).tolist()]

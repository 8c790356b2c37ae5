"""Answers a predicate on one attribute's value from the index of values.

`[starts-with(@href, 'http')]` runs once for each distinct href in a segment. The index then lists
the elements that have the values that passed, so no other element is ever looked at.
"""

from typing import Any, NamedTuple

import numpy as np

from pagebase.query.columns.column import UNTYPED, Strings
from pagebase.query.columns.declined import Failed
from pagebase.query.columns.evaluator import holds
from pagebase.query.columns.matching import Match, match
from pagebase.query.columns.plan.nodes import FOCUS, call, facts, is_call
from pagebase.query.columns.scope import Scope
from pagebase.query.columns.sequences import empties, singles
from pagebase.query.syntax import tree
from pagebase.query.syntax.names import Name
from pagebase.store.arrays import Ints, expand_ranges
from pagebase.store.nodes import Kind
from pagebase.store.segment import Segment

_VALUE = Name("index", "value")
_TAKE_TEXT = (
    *("concat", "contains", "contains-token", "data", "ends-with", "lower-case", "matches"),
    *("normalize-space", "number", "replace", "starts-with", "string", "string-length"),
    *("substring", "substring-after", "substring-before", "tokenize", "translate", "upper-case"),
    *("exists", "empty"),
)
_FEWEST_CANDIDATES = 200


class ValueTest(NamedTuple):
    attribute: str
    condition: tree.Expr
    """The predicate, with a variable for the attribute's value."""
    scope: Scope


def value_test(predicate: tree.Expr, fixed: Scope) -> ValueTest | None:
    """The predicate as a test of one attribute's value, if no element without it can pass."""
    attributes: set[str] = set()
    condition = _over_value(predicate, attributes, is_condition=True)
    if len(attributes) != 1 or FOCUS in facts(condition).free:
        return None
    absent = fixed.nested(np.zeros(1, np.int64))
    absent.bindings[_VALUE] = empties(1)
    try:
        if holds(condition, absent)[0]:
            return None
    except Failed:
        return None
    return ValueTest(attributes.pop(), condition, fixed)


def _over_value(node: Any, attributes: set[str], *, is_condition: bool = False) -> Any:
    """Called only where nothing but an attribute's value, or its presence, can matter."""
    match node:
        case tree.Step("attribute", tree.NameTest("", str(local)), ()):
            attributes.add(local)
            return call("exists", tree.Variable(_VALUE)) if is_condition else tree.Variable(_VALUE)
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


def narrow(segment: Segment, contexts: Ints, elements: Match, test: ValueTest) -> Match | None:
    """The elements that pass, or None if testing those below the contexts is less work."""
    listed = segment.row_count // 3 if elements.rows is None else len(elements.rows)
    candidates = listed * min(1, (segment.ends(contexts) - contexts).sum() / segment.row_count)
    codes = np.flatnonzero(match(segment, (Kind.ATTRIBUTE, "", test.attribute)).by_code)
    if not len(codes):
        return elements.narrowed(np.empty(0, np.int32))
    first, stop = segment.column("value_starts")[codes[0] : codes[0] + 2].tolist()
    if candidates < _FEWEST_CANDIDATES or stop - first > 4 * candidates:
        return None
    values = test.scope.nested(np.zeros(stop - first, np.int64))
    values.bindings[_VALUE] = singles(Strings(segment.values[first:stop], None, UNTYPED))
    try:
        passing = np.flatnonzero(holds(test.condition, values)) + first
    except Failed:
        return None  # The value may belong to an element that the step never reaches.
    starts = segment.column("valued_starts")
    counts = starts[passing + 1] - starts[passing]
    if counts.sum() > 3 * candidates:
        return None
    postings = segment.column("valued_rows")
    if len(passing) and passing[-1] - passing[0] == len(passing) - 1:
        attributes = postings[starts[passing[0]] : starts[passing[-1] + 1]]
    else:
        attributes = postings.take(expand_ranges(starts[passing], counts)[1])
    owners = segment.parents(attributes)
    owners = owners[elements.as_child.take(segment.name_codes(owners))]
    return elements.narrowed(owners if len(passing) == 1 else np.sort(owners))

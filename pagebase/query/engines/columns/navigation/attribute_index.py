"""Answers a predicate on one attribute's value from the index of values.

`[@id = 'x']` is a binary search among a segment's distinct ids, and `[contains(@href, 'x')]` runs
once for each distinct href. The index then lists the attributes that have the values that passed.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import NO_INTS, Ints, Mask, expand_ranges
from pagebase.query.engines.columns.declined import Failed
from pagebase.query.engines.columns.evaluator import Constant, evaluate_atoms, holds
from pagebase.query.engines.columns.navigation.axes import find_attribute
from pagebase.query.engines.columns.plan.nodes import call, is_call
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import (
    AS_WRITTEN,
    STRING,
    UNTYPED,
    Strings,
    types_of,
)
from pagebase.query.engines.columns.values.matching import match
from pagebase.query.engines.columns.values.node_values import value_buffers, values_between
from pagebase.query.engines.columns.values.sequences import empties, singles
from pagebase.query.language.analysis.variables import CONTEXT_ITEM, FOCUS, free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name
from pagebase.store.index.nodes import Kind
from pagebase.store.index.segment import Segment
from pagebase.thresholds import Threshold

_MOST_SEARCHES: Threshold = 16
"""For more values than this, one pass over the distinct values is quicker."""

_MOST_VALUES_PER_NODE: Threshold = 6
_FEWEST_ROWS_TO_SORT: Threshold = 48
"""Listing one attribute in this many rows, and sorting, costs as much as a scan of them."""

_VALUE = tree.Variable(Name("index", "value"))
_HAS_VALUE = call("exists", _VALUE)
_TAKE_TEXT = (
    *("concat", "contains", "contains-token", "data", "ends-with", "lower-case", "matches"),
    *("normalize-space", "number", "replace", "starts-with", "string", "string-length"),
    *("substring", "substring-after", "substring-before", "tokenize", "translate", "upper-case"),
    *("exists", "empty"),
)
_PLAIN_NODES = (tree.Step, tree.NameTest, tree.KindTest, tree.Literal, tree.Sequence, tree.Binary)
_AFTER_ALL = b"\xff"  # in no UTF-8 text

_Bounds = list[tuple[bytes, bytes]]


class PassingValues(NamedTuple):
    """The values of one attribute that pass, in one segment, as sorted ranges of value codes."""

    segment: Segment
    name_code: int
    firsts: Ints
    stops: Ints

    @property
    def attribute_count(self) -> int:
        if not len(self.firsts):
            return 0
        starts = self.segment.column("valued_starts")
        if len(self.firsts) == 1:
            return int(starts[self.stops[0]] - starts[self.firsts[0]])
        return int((starts.take(self.stops) - starts.take(self.firsts)).sum())

    def attributes(self) -> Ints:
        """The rows of all attributes that have these values, in any order."""
        segment, starts = self.segment, self.segment.column("valued_starts")
        if self.attribute_count * _FEWEST_ROWS_TO_SORT > segment.row_count and (
            len(self.firsts) > 1 or self.stops[0] - self.firsts[0] > 1
        ):
            # A scan gives them in order, which saves more than it costs.
            rows = np.flatnonzero(segment.column("name") == self.name_code)
            return rows if self._is_every_value else rows[self._have_value(rows)]
        firsts, stops = starts.take(self.firsts), starts.take(self.stops)
        rows = segment.column_covering("valued_rows", firsts, stops)
        if len(firsts) == 1:
            return rows[firsts[0] : stops[0]]
        return rows.take(expand_ranges(firsts, stops - firsts)[1])

    def holds_for(self, rows: Ints) -> Mask:
        if not len(self.firsts):
            return np.zeros(len(rows), np.bool_)
        found = find_attribute(self.segment, rows, self.name_code)
        return found > 0 if self._is_every_value else (found > 0) & self._have_value(found)

    @property
    def _is_every_value(self) -> bool:
        own = self.segment.column("value_starts")[self.name_code : self.name_code + 2]
        return bool((self.stops - self.firsts).sum() == own[1] - own[0])

    def _have_value(self, attributes: Ints) -> Mask:
        codes = self.segment.column("content").take(attributes)
        if len(self.firsts) == 1:
            return np.asarray((codes >= int(self.firsts[0])) & (codes < int(self.stops[0])))
        passes = np.zeros(self.stops[-1] + 1, np.bool_)
        passes[expand_ranges(self.firsts, self.stops - self.firsts)[1]] = True
        return passes.take(codes, mode="clip")


@dataclass
class ValueTest:
    attribute: str
    condition: tree.Expr
    """The predicate, with a variable for the attribute's value."""
    bounds: _Bounds | None
    """The values that pass as sorted ranges, if they are known without a look at them."""
    scope: Scope
    _known: dict[Segment, PassingValues | None] = field(default_factory=dict)

    def passing(self, segment: Segment, node_count: float) -> PassingValues | None:
        """None if it is less work to test that many nodes themselves."""
        if segment not in self._known:
            codes = match(segment, (Kind.ATTRIBUTE, "", self.attribute)).codes
            if not codes:
                return PassingValues(segment, 0, NO_INTS, NO_INTS)
            first, stop = segment.column("value_starts")[codes[0] : codes[0] + 2].tolist()
            if self._span:
                first, stop = _places(segment, first, stop, self._span)
            if first == stop:
                return PassingValues(segment, 0, NO_INTS, NO_INTS)
            if self.bounds is None and stop - first > _MOST_VALUES_PER_NODE * node_count:
                return None
            edges = self._edges(segment, first, stop)
            self._known[segment] = edges and PassingValues(segment, codes[0], *edges)
        return self._known[segment]

    @cached_property
    def _span(self) -> tuple[bytes, bytes] | None:
        """A join asks for many values, but they often start alike."""
        match self.condition:
            case tree.GeneralComparison("=", left, Constant(wanted)) if left is _VALUE:
                if self.bounds is None and types_of(wanted.items) in ({STRING}, {UNTYPED}):
                    ends = pc.min_max(text_of(wanted.items).texts).as_py()
                    return ends["min"].encode(), ends["max"].encode() + b"\0"
        return None

    def _edges(self, segment: Segment, first: int, stop: int) -> tuple[Ints, Ints] | None:
        if self.bounds is not None:
            places = _places(segment, first, stop, chain.from_iterable(self.bounds))
            edges = np.array(
                [r for r in zip(places[::2], places[1::2], strict=True) if r[0] < r[1]]
            )
            return (edges[:, 0], edges[:, 1]) if len(edges) else (NO_INTS, NO_INTS)
        values = self.scope.nested(np.zeros(stop - first, np.int64))
        values.bindings[_VALUE.name] = singles(
            Strings(values_between(segment, first, stop), None, UNTYPED)
        )
        try:
            passes = holds(self.condition, values)
        except Failed:
            return None  # The value may belong to an element that the step never reaches.
        edges = np.flatnonzero(np.diff(passes, prepend=False, append=False)) + first
        return edges[::2], edges[1::2]


def _places(segment: Segment, first: int, stop: int, texts: Iterable[bytes]) -> list[int]:
    """Where each text would stand among these sorted values."""
    offsets, data = (each.data for each in value_buffers(segment, first, stop))

    def value(index: int) -> bytes:
        return data[offsets[index] : offsets[index + 1]].tobytes()

    return [first + bisect_left(range(stop - first), text, key=value) for text in texts]


def value_test(predicate: tree.Expr, fixed: Scope) -> ValueTest | None:
    """The predicate as a test of one attribute's value, if no element without it can pass."""
    if "value_test" in predicate.__dict__:
        shape = predicate.__dict__["value_test"]
    else:
        shape = _shape(predicate, fixed)
        if all(map(_is_the_same_in_every_run, tree.walk(predicate))):
            predicate.__dict__["value_test"] = shape
    if shape is None:
        return None
    attribute, condition, bounds = shape
    return ValueTest(attribute, condition, bounds, fixed)


def _is_the_same_in_every_run(node: tree.Syntax) -> bool:
    """Unlike a variable, or a function that reads the pages or the clock."""
    if isinstance(node, tree.Call):
        return is_call(node, "not", "boolean", *_TAKE_TEXT)
    return isinstance(node, _PLAIN_NODES) or node == CONTEXT_ITEM


def _shape(predicate: tree.Expr, fixed: Scope) -> tuple[str, tree.Expr, _Bounds | None] | None:
    attributes: set[str] = set()
    condition = _over_value(predicate, attributes, is_condition=True)
    if len(attributes) != 1 or FOCUS in free_variables(condition):
        return None
    try:
        if (bounds := _bounds(condition, fixed)) is None:
            absent = fixed.nested(np.zeros(1, np.int64))
            absent.bindings[_VALUE.name] = empties(1)
            if holds(condition, absent)[0]:
                return None
    except Failed:
        return None
    return attributes.pop(), condition, bounds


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


def _bounds(condition: tree.Expr, fixed: Scope) -> _Bounds | None:
    match condition:
        case tree.GeneralComparison("=", left, right) if left is _VALUE or right is _VALUE:
            wanted = constant_texts(right if left is _VALUE else left, fixed)
            return None if wanted is None else [(text, text + b"\0") for text in sorted({*wanted})]
        case tree.Call(_, (value, start)) if is_call(condition, "starts-with") and value is _VALUE:
            wanted = constant_texts(start, fixed)
            if wanted and len(wanted) == 1 and wanted[0]:
                return [(wanted[0], wanted[0] + _AFTER_ALL)]
    return [(b"", _AFTER_ALL)] if condition == _HAS_VALUE else None


def constant_texts(expr: tree.Expr, fixed: Scope) -> list[bytes] | None:
    if isinstance(expr, tree.Literal) and expr.type == "string":
        return [expr.text.encode()]
    if _VALUE.name in free_variables(expr):
        return None
    atoms = evaluate_atoms(expr, fixed).items
    if not 0 < len(atoms) <= _MOST_SEARCHES or not types_of(atoms) <= AS_WRITTEN:
        return None
    return [text.encode() for text in text_of(atoms).tolist()]

"""The ways between a page and the trees that Python derives from it."""

import numpy as np
import pyarrow as pa

from pagebase import compute as pc
from pagebase.arrays import Ints, take_texts, to_numpy
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.functions.registry import library_function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import INTEGER, Nodes, Scalars
from pagebase.query.engines.columns.values.forest import Forest, SegmentRows
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.store.index.nodes import Kind, NodeName

_MARK = NodeName(Kind.ELEMENT, "", "at")
_NONE = -1


def _stored_ids(node: Sequences, forest: Forest) -> Ints:
    ids = forest.ids_of(node.required())
    if (ids >= forest.stored_count).any():
        raise Failed("a constructed node where one of a stored page is needed")
    return ids


def _elements_around(group: SegmentRows) -> Ints:
    """The rows of all the elements from the group's first page to its last."""
    segment, roots = group.segment, group.segment.column("roots")
    first, last = roots[segment.slots(np.array([group.rows.min(), group.rows.max()]))]
    kinds = segment.name_kinds.take(segment.column("name")[first : segment.ends(last[None])[0]])
    return np.flatnonzero(kinds == Kind.ELEMENT) + int(first)


def _element_numbers(group: SegmentRows) -> Ints:
    """Each row's place among the elements of its page."""
    segment, rows, elements = group.segment, group.rows, _elements_around(group)
    roots = segment.column("roots")[segment.slots(rows)]
    numbers = elements.searchsorted(rows) - elements.searchsorted(roots)
    return np.where(segment.kinds(rows) == Kind.ELEMENT, numbers, _NONE)


def _at_numbers(forest: Forest, roots: Ints, numbers: Ints, *, of_marks: bool) -> Ints:
    """Below each root, the id of the mark for that element, or of the element itself."""
    groups, order = forest.split(roots)
    if order is not None:
        numbers = numbers.take(order.argsort())
    found, start = [numbers[:0]], 0
    for group in groups:
        own, start = numbers[start : start + len(group.rows)], start + len(group.rows)
        rows = (_marks if of_marks else _elements)(group, own)
        found.append(np.where(rows == _NONE, _NONE, rows + group.base))
    return np.concatenate(found) if order is None else np.concatenate(found).take(order)


def _marks(group: SegmentRows, numbers: Ints) -> Ints:
    segment = group.segment
    if _MARK not in segment.names:
        return np.full(len(numbers), _NONE)
    marks = segment.rows_named(segment.names.index(_MARK)).astype(np.int64)
    roots = segment.column("roots")[segment.slots(marks)].astype(np.int64)
    is_mark = segment.parents(marks) == roots + 1
    if not len(marks := marks[is_mark]):
        return np.full(len(numbers), _NONE)
    # A mark's first attribute is the number of its element.
    texts = take_texts(segment.values, segment.column("content").take(marks + 1))
    keys = roots[is_mark] << 32 | to_numpy(pc.cast(texts, pa.int64()))
    wanted = group.rows << 32 | numbers
    places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, marks[places], _NONE)


def _elements(group: SegmentRows, numbers: Ints) -> Ints:
    elements = _elements_around(group)
    firsts = elements.searchsorted(group.rows)
    counts = elements.searchsorted(group.segment.ends(group.rows)) - firsts
    fits = (numbers >= 0) & (numbers < counts)
    return np.where(fits, elements.take(firsts + numbers * fits), _NONE)


def _found(ids: Ints) -> Sequences:
    return Sequences(len(ids), np.flatnonzero(ids != _NONE), Nodes(ids[ids != _NONE]))


@library_function("pb:derived")
def _derived(scope: Scope, node: Sequences, name: str) -> Nodes:
    forest = scope.run.forest
    return Nodes(forest.derived_roots(_stored_ids(node, forest), name) + 1)


@library_function("pb:derived-for")
def _derived_for(scope: Scope, element: Sequences, name: str) -> Sequences:
    forest = scope.run.forest
    ids = _stored_ids(element, forest)
    numbers = np.where(forest.is_derived(ids), _NONE, forest.measure(ids, _element_numbers))
    return _found(_at_numbers(forest, forest.derived_roots(ids, name), numbers, of_marks=True))


@library_function("pb:page-element")
def _page_element(scope: Scope, node: Sequences, number: Sequences) -> Sequences:
    forest, numbers = scope.run.forest, number.required()
    if not (isinstance(numbers, Scalars) and numbers.type == INTEGER):
        raise Declined("the number of an element, as anything but an integer")
    roots = forest.documents(forest.versions(_stored_ids(node, forest)))
    return _found(_at_numbers(forest, roots, numbers.values, of_marks=False))

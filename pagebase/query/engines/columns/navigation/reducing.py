"""The functions and comparisons that need little of the slices that are their head."""

import numpy as np

from pagebase.arrays import offsets_of
from pagebase.query.engines.columns.evaluator import evaluate_atoms, evaluate_plainly
from pagebase.query.engines.columns.navigation import positions, searches
from pagebase.query.engines.columns.navigation.slices import Need, Slices
from pagebase.query.engines.columns.plan.nodes import is_call
from pagebase.query.engines.columns.plan.overlap import HEAD, head_of, over_head
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.atoms import atomize
from pagebase.query.engines.columns.values.column import (
    DOUBLE,
    INTEGER,
    Nodes,
    Scalars,
    types_of,
)
from pagebase.query.engines.columns.values.sequences import (
    Sequences,
    booleans,
    chain,
    integers,
    singles,
)
from pagebase.query.language.syntax import tree

_EXACT_IN_DOUBLE = 2.0**53


def need_of(expr: tree.Expr) -> Need:
    if isinstance(expr, tree.GeneralComparison) or is_call(expr, "exists", "empty"):
        return Need.SET
    return Need.COUNT if is_call(expr, "count") else Need.ORDER


def by_bounds(expr: tree.Expr, slices: Slices, scope: Scope) -> Slices | None:
    """What the slices' bounds alone decide."""
    if not isinstance(expr, tree.Call):
        return None
    counts, more = slices.counts, expr.arguments[1:]
    if is_call(expr, "count"):
        return Slices.of(integers(counts))
    if is_call(expr, "exists", "empty") or (
        is_call(expr, "boolean", "not") and isinstance(slices.items, Nodes)
    ):
        return Slices.of(booleans((counts > 0) == is_call(expr, "exists", "boolean")))
    if is_call(expr, "head", "tail"):
        return slices.window(0, 1) if is_call(expr, "head") else slices.window(1, counts)
    if is_call(expr, "reverse") and not slices.locate and slices.overlap:
        count = len(slices.items)
        items = slices.items.take(np.arange(count)[::-1])
        return Slices(items, count - slices.stops, count - slices.starts)
    if is_call(expr, "subsequence"):
        bounds = [positions.numbers(each, scope) for each in more]
        if all(
            each is not None and np.isfinite(each).all() and not (each % 1).any() for each in bounds
        ):
            return positions.between(slices, bounds[0], sum(bounds) - 1 if more[1:] else np.inf)
    return None


def by_search(expr: tree.Expr, slices: Slices, scope: Scope) -> Slices | None:
    """What one pass over the items of plain slices decides for them all."""
    is_comparison = isinstance(expr, tree.GeneralComparison)
    if not (is_comparison or is_call(expr, "data", "index-of", "min", "max", "sum")):
        return None
    each = atomize(singles(slices.items), scope.run.forest)
    atoms = slices.mapped(each.items, each.offsets)
    found = None
    match expr:
        case tree.GeneralComparison():
            found = _compared(expr, atoms, scope)
        case tree.Call(name, (_,)) if name.local == "data":
            return atoms
        case tree.Call(name, (_, wanted)) if name.local == "index-of":
            return _places(atoms, evaluate_atoms(wanted, scope))
        case tree.Call(name, (_,)):
            numbers = atoms.with_items(casts.untyped_as(atoms.items, DOUBLE))
            if name.local == "sum":
                found = _sums(numbers)
            elif len(types_of(numbers.items)) == 1:
                found = searches.extremes(numbers, greatest=name.local == "max")
    return Slices.of(found) if found else None


def _compared(expr: tree.GeneralComparison, atoms: Slices, scope: Scope) -> Sequences | None:
    probes = evaluate_atoms(expr.right if head_of(expr) is expr.left else expr.left, scope)
    if expr.operator == "=":
        if not (codes := searches.equality_codes(atoms.items, probes.items, general=True)):
            return None
        found = searches.equal_to(atoms, np.arange(len(atoms.items)), codes, probes.iterations)
        return booleans(probes.any_of(found.counts > 0))
    if not (ends := searches.both_extremes(atoms, probes.items)):
        return None
    inner = scope.nested(np.arange(scope.size))
    inner.bindings[HEAD.name] = ends
    return evaluate_plainly(over_head(expr), inner)


def _places(atoms: Slices, wanted: Sequences) -> Slices | None:
    codes = wanted.is_single and searches.equality_codes(atoms.items, wanted.items, general=False)
    if not codes:
        return None
    found = searches.equal_to(atoms, np.arange(len(atoms.items)), codes, wanted.iterations)
    indices = searches.indices_in(found.items)
    # The same item has the same position in slices that start together or do not meet.
    firsts = np.zeros(len(atoms.items), np.int64)
    filled = atoms.take(np.flatnonzero(atoms.counts))
    firsts[filled.starts] = filled.starts
    firsts = np.maximum.accumulate(firsts)
    if (firsts.take(filled.stops - 1) == filled.starts).all():
        return found.with_items(Scalars(indices - firsts.take(indices) + 1, INTEGER))
    each = found.listed()
    places = searches.indices_in(each.items) - atoms.starts.take(each.iterations) + 1
    return Slices.of(each.with_items(Scalars(places, INTEGER)))


def _sums(slices: Slices) -> Sequences | None:
    """For whole numbers. With fractions, the order of additions would decide the last digits."""
    numbers = slices.items
    if not (isinstance(numbers, Scalars) and numbers.type in (INTEGER, DOUBLE)):
        return None
    values = numbers.values
    if not np.abs(values.astype(np.float64)).sum() < _EXACT_IN_DOUBLE or (values % 1).any():
        return None
    if np.signbit(values[values == 0]).any():
        return None
    running = offsets_of(values.astype(np.int64))
    sums = running.take(slices.stops) - running.take(slices.starts)
    size, is_filled = len(sums), slices.counts > 0
    totals = Scalars(sums[is_filled].astype(values.dtype), numbers.type)
    zeros = Sequences(size, np.flatnonzero(~is_filled), Scalars(sums[~is_filled], INTEGER))
    return chain([Sequences(size, np.flatnonzero(is_filled), totals), zeros], size)

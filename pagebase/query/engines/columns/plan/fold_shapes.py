"""Finds the folds that need no steps: sums, extremes, concatenations, and entries put in a map.

    fold-left($a, 0, function($sum, $x) { $sum + f($x) })
    has the shortcut    sum((0, for $x in $a return f($x)))

A shortcut fails on values for which it might differ from the fold. The steps are then taken.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pagebase.query.engines.columns.plan.fold_steps import (
    CONTAINS,
    EMPTY_TEXT,
    ENTRY,
    GET,
    JOIN,
    MERGE,
    PUT,
    Operation,
    Step,
    one_number,
)
from pagebase.query.engines.columns.plan.function_nodes import Apply, Closure, Fold, RunningTotals
from pagebase.query.engines.columns.plan.nodes import FIRST, Coerce, call, is_call
from pagebase.query.engines.columns.plan.renaming import (
    copied,
    fresh_variable,
    substitute,
    within,
)
from pagebase.query.language.analysis.effects import constructs
from pagebase.query.language.analysis.variables import FOCUS_NAMES, LAST, free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import XS, Name

_NOTHING = tree.Sequence(())
_TRUE = call("true")
_FAIL = call("exactly-one", _NOTHING)
_STRINGS = tree.SequenceType(tree.AtomicType(Name(XS, "string")), "*")
_USE_LAST = tree.MapConstructor(
    (tree.MapEntry(tree.Literal("string", "duplicates"), tree.Literal("string", "use-last")),)
)


# How the zero becomes a term, and how all the terms become the total.
_OPERATIONS: dict[str, tuple[Callable[..., tree.Expr], Callable[..., tree.Expr]]] = {
    ",": (lambda zero: zero, lambda terms: terms),
    "+": (one_number, lambda terms: call("sum", terms)),
    "sum": (lambda zero: zero, lambda terms: call("sum", terms)),
    "min": (lambda zero: zero, lambda terms: call("min", terms)),
    "max": (lambda zero: zero, lambda terms: call("max", terms)),
    "and": (lambda zero: call("boolean", zero), lambda terms: call("min", terms)),
    "or": (lambda zero: call("boolean", zero), lambda terms: call("max", terms)),
    "union": (lambda zero: zero, lambda terms: tree.SetOperation("union", terms, _NOTHING)),
    "concat": (
        lambda zero: call("concat", zero, EMPTY_TEXT),
        lambda terms: call("string-join", terms),
    ),
    "append": (lambda zero: call("exactly-one", zero), lambda terms: tree.Call(JOIN, (terms,))),
    "put": (
        lambda zero: call("exactly-one", zero),
        lambda terms: tree.Call(MERGE, (terms, _USE_LAST)),
    ),
    "merge": (lambda zero: zero, lambda *arguments: tree.Call(MERGE, arguments)),
}


def with_shortcut(fold: Fold) -> Fold:
    """The items and the zero are variables."""
    if free_variables(fold.step) & FOCUS_NAMES:
        return fold
    step = _Shortcuts(copied(fold.step))
    zero = fresh_variable("zero")
    ways = (step.by_terms, step.by_keys, step.by_fields, step.after_first, step.without_repeats)
    shortcut = next(filter(None, (way(fold.items, zero) for way in ways)), None)
    if shortcut is None:
        return fold
    first = Coerce(fold.zero, step.declared) if step.declared else fold.zero
    # Each operation keeps to a type that both its first and its last total have.
    for type in step.types:
        first, shortcut = (tree.TypeOperation("treat", it, type) for it in (first, shortcut))
    return replace(fold, shortcut=within([tree.Let(zero.name, first)], shortcut))


class _Shortcuts(Step):
    """Each public method gives the shortcut of one shape, or None for a step of another."""

    def by_terms(self, items: tree.Expr, zero: tree.Expr) -> tree.Expr | None:
        found = self._term(self.core)
        return found and self._combined(*found, items, zero)

    def _combined(
        self, operation: Operation, term: tree.Expr, items: tree.Expr, zero: tree.Expr
    ) -> tree.Expr:
        loop = tree.For(self.item.name, call("reverse", items) if operation.prepends else items)
        terms = fresh_variable("terms")
        if operation.name == "running":
            last = one_number(tree.Filter(zero, tree.Variable(LAST)))
            sums = RunningTotals(tree.Sequence((last, within([loop, *self.clauses], term))))
            return tree.Sequence((zero, call("tail", sums)))
        as_term, combine = _OPERATIONS[operation.name]
        parts = (terms, as_term(zero)) if operation.prepends else (as_term(zero), terms)
        total = combine(tree.Sequence(parts), *operation.options)
        if operation.name != ",":
            # With no term, the zero is not converted. The steps decide unless it is the total.
            total = tree.If(call("exists", terms), total, zero if self._is_total(term) else _FAIL)
        return within([tree.Let(terms.name, within([loop, *self.clauses], term))], total)

    def _is_total(self, term: tree.Expr) -> bool:
        """Whether every step gives a term, so that no term means no step."""
        match term:
            case tree.If(_, then, otherwise):
                return self._is_total(then) and self._is_total(otherwise)
            case tree.Call(name):
                return name == ENTRY or is_call(term, "exactly-one", "concat", "boolean")
        return isinstance(term, tree.ArrayConstructor)

    def _as_step(self, total: tree.Variable, value: tree.Expr) -> Closure:
        """A step with the same clauses, and another core."""
        for clause in reversed(self.clauses):
            if isinstance(clause, tree.Where):
                value = tree.If(clause.condition, value, total)
            else:
                value = within([clause], value)
        return copied(Closure((total.name, self.item.name), value))

    def by_fields(self, items: tree.Expr, zero: tree.Expr) -> tree.Expr | None:
        """A total with fields, of which each reads only itself, is one fold for each field."""
        fields: list[tuple[tree.Expr, tree.Expr]]
        match self.core:
            case tree.MapConstructor(entries):
                fields = [(entry.key, entry.value) for entry in entries]
            case tree.ArrayConstructor(values, curly=False) | tree.Sequence(values):
                places = (tree.Literal("integer", str(n + 1)) for n in range(len(values)))
                fields = list(zip(places, values, strict=True))
            case _:
                return None
        is_sequence = isinstance(self.core, tree.Sequence)
        totals = []
        for key, value in fields:
            old, first = fresh_variable("old"), fresh_variable("first")
            if is_sequence:
                new = tree.transform(value, partial(_replaced, tree.Filter(self.total, key), old))
            else:
                new = self._given_entry(value, key, old, is_present=False)
            step = self._as_step(old, new)
            if not isinstance(key, tree.Literal) or self._reads_total(new):
                return None
            fold = with_shortcut(Fold(items, first, step))
            if is_sequence and not Step(step).gives_one_item():
                return None
            start = tree.Filter(zero, key) if is_sequence else Apply(zero, (key,))
            totals.append(within([tree.Let(first.name, start)], fold))
        if isinstance(self.core, tree.MapConstructor):
            keys = (key for key, _ in fields)
            whole: tree.Expr = tree.MapConstructor(tuple(map(tree.MapEntry, keys, totals)))
        elif is_sequence:
            whole = tree.Sequence(tuple(call("exactly-one", each) for each in totals))
        else:
            whole = tree.ArrayConstructor(tuple(totals))
        steps = within([tree.For(self.item.name, items), *self.clauses], FIRST)
        return tree.If(call("exists", steps), whole, zero) if self.clauses else whole

    def after_first(self, items: tree.Expr, zero: tree.Expr) -> tree.Expr | None:
        """`if ($total = '') then $x else $total || ',' || $x` takes one branch after one step."""
        if not isinstance(self.core, tree.If):
            return None
        total, test = self.total, self.core.condition
        if is_negated := is_call(test, "not"):
            assert isinstance(test, tree.Call)
            [test] = test.arguments
        signs = ((tree.GeneralComparison, "=", "!="), (tree.ValueComparison, "eq", "ne"))
        empty = [call("empty", total), *(kind(it, total, EMPTY_TEXT) for kind, it, _ in signs)]
        full = [call("exists", total), total]
        full += [kind(it, total, EMPTY_TEXT) for kind, _, it in signs]
        if test not in (*empty, *full):
            return None
        later = self.core.then if (test in full) != is_negated else self.core.otherwise
        found = self._term(later)
        is_of_text = test not in (empty[0], full[0])
        if not found or found[0].name not in (("concat",) if is_of_text else ("concat", ",", "+")):
            return None
        first, head, rest = map(fresh_variable, ("first", "head", "rest"))
        lets = (
            tree.Let(head.name, call("head", items)),
            tree.Let(rest.name, call("tail", items)),
            tree.Let(first.name, Fold(head, zero, self._as_step(total, self.core))),
        )
        is_full: tree.Expr = call("exists", first)
        if is_of_text:
            is_full = tree.Logical("and", first, call("string", first))
        return within(lets, tree.If(is_full, self._combined(*found, rest, first), _FAIL))

    def without_repeats(self, items: tree.Expr, zero: tree.Expr) -> tree.Expr | None:
        """`if ($x = $total) then $total else ($total, $x)`, for strings."""
        match self.core:
            case tree.If(tree.Call(_, (test,)) as negation, added, kept) if is_call(
                negation, "not"
            ):
                pass
            case tree.If(test, kept, added):
                pass
            case _:
                return None
        if not isinstance(test, tree.GeneralComparison) or test.operator != "=":
            return None
        rest = self._beside_total((test.left, test.right))
        if not rest or kept != self.total or added != tree.Sequence((kept, *rest)):
            return None
        terms = within([tree.For(self.item.name, items), *self.clauses], call("zero-or-one", *rest))
        distinct = call("distinct-values", tree.TypeOperation("treat", terms, _STRINGS))
        return tree.If(call("empty", zero), distinct, _FAIL)

    def by_keys(self, items: tree.Expr, zero: tree.Expr) -> tree.Expr | None:
        """If a step reads and writes one entry of a map, each key has a fold of its own."""
        if not (put := self._put(self.core)) or self._reads_total(put[0]) or constructs(put[0]):
            return None
        (key, value), old = put, fresh_variable("old")
        later = self._given_entry(value, key, old)
        if self._reads_total(later):
            return None
        members, grouping, first, rest = map(fresh_variable, ("item", "key", "first", "rest"))
        lets = [clause for clause in self.clauses if isinstance(clause, tree.Let)]

        def of_item(body: tree.Expr, item: tree.Expr) -> tree.Expr:
            return copied(within([tree.Let(self.item.name, item), *lets], body))

        step = copied(Closure((old.name, self.item.name), within(lets, later)))
        start = substitute(value, {self.total.name: zero})
        clauses = (
            tree.For(self.item.name, items),
            *self.clauses,
            tree.Let(members.name, self.item),
            tree.Let(grouping.name, call("exactly-one", call("data", key))),
            tree.GroupBy((tree.GroupKey(grouping.name),)),
            tree.Let(first.name, of_item(start, call("head", members))),
            tree.Let(rest.name, call("tail", members)),
        )
        entry = tree.Call(ENTRY, (grouping, with_shortcut(Fold(rest, first, step))))
        maps = tree.Sequence((call("exactly-one", zero), tree.Flwor(clauses, entry)))
        return tree.Call(MERGE, (maps, _USE_LAST))

    def _put(self, expr: tree.Expr) -> tuple[tree.Expr, tree.Expr] | None:
        """The key and the value that every branch puts into the total."""
        match expr:
            case tree.Call(name, (source, key, value)) if name == PUT and source == self.total:
                return key, value
            case tree.Call(name, (tree.Sequence((source, added)), options)) if name == MERGE:
                if source == self.total and options == _USE_LAST:
                    return _single_entry(added)
            case tree.If(test, then, otherwise):
                first, second = self._put(then), self._put(otherwise)
                if first and second and first[0] == second[0]:
                    return first[0], tree.If(test, first[1], second[1])
        return None

    def _given_entry(
        self, value: tree.Expr, key: tree.Expr, old: tree.Expr, *, is_present: bool = True
    ) -> tree.Expr:
        """The new value, if the total holds `old` under the key."""
        lookups = (tree.Call(GET, (self.total, key)), tree.Lookup(self.total, key))

        def simplified(node: Any) -> Any:
            match node:
                case Apply(function, (argument,)) if function == self.total and argument == key:
                    return old
                case tree.If(test, then, otherwise) if test in (_TRUE, call("not", _TRUE)):
                    return then if test == _TRUE else otherwise
            if is_present and node == tree.Call(CONTAINS, (self.total, key)):
                return _TRUE
            return old if node in lookups else node

        return tree.transform(value, simplified)


def _replaced(old: tree.Expr, new: tree.Expr, node: Any) -> Any:
    return new if node == old else node


def _single_entry(expr: tree.Expr) -> tuple[tree.Expr, tree.Expr] | None:
    match expr:
        case tree.MapConstructor((tree.MapEntry(key, value),)):
            return key, value
        case tree.Call(name, (key, value)) if name == ENTRY:
            return key, value
    return None

"""Finds the folds that need no steps: sums, extremes, concatenations, and entries put in a map.

    fold-left($a, 0, function($sum, $x) { $sum + f($x) })
    has the shortcut    sum((0, for $x in $a return f($x)))

A shortcut fails on values for which it might differ from the fold. The steps are then taken.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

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
from pagebase.query.language.syntax.names import ARRAY, MAP, XS, Name

_PUT, _MERGE, _ENTRY, _GET, _CONTAINS = (
    Name(MAP, local, "map") for local in ("put", "merge", "entry", "get", "contains")
)
_APPEND, _JOIN = Name(ARRAY, "append", "array"), Name(ARRAY, "join", "array")
_NOTHING = tree.Sequence(())
_EMPTY_TEXT = tree.Literal("string", "")
_TRUE = call("true")
_FAIL = call("exactly-one", _NOTHING)
_STRINGS = tree.SequenceType(tree.AtomicType(Name(XS, "string")), "*")
_USE_LAST = tree.MapConstructor(
    (tree.MapEntry(tree.Literal("string", "duplicates"), tree.Literal("string", "use-last")),)
)


class _Operation(NamedTuple):
    """An associative operation. If it `prepends`, each term goes before the total."""

    name: str
    prepends: bool = False
    options: tuple[tree.Expr, ...] = ()


def _number(value: tree.Expr) -> tree.Expr:
    return call("exactly-one", tree.Unary("+", value))


# How the zero becomes a term, and how all the terms become the total.
_OPERATIONS: dict[str, tuple[Callable[..., tree.Expr], Callable[..., tree.Expr]]] = {
    ",": (lambda zero: zero, lambda terms: terms),
    "+": (_number, lambda terms: call("sum", terms)),
    "sum": (lambda zero: zero, lambda terms: call("sum", terms)),
    "min": (lambda zero: zero, lambda terms: call("min", terms)),
    "max": (lambda zero: zero, lambda terms: call("max", terms)),
    "and": (lambda zero: call("boolean", zero), lambda terms: call("min", terms)),
    "or": (lambda zero: call("boolean", zero), lambda terms: call("max", terms)),
    "union": (lambda zero: zero, lambda terms: tree.SetOperation("union", terms, _NOTHING)),
    "concat": (
        lambda zero: call("concat", zero, _EMPTY_TEXT),
        lambda terms: call("string-join", terms),
    ),
    "append": (lambda zero: call("exactly-one", zero), lambda terms: tree.Call(_JOIN, (terms,))),
    "put": (
        lambda zero: call("exactly-one", zero),
        lambda terms: tree.Call(_MERGE, (terms, _USE_LAST)),
    ),
    "merge": (lambda zero: zero, lambda *arguments: tree.Call(_MERGE, arguments)),
}


def with_shortcut(fold: Fold) -> Fold:
    """The items and the zero are variables."""
    if free_variables(fold.step) & FOCUS_NAMES:
        return fold
    step = _Step(copied(fold.step))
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


class _Step:
    """A step, as `clauses` that do not read the total, and a `core` that does."""

    def __init__(self, step: Closure) -> None:
        self.total, self.item = map(tree.Variable, step.parameters)
        self.clauses: list[tree.Clause] = []
        self.declared: tree.SequenceType | None = None
        self.types: list[tree.SequenceType] = []
        self.core = step.body
        while inner := self._peeled(self.core):
            self.core = inner

    def _reads_total(self, *parts: tree.Syntax) -> bool:
        return any(self.total.name in free_variables(part) for part in parts)

    def _peeled(self, expr: tree.Expr) -> tree.Expr | None:
        match expr:
            case Coerce(operand, type):
                self.types.append(type)
                return operand
            case tree.If(test, then, otherwise) if not self._reads_total(test):
                if self.total in (then, otherwise):
                    is_kept = otherwise == self.total
                    self.clauses.append(tree.Where(test if is_kept else call("not", test)))
                    return then if is_kept else otherwise
            case tree.Flwor((tree.Let(name, value) as first, *rest), result):
                if not all(isinstance(clause, tree.Let) for clause in rest):
                    return None
                if not self._reads_total(value):
                    self.clauses.append(first)
                    return within(rest, result)
                if isinstance(value, Coerce) and value.operand == self.total:
                    self.declared = self.declared or value.type
                    self.types.append(value.type)
                    value = self.total
                if not constructs(value) and sum(1 for _ in tree.walk(value)) < 100:
                    inner: tree.Expr = substitute(within(rest, result), {name: value})
                    return inner
        return None

    def by_terms(self, items: tree.Expr, zero: tree.Expr) -> tree.Expr | None:
        found = self._term(self.core)
        return found and self._combined(*found, items, zero)

    def _combined(
        self, operation: _Operation, term: tree.Expr, items: tree.Expr, zero: tree.Expr
    ) -> tree.Expr:
        loop = tree.For(self.item.name, call("reverse", items) if operation.prepends else items)
        terms = fresh_variable("terms")
        if operation.name == "running":
            last = _number(tree.Filter(zero, tree.Variable(LAST)))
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
                return name == _ENTRY or is_call(term, "exactly-one", "concat", "boolean")
        return isinstance(term, tree.ArrayConstructor)

    def _term(self, expr: tree.Expr) -> tuple[_Operation, tree.Expr] | None:
        """The operation that joins the total to a term, and that term."""
        match expr:
            case tree.If(test, then, otherwise) if not self._reads_total(test):
                first, second = self._term(then), self._term(otherwise)
                if first and second and first[0] == second[0]:
                    return first[0], tree.If(test, first[1], second[1])
            case tree.Sequence((total, tree.Arithmetic("+", left, right))) if total == self.total:
                last = tree.Filter(total, tree.Variable(LAST))
                term = right if left == last else left
                if last in (left, right) and not self._reads_total(term):
                    return _Operation("running"), _number(term)
                if not self._reads_total(left, right):
                    return _Operation(","), expr.items[1]
            case tree.Sequence(parts) if rest := self._beside_total(parts):
                return _Operation(",", parts[0] != self.total), tree.Sequence(rest)
            case tree.Arithmetic("+" | "-" as sign, left, right):
                operands = tuple(map(self._without_default, (left, right)))
                if (rest := self._beside_total(operands)) and (sign == "+" or rest[0] == right):
                    return _Operation("+"), call("exactly-one", tree.Unary(sign, rest[0]))
            case tree.Logical(sign, left, right) if rest := self._beside_total((left, right)):
                return _Operation(sign), call("boolean", *rest)
            case tree.SetOperation("union", left, right):
                if rest := self._beside_total((left, right)):
                    return _Operation("union"), rest[0]
            case tree.Call():
                return self._term_of_call(expr)
        return None

    def _term_of_call(self, expr: tree.Call) -> tuple[_Operation, tree.Expr] | None:
        arguments = _concatenated(expr) if is_call(expr, "concat") else expr.arguments
        if rest := self._beside_total(arguments):
            prepends = arguments[0] != self.total
            if is_call(expr, "concat"):
                return _Operation("concat", prepends), call("concat", *rest, _EMPTY_TEXT)
            if expr.name == _APPEND and not prepends:
                return _Operation("append"), tree.ArrayConstructor(rest)
            if expr.name == _PUT and not prepends:
                return _Operation("put"), tree.Call(_ENTRY, rest)
        if not (arguments and isinstance(arguments[0], tree.Sequence)):
            return None
        parts, options = arguments[0].items, arguments[1:]
        if (rest := self._beside_total(parts)) and not any(map(free_variables, options)):
            prepends = parts[0] != self.total
            if expr.name == _MERGE:
                return _Operation("merge", prepends, options), tree.Sequence(rest)
            is_in_order = len(rest) == 1 or not prepends
            if is_call(expr, "min", "max", "sum") and not options and is_in_order:
                if is_call(expr, "sum"):
                    return _Operation("sum"), call("zero-or-one", call("data", tree.Sequence(rest)))
                return _Operation(expr.name.local, prepends), tree.Sequence(rest)
        return None

    def _beside_total(self, parts: tuple[tree.Expr, ...]) -> tuple[tree.Expr, ...]:
        """The others, if the total is the first or the last and they do not read it."""
        if self.total not in (*parts[:1], *parts[-1:]):
            return ()
        rest = parts[1:] if parts[0] == self.total else parts[:-1]
        return () if self._reads_total(*rest) else rest

    def _without_default(self, expr: tree.Expr) -> tree.Expr:
        """`($total, 0)[1]` is the total, where that is one number."""
        match expr:
            case tree.Filter(tree.Sequence((first, _)), place) if place == FIRST:
                return first if first == self.total else expr
            case tree.Call(_, (tree.Sequence((first, _)),)) if is_call(expr, "head"):
                return first if first == self.total else expr
            case tree.Call(_, (first,)) if is_call(expr, "sum") and first == self.total:
                return first
            case tree.If(test, then, otherwise):
                if test == call("exists", self.total) and then == self.total:
                    return then
                if test == call("empty", self.total) and otherwise == self.total:
                    return otherwise
        return expr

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
            own = tree.Filter(self.total, key)
            if is_sequence:
                new = tree.transform(value, lambda it, own=own, old=old: old if it == own else it)
            else:
                new = self._given_entry(value, key, old, is_present=False)
            step = self._as_step(old, new)
            if not isinstance(key, tree.Literal) or self._reads_total(new):
                return None
            fold = with_shortcut(Fold(items, first, step))
            if is_sequence and not _Step(step).gives_one_item():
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

    def gives_one_item(self) -> bool:
        """Whether no total has several items, and an empty one stays empty."""
        found = self._term(self.core)
        if found and found[0].name in ("min", "max"):
            return isinstance(self.core, tree.Call) and all(
                is_call(each, "count", "string-length") or each == self.item
                for each in tree.children(self.core.arguments[0])
                if each != self.total
            )
        return bool(found and found[0].name in ("+", "concat", "sum", "and", "or"))

    def after_first(self, items: tree.Expr, zero: tree.Expr) -> tree.Expr | None:
        """`if ($total = '') then $x else $total || ',' || $x` takes one branch after one step."""
        if not isinstance(self.core, tree.If):
            return None
        total, test = self.total, self.core.condition
        if is_negated := is_call(test, "not"):
            test = tree.children(test)[0]  # type: ignore[assignment]
        signs = ((tree.GeneralComparison, "=", "!="), (tree.ValueComparison, "eq", "ne"))
        empty = [call("empty", total), *(kind(it, total, _EMPTY_TEXT) for kind, it, _ in signs)]
        full = [call("exists", total), total]
        full += [kind(it, total, _EMPTY_TEXT) for kind, _, it in signs]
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
        entry = tree.Call(_ENTRY, (grouping, with_shortcut(Fold(rest, first, step))))
        maps = tree.Sequence((call("exactly-one", zero), tree.Flwor(clauses, entry)))
        return tree.Call(_MERGE, (maps, _USE_LAST))

    def _put(self, expr: tree.Expr) -> tuple[tree.Expr, tree.Expr] | None:
        """The key and the value that every branch puts into the total."""
        match expr:
            case tree.Call(name, (source, key, value)) if name == _PUT and source == self.total:
                return key, value
            case tree.Call(name, (tree.Sequence((source, added)), options)) if name == _MERGE:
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
        lookups = (tree.Call(_GET, (self.total, key)), tree.Lookup(self.total, key))

        def simplified(node: Any) -> Any:
            match node:
                case Apply(function, (argument,)) if function == self.total and argument == key:
                    return old
                case tree.If(test, then, otherwise) if test in (_TRUE, call("not", _TRUE)):
                    return then if test == _TRUE else otherwise
            if is_present and node == tree.Call(_CONTAINS, (self.total, key)):
                return _TRUE
            return old if node in lookups else node

        return tree.transform(value, simplified)


def _single_entry(expr: tree.Expr) -> tuple[tree.Expr, tree.Expr] | None:
    match expr:
        case tree.MapConstructor((tree.MapEntry(key, value),)):
            return key, value
        case tree.Call(name, (key, value)) if name == _ENTRY:
            return key, value
    return None


def _concatenated(expr: tree.Expr) -> tuple[tree.Expr, ...]:
    if isinstance(expr, tree.Call) and is_call(expr, "concat"):
        return tuple(part for each in expr.arguments for part in _concatenated(each))
    return (expr,)

"""Takes a fold's step apart: what it does to its total, and with which term."""

from typing import NamedTuple

from pagebase.query.engines.columns.plan.function_nodes import Closure
from pagebase.query.engines.columns.plan.nodes import FIRST, Coerce, call, is_call
from pagebase.query.engines.columns.plan.renaming import (
    substitute,
    within,
)
from pagebase.query.language.analysis.effects import constructs
from pagebase.query.language.analysis.variables import LAST, free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import ARRAY, MAP, Name

PUT, MERGE, ENTRY, GET, CONTAINS = (
    Name(MAP, local, "map") for local in ("put", "merge", "entry", "get", "contains")
)
APPEND, JOIN = Name(ARRAY, "append", "array"), Name(ARRAY, "join", "array")
EMPTY_TEXT = tree.Literal("string", "")


class Operation(NamedTuple):
    """An associative operation. If it `prepends`, each term goes before the total."""

    name: str
    prepends: bool = False
    options: tuple[tree.Expr, ...] = ()


def one_number(value: tree.Expr) -> tree.Expr:
    return call("exactly-one", tree.Unary("+", value))


class Step:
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

    def _term(self, expr: tree.Expr) -> tuple[Operation, tree.Expr] | None:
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
                    return Operation("running"), one_number(term)
                if not self._reads_total(left, right):
                    return Operation(","), expr.items[1]
            case tree.Sequence(parts) if rest := self._beside_total(parts):
                return Operation(",", parts[0] != self.total), tree.Sequence(rest)
            case tree.Arithmetic("+" | "-" as sign, left, right):
                operands = tuple(map(self._without_default, (left, right)))
                if (rest := self._beside_total(operands)) and (sign == "+" or rest[0] == right):
                    return Operation("+"), call("exactly-one", tree.Unary(sign, rest[0]))
            case tree.Logical(sign, left, right) if rest := self._beside_total((left, right)):
                return Operation(sign), call("boolean", *rest)
            case tree.SetOperation("union", left, right):
                if rest := self._beside_total((left, right)):
                    return Operation("union"), rest[0]
            case tree.Call():
                return self._term_of_call(expr)
        return None

    def _term_of_call(self, expr: tree.Call) -> tuple[Operation, tree.Expr] | None:
        arguments = _concatenated(expr) if is_call(expr, "concat") else expr.arguments
        if rest := self._beside_total(arguments):
            prepends = arguments[0] != self.total
            if is_call(expr, "concat"):
                return Operation("concat", prepends), call("concat", *rest, EMPTY_TEXT)
            if expr.name == APPEND and not prepends:
                return Operation("append"), tree.ArrayConstructor(rest)
            if expr.name == PUT and not prepends:
                return Operation("put"), tree.Call(ENTRY, rest)
        if not (arguments and isinstance(arguments[0], tree.Sequence)):
            return None
        parts, options = arguments[0].items, arguments[1:]
        if (rest := self._beside_total(parts)) and not any(map(free_variables, options)):
            prepends = parts[0] != self.total
            if expr.name == MERGE:
                return Operation("merge", prepends, options), tree.Sequence(rest)
            is_in_order = len(rest) == 1 or not prepends
            if is_call(expr, "min", "max", "sum") and not options and is_in_order:
                if is_call(expr, "sum"):
                    return Operation("sum"), call("zero-or-one", call("data", tree.Sequence(rest)))
                return Operation(expr.name.local, prepends), tree.Sequence(rest)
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


def _concatenated(expr: tree.Expr) -> tuple[tree.Expr, ...]:
    if isinstance(expr, tree.Call) and is_call(expr, "concat"):
        return tuple(part for each in expr.arguments for part in _concatenated(each))
    return (expr,)

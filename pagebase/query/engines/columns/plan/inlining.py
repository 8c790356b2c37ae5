"""Writes the body of a function item in the place of its call, where the function is known.

    let $f := function($x) { $x/@href } return $a ! $f(.)
    becomes    $a ! (let $x := . return $x/@href)

The other rules then see loops and paths, as if no function had been written.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from pagebase.query.engines.columns.plan.fold_shapes import with_shortcut
from pagebase.query.engines.columns.plan.function_nodes import (
    Apply,
    Closure,
    Fold,
    FunctionGroup,
    Invoke,
)
from pagebase.query.engines.columns.plan.nodes import Coerce, is_call
from pagebase.query.engines.columns.plan.renaming import (
    copied,
    fresh_variable,
    substitute,
    within,
)
from pagebase.query.language.analysis.effects import constructs
from pagebase.query.language.analysis.variables import FOCUS_NAMES, free_in_order, free_variables
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import XS, Name

_S = TypeVar("_S", bound=tree.Syntax)
_Known = Mapping[Name, Closure]

_MOST_INLINED_CALLS = 200
"""A function that is passed to itself would be inlined without end."""
_MOST_NESTED_CALLS = 8
_ANY_FUNCTION = extended.FunctionType((), None)
_BOOLEAN = tree.SequenceType(tree.AtomicType(Name(XS, "boolean")))
_TESTS = "boolean contains contains-token empty ends-with exists matches not starts-with".split()  # noqa: SIM905
_OPEN_A_FLWOR = (tree.For, tree.Let, extended.Window)


def inline_functions(expr: tree.Expr) -> tree.Expr:
    expr = _Inlining().visit(expr, {})
    # Any call that is left may reach any function.
    if any(isinstance(node, Closure) and constructs(node) for node in tree.walk(expr)):
        expr = tree.transform(expr, _making_nodes)
    return tree.transform(expr, _with_shortcut)


def _with_shortcut(node: Any) -> Any:
    return with_shortcut(node) if isinstance(node, Fold) else node


def _making_nodes(node: Any) -> Any:
    is_open = isinstance(node, Apply) or (
        isinstance(node, Invoke) and not isinstance(node.group, FunctionGroup)
    )
    return replace(node, makes_nodes=True) if is_open else node


def _function_of(expr: tree.Expr, known: _Known) -> Closure | None:
    if isinstance(expr, tree.Variable):
        return known.get(expr.name)
    return expr if isinstance(expr, Closure) else None


def _unwrapped(expr: tree.Expr) -> tuple[list[tree.Clause], tree.Expr]:
    """The `let` clauses around a function, and the function. Anything else has none."""
    lets: list[tree.Clause] = []
    inner = expr
    while isinstance(inner, tree.Flwor) and all(isinstance(c, tree.Let) for c in inner.clauses):
        lets += inner.clauses
        inner = inner.result
    return (lets, inner) if isinstance(inner, Closure) else ([], expr)


def _is_one_boolean(expr: tree.Expr) -> bool:
    if isinstance(expr, tree.TypeOperation):
        return expr.operator in ("instance", "castable")
    return isinstance(expr, tree.GeneralComparison | tree.Logical) or is_call(expr, *_TESTS)


def _is_alias(expr: tree.Expr) -> bool:
    return isinstance(expr, tree.Variable) and expr.name not in FOCUS_NAMES


class _Inlining:
    def __init__(self) -> None:
        self._inlined = 0
        self._depth = 0

    def visit(self, node: _S, known: _Known) -> _S:
        visited: _S = self._visited(node, known)
        return visited

    def _visited(self, node: Any, known: _Known) -> Any:
        if isinstance(node, tree.Flwor):
            return self._flwor(node, known)
        node = tree.map_children(node, lambda child: self.visit(child, known))
        match node:
            case Apply():
                return self._apply(node, known)
            case Invoke(FunctionGroup() as group):
                return _capture_constant_arguments(node, group)
            case Coerce(_, tree.SequenceType(extended.FunctionType(result=tree.SequenceType()))):
                return self._wrapped(node, known)
            case Coerce(test, type) if type == _BOOLEAN and _is_one_boolean(test):
                return test
        return node

    def _flwor(self, node: tree.Flwor, outer: _Known) -> tree.Expr:
        known = dict(outer)
        clauses: list[tree.Clause] = []
        for written in node.clauses:
            clause = self.visit(written, known)
            if isinstance(clause, tree.Let):
                lets, value = _unwrapped(clause.value)
                clauses += lets
                clause = replace(clause, value=value)
                function = _function_of(value, known)
                if function and not free_variables(function) & FOCUS_NAMES:
                    known[clause.variable] = function
            elif isinstance(clause, tree.GroupBy):
                known = dict(outer)
            clauses.append(clause)
        result = self.visit(node.result, known)
        for index in reversed(range(len(clauses))):
            clause, later = clauses[index], clauses[index + 1 :]
            if isinstance(clause, tree.Let) and clause.variable in known:
                may_go = index or not later or isinstance(later[0], _OPEN_A_FLWOR)
                if may_go and clause.variable not in free_in_order((*later, result)):
                    del clauses[index]
        if clauses:
            return replace(node, clauses=tuple(clauses), result=result)
        return replace(result, span=result.span or node.span)

    def _apply(self, node: Apply, known: _Known) -> tree.Expr:
        lets, called = _unwrapped(node.function)
        function = _function_of(called, known)
        if function is None or len(function.parameters) != len(node.arguments):
            return node
        if self._inlined >= _MOST_INLINED_CALLS or self._depth >= _MOST_NESTED_CALLS:
            return node
        self._inlined += 1
        function = copied(function)
        pairs = list(zip(function.parameters, node.arguments, strict=True))
        lets += [tree.Let(name, value) for name, value in pairs if not _is_alias(value)]
        body = substitute(function.body, {name: it for name, it in pairs if _is_alias(it)})
        inlined = within(lets, body)
        if not any(_function_of(_unwrapped(each)[1], known) for each in node.arguments):
            return inlined
        self._depth += 1
        inlined = self.visit(inlined, known)
        self._depth -= 1
        return inlined

    def _wrapped(self, node: Coerce, known: _Known) -> tree.Expr:
        """Function coercion: a function that converts the arguments and the result of another."""
        type = node.type.item
        assert isinstance(type, extended.FunctionType)
        assert type.result
        inner = fresh_variable("function")
        parameters = [fresh_variable("argument") for _ in type.parameters]
        body = Coerce(Apply(inner, tuple(map(Coerce, parameters, type.parameters))), type.result)
        wrapper = Closure(tuple(each.name for each in parameters), body, type, span=node.span)
        binding: tree.Clause = tree.Let(inner.name, node.operand)
        if not _function_of(_unwrapped(node.operand)[1], known):
            functions = replace(node, type=replace(node.type, item=_ANY_FUNCTION))
            binding = tree.For(inner.name, functions)
        return self._flwor(tree.Flwor((binding,), wrapper, span=node.span), known)


def _capture_constant_arguments(node: Invoke, group: FunctionGroup) -> tree.Expr:
    """An argument that every call hands on as it is becomes a variable outside the functions.

    A long sequence is then shared, where each call would have had a copy.
    """
    own = tree.Variable(group.variable)
    calls = [each for each in tree.walk(group) if isinstance(each, Invoke) and each.group == own]
    entry = group.functions[node.index].parameters
    flows = [
        pair
        for each in calls
        for pair in zip(group.functions[each.index].parameters, each.arguments, strict=True)
    ]
    constants: dict[Name, tree.Expr] = {}
    lets = []
    for name, argument in zip(entry, node.arguments, strict=True):
        type = argument.type if isinstance(argument, Coerce) else None
        holders = _holders(name, type, flows)
        if holders and holders.isdisjoint(set(entry) - {name}):
            variable = fresh_variable(name.local)
            lets.append(tree.Let(variable.name, argument))
            constants |= dict.fromkeys(holders, variable)
    if not lets:
        return node

    def shortened(call: Invoke) -> Invoke:
        pairs = zip(group.functions[call.index].parameters, call.arguments, strict=True)
        return replace(call, arguments=tuple(it for name, it in pairs if name not in constants))

    def without_constants(function: Closure) -> Closure:
        body = tree.transform(
            function.body,
            lambda it: shortened(it) if isinstance(it, Invoke) and it.group == own else it,
        )
        parameters = tuple(name for name in function.parameters if name not in constants)
        return replace(function, parameters=parameters, body=substitute(body, constants))

    functions = tuple(map(without_constants, group.functions))
    return within(lets, replace(shortened(node), group=replace(group, functions=functions)))


def _holders(
    name: Name, type: tree.SequenceType | None, flows: list[tuple[Name, tree.Expr]]
) -> set[Name]:
    """The parameters that this one is handed on to. Empty if any of them gets another value too."""

    def source(value: tree.Expr) -> Name | None:
        if isinstance(value, Coerce) and value.type == type:
            value = value.operand
        return value.name if isinstance(value, tree.Variable) else None

    holders = {name}
    while new := {target for target, value in flows if source(value) in holders} - holders:
        holders |= new
    is_constant = all(source(value) in holders for target, value in flows if target in holders)
    return holders if is_constant else set()

"""Lowers function items, and the calls of declared functions that are not inlined."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pagebase.query.engines.columns.plan.function_nodes import (
    Apply,
    Closure,
    FunctionGroup,
    Invoke,
)
from pagebase.query.engines.columns.plan.nodes import Coerce
from pagebase.query.engines.columns.plan.renaming import fresh_variable, within
from pagebase.query.engines.columns.plan.types import check_type
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import Name

Renames = Mapping[Name, Name]

_ANYTHING = tree.SequenceType(tree.AnyItem(), "*")
_MOST_PARAMETERS = 999


def coerced(value: tree.Expr, type: tree.SequenceType | None) -> tree.Expr:
    if type is None:
        return value
    check_type(type)
    return Coerce(value, type, span=value.span)


def is_partial(node: tree.Call | extended.DynamicCall) -> bool:
    return any(isinstance(each, extended.Placeholder) for each in node.arguments)


def _signature(function: Any) -> extended.FunctionType:
    types = tuple(each.type or _ANYTHING for each in function.parameters)
    return extended.FunctionType(types, function.type or _ANYTHING)


@dataclass
class OpenGroup:
    """A group of functions that is still being lowered. `places` is by a declaration's id."""

    variable: tree.Variable
    places: dict[int, int] = field(default_factory=dict)
    pending: list[tuple[Any, tree.Module]] = field(default_factory=list)


class CallLowering(ABC):
    _group: OpenGroup | None = None

    @abstractmethod
    def _lower(self, node: Any, names: Renames) -> Any: ...

    @abstractmethod
    def _call(self, node: tree.Call, arguments: tuple[tree.Expr, ...]) -> tree.Expr: ...

    @abstractmethod
    def _visible(self, name: Name, arity: int | None) -> tuple[Any, tree.Module] | None: ...

    @abstractmethod
    def _body_of(self, declaration: Any, module: tree.Module, body: Any, names: Renames) -> Any: ...

    @abstractmethod
    def _without_focus(self, expr: tree.Expr) -> tree.Expr: ...

    def _function_item(self, node: Any, names: Renames) -> tree.Expr:
        """An inline function, a named one, a partial application or a dynamic call."""
        match node:
            case extended.InlineFunction():
                return self._inline_function(node, names)
            case extended.FunctionReference(name, arity):
                gaps = (extended.Placeholder(),) * min(arity, _MOST_PARAMETERS + 1)
                closure = self._function_item(tree.Call(name, gaps, span=node.span), names)
                assert isinstance(closure, Closure)
                found = self._visible(name, arity)
                return replace(closure, signature=_signature(found[0])) if found else closure
            case tree.Call():
                return self._partial(node, node.arguments, names, lambda it: self._call(node, it))
        operands = (node.function, *node.arguments)
        if is_partial(node):
            return self._partial(node, operands, names, lambda it: Apply(it[0], it[1:]))
        function, *arguments = (self._lower(each, names) for each in operands)
        return Apply(function, tuple(arguments), span=node.span)

    def _inline_function(self, node: extended.InlineFunction, outer: Renames) -> Closure:
        names, parameters, lets = dict(outer), [], []
        for parameter in node.parameters:
            variable = fresh_variable(parameter.name.local)
            parameters.append(variable.name)
            if parameter.type not in (None, _ANYTHING):
                value, variable = variable, fresh_variable(parameter.name.local)
                lets.append(tree.Let(variable.name, coerced(value, parameter.type)))
            names[parameter.name] = variable.name
        body = coerced(self._without_focus(self._lower(node.body, names)), node.type)
        return Closure(tuple(parameters), within(lets, body), _signature(node), span=node.span)

    def _partial(
        self,
        node: tree.Expr,
        operands: tuple[tree.Expr, ...],
        names: Renames,
        calling: Callable[[tuple[tree.Expr, ...]], tree.Expr],
    ) -> tree.Expr:
        """`f(?, A)` is `let $a := A return function($x) { f($x, $a) }`."""
        arguments: list[tree.Expr] = []
        parameters, lets = [], []
        for operand in operands:
            variable = fresh_variable("argument")
            if isinstance(operand, extended.Placeholder):
                parameters.append(variable.name)
            elif not isinstance(operand, tree.Literal) and operand != tree.Sequence(()):
                lets.append(tree.Let(variable.name, self._lower(operand, names)))
            else:
                arguments.append(operand)
                continue
            arguments.append(variable)
        return within(lets, Closure(tuple(parameters), calling(tuple(arguments)), span=node.span))

    def _invoke(
        self, function: tree.FunctionDeclaration, module: tree.Module, arguments: tuple[Any, ...]
    ) -> tree.Expr:
        """The first such call holds every function that it leads to, each lowered once."""
        arguments = tuple(map(coerced, arguments, (each.type for each in function.parameters)))
        if group := self._group:
            if id(function) not in group.places:
                group.places[id(function)] = len(group.pending)
                group.pending.append((function, module))
            return Invoke(group.variable, group.places[id(function)], arguments, span=function.span)
        group = OpenGroup(fresh_variable("functions"), {id(function): 0}, [(function, module)])
        self._group = group
        try:
            # The list grows while it is read.
            closures = tuple(self._member(*each) for each in group.pending)
        finally:
            self._group = None
        whole = FunctionGroup(group.variable.name, closures, span=function.span)
        return Invoke(whole, 0, arguments, span=function.span)

    def _member(self, function: tree.FunctionDeclaration, module: tree.Module) -> Closure:
        names = {each.name: fresh_variable(each.name.local).name for each in function.parameters}
        body = coerced(self._body_of(function, module, function.body, names), function.type)
        return Closure(tuple(names.values()), body, span=function.span)


def recursive_functions(declared: Mapping[tuple[Name, int | None], Any]) -> set[int]:
    """The ids of the declarations that lead back to themselves. `declared` holds them first."""
    callees = {
        key: {
            (node.name, node.arity)
            for node in tree.walk(declaration)
            if isinstance(node, extended.FunctionUse) and (node.name, node.arity) in declared
        }
        for key, (declaration, _) in declared.items()
        if key[1] is not None
    }
    found = set()
    for key, direct in callees.items():
        reached, pending = set(direct), list(direct)
        while pending and key not in reached:
            new = callees[pending.pop()] - reached
            reached |= new
            pending += new
        if key in reached:
            found.add(id(declared[key][0]))
    return found

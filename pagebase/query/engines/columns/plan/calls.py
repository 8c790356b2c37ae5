"""Lowers function items, and the calls of declared functions that are not inlined."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.plan.fold_terms import has_terms
from pagebase.query.engines.columns.plan.function_nodes import (
    Apply,
    Closure,
    Fold,
    FunctionGroup,
    Invoke,
)
from pagebase.query.engines.columns.plan.higher_order import expand
from pagebase.query.engines.columns.plan.inlining import inline_functions
from pagebase.query.engines.columns.plan.nodes import coerced
from pagebase.query.engines.columns.plan.renaming import fresh_variable, within
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import Name

Renames = Mapping[Name, Name]

_ANYTHING = tree.SequenceType(tree.AnyItem(), "*")
_MOST_PARAMETERS = 999


def _signature(function: Any) -> extended.FunctionType:
    types = tuple(each.type or _ANYTHING for each in function.parameters)
    return extended.FunctionType(types, function.type or _ANYTHING)


@dataclass
class OpenGroup:
    """A group of functions that is still being lowered. `places` is by a declaration's id."""

    variable: tree.Variable
    places: dict[int, int] = field(default_factory=dict)
    pending: list[tuple[Any, tree.Module]] = field(default_factory=list)


@dataclass
class CallLowering:
    """Its fields are the methods by which plan/lowering.py lowers all the rest."""

    lower: Callable[[Any, Renames], Any]
    call: Callable[[tree.Call, tuple[tree.Expr, ...]], tree.Expr]
    visible: Callable[[Name, int], tuple[Any, tree.Module] | None]
    body_of: Callable[[Any, tree.Module, Any, Renames], Any]
    without_focus: Callable[[tree.Expr], tree.Expr]
    group: OpenGroup | None = None

    def function_item(self, node: Any, names: Renames) -> tree.Expr:
        """An inline function, a named one, a partial application or a dynamic call."""
        match node:
            case extended.InlineFunction():
                return self._inline_function(node, names)
            case extended.FunctionReference(name, arity):
                if arity > _MOST_PARAMETERS:
                    raise Declined("a function of so many parameters", node.span)
                gaps = (extended.Placeholder(),) * arity
                closure = self.function_item(tree.Call(name, gaps, span=node.span), names)
                assert isinstance(closure, Closure)
                found = self.visible(name, arity)
                return replace(closure, signature=_signature(found[0])) if found else closure
            case tree.Call():
                return self._partial(node, node.arguments, names, lambda it: self.call(node, it))
        operands = (node.function, *node.arguments)
        if extended.Placeholder() in node.arguments:
            return self._partial(node, operands, names, lambda it: Apply(it[0], it[1:]))
        function, *arguments = (self.lower(each, names) for each in operands)
        return Apply(function, tuple(arguments), span=node.span)

    def higher_order(self, node: tree.Call, arguments: tuple[tree.Expr, ...]) -> tree.Expr | None:
        loop = expand(node.name, arguments, self.lower)
        if isinstance(loop, tree.Call):
            return self.call(replace(loop, span=node.span), loop.arguments)
        if isinstance(loop, tree.Flwor):
            result = replace(loop.result, span=node.span)
            if isinstance(result, Fold):
                result = replace(result, reads_only_values=has_terms(node))
            loop = replace(loop, result=result)
        return loop and replace(loop, span=node.span)

    def finished(self, plan: tree.Expr) -> tree.Expr:
        return inline_functions(plan)

    @contextmanager
    def outside_group(self) -> Iterator[None]:
        """For a global variable, which is bound outside every function."""
        group, self.group = self.group, None
        try:
            yield
        finally:
            self.group = group

    def _inline_function(self, node: extended.InlineFunction, outer: Renames) -> Closure:
        names, parameters, lets = dict(outer), [], []
        for parameter in node.parameters:
            variable = fresh_variable(parameter.name.local)
            parameters.append(variable.name)
            if parameter.type not in (None, _ANYTHING):
                value, variable = variable, fresh_variable(parameter.name.local)
                lets.append(tree.Let(variable.name, coerced(value, parameter.type)))
            names[parameter.name] = variable.name
        body = coerced(self.without_focus(self.lower(node.body, names)), node.type)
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
                lets.append(tree.Let(variable.name, self.lower(operand, names)))
            else:
                arguments.append(operand)
                continue
            arguments.append(variable)
        return within(lets, Closure(tuple(parameters), calling(tuple(arguments)), span=node.span))

    def invoke(
        self, function: tree.FunctionDeclaration, module: tree.Module, arguments: tuple[Any, ...]
    ) -> tree.Expr:
        """The first such call holds every function that it leads to, each lowered once."""
        arguments = tuple(map(coerced, arguments, (each.type for each in function.parameters)))
        if group := self.group:
            if id(function) not in group.places:
                group.places[id(function)] = len(group.pending)
                group.pending.append((function, module))
            return Invoke(group.variable, group.places[id(function)], arguments, span=function.span)
        group = OpenGroup(fresh_variable("functions"), {id(function): 0}, [(function, module)])
        self.group = group
        try:
            # The list grows while it is read.
            closures = tuple(self._member(*each) for each in group.pending)
        finally:
            self.group = None
        whole = FunctionGroup(group.variable.name, closures, span=function.span)
        return Invoke(whole, 0, arguments, span=function.span)

    def _member(self, function: tree.FunctionDeclaration, module: tree.Module) -> Closure:
        names = {each.name: fresh_variable(each.name.local).name for each in function.parameters}
        body = coerced(self.body_of(function, module, function.body, names), function.type)
        return Closure(tuple(names.values()), body, span=function.span)

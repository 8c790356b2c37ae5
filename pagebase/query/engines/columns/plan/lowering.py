"""Turns a query and its modules into one expression, or declines what columns does not run.

Variables get names of their own, functions are inlined, and the focus is made explicit:

    declare function local:f($x) { $x/name() }; local:f($a)
    becomes    let $x#1 := $a return $x#1/name($focus)
"""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial, reduce
from itertools import count
from typing import TYPE_CHECKING, Any

from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.plan.call_graph import recursive_functions
from pagebase.query.engines.columns.plan.constructors import with_namespaces
from pagebase.query.engines.columns.plan.errors import Raise, lower_try
from pagebase.query.engines.columns.plan.nodes import HandOver, Traced, call, coerced, is_call
from pagebase.query.engines.columns.plan.qnames import resolved_cast
from pagebase.query.engines.columns.plan.settings import CollationKey, apply_settings
from pagebase.query.engines.columns.plan.types import check_type
from pagebase.query.language import library
from pagebase.query.language.analysis.variables import (
    CONTEXT_ITEM,
    DEFAULT_TO_CONTEXT_ITEM,
    FOCUS_NAMES,
    LAST,
    POSITION,
    free_variables,
)
from pagebase.query.language.imports import namespace_of
from pagebase.query.language.library.functions import FUNCTIONS, Visibility
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import FN, PB, XS, Name

if TYPE_CHECKING:
    from pagebase.query.engines.columns.plan.calls import CallLowering

_MOST_INLINED_CALLS = 200
_ONE_STRING = tree.SequenceType(tree.AtomicType(Name(XS, "string")))
_TAKE_A_FUNCTION = (
    "apply",
    "filter",
    "fold-left",
    "fold-right",
    "for-each",
    "for-each-pair",
    "sort",
)
_AS_THEY_ARE = frozenset(
    {
        *(tree.Literal, tree.Sequence, tree.Range, tree.Unary, tree.If, tree.Lookup),
        *(tree.Arithmetic, tree.GeneralComparison, tree.ValueComparison, tree.NodeComparison),
        *(tree.Logical, tree.SetOperation, tree.Path, tree.Filter, tree.SimpleMap, tree.NameTest),
        *(tree.DirectAttribute, tree.DirectText),
        *(tree.MapConstructor, tree.MapEntry, tree.ArrayConstructor),
        *(tree.Where, tree.OrderBy, tree.GroupBy),
        *(CollationKey, HandOver),
    }
)
_DECLARATIONS = (
    tree.FunctionDeclaration,
    tree.VariableDeclaration,
    tree.NamespaceDeclaration,
    extended.ModuleImport,
)

Renames = Mapping[Name, Name]
Given = Callable[[Name], tree.Expr | None]
"""The value that an external variable was given, if any."""
IsKnown = Callable[[Name, int], bool]
"""Whether the engine runs the function of this name and arity."""


def lower(query: Query, given: Given, is_known: IsKnown) -> tree.Expr:
    return _Lowering(apply_settings(query), given, is_known).run()


def _declined(node: tree.Syntax) -> Declined:
    words = "".join(f" {c.lower()}" if c.isupper() else c for c in type(node).__name__)
    return Declined(f"the construct '{words.strip()}'", node.span)


def _checked(value: tree.Expr, type: tree.SequenceType | None) -> tree.Expr:
    if type is None:
        return value
    check_type(type)
    return tree.TypeOperation("treat", value, type, span=value.span)


def _key_of(
    declaration: tree.FunctionDeclaration | tree.VariableDeclaration,
) -> tuple[Name, int | None]:
    parameters = getattr(declaration, "parameters", None)
    return declaration.name, None if parameters is None else len(parameters)


class _Lowering:
    def __init__(self, query: Query, given: Given, is_known: IsKnown) -> None:
        self._query = query
        self._given = given
        self._is_known = is_known
        self._module = query.main
        self._numbers = count()
        self._declared: dict[tuple[Name, int | None], tuple[Any, tree.Module]] = {}
        self._globals: dict[Name, tree.Let] = {}
        self._open: list[tree.Syntax] = []
        self._visited: set[int] = set()
        self._inlined = 0
        for module in (query.main, *query.libraries):
            for declaration in module.prolog:
                self._declare(declaration, module)
        self._recursive = recursive_functions(self._declared)
        self._made_calls: CallLowering | None = None

    @property
    def _calls(self) -> "CallLowering":
        if self._made_calls is None:
            from pagebase.query.engines.columns.plan.calls import CallLowering

            self._made_calls = CallLowering(
                self._lower, self._call, self._visible, self._body_of, self._without_focus
            )
        return self._made_calls

    def run(self) -> tree.Expr:
        assert self._query.main.body is not None
        body = self._without_focus(self._lower(self._query.main.body, {}))
        lets = tuple(self._globals.values())
        # What the query never uses can still hold a static error, which only Saxon may report.
        for (_, arity), (declaration, module) in self._declared.items():
            if id(declaration) not in self._visited and module is self._query.main:
                if arity is None:
                    self._global(declaration, module)
                else:
                    self._inline(declaration, module, (tree.Sequence(()),) * arity)
        whole = tree.Flwor(lets, body) if lets else body
        return self._made_calls.finished(whole) if self._made_calls else whole

    def _declare(self, declaration: tree.Syntax, module: tree.Module) -> None:
        if not isinstance(declaration, _DECLARATIONS):
            raise _declined(declaration)
        if isinstance(declaration, tree.FunctionDeclaration | tree.VariableDeclaration):
            key = _key_of(declaration)
            if key in self._declared:
                raise Declined("a name that is declared twice", declaration.span)
            self._declared[key] = declaration, module

    def _visible(self, name: Name, arity: int | None) -> tuple[Any, tree.Module] | None:
        found = self._declared.get((name, arity))
        if found is None or found[1] is self._module:
            return found
        imports = (d.uri for d in self._module.prolog if isinstance(d, extended.ModuleImport))
        is_private = any(each.name.local == "private" for each in found[0].annotations)
        return found if name.uri in imports and not is_private else None

    def _in_library(self, name: Name, arity: int | None) -> tuple[Any, tree.Module] | None:
        """A module of the library also sees its own private functions and variables."""
        span = self._module.span if namespace_of(self._module) == PB else None
        files = (span and span.source.file, None if arity is None else library.file_of(name))
        for file in filter(None, files):
            for module in library.declaring(file, f"{'$' * (arity is None)}pb:{name.local}"):
                declaration: Any = module.prolog[0]
                if _key_of(declaration) == (name, arity):
                    return declaration, module
        return None

    def _fresh(self, name: Name) -> Name:
        return Name(f"#{next(self._numbers)}", name.local)

    def _without_focus(self, expr: tree.Expr) -> tree.Expr:
        if free_variables(expr) & FOCUS_NAMES:
            raise Declined("a context item where there is none", expr.span)
        return expr

    def _body_of(self, declaration: Any, module: tree.Module, body: Any, names: Renames) -> Any:
        if any(declaration is each for each in self._open):
            raise Declined(f"the recursion of {declaration.name}", declaration.span)
        if body is None:
            raise Declined(f"{declaration.name}, which has no value", declaration.span)
        caller, self._module = self._module, module
        self._open.append(declaration)
        self._visited.add(id(declaration))
        lowered = self._without_focus(self._lower(body, names))
        self._open.pop()
        self._module = caller
        return lowered

    def _global(self, declaration: tree.VariableDeclaration, module: tree.Module) -> Name:
        name = declaration.name
        if name not in self._globals:
            if declaration.external and (given := self._given(name)):
                value = coerced(given, declaration.type)
                self._visited.add(id(declaration))
            else:
                with self._made_calls.outside_group() if self._made_calls else nullcontext():
                    lowered = self._body_of(declaration, module, declaration.value, {})
                value = _checked(lowered, declaration.type)
            self._globals[name] = tree.Let(self._fresh(name), value)
        return self._globals[name].variable

    def _inline(
        self, function: tree.FunctionDeclaration, module: tree.Module, arguments: tuple[Any, ...]
    ) -> tree.Expr:
        self._inlined += 1
        if self._inlined > _MOST_INLINED_CALLS or id(function) in self._recursive:
            return self._calls.invoke(function, module, arguments)
        names = {parameter.name: self._fresh(parameter.name) for parameter in function.parameters}
        lets = tuple(
            tree.Let(names[parameter.name], coerced(argument, parameter.type))
            for parameter, argument in zip(function.parameters, arguments, strict=True)
        )
        body = coerced(self._body_of(function, module, function.body, names), function.type)
        return tree.Flwor(lets, body, span=function.span) if lets else body

    def _lower(self, node: Any, names: Renames) -> Any:
        if type(node) not in _AS_THEY_ARE:
            match node:
                case tree.Variable() | tree.GroupKey(collation=None):
                    return self._reference(node, names)
                case tree.Call() if is_call(node, "error") and namespace_of(self._module) == PB:
                    return Raise(None, span=node.span)
                case extended.Try():
                    return lower_try(node, names, self._lower)
                case extended.InlineFunction() | extended.FunctionReference():
                    return self._calls.function_item(node, names)
                case extended.DynamicCall():
                    return self._calls.function_item(node, names)
                case tree.Call() if extended.Placeholder() in node.arguments:
                    return self._calls.function_item(node, names)
                case tree.Call():
                    return self._call(node, tuple(self._lower(a, names) for a in node.arguments))
                case tree.ContextItem():
                    return CONTEXT_ITEM
                case tree.Root():
                    document = tree.SequenceType(tree.KindTest("document-node"))
                    return _checked(call("root", CONTEXT_ITEM, like=node), document)
                case tree.Flwor():
                    clauses, inner = self._clauses(node.clauses, names)
                    return tree.Flwor(clauses, self._lower(node.result, inner), span=node.span)
                case tree.Quantified():
                    clauses, inner = self._clauses(node.bindings, names)
                    return _quantified(node, clauses, self._lower(node.condition, inner))
                case extended.Switch(keyword="switch" | "typeswitch"):
                    return self._switch(node, names)
                case tree.SequenceType() | tree.KindTest():
                    check_type(node)
                    return node
                case tree.Step() if node.axis != "namespace":
                    pass
                case tree.TypeOperation():
                    node = resolved_cast(node, self._module)
                case tree.OrderKey(collation=None):
                    pass
                case tree.DirectElement() | tree.Computed():
                    node = with_namespaces(node, self._module)
                case _:
                    raise _declined(node)
        return tree.map_children(node, lambda child: self._lower(child, names))

    def _reference(self, node: tree.Variable | tree.GroupKey, names: Renames) -> tree.Syntax:
        if isinstance(node, tree.GroupKey):
            return tree.GroupKey(names[node.variable], span=node.span)
        if node.name in names:
            return tree.Variable(names[node.name], span=node.span)
        if found := self._visible(node.name, None) or self._in_library(node.name, None):
            return tree.Variable(self._global(*found), span=node.span)
        raise Declined(f"the unknown variable ${node.name}", node.span)

    def _call(self, node: tree.Call, arguments: tuple[tree.Expr, ...]) -> tree.Expr:
        name = node.name
        if found := self._visible(name, len(arguments)):
            return self._inline(*found, arguments)
        if name.uri == PB and not self._is_known(name, len(arguments)):
            if found := self._in_library(name, len(arguments)):
                try:
                    return replace(self._inline(*found, arguments), span=node.span)
                except Declined:
                    raise Declined(f"the function {name}", node.span) from None
        if name.local in _TAKE_A_FUNCTION and len(arguments) > 1:
            if loop := self._calls.higher_order(node, arguments):
                return loop
        if name.uri == XS and len(arguments) == 1:
            check_type(type := tree.SequenceType(tree.AtomicType(name), "?"))
            cast = tree.TypeOperation("cast", arguments[0], type, span=node.span)
            return resolved_cast(cast, self._module)
        if name.uri == FN and not arguments:
            if name.local in ("current-date", "current-dateTime", "current-time"):
                # As a variable, it has one value on every engine and machine that takes a part.
                now = self._globals.setdefault(name, tree.Let(self._fresh(name), node))
                return tree.Variable(now.variable, span=node.span)
            if name.local in ("position", "last"):
                return tree.Variable(LAST if name.local == "last" else POSITION, span=node.span)
            if name.local in ("normalize-space", "string-length"):
                arguments = (call("string", CONTEXT_ITEM, like=node),)
            elif name in DEFAULT_TO_CONTEXT_ITEM and self._is_known(name, 1):
                arguments = (CONTEXT_ITEM,)
        if is_call(node, "error") and len(arguments) <= 3:
            return Raise(arguments, span=node.span)
        if is_call(node, "trace") and len(arguments) in (1, 2) and not self._catches():
            value, label, *_ = *arguments, tree.Literal("string", "*")
            return Traced(value, coerced(label, _ONE_STRING), span=node.span)
        if is_call(node, "lang") and len(arguments) == 1:
            arguments += (CONTEXT_ITEM,)
        if not self._is_known(name, len(arguments)) or self._is_out_of_reach(name):
            raise Declined(f"the function {name}#{len(arguments)}", node.span)
        return tree.Call(name, arguments, span=node.span)

    def _catches(self) -> bool:
        """A `try` runs again without the iterations that failed, so a trace would repeat itself."""
        modules = (self._query.main, *self._query.libraries)
        return any(isinstance(node, extended.Try) for each in modules for node in tree.walk(each))

    def _is_out_of_reach(self, name: Name) -> bool:
        """A private function of the library has a kernel for the library's own use."""
        is_private = name in FUNCTIONS and FUNCTIONS[name].visibility is Visibility.PRIVATE
        return is_private and self._module is self._query.main

    def _clauses(
        self, clauses: tuple[tree.Clause, ...], outer: Renames
    ) -> tuple[tuple[tree.Clause, ...], Renames]:
        names = dict(outer)

        def bind(name: Name) -> Name:
            names[name] = self._fresh(name)
            return names[name]

        def condition(written: extended.WindowCondition) -> extended.WindowCondition:
            variables = tuple((role, bind(name)) for role, name in written.variables)
            return extended.WindowCondition(variables, self._lower(written.condition, names))

        lowered: list[tree.Clause] = []
        for clause in clauses:
            match clause:
                case tree.For(variable, source, position, type, allowing_empty):
                    source = self._lower(source, names)
                    if type is not None:
                        source = tree.SimpleMap(source, _checked(CONTEXT_ITEM, type))
                        if allowing_empty:
                            raise _declined(clause)
                    at = position and bind(position)
                    lowered.append(tree.For(bind(variable), source, at, None, allowing_empty))
                case tree.Let(variable, value, type):
                    value = _checked(self._lower(value, names), type)
                    lowered.append(tree.Let(bind(variable), value))
                case extended.Window(_, variable, source, start, end, _, type):
                    source, start = self._lower(source, names), condition(start)
                    end, window = end and condition(end), bind(variable)
                    lowered.append(
                        extended.Window(clause.kind, window, source, start, end, clause.only_end)
                    )
                    if type is not None:
                        members = _checked(tree.Variable(window), type)
                        lowered.append(tree.Let(bind(variable), members))
                case tree.Count(variable):
                    lowered.append(tree.Count(bind(variable)))
                case _:
                    lowered.append(self._lower(clause, names))
        return tuple(lowered), names

    def _switch(self, node: extended.Switch, names: Renames) -> tree.Expr:
        """A chain of conditionals."""
        operand = tree.Variable(self._fresh(Name("", "operand")))
        value = self._lower(node.operand, names)
        if node.keyword == "switch":
            value = call("zero-or-one", call("data", value))
        chain: Any = None
        for case in reversed(node.cases):
            inner = {**names, case.variable: operand.name} if case.variable else names
            result = self._lower(case.result, inner)
            tests: list[Any] = [
                tree.TypeOperation("instance", operand, test)
                if node.keyword == "typeswitch"
                else call("deep-equal", operand, call("zero-or-one", call("data", test)))
                for test in (self._lower(test, names) for test in case.tests)
            ]
            if tests:
                holds = reduce(partial(tree.Logical, "or"), tests)
                result = tree.If(holds, result, chain, span=case.span)
            chain = result
        return tree.Flwor((tree.Let(operand.name, value),), chain, span=node.span)


def _quantified(
    node: tree.Quantified, clauses: tuple[tree.Clause, ...], condition: tree.Expr
) -> tree.Expr:
    """`some $x in E satisfies C` is `exists(for $x in E where C return 1)`."""
    is_some = node.quantifier == "some"
    where = tree.Where(condition if is_some else call("not", condition))
    witnesses = tree.Flwor((*clauses, where), tree.Literal("integer", "1"), span=node.span)
    return call("exists" if is_some else "empty", witnesses, like=node)

"""Cuts the expressions that columns declined out of a query, for Saxon to evaluate in batches.

    for $a in //a return f($a/@href)    becomes    for $a in //a return HandOver(f($1), $a/@href)

The operands, and all around the expression, stay on columns. Where an expression cannot stand
alone, as when its value is a function, the one that encloses it is handed over instead.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any

from pagebase.query.engines.columns.declined import Declined, Failed, TooLarge, TooNarrow
from pagebase.query.engines.columns.plan.fold_terms import with_terms_apart
from pagebase.query.engines.columns.plan.nodes import HandOver, call
from pagebase.query.engines.saxon.batch import Batch
from pagebase.query.engines.shared.building import temporary
from pagebase.query.language.analysis import portability
from pagebase.query.language.analysis.effects import constructs, function_of
from pagebase.query.language.analysis.static_types import gives_nodes
from pagebase.query.language.analysis.variables import (
    FOCUS,
    FOCUS_NAMES,
    bound_by,
    free_variables,
)
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.source import Span
from pagebase.query.running.probes import probe
from pagebase.rows.items import Value

_DECLARATIONS = (tree.FunctionDeclaration, tree.VariableDeclaration)
_OF_ONE_TUPLE = (tree.For, tree.Let, tree.Where, extended.Window)
_NEVER_ALONE = (
    *(extended.InlineFunction, extended.FunctionReference, extended.Placeholder),
    tree.DirectText,
)


class _Stuck(Exception):
    """The expression needs more than the values that it reads."""


class HandOvers:
    """For one request: which of its expressions go to Saxon."""

    def __init__(self, query: Query, variables: Mapping[str, Value], allow_external: bool) -> None:
        self._query = query = with_terms_apart(query)
        self._variables = variables
        self._allow_external = allow_external
        self._modules = (query.main, *query.libraries)
        self._nodes = [node for module in self._modules for node in tree.walk(module)]
        self._parents = {id(child): node for node in self._nodes for child in tree.children(node)}
        self._declarations = [node for node in self._nodes if isinstance(node, _DECLARATIONS)]
        # Both hold the ids of expressions. One that is merged goes as a part of its parent.
        self._handed: set[int] = set()
        self._merged: set[int] = set()
        self._undivided: set[int] = set()
        self.reasons: list[Declined] = []

    def after(self, declined: Declined) -> Query | None:
        """The query to try next. None if only the whole of it can go to Saxon."""
        if isinstance(declined, Failed | TooLarge):
            return None
        try:
            if isinstance(declined, TooNarrow):
                self._widen(self._nodes[declined.number])
            elif node := next(filter(None, map(self._node_at, declined.spans)), None):
                self._hand(node)
                self.reasons.append(declined)
            else:
                return None
            main, *libraries = (self._cut(module, module) for module in self._modules)
        except _Stuck:
            return None
        if isinstance(main.body, HandOver) and not main.body.operands:
            return None
        return Query(main, tuple(libraries))

    def _node_at(self, span: Span | None) -> tree.Syntax | None:
        """The smallest that holds the span. Of several with one span, the outermost."""
        around = [
            (own.end - own.start, index)
            for index, node in enumerate(self._nodes)
            if span and (own := node.span) and own.source is span.source
            if own.start <= span.start and span.end <= own.end and not isinstance(node, tree.Module)
        ]
        return self._nodes[min(around)[1]] if around else None

    def _hand(self, node: tree.Syntax) -> None:
        if isinstance(node, _DECLARATIONS):
            self._merge_declaration(node)
        elif id(node) in self._handed or id(node) in self._merged:
            self._merge(node)
        elif isinstance(node, tree.Expr) and self._can_stand_alone(node):
            self._handed.add(id(node))
        else:
            self._merge(node)

    def _can_stand_alone(self, node: tree.Expr) -> bool:
        if isinstance(node, _NEVER_ALONE) or portability.gives_function(node):
            return False
        if isinstance(node, tree.Path | tree.Filter) and gives_nodes(node):
            if id(tree.children(node)[0]) in self._merged:
                return False
        around = self._parents.get(id(node))
        while around is not None and not getattr(around, "namespaces", ()):
            around = self._parents.get(id(around))
        return around is None

    def _widen(self, node: tree.Syntax) -> None:
        if self._own_clauses(node):
            self._undivided.add(id(node))
        else:
            self._merge(node)

    def _own_clauses(self, node: tree.Syntax) -> tuple[tree.Clause, ...]:
        """The start of a handed FLWOR, which columns can run while Saxon takes each tuple."""
        if not isinstance(node, tree.Flwor) or id(node) in self._undivided:
            return ()
        own = tuple(takewhile(lambda clause: id(clause) not in self._merged, node.clauses))
        rest = node.clauses[len(own) :]
        return own if rest and all(isinstance(each, _OF_ONE_TUPLE) for each in rest) else ()

    def _merge(self, node: tree.Syntax) -> None:
        parent = self._parents.get(id(node))
        if parent is None or isinstance(parent, tree.Module):
            raise _Stuck
        self._handed.discard(id(node))
        self._merged.add(id(node))
        if id(parent) not in self._handed:
            self._hand(parent)

    def _merge_declaration(self, declaration: Any) -> None:
        """Its uses go to Saxon, with the declaration."""
        if id(declaration) in self._merged:
            return
        self._merged.add(id(declaration))
        for node in self._nodes:
            if isinstance(declaration, tree.VariableDeclaration):
                if node == tree.Variable(declaration.name):
                    self._merge(node)
            elif function_of(node) == declaration.name and id(node) not in self._handed:
                self._hand(node)

    def _cut(self, node: Any, module: tree.Module) -> Any:
        if isinstance(node, tree.Module):
            kept = tuple(each for each in node.prolog if id(each) not in self._merged)
            node = replace(node, prolog=kept)
        if id(node) not in self._handed:
            return tree.map_children(node, lambda child: self._cut(child, module))
        number = next(number for number, each in enumerate(self._nodes) if each is node)
        if own := self._own_clauses(node):
            rest = replace(node, clauses=node.clauses[len(own) :])
            clauses = tuple(self._cut(each, module) for each in own)
            return replace(node, clauses=clauses, result=self._hand_over(rest, number, module))
        return self._hand_over(node, number, module)

    def _hand_over(self, node: tree.Expr, number: int, module: tree.Module) -> HandOver:
        operands = _Operands(self._merged)
        body = operands.residue_of(node)
        reached = [body, *self._reached_from(body)]
        parts = [part for each in reached for part in tree.walk(each)]
        if free_variables(body) & FOCUS_NAMES or not all(map(portability.is_portable, parts)):
            raise _Stuck
        if any(isinstance(d, tree.VariableDeclaration) and self._has_identity(d) for d in reached):
            raise _Stuck
        # A value comes back with its base type, which only a test of its type can tell.
        tests, own = portability.subtype_tests(self._nodes), set(map(id, tree.walk(body)))
        if any(map(portability.may_give_subtype, parts)) and not own.issuperset(map(id, tests)):
            raise _Stuck
        makes_nodes = constructs(body)
        batch = Batch(
            self._program(body, module),
            tuple(operands.found.values()),
            self._variables if len(reached) > 1 else {},
            self._allow_external,
            makes_nodes,
        )
        return HandOver(
            tuple(self._cut(each, module) for each in operands.expressions),
            frozenset(operands.guarded),
            batch,
            number,
            makes_nodes,
            looks_outward=any(map(portability.looks_outward, parts)),
            orders_nodes=any(map(portability.orders_nodes, parts)),
            needs_subtypes=bool(tests),
            span=node.span,
        )

    def _has_identity(self, variable: tree.VariableDeclaration) -> bool:
        """Whether Saxon's copy of a variable could differ from the one on columns."""
        if variable.value is None:
            return False
        has_copy = id(variable) not in self._merged and constructs(variable.value)
        return has_copy or bool(free_variables(variable.value) & FOCUS_NAMES)

    def _reached_from(self, body: tree.Expr) -> list[tree.Syntax]:
        reached: list[tree.Syntax] = [body]
        unused = self._declarations
        for user in reached:
            names = {*free_variables(user), *map(function_of, tree.walk(user))}
            reached += [each for each in unused if each.name in names]
            unused = [each for each in unused if each.name not in names]
        return reached[1:]

    def _program(self, body: tree.Expr, module: tree.Module) -> Query:
        """A query with the static context of the module."""
        own = (module.namespace,) if module.namespace else ()
        prolog = (
            *own,
            *(d for d in module.prolog if not isinstance(d, extended.ContextDeclaration)),
        )
        main = tree.Module(prolog, body, span=module.span)
        return probe(Query(main, tuple(m for m in self._query.libraries if m is not module)), body)


class _Operands:
    """Takes from an expression the parts that columns evaluates, and leaves variables for them."""

    def __init__(self, merged: set[int]) -> None:
        self._merged = merged
        self.found: dict[object, Name] = {}
        self.expressions: list[tree.Expr] = []
        self.guarded: set[int] = set()
        """The operands that Saxon might not have evaluated, or might have caught an error in."""

    def residue_of(self, node: tree.Expr) -> tree.Expr:
        residue: tree.Expr = self._within(node, frozenset(), is_strict=True)
        if FOCUS in free_variables(residue):
            return tree.SimpleMap(self._variable(tree.ContextItem(), True), residue)
        return residue

    def _within(self, node: Any, bound: frozenset[Name], *, is_strict: bool) -> Any:
        scopes = _scopes(node, bound)
        strict = portability.strict_children(node) if is_strict else ()

        def change(child: Any) -> Any:
            inner, is_sure = next(scopes), any(child is each for each in strict)
            if not self._is_operand(child, inner, is_sure):
                return self._within(child, inner, is_strict=is_sure)
            if portability.atomizes(node, child):
                child = call("data", child, like=child)
            return self._variable(child, is_sure)

        return tree.map_children(node, change)

    def _is_operand(self, node: tree.Syntax, bound: frozenset[Name], is_strict: bool) -> bool:
        if not isinstance(node, tree.Expr) or isinstance(node, (tree.Literal, *_NEVER_ALONE)):
            return False
        if id(node) in self._merged or not free_variables(node).isdisjoint(bound):
            return False
        last = node.right if isinstance(node, tree.Path) else node
        if portability.gives_function(node) or last == tree.EVERYTHING_BELOW:
            return False
        if not is_strict:
            return portability.only_reads(node)
        # Saxon builds what needs no page as fast, and a node that it makes keeps its identity.
        return not isinstance(node, tree.DirectElement | tree.Computed)

    def _variable(self, operand: tree.Expr, is_strict: bool) -> tree.Variable:
        key = id(operand) if constructs(operand) else operand
        if key not in self.found:
            if not is_strict and not isinstance(operand, tree.Variable):
                self.guarded.add(len(self.found))
            self.found[key] = temporary(f"operand-{len(self.found)}")
            self.expressions.append(operand)
        return tree.Variable(self.found[key], span=operand.span)


def _scopes(node: tree.Syntax, bound: frozenset[Name]) -> Iterator[frozenset[Name]]:
    """For each child: the variables that it may see bound within the handed expression."""
    if isinstance(node, extended.Case | extended.WindowCondition):
        bound = bound.union(bound_by(node))
    for index, child in enumerate(tree.children(node)):
        is_focused = isinstance(node, tree.Path | tree.SimpleMap | tree.Filter) and index
        if is_focused or isinstance(node, tree.Step | extended.InlineFunction):
            bound |= FOCUS_NAMES
        yield bound
        if not isinstance(child, extended.Case):
            bound = bound.union(bound_by(child))

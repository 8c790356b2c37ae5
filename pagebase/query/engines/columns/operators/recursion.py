"""Recursive functions, level by level.

On the way down, a body is evaluated only as far as its calls' arguments. All the calls of one
function, from whichever branch, then make one loop of the next level. On the way up, each body
gets the results of its calls, and is finished. A call whose arguments need the result of another
is made then, as a recursion of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns.declined import check_size
from pagebase.query.engines.columns.evaluator import evaluate, evaluates, holds
from pagebase.query.engines.columns.operators.closures import capture, enter, on_behalf_of
from pagebase.query.engines.columns.operators.flwor import bind_lazily, stream
from pagebase.query.engines.columns.plan.function_nodes import Apply, FunctionGroup, Invoke
from pagebase.query.engines.columns.plan.nodes import Coerce, call
from pagebase.query.engines.columns.plan.renaming import fresh_variable
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.column import Nodes, parts_of
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.function_items import Functions
from pagebase.query.engines.columns.values.sequences import Sequences, chain, empties, stack
from pagebase.query.language.analysis.variables import CONTEXT_ITEM, free_variables
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import Name

_Finish = Callable[[], Sequences]
"""Gives a value, once the level below has its results."""

# These evaluate all their operands in their own loop.
_STRICT = (
    *(tree.Sequence, tree.Range, tree.Unary, tree.Call, tree.TypeOperation, Coerce, Apply, Invoke),
    *(tree.Arithmetic, tree.GeneralComparison, tree.ValueComparison, tree.NodeComparison),
    *(tree.SetOperation, tree.DirectElement, tree.DirectAttribute, tree.Computed, tree.Lookup),
    *(tree.MapConstructor, tree.MapEntry, tree.ArrayConstructor),
)
_OF_ONE_TUPLE = (tree.For, tree.Let, tree.Where, extended.Window)
_RESULT = fresh_variable("result")
_IN_DOCUMENT_ORDER = tree.Path(_RESULT, CONTEXT_ITEM)


@dataclass
class _Calls:
    """What one place in a body asks for. `owners` are iterations of the outermost call."""

    functions: Functions
    arguments: list[Sequences]
    owners: Ints
    result: Sequences | None = None

    def take_result(self) -> Sequences:
        result, self.result = self.result, None
        assert result is not None
        return result


@evaluates(Invoke)
def _invoke(expr: Invoke, scope: Scope) -> Sequences:
    first = _calls_of(expr, scope, np.arange(scope.size))
    group = first.functions.environment.code
    assert isinstance(group, FunctionGroup)
    level, held = {expr.index: [first]}, 0
    started: list[tuple[list[_Calls], Ints, Scope, _Finish]] = []
    while level:
        below: dict[int, list[_Calls]] = {}
        for index, members in level.items():
            functions = Functions.join([each.functions for each in members])
            owners = np.concatenate([each.owners for each in members])
            columns = zip(*(each.arguments for each in members), strict=True)
            arguments = [stack(it) if len(it) > 1 else it[0] for it in columns]
            check_size(held := held + len(functions) + sum(len(it.items) for it in arguments))
            closure = group.functions[index]
            inner = enter(functions, closure, arguments, scope.run)
            with on_behalf_of(scope, owners, inner):
                finish = _Body(group.variable, inner, owners, below).start(closure.body, inner)
            started.append((members, owners, inner, finish))
        level = below
    while started:
        members, owners, inner, finish = started.pop()
        with on_behalf_of(scope, owners, inner):
            _share_out(finish(), members)
    return first.take_result()


def _calls_of(expr: Invoke, scope: Scope, owners: Ints) -> _Calls:
    if isinstance(expr.group, FunctionGroup):
        functions: Any = capture(expr.group, scope)
    else:
        functions = evaluate(expr.group, scope).items
    return _Calls(functions, [evaluate(each, scope) for each in expr.arguments], owners)


def _share_out(results: Sequences, members: list[_Calls]) -> None:
    start = 0
    for each in members:
        stop = start + len(each.functions)
        each.result = results.gather(np.arange(start, stop)) if len(members) > 1 else results
        start = stop


class _Body:
    """Starts a body in the loop `scope`, and adds to `calls`, which is by the function called."""

    def __init__(
        self, group: Name, scope: Scope, owners: Ints, calls: dict[int, list[_Calls]]
    ) -> None:
        self._scope, self._owners, self._calls = scope, owners, calls
        self._group = tree.Variable(group)
        self._awaited = {group}
        """The group, and the variables whose values need a result."""

    def _is_ready(self, *parts: tree.Syntax) -> bool:
        return all(self._awaited.isdisjoint(free_variables(part)) for part in parts)

    def _recurs(self, node: tree.Syntax) -> bool:
        return self._group.name in free_variables(node)

    def start(self, expr: tree.Expr, scope: Scope) -> _Finish:
        if not scope.size or not self._recurs(expr):
            return partial(evaluate, expr, scope)
        scope.run.deadline.check()
        match expr:
            case Invoke() if self._is_due(expr):
                calls = _calls_of(expr, scope, self._owners.take(scope.map_to(self._scope)))
                self._calls.setdefault(expr.index, []).append(calls)
                return calls.take_result
            case tree.If(test) if self._is_ready(test):
                return self._conditional(expr, scope)
            case tree.Logical(operator, left, right) if self._is_ready(left):
                branches = call("boolean", right), call("false" if operator == "and" else "true")
                then, otherwise = branches if operator == "and" else branches[::-1]
                return self._conditional(tree.If(left, then, otherwise), scope)
            case tree.SimpleMap(left) | tree.Path(left) if self._is_ready(left):
                return self._for_each_item(expr, scope)
            case tree.Flwor():
                return self._flwor(expr, scope)
        return self._operands_first(expr, scope)

    def _is_due(self, expr: Invoke) -> bool:
        return expr.group == self._group and self._is_ready(*expr.arguments)

    def _conditional(self, expr: tree.If, scope: Scope) -> _Finish:
        test = holds(expr.condition, scope)
        branches: list[tuple[Ints, _Finish]] = []
        for branch, mask in ((expr.then, test), (expr.otherwise, ~test)):
            if mask.all():
                return self.start(branch, scope)
            if len(taken := np.flatnonzero(mask)):
                branches.append((taken, self.start(branch, scope.nested(taken))))
        size = scope.size
        return lambda: chain([finish().collect(taken, size) for taken, finish in branches], size)

    def _for_each_item(self, expr: tree.SimpleMap | tree.Path, scope: Scope) -> _Finish:
        left = evaluate(expr.left, scope)
        if is_path := isinstance(expr, tree.Path):
            left = left.with_items(Nodes(scope.run.forest.ids_of(left.items)))
        finish_each = self.start(expr.right, scope.over(left))

        def finish() -> Sequences:
            result = finish_each().collect(left.iterations, scope.size)
            if not is_path or _needs_no_sorting(result):
                return result
            inner = scope.nested(np.arange(scope.size))
            inner.bindings[_RESULT.name] = result
            return evaluate(_IN_DOCUMENT_ORDER, inner)

        return finish

    def _flwor(self, expr: tree.Flwor, scope: Scope) -> _Finish:
        ready = 0
        while ready < len(expr.clauses) and self._is_ready(expr.clauses[ready]):
            ready += 1
        done, rest = expr.clauses[:ready], expr.clauses[ready:]
        if not all(isinstance(clause, _OF_ONE_TUPLE) for clause in rest):
            return self._operands_first(expr, scope)
        tuples = stream(done, scope)
        if not tuples.size:
            return partial(empties, scope.size)
        if not rest:
            finish = self.start(expr.result, tuples)
        elif isinstance(rest[0], tree.Let):
            body = tree.Flwor(rest[1:], expr.result) if rest[1:] else expr.result
            finish = self._let(rest[0], body, tuples)
        else:
            finish = self._operands_first(tree.Flwor(rest, expr.result), tuples)
        if tuples is scope:
            return finish
        return lambda: finish().collect(tuples.map_to(scope), scope.size)

    def _let(self, clause: tree.Let, body: tree.Expr, scope: Scope) -> _Finish:
        """A value that only some branch reads is left until then: its recursion may not end."""
        is_started = self._recurs(clause.value) and _always_reads(body, clause.variable)
        finish_value = self.start(clause.value, scope) if is_started else None
        self._awaited.add(clause.variable)
        finish_body = self.start(body, scope)

        def finish() -> Sequences:
            if finish_value:
                scope.bindings[clause.variable] = finish_value()
            else:
                bind_lazily(clause, scope)
            return finish_body()

        return finish

    def _operands_first(self, expr: tree.Expr, scope: Scope) -> _Finish:
        """Starts the operands, and later evaluates the rest with variables in their places."""
        operands: dict[Name, _Finish] = {}

        def with_variables(node: Any) -> Any:
            if isinstance(node, _STRICT):
                return tree.map_children(node, replaced)
            first = tree.children(node)[0]
            if isinstance(node, tree.Flwor | tree.For | tree.Let | tree.Where | extended.Window):
                change = with_variables if isinstance(node, tree.Flwor) else replaced
            elif isinstance(
                node, tree.If | tree.Logical | tree.Path | tree.SimpleMap | tree.Filter
            ):
                change = replaced
            else:
                return node
            return tree.map_children(node, lambda child: change(child) if child is first else child)

        def replaced(node: Any) -> Any:
            if node == self._group or not self._recurs(node):
                return node
            if isinstance(node, _STRICT) and not (isinstance(node, Invoke) and self._is_due(node)):
                return with_variables(node)
            if not isinstance(node, tree.Expr):
                return node
            variable = fresh_variable("operand")
            operands[variable.name] = self.start(node, scope)
            return variable

        rest = with_variables(expr) if tree.children(expr) else expr

        def finish() -> Sequences:
            scope.bindings.update({name: operand() for name, operand in operands.items()})
            return evaluate(rest, scope)

        return finish


def _always_reads(node: tree.Syntax, name: Name) -> bool:
    if name not in free_variables(node):
        return False
    match node:
        case tree.If(test, then, otherwise):
            branches = (_always_reads(each, name) for each in (then, otherwise))
            return _always_reads(test, name) or all(branches)
        case tree.Logical(_, left):
            return _always_reads(left, name)
        case tree.Flwor(clauses, result):
            *_, last = parts = [*clauses, result]
            last = next((each for each in parts if isinstance(each, tree.Where)), last)
            return any(_always_reads(each, name) for each in parts[: parts.index(last) + 1])
    return isinstance(node, tree.Variable) or any(
        _always_reads(child, name) for child in tree.children(node)
    )


def _needs_no_sorting(result: Sequences) -> bool:
    """Atomic values keep their order. So do new trees, among which any order is right."""
    parts = parts_of(result.items)
    if all(isinstance(it, Constructed) and np.bincount(it.places).max() == 1 for it in parts):
        return True
    return not any(isinstance(part, Nodes | Constructed) for part in parts)

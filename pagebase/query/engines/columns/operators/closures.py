"""Function items. A call evaluates a body once, for all the iterations that call it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns import failures
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.evaluator import evaluate, evaluate_shared, evaluates
from pagebase.query.engines.columns.plan.function_nodes import Apply, Closure, FunctionGroup
from pagebase.query.engines.columns.plan.nodes import Coerce
from pagebase.query.engines.columns.scope import QueryRun, Scope
from pagebase.query.engines.columns.values.column import Column, Mixed, pieces_of
from pagebase.query.engines.columns.values.containers import Containers
from pagebase.query.engines.columns.values.function_items import Environment, Frame, Functions
from pagebase.query.engines.columns.values.sequences import Sequences, singles, stack
from pagebase.query.language.analysis.variables import free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import XS, Name

_CONTAINER, _KEY = Name("call", "container"), Name("call", "key")
_ONE_ATOM = tree.SequenceType(tree.AtomicType(Name(XS, "anyAtomicType")))
_LOOKUP = tree.Lookup(tree.Variable(_CONTAINER), Coerce(tree.Variable(_KEY), _ONE_ATOM))


def capture(code: Closure | FunctionGroup, scope: Scope) -> Functions:
    """Each variable is kept in the loop that binds it, so none is copied."""
    homes: list[tuple[Scope, dict[Name, Sequences]]] = []
    names, home = set(free_variables(code)), scope
    while names:
        home = home.home_of(names)
        homes.append((home, {name: home.lookup(name) for name in names & home.bindings.keys()}))
        assert homes[-1][1], f"{names} are not bound"
        names -= homes[-1][1].keys()
    frames, last = [Frame(np.zeros(1, np.int64), {})], None
    for home, variables in reversed(homes):
        if last is None and home.size == 1:
            frames[0].variables.update(variables)
        else:
            frames.append(Frame(_places_in(last, home), variables))
            last = home
    environment = Environment(code, frames)
    environment.effort.expect([it for frame in frames for it in frame.variables.values()])
    return Functions(environment, _places_in(last, scope))


def _places_in(outer: Scope | None, inner: Scope) -> Ints:
    return np.zeros(inner.size, np.int64) if outer is None else inner.map_to(outer)


def enter(
    functions: Functions, closure: Closure, arguments: Sequence[Sequences], run: QueryRun
) -> Scope:
    """The loop in which a body is evaluated. It lies within the captured ones, not the caller's."""
    environment = functions.environment
    environment.effort.expect(arguments)
    environment.effort.spend(len(functions))
    outermost, *frames = environment.frames
    scope = Scope(run)
    scope.bindings.update(outermost.variables)
    scope.constants = environment.constants
    for frame in frames:
        scope = scope.nested(frame.outer)
        scope.bindings.update(frame.variables)
    if isinstance(environment.code, FunctionGroup):
        own = Functions(environment, np.arange(scope.size))
        scope.bindings[environment.code.variable] = singles(own)
    scope = scope.nested(functions.places)
    scope.bindings.update(zip(closure.parameters, arguments, strict=True))
    return scope


@contextmanager
def on_behalf_of(caller: Scope, owners: Ints, inner: Scope) -> Iterator[None]:
    """Around a body: an error in its iteration i is one of the caller's `owners[i]`."""
    try:
        yield
    except Failed as failed:
        if blame := failures.blame_within(failed, inner):
            failing = np.flatnonzero(blame.sources >= 0)[::-1]
            sources = np.full(caller.size, -1)
            sources[owners.take(failing)] = blame.sources.take(failing)
            blame = blame._replace(loop=caller, sources=sources)
        failed.blame, failed.is_placed = blame, True
        raise
    except RecursionError:
        raise Declined("calls that nest so deeply") from None


def in_order(pieces: Sequence[tuple[Ints, Sequences]]) -> Sequences:
    """One loop from the values of some of its iterations each. Together they are all."""
    if len(pieces) == 1:
        return pieces[0][1]
    places = np.concatenate([places for places, _ in pieces])
    order = np.empty(len(places), np.int64)
    order[places] = np.arange(len(places))
    return stack([value for _, value in pieces]).gather(order)


@evaluates(Closure)
def _closure(expr: Closure, scope: Scope) -> Sequences:
    return singles(capture(expr, scope))


@evaluates(Apply)
def _apply(expr: Apply, scope: Scope) -> Sequences:
    value, places = evaluate_shared(expr.function, scope)
    functions = (value if value.is_single or places is None else value.gather(places)).required()
    if places is None or not value.is_single:
        places = np.arange(scope.size)
    arguments = [evaluate(each, scope) for each in expr.arguments]
    return call_each(functions, places, arguments, scope)


def call_each(
    functions: Column, places: Ints, arguments: list[Sequences], scope: Scope
) -> Sequences:
    """Iteration i calls `functions[places[i]]`."""
    if not isinstance(functions, Mixed):
        return _call(functions, places, arguments, scope)
    tags, results = functions.tags.take(places), []
    for tag, (own, part) in enumerate(pieces_of(functions)):
        if len(callers := np.flatnonzero(tags == tag)):
            values = [each.gather(callers) for each in arguments]
            own_places = own.searchsorted(places[callers])
            results.append((callers, _call(part, own_places, values, scope.nested(callers))))
    return in_order(results)


def _call(functions: Column, places: Ints, arguments: list[Sequences], scope: Scope) -> Sequences:
    body: tree.Expr
    if isinstance(functions, Functions) and len(functions.closure.parameters) == len(arguments):
        body = functions.closure.body
        inner = enter(functions.take(places), functions.closure, arguments, scope.run)
    elif isinstance(functions, Containers) and len(arguments) == 1:
        outer = Scope(scope.run).nested(np.zeros(len(functions), np.int64))
        outer.bindings[_CONTAINER] = singles(functions)
        body, inner = _LOOKUP, outer.nested(places)
        inner.bindings[_KEY] = arguments[0]
    else:
        reason = "a call of what is no function of so many arguments"
        failed = Failed(reason, "XPTY0004", iterations=np.ones(scope.size, np.bool_))
        raise failures.blame(failed, scope)
    with on_behalf_of(scope, np.arange(scope.size), inner):
        return evaluate(body, inner)

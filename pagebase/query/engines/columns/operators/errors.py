"""`try` and `error()`.

An error ends the evaluation of a whole loop, but says which iterations it concerns. `try` then
evaluates those and the others apart. So its cost grows with the kinds of error, not their number.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from pagebase.arrays import Ints, Mask, sorted_distinct
from pagebase.query.engines.columns import failures
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.evaluator import evaluate, evaluate_atoms, evaluates
from pagebase.query.engines.columns.failures import Blame, Facts
from pagebase.query.engines.columns.operators.batches import in_saxon
from pagebase.query.engines.columns.plan.errors import CODE, DESCRIPTION, VALUE, Raise
from pagebase.query.engines.columns.scope import Lazy, Scope
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import STRING, TEXTUAL, Strings, types_of
from pagebase.query.engines.columns.values.sequences import Sequences, chain, empties, singles
from pagebase.query.language.analysis.variables import free_variables
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import Try
from pagebase.query.language.syntax.names import ERR

_QNAME = "QName"
_ANY = tree.NameTest(None, None)
_OF_ATOMS = (tree.TypeOperation, tree.Arithmetic, tree.ValueComparison)


@evaluates(Try)
def _try(expr: Try, scope: Scope) -> Sequences:
    parts, pending = list[Sequences](), [np.arange(scope.size)]
    while pending:
        inner = scope.nested(taken := pending.pop())
        plain_count = len(scope.run.failed_on_slices)
        try:
            parts.append(evaluate(expr.body, inner).collect(taken, scope.size))
            continue
        except Failed as error:
            failed = error.with_traceback(None)
        if len(scope.run.failed_on_slices) > plain_count:
            pending.append(taken)
            continue
        if len(taken) == scope.size:
            _evaluate_outer_variables(expr, scope)
        blame = failures.blame_within(failed, inner)
        is_failing = np.zeros(1, np.bool_) if blame is None else blame.sources >= 0
        if is_failing.any() and not is_failing.all():
            pending += [taken[~is_failing], taken[is_failing]]
        elif blame is not None and blame.is_sure and is_failing.all():
            parts += (each.collect(taken, scope.size) for each in _caught(expr, failed, blame))
        else:
            raise Declined(f"this try around {failed.reason}")
    return chain(parts, scope.size)


def _evaluate_outer_variables(expr: Try, scope: Scope) -> None:
    """A variable is evaluated on first use, but an error in it is not for this `try` to catch."""
    for name in free_variables(expr.body):
        try:
            home = scope.home_of((name,))
            if isinstance(home.bindings[name], Lazy):
                evaluate(tree.Variable(name), home.nested(sorted_distinct(scope.map_to(home))))
        except Failed as failed:
            if failed.blame is not None:
                failed.blame = failed.blame._replace(is_sure=False)
            raise


def _caught(expr: Try, failed: Failed, blame: Blame) -> Iterator[Sequences]:
    """The value of each `catch`, for a loop of which every iteration failed."""
    loop, facts = blame.loop, blame.facts or _facts_of_kernel(failed, blame)
    rest = np.arange(loop.size)
    for catch in expr.catches:
        is_caught = np.ones(len(rest), np.bool_)
        if _ANY not in catch.tests:
            is_caught = _passes(facts.code(blame.sources.take(rest)), catch.tests)
        inner = loop.nested(taken := rest[is_caught])
        for name, fact in zip((CODE, DESCRIPTION, VALUE), facts, strict=True):
            inner.bindings[name] = Lazy(partial(_fact, fact, blame.sources.take(taken), expr))
        yield evaluate(catch.result, inner).collect(taken, loop.size)
        if not len(rest := rest[~is_caught]):
            return
    sources = np.full(loop.size, -1)
    sources[rest] = blame.sources.take(rest)
    failed.blame = blame._replace(sources=sources)
    raise failed


def _fact(fact: failures.Fact | None, sources: Ints, expr: Try, _: Scope) -> Sequences:
    try:
        if fact is not None:
            return fact(sources)
    except Declined:
        pass
    raise Declined("the details of this error", expr.span)


def _passes(codes: Sequences, tests: tuple[tree.Syntax, ...]) -> Mask:
    def passes(expanded: str) -> bool:
        uri, _, lexical = expanded[1:].rpartition("}")
        local = lexical.rpartition(":")[2]
        return any(tree.NameTest(u, n) in tests for u in (uri, None) for n in (local, None))

    assert isinstance(codes.items, Strings)
    numbers, names = codes.items.distinct()
    return np.array(list(map(passes, names.to_pylist()))).take(numbers)


def _standard_code(local: str | None, sources: Ints) -> Sequences:
    if local is None:
        raise Declined("a catch that needs the code of this error")
    return singles(Strings.repeated(f"{{{ERR}}}err:{local}", len(sources)).typed(_QNAME))


def _facts_of_kernel(failed: Failed, blame: Blame) -> Facts:
    def description(sources: Ints) -> Sequences:
        """In Saxon's words, from a batch that fails alike."""
        operation, inner = blame.expr, blame.origin.nested(sources)
        if isinstance(operation, _OF_ATOMS) and getattr(operation, "operator", "") != "treat":
            fields = (
                ("operand",) if isinstance(operation, tree.TypeOperation) else ("left", "right")
            )
            operands = [evaluate_atoms(getattr(operation, each), inner) for each in fields]
            try:
                in_saxon(
                    lambda *names: replace(operation, **dict(zip(fields, names, strict=True))),
                    operands,
                    inner,
                )
            except Failed as again:
                if again.blame and again.blame.facts and (again.blame.sources >= 0).all():
                    found: Sequences = again.blame.facts.description(again.blame.sources)
                    return found
        raise Declined("the description of this error")

    value = (lambda sources: empties(len(sources))) if failed.code else None
    return Facts(partial(_standard_code, failed.code), description, value)


@evaluates(Raise)
def _raise(expr: Raise, scope: Scope) -> Sequences:
    def argument(index: int, sources: Ints) -> Sequences:
        if expr.arguments is None:
            raise Declined("the details of an error in the library")
        if index >= len(expr.arguments):
            return empties(len(sources))
        try:
            evaluator = evaluate if index == 2 else evaluate_atoms
            return evaluator(expr.arguments[index], scope.nested(sources))
        except Failed:
            raise Declined("an error in the arguments of error()") from None

    def code(sources: Ints) -> Sequences:
        given = argument(0, sources)
        if given.has_several or not types_of(given.items) <= {_QNAME}:
            raise Declined("an error whose code is not a name")
        return singles(given.filled(_standard_code("FOER0000", sources[:1]).items))

    def description(sources: Ints) -> Sequences:
        given = argument(1, sources)
        if not given.is_single or not types_of(given.items) <= TEXTUAL:
            raise Declined("an error with no description")
        return given.with_items(text_of(given.items).typed(STRING))

    failed = Failed("a call of error()", iterations=np.ones(scope.size, np.bool_))
    raise failures.blame(failed, scope, expr, Facts(code, description, partial(argument, 2)))

"""Which functions columns runs, and how a call reaches its kernel."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pagebase.query.engines.columns.declined import Failed, NoKernel
from pagebase.query.engines.columns.evaluator import evaluate, evaluates
from pagebase.query.engines.columns.operators.batches import in_saxon
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.atoms import atomize, or_empty_string, textual
from pagebase.query.engines.columns.values.column import (
    DOUBLE,
    NUMERIC,
    UNTYPED,
    Column,
    Scalars,
    Strings,
    types_of,
)
from pagebase.query.engines.columns.values.sequences import Sequences, booleans, integers, singles
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.names import Name

_Kernel = TypeVar("_Kernel", bound=Callable[..., Any])
_PREFIXES = {
    "": names.FN,
    "pb": names.PB,
    "map": names.MAP,
    "array": names.ARRAY,
    "math": names.MATH,
}

# These depend on nothing but their atomized arguments, so Saxon can compute them out of context.
_OF_ATOMIC_VALUES = """
    abs:1 avg:1 ceiling:1 codepoint-equal:2 codepoints-to-string:1 compare:2-3 concat:2-999
    contains:2-3 contains-token:2-3 dateTime:2 day-from-date:1 day-from-dateTime:1
    days-from-duration:1 distinct-values:1-2 encode-for-uri:1 ends-with:2-3 escape-html-uri:1
    floor:1
    format-date:2 format-date:5 format-dateTime:2 format-dateTime:5 format-integer:2-3
    format-number:2 format-time:2 format-time:5 hours-from-dateTime:1 hours-from-duration:1
    hours-from-time:1 index-of:2-3 iri-to-uri:1 lower-case:1 matches:2-3 max:1-2 min:1-2
    minutes-from-dateTime:1 minutes-from-duration:1 minutes-from-time:1 month-from-date:1
    month-from-dateTime:1 months-from-duration:1 normalize-space:1 normalize-unicode:1-2 number:1
    parse-ietf-date:1 replace:3-4 resolve-uri:2 round:1-2 round-half-to-even:1-2
    seconds-from-dateTime:1 seconds-from-duration:1 seconds-from-time:1 starts-with:2-3
    string-join:1-2 string-length:1 string-to-codepoints:1 substring:2-3 substring-after:2-3
    substring-before:2-3 sum:1-2 timezone-from-date:1 timezone-from-dateTime:1 timezone-from-time:1
    tokenize:1-3 translate:3 upper-case:1 year-from-date:1 year-from-dateTime:1
    years-from-duration:1 adjust-date-to-timezone:1-2 adjust-dateTime-to-timezone:1-2
    adjust-time-to-timezone:1-2 math:pi:0 math:exp:1 math:exp10:1 math:log:1 math:log10:1 math:pow:2
    math:sqrt:1 math:sin:1 math:cos:1 math:tan:1 math:asin:1 math:acos:1 math:atan:1 math:atan2:2
    pb:number:1-2 pb:date:1-2 pb:resolve-url:2
"""


def _name(lexical: str) -> Name:
    prefix, _, local = lexical.rpartition(":")
    return Name(_PREFIXES[prefix], local)


def _arities(listing: str) -> dict[Name, list[range]]:
    arities: dict[Name, list[range]] = {}
    for entry in listing.split():
        lexical, _, span = entry.rpartition(":")
        fewest, _, most = span.partition("-")
        arities.setdefault(_name(lexical), []).append(range(int(fewest), int(most or fewest) + 1))
    return arities


_batched = _arities(_OF_ATOMIC_VALUES)


def _doubles(value: Sequences) -> Any:
    atoms = value.required()
    if not types_of(atoms) <= {*NUMERIC, UNTYPED}:
        raise Failed("a value that is not a number where a number is needed")
    doubles = casts.cast(atoms, DOUBLE)
    assert isinstance(doubles, Scalars)
    return doubles.values


def _constant(value: Sequences) -> str:
    strings = textual(value.required())
    constant = strings.constant
    if constant is None and (constant := Strings(strings.distinct()[1]).constant) is None:
        raise NoKernel("an argument that changes from item to item")
    return constant


_CONVERSIONS: dict[str, Callable[[Sequences], Any]] = {
    "atoms": lambda value: value,
    "atom?": lambda value: value.optional(),
    "string?": lambda value: or_empty_string(value.with_items(textual(value.items))),
    "string": lambda value: textual(value.required()),
    "constant": _constant,
    "double": _doubles,
}


class _Function(NamedTuple):
    kernel: Callable[..., Any]
    parameters: tuple[str, ...]


_functions: dict[tuple[Name, int], _Function] = {}


def function(name: str, *parameters: str, optional: int = 0) -> Callable[[_Kernel], _Kernel]:
    """Registers a kernel, which takes the scope and then its arguments.

    A parameter is `items` for a value as it is, `expr` for one not yet evaluated, or a key of
    `_CONVERSIONS`. A kernel returns sequences, or one item for each iteration as a column or as
    an array of booleans or integers.
    """

    def register(kernel: _Kernel) -> _Kernel:
        for arity in range(len(parameters) - optional, len(parameters) + 1):
            _functions[_name(name), arity] = _Function(kernel, parameters[:arity])
        return kernel

    return register


def _is_batched(name: Name, arity: int) -> bool:
    return any(arity in arities for arities in _batched.get(name, ()))


def is_known(name: Name, arity: int) -> bool:
    return (name, arity) in _functions or _is_batched(name, arity)


@evaluates(tree.Call)
def _call(expr: tree.Call, scope: Scope) -> Sequences:
    arity = len(expr.arguments)
    found = _functions.get((expr.name, arity))
    parameters = found.parameters if found else ("atoms",) * arity
    values = [_argument(*pair, scope) for pair in zip(expr.arguments, parameters, strict=True)]
    if found:
        try:
            arguments = [
                _CONVERSIONS[parameter](value) if parameter in _CONVERSIONS else value
                for parameter, value in zip(parameters, values, strict=True)
            ]
            return _as_sequences(found.kernel(scope, *arguments))
        except NoKernel:
            if not _is_batched(expr.name, arity):
                raise
    return in_saxon(lambda *variables: replace(expr, arguments=variables), values, scope)


def _argument(expr: tree.Expr, parameter: str, scope: Scope) -> Any:
    if parameter == "expr":
        return expr
    value = evaluate(expr, scope)
    return atomize(value, scope.run.forest) if parameter in _CONVERSIONS else value


def _as_sequences(result: Any) -> Sequences:
    if isinstance(result, Sequences):
        return result
    if isinstance(result, Column):
        return singles(result)
    return booleans(result) if result.dtype == np.bool_ else integers(result)


def converted(value: Sequences, parameter: str, scope: Scope) -> Any:
    """For a kernel that took `items`, and has no shortcut for them after all."""
    return _CONVERSIONS[parameter](atomize(value, scope.run.forest))

"""Which functions columns runs, and how a call reaches its kernel."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pagebase.query.engines.columns import loading
from pagebase.query.engines.columns.declined import Declined, Failed, NoKernel, failing_in
from pagebase.query.engines.columns.evaluator import evaluate, evaluates
from pagebase.query.engines.columns.functions.varying import by_constants
from pagebase.query.engines.columns.operators.batches import in_saxon
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.atoms import atomize, or_empty_string, textual
from pagebase.query.engines.columns.values.column import (
    DOUBLE,
    FUNCTION,
    NUMERIC,
    UNTYPED,
    Column,
    Scalars,
    Strings,
    mask_types,
    types_of,
)
from pagebase.query.engines.columns.values.containers import ARRAY, MAP
from pagebase.query.engines.columns.values.sequences import Sequences, booleans, integers, singles
from pagebase.query.language.library.functions import FUNCTIONS
from pagebase.query.language.library.signature import (
    ANYTHING,
    Signature,
    function_name,
    parse_references,
    parse_signature,
)
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import FN, PB, PREDECLARED, Name

_Kernel = TypeVar("_Kernel", bound=Callable[..., Any])

# These depend on nothing but their atomized arguments, so Saxon can compute them out of context.
_OF_ATOMIC_VALUES = """
    abs#1 avg#1 ceiling#1 codepoint-equal#2 codepoints-to-string#1 compare#2 compare#3 contains#2
    contains#3 contains-token#2 contains-token#3 dateTime#2 day-from-date#1 day-from-dateTime#1
    days-from-duration#1 distinct-values#1 distinct-values#2 encode-for-uri#1 ends-with#2
    ends-with#3 escape-html-uri#1 floor#1 format-date#2 format-date#5 format-dateTime#2
    format-dateTime#5 format-integer#2 format-integer#3 format-number#2 format-time#2 format-time#5
    hours-from-dateTime#1 hours-from-duration#1 hours-from-time#1 index-of#2 index-of#3 iri-to-uri#1
    lower-case#1 matches#2 matches#3 max#1 max#2 min#1 min#2 minutes-from-dateTime#1
    minutes-from-duration#1 minutes-from-time#1 month-from-date#1 month-from-dateTime#1
    months-from-duration#1 normalize-space#1 normalize-unicode#1 normalize-unicode#2 number#1
    parse-ietf-date#1 replace#3 replace#4 resolve-uri#2 round#1 round#2 round-half-to-even#1
    round-half-to-even#2 seconds-from-dateTime#1 seconds-from-duration#1 seconds-from-time#1
    starts-with#2 starts-with#3 string-join#1 string-join#2 string-length#1 string-to-codepoints#1
    substring#2 substring#3 substring-after#2 substring-after#3 substring-before#2
    substring-before#3 sum#1 sum#2 timezone-from-date#1 timezone-from-dateTime#1
    timezone-from-time#1 tokenize#1 tokenize#2 tokenize#3 translate#3 upper-case#1 year-from-date#1
    year-from-dateTime#1 years-from-duration#1 adjust-date-to-timezone#1 adjust-date-to-timezone#2
    adjust-dateTime-to-timezone#1 adjust-dateTime-to-timezone#2 adjust-time-to-timezone#1
    adjust-time-to-timezone#2 math:pi#0 math:exp#1 math:exp10#1 math:log#1 math:log10#1 math:pow#2
    math:sqrt#1 math:sin#1 math:cos#1 math:tan#1 math:asin#1 math:acos#1 math:atan#1 math:atan2#2
"""
_batched = set(parse_references(_OF_ATOMIC_VALUES))
_CONCAT = Name(FN, "concat")
_MOST_ARGUMENTS = 999
_PREFIXES = {uri: prefix for prefix, uri in PREDECLARED.items()}


def _doubles(value: Sequences) -> Any:
    atoms = value.required()
    if not types_of(atoms) <= {*NUMERIC, UNTYPED}:
        wrong = mask_types(atoms, lambda part: part.type not in {*NUMERIC, UNTYPED})
        raise Failed(
            "a value that is not a number where a number is needed", "XPTY0004", items=wrong
        )
    doubles = casts.cast(atoms, DOUBLE)
    assert isinstance(doubles, Scalars)
    return doubles.values


def _constant(value: Sequences) -> str:
    strings = textual(value.required())
    constant = strings.constant
    if constant is None and (constant := Strings(strings.distinct()[1]).constant) is None:
        raise NoKernel("an argument that changes from item to item")
    return constant


_ATOMS = "xs:anyAtomicType*"
_LAZY = "not yet evaluated"
# How a kernel gets an argument of each atomic type. One of any other type comes as it is.
_CONVERSIONS: dict[str, Callable[[Sequences], Any]] = {
    _ATOMS: lambda value: value,
    "xs:anyAtomicType?": lambda value: value.optional(),
    "xs:string?": lambda value: or_empty_string(value.with_items(textual(value.items))),
    # A pattern or a separator, which a kernel gets one at a time.
    "xs:string": _constant,
    "xs:double": _doubles,
}


class _Function(NamedTuple):
    kernel: Callable[..., Any]
    types: tuple[str, ...]


_functions: dict[tuple[Name, int], _Function] = {}


def function(signature: str, *, lazy: bool = False) -> Callable[[_Kernel], _Kernel]:
    """Registers the kernel of a standard function, which takes the scope and then its arguments.

    With `lazy`, it gets the expression of each argument that has no type. It gets no argument that
    a call leaves out. It returns sequences, or one item for each iteration as a column or as an
    array of booleans or integers.
    """
    parsed = parse_signature(signature)
    types = (_LAZY if lazy and it.type == ANYTHING else it.type for it in parsed.parameters)
    return partial(_register, parsed, tuple(types))


def library_function(lexical: str, *, or_saxon: bool = False) -> Callable[[_Kernel], _Kernel]:
    """The same for a function in the library's table. An absent string stays absent.

    With `or_saxon`, a batch computes what the kernel raises NoKernel for.
    """
    signature = FUNCTIONS[function_name(lexical)].signature
    # The planner fills in the context item.
    parameters = tuple(
        it._replace(default=None) if it.default == "." else it for it in signature.parameters
    )
    signature = signature._replace(parameters=parameters)
    if or_saxon:
        _batched.update((signature.name, arity) for arity in signature.arities)
    types = ("xs:anyAtomicType?" if it.type == "xs:string?" else it.type for it in parameters)
    return partial(_register, signature, tuple(types))


def _register(signature: Signature, types: tuple[str, ...], kernel: _Kernel) -> _Kernel:
    for arity in signature.arities:
        _functions[signature.name, arity] = _Function(kernel, types[:arity])
    return kernel


def _is_batched(name: Name, arity: int) -> bool:
    return (name, arity) in _batched or (name == _CONCAT and 2 <= arity <= _MOST_ARGUMENTS)


def label_of(name: Name) -> str:
    """As `loading.HOMES` writes it."""
    return name.local if name.uri == FN else f"{_PREFIXES.get(name.uri)}:{name.local}"


@lru_cache(maxsize=1024)
def _load(name: Name, arity: int) -> None:
    loading.load(label_of(name))
    if (name, arity) not in _functions and name.uri != PB:
        loading.load_all()


def is_known(name: Name, arity: int) -> bool:
    _load(name, arity)
    return (name, arity) in _functions or _is_batched(name, arity)


@evaluates(tree.Call)
def _call(expr: tree.Call, scope: Scope) -> Sequences:
    arity = len(expr.arguments)
    _load(expr.name, arity)
    found = _functions.get((expr.name, arity))
    types = found.types if found else (_ATOMS,) * arity
    values = [_argument(*pair, scope) for pair in zip(expr.arguments, types, strict=True)]
    if found:
        try:
            if "xs:string" in types and scope.size > 1 and set(types) <= _CONVERSIONS.keys():
                constants = [values[i] for i, type in enumerate(types) if type == "xs:string"]
                return by_constants(partial(_run, found), scope, values, constants)
            return _run(found, scope, values)
        except NoKernel:
            if not _is_batched(expr.name, arity):
                raise
    return in_saxon(lambda *variables: replace(expr, arguments=variables), values, scope)


def _convert(value: Sequences, type: str) -> Any:
    with failing_in(value):
        return _CONVERSIONS[type](value)


def _run(function: _Function, scope: Scope, values: Sequence[Any]) -> Sequences:
    arguments = [
        _convert(value, type) if type in _CONVERSIONS else value
        for type, value in zip(function.types, values, strict=True)
    ]
    return _as_sequences(function.kernel(scope, *arguments))


def _argument(expr: tree.Expr, type: str, scope: Scope) -> Any:
    if type == _LAZY:
        return expr
    value = evaluate(expr, scope)
    return atomize(value, scope.run.forest) if type in _CONVERSIONS else value


def _as_sequences(result: Any) -> Sequences:
    if isinstance(result, Sequences):
        return result
    if isinstance(result, Column):
        return singles(result)
    return booleans(result) if result.dtype == np.bool_ else integers(result)


def converted(value: Sequences, type: str, scope: Scope) -> Any:
    """For a kernel that took any items, and has no shortcut for them after all."""
    if types_of(value.items) & {ARRAY, MAP, FUNCTION}:
        raise Declined("a map, an array or a function as this argument")
    return _convert(atomize(value, scope.run.forest), type)

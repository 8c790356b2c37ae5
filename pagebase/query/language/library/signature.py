"""A function's signature, written as XQuery declares it.

    pb:number($value as item()?, $locale as xs:string? := ()) as xs:numeric?

As in XQuery 4.0, an argument with a default may be left out. What has no type is `item()*`.
Every command reads all signatures at its start, so the parser, which is slower, is not used.
"""

import re
from typing import Any, NamedTuple

from pagebase.query.language.syntax.names import FN, PREDECLARED, Name

ANYTHING = "item()*"
_REST = re.compile(r"(.*?)\)(?: as (\S+))?")
_PARAMETER = re.compile(r"\$([\w-]+)(?: as (\S+))?(?: := (\S+))?")


class WrittenParameter(NamedTuple):
    name: str
    type: str
    default: str | None


class Signature(NamedTuple):
    name: Name
    parameters: tuple[WrittenParameter, ...]
    result: str

    @property
    def arities(self) -> range:
        required = sum(parameter.default is None for parameter in self.parameters)
        return range(required, len(self.parameters) + 1)


def function_name(lexical: str) -> Name:
    prefix, _, local = lexical.rpartition(":")
    return Name(PREDECLARED[prefix] if prefix else FN, local, prefix)


def parse_signature(text: str) -> Signature:
    name, _, rest = text.partition("(")
    inside, result = _parts(_REST, rest)
    written = (_parts(_PARAMETER, each) for each in inside.split(", ") if each)
    parameters = (
        WrittenParameter(local, type or ANYTHING, default) for local, type, default in written
    )
    return Signature(function_name(name), tuple(parameters), result or ANYTHING)


def parse_references(text: str) -> list[tuple[Name, int]]:
    """The names and arities in a list such as `abs#1 math:pow#2`."""
    pairs = (reference.split("#") for reference in text.split())
    return [(function_name(lexical), int(arity)) for lexical, arity in pairs]


def _parts(pattern: re.Pattern[str], text: str) -> tuple[Any, ...]:
    if not (found := pattern.fullmatch(text)):
        raise ValueError(f"not part of a signature: {text}")
    return found.groups()

"""Reads JSON text without losing a digit."""

import json
import re
from functools import cache
from typing import Any, NoReturn

from pagebase.errors import InputError

MAX_DEPTH = 500

NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"
_BEFORE_CONSTANT = re.compile(r'(?:[^"NI]++|"(?:[^"\\]++|\\.)*+")*+', re.DOTALL)
_SPACE = " \t\r\n"
_CAUSES = {
    ("//", "/*", "#"): "There are no comments in JSON",
    ("'", "\u201c"): 'Strings take plain double quotes, "like this"',
    ("```",): "Take out the code fence",
    ("<",): "It holds HTML or XML, perhaps an error page",
}


class Number(str):
    """A number as it was written."""

    __slots__ = ()


class Marked(dict[str, Any]):
    """An object whose element has attributes of its own."""

    @property
    def attributes(self) -> dict[str, str]:
        raise NotImplementedError


class MalformedJsonError(InputError):
    """The text is not JSON."""


class _ConstantError(Exception):
    pass


def read_json(
    text: str, *, strict: bool = True, members: type[tuple[Any, ...]] | None = None, line: int = 1
) -> Any:
    """Dicts, lists, strings, `Number`s, booleans and None. Raises InputError.

    Without `strict`, strings may hold raw control characters. With `members=tuple` an object is
    a tuple of pairs, which keeps repeated keys. `line` is the number of the text's first line.
    """
    try:
        start = len(text) - len(text.lstrip(_SPACE))
        value, end = read_value(text, start, strict=strict, members=members)
        if rest := text[end:].lstrip(_SPACE):
            raise json.JSONDecodeError("Extra data", text, len(text) - len(rest))
    except json.JSONDecodeError as error:
        is_at_end = error.pos >= len(text.rstrip(_SPACE))
        raise malformed(
            _usual_cause(text, error.pos) or error.msg,
            error.lineno + line - 1,
            error.colno,
            is_at_end=is_at_end,
        ) from None
    return value


def read_value(
    text: str, start: int, *, strict: bool = True, members: type[tuple[Any, ...]] | None = tuple
) -> tuple[Any, int]:
    """The value at `start`, and where it ends. Raises JSONDecodeError, or InputError for depth."""
    try:
        return _decoder(strict, members).raw_decode(text, start)
    except RecursionError:
        raise too_deep() from None
    except _ConstantError as error:
        before = _BEFORE_CONSTANT.match(text, start)
        assert before
        raise json.JSONDecodeError(f"There is no {error} in JSON", text, before.end()) from None


def malformed(reason: str, line: int, column: int, *, is_at_end: bool) -> InputError:
    """`reason` is in the words of Python's parser."""
    reason = "it ends too early" if is_at_end else re.sub("( starting)? at$", "", reason)
    return MalformedJsonError(
        f"the JSON is malformed at line {line}, column {column}: {reason[0].lower()}{reason[1:]}"
    )


def _usual_cause(text: str, place: int) -> str | None:
    if text.startswith(("}", "]"), place) and text[:place].rstrip(_SPACE).endswith(","):
        return "No comma may stand before a closing bracket"
    return next((it for start, it in _CAUSES.items() if text.startswith(start, place)), None)


def too_deep() -> InputError:
    return InputError(f"the JSON is nested deeper than the limit of {MAX_DEPTH} levels")


@cache
def _decoder(strict: bool, members: type[tuple[Any, ...]] | None) -> json.JSONDecoder:
    return json.JSONDecoder(
        strict=strict,
        object_pairs_hook=members,
        parse_int=Number,
        parse_float=Number,
        parse_constant=_refuse_constant,
    )


def _refuse_constant(name: str) -> NoReturn:
    raise _ConstantError(name)

"""Reads JSON text without losing a digit."""

import json
import re
from collections.abc import Callable
from typing import Any, NoReturn

from pagebase.errors import InputError

MAX_DEPTH = 500

NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"
_CONSTANT = re.compile(r'(?:[^"NI]++|"(?:[^"\\]++|\\.)*+")*+', re.DOTALL)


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
    text: str,
    *,
    strict: bool = True,
    members: Callable[[list[tuple[str, Any]]], Any] | None = None,
    first_line: int = 1,
) -> Any:
    """Dicts, lists, strings, `Number`s, booleans and None. Raises InputError.

    Without `strict`, strings may hold raw control characters. With `members=tuple` an object is
    a tuple of pairs, which keeps repeated keys.
    """
    try:
        return json.loads(
            text,
            strict=strict,
            object_pairs_hook=members,
            parse_int=Number,
            parse_float=Number,
            parse_constant=_refuse_constant,
        )
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        failure = error
    except _ConstantError as error:
        before = _CONSTANT.match(text)
        failure = json.JSONDecodeError(f"JSON has no {error}", text, before.end() if before else 0)
    reason = failure.msg.removesuffix(" at").removesuffix(" starting")
    if failure.pos >= len(text.rstrip()):
        reason = "it ends too early"
    raise MalformedJsonError(
        f"the JSON is malformed at line {failure.lineno + first_line - 1}, "
        f"column {failure.colno}: {reason[0].lower() if reason[1].islower() else reason[0]}"
        f"{reason[1:]}"
    )


def too_deep() -> InputError:
    return InputError(f"the JSON is nested deeper than the limit of {MAX_DEPTH} levels")


def _refuse_constant(name: str) -> NoReturn:
    raise _ConstantError(name)

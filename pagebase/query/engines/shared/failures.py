"""Turns an engine's report of an error into a QueryError that points into the user's query."""

import re
from typing import NamedTuple

from pagebase.errors import QueryError
from pagebase.query.engines.shared.program import Program
from pagebase.query.language.syntax.names import FN, PREDECLARED
from pagebase.query.language.syntax.source import Span

# What values:fail puts around a description. The last is from nearest the cause.
_REPORTED = re.compile(
    r"(?:\[\[(?P<line>-?\d*)\|(?P<code>[^\]\s]*)\]\])+(?P<message>.*)", re.DOTALL
)
_AFTER_REPORT = re.compile(r"\[\[end\]\].*", re.DOTALL)
_UNKNOWN_VARIABLE = re.compile(r"reference to variable \$(\S+)")
_EXPANDED_NAME = re.compile(r"Q\{([^{}]*)\}")
_PREFIXES = {uri: f"{prefix}:" for prefix, uri in PREDECLARED.items() if prefix} | {FN: ""}


class ErrorReport(NamedTuple):
    code: str | None
    line: str | None
    """In the program's text."""
    message: str


def reported_failure(text: str) -> ErrorReport | None:
    """The one that values:fail wrote into the text."""
    found = _REPORTED.search(text)
    return ErrorReport(found["code"], found["line"], found["message"]) if found else None


def query_error(failure: ErrorReport, program: Program, span: Span | None = None) -> QueryError:
    """`span` is a better place than the failure's line."""
    code, line, message = failure
    if not span and line and 0 < int(line) <= len(program.spans):
        span = program.spans[int(line) - 1]
    message = _EXPANDED_NAME.sub(_with_prefix, " ".join(_AFTER_REPORT.sub("", message).split()))
    if code == "XPST0008" and (unknown := _UNKNOWN_VARIABLE.search(message)):
        message = f"${unknown[1]} is not defined: bind it, or pass --var {unknown[1]}=VALUE"
    return QueryError(message or "the query failed", code or None, span.position if span else None)


def _with_prefix(match: re.Match[str]) -> str:
    uri = match[1]
    return "" if not uri or uri.startswith("urn:pagebase:host") else _PREFIXES.get(uri, match[0])

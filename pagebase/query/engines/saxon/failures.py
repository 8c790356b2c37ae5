"""Reads Saxon's text for an error."""

import re

from pagebase.errors import QueryError
from pagebase.query.engines.shared.failures import ErrorReport, query_error, reported_failure
from pagebase.query.engines.shared.program import Program
from pagebase.query.language.syntax.names import Name

_CODED = re.compile(
    r"^ *(?:\w+:)?(?P<code>[A-Z]{4}\d{4}) +(?P<message>.*)", re.DOTALL | re.MULTILINE
)
_INTERNAL = re.compile(r"\s*(Bad parent pointer|net\.sf\.saxon\.|java\.lang\.)")
_LINE = re.compile(r"\bline (\d+)")
_UNKNOWN_FUNCTION = re.compile(r"(\d+)-argument function named Q\{(.*?)\}([^(\s]+)\(\)")
# A place in the printed text.
_NOISE = re.compile(r"\. Most recent element start tag .*")
# Saxon writes the code of each character beyond Latin-1 after it.
_CHARACTER_AND_CODE = re.compile(r"([^\x00-\xff])\[x([0-9a-f]{3,6})\]")
_CALL_STACK = re.compile(r"\[\[end\]\].*|\n\s+(?:invoked by|In function|During lazy).*", re.DOTALL)


def error_from(text: str, program: Program) -> QueryError:
    code, line, message = _failure_in(_CHARACTER_AND_CODE.sub(_without_code, text))
    if "Invalid URI data:" in " ".join(message.split()):
        return QueryError("the declared base URI is not a valid URI", "XQST0046")
    if not code and _INTERNAL.match(message):
        return QueryError("Saxon failed on this query by a fault of its own: write it another way")
    message = _NOISE.sub("", " ".join(_CALL_STACK.sub("", message).split()))
    span = None
    if code == "XPST0017" and (unknown := _UNKNOWN_FUNCTION.search(message)):
        function = Name(unknown[2], unknown[3]), int(unknown[1])
        span = next((it.span for it in program.references if (it.name, it.arity) == function), None)
    if "has been prohibited" in message:
        message += " (a query reads only the database, unless given --allow-external)"
    return query_error(ErrorReport(code, line, message), program, span)


def _failure_in(text: str) -> ErrorReport:
    if reported := reported_failure(text):
        return reported
    if found := _CODED.search(text):
        place = _LINE.search(text, 0, found.start())
        return ErrorReport(found["code"], place[1] if place else None, found["message"])
    return ErrorReport(None, None, text)


def _without_code(match: re.Match[str]) -> str:
    return match[1] if ord(match[1]) == int(match[2], 16) else match[0]

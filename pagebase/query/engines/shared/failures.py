"""Turns Saxon's text for an error into a QueryError that points into the user's query."""

import re

from pagebase.errors import QueryError
from pagebase.query.engines.shared.program import Program
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import FN, PREDECLARED
from pagebase.query.language.syntax.source import Span

# What values:fail puts around a description. The last is from nearest the cause.
_REPORTED = re.compile(
    r"(?:\[\[(?P<line>-?\d*)\|(?P<code>[^\]\s]*)\]\])+(?P<message>.*)", re.DOTALL
)
_CODED = re.compile(
    r"^ *(?:\w+:)?(?P<code>[A-Z]{4}\d{4}) +(?P<message>.*)", re.DOTALL | re.MULTILINE
)
_INTERNAL = re.compile(r"\s*(Bad parent pointer|net\.sf\.saxon\.|java\.lang\.)")
_LINE = re.compile(r"\bline (\d+)")
_CALL_STACK = re.compile(r"\[\[end\]\].*|\n\s+(?:invoked by|In function|During lazy).*", re.DOTALL)
_UNKNOWN_FUNCTION = re.compile(r"(\d+)-argument function named Q\{(.*?)\}([^(\s]+)\(\)")
_UNKNOWN_VARIABLE = re.compile(r"reference to variable \$(\S+)")
# A place in the printed text.
_NOISE = re.compile(r"\. Most recent element start tag .*")
# Saxon writes the code of each character beyond Latin-1 after it.
_CHARACTER_AND_CODE = re.compile(r"([^\x00-\xff])\[x([0-9a-f]{3,6})\]")
_EXPANDED_NAME = re.compile(r"Q\{([^{}]*)\}")
_PREFIXES = {uri: f"{prefix}:" for prefix, uri in PREDECLARED.items() if prefix} | {FN: ""}


def query_error(text: str, program: Program) -> QueryError:
    code = line = None
    text = _CHARACTER_AND_CODE.sub(
        lambda it: it[1] if ord(it[1]) == int(it[2], 16) else it[0], text
    )
    if found := _REPORTED.search(text):
        code, line, message = found["code"], found["line"], found["message"]
    elif found := _CODED.search(text):
        code, message = found["code"], found["message"]
        line = (place := _LINE.search(text, 0, found.start())) and place[1]
    else:
        message = text
    if "Invalid URI data:" in " ".join(message.split()):
        return QueryError("the declared base URI is not a valid URI", "XQST0046")
    if not code and _INTERNAL.match(message):
        return QueryError("Saxon failed on this query by a fault of its own: write it another way")
    message = " ".join(_CALL_STACK.sub("", message).split())
    span = program.spans[int(line) - 1] if line and 0 < int(line) <= len(program.spans) else None
    if code == "XPST0017" and (unknown := _UNKNOWN_FUNCTION.search(message)):
        span = _call_of(unknown[2], unknown[3], int(unknown[1]), program) or span
    message = _EXPANDED_NAME.sub(_with_prefix, _NOISE.sub("", message))
    if code == "XPST0008" and (unknown := _UNKNOWN_VARIABLE.search(message)):
        message = f"${unknown[1]} is not defined: bind it, or pass --var {unknown[1]}=VALUE"
    elif "has been prohibited" in message:
        message += " (a query reads only the database, unless given --allow-external)"
    return QueryError(message or "the query failed", code or None, span.position if span else None)


def _call_of(uri: str, local: str, arity: int, program: Program) -> Span | None:
    for node in program.references:
        given = len(node.arguments) if isinstance(node, tree.Call) else node.arity
        if (node.name.uri, node.name.local, given) == (uri, local, arity):
            return node.span
    return None


def _with_prefix(match: re.Match[str]) -> str:
    uri = match[1]
    return "" if not uri or uri.startswith("urn:pagebase:saxon") else _PREFIXES.get(uri, match[0])

"""Tokens. XQuery has no context-free lexer, so the parser pulls one token at a time, and moves
the scanner by hand through constructors, where the text is not tokens.
"""

import re
from collections.abc import Callable
from typing import TypeVar

from pagebase.errors import QueryError
from pagebase.query.language.syntax.names import NCNAME
from pagebase.query.language.syntax.parser.hints import hint_for
from pagebase.query.language.syntax.source import Source, Span
from pagebase.rows.items import NOT_XML

_T = TypeVar("_T")

_TOKEN = re.compile(
    rf"""[ \t\n\r]*+(?:
      (?P<name>Q\{{[^{{}}]*+\}}(?:{NCNAME}|\*)|{NCNAME}(?::(?:{NCNAME}|\*))?|\*(?::{NCNAME})?)
    | (?P<number>(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)
    | (?P<string>"(?:[^"]++|"")*+"|'(?:[^']++|'')*+')
    | (?P<comment>\(:)
    | (?P<symbol>//|::|:=|\.\.|!=|<=|>=|<<|>>|=>|\|\||\(\#|``\[|.)
    | (?P<end>\Z))""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(r"\(:|:\)")
_REFERENCE = re.compile(r"&(?:(lt|gt|amp|quot|apos)|#([0-9]+)|#x([0-9a-fA-F]+));")
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}


def collapse_space(text: str) -> str:
    return re.sub(r"[ \t\n\r]+", " ", text).strip(" ")


class Scanner:
    """`token` lies from `start` to `end`; the one before it ended at `previous_end`.

    `kind` is name (wildcards too), number, string, symbol or end.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.token = self.kind = ""
        self.start = self.end = self.previous_end = self.token_count = 0
        # Errors other than of syntax wait for the end: a later xmlns may yet bind a prefix.
        self.static_errors: list[tuple[str, str, int]] = []
        if found := NOT_XML.search(self.text):
            message = f"a query cannot hold the character U+{ord(found[0]):04X}"
            raise self.error(message, found.start())
        self.advance()

    def advance(self) -> str:
        """Moves on, and returns the token that was current."""
        passed = self.token
        self.previous_end = self.end
        self.token_count += 1
        match = self._match(self.end)
        self.kind = kind = match.lastgroup or ""
        self.token = match[kind]
        self.start, self.end = match.span(kind)
        return passed

    def resume_at(self, offset: int) -> None:
        self.end = offset
        self.advance()

    def peek(self) -> str:
        return self._match(self.end)[0].lstrip(" \t\n\r")

    def peek_second(self) -> str:
        return self._match(self._match(self.end).end())[0].lstrip(" \t\n\r")

    def _match(self, offset: int) -> re.Match[str]:
        while True:
            match = _TOKEN.match(self.text, offset)
            assert match, "some alternative matches everywhere"
            if match.lastgroup != "comment":
                return match
            offset = self._skip_comment(match.start("comment"))

    def _skip_comment(self, start: int) -> int:
        depth = 0
        for edge in _COMMENT_EDGE.finditer(self.text, start):
            depth += 1 if edge[0] == "(:" else -1
            if depth == 0:
                return edge.end()
        raise self.error("this comment is never closed with ':)'", start)

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.advance()
        return True

    def expect(self, *tokens: str) -> None:
        """Passes these tokens, one after the other."""
        for token in tokens:
            if self.token != token:
                raise self.expected(f"'{token}'")
            self.advance()

    def one_of(self, *tokens: str) -> str:
        if self.token not in tokens:
            raise self.expected(" or ".join(f"'{token}'" for token in tokens))
        return self.advance()

    def separated(self, member: Callable[[], _T], separator: str = ",") -> tuple[_T, ...]:
        members = [member()]
        while self.accept(separator):
            members.append(member())
        return tuple(members)

    def listed(self, opening: str, member: Callable[[], _T], closing: str) -> tuple[_T, ...]:
        self.expect(opening)
        members = []
        if self.token != closing:
            members.append(member())
            while self.accept(","):
                members.append(member())
        if not self.accept(closing):
            raise self.expected(f"',' or '{closing}'")
        return tuple(members)

    def string(self) -> str:
        if self.kind != "string":
            raise self.expected("a string in quotes")
        quote = self.token[0]
        value = self.unescape(self.start + 1, self.end - 1, quote)
        self.advance()
        return value

    def uri(self) -> str:
        return collapse_space(self.string())

    def unescape(self, start: int, end: int, quote: str = "") -> str:
        """The text between two offsets, with its references and doubled quotes expanded."""
        parts = []
        while (ampersand := self.text.find("&", start, end)) >= 0:
            parts.append(self.text[start:ampersand].replace(quote * 2, quote))
            character, start = self.reference(ampersand)
            parts.append(character)
        parts.append(self.text[start:end].replace(quote * 2, quote))
        return "".join(parts)

    def reference(self, start: int) -> tuple[str, int]:
        """The character that the `&` at this offset stands for, and where its reference ends."""
        match = _REFERENCE.match(self.text, start)
        if not match:
            if self.text.startswith("&nbsp;", start):
                raise self.error("XQuery has no &nbsp;: write &#160;", start)
            raise self.error("write a bare '&' as &amp;, also inside a string", start)
        entity, decimal, hexadecimal = match.groups()
        if entity:
            return _ENTITIES[entity], match.end()
        digits = (decimal or hexadecimal).lstrip("0")[:8] or "0"
        code = int(digits, 10 if decimal else 16)
        if code > 0x10FFFF or NOT_XML.match(chr(code)):
            raise self.error("XML does not allow this character", start, "XQST0090")
        return chr(code), match.end()

    def span(self, start: int) -> Span:
        """From that offset to the end of the last token passed."""
        return Span(self.source, start, self.previous_end)

    def error(self, message: str, offset: int, code: str | None = "XPST0003") -> QueryError:
        return QueryError(message, code, Span(self.source, offset, offset).position)

    def report(self, message: str, code: str, offset: int) -> None:
        self.static_errors.append((message, code, offset))

    def expected(self, wanted: str) -> QueryError:
        found = "the end of the query" if self.kind == "end" else repr(self.token[:40])
        message = f"expected {wanted}, but found {found}"
        if hint := hint_for(wanted, self.text[: self.start], self.text[self.start :]):
            message += f": {hint}"
        return self.error(message, self.previous_end if self.kind == "end" else self.start)

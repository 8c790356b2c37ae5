"""Parses names, and keeps the namespace bindings that resolve them."""

from collections.abc import Hashable, Iterable

from pagebase.query.language.syntax import names
from pagebase.query.language.syntax.names import PREDECLARED, XMLNS, Name, is_ncname
from pagebase.query.language.syntax.parser.scanner import Scanner, collapse_space
from pagebase.query.language.syntax.source import Source
from pagebase.query.language.syntax.tree import NameTest


class NameParser(Scanner):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.namespaces = dict(PREDECLARED)
        self.function_namespace = names.FN

    def ncname(self) -> str:
        if not is_ncname(self.token):
            raise self.expected("a name without a prefix")
        return self.advance()

    def name(self, default_uri: str = "", wanted: str = "a name") -> Name:
        token = self.token
        if self.kind != "name" or token[0] == "*" or token[-1] == "*":
            raise self.expected(wanted)
        name = self._current_name(default_uri, wanted)
        self.advance()
        return name

    def element_name(self) -> Name:
        return self.name(self.namespaces[""])

    def variable_name(self) -> Name:
        if not self.accept("$"):
            raise self.expected("a variable, such as $page")
        return self.name()

    def name_test(self, default_uri: str) -> NameTest:
        start, token = self.start, self.token
        wanted = "a name or an expression"
        if self.kind != "name":
            raise self.expected(wanted)
        if token[0] == "*":
            if token != "*" and not is_ncname(token[2:]):
                raise self.expected(wanted)
            uri, local = None, token[2:] or None
        else:
            name = self._current_name(default_uri, wanted)
            uri, local = name.uri, None if name.local == "*" else name.local
        self.advance()
        return NameTest(uri, local, span=self.span(start))

    def _current_name(self, default_uri: str, wanted: str) -> Name:
        token = self.token
        braced, _, lexical = token.rpartition("}")
        if not lexical.isascii() and not all(p == "*" or is_ncname(p) for p in lexical.split(":")):
            raise self.expected(wanted)
        if not braced:
            return self.resolve(token, default_uri, self.start)
        uri = collapse_space(self.unescape(self.start + 2, self.start + len(braced)))
        if uri == XMLNS:
            self.report("no name can be in the xmlns namespace", "XQST0070", self.start)
        return Name(uri, lexical)

    def resolve(self, lexical: str, default_uri: str, offset: int) -> Name:
        if ":" not in lexical:
            return Name(default_uri, lexical)
        prefix, _, local = lexical.partition(":")
        uri = self.namespaces.get(prefix)
        if not uri:
            self.report(
                f"the prefix '{prefix}' is not declared: match any namespace with *:{local}, "
                f'or begin the query with: declare namespace {prefix} = "URI";',
                "XPST0081",
                offset,
            )
        return Name(uri or prefix, local, prefix)

    def report_repeats(self, keys: Iterable[tuple[Hashable, int]], message: str, code: str) -> None:
        """Reports each key, given with its offset, that came before. It fills the message's {}."""
        seen = set()
        for key, offset in keys:
            if key in seen:
                self.report(message.format(key), code, offset)
            seen.add(key)

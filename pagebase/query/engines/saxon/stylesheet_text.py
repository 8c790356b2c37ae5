"""Reads a stylesheet before Saxon does: for its parameters, and for what it must not do."""

import re
from contextlib import suppress
from xml.parsers import expat

from pagebase.errors import Position, QueryError, UsageError
from pagebase.query.engines.saxon.program import data_uri
from pagebase.query.language.module_files import MAX_MODULE_BYTES, ModuleFiles
from pagebase.query.language.rewrites.external import EXTERNAL_FUNCTIONS
from pagebase.query.language.syntax.names import PB
from pagebase.query.language.syntax.source import Source

XSLT = "http://www.w3.org/1999/XSL/Transform"

_SAXON = "saxon.sf.net"
_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
# A name has no escapes once XML is parsed, and a use of a function goes on with "(" or "#".
_EXTERNAL_FUNCTION = re.compile(rf"(?<![A-Za-z_])({'|'.join(EXTERNAL_FUNCTIONS)})\s*[(#]")
_PAGE_URI = re.compile(r"(?<![\w.:$}-])(?:fn:)?(?:document|base)-uri\s*\((\s*\))?")
_HREF = re.compile(
    rb"""<[^\s>]+(?:\s+[^\s=>]+\s*=\s*(?:"[^"]*"|'[^']*'))*?\s+href\s*=\s*("[^"]*"|'[^']*')"""
)


class Stylesheet:
    """`text` has no XML declaration, whose encoding no longer holds, and keeps its line numbers.

    The modules that it includes or imports are read in the same way, and stand in it as data: URIs.
    `parts` has the stylesheet and all of them.
    """

    def __init__(
        self,
        source: Source,
        files: ModuleFiles,
        allow_external: bool,
        importers: tuple[str, ...] = (),
    ) -> None:
        text = source.text
        self.text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
        self.parameters: list[str] = []
        self.parts = [self]
        self._content = self.text.encode()
        self._lines = text.split("\n")
        self._source = source
        self._files = files
        self._importers = importers
        self._hrefs: list[tuple[int, int, bytes]] = []
        self._is_closed = not allow_external
        self._depth = 0
        self._asks_for_uris = False
        self._characters: list[str] = []
        self._saxon_prefixes = {"saxon"}
        parser = self._parser = expat.ParserCreate(namespace_separator="|")
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters.append
        parser.StartNamespaceDeclHandler = self._namespace
        parser.EntityDeclHandler = self._entity
        try:
            parser.Parse(self.text, True)
        except expat.ExpatError as error:
            message = f"the stylesheet is not well-formed XML: {expat.ErrorString(error.code)}"
            position = self.position(error.lineno, error.offset + 1)
            raise QueryError(message, "XTSE0165", position) from None
        self._embed_modules()
        if self._asks_for_uris:
            # Saxon's trees do not know their URLs, so these functions would give nothing.
            self.text = _PAGE_URI.sub(lambda it: f"Q{{{PB}}}url({'.)' * bool(it[1])}", self.text)

    def position(self, line: int, column: int) -> Position | None:
        with suppress(IndexError):
            file = str(self._source.file) if self._source.file else None
            return Position(file, line, max(column, 1), self._lines[line - 1]) if line > 0 else None
        return None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._check_text()
        self._depth += 1
        uri, _, local = name.rpartition("|")
        if uri == XSLT and local in ("include", "import"):
            self._import(attributes.get("href", ""))
        if (uri, local) == (XSLT, "use-package"):
            raise self._error("a view cannot use a package: use xsl:import")
        if (uri, local, self._depth) == (XSLT, "param", 2) and "name" in attributes:
            is_static = attributes.get("static", "no").strip() not in ("no", "false", "0")
            if not is_static and attributes["name"].strip() not in self.parameters:
                self.parameters.append(attributes["name"].strip())
        if (uri, local) == (XSLT, "evaluate") or _SAXON in uri:
            self._refuse(f"the instruction {local}")
        for attribute, value in attributes.items():
            own_uri, _, own_local = attribute.rpartition("|")
            is_xslt = (own_uri or uri) == XSLT
            # A shadow attribute computes the text of an expression.
            if (is_xslt and own_local.startswith("_")) or _SAXON in own_uri:
                self._refuse(f"the attribute {own_local}")
            if is_xslt or "{" in value:
                self._check_expression(value)

    def _import(self, href: str) -> None:
        written = _HREF.match(self._content, self._parser.CurrentByteIndex)
        if not written:
            raise self._error('write out the place of the module, as in href="common.xsl"')
        try:
            source = self._files.read(href.strip(), self._source)
        except UsageError as error:
            raise self._error(str(error), "XTSE0165") from None
        importers = (*self._importers, self._source.text)
        if source.text in importers:
            raise self._error(f"{source.file} includes or imports itself", "XTSE0180")
        module = Stylesheet(source, self._files, not self._is_closed, importers)
        self.parts += module.parts
        self.parameters += [name for name in module.parameters if name not in self.parameters]
        line_ends = "\n" * written[1].count(b"\n")
        self._hrefs.append((*written.span(1), f'"{data_uri(module.text)}"{line_ends}'.encode()))
        if sum(len(uri) for *_, uri in self._hrefs) > MAX_MODULE_BYTES:
            raise self._error("the modules are larger than 16 MB, or nested too deep")

    def _embed_modules(self) -> None:
        content = bytearray(self._content)
        for start, end, uri in reversed(self._hrefs):
            content[start:end] = uri
        self.text = content.decode()

    def _end(self, _name: str) -> None:
        self._check_text()
        self._depth -= 1

    def _namespace(self, prefix: str | None, uri: str | None) -> None:
        if prefix and _SAXON in (uri or ""):
            self._saxon_prefixes.add(prefix)

    def _entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if is_parameter or value is None:
            raise self._error(f"a view reads no entity from a file: write out the entity {name}")

    def _check_text(self) -> None:
        text = "".join(self._characters)
        self._characters.clear()
        if "{" in text:
            self._check_expression(text)

    def _check_expression(self, text: str) -> None:
        self._asks_for_uris |= bool(_PAGE_URI.search(text))
        if found := _EXTERNAL_FUNCTION.search(text):
            self._refuse(f"{found[1]}()")
        if _SAXON in text or any(f"{prefix}:" in text for prefix in self._saxon_prefixes):
            self._refuse("an extension of Saxon")

    def _refuse(self, what: str) -> None:
        if self._is_closed:
            raise self._error(
                f"{what} can reach files and the network, so it needs --allow-external"
            )

    def _error(self, message: str, code: str | None = None) -> QueryError:
        place = self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber + 1
        return QueryError(message, code, self.position(*place))

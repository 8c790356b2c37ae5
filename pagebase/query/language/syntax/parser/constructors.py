"""Node and string constructors. Direct ones are read character by character, not as tokens."""

import re
from abc import ABC, abstractmethod

from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.names import NCNAME, XMLNS, Name, is_ncname
from pagebase.query.language.syntax.parser.scanner import collapse_space
from pagebase.query.language.syntax.parser.sequence_types import TypeParser
from pagebase.query.language.syntax.source import Source, Span

NAMED_KINDS = frozenset({"element", "attribute", "processing-instruction", "namespace"})
UNNAMED_KINDS = frozenset({"document", "text", "comment"})

_QNAME = re.compile(f"{NCNAME}(?::{NCNAME})?")
_SPACE = re.compile(r"[ \t\n\r]*")
_CONTENT_STOP = re.compile(r"[{}<&]")
_VALUE_STOP = re.compile(r"""[{}<&"']""")
_STRING_STOP = re.compile(r"`\{|\]``")
_SPACES_IN_VALUE = str.maketrans("\t\n\r", "   ")

# An attribute before its name is resolved: name, parts and place.
_Attribute = tuple[str, tuple[tree.Expr, ...], Span]


class ConstructorParser(TypeParser, ABC):
    """The methods for direct constructors take an offset, and return the one where they stop."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.preserve_boundary_space = False
        self.copy_mode_declared = False
        self._bindings_by_tag: dict[int, dict[str, str]] = {}

    @abstractmethod
    def expression(self) -> tree.Expr: ...

    def enclosed(self) -> tree.Expr:
        self.expect("{")
        content = self._up_to_brace()
        self.advance()
        return content

    def _up_to_brace(self) -> tree.Expr:
        """An optional expression. Its `}` stays the current token, since text may follow it."""
        if self.token == "}":
            return tree.Sequence((), span=Span(self.source, self.start, self.start))
        content = self.expression()
        if self.token != "}":
            raise self.expected("'}'")
        return content

    def computed_constructor(self) -> tree.Computed:
        start, kind = self.start, self.advance()
        name: Name | tree.Expr | None
        if kind in UNNAMED_KINDS:
            name = None
        elif self.token == "{":
            if kind != "namespace" and self.peek() == "}":
                raise self.error(f"this {kind} needs a name between the braces", self.start)
            name = self.enclosed()
        elif kind == "element":
            name = self.element_name()
        else:
            name = self.name() if kind == "attribute" else Name("", self.ncname())
        return tree.Computed(kind, name, self.enclosed(), span=self.span(start))

    def string_constructor(self) -> tree.Expr:
        """``[a`{$b}`]`` becomes concat("a", string-join($b, " "), "")."""
        start, offset = self.start, self.end
        parts: list[tree.Expr] = []
        while stop := _STRING_STOP.search(self.text, offset):
            span = Span(self.source, offset, stop.start())
            parts.append(tree.Literal("string", span.text, span=span))
            self.resume_at(stop.end())
            if stop[0] == "]``":
                if len(parts) == 1:
                    return parts[0]
                return tree.Call(Name(names.FN, "concat"), tuple(parts), span=self.span(start))
            value = self._up_to_brace()
            if not self.text.startswith("`", self.end):
                raise self.error("expected '}`'", self.start)
            arguments = (value, tree.Literal("string", " ", span=value.span))
            parts.append(tree.Call(Name(names.FN, "string-join"), arguments, span=value.span))
            offset = self.end + 1
        raise self.error("this string constructor is never closed with ']``'", start)

    def direct_constructor(self) -> tree.Expr:
        node, end = self._direct(self.start)
        self.resume_at(end)
        return node

    def _direct(self, start: int) -> tuple[tree.Expr, int]:
        if self.text.startswith("<!--", start):
            end = self._find("--", start + 4, "comment")
            if not self.text.startswith("-->", end):
                raise self.error("an XML comment cannot hold '--'", end)
            return self._leaf("comment", None, start, start + 4, end, end + 3)
        if self.text.startswith("<?", start):
            target, after = self._tag_name(start + 2)
            end = self._find("?>", after, "processing instruction")
            content = self._skip_space(after)
            if ":" in target or target.lower() == "xml" or after == content != end:
                raise self.error("a processing instruction cannot have this name", start + 2)
            name = Name("", target)
            return self._leaf("processing-instruction", name, start, content, end, end + 2)
        return self._element(start)

    def _leaf(
        self, kind: str, name: Name | None, start: int, text_start: int, text_end: int, end: int
    ) -> tuple[tree.Expr, int]:
        span = Span(self.source, start, end)
        content = tree.Literal("string", self.text[text_start:text_end], span=span)
        return tree.Computed(kind, name, content, span=span), end

    def _element(self, start: int) -> tuple[tree.Expr, int]:
        self.descend()
        outer = self.namespaces
        tag, offset = self._tag_name(start + 1)
        written, bindings, offset = self._start_tag(offset)
        name = self.resolve(tag, self.namespaces[""], start + 1)
        attributes = tuple(
            tree.DirectAttribute(self.resolve(lexical, "", span.start), parts, span=span)
            for lexical, parts, span in written
        )
        self.report_repeats(
            ((a.name, span.start) for a, (_, _, span) in zip(attributes, written, strict=True)),
            "the attribute {} is given twice",
            "XQST0040",
        )
        content: tuple[tree.Expr, ...] = ()
        if self.text.startswith("/>", offset):
            end = offset + 2
        else:
            content, offset = self._content(offset + 1, tag, start)
            closing, end = self._tag_name(offset + 2)
            end = self._pass(">", self._skip_space(end))
            if closing != tag:
                raise self.error(f"expected </{tag}>, but found </{closing}>", offset, "XQST0118")
        self.namespaces = outer
        self.depth -= 1
        span = Span(self.source, start, end)
        return tree.DirectElement(name, attributes, content, (*bindings.items(),), span=span), end

    def _start_tag(self, start: int) -> tuple[list[_Attribute], dict[str, str], int]:
        """Reads the attributes and puts the tag's own namespaces in scope.

        They also hold in the attributes before them, so a tag that has any is read twice.
        Remembering them keeps tags nested in attributes from doubling that at each level.
        """
        if start not in self._bindings_by_tag:
            error_count = len(self.static_errors)
            attributes, bindings, end = self._attributes(start)
            if not bindings:
                return attributes, bindings, end
            self._bindings_by_tag[start] = bindings
            del self.static_errors[error_count:]
        self.namespaces = self.namespaces | self._bindings_by_tag[start]
        return self._attributes(start)

    def _attributes(self, offset: int) -> tuple[list[_Attribute], dict[str, str], int]:
        attributes: list[_Attribute] = []
        bindings: dict[str, str] = {}
        while not self.text.startswith((">", "/>"), start := self._skip_space(offset)):
            if start == offset:
                raise self.error("expected a space, '>' or '/>'", start)
            name, offset = self._tag_name(start)
            offset = self._skip_space(self._pass("=", self._skip_space(offset)))
            parts, offset = self._attribute_value(offset)
            if name == "xmlns" or name.startswith("xmlns:"):
                self._bind(name[6:], parts, bindings, start)
            else:
                attributes.append((name, parts, Span(self.source, start, offset)))
        return attributes, bindings, start

    def _bind(
        self, prefix: str, parts: tuple[tree.Expr, ...], bindings: dict[str, str], offset: int
    ) -> None:
        texts = [part.text for part in parts if isinstance(part, tree.DirectText)]
        uri = collapse_space("".join(texts))
        if len(texts) != len(parts):
            self.report("a namespace must be written out, not computed", "XQST0022", offset)
        elif prefix in bindings:
            self.report("this namespace prefix is declared twice", "XQST0071", offset)
        elif prefix == "xmlns" or uri == XMLNS or (prefix == "xml") != (uri == names.XML):
            self.report("the xml and xmlns namespaces cannot be rebound", "XQST0070", offset)
        elif prefix and not uri:
            self.report("a prefix cannot be bound to no namespace", "XQST0085", offset)
        bindings[prefix] = uri

    def _attribute_value(self, start: int) -> tuple[tuple[tree.Expr, ...], int]:
        quote = self.text[start : start + 1]
        if quote not in ('"', "'"):
            raise self.error('expected a value in quotes, such as "text" or "{$value}"', start)
        parts: list[tree.Expr] = []
        pieces: list[str] = []
        offset = text_start = start + 1
        while stop := _VALUE_STOP.search(self.text, offset):
            at, mark = stop.start(), stop[0]
            pieces.append(self.text[offset:at].translate(_SPACES_IN_VALUE))
            if mark in "\"'" and mark != quote:
                piece, offset = mark, at + 1
            elif mark in (quote, "{") and not self.text.startswith(mark, at + 1):
                parts += self._text(pieces, text_start, at)
                if mark == quote:
                    return tuple(parts), at + 1
                self.resume_at(at + 1)
                parts.append(self._up_to_brace())
                offset = text_start = self.end
                pieces = []
                continue
            else:
                piece, offset = self._escaped(at)
            pieces.append(piece)
        raise self.error("this attribute's value is never closed", start)

    def _content(self, offset: int, tag: str, tag_start: int) -> tuple[tuple[tree.Expr, ...], int]:
        """Reads up to the end tag."""
        parts: list[tree.Expr] = []
        pieces: list[str] = []
        text_start = offset
        while stop := _CONTENT_STOP.search(self.text, offset):
            at, mark = stop.start(), stop[0]
            pieces.append(self.text[offset:at])
            if self.text.startswith("<![CDATA[", at):
                offset = self._find("]]>", at, "CDATA section") + 3
                pieces.append(self.text[at + 9 : offset - 3])
            elif mark in "&}" or self.text.startswith("{{", at):
                piece, offset = self._escaped(at)
                pieces.append(piece)
            else:
                if self.preserve_boundary_space or self._skip_space(text_start) < at:
                    parts += self._text(pieces, text_start, at)
                if self.text.startswith("</", at):
                    return tuple(parts), at
                part, offset = self._direct(at) if mark == "<" else self._enclosed_content(at)
                parts.append(part)
                pieces, text_start = [], offset
        raise self.error(f"<{tag}> is never closed: end it with </{tag}> or '/>'", tag_start)

    def _enclosed_content(self, start: int) -> tuple[tree.Expr, int]:
        self.resume_at(start + 1)
        part = self._up_to_brace()
        if self.copy_mode_declared and isinstance(part, tree.DirectElement):
            # The mode applies to `{<a/>}` but not to a nested `<a/>`, so keep them apart.
            part = tree.Sequence((part,), span=part.span)
        return part, self.end

    def _text(self, pieces: list[str], start: int, end: int) -> list[tree.Expr]:
        text = "".join(pieces)
        return [tree.DirectText(text, span=Span(self.source, start, end))] if text else []

    def _escaped(self, start: int) -> tuple[str, int]:
        mark = self.text[start]
        if mark == "&":
            return self.reference(start)
        if mark == "<":
            raise self.error("write '<' as &lt; in an attribute's value", start)
        if not self.text.startswith(mark, start + 1):
            raise self.error("this '}' closes nothing: write '}}' for the character", start)
        return mark, start + 2

    def _tag_name(self, start: int) -> tuple[str, int]:
        match = _QNAME.match(self.text, start)
        if not match or not all(map(is_ncname, match[0].split(":"))):
            raise self.error("expected a name, as in <row a='1'>", start)
        return match[0], match.end()

    def _skip_space(self, offset: int) -> int:
        match = _SPACE.match(self.text, offset)
        return match.end() if match else offset

    def _pass(self, mark: str, offset: int) -> int:
        if not self.text.startswith(mark, offset):
            raise self.error(f"expected '{mark}'", offset)
        return offset + len(mark)

    def _find(self, mark: str, start: int, construct: str) -> int:
        found = self.text.find(mark, start)
        if found < 0:
            raise self.error(f"this {construct} is never closed", start)
        return found

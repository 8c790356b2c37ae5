"""Sequence types, kind tests, annotations and literals: the grammar that holds no expression."""

import sys

from pagebase.errors import QueryError
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import CollectionType, FunctionType
from pagebase.query.language.syntax.names import RESERVED, XQUERY, Name, is_ncname
from pagebase.query.language.syntax.parser.namespaces import NameParser
from pagebase.query.language.syntax.parser.scanner import collapse_space

MAX_DEPTH = 400
# Up to this depth, a recursive pass over a tree fits in Python's default stack.
SHALLOW_DEPTH = 50
_FRAMES_PER_LEVEL = 20

KINDS = frozenset(
    {
        "attribute",
        "comment",
        "document-node",
        "element",
        "namespace-node",
        "node",
        "processing-instruction",
        "schema-attribute",
        "schema-element",
        "text",
    }
)
VISIBILITIES = (Name(XQUERY, "public"), Name(XQUERY, "private"))
_ABSTRACT_TYPES = {Name(names.XS, t) for t in ("NOTATION", "anyAtomicType", "anySimpleType")}


def reserve_stack() -> None:
    """Makes room for passes over the deepest tree allowed. Only a deep query calls for it."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_DEPTH * _FRAMES_PER_LEVEL))


class TypeParser(NameParser):
    depth = 0

    def descend(self) -> None:
        """Counts one level of nesting. The caller takes it off `depth` when it is done."""
        self.depth += 1
        if self.depth == SHALLOW_DEPTH:
            reserve_stack()
        elif self.depth > MAX_DEPTH:
            raise self.too_deep(self.start)

    def too_deep(self, offset: int) -> QueryError:
        return self.error(
            f"the query nests or chains more than {MAX_DEPTH} expressions: "
            "move a part of it into a variable or a function",
            offset,
            "XPDY0130",
        )

    def literal(self) -> tree.Literal:
        start = self.start
        if self.kind == "string":
            return tree.Literal("string", self.string(), span=self.span(start))
        if self.kind != "number":
            raise self.expected("a string or a number")
        text = self.advance()
        if self.kind == "name" and self.start == self.previous_end and self.token[0] != "*":
            raise self.expected("a space or an operator after the number")
        kind = "integer" if text.isdigit() else "double" if "e" in text.lower() else "decimal"
        return tree.Literal(kind, text, span=self.span(start))

    def annotations(self) -> tuple[tree.Annotation, ...]:
        found = []
        while self.token == "%":
            start = self.start
            self.advance()
            name = self.name(XQUERY)
            if name.uri in RESERVED and name not in VISIBILITIES:
                self.report(f"the annotation %{name} is in a reserved namespace", "XQST0045", start)
            values: tuple[tree.Literal, ...] = ()
            if self.accept("("):
                values = self.separated(self.literal)
                self.expect(")")
            found.append(tree.Annotation(name, values, span=self.span(start)))
        return tuple(found)

    def parameters(self) -> tuple[tree.Parameter, ...]:
        start = self.start
        parameters = self.listed("(", self._parameter, ")")
        self.report_repeats(
            ((p.name, start) for p in parameters), "two parameters are named ${}", "XQST0039"
        )
        return parameters

    def _parameter(self) -> tree.Parameter:
        start = self.start
        return tree.Parameter(self.variable_name(), self.declared_type(), span=self.span(start))

    def declared_type(self) -> tree.SequenceType | None:
        return self.sequence_type() if self.accept("as") else None

    def sequence_type(self) -> tree.SequenceType:
        start = self.start
        if self.token == "empty-sequence" and self.peek() == "(":
            self.expect("empty-sequence", "(", ")")
            return tree.SequenceType(None, span=self.span(start))
        item = self.item_type()
        occurrence = self.advance() if self.token in ("?", "*", "+") else ""
        return tree.SequenceType(item, occurrence, span=self.span(start))

    def cast_type(self) -> tree.SequenceType:
        start = self.start
        item = self._atomic_type()
        if item.name in _ABSTRACT_TYPES:
            self.report(f"nothing can be cast to {item.name}", "XPST0080", start)
        return tree.SequenceType(item, "?" if self.accept("?") else "", span=self.span(start))

    def _atomic_type(self) -> tree.AtomicType:
        start = self.start
        name = self.name(self.namespaces[""], "a type, such as xs:string")
        return tree.AtomicType(name, span=self.span(start))

    def item_type(self) -> tree.Syntax:
        start, keyword = self.start, self.token
        self.descend()
        item: tree.Syntax
        if self.accept("("):
            item = self.item_type()
            self.expect(")")
        elif keyword != "%" and self.peek() != "(":
            item = self._atomic_type()
        elif keyword in KINDS:
            item = self.kind_test()
        elif keyword == "item":
            self.expect("item", "(", ")")
            item = tree.AnyItem(span=self.span(start))
        elif keyword in ("map", "array"):
            item = self._collection_type()
        elif keyword in ("function", "%"):
            item = self._function_type()
        else:
            raise self.expected("a type, such as xs:string or node()")
        self.depth -= 1
        return item

    def _collection_type(self) -> CollectionType:
        start, kind = self.start, self.advance()
        self.expect("(")
        members = []
        if not self.accept("*"):
            if kind == "map":
                key = self._atomic_type()
                members.append(tree.SequenceType(key, span=key.span))
                self.expect(",")
            members.append(self.sequence_type())
        self.expect(")")
        return CollectionType(kind, tuple(members), span=self.span(start))

    def _function_type(self) -> FunctionType:
        start = self.start
        self.annotations()
        self.expect("function")
        if self.peek() == "*":
            self.expect("(", "*", ")")
            return FunctionType((), None, span=self.span(start))
        parameters = self.listed("(", self.sequence_type, ")")
        self.expect("as")
        return FunctionType(parameters, self.sequence_type(), span=self.span(start))

    def kind_test(self) -> tree.KindTest:
        start, kind = self.start, self.advance()
        self.expect("(")
        name = type_name = root_test = None
        nillable = False
        default_uri = self.namespaces[""] if kind.endswith("element") else ""
        if kind.startswith("schema-"):
            name = self.name(default_uri)
            self.report(f"no schema declares {name}", "XPST0008", start)
        elif self.token == ")":
            pass
        elif kind == "document-node":
            if self.token not in ("element", "schema-element"):
                raise self.expected("element(...) or ')'")
            root_test = self.kind_test()
        elif kind == "processing-instruction":
            target = collapse_space(self.string()) if self.kind == "string" else self.ncname()
            if not is_ncname(target):
                self.report(f"{target!r} is not a name", "XPTY0004", start)
            name = Name("", target)
        elif kind in ("element", "attribute"):
            name = None if self.accept("*") else self.name(default_uri)
            if self.accept(","):
                type_name = self.element_name()
                nillable = kind == "element" and self.accept("?")
        self.expect(")")
        return tree.KindTest(kind, name, type_name, nillable, root_test, span=self.span(start))

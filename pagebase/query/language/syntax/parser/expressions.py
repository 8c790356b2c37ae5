"""Operators, by precedence climbing, then paths and primary expressions."""

from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import (
    DynamicCall,
    FunctionReference,
    InlineFunction,
    Placeholder,
)
from pagebase.query.language.syntax.names import Name, is_ncname
from pagebase.query.language.syntax.parser.constructors import NAMED_KINDS, UNNAMED_KINDS
from pagebase.query.language.syntax.parser.control import ControlParser
from pagebase.query.language.syntax.parser.sequence_types import KINDS, VISIBILITIES
from pagebase.query.language.syntax.source import Span

# From the loosest binding to the tightest.
_LEVELS = (
    "or",
    "and",
    "= != < <= > >= eq ne lt le gt ge is << >>",
    "||",
    "to",
    "+ -",
    "* div idiv mod",
    "union |",
    "intersect except",
    "instance",
    "treat",
    "castable",
    "cast",
    "=>",
)
_PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS) for op in ops.split()}
_UNCHAINABLE = {_PRECEDENCE[op] for op in ("=", "to", "instance", "treat", "castable", "cast")}
_BINARY: dict[str, type[tree.Binary]] = {
    **dict.fromkeys(("=", "!=", "<", "<=", ">", ">="), tree.GeneralComparison),
    **dict.fromkeys(("eq", "ne", "lt", "le", "gt", "ge"), tree.ValueComparison),
    **dict.fromkeys(("is", "<<", ">>"), tree.NodeComparison),
    **dict.fromkeys(("+", "-", "*", "div", "idiv", "mod"), tree.Arithmetic),
    **dict.fromkeys(("intersect", "except"), tree.SetOperation),
}
_AXES = frozenset(
    {
        "ancestor",
        "ancestor-or-self",
        "attribute",
        "child",
        "descendant",
        "descendant-or-self",
        "following",
        "following-sibling",
        "parent",
        "preceding",
        "preceding-sibling",
        "self",
    }
)
_STEP_SYMBOLS = frozenset({"@", ".", "..", "$", "(", "[", "<", "?", "%", "``["})
_BRACED = UNNAMED_KINDS | NAMED_KINDS | {"map", "array", "ordered", "unordered"}
RESERVED_FUNCTION_NAMES = KINDS | {
    "array",
    "empty-sequence",
    "function",
    "if",
    "item",
    "map",
    "switch",
    "typeswitch",
}


class ExpressionParser(ControlParser):
    def operation(self, lowest: int = 0) -> tree.Expr:
        """An expression whose operators bind at least as tightly as that level."""
        start = self.start
        left = self._unary() if self.token in ("-", "+") else self._simple_map()
        highest = len(_LEVELS)
        while lowest <= (level := _PRECEDENCE.get(self.token, -1)) <= highest:
            operator = self.advance()
            if operator in _BINARY:
                right = self.operation(level + 1)
                left = _BINARY[operator](operator, left, right, span=self.span(start))
            elif operator == "to":
                left = tree.Range(left, self.operation(level + 1), span=self.span(start))
            elif operator == "=>":
                left = self._arrow(left, start)
            elif operator in ("instance", "treat", "castable", "cast"):
                self.expect("of" if operator == "instance" else "as")
                target = self.cast_type() if "cast" in operator else self.sequence_type()
                left = tree.TypeOperation(operator, left, target, span=self.span(start))
            else:
                left = self._chain("union" if operator == "|" else operator, left, start)
            highest = level - 1 if level in _UNCHAINABLE else level
        return left

    def _chain(self, operator: str, first: tree.Expr, start: int) -> tree.Expr:
        """A run of one associative operator, as a shallow tree however long it is."""
        level = _PRECEDENCE[operator]
        operands = [(first, start, self.previous_end)]
        while True:
            operand_start = self.start
            operands.append((self.operation(level + 1), operand_start, self.previous_end))
            if _PRECEDENCE.get(self.token) != level:
                break
            self.advance()
        if operator == "||":
            arguments = tuple(operand for operand, _, _ in operands)
            return tree.Call(Name(names.FN, "concat"), arguments, span=self.span(start))
        return self._balanced(operator, operands)

    def _balanced(self, operator: str, operands: list[tuple[tree.Expr, int, int]]) -> tree.Expr:
        if len(operands) == 1:
            return operands[0][0]
        middle = (len(operands) + 1) // 2
        return (tree.SetOperation if operator == "union" else tree.Logical)(
            operator,
            self._balanced(operator, operands[:middle]),
            self._balanced(operator, operands[middle:]),
            span=Span(self.source, operands[0][1], operands[-1][2]),
        )

    def _arrow(self, first: tree.Expr, start: int) -> tree.Expr:
        if self.token in ("$", "("):
            function = self._primary()
            return DynamicCall(function, (first, *self._arguments()), span=self.span(start))
        name = self.name(self.function_namespace, "a function")
        return tree.Call(name, (first, *self._arguments()), span=self.span(start))

    def _unary(self) -> tree.Expr:
        signs = []
        while self.token in ("-", "+"):
            signs.append((self.start, self.advance()))
        operand = self._simple_map()
        for start, sign in reversed(signs):
            operand = tree.Unary(sign, operand, span=self.span(start))
        return operand

    def _simple_map(self) -> tree.Expr:
        start = self.start
        if self.token == "(#":
            return self._extension()
        if self.token == "validate" and self.peek() in ("{", "lax", "strict", "type"):
            return self._validate()
        left = self._path()
        while self.accept("!"):
            left = tree.SimpleMap(left, self._path(), span=self.span(start))
        return left

    def _extension(self) -> tree.Expr:
        """No pragma is recognised, so only the fallback expression is left."""
        start = self.start
        while self.token == "(#":
            self.advance()
            if self.text[self.previous_end : self.start].strip():
                raise self.error("a comment cannot stand in a pragma", self.previous_end)
            name_end = self.end
            end = self.text.find("#)", name_end)
            if self.kind != "name" or "*" in self.token or end < 0:
                raise self.expected("a pragma, such as (# name text #)")
            if end > name_end and self.text[name_end] not in " \t\n\r":
                raise self.error("expected a space after the pragma's name", name_end)
            self.end = end + 2
            self.name()
        if self.token == "{" and self.peek() == "}":
            self.report("this pragma is unknown and has no fallback", "XQST0079", start)
        return self.enclosed()

    def _validate(self) -> tree.Expr:
        self.report("validate needs schema support, which pagebase lacks", "XQST0075", self.start)
        self.advance()
        if self.token != "{" and self.advance() == "type":
            self.element_name()
        self.expect("{")
        operand = self.expression()
        self.expect("}")
        return operand

    # Paths

    def _path(self) -> tree.Expr:
        start = self.start
        left: tree.Expr
        if self.token in ("/", "//"):
            left = tree.Root(span=Span(self.source, start, start + 1))
            if self.token == "/":
                self.advance()
                if self.kind in ("symbol", "end") and self.token not in _STEP_SYMBOLS:
                    return left
                left = tree.Path(left, self._step(), span=self.span(start))
        else:
            left = self._step()
        while self.token in ("/", "//"):
            slash = self.start
            if self.advance() == "//":
                span = self.span(slash)
                below = tree.Step("descendant-or-self", tree.KindTest("node", span=span), span=span)
                left = tree.Path(left, below, span=self.span(start))
            left = tree.Path(left, self._step(), span=self.span(start))
        return left

    def _step(self) -> tree.Expr:
        start, token = self.start, self.token
        if self.kind == "name":
            following = self.peek()
            if following == "::":
                return self._axis_step(self._axis(), start)
            if not self._name_starts_primary(following):
                is_test = following == "("
                if is_test and token == "namespace-node":
                    self.report("XQuery has no namespace axis", "XQST0134", start)
                axis = "attribute" if is_test and token.endswith("attribute") else "child"
                return self._axis_step(axis, start)
        elif token == "@":
            self.advance()
            return self._axis_step("attribute", start)
        elif token == "..":
            self.advance()
            test = tree.KindTest("node", span=self.span(start))
            return tree.Step("parent", test, self._predicates(), span=self.span(start))
        base = self._primary()
        while True:
            if self.token == "[":
                base = tree.Filter(base, self._predicate(), span=self.span(start))
            elif self.token == "(":
                base = DynamicCall(base, self._arguments(), span=self.span(start))
            elif self.token == "?":
                base = tree.Lookup(base, self._key(), span=self.span(start))
            else:
                return base

    def _name_starts_primary(self, following: str) -> bool:
        if following == "(":
            return self.token not in KINDS
        if following == "{":
            return self.token in _BRACED
        if self.token in NAMED_KINDS and is_ncname(following[:1]):
            return self.peek_second() == "{"
        return following == "#"

    def _axis(self) -> str:
        if self.token not in _AXES:
            raise self.expected(f"an axis ({', '.join(sorted(_AXES))})")
        axis = self.advance()
        self.advance()
        return axis

    def _axis_step(self, axis: str, start: int) -> tree.Step:
        test: tree.NameTest | tree.KindTest
        if self.token in KINDS and self.peek() == "(":
            test = self.kind_test()
        else:
            test = self.name_test("" if axis == "attribute" else self.namespaces[""])
        return tree.Step(axis, test, self._predicates(), span=self.span(start))

    def _predicates(self) -> tuple[tree.Expr, ...]:
        predicates = []
        while self.token == "[":
            predicates.append(self._predicate())
        return tuple(predicates)

    def _predicate(self) -> tree.Expr:
        self.advance()
        predicate = self.expression()
        self.expect("]")
        return predicate

    def _key(self) -> tree.Expr | None:
        self.advance()
        if self.token == "(":
            return self._primary()
        if self.kind == "number" and self.token.isdigit():
            return self.literal()
        # In `map { $m?a:b }` the key ends at the colon.
        start, key = self.start, self.token.partition(":")[0]
        if key != "*" and not is_ncname(key):
            raise self.expected("a key after '?': a name, a number, '*' or (an expression)")
        self.resume_at(start + len(key))
        return None if key == "*" else tree.Literal("string", key, span=self.span(start))

    # Primary expressions

    def _primary(self) -> tree.Expr:
        start, token = self.start, self.token
        if token == "$":
            return tree.Variable(self.variable_name(), span=self.span(start))
        if self.kind in ("string", "number"):
            return self.literal()
        if self.kind == "name":
            return self._named_primary()
        if self.accept("("):
            if self.accept(")"):
                return tree.Sequence((), span=self.span(start))
            inner = self.expression()
            self.expect(")")
            return inner
        if self.accept("."):
            return tree.ContextItem(span=self.span(start))
        if token == "<":
            return self.direct_constructor()
        if token == "[":
            return tree.ArrayConstructor(self.listed("[", self.single, "]"), span=self.span(start))
        if token == "?":
            context = tree.ContextItem(span=Span(self.source, start, self.end))
            return tree.Lookup(context, self._key(), span=self.span(start))
        if token == "%":
            return self._inline_function()
        if token == "``[":
            return self.string_constructor()
        raise self.expected("an expression")

    def _named_primary(self) -> tree.Expr:
        start, token, following = self.start, self.token, self.peek()
        if following in ("(", "#"):
            if token == "function" and following == "(":
                return self._inline_function()
            if token in RESERVED_FUNCTION_NAMES:
                raise self.error(f"'{token}' cannot stand here without parentheses around", start)
            name = self.name(self.function_namespace, "an expression")
            if following == "(":
                return tree.Call(name, self._arguments(), span=self.span(start))
            if not (self.peek().isascii() and self.peek().isdigit() and len(self.peek()) < 10):
                raise self.expected("an operator")
            self.advance()
            return FunctionReference(name, int(self.literal().text), span=self.span(start))
        if token in UNNAMED_KINDS or token in NAMED_KINDS:
            return self.computed_constructor()
        self.advance()
        if token == "map":
            return tree.MapConstructor(self.listed("{", self._entry, "}"), span=self.span(start))
        if token == "array":
            return tree.ArrayConstructor((self.enclosed(),), curly=True, span=self.span(start))
        return self.enclosed()  # `ordered` and `unordered` only permit what no engine does.

    def _entry(self) -> tree.MapEntry:
        start, key = self.start, self.single()
        self.expect(":")
        return tree.MapEntry(key, self.single(), span=self.span(start))

    def _arguments(self) -> tuple[tree.Expr, ...]:
        return self.listed("(", self._argument, ")")

    def _argument(self) -> tree.Expr:
        if self.token == "?" and self.peek() in (",", ")"):
            start = self.start
            self.advance()
            return Placeholder(span=self.span(start))
        return self.single()

    def _inline_function(self) -> InlineFunction:
        start, annotations = self.start, self.annotations()
        if any(annotation.name in VISIBILITIES for annotation in annotations):
            self.report("an inline function cannot be public or private", "XQST0125", start)
        self.expect("function")
        parameters, result = self.parameters(), self.declared_type()
        return InlineFunction(
            parameters, self.enclosed(), result, annotations, span=self.span(start)
        )

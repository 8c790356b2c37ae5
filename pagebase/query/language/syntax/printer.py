"""Prints a tree as XQuery that means the same.

Every expression starts a line of its own, so the line number in another processor's error is
enough to find the place in the original text.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import PREDECLARED, Name
from pagebase.query.language.syntax.source import Span

# Text, a node, a name, nothing, or a run of these.
_Part: TypeAlias = "str | tree.Syntax | Name | Iterable[_Part] | None"

_KNOWN_TO_EVERY_PROCESSOR = ("", "xml", "xs", "xsi", "fn", "local")
_ESCAPES = {ord(c): f"&#{ord(c)};" for c in '&"\t\n\r\x85\u2028'}
_URI_ESCAPES = _ESCAPES | {ord(c): f"&#{ord(c)};" for c in "{}"}
_TEXT_ESCAPES = _URI_ESCAPES | {ord(c): f"&#{ord(c)};" for c in "< "}
_TYPE_OPERATORS = {
    "cast": "cast as",
    "castable": "castable as",
    "instance": "instance of",
    "treat": "treat as",
}


class Printed(NamedTuple):
    """`spans[i]` is the source of line i of the text, counting from 0."""

    text: str
    spans: list[Span | None]


def print_module(module: tree.Module) -> Printed:
    printer = _Printer()
    printer.write(module, None)
    return Printed("".join(printer.chunks), printer.spans)


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def _braced_uri(uri: str) -> str:
    return f"Q{{{uri.translate(_URI_ESCAPES)}}}"


def _joined(separator: str, parts: Iterable[_Part]) -> Iterator[_Part]:
    for index, part in enumerate(parts):
        yield (separator, part) if index else part


def _listed(parts: Iterable[_Part]) -> _Part:
    return "(", _joined(", ", parts), ")"


def _optional(prefix: str, part: _Part) -> _Part:
    return None if part is None else (prefix, part)


def _typed(variable: Name, declared: tree.Syntax | None) -> _Part:
    return "$", variable, _optional(" as ", declared)


def _collation(uri: str | None) -> _Part:
    return None if uri is None else f" collation {quoted(uri)}"


def _initial_value(value: tree.Expr | None, external: bool) -> _Part:
    return " external" * external, _optional(" := ", value), ";"


class _Printer:
    def __init__(self) -> None:
        self.chunks: list[str] = []
        self.spans: list[Span | None] = [None]
        self._namespaces = {prefix: PREDECLARED[prefix] for prefix in _KNOWN_TO_EVERY_PROCESSOR}

    def write(self, part: _Part, span: Span | None) -> None:
        if isinstance(part, str):
            self.chunks.append(part)
            self.spans += [span] * part.count("\n")
        elif isinstance(part, Name):
            self.chunks.append(self._name(part))
        elif isinstance(part, tree.Expr):
            self.write(("\n(", self._expression(part), ")"), part.span or span)
        elif isinstance(part, tree.Syntax):
            self.write(self._other(part), part.span or span)
        elif part is not None:
            for member in part:
                self.write(member, span)

    def _name(self, name: Name) -> str:
        if name.prefix and self._namespaces.get(name.prefix) == name.uri:
            return str(name)
        return _braced_uri(name.uri) + name.local

    def _expression(self, node: tree.Expr) -> _Part:
        match node:
            case tree.Literal():
                return _literal(node)
            case tree.Variable(name):
                return "$", name
            case tree.Step(axis, test, predicates):
                return axis, "::", test, (("[", predicate, "]") for predicate in predicates)
            case tree.Path(tree.Path(left, middle), right) if middle == tree.EVERYTHING_BELOW:
                # Saxon lists and sorts every node unless it sees the abbreviation.
                return left, "//", right
            case tree.Path(left, right):
                return left, "/", right
            case tree.Call(function, arguments) | extended.DynamicCall(function, arguments):
                return function, _listed(
                    "?" if isinstance(a, extended.Placeholder) else a for a in arguments
                )
            case tree.Binary(operator, left, right):
                return left, f" {operator} ", right
            case tree.ContextItem():
                return "."
            case tree.Root():
                return "/"
            case tree.Sequence(items):
                return _joined(", ", items)
            case tree.Range(left, right):
                return left, " to ", right
            case tree.Unary(operator, operand):
                return operator, operand
            case tree.Filter(base, predicate):
                return base, "[", predicate, "]"
            case tree.SimpleMap(left, right):
                return left, " ! ", right
            case tree.Lookup(base, key):
                return base, "?", key or "*"
            case tree.TypeOperation(operator, operand, target):
                return operand, f" {_TYPE_OPERATORS[operator]} ", target
            case tree.If(condition, then, otherwise):
                return "if (", condition, ") then ", then, " else ", otherwise
            case tree.Flwor(clauses, result):
                return clauses, " return ", result
            case tree.Quantified(quantifier, bindings, condition):
                ranges = ((_typed(b.variable, b.type), " in ", b.source) for b in bindings)
                return quantifier, " ", _joined(", ", ranges), " satisfies ", condition
            case extended.Switch(keyword, operand, cases):
                return keyword, " (", operand, ")", (_case(keyword, case) for case in cases)
            case extended.Try(body, catches):
                handlers = (
                    (" catch ", _joined(" | ", c.tests), " {", c.result, "}") for c in catches
                )
                return "try {", body, "}", handlers
            case extended.FunctionReference(name, arity):
                return name, f"#{arity}"
            case extended.InlineFunction(parameters, body, result_type, annotations):
                signature = _listed(parameters), _optional(" as ", result_type)
                return annotations, "function", signature, " {", body, "}"
        return self._constructor(node)

    def _constructor(self, node: tree.Expr) -> _Part:
        match node:
            case tree.DirectElement():
                return self._element(node)
            case tree.Computed(kind, Name() as name, content):
                is_ncname = kind != "element" and not name.uri
                return kind, " ", name.local if is_ncname else name, " {", content, "}"
            case tree.Computed(kind, name, content):
                return kind, name and (" {", name, "}"), " {", content, "}"
            case tree.MapConstructor(entries):
                return "map {", _joined(", ", ((e.key, ": ", e.value) for e in entries)), "}"
            case tree.ArrayConstructor(members, curly):
                opening, closing = ("array {", "}") if curly else ("[", "]")
                return opening, _joined(", ", members), closing
        raise TypeError(f"cannot print {type(node).__name__}")

    def _element(self, node: tree.DirectElement) -> Iterator[_Part]:
        outer = self._namespaces
        self._namespaces = outer | dict(node.namespaces)
        yield f"<{node.name}"
        for prefix, uri in node.namespaces:
            yield f' xmlns{prefix and ":"}{prefix}="{uri.translate(_TEXT_ESCAPES)}"'
        for attribute in node.attributes:
            yield f' {attribute.name}="', map(_content, attribute.parts), '"'
        yield ">"
        for part in node.content:
            yield self._element(part) if isinstance(part, tree.DirectElement) else _content(part)
        yield f"</{node.name}>"
        self._namespaces = outer

    def _other(self, node: tree.Syntax) -> _Part:
        match node:
            case tree.Clause():
                return "\n", _clause(node)
            case tree.NameTest(None, local):
                return f"*:{local}" if local else "*"
            case tree.NameTest(str(uri), local):
                return _braced_uri(uri), local or "*"
            case tree.KindTest("processing-instruction", name):
                return f"processing-instruction({name or ''})"
            case tree.KindTest(kind, name, type_name, nillable, root_test):
                subject = root_test or name or ("*" if type_name else None)
                return kind, "(", subject, _optional(", ", type_name), "?" * nillable, ")"
            case tree.AtomicType(name):
                return name
            case tree.AnyItem():
                return "item()"
            case tree.SequenceType(extended.FunctionType() as item, occurrence):
                return "(", item, ")", occurrence
            case tree.SequenceType(item, occurrence):
                return item or "empty-sequence()", occurrence
            case extended.CollectionType(kind, members):
                return kind, _listed(members or ["*"])
            case extended.FunctionType(parameters, result):
                return (
                    ("function", _listed(parameters), " as ", result) if result else "function(*)"
                )
            case tree.Parameter(name, declared):
                return _typed(name, declared)
            case tree.Annotation(name, values):
                return "%", name, _listed(map(_literal, values)) if values else None, " "
            case tree.Module():
                return self._module(node)
        return "\n", self._declaration(node)

    def _module(self, module: tree.Module) -> Iterator[_Part]:
        yield 'xquery version "3.1";'
        declared = set(_KNOWN_TO_EVERY_PROCESSOR)
        if own := module.namespace:
            declared.add(own.prefix)
            self._namespaces[own.prefix] = own.uri
            yield f" module namespace {own.prefix} = {quoted(own.uri)};"
        for declaration in module.prolog:
            if isinstance(declaration, tree.NamespaceDeclaration | extended.ModuleImport):
                declared.add(declaration.prefix or "")
        yield (
            tree.NamespaceDeclaration(p, uri) for p, uri in PREDECLARED.items() if p not in declared
        )
        yield module.prolog, module.body

    def _declaration(self, node: tree.Syntax) -> _Part:
        match node:
            case tree.NamespaceDeclaration("", uri):
                return f"declare default element namespace {quoted(uri)};"
            case tree.NamespaceDeclaration(prefix, uri):
                self._namespaces[prefix] = uri
                return f"declare namespace {prefix} = {quoted(uri)};"
            case extended.ModuleImport(prefix, uri, locations):
                if prefix:
                    self._namespaces[prefix] = uri
                binding = f"namespace {prefix} = " if prefix else ""
                at = (" at ", _joined(", ", map(quoted, locations))) if locations else None
                return "import module ", binding, quoted(uri), at, ";"
            case extended.Setting(keyword, value, name):
                return f"declare {keyword} ", name, f" {value};"
            case extended.ContextDeclaration(initial, declared, external):
                typed = _optional(" as ", declared)
                return "declare context item", typed, _initial_value(initial, external)
            case tree.VariableDeclaration(name, initial, declared, external, annotations):
                variable = "variable ", _typed(name, declared)
                return "declare ", annotations, variable, _initial_value(initial, external)
            case tree.FunctionDeclaration(name, parameters, body, result, annotations):
                signature = name, _listed(parameters), _optional(" as ", result)
                return "declare ", annotations, "function ", signature, " {", body, "};"
        raise TypeError(f"cannot print {type(node).__name__}")


def _literal(node: tree.Literal) -> str:
    return quoted(node.text) if node.type == "string" else node.text


def _content(part: tree.Expr) -> _Part:
    if isinstance(part, tree.DirectText):
        return part.text.translate(_TEXT_ESCAPES)
    return "{", part, "}"


def _case(switch: str, case: extended.Case) -> _Part:
    if not case.tests:
        return " default", _optional(" $", case.variable), " return ", case.result
    variable = case.variable and ("$", case.variable, " as ")
    tests = _joined(" case " if switch == "switch" else " | ", case.tests)
    return " case ", variable, tests, " return ", case.result


def _clause(node: tree.Clause) -> _Part:
    match node:
        case tree.For(variable, source, position, declared, allowing_empty):
            options = " allowing empty" * allowing_empty, _optional(" at $", position)
            return "for ", _typed(variable, declared), options, " in ", source
        case tree.Let(variable, value, declared):
            return "let ", _typed(variable, declared), " := ", value
        case tree.Where(condition):
            return "where ", condition
        case tree.Count(variable):
            return "count $", variable
        case tree.GroupBy(keys):
            return "group by ", _joined(
                ", ", (("$", k.variable, _collation(k.collation)) for k in keys)
            )
        case tree.OrderBy(keys, stable):
            return "stable " * stable, "order by ", _joined(", ", map(_order_key, keys))
        case extended.Window(kind, variable, source, start, end, only_end, declared):
            ending = end and _window_condition("only end" if only_end else "end", end)
            binding = _typed(variable, declared), " in ", source
            return f"for {kind} window ", binding, _window_condition("start", start), ending
    raise TypeError(f"cannot print {type(node).__name__}")


def _order_key(key: tree.OrderKey) -> _Part:
    empty = " empty greatest" if key.empty_greatest else " empty least"
    return key.value, " descending" * key.descending, empty, _collation(key.collation)


def _window_condition(keyword: str, node: extended.WindowCondition) -> _Part:
    variables = ((f" {role} $", name) for role, name in node.variables)
    return f" {keyword}", variables, " when ", node.condition

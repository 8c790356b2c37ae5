"""Parses an XQuery 3.1 module, and raises the static errors that need no other module.

The grammar is a chain of classes, each adding one layer: scanner, namespaces, sequence_types,
constructors, control, expressions, and here the prolog.
"""

import re

from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import ContextDeclaration, ModuleImport, Setting
from pagebase.query.language.syntax.names import RESERVED, XMLNS, XQUERY, Name
from pagebase.query.language.syntax.parser.expressions import (
    RESERVED_FUNCTION_NAMES,
    ExpressionParser,
)
from pagebase.query.language.syntax.parser.sequence_types import (
    MAX_DEPTH,
    SHALLOW_DEPTH,
    VISIBILITIES,
    reserve_stack,
)
from pagebase.query.language.syntax.source import Source

# A prolog has its settings and imports first, then its definitions.
_SETTINGS = frozenset(
    {
        "base-uri",
        "boundary-space",
        "construction",
        "copy-namespaces",
        "decimal-format",
        "default",
        "namespace",
        "ordering",
    }
)
_DEFINITIONS = frozenset({"%", "context", "function", "option", "variable"})
_CODE_IF_REPEATED = {
    "base-uri": "XQST0032",
    "boundary-space": "XQST0068",
    "construction": "XQST0067",
    "context item": "XQST0099",
    "copy-namespaces": "XQST0055",
    "default collation": "XQST0038",
    "default decimal-format": "XQST0111",
    "default element": "XQST0066",
    "default function": "XQST0066",
    "default order": "XQST0069",
    "ordering": "XQST0065",
}
_DECIMAL_FORMAT_PROPERTIES = (
    "decimal-separator",
    "digit",
    "exponent-separator",
    "grouping-separator",
    "infinity",
    "minus-sign",
    "NaN",
    "pattern-separator",
    "per-mille",
    "percent",
    "zero-digit",
)


def parse(source: Source) -> tree.Module:
    return _ModuleParser(source).module()


def is_library(source: Source) -> bool:
    """Whether the text begins as a library module does. May raise a syntax error."""
    parser = _ModuleParser(source)
    parser.version()
    return parser.at_module_declaration()


class _ModuleParser(ExpressionParser):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._declared: set[str | tuple[object, ...]] = set()
        self._target: tree.NamespaceDeclaration | None = None

    def module(self) -> tree.Module:
        start = self.start
        try:
            self.version()
            if self.at_module_declaration():
                self._module_declaration()
            prolog = self._prolog()
            body = None if self._target else self.expression()
        except RecursionError:
            raise self.too_deep(self.start) from None
        if self.kind != "end":
            raise self.expected("a declaration" if self._target else "an operator or the end")
        module = tree.Module(prolog, body, self._target, span=self.span(start))
        if self.static_errors:
            message, code, offset = self.static_errors[0]
            raise self.error(message, offset, code)
        if self.token_count > 2 * SHALLOW_DEPTH:
            self._check_depth(module)
        return module

    def _check_depth(self, module: tree.Module) -> None:
        """Chains such as `a/b/c` deepen the tree without deepening the parser's stack."""
        level: list[tree.Syntax] = [module]
        for depth in range(MAX_DEPTH + 2):
            if depth == SHALLOW_DEPTH:
                reserve_stack()
            if not (level := [child for node in level for child in tree.children(node)]):
                return
        raise self.too_deep(level[0].span.start if level[0].span else 0)

    def version(self) -> None:
        start = self.start
        if self.token != "xquery" or self.peek() not in ("version", "encoding"):
            return
        self.advance()
        if self.accept("version") and (version := self.string()) not in ("1.0", "3.0", "3.1"):
            self.report(f"XQuery {version} is not supported: use 3.1", "XQST0031", start)
        if self.accept("encoding") and not re.fullmatch(r"[A-Za-z][\w.-]*", self.string(), re.A):
            self.report("this is not the name of an encoding", "XQST0087", start)
        self.expect(";")

    def at_module_declaration(self) -> bool:
        return self.token == "module" and self.peek() == "namespace"

    def _module_declaration(self) -> None:
        start = self.start
        self.expect("module", "namespace")
        self._target = self._namespace_binding(start)
        if not self._target.uri:
            self.report("a module's namespace cannot be empty", "XQST0088", start)
        self.expect(";")

    def _prolog(self) -> tuple[tree.Syntax, ...]:
        prolog: list[tree.Syntax | None] = []
        defining = False
        while self.token in ("declare", "import"):
            start, keyword = self.start, self.peek()
            importing = self.token == "import"
            if keyword not in (("module", "schema") if importing else _SETTINGS | _DEFINITIONS):
                break
            self.advance()
            if keyword in _DEFINITIONS:
                defining = True
                prolog.append(self._definition(start))
            elif defining:
                message = "imports and settings must come before variables, functions and options"
                raise self.error(message, start)
            else:
                prolog.append(self._import(start) if importing else self._setting(start))
            self.expect(";")
        return tuple(filter(None, prolog))

    def _once(self, key: str | tuple[object, ...], what: str, code: str, start: int) -> None:
        if key in self._declared:
            self.report(f"{what} is declared twice", code, start)
        self._declared.add(key)

    def _namespace_binding(self, start: int) -> tree.NamespaceDeclaration:
        prefix = self.ncname()
        self.expect("=")
        self._once(("prefix", prefix), f"the prefix '{prefix}'", "XQST0033", start)
        return self._bind_prefix(prefix, start)

    def _bind_prefix(self, prefix: str, start: int) -> tree.NamespaceDeclaration:
        self.namespaces[prefix] = uri = self._bindable_uri(prefix, start)
        return tree.NamespaceDeclaration(prefix, uri, span=self.span(start))

    def _bindable_uri(self, prefix: str, start: int) -> str:
        uri = self.uri()
        if prefix in ("xml", "xmlns") or uri in (names.XML, XMLNS):
            self.report("the xml and xmlns namespaces cannot be rebound", "XQST0070", start)
        return uri

    def _import(self, start: int) -> ModuleImport:
        prefix = None
        if self.advance() == "schema":
            self.report(
                "import schema needs schema support, which pagebase lacks", "XQST0009", start
            )
            if self.accept("default"):
                self.expect("element", "namespace")
        if self.accept("namespace"):
            binding = self._namespace_binding(start)
            prefix, uri = binding.prefix, binding.uri
        else:
            uri = self.uri()
        if not uri:
            self.report("a module's namespace cannot be empty", "XQST0088", start)
        self._once(("import", uri), f"the import of {uri}", "XQST0047", start)
        locations = self.separated(self.uri) if self.accept("at") else ()
        return ModuleImport(prefix, uri, locations, span=self.span(start))

    def _setting(self, start: int) -> tree.Syntax | None:
        """None for a setting that the parser applies in full."""
        keyword = self.advance()
        if keyword == "default":
            keyword += " " + self.one_of(
                "element", "function", "collation", "order", "decimal-format"
            )
        if keyword in _CODE_IF_REPEATED:
            self._once(keyword, keyword, _CODE_IF_REPEATED[keyword], start)
        match keyword:
            case "namespace":
                return self._namespace_binding(start)
            case "default element":
                self.expect("namespace")
                return self._bind_prefix("", start)
            case "default function":
                self.expect("namespace")
                self.function_namespace = self._bindable_uri("", start)
            case "default order":
                self.expect("empty")
                self.empty_greatest = self.one_of("greatest", "least") == "greatest"
            case "boundary-space":
                self.preserve_boundary_space = self.one_of("preserve", "strip") == "preserve"
            case "ordering":
                self.one_of("ordered", "unordered")
            case _:
                return self._engine_setting(keyword, start)
        return None

    def _engine_setting(self, keyword: str, start: int) -> Setting:
        name = self.name() if keyword in ("decimal-format", "option") else None
        if name and keyword == "option" and not name.uri:
            name = Name(XQUERY, name.local)
        value_start = self.start
        if keyword == "construction":
            self.one_of("preserve", "strip")
        elif keyword == "copy-namespaces":
            self.copy_mode_declared = True
            self.one_of("preserve", "no-preserve")
            self.expect(",")
            self.one_of("inherit", "no-inherit")
        elif keyword.endswith("decimal-format"):
            while self.token != ";":
                self.one_of(*_DECIMAL_FORMAT_PROPERTIES)
                self.expect("=")
                self.string()
        else:
            self.string()
        return Setting(keyword, self.span(value_start).text, name, span=self.span(start))

    def _definition(self, start: int) -> tree.Syntax:
        if self.accept("option"):
            return self._engine_setting("option", start)
        if self.accept("context"):
            self.expect("item")
            self._once("context item", "the context item", "XQST0099", start)
            declared = self.item_type() if self.accept("as") else None
            value, external = self._initial_value()
            if value and self._target:
                self.report("a library module cannot set the context item", "XQST0113", start)
            return ContextDeclaration(value, declared, external, span=self.span(start))
        annotations = self.annotations()
        is_variable = self.one_of("variable", "function") == "variable"
        if sum(annotation.name in VISIBILITIES for annotation in annotations) > 1:
            code = "XQST0116" if is_variable else "XQST0106"
            self.report("%public or %private can be given only once", code, start)
        declaration = (self._variable if is_variable else self._function)(annotations, start)
        if self._target and declaration.name.uri != self._target.uri:
            message = f"{declaration.name} must have its module's prefix, {self._target.prefix}:"
            self.report(message, "XQST0048", start)
        return declaration

    def _initial_value(self) -> tuple[tree.Expr | None, bool]:
        external = self.accept("external")
        if external and self.token != ":=":
            return None, True
        self.expect(":=")
        return self.single(), external

    def _variable(
        self, annotations: tuple[tree.Annotation, ...], start: int
    ) -> tree.VariableDeclaration:
        name, declared = self.variable_name(), self.declared_type()
        self._once(("variable", name), f"${name}", "XQST0049", start)
        value, external = self._initial_value()
        return tree.VariableDeclaration(
            name, value, declared, external, annotations, span=self.span(start)
        )

    def _function(
        self, annotations: tuple[tree.Annotation, ...], start: int
    ) -> tree.FunctionDeclaration:
        if self.token in RESERVED_FUNCTION_NAMES:
            raise self.error(f"a function cannot be named '{self.token}'", self.start)
        name_start, name = self.start, self.name(self.function_namespace)
        is_builtin_module = self._target is not None and self._target.uri == names.PB
        if not name.uri or name.uri in RESERVED or (name.uri == names.PB and not is_builtin_module):
            message = f"this namespace is reserved: name the function local:{name.local}"
            self.report(message, "XQST0045" if name.uri else "XQST0060", name_start)
        parameters, result = self.parameters(), self.declared_type()
        self._once((name, len(parameters)), f"{name}#{len(parameters)}", "XQST0034", start)
        body = None if self.accept("external") else self.enclosed()
        if body is None:
            self.report(f"there is no external function {name}", "XPST0017", start)
        return tree.FunctionDeclaration(
            name, parameters, body, result, annotations, span=self.span(start)
        )

"""Turns a prepared query into the one text that Saxon compiles.

Saxon may read no file, so each module travels inside the import that first names it, as a data:
URI. Each has its own range of line numbers, so a line alone identifies a place in any of them.
"""

import base64
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from pagebase.query.engines.saxon.corrections import correct
from pagebase.query.engines.shared import host
from pagebase.query.engines.shared.program import CLOSED_BASE_URI, Program, base_uri_of
from pagebase.query.language.imports import namespace_of
from pagebase.query.language.library import modules_for
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import FunctionUse, ModuleImport, Setting
from pagebase.query.language.syntax.names import OUTPUT, Name
from pagebase.query.language.syntax.printer import print_module, quoted
from pagebase.query.language.syntax.source import Span

LASTING_TRANSFORM = Name(host.VALUES, "transform")
"""A variable that the worker sets to fn:transform, for a query that may call that anyway."""
WITHOUT_REPEATS = Name(host.VALUES, "without-repeats")
STYLED_AWAY = "#styled-away"
"""Of a batch whose trees are copies of rendered pages."""
_ENVIRONMENT_VARIABLE = Name(names.FN, "environment-variable")
_SAXON = "http://saxon.sf.net/"
_STANDARD = {names.FN, names.XS, names.MAP, names.ARRAY, names.MATH, names.PB, host.PAGES}


def assemble(
    query: Query, variables: Collection[str], allow_external: bool, *, reports_errors: bool = True
) -> Program:
    modules = [_rewritten(module) for module in (query.main, *query.libraries)]
    references = _references(modules)
    if not allow_external:
        _refuse_extensions(references, modules)
    built_ins = [_host_module(host.VALUES)]
    if functions := frozenset(r.name for r in references if r.name.uri == names.PB):
        built_ins.append(library := _library_module(functions, STYLED_AWAY in variables))
        references += library.page_references
    if any(reference.name.uri == host.PAGES for reference in references):
        built_ins.insert(0, _host_module(host.PAGES))
    main = modules[0]
    assert main.body is not None
    main = replace(main, body=host.result_of(main.body, reports_errors=reports_errors))
    linker = _Linker(modules[1:], built_ins, variables, allow_external)
    return Program(
        text=linker.text_of(main),
        base_uri=base_uri_of(query.main, allow_external),
        spans=linker.spans,
        references=references,
    )


def _references(modules: list[tree.Module]) -> list[FunctionUse]:
    return [
        node for module in modules for node in tree.walk(module) if isinstance(node, FunctionUse)
    ]


def _refuse_extensions(references: list[FunctionUse], modules: list[tree.Module]) -> None:
    """Saxon's own functions, such as saxon:doc, ignore the limits that it is given."""
    declared = {
        d.name for m in modules for d in m.prolog if isinstance(d, tree.FunctionDeclaration)
    }
    for reference in references:
        name = reference.name
        is_known = name.uri in _STANDARD or name in declared or name == WITHOUT_REPEATS
        if name.uri.startswith(_SAXON) or not is_known:
            raise tree.error_at(reference, f"there is no function {name}()", "XPST0017")


def _hide_environment(node: tree.Syntax) -> tree.Syntax:
    if isinstance(node, FunctionUse) and node.name == _ENVIRONMENT_VARIABLE:
        return replace(node, name=Name(host.VALUES, node.name.local))
    return node


def _ask_batch_for_styles(node: tree.Syntax) -> tree.Syntax:
    if isinstance(node, FunctionUse) and node.name == Name(host.PAGES, "styled-away"):
        return replace(node, name=Name(host.VALUES, node.name.local))
    return node


def _rewritten(module: tree.Module) -> tree.Module:
    return tree.transform(module, lambda node: correct(host.bind_pages(node)))


def data_uri(text: str) -> str:
    return "data:text/plain;charset=utf-8;base64," + base64.b64encode(text.encode()).decode()


@dataclass(frozen=True)
class _BuiltIn:
    """The built-in modules share the first lines, which map to no place in the query."""

    uri: str
    text: str
    page_references: tuple[FunctionUse, ...] = ()


@cache
def _host_module(uri: str) -> _BuiltIn:
    return _BuiltIn(uri, host.FILES[uri].read_text("utf-8"))


@lru_cache(maxsize=64)
def _library_module(functions: frozenset[Name], reads_copies: bool) -> _BuiltIn:
    """The pb: modules that define these functions, as one, since they share a namespace."""
    modules = [_rewritten(module) for module in modules_for(functions)]
    if reads_copies:
        modules = [tree.transform(module, _ask_batch_for_styles) for module in modules]
    prolog = [declaration for module in modules for declaration in module.prolog]
    bindings = dict.fromkeys(d for d in prolog if isinstance(d, tree.NamespaceDeclaration))
    definitions = [d for d in prolog if not isinstance(d, tree.NamespaceDeclaration)]
    page_references = tuple(r for r in _references(modules) if r.name.uri == host.PAGES)
    wanted = {host.PAGES: bool(page_references), host.VALUES: reads_copies}
    imports = [ModuleImport(None, uri, ()) for uri, is_wanted in wanted.items() if is_wanted]
    base = Setting("base-uri", quoted(CLOSED_BASE_URI))
    merged = tree.Module(
        (*bindings, *imports, base, *definitions), None, tree.NamespaceDeclaration("pb", names.PB)
    )
    return _BuiltIn(names.PB, print_module(merged).text, page_references)


class _Linker:
    def __init__(
        self,
        libraries: list[tree.Module],
        built_ins: list[_BuiltIn],
        variables: Collection[str],
        allow_external: bool,
    ) -> None:
        self._unlinked = libraries
        self._built_ins = built_ins
        self._variables = variables
        self._allow_external = allow_external
        self.spans: list[Span | None] = [None] * max(m.text.count("\n") + 1 for m in built_ins)

    def text_of(self, module: tree.Module) -> str:
        module = tree.transform(module, self._bound)
        prolog: list[tree.Syntax] = [
            ModuleImport(None, built_in.uri, (data_uri(built_in.text),) if module.body else ())
            for built_in in self._built_ins
        ]
        has_base = any(isinstance(d, Setting) and d.keyword == "base-uri" for d in module.prolog)
        if module.namespace and not has_base:
            prolog.append(Setting("base-uri", quoted(base_uri_of(module, self._allow_external))))
        for declaration in module.prolog:
            if isinstance(declaration, ModuleImport):
                prolog.append(self._linked(declaration))
            elif _is_set_by_worker(declaration):
                prolog.append(declaration)
            elif not isinstance(declaration, Setting) or _is_kept(declaration):
                prolog += host.bind_declaration(declaration, self._variables)
        printed = print_module(replace(module, prolog=tuple(prolog)))
        padding = "\n" * len(self.spans)
        self.spans += printed.spans
        # Saxon fails on a module that has no token in its first hundred bytes.
        version, _, rest = printed.text.partition(";")
        return f"{version};{padding}{rest}"

    def _bound(self, node: tree.Syntax) -> tree.Syntax:
        node = host.check_lookup(node)
        return host.blame_caller(node if self._allow_external else _hide_environment(node))

    def _linked(self, declaration: ModuleImport) -> ModuleImport:
        wanted = [m for m in self._unlinked if namespace_of(m) == declaration.uri]
        self._unlinked = [m for m in self._unlinked if namespace_of(m) != declaration.uri]
        return replace(declaration, locations=tuple(data_uri(self.text_of(m)) for m in wanted))


def _is_set_by_worker(declaration: tree.Syntax) -> bool:
    return (
        isinstance(declaration, tree.VariableDeclaration) and declaration.name == LASTING_TRANSFORM
    )


def _is_kept(setting: Setting) -> bool:
    """Options are dropped: pagebase writes the result itself, and Saxon's own can reach files."""
    if setting.keyword != "option":
        return True
    if setting.name == Name(OUTPUT, "parameter-document"):
        raise tree.error_at(setting, "a parameter document is not read: use --format", "XQST0119")
    return False

"""Turns a prepared query into the one text that Saxon compiles.

Saxon may read no file, so each module travels inside the import that first names it, as a data:
URI. Each has its own range of line numbers, so a line alone identifies a place in any of them.
"""

import base64
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pagebase.errors import QueryError
from pagebase.query.imports import namespace_of
from pagebase.query.library import modules_for
from pagebase.query.prepare import Query
from pagebase.query.saxon import host
from pagebase.query.saxon.corrections import correct_flwor
from pagebase.query.syntax import names, tree
from pagebase.query.syntax.extended import FunctionReference, ModuleImport, Setting
from pagebase.query.syntax.names import Name
from pagebase.query.syntax.namespaces import OUTPUT
from pagebase.query.syntax.printer import print_module, quoted
from pagebase.query.syntax.source import Span

Reference = tree.Call | FunctionReference

# What static-base-uri() gives when the query may not know where it is.
_CLOSED_BASE_URI = "pagebase:/query"
_HOST_FILES = {host.VALUES: "values.xqm", host.PAGES: "pages.xqm"}


@dataclass(frozen=True)
class Program:
    """`spans[i]` is the source of line i + 1. `references` are the query's uses of functions."""

    text: str
    base_uri: str
    spans: list[Span | None]
    references: list[Reference]
    reads_pages: bool


def assemble(query: Query, variables: Collection[str], allow_external: bool) -> Program:
    modules = [_rewritten(module) for module in (query.main, *query.libraries)]
    references = [n for m in modules for n in tree.walk(m) if isinstance(n, Reference)]
    used = {reference.name for reference in references}
    library_names = frozenset(name for name in used if name.uri == names.PB)
    reads_pages = any(name.uri == host.PAGES for name in used)
    built_ins = [_host_module(host.VALUES)]
    if reads_pages or (library_names and _library_reads_pages(library_names)):
        built_ins.append(_host_module(host.PAGES))
    if library_names:
        built_ins.append(_library_module(library_names))
    linker = _Linker(modules[1:], built_ins, variables, allow_external)
    return Program(
        text=linker.text_of(modules[0]),
        base_uri=_base_uri(query.main, allow_external),
        spans=linker.spans,
        references=references,
        reads_pages=any(module.uri == host.PAGES for module in built_ins),
    )


def _rewritten(module: tree.Module) -> tree.Module:
    return tree.transform(module, lambda node: correct_flwor(host.bind_pages(node)))


def _base_uri(module: tree.Module, allow_external: bool) -> str:
    if not allow_external:
        return _CLOSED_BASE_URI
    file = module.span.source.file if module.span else None
    return file.resolve().as_uri() if file else Path.cwd().as_uri().removesuffix("/") + "/"


def _data_uri(text: str) -> str:
    return "data:text/plain;charset=utf-8;base64," + base64.b64encode(text.encode()).decode()


@dataclass(frozen=True)
class _BuiltIn:
    """The built-in modules share the first lines, which map to no place in the query."""

    uri: str
    location: str
    line_count: int

    @classmethod
    def of(cls, uri: str, text: str) -> "_BuiltIn":
        return cls(uri, _data_uri(text), text.count("\n") + 1)


@cache
def _host_module(uri: str) -> _BuiltIn:
    return _BuiltIn.of(uri, Path(__file__).with_name(_HOST_FILES[uri]).read_text("utf-8"))


@cache
def _library_definitions(functions: frozenset[Name]) -> tuple[tree.Syntax, ...]:
    return tuple(d for module in modules_for(functions) for d in _rewritten(module).prolog)


@cache
def _library_reads_pages(functions: frozenset[Name]) -> bool:
    return any(
        isinstance(node, Reference) and node.name.uri == host.PAGES
        for definition in _library_definitions(functions)
        for node in tree.walk(definition)
    )


@cache
def _library_module(functions: frozenset[Name]) -> _BuiltIn:
    """The pb: modules that define these functions, as one, since they share a namespace."""
    prolog = _library_definitions(functions)
    bindings = dict.fromkeys(d for d in prolog if isinstance(d, tree.NamespaceDeclaration))
    imports = [ModuleImport(None, host.PAGES, ())] * _library_reads_pages(functions)
    definitions = [d for d in prolog if not isinstance(d, tree.NamespaceDeclaration)]
    base = Setting("base-uri", quoted(_CLOSED_BASE_URI))
    module = tree.Module(
        (*bindings, *imports, base, *definitions), None, tree.NamespaceDeclaration("pb", names.PB)
    )
    return _BuiltIn.of(names.PB, print_module(module).text)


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
        self.spans: list[Span | None] = [None] * max(module.line_count for module in built_ins)

    def text_of(self, module: tree.Module) -> str:
        module = tree.transform(module, host.blame_caller)
        prolog: list[tree.Syntax] = [
            ModuleImport(None, built_in.uri, (built_in.location,) if module.body else ())
            for built_in in self._built_ins
        ]
        has_base = any(isinstance(d, Setting) and d.keyword == "base-uri" for d in module.prolog)
        if module.namespace and not has_base:
            prolog.append(Setting("base-uri", quoted(_base_uri(module, self._allow_external))))
        for declaration in module.prolog:
            if isinstance(declaration, ModuleImport):
                prolog.append(self._linked(declaration))
            elif not isinstance(declaration, Setting) or _is_kept(declaration):
                prolog.append(host.bind_declaration(declaration, self._variables))
        body = module.body and host.reported_result(module.body)
        printed = print_module(replace(module, prolog=tuple(prolog), body=body))
        padding = "\n" * len(self.spans)
        self.spans += printed.spans
        return padding + printed.text

    def _linked(self, declaration: ModuleImport) -> ModuleImport:
        wanted = [m for m in self._unlinked if namespace_of(m) == declaration.uri]
        self._unlinked = [m for m in self._unlinked if namespace_of(m) != declaration.uri]
        return replace(declaration, locations=tuple(_data_uri(self.text_of(m)) for m in wanted))


def _is_kept(setting: Setting) -> bool:
    """Options are dropped: pagebase writes the result itself, and Saxon's own can reach files."""
    if setting.keyword != "option":
        return True
    if setting.name == Name(OUTPUT, "parameter-document"):
        position = setting.span.position if setting.span else None
        raise QueryError("a parameter document is not read: use --format", "XQST0119", position)
    return False

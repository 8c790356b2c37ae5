"""Turns a prepared query into the one main module that BaseX runs."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from pagebase.query.engines.basex import merging
from pagebase.query.engines.basex.corrections import OPAQUE, correct, without_keyword
from pagebase.query.engines.basex.functions import HOST, Resolver
from pagebase.query.engines.basex.maps import keep_key_order
from pagebase.query.engines.shared import host
from pagebase.query.engines.shared.building import temporary
from pagebase.query.engines.shared.program import Program, base_uri_of
from pagebase.query.language.library import modules_for
from pagebase.query.language.library.functions import FILE_OF
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import (
    ContextDeclaration,
    FunctionUse,
    InlineFunction,
    Setting,
)
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.printer import print_module, quoted
from pagebase.query.language.syntax.source import Source

_Definition: TypeAlias = tree.FunctionDeclaration | tree.VariableDeclaration
# A function's name and arity, or a variable's name and None.
_Key: TypeAlias = tuple[Name, int | None]

_FOLDER = Path(__file__).parent
# Or BaseX would compute every variable before it starts, needed or not.
_LAZY = tree.Annotation(Name("http://basex.org", "lazy"))
_NOT_INLINED = tree.Annotation(Name("http://basex.org", "inline"), (tree.Literal("integer", "0"),))


class Draft:
    """A program that still lacks the values of the host's variables.

    `outline` has all but the text, which is enough to tell which pages it can reach.
    """

    def __init__(self, query: Query, variables: Collection[str], allow_external: bool) -> None:
        written = (query.main, *query.libraries)
        resolver = Resolver(written, allow_external)
        self._bindings = merging.shared_bindings(written)
        self._sources = {node.span.source for m in written for node in tree.walk(m) if node.span}
        base_uri = base_uri_of(query.main, allow_external)
        self._settings = [*merging.shared_settings(written), _base_setting(query.main, base_uri)]
        modules = [
            merging.under_bindings(
                _adapted(resolver.resolved(module)), self._bindings, is_own=False
            )
            for module in written
        ]
        assert modules[0].body
        self._body = host.result_of(modules[0].body, reports_errors=False)
        modules[0], self._body = _without_context_declaration(modules[0], self._body)
        self._definitions = [
            bound
            for module in modules
            for each in module.prolog
            if isinstance(each, _Definition)
            for bound in host.bind_declaration(each, variables)
        ]
        self._definitions += self._built_ins([self._body, *self._definitions])
        # Inside pages.xqm, collection($name) says nothing of the pages that the query wants.
        callers = [d for d in self._definitions if _namespace_of(d) != host.PAGES]
        nodes = (node for each in (self._body, *callers) for node in tree.walk(each))
        references = [node for node in nodes if isinstance(node, FunctionUse)]
        self.outline = Program("", base_uri, [], references)

    def completed(self, given: Mapping[Name, tree.Expr], shortcut: Callable[[Any], Any]) -> Program:
        """`given` has the host's variables, and `shortcut` is a last rewrite."""

        def finish(node: Any) -> Any:
            if isinstance(node, tree.VariableDeclaration):
                if node.name in given:
                    node = replace(node, value=given[node.name], external=False)
                is_constant = isinstance(node.value, tree.Literal) or node.name.uri == HOST
                return replace(node, annotations=() if is_constant else (_LAZY,))
            if isinstance(node, tree.FunctionDeclaration) and node.name == OPAQUE:
                return replace(node, annotations=(_NOT_INLINED,))
            # BaseX gives annotations meanings of its own, such as %updating.
            if isinstance(node, tree.FunctionDeclaration | InlineFunction) and node.annotations:
                return replace(node, annotations=())
            return host.blame_caller(host.check_lookup(node)) if self._is_users(node) else node

        prefixes = [
            tree.NamespaceDeclaration(prefix, uri)
            for prefix, uri in self._bindings.items()
            if prefix != "xml" and (prefix or uri)
        ]
        module = tree.Module((*prefixes, *self._settings, *self._definitions), self._body)
        printed = print_module(
            tree.transform(module, lambda node: finish(without_keyword(shortcut(node))))
        )
        spans = [span if span and span.source in self._sources else None for span in printed.spans]
        return replace(self.outline, text=printed.text, spans=spans)

    def _is_users(self, node: tree.Syntax) -> bool:
        return node.span is not None and node.span.source in self._sources

    def _built_ins(self, users: list[tree.Syntax]) -> list[_Definition]:
        """The declarations of pagebase's own that the query needs, directly or not."""
        available = dict(self._definitions_in(map(_shared_module, host.FILES)))
        available |= self._definitions_in([_host_module()])
        needed: dict[_Key, _Definition] = {}
        pending = list(users)
        while pending:
            for key in map(_key_of, tree.walk(pending.pop())):
                if key is None or key in needed:
                    continue
                if key not in available and key[0] in FILE_OF:
                    available |= self._definitions_in(_library_modules(key[0]))
                if key in available:
                    needed[key] = available[key]
                    pending.append(available[key])
        return list(needed.values())

    def _definitions_in(self, modules: Iterable[tree.Module]) -> dict[_Key, _Definition]:
        return {
            (
                each.name,
                each.arity if isinstance(each, tree.FunctionDeclaration) else None,
            ): each
            for module in modules
            for each in merging.under_bindings(module, self._bindings, is_own=True).prolog
            if isinstance(each, _Definition)
        }


def _without_context_declaration(
    main: tree.Module, body: tree.Expr
) -> tuple[tree.Module, tree.Expr]:
    """BaseX 9 fails on a context item that needs a variable.

    declare context item := C; E    becomes    declare variable $c := C; $c ! E
    """
    found = next((d for d in main.prolog if isinstance(d, ContextDeclaration) and d.value), None)
    if found is None:
        return main, body
    context = tree.Variable(temporary("context"))
    declared = tree.SequenceType(found.type or tree.AnyItem())
    prolog: list[tree.Syntax] = [
        replace(each, value=tree.SimpleMap(context, each.value))
        if isinstance(each, tree.VariableDeclaration) and each.value and _has_focus(each.value)
        else each
        for each in main.prolog
    ]
    prolog.append(tree.VariableDeclaration(context.name, found.value, declared, span=found.span))
    return replace(main, prolog=tuple(prolog)), tree.SimpleMap(context, body)


def _has_focus(expr: tree.Syntax) -> bool:
    """Whether it may read the context item. One that does not may be what defines that."""
    if isinstance(expr, tree.Path | tree.SimpleMap | tree.Filter):
        return _has_focus(tree.children(expr)[0])
    if isinstance(expr, tree.ContextItem | tree.Root | tree.Step):
        return True
    takes_context = isinstance(expr, FunctionUse) and expr.name.uri == names.FN and not expr.arity
    return takes_context or any(map(_has_focus, tree.children(expr)))


def _key_of(node: tree.Syntax) -> _Key | None:
    if isinstance(node, FunctionUse):
        return node.name, node.arity
    return (node.name, None) if isinstance(node, tree.Variable) else None


def _namespace_of(declaration: tree.Syntax) -> str | None:
    return declaration.name.uri if isinstance(declaration, _Definition) else None


def _base_setting(main: tree.Module, default: str) -> Setting:
    declared = (d for d in main.prolog if isinstance(d, Setting) and d.keyword == "base-uri")
    return next(declared, Setting("base-uri", quoted(default)))


def _adapted(module: tree.Module) -> tree.Module:
    return tree.transform(tree.transform(module, keep_key_order), correct)


def _parsed(file: Path) -> tree.Module:
    return parse(Source(file.read_text("utf-8"), file))


@cache
def _host_module() -> tree.Module:
    return _parsed(_FOLDER / "host.xq")


@cache
def _shared_module(uri: str) -> tree.Module:
    module = _parsed(host.FILES[uri])
    # No map of pages.xqm reaches the user.
    return module if uri == host.PAGES else _adapted(module)


@cache
def _library_modules(function: Name) -> list[tree.Module]:
    return [_adapted(tree.transform(m, host.bind_pages)) for m in modules_for([function])]

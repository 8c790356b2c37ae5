"""Loads the library modules that a query imports."""

from collections.abc import Callable
from dataclasses import replace

from pagebase.errors import QueryError, UsageError
from pagebase.query.language.module_files import ModuleFiles
from pagebase.query.language.syntax import names
from pagebase.query.language.syntax.extended import ModuleImport
from pagebase.query.language.syntax.parser import is_library, parse
from pagebase.query.language.syntax.source import Source
from pagebase.query.language.syntax.tree import Module, NamespaceDeclaration, error_at

_Reader = Callable[[Source], Module]


def load_libraries(main: Module, files: ModuleFiles, read: _Reader = parse) -> tuple[Module, ...]:
    """Every module that `main` imports, directly or not, once each. Imports may form a cycle."""
    loaded: dict[str, Module] = {}
    imports = _imports_of(main)
    for declaration in imports:
        for location in declaration.locations:
            try:
                source = files.read(location, declaration.span.source if declaration.span else None)
            except UsageError as error:
                raise _error(str(error), declaration) from None
            # By text, since several paths may lead to one file.
            if source.text not in loaded:
                loaded[source.text] = _parsed(source, declaration, read)
                imports += _imports_of(loaded[source.text])
            if (uri := namespace_of(loaded[source.text])) != declaration.uri:
                message = f"{source.file} has the namespace {uri}, not {declaration.uri}"
                raise _error(message, declaration)
    known = {namespace_of(module) for module in loaded.values()}
    for declaration in imports:
        if declaration.uri not in known:
            raise _error('say where this module is: add at "FILE.xqm"', declaration)
    return tuple(loaded.values())


def claims_to_be_module(source: Source) -> bool:
    try:
        return is_library(source)
    except QueryError:
        return False


def namespace_of(module: Module) -> str:
    return module.namespace.uri if module.namespace else ""


def drop_builtin_import(module: Module) -> Module:
    """The pb: functions are always there, so an import of them only binds its prefix."""
    prolog = []
    for declaration in module.prolog:
        if not isinstance(declaration, ModuleImport) or declaration.uri != names.PB:
            prolog.append(declaration)
        elif declaration.prefix:
            prolog.append(NamespaceDeclaration(declaration.prefix, names.PB, span=declaration.span))
    return module if tuple(prolog) == module.prolog else replace(module, prolog=tuple(prolog))


def _imports_of(module: Module) -> list[ModuleImport]:
    return [d for d in module.prolog if isinstance(d, ModuleImport) and d.uri != names.PB]


def _parsed(source: Source, declaration: ModuleImport, read: _Reader) -> Module:
    # A syntax error quotes its line, so nothing is parsed that does not claim to be a module.
    if not claims_to_be_module(source):
        message = f"{source.file} is not a library module, which begins with 'module namespace'"
        raise _error(message, declaration)
    return read(source)


def _error(message: str, declaration: ModuleImport) -> QueryError:
    return error_at(declaration, message, "XQST0059")

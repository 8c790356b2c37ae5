"""Loads the library modules that a query imports. Only local files can be modules."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pagebase import confinement
from pagebase.errors import QueryError
from pagebase.query.syntax import names
from pagebase.query.syntax.extended import ModuleImport
from pagebase.query.syntax.parser import is_library, parse
from pagebase.query.syntax.source import Source
from pagebase.query.syntax.tree import Module, NamespaceDeclaration, error_at

MAX_MODULE_BYTES = 16 * 1024 * 1024


def source_of(text: str, file: Path | None) -> Source:
    return Source(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), file)


def load_libraries(main: Module) -> tuple[Module, ...]:
    """Every module that `main` imports, directly or not, once each. Imports may form a cycle."""
    loaded: dict[Path, Module] = {}
    imports = _imports_of(main)
    for declaration in imports:
        for location in declaration.locations:
            file = _file_at(location, declaration)
            if (key := file.resolve()) not in loaded:
                loaded[key] = _load(file, declaration)
                imports += _imports_of(loaded[key])
            if (uri := namespace_of(loaded[key])) != declaration.uri:
                raise _error(f"{file} has the namespace {uri}, not {declaration.uri}", declaration)
    known = {namespace_of(module) for module in loaded.values()}
    for declaration in imports:
        if declaration.uri not in known:
            raise _error('say where this module is: add at "FILE.xqm"', declaration)
    return tuple(loaded.values())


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


def _file_at(location: str, declaration: ModuleImport) -> Path:
    if not confinement.modules_allowed:
        message = "a query from the web cannot import a module; declare its functions in the query"
        raise _error(message, declaration)
    if location.startswith(("file:///", "file://localhost/")):
        location = unquote(urlsplit(location).path)
    elif "://" in location or location.startswith(("//", "\\\\")):
        raise _error(f"a module must be a local file, and {location} is not", declaration)
    importer = declaration.span.source.file if declaration.span else None
    folder = importer.parent if importer else Path()
    file = folder / location
    try:
        # A location is a URI, but people write plain file names too.
        for candidate in (file, folder / unquote(location)):
            if candidate.is_file():
                return candidate
    except OSError as error:
        raise _error(f"cannot read the module {file}: {error.strerror}", declaration) from None
    raise _error(f"there is no module file {file}", declaration)


def _load(file: Path, declaration: ModuleImport) -> Module:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_MODULE_BYTES + 1)
    except OSError as error:
        raise _error(f"cannot read the module {file}: {error.strerror}", declaration) from None
    if len(content) > MAX_MODULE_BYTES:
        raise _error(f"{file} is larger than a module may be, 16 MB", declaration)
    try:
        source = source_of(content.decode(), file)
    except UnicodeDecodeError:
        raise _error(f"{file} is not UTF-8 text: save it as UTF-8", declaration) from None
    # A syntax error quotes its line, so nothing is parsed that does not claim to be a module.
    try:
        claims_to_be_module = is_library(source)
    except QueryError:
        claims_to_be_module = False
    if not claims_to_be_module:
        message = f"{file} is not a library module, which begins with 'module namespace'"
        raise _error(message, declaration)
    return parse(source)


def _error(message: str, declaration: ModuleImport) -> QueryError:
    return error_at(declaration, message, "XQST0059")

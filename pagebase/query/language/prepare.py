"""From query text to the trees that the engines run."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pagebase.confinement import UNCONFINED
from pagebase.errors import UsageError
from pagebase.query.language.imports import drop_builtin_import, load_libraries
from pagebase.query.language.module_files import ModuleFiles
from pagebase.query.language.recent import Recent
from pagebase.query.language.rewrites.base_uri import resolve_page_urls
from pagebase.query.language.rewrites.context import start_paths_from_collection
from pagebase.query.language.rewrites.css import expand_css
from pagebase.query.language.rewrites.error_places import empty_error_places
from pagebase.query.language.rewrites.external import refuse_external_functions
from pagebase.query.language.rewrites.html import follow_html
from pagebase.query.language.rewrites.json_doc import read_stored_json
from pagebase.query.language.syntax.names import Name, is_ncname
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import Source, source_of
from pagebase.query.language.syntax.tree import Module, VariableDeclaration, error_at

_RULES: tuple[Callable[[Module], Module], ...] = (
    drop_builtin_import,
    start_paths_from_collection,
    expand_css,
    follow_html,
    read_stored_json,
    resolve_page_urls,
)
_modules = Recent[Module]()


@dataclass(frozen=True)
class Query:
    """A main module and the user's library modules. The pb: library is not among them."""

    main: Module
    libraries: tuple[Module, ...] = ()


def prepare(
    text: str,
    *,
    file: Path | None = None,
    files: ModuleFiles | None = None,
    variables: Collection[str] = (),
    offered: Collection[str] = (),
    allow_external: bool = False,
    keep_error_places: bool = False,
) -> Query:
    """`variables` names those that will be given values; the query need not declare them.

    So does `offered`, but the query is free to set one of those itself.

    `keep_error_places` is for the query that runs a stylesheet, whose lines are the user's own.
    """
    read = partial(_read, allow_external=allow_external, keep_error_places=keep_error_places)
    main = read(source_of(text, file))
    if main.body is None:
        message = "this is a library module, which has no result: import it from a query"
        raise error_at(main, message, "XPST0003")
    modules = [main, *load_libraries(main, files or ModuleFiles(file, UNCONFINED), read)]
    return Query(_declare(variables, offered, modules), tuple(modules[1:]))


def _read(source: Source, allow_external: bool, keep_error_places: bool) -> Module:
    """Files are read every time, so a module that has changed is never taken for the old one."""

    def rewritten() -> Module:
        module = parse(source)
        for rule in _RULES if allow_external else (refuse_external_functions, *_RULES):
            module = rule(module)
        return module if keep_error_places else empty_error_places(module)

    key = (source.text, source.file, allow_external, keep_error_places)
    return _modules.get(key, len(source.text), rewritten)


def _declare(variables: Collection[str], offered: Collection[str], modules: list[Module]) -> Module:
    """The main module, with an external declaration for each variable that lacks one."""
    main = modules[0]
    declared = {
        str(declaration.name): declaration
        for module in reversed(modules)
        for declaration in module.prolog
        if isinstance(declaration, VariableDeclaration)
    }
    added = []
    for name in (*variables, *filter(is_ncname, offered)):
        if name not in declared:
            if not is_ncname(name):
                raise UsageError(f"{name!r} cannot name a variable: use a name such as min-price")
            added.append(VariableDeclaration(Name("", name), None, external=True))
        elif name in variables and not declared[name].external:
            raise error_at(
                declared[name],
                f"${name} was given a value, but the query sets it: "
                f"write 'declare variable ${name} external := ...' to make that a default",
            )
    if not added:
        return main
    # Imports and settings come first in a prolog, but a variable must precede its uses.
    first = next(
        (i for i, d in enumerate(main.prolog) if isinstance(d, VariableDeclaration)),
        len(main.prolog),
    )
    return replace(main, prolog=(*main.prolog[:first], *added, *main.prolog[first:]))

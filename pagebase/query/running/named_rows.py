"""`pb:view`, `pb:articles`, `pb:extract` and `pb:files`. Each becomes a module with one variable.

    pb:view('prices')    becomes    $Q{urn:pagebase:rows:1}pagebase.rows.1

A view in XQuery is that variable's value, so an engine plans it with the rest of the query. Other
rows are computed first and bound to it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from pagebase.confinement import Confinement
from pagebase.query.language.module_files import ModuleFiles
from pagebase.query.language.prepare import Query, prepare
from pagebase.query.language.rewrites.library import as_library
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import (
    ContextDeclaration,
    FunctionUse,
    ModuleImport,
)
from pagebase.query.language.syntax.names import PB, Name, rows_variable
from pagebase.query.language.syntax.source import Source
from pagebase.query.running.request import ArticleReader, Request, ThingReader, ViewReader
from pagebase.rows.items import Atomic, Value, from_python, members, sequence_of
from pagebase.rows.result import Result
from pagebase.rows.spool import Items
from pagebase.store.snapshot import Snapshot

MAX_VIEW_DEPTH = 32

_VIEW, _ARTICLES = Name(PB, "view"), Name(PB, "articles")
_FILES, _EXTRACT = Name(PB, "files"), Name(PB, "extract")


class RowReader(Protocol):
    """Where the rows come from: the runner."""

    confinement: Confinement
    read_articles: ArticleReader
    read_things: ThingReader
    read_view: ViewReader

    def answer(self, request: Request, snapshot: Snapshot) -> Result: ...


def views_read_by(query: Query) -> list[str]:
    """The views that the query itself names, once each."""
    uses = (use for module in (query.main, *query.libraries) for use in _uses(module))
    return list(dict.fromkeys(_view_name(use) for use in uses if use.name == _VIEW))


def link_rows(
    query: Query, values: Mapping[str, Value], reader: RowReader, request: Request, pages: Snapshot
) -> tuple[Query, Mapping[str, Value]]:
    """The query with no call of either function left, and the values of all its variables."""
    linker = _Linker(values, reader, request, pages)
    main, *libraries = (linker.linked(m, request.within) for m in (query.main, *query.libraries))
    return Query(main, (*libraries, *linker.modules)), {**values, **linker.rows}


def _uses(module: tree.Module) -> Iterator[Any]:
    if module.may_name(_VIEW.local, _ARTICLES.local, _FILES.local, _EXTRACT.local):
        yield from filter(_is_use, tree.walk(module))


def _is_use(node: tree.Syntax) -> bool:
    return isinstance(node, FunctionUse) and node.name in (_VIEW, _ARTICLES, _FILES, _EXTRACT)


def _view_name(use: tree.Syntax) -> str:
    match use:
        case tree.Call(arguments=(tree.Literal("string", name),)):
            return name
    raise tree.error_at(
        use, "pb:view takes one name in quotes, as in pb:view('prices')", "XPST0017"
    )


def _asks_for_markdown(use: tree.Call) -> bool:
    match use.arguments[1:]:
        case ():
            return False
        case (tree.Call(Name(local="true" | "false" as said), ()),) if use.name == _ARTICLES:
            return said == "true"
    message = "only pb:articles takes a second argument, which is true() for Markdown, or false()"
    raise tree.error_at(use, message, "XPST0017")


def _files(snapshot: Snapshot, collection: str | None) -> Items:
    from pagebase.store import files

    rows = map(files.description, files.listed(snapshot, collection=collection))
    return list(members(from_python(tuple(rows))))


class _Linker:
    def __init__(
        self, values: Mapping[str, Value], reader: RowReader, request: Request, pages: Snapshot
    ) -> None:
        self._values = values
        self._reader = reader
        self._request = request
        self._pages = pages
        self._variables: dict[tuple[Name, str | None, bool | str], Name] = {}
        self.modules: list[tree.Module] = []
        self.rows: dict[str, Value] = {}

    def linked(self, module: tree.Module, within: tuple[str, ...]) -> tree.Module:
        if not any(_uses(module)):
            return module
        imports: dict[ModuleImport, None] = {}

        def link(node: Any) -> Any:
            if not _is_use(node):
                return node
            variable = self._things(node) if node.name == _EXTRACT else self._variable(node, within)
            imports[ModuleImport(None, variable.uri, ())] = None
            return tree.Variable(variable, span=node.span)

        module = tree.transform(module, link)
        return replace(module, prolog=(*imports, *module.prolog))

    def _variable(self, use: tree.Call, within: tuple[str, ...]) -> Name:
        name = _view_name(use) if use.name == _VIEW else self._collection(use)
        if use.name == _VIEW and name in within:
            cycle = " -> ".join([*within[within.index(name) :], name])
            raise tree.error_at(use, f"these views read each other in a cycle: {cycle}")
        if len(within) > MAX_VIEW_DEPTH:
            raise tree.error_at(use, f"views read each other more than {MAX_VIEW_DEPTH} deep")
        markdown = _asks_for_markdown(use)
        if (use.name, name, markdown) not in self._variables:
            variable = rows_variable(len(self._variables) + 1)
            self._variables[use.name, name, markdown] = variable
            if name is not None and use.name == _VIEW:
                self.modules.append(self._view(name, variable, (*within, name)))
            elif use.name == _FILES:
                self.modules.append(self._bound(variable, _files(self._pages, name)))
            else:
                rows = self._reader.read_articles(
                    name, self._pages, self._request.deadline, markdown
                )
                self.modules.append(self._bound(variable, rows))
        return self._variables[use.name, name, markdown]

    def _things(self, use: tree.Syntax) -> Name:
        given = use.arguments if isinstance(use, tree.Call) else ()
        names = [self._text(it) for it in given if it != tree.Sequence(())]
        if not (names and len(given) <= 2 and self._text(given[0])) or None in names:
            message = "pb:extract takes names in quotes, as in pb:extract('products', 'shops')"
            raise tree.error_at(use, message, "XPST0017")
        vocabulary, collection = str(names[0]), names[1] if names[1:] else None
        if (key := (_EXTRACT, collection, vocabulary)) not in self._variables:
            self._variables[key] = rows_variable(len(self._variables) + 1)
            deadline = self._request.deadline
            rows = self._reader.read_things(vocabulary, collection, self._pages, deadline)
            self.modules.append(self._bound(self._variables[key], rows))
        return self._variables[key]

    def _text(self, argument: tree.Syntax) -> str | None:
        """Its value, if that is known before the query runs."""
        match argument:
            case tree.Literal("string", text):
                return text
            case tree.Variable(variable):
                if isinstance(given := self._values.get(str(variable)), str | Atomic):
                    return given if isinstance(given, str) else given.text
        return None

    def _collection(self, use: tree.Call) -> str | None:
        match use:
            case tree.Call(arguments=() | (tree.Sequence(()), _)):
                return None
            case tree.Call(arguments=(first, *_)) if (name := self._text(first)) is not None:
                return name
        function = f"pb:{use.name.local}"
        message = f"{function} takes a collection's name in quotes, as in {function}('news')"
        raise tree.error_at(use, message, "XPST0017")

    def _view(self, name: str, variable: Name, within: tuple[str, ...]) -> tree.Module:
        request = replace(self._request, within=within, is_read=True)
        view = (request.read_view or self._reader.read_view)(name, self._pages, request)
        if not isinstance(view, Source):
            return self._bound(variable, view)
        file = view.file or Path(f"the view {name}")
        query = prepare(
            view.text,
            file=file,
            files=ModuleFiles(file, self._reader.confinement, view.modules),
            offered=self._values,
            allow_external=request.allow_external,
        )
        # Two views may give one namespace to different modules, and no library sets the context.
        if query.libraries or any(isinstance(d, ContextDeclaration) for d in query.main.prolog):
            alone = replace(request, text=view.text, file=file, modules=view.modules, stream=False)
            return self._bound(variable, self._reader.answer(alone, self._pages).items)
        return self.linked(as_library(query.main, variable), within)

    def _bound(self, variable: Name, rows: Items) -> tree.Module:
        self.rows[str(variable)] = sequence_of(rows)
        declaration = tree.VariableDeclaration(variable, None, external=True)
        return tree.Module(
            (declaration,), None, tree.NamespaceDeclaration(variable.local, variable.uri)
        )

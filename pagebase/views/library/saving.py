"""The rule library: saving and removing views."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain
from pathlib import Path

from pagebase.errors import ConflictError, QueryError, UsageError
from pagebase.query.engines.saxon.stylesheet_text import XSLT
from pagebase.query.language.module_files import ModuleFiles
from pagebase.query.language.parameters import query_parameters
from pagebase.query.language.prepare import prepare
from pagebase.query.language.syntax.source import source_of
from pagebase.query.running.named_rows import views_read_by
from pagebase.query.running.runner import Runner
from pagebase.rows.items import NOT_XML
from pagebase.store.catalog import corrections, views
from pagebase.store.catalog.connections import selecting
from pagebase.store.catalog.views import View
from pagebase.store.store import Store
from pagebase.views.checks.conditions import refuse_wrong_condition
from pagebase.views.library.files import split_settings
from pagebase.views.library.modules import files_for
from pagebase.views.match.definition import is_definition, parse_definition

# A name also serves as that of a file and of an SQL table.
_NAME = re.compile(r"\w[\w .-]{0,99}(?<! )")
_STYLESHEET = re.compile(
    r"\s*(?:<\?xml\s|(?:(?:<!--.*?-->|<\?.*?\?>)\s*)*+"
    rf"(?:<!DOCTYPE|<(?:[\w.-]+:)?(?:stylesheet|transform)\s|<[^<>]*{re.escape(XSLT)}))",
    re.DOTALL,
)


def save(
    runner: Runner,
    name: str,
    text: str,
    file: Path | None,
    *,
    key: Sequence[str] | None = None,
    checks: Sequence[str] | None = None,
    description: str | None = None,
    on: str | None = None,
    collection: str | None = None,
    inherits: bool = True,
    modules: Mapping[str, str] | None = None,
    based_on: int | datetime | None = None,
) -> View:
    """A setting that is None comes from the text's own, or else `inherits` the last revision's.

    `modules` stand in for the files that it imports. `based_on` is as in `Database.view_save`.
    """
    check_name(name)
    text = source_of(text, file).text
    query, settings = split_settings(text)
    for each in filter(
        None,
        (text, description, on, collection, *chain(key or (), checks or (), *settings.values())),
    ):
        if forbidden := NOT_XML.search(each):
            raise UsageError(f"a view cannot hold the character U+{ord(forbidden[0]):04X}")
    files = files_for(runner, file, settings, modules)
    view = replace(_analysed(runner, name, text, file, files), query=query)
    if files.texts:
        folder = (file.parent if file else Path()).resolve()
        view = replace(view, modules=files.texts, folder=str(folder))
    if view.language != "xslt" and (on or collection):
        raise UsageError(
            "--on and --collection are for stylesheets; a query says what it reads itself, "
            "with pb:view('name') or collection('name')"
        )

    def setting(label: str, given: str | None, earlier: str | None) -> str | None:
        return (" ".join(settings.get(label, [earlier or ""])) if given is None else given) or None

    with runner.store.catalog.writing() as connection:
        select = selecting(connection)
        library = views.current(select)
        if based_on is not None:
            _require_last(name, library.get(name), based_on)
        last = library.get(name, view)
        base = last if inherits else view
        # A merged match has a key of its own.
        usual_key = view.key or base.key
        view = replace(
            view,
            key=tuple(dict.fromkeys(settings.get("key", usual_key) if key is None else key)),
            checks=tuple(settings.get("check", base.checks) if checks is None else checks),
            description=setting("description", description, base.description) or "",
        )
        for condition in view.checks:
            refuse_wrong_condition(condition, view.parameters)
        if view.language == "xslt":
            # Either replaces the other.
            on = setting("on", on, None if collection or "collection" in settings else base.on)
            collection = setting("collection", collection, None if on else base.collection)
            if on and collection:
                raise UsageError("a stylesheet runs either --on a view or on a --collection")
            view = replace(view, reads=(on,) if on else (), collection=collection)
        if last.revision and view.query.rstrip() == last.query.rstrip():
            if replace(view, query=last.query) == last:
                return last
        if view.key != last.key and corrections.of_view(select, name):
            raise UsageError(
                f"the view {name!r} has corrections, which are stored by its key: keep the key, "
                "or undo them first with `view uncorrect --all`"
            )
        _refuse_cycle(library | {name: view}, name)
        return views.insert(connection, view, last.revision + 1)


def _require_last(name: str, last: View | None, based_on: int | datetime) -> None:
    if based_on in ((last.revision, last.saved) if last else (0,)):
        return
    if last is None:
        message = f"the view {name!r} was removed meanwhile"
    elif based_on == 0:
        message = f"there is a view named {name} already"
    else:
        message = f"revision {last.revision} of {name!r} was saved meanwhile"
    raise ConflictError(message, "based_on")


def drafted(runner: Runner, view: View, text: str) -> View:
    """The view as it would be with this text. Nothing is saved."""
    text = source_of(text, None).text
    query, settings = split_settings(text)
    files = files_for(runner, None, {}, view.modules or None)
    new = _analysed(runner, view.name, text, None, files)
    return replace(
        view,
        language=new.language,
        query=query,
        modules=files.texts,
        key=tuple(settings.get("key", new.key or view.key)),
        checks=tuple(settings.get("check", view.checks)),
        parameters=new.parameters,
        reads=view.reads if new.language == view.language == "xslt" else new.reads,
    )


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"{name!r} cannot name a view: use up to 100 letters, digits, spaces, '.', '-' and '_'"
        )


def remove(store: Store, name: str, force: bool) -> None:
    with store.catalog.writing() as connection:
        select = selecting(connection)
        views.find(select, name)
        readers = [repr(view.name) for view in views.current(select).values() if name in view.reads]
        if readers and not force:
            raise UsageError(
                f"the view {name!r} is read by {', '.join(readers)}: "
                "change or remove that first, or give --force"
            )
        views.delete(connection, name)


def _analysed(runner: Runner, name: str, text: str, file: Path | None, files: ModuleFiles) -> View:
    """Refuses text that does not parse."""
    if is_definition(text):
        match = parse_definition(text)
        return View(name, "match", text, ("entity",) * match.merge, reads=match.views)
    if _STYLESHEET.match(text):
        from pagebase.query.running.stylesheets import compile_stylesheet

        return View(name, "xslt", text, parameters=compile_stylesheet(runner, text, file, files))
    query = prepare(text, file=file, files=files, allow_external=True)
    reads = tuple(views_read_by(query))
    return View(name, "xquery", text, parameters=query_parameters(query), reads=reads)


def _refuse_cycle(library: Mapping[str, View], name: str) -> None:
    paths = [[name]]
    seen = set()
    for path in paths:
        for read in library[path[-1]].reads:
            if read == name:
                cycle = " -> ".join([*path, name])
                raise QueryError(f"these views would read each other in a cycle: {cycle}")
            if read in library and read not in seen:
                seen.add(read)
                paths.append([*path, read])

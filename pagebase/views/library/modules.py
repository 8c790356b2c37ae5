"""The modules that belong to a view's revision, and where a save takes them from."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from pagebase.confinement import Confinement
from pagebase.errors import QueryError, UsageError
from pagebase.query.language.module_files import ModuleFiles
from pagebase.query.language.prepare import prepare
from pagebase.query.running.runner import Runner
from pagebase.store.catalog import views
from pagebase.store.catalog.views import View
from pagebase.store.store import Store
from pagebase.views.library.reading import source_of


def files_for(
    runner: Runner,
    file: Path | None,
    settings: Mapping[str, Sequence[str]],
    modules: Mapping[str, str] | None,
) -> ModuleFiles:
    """For a view that is being saved from this file, with these settings in its text."""
    if modules is None and "saved-modules" in settings:
        modules = _saved_modules(runner.store, settings["saved-modules"][-1])
    gathered = None
    if "modules-in" in settings:
        gathered = (file.parent if file else Path()) / settings["modules-in"][-1]
    return ModuleFiles(file, runner.confinement, modules, gathered)


def saved_modules_setting(view: View) -> list[tuple[str, str]]:
    """What makes a save of the view's text take this revision's modules, and not the files."""
    return [("saved-modules", _digest(view.modules))] if view.modules else []


def modules_of(view: View, confinement: Confinement) -> Mapping[str, str]:
    if view.modules is not None:
        return view.modules
    file = source_of(view).file
    files = ModuleFiles(file, confinement)
    prepare(view.query, file=file, files=files, allow_external=True)
    return files.texts


def keep_modules_from_disk(store: Store, confinement: Confinement) -> None:
    """Gives the views of format 3 their modules as they are now, so that they change no more."""
    with store.snapshot() as snapshot:
        lacking = views.with_modules_on_disk(snapshot.select)
    for view in lacking:
        # A run of that view says what is wrong with its modules.
        with suppress(QueryError):
            modules = modules_of(view, confinement)
            with store.catalog.writing() as connection:
                views.keep_modules(connection, view, modules)


def _saved_modules(store: Store, digest: str) -> Mapping[str, str]:
    with store.snapshot() as snapshot:
        for name in views.current(snapshot.select):
            for view in views.revisions(snapshot.select, name):
                if view.modules and _digest(view.modules) == digest:
                    return view.modules
    raise UsageError(
        f"no view in this database has the modules {digest}: delete the line with @saved-modules "
        "to read them from their files, or move views with `view dump` and `view load`"
    )


def _digest(modules: Mapping[str, str]) -> str:
    return sha256(json.dumps(modules, sort_keys=True).encode()).hexdigest()[:16]

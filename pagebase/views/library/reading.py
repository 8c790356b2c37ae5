"""A saved view's rows, for a run of it or for a query that reads it."""

from dataclasses import replace
from pathlib import Path

from pagebase.query.language.syntax.source import Source
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.result import Result
from pagebase.rows.spool import Items
from pagebase.store.catalog import corrections, matches, views
from pagebase.store.catalog.views import View
from pagebase.store.snapshot import Snapshot
from pagebase.views.library.corrected_rows import corrected


def read_view(runner: Runner, name: str, snapshot: Snapshot, request: Request) -> Source | Items:
    """Plain XQuery is handed on as text, so that an engine plans it with the query around it."""
    view = views.find(snapshot.select, name, as_of=snapshot.as_of)
    edits = corrections.of_view(snapshot.select, name)
    if view.language == "xquery" and not edits:
        return source_of(view)
    return corrected(rule_output(runner, view, snapshot, request).stream, view.key, edits)


def rule_output(runner: Runner, view: View, snapshot: Snapshot, request: Request) -> Result:
    """What the query, stylesheet or match gives, before corrections."""
    if view.language == "match":
        from pagebase.views.library.matches import matching_of

        known = matches.entities(snapshot.select, view.name)
        return matching_of(runner, view, snapshot, request).result(known)
    source = source_of(view)
    request = replace(request, text=source.text, file=source.file, modules=source.modules)
    if view.language == "xquery":
        return runner.answer(request, snapshot)
    from pagebase.query.running.stylesheets import transform_pages, transform_rows

    if view.on is None:
        return transform_pages(runner, request, snapshot, view.collection)
    from pagebase.query.language.syntax.printer import quoted

    rows = runner.answer(replace(request, text=f"pb:view({quoted(view.on)})"), snapshot)
    return transform_rows(runner, request, snapshot, rows)


def source_of(view: View) -> Source:
    """The file's name is for messages, and its folder for modules that were left on disk."""
    return Source(view.query, Path(view.folder or "", f"the view {view.name}"), view.modules)

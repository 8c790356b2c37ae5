"""Reads the views of a match, and evaluates one that is saved."""

from dataclasses import replace

from pagebase.errors import QueryError
from pagebase.query.language.syntax.source import Source as QueryText
from pagebase.query.running.named_rows import MAX_VIEW_DEPTH
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.store.catalog import matches, views
from pagebase.store.catalog.views import View
from pagebase.store.snapshot import Snapshot
from pagebase.views.match.definition import parse_definition
from pagebase.views.match.matching import Matching
from pagebase.views.match.sources import Source, Table


def read_source(runner: Runner, name: str, snapshot: Snapshot, request: Request) -> Source:
    if name in request.within or len(request.within) > MAX_VIEW_DEPTH:
        chain = " -> ".join([*request.within, name])
        raise QueryError(f"these views read each other in a cycle, or too deep: {chain}")
    view = views.find(snapshot.select, name, as_of=snapshot.as_of)
    request = replace(request, within=(*request.within, name), is_read=True)
    rows = (request.read_view or runner.read_view)(name, snapshot, request)
    if isinstance(rows, QueryText):
        request = replace(request, text=rows.text, file=rows.file, modules=rows.modules)
        rows = runner.answer(request, snapshot).stream
    return Source(name, rows, view.key)


def table_of(runner: Runner, view: View, snapshot: Snapshot, request: Request) -> Table:
    definition = parse_definition(view.query)
    sources = [read_source(runner, name, snapshot, request) for name in definition.views]
    return Table(sources, definition.on)


def matching_of(runner: Runner, view: View, snapshot: Snapshot, request: Request) -> Matching:
    table = table_of(runner, view, snapshot, request)
    decisions = matches.decisions(snapshot.select, view.name)
    return Matching(parse_definition(view.query), table, request.deadline, decisions)

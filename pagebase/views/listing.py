"""The rule library as rows."""

from pagebase.query.language.parameters import parameters_of
from pagebase.rows.items import Item
from pagebase.store.catalog import runs, views
from pagebase.store.catalog.connections import Select
from pagebase.views.library.currency import is_current, names_behind, rules_digest
from pagebase.views.runs.history import time_value


def list_views(select: Select) -> list[Item]:
    library = views.current(select)
    last_runs = {record.view: record for record in runs.of_view(select, None)}
    rows: list[Item] = []
    for view in library.values():
        last = last_runs.get(view.name)
        is_broken = not library.keys() >= set(names_behind(view.name, library))
        rows.append(
            {
                "name": view.name,
                "description": view.description,
                "language": view.language,
                "key": list(view.key),
                "checks": list(view.checks),
                "parameters": list(parameters_of(view, library)),
                "reads": list(view.reads),
                "revision": view.revision,
                "last_run": last and time_value(last.time),
                "status": "broken" if is_broken else last and last.status,
                "rows": last and last.row_count,
                "is_current": last
                and is_current(last, view, rules_digest(select, view.name, library)),
            }
        )
    return rows


def list_revisions(select: Select, name: str) -> list[Item]:
    return [
        {
            "revision": view.revision,
            "saved": time_value(view.saved),
            "description": view.description,
            "language": view.language,
            "key": list(view.key),
            "checks": list(view.checks),
        }
        for view in views.revisions(select, name)
    ]

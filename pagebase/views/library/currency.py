"""Whether a recorded run still shows what its view would give for the same pages."""

import json
from collections.abc import Mapping
from hashlib import sha256

from pagebase import times
from pagebase.store.catalog import corrections, matches, views
from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.runs import RunRecord
from pagebase.store.catalog.views import View


def names_behind(name: str, library: Mapping[str, View]) -> list[str]:
    """The view's name, and then those of all that it reads, at any depth. Some may be missing."""
    names = [name]
    for each in names:
        names += [it for it in (library[each].reads if each in library else ()) if it not in names]
    return names


def rules_digest(select: Select, name: str, library: Mapping[str, View] | None = None) -> str:
    """Of the revisions, corrections and decisions of the view and of those that it reads."""
    library = library or views.current(select)
    rules = [
        (
            each,
            each in library and times.to_microseconds(library[each].saved),
            sorted(
                (it.key, it.hidden, it.cells) for it in corrections.of_view(select, each).values()
            ),
            sorted(it[:3] for it in matches.decisions(select, each)),
        )
        for each in names_behind(name, library)
    ]
    return sha256(json.dumps(rules, sort_keys=True).encode()).hexdigest()[:16]


def is_current(record: RunRecord, view: View, digest: str) -> bool:
    """A run of format 3 has no digest."""
    return record.rules == digest if record.rules else record.revision == view.revision

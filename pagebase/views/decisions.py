"""Reviewing a saved match, and deciding that two of its rows are the same or different."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress

from pagebase import times
from pagebase.errors import NotFoundError, UsageError
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.items import Item
from pagebase.store.catalog import matches, views
from pagebase.store.catalog.connections import Select, selecting
from pagebase.store.catalog.matches import Decision
from pagebase.store.catalog.views import View
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store
from pagebase.views.library.matches import matching_of, table_of
from pagebase.views.library.parameters import refuse_unknown_variables
from pagebase.views.match.decided import Decided
from pagebase.views.runs.history import time_value


def review(runner: Runner, name: str, limit: int, variables: Mapping[str, object]) -> list[Item]:
    if limit < 1:
        raise UsageError("the limit is a number of pairs, 1 or more")

    def pairs(snapshot: Snapshot) -> list[Item]:
        view, request = _prepared(snapshot, name, variables)
        return matching_of(runner, view, snapshot, request).least_certain(limit)

    return runner.reading(pairs)


def decide(
    runner: Runner, name: str, pair: tuple[str, str], is_same: bool, variables: Mapping[str, object]
) -> None:
    """It replaces an earlier decision on this pair, and may not contradict the others."""

    def references(snapshot: Snapshot) -> list[str]:
        view, request = _prepared(snapshot, name, variables)
        known = dict.fromkeys(table_of(runner, view, snapshot, request).references)
        return sorted(_reference(view, given, known) for given in pair)

    one, other = runner.reading(references)
    if one == other:
        raise UsageError(f"{one!r} is given twice; name two rows")
    with runner.store.catalog.writing() as connection:
        select = selecting(connection)
        _find(select, name)
        matches.put_decision(connection, name, Decision(one, other, is_same, times.now()))
        if broken := Decided(matches.decisions(select, name)).contradicted():
            raise UsageError(
                f"{broken.one!r} and {broken.other!r} would be both different and, through other "
                "rows, the same; see `view decisions`, and undo one with `view undecide`"
            )


def undecide(store: Store, name: str, pair: tuple[str, str]) -> None:
    with store.catalog.writing() as connection:
        view = _find(select := selecting(connection), name)
        known = {row for each in matches.decisions(select, name) for row in each[:2]}
        one, other = sorted(_spelled(view, given, known) for given in pair)
        if not matches.delete_decision(connection, name, one, other):
            raise NotFoundError(
                f"the view {name!r} has no decision on {one!r} and {other!r}; "
                "`view decisions` lists them"
            )


def listed(select: Select, name: str) -> list[Item]:
    _find(select, name)
    return [
        {
            "left": each.one,
            "right": each.other,
            "decision": "same" if each.is_same else "different",
            "time": time_value(each.time),
        }
        for each in matches.decisions(select, name)
    ]


def _find(select: Select, name: str) -> View:
    if (view := views.find(select, name)).language != "match":
        raise UsageError(f"the view {name!r} is not a match; `pagebase match --save` makes one")
    return view


def _prepared(
    snapshot: Snapshot, name: str, variables: Mapping[str, object]
) -> tuple[View, Request]:
    view = _find(snapshot.select, name)
    refuse_unknown_variables(snapshot.select, view, variables)
    return view, Request("", variables=variables, within=(name,))


def _spelled(view: View, given: str, known: Collection[str]) -> str:
    """The view's name may be left out if only one has such a key, and JSON spaced in any way."""
    if not isinstance(given, str):
        raise UsageError(f"a row is written as text, VIEW:KEY, not as {given!r}")
    source, _, key = given.partition(":")
    spellings = [given]
    with suppress(ValueError, TypeError):
        spellings.append(
            f"{source}:{json.dumps(list(map(str, json.loads(key))), ensure_ascii=False)}"
        )
    if len(bare := [it for name in view.reads if (it := f"{name}:{given}") in known]) == 1:
        spellings += bare
    return next((each for each in spellings if each in known), given)


def _reference(view: View, given: str, known: Collection[str]) -> str:
    if (found := _spelled(view, given, known)) in known:
        return found
    from rapidfuzz.process import extractOne

    nearest = extractOne(given, list(known))
    example = f", as in {nearest[0]!r}" if nearest else ""
    raise NotFoundError(
        f"the view {view.name!r} has no row {given!r}; write a row as VIEW:KEY{example}"
    )

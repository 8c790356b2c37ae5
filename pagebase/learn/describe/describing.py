"""Puts a description together, from what the catalog has kept and what is still to be found."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pagebase.errors import NotFoundError
from pagebase.learn.describe.commands import Commands
from pagebase.learn.describe.description import Description, Kind
from pagebase.learn.page.writing import literal
from pagebase.rows.items import Item
from pagebase.rows.result import Result
from pagebase.store.descriptions import KeptDescription

if TYPE_CHECKING:
    from pagebase.query.running.runner import Runner
    from pagebase.store.snapshot import Snapshot

_REVISION = 4
"""Raise it whenever the same pages would be described otherwise, so that they are read again."""


def describe(
    runner: Runner,
    snapshot: Snapshot,
    commands: Commands,
    limit: int | None,
    number: int | None,
    progress: Callable[[int, int], None] | None,
) -> Description:
    versions = snapshot.current().tolist()
    urls = dict(zip(versions, snapshot.urls(versions), strict=True))
    with KeptDescription(snapshot, runner.store.catalog, _REVISION) as kept:
        if "kinds" not in kept.parts:
            from pagebase.learn.describe.survey import survey

            kept.add(survey(snapshot, _counting(progress, len(versions))))
        surveyed = kept.parts["kinds"]
        if number is not None and not 1 <= number <= len(surveyed):
            choice = f"choose from 1 to {len(surveyed)}" if surveyed else "there are no pages"
            raise NotFoundError(f"there is no kind {number}; {choice}")
        numbers = [number] if number else range(1, len(surveyed) + 1)[:limit]
        if new := {it: surveyed[it - 1] for it in numbers if str(it) not in kept.parts}:
            from pagebase.learn.describe.contents import study

            advance = _counting(progress, sum(len(each["versions"]) for each in new.values()))
            for each, kind in new.items():
                kept.add({str(each): study(runner, snapshot, kind)})
                advance(len(kind["versions"]))
    copies = kept.parts["copies"]
    copied = {version for version, _, _ in copies}
    kinds = [
        _kind(it, surveyed[it - 1] | kept.parts[str(it)], urls, copied, commands) for it in numbers
    ]
    duplicates: list[Item] = [
        {"url": urls[version], "original": urls[original], "similarity": similarity}
        for version, original, similarity in copies
    ]
    return Description(
        len(versions),
        len(surveyed),
        kinds,
        Result(
            duplicates,
            hint=lambda: None if copies else "No page nearly repeats another.",
            columns=("url", "original", "similarity"),
        ),
        commands.describe(),
        {kind.number: _more_commands(kind, commands) for kind in kinds},
    )


def _more_commands(kind: Kind, commands: Commands) -> dict[str, str]:
    names = ", ".join(map(literal, kind.state))
    return {
        "declared": commands.query(f"pb:data({kind.selector}) ! pb:json(.)"),
        "state": commands.query(f"pb:state({kind.selector})[@name = ({names})] ! pb:json(.)"),
        "extract": commands.extract(kind.extract or ""),
    }


def _counting(progress: Callable[[int, int], None] | None, total: int) -> Callable[[int], None]:
    done = 0

    def advance(pages: int) -> None:
        nonlocal done
        done += pages
        if progress:
            progress(done, total)

    return advance


def _kind(
    number: int, found: dict[str, Any], urls: dict[int, str], copied: set[int], commands: Commands
) -> Kind:
    versions = found.pop("versions")
    found["lists"] = [
        it | {"command": commands.records(found["example"], it["region"])} for it in found["lists"]
    ]
    found["tables"] = [it | {"command": commands.query(it["query"])} for it in found["tables"]]
    return Kind(
        number=number,
        pages=len(versions),
        duplicates=len(copied.intersection(versions)),
        command=commands.kind_query(number, found["query"]),
        urls=[urls[version] for version in versions],
        **found,
    )

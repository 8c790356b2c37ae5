"""Rules from marked values, and from a page's own lists."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pagebase.database import BaseDatabase
from pagebase.learn.records import Region
from pagebase.web.tasks import results
from pagebase.web.tasks.results import Answer, Asked


@dataclass(frozen=True)
class Suggestion:
    """A page that is worth a further example."""

    url: str
    page: int | None
    reason: str


@dataclass(frozen=True)
class Rule:
    """It ran on `pages` pages, of which `matched` gave a row. `coverage` is each field's share of
    the rows, and `unlearned` says why a field is missing. `locator` is for /api/locate.
    `confidence` is the share of a field's values that is expected to be right."""

    query: str
    locator: str
    pages: int
    matched: int
    coverage: dict[str, float]
    unlearned: dict[str, str]
    warnings: list[str]
    suggestions: list[Suggestion]
    confidence: dict[str, float]
    reads: dict[str, str]
    types: dict[str, str]


@dataclass(frozen=True)
class Place:
    """An element that a rule reads, by its positional path."""

    field: str
    path: str


def values_at(database: BaseDatabase, version: int, path: str) -> dict[str, str]:
    return database.browse().values_at(version, path)


def learn(
    database: BaseDatabase,
    examples: list[dict[str, Any]],
    collection: str | None,
    options: dict[str, Any],
    url: str | None,
    file: Path,
) -> tuple[Rule, list[Place], Answer]:
    rule = database.learn(examples, collection=collection, **options)
    versions = database.browse().find((at for at, _ in rule.suggestions), collection)
    suggestions = [Suggestion(at, versions[at], why) for at, why in rule.suggestions]
    shown = Rule(
        rule.query,
        rule.locator,
        rule.pages,
        rule.matched,
        rule.coverage,
        rule.unlearned,
        rule.warnings,
        suggestions,
        rule.confidence,
        rule.reads,
        rule.types,
    )
    places = locate(database, rule.locator, url, collection) if url else []
    return shown, places, results.query(database, Asked(rule.query, {}, collection), file)


def locate(database: BaseDatabase, locator: str, url: str, collection: str | None) -> list[Place]:
    rows = database.query(locator, variables={"url": url}, collection=collection).rows()
    return [Place(str(row.get("field")), str(row.get("path"))) for row in rows]


def records(
    database: BaseDatabase, url: str, region: int | None, collection: str | None, file: Path
) -> tuple[str, int, list[Region], Answer]:
    found = database.records(url, region=region, collection=collection)
    answer = results.query(database, Asked(found.query, {}, collection), file)
    return found.query, found.region.number, found.regions, answer

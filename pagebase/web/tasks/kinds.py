"""The kinds of page in a collection."""

from dataclasses import dataclass

from pagebase.database import BaseDatabase

_MOST_KINDS = 10


@dataclass(frozen=True)
class Kind:
    """`example` is a version. Run `query` and `extract_query` on the same collection."""

    number: int
    pages: int
    pattern: str
    title: str
    example: int | None
    columns: list[str]
    query: str
    extract: str | None
    extract_query: str | None


@dataclass(frozen=True)
class Kinds:
    """The first ten of `count`."""

    count: int
    kinds: list[Kind]


def describe(database: BaseDatabase, collection: str | None) -> Kinds:
    found = database.describe(collection=collection, limit=_MOST_KINDS)
    versions = database.browse().find((it.example for it in found.kinds), collection)
    kinds = [
        Kind(
            it.number,
            it.pages,
            it.pattern,
            it.title,
            versions[it.example],
            [value["name"] for value in it.values],
            it.query,
            it.extract,
            it.extract and f'pb:extract("{it.extract}")',
        )
        for it in found.kinds
    ]
    return Kinds(found.kind_count, kinds)

"""The tools that say which pages there are."""

from typing import Any

from pydantic import Field

from pagebase.database import BaseDatabase
from pagebase.mcp.answers import (
    MOST_BYTES_OF_NOTES,
    MOST_ROWS,
    paged,
    shortened,
    with_rows,
)
from pagebase.mcp.tools.base import Answer, AsOf, Collection, Limit, Offset, Progress, ReadingTool

_MOST_KINDS = 20
_MOST_VALUE_NAMES = 12


class Describe(ReadingTool):
    """Says what the database holds. Start here.

    It gives the collections, and a row for each kind of page, the largest first: its count, URL
    pattern and example, and what it holds. With `kind`, it gives that one in full: a `selector`
    for its pages, a `query` for the values that vary between them, a query for each table, and
    each list's `region` for the tool `records`. Run those with the same collection and as_of."""

    kind: int | None = Field(None, ge=1, description="The kind to give in full, by its number.")
    collection: Collection = None
    as_of: AsOf = None
    offset: Offset = 0
    limit: Limit = 10

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        scope = self.model_dump(include={"collection", "as_of"})
        if self.kind:
            [row] = database.describe(kind=self.kind, progress=progress, **scope).rows
            return _in_full(row)
        end = self.offset + min(self.limit, _MOST_KINDS)
        found = database.describe(limit=end, progress=progress, **scope)
        collections = [
            {"name": it.name, "current_pages": it.pages}
            for it in database.info(collection=self.collection).collections
        ]
        head = {
            "pages": found.pages,
            "near_duplicates": len(found.duplicates),
            "collections": shortened(collections, MOST_BYTES_OF_NOTES),
            "views": shortened([it["name"] for it in database.view_list()], MOST_BYTES_OF_NOTES),
        }
        rows = list(map(_in_brief, found.rows[self.offset :]))
        return paged(head, rows, found.kind_count, self.offset)


def _in_full(kind: dict[str, Any]) -> dict[str, Any]:
    """Without the commands, which are for a shell."""
    parts = {name: list(map(_without_command, kind[name])) for name in ("lists", "tables")}
    return _without_command(kind) | parts


def _without_command(part: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in part.items() if name != "command"}


def _in_brief(kind: dict[str, Any]) -> dict[str, Any]:
    brief = {
        "kind": kind["number"],
        **{name: kind[name] for name in ("pages", "format", "pattern", "example", "title")},
        "lists": len(kind["lists"]),
        "tables": len(kind["tables"]),
        "values": [it["name"] for it in kind["values"][:_MOST_VALUE_NAMES]],
        **{name: kind[name] for name in ("declared", "state", "extract")},
    }
    return {name: value for name, value in brief.items() if value}


class Search(ReadingTool):
    """Finds pages by the words of their title and visible text, best first. Each row has url,
    title, score and snippet. In a query, pb:search('words') gives the same pages."""

    words: str = Field(description='Any text. It may hold "a phrase", a prefix*, AND, OR and NOT.')
    collection: Collection = None
    as_of: AsOf = None
    offset: Offset = 0
    limit: Limit = 10

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        scope = self.model_dump(include={"collection", "as_of"})
        end = self.offset + min(self.limit, MOST_ROWS)
        hits = database.search(self.words, limit=end, progress=progress, **scope)
        total = len(hits)
        if total == end:
            counting = "count(pb:search($words))"
            [total] = database.query(counting, variables={"words": self.words}, **scope)
        return with_rows({}, hits, self.offset, self.limit, total)

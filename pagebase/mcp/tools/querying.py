"""The tools that run queries and saved views."""

from importlib.resources import files
from typing import Any, ClassVar

from pydantic import Field

from pagebase.database import BaseDatabase
from pagebase.errors import ChecksFailedError
from pagebase.mcp.answers import MOST_BYTES_OF_NOTES, Text, shortened, with_rows
from pagebase.mcp.tools.base import (
    Answer,
    AsOf,
    Collection,
    Limit,
    Offset,
    Progress,
    ReadingTool,
    Variables,
)


def guide_text() -> str:
    return files("pagebase.mcp").joinpath("guide.md").read_text(encoding="utf-8")


class Guide(ReadingTool):
    """One page on this database's XQuery: its own functions, common patterns and traps. Read it
    before your first query."""

    gives_page_text: ClassVar[bool] = False

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        return Text(guide_text())


class Query(ReadingTool):
    """Runs XPath or XQuery 3.1 over all stored pages at once. It is quick, so count, filter and
    group in the query, and do not read pages one by one. `guide` has the essentials.

    collection() is every page, and doc(URL) is one. Return a map for each row:
    for $page in collection() return map { "url": pb:url($page), "title": pb:text($page//h1) }

    An element comes back as XML, and within a map as its text. An empty result has a `hint` that
    names the first step which matched nothing. A query cannot change anything, or reach files or
    the network."""

    query: str = Field(description="The XPath or XQuery.")
    variables: Variables = Field(default_factory=dict)
    collection: Collection = None
    as_of: AsOf = None
    offset: Offset = 0
    limit: Limit = 20

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        keywords = self.model_dump(include={"variables", "collection", "as_of"})
        result = database.query(self.query, stream=True, progress=progress, **keywords)
        return with_rows({}, result, self.offset, self.limit)


class Views(ReadingTool):
    """A view is a saved query. Without `name`, lists the views. With it, gives that view's query,
    its rows on the pages as they are, and any `problems` that its checks find. No run is recorded.
    In a query, pb:view('name') gives the same rows."""

    name: str | None = Field(None, description="The view to run.")
    variables: Variables = Field(default_factory=dict)
    collection: Collection = None
    as_of: AsOf = None
    offset: Offset = 0
    limit: Limit = 20

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        if not self.name:
            return with_rows({}, database.view_list(), self.offset, self.limit)
        keywords = self.model_dump(include={"variables", "collection", "as_of"})
        try:
            run = database.view_run(self.name, record=False, stream=True, **keywords)
        except ChecksFailedError as failure:
            run = failure.run
        view = database.view_show(self.name, revision=run.revision)
        head: dict[str, Any] = {
            "status": run.status,
            "problems": shortened(list(map(str, run.problems)), MOST_BYTES_OF_NOTES),
            "warnings": shortened(list(run.warnings), MOST_BYTES_OF_NOTES),
        }
        if not self.offset:
            head |= {
                "description": view.description,
                "language": view.language,
                "query": view.query,
                "key": list(view.key),
                "checks": list(view.checks),
            }
        return with_rows(head, run, self.offset, self.limit)

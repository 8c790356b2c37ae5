"""The tools that find pages and show them."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from pagebase.database import BaseDatabase
from pagebase.errors import NotFoundError, QueryError
from pagebase.mcp.answers import MOST_ROWS, Text, as_json, with_rows
from pagebase.mcp.outline import outline
from pagebase.mcp.tools.base import Answer, AsOf, Collection, Limit, Offset, Progress, ReadingTool
from pagebase.rows.items import Node
from pagebase.rows.result import Result

_ABOUT_THE_PAGE = "doc-available($url) ! (., if (.) then exists(doc($url)/html) else false())"
_ON_THE_PAGE = "declare context item := doc($url);\n"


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


class ReadPage(ReadingTool):
    """Shows one stored page, or a part of it. It fetches nothing.

    Take "markdown" to read what the page says. Take "tree" to write a path: it has a line for each
    element, indented under its parent, with attributes and the start of its text. `a > b` is an
    `a` that holds only a `b`. Styles and code are left out, and so are all but the first of many
    siblings that look alike; `path` shows those."""

    url: str = Field(description="The page's URL, as another tool gave it.")
    format: Literal["markdown", "tree"] = "markdown"
    path: str | None = Field(
        None, description="XPath for the parts to show, as in //main or //*[text() = 'Price']/.."
    )
    collection: Collection = None
    as_of: AsOf = None

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        is_stored, is_html = self._run(database, _ABOUT_THE_PAGE)
        if not is_stored:
            raise NotFoundError(f"no stored page has the URL {self.url}; use `search` to find it")
        if self.format == "markdown" and not self.path:
            page = database.get(
                self.url, markdown=True, collection=self.collection, as_of=self.as_of
            )
            return Text(page.decode())
        parts = self._select(database, self.path or ".")
        if not parts:
            return {"total": 0, "hint": "the path matches nothing; see the tree without a path"}
        if self.format == "markdown":
            return Text(parts.dumps("markdown"))
        return Text(
            "".join(
                outline(it, is_html) if isinstance(it, Node) else f"{as_json({'value': it})}\n"
                for it in parts.items
            )
        )

    def _run(self, database: BaseDatabase, query: str) -> Result:
        return database.query(
            query, variables={"url": self.url}, collection=self.collection, as_of=self.as_of
        )

    def _select(self, database: BaseDatabase, path: str) -> Result:
        try:
            return self._run(database, _ON_THE_PAGE + path)
        except QueryError as error:
            if place := error.position:
                error.position = replace(place, line=place.line - 1)
            raise

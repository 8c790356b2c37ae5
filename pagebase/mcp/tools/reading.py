"""The tool that shows one page."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from pagebase.database import BaseDatabase
from pagebase.errors import NotFoundError, QueryError, UsageError
from pagebase.mcp.answers import Text, as_json
from pagebase.mcp.outline import outline
from pagebase.mcp.tools.base import Answer, AsOf, Collection, Progress, ReadingTool
from pagebase.rows.items import Node
from pagebase.rows.result import Result

_PROLOG = "declare context item := doc($url); declare variable $find external;\n"
_ABOUT_THE_PAGE = (
    "if (doc-available($url)) then (true(), exists(doc($url)/html)) else (false(), false())"
)
# Each innermost element with the text, or the nearest one around it that says a little more.
_AROUND_THE_TEXT = """
let $wanted := lower-case(pb:text($find))
let $holders := (html/body, .)[1]/descendant-or-self::*[not(self::script or self::style)]
  [contains(lower-case(pb:text(.)), $wanted)]
return outermost(
  for $holder in innermost($holders)
  let $around := $holder/ancestor::*[pb:text(.) != pb:text($holder)][1]
  return ($around[string-length(pb:text(.)) < 1500], $holder)[1]
)"""
_ANCESTORS = """
! string-join(
  (if (. instance of node()) then ancestor::* else ())
    ! concat(name(), @id ! ('#' || .), tokenize(@class)[1] ! ('.' || .)),
  ' > ')"""


class ReadPage(ReadingTool):
    """Shows one stored page, or parts of it. It fetches nothing.

    Take "markdown" to read what the page says. Take "tree" to write a path: it has a line for each
    element, indented under its parent, with attributes and the start of its text. `a > b` is an
    `a` that holds only a `b`. Styles and code are left out, and so are all but the first of many
    siblings that look alike. Pages are long, so go straight to a value with `find` or `path`."""

    url: str = Field(description="The page's URL, as another tool gave it.")
    format: Literal["markdown", "tree"] = "markdown"
    find: str = Field("", description="Show only the surroundings of this visible text.")
    path: str = Field("", description="Show only what this XPath selects, as in //main.")
    collection: Collection = None
    as_of: AsOf = None

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        if self.find and self.path:
            raise UsageError("give either find or path")
        scope = self.model_dump(include={"collection", "as_of"})
        is_stored, is_html = database.query(_ABOUT_THE_PAGE, variables={"url": self.url}, **scope)
        if not is_stored:
            raise NotFoundError(f"no stored page has the URL {self.url}; use `search` to find it")
        path = _AROUND_THE_TEXT if self.find.strip() else self.path.strip() and self.path
        if self.format == "markdown" and not path:
            return Text(database.get(self.url, markdown=True, **scope).decode())
        parts = self._select(database, path or ".")
        if not parts:
            return {"total": 0, "hint": "nothing matches; read the page without find and path"}
        if self.format == "markdown":
            return Text(parts.dumps("markdown"))
        ancestors = self._select(database, f"({path or '.'}){_ANCESTORS}")
        pieces, last = [], ""
        for part, above in zip(parts.items, ancestors, strict=True):
            if above and above != last:
                pieces.append(f"(in {above})\n")
            last = above
            pieces.append(
                outline(part, is_html=is_html, shows_all_siblings=bool(self.find))
                if isinstance(part, Node)
                else f"{as_json({'value': part})}\n"
            )
        return Text("".join(pieces))

    def _select(self, database: BaseDatabase, path: str) -> Result:
        try:
            return database.query(
                _PROLOG + path,
                variables={"url": self.url, "find": self.find},
                collection=self.collection,
                as_of=self.as_of,
            )
        except QueryError as error:
            if place := error.position:
                error.position = replace(place, line=place.line - 1)
            raise

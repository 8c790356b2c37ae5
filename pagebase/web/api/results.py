"""Queries, and the results that they and views leave on the server."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Query, Response
from fastapi import Path as PathParameter
from pydantic import BaseModel, Field
from starlette.responses import FileResponse
from starlette.types import Receive, Scope, Send

from pagebase import times
from pagebase.rows import formats
from pagebase.rows.items import Atomic
from pagebase.web.api import Body, Limit, Offset
from pagebase.web.results import discard
from pagebase.web.tasks import results
from pagebase.web.tasks.results import Answer, Asked, Kept, Row
from pagebase.web.workbench import Caller, Reader

router = APIRouter(tags=["queries"])

_T = TypeVar("_T")
_EXTENSIONS = {"markdown": "md", "items": "txt", "text": "txt", "table": "txt", "turtle": "ttl"}
_MEDIA_TYPES = {"json": "application/json", "jsonl": "application/jsonl", "csv": "text/csv"}

Index = Annotated[int, PathParameter(ge=0, lt=2**53, description="A row's place, from 0.")]


class Variables(Body):
    variables: dict[str, Any] = Field(
        {}, description="A string is untyped, as with --var; other values keep their types."
    )

    def bound(self) -> dict[str, Any]:
        return {
            name: Atomic("untypedAtomic", value) if isinstance(value, str) else value
            for name, value in self.variables.items()
        }


class Inputs(Variables):
    collection: str | None = None
    as_of: str | None = Field(None, description="A date or a time.")
    engine: str = Field("auto", pattern="^(auto|columns|saxon)$")


class Question(Inputs):
    query: str = Field(examples=["//h1 ! map { 'url': pb:url(.), 'title': pb:text(.) }"])


class Words(Body):
    words: str


class Table(BaseModel):
    id: str = Field(description="Names the result in /api/results.")
    count: int
    columns: list[str]
    holds_records: bool = Field(description="If not, the one column shows each item whole.")
    rows: list[Row] = Field(description=f"The first {results.FIRST_ROWS}.")
    is_traceable: bool = Field(description="Whether a row's `source` can be asked for.")
    plan: str
    hint: str | None = Field(description="Why the result is empty, if that is known.")


class RowSource(BaseModel):
    page: int = Field(description="A version's number.")


@dataclass(frozen=True)
class _Output:
    format: Annotated[str | None, Query(description=", ".join(formats.FORMATS))] = None
    exact: Annotated[bool, Query(description="In CSV, put no ' before formulas.")] = False
    bom: Annotated[bool, Query(description="Start CSV with a byte-order mark.")] = False

    def __post_init__(self) -> None:
        if self.format is not None:
            formats.choose(self.format, None, bom=self.bom)


Output = Annotated[_Output, Depends()]


class _Download(FileResponse):
    """Of a file that is deleted afterwards, even if the caller hangs up."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            discard(Path(self.path))


async def run_to_file(caller: Caller, task: Callable[..., _T], *arguments: Any) -> _T:
    """Runs a task whose last argument is a file for it to write."""
    file = caller.workbench.scratch_path()
    try:
        return await caller.run(task, *arguments, file)
    except BaseException:
        discard(file)
        raise


def as_table(caller: Caller, answer: Answer) -> Table:
    kept = answer.kept
    return Table(
        id=caller.workbench.results.put(caller.user, kept),
        count=kept.count,
        columns=kept.columns,
        holds_records=kept.holds_records,
        rows=answer.rows,
        is_traceable=kept.asked is not None,
        plan=answer.plan,
        hint=answer.hint,
    )


async def as_download(caller: Caller, kept: Kept, output: _Output, *, once: bool) -> Response:
    format = output.format or "json"
    try:
        file = await run_to_file(caller, results.download, kept, format, output.exact, output.bom)
    finally:
        if once:
            discard(kept.file)
    media_type = _MEDIA_TYPES.get(format, "application/octet-stream")
    name = f"result.{_EXTENSIONS.get(format, format)}"
    return _Download(file, media_type=media_type, filename=name)


async def _kept(caller: Reader, id: str) -> Kept:
    return caller.workbench.results.get(caller.user, id)


Result = Annotated[Kept, Depends(_kept)]


@router.post("/query", response_model=Table)
async def run_query(caller: Reader, question: Question, output: Output) -> Table | Response:
    """Runs XPath or XQuery. With `format`, the answer is the whole result in that format.

    To cancel the query, close the connection.
    """
    as_of = times.latest(question.as_of)
    asked = Asked(question.query, question.bound(), question.collection, as_of, question.engine)
    answer = await run_to_file(caller, results.query, asked)
    if output.format:
        return await as_download(caller, answer.kept, output, once=True)
    return as_table(caller, answer)


@router.get("/results/{id}/rows")
async def get_rows(
    caller: Reader, kept: Result, offset: Offset = 0, limit: Limit = results.FIRST_ROWS
) -> list[Row]:
    """More rows, with long cells cut. The query does not run again."""
    return await caller.run(results.rows, kept, offset, limit)


@router.get("/results/{id}/rows/{index}")
async def get_row(caller: Reader, kept: Result, index: Index) -> Row:
    """One row, uncut."""
    return await caller.run(results.whole_row, kept, index)


@router.get("/results/{id}/rows/{index}/source")
async def get_source(caller: Reader, kept: Result, index: Index) -> RowSource:
    """The page behind a row that has no `page`. This runs the query on parts of the database."""
    return RowSource(page=await caller.run(results.page_of_row, kept, index))


@router.post("/results/{id}/search")
async def search_result(caller: Reader, kept: Result, asked: Words) -> Table:
    """A new result, of the rows that hold each of these words, in any letter case."""
    return as_table(caller, await run_to_file(caller, results.search, kept, asked.words))


@router.get("/results/{id}/key")
async def suggest_key(caller: Reader, kept: Result) -> list[str]:
    """Columns that tell all its rows apart, if there are any. A price is never one of them."""
    return await caller.run(results.likely_key, kept)


@router.delete("/results/{id}", status_code=204)
async def drop_result(caller: Reader, kept: Result, id: str) -> None:
    """Frees its place among the asker's results."""
    caller.workbench.results.drop(id)


@router.get("/results/{id}/download", response_class=Response)
async def download_result(caller: Reader, kept: Result, output: Output) -> Response:
    """The whole result with its types, by default as JSON."""
    return await as_download(caller, kept, output, once=False)

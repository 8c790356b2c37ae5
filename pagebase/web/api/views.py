"""The rule library: views, their runs and their corrections."""

import json
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from pagebase.database import BaseDatabase
from pagebase.store.catalog import views as stored
from pagebase.web.api import Body
from pagebase.web.api.results import (
    Inputs,
    Output,
    Table,
    Variables,
    as_download,
    as_table,
    run_to_file,
)
from pagebase.web.results import discard
from pagebase.web.tasks import views
from pagebase.web.workbench import Caller, Editor, Reader, require_editor

router = APIRouter(prefix="/views", tags=["views"])

# Clients refuse an answer whose headers are too large.
_MOST_WARNING_HEADERS, _LONGEST_WARNING = 12, 500

Key = Annotated[dict[str, Any], Field(description="The record's value in each column of the key.")]
Seen = Annotated[
    dict[str, str | None],
    Field(description="Cells as they were shown. If one was corrected since, the answer is 409."),
]


class Definition(Body):
    """What is left out stays as it was."""

    query: str = Field(description="XQuery, or an XSLT stylesheet.")
    key: list[str] | None = Field(None, description="The columns that tell rows apart.")
    checks: list[str] | None = Field(None, description="Conditions that every row must meet.")
    description: str | None = None

    def settings(self) -> dict[str, Any]:
        return {
            "key": self.key or (),
            "no_key": self.key == [],
            "check": self.checks or (),
            "no_checks": self.checks == [],
            "description": self.description,
        }


class Revision(Definition):
    based_on: int | datetime | None = Field(
        None,
        description="The revision that was edited: its `saved` time, or its number, which a view "
        "that was made anew may have too. If it is not the last, the answer is 409.",
    )


class NewView(Definition):
    name: str


class View(BaseModel):
    name: str
    language: str
    query: str
    key: list[str]
    checks: list[str]
    description: str
    parameters: list[str]
    reads: list[str]
    revision: int
    saved: datetime


class Summary(BaseModel):
    name: str
    description: str
    language: str
    key: list[str]
    parameters: list[str]
    reads: list[str]
    last_run: datetime | None
    status: str | None = Field(
        description="The last run's, or `broken` if a view it reads is gone."
    )
    rows: int | None
    is_current: bool | None


class Running(Inputs):
    record: bool | None = Field(None, description="By default an editor's run is recorded.")
    accept: bool | list[str] = Field(
        False, description="Take what fails the checks as intended: all, or only these problems."
    )
    query: str | None = Field(None, description="Runs in place of the view's, and is not recorded.")


class Repairing(Variables):
    collection: str | None = None


class Run(Table):
    run: views.Outcome


class Recorded(BaseModel):
    run: int
    time: datetime
    status: str
    rows: int
    fill: dict[str, float] = Field(description="By column, the share of rows with a value.")
    problems: list[str]
    revision: int
    variables: dict[str, Any]
    collection: str | None
    has_rows: bool
    is_current: bool = Field(description="False if a revision or a correction has come since.")


class Diff(Table):
    compared: views.Compared


class Correcting(Variables):
    """The variables are those with which the view gives this record."""

    key: Key
    values: dict[str, Any] = Field({}, description="Text takes the type of its column.")
    hide: bool = False
    seen: Seen = Field({})
    replaced: dict[str, str | None] = Field({}, description="To redo one: its `replaced_texts`.")
    only_one: bool = Field(False, description="Answer 409 if several rows would change.")


class Undoing(Body):
    key: Key
    columns: list[str] = Field([], description="By default, all of the record's corrections.")
    unhide: bool = Field(False, description="Show it again, and keep its values.")
    seen: Seen = Field({})


class Correction(BaseModel):
    key: dict[str, str]
    hidden: bool
    values: dict[str, Any]
    replaced: dict[str, Any]
    texts: dict[str, str | None] = Field(description="The values as cells show them.")
    replaced_texts: dict[str, str | None]
    time: datetime


@router.get("", response_model=list[Summary])
async def list_views(caller: Reader) -> Response:
    return await rows_of(caller, "view_list")


@router.post("", status_code=201)
async def create_view(caller: Editor, new: NewView) -> View:
    """Saves a view under a name that is free, or answers 409."""
    return await _saved(caller, new.name, new, 0)


@router.get("/{name}")
async def get_view(caller: Reader, name: str) -> View:
    return shown(await caller.run(BaseDatabase.view_show, name))


@router.put("/{name}")
async def save_view(caller: Editor, name: str, given: Revision) -> View:
    """Saves a view, or a new revision of it."""
    return await _saved(caller, name, given, given.based_on)


@router.delete("/{name}", status_code=204)
async def remove_view(caller: Editor, name: str) -> None:
    """Erases it with its runs, corrections and schedule."""
    await caller.run(BaseDatabase.view_remove, name)
    await caller.workbench.scheduler.stop(name)


@router.post("/{name}/run", response_model=Run)
async def run_view(
    caller: Reader, name: str, output: Output, asked: Running | None = None
) -> Run | Response:
    """Runs and checks a view. A reader's run is never recorded.

    With `format`, the answer is the whole result in that format, or 409 if the checks fail.
    Each warning is then a `Pagebase-Warning` header, as a JSON string.
    """
    asked = asked or Running.model_validate({})
    if asked.record or asked.accept:
        await require_editor(caller)
    keywords = asked.model_dump() | {
        "variables": asked.bound(),
        "record": caller.user.role == "editor" and asked.record is not False,
    }
    answer, outcome = await run_to_file(caller, views.run, name, keywords)
    if not output.format:
        return Run(**vars(as_table(caller, answer)), run=outcome)
    if outcome.status == "failed":
        discard(answer.kept.file)
        raise HTTPException(409, f"{name} failed its checks: {'; '.join(outcome.problems)}")
    download = await as_download(caller, answer.kept, output, once=True)
    for warning in outcome.warnings[:_MOST_WARNING_HEADERS]:
        download.headers.append("Pagebase-Warning", json.dumps(warning[:_LONGEST_WARNING]))
    return download


@router.get("/{name}/runs", response_model=list[Recorded])
async def list_runs(caller: Reader, name: str) -> Response:
    """Oldest first."""
    return Response(await caller.run(views.runs, name), media_type="application/json")


@router.get("/{name}/runs/{number}")
async def get_run(caller: Reader, name: str, number: int) -> Table:
    """The rows that a recorded run gave."""
    return as_table(caller, await run_to_file(caller, views.recorded_rows, name, number))


@router.get("/{name}/diff")
async def get_diff(
    caller: Reader, name: str, old: int | None = None, new: int | None = None
) -> Diff:
    """What differs between two runs: by default the last, and the one before it."""
    answer, compared = await run_to_file(caller, views.diff, name, old, new)
    return Diff(**vars(as_table(caller, answer)), compared=compared)


@router.get("/{name}/history")
async def get_history(
    caller: Reader,
    name: str,
    key: Annotated[list[str] | None, Query()] = None,
    run: int | None = None,
) -> list[views.Moment]:
    """How one record has changed, up to `run`. Give `key` once for each column of the view's."""
    return await caller.run(views.history, name, key or [], run)


@router.post("/{name}/repair")
async def repair_view(caller: Editor, name: str, asked: Repairing) -> views.Proposal:
    """Proposes a query, with the last good rows as examples. Nothing is saved."""
    return await caller.run(views.repair, name, asked.bound(), asked.collection)


@router.get("/{name}/corrections", response_model=list[Correction])
async def list_corrections(caller: Reader, name: str) -> Response:
    return Response(await caller.run(views.corrections, name), media_type="application/json")


@router.post("/{name}/corrections", status_code=204)
async def correct(caller: Editor, name: str, asked: Correcting) -> None:
    """Sets values in one record, or hides it, in every later run."""
    await caller.run(
        BaseDatabase.view_correct,
        name,
        asked.key,
        asked.values,
        asked.hide,
        variables=asked.bound(),
        seen=asked.seen,
        replaced=asked.replaced,
        only_one=asked.only_one,
    )


@router.post("/{name}/corrections/undo", status_code=204)
async def uncorrect(caller: Editor, name: str, asked: Undoing) -> None:
    await caller.run(
        BaseDatabase.view_uncorrect,
        name,
        asked.key,
        column=asked.columns,
        unhide=asked.unhide,
        seen=asked.seen,
    )


async def _saved(
    caller: Caller, name: str, given: Definition, based_on: int | datetime | None
) -> View:
    save = BaseDatabase.view_save
    return shown(await caller.run(save, name, given.query, based_on=based_on, **given.settings()))


async def rows_of(caller: Caller, method: str, *arguments: str, **keywords: Any) -> Response:
    text = await caller.run(views.as_json, method, *arguments, **keywords)
    return Response(text, media_type="application/json")


def shown(view: stored.View) -> View:
    return View.model_validate(view, from_attributes=True)

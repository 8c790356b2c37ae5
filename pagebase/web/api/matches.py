"""Matches of views, and the review of their uncertain pairs."""

from datetime import datetime
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from pagebase.database import BaseDatabase
from pagebase.database.matching import DEFAULT_REVIEWED
from pagebase.web.api.results import Variables
from pagebase.web.api.views import View, rows_of, shown
from pagebase.web.settings import ROWS_PER_ANSWER
from pagebase.web.tasks import views
from pagebase.web.workbench import Editor, Reader

router = APIRouter(tags=["matches"])


class NewMatch(Variables):
    """The options are those of `pagebase match`."""

    name: str
    views: list[str]
    on: list[str]
    merge: bool = False
    threshold: float | None = None


class Reviewing(Variables):
    limit: int = Field(DEFAULT_REVIEWED, ge=1, le=ROWS_PER_ANSWER)


class Deciding(Variables):
    left: str = Field(description="A row, as VIEW:KEY.")
    right: str
    decision: Literal["same", "different"] | None = Field(description="Null undoes the last one.")


class Decision(BaseModel):
    left: str
    right: str
    decision: str
    time: datetime


@router.post("/matches", status_code=201)
async def create_match(caller: Editor, new: NewMatch) -> View:
    """Saves a match of views under a name that is free, or answers 409."""
    keywords = new.model_dump(exclude={"name", "views"}) | {"variables": new.bound()}
    return shown(await caller.run(views.match, new.name, new.views, keywords))


@router.post("/views/{name}/review", response_model=list[dict[str, Any]])
async def review_match(caller: Editor, name: str, asked: Reviewing) -> Response:
    """The undecided pairs, least certain first, as `pagebase view review` gives them."""
    return await rows_of(caller, "view_review", name, limit=asked.limit, variables=asked.bound())


@router.get("/views/{name}/decisions", response_model=list[Decision])
async def list_decisions(caller: Reader, name: str) -> Response:
    """Oldest first."""
    return await rows_of(caller, "view_decisions", name)


@router.post("/views/{name}/decisions", status_code=204)
async def decide(caller: Editor, name: str, asked: Deciding) -> None:
    """Keeps two rows together or apart in every later run."""
    if asked.decision is None:
        return await caller.run(BaseDatabase.view_undecide, name, asked.left, asked.right)
    task = BaseDatabase.view_same if asked.decision == "same" else BaseDatabase.view_different
    return await caller.run(task, name, asked.left, asked.right, variables=asked.bound())

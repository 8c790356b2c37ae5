"""A view's crawl, schedule and notification, which the server runs as a job."""

import asyncio
from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from pagebase.database import loading
from pagebase.errors import NotFoundError
from pagebase.rows.items import NOT_XML
from pagebase.urls import without_credentials
from pagebase.web.addresses import web_addresses
from pagebase.web.api import Body
from pagebase.web.tasks import schedules
from pagebase.web.wording import FieldError
from pagebase.web.workbench import Caller, Editor, Reader

router = APIRouter(prefix="/views/{name}/schedule", tags=["schedules"])

_Rule = Annotated[str, Field(pattern=r"^[^\r\n]*\S[^\r\n]*$")]


class Timing(Body):
    """Give either `every` or `cron`."""

    every: str | None = Field(None, examples=["1 day"])
    cron: str | None = Field(None, examples=["0 6 * * *"])
    timezone: str | None = Field(None, description="Of `cron`. By default UTC.")


class Settings(Timing):
    """The crawl's options are those of `pagebase crawl`."""

    urls: list[str]
    collection: str = loading.DEFAULT_COLLECTION
    max_pages: int = Field(loading.DEFAULT_MAX_PAGES, ge=1, lt=2**31)
    delay: float = Field(loading.DEFAULT_DELAY, ge=0, le=3600)
    depth: int | None = Field(None, ge=0, lt=2**31)
    follow: list[_Rule] = Field([])
    keep: _Rule | None = None
    allow_host: list[Annotated[str, Field(pattern=r"^[^\s,$]+$")]] = Field([])
    new_only: bool = False
    assets: bool = True
    variables: dict[str, str] = Field({}, description="The view's.")
    run_on: str | None = Field(None, description="The collection that the view runs on, or all.")
    notify_on: list[Literal["change", "failure"]] = Field(["change", "failure"], min_length=1)


class Saving(Settings):
    notify: str | None = Field(
        None, description="An Apprise URL, which is never given back. Null keeps it; '' drops it."
    )


class Starting(Body):
    accept: list[str] = Field([], description="Problems to take as intended, from `notes`.")


class Schedule(BaseModel):
    timing: Timing
    next_run: datetime
    last_run: datetime | None
    status: str | None = Field(description="running, stopped, good, accepted or failed.")
    pages: int = Field(description="How many a running crawl has tried.")
    notifies: str | None = Field(description="The service that is notified.")
    settings: Settings | None = Field(description="Only for editors: a URL may hold a key.")
    notes: list[str] = Field(description="What went wrong in the last run. Only for editors.")


@router.get("")
async def get_schedule(caller: Reader, name: str) -> Schedule | None:
    return await _shown(caller, name)


@router.put("")
async def save_schedule(caller: Editor, name: str, given: Saving) -> Schedule | None:
    """It runs with the rights of whoever saved it last. A new interval starts at once."""
    settings = given.model_dump(exclude={"notify"}) | {"urls": web_addresses(given.urls)}
    for url in settings["urls"]:
        if url != without_credentials(url) or "${" in url:
            raise FieldError("urls", "a schedule's address cannot hold a password or ${NAME}")
    for field in ("urls", "follow", "keep", "allow_host", "run_on", "variables"):
        texts = [*given.variables.values()] if field == "variables" else settings[field]
        if NOT_XML.search("".join(texts or "")):
            raise FieldError(field, "a schedule cannot hold a control character")
    await caller.run(schedules.save, name, settings, given.notify, caller.user.name)
    return await _shown(caller, name)


@router.delete("", status_code=204)
async def remove_schedule(caller: Editor, name: str) -> None:
    await asyncio.to_thread(caller.workbench.database.schedules().remove, name)
    await caller.workbench.scheduler.stop(name)


@router.post("/run", status_code=202)
async def start_scheduled_run(caller: Editor, name: str, asked: Starting | None = None) -> None:
    """Crawls and runs now, unless it is doing so already."""
    if await _shown(caller, name) is None:
        raise NotFoundError(f"the view {name!r} has no schedule")
    caller.workbench.scheduler.run_now(name, asked.accept if asked else [])


@router.delete("/run", status_code=204)
async def stop_scheduled_run(caller: Editor, name: str) -> None:
    """The pages that it has stored stay."""
    await caller.workbench.scheduler.stop(name)


@router.get("/job", response_class=Response)
async def download_job(caller: Editor, name: str) -> Response:
    """A file for `pagebase run`, without the address to notify."""
    text = await caller.run(schedules.job_file, name)
    headers = {"Content-Disposition": 'attachment; filename="job.xml"'}
    return Response(text, media_type="application/octet-stream", headers=headers)


async def _shown(caller: Caller, name: str) -> Schedule | None:
    scheduler = caller.workbench.scheduler
    # A run may begin or end while the database is read.
    running = scheduler.running.get(name)
    found = await asyncio.to_thread(caller.workbench.database.schedules().show, name)
    if found is None:
        return None
    running = running or scheduler.running.get(name)
    settings, is_editor = asdict(found.settings), caller.user.role == "editor"
    return Schedule(
        timing=Timing(**{field: settings[field] for field in Timing.model_fields}),
        next_run=found.due,
        last_run=found.started,
        status="running" if running else found.status or ("stopped" if found.started else None),
        pages=running.pages if running else 0,
        notifies=found.notifies,
        settings=Settings(**settings) if is_editor else None,
        notes=found.notes if is_editor and not running else [],
    )

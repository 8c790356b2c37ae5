"""Adding, uploading and loading."""

import asyncio
import re
import shutil
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter
from pydantic import Field, StringConstraints
from starlette.datastructures import UploadFile

from pagebase.database import loading
from pagebase.errors import InputError, UsageError
from pagebase.urls import without_credentials
from pagebase.web.api import Body
from pagebase.web.loads import Load
from pagebase.web.settings import UPLOAD_FILES
from pagebase.web.tasks import loads
from pagebase.web.workbench import Caller, Editor, Reader

router = APIRouter(prefix="/loads", tags=["loads"])

_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_UPLOAD_FORM = {"schema": {"type": "object", "properties": {"files": _FILES}}}


class Addresses(Body):
    urls: list[Annotated[str, StringConstraints(strip_whitespace=True)]] = Field(
        min_length=1, description="http or https."
    )
    collection: str = loading.DEFAULT_COLLECTION


class Crawl(Addresses):
    """The options are those of `pagebase crawl`."""

    follow: tuple[str, ...] = ()
    keep: str | None = None
    depth: int | None = None
    max_pages: int = loading.DEFAULT_MAX_PAGES
    delay: float = loading.DEFAULT_DELAY
    allow_host: tuple[str, ...] = ()
    drop_param: tuple[str, ...] = ()
    new_only: bool = False
    accept: bool = False


@router.post("/add", status_code=202)
async def add(caller: Editor, asked: Addresses) -> Load:
    """Starts fetching these pages."""
    loads.require_web_addresses(asked.urls)
    return _start(caller, "add", asked, loads.add, asked.collection)


@router.post("/crawl", status_code=202)
async def crawl(caller: Editor, asked: Crawl) -> Load:
    """Starts a crawl. The same request again resumes one that was stopped."""
    loads.require_web_addresses(asked.urls)
    return _start(caller, "crawl", asked, loads.crawl, asked.model_dump(exclude={"urls"}))


# The form is read here, because the framework would read it before asking who sent it.
@router.post(
    "/upload",
    status_code=202,
    openapi_extra={"requestBody": {"content": {"multipart/form-data": _UPLOAD_FORM}}},
)
async def upload(
    caller: Editor, collection: str = loading.DEFAULT_COLLECTION, base_url: str | None = None
) -> Load:
    """Starts loading pages and archives. A file's URL is `base_url` and its name."""
    # With the collection in it, two sites' index.html do not share a URL, which is a likely key.
    base_url = base_url or f"upload://files/{quote(collection, safe='')}/"
    folder = caller.workbench.scratch_path()

    async def work(load: Load) -> loads.Report:
        try:
            return await caller.load(
                loads.add_uploads, folder, collection, base_url, progress=load.advance
            )
        finally:
            shutil.rmtree(folder)

    try:
        async with caller.request.form(max_files=UPLOAD_FILES, max_fields=0) as form:
            files = [it for it in form.getlist("files") if isinstance(it, UploadFile)]
            names = await asyncio.to_thread(_save, files, folder)
        source = _summary(names)
        return caller.workbench.loads.start("upload", source, collection, caller.user.name, work)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


@router.get("")
async def list_loads(caller: Reader) -> list[Load]:
    """Those that are running and the last that ended, the latest first."""
    return [_as_seen_by(caller, load) for load in caller.workbench.loads.listed()]


@router.get("/{id}")
async def get_load(caller: Reader, id: int) -> Load:
    return _as_seen_by(caller, caller.workbench.loads.get(id))


@router.delete("/{id}")
async def stop_load(caller: Editor, id: int) -> Load:
    """Stops it. The pages that it has stored stay."""
    return await caller.workbench.loads.stop(id)


def _as_seen_by(caller: Caller, load: Load) -> Load:
    return load if caller.user.role == "editor" else load.without_details()


def _start(caller: Caller, kind: str, asked: Addresses, task: Any, argument: object) -> Load:
    # Readers see this too, and a URL's query may hold a key.
    source = _summary([without_credentials(url).partition("?")[0] for url in asked.urls])
    return caller.workbench.loads.start(
        kind,
        source,
        asked.collection,
        caller.user.name,
        lambda load: caller.load(task, asked.urls, argument, progress=load.advance),
    )


def _summary(names: list[str]) -> str:
    return f"{names[0]} and {len(names) - 1:,} more" if names[1:] else names[0]


def _save(files: list[UploadFile], folder: Path) -> list[str]:
    if not files:
        raise UsageError("send one file or more, as multipart/form-data under the name `files`")
    folder.mkdir()
    # A name is only a name: whatever folders come before it are dropped.
    names = [re.split(r"[/\\:]", file.filename or "")[-1] for file in files]
    for file, name in zip(files, names, strict=True):
        if name in ("", ".", "..") or "\0" in name:
            raise UsageError(f"{file.filename!r} cannot name a file")
        try:
            with (folder / name).open("xb") as target:
                shutil.copyfileobj(file.file, target)
        except FileExistsError:
            raise UsageError(
                f"two files are named {name}; upload a zip, which keeps their folders"
            ) from None
        except OSError as error:
            raise InputError(f"cannot take in {name}: {error.strerror}") from None
    return names

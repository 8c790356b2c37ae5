"""Adding, uploading and loading."""

import asyncio
import re
import shutil
from functools import partial
from pathlib import Path

from fastapi import APIRouter
from pydantic import Field
from starlette.datastructures import UploadFile

from pagebase.database import loading
from pagebase.errors import InputError, UsageError
from pagebase.urls import without_credentials
from pagebase.web.addresses import base_address, web_addresses
from pagebase.web.api import Body
from pagebase.web.loads import Load, Work
from pagebase.web.settings import UPLOAD_FILES
from pagebase.web.tasks import loads, pages
from pagebase.web.wording import FieldError, first_and_more
from pagebase.web.workbench import Caller, Editor, Reader

router = APIRouter(prefix="/loads", tags=["loads"])

_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_UPLOAD_FORM = {"schema": {"type": "object", "properties": {"files": _FILES}}}


class Addresses(Body):
    urls: list[str] = Field(description="http or https, which may be left out.")
    collection: str = loading.DEFAULT_COLLECTION
    encoding: str | None = None
    timeout: float = loading.DEFAULT_DOWNLOAD_TIMEOUT
    assets: bool = Field(True, description="Also keep style sheets, pictures and fonts.")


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


class StoredPage(Body):
    version: int = Field(ge=1, lt=2**53)


@router.post("/add", status_code=202)
async def add(caller: Editor, asked: Addresses) -> Load:
    """Starts fetching these pages."""
    urls = web_addresses(asked.urls)
    work = Work(partial(caller.load, loads.add, (urls, asked.model_dump(exclude={"urls"}))), asked)
    return await _start(caller, "add", urls, asked.collection, work)


@router.post("/crawl", status_code=202)
async def crawl(caller: Editor, asked: Crawl) -> Load:
    """Starts a crawl. The same request again resumes one that was stopped."""
    urls, stop_file = web_addresses(asked.urls), caller.workbench.scratch_path()
    run = partial(caller.load, loads.crawl, (urls, asked.model_dump(exclude={"urls"}), stop_file))
    work = Work(run, asked, stop_file, partial(stop_file.unlink, missing_ok=True))
    return await _start(caller, "crawl", urls, asked.collection, work)


@router.post("/assets", status_code=202)
async def fetch_assets(caller: Editor, asked: StoredPage) -> Load:
    """Starts fetching the style sheets, pictures and fonts of a stored page."""
    page = await caller.run(pages.describe, asked.version)
    work = Work(partial(caller.load, loads.fetch_assets, (page.version, page.collection)), asked)
    return await _start(caller, "assets", [page.url], page.collection, work)


# The form is read here, because the framework would read it before asking who sent it.
@router.post(
    "/upload",
    status_code=202,
    openapi_extra={"requestBody": {"content": {"multipart/form-data": _UPLOAD_FORM}}},
)
async def upload(
    caller: Editor,
    collection: str = loading.DEFAULT_COLLECTION,
    base_url: str | None = None,
    encoding: str | None = None,
    assets: bool = False,
    hold: bool = False,
) -> Load:
    """Starts loading pages and archives. A file's URL is `base_url` and its name.

    With `hold`, nothing is stored unless the load is started within a minute. With
    `assets`, style sheets, pictures and other files are kept too.
    """
    base_url = base_address(base_url) if base_url else None
    folder = caller.workbench.scratch_path()
    run = partial(caller.load, loads.add_uploads, (folder, collection, base_url, encoding, assets))
    work = Work(run, folder, clean_up=partial(shutil.rmtree, folder, ignore_errors=True))
    try:
        async with caller.request.form(max_files=UPLOAD_FILES, max_fields=0) as form:
            files = [it for it in form.getlist("files") if isinstance(it, UploadFile)]
            names = await asyncio.to_thread(_save, files, folder)
    except BaseException:
        work.clean_up()
        raise
    load = caller.workbench.loads.hold(
        "upload", first_and_more(names), collection, caller.user.name, work
    )
    return load if hold else await caller.workbench.loads.start(load.id)


@router.post("/{id}/start", status_code=202)
async def start_load(caller: Editor, id: int) -> Load:
    """Starts an upload that is held."""
    return await caller.workbench.loads.start(id)


@router.post("/{id}/resume", status_code=202)
async def resume_crawl(caller: Editor, id: int) -> Load:
    """Starts this crawl again, as a new load. One that was stopped goes on from there."""
    asked = caller.workbench.loads.request_of(id)
    if not isinstance(asked, Crawl):
        raise UsageError("only a crawl can be resumed")
    return await crawl(caller, asked)


@router.get("")
async def list_loads(caller: Reader) -> list[Load]:
    """Those that are running and the last that ended, the latest first."""
    return [_as_seen_by(caller, load) for load in caller.workbench.loads.listed()]


@router.get("/{id}")
async def get_load(caller: Reader, id: int) -> Load:
    return _as_seen_by(caller, caller.workbench.loads.get(id))


@router.delete("/{id}")
async def stop_load(caller: Editor, id: int) -> Load:
    """Stops it. The pages that it has stored stay, and an add or a crawl reports them."""
    return await caller.workbench.loads.stop(id)


def _as_seen_by(caller: Caller, load: Load) -> Load:
    return load if caller.user.role == "editor" else load.without_details()


async def _start(caller: Caller, kind: str, urls: list[str], collection: str, work: Work) -> Load:
    # Readers see this too, and a URL's query may hold a key.
    source = first_and_more([without_credentials(url).partition("?")[0] for url in urls])
    load = caller.workbench.loads.hold(kind, source, collection, caller.user.name, work)
    return await caller.workbench.loads.start(load.id)


def _save(files: list[UploadFile], folder: Path) -> list[str]:
    if not files:
        raise FieldError(
            "files", "send one file or more, as multipart/form-data under the name `files`"
        )
    folder.mkdir()
    # A name is only a name: whatever folders come before it are dropped.
    names = [re.split(r"[/\\]", file.filename or "")[-1] for file in files]
    for file, name in zip(files, names, strict=True):
        if name in ("", ".", "..") or "\0" in name:
            raise FieldError("files", f"{file.filename!r} cannot name a file")
        try:
            with (folder / name).open("xb") as target:
                shutil.copyfileobj(file.file, target)
        except FileExistsError:
            raise FieldError(
                "files", f"two files are named {name}; upload a zip, which keeps their folders"
            ) from None
        except OSError as error:
            raise InputError(f"cannot take in {name}: {error.strerror}") from None
    return names

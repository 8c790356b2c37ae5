"""Collections, pages and their versions."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, Field

from pagebase.database.browsing import Listing, Names, PageDetails
from pagebase.database.page_changes import Change
from pagebase.store.info import CollectionInfo
from pagebase.web.api import Limit, Offset
from pagebase.web.tasks import pages
from pagebase.web.workbench import Reader

router = APIRouter(tags=["pages"])

Version = Annotated[int, Path(ge=1, lt=2**53, description="A version's number names its page too.")]


class ElementNode(BaseModel):
    parent: int | None = Field(description="An index into the list of nodes.")
    name: str
    position: int = Field(description="Among the siblings of its name, from 1.")
    attributes: dict[str, str]


class TextNode(BaseModel):
    parent: int
    text: str


@router.get("/collections")
def list_collections(caller: Reader) -> list[CollectionInfo]:
    return list(caller.workbench.database.info().collections)


@router.get("/names")
async def list_names(caller: Reader, collection: str | None = None) -> Names:
    """The names that a query may want, for completion."""
    return await caller.run(pages.names, collection)


@router.get("/pages")
async def list_pages(
    caller: Reader,
    search: str = "",
    collection: str | None = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Listing:
    """The current pages that hold each word of `search` in their URL or text, in any case."""
    return await caller.run(pages.search, search, collection, offset, limit)


@router.get("/pages/{version}")
async def get_page(caller: Reader, version: Version) -> PageDetails:
    """A page's URL and its history."""
    return await caller.run(pages.describe, version)


@router.get("/pages/{version}/nodes", response_model=list[ElementNode | TextNode])
async def get_nodes(caller: Reader, version: Version) -> Response:
    """The elements and texts in document order. A stored page is never served as HTML."""
    return Response(await caller.run(pages.nodes, version), media_type="application/json")


@router.get("/pages/{version}/changes")
async def get_changes(caller: Reader, version: Version) -> list[Change]:
    """How the text, the title and the links differ from those of the version before."""
    return await caller.run(pages.changes, version)


@router.get("/pages/{version}/original", response_class=Response)
async def download_original(caller: Reader, version: Version) -> Response:
    """The bytes as they came."""
    return Response(
        await caller.run(pages.original, version),
        media_type="application/octet-stream",
        headers={"Content-Disposition": f'attachment; filename="page-{version}.txt"'},
    )

"""A stored page's style sheets, pictures and fonts."""

import asyncio
import re
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from pagebase.database.page_looks import Look
from pagebase.errors import NotFoundError
from pagebase.web.access import asset_key
from pagebase.web.api.pages import Version
from pagebase.web.guards import ASSETS
from pagebase.web.tasks import looks
from pagebase.web.workbench import Caller, Reader, Served, Token

router = APIRouter(tags=["pages"])

# A stored type is a stranger's text, of which only a plain name goes into a header.
_ASSET_TYPE = re.compile(
    r"(text/css|(?:image/|font/|application/[\w.-]*font)[\w.+-]*)", re.I | re.A
)


@router.get("/pages/{version}/look")
async def get_look(caller: Reader, token: Token, version: Version) -> Look:
    """Where its stored assets belong, and how many it lacks."""
    return await caller.run(looks.look, version, f"{ASSETS}{asset_key(token)}/{version}")


async def _key_holder(workbench: Served, request: Request, key: str) -> Caller:
    return Caller(workbench, request, workbench.gate.identify_by_asset_key(key))


@router.get("/assets/{key}/{version}", response_class=Response)
async def get_asset(
    caller: Annotated[Caller, Depends(_key_holder)], version: Version, url: str
) -> Response:
    """An asset as it was with that version of a page, at an address from its `look`.

    A browser sends no token for a picture. The key opens assets only, and ends with the token.
    """
    async with caller.workbench.turns[caller.user.name]:
        asset = await asyncio.to_thread(caller.workbench.database.asset, url, version)
    media_type = asset and _ASSET_TYPE.match(asset.content_type)
    if not (asset and media_type):
        raise NotFoundError("no such style sheet, picture or font is stored with that page")
    plain = media_type[1].lower()
    if plain == "text/css":
        asset = await caller.run(looks.style_sheet, url, version) or asset
    return Response(asset.content, media_type=plain, headers={"Content-Disposition": "attachment"})

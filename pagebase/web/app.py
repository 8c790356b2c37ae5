"""The application: the routes, the screens' files, and the guards around both."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from pagebase.errors import PagebaseError
from pagebase.web import failures
from pagebase.web.api import (
    loads,
    looks,
    marking,
    matches,
    pages,
    results,
    schedules,
    session,
    views,
)
from pagebase.web.guards import Guards, Hosts
from pagebase.web.workbench import Workbench

_STATIC = Path(__file__).with_name("static")


def make_app(workbench: Workbench, hosts: Hosts) -> ASGIApp:
    # The framework's documentation pages would load their scripts from the network.
    app = FastAPI(
        title="pagebase",
        version=version("pagebase"),
        description="Run queries and views on a database of web pages.",
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.workbench = workbench
    for part in (session, pages, loads, looks, results, marking, views, matches, schedules):
        app.include_router(
            part.router,
            prefix="/api",
            responses={"default": {"model": failures.Failure, "description": "A failure"}},
        )
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        return FileResponse(_STATIC / "index.html")

    @app.exception_handler(PagebaseError)
    async def on_failure(_: Request, error: PagebaseError) -> Response:
        return failures.failure(error, workbench.database.path)

    @app.exception_handler(HTTPException)
    async def on_refusal(_: Request, error: HTTPException) -> Response:
        return failures.refusal(error)

    @app.exception_handler(RequestValidationError)
    async def on_malformed(_: Request, error: RequestValidationError) -> Response:
        return failures.malformed(error)

    @app.exception_handler(ClientDisconnect)
    async def on_hang_up(_: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=400)

    return Guards(app, hosts)

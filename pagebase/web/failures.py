"""The one place where an error becomes a status and a JSON body."""

from pathlib import Path

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from pagebase.errors import NotFoundError, PagebaseError, QueryError, QueryTimeoutError, StoreError

# Not 408, which makes browsers send the request again.
_STATUS = {NotFoundError: 404, QueryTimeoutError: 504, StoreError: 500}


class Failure(BaseModel):
    error: str = Field(description="The cause and, where there is one, the remedy.")
    code: str | None = Field(
        default=None, description="A query's W3C error code, such as XPST0003."
    )
    line: int | None = Field(default=None, description="The place in the query, from 1.")
    column: int | None = None
    line_text: str | None = None
    page: str | None = Field(
        default=None, description="The URL of the page on which the query failed."
    )


def failure(error: PagebaseError, database: Path) -> JSONResponse:
    message = error.message if isinstance(error, QueryError) else str(error)
    body = Failure(error=message.replace(str(database), database.name))
    if isinstance(error, QueryError):
        body.code, body.page = error.code, error.page
        if place := error.position:
            body.line, body.column, body.line_text = place.line, place.column, place.line_text
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 400)
    return JSONResponse(body.model_dump(exclude_none=True), status)


def refusal(error: HTTPException) -> JSONResponse:
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


def malformed(error: RequestValidationError) -> JSONResponse:
    """Quotes no value, since one may be a password."""
    if any(isinstance(it.get("input"), bytes) for it in error.errors()):
        return JSONResponse({"error": "send JSON, with `Content-Type: application/json`"}, 422)
    faults = (f"{'.'.join(map(str, it['loc']))}: {it['msg']}" for it in error.errors()[:5])
    return JSONResponse({"error": "; ".join(faults).encode(errors="replace").decode()}, 422)

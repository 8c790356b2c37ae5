"""The one place where an error becomes a status and a JSON body."""

from pathlib import Path

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from pagebase.errors import (
    ConflictError,
    NotFoundError,
    PagebaseError,
    QueryError,
    QueryTimeoutError,
    StoreError,
)
from pagebase.web.wording import field_at_fault, with_labels

# Not 408, which makes browsers send the request again.
_STATUS = {NotFoundError: 404, ConflictError: 409, QueryTimeoutError: 504, StoreError: 500}


class Failure(BaseModel):
    error: str = Field(description="The cause and, where there is one, the remedy.")
    field: str | None = Field(default=None, description="The request's field that is at fault.")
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
    message = with_labels(message.replace(str(database), database.name))
    body = Failure(error=message, field=field_at_fault(error))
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
    # A place starts with "body" or "query", which only a fault of the whole needs.
    faults = [(it["loc"][1:] or it["loc"], it["msg"]) for it in error.errors()[:5]]
    text = "; ".join(f"{'.'.join(map(str, place))}: {message}" for place, message in faults)
    body = {"error": text, "field": str(faults[0][0][0])}
    return JSONResponse(
        {key: it.encode(errors="replace").decode() for key, it in body.items()}, 422
    )

"""The routes, one module for each screen's share. Their docstrings are the OpenAPI text."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict, model_validator

from pagebase.web.settings import REQUEST_DEPTH, ROWS_PER_ANSWER

Offset = Annotated[int, Query(ge=0, lt=2**53)]
Limit = Annotated[int, Query(ge=1, le=ROWS_PER_ANSWER)]


class Body(BaseModel):
    """A mistyped or unsupported field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _check(cls, given: object) -> object:
        _require_plain(given, REQUEST_DEPTH)
        return given


def _require_plain(value: object, depth: int) -> None:
    if depth < 0:
        raise ValueError(f"it nests more than {REQUEST_DEPTH} deep")
    if isinstance(value, str):
        value.encode()  # JSON can spell half a character, which nothing could store or send back.
    elif isinstance(value, dict | list):
        for member in [*value, *value.values()] if isinstance(value, dict) else value:
            _require_plain(member, depth - 1)

"""The routes, one module for each screen's share. Their docstrings are the OpenAPI text."""

import json
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict, model_validator

from pagebase.web.settings import ROWS_PER_ANSWER

Offset = Annotated[int, Query(ge=0, lt=2**53)]
Limit = Annotated[int, Query(ge=1, le=ROWS_PER_ANSWER)]


class Body(BaseModel):
    """A mistyped or unsupported field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _refuse_half_characters(cls, given: object) -> object:
        """JSON can spell a lone surrogate, which nothing below could store or send back."""
        json.dumps(given, ensure_ascii=False, default=repr).encode()
        return given

"""What all tools share. A call is an object, which is checked here and answered in a worker."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Annotated, Any, ClassVar, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from pagebase.database import BaseDatabase
from pagebase.mcp.answers import Text, blocks_of

Answer: TypeAlias = Mapping[str, Any] | Text
Progress: TypeAlias = Callable[[int, int | None], None]


def _unwrapped(value: object) -> object:
    """Some clients send a list or an object as a string of JSON."""
    with suppress(ValueError, RecursionError):
        if isinstance(value, str) and value.startswith(("[", "{")):
            return json.loads(value)
    return value


def _listed(value: object) -> object:
    value = _unwrapped(value)
    return [value] if isinstance(value, str | dict) else value


FROM_JSON = BeforeValidator(_unwrapped)
ONE_OR_MANY = BeforeValidator(_listed)

Collection = Annotated[str | None, Field(description="Only this collection. By default, all.")]
AsOf = Annotated[
    str | None, Field(description="See the pages as they were at this ISO date or time.")
]
Offset = Annotated[int, Field(ge=0, lt=2**31, description="The first row to give, from 0.")]
Limit = Annotated[
    int, Field(ge=1, description="The most rows to give. Fewer come if they do not fit.")
]
Variables = Annotated[
    dict[str, Any], FROM_JSON, Field(description='Values for $names, as in {"word": "tea"}.')
]


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid")

    gives_page_text: ClassVar[bool] = True
    is_load: ClassVar[bool] = False
    """It fetches pages, and has no time limit."""

    @classmethod
    def argument_names(cls) -> list[str]:
        """With `start` last, although it is inherited."""
        names = (field.alias or name for name, field in cls.model_fields.items())
        return sorted(names, key="start".__eq__)

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        raise NotImplementedError


class ReadingTool(Tool):
    """It changes nothing, so it can be called again for the rest of its answer."""

    start: int = Field(
        0, ge=0, description="To go on with a long answer, the `start` that its `next` gave."
    )


def blocks_for(database: BaseDatabase, call: Tool, progress: Progress) -> list[str]:
    start = call.start if isinstance(call, ReadingTool) else 0
    return blocks_of(call.answer(database, progress), start)

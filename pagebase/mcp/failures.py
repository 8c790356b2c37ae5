"""Errors as an assistant gets them: as data, within the size of an answer."""

import json
from typing import Any

from pydantic import ValidationError

from pagebase.error_data import error_data
from pagebase.errors import PagebaseError, UsageError
from pagebase.mcp.answers import MOST_BYTES, shortened
from pagebase.mcp.tools.base import Tool

_MOST_FAULTS = 5
_AROUND_THE_COLUMN = 200
_NEVER_ALLOWED = "files, the network and the environment are closed to queries here"


def failure_data(error: PagebaseError) -> tuple[dict[str, Any], str]:
    """The data, and its JSON."""
    data: dict[str, Any] = {key: it for key, it in error_data(error).items() if it}
    if "--allow-external" in data.get("error", ""):
        data["hint"] = _NEVER_ALLOWED
    if len(line := data.get("line_text", "")) > 2 * _AROUND_THE_COLUMN:
        start = max(0, data["column"] - _AROUND_THE_COLUMN)
        data["line_text"] = "…" * bool(start) + line[start : data["column"] + _AROUND_THE_COLUMN]
    data = shortened(data, MOST_BYTES // 4)
    return data, json.dumps(data, ensure_ascii=False)


def misfit(error: ValidationError, tool: type[Tool]) -> UsageError:
    """For arguments that do not fit the tool."""
    faults = (
        f"{'.'.join(map(str, it['loc']))}: {it['msg']}" for it in error.errors()[:_MOST_FAULTS]
    )
    names = ", ".join(tool.argument_names())
    return UsageError(f"{'. '.join(faults)}; use the arguments {names}")

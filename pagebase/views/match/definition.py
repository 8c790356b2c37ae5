"""The text of a match, which is TOML.

match = ["north", "south"]
on = ["name=title", "brand"]
merge = true
"""

import json
import re
from dataclasses import dataclass

from pagebase.errors import UsageError

_SETTINGS = ("match", "on", "merge", "threshold")
_START = re.compile(r"\s*(?:#.*\n\s*)*+(?:match|on)\s*=\s*\[")


@dataclass(frozen=True)
class Definition:
    """Each of `on` is a column's names, with `=` between them."""

    views: tuple[str, ...]
    on: tuple[str, ...]
    merge: bool = False
    threshold: float | None = None

    def __post_init__(self) -> None:
        if not self.views or not all(isinstance(name, str) and name for name in self.views):
            raise UsageError("name the views to match, one or more")
        if twice := [name for name in self.views if self.views.count(name) > 1]:
            raise UsageError(
                f"{twice[0]!r} is given twice; to find a view's duplicates, give it once"
            )
        if not self.on:
            raise UsageError("say which columns to compare, as in --on name")
        for column in self.on:
            if not isinstance(column, str) or not all(map(str.strip, column.split("="))):
                raise UsageError(f"--on takes a column, or NAME=OTHER_NAME, not {column!r}")
        if not isinstance(self.merge, bool):
            raise UsageError(f"merge is true or false, not {self.merge!r}")
        limit = self.threshold
        if limit is not None and not (isinstance(limit, int | float) and 0 < limit <= 1):
            raise UsageError(f"the threshold is a number above 0 and at most 1, not {limit!r}")

    @property
    def text(self) -> str:
        values = self.views, self.on, self.merge or None, self.threshold
        return "".join(
            f"{name} = {json.dumps(value, ensure_ascii=False)}\n"
            for name, value in zip(_SETTINGS, values, strict=True)
            if value is not None
        )


def is_definition(text: str) -> bool:
    return bool(_START.match(text))


def parse_definition(text: str) -> Definition:
    import tomllib

    try:
        given = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"the match is not valid TOML: {error}") from None
    if unknown := [name for name in given if name not in _SETTINGS]:
        raise UsageError(f"a match has no setting {unknown[0]!r}; it has {', '.join(_SETTINGS)}")
    lists = (given.pop(name, []) for name in ("match", "on"))
    views, on = (tuple(it) if isinstance(it, list) else (it,) for it in lists)
    return Definition(views, on, **given)

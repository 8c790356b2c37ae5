"""What a caller asks of the engines."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from pagebase.deadline import Deadline
from pagebase.errors import UsageError

if TYPE_CHECKING:
    from pagebase.query.language.syntax.source import Source
    from pagebase.rows.spool import Items
    from pagebase.store.snapshot import Snapshot

ENGINES = ("auto", "columns", "saxon", "basex")

ArticleReader: TypeAlias = Callable[[str | None, "Snapshot", Deadline, bool], "Items"]
ThingReader: TypeAlias = Callable[[str, str | None, "Snapshot", Deadline], "Items"]
"""Gives the rows of `extract`, for a vocabulary and a collection."""
ViewReader: TypeAlias = Callable[[str, "Snapshot", "Request"], "Source | Items"]
"""Gives a view's XQuery, which then runs as part of the query that reads it, or else its rows."""


@dataclass(frozen=True)
class Request:
    """`within` names the views that are being read, outermost first. `is_read` says that
    another query reads this one, whose variables these are.

    `read_view` stands in for the database's own, for a caller that watches which views are read.
    `modules` are those saved with a view, which stand in for the files.
    `checks_names` refuses a variable that neither the query nor a view that it reads has a use for.
    `progress` is told how many pages have been indexed for `pb:search`, and of how many.
    """

    text: str
    file: Path | None = None
    variables: Mapping[str, object] = field(default_factory=dict)
    engine: str = "auto"
    cluster: str | None = None
    deadline: Deadline = field(default_factory=Deadline)
    allow_external: bool = False
    stream: bool = False
    within: tuple[str, ...] = ()
    is_read: bool = False
    read_view: ViewReader | None = None
    modules: Mapping[str, str] | None = None
    checks_names: bool = False
    progress: Callable[[int, int | None], None] | None = None

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise UsageError(f"there is no engine {self.engine!r}; choose {', '.join(ENGINES)}")
        if self.cluster and self.engine in ("saxon", "basex"):
            raise UsageError(f"--engine {self.engine} runs in one place; leave it or --cluster out")

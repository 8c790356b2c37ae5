"""A job, as its file describes it. Each part keeps its line there, for messages."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pagebase.errors import PagebaseError, QueryError, UsageError
from pagebase.jobs.notify.recipients import Recipient
from pagebase.jobs.schedule import Schedule
from pagebase.learn.vocabularies import Vocabulary
from pagebase.views.match.definition import Definition


@dataclass(frozen=True)
class Expression:
    """XPath from the file, spelled as XQuery."""

    text: str
    line: int


@dataclass(frozen=True)
class Field:
    name: str
    path: Expression
    type: str
    format: str | None
    is_repeated: bool
    description: str


@dataclass(frozen=True)
class CrawlStep:
    """`starts` and `options` are for `Database.crawl`, and may hold secrets."""

    name: str
    line: int
    collection: str
    starts: tuple[str, ...] = field(repr=False)
    options: dict[str, Any] = field(repr=False)
    follow: tuple[Expression, ...]
    download: tuple[Expression, ...]
    keep: Expression | None
    record: Expression | None
    fields: tuple[Field, ...]
    gives_articles: bool
    as_markdown: bool
    vocabulary: Vocabulary | None

    @property
    def follows_links(self) -> bool:
        """With no rule at all, a job takes its start pages, and not the whole site."""
        return bool(self.follow or self.keep or "depth" in self.options)


@dataclass(frozen=True)
class Export:
    line: int
    target: str | Path = field(repr=False)
    options: dict[str, Any]


@dataclass(frozen=True)
class Job:
    """`view_file` holds the job's query, unless the sources' fields make it.

    With a `match`, each source is a view of its own, and the job's view matches those.
    """

    file: Path
    name: str
    line: int
    database: Path
    description: str
    sources: tuple[CrawlStep, ...]
    view_file: Path | None
    match: Definition | None
    key: tuple[str, ...]
    checks: tuple[Expression, ...]
    exports: tuple[Export, ...]
    recipients: tuple[Recipient, ...]
    schedule: Schedule | None


def error_at(file: Path, line: int, message: str) -> UsageError:
    return UsageError(f"{file}, line {line}: {message}")


@contextmanager
def blaming_line(file: Path, line: int) -> Iterator[None]:
    try:
        yield
    except PagebaseError as error:
        message = error.message if isinstance(error, QueryError) else str(error)
        raise error_at(file, line, message) from None

"""A job, as its file describes it. Each part keeps its line there, for messages."""

from collections.abc import Iterator, Mapping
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

    @staticmethod
    def of_xpath(text: str, line: int) -> "Expression":
        # In XQuery alone, & begins a reference.
        return Expression(text.strip().replace("&", "&amp;"), line)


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
    keep: Expression | None
    download: tuple[Expression, ...] = ()
    record: Expression | None = None
    fields: tuple[Field, ...] = ()
    gives_articles: bool = False
    as_markdown: bool = False
    vocabulary: Vocabulary | None = None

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
    """`views` has the file or the text of each view to save: none for a job on a view that is saved
    already, and None if the sources' fields make the view. The view with the job's name runs, with
    `variables` and on `collection`.

    With a `match`, each source is a view of its own, and the job's view matches those.
    """

    file: Path
    name: str
    line: int
    database: Path
    sources: tuple[CrawlStep, ...]
    views: Mapping[str, Path | str] | None
    variables: Mapping[str, str]
    collection: str | None
    recipients: tuple[Recipient, ...]
    description: str = ""
    match: Definition | None = None
    key: tuple[str, ...] = ()
    checks: tuple[Expression, ...] = ()
    exports: tuple[Export, ...] = ()
    schedule: Schedule | None = None


def error_at(file: Path, line: int, message: str) -> UsageError:
    """A job that is not from a file has line 0."""
    return UsageError(f"{file}, line {line}: {message}" if line else message)


@contextmanager
def blaming_line(file: Path, line: int) -> Iterator[None]:
    try:
        yield
    except PagebaseError as error:
        message = error.message if isinstance(error, QueryError) else str(error)
        raise error_at(file, line, message) from None

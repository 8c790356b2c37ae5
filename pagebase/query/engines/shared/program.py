"""A query as the one text that Saxon or BaseX runs."""

from dataclasses import dataclass
from pathlib import Path

from pagebase.query.engines.shared.host import PAGES
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import FunctionUse
from pagebase.query.language.syntax.source import Span

# What static-base-uri() gives when the query may not know where it is.
CLOSED_BASE_URI = "pagebase:/query"


@dataclass(frozen=True)
class Program:
    """`spans[i]` is the source of line i + 1. `references` are the query's uses of functions."""

    text: str
    base_uri: str
    spans: list[Span | None]
    references: list[FunctionUse]

    @property
    def page_references(self) -> list[FunctionUse]:
        """The uses of the functions that read the database."""
        return [each for each in self.references if each.name.uri == PAGES]


def base_uri_of(module: tree.Module, allow_external: bool) -> str:
    if not allow_external:
        return CLOSED_BASE_URI
    file = module.span.source.file if module.span else None
    return file.resolve().as_uri() if file else Path.cwd().as_uri().removesuffix("/") + "/"

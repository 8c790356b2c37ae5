"""Query text, and places in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pagebase.errors import Position


@dataclass(frozen=True, eq=False)
class Source:
    """The text of one module, with line ends normalised, and its file if it has one.

    A view's text comes with the `modules` that it imports, by name.
    """

    text: str
    file: Path | None = None
    modules: Mapping[str, str] | None = None


@dataclass(frozen=True, slots=True)
class Span:
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def position(self) -> Position:
        text, file = self.source.text, self.source.file
        line_start = text.rfind("\n", 0, self.start) + 1
        return Position(
            file=str(file) if file else None,
            line=text.count("\n", 0, self.start) + 1,
            column=self.start - line_start + 1,
            line_text=text[line_start:].partition("\n")[0],
        )


def source_of(text: str, file: Path | None) -> Source:
    return Source(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), file)

"""What `describe` gives, and how it reads as text, as rows and in a notebook."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from pagebase.rows.items import Item
from pagebase.rows.result import Result

OUTLINED_KINDS = 10
_MOST_VALUES_SHOWN = 12
_MOST_COLUMNS_SHOWN = 8


@dataclass(frozen=True)
class Kind:
    """Pages of one template, and what its `example` holds. The largest kind has `number` 1."""

    number: int
    pages: int
    format: str
    """html, xml, feed, json, csv or pdf."""
    pattern: str
    """All its URLs match this, where `*` is any text. Other kinds' URLs may match too."""
    example: str
    title: str
    lists: list[dict[str, Any]]
    """Each with its number of `records`, a `sample`, its `region`, and the `command` for it."""
    tables: list[dict[str, Any]]
    """Each with its number of `rows`, its `columns`, and the `query` and `command` for it."""
    declared: list[str]
    """The types of the things that `pb:data` gives."""
    state: list[str]
    """The names of the largest values that `pb:state` gives."""
    values: list[dict[str, str]]
    """The `name` and an `example` of each column of `query`, apart from `url`."""
    duplicates: int
    """How many of its pages are near-duplicates of another page."""
    extract: str | None
    """The vocabulary of `extract` that fits what it declares."""
    selector: str
    """An XQuery expression for its pages and no others."""
    query: str
    """Gives a row for each of its pages or, if they are lists, for each record."""
    command: str
    """Runs `query` in a shell."""
    urls: list[str] = field(repr=False)


@dataclass(frozen=True, repr=False)
class Description:
    """The kinds of page in a database. `str()` gives an outline of the ten largest."""

    pages: int
    kind_count: int
    kinds: list[Kind]
    """Those that were asked for, the largest first."""
    duplicates: Result
    """A row of url, original and similarity for each page that nearly repeats another."""
    _command: str
    """The `describe` command for the same pages."""
    _more_commands: dict[int, dict[str, str]]
    """For each kind, those for its `declared`, `state` and `extract`."""

    @property
    def rows(self) -> Result:
        """A row for each of `kinds`, without its `urls`."""
        names = [each.name for each in fields(Kind) if each.name != "urls"]
        rows: list[Item] = [{name: getattr(kind, name) for name in names} for kind in self.kinds]
        return Result(rows)

    def outline(self, limit: int | None = OUTLINED_KINDS) -> str:
        """The text for the first kinds. A kind that stands alone shows all its commands."""
        shown = self.kinds[:limit]
        is_alone = len(shown) == 1
        blocks = ["\n".join(self._lines(kind, is_alone)) for kind in shown]
        return "\n\n".join(filter(None, [self._heading(), *blocks, "\n".join(self._notes(shown))]))

    def __str__(self) -> str:
        return self.outline()

    def __repr__(self) -> str:
        return self.outline()

    def _repr_html_(self) -> str:
        from pagebase.rows import notebook

        shown = self.kinds[:OUTLINED_KINDS]
        cards = (
            notebook.card(
                _kind_heading(kind),
                notebook.table(kind.values),
                notebook.code(kind.query),
                notes=[f"{label}: {text}" for label, text, _ in self._facts(kind)],
            )
            for kind in shown
        )
        return notebook.card(self._heading(), *cards, notes=self._notes(shown))

    def _heading(self) -> str:
        if not self.pages:
            return "There are no pages. `pagebase add` and `pagebase crawl` load some."
        return f"{_counted(self.pages, 'page')} of {_counted(self.kind_count, 'kind')}"

    def _facts(self, kind: Kind) -> Iterator[tuple[str, str, str | None]]:
        """Each with its label, and its own command if it has one."""
        yield "Example", "  ".join(filter(None, [kind.example, kind.title])), None
        for each in kind.lists:
            text = f"{_counted(each['records'], 'record')}: {each['sample']}"
            yield "List", text, each["command"]
        for each in kind.tables:
            columns = _listed(each["columns"], _MOST_COLUMNS_SHOWN)
            yield "Table", f"{_counted(each['rows'], 'row')}: {columns}", each["command"]
        commands = self._more_commands[kind.number]
        if kind.declared:
            yield "Declares", ", ".join(kind.declared), commands["declared"]
        if kind.state:
            yield "Scripts", ", ".join(kind.state), commands["state"]
        if kind.duplicates:
            yield "Copies", _counted(kind.duplicates, "near-duplicate"), None
        if kind.extract:
            yield "Try also", commands["extract"], None

    def _lines(self, kind: Kind, with_all_commands: bool) -> Iterator[str]:
        yield _kind_heading(kind)
        for label, text, command in self._facts(kind):
            yield f"  {label:<9} {text}"
            if command and with_all_commands:
                yield f"  {'':<9} {command}"
        values = kind.values[:_MOST_VALUES_SHOWN]
        for place, value in enumerate(values):
            yield f"  {'' if place else 'Values':<9} {value['name']}: {value['example']}".rstrip()
        if more := len(kind.values) - len(values):
            yield f"  {'':<9} and {more:,} more"
        yield f"  {'Command':<9} {kind.command}"

    def _notes(self, shown: list[Kind]) -> Iterator[str]:
        if more := self.kind_count - len(shown):
            pages = _counted(self.pages - sum(kind.pages for kind in shown), "page")
            kinds = f"{more:,} other {'kinds have' if more > 1 else 'kind has'}"
            yield f"{kinds} {pages}. --limit N shows the N largest, and --kind N shows one."
        if count := len(self.duplicates):
            yield f"{_counted(count, 'near-duplicate')}: {self._command} --duplicates"


def _kind_heading(kind: Kind) -> str:
    names = {"html": "page", "feed": "feed"}
    noun = names.get(kind.format, f"{kind.format.upper()} file")
    return f"Kind {kind.number}: {_counted(kind.pages, noun)}  {kind.pattern}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + ", …" * (len(names) > most)

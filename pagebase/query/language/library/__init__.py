"""The `pb:` functions that are written in XQuery, which every engine can run.

A query parses only the modules that it calls, and on columns only the declarations.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from pagebase.query.language.library.functions import FILE_OF
from pagebase.query.language.syntax.names import FN, PB, Name
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import Source
from pagebase.query.language.syntax.tree import (
    Call,
    Expr,
    Literal,
    Module,
    Syntax,
    Variable,
    VariableDeclaration,
    walk,
)

_FOLDER = Path(__file__).with_name("xquery")
# Files with only private declarations, which come with the module that uses them.
_PARTS_OF = {
    "numbers/number.xqm": (
        "cldr/numbers.xqm",
        "numbers/number-scale.xqm",
        "numbers/number-sign.xqm",
    ),
    "dates/date.xqm": ("cldr/dates.xqm", "dates/date-calendar.xqm", "dates/date-relative.xqm"),
    "locale.xqm": ("cldr/locales.xqm",),
}
_REFERENCES = Name(PB, "character-references")


def modules_for(names: Iterable[Name]) -> tuple[Module, ...]:
    """The modules that define these functions and all that they call. Other names are ignored."""
    return tuple(map(_module, _files_needed(names)))


def files_for(names: Iterable[Name]) -> list[Path]:
    """The files of `modules_for`."""
    return [_FOLDER / file for file in _files_needed(names)]


def _files_needed(names: Iterable[Name]) -> list[str]:
    needed: set[str] = set()
    pending = _files_defining(names)
    while pending:
        needed.add(file := pending.pop())
        pending |= _files_called_by(file).union(_PARTS_OF.get(file, ())) - needed
    return sorted(needed)


def file_of(function: Name) -> Path | None:
    return _FOLDER / FILE_OF[function] if function in FILE_OF else None


@cache
def declaring(file: Path, lexical: str) -> tuple[Module, ...]:
    """A module of its own for each declaration of `pb:name` or `$pb:name`. No other is parsed."""
    header, *declarations = _declarations(file)
    start = re.compile(rf"declare (?:%\w+ )?(?:function|variable) {re.escape(lexical)}[\s(;]")
    return tuple(_parsed(header + each, file) for each in declarations if start.match(each))


@cache
def _declarations(file: Path) -> list[str]:
    return re.split(r"\n(?=declare )", file.read_text(encoding="utf-8"))


@cache
def constant(function: str, variable: str) -> str:
    """A text that a function's module declares, for a kernel that must equal the function."""
    file = FILE_OF[Name(PB, function)]
    files = [_FOLDER / part for part in (file, *_PARTS_OF.get(file, ()))]

    def value_of(local: str) -> Expr | None:
        found = next(module for each in files for module in declaring(each, f"$pb:{local}"))
        assert isinstance(found.prolog[0], VariableDeclaration)
        return found.prolog[0].value

    def text_of(value: Expr | None) -> str:
        match value:
            case Literal(text=text):
                return text
            case Variable(name):
                return text_of(value_of(name.local))
            case Call(name, parts) if name == Name(FN, "concat"):
                return "".join(map(text_of, parts))
        raise TypeError(f"$pb:{variable} is not a constant")

    return text_of(value_of(variable))


@cache
def listed(function: str, variable: str) -> frozenset[str]:
    """The words of such a text."""
    return frozenset(constant(function, variable).split())


@cache
def _module(file: str) -> Module:
    path = _FOLDER / file
    return _parsed(path.read_text(encoding="utf-8"), path)


def _parsed(text: str, path: Path) -> Module:
    module = parse(Source(text, path))
    return replace(module, prolog=tuple(map(_with_value, module.prolog)))


def _with_value(declaration: Syntax) -> Syntax:
    if isinstance(declaration, VariableDeclaration) and declaration.name == _REFERENCES:
        value = Literal("string", _character_references())
        return replace(declaration, value=value, external=False)
    return declaration


def _character_references() -> str:
    """The named ones, and the numbers that HTML reads as Windows-1252."""
    import html.entities

    names = [name for name in html.entities.html5 if name.endswith(";")]
    names += (f"#{code};" for code in range(128, 160))
    return "".join(f" {name}{html.unescape(f'&{name}')}" for name in names) + " "


@cache
def _files_called_by(file: str) -> set[str]:
    return _files_defining(node.name for node in walk(_module(file)) if isinstance(node, Call))


def _files_defining(names: Iterable[Name]) -> set[str]:
    return {FILE_OF[name] for name in names if name in FILE_OF}

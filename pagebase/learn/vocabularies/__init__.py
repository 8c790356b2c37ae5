"""Reads a vocabulary: the concepts of a domain, and what marks a page about one of its things."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pagebase.errors import UsageError
from pagebase.query.language.library.words import currency_pattern
from pagebase.text_files import read_text

# Each type, and the plain one that a list's column is read as.
TYPES = {
    "text": "text",
    "number": "number",
    "date": "date",
    "link": "link",
    "image": "image",
    "title": "text",
    "price": "number",
    "currency": "text",
    "id": "text",
    "list": "text",
    "minutes": "text",
}
_TEXTS = ("pattern", "type", "locale", "usual")
_LISTS = ("labels", "declared", "avoid", "lesser", "free", "fallback")
_SETTINGS = (
    "types", "signs", "controls", "paths", "avoid", "telling", "enough", "columns", "list_columns",
)  # fmt: skip
_PRICE = r"^\D{0,12}{currency} ?\d|^\D{0,12}\d[\d., -]*{currency}(?![a-zа-я])"
_SHIPPED = Path(__file__).parent


@dataclass(frozen=True)
class Concept:
    """`kind` is the type as the file gives it, and `type` the plain one."""

    name: str
    labels: tuple[str, ...]
    pattern: re.Pattern[str] | None
    kind: str
    locale: str | None
    declared: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    choices: tuple[tuple[str, tuple[str, ...]], ...] = ()
    lesser: tuple[str, ...] = ()
    free: tuple[str, ...] = ()
    fallback: tuple[str, ...] = ()
    usual: str | None = None

    @property
    def type(self) -> str:
        return TYPES[self.kind]


@dataclass(frozen=True)
class Vocabulary:
    """`columns` are those of a single page, and `list_columns` those of a list's records."""

    text: str
    shipped_as: str | None
    columns: tuple[Concept, ...]
    list_columns: tuple[Concept, ...]
    types: tuple[str, ...]
    signs: tuple[str, ...]
    controls: tuple[str, ...]
    paths: tuple[str, ...]
    avoid: tuple[str, ...]
    telling: tuple[str, ...]
    enough: int


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_SHIPPED.glob("*.toml"))}


def read_vocabulary(source: str | os.PathLike[str]) -> Vocabulary:
    """From a file, or else the shipped vocabulary of that name."""
    file = Path(source)
    if not os.path.isfile(file):  # noqa: PTH113
        if str(source).lower() not in shipped():
            raise UsageError(
                f"there is no vocabulary {str(source)!r}: give a TOML file, "
                f"or one of {', '.join(shipped())}"
            )
        file = shipped()[str(source).lower()]
    return parse_vocabulary(read_text(file, "the vocabulary"), file)


def parse_vocabulary(text: str, file: Path = Path("the vocabulary")) -> Vocabulary:
    try:
        entries = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{file} is not TOML: {error}{_advice(str(error))}") from None
    except RecursionError:
        raise UsageError(f"{file} nests too deeply; a concept holds only text and lists") from None
    settings = {
        key: entries.pop(key) for key in _SETTINGS if not isinstance(entries.get(key, {}), dict)
    }
    if not entries:
        raise UsageError(f"{file} has no concept; start each with its name, as in [price]")
    names = [name.casefold() for name in entries]
    concepts = {}
    for name, table in entries.items():
        reader = _Reader(file, text, name)
        if names.count(name.casefold()) > 1:
            raise reader.error("another concept differs from it only in case; rename one")
        concepts[name] = reader.concept(table)

    def listed(key: str) -> tuple[str, ...]:
        return _Reader(file, text, key, "setting").texts(settings.get(key, []), key)

    def chosen(key: str, default: Sequence[str]) -> tuple[str, ...]:
        if unknown := [name for name in listed(key) if name not in concepts]:
            problem = f"there is no concept {unknown[0]!r}; choose {', '.join(concepts)}"
            raise _Reader(file, text, key, "setting").error(problem)
        return tuple(dict.fromkeys(listed(key) or default))

    columns = chosen("columns", list(concepts))
    everywhere = ("title", "link", "image", "currency")
    telling = chosen("telling", [it for it in columns if concepts[it].kind not in everywhere])
    enough = settings.get("enough", min(2, max(1, len(telling))))
    if type(enough) is not int or enough < 1:
        raise _Reader(file, text, "enough", "setting").error("it takes a whole number from 1")
    return Vocabulary(
        text=text,
        shipped_as=file.stem if file.parent == _SHIPPED else None,
        columns=tuple(concepts[name] for name in columns),
        list_columns=tuple(concepts[name] for name in chosen("list_columns", list(concepts))),
        types=listed("types"),
        signs=listed("signs"),
        controls=listed("controls"),
        paths=listed("paths"),
        avoid=listed("avoid"),
        telling=telling,
        enough=enough,
    )


def _implied_pattern(kind: str, choices: tuple[tuple[str, tuple[str, ...]], ...]) -> str | None:
    """What tells a list's column by its values alone."""
    if words := [it for name, phrases in choices for it in phrases or (name,)]:
        return f"^({'|'.join(map(re.escape, words))})$"
    return _PRICE if kind == "price" else None


def _advice(problem: str) -> str:
    if "escape" in problem.lower() or "hex" in problem:
        return "; write a pattern in single quotes, as in pattern = '\\d+'"
    return '; a concept is written as [price], then lines such as labels = ["Price", "Preis"]'


class _Reader:
    def __init__(self, file: Path, text: str, name: str, what: str = "concept") -> None:
        self._file = file
        self._lines = text.split("\n")
        self._name = name
        self._what = what

    def concept(self, table: Any) -> Concept:
        if not isinstance(table, dict):
            near = difflib.get_close_matches(self._name, _SETTINGS, 1)
            advice = (
                f"did you mean {near[0]}?" if near else "start one with its name, as in [price]"
            )
            raise self.error(f"this is outside any concept; {advice}")
        if self._name.strip().casefold() in ("", "url"):
            raise self.error("every row has the page's `url` already; name the concept link")
        given = {}
        for key, value in table.items():
            known = self._one_of(key, (*_LISTS, *_TEXTS, "choices"), "key", key)
            if known in given:
                raise self.error(f"{known} is given twice; keep one", key)
            if known in _TEXTS and not (isinstance(value, str) and value.strip()):
                raise self.error(f"{known} takes text in quotes", key)
            given[known] = value
        kind = self._one_of(given.get("type", "text"), TYPES, "type", "type")
        if "locale" in given and TYPES[kind] not in ("number", "date"):
            raise self.error('a locale needs type = "number" or type = "date"', "locale")
        choices = self._choices(given.get("choices", {}))
        if "usual" in given and given["usual"] not in dict(choices):
            raise self.error("usual takes the name of one of the concept's choices", "usual")
        return Concept(
            self._name,
            (self._name, *self.texts(given.get("labels", []), "labels")),
            self._pattern(given.get("pattern") or _implied_pattern(kind, choices)),
            kind,
            given.get("locale"),
            self.texts(given.get("declared", []), "declared"),
            self.texts(given.get("avoid", []), "avoid"),
            choices,
            self.texts(given.get("lesser", []), "lesser"),
            self.texts(given.get("free", []), "free"),
            self.texts(given.get("fallback", []), "fallback"),
            given.get("usual"),
        )

    def error(self, problem: str, key: str | None = None) -> UsageError:
        start = self._line_of(self._name, 0)
        line = self._line_of(key, start) if key else start
        return UsageError(f"{self._file}, line {line + 1}, {self._what} {self._name!r}: {problem}")

    def _line_of(self, key: str, start: int) -> int:
        """tomllib keeps no positions."""
        pattern = re.compile(rf"""\s*\[*\s*["']?{re.escape(key)}["']?\s*[\]=.]""", re.IGNORECASE)
        lines = list(enumerate(self._lines))[start:]
        return next((number for number, line in lines if pattern.match(line)), start)

    def _one_of(self, word: str, choices: Iterable[str], what: str, key: str) -> str:
        if (folded := word.strip().lower()) in choices:
            return folded
        near = difflib.get_close_matches(folded, choices, 1)
        advice = f"did you mean {near[0]}?" if near else f"choose {', '.join(choices)}"
        raise self.error(f"there is no {what} {word!r}; {advice}", key)

    def texts(self, value: Any, key: str) -> tuple[str, ...]:
        texts = [value] if isinstance(value, str) else value
        if not (isinstance(texts, list) and all(isinstance(it, str) for it in texts)):
            raise self.error(f'{key} takes a list of texts, as in ["Price", "Preis"]', key)
        return tuple(texts)

    def _choices(self, table: Any) -> tuple[tuple[str, tuple[str, ...]], ...]:
        if not isinstance(table, dict):
            raise self.error('each choice is a line such as choices.New = ["neu"]', "choices")
        return tuple((name, self.texts(phrases, "choices")) for name, phrases in table.items())

    def _pattern(self, text: str | None) -> re.Pattern[str] | None:
        if text is None:
            return None
        try:
            currency = rf"(?:{currency_pattern()}\.?)"
            return re.compile(text.replace("{currency}", currency), re.IGNORECASE)
        except (re.error, OverflowError, RecursionError) as error:
            raise self.error(f"the pattern is no regular expression: {error}", "pattern") from None

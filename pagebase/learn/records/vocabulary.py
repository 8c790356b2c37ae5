"""Reads a vocabulary: the concepts of a domain, with their labels, patterns and types."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pagebase.errors import UsageError
from pagebase.learn.records.words import CURRENCY
from pagebase.text_files import read_text

TYPES = ("text", "number", "date", "link", "image")
_KEYS = ("labels", "pattern", "type", "locale")
_SHIPPED = Path(__file__).with_name("vocabularies")


@dataclass(frozen=True)
class Concept:
    name: str
    labels: tuple[str, ...]
    pattern: re.Pattern[str] | None
    type: str
    locale: str | None


def read_vocabulary(source: str | os.PathLike[str]) -> list[Concept]:
    """From a file, or else the shipped vocabulary of that name."""
    file, shipped = Path(source), {path.stem: path for path in sorted(_SHIPPED.glob("*.toml"))}
    if not os.path.isfile(file):  # noqa: PTH113
        if str(source).lower() not in shipped:
            raise UsageError(
                f"there is no vocabulary {str(source)!r}: give a TOML file, "
                f"or one of {', '.join(shipped)}"
            )
        file = shipped[str(source).lower()]
    text = read_text(file, "the vocabulary")
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{file} is not TOML: {error}{_advice(str(error))}") from None
    except RecursionError:
        raise UsageError(f"{file} nests too deeply; a concept holds only text and lists") from None
    if not tables:
        raise UsageError(f"{file} has no concept; start each with its name, as in [price]")
    names = [name.casefold() for name in tables]
    concepts = []
    for name, table in tables.items():
        reader = _Reader(file, text, name)
        if names.count(name.casefold()) > 1:
            raise reader.error("another concept differs from it only in case; rename one")
        concepts.append(reader.concept(table))
    return concepts


def _advice(problem: str) -> str:
    if "escape" in problem.lower() or "hex" in problem:
        return "; write a pattern in single quotes, as in pattern = '\\d+'"
    return '; a concept is written as [price], then lines such as labels = ["Price", "Preis"]'


class _Reader:
    def __init__(self, file: Path, text: str, name: str) -> None:
        self._file = file
        self._lines = text.split("\n")
        self._name = name

    def concept(self, table: Any) -> Concept:
        if not isinstance(table, dict):
            raise self.error("this is outside any concept; start one with its name, as in [price]")
        if self._name.strip().casefold() in ("", "url"):
            raise self.error("every row has the page's `url` already; name the concept link")
        given = {}
        for key, value in table.items():
            known = self._one_of(key, _KEYS, "key", key)
            if known in given:
                raise self.error(f"{known} is given twice; keep one", key)
            if known != "labels" and not (isinstance(value, str) and value.strip()):
                raise self.error(f"{known} takes text in quotes", key)
            given[known] = value
        kind = self._one_of(given.get("type", "text"), TYPES, "type", "type")
        if "locale" in given and kind not in ("number", "date"):
            raise self.error('a locale needs type = "number" or type = "date"', "locale")
        return Concept(
            self._name,
            (self._name, *self._labels(given.get("labels", []))),
            self._pattern(given.get("pattern")),
            kind,
            given.get("locale"),
        )

    def error(self, problem: str, key: str | None = None) -> UsageError:
        start = self._line_of(self._name, 0)
        line = self._line_of(key, start) if key else start
        return UsageError(f"{self._file}, line {line + 1}, concept {self._name!r}: {problem}")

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

    def _labels(self, value: Any) -> list[str]:
        labels = [value] if isinstance(value, str) else value
        if not (isinstance(labels, list) and all(isinstance(it, str) for it in labels)):
            raise self.error('labels takes a list of texts, as in ["Price", "Preis"]', "labels")
        return labels

    def _pattern(self, text: str | None) -> re.Pattern[str] | None:
        if text is None:
            return None
        try:
            return re.compile(text.replace("{currency}", CURRENCY), re.IGNORECASE)
        except (re.error, OverflowError, RecursionError) as error:
            raise self.error(f"the pattern is no regular expression: {error}", "pattern") from None

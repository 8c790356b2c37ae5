"""Reads the examples that a user gives: a CSV or JSON file, or mappings."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from pagebase.errors import UsageError
from pagebase.rows.items import NOT_XML
from pagebase.text_files import read_text

MOST_FIELDS = 200
MOST_ROWS = 1000
_SEPARATORS = ",;\t|"
_JSON_START = re.compile(r"\s*(?:\{|\[\s*[][{\"\d])")
_JSON_SPACE = re.compile(r"\s*")
NONE = "(none)"
"""In place of a value, it says that the page has none."""
NO_ROW = "no_row"
_YES = ("yes", "y", "x", "true", "1")
_NO = ("no", "n", "false", "0", "", "none", "nan")
_READS = re.compile(r"text|data|image|link|@[\w.-]+")


@dataclass(frozen=True)
class Mark:
    """A value, and the positional path of the element that holds the occurrence that is meant.

    `reads` says what to take from that element: "text", "image", "link" or an attribute, such as
    "@alt". The text may then be empty.
    """

    text: str
    path: str
    reads: str | None = None


Examples: TypeAlias = str | os.PathLike[str] | Iterable[Mapping[str, object]] | Mapping[str, object]


class Value(NamedTuple):
    """`is_list` says that the field has any number of values, and not one."""

    texts: tuple[str, ...]
    is_list: bool = False
    path: str | None = None
    reads: str | None = None
    is_absent: bool = False


class Example(NamedTuple):
    """A field that teaches nothing has no texts. `folder` is where the examples' file lies."""

    url: str
    values: dict[str, Value]
    folder: Path | None = None
    is_row: bool = True


def read_examples(examples: Examples) -> list[Example]:
    folder = None
    rows: Iterable[object]
    if isinstance(examples, str | os.PathLike):
        folder, rows = Path(examples).parent, _read_file(Path(examples))
    else:
        rows = [examples] if isinstance(examples, Mapping) else examples
    read = (_example(row, number, folder) for number, row in enumerate(rows, 1))
    found = [example for example in read if example]
    if not any(value.texts for each in found if each.is_row for value in each.values.values()):
        raise UsageError(
            "the examples have no value to learn from: give a page's url, and beside it the value"
            " of each field as that page shows it"
        )
    fields = {name for example in found for name in example.values}
    if len(fields) > MOST_FIELDS or len(found) > MOST_ROWS:
        raise UsageError(
            f"give at most {MOST_FIELDS} fields and {MOST_ROWS:,} examples; a few examples will do"
        )
    return found


def _is_url_column(name: str) -> bool:
    return name.strip().casefold() == "url"


def _example(row: object, number: int, folder: Path | None) -> Example | None:
    if not isinstance(row, Mapping):
        raise UsageError(f'example {number} must be an object, such as {{"url": ..., "name": ...}}')
    urls, values, is_row = [], {}, True
    for key, given in row.items():
        name = " ".join(str(key).split())
        if _is_url_column(name):
            urls.append(os.fspath(given) if isinstance(given, os.PathLike) else given)
        elif re.sub("[ -]", "_", name.casefold()) == NO_ROW:
            if (answer := str(given).strip().casefold()) not in _YES + _NO:
                raise UsageError(f"example {number}: {NO_ROW} must be yes or empty, not {given!r}")
            is_row = answer in _NO
        elif not name or name in values or NOT_XML.search(name):
            raise UsageError(
                f"example {number}: give each field a plain name of its own, not {name!r}"
            )
        else:
            values[name] = _value(given, f"example {number}, field {name!r}")
    if len(urls) == 1 and isinstance(urls[0], str) and urls[0].strip():
        return Example(urls[0].strip(), values, folder, is_row)
    if is_row and not any(urls) and not any(it.texts or it.is_absent for it in values.values()):
        return None
    raise UsageError(f"example {number} needs one url: that of the stored page that has its values")


def _value(given: object, place: str) -> Value:
    if isinstance(given, Mark):
        if given.reads is not None and not _READS.fullmatch(given.reads):
            raise UsageError(
                f"{place}: a mark reads text, image, link or an attribute such as @alt,"
                f" not {given.reads!r}"
            )
        reads = "text" if given.reads == "data" else given.reads
        return Value((given.text,), path=given.path, reads=reads)
    if given is False or (isinstance(given, str) and given.strip().casefold() == NONE):
        return Value((), is_absent=True)
    if isinstance(given, list | tuple):
        parts = [_value(each, place) for each in given if not isinstance(each, list | tuple)]
        if len(parts) == len(given):
            texts = tuple(text for part in parts for text in part.texts)
            first = parts[0] if parts else Value(())
            return Value(texts, True, first.path, first.reads, first.is_absent and not texts)
    elif given is None or given != given:  # A gap in a data frame is NaN.
        return Value(())
    elif not isinstance(given, Mapping | bool | bytes):
        return Value((str(given),) if str(given).strip() else ())
    raise UsageError(f"{place}: give the value as the page shows it: a text, or a list of texts")


def _read_file(file: Path) -> list[object]:
    text = read_text(file, "the examples")
    if file.suffix.lower() in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        return _read_json(text, file)
    return list(_read_csv(text, file))


def _read_json(text: str, file: Path) -> list[object]:
    """An array of objects, or objects one after another. Numbers keep their spelling."""

    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(members := dict(pairs)) < len(pairs):
            raise UsageError(
                f"{file} names a field twice in one example: give its values as a list"
            )
        return members

    decoder = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=without_repeats)
    rows: list[object] = []
    place = 0
    while (space := _JSON_SPACE.match(text, place)) and (place := space.end()) < len(text):
        try:
            value, place = decoder.raw_decode(text, place)
        except json.JSONDecodeError as error:
            raise UsageError(f"{file} is not valid JSON: {error}") from None
        except RecursionError:
            raise UsageError(f"{file} nests too deeply: give an array of objects") from None
        rows += value if isinstance(value, list) else [value]
    return rows


def _read_csv(text: str, file: Path) -> Iterable[dict[str, object]]:
    lines = list(io.StringIO(text))
    header = next(
        (
            (number, separator)
            for number, line in enumerate(lines[:100])
            for separator in _SEPARATORS
            if separator in line
            and any(_is_url_column(cell.strip().strip('"')) for cell in line.split(separator))
        ),
        None,
    )
    if header is None:
        raise UsageError(
            f"{file} has no header with a column named url: start it with a line such as"
            " url,name,price"
        )
    skipped, separator = header
    reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        names = [name.strip() for name in next(reader)]
        if twice := [name for name in names if name and names.count(name) > 1]:
            raise UsageError(f"{file} has two columns named {twice[0]!r}: rename one")
        for cells in reader:
            if [cell.strip() for cell in cells] == names:
                continue
            named = {name: cell for name, cell in zip(names, cells, strict=False) if name}
            unnamed = [cell for n, cell in enumerate(cells) if n >= len(names) or not names[n]]
            if stray := next((cell for cell in unnamed if cell.strip()), None):
                raise UsageError(
                    f"{file}, line {skipped + reader.line_num}: {stray!r} is in a column without a"
                    f" name; name the column, or put quotes around a value that has {separator!r}"
                )
            yield {name: named.get(name, "") for name in names if name}
    except csv.Error as error:
        raise UsageError(f"{file}, line {skipped + reader.line_num}: {error}") from None

"""CSV and TSV files that stand for views in a match."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from lxml import etree

from pagebase.errors import InputError, UsageError
from pagebase.ingest.cleaning import MAX_PAGE_BYTES, clean
from pagebase.query.language.syntax.printer import quoted
from pagebase.rows.items import Item
from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.views import View
from pagebase.xml_names import key_of

_COLLECTION = "tables"
_SUFFIXES = (".csv", ".tsv")
_VIEW_OF_FILE = re.compile(r"doc\(.file:[^'\"]*.\)/csv/row\s*")
_NOT_IN_A_NAME = re.compile(r"[^\w .-]|^\W+|\s+$")


def by_view_name(given: Iterable[str], known: Mapping[str, View]) -> dict[str, str]:
    """Those that are files. Each is named by its stem, and by its folder too if two share that."""
    given = list(given)
    files = [it for it in given if it not in known and Path(it).suffix.lower() in _SUFFIXES]
    stems = [Path(it).stem if it in files else it for it in given]
    found: dict[str, str] = {}
    for file in files:
        path = Path(file).resolve()
        stem = Path(file).stem
        name = stem if stems.count(stem) == 1 else f"{path.parent.name}-{stem}"
        name = _NOT_IN_A_NAME.sub("_", name[:100])
        if found.setdefault(name, file) != file:
            raise UsageError(f"{found[name]} and {file} would be the same view: rename one")
    return found


def url_of(file: str) -> str:
    return Path(file).resolve().as_uri()


def collection_for(select: Select, url: str) -> str:
    """The one that has the file already, if any does."""
    rows = select("SELECT collection FROM pages WHERE url = :url LIMIT 1", url=url)
    return str(rows[0][0]) if rows else _COLLECTION


def queries_for(files: Mapping[str, str], known: Mapping[str, View]) -> dict[str, str]:
    """The views that give the files' rows once they are stored. No other view is replaced."""
    queries = {name: f"doc({quoted(url_of(file))})/csv/row" for name, file in files.items()}
    for name in queries.keys() & known.keys():
        if not _VIEW_OF_FILE.fullmatch(known[name].query):
            raise UsageError(
                f"{files[name]} would be saved as the view {name!r}, which exists: rename the file"
            )
    return queries


def rows_in(file: str) -> list[Item]:
    """The same as its view would give."""
    try:
        with Path(file).open("rb") as stream:
            cleaned = clean(stream.read(MAX_PAGE_BYTES + 1), name=file)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    root = etree.fromstring(cleaned.xml, etree.XMLParser(huge_tree=True))
    if root.tag != "csv":
        raise InputError(f"{file} does not hold a table")
    return [{key_of(cell.tag): cell.text or "" for cell in row} for row in root]

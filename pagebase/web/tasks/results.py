"""Results in files, of which a few rows can be read without the rest."""

import pickle
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pagebase.database import BaseDatabase
from pagebase.errors import NotFoundError, OutputError
from pagebase.rows.batch import Batch
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.formats.options import Origin
from pagebase.rows.items import Item, Node
from pagebase.rows.result import Result
from pagebase.rows.spool import Spool
from pagebase.rows.tabular import VALUE
from pagebase.web.settings import CELL_CHARACTERS, RESULT_BYTES

FIRST_ROWS = 100

_CHUNK = 200
_LONGEST_URL = 2000


@dataclass(frozen=True)
class Asked:
    """A query and what it was run on."""

    query: str
    variables: dict[str, Any]
    collection: str | None = None
    as_of: datetime | None = None
    engine: str = "auto"


@dataclass(frozen=True)
class Kept:
    """The file holds a pickle of the origin, and then one for each chunk of items."""

    file: Path
    size: int
    offsets: list[int]
    count: int
    columns: list[str]
    holds_records: bool
    asked: Asked | None


@dataclass(frozen=True)
class Row:
    """`cells` are text, null where there is no value. `page` is the version of the stored page
    whose URL is in one of them. `is_cut` says that a long cell was shortened."""

    cells: list[str | None]
    page: int | None
    is_cut: bool


@dataclass(frozen=True)
class Answer:
    kept: Kept
    rows: list[Row]
    plan: str
    hint: str | None


class _Reread(Result):
    def __init__(self, database: BaseDatabase, kept: Kept) -> None:
        super().__init__(Spool.of(_items(kept)))
        self._file = kept.file
        if kept.asked:
            self._as_seen = database._as_seen_by(**vars(kept.asked))

    def origin(self) -> Origin | None:
        with self._file.open("rb") as stream:
            origin: Origin | None = pickle.load(stream)
        return origin


def keep(database: BaseDatabase, result: Result, file: Path, asked: Asked | None = None) -> Answer:
    origin = result.origin()
    holds_records = bool(origin and origin.key) or result.holds_records()
    columns = Spool.of(result.stream).names if holds_records else [VALUE]
    header = origin and origin.computed()
    kept = Kept(file, *_write(file, header, result.stream), columns, holds_records, asked)
    return Answer(kept, rows(database, kept, 0, FIRST_ROWS), result.plan, result.hint())


def query(database: BaseDatabase, asked: Asked, file: Path) -> Answer:
    return keep(database, database.query(**vars(asked), stream=True), file, asked)


def rows(
    database: BaseDatabase, kept: Kept, offset: int, limit: int, *, whole: bool = False
) -> list[Row]:
    longest = None if whole else CELL_CHARACTERS
    asked = kept.asked or Asked("", {})
    table = [_cells(kept, item) for item in islice(_items(kept, offset), limit)]
    urls = [_page_urls(dict(zip(kept.columns, cells, strict=True))) for cells in table]
    versions = database.browse().find(chain(*urls), asked.collection, asked.as_of, sole=True)
    return [
        Row(
            [cell and cell[:longest] for cell in cells],
            next(filter(None, map(versions.get, own)), None),
            any(cell and cell[:longest] != cell for cell in cells),
        )
        for cells, own in zip(table, urls, strict=True)
    ]


def search(database: BaseDatabase, kept: Kept, words: str, file: Path) -> Answer:
    """The rows that hold each of the words in some cell, as a result of their own."""
    wanted = _folded(words).split()

    def holds_all(item: Item) -> bool:
        text = " ".join(filter(None, _cells(kept, item)))
        # The screen shows a URL with its escapes spelt out.
        text = _folded(f"{text} {unquote(text)}" if "%" in text else text)
        return all(word in text for word in wanted)

    items = filter(holds_all, _items(kept))
    size, offsets, count = _write(file, None, items)
    found = replace(kept, file=file, size=size, offsets=offsets, count=count)
    return Answer(found, rows(database, found, 0, FIRST_ROWS), "", None)


def likely_key(database: BaseDatabase, kept: Kept) -> list[str]:
    from pagebase.learn.keys import suggest_key

    batches = Spool.of(_items(kept)).batches() if kept.holds_records else ()
    return list(suggest_key(row for batch in batches for row in batch.rows()))


def item_at(kept: Kept, index: int) -> Item:
    if index >= kept.count:
        raise NotFoundError(f"there is no row {index}: the result has {kept.count}, counted from 0")
    return next(_items(kept, index))


def whole_row(database: BaseDatabase, kept: Kept, index: int) -> Row:
    item_at(kept, index)
    return rows(database, kept, index, 1, whole=True)[0]


def page_of_row(database: BaseDatabase, kept: Kept, index: int) -> int:
    item, version = item_at(kept, index), None
    if asked := kept.asked:
        repeat = sum(other == item for other in islice(_items(kept), index))
        version = database.browse().source_of(item, repeat, **vars(asked))
    if version is None:
        raise NotFoundError(
            "no single page gives this row; a column `url` of pb:url(.) would name one"
        )
    return version


def download(
    database: BaseDatabase, kept: Kept, format: str, exact: bool, bom: bool, file: Path
) -> Path:
    with file.open("wb") as stream:
        _Reread(database, kept).write(stream, format, exact=exact, bom=bom)
    return file


def _write(file: Path, header: object, items: Iterable[Item]) -> tuple[int, list[int], int]:
    """The file's size, each chunk's offset, and the number of items."""
    offsets, count, remaining = [], 0, iter(items)
    with file.open("wb") as stream:
        pickle.dump(header, stream)
        while chunk := list(islice(remaining, _CHUNK)):
            offsets.append(stream.tell())
            pickle.dump(chunk, stream)
            count += len(chunk)
            if stream.tell() > RESULT_BYTES:
                raise OutputError(
                    f"the result is larger than the server's limit of {RESULT_BYTES >> 30} GiB; "
                    "ask for less, or use `pagebase query`"
                )
        return stream.tell(), offsets, count


def _items(kept: Kept, offset: int = 0) -> Iterator[Item]:
    def chunks() -> Iterator[list[Item]]:
        try:
            with kept.file.open("rb") as stream:
                for start in kept.offsets[offset // _CHUNK :]:
                    stream.seek(start)
                    yield pickle.load(stream)
        except FileNotFoundError:
            raise NotFoundError("that result is no longer kept; run the query again") from None

    return islice(chain.from_iterable(chunks()), offset % _CHUNK, None)


def _cells(kept: Kept, item: Item) -> list[str | None]:
    if not kept.holds_records:
        return [item.xml if isinstance(item, Node) else cell_text(item)]
    [values] = Batch.of([item]).rows()
    return [None if values.get(name) is None else cell_text(values[name]) for name in kept.columns]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _page_urls(cells: dict[str, str | None]) -> list[str]:
    """A column of links also holds stored pages' URLs, so only these names count."""
    named = (cells.get(name) for name in ("page", "url", "source"))
    return [url for url in named if url and len(url) <= _LONGEST_URL]

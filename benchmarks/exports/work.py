"""The rows, and what each side does with them."""

import io
import os
import random
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Any

import pandas
import pyarrow
from sqlalchemy import URL, NullPool, create_engine

from benchmarks.exports import servers
from pagebase import Atomic, Result
from pagebase.export.sql.address import SqlAddress
from pagebase.export.sql.tables import export_table
from pagebase.rows.formats.options import Origin

_FILES: dict[str, Callable[[Any, Path], object] | None] = {
    "items": None,
    "text": None,
    "table": lambda frame, file: frame.to_string(file, index=False),
    "csv": lambda frame, file: frame.to_csv(file, index=False),
    "json": lambda frame, file: frame.to_json(file, orient="records", date_format="iso"),
    "jsonl": lambda frame, file: frame.to_json(
        file, orient="records", date_format="iso", lines=True
    ),
    "xml": lambda frame, file: frame.to_xml(file, index=False, pretty_print=False),
    "html": lambda frame, file: frame.to_html(file, index=False),
    "turtle": None,
    "xlsx": lambda frame, file: frame.to_excel(
        file,
        index=False,
        engine="xlsxwriter",
        engine_kwargs={"options": {"strings_to_urls": False}},
    ),
    "parquet": lambda frame, file: frame.to_parquet(file, index=False),
}
_DATABASES = ("sqlite", "postgresql", "mariadb")
NAMES = (
    *_FILES,
    "parquet decimals",
    "to_arrow",
    "to_arrow decimals",
    "to_pandas",
    *(f"{kind}{again}" for kind in _DATABASES for again in ("", " again")),
)
_WORDS = ("green", "tea", "thé", "緑茶", "kettle,", "large", "O'Brien", "&", "set", "of", "cups")
_ORIGIN = Origin("rows", datetime(2024, 3, 5, tzinfo=UTC), ["url"])
_ROWS_PER_INSERT = 10_000


@dataclass(frozen=True)
class Work:
    run: Callable[[], object]
    prepare: Callable[[], object] = lambda: None
    writes: bool = True


class Sample:
    """Rows like those of a shop's pages."""

    def __init__(self, size: int) -> None:
        self.items: list[Any] = list(map(_row, range(size), [random.Random(1)] * size))
        self._plain = [
            {**row, "price": float(row["price"]), "listed": date.fromisoformat(row["listed"].text)}
            for row in self.items
        ]
        self.frame = self.make_frame()

    def make_frame(self) -> Any:
        return pandas.DataFrame(self._plain)


def _row(number: int, chance: random.Random) -> dict[str, object]:
    return {
        "url": f"https://shop.example/products/{chance.getrandbits(32):x}/{number}.html",
        "name": " ".join(chance.choices(_WORDS, k=5)),
        "price": Decimal(chance.randrange(100_000)) / 100,
        "stock": chance.randrange(5000),
        "rating": chance.randrange(500) / 100,
        "listed": Atomic("date", str(date(2020, 1, 1) + timedelta(chance.randrange(2000)))),
        "on_sale": chance.random() < 0.5,
        "note": f"ships in {chance.randrange(30)} days" if chance.random() < 0.3 else None,
    }


class Workshop:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._folder = folder
        self._stack = stack
        self._urls: dict[str, URL] = {}
        self._filled: tuple[str, int] | None = None

    def contest(self, name: str, sample: Sample) -> tuple[Work, Work | None]:
        """What pagebase does, and what pandas does with a ready DataFrame."""
        result, frame = Result(sample.items), sample.frame
        if name.endswith(" decimals"):
            name, frame = name.split()[0], frame.assign(price=[r["price"] for r in sample.items])
        if name == "to_pandas":
            return Work(result.to_pandas), Work(lambda: None, writes=False)
        if name == "to_arrow":
            return Work(result.to_arrow), Work(lambda: pyarrow.Table.from_pandas(frame))
        if name not in _FILES:
            return self._sql_contest(name.split()[0], name.endswith("again"), sample)
        file, write = self._folder / f"rows.{name}", _FILES[name]
        peer = Work(lambda: _write_durably(write, frame, file)) if write else None
        return Work(lambda: result.write(file, name)), peer

    def _sql_contest(self, kind: str, again: bool, sample: Sample) -> tuple[Work, Work]:
        url, items, rounds = self._url(kind), sample.items.copy(), count(1)
        address = SqlAddress.of(url.render_as_string(hide_password=False))

        def drop(table: str) -> None:
            with create_engine(url, poolclass=NullPool).begin() as connection:
                connection.exec_driver_sql(f"DROP TABLE IF EXISTS {table}")

        def ours() -> None:
            done = export_table(items, _ORIGIN, address, "ours", append=False, prune=True)
            assert done.updated == len(items[::100]) if again else done.added == len(items)

        def change() -> None:
            if (round := next(rounds)) == 1 and self._filled != (kind, len(items)):
                drop("ours")
                export_table(items, _ORIGIN, address, "ours", append=False, prune=False)
            items[::100] = [{**row, "stock": -round} for row in items[::100]]

        def clear() -> None:
            drop("ours")
            self._filled = (kind, len(items))

        def theirs() -> None:
            with ExitStack() as stack:
                # pandas is quicker on SQLite's own driver than through SQLAlchemy.
                connection = (
                    stack.enter_context(closing(sqlite3.connect(str(url.database))))
                    if kind == "sqlite"
                    else create_engine(url, poolclass=NullPool)
                )
                sample.frame.to_sql(
                    "theirs",
                    connection,
                    index=False,
                    if_exists="replace",
                    chunksize=_ROWS_PER_INSERT,
                )

        if again:
            return Work(ours, change), Work(theirs)
        return Work(ours, clear), Work(theirs, lambda: drop("theirs"))

    def _url(self, kind: str) -> URL:
        if kind == "sqlite":
            return URL.create("sqlite", database=str(self._folder / "rows.db"))
        if kind not in self._urls:
            server = self._stack.enter_context(getattr(servers, kind)())
            # pandas takes the database's character set for its table.
            self._urls[kind] = servers.new_database(server, "CHARSET utf8mb4" * (kind == "mariadb"))
        return self._urls[kind]


def _write_durably(write: Callable[[Any, Path], object], frame: Any, file: Path) -> None:
    """pagebase waits until a file is on the disk, so pandas does too."""
    write(frame, file)
    with io.FileIO(file) as stream:
        os.fsync(stream.fileno())

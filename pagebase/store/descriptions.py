"""Keeps what `describe` found, for the latest few sets of pages. Erasing any version erases all."""

import json
from contextlib import suppress
from typing import Any, Self

import xxhash
import zstandard

from pagebase.errors import StoreError
from pagebase.store.catalog.file import Catalog
from pagebase.store.snapshot import Snapshot

_MOST_KEPT = 8


class KeptDescription:
    """`parts` are JSON's values. New ones are written when the block ends, even by an interrupt.

    A database that is read-only, full or busy keeps nothing.
    """

    def __init__(self, snapshot: Snapshot, catalog: Catalog, revision: int) -> None:
        self._catalog, self._versions = catalog, snapshot.current()
        digest = xxhash.xxh3_128_hexdigest(self._versions.tobytes())
        self._key = json.dumps([digest, snapshot.collection, revision])
        self._is_changed = False
        self.parts: dict[str, Any] = {}
        statement = "SELECT value FROM descriptions WHERE pages = :key"
        for (frame,) in snapshot.select(statement, key=self._key):
            with suppress(zstandard.ZstdError, TypeError, ValueError):
                self.parts = json.loads(zstandard.decompress(frame))

    def add(self, parts: dict[str, Any]) -> None:
        self.parts |= parts
        self._is_changed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(StoreError):
            if self._is_changed and not self._catalog.is_being_written():
                self._write()

    def _write(self) -> None:
        packer = zstandard.ZstdCompressor(write_checksum=True)
        frame = packer.compress(json.dumps(self.parts).encode())
        with self._catalog.writing() as connection:
            # `compact` may have erased one of the versions meanwhile.
            connection.execute(
                "INSERT OR REPLACE INTO descriptions SELECT ?, ? WHERE NOT EXISTS"
                " (SELECT 1 FROM json_each(?) WHERE value NOT IN (SELECT number FROM versions))",
                (self._key, frame, json.dumps(self._versions.tolist())),
            )
            connection.execute(
                "DELETE FROM descriptions WHERE rowid NOT IN"
                " (SELECT rowid FROM descriptions ORDER BY rowid DESC LIMIT ?)",
                (_MOST_KEPT,),
            )

"""The bytes of assets and files. They pass in pieces, so a file's size does not show in memory."""

import os
import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path

import zstandard

from pagebase.errors import StoreError
from pagebase.store import disk
from pagebase.store.catalog.connections import Select

PIECE_BYTES = 1 << 20
_MOST_BYTES_IN_MEMORY = 4 << 20


class Blob:
    """Bytes on their way to the catalog. Many wait in a nameless file in the database's folder."""

    def __init__(self, database: Path, chunks: Iterable[bytes]) -> None:
        import hashlib
        from tempfile import SpooledTemporaryFile

        self._spool = SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY, dir=str(database))  # noqa: SIM115
        self.close = weakref.finalize(self, self._spool.close)
        self._ends = [0]
        self.size = 0
        hasher, compressor = hashlib.sha256(), zstandard.ZstdCompressor(1, write_checksum=True)
        for piece in _in_pieces(chunks):
            hasher.update(piece)
            self.size += len(piece)
            with disk.store_errors(database):
                self._ends.append(self._ends[-1] + self._spool.write(compressor.compress(piece)))
        self.digest = hasher.digest()

    def frames(self, first: int = 0) -> Iterator[bytes]:
        for start, end in pairwise(self._ends[first:]):
            self._spool.seek(start)
            yield self._spool.read(end - start)

    def pieces(self) -> Iterator[bytes]:
        return map(zstandard.decompress, self.frames())

    def start(self, pieces: int = 1) -> bytes:
        return b"".join(islice(self.pieces(), pieces))


def _in_pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    rest = bytearray()
    for chunk in chunks:
        rest += chunk
        while len(rest) >= PIECE_BYTES:
            yield bytes(rest[:PIECE_BYTES])
            del rest[:PIECE_BYTES]
    if rest:
        yield bytes(rest)


def put(connection: sqlite3.Connection, blob: Blob, most: int | None = None) -> tuple[int, bool]:
    """Adds up to `most` of the pieces that the catalog lacks. Gives the id, and if it is whole."""
    connection.execute("INSERT OR IGNORE INTO blobs VALUES (NULL, ?, ?)", (blob.digest, blob.size))
    [(id, first)] = connection.execute(
        "SELECT id, (SELECT coalesce(max(number) + 1, 0) FROM blob_pieces WHERE blob = id)"
        " FROM blobs WHERE digest = ?",
        (blob.digest,),
    )
    frames = enumerate(islice(blob.frames(first), most), first)
    connection.executemany("INSERT INTO blob_pieces VALUES (?, ?, ?)", ((id, *it) for it in frames))
    return id, most is None or (first + most) * PIECE_BYTES >= blob.size


def put_original(connection: sqlite3.Connection, version: int, content: bytes) -> None:
    """The bytes of a page's version."""
    [(catalog,)] = connection.execute(
        "SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE name = 'main'"
    )
    id, _ = put(connection, blob := Blob(Path(os.fsdecode(catalog)).parent, [content]))
    blob.close()
    connection.execute("INSERT INTO original_blobs VALUES (?, ?)", (version, id))


def original(select: Select, version: int) -> bytes | None:
    """None if the version's frame has them."""
    rows = select("SELECT blob FROM original_blobs WHERE version = :version", version=int(version))
    return b"".join(pieces(select, rows[0][0], f"version {version}")) if rows else None


def pieces(select: Select, id: int, name: str) -> Iterator[bytes]:
    """Raises StoreError, which starts with `name`, in place of a piece that is damaged."""
    [(size,)] = select("SELECT size FROM blobs WHERE id = :id", id=id) or [(1,)]
    for number, start in enumerate(range(0, size, PIECE_BYTES)):
        statement = "SELECT frame FROM blob_pieces WHERE blob = :id AND number = :number"
        [(frame,)] = select(statement, id=id, number=number) or [(b"",)]
        expected = min(PIECE_BYTES, size - start)
        try:
            is_sound = zstandard.frame_content_size(frame) == expected
            piece = zstandard.decompress(frame) if is_sound else None
        except (zstandard.ZstdError, TypeError):
            piece = None
        if piece is None:
            raise StoreError(f"{name} is damaged")
        yield piece

"""The bytes of a run's rows, kept so that a run like the one before takes almost no room.

The bytes are cut into pieces of 8 MiB, and each is one zstd frame with a checksum. A frame either
stands alone, or has the content of an earlier run's frame, its base, as a raw dictionary. A base
always stands alone, so reading a piece never takes more than two frames.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import zstandard

from pagebase import threads
from pagebase.errors import StoreError
from pagebase.store.catalog.connections import Select, selecting

if TYPE_CHECKING:
    from concurrent.futures import Future

PIECE_BYTES = 8 << 20
_FRAMES_AT_ONCE = 16


class Frame(NamedTuple):
    base: int | None
    data: bytes


class _Base(NamedTuple):
    id: int
    data: bytes


class Packer:
    """Compresses what is written to it, piece by piece, against the frames of an earlier run."""

    def __init__(self, select: Select, earlier_run: int | None) -> None:
        self._select = select
        self._bases = dict(
            select(
                "SELECT position, coalesce(base, id) FROM run_frames WHERE run = :run",
                run=earlier_run,
            )
        )
        self._pending = bytearray()
        self._frames: list[Frame] = []
        self._packing: Future[Frame] | None = None

    def write(self, data: bytes) -> None:
        self._pending += data
        while len(self._pending) >= PIECE_BYTES:
            self._pack_piece()

    def finish(self) -> list[Frame]:
        self._collect()
        if self._pending:
            self._frames.append(_pack(*self._next_piece()))
        return self._frames

    def _pack_piece(self) -> None:
        """In another thread, since zstd lets go of the GIL."""
        from concurrent.futures import ThreadPoolExecutor

        self._collect()
        executor = ThreadPoolExecutor(1)
        self._packing = executor.submit(_pack, *self._next_piece())
        executor.shutdown(wait=False)

    def _collect(self) -> None:
        if self._packing:
            self._frames.append(self._packing.result())
            self._packing = None

    def _next_piece(self) -> tuple[bytes, _Base | None]:
        piece = bytes(memoryview(self._pending)[:PIECE_BYTES])
        del self._pending[:PIECE_BYTES]
        return piece, _base(self._select, self._bases.get(len(self._frames)))


def have_their_bases(select: Select, frames: Iterable[Frame]) -> bool:
    """Whether every base is still there: another process may have erased it since."""
    statement = "SELECT 1 FROM run_frames WHERE id = :id"
    return all(frame.base is None or select(statement, id=frame.base) for frame in frames)


def insert(connection: sqlite3.Connection, run: int, frames: Iterable[Frame]) -> None:
    connection.executemany(
        "INSERT INTO run_frames (run, position, base, frame) VALUES (?, ?, ?, ?)",
        ((run, position, *frame) for position, frame in enumerate(frames)),
    )


def pieces(select: Select, run: int) -> Iterator[bytes]:
    frames = select("SELECT id FROM run_frames WHERE run = :run ORDER BY position", run=run)
    for start in range(0, len(frames), _FRAMES_AT_ONCE):
        some = [_with_base(select, frame) for (frame,) in frames[start : start + _FRAMES_AT_ONCE]]
        yield from threads.in_order(_unpacked, some, lambda: None)


def erase(connection: sqlite3.Connection, runs: Iterable[int]) -> None:
    """Frames that were based on theirs are packed again, so nothing of these runs stays behind."""
    select = selecting(connection)
    # Latest first, or frames would be packed again only to be erased.
    for run in sorted(runs, reverse=True):
        for (erased,) in select("SELECT id FROM run_frames WHERE run = :run", run=run):
            base = None
            for (heir,) in select(
                "SELECT id FROM run_frames WHERE base = :id ORDER BY id", id=erased
            ):
                frame = _pack(_content(select, heir), _base(select, base))
                connection.execute(
                    "UPDATE run_frames SET base = ?, frame = ? WHERE id = ?", (*frame, heir)
                )
                base = frame.base or heir
        connection.execute("DELETE FROM run_frames WHERE run = ?", (run,))


def _base(select: Select, frame: int | None) -> _Base | None:
    found = select("SELECT id, frame FROM run_frames WHERE id = :id", id=frame)
    return _Base(*found[0]) if found else None


def _pack(piece: bytes, base: _Base | None) -> Frame:
    # Damage to an old run must not stop new ones.
    with suppress(zstandard.ZstdError, MemoryError):
        if base is not None:
            difference = _compress(piece, zstandard.decompress(base.data))
            if len(difference) < len(base.data) / 2:
                return Frame(base.id, difference)
    return Frame(None, _compress(piece, b""))


def _compress(piece: bytes, base: bytes) -> bytes:
    # The window and the match table must span the base, or the piece finds nothing in it.
    span = max((len(piece) + len(base)).bit_length(), zstandard.WINDOWLOG_MIN)
    parameters = zstandard.ZstdCompressionParameters.from_level(
        3, window_log=span, hash_log=max(span - 4, 12), chain_log=min(span, 16), write_checksum=1
    )
    compressor = zstandard.ZstdCompressor(compression_params=parameters, dict_data=_raw(base))
    return compressor.compress(piece)


def _content(select: Select, frame: int) -> bytes:
    return _unpacked(_with_base(select, frame))


def _with_base(select: Select, frame: int) -> list[bytes]:
    """The frame's base, if it has one, and the frame."""
    for base, data in select("SELECT base, frame FROM run_frames WHERE id = :id", id=frame):
        return [data] if base is None else [*_with_base(select, base), data]
    raise damaged()


def _unpacked(frames: list[bytes]) -> bytes:
    content = b""
    try:
        for frame in frames:
            content = zstandard.ZstdDecompressor(_raw(content)).decompress(frame)
    except (zstandard.ZstdError, MemoryError):
        raise damaged() from None
    return content


def damaged() -> StoreError:
    return StoreError(
        "the rows of a recorded run are damaged: restore a backup, "
        "or erase them with `pagebase compact --drop-runs`"
    )


def _raw(content: bytes) -> zstandard.ZstdCompressionDict | None:
    if not content:
        return None
    return zstandard.ZstdCompressionDict(content, zstandard.DICT_TYPE_RAWCONTENT)

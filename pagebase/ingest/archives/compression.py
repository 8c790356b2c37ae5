"""Reading gzip, zstd, bzip2 and xz files as streams.

A gzip or zstd file is a series of frames, each with its checksum at the end. The usual readers
hand out a damaged frame's bytes before they reach it, and zstandard's takes a cut for the end.
"""

import io
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import IO, Any

import zstandard

from pagebase.ingest.archives.streams import peek, stream_of
from pagebase.ingest.inputs import read_page, require_page_size

COMPRESSIONS = ("gzip", "zstd", "bz2", "lzma")

# So much of a frame waits for its checksum.
_MOST_HELD_BYTES = 16 << 20
# Each makes at most 32 MiB of so much input.
_GZIP_INPUT_BYTES, _ZSTD_INPUT_BYTES = 1 << 14, 1 << 10
_ZSTD_FRAME, _ZSTD_DICTIONARY_FRAME = b"\x28\xb5\x2f\xfd", b"\x5d\x2a\x4d\x18"


def decompressed(kind: str, stream: IO[bytes]) -> IO[bytes]:
    if kind == "gzip":
        start = partial(zlib.decompressobj, 16 + zlib.MAX_WBITS)
        return stream_of(_frames(stream, start, _GZIP_INPUT_BYTES))
    if kind == "zstd":
        return stream_of(_zstd(stream))
    opened: IO[bytes] = import_module(kind).open(stream)
    return opened


def _zstd(stream: IO[bytes]) -> Iterator[bytes]:
    """A `.warc.zst` may start with the dictionary of its frames, itself perhaps compressed."""
    start, stream = peek(stream)
    dictionary = None
    if start.startswith(_ZSTD_DICTIONARY_FRAME):
        size = int.from_bytes(stream.read(8)[4:], "little")
        require_page_size(size)
        content = stream.read(size)
        if len(content) < size:
            raise EOFError("it ends inside its dictionary")
        if content.startswith(_ZSTD_FRAME):
            content = read_page(decompressed("zstd", io.BytesIO(content)))
        dictionary = zstandard.ZstdCompressionDict(content)
    context = zstandard.ZstdDecompressor(dict_data=dictionary)
    yield from _frames(stream, context.decompressobj, _ZSTD_INPUT_BYTES)


def _frames(stream: IO[bytes], start: Callable[[], Any], input_bytes: int) -> Iterator[bytes]:
    frame = None
    held: deque[bytes] = deque()
    held_bytes = 0
    for packed in iter(partial(stream.read, input_bytes), b""):
        # Zeros may pad the space between frames.
        while packed := packed if frame else packed.lstrip(b"\0"):
            frame = frame or start()
            held.append(frame.decompress(packed))
            held_bytes += len(held[-1])
            while held and (frame.eof or held_bytes > _MOST_HELD_BYTES):
                held_bytes -= len(held[0])
                yield held.popleft()
            packed, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    if frame:
        yield from held  # A cut spoils nothing before it.
        raise EOFError("the compressed data ends early")

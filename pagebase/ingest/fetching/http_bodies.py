"""Which HTTP answers carry a page, and their bodies without Content-Encoding.

HTTP clients give what they could decode of a compressed body that ends early, with no error.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import brotli  # type: ignore[import-untyped]
import zstandard

from pagebase.errors import InputError
from pagebase.ingest.inputs import require_page_size

# Not 202, which only promises the page, as bot challenges do; nor 206, which is a part of it.
PAGE_STATUSES = (200, 201, 203)
ACCEPTED_CODINGS = "gzip, deflate, br, zstd"

# Neither zlib nor zstd makes more than 32 MiB of so much input.
_INPUT_BYTES = 1 << 10
_OUTPUT_BYTES = 1 << 20
_ZLIB_METHOD = 8
_GZIP_FIRST_BYTES = b"\x1f"
# Of a frame with data, and of those that are skipped.
_ZSTD_FIRST_BYTES = b"\x28" + bytes(range(0x50, 0x60))


class CutBodyError(InputError):
    def __init__(self) -> None:
        super().__init__("its compressed body ends before the end of the page")


def decode_body(body: bytes, content_encoding: str | None) -> bytes:
    """Raises InputError if the body is cut, damaged, or larger than a page may be."""
    page = bytearray()
    for chunk in decode_chunks([body], content_encoding):
        page += chunk
        require_page_size(len(page))
    return bytes(page)


def decode_file(chunks: Iterable[bytes], codings: str, url: str) -> Iterator[bytes]:
    """Servers often send a `.gz` file as it is, and call that its coding."""
    if url.partition("?")[0].lower().endswith((".gz", ".tgz")):
        codings = codings.lower().replace("gzip", "", 1)
    return decode_chunks(chunks, codings)


def decode_chunks(chunks: Iterable[bytes], content_encoding: str | None) -> Iterator[bytes]:
    """Yields pieces of bounded size. As in browsers, a name that is no coding is passed over."""
    names = (name.strip() for name in (content_encoding or "").lower().split(","))
    decoders = [_DECODERS[name] for name in names if name in _DECODERS]
    if len(decoders) > len(_DECODERS):
        raise InputError(f"its body is compressed {len(decoders)} times over")
    for decoder in reversed(decoders):
        chunks = decoder(chunks)
    try:
        yield from filter(None, chunks)
    except (zlib.error, brotli.error, zstandard.ZstdError):
        raise InputError("the body is not compressed as its Content-Encoding says") from None


def _gzip(chunks: Iterable[bytes]) -> Iterator[bytes]:
    return _streams(chunks, lambda _: zlib.decompressobj(16 + zlib.MAX_WBITS), _GZIP_FIRST_BYTES)


def _deflate(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Some servers leave out the zlib header that the standard asks for."""

    def start(first: int) -> Any:
        has_header = first & 0x0F == _ZLIB_METHOD
        return zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)

    return _streams(chunks, start, b"")


def _zstd(chunks: Iterable[bytes]) -> Iterator[bytes]:
    context = zstandard.ZstdDecompressor()
    return _streams(chunks, lambda _: context.decompressobj(), _ZSTD_FIRST_BYTES)


def _streams(
    chunks: Iterable[bytes], start: Callable[[int], Any], first_bytes: bytes
) -> Iterator[bytes]:
    """A further stream starts with one of `first_bytes`. Anything else after a stream is litter."""
    stream, is_over = None, False
    for chunk in chunks:
        for offset in range(0, len(chunk), _INPUT_BYTES):
            piece = chunk[offset : offset + _INPUT_BYTES]
            while piece and not is_over:
                if stream is not None and stream.eof and piece[0] not in first_bytes:
                    is_over = True
                    break
                if stream is None or stream.eof:
                    stream = start(piece[0])
                yield stream.decompress(piece)
                piece = stream.unused_data
    if stream is not None and not stream.eof:
        raise CutBodyError


def _brotli(chunks: Iterable[bytes]) -> Iterator[bytes]:
    stream, is_started = brotli.Decompressor(), False
    for chunk in filter(None, chunks):
        is_started = True
        yield stream.process(chunk, output_buffer_limit=_OUTPUT_BYTES)
        while not stream.is_finished() and (
            more := stream.process(b"", output_buffer_limit=_OUTPUT_BYTES)
        ):
            yield more
    if is_started and not stream.is_finished():
        raise CutBodyError


_DECODERS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}

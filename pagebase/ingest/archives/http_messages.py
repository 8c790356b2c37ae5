"""HTTP responses as an archive holds them: as they were sent, or decoded by the archiver."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO, Any, NamedTuple

from pagebase.errors import InputError
from pagebase.ingest.archives.streams import peek, stream_of
from pagebase.ingest.file_types import type_by_signature
from pagebase.ingest.inputs import GZIP_START

_CHUNK_SIZE = re.compile(rb"([0-9a-f]{1,16})[ \t]*(?:;[^\r\n]*)?(?:\r?\n|\r?\Z)", re.IGNORECASE)
_TEXT = re.compile(rb"(\xef\xbb\xbf)?[\s -~]{16}")
_PIECE_BYTES = 1 << 20
_COMPRESSION = re.compile(r"gzip|deflate|\bbr\b|zstd", re.IGNORECASE)
_TAG_FIRST = re.compile(rb"(\xef\xbb\xbf)?\s*<[!?]?[\w-][ -~]{2}")


class ArchivedResponse(NamedTuple):
    """`status` is 0 if there is none. `payload` is all that follows the headers."""

    status: int
    headers: Any
    payload: bytes

    def header(self, name: str) -> str:
        return str(self.headers.get_header(name, "")) if self.headers else ""

    def body(self) -> bytes:
        """The payload without its chunks and compression. Raises InputError unless it is whole."""
        from pagebase.ingest.fetching.http_bodies import decode_body

        transfer = self.header("Transfer-Encoding")
        codings = f"{self.header('Content-Encoding')},{transfer}"
        # Archivers that run in a browser keep the headers, but write the body decoded.
        is_chunked = "chunked" in transfer.lower() and _CHUNK_SIZE.match(self.payload)
        body = b"".join(_unchunked(io.BytesIO(self.payload))) if is_chunked else self.payload
        if _COMPRESSION.search(codings):
            return body if _TAG_FIRST.match(body) else decode_body(body, codings)
        if not is_chunked:
            require_length(len(body), self.header("Content-Length"))
        return body


def file_chunks(response: ArchivedResponse, rest: IO[bytes], url: str) -> Iterator[bytes]:
    """As `body`, in pieces, for a payload that goes on in `rest`."""
    from pagebase.ingest.fetching.http_bodies import decode_file

    transfer = response.header("Transfer-Encoding")
    codings = f"{response.header('Content-Encoding')},{transfer}"
    chunks: Iterator[bytes] = chain([response.payload], iter(partial(rest.read, _PIECE_BYTES), b""))
    if is_chunked := "chunked" in transfer.lower() and _CHUNK_SIZE.match(response.payload):
        chunks = _unchunked(stream_of(chunks))
    start, body = peek(stream_of(chunks))
    chunks = iter(partial(body.read, _PIECE_BYTES), b"")
    if _COMPRESSION.search(codings):
        yield from chunks if _is_decoded(start, codings) else decode_file(chunks, codings, url)
        return
    size = 0
    for chunk in chunks:
        size += len(chunk)
        yield chunk
    if not is_chunked:
        require_length(size, response.header("Content-Length"))


def _is_decoded(start: bytes, codings: str) -> bool:
    if "gzip" in codings.lower():
        return not start.startswith(GZIP_START)
    return bool(type_by_signature(start) or _TEXT.match(start))


def parse_response(block: bytes) -> ArchivedResponse:
    """The final response, after any interim ones such as 100 and 103."""
    from warcio.statusandheaders import StatusAndHeadersParser

    parser, stream = StatusAndHeadersParser([], verify=False), io.BytesIO(block)
    status, headers = 0, None
    while stream.tell() < len(block) and (headers is None or 100 <= status < 200):
        headers = parser.parse(stream)
        status = _number(headers.get_statuscode())
    return ArchivedResponse(status, headers, stream.read())


def require_length(size: int, announced: str) -> None:
    # Proxies may join a repeated header with commas.
    if size < (expected := _number(announced.partition(",")[0])):
        raise InputError(f"its body is cut off after {size:,} of {expected:,} bytes")


def _number(text: str) -> int:
    return int(text) if text.strip().isdecimal() and len(text) < 20 else 0


def _unchunked(stream: IO[bytes]) -> Iterator[bytes]:
    while line := _CHUNK_SIZE.match(stream.readline(_PIECE_BYTES)):
        size = int(line[1], 16)
        if not size and line[0].endswith(b"\n"):
            return
        while size and (piece := stream.read(min(size, _PIECE_BYTES))):
            size -= len(piece)
            yield piece
        if stream.readline(2) not in (b"\n", b"\r\n"):
            break
    raise InputError("its chunked body is cut off or damaged")

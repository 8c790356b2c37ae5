"""HTTP responses as an archive holds them: as they were sent, or decoded by the archiver."""

import io
import re
from typing import Any, NamedTuple

from pagebase.errors import InputError

_CHUNK_SIZE = re.compile(rb"([0-9a-f]{1,16})[ \t]*(?:;[^\r\n]*)?(?:\r?\n|\r?\Z)", re.IGNORECASE)
_LINE_END = re.compile(rb"\r?\n")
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
        body = _without_chunks(self.payload) if is_chunked else self.payload
        if _COMPRESSION.search(codings):
            return body if _TAG_FIRST.match(body) else decode_body(body, codings)
        if not is_chunked:
            require_length(len(body), self.header("Content-Length"))
        return body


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


def _without_chunks(payload: bytes) -> bytes:
    chunks: list[bytes] = []
    position = 0
    while line := _CHUNK_SIZE.match(payload, position):
        size = int(line[1], 16)
        if not size and line[0].endswith(b"\n"):
            return b"".join(chunks)
        end = min(line.end() + size, len(payload))
        if not (line_end := _LINE_END.match(payload, end)):
            break
        chunks.append(payload[line.end() : end])
        position = line_end.end()
    raise InputError("its chunked body is cut off or damaged")

"""WARC files: the successful HTML and XML responses, with their capture times."""

import base64
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from pagebase.errors import InputError, UsageError
from pagebase.ingest.archives.captures import Timeline, parse_time, reason_to_skip
from pagebase.ingest.archives.streams import peek
from pagebase.ingest.inputs import (
    GZIP_START,
    NOT_A_PAGE,
    Capture,
    Failure,
    Input,
    Revisit,
    Skipped,
    is_page_type,
    read_page,
    starts_like_page,
    unzipped_page,
)
from pagebase.store.urls import normalise, without_credentials

_TRUNCATED = Skipped("truncated by the archiver")
_NOT_FROM_THE_WEB = Skipped("not from the web")
_TAG_FIRST = re.compile(rb"(\xef\xbb\xbf)?\s*<[!?]?[\w-][ -~]{2}")
_REST_OF_SECOND = 999_999
_CHUNK_BYTES = 1 << 16


class WarcReader:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        # The URL and time of each capture so far, by payload digest and by record ID.
        self._earlier: dict[str, tuple[str, int]] = {}

    def read(self, stream: IO[bytes], label: str) -> Iterator[Input]:
        for record in _records(stream):
            if record.rec_type not in ("response", "resource", "revisit"):
                continue
            target = record.rec_headers.get_header("WARC-Target-URI", "").strip("<>")
            if not target.lower().startswith(("http://", "https://")):
                yield _NOT_FROM_THE_WEB
                continue
            record_label = f"{label}, {without_credentials(target)}"
            try:
                yield self._input(record, normalise(target), record_label)
            except (InputError, UsageError) as error:
                yield Failure(record_label, str(error))

    def _input(self, record: Any, url: str, label: str) -> Input:
        header, http = record.rec_headers.get_header, record.http_headers
        is_revisit = record.rec_type == "revisit"
        content_type = http.get_header("Content-Type") if http else None
        if record.rec_type == "resource":
            content_type = record.content_type
        code = http.get_statuscode() if http else "200"
        status = int(code) if code.isdecimal() else 0
        if skipped := reason_to_skip(200 if is_revisit and status == 304 else status, content_type):
            return skipped
        if header("WARC-Truncated") and not is_revisit:
            return _TRUNCATED
        captured = parse_time(header("WARC-Date", ""))
        if is_revisit:
            return self._revisit(record, url, self._timeline.place(url, captured))
        body = _body(record, content_type)
        if body is None:
            return NOT_A_PAGE
        fetched = self._timeline.place(url, captured)
        for key in filter(None, (header("WARC-Payload-Digest"), header("WARC-Record-ID"))):
            self._earlier[key] = (url, fetched)
        return Capture(url, label, body, len(body), fetched, status, content_type)

    def _revisit(self, record: Any, url: str, fetched: int) -> Revisit:
        header = record.rec_headers.get_header
        digest = header("WARC-Payload-Digest", "")
        if earlier := self._earlier.get(header("WARC-Refers-To")) or self._earlier.get(digest):
            return Revisit(url, fetched, *earlier)
        like_url = normalise(header("WARC-Refers-To-Target-URI", url).strip("<>"))
        date = header("WARC-Refers-To-Date")
        like_time = parse_time(date) + _REST_OF_SECOND if date else fetched
        http = record.http_headers
        # The digest is of the body as it was sent, and what is stored was decoded.
        is_plain = not http or not any(
            http.get_header(name) for name in ("Content-Encoding", "Transfer-Encoding")
        )
        is_not_modified = "not-modified" in header("WARC-Profile", "")
        is_placed = is_not_modified or (date and not (is_plain and _sha1(digest)))
        return Revisit(url, fetched, like_url, like_time, None if is_placed else _sha1(digest))


def _sha1(digest: str) -> bytes:
    """Empty unless the digest is SHA-1, in base 32 or in hexadecimal."""
    algorithm, _, value = digest.partition(":")
    with suppress(ValueError):
        if algorithm.lower() == "sha1":
            return bytes.fromhex(value) if len(value) == 40 else base64.b32decode(value.upper())
    return b""


def _records(stream: IO[bytes]) -> Iterator[Any]:
    """warcio's own iterator takes a file that was cut off for a whole one."""
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.recordloader import ArcWarcRecordLoader

    loader = ArcWarcRecordLoader(verify_http=False)
    while line := stream.readline(_CHUNK_BYTES):
        if line.isspace():
            continue
        try:
            record = loader.parse_record_stream(stream, line, known_format="warc")
        except (ArchiveLoadFailed, AttributeError):
            raise EOFError("a record does not start where the one before it ends") from None
        if record.length is None:
            raise EOFError("a record has no length")
        yield record
        while record.raw_stream.read(_CHUNK_BYTES):
            pass
        _require_whole(record)


def _require_whole(record: Any) -> None:
    if record.raw_stream.limit:
        raise EOFError("the last record is incomplete")


def _body(record: Any, content_type: str | None) -> bytes | None:
    """Decoded, or None if it turns out to be no page."""
    import urllib3
    from warcio.bufferedreaders import ChunkedDataReader

    http = record.http_headers
    coding = http.get_header("Content-Encoding", "") if http else ""
    start, stream = peek(record.raw_stream)
    is_chunked = http and "chunked" in http.get_header("Transfer-Encoding", "").lower()
    may_be_page = coding or is_chunked or start.startswith(GZIP_START) or starts_like_page(start)
    if not (is_page_type(content_type) or may_be_page):
        return None
    body = read_page(stream)
    _require_whole(record)
    if is_chunked:
        body = read_page(ChunkedDataReader(io.BytesIO(body)))
    # Archivers that run in a browser keep the header, but write the body decoded.
    if coding and not _TAG_FIRST.match(body):
        decoder = urllib3.HTTPResponse(
            io.BytesIO(body), {"Content-Encoding": coding}, preload_content=False
        )
        try:
            body = read_page(decoder)  # type: ignore[arg-type]
        except urllib3.exceptions.DecodeError:
            raise InputError("the body is not compressed as its Content-Encoding says") from None
    return unzipped_page(body, content_type)

"""WARC files: the successful responses, with their capture times."""

import base64
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import IO

from pagebase.errors import InputError, UsageError
from pagebase.ingest.archives.captures import (
    NO_BODY,
    Timeline,
    parse_time,
    posted_url,
    reason_to_skip,
)
from pagebase.ingest.archives.http_messages import ArchivedResponse, file_chunks, parse_response
from pagebase.ingest.archives.warc_records import (
    HEAD_BYTES,
    KIND,
    LOCATION,
    MOST_BLOCK_BYTES,
    WarcRecord,
    WarcRequest,
    read_answers,
)
from pagebase.ingest.inputs import (
    GZIP_START,
    NOT_A_PAGE,
    Capture,
    Failure,
    FileCapture,
    Input,
    Revisit,
    Skipped,
    is_blank,
    is_page_type,
    require_page_size,
    starts_like_page,
    unzipped_page,
)
from pagebase.ingest.keeping import SCRIPT, Keeper, is_script
from pagebase.store.catalog.file_history import Kind, Labels
from pagebase.urls import is_web_url, normalise, without_credentials

_TRUNCATED = Skipped("truncated by the archiver")
_NOT_FROM_THE_WEB = Skipped("not from the web")
_FILE_KINDS: dict[str, Kind] = {"asset": "asset", "file": "file"}
_REST_OF_SECOND = 999_999


@dataclass
class _Segmented:
    """A record that the archiver cut into segments, which may lie in several files."""

    label: str
    parts: dict[int, WarcRecord] = field(default_factory=dict)
    last: int = 0

    def joined(self) -> WarcRecord | None:
        numbers = range(1, self.last + 1)
        if len(self.parts) != self.last or not all(it in self.parts for it in numbers):
            return None
        parts = [self.parts[number] for number in numbers]
        size = sum(part.size for part in parts)
        if parts[-1].header("Segment-Total-Length") != str(size):
            return None
        for part in parts[1:]:
            if reason := part.header("Truncated"):
                parts[0].headers.add_header("WARC-Truncated", reason)
        return replace(parts[0], block=b"".join(part.block for part in parts), size=size)


class WarcReader:
    """With a `keeper`, it also gives assets and files."""

    def __init__(self, timeline: Timeline, keeper: Keeper | None) -> None:
        self._keeper = keeper
        self._timeline = timeline
        # The URL and time of each capture so far, by payload digest and by record ID.
        self._earlier: dict[str, tuple[str, int]] = {}
        # By the first segment's record ID.
        self._segmented: dict[str, _Segmented] = {}
        self._segment_bytes = 0

    def read(self, stream: IO[bytes], label: str) -> Iterator[Input]:
        for found in read_answers(stream, self._take):
            record = self._join(found, label) if _is_segment(found) else found
            if record is None:
                continue
            if not (is_web_url(record.target) or _own_kind(record)):
                yield _NOT_FROM_THE_WEB
                continue
            record_label = _label(record, label)
            try:
                yield self._input(record, record_label)
            except (InputError, UsageError) as error:
                yield Failure(record_label, str(error))

    def unfinished(self) -> Iterator[Input]:
        """After the last file, the records that still lack a segment."""
        cause = "a segment of its record is missing: add all the WARC files of the crawl at once"
        for segmented in self._segmented.values():
            first = segmented.parts.get(1)
            skipped = first and _reason_to_skip(first, _response(first))
            yield skipped or Failure(segmented.label, cause)

    def _take(self, record: WarcRecord, rest: IO[bytes]) -> None:
        is_cut_short = len(record.block) < record.size
        if self._keeper and not _is_segment(record) and _holds_file(record):
            record.file = self._file(record, rest)
        elif is_cut_short and record.size <= MOST_BLOCK_BYTES and _is_wanted(record):
            record.block += rest.read()

    def _file(self, record: WarcRecord, rest: IO[bytes]) -> Input:
        assert self._keeper
        response, kind = _response(record), _own_kind(record)
        content_type = _content_type(record, response)
        if record.header("Truncated"):
            return _TRUNCATED
        if not kind and is_script(content_type, record.target):
            return SCRIPT
        if not (kind or response.payload):
            return NO_BODY
        labels = Labels(_FILE_KINDS.get(kind), content_type)
        if kind and is_web_url(location := record.headers.get_header(LOCATION, "")):
            labels = labels._replace(location=location)
        try:
            chunks = file_chunks(response, rest, record.target)
            return self._keeper.capture(record.target, "", chunks, labels)
        except InputError as error:
            return Failure("", str(error))

    def _placed(self, record: WarcRecord, file: Input, label: str) -> Input:
        """Its request is known only now."""
        method = (record.request or WarcRequest()).method
        if skipped := reason_to_skip(method, 200, None):
            return skipped
        if isinstance(file, Failure):
            return Failure(label, file.cause)
        if not isinstance(file, FileCapture):
            return file
        url = _url(record, record.target)
        return file._replace(url=url, label=label, fetched=self._note(record, url, "file"))

    def _note(self, record: WarcRecord, url: str, kind: str = "page") -> int:
        """Gives the capture its time, and remembers it for revisits."""
        fetched = self._timeline.place(url, parse_time(record.header("Date")), kind)
        for key in filter(None, (record.header("Payload-Digest"), record.header("Record-ID"))):
            self._earlier[key] = (url, fetched)
        return fetched

    def _join(self, part: WarcRecord, label: str) -> WarcRecord | None:
        origin = part.header("Segment-Origin-ID" if part.kind == "continuation" else "Record-ID")
        segmented = self._segmented.setdefault(origin, _Segmented(_label(part, label)))
        written = part.header("Segment-Number")
        number = int(written) if written.isdecimal() and len(written) < 10 else 0
        if self._segment_bytes + len(part.block) > MOST_BLOCK_BYTES:
            part.block = part.block[:HEAD_BYTES]
        self._segment_bytes += len(part.block)
        segmented.parts[number] = part
        if part.header("Segment-Total-Length"):
            segmented.last = number
        if whole := segmented.joined():
            del self._segmented[origin]
            self._segment_bytes -= len(whole.block)
        return whole

    def _input(self, record: WarcRecord, label: str) -> Input:
        response = _response(record)
        if record.file:
            return self._placed(record, record.file, label)
        is_get = (record.request or WarcRequest()).method == "GET"
        if self._keeper and is_get and (location := response.header("Location")):
            self._timeline.note_redirect(
                record.target, response.status, location, record.header("Date")
            )
        skipped = _reason_to_skip(record, response)
        if skipped and not (self._keeper and skipped == NOT_A_PAGE):
            return skipped
        url = _url(record, record.target)
        if record.kind == "revisit":
            if skipped and is_script(_content_type(record, response), url):
                return SCRIPT
            captured = parse_time(record.header("Date"))
            fetched = self._timeline.place(url, captured)
            if self._keeper:
                self._timeline.redirects.note_file(url, fetched)
            return self._revisit(record, response, url, fetched)
        if len(record.block) < record.size:
            require_page_size(record.size)
            raise InputError("too many segmented records are unfinished: add fewer files at once")
        content_type = _content_type(record, response)
        body = (
            None
            if skipped
            else response.payload and unzipped_page(response.body(), content_type, url)
        )
        if body is None and self._keeper:
            return self._placed(record, self._file(record, io.BytesIO()), label)
        if body is None:
            return NOT_A_PAGE
        if is_blank(body):
            return NO_BODY
        fetched = self._note(record, url)
        return Capture(url, label, body, len(body), fetched, response.status, content_type)

    def _revisit(
        self, record: WarcRecord, response: ArchivedResponse, url: str, fetched: int
    ) -> Revisit:
        header = record.header
        digest = header("Payload-Digest")
        if earlier := self._earlier.get(header("Refers-To")) or self._earlier.get(digest):
            return Revisit(url, fetched, *earlier, seen_since=earlier[1])
        like_url = _url(record, header("Refers-To-Target-URI").strip("<>") or record.target)
        date = parse_time(header("Refers-To-Date")) if header("Refers-To-Date") else None
        like_time = fetched if date is None else date + _REST_OF_SECOND
        is_not_modified = "not-modified" in header("Profile")
        # The digest is of the body as it was sent, and what is stored was decoded.
        if is_not_modified or (date and not (_is_plain(response) and _sha1(digest))):
            return Revisit(url, fetched, like_url, like_time, seen_since=date)
        return Revisit(url, fetched, like_url, like_time, _sha1(digest))


def _label(record: WarcRecord, file_label: str) -> str:
    return f"{file_label}, {without_credentials(record.target)}"


def _url(record: WarcRecord, target: str) -> str:
    request = record.request or WarcRequest()
    url = normalise(target)
    return posted_url(url, request.body_hash) if request.method == "POST" else url


def _is_segment(record: WarcRecord) -> bool:
    return record.kind == "continuation" or bool(record.header("Segment-Number"))


def _own_kind(record: WarcRecord) -> str:
    """Empty unless pagebase wrote the record."""
    return str(record.headers.get_header(KIND, ""))


def _holds_file(start: WarcRecord) -> bool:
    if start.kind == "revisit" or not (is_web_url(start.target) or _own_kind(start)):
        return False
    skipped = _reason_to_skip(start, _response(start))
    return skipped == NOT_A_PAGE or (not skipped and start.size > MOST_BLOCK_BYTES)


def _is_wanted(start: WarcRecord) -> bool:
    return _is_segment(start) or not _reason_to_skip(start, _response(start))


def _response(record: WarcRecord) -> ArchivedResponse:
    if record.kind == "resource" or not record.block:
        return ArchivedResponse(200, None, record.block)
    return parse_response(record.block)


def _content_type(record: WarcRecord, response: ArchivedResponse) -> str | None:
    if record.kind == "resource":
        return record.headers.get_header("Content-Type") or None
    return response.header("Content-Type") or None


def _is_plain(response: ArchivedResponse) -> bool:
    return not (response.header("Content-Encoding") or response.header("Transfer-Encoding"))


def _reason_to_skip(record: WarcRecord, response: ArchivedResponse) -> Skipped | None:
    """The start of a record is enough to tell."""
    if kind := _own_kind(record):
        return NOT_A_PAGE if kind in _FILE_KINDS else None
    is_revisit, content_type = record.kind == "revisit", _content_type(record, response)
    status = 200 if is_revisit and response.status == 304 else response.status
    if skipped := reason_to_skip((record.request or WarcRequest()).method, status, content_type):
        return skipped
    if is_revisit:
        return None
    if record.header("Truncated"):
        return _TRUNCATED
    start = response.payload
    may_be_page = not _is_plain(response) or start.startswith(GZIP_START) or starts_like_page(start)
    return None if may_be_page or is_page_type(content_type, record.target) else NOT_A_PAGE


def _sha1(digest: str) -> bytes:
    """Empty unless the digest is SHA-1, in base 32 or in hexadecimal."""
    algorithm, _, value = digest.partition(":")
    with suppress(ValueError):
        if algorithm.lower() == "sha1":
            return bytes.fromhex(value) if len(value) == 40 else base64.b32decode(value.upper())
    return b""

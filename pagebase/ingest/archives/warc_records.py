"""The records of a WARC file, and which request each response answers."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any, NamedTuple, TypeAlias

import xxhash

from pagebase.errors import UsageError
from pagebase.ingest.archives.captures import parse_time
from pagebase.ingest.cleaning import MAX_PAGE_BYTES
from pagebase.ingest.inputs import Input

HEAD_BYTES = 1 << 16
MOST_BLOCK_BYTES = MAX_PAGE_BYTES + HEAD_BYTES

# Our own headers: whether a record is a page, an asset or a file, and where its redirects led.
KIND, LOCATION = "Pagebase-Kind", "Pagebase-Location"

_ANSWERS = ("response", "resource", "revisit")
# A request may come after its response, which waits for it at most so long.
_MOST_WAITING, _MOST_WAITING_BYTES = 1000, 16 << 20


class WarcRequest(NamedTuple):
    method: str = "GET"
    body_hash: str = ""


@dataclass
class WarcRecord:
    """`block` may be only the start of the `size` bytes that the record holds.

    `request` is the one that a request record holds, or that any other record answers. `file` is
    what became of a body that was taken as a file.
    """

    kind: str
    headers: Any
    block: bytes
    size: int
    request: WarcRequest | None = None
    is_answered: bool = False
    file: Input | None = None

    def header(self, name: str) -> str:
        return str(self.headers.get_header(f"WARC-{name}", "")).strip()

    @property
    def weight(self) -> int:
        """The most bytes that it holds in memory."""
        return self.size if self.file else len(self.block)

    @property
    def target(self) -> str:
        return self.header("Target-URI").strip("<>")

    def time(self) -> int:
        """0 if the date cannot be read."""
        try:
            return parse_time(self.header("Date"))
        except UsageError:
            return 0

    def links(self) -> list[tuple[str, str]]:
        """A request and its response share one of these."""
        names = ("warc-record-id", "warc-concurrent-to")
        headers = self.headers.headers
        return [(self.target, it.strip("<>")) for name, it in headers if name.lower() in names]


Take: TypeAlias = Callable[[WarcRecord, IO[bytes]], None]
"""Given a record with its start, it reads what it needs of the rest into the record."""


def read_answers(stream: IO[bytes], take: Take) -> Iterator[WarcRecord]:
    """The records that may hold a page or a part of one, in order, each with its request if any."""
    pairing = _Pairing()
    try:
        for record in _records(stream, take):
            yield from pairing.add(record)
    except Exception:
        yield from pairing.rest()
        raise
    yield from pairing.rest()


class _Pairing:
    """Requests and responses are paired by their IDs, or else by being neighbours."""

    def __init__(self) -> None:
        self._waiting: deque[WarcRecord] = deque()
        self._waiting_bytes = 0
        self._previous: WarcRecord | None = None
        self._requests: dict[tuple[str, str], WarcRecord] = {}
        self._answers: dict[tuple[str, str], WarcRecord] = {}

    def add(self, record: WarcRecord) -> Iterator[WarcRecord]:
        is_request = record.kind == "request"
        own, others = (
            (self._requests, self._answers) if is_request else (self._answers, self._requests)
        )
        links = record.links()
        if other := next((others[link] for link in links if link in others), None):
            request, answer = (record, other) if is_request else (other, record)
            answer.request, request.is_answered = request.request, True
        else:
            own.update(dict.fromkeys(links, record))
        self._waiting.append(record)
        self._waiting_bytes += record.weight
        while len(self._waiting) > _MOST_WAITING or (
            self._waiting_bytes > _MOST_WAITING_BYTES and len(self._waiting) > 3
        ):
            yield from self._release()

    def rest(self) -> Iterator[WarcRecord]:
        while self._waiting:
            yield from self._release()

    def _release(self) -> Iterator[WarcRecord]:
        record = self._waiting.popleft()
        self._waiting_bytes -= record.weight
        # Another method is remembered, however late its response comes.
        if record.kind != "request" or record.is_answered or record.request == WarcRequest():
            for link in record.links():
                (self._requests if record.kind == "request" else self._answers).pop(link, None)
        if record.kind in _ANSWERS and not record.request and (found := self._neighbour(record)):
            record.request, found.is_answered = found.request, True
        self._previous = record if record.kind == "request" else None
        if record.kind != "request":
            yield record

    def _neighbour(self, answer: WarcRecord) -> WarcRecord | None:
        def fits(it: WarcRecord) -> bool:
            return it.kind == "request" and it.target == answer.target and not it.is_answered

        if self._previous and fits(self._previous):
            return self._previous
        following, rival, rivals_next = [*islice(self._waiting, 3), None, None, None][:3]
        if not (following and fits(following)):
            return None
        if rival and rival.kind in _ANSWERS and rival.target == answer.target and not rival.request:
            # Between two responses, a request goes with the nearer in time, or else the later.
            own, rivals = (abs(it.time() - following.time()) for it in (answer, rival))
            if rivals < own or (rivals == own and not (rivals_next and fits(rivals_next))):
                return None
        return following


def _records(stream: IO[bytes], take: Take) -> Iterator[WarcRecord]:
    """warcio's own iterator takes a file that was cut off for a whole one."""
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.recordloader import ArcWarcRecordLoader

    loader = ArcWarcRecordLoader()
    while line := stream.readline(HEAD_BYTES):
        if line.isspace():
            continue
        try:
            found = loader.parse_record_stream(stream, line, "warc", no_record_parse=True)
        except (ArchiveLoadFailed, AttributeError):
            raise EOFError("a record does not start where the one before it ends") from None
        if not found.rec_headers.get_header("Content-Length", "").strip().isdecimal():
            raise EOFError("a record has no length")
        block = found.raw_stream
        record = WarcRecord(found.rec_type, found.rec_headers, block.read(HEAD_BYTES), found.length)
        if record.kind == "request":
            record.request, record.block = _request(record.block, block), b""
            yield record  # Even if it is cut off, it tells what its response is.
        elif record.kind in (*_ANSWERS, "continuation"):
            take(record, block)
        while block.read(HEAD_BYTES):
            pass
        if block.limit:
            raise EOFError("the last record is incomplete")
        if record.kind in (*_ANSWERS, "continuation"):
            yield record


def _request(start: bytes, rest: IO[bytes]) -> WarcRequest:
    method = start[:20].partition(b" ")[0].decode("latin-1").upper()
    if method == "GET" or not method.isalpha():
        return WarcRequest()
    body = xxhash.xxh32(start.partition(b"\r\n\r\n" if b"\r\n\r\n" in start else b"\n\n")[2])
    while more := rest.read(HEAD_BYTES):
        body.update(more)
    return WarcRequest(method, body.hexdigest())

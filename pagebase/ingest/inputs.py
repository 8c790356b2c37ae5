"""What sources turn into: captures to load, and inputs that were passed over or refused."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, NamedTuple, TypeAlias, cast

from pagebase.errors import InputError
from pagebase.ingest.cleaning import MAX_PAGE_BYTES
from pagebase.ingest.cleaning.sniffing import (
    Reading,
    data_name,
    data_type,
    media_type,
    starts_like_json,
)
from pagebase.store.catalog.blobs import Blob
from pagebase.store.catalog.file_history import Labels, StoredFile
from pagebase.urls import with_query

GZIP_START = b"\x1f\x8b"
START_BYTES = 1024

_PAGE_START = re.compile(
    rb"(\xef\xbb\xbf)?(?>\s|<!--.*?-->)*"
    rb"<(!doctype\s+html|html|head|body|\?xml|rss|feed|urlset|sitemapindex)\b",
    re.IGNORECASE | re.DOTALL,
)
# White space and byte-order marks, in UTF-8, UTF-16 or UTF-32.
_BLANK = re.compile(rb"(?:[\s\0\x1a]|\xef\xbb\xbf|\xff\xfe|\xfe\xff|\xc2?\xa0|\xe3\x80\x80)*+")


class Capture(NamedTuple):
    """One page before cleaning. `label` names it in messages; `fetched` is None for now.

    `body` is the bytes, or the path of the file that holds them, or None if the page is gone.
    `file` is the absolute path by which a folder would give it.
    """

    url: str
    label: str
    body: bytes | str | None
    size: int
    fetched: int | None = None
    status: int | None = None
    content_type: str | None = None
    file: str | None = None


class FileCapture(NamedTuple):
    """An asset or a file. `content` is None if it is gone, or the stored version that it equals.

    `is_page` says that it is also loaded as a page, and `may_be_cut` that nothing marked its end.
    """

    url: str
    label: str
    content: Blob | StoredFile | None
    fetched: int | None
    labels: Labels
    is_page: bool = False
    may_be_cut: bool = False


class Revisit(NamedTuple):
    """An archive's note that at `fetched` the page was as `like_url` had been at `like_time`.

    `sha1`, if given, is that of the bytes meant, which the note does not place for certain.
    `seen_since`, if given, is when they were captured: an earlier version is not the one meant.
    With `is_redirect`, the URL led to `like_url`, which counts only if that is a file.
    """

    url: str
    fetched: int
    like_url: str
    like_time: int
    sha1: bytes | None = None
    seen_since: int | None = None
    file: str | None = None
    is_redirect: bool = False


class SplitEnd(NamedTuple):
    """The file at `url` was read to its end, and has so many records."""

    url: str
    records: int


class Guess(NamedTuple):
    """An input that declares no encoding, and was read in one that is not UTF-8."""

    source: str
    encoding: str


class Skipped(NamedTuple):
    """An input that is not meant to be loaded, which is no error."""

    reason: str


@dataclass(frozen=True)
class Failure:
    """An input that could not be loaded."""

    source: str
    cause: str

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


Input: TypeAlias = Capture | FileCapture | Revisit | SplitEnd | Guess | Skipped | Failure

NOT_A_PAGE = Skipped("not HTML or XML")


def is_page_type(content_type: str | None, url: str = "") -> bool:
    """Under a vague type, the URL may name a format of data."""
    kind = media_type(content_type)
    if kind.endswith(("html", "/xml", "+xml")):
        return not kind.startswith("image/")
    by_name = data_name(url.partition("?")[0]) if is_vague_type(kind) else None
    return _can_read(data_type(kind) or by_name)


def is_named_as_data(name: str) -> bool:
    return _can_read(data_name(name))


def _can_read(reading: Reading | None) -> bool:
    if reading is Reading.PDF:
        from pagebase.ingest.cleaning.pdf_input import reads_pdf

        return reads_pdf()
    return reading is not None


def is_vague_type(content_type: str | None) -> bool:
    """Servers often send pages that they do not recognise under these types."""
    kind = media_type(content_type)
    # Windows calls CSV an Excel file.
    return kind in ("", "text/plain", "application/vnd.ms-excel") or kind.endswith(
        ("/octet-stream", "gzip")
    )


def starts_like_page(start: bytes) -> bool:
    start = start[:START_BYTES]
    is_pdf = start.startswith(b"%PDF-") and _can_read(Reading.PDF)
    return bool(_PAGE_START.match(start)) or starts_like_json(start) or is_pdf


def is_blank(body: bytes) -> bool:
    return bool(_BLANK.fullmatch(body))


def record_url(url: str, number: int) -> str:
    return with_query(url, f"record={number}")


def require_page_size(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise InputError(
            f"it is larger than the limit of {MAX_PAGE_BYTES >> 20} MiB for one page; "
            "`add --split ELEMENT` loads XML, JSON or CSV record by record"
        )


def read_page(stream: IO[bytes]) -> bytes:
    """Reads no further than is needed to see that the limit is passed."""
    body = bytearray()
    while chunk := stream.read(1 << 20):
        body += chunk
        require_page_size(len(body))
    return bytes(body)


def unzipped_page(body: bytes, content_type: str | None, url: str = "") -> bytes | None:
    """None if the body is no page."""
    return unzipped(body, lambda start: is_page_type(content_type, url) or starts_like_page(start))


def unzipped(body: bytes, is_wanted: Callable[[bytes], bool]) -> bytes | None:
    """A body from the web, which may be a gzip file as sitemaps are, if its start is wanted."""
    if not body.startswith(GZIP_START):
        return body if is_wanted(body) else None
    try:
        with gzip.open(io.BytesIO(body)) as file:
            if not is_wanted(file.read(START_BYTES)):
                return None
            file.seek(0)
            return read_page(cast(IO[bytes], file))
    except (OSError, EOFError, zlib.error):
        raise InputError("it is a damaged gzip file") from None

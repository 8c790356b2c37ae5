"""Writes the current pages, assets and files as a WARC, each with its bytes and its time.

Of the HTTP headers only the type and the length are written, so it holds no cookie or login.
"""

import hashlib
import os
from collections.abc import Iterator
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import quote

from webencodings import LABELS

from pagebase import times
from pagebase.errors import OutputError
from pagebase.ingest.archives.streams import stream_of
from pagebase.ingest.archives.warc_records import KIND, LOCATION
from pagebase.ingest.file_types import type_by_name, type_by_signature
from pagebase.store import files, pages
from pagebase.store.catalog.content import fingerprint_of
from pagebase.store.catalog.file import is_reserved
from pagebase.store.snapshot import Snapshot
from pagebase.urls import UrlFilter, is_web_url

_TYPES = {
    "html": "text/html",
    "xml": "application/xml",
    "json": "application/json",
    "csv": "text/csv",
}
_PRINTABLE = "".join(map(chr, range(32, 127)))


class _Record(NamedTuple):
    url: str
    kind: str
    content_type: str
    fetched: datetime
    size: int
    pieces: Iterator[bytes]
    location: str | None = None


def write_warc(snapshot: Snapshot, target: Path) -> int:
    """Gives the number of pages and files. The WARC gets its name only when it is whole."""
    if is_reserved(target):
        raise OutputError(f"{target} is part of a database; name another file")
    if os.path.lexists(target):
        raise OutputError(f"{target} exists: name a new file")
    draft = target.with_name(f".pagebase-{os.urandom(8).hex()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                count = _write(_records(snapshot), stream, target.name)
            draft.rename(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"cannot write to {target}: {error.strerror}") from error
    return count


def _records(snapshot: Snapshot) -> Iterator[_Record]:
    stored = {(file.collection, file.url): file for file in files.listed(snapshot)}
    for page in pages.list_versions(snapshot, UrlFilter(None), with_history=False):
        body = snapshot.original(page.version)
        type = page.content_type or _type_of(page, body)
        if not page.content_type and page.kind == "json" and _holds_lines(snapshot, page):
            type = "application/x-ndjson"
        if encoding := _chosen_encoding(snapshot, page, body):
            type = f"{type.partition(';')[0]}; charset={encoding}"
        # A PDF is a page and a file, and one record gives both back.
        twin = stored.get(key := (page.collection, page.url))
        if twin and body.startswith(b"%PDF-") and twin.digest == hashlib.sha256(body).digest():
            del stored[key]
        yield _Record(page.url, "page", type, page.fetched, len(body), iter([body]))
    for file in stored.values():
        labels, fetched = file.labels, times.from_microseconds(file.fetched)
        described = (labels.kind or "", labels.content_type or "", fetched, file.size or 0)
        yield _Record(file.url, *described, files.pieces(snapshot, file), labels.location)


def _holds_lines(snapshot: Snapshot, page: pages.Version) -> bool:
    return snapshot.xml(page.version).startswith(b'<json kind="lines"')


def _chosen_encoding(snapshot: Snapshot, page: pages.Version, body: bytes) -> str | None:
    """What --encoding said, which is stored only as a part of the page's fingerprint."""
    [stored] = snapshot.read_column("fingerprint", [page.version]).values()
    is_data = page.kind in ("json", "csv")
    for label in (None, *LABELS, *map(str.upper, LABELS)):
        if fingerprint_of(body, page.content_type, label, is_data=is_data) == stored:
            return label
    return None


def _type_of(page: pages.Version, body: bytes) -> str:
    """For a page from a file, which came with none."""
    if signed := type_by_signature(body):
        return signed
    if page.kind == "html" and page.url.lower().endswith((".xhtml", ".xht")):
        return "application/xhtml+xml"
    if page.kind == "csv" and type_by_name(page.url) == "text/tab-separated-values":
        return "text/tab-separated-values"
    return _TYPES.get(page.kind, "application/octet-stream")


def _write(records: Iterator[_Record], stream: IO[bytes], name: str) -> int:
    from warcio.warcwriter import WARCWriter

    writer = WARCWriter(stream, gzip=name.lower().endswith(".gz"), warc_version="1.1")
    software = {"software": f"pagebase/{version('pagebase')}", "format": "WARC File Format 1.1"}
    writer.write_record(writer.create_warcinfo_record(quote(os.fsencode(name)), software))
    count = 0
    for record in records:
        writer.write_record(_built(writer, record))
        count += 1
    return count


def _built(writer: Any, record: _Record) -> Any:
    from warcio.statusandheaders import StatusAndHeaders

    type = quote(record.content_type, _PRINTABLE, errors="replace")
    headers = {"WARC-Date": f"{record.fetched:%Y-%m-%dT%H:%M:%S.%fZ}", KIND: record.kind}
    if record.location:
        headers[LOCATION] = record.location
    body = {"payload": stream_of(record.pieces), "length": record.size}
    if not is_web_url(record.url):
        return writer.create_warc_record(
            record.url, "resource", warc_content_type=type, warc_headers_dict=headers, **body
        )
    fields = [("Content-Type", type), ("Content-Length", str(record.size))]
    http = StatusAndHeaders("200 OK", fields, protocol="HTTP/1.1")
    return writer.create_warc_record(
        record.url, "response", http_headers=http, warc_headers_dict=headers, **body
    )

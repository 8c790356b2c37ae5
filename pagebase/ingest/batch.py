"""The work on one batch that needs no catalog: read, clean, compress, index.

It runs in a worker process, on a cluster, or in the caller's own process for a small load.
"""

import io
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pagebase.errors import InputError, StoreError
from pagebase.ingest.cleaning import Cleaned, clean
from pagebase.ingest.cleaning.sniffing import Reading, data_reading
from pagebase.ingest.inputs import Capture, Failure, is_blank, require_page_size
from pagebase.ingest.script_shells import is_script_shell
from pagebase.ingest.sources.url_lists import is_url_list
from pagebase.store.catalog.content import Content, fingerprint_of, pack
from pagebase.store.catalog.history import Sighting, StoredVersion
from pagebase.store.catalog.segment_list import SEGMENT_BYTES
from pagebase.store.index.segment_files import write_segment

_CHECKED_FOR_SHELLS = 3


class Batch(NamedTuple):
    """`stored` is aligned with `captures`: the stored version that each would follow.

    `files` has, by path, what was read already, or why it could not be.
    """

    database: Path
    captures: list[Capture]
    stored: list[StoredVersion | None]
    encoding: str | None
    files: Mapping[str, bytes | InputError] | None = None


class Prepared(NamedTuple):
    """`results` is aligned with the captures. The segment indexes those with new content.

    `shells` are the URLs of the first pages from the web, if they look empty without their scripts.
    """

    results: list[Sighting | Failure]
    segment: str | None
    shells: list[str]


def with_files(batch: Batch) -> Batch:
    """The batch for another machine, where those paths may name other files or none."""
    files: dict[str, bytes | InputError] = {}
    _read_ahead(batch.captures)
    for capture in batch.captures:
        if isinstance(capture.body, str):
            try:
                files[capture.body] = _read(capture.body, capture.size)
            except InputError as error:
                files[capture.body] = error
    return batch._replace(files=files)


def prepare(batch: Batch, is_cancelled: Callable[[], bool] = lambda: False) -> Prepared:
    results: list[Sighting | Failure] = []
    pages: list[bytes] = []
    shells: list[str] = []
    if batch.files is None:
        _read_ahead(batch.captures)
    for capture, stored in zip(batch.captures, batch.stored, strict=True):
        if is_cancelled():
            raise StoreError("the load was cancelled")
        try:
            content, cleaned = _content(capture, stored, batch)
        except InputError as error:
            results.append(Failure(capture.label, str(error)))
            continue
        labels = (capture.fetched, capture.status, capture.content_type)
        guess = cleaned.guessed_encoding if cleaned else None
        results.append(Sighting(capture.url, content, *labels, capture.file, guess))
        if cleaned:
            pages.append(cleaned.xml)
            if (
                capture.status
                and len(pages) <= _CHECKED_FOR_SHELLS
                and is_script_shell(cleaned.xml)
            ):
                shells.append(capture.url)
    return Prepared(results, write_segment(batch.database, pages) if pages else None, shells)


def _content(
    capture: Capture, stored: StoredVersion | None, batch: Batch
) -> tuple[Content | int | None, Cleaned | None]:
    encoding = batch.encoding
    if capture.body is None:
        return None, None
    if isinstance(capture.body, bytes):
        original, name = capture.body, capture.url
    else:
        read = batch.files[capture.body] if batch.files else _read(capture.body, capture.size)
        if isinstance(read, InputError):
            raise read
        original, name = read, capture.label
    if is_blank(original):
        raise InputError("it is empty")
    reading = data_reading(original, capture.content_type, _path_of(name))
    if capture.content_type is None and _may_list_urls(original, reading) and is_url_list(original):
        raise InputError("it is a list of addresses, not a page: `add DB --urls FILE` loads them")
    if stored and stored.fingerprint == _fingerprint(
        original, capture.content_type, encoding, reading
    ):
        return stored.number, None
    return clean_and_pack(original, capture.content_type, encoding, name)


def clean_and_pack(
    original: bytes, content_type: str | None, encoding: str | None, name: str
) -> tuple[Content, Cleaned]:
    """What the catalog stores of a page, and its XML. `name` is its URL or its file."""
    path = _path_of(name)
    cleaned = clean(original, content_type=content_type, encoding=encoding, name=path)
    reading = data_reading(original, content_type, path)
    fingerprint = _fingerprint(original, content_type, encoding, reading)
    return pack(cleaned.xml, original, cleaned.kind, fingerprint), cleaned


def _path_of(name: str) -> str:
    return name.partition("?")[0] if "://" in name else name


def _may_list_urls(original: bytes, reading: Reading | None) -> bool:
    """A CSV file with a header is a table, whatever its cells hold."""
    if reading is Reading.CSV:
        return b"://" in original.partition(b"\n")[0].partition(b"\r")[0]
    return reading in (None, Reading.CSV_IF_TABLE)


def _fingerprint(
    original: bytes, content_type: str | None, encoding: str | None, reading: Reading | None
) -> bytes:
    is_data = reading not in (None, Reading.PDF)
    return fingerprint_of(original, content_type, encoding, is_data=is_data)


def _read_ahead(captures: list[Capture]) -> None:
    """Has the disk fetch the later files while the first are cleaned."""
    if not hasattr(os, "posix_fadvise"):
        return
    for capture in captures:
        if isinstance(capture.body, str):
            with suppress(OSError), io.FileIO(capture.body) as file:
                os.posix_fadvise(file.fileno(), 0, SEGMENT_BYTES, os.POSIX_FADV_WILLNEED)


def _read(path: str, size: int) -> bytes:
    require_page_size(size)
    try:
        with io.FileIO(path) as file:
            return file.readall()
    except OSError as error:
        raise InputError(error.strerror) from None

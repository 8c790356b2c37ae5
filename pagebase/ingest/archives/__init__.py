"""Reading what holds pages: compressed files, zip, tar, WARC, HAR, MHTML, and XML of many records.

A format is known by its first bytes. Everything is streamed; nothing is unpacked to disk.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, NamedTuple, TypeAlias

import xxhash

from pagebase.errors import InputError, UsageError
from pagebase.ingest.archives.bundles import Member, damage_errors, tar_members, zip_members
from pagebase.ingest.archives.captures import Timeline, read_har, read_mhtml
from pagebase.ingest.archives.compression import COMPRESSIONS, decompressed
from pagebase.ingest.archives.records import Splitter
from pagebase.ingest.archives.streams import peek
from pagebase.ingest.archives.warc import WarcReader
from pagebase.ingest.file_names import NO_HOST, is_wanted, is_worth_keeping, url_below
from pagebase.ingest.inputs import NOT_A_PAGE, Capture, Failure, Input, Skipped, is_blank, read_page
from pagebase.ingest.keeping import Keeper
from pagebase.store.catalog.blobs import PIECE_BYTES
from pagebase.store.catalog.file_history import Labels

Claim: TypeAlias = Callable[[str, str, str], Skipped | Failure | None]
"""Takes a URL, a label and a file, and objects if another file has that URL."""

_FORMATS = re.compile(
    rb"""(?P<gzip>\x1f\x8b) | (?P<bz2>BZh[1-9]1AY&SY) | (?P<lzma>\xfd7zXZ\0)
       | (?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)
       | (?P<zip>PK(?:\x03\x04|\x05\x06))
       | (?P<tar>.{257}ustar(?:\x0000|\ \ \0))
       | (?P<warc>WARC/\d)
       | (?:\xef\xbb\xbf)?
         (?: (?P<har>\s*\{\s*"log"\s*:\s*\{\s*"(?:version|creator|browser|pages|entries)")
           | (?P<mhtml>(?:[\w-]+:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)*?(?i:mime-version):) )""",
    re.VERBOSE | re.DOTALL,
)
_FORMAT_IN_NAME = re.compile(
    r"\.(?:(?P<har>har)|(?P<mhtml>mht(?:ml)?)|(?P<warc>warc))(?:\.gz|\.zst)?\Z", re.IGNORECASE
)
_LINK = Skipped("a link in an archive")
# Enough for a compressed WARC in a compressed tar.
_MOST_LAYERS = 4


class Place(NamedTuple):
    """Where a stream comes from. `url` is the one it has if it is one page; None for a pipe.

    `file` tells it from other streams, and `is_one_page` says that the user gave --url.
    """

    url: str | None
    label: str
    file: str
    base_url: str | None
    is_one_page: bool


def is_packed(start: bytes, name: str) -> bool:
    return _format_of(start, name) is not None


def _format_of(start: bytes, name: str) -> str | None:
    found = _FORMATS.match(start) or (not is_blank(start) and _FORMAT_IN_NAME.search(name))
    return found.lastgroup if found else None


def _damaged(label: str, error: Exception) -> Failure:
    cause = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
    return Failure(label, cause)


class Unpacker:
    """For one load, since a WARC may refer to captures in an earlier one."""

    def __init__(
        self, at: int | None, splitter: Splitter | None, claim: Claim, keeper: Keeper | None
    ) -> None:
        self._keeper = keeper
        self._timeline = Timeline(at)
        self._warcs = WarcReader(self._timeline, keeper)
        self._splitter = splitter
        self._claim = claim

    def read(self, stream: IO[bytes], place: Place, layer: int = 0) -> Iterator[Input]:
        """What lies before a damaged part is given, and then a Failure."""
        try:
            yield from self._unpack(stream, place, layer)
        except (InputError, UsageError) as error:
            yield Failure(place.label, str(error))
        except damage_errors() as error:
            yield _damaged(place.label, error)

    def unfinished(self) -> Iterator[Input]:
        """After the last file, what still waits for a later one."""
        yield from self._warcs.unfinished()
        yield from self._timeline.redirects.to_files()

    def _unpack(self, stream: IO[bytes], place: Place, layer: int) -> Iterator[Input]:
        start, whole = peek(stream)
        kind = _format_of(start, place.label)
        if kind is None:
            yield from self._document(whole, place)
        elif layer >= _MOST_LAYERS:
            raise InputError("it has archives within archives: unpack the outer ones")
        elif kind in COMPRESSIONS:
            with decompressed(kind, whole) as inner:
                yield from self._unpack(inner, place, layer + 1)
        elif kind == "mhtml":
            url = place.url if place.is_one_page else None
            yield from read_mhtml(
                read_page(whole), place.label, self._timeline, url, place.url, self._keeper
            )
        elif place.is_one_page:
            raise InputError("--url names one page, and this is an archive")
        elif kind == "warc":
            yield from self._warcs.read(whole, place.label)
        elif kind == "har":
            yield from read_har(whole, place.label, self._timeline, self._keeper)
        elif kind == "zip" and (layer or not stream.seekable()):
            raise InputError("a zip archive is read only as a file of its own: save it as one")
        else:
            for member in zip_members(stream) if kind == "zip" else tar_members(whole):
                try:
                    yield from self._member(member, place, layer + 1)
                except damage_errors() as error:
                    # A zip's files are packed one by one, so the rest may be sound.
                    if kind != "zip":
                        raise
                    yield _damaged(f"{place.label}/{member.path}", error)

    def _member(self, member: Member, archive: Place, layer: int) -> Iterator[Input]:
        label = f"{archive.label}/{member.path}"
        if member.open is None:
            yield _LINK
            return
        try:
            with member.open() as stream:
                start, whole = peek(stream)
                is_page = is_wanted(member.path.rpartition("/")[2], lambda: start)
                if not (is_page or (self._keeper and is_worth_keeping(member.path))):
                    yield NOT_A_PAGE
                    return
                if member.is_repeated:
                    raise InputError("the archive has an earlier file of this name: unpack it")
                base = archive.base_url or f"{archive.url or 'stdin:'}/"
                url, file = url_below(base, member.path), f"{archive.file}/{member.path}"
                if url is None:
                    yield NO_HOST
                elif self._keeper and not is_page:
                    chunks = iter(partial(whole.read, PIECE_BYTES), b"")
                    yield self._claim(url, label, file) or self._keeper.capture(
                        url, label, chunks, Labels()
                    )
                else:
                    place = archive._replace(url=url, label=label, file=file)
                    yield from self.read(whole, place, layer)
        except InputError as error:
            yield Failure(label, str(error))

    def _document(self, stream: IO[bytes], place: Place) -> Iterator[Input]:
        if place.url and (objection := self._claim(place.url, place.label, place.file)):
            yield objection
        elif self._splitter:
            if place.url is None:
                raise InputError("its records have no name: give --url")
            yield from self._splitter.records(stream, place.url, place.label)
        else:
            body = read_page(stream)
            url = place.url or f"stdin:{xxhash.xxh3_64_hexdigest(body)}"
            yield Capture(url, place.label, body, len(body))

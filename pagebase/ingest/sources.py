"""From what the user names (files, folders, URLs, standard input) to captures with their URLs."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, TypeAlias

import xxhash

from pagebase.errors import InputError, UsageError
from pagebase.ingest import folders
from pagebase.ingest.inputs import Capture, Failure, Skipped, read_page
from pagebase.store.catalog import is_database
from pagebase.store.urls import UrlFilter, file_url, normalise, path_to_url, without_credentials

if TYPE_CHECKING:
    from pagebase.ingest.download import Downloader

Source: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = Capture | Skipped | Failure

STANDARD_INPUT = "-"
_NO_MATCH = Skipped("not matching")
_REPEATED = Skipped("named twice")


class _Download(NamedTuple):
    url: str
    size: int = 64 << 10


def _is_web_address(source: Source) -> bool:
    return isinstance(source, str) and source.lstrip().lower().startswith(("http://", "https://"))


class Sources:
    """The inputs of one `add`, in order. Folders are listed at once, URLs fetched as needed."""

    def __init__(
        self,
        sources: Iterable[Source],
        *,
        base_url: str | None,
        url: str | None,
        match: str | None,
        timeout: float,
    ) -> None:
        named = list(sources)
        _validate(named, base_url, url, timeout)
        self._base_url = None if base_url is None else normalise(base_url).removesuffix("/") + "/"
        self._url = None if url is None else normalise(url)
        self._filter = UrlFilter(match)
        self._timeout = timeout
        self._downloader: Downloader | None = None
        self._claimed: dict[str, Capture] = {}
        self._inputs = [found for source in named for found in self._expand(source)]

    def expected_sizes(self) -> list[int]:
        """The size of each page; for a download, a guess."""
        return [found.size for found in self._inputs if isinstance(found, Capture | _Download)]

    def __iter__(self) -> Iterator[Input]:
        for found in self._inputs:
            yield self._download(found.url) if isinstance(found, _Download) else found

    def close(self) -> None:
        if self._downloader:
            self._downloader.close()

    def _expand(self, source: Source) -> Iterator[Input | _Download]:
        label = without_credentials(os.fspath(source))
        try:
            if _is_web_address(source):
                wanted = self._filter.accepts(normalise(str(source)))
                yield _Download(str(source).strip()) if wanted else _NO_MATCH
            elif source == STANDARD_INPUT:
                label = "standard input"
                if sys.stdin is None:
                    raise InputError("it is closed")
                yield self._stream(sys.stdin.buffer, label)
            else:
                yield from self._path(_as_path(source))
        except (InputError, UsageError) as error:
            yield Failure(label, str(error))
        except OSError as error:
            yield Failure(label, str(error.strerror))

    def _path(self, path: Path) -> Iterator[Input]:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            yield from self._folder(path)
        elif stat.S_ISREG(status.st_mode):
            below_base = self._base_url and self._base_url + path_to_url(path.name)
            url = self._url or below_base or file_url(path)
            yield self._claim(Capture(url, str(path), str(path.resolve()), status.st_size))
        else:
            with path.open("rb") as pipe:
                yield self._stream(pipe, str(path))

    def _folder(self, folder: Path) -> Iterator[Input]:
        if is_database(folder):
            raise InputError("it is a database; `pagebase dump` writes its pages to a folder")
        root = str(folder.resolve()).removesuffix("/") + "/"
        base = self._base_url or f"file://{path_to_url(root)}"
        shown = str(folder)
        for found in folders.members(folder):
            if isinstance(found, folders.Member):
                url, label = base + path_to_url(found.path), f"{shown}/{found.path}"
                yield self._claim(Capture(url, label, root + found.path, found.size))
            else:
                yield found

    def _stream(self, stream: BinaryIO, label: str) -> Input:
        body = read_page(stream)
        if not body:
            raise InputError("it is empty")
        url = self._url or f"stdin:{xxhash.xxh3_64_hexdigest(body)}"
        return self._claim(Capture(url, label, body, len(body)))

    def _claim(self, capture: Capture) -> Input:
        """Two files with one URL would hide each other, and swap places on every load."""
        if not self._filter.accepts(capture.url):
            return _NO_MATCH
        first = self._claimed.setdefault(capture.url, capture)
        if first is capture:
            return capture
        if first.body == capture.body or self._base_url is None:
            return _REPEATED
        return Failure(
            capture.label,
            f"its URL {capture.url} is that of {first.label} too: "
            "add it separately, with another --base-url or --at",
        )

    def _download(self, url: str) -> Input:
        from pagebase.ingest.download import Downloader

        self._downloader = self._downloader or Downloader(self._timeout)
        try:
            capture = self._downloader.fetch(url)
        except (InputError, UsageError) as error:
            return Failure(without_credentials(url), str(error))
        return capture._replace(url=self._url or capture.url)


def _as_path(source: Source) -> Path:
    if isinstance(source, str) and source.lower().startswith("file://"):
        from urllib.parse import unquote_to_bytes, urlsplit

        return Path(os.fsdecode(unquote_to_bytes(urlsplit(normalise(source)).path)))
    if source == "" or "\0" in os.fspath(source):
        raise InputError("that is not the name of a file")
    if isinstance(source, str) and "://" in source and not Path(source).exists():
        raise InputError("only http, https and file URLs can be loaded")
    return Path(source)


def _validate(sources: list[Source], base_url: str | None, url: str | None, timeout: float) -> None:
    if base_url is not None and url is not None:
        raise UsageError("give --base-url or --url, not both")
    if url is not None and (len(sources) != 1 or os.path.isdir(sources[0])):  # noqa: PTH112
        raise UsageError("--url names one page; for a folder or several files, give --base-url")
    if base_url is not None and STANDARD_INPUT in sources:
        raise UsageError("standard input has no name to put after --base-url: give --url")
    if base_url is not None and "?" in normalise(base_url):
        raise UsageError("--base-url takes the URL of a folder, without a query")
    if not 0 < timeout < 1e6:
        raise UsageError("--timeout takes a number of seconds above 0")

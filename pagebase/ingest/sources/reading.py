"""From what the user names (files, folders, URLs, standard input) to captures with their URLs."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, TypeAlias
from urllib.parse import unquote_to_bytes, urlsplit

from pagebase import times
from pagebase.confinement import Confinement
from pagebase.errors import InputError, UsageError
from pagebase.ingest.archives import Place, Unpacker, is_packed
from pagebase.ingest.archives.records import Splitter
from pagebase.ingest.archives.streams import peek
from pagebase.ingest.file_names import NO_HOST, SCHEMES, is_named_as_packed, is_wanted, url_below
from pagebase.ingest.file_types import is_asset_type, type_by_name, type_by_signature
from pagebase.ingest.inputs import (
    START_BYTES,
    Capture,
    Failure,
    FileCapture,
    Input,
    Revisit,
    Skipped,
    read_page,
    starts_like_page,
)
from pagebase.ingest.keeping import Keeper
from pagebase.ingest.sources import folders, local_files
from pagebase.ingest.sources.pruning import Folder
from pagebase.ingest.sources.url_lists import read_urls
from pagebase.query.engines.basex.address import is_address
from pagebase.store.catalog.file import is_database
from pagebase.text_files import checked_text
from pagebase.urls import (
    UrlFilter,
    file_url,
    host_of,
    is_web_url,
    normalise,
    path_to_url,
    without_credentials,
)

if TYPE_CHECKING:
    from pagebase.ingest.fetching.download import Downloader

Source: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = "-"
_STANDARD_INPUT_LABEL = "standard input"
_NO_MATCH = Skipped("not matching")
_REPEATED = Skipped("named twice")
_USUAL_COMPRESSION = 4


class _Download(NamedTuple):
    url: str
    size: int = 64 << 10


class _Packed(NamedTuple):
    """A file or a stream that is read only when its turn comes. `size` is a guess."""

    open: Callable[[], AbstractContextManager[IO[bytes]]]
    place: Place
    size: int
    file: str | None = None


class _Remote(NamedTuple):
    """A database on a BaseX server, whose documents are fetched when their turn comes."""

    documents: Iterator[Input]
    size: int


class _Kept(NamedTuple):
    """Assets and files, which are read when their turn comes."""

    read: Callable[[], Iterable[Input]]


_Planned: TypeAlias = Input | _Download | _Packed | _Remote | _Kept


def _is_web_address(source: Source) -> bool:
    return isinstance(source, str) and is_web_url(source.lstrip())


class Sources:
    """The inputs of one `add`, in order. Folders are listed at once; the rest is read as needed.

    `url_lists` are files of addresses. `at`, if given, overrides each capture's own time.
    With a `keeper`, assets and files are among the inputs. `downloaded` has the pages whose assets
    are still on the web, each with its time.
    """

    def __init__(
        self,
        sources: Iterable[Source],
        *,
        url_lists: Sequence[Source],
        base_url: str | None,
        url: str | None,
        at: datetime | None,
        match: str | None,
        splitter: Splitter | None,
        timeout: float,
        confinement: Confinement,
        keeper: Keeper | None = None,
        encoding: str | None = None,
    ) -> None:
        self.keeper = keeper
        self._encoding = encoding
        self.downloaded: list[tuple[str, int | None]] = []
        self.named_hosts: set[str] = set()
        named = list(sources)
        self.splits = splitter is not None
        _validate(named, base_url, url, self.splits, lists_urls=bool(url_lists))
        self._base_url = None if base_url is None else _as_base(base_url)
        self._url = None if url is None else normalise(url)
        self.at = None if at is None else times.to_microseconds(at)
        self.filter = UrlFilter(match)
        self._timeout = timeout
        self._confinement = confinement
        self._unpacker = Unpacker(self.at, splitter, self._claim_url, keeper)
        self.downloader: Downloader | None = None
        self._opened = ExitStack()
        # For each URL, the file that has it.
        self._claimed: dict[str, tuple[str, str]] = {}
        self.folders: list[Folder] = []
        self._inputs = [found for source in named for found in self._expand(source)]
        self._inputs += (found for source in url_lists for found in self._listed(source))

    def expected_sizes(self) -> list[int]:
        """The size of each page or archive; for all but a plain file, a guess."""
        sized = Capture | _Download | _Packed | _Remote
        return [found.size for found in self._inputs if isinstance(found, sized)]

    def is_counted(self) -> bool:
        """Whether each expected size is that of one page."""
        return not any(isinstance(found, _Packed | _Remote) for found in self._inputs)

    def __iter__(self) -> Iterator[Input]:
        for planned in self._inputs:
            for found in self._read(planned):
                if (
                    isinstance(found, Capture | FileCapture)
                    and found.fetched is None
                    and self.at is not None
                ):
                    found = found._replace(fetched=self.at)
                if self.keeper and isinstance(found, Capture):
                    yield from local_files.as_file(self.keeper, found)
                yield found
        yield from map(self._matching, self._unpacker.unfinished())

    def close(self) -> None:
        self._opened.close()

    def _read(self, planned: _Planned) -> Iterator[Input]:
        if isinstance(planned, _Download):
            yield self._download(planned.url)
        elif isinstance(planned, _Remote):
            yield from map(self._matching, planned.documents)
        elif isinstance(planned, _Kept):
            yield from planned.read()
        elif not isinstance(planned, _Packed):
            yield planned
        else:
            try:
                with planned.open() as stream:
                    for found in self._unpacker.read(stream, planned.place):
                        if planned.file and isinstance(found, Capture | Revisit):
                            found = found._replace(file=planned.file)
                        elif isinstance(found, FileCapture):
                            found = found._replace(labels=found.labels._replace(path=planned.file))
                        yield self._matching(found)
            except OSError as error:
                yield Failure(planned.place.label, str(error.strerror))

    def _matching(self, found: Input) -> Input:
        if isinstance(found, Capture | FileCapture | Revisit) and not self.filter.accepts(
            found.url
        ):
            return _NO_MATCH
        return found

    def _expand(self, source: Source) -> Iterator[_Planned]:
        label = without_credentials(os.fspath(source))
        try:
            if _is_web_address(source):
                wanted = self.filter.accepts(normalise(str(source)))
                yield _Download(str(source).strip()) if wanted else _NO_MATCH
            elif is_address(source):
                label = "a BaseX address"
                yield self._remote(str(source))
            elif source == STANDARD_INPUT:
                label = _STANDARD_INPUT_LABEL
                yield self._stream(_standard_input(), label)
            else:
                yield from self._path(_as_path(source))
        except (InputError, UsageError) as error:
            yield Failure(label, str(error))
        except OSError as error:
            yield Failure(label, str(error.strerror))

    def _listed(self, source: Source) -> Iterator[_Planned]:
        is_typed = source == STANDARD_INPUT
        label = _STANDARD_INPUT_LABEL if is_typed else without_credentials(os.fspath(source))
        if _is_web_address(source):
            raise UsageError(f"--urls takes a file of addresses; give {label} without --urls")
        try:
            with (
                nullcontext(_standard_input()) if is_typed else _as_path(source).open("rb") as file
            ):
                content = read_page(file)
            if is_packed(content[:START_BYTES], "") or starts_like_page(content):
                raise InputError("it is not a text with one address a line")
            text = checked_text(content, label)
        except (InputError, UsageError, OSError) as error:
            yield Failure(label, str(getattr(error, "strerror", error)))
            return
        seen = set()
        for found in read_urls(text, label):
            if isinstance(found, Failure):
                yield found
            else:
                yield from [_REPEATED] if found in seen else self._expand(found)
                seen.add(found)

    def _remote(self, text: str) -> _Remote | Failure:
        from pagebase.ingest.sources.basex import BaseXSource

        if not self._confinement.allows_private_network:
            raise InputError("a BaseX database is loaded with the owner's password: use `add`")
        database = BaseXSource(text, self._base_url, self._timeout)
        self._opened.callback(database.close)
        size = database.open()
        return size if isinstance(size, Failure) else _Remote(database.documents(), size)

    def _path(self, path: Path) -> Iterator[_Planned]:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            yield from self._folder(path)
        elif stat.S_ISREG(status.st_mode):
            below_base = self._base_url and self._base_url + path_to_url(path.name)
            url = self._url or below_base or file_url(path)
            with path.open("rb") as file:
                start = file.read(START_BYTES)
            capture = Capture(url, str(path), str(path.resolve()), status.st_size)
            if not self._url and is_wanted(path.name, lambda: start):
                capture = capture._replace(file=str(path.parent.resolve() / path.name))
            packed = is_packed(start, path.name)
            if self._base_url in SCHEMES and not packed:
                raise InputError(
                    f"--base-url {self._base_url} takes the folder that holds the hosts"
                )
            if self.keeper and not packed and _is_file(start, path.name):
                yield self._kept(capture)
                return
            yield (planned := self._file(capture, packed))
            if self.keeper and isinstance(planned, Capture) and not type_by_signature(start):
                yield _Kept(partial(local_files.saved_with, self.keeper, capture, self._encoding))
        else:
            yield self._stream(self._opened.enter_context(path.open("rb")), str(path))

    def _folder(self, folder: Path) -> Iterator[_Planned]:
        if is_database(folder):
            raise InputError("it is a database; `pagebase dump` writes its pages to a folder")
        root = str(folder.resolve()).removesuffix("/") + "/"
        base = self._base_url or f"file://{path_to_url(root)}"
        shown = str(folder)
        self.folders.append(listed := Folder(root, base, set()))
        for found in folders.members(folder, with_files=self.keeper is not None):
            if not isinstance(found, folders.FolderFile):
                yield found
            elif (url := url_below(base, found.path)) is None:
                yield NO_HOST
            else:
                listed.files.add(path := root + found.path)
                file = Capture(url, f"{shown}/{found.path}", path, found.size, file=path)
                packed = is_named_as_packed(found.path)
                yield self._file(file, packed) if found.is_page else self._kept(file)

    def _kept(self, file: Capture) -> _Planned:
        keeper = self.keeper
        assert keeper
        if not self.filter.accepts(file.url):
            return _NO_MATCH
        objection = self._claim_url(file.url, file.label, str(file.body))
        return objection or _Kept(lambda: [local_files.read_file(keeper, file)])

    def _file(self, file: Capture, packed: bool) -> _Planned:
        path = str(file.body)
        if not (packed or self.splits):
            if not self.filter.accepts(file.url):
                return _NO_MATCH
            return self._claim_url(file.url, file.label, path) or file
        place = Place(file.url, file.label, path, self._base_url, self._url is not None)
        size = file.size * _USUAL_COMPRESSION
        return _Packed(lambda: Path(path).open("rb"), place, size, file.file)

    def _stream(self, stream: IO[bytes], label: str) -> _Packed:
        start, whole = peek(stream)
        if not start:
            raise InputError("it is empty")
        place = Place(self._url, label, label, self._base_url, self._url is not None)
        return _Packed(lambda: nullcontext(whole), place, len(start))

    def _claim_url(self, url: str, label: str, file: str) -> Skipped | Failure | None:
        """Two files with one URL would hide each other, and swap places on every load."""
        if url not in self._claimed:
            self._claimed[url] = (label, file)
            return None
        first_label, first_file = self._claimed[url]
        if first_file == file or self._base_url is None:
            return _REPEATED
        return Failure(
            label,
            f"its URL {url} is that of {first_label} too: "
            "add it separately, with another --base-url or --at",
        )

    def _download(self, url: str) -> Input:
        from pagebase.ingest.fetching.credentials import Credentials
        from pagebase.ingest.fetching.download import Downloader, adapter_for

        if self.downloader is None:
            self.downloader = Downloader(
                self._timeout, Credentials(self._confinement), adapter_for(self._confinement)
            )
            self._opened.callback(self.downloader.close)
        try:
            capture = self.downloader.fetch(url)
        except (InputError, UsageError) as error:
            return Failure(without_credentials(url), str(error))
        fetched = capture.fetched if self.at is None else self.at
        if self.keeper and capture.body:
            self.downloaded.append((self._url or capture.url, fetched))
            self.named_hosts.add(host_of(normalise(url)))
        return capture._replace(url=self._url or capture.url, fetched=fetched)


def _as_base(url: str) -> str:
    scheme = url.strip().lower()
    return scheme if scheme in SCHEMES else normalise(url).removesuffix("/") + "/"


def _is_file(start: bytes, name: str) -> bool:
    """Whether a file that the user named is plainly no page."""
    return not is_wanted(name, lambda: start) and (
        bool(type_by_signature(start)) or is_asset_type(type_by_name(name)) or b"\0\0" in start
    )


def _standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise InputError("it is closed")
    return sys.stdin.buffer


def _as_path(source: Source) -> Path:
    if isinstance(source, str) and source.lower().startswith("file://"):
        return Path(os.fsdecode(unquote_to_bytes(urlsplit(normalise(source)).path)))
    if source == "" or "\0" in os.fspath(source):
        raise InputError("that is not the name of a file")
    if isinstance(source, str) and "://" in source and not Path(source).exists():
        raise InputError("only http, https, file and basex URLs can be loaded")
    return Path(source)


def _validate(
    sources: list[Source], base_url: str | None, url: str | None, splits: bool, *, lists_urls: bool
) -> None:
    if lists_urls and (url is not None or splits):
        raise UsageError("--url and --split do not apply to the addresses of --urls")
    if base_url is not None and url is not None:
        raise UsageError("give --base-url or --url, not both")
    if url is not None and (len(sources) != 1 or os.path.isdir(sources[0])):  # noqa: PTH112
        raise UsageError("--url names one page; for a folder or several files, give --base-url")
    if (url is not None or splits) and any(map(is_address, sources)):
        raise UsageError("--url and --split do not apply to a BaseX database; --base-url does")
    if base_url is not None and STANDARD_INPUT in sources:
        raise UsageError("standard input has no name to put after --base-url: give --url")
    if base_url is not None and "?" in _as_base(base_url):
        raise UsageError("--base-url takes the URL of a folder, without a query")
    if splits and any(map(_is_web_address, sources)):
        raise UsageError("--split reads files and standard input: download the file first")
    if splits and STANDARD_INPUT in sources and url is None:
        raise UsageError("the records of standard input have no name: give --url")

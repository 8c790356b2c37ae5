"""The files in a zip or tar archive."""

import os
import posixpath
import stat
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, TYPE_CHECKING, NamedTuple, cast

from pagebase.errors import InputError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_TAR_END_MARK = bytes(512)
_SKIPPED_BYTES = 1 << 16
_MOST_TAR_HEADER_BYTES = 1 << 20


class Member(NamedTuple):
    """`path` is relative, and has no `..`. It can be opened until the next member is asked for.

    A link has no `open`.
    """

    path: str
    open: Callable[[], IO[bytes]] | None
    is_repeated: bool = False


class _TarStream:
    """A stream as a file that seeks forwards.

    tarfile reads headers into memory whatever size they claim, so their reading is rationed here.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._position = 0
        self.header_bytes_left: int | None = _MOST_TAR_HEADER_BYTES
        self.last_read = b""

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        if position < self._position:
            raise OSError("a header points backwards")
        while skipped := self._stream.read(min(position - self._position, _SKIPPED_BYTES)):
            self._position += len(skipped)

    def read(self, size: int) -> bytes:
        if self.header_bytes_left is not None:
            if not 0 <= size <= self.header_bytes_left:
                raise OSError("a header is too long")
            self.header_bytes_left -= size
        self.last_read = self._stream.read(size)
        self._position += len(self.last_read)
        return self.last_read


def damage_errors() -> tuple[type[Exception], ...]:
    """What the readers of compressed data raise."""
    import lzma
    import tarfile
    import zipfile
    import zlib

    from zstandard import ZstdError

    # tarfile recurses for each header that extends the next one.
    own = (zlib.error, lzma.LZMAError, tarfile.TarError, RecursionError, zipfile.BadZipFile)
    return OSError, EOFError, ZstdError, *own


def zip_members(stream: IO[bytes]) -> Iterator[Member]:
    """Sorted by path, as in a folder."""
    import zipfile

    try:
        archive = zipfile.ZipFile(stream)
    except (ValueError, NotImplementedError) as error:
        raise zipfile.BadZipFile(error) from None
    with archive:
        # Of two files with one path, unpacking leaves the later one.
        entries = {
            _inside(_zip_name(it)): it for it in archive.infolist() if it.filename[-1:] != "/"
        }
        for path in sorted(entries, key=os.fsencode):
            is_link = stat.S_ISLNK(entries[path].external_attr >> 16)
            yield Member(path, None if is_link else partial(_open_zipped, archive, entries[path]))


def tar_members(stream: IO[bytes]) -> Iterator[Member]:
    """In the archive's own order, which is the only one that a stream allows."""
    import tarfile

    source, paths = _TarStream(stream), set()
    try:
        with tarfile.TarFile(fileobj=cast(IO[bytes], source)) as archive:
            while entry := archive.next():
                source.header_bytes_left = None
                path = _inside(entry.name)
                if entry.isfile():
                    opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, entry))
                    yield Member(path, opener, path in paths)
                    paths.add(path)
                elif entry.issym() or entry.islnk():
                    yield Member(path, None)
                source.header_bytes_left = _MOST_TAR_HEADER_BYTES
    except (ValueError, IndexError) as error:
        raise tarfile.ReadError(error) from None
    # tarfile takes a missing or a damaged header for the end.
    if source.last_read != _TAR_END_MARK:
        raise EOFError("a header or the end mark is missing")
    # Reading on also reaches the checksum of a compressed tar.
    while rest := stream.read(_SKIPPED_BYTES):
        if rest.strip(b"\0"):
            raise EOFError("it goes on after its end mark")


def _zip_name(entry: "ZipInfo") -> str:
    """Most tools write UTF-8 names without saying so. Other names keep their bytes."""
    is_marked = entry.flag_bits & _NAMED_IN_UTF8
    name = entry.filename if is_marked else os.fsdecode(entry.orig_filename.encode("cp437"))
    return name.replace("\\", "/")


def _open_zipped(archive: "ZipFile", entry: "ZipInfo") -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError("it is encrypted: unpack the archive with its password")
    try:
        return archive.open(entry)
    except NotImplementedError:
        raise InputError("its compression method is unknown: unpack the archive") from None
    except ValueError as error:
        raise InputError(f"it is damaged ({error})") from None


def _inside(path: str) -> str:
    return posixpath.normpath(f"/{path}").lstrip("/")

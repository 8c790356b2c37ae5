"""The files in a zip or tar archive."""

import os
import posixpath
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, TYPE_CHECKING, Any, NamedTuple, cast

from pagebase.errors import InputError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_TAR_BLOCK = 512
_MOST_TAR_HEADER_BYTES = 1 << 20


class Member(NamedTuple):
    """`path` is relative, and has no `..`. It can be opened until the next member is asked for."""

    path: str
    open: Callable[[], IO[bytes]]


def damage_errors() -> tuple[type[Exception], ...]:
    """What the readers of compressed data raise."""
    import lzma
    import tarfile
    import zipfile
    import zlib

    # tarfile recurses for each header that extends the next one.
    own = (zlib.error, lzma.LZMAError, tarfile.TarError, RecursionError, zipfile.BadZipFile)
    return OSError, EOFError, *own


def zip_members(stream: IO[bytes]) -> Iterator[Member]:
    """Sorted by path, as in a folder."""
    import zipfile

    try:
        archive = zipfile.ZipFile(stream)
    except (ValueError, NotImplementedError) as error:
        raise zipfile.BadZipFile(error) from None
    with archive:
        members = (
            Member(_inside(_zip_name(entry)), partial(_open_zipped, archive, entry))
            for entry in archive.infolist()
            if not entry.filename.endswith("/")
        )
        yield from sorted(members, key=lambda member: os.fsencode(member.path))


def tar_members(stream: IO[bytes]) -> Iterator[Member]:
    """In the archive's own order, which is the only one that a stream allows."""
    import tarfile

    # tarfile reads these into memory, whatever size they claim.
    extensions = (b"L", b"K", b"x", b"X", b"g")

    class Entry(tarfile.TarInfo):
        @classmethod
        def frombuf(cls, *arguments: Any) -> "Entry":
            entry = super().frombuf(*arguments)
            if entry.type in extensions and entry.size > _MOST_TAR_HEADER_BYTES:
                raise tarfile.TarError("a header is too long")
            return entry

    with tarfile.open(fileobj=stream, mode="r|", tarinfo=Entry) as archive:
        for entry in archive:
            if entry.isfile():
                opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, entry))
                yield Member(_inside(entry.name), opener)
        # tarfile takes a missing header for the end.
        if cast(IO[bytes], archive.fileobj).tell() < archive.offset + _TAR_BLOCK:
            raise EOFError("the archive has no end mark")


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

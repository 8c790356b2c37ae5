"""Writing pages to a folder, as queries see them, or assets and files as they came."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pagebase.errors import OutputError
from pagebase.store import files
from pagebase.store.catalog.file import is_reserved
from pagebase.store.dump_names import Names
from pagebase.store.snapshot import Snapshot

_UNSAFE = re.compile(r"[^A-Za-z0-9._]+")
_LABEL_LENGTH = 60


def dump(
    snapshot: Snapshot,
    folder: Path,
    extension: str = "xml",
    content: Callable[[Snapshot, int], bytes] = lambda snapshot, version: snapshot.xml(version),
) -> int:
    """One file for each current page, named so that names sort in document order."""
    versions = snapshot.current().tolist()
    digits = len(str(len(versions)))
    with _writing_to(folder):
        for place, url in enumerate(snapshot.urls(versions)):
            file = folder / f"{place + 1:0{digits}}-{_label(url)}.{extension}"
            file.write_bytes(content(snapshot, versions[place]))
    return len(versions)


def dump_files(snapshot: Snapshot, folder: Path) -> int:
    stored, names = files.listed(snapshot), Names()
    with _writing_to(folder):
        for file in stored:
            path = folder / names.path_for(file.url, files.description(file)["type"])
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as stream:
                try:
                    stream.writelines(files.pieces(snapshot, file))
                except BaseException:
                    path.unlink()
                    raise
    return len(stored)


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    if is_reserved(folder):
        raise OutputError(f"{folder} is part of a database; name another folder")
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise OutputError(f"{folder} is not an empty folder: name a new or an empty one")
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise OutputError(f"cannot write to {folder}: {error.strerror}") from error


def _label(url: str) -> str:
    name = url.rstrip("/").rpartition("/")[2].removesuffix(".xml")
    return _UNSAFE.sub("-", name)[:_LABEL_LENGTH]

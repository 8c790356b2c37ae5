"""A consistent copy of a database, made while others read and write."""

import shutil
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from pagebase.errors import OutputError
from pagebase.store import disk
from pagebase.store.catalog import segment_list
from pagebase.store.catalog.connections import connect
from pagebase.store.catalog.file import CATALOG, DRAFT, SEGMENTS, is_reserved
from pagebase.store.store import Store

_PAGES_BETWEEN_SIGNAL_CHECKS = 10_000


def backup(store: Store, folder: Path) -> None:
    """The catalog gets its name last, so a copy that was cut short is never taken for whole."""
    store.catalog.require()
    if is_reserved(folder) or folder.resolve().is_relative_to(store.folder.resolve()):
        raise OutputError(f"{folder} is part of a database; name another folder")
    with disk.store_errors(folder), ExitStack() as stack:
        if not folder.exists():
            mode = store.folder.stat().st_mode & 0o777 | 0o700
            folder.mkdir(mode, parents=True, exist_ok=True)
        if folder.is_dir():
            stack.enter_context(disk.locked(folder))
        if not folder.is_dir() or not _is_free(folder):
            raise OutputError(f"{folder} is not an empty folder: name a new or an empty one")
        _remove_draft(folder)
        try:
            _write_draft(store, folder)
        except BaseException:
            _remove_draft(folder)
            raise
        (folder / DRAFT).rename(folder / CATALOG)
        disk.sync(folder)
        disk.sync(folder.absolute().parent)


def _is_free(folder: Path) -> bool:
    """Whether it holds nothing, or only what a killed backup left."""
    names = {entry.name for entry in folder.iterdir()}
    return not names or (DRAFT in names and names <= {DRAFT, SEGMENTS})


def _remove_draft(folder: Path) -> None:
    shutil.rmtree(folder / SEGMENTS, ignore_errors=True)
    (folder / DRAFT).unlink(missing_ok=True)


def _write_draft(store: Store, folder: Path) -> None:
    # The copy holds the same pages and password hashes, so no more people may read it.
    (folder / DRAFT).touch((store.folder / CATALOG).stat().st_mode & 0o666 | 0o600)
    (folder / SEGMENTS).mkdir()
    with store.files.kept():
        with store.catalog.reading() as source:
            with disk.store_errors(store.folder):
                listed = segment_list.outline(source)
            _copy_catalog(source, folder / DRAFT)
        for entry in listed:
            with suppress(FileNotFoundError):  # The copy rebuilds it, as the original would.
                name = Path(SEGMENTS, entry.name)
                _sync(shutil.copy(store.folder / name, folder / name))
    disk.sync(folder / SEGMENTS)
    _sync(folder / DRAFT)


def _copy_catalog(source: sqlite3.Connection, file: Path) -> None:
    with closing(connect(file, "mode=rw")) as target:
        target.execute("PRAGMA journal_mode = OFF")
        source.backup(target, pages=_PAGES_BETWEEN_SIGNAL_CHECKS, progress=lambda *_: None)


def _sync(file: Path | str) -> None:
    with Path(file).open("rb") as stream:
        disk.sync_file(stream.fileno())

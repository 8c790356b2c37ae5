"""Finding the pages and other files below a folder."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pagebase.ingest.file_names import is_named_as_page, is_wanted, is_worth_keeping
from pagebase.ingest.inputs import NOT_A_PAGE, START_BYTES, Failure, Skipped
from pagebase.store.catalog.file import is_database

_REPEATED_FOLDER = Skipped("linking to a folder already read")


class FolderFile(NamedTuple):
    """`path` is relative to the folder, with forward slashes."""

    path: str
    size: int
    is_page: bool = True


def members(folder: Path, *, with_files: bool) -> Iterator[FolderFile | Skipped | Failure]:
    """Members come sorted by path. Links are followed, but no folder is read twice."""
    root = folder.resolve()
    pages = []
    entered = {root}
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            with os.scandir(root / prefix) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield Failure(str(folder / prefix), str(error.strerror))
            continue
        for entry in entries:
            path = prefix + entry.name
            try:
                if not entry.is_dir():
                    if _is_page(entry):
                        pages.append(FolderFile(path, entry.stat().st_size))
                    elif with_files and entry.is_file() and is_worth_keeping(path):
                        pages.append(FolderFile(path, entry.stat().st_size, is_page=False))
                    else:
                        yield NOT_A_PAGE
                elif not _is_new_folder(entry, root, entered):
                    yield _REPEATED_FOLDER
                elif not is_database(root / path):
                    pending.append(f"{path}/")
            except OSError as error:
                failure = Failure(str(folder / path), str(error.strerror))
                yield failure if is_named_as_page(entry.name) else NOT_A_PAGE
    yield from sorted(pages, key=lambda member: os.fsencode(member.path))


def _is_new_folder(entry: os.DirEntry[str], root: Path, entered: set[Path]) -> bool:
    target = Path(entry.path).resolve()
    # A folder inside the root is read under its own name, and one above it is a loop.
    leads_back = target.is_relative_to(root) or root.is_relative_to(target)
    if target in entered or (entry.is_symlink() and leads_back):
        return False
    entered.add(target)
    return True


def _is_page(entry: os.DirEntry[str]) -> bool:
    def read_start() -> bytes:
        with Path(entry.path).open("rb") as file:
            return file.read(START_BYTES)

    if not entry.is_file():
        if is_named_as_page(entry.name):
            entry.stat()  # Raises for a broken link.
        return False
    return is_wanted(entry.name, read_start)

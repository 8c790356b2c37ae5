"""Finding the HTML and XML files below a folder."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from pagebase.ingest.inputs import NOT_A_PAGE, START_BYTES, Failure, Skipped, starts_like_page
from pagebase.store.catalog.file import is_database

_REPEATED_FOLDER = Skipped("linking to a folder already read")

_PAGE_EXTENSION = r"\.(html?|xht(ml)?|shtml?|xml|rss|atom|rdf|xbrl)"
_PAGE_NAME = re.compile(rf"{_PAGE_EXTENSION}\Z", re.IGNORECASE)
_COMPRESSED = r"\.(gz|zst)"
_CAPTURES_NAME = re.compile(rf"\.(warc|har|mht(ml)?)({_COMPRESSED})?\Z", re.IGNORECASE)
_PACKED_NAME = re.compile(
    rf"{_PAGE_EXTENSION}{_COMPRESSED}\Z|{_CAPTURES_NAME.pattern}", re.IGNORECASE
)
_LONGEST_ENDING = len(".xhtml.zst")
# Mirrors name pages after their URLs: `about`, `list.php`, `index.html?page=2`, `index.html.1`.
_MIRRORED_NAME = re.compile(r"^[^.]*\Z|\?|\.(php|aspx?|jsp|cgi|cfm|do|\d+)\Z", re.IGNORECASE)
# macOS writes `._page.html` beside `page.html` on foreign disks.
_RESOURCE_FORK = "._"


class Member(NamedTuple):
    """`path` is relative to the folder, with forward slashes."""

    path: str
    size: int


def is_packed(name: str) -> bool:
    """Whether a member is named as a compressed page or as an archive of captures."""
    return bool(_PACKED_NAME.search(name[-_LONGEST_ENDING:]))


def holds_captures(name: str) -> bool:
    return bool(_CAPTURES_NAME.search(name))


def is_wanted(name: str, read_start: Callable[[], bytes]) -> bool:
    """Whether a member of a folder or an archive holds pages. Most names decide it."""
    if name.startswith(_RESOURCE_FORK):
        return False
    return _is_named_as_page(name) or bool(
        _MIRRORED_NAME.search(name) and starts_like_page(read_start())
    )


def members(folder: Path) -> Iterator[Member | Skipped | Failure]:
    """Pages come sorted by path. Links are followed, but no folder is read twice."""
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
                        pages.append(Member(path, entry.stat().st_size))
                    else:
                        yield NOT_A_PAGE
                elif not _is_new_folder(entry, root, entered):
                    yield _REPEATED_FOLDER
                elif not is_database(root / path):
                    pending.append(f"{path}/")
            except OSError as error:
                is_named_as_page = _is_named_as_page(entry.name)
                yield (
                    Failure(str(folder / path), str(error.strerror))
                    if is_named_as_page
                    else NOT_A_PAGE
                )
    yield from sorted(pages, key=lambda member: os.fsencode(member.path))


def _is_new_folder(entry: os.DirEntry[str], root: Path, entered: set[Path]) -> bool:
    target = Path(entry.path).resolve()
    # A folder inside the root is read under its own name, and one above it is a loop.
    leads_back = target.is_relative_to(root) or root.is_relative_to(target)
    if target in entered or (entry.is_symlink() and leads_back):
        return False
    entered.add(target)
    return True


def _is_named_as_page(name: str) -> bool:
    return bool(_PAGE_NAME.search(name)) or is_packed(name)


def _is_page(entry: os.DirEntry[str]) -> bool:
    def read_start() -> bytes:
        with Path(entry.path).open("rb") as file:
            return file.read(START_BYTES)

    if not entry.is_file():
        if _is_named_as_page(entry.name):
            entry.stat()  # Raises for a broken link.
        return False
    return is_wanted(entry.name, read_start)

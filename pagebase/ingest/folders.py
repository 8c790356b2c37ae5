"""Finding the HTML and XML files below a folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pagebase.ingest.inputs import Failure, Skipped
from pagebase.store.catalog import is_database

NOT_A_PAGE = Skipped("not HTML or XML")
_REPEATED_FOLDER = Skipped("linking to a folder already read")

_PAGE_NAME = re.compile(r"\.(html?|xht(ml)?|shtml?|xml|rss|atom|rdf|xbrl)\Z", re.IGNORECASE)
# Mirrors name pages after their URLs: `about`, `list.php`, `index.html?page=2`, `index.html.1`.
_MIRRORED_NAME = re.compile(r"^[^.]*\Z|\?|\.(php|aspx?|jsp|cgi|cfm|do|\d+)\Z", re.IGNORECASE)
_PAGE_START = re.compile(
    rb"(\xef\xbb\xbf)?(?>\s|<!--.*?-->)*<(!doctype\s+html|html|head|body|\?xml|rss|feed)\b",
    re.IGNORECASE | re.DOTALL,
)
_START_BYTES = 1024
# macOS writes `._page.html` beside `page.html` on foreign disks.
_RESOURCE_FORK = "._"


class Member(NamedTuple):
    """`path` is relative to the folder, with forward slashes."""

    path: str
    size: int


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
                is_named_as_page = _PAGE_NAME.search(entry.name)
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


def _is_page(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith(_RESOURCE_FORK):
        return False
    if _PAGE_NAME.search(entry.name):
        entry.stat()  # Raises for a broken link.
        return entry.is_file()
    if not (_MIRRORED_NAME.search(entry.name) and entry.is_file()):
        return False
    with Path(entry.path).open("rb") as file:
        return bool(_PAGE_START.match(file.read(_START_BYTES)))

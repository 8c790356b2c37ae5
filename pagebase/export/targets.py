"""Whether the target of an export is a file or a database."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pagebase.errors import OutputError
from pagebase.store import disk

Target = str | os.PathLike[str]
RUN_TIME = "run_time"
"""The column that tells the runs of a series apart."""

# A mistyped URL counts too: taken for a file's name, its password would show in a message.
_URL = re.compile(r"\s*([\w+:]+:/|(postgres|mysql|mariadb|sqlite)[\w+]*(:|//)|[^/]*:[^/]*@)", re.I)
_SQLITE_EXTENSIONS = (".db", ".sqlite", ".sqlite3")


def is_url(target: Target) -> bool:
    return isinstance(target, str) and bool(_URL.match(target))


def is_sql_database(target: Target, format: str | None) -> bool:
    return is_url(target) or (not format and Path(target).suffix.lower() in _SQLITE_EXTENSIONS)


@contextmanager
def appending_to(file: Path) -> Iterator[None]:
    """One at a time. Locks the folder, since the file itself is replaced."""
    try:
        with disk.locked(file.resolve().parent):
            if file.exists() and not file.is_file():
                raise OutputError(f"cannot append to {file}, as it is not a regular file")
            yield
    except OSError as error:
        raise OutputError(f"cannot append to {file}: {error.strerror}") from None

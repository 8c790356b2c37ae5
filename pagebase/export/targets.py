"""Whether the target of an export is a file or a database."""

import os
import re
from pathlib import Path

Target = str | os.PathLike[str]

# A mistyped URL counts too: taken for a file's name, its password would show in a message.
_URL = re.compile(r"\s*([\w+:]+:/|(postgres|mysql|mariadb|sqlite)[\w+]*(:|//)|[^/]*:[^/]*@)", re.I)
_SQLITE_EXTENSIONS = (".db", ".sqlite", ".sqlite3")


def is_url(target: Target) -> bool:
    return isinstance(target, str) and bool(_URL.match(target))


def is_sql_database(target: Target, format: str | None) -> bool:
    return is_url(target) or (not format and Path(target).suffix.lower() in _SQLITE_EXTENSIONS)

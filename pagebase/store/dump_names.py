"""Paths for files that are written out: below the target, distinct, and valid on any disk."""

import mimetypes
import re
import unicodedata
from collections import Counter
from pathlib import PurePosixPath
from urllib.parse import unquote

from pagebase.store.catalog.file import CATALOG

_UNSAFE = re.compile(r"[^\w.+-]+")
_DEVICE = re.compile(rf"(con|prn|aux|nul|com\d|lpt\d|{CATALOG}.*)(\.|\Z)", re.IGNORECASE)
_EXTENSION = re.compile(r"(.+?)((?:\.tar)?\.[A-Za-z0-9]{1,8})?", re.DOTALL)
_MOST_FOLDERS, _MOST_BYTES = 8, 90


class Names:
    """A URL gives its host and its path. Letter case does not tell two names apart."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._folders: dict[tuple[PurePosixPath, str], PurePosixPath] = {}
        self._tries: Counter[str] = Counter()

    def path_for(self, url: str, media_type: str) -> PurePosixPath:
        address, _, query = url.partition(":")[2].partition("?")
        *folders, name = address.lstrip("/").split("/")
        path = PurePosixPath()
        for folder in map(_safe, [*filter(None, folders)][:_MOST_FOLDERS]):
            if (key := (path, folder)) not in self._folders:
                self._folders[key] = self._free(path, folder, "")
            path = self._folders[key]
        parts = _EXTENSION.fullmatch(name or "index")
        assert parts
        stem, extension = parts.groups("")
        if not extension or re.fullmatch(r"\.(php|as[hp]x?|jsp|cgi|cfm|do)", extension):
            is_known = media_type != "application/octet-stream"
            extension = (is_known and mimetypes.guess_extension(media_type)) or extension
        return self._free(path, _safe(f"{stem}-{query}" if query else stem, extension), extension)

    def _free(self, folder: PurePosixPath, stem: str, extension: str) -> PurePosixPath:
        path = folder / f"{stem}{extension}"
        wanted = str(path).casefold()
        while str(path).casefold() in self._taken:
            self._tries[wanted] += 1
            path = folder / f"{stem}-{self._tries[wanted] + 1}{extension}"
        self._taken.add(str(path).casefold())
        return path


def _safe(text: str, extension: str = "") -> str:
    name = _UNSAFE.sub("_", unicodedata.normalize("NFC", unquote(text)))
    name = name.encode()[:_MOST_BYTES].decode(errors="ignore").strip(".-") or "_"
    return f"_{name}" if _DEVICE.match(name + extension) else name

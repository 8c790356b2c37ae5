"""Finds the text of the modules that a query or a stylesheet imports. Only local files can be."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from posixpath import normpath
from stat import S_ISREG
from urllib.parse import unquote, urlsplit

from pagebase.confinement import Confinement
from pagebase.errors import UsageError
from pagebase.query.language.syntax.source import Source, source_of
from pagebase.text_files import read_text

MAX_MODULE_BYTES = 16 * 1024 * 1024


class ModuleFiles:
    """A module's name is its path from the folder of `main`, or its absolute path.

    Modules are read from there, unless a view's revision has `kept` their texts by name, or a dump
    has `gathered` them in one folder. `texts` has all that were read.
    """

    def __init__(
        self,
        main: Path | None,
        confinement: Confinement,
        kept: Mapping[str, str] | None = None,
        gathered: Path | None = None,
    ) -> None:
        self._folder = main.parent if main else Path()
        self._confinement = confinement
        self._kept = kept
        self._gathered = gathered
        self._paths: dict[Path | None, PurePosixPath] = {}
        self.texts: dict[str, str] = {}

    def read(self, location: str, importer: Source | None) -> Source:
        """Raises a UsageError, which the caller gives a place."""
        if not self._confinement.allows_modules:
            raise UsageError(
                "a query from the web cannot import a module; declare its functions in the query"
            )
        if location.startswith(("file:///", "file://localhost/")):
            location = unquote(urlsplit(location).path)
        elif "://" in location or location.startswith(("//", "\\\\")):
            raise UsageError(f"a module must be a local file, and {location} is not")
        base = self._paths.get(importer.file if importer else None, PurePosixPath()).parent
        # A location is a URI, but people write plain file names too.
        for path in (base / location, base / unquote(location)):
            if source := self._source_at(path):
                self._paths[source.file] = path
                self.texts[normpath(path)] = source.text
                return source
        if self._kept is not None:
            raise UsageError(f"the module {location} was not saved with the view; save it again")
        raise UsageError(f"there is no module file {self._file_at(base / location)}")

    def _source_at(self, path: PurePosixPath) -> Source | None:
        file = self._file_at(path)
        if self._kept is not None:
            text = self._kept.get(normpath(path))
            return None if text is None else Source(text, file)
        try:
            status = file.stat()
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        except OSError as error:
            raise UsageError(f"cannot read the module {file}: {error.strerror}") from None
        if not S_ISREG(status.st_mode):
            return None
        if status.st_size > MAX_MODULE_BYTES:
            raise UsageError(f"{file} is larger than a module may be, 16 MB")
        return source_of(read_text(file, "the module"), file)

    def _file_at(self, path: PurePosixPath) -> Path:
        if self._gathered:
            return self._gathered / enclosed(normpath(path))
        return self._folder / path


def enclosed(name: str) -> Path:
    """A path for the module of this name that cannot leave the folder that it is put in."""
    outside = {"..": "_up", "/": "_root", "//": "_root"}
    return Path(*(outside.get(part, part) for part in PurePosixPath(name).parts))

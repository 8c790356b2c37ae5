"""All views to and from a folder of plain files, for version control."""

from collections.abc import Iterable
from pathlib import Path

from pagebase.errors import OutputError, UsageError
from pagebase.query.formats import output
from pagebase.query.runner import Runner
from pagebase.report import library
from pagebase.report.view_files import file_text
from pagebase.store.catalog import is_reserved
from pagebase.store.views import View
from pagebase.text_files import read_text

_SUFFIXES = {"xquery": (".xq", ".xql", ".xqy", ".xquery"), "xslt": (".xsl", ".xslt")}


def dump(views: Iterable[View], folder: Path) -> list[Path]:
    """Replaces the views' own files, and leaves all others."""
    if is_reserved(folder):
        raise OutputError(f"{folder} is part of a database; write to another folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot make the folder {folder}: {error.strerror}") from None
    written = []
    for view in views:
        written.append(folder / f"{view.name}{_SUFFIXES[view.language][0]}")
        with output.opened(written[-1]) as stream:
            output.write_text(stream, [file_text(view)])
    return written


def files_in(folder: Path) -> dict[str, Path]:
    """By the name of the view that each holds."""
    suffixes = [suffix for own in _SUFFIXES.values() for suffix in own]
    try:
        found = sorted(folder.iterdir())
    except OSError as error:
        raise UsageError(f"cannot read the folder {folder}: {error.strerror}") from None
    files: dict[str, Path] = {}
    for file in found:
        if file.suffix.lower() in suffixes and not file.name.startswith("."):
            if (other := files.setdefault(file.stem, file)) != file:
                raise UsageError(f"{other} and {file} would be the same view: remove one")
    if not files:
        raise UsageError(f"{folder} has no file that ends in .xq or .xsl")
    return files


def load(runner: Runner, files: dict[str, Path]) -> list[View]:
    """Each file is the whole truth about its view: a setting that it lacks is dropped."""
    return [
        library.save(runner, name, read_text(file, "the view"), file, inherits=False)
        for name, file in files.items()
    ]

"""All views to and from a folder of plain files, for version control."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pagebase.confinement import Confinement
from pagebase.errors import OutputError, UsageError
from pagebase.query.language.imports import claims_to_be_module
from pagebase.query.language.module_files import enclosed
from pagebase.query.language.syntax.source import source_of
from pagebase.query.running.runner import Runner
from pagebase.rows.formats import output
from pagebase.store.catalog.file import is_reserved
from pagebase.store.catalog.views import View
from pagebase.text_files import read_text
from pagebase.views.library import saving
from pagebase.views.library.files import file_text
from pagebase.views.library.modules import modules_of

_SUFFIXES = {
    "xquery": (".xq", ".xql", ".xqy", ".xquery"),
    "xslt": (".xsl", ".xslt"),
    "match": (".match",),
}
_VIEW_SUFFIXES = [suffix for own in _SUFFIXES.values() for suffix in own]


def dump(views: Iterable[View], folder: Path, confinement: Confinement) -> list[Path]:
    """Replaces the files of the views and of their modules, and leaves all others.

    A view's modules go where it looks for them, or if one cannot, all go to NAME.modules.
    """
    if is_reserved(folder):
        raise OutputError(f"{folder} is part of a database; write to another folder")
    texts: dict[Path, str] = {}
    placed: dict[str, str] = {}
    written = []
    for view in views:
        modules = modules_of(view, confinement)
        if all(_fits(name, text, placed) for name, text in modules.items()):
            placed |= {name.casefold(): text for name, text in modules.items()}
            home, settings = folder, []
        else:
            home = folder / f"{view.name}.modules"
            settings = [("modules-in", home.name)]
        texts |= {home / enclosed(name): text for name, text in modules.items()}
        written.append(folder / f"{view.name}{_SUFFIXES[view.language][0]}")
        texts[written[-1]] = file_text(view, *settings)
    for place in dict.fromkeys([folder, *(file.parent for file in texts)]):
        try:
            place.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(f"cannot make the folder {place}: {error.strerror}") from None
    for file, text in texts.items():
        with output.opened(file) as stream:
            output.write_text(stream, [text])
    return written


def _fits(name: str, text: str, placed: Mapping[str, str]) -> bool:
    """Not outside the folder, in the place of another module, or where it would pass for a view."""
    path = Path(name)
    return (
        path == enclosed(name)
        and placed.get(name.casefold(), text) == text
        and Path(path.parts[0]).suffix.lower() not in (*_VIEW_SUFFIXES, ".modules")
    )


def files_in(folder: Path) -> dict[str, Path]:
    """By the name of the view that each holds."""
    try:
        found = sorted(folder.iterdir())
    except OSError as error:
        raise UsageError(f"cannot read the folder {folder}: {error.strerror}") from None
    files: dict[str, Path] = {}
    for file in found:
        if file.suffix.lower() in _VIEW_SUFFIXES and not file.name.startswith("."):
            if claims_to_be_module(source_of(read_text(file, "the view"), file)):
                continue
            if (other := files.setdefault(file.stem, file)) != file:
                raise UsageError(f"{other} and {file} would be the same view: remove one")
    if not files:
        raise UsageError(f"{folder} has no file that ends in .xq, .xsl or .match")
    return files


def load(runner: Runner, files: dict[str, Path]) -> list[View]:
    """Each file is the whole truth about its view: a setting that it lacks is dropped."""
    return [
        saving.save(runner, name, read_text(file, "the view"), file, inherits=False)
        for name, file in files.items()
    ]

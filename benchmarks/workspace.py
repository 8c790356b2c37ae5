"""The work folder: the corpus, and the databases that are built from it."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import pagebase
from benchmarks import basex
from benchmarks.measuring import BenchmarkError, folder_bytes, note
from benchmarks.memory import Cost, run_watched
from benchmarks.tables import megabytes

PACKAGES = ("openjdk-17-doc", "python3.11-doc", "postgresql-doc-15")
WIDE_PACKAGES = (*PACKAGES, "sqlite3-doc", "git-doc", "apache2-doc")
PAGEBASE = Path(sys.executable).with_name("pagebase")

Built = TypeVar("Built")


class Workspace:
    """Each part is built when first needed, and used again by later runs on the same corpus."""

    def __init__(self, folder: Path, corpus: Sequence[str | Path]) -> None:
        self.folder = folder.resolve()
        self._corpus = corpus
        self.folder.mkdir(parents=True, exist_ok=True)
        label, names = self.folder / "corpus.txt", "\n".join(map(str, corpus))
        if not any(self.folder.iterdir()):
            label.write_text(names)
        elif not label.exists() or label.read_text() != names:
            raise BenchmarkError(f"{folder} is neither empty nor the work folder of this corpus")

    def part(self, name: str, build: Callable[[Path], object]) -> Path:
        if not self._marker(name).exists():
            self.rebuild(name, build)
        return self.folder / name

    def rebuild(self, name: str, build: Callable[[Path], Built]) -> Built:
        note(f"building {name}")
        self._marker(name).unlink(missing_ok=True)
        shutil.rmtree(self.folder / name, ignore_errors=True)
        built = build(self.folder / name)
        self._marker(name).touch()
        return built

    def _marker(self, name: str) -> Path:
        return self.folder / f"{name}.complete"

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the same disk."""
        with TemporaryDirectory(prefix="scratch-", dir=self.folder) as folder:
            yield Path(folder)

    def html(self) -> Path:
        return self.part("html", self._copy_corpus)

    def pages(self) -> list[Path]:
        return sorted((file for file in self.html().rglob("*") if file.is_file()), key=str)

    def summary(self) -> str:
        return f"{len(self.pages()):,} pages, {megabytes(folder_bytes(self.html()))}"

    def spread_pages(self, count: int) -> list[Path]:
        """The middle page of each of `count` equal stretches of the corpus."""
        pages = self.pages()
        count = min(count, len(pages))
        return [pages[(2 * index + 1) * len(pages) // (2 * count)] for index in range(count)]

    def database(self) -> Path:
        return self.part("site.pb", self.load_pagebase)

    def dump(self) -> dict[str, Path]:
        """The cleaned pages as XML files, by URL, in the database's order."""
        with pagebase.Database(self.database()) as database:
            files = sorted(self.part("dump", database.dump).iterdir())
            return dict(zip(database.query("collection() ! pb:url(.)"), files, strict=True))

    def basex_home(self) -> Path:
        return self.part("basex", lambda home: basex.load_dump(home, self.dump()))

    def load_pagebase(self, database: Path) -> Cost:
        return run_watched([PAGEBASE, "add", database, self.html()])

    def _copy_corpus(self, folder: Path) -> None:
        for source in self._corpus:
            for file in _files_of(source):
                if file.is_file() and not file.is_symlink():
                    copy = folder / file.relative_to(file.anchor)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy)


def made_distinct(page: Path, mark: str) -> bytes:
    """The page with a comment at its end, so that neither its bytes nor its tree repeat."""
    return page.read_bytes() + f"<!-- {mark} -->".encode()


def _files_of(source: str | Path) -> list[Path]:
    if Path(source).is_file():
        return [Path(source).resolve()]
    if Path(source).is_dir():
        return list(Path(source).resolve().rglob("*.html"))
    listed = shutil.which("dpkg") and subprocess.run(
        ["dpkg", "-L", source], capture_output=True, text=True
    )
    if not listed or listed.returncode:
        raise BenchmarkError(f"{source} is neither a folder nor an installed Debian package")
    return [Path(line) for line in listed.stdout.splitlines() if line.endswith(".html")]

"""The work folder: the corpus, and the databases that are built from it."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import pagebase
from benchmarks.measuring import BenchmarkError, Load, note, run_load

PACKAGES = ("openjdk-17-doc", "python3.11-doc", "postgresql-doc-15")
PAGEBASE = Path(sys.executable).with_name("pagebase")

Built = TypeVar("Built")


class Workspace:
    """Each part is built when first needed, and used again by later runs on the same corpus."""

    def __init__(self, folder: Path, corpus: Sequence[str]) -> None:
        self.folder = folder.resolve()
        self._corpus = corpus
        self.folder.mkdir(parents=True, exist_ok=True)
        label, names = self.folder / "corpus.txt", "\n".join(corpus)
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

    def html(self) -> Path:
        return self.part("html", self._copy_corpus)

    def database(self) -> Path:
        return self.part("site.pb", self.load_pagebase)

    def dump(self) -> Path:
        def write(folder: Path) -> None:
            with pagebase.Database(self.database()) as database:
                database.dump(folder)

        return self.part("dump", write)

    def load_pagebase(self, database: Path) -> Load:
        return run_load([PAGEBASE, "add", database, self.html()])

    def _copy_corpus(self, folder: Path) -> None:
        for source in self._corpus:
            for file in _html_files(source):
                if file.is_file() and not file.is_symlink():
                    copy = folder / file.relative_to(file.anchor)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy)


def _html_files(source: str) -> list[Path]:
    if Path(source).is_dir():
        return list(Path(source).resolve().rglob("*.html"))
    listed = shutil.which("dpkg") and subprocess.run(
        ["dpkg", "-L", source], capture_output=True, text=True
    )
    if not listed or listed.returncode:
        raise BenchmarkError(f"{source} is neither a folder nor an installed Debian package")
    return [Path(line) for line in listed.stdout.splitlines() if line.endswith(".html")]

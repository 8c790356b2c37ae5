"""Present-day pages for the load and disk sections: mostly scripts and SVG, unlike the manuals."""

import tarfile
from pathlib import Path

from benchmarks.workspace import Workspace

ARCHIVES = [Path(f"../shared/data/{name}.tar.xz") for name in ("products", "recipes")]


def name_of(archive: Path) -> str:
    return archive.name.partition(".")[0]


def workspace_of(archive: Path, outer: Workspace) -> Workspace:
    """The archive's .html files as a corpus of their own, inside the work folder."""

    def unpack(folder: Path) -> None:
        with tarfile.open(archive) as tar:
            tar.extractall(folder, filter="data")

    name = name_of(archive)
    return Workspace(outer.folder / f"{name}-work", [outer.part(f"{name}-unpacked", unpack)])

"""The parts of the benchmark. Each returns Markdown."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pagebase
from benchmarks import basex, data_sets, lxml_loop, ours, tables, xmark
from benchmarks.measuring import BenchmarkError, Contestant, folder_bytes
from benchmarks.race import CAPPED, OURS, Race, race
from benchmarks.saxon import PreloadedSaxon
from benchmarks.scaling import scaling_table
from benchmarks.updates import update_tables
from benchmarks.workspace import Workspace

PEERS = ("Saxon", "BaseX", "lxml")
_FEW_PAGES = 10
_HELD_OUT = ("held-out", "language-held-out")


@dataclass
class Benchmark:
    workspace: Workspace
    folders: Mapping[str, list[Path]]
    """The queries, by the name of their folder."""
    peers: tuple[str, ...]
    engine: str
    runs: int
    copies: int
    qt3: Path
    archives: Sequence[Path]
    """More corpora, for the load and disk sections."""
    races: dict[str, list[Race]] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def has_faults(self) -> bool:
        races = [each for group in self.races.values() for each in group]
        return any(each.faults or each.seconds.get(OURS) == CAPPED for each in races)

    def load(self) -> str:
        return self._for_each_corpus(self._load)

    def disk(self) -> str:
        return self._for_each_corpus(self._disk)

    def _for_each_corpus(self, section: Callable[[Workspace], str]) -> str:
        parts = [section(self.workspace)]
        for archive in self.archives:
            workspace = data_sets.workspace_of(archive, self.workspace)
            parts += f"### {data_sets.name_of(archive)}", f"{workspace.summary()}."
            try:
                parts.append(section(workspace))
            except BenchmarkError as error:  # A peer may refuse untidy pages.
                self.failures.append(str(error))
                parts.append(f"Failed: {error}")
        return "\n\n".join(parts)

    def _load(self, workspace: Workspace) -> str:
        workspace.html()
        loads = {OURS: workspace.rebuild("site.pb", workspace.load_pagebase)}
        if "BaseX" in self.peers:
            build = partial(basex.load_html, html=workspace.html())
            loads["BaseX"] = workspace.rebuild("basex-html", build)
        return tables.load_table(loads)

    def _disk(self, workspace: Workspace) -> str:
        folders = {OURS: workspace.database()}
        if "BaseX" in self.peers:
            build = partial(basex.load_html, html=workspace.html())
            folders["BaseX, from HTML"] = workspace.part("basex-html", build) / "data"
            if workspace is self.workspace:
                folders["BaseX, for the queries"] = workspace.basex_home() / "data"
        return tables.disk_table({name: folder_bytes(folder) for name, folder in folders.items()})

    def warm(self) -> str:
        with self._warm_contestants(self.workspace, *PEERS) as contestants:
            return self._race_folders("warm", contestants, warm=True)

    def cold(self) -> str:
        contestants: dict[str, Contestant] = {
            OURS: partial(ours.run_cold, self.workspace.database(), self.engine)
        }
        if "BaseX" in self.peers:
            contestants["BaseX"] = partial(basex.run_cold, self.workspace.basex_home())
        return self._race_folders("cold", contestants, warm=False)

    def update(self) -> str:
        return update_tables(self.workspace, self._time_first_folder)

    def small(self) -> str:
        queries = [query for folder in self.folders.values() for query in folder]
        queries = [query for query in queries if query.stem in lxml_loop.LOOPS]
        if not queries:
            return "None of the queries has an lxml loop."
        with self.workspace.scratch() as scratch:
            few = Workspace(scratch, self.workspace.spread_pages(_FEW_PAGES))
            with self._warm_contestants(few, "lxml") as contestants:
                return self._race(f"{len(few.pages())} pages", queries, contestants, warm=True)

    def xmark(self) -> str:
        with self.workspace.scratch() as scratch:
            document, queries = xmark.unpack(self.qt3, scratch)
            auction = Workspace(scratch / "work", [document])
            with self._warm_contestants(auction, "Saxon", "BaseX") as contestants:
                return self._race("XMark", queries, contestants, warm=True)

    def scale(self) -> str:
        return scaling_table(self.workspace, self.copies, self._time_first_folder)

    def _time_first_folder(self, database: pagebase.Database) -> float:
        queries = next(iter(self.folders.values()))
        return ours.mean_seconds(database, self.engine, queries, self.runs)

    @contextmanager
    def _warm_contestants(
        self, workspace: Workspace, *fitting: str
    ) -> Iterator[dict[str, Contestant]]:
        peers = set(fitting) & set(self.peers)
        with ExitStack() as stack:
            database = stack.enter_context(pagebase.Database(workspace.database()))
            contestants: dict[str, Contestant] = {
                OURS: partial(ours.run_warm, database, self.engine)
            }
            if "Saxon" in peers:
                saxon = PreloadedSaxon(workspace.dump(), stack.enter_context(workspace.scratch()))
                contestants["Saxon"] = stack.enter_context(closing(saxon)).run
            if "BaseX" in peers:
                server = basex.Server(workspace.basex_home())
                contestants["BaseX"] = stack.enter_context(closing(server)).run
            if "lxml" in peers:
                contestants["lxml"] = partial(lxml_loop.run, workspace.pages())
            yield contestants

    def _race_folders(self, kind: str, contestants: dict[str, Contestant], *, warm: bool) -> str:
        parts = [
            f"### {name}\n\n{self._race(f'{name}, {kind}', queries, contestants, warm=warm)}"
            for name, queries in self.folders.items()
        ]
        if all(name in self.folders for name in _HELD_OUT):
            races = [each for name in _HELD_OUT for each in self.races[f"{name}, {kind}"]]
            parts += f"### {' and '.join(_HELD_OUT)} together", tables.overall(races, PEERS)
        return "\n\n".join(parts)

    def _race(
        self, title: str, queries: list[Path], contestants: dict[str, Contestant], *, warm: bool
    ) -> str:
        races = self.races[title] = []
        entered: set[str] = set()
        for query in queries:
            able = dict(contestants)
            if query.stem not in lxml_loop.LOOPS:
                able.pop("lxml", None)
            entered |= able.keys()
            races.append(race(query, able, self.runs, warm=warm))
        return tables.race_table(races, [peer for peer in PEERS if peer in entered])

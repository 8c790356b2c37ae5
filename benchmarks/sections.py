"""The parts of the benchmark. Each returns Markdown."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pagebase
from benchmarks import basex, lxml_loop, ours, tables, xmark
from benchmarks.measuring import Contestant, folder_bytes
from benchmarks.race import CAPPED, OURS, Race, race
from benchmarks.saxon import PreloadedSaxon
from benchmarks.scaling import scaling_table
from benchmarks.updates import update_tables
from benchmarks.workspace import Workspace

PEERS = ("Saxon", "BaseX", "lxml")
_FEW_PAGES = 10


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
    races: dict[str, list[Race]] = field(default_factory=dict)

    def has_faults(self) -> bool:
        races = [each for group in self.races.values() for each in group]
        return any(each.faults or each.seconds.get(OURS) == CAPPED for each in races)

    def load(self) -> str:
        self.workspace.html()
        loads = {OURS: self.workspace.rebuild("site.pb", self.workspace.load_pagebase)}
        if "BaseX" in self.peers:
            build = partial(basex.load_html, html=self.workspace.html())
            loads["BaseX"] = self.workspace.rebuild("basex-html", build)
        return tables.load_table(loads)

    def disk(self) -> str:
        folders = {OURS: self.workspace.database()}
        if "BaseX" in self.peers:
            build = partial(basex.load_html, html=self.workspace.html())
            folders["BaseX, from HTML"] = self.workspace.part("basex-html", build) / "data"
            folders["BaseX, for the queries"] = self.workspace.basex_home() / "data"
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
        return "\n\n".join(
            f"### {name}\n\n{self._race(f'{name}, {kind}', queries, contestants, warm=warm)}"
            for name, queries in self.folders.items()
        )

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

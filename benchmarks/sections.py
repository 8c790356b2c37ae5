"""The four parts of the benchmark. Each returns a Markdown table."""

from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pagebase
from benchmarks import basex, lxml_loop, tables
from benchmarks.measuring import (
    CAP_SECONDS,
    BenchmarkError,
    CappedError,
    Contestant,
    Run,
    folder_bytes,
    run_command,
    timed,
)
from benchmarks.race import CAPPED, OURS, Race, race
from benchmarks.saxon import PreloadedSaxon
from benchmarks.workspace import PAGEBASE, Workspace
from pagebase.errors import PagebaseError, QueryTimeoutError

PEERS = ("Saxon", "BaseX", "lxml")


@dataclass
class Benchmark:
    workspace: Workspace
    queries: list[Path]
    peers: tuple[str, ...]
    engine: str
    runs: int
    races: list[Race] = field(default_factory=list)

    def has_faults(self) -> bool:
        return any(each.faults or each.seconds.get(OURS) == CAPPED for each in self.races)

    def load(self) -> str:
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
            folders["BaseX, for the queries"] = self._basex_home() / "data"
        return tables.disk_table({name: folder_bytes(folder) for name, folder in folders.items()})

    def warm(self) -> str:
        with ExitStack() as stack:
            database = stack.enter_context(pagebase.Database(self.workspace.database()))
            contestants: dict[str, Contestant] = {OURS: partial(self._run_pagebase, database)}
            if "Saxon" in self.peers:
                saxon = PreloadedSaxon(self.workspace.dump())
                contestants["Saxon"] = stack.enter_context(closing(saxon)).run
            if "BaseX" in self.peers:
                server = basex.Server(self._basex_home())
                contestants["BaseX"] = stack.enter_context(closing(server)).run
            if "lxml" in self.peers:
                contestants["lxml"] = partial(lxml_loop.run, self.workspace.html())
            return self._race_all(contestants, warm=True)

    def cold(self) -> str:
        command: list[str | Path] = [PAGEBASE, "query", self.workspace.database()]
        contestants: dict[str, Contestant] = {
            OURS: lambda query: run_command([*command, "--engine", self.engine, "-f", query])
        }
        if "BaseX" in self.peers:
            contestants["BaseX"] = partial(basex.run_cold, self._basex_home())
        return self._race_all(contestants, warm=False)

    def _race_all(self, contestants: dict[str, Contestant], *, warm: bool) -> str:
        races = []
        for query in self.queries:
            able = dict(contestants)
            if query.stem not in lxml_loop.LOOPS:
                able.pop("lxml", None)
            races.append(race(query, able, self.runs, warm=warm))
        self.races += races
        return tables.race_table(races, [name for name in contestants if name != OURS])

    def _basex_home(self) -> Path:
        return self.workspace.part("basex", partial(basex.load_dump, dump=self.workspace.dump()))

    def _run_pagebase(self, database: pagebase.Database, query: Path) -> Run:
        text = query.read_text(encoding="utf-8")
        try:
            return timed(
                lambda: database.query(text, engine=self.engine, timeout=CAP_SECONDS).dumps("items")
            )
        except QueryTimeoutError:
            raise CappedError from None
        except PagebaseError as error:
            raise BenchmarkError(str(error)) from None

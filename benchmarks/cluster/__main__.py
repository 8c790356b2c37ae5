"""What commands cost the client, the workers and the scheduler, in CPU time and bytes.

python -m benchmarks.cluster [--quick] [--pages 1000000]

Real pages give the workers' costs. Tiny ones show how the client's grow with their number.
"""

import argparse
import os
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.cluster.loopback import Loopback
from benchmarks.measuring import folder_bytes, note
from benchmarks.memory import private_bytes, run_watched
from benchmarks.tables import megabytes, table
from pagebase import Database
from pagebase.store.index.segment import Segment

_MANUAL = Path("/usr/share/doc/openjdk-17-doc/api")
_BASE_URL = ("--base-url", "https://docs.example.org/manual/")
_QUERIES = {
    "count links": "count(//a[@href])",
    "search text": "count(//p[contains(., 'deadlock')])",
    "a row for each page": "collection() ! map { 'url': pb:url(.), 'title': string(.//title[1]) }",
}
_HEADER = (
    *("Pages", "Command", "Client CPU", "Workers' CPU", "Scheduler CPU", "Client memory"),
    "CPU with no cluster",
)


def _cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def _run(*arguments: str | Path) -> tuple[float, int]:
    """A command's CPU time and its peak of private memory."""
    before = sum(os.times()[2:4])
    cost = run_watched([sys.executable, "-m", "pagebase", *arguments])
    return sum(os.times()[2:4]) - before, cost.peak_bytes


def _on_cluster(cluster: Loopback, *arguments: str | Path) -> list[str]:
    before = [_cpu_seconds(process.pid) for process in cluster.processes]
    client, memory = _run(*arguments, "--cluster", cluster.address)
    scheduler, *workers = (
        _cpu_seconds(process.pid) - earlier
        for process, earlier in zip(cluster.processes, before, strict=True)
    )
    return [*(f"{each:.2f} s" for each in (client, sum(workers), scheduler)), megabytes(memory)]


def _costs(cluster: Loopback, source: Path, db: Path, *, compare_load: bool) -> Iterator[list[str]]:
    local = ""
    if compare_load:
        local = f"{_run('add', db.with_suffix('.local'), source, *_BASE_URL)[0]:.2f} s"
    yield ["add", *_on_cluster(cluster, "add", db, source, *_BASE_URL), local]
    for name, query in _QUERIES.items():
        command = ("query", db, query, "--format", "jsonl")
        yield [name, *_on_cluster(cluster, *command), f"{_run(*command)[0]:.2f} s"]
    (page := db.with_suffix(".html")).write_text("<p>one more")
    yield ["add one page", *_on_cluster(cluster, "add", db, page), ""]


def _tiny_pages(folder: Path, count: int) -> Path:
    with (archive := folder / f"{count}.tar").open("wb") as file:
        for number in range(count):
            page = f"<title>Page {number}</title><p><a href='{number + 1}.html'>next</a>".encode()
            member = tarfile.TarInfo(f"{number}.html")
            member.size = len(page)
            file.write(member.tobuf() + page.ljust(tarfile.BLOCKSIZE, b"\0"))
        file.write(bytes(2 * tarfile.BLOCKSIZE))
    return archive


def _sizes(db: Path) -> tuple[int, list[str]]:
    with Database(db) as database, database._store.snapshot() as snapshot:
        [(pages, html)] = snapshot.select("SELECT count(*), sum(size) FROM versions")
        segments = len(snapshot.segment_entries())
    index = folder_bytes(db / "segments")
    per_page = (f"{size / pages:,.0f}" for size in (html, folder_bytes(db) - index, index))
    return pages - 1, [*per_page, f"{segments:,}"]


def _cost_of_a_segment(db: Path) -> str:
    """Each query of a new client opens them all."""
    file, count = max((db / "segments").iterdir(), key=lambda each: each.stat().st_size), 2000
    seconds, memory = time.process_time(), private_bytes(os.getpid())
    opened = [Segment.open(file) for _ in range(count)]
    seconds, memory = time.process_time() - seconds, private_bytes(os.getpid()) - memory
    return f"Opening a segment: {seconds / count * 1000:.2f} ms, {memory // len(opened):,} bytes."


def measure(folder: Path, manual: Path | None, counts: Sequence[int]) -> None:
    costs, sizes = list[list[str]](), list[list[str]]()
    with closing(Loopback(folder)) as cluster:
        cluster.add_workers(2)
        # The first load has the workers import pagebase, and is not shown.
        sources = [_tiny_pages(folder, count) for count in (1, *counts)]
        for number, source in enumerate([sources[0], *sources, *filter(None, [manual])]):
            note(f"measuring {source}")
            db = folder / f"{number}.pb"
            rows = list(_costs(cluster, source, db, compare_load=source == manual))
            pages, cells = _sizes(db)
            if number:
                label = f"{pages:,} {'real' if source == manual else 'tiny'}"
                costs += [[label, *row] for row in rows]
                sizes.append([label, *cells])
    print(_cost_of_a_segment(db), end="\n\n")
    print(table(_HEADER, costs), end="\n\n")
    print(table(("Pages", "HTML, B/page", "Catalog, B/page", "Index, B/page", "Segments"), sizes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a few tiny pages and no real ones")
    parser.add_argument("--pages", type=int, default=200_000, help="the most tiny pages")
    parser.add_argument("--manual", type=Path, default=_MANUAL, help="a folder of real pages")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.quick:
            measure(Path(folder), None, [2000])
        else:
            measure(Path(folder), arguments.manual, [arguments.pages // 10, arguments.pages])


if __name__ == "__main__":
    main()

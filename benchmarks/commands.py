"""Times each command and its library call on ten pages, on the corpus and on copies of it.

python -m benchmarks.commands --work /var/tmp/bench
"""

import compileall
import io
import os
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import click

import pagebase
from benchmarks import tables
from benchmarks.measuring import note, timed
from benchmarks.scaling import write_copies
from benchmarks.workspace import PACKAGES, PAGEBASE, Workspace

_TINY = 10
_SITE_PAGES = 50
_TITLES = "collection('pages') ! map { 'url': pb:url(.), 'title': pb:text(head(.//title)) }"
_JOB = """<job name="crawled" database="site.pb">
  <source delay="0">
    <start>{}</start><follow>//a[@class = 'listed']</follow><field name="title" path="//title"/>
  </source>
  <export to="crawled.csv"/>
</job>"""


class _Step(NamedTuple):
    """The database's path goes where `arguments` has DB."""

    name: str
    arguments: list[str | Path]
    call: Callable[[], object]


def _steps(db: pagebase.Database, html: Path, site: str, folder: Path) -> Iterator[_Step]:
    """In the order in which they must run."""

    def step(name: str, words: str, call: Callable[[], object], *more: str | Path) -> _Step:
        return _Step(name, [*words.split(), *more], call)

    def written(result: pagebase.Result) -> None:
        result.write(io.BytesIO())

    yield step("add", "add DB", lambda: db.add(html), html)
    yield step("add, all unchanged", "add DB", lambda: db.add(html), html)
    yield step("query, a row a page", "query DB", lambda: written(db.query(_TITLES)), _TITLES)
    rows = db.query(_TITLES).rows()
    url, title = rows[len(rows) // 2].values()
    yield step("list", "list DB", lambda: written(db.list()))
    yield step("get", "get DB", lambda: db.get(url), url)
    yield step("info", "info DB", db.info)
    example = {"url": url, "title": title}
    yield step("learn", "learn DB --page", lambda: db.learn([example]), url, f"title={title}")
    listing = db.query("head(collection()[count(.//li/a) > 10]) ! pb:url(.)").rows()[0]["value"]
    yield step("records", "records DB", lambda: db.records(listing), listing)
    save = partial(db.view_save, "v", _TITLES, key=["url"])
    yield step("view save", "view save DB v --key url", save, _TITLES)
    for name in ("view run", "view run, again"):
        yield step(name, "view run DB v", lambda: written(db.view_run("v")))
    yield step("view diff", "view diff DB v", lambda: written(db.view_diff("v")))
    yield step("view list", "view list DB", lambda: written(db.view_list()))
    yield step("view runs", "view runs DB v", lambda: written(db.view_runs("v")))
    yield step("view rows", "view rows DB v", lambda: written(db.view_rows("v")))
    for kind, target in (("CSV", f"{folder}/v.csv"), ("SQLite", f"sqlite:///{folder}/v.db")):
        yield step(f"export, {kind}", "export DB v", partial(db.export, "v", target), target)
    crawl = partial(db.crawl, site, collection="site", depth=1, delay=0)
    yield step(
        f"crawl, {_SITE_PAGES} pages", "crawl DB --collection site --depth 1 --delay 0", crawl, site
    )
    articles = partial(db.articles, collection="site")
    for name in (f"articles, {_SITE_PAGES} pages", "articles, again"):
        yield step(name, "articles DB --collection site", lambda: written(articles()))
    (job := folder / "job.xml").write_text(_JOB.format(site))
    yield step(f"run, {_SITE_PAGES} pages", "run", lambda: db.run(job), job)
    yield step("remove, one page", "remove DB", lambda: db.remove(url), url)
    yield step("dump", "dump DB", lambda: db.dump(folder / "dump"), folder / "dump")
    shutil.rmtree(folder / "dump")
    yield step("check", "check DB", db.check)
    yield step("compact", "compact DB", db.compact)


def _time_all(
    html: Path, site: str, workspace: Workspace, *, as_commands: bool
) -> dict[str, float]:
    seconds = {}
    with workspace.scratch() as folder, pagebase.Database(folder / "site.pb") as db:
        for name, arguments, call in _steps(db, html, site, folder):
            command = [PAGEBASE, *(db.path if each == "DB" else each for each in arguments)]
            run = partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True)
            seconds[name] = timed(run if as_commands else call)[1]
            note(f"{seconds[name]:8.3f} s  {name}")
    return seconds


def _copy(pages: list[Path], folder: Path) -> Path:
    folder.mkdir()
    for number, page in enumerate(pages):
        shutil.copyfile(page, folder / f"{number}.html")
    return folder


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    links = (f'<a class="listed" href="{page.name}">page</a>' for page in sorted(folder.iterdir()))
    (folder / "index.html").write_text("".join(links))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@click.command(help=__doc__)
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), required=True)
@click.option("--corpus", multiple=True, default=PACKAGES, help="As for python -m benchmarks.")
@click.option("--copies", type=click.IntRange(min=1), default=10, help="1 leaves that size out.")
def main(work: Path, corpus: tuple[str, ...], copies: int) -> None:
    compileall.compile_dir(Path(pagebase.__file__).parent, quiet=1)
    workspace = Workspace(work, corpus)
    with workspace.scratch() as scratch:
        sizes = {
            f"{_TINY} pages": _copy(workspace.spread_pages(_TINY), scratch / "tiny"),
            "The corpus": workspace.html(),
        }
        if copies > 1:
            write_copies(workspace, copies, sizes.setdefault(f"{copies} times", scratch / "copies"))
            os.sync()
        with _serving(_copy(workspace.spread_pages(_SITE_PAGES - 1), scratch / "site")) as site:
            # The library is timed in a process that has made each call before.
            _time_all(scratch / "tiny", site, workspace, as_commands=False)
            columns = [
                _time_all(html, site, workspace, as_commands=as_commands)
                for as_commands in (True, False)
                for html in sizes.values()
            ]
    header = [
        "Work",
        *(f"{way}: {size.lower()}" for way in ("Command", "Library") for size in sizes),
    ]
    rows = [[name, *(tables.duration(column[name]) for column in columns)] for name in columns[0]]
    click.echo(tables.table(header, rows))


if __name__ == "__main__":
    main()

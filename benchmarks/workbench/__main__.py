"""python -m benchmarks.workbench DB [--quick]

Marks the first heading of pages that are spread evenly over the database. The library's time is
that of `learn` and of `query` on the rule. The workbench's runs in Chromium, from submitting the
mark until the table and the highlights are drawn. The two take turns, after one unmeasured turn.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import BenchmarkError, note, timed
from benchmarks.tables import table
from pagebase import Database
from pagebase.learn.fields import Mark
from pagebase.learn.page.reading import positional_path, read_page, visible_text

_HEADED = "collection()[pb:text(head(.//h1))] ! pb:url(.)"
_SUBMIT = """form => new Promise(resolve => {
  const start = performance.now();
  const drawn = () => requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
  const preview = document.querySelector(".preview .scroll");
  new MutationObserver(drawn).observe(preview, {childList: true});
  form.requestSubmit();
})"""


@contextmanager
def workbench(path: str) -> Iterator[tuple[Page, str]]:
    command = [sys.executable, "-m", "pagebase", "serve", path, "--port", "0", "--timeout", "600"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
                )
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                yield page, server.stdout.readline().strip()
        finally:
            server.terminate()


def through_library(database: Database, listed: dict[str, Any], mark: Mark) -> int:
    example = {"url": listed["url"], "heading": mark}
    rule = database.learn([example], collection=listed["collection"])
    return len(database.query(rule.query))


def through_browser(page: Page, rows: int) -> float:
    page.frame_locator("iframe").locator("h1").first.dispatch_event("click")
    page.get_by_label("Field name").fill("heading")
    seconds: float = page.locator(".mark-form").evaluate(_SUBMIT)
    if not page.locator(".preview strong").inner_text().startswith(f"{rows:,} row"):
        raise BenchmarkError(f"the preview does not show the library's {rows:,} rows")
    page.get_by_role("button", name="Start over").click()
    return seconds


def compare(
    database: Database, page: Page, address: str, listed: dict[str, Any], runs: int
) -> list[str]:
    with database._store.snapshot() as snapshot:
        heading = next(read_page(snapshot, listed["version"]).root.iter("h1"))
    mark = Mark(visible_text(heading), positional_path(heading))
    page.goto("about:blank")
    page.goto(f"{address}#mark?version={listed['version']}")
    turns = []
    for _ in range(runs + 1):
        rows, seconds = timed(lambda: through_library(database, listed, mark))
        turns.append((seconds, through_browser(page, rows)))
    library, browser = map(statistics.median, zip(*turns[1:], strict=True))
    name = "/".join(listed["url"].split("/")[-2:])
    times = [f"{seconds * 1000:,.0f} ms" for seconds in (library, browser)]
    return [name, f"{rows:,}", *times, f"{browser / library:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("database")
    parser.add_argument("--quick", action="store_true", help="two pages, measured once")
    arguments = parser.parse_args()
    count, runs = (2, 1) if arguments.quick else (6, 3)
    with Database(arguments.database) as database, workbench(arguments.database) as opened:
        headed = set(database.query(_HEADED))
        pages = [listed for listed in database.list() if listed["url"] in headed]
        if not pages:
            sys.exit("no page of this database has an h1 to mark")
        rows = []
        for place in sorted({len(pages) * (2 * n + 1) // (2 * count) for n in range(count)}):
            note(pages[place]["url"])
            rows.append(compare(database, *opened, pages[place], runs))
    print(table(["Marked page", "Rows", "Library", "Workbench", "Ratio"], rows))


if __name__ == "__main__":
    main()

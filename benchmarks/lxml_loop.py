"""What most people do today: parse every file again, in a loop, for each question."""

from pathlib import Path

from lxml import etree

from benchmarks.measuring import Run, timed

# For each query that a loop can answer: the XPath for one page, and how the pages' values combine.
LOOPS = {
    "01-titles": ("normalize-space(/html/head/title)", "\n".join),
    "10-count": ("string(count(//a[@href]))", lambda counts: str(sum(map(int, counts)))),
}


def run(html: Path, query: Path) -> Run:
    expression, combine = LOOPS[query.stem]

    def loop() -> str:
        parser, path = etree.HTMLParser(encoding="utf-8"), etree.XPath(expression)
        return combine([path(etree.parse(file, parser)) for file in sorted(html.rglob("*.html"))])

    return timed(loop)

"""What most people do today: parse every file again, in a loop, for each question."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from lxml import etree

from benchmarks.measuring import Run, timed

_TITLE = etree.XPath("normalize-space(/html/head/title)")
_EXTERNAL_LINKS = etree.XPath("//a/@href[starts-with(., 'http')]")
_LINK_COUNT = etree.XPath("count(//a[@href])")
_SAMPLE_COUNT = etree.XPath("count(//pre)")


def _hosts(pages: Iterable[Any]) -> list[str]:
    links = (link for page in pages for link in _EXTERNAL_LINKS(page))
    hosts = Counter("".join(link.split("/")[2:3]) for link in links)
    return [f"{host} {hosts[host]}" for host in sorted(hosts, key=lambda h: (-hosts[h], h))]


def _top(pages: Iterable[Any]) -> list[str]:
    ranked = sorted((-int(_SAMPLE_COUNT(page)), _TITLE(page)) for page in pages)
    return [f"{title}: {-count}" for count, title in ranked[:20]]


LOOPS: dict[str, Callable[[Iterable[Any]], Iterable[str]]] = {
    "01-titles": lambda pages: map(_TITLE, pages),
    "04-hosts": _hosts,
    "10-count": lambda pages: [str(int(sum(map(_LINK_COUNT, pages))))],
    "12-top": _top,
}
"""The sample queries that have a loop, which turns parsed pages into the answer's lines."""


def run(files: Sequence[Path], query: Path) -> Run:
    def loop() -> str:
        parser = etree.HTMLParser(encoding="utf-8")
        return "\n".join(LOOPS[query.stem](etree.parse(file, parser) for file in files))

    return Run(*timed(loop))

"""Lists of many kinds of site: python -m benchmarks.records.labelled FOLDER

FOLDER is `formasaurus/data` of the PyPI package Formasaurus, which holds html/ and index.json.
record_paths.json has an XPath to the records of some of its pages, model-labelled.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from lxml import etree

from benchmarks.records.scoring import f1
from benchmarks.tables import table
from pagebase import Database, NotFoundError
from pagebase.ingest.cleaning import clean
from pagebase.learn.page.outline import outline
from pagebase.learn.page.reading import TEXT, Page
from pagebase.learn.page.tree import Node

_MOST_SHARED = 0.6  # A text that a larger share of the records have is the template's.


class ListPage(NamedTuple):
    file: Path
    url: str
    path: str

    @property
    def site(self) -> str:
        names = (urlsplit(self.url).hostname or "").replace(".co.", ".co").split(".")
        return ".".join(names[-2:])

    @property
    def is_set_aside(self) -> bool:
        """Half of the sites, which no rule or weight is tuned on."""
        return sha256(self.site.encode()).digest()[0] % 2 == 0

    def gold(self, document: Node) -> list[list[str]]:
        """The texts that each record shows, less labels and buttons."""
        elements = set(
            document.tree.page.root.xpath(self.path, extensions={(None, "has-class"): _has_class})
        )
        records = [
            [it.text for it in record.walk(only_shown=True) if it.name == TEXT]
            for record in document.tree.named("*")
            if record.source in elements and record.pieces and record.hider < 0
        ]
        uses = Counter(text for record in records for text in set(record))
        most = max(_MOST_SHARED * len(records), 1)
        return [[text for text in record if uses[text] <= most] or record for record in records]


def _has_class(context: Any, name: str) -> bool:
    return name in context.context_node.get("class", "").split()


def list_pages(folder: Path) -> Iterator[ListPage]:
    index = json.loads((folder / "index.json").read_bytes())
    paths = json.loads(Path(__file__).with_name("record_paths.json").read_bytes())
    for name, path in paths.items():
        yield ListPage(folder / "html" / name, index[f"html/{name}"]["url"], path)


def read(file: Path) -> Node:
    parser = etree.XMLParser(huge_tree=True, collect_ids=False)
    root = etree.fromstring(clean(file.read_bytes(), name=file.name).xml, parser)
    return outline(Page("https://site.test/", 0, root))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    pages = list(list_pages(parser.parse_args().folder))
    rows = []
    for title, is_set_aside in (("Tuned on", False), ("Set aside", True)):
        part = [it for it in pages if it.is_set_aside == is_set_aside]
        sites = {it.site for it in part}
        rows.append([title, str(len(sites)), str(len(part)), f"{fmean(map(_score, part)):.3f}"])
    print(table(["Sites", "Count", "Pages", "F1"], rows))


def _score(page: ListPage) -> float:
    with TemporaryDirectory() as scratch, Database(scratch) as db:
        db.add(page.file, url=page.url)
        try:
            rows = db.query(db.records(page.url).query, engine="columns").rows()
        except NotFoundError:
            rows = []
    return f1(rows, page.gold(read(page.file)))


if __name__ == "__main__":
    main()

"""Documentation sites, whose template says exactly which part of each page is its own."""

import random
from pathlib import Path
from typing import NamedTuple

from lxml import html

from benchmarks.articles.gold import Labelled
from pagebase.ingest.cleaning import clean
from pagebase.learn.page.reading import visible_text


class Manual(NamedTuple):
    """The gold body is the visible text of `content`, without what `furniture` matches."""

    package: str
    folder: str
    content: str
    furniture: str
    is_held_out: bool


MANUALS = (
    Manual(
        "python3.11-doc",
        "python3.11/html/library",
        "//div[@role = 'main']",
        "(//div[@role = 'main']//h1)[1] | //a[@class = 'headerlink']",
        is_held_out=False,
    ),
    Manual(
        "apache2-doc",
        "apache2-doc/manual/en",
        "//div[@id = 'page-content']",
        "//h1 | //div[@id = 'quickview' or @class = 'toplang' or @class = 'top']",
        is_held_out=False,
    ),
    Manual(
        "postgresql-doc-15",
        "postgresql-doc-15/html",
        "//body",
        "//div[@class = 'navheader' or @class = 'navfooter']",
        is_held_out=True,
    ),
    Manual("git-doc", "git-doc", "//body", "//h1 | //div[@id = 'footer']", is_held_out=True),
)


def sample_of(manual: Manual, count: int) -> list[Labelled]:
    """A seeded sample of its pages; none if the package is not installed."""
    folder = Path("/usr/share/doc", manual.folder)
    files = sorted(file for file in folder.rglob("*.html") if not file.is_symlink())
    pages = []
    for file in random.Random(0).sample(files, min(count, len(files))):
        root = html.fromstring(clean(file.read_bytes(), content_type="text/html").xml.decode())
        for element in root.xpath(manual.furniture):
            element.drop_tree()
        url = f"https://{manual.package}.example/{file.relative_to(folder)}"
        pages += [Labelled(file, url, visible_text(it)) for it in root.xpath(manual.content)[:1]]
    return pages

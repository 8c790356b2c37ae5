"""How each version's extract is made, so that the store makes it once and keeps it."""

from collections.abc import Callable
from importlib.metadata import version as installed_version

from pagebase.extras import needs_extra
from pagebase.store.catalog import layouts
from pagebase.store.derived import Derivation

_REVISION = 4
"""Raise it whenever a page would give another extract, so that kept ones are made again."""
_BYTES_WORTH_WORKERS = 1 << 20


def extracts() -> Derivation:
    with needs_extra("articles", "extracting articles"):
        method = f"{_REVISION} with trafilatura {installed_version('trafilatura')}"
    return Derivation("article", method, _packed_extract, _BYTES_WORTH_WORKERS, layouts.FRAME)


def later_page_finder() -> Callable[[str, bytes], list[str]]:
    """For a crawl: takes a page's URL and XML, and gives the URLs at which its article goes on."""
    with needs_extra("articles", "finding an article's later pages"):
        from pagebase.learn.articles.extraction import later_pages

    return later_pages


def _packed_extract(url: str, xml: bytes, frame: bytes | None) -> bytes:
    with needs_extra("articles", "extracting articles"):
        from pagebase.learn.articles.extraction import extract_page

    return extract_page(url, xml, layouts.unpack_layout(frame) if frame else None).pack()

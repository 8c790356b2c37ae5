"""How each version's extract is made, so that the store makes it once and keeps it."""

from importlib.metadata import version as installed_version

from pagebase.extras import needs_extra
from pagebase.store.catalog import layouts
from pagebase.store.derived import Derivation

_REVISION = 1
"""Raise it whenever a page would give another extract, so that kept ones are made again."""
_BYTES_WORTH_WORKERS = 1 << 20


def extracts() -> Derivation:
    with needs_extra("articles", "extracting articles"):
        method = f"{_REVISION} with trafilatura {installed_version('trafilatura')}"
    return Derivation("article", method, _packed_extract, _BYTES_WORTH_WORKERS, layouts.FRAME)


def _packed_extract(url: str, xml: bytes, frame: bytes | None) -> bytes:
    with needs_extra("articles", "extracting articles"):
        from pagebase.learn.articles.extraction import extract_page

    return extract_page(url, xml, layouts.unpack_layout(frame) if frame else None).pack()

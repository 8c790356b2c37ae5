"""The methods that read the bytes of assets and files."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from pagebase import times
from pagebase.database.base import Base, Location
from pagebase.times import Time
from pagebase.urls import absolute_url, page_url

_MOST_ASSET_BYTES = 100 << 20


class Asset(NamedTuple):
    """`content_type` is what the file's server said, so it is not to be trusted."""

    url: str
    content_type: str
    content: bytes


class FileMethods(Base):
    def stream(
        self,
        page: Location,
        *,
        version: int | None = None,
        collection: str | None = None,
        as_of: Time | None = None,
    ) -> Iterator[bytes]:
        """The bytes of a page, an asset or a file, in pieces, for one too large to `get`."""
        from pagebase.store.pages import original

        with self._store.snapshot(as_of=times.latest(as_of), collection=collection) as snapshot:
            yield from original(snapshot, page_url(page), version)

    def asset(
        self, url: str, version: int, rewrite: Callable[[str], str] | None = None
    ) -> Asset | None:
        """The file at `url` as it was with that version of a page. None unless it is stored.

        In a style sheet, `rewrite` is given each absolute address and says what to put there.
        """
        from pagebase.store import files

        with self._store.snapshot() as snapshot:
            address = absolute_url(url, url)
            found = files.shown_with(snapshot, address, version) if address else None
            if found is None or (found.size or 0) > _MOST_ASSET_BYTES:
                return None
            content = b"".join(files.pieces(snapshot, found))
        if not (rewrite and files.description(found)["type"] == "text/css"):
            return Asset(found.url, found.labels.content_type or "", content)
        from pagebase import style_sheets

        css = style_sheets.decoded(content, found.labels.content_type)
        css = style_sheets.rewritten(css, found.labels.location or found.url, rewrite)
        return Asset(found.url, "text/css; charset=utf-8", css.encode(errors="replace"))

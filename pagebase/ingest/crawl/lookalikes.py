"""Notices when a site answers for most stored pages with one page, such as a login form."""

import re
from collections import defaultdict
from collections.abc import Iterable

import xxhash

from pagebase import times
from pagebase.ingest.crawl.fetcher import Fetched, Visit
from pagebase.ingest.crawl.removal import Settlement
from pagebase.ingest.crawl.rules import FetchedPage
from pagebase.store.catalog.history import Sighting, StoredVersion
from pagebase.store.store import Store

_UNSEEN = re.compile(rb"<(script|style)\b[^>]*+(?<!/)>[^<]*+|<[^>]*+>")
# Such a page often shows the id of the request.
_REQUEST_ID = re.compile(rb"[0-9a-fA-F][0-9a-fA-F.-]{15,}")


class Lookalikes:
    """Stored pages that differed, and now read the same, are held back until the walk's end."""

    def __init__(self, store: Store, *, is_watching: bool) -> None:
        self._store = store
        self._is_watching = is_watching
        self._answered: set[str] = set()
        # By the text that they have now: the pages that changed, and what was stored of each.
        self._changed: defaultdict[int, dict[str, StoredVersion]] = defaultdict(dict)
        self._earlier_text: dict[int, int] = {}
        self._suspect_texts: set[int] = set()
        self._batch: dict[str, int] = {}
        self._held: dict[str, Visit] = {}

    def compare(self, kept: Iterable[tuple[Fetched, FetchedPage]]) -> None:
        """Call it for a batch before `holds_back`."""
        self._batch = {}
        for fetched, page in kept if self._is_watching else ():
            stored = fetched.stored
            # Results cannot be asked for out of turn, and many searches may well find nothing.
            if fetched.submission or not (fetched.answer and stored and stored.digest):
                continue
            if stored.digest != page.content.digest:
                text = self._batch[page.url] = _text_hash(page.xml)
                self._add_change(text, page.url, stored)

    def _add_change(self, text: int, url: str, stored: StoredVersion) -> None:
        group = self._changed[text]
        if group and text not in self._suspect_texts:
            if text not in self._earlier_text:
                self._earlier_text[text] = self._stored_text(next(iter(group.values())))
            if self._stored_text(stored) != self._earlier_text[text]:
                self._suspect_texts.add(text)
        group[url] = stored

    def _stored_text(self, stored: StoredVersion) -> int:
        with self._store.snapshot() as snapshot:
            return _text_hash(snapshot.xml(stored.number))

    def note_answer(self, fetched: Fetched) -> None:
        if fetched.stored_digest:
            self._answered.add(fetched.url)

    def holds_back(self, visit: Visit) -> bool:
        if self._batch.get(visit.url) in self._suspect_texts:
            self._held[visit.url] = visit
        return visit.url in self._held

    def release(self) -> list[Visit]:
        """The visits to repeat. If there are any, none is held back from now on."""
        visits, self._held = list(self._held.values()), {}
        self._is_watching &= not visits
        return visits

    def refusal(self, stored_urls: Iterable[str]) -> Settlement | None:
        """If most of these pages, and of those that answered, have become one page."""
        if not self._held:
            return None
        alike = max((self._changed[text] for text in self._suspect_texts), key=len)
        among = len(self._answered.union(stored_urls))
        if len(alike) * 2 <= among:
            return None
        # The first may have been stored before a second showed what it was.
        restored = [
            Sighting(url, stored.number, times.now(), stored.status, stored.content_type)
            for url, stored in alike.items()
            if url not in self._held
        ]
        return Settlement(
            restored,
            tuple(alike),
            f"{len(alike):,} of {among:,} stored pages now answer with one and the same page (see "
            f"{next(iter(alike))}), so they stay as they were. If a login has expired, renew it; "
            "if the pages have really changed, run again with --accept",
        )


def _text_hash(xml: bytes) -> int:
    return xxhash.xxh3_64_intdigest(_REQUEST_ID.sub(b"", _UNSEEN.sub(b"", xml)))

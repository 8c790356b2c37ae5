"""Finds which of a crawl's stored pages are gone, and refuses to remove most of them at once."""

import sqlite3
from collections import Counter
from typing import NamedTuple

from pagebase.ingest.crawl.fetcher import Fetched
from pagebase.ingest.crawl.pagination import is_other_page
from pagebase.ingest.crawl.politeness import ExcludedError
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.crawl.walk import Walk
from pagebase.ingest.fetching.download import NotAPageError
from pagebase.ingest.fetching.links import key_of
from pagebase.store.catalog.crawl_pages import Confirmed, CrawlPage, CrawlPages, Fate, PageChanges
from pagebase.store.catalog.frontier import Walked
from pagebase.store.catalog.history import Sighting, StoredVersion
from pagebase.urls import without_www

_GONE_FOR_GOOD = ("not found", "moved")
# These hold for whoever stored the page. The others hold only for this crawl.
_SAID_BY_SERVER = (*_GONE_FOR_GOOD, "redirected")
_REASONS = {"not found": "not found", "not kept": "no longer kept", None: "no longer linked"}
_REASONS_SHOWN = 4


class Settlement(NamedTuple):
    """The `sightings` to record. With a `refusal`, the `missing` pages stay."""

    sightings: list[Sighting]
    missing: tuple[str, ...] = ()
    refusal: str = ""


class Removal:
    """Is told what became of each visit. Nothing is removed before the walk's end."""

    def __init__(self, stored: CrawlPages, walk: Walk, settings: CrawlSettings) -> None:
        self._stored = stored
        self._walk = walk
        self._settings = settings
        self._changes = PageChanges(is_opening=True, is_first=not walk.is_resumed)
        self._pages = {
            page.url: page if walk.is_resumed else page._replace(fate=None)
            for page in stored.current()
        }
        # The depth of each failed URL, and what an earlier walk found there.
        self._failed: dict[str, tuple[int, Walked | None]] = {}
        self._start_target: str | None = None
        self._position = walk.position
        self._position.hides_pages |= settings.new_only or self._position.has_failures

    def holds(self, url: str) -> bool:
        return url in self._pages

    def depth_of(self, url: str) -> int:
        return self._pages[url].depth or 0

    def established(self) -> list[str]:
        """The pages that an earlier walk stored, and that passed its check."""
        return [page.url for page in self._pages.values() if not page.is_new]

    def save(self, connection: sqlite3.Connection) -> None:
        self._stored.save(self._changes, connection)
        self._changes = PageChanges()

    def note_arrival(self, fetched: Fetched) -> None:
        """For every visit, also one that ends where another did."""
        visit, target = fetched.visit, fetched.url
        if visit.chosen is not None:
            self._adopt_results(fetched)
            return
        error = fetched.error
        if visit.url == target or (error and not isinstance(error, ExcludedError | NotAPageError)):
            return
        if not visit.depth and self._settings.identity_of(visit.url) != target:
            self._start_target = target
        self._note(visit.url, "redirected", None, target)
        for url, status in () if error else fetched.moved:
            if url != target:
                self._take_on(url, visit.depth)
                self._note(url, "moved", status, target)

    def note_kept(self, fetched: Fetched) -> None:
        depth = None if fetched.submission else fetched.visit.depth
        self.note_stored(fetched.url, depth, fetched.time, fetched.stored)

    def note_stored(
        self, url: str, depth: int | None, time: int, before: StoredVersion | None
    ) -> None:
        """Without a `depth`, it is a form's result or a captured answer."""
        checked = before.checked if before and before.digest else None
        self._changes.confirmed.append(Confirmed(url, depth, time, checked))
        is_new = url not in self._pages or self._pages[url].is_new
        self._pages[url] = CrawlPage(url, depth, is_new, "kept")

    def note_not_kept(self, fetched: Fetched) -> None:
        self._note(fetched.url, "not kept")

    def note_not_found(self, fetched: Fetched, status: int) -> None:
        if fetched.stored_digest:
            self._take_on(fetched.url, None if fetched.submission else fetched.visit.depth)
        self._note(fetched.url, "not found", status)
        if not fetched.visit.depth:
            self.note_failure(fetched, None, is_skipped=False)

    def note_failure(self, fetched: Fetched, known: Walked | None, *, is_skipped: bool) -> None:
        """`known` is what an earlier walk found there. If that is nothing, a link that
        `is_skipped` was never part of the crawl."""
        visit, position = fetched.visit, self._position
        for url in (visit.url, fetched.url):
            if url in self._pages and self._pages[url].fate is None:
                self._note(url, "failed")
        if visit.chosen is not None or visit.submission:
            # A repeated page is the only one that is skipped after it was read. It ends the list.
            if not (is_skipped and fetched.body is not None):
                position.hides_results = position.hides_pages = True
        elif not visit.depth:
            position.hides_pages = True
        elif not is_skipped or (known and known.links):
            self._failed[fetched.url] = (visit.depth, known)
            position.has_failures = True

    def unmet_to_check(self) -> list[tuple[str, int]]:
        """Call it when no link is left. If the walk may have missed links, a page that it did not
        meet is asked for, since only its server can tell. Gives their URLs and depths."""
        unmet = [
            (page.url, page.depth)
            for page in self._pages.values()
            if page.fate is None and page.depth is not None
        ]
        if not unmet:
            # So these lead to nothing, and need not hold back a later walk if they fail again.
            self._walk.changes.walked += (
                Walked(url, depth, None, None, None, [])
                for url, (depth, known) in self._failed.items()
                if known is None
            )
        self._position.hides_pages |= self._walk.is_cut_by_depth() or any(
            self._may_hide_pages(known) for _, known in self._failed.values()
        )
        return unmet if self._position.hides_pages and not self._settings.new_only else []

    def settle(self, is_complete: bool) -> Settlement:
        """After the last page was committed. A walk that met its cap goes by the server alone."""
        pages = self._pages.values()
        gone = [it for it in pages if self._is_gone(it, is_complete)]
        lost = self._without_renamed(gone)
        # New pages do not outweigh old ones, or a refused walk would pass when it is run again.
        are_all_new = all(it.is_new for it in gone)
        among = {
            it.url for it in pages if (are_all_new or not it.is_new) and (is_complete or it.fate)
        }
        among.update(it.url for it in gone)
        if len(lost) * 2 > len(among) and not self._settings.accept:
            return Settlement([], tuple(it.url for it in gone), self._refusal(lost, len(among)))
        shared = self._stored.shared() if gone else set()
        self._changes.is_passed = True
        self._changes.released += (it.url for it in gone)
        self._walk.changes.forgotten += (it.url for it in gone if it.fate != "not kept")
        return Settlement(
            [
                Sighting(it.url, None, None, it.status if it.fate else None)
                for it in gone
                if it.fate in _SAID_BY_SERVER or it.url not in shared
            ]
        )

    def _note(
        self, url: str, fate: Fate, status: int | None = None, target: str | None = None
    ) -> None:
        if (page := self._pages.get(url)) and page.fate != "kept":
            self._pages[url] = page._replace(fate=fate, status=status, target=target)
            self._changes.missed.append(self._pages[url])

    def _take_on(self, url: str, depth: int | None) -> None:
        """A page that its server has dropped is gone, whoever stored it."""
        if url not in self._pages:
            self._pages[url] = CrawlPage(url, depth, is_new=True)
            self._changes.taken_on.append(self._pages[url])

    def _adopt_results(self, fetched: Fetched) -> None:
        """Format 3 did not record a form's results, but their URLs tell them."""
        submission, first = fetched.submission, fetched.url
        if submission is None or first in self._pages:
            return
        for url in self._stored.unknown_beside(first):
            is_linked = is_other_page(url, first) and submission.identity_of_next(url) == url
            if url == first or url.startswith(f"{first}&pagebase-page=") or is_linked:
                self._changes.adopted.append(url)
                self._pages.setdefault(url, CrawlPage(url, None))

    def _may_hide_pages(self, known: Walked | None) -> bool:
        """Entries shift between lists, so only a data page or a dead end is judged by its links."""
        if known is None or (known.links and known.digest is None):
            return True
        return not all(map(self._walk.has_met, known.links))

    def _is_gone(self, page: CrawlPage, is_complete: bool) -> bool:
        if not is_complete:
            return page.fate in _GONE_FOR_GOOD
        if page.fate is None:
            position = self._position
            # Nothing records which page an answer was captured from.
            if page.depth is None and self._settings.capture:
                return not (position.hides_pages or position.has_failures)
            return not (position.hides_results if page.depth is None else position.hides_pages)
        return page.fate not in ("kept", "failed")

    def _without_renamed(self, gone: list[CrawlPage]) -> list[CrawlPage]:
        """A page lives on if it alone has moved to a kept URL, or is kept in another spelling."""
        if not gone:
            return []
        arrivals = Counter(page.target for page in gone if page.fate)
        kept = {_plain(page.url) for page in self._pages.values() if page.fate == "kept"}

        def lives_on(page: CrawlPage) -> bool:
            if page.target and page.fate == "moved" and arrivals[page.target] == 1:
                return _plain(page.target) in kept
            return _plain(self._settings.identity_of(page.url)) in kept

        return [page for page in gone if not lives_on(page)]

    def _refusal(self, lost: list[CrawlPage], among: int) -> str:
        # A login page's query says where the visitor came from.
        reasons = Counter(
            _REASONS.get(it.fate) or f"redirected to {(it.target or '').partition('?')[0]}"
            for it in lost
        )
        causes = [f"{count:,} {reason}" for reason, count in reasons.most_common(_REASONS_SHOWN)]
        if self._start_target:
            causes.append(f"a start page redirects to {self._start_target.partition('?')[0]}")
        return (
            f"{len(lost):,} of {among:,} stored pages went at once ({'; '.join(causes)}), so none "
            "was removed. If a login has expired, renew it; if the pages are really gone, run "
            "again with --accept"
        )


def _plain(url: str) -> str:
    """The same after a site has moved to https, or to its `www.` twin."""
    return without_www(key_of(url).partition("://")[2])

"""The crawl's loop: gather a batch of answers, have them judged, commit them with the frontier."""

from __future__ import annotations

import sqlite3
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing

from pagebase.errors import InputError
from pagebase.ingest.crawl.answers import Answers
from pagebase.ingest.crawl.fetcher import Fetched, Fetcher, Visit
from pagebase.ingest.crawl.file_fetcher import FileFetcher
from pagebase.ingest.crawl.files import Files, keepers_for
from pagebase.ingest.crawl.lookalikes import Lookalikes
from pagebase.ingest.crawl.politeness import (
    PoliteClient,
    RobotsUnavailableError,
    StoppedError,
)
from pagebase.ingest.crawl.removal import Removal, Settlement
from pagebase.ingest.crawl.report import CrawlReport
from pagebase.ingest.crawl.rules import Rules
from pagebase.ingest.crawl.sessions import SessionFinder
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.crawl.walk import Walk
from pagebase.ingest.fetching.credentials import Credentials
from pagebase.ingest.fetching.download import Downloader
from pagebase.ingest.fetching.guard import AddressGuard, GuardedAdapter
from pagebase.ingest.file_writer import FileWriter
from pagebase.ingest.inputs import Failure
from pagebase.ingest.loader import BATCH_SECONDS, Progress
from pagebase.store.catalog.crawl_pages import CrawlPages
from pagebase.store.catalog.frontier import Frontier, FrontierChanges
from pagebase.store.catalog.history import Outcome
from pagebase.store.catalog.segment_list import SEGMENT_BYTES
from pagebase.store.index.segment_files import save_segment
from pagebase.store.store import Store

_VISITS_AHEAD_PER_THREAD = 4
_BATCHES_BETWEEN_MERGES = 100
# Ctrl-C may land on another thread, and then it does not end a wait in this one.
_SECONDS_BETWEEN_SIGNAL_CHECKS = 0.1


def crawl(
    store: Store,
    settings: CrawlSettings,
    credentials: Credentials,
    progress: Progress | None,
    should_stop: Callable[[], bool],
) -> CrawlReport:
    with ExitStack() as stack:
        rules = stack.enter_context(closing(Rules(settings)))
        adapter = GuardedAdapter(
            AddressGuard(settings.confinement, settings.start_hosts), settings.concurrency + 1
        )
        downloader = stack.enter_context(
            closing(Downloader(settings.timeout, credentials, adapter))
        )
        client = PoliteClient(downloader, settings.manners, credentials.for_all.get("user-agent"))
        renderer = None
        if settings.render:
            from pagebase.ingest.crawl.render import Renderer

            renderer = stack.enter_context(closing(Renderer(downloader, client, settings)))
        store.catalog.create()
        frontier = Frontier(store.catalog, settings.signature)
        fetcher = stack.enter_context(closing(Fetcher(store, frontier, settings, client, renderer)))
        keepers = keepers_for(store, settings.of_files)
        of_files = FileFetcher(client, keepers, settings.allows_redirect, settings.is_logged_in)
        files = Files(FileWriter(store, settings.collection), of_files, settings.of_files)
        crawler = _Crawler(store, frontier, settings, fetcher, rules, files)
        stack.callback(crawler.close)
        return crawler.run(progress or (lambda done, total: None), should_stop)


class _Crawler:
    """Answers are taken in the order of asking, so the pages' order does not depend on timing."""

    def __init__(
        self,
        store: Store,
        frontier: Frontier,
        settings: CrawlSettings,
        fetcher: Fetcher,
        rules: Rules,
        files: Files,
    ) -> None:
        self._files = files
        self._store = store
        self._frontier = frontier
        self._settings = settings
        self._fetcher = fetcher
        self._rules = rules
        self._walk = Walk(frontier, settings)
        stored = CrawlPages(store.catalog, settings.owner, settings.collection)
        if settings.job is not None:
            stored.take_over(settings.signature)
        self._removal = Removal(stored, self._walk, settings)
        self._lookalikes = Lookalikes(store, is_watching=not settings.accept)
        self._refusal: Settlement | None = None
        self._answers = Answers(
            store,
            frontier,
            settings,
            rules,
            files,
            self._walk,
            self._removal,
            self._lookalikes,
            SessionFinder(fetcher.read, settings),
        )
        self._under_way: deque[tuple[Visit, Future[Fetched]]] = deque()
        self._postponed: list[tuple[Visit, RobotsUnavailableError]] = []
        self._has_checked_unmet = False
        self._stopped: str | None = None
        self._is_complete = self._is_capped = False
        self._outcomes: Counter[Outcome] = Counter()
        self._removed: list[str] = []
        self._missing: tuple[str, ...] = ()

    def close(self) -> None:
        for _, future in self._under_way:
            future.cancel()

    def run(self, progress: Progress, should_stop: Callable[[], bool]) -> CrawlReport:
        walk = self._walk
        walk.has_more()
        while self._stopped is None:
            with self._store.loading():
                for _ in range(_BATCHES_BETWEEN_MERGES):
                    done = walk.position.requested
                    known = done + len(self._under_way) + len(walk)
                    progress(done, min(known, self._settings.max_pages))
                    self._answers.enter(self._gather(should_stop))
                    # Before their pages, so that a resumed crawl lacks none.
                    self._files.fetch()
                    self._stopped = self._stopped or self._reason_to_stop()
                    self._commit()
                    if self._is_complete or self._is_capped:
                        self._settle()
                    if self._stopped:
                        break
        self._outcomes += self._files.writer.page_outcomes
        self._removed += self._files.writer.removed_pages
        return CrawlReport(
            added=self._outcomes["added"],
            changed=self._outcomes["changed"] + self._outcomes["older"],
            unchanged=self._outcomes["unchanged"],
            link_pages=self._answers.link_pages,
            removed=tuple(self._removed),
            broken=tuple(self._answers.broken),
            skipped=dict(self._answers.skipped + walk.excluded()),
            failed=(*self._files.failed, *self._answers.failed),
            resumed=walk.is_resumed,
            is_complete=self._is_complete,
            stopped=self._stopped,
            start_links=self._answers.start_links,
            missing=self._missing,
            files=self._files.report(),
            notes=self._answers.notes.texts(),
        )

    def _reason_to_stop(self) -> str | None:
        if self._under_way:
            return None
        walk = self._walk
        if not walk.has_more() and self._postponed and not self._give_up_postponed():
            walk.position.awaits_robots = True
            return self._interrupt(self._postponed[0][1])
        if not walk.has_more() or walk.position.requested >= self._settings.max_pages:
            self._judge_lookalikes()
        if not (walk.has_more() or self._has_checked_unmet or self._refusal):
            self._has_checked_unmet = True
            walk.check(self._removal.unmet_to_check())
        if not walk.has_more():
            self._is_complete = True
            return "no link is left to follow"
        if walk.position.requested < self._settings.max_pages:
            return None
        self._is_capped = True
        return (
            f"the cap of {self._settings.max_pages:,} pages was reached, with "
            f"{len(self._walk):,} waiting; a higher --max-pages goes on from here"
        )

    def _judge_lookalikes(self) -> None:
        stored = () if self._walk.has_more() else self._removal.established()
        self._refusal = self._lookalikes.refusal(stored)
        if self._refusal is None:
            self._walk.take_up(self._lookalikes.release())
        else:
            for restored in self._refusal.sightings:
                self._walk.put_off(Visit(restored.url, self._removal.depth_of(restored.url)))

    def _interrupt(self, reason: StoppedError) -> str:
        self._answers.failed.append(Failure("the rest of the crawl", str(reason)))
        return str(reason)

    def _give_up_postponed(self) -> bool:
        """A dead host among live ones would keep the crawl from ever starting over. So its URLs
        fail at the second try, or at once in a crawl that is not meant to be resumed."""
        origins = {error.origin for _, error in self._postponed}
        is_last_try = self._walk.position.awaits_robots or self._settings.restart
        if not (is_last_try and self._walk.has_answers_only_outside(origins)):
            return False
        for visit, error in self._postponed:
            cause = InputError(f"{error.origin}/robots.txt cannot be read, so nothing is allowed")
            self._answers.enter_error(Fetched(visit, visit.url, error=cause), cause)
        self._postponed.clear()
        return True

    def _gather(self, should_stop: Callable[[], bool]) -> list[Fetched]:
        batch: list[Fetched] = []
        size, deadline = 0, time.monotonic() + BATCH_SECONDS
        self._ask_ahead()
        while self._under_way and size < SEGMENT_BYTES:
            if should_stop():
                self._stopped = "it was stopped early; the same crawl again goes on from here"
                break
            if batch and time.monotonic() > deadline:
                break
            visit, future = self._under_way[0]
            if not wait([future], _SECONDS_BETWEEN_SIGNAL_CHECKS).done:
                continue
            self._under_way.popleft()
            try:
                fetched = future.result()
            except StoppedError as reason:
                is_search = visit.chosen is not None or visit.submission is not None
                if is_search or not isinstance(reason, RobotsUnavailableError):
                    self._stopped = self._interrupt(reason)
                    break
                self._postponed.append((visit, reason))
                self._ask_ahead()
                continue
            batch.append(fetched)
            size += len(fetched.body or b"")
            self._walk.position.requested += fetched.was_requested
            self._ask_ahead()
        return batch

    def _ask_ahead(self) -> None:
        room = min(
            self._settings.concurrency * _VISITS_AHEAD_PER_THREAD,
            self._settings.max_pages - self._walk.position.requested,
        )
        while len(self._under_way) < room and (visit := self._walk.take()):
            self._under_way.append((visit, self._fetcher.submit(visit)))

    def _settle(self) -> None:
        settlement = self._refusal or self._removal.settle(self._is_complete)
        self._answers.sightings, self._missing, refusal = settlement
        if refusal:
            self._answers.failed.append(Failure("the crawl", refusal))
        else:
            self._settle_files()
        self._walk.changes.is_last = self._is_complete
        self._commit()

    def _settle_files(self) -> None:
        walk = self._walk
        hides_links = walk.position.hides_pages or walk.position.has_failures or walk.is_resumed
        self._missing, refusal = self._files.settle(
            saw_all_links=self._is_complete and not hides_links, accept=self._settings.accept
        )
        if refusal:
            self._answers.failed.append(Failure("the crawl", refusal))

    def _commit(self) -> None:
        walk, sightings, pages = self._walk, self._answers.sightings, self._answers.new_pages
        segment = save_segment(self._store.folder, self._rules.index(pages)) if pages else None
        outcomes = self._store.commit(self._settings.collection, sightings, segment, self._save)
        self._outcomes.update(outcomes)
        self._removed += (
            it.url for it, outcome in zip(sightings, outcomes, strict=True) if outcome == "removed"
        )
        walk.changes, self._answers.sightings, self._answers.new_pages = FrontierChanges(), [], []

    def _save(self, connection: sqlite3.Connection) -> None:
        self._frontier.save(self._walk.position, self._walk.changes, connection)
        self._removal.save(connection)

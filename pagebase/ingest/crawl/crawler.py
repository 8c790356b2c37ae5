"""The crawl's loop: gather a batch of answers, judge them, commit them with the frontier."""

from __future__ import annotations

import time
from collections import Counter, deque
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing
from functools import partial

from pagebase.errors import InputError
from pagebase.ingest.batch import content_of
from pagebase.ingest.crawl.fetcher import Fetched, Fetcher
from pagebase.ingest.crawl.guard import Guard, GuardedAdapter, PrivateAddressError
from pagebase.ingest.crawl.manners import ExcludedError, PoliteClient, StoppedError
from pagebase.ingest.crawl.report import CrawlReport
from pagebase.ingest.crawl.rules import Page, Rules, Verdict
from pagebase.ingest.crawl.settings import Settings
from pagebase.ingest.crawl.walk import Walk
from pagebase.ingest.credentials import Credentials
from pagebase.ingest.download import Downloader, NotAPageError
from pagebase.ingest.inputs import NOT_A_PAGE, Failure
from pagebase.ingest.loader import BATCH_SECONDS, Progress
from pagebase.store.frontier import Changes, Frontier, Walked
from pagebase.store.history import Outcome, Sighting
from pagebase.store.segment_files import save_segment
from pagebase.store.segment_list import SEGMENT_BYTES
from pagebase.store.store import Store

_VISITS_AHEAD_PER_THREAD = 4
_BATCHES_BETWEEN_MERGES = 100
# Ctrl-C may land on another thread, and then it does not end a wait in this one.
_SECONDS_BETWEEN_SIGNAL_CHECKS = 0.1


def crawl(
    store: Store, settings: Settings, credentials: Credentials, progress: Progress | None
) -> CrawlReport:
    with ExitStack() as stack:
        rules = stack.enter_context(closing(Rules(settings)))
        adapter = GuardedAdapter(Guard(settings.start_hosts), settings.concurrency + 1)
        downloader = stack.enter_context(
            closing(Downloader(settings.timeout, credentials, adapter))
        )
        renderer = None
        if settings.render:
            from pagebase.ingest.crawl.render import Renderer

            renderer = stack.enter_context(closing(Renderer(downloader, settings)))
        store.catalog.create()
        frontier = Frontier(store, settings.signature)
        client = PoliteClient(downloader, settings, credentials.for_all.get("user-agent"))
        fetcher = stack.enter_context(closing(Fetcher(store, frontier, settings, client, renderer)))
        crawler = stack.enter_context(closing(_Crawler(store, frontier, settings, fetcher, rules)))
        return crawler.run(progress or (lambda done, total: None))


class _Crawler:
    """Answers are taken in the order of asking, so the pages' order does not depend on timing."""

    def __init__(
        self, store: Store, frontier: Frontier, settings: Settings, fetcher: Fetcher, rules: Rules
    ) -> None:
        self._store = store
        self._frontier = frontier
        self._settings = settings
        self._fetcher = fetcher
        self._rules = rules
        self._walk = Walk(frontier, settings)
        self._under_way: deque[Future[Fetched]] = deque()
        self._stopped: str | None = None
        self._is_complete = False
        self._outcomes: Counter[Outcome] = Counter()
        self._link_pages = 0
        self._start_links = 0
        self._skipped: Counter[str] = Counter()
        self._removed: list[str] = []
        self._broken: list[str] = []
        self._failed: list[Failure] = []
        # What the next commit records, and the XML of each sighting with new content.
        self._sightings: list[Sighting] = []
        self._new_pages: list[bytes] = []

    def close(self) -> None:
        for future in self._under_way:
            future.cancel()

    def run(self, progress: Progress) -> CrawlReport:
        walk = self._walk
        walk.has_more()
        while self._stopped is None:
            with self._store.loading():
                for _ in range(_BATCHES_BETWEEN_MERGES):
                    done = walk.position.requested
                    known = done + len(self._under_way) + len(walk)
                    progress(done, min(known, self._settings.max_pages))
                    self._digest(self._gather())
                    self._stopped = self._stopped or self._reason_to_stop()
                    self._commit()
                    if self._stopped:
                        break
        return CrawlReport(
            added=self._outcomes["added"],
            changed=self._outcomes["changed"] + self._outcomes["older"],
            unchanged=self._outcomes["unchanged"],
            link_pages=self._link_pages,
            removed=tuple(self._removed),
            broken=tuple(self._broken),
            skipped=dict(self._skipped + walk.excluded()),
            failed=tuple(self._failed),
            resumed=walk.is_resumed,
            is_complete=self._is_complete,
            stopped=self._stopped,
            start_links=self._start_links,
        )

    def _reason_to_stop(self) -> str | None:
        if self._under_way:
            return None
        if not self._walk.has_more():
            self._is_complete = True
            return "no link is left to follow"
        if self._walk.position.requested < self._settings.max_pages:
            return None
        return (
            f"the cap of {self._settings.max_pages:,} pages was reached, with "
            f"{len(self._walk):,} waiting; a higher --max-pages goes on from here"
        )

    def _gather(self) -> list[Fetched]:
        batch: list[Fetched] = []
        size, deadline = 0, time.monotonic() + BATCH_SECONDS
        self._ask_ahead()
        while self._under_way and size < SEGMENT_BYTES:
            if batch and time.monotonic() > deadline:
                break
            if not wait([self._under_way[0]], _SECONDS_BETWEEN_SIGNAL_CHECKS).done:
                continue
            try:
                fetched = self._under_way.popleft().result()
            except StoppedError as reason:
                self._stopped = str(reason)
                self._failed.append(Failure("the rest of the crawl", str(reason)))
                break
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
            self._under_way.append(self._fetcher.submit(visit))

    def _digest(self, batch: list[Fetched]) -> None:
        for fetched in batch:
            if fetched.error is None and (fetched.body is not None or fetched.known):
                moves = ((url, status) for url, status in fetched.moved if url != fetched.url)
                self._sightings += (Sighting(url, None, fetched.time, it) for url, it in moves)
        distinct = [fetched for fetched in batch if self._walk.finish(fetched)]
        pages = [self._clean(fetched) for fetched in distinct]
        verdicts = iter(self._rules.judge([page for page in pages if page]))
        for fetched, page in zip(distinct, pages, strict=True):
            if page:
                self._enter_page(fetched, page, next(verdicts))
            elif fetched.error:
                self._enter_error(fetched, fetched.error)
            elif fetched.known:
                self._enter_known(fetched, fetched.known)
            else:
                self._enter_gone(fetched)

    def _clean(self, fetched: Fetched) -> Page | None:
        if fetched.body is None or fetched.error:
            return None
        address = fetched.answer.url if fetched.answer else fetched.url
        try:
            content, xml = content_of(
                fetched.body, fetched.content_type, self._settings.encoding, address
            )
        except InputError as error:
            fetched.error = error
            return None
        return Page(fetched.url, address, xml, content)

    def _enter_page(self, fetched: Fetched, page: Page, verdict: Verdict) -> None:
        answer, standing = fetched.answer, fetched.standing
        if answer is None and not verdict.is_kept:
            # By its stored copy it is a link page, which --new-only has to fetch.
            self._walk.again(fetched.visit._replace(may_recall=False))
            return
        links = [*verdict.links, *map(self._settings.identity_of, fetched.departures)]
        self._follow(fetched, links, verdict.pagination)
        if answer is None:
            self._skipped["stored already"] += 1
            self._remember(fetched, standing.digest if standing else None, links)
            return
        self._remember(fetched, page.content.digest if verdict.is_kept else None, links)
        if not verdict.is_kept:
            self._link_pages += 1
            return
        seen = Sighting(page.url, page.content, fetched.time, answer.status, fetched.content_type)
        if standing and standing.digest == page.content.digest:
            seen = seen._replace(content=standing.number)
        else:
            self._new_pages.append(page.xml)
        self._sightings.append(seen)

    def _enter_known(self, fetched: Fetched, known: Walked) -> None:
        self._follow(fetched, known.links, [])
        if fetched.answer is None:
            self._skipped["stored already"] += 1
        elif known.digest and (standing := fetched.standing):
            self._sightings.append(
                Sighting(
                    fetched.url,
                    standing.number,
                    fetched.time,
                    standing.status,
                    standing.content_type,
                )
            )
        elif known.links or self._settings.keep:
            self._link_pages += 1
        else:
            self._skipped[NOT_A_PAGE.reason] += 1

    def _follow(self, fetched: Fetched, links: list[str], pagination: list[str]) -> None:
        self._start_links += 0 if fetched.visit.depth else len(links)
        self._walk.follow(fetched, links, pagination)

    def _enter_gone(self, fetched: Fetched) -> None:
        assert fetched.answer
        self._walk.changes.forgotten.append(fetched.url)
        if fetched.standing and fetched.standing.digest:
            self._sightings.append(Sighting(fetched.url, None, fetched.time, fetched.answer.status))
        elif fetched.visit.depth:
            self._broken.append(fetched.url)
        else:
            self._failed.append(Failure(fetched.url, str(fetched.answer.refusal())))

    def _enter_error(self, fetched: Fetched, error: InputError) -> None:
        is_link = fetched.visit.depth > 0
        if is_link and isinstance(error, ExcludedError):
            self._skipped[error.reason] += 1
        elif is_link and isinstance(error, PrivateAddressError):
            self._skipped["at a private address"] += 1
        elif is_link and isinstance(error, NotAPageError):
            self._skipped[NOT_A_PAGE.reason] += 1
            self._remember(fetched, None, [])
        else:
            failure = Failure(fetched.url if fetched.submission else fetched.visit.url, str(error))
            if failure not in self._failed[-1:]:
                self._failed.append(failure)

    def _remember(self, fetched: Fetched, digest: bytes | None, links: list[str]) -> None:
        if fetched.submission is None:
            header = (fetched.answer.headers if fetched.answer else {}).get
            depth = fetched.visit.depth
            self._walk.changes.walked.append(
                Walked(fetched.url, depth, header("ETag"), header("Last-Modified"), digest, links)
            )

    def _commit(self) -> None:
        walk, sightings, pages = self._walk, self._sightings, self._new_pages
        walk.changes.is_last = self._is_complete
        gone = [sighting.url for sighting in sightings if sighting.content is None]
        walk.changes.forgotten += gone
        segment = save_segment(self._store.folder, self._rules.index(pages)) if pages else None
        save = partial(self._frontier.save, walk.position, walk.changes)
        outcomes = self._store.commit(self._settings.collection, sightings, segment, save)
        self._outcomes.update(outcomes)
        self._removed += (
            it.url for it, outcome in zip(sightings, outcomes, strict=True) if outcome == "removed"
        )
        walk.changes, self._sightings, self._new_pages = Changes(), [], []

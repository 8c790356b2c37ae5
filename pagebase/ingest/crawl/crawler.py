"""The crawl's loop: gather a batch of answers, judge them, commit them with the frontier."""

from __future__ import annotations

import sqlite3
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing

from pagebase.errors import InputError
from pagebase.ingest.batch import clean_and_pack
from pagebase.ingest.crawl.captured import JSON_TYPE, Captured, answers_to_store
from pagebase.ingest.crawl.fetcher import Fetched, Fetcher, Visit
from pagebase.ingest.crawl.file_fetcher import FileFetcher
from pagebase.ingest.crawl.files import Files, keepers_for
from pagebase.ingest.crawl.lookalikes import Lookalikes
from pagebase.ingest.crawl.page_layout import with_layout
from pagebase.ingest.crawl.politeness import (
    ExcludedError,
    PoliteClient,
    RobotsUnavailableError,
    StoppedError,
)
from pagebase.ingest.crawl.removal import Removal, Settlement
from pagebase.ingest.crawl.render_notes import RenderNotes
from pagebase.ingest.crawl.report import CrawlReport
from pagebase.ingest.crawl.rules import FetchedPage, Rules, Verdict
from pagebase.ingest.crawl.sessions import SessionFinder
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.crawl.sitemaps import as_urlset, starts_like_text_sitemap
from pagebase.ingest.crawl.walk import Walk
from pagebase.ingest.fetching.credentials import Credentials
from pagebase.ingest.fetching.download import Downloader, NotAPageError
from pagebase.ingest.fetching.guard import AddressGuard, GuardedAdapter, PrivateAddressError
from pagebase.ingest.file_types import PDF, is_named_as_file, type_by_name
from pagebase.ingest.file_writer import FileWriter
from pagebase.ingest.inputs import NOT_A_PAGE, Failure
from pagebase.ingest.loader import BATCH_SECONDS, Progress
from pagebase.store.catalog import layouts
from pagebase.store.catalog.content import Content
from pagebase.store.catalog.crawl_pages import CrawlPages
from pagebase.store.catalog.frontier import Frontier, FrontierChanges, Walked
from pagebase.store.catalog.history import Outcome, Sighting
from pagebase.store.catalog.layouts import PackedLayout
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
        self._sessions = SessionFinder(fetcher.read, settings)
        self._notes = RenderNotes(settings)
        self._captured: set[str] = set()
        self._under_way: deque[tuple[Visit, Future[Fetched]]] = deque()
        self._postponed: list[tuple[Visit, RobotsUnavailableError]] = []
        self._has_checked_unmet = False
        self._stopped: str | None = None
        self._is_complete = self._is_capped = False
        self._outcomes: Counter[Outcome] = Counter()
        self._link_pages = 0
        self._start_links = 0
        self._skipped: Counter[str] = Counter()
        self._removed: list[str] = []
        self._missing: tuple[str, ...] = ()
        self._broken: list[str] = []
        self._failed: list[Failure] = []
        # What the next commit records, and the XML of each sighting with new content.
        self._sightings: list[Sighting] = []
        self._new_pages: list[bytes] = []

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
                    self._process(self._gather(should_stop))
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
            link_pages=self._link_pages,
            removed=tuple(self._removed),
            broken=tuple(self._broken),
            skipped=dict(self._skipped + walk.excluded()),
            failed=(*self._files.failed, *self._failed),
            resumed=walk.is_resumed,
            is_complete=self._is_complete,
            stopped=self._stopped,
            start_links=self._start_links,
            missing=self._missing,
            files=self._files.report(),
            notes=self._notes.texts(),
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
        self._failed.append(Failure("the rest of the crawl", str(reason)))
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
            self._enter_error(Fetched(visit, visit.url, error=cause), cause)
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

    def _process(self, batch: list[Fetched]) -> None:
        for fetched in batch:
            self._removal.note_arrival(fetched)
            self._lookalikes.note_answer(fetched)
        distinct = [fetched for fetched in batch if self._walk.finish(fetched)]
        pages = [self._clean(fetched) for fetched in distinct]
        read = [(fetched, page) for fetched, page in zip(distinct, pages, strict=True) if page]
        judged = self._rules.judge([page for _, page in read])
        self._lookalikes.compare(it for it, said in zip(read, judged, strict=True) if said.is_kept)
        verdicts = iter(judged)
        for fetched, page in zip(distinct, pages, strict=True):
            if page:
                self._enter_page(fetched, page, next(verdicts))
            elif fetched.error:
                self._enter_error(fetched, fetched.error)
            elif fetched.known:
                self._enter_known(fetched, fetched.known)
            else:
                self._enter_gone(fetched)

    def _clean(self, fetched: Fetched) -> FetchedPage | None:
        if fetched.body is None or fetched.error:
            return None
        address = fetched.answer.url if fetched.answer else fetched.url
        body, content_type, encoding = fetched.body, fetched.content_type, self._settings.encoding
        if starts_like_text_sitemap(body):
            body, content_type, encoding = as_urlset(body), "application/xml", None
        try:
            content, cleaned = clean_and_pack(body, content_type, encoding, address)
            if rendered := fetched.rendered:
                earlier = self._stored_layout(fetched, content)
                content = with_layout(content, cleaned.xml, rendered.measured, earlier)
        except InputError as error:
            fetched.error = error
            return None
        codec = (lambda: fetched.codec) if content.kind == "html" else (lambda: "utf-8")
        return FetchedPage(fetched.url, address, cleaned.xml, content, codec)

    def _stored_layout(self, fetched: Fetched, content: Content) -> PackedLayout | None:
        """That of the page's current version, if its bytes are the same."""
        if not fetched.stored or fetched.stored.fingerprint != content.fingerprint:
            return None
        with self._store.catalog.querying() as connection:
            return layouts.of_version(connection, fetched.stored.number)

    def _enter_page(self, fetched: Fetched, page: FetchedPage, verdict: Verdict) -> None:
        answer, stored = fetched.answer, fetched.stored
        identity_of = self._settings.identity_of
        if starts_like_text_sitemap(fetched.body or b""):
            verdict = verdict._replace(is_kept=False)
        if answer is None and not verdict.is_kept:
            # By its stored copy it is a link page, which --new-only has to fetch.
            self._walk.again(fetched.visit._replace(may_recall=False))
            return
        visit = Visit(page.url, fetched.visit.depth, page.address, may_recall=False)
        if self._lookalikes.holds_back(visit):
            self._walk.put_off(visit)
            return
        links = [*verdict.links, *map(identity_of.without_tracking, fetched.departures)]
        if files := set(filter(self._is_only_downloaded, verdict.downloads)):
            links = [link for link in links if link not in files]
        if answer:
            self._find_sessions(fetched, links)
        if fetched.submission is None and identity_of.without_session(page.url) != page.url:
            # It was asked for before its session id was known as one.
            self._walk.again(fetched.visit)
            return
        if verdict.is_kept:
            self._read_on(fetched, page.address, page.xml)
        self._follow(fetched, links, verdict.pagination, verdict.is_feed)
        links = list(map(identity_of.without_session, links))
        downloads = self._want_downloads(page.address, verdict.downloads)
        if verdict.is_kept and self._settings.assets:
            self._files.want_assets(page.address, page.xml, fetched.loaded)
        if answer is None:
            self._skipped["stored already"] += 1
            self._remember(fetched, fetched.stored_digest, links, downloads=downloads)
            return
        if rendered := fetched.rendered:
            self._notes.note_rendered(page.url, rendered)
            self._enter_captured(fetched, rendered.captured)
        else:
            self._notes.note_plain(page.url, page.xml)
        digest = page.content.digest if verdict.is_kept else None
        self._remember(fetched, digest, links, verdict.is_feed, downloads)
        if not verdict.is_kept:
            self._link_pages += 1
            self._removal.note_not_kept(fetched)
            return
        self._removal.note_kept(fetched)
        seen = Sighting(page.url, page.content, fetched.time, answer.status, fetched.content_type)
        if stored and stored.digest == page.content.digest:
            seen = seen._replace(content=stored.number)
        else:
            self._new_pages.append(page.xml)
        self._sightings.append(seen)

    def _read_on(self, fetched: Fetched, address: str, xml: bytes) -> None:
        if later_pages := self._settings.later_pages:
            self._walk.read_on(fetched, address, later_pages(address, xml))

    def _is_only_downloaded(self, link: str) -> bool:
        """A download is walked too if it may be HTML, or is data to which a rule leads."""
        return is_named_as_file(link) and (type_by_name(link) == PDF or not self._settings.follow)

    def _want_downloads(self, page: str, links: Sequence[str]) -> list[str]:
        urls = list(map(self._settings.identity_of.without_session, links))
        self._files.want_downloads(page, urls)
        self._walk.pass_over(urls)
        return urls

    def _enter_captured(self, fetched: Fetched, captured: list[Captured]) -> None:
        """Whatever --keep says, and each once in a run, however many pages fetch it."""
        for url, answer in answers_to_store(captured, self._settings).items():
            if url in self._captured:
                continue
            self._captured.add(url)
            try:
                content, cleaned = clean_and_pack(answer.body or b"", JSON_TYPE, None, url)
            except InputError as error:
                self._failed.append(Failure(url, str(error)))
                self._walk.position.has_failures = True
                continue
            [stored] = self._store.versions_at(self._settings.collection, [(url, None)])
            self._removal.note_stored(url, None, fetched.time, stored)
            self._sightings.append(Sighting(url, content, fetched.time, answer.status, JSON_TYPE))
            self._new_pages.append(cleaned.xml)

    def _find_sessions(self, fetched: Fetched, links: list[str]) -> None:
        followed = links if self._walk.is_near(fetched.visit.depth + 1) else []
        for host, name in self._sessions.find(fetched, followed):
            self._settings.identity_of.add_session_parameter(host, name)
            self._walk.changes.session_parameters.append((host, name))

    def _enter_known(self, fetched: Fetched, known: Walked) -> None:
        self._want_downloads(fetched.url, known.downloads)
        if (
            (self._settings.assets or self._settings.later_pages)
            and known.digest
            and fetched.stored
        ):
            with self._store.snapshot() as snapshot:
                xml = snapshot.xml(fetched.stored.number)
            self._read_on(fetched, fetched.url, xml)
            if self._settings.assets:
                self._files.want_assets(fetched.url, xml)
        self._follow(fetched, known.links, [], known.is_feed)
        if fetched.answer is None:
            self._skipped["stored already"] += 1
        elif known.digest and (stored := fetched.stored):
            self._removal.note_kept(fetched)
            labels = (fetched.time, stored.status, stored.content_type)
            self._sightings.append(Sighting(fetched.url, stored.number, *labels))
        elif known.links or known.downloads or self._settings.keep:
            self._link_pages += 1
            self._removal.note_not_kept(fetched)
        else:
            self._skipped[NOT_A_PAGE.reason] += 1

    def _follow(
        self, fetched: Fetched, links: list[str], pagination: list[str], is_feed: bool
    ) -> None:
        if not fetched.visit.depth:
            self._start_links += len(links)
            # A feed lists only the latest entries, and the older ones live on.
            self._walk.position.hides_pages |= is_feed
        self._walk.follow(fetched, links, pagination)

    def _enter_gone(self, fetched: Fetched) -> None:
        assert fetched.answer
        self._walk.changes.forgotten.append(fetched.url)
        self._removal.note_not_found(fetched, fetched.answer.status)
        if self._removal.holds(fetched.url):
            return
        if fetched.visit.depth:
            self._broken.append(fetched.url)
        else:
            self._failed.append(Failure(fetched.url, str(fetched.answer.refusal())))

    def _enter_error(self, fetched: Fetched, error: InputError) -> None:
        reason = _reason_to_skip(error) if fetched.visit.depth else None
        if isinstance(error, NotAPageError) and self._removal.holds(fetched.url):
            reason = None
        known = self._frontier.walked(fetched.url)
        self._removal.note_failure(fetched, known, is_skipped=reason is not None)
        if reason:
            self._skipped[reason] += 1
            if isinstance(error, NotAPageError) and not (known and known.links):
                self._remember(fetched, None, [])
        else:
            failure = Failure(fetched.url if fetched.submission else fetched.visit.url, str(error))
            if failure not in self._failed[-1:]:
                self._failed.append(failure)

    def _remember(
        self,
        fetched: Fetched,
        digest: bytes | None,
        links: list[str],
        is_feed: bool = False,
        downloads: Sequence[str] = (),
    ) -> None:
        if fetched.submission is None:
            header = (fetched.answer.headers if fetched.answer else {}).get
            validators = header("ETag"), header("Last-Modified")
            self._walk.changes.walked.append(
                Walked(
                    fetched.url, fetched.visit.depth, *validators, digest, links, is_feed, downloads
                )
            )

    def _settle(self) -> None:
        settlement = self._refusal or self._removal.settle(self._is_complete)
        self._sightings, self._missing, refusal = settlement
        if refusal:
            self._failed.append(Failure("the crawl", refusal))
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
            self._failed.append(Failure("the crawl", refusal))

    def _commit(self) -> None:
        walk, sightings, pages = self._walk, self._sightings, self._new_pages
        segment = save_segment(self._store.folder, self._rules.index(pages)) if pages else None
        outcomes = self._store.commit(self._settings.collection, sightings, segment, self._save)
        self._outcomes.update(outcomes)
        self._removed += (
            it.url for it, outcome in zip(sightings, outcomes, strict=True) if outcome == "removed"
        )
        walk.changes, self._sightings, self._new_pages = FrontierChanges(), [], []

    def _save(self, connection: sqlite3.Connection) -> None:
        self._frontier.save(self._walk.position, self._walk.changes, connection)
        self._removal.save(connection)


def _reason_to_skip(error: InputError) -> str | None:
    if isinstance(error, ExcludedError):
        return error.reason
    if isinstance(error, PrivateAddressError):
        return "at a private address"
    return NOT_A_PAGE.reason if isinstance(error, NotAPageError) else None

"""What each answer of a crawl leads to: a page to store, links to follow, a failure to report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from pagebase.errors import InputError
from pagebase.ingest.batch import clean_and_pack
from pagebase.ingest.crawl.captured import JSON_TYPE, Captured, answers_to_store
from pagebase.ingest.crawl.fetcher import Fetched, Visit
from pagebase.ingest.crawl.files import Files
from pagebase.ingest.crawl.lookalikes import Lookalikes
from pagebase.ingest.crawl.page_layout import with_layout
from pagebase.ingest.crawl.politeness import (
    ExcludedError,
)
from pagebase.ingest.crawl.removal import Removal
from pagebase.ingest.crawl.render_notes import RenderNotes
from pagebase.ingest.crawl.rules import FetchedPage, Rules, Verdict
from pagebase.ingest.crawl.sessions import SessionFinder
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.crawl.sitemaps import as_urlset, starts_like_text_sitemap
from pagebase.ingest.crawl.walk import Walk
from pagebase.ingest.fetching.download import NotAPageError
from pagebase.ingest.fetching.guard import PrivateAddressError
from pagebase.ingest.file_types import PDF, is_named_as_file, type_by_name
from pagebase.ingest.inputs import NOT_A_PAGE, Failure
from pagebase.store.catalog import layouts
from pagebase.store.catalog.content import Content
from pagebase.store.catalog.frontier import Frontier, Walked
from pagebase.store.catalog.history import Sighting
from pagebase.store.catalog.layouts import PackedLayout
from pagebase.store.store import Store


class Answers:
    """`sightings` wait for the next commit, and `new_pages` has the XML of those with new content.

    The other public attributes are for the report.
    """

    def __init__(
        self,
        store: Store,
        frontier: Frontier,
        settings: CrawlSettings,
        rules: Rules,
        files: Files,
        walk: Walk,
        removal: Removal,
        lookalikes: Lookalikes,
        sessions: SessionFinder,
    ) -> None:
        self._store = store
        self._frontier = frontier
        self._settings = settings
        self._rules = rules
        self._files = files
        self._walk = walk
        self._removal = removal
        self._lookalikes = lookalikes
        self._sessions = sessions
        self._captured: set[str] = set()
        self.sightings: list[Sighting] = []
        self.new_pages: list[bytes] = []
        self.link_pages = self.start_links = 0
        self.skipped: Counter[str] = Counter()
        self.broken: list[str] = []
        self.failed: list[Failure] = []
        self.notes = RenderNotes(settings)

    def enter(self, batch: list[Fetched]) -> None:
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
                self.enter_error(fetched, fetched.error)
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
            self.skipped["stored already"] += 1
            self._remember(fetched, fetched.stored_digest, links, downloads=downloads)
            return
        if rendered := fetched.rendered:
            self.notes.note_rendered(page.url, rendered)
            self._enter_captured(fetched, rendered.captured)
        else:
            self.notes.note_plain(page.url, page.xml)
        digest = page.content.digest if verdict.is_kept else None
        self._remember(fetched, digest, links, verdict.is_feed, downloads)
        if not verdict.is_kept:
            self.link_pages += 1
            self._removal.note_not_kept(fetched)
            return
        self._removal.note_kept(fetched)
        seen = Sighting(page.url, page.content, fetched.time, answer.status, fetched.content_type)
        if stored and stored.digest == page.content.digest:
            seen = seen._replace(content=stored.number)
        else:
            self.new_pages.append(page.xml)
        self.sightings.append(seen)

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
                self.failed.append(Failure(url, str(error)))
                self._walk.position.has_failures = True
                continue
            [stored] = self._store.versions_at(self._settings.collection, [(url, None)])
            self._removal.note_stored(url, None, fetched.time, stored)
            self.sightings.append(Sighting(url, content, fetched.time, answer.status, JSON_TYPE))
            self.new_pages.append(cleaned.xml)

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
            self.skipped["stored already"] += 1
        elif known.digest and (stored := fetched.stored):
            self._removal.note_kept(fetched)
            labels = (fetched.time, stored.status, stored.content_type)
            self.sightings.append(Sighting(fetched.url, stored.number, *labels))
        elif known.links or known.downloads or self._settings.keep:
            self.link_pages += 1
            self._removal.note_not_kept(fetched)
        else:
            self.skipped[NOT_A_PAGE.reason] += 1

    def _follow(
        self, fetched: Fetched, links: list[str], pagination: list[str], is_feed: bool
    ) -> None:
        if not fetched.visit.depth:
            self.start_links += len(links)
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
            self.broken.append(fetched.url)
        else:
            self.failed.append(Failure(fetched.url, str(fetched.answer.refusal())))

    def enter_error(self, fetched: Fetched, error: InputError) -> None:
        reason = _reason_to_skip(error) if fetched.visit.depth else None
        if isinstance(error, NotAPageError) and self._removal.holds(fetched.url):
            reason = None
        known = self._frontier.walked(fetched.url)
        self._removal.note_failure(fetched, known, is_skipped=reason is not None)
        if reason:
            self.skipped[reason] += 1
            if isinstance(error, NotAPageError) and not (known and known.links):
                self._remember(fetched, None, [])
        else:
            failure = Failure(fetched.url if fetched.submission else fetched.visit.url, str(error))
            if failure not in self.failed[-1:]:
                self.failed.append(failure)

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


def _reason_to_skip(error: InputError) -> str | None:
    if isinstance(error, ExcludedError):
        return error.reason
    if isinstance(error, PrivateAddressError):
        return "at a private address"
    return NOT_A_PAGE.reason if isinstance(error, NotAPageError) else None

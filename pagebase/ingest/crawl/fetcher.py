"""One visit, from its request to its bytes. Visits run on threads, and write nothing."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple

from pagebase import times
from pagebase.errors import InputError
from pagebase.ingest.cleaning.decoding import form_encoding
from pagebase.ingest.cleaning.sniffing import media_type
from pagebase.ingest.crawl.forms import FormPage, Submission
from pagebase.ingest.crawl.pagination import ButtonPress, digest_of, next_press
from pagebase.ingest.crawl.politeness import ExcludedError, PoliteClient
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.crawl.sitemaps import starts_like_text_sitemap
from pagebase.ingest.fetching.download import (
    GONE,
    EmptyAnswerError,
    HttpRequest,
    HttpResponse,
    NotAPageError,
    follow_redirects,
    looks_like_page,
)
from pagebase.ingest.inputs import unzipped, unzipped_page
from pagebase.store.catalog.frontier import Frontier, Walked
from pagebase.store.catalog.history import StoredVersion
from pagebase.store.store import Store
from pagebase.urls import host_of, without_port

if TYPE_CHECKING:
    from pagebase.ingest.crawl.render import Rendered, Renderer

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_NOT_MODIFIED = 304
_MOVED_FOR_GOOD = (301, 308)


class Visit(NamedTuple):
    """`url` is the page's identity, and `address` what to ask for, if that differs.

    With `chosen`, the form at that address is to be submitted with these values. With
    `submission`, this is a later page of its results, which a `press` of a button asks for.
    """

    url: str
    depth: int
    address: str | None = None
    chosen: dict[str, str] | None = None
    submission: Submission | None = None
    may_recall: bool = True
    press: ButtonPress | None = None

    @property
    def depends_on_session(self) -> bool:
        """Then the URL alone would not bring this page again."""
        return self.chosen is not None or (self.submission is not None and bool(self.address))


@dataclass
class Fetched:
    """`url` is the identity of the page that the visit ended at.

    `known` is set if no body was needed, since what the crawl knows of the page still holds.
    Without an `answer` or an `error`, nothing was asked: the page is stored already.
    `loaded` has the answers that a browser got while it rendered the page.
    """

    visit: Visit
    url: str
    answer: HttpResponse | None = None
    error: InputError | None = None
    body: bytes | None = None
    content_type: str | None = None
    known: Walked | None = None
    stored: StoredVersion | None = None
    moved: list[tuple[str, int]] = field(default_factory=list)
    rendered: Rendered | None = None
    departures: Sequence[str] = ()
    loaded: Sequence[HttpResponse] = ()
    submission: Submission | None = None
    press: ButtonPress | None = None
    time: int = 0
    encoding: str | None = None

    @cached_property
    def codec(self) -> str:
        """For the queries of the page's links. Rendering does not change it."""
        if self.answer and self.answer.body:
            body = unzipped_page(self.answer.body, self.answer.content_type)
            return form_encoding(body or b"", self.encoding, self.answer.content_type)
        return form_encoding(self.body or b"", self.encoding, self.content_type)

    @property
    def stored_digest(self) -> bytes | None:
        """None unless the page is in the collection now."""
        return self.stored.digest if self.stored else None

    @property
    def was_requested(self) -> bool:
        return bool(self.answer or (self.error and not isinstance(self.error, ExcludedError)))


class Fetcher:
    def __init__(
        self,
        store: Store,
        frontier: Frontier,
        settings: CrawlSettings,
        client: PoliteClient,
        renderer: Renderer | None,
    ) -> None:
        self._store = store
        self._frontier = frontier
        self._settings = settings
        self._has_walked_before = frontier.has_walked()
        self._client = client
        self._renderer = renderer
        self._tasks: SimpleQueue[tuple[Visit, Future[Fetched]] | None] = SimpleQueue()
        # Daemons, so that Ctrl-C does not wait for a silent server.
        for _ in range(settings.concurrency):
            Thread(target=self._serve, daemon=True).start()

    def submit(self, visit: Visit) -> Future[Fetched]:
        future: Future[Fetched] = Future()
        self._tasks.put((visit, future))
        return future

    def close(self) -> None:
        self._client.close()
        for _ in range(self._settings.concurrency):
            self._tasks.put(None)

    def _serve(self) -> None:
        while task := self._tasks.get():
            visit, future = task
            if not future.set_running_or_notify_cancel():
                continue
            fetched = Fetched(visit, visit.url, submission=visit.submission)
            fetched.encoding = self._settings.encoding
            try:
                if not self._recall(fetched):
                    self._fetch(fetched)
            except InputError as error:
                fetched.error = error
            except BaseException as error:
                future.set_exception(error)
                continue
            fetched.time = times.now()
            future.set_result(fetched)

    def _recall(self, fetched: Fetched) -> bool:
        """For --new-only. A stored page that is new to this crawl is judged by its stored copy."""
        visit = fetched.visit
        if not (self._settings.new_only and visit.may_recall and visit.depth) or visit.submission:
            return False
        self._look_up(fetched)
        stored, known = fetched.stored, fetched.known
        if not (stored and stored.digest) or (known and known.digest is None):
            return False
        if known is None:
            with self._store.snapshot() as snapshot:
                fetched.body = snapshot.original(stored.number)
            fetched.content_type = stored.content_type
        return True

    def _look_up(self, fetched: Fetched) -> None:
        [fetched.stored] = self._store.versions_at(self._settings.collection, [(fetched.url, None)])
        known = self._frontier.walked(fetched.url) if self._has_walked_before else None
        digests = (None, fetched.stored_digest)
        fetched.known = known if known and known.digest in digests else None

    def _fetch(self, fetched: Fetched) -> None:
        visit = fetched.visit
        request = visit.press.request if visit.press else HttpRequest(visit.address or visit.url)
        request = self._posted(visit) or request
        if visit.chosen is not None:
            # Read afresh each time, as a token in it may be good for one use.
            form = self._form_page(request).form_with(list(visit.chosen))
            fetched.submission = form.submit(visit.chosen)
            request = fetched.submission.request
            fetched.url = self._settings.identity_of(fetched.submission.identity)
        answer = fetched.answer = follow_redirects(request, lambda hop: self._hop(hop, fetched))
        if answer.status == _NOT_MODIFIED and fetched.known:
            return
        fetched.known = None
        if answer.is_whole:
            self._take_body(fetched, answer)
        elif answer.status not in GONE:
            raise answer.refusal()
        if fetched.submission and fetched.body is not None:
            self._find_press(fetched, answer, fetched.submission)

    def _posted(self, visit: Visit) -> HttpRequest | None:
        posting = self._settings.posting
        return posting.request(visit.address or visit.url) if posting else None

    def _find_press(self, fetched: Fetched, answer: HttpResponse, submission: Submission) -> None:
        page, last = self._forms_of(answer, fetched.body), fetched.visit.press
        # Many sites leave the button on the last page, where it brings a page that was seen.
        if last and digest_of(page) in last.earlier:
            raise ExcludedError("a repeated page of results", "it repeats an earlier page")
        fetched.press = next_press(page, submission, last)

    def _forms_of(self, page: HttpResponse, shown: bytes | None) -> FormPage:
        return FormPage(page, self._settings.identity_of(page.url), self._settings.encoding, shown)

    def read(self, request: HttpRequest) -> HttpResponse:
        """The page as the crawl would store it, whatever is known of it."""
        page = self._whole_page(request)
        return page._replace(body=self._shown(page) or page.body)

    def _form_page(self, request: HttpRequest) -> FormPage:
        page = self._whole_page(request)
        return self._forms_of(page, self._shown(page))

    def _shown(self, page: HttpResponse) -> bytes | None:
        return self._renderer.render(page, is_stored=False).html if self._renderer else None

    def _whole_page(self, request: HttpRequest) -> HttpResponse:
        page = follow_redirects(request, self._send)
        page.require_page()
        return page

    def _hop(self, request: HttpRequest, fetched: Fetched) -> HttpResponse:
        keeps_url = fetched.visit.depends_on_session or self._posted(fetched.visit) is not None
        if not keeps_url:
            fetched.url = self._settings.identity_of(request.url)
        self._look_up(fetched)
        # Scripts may show something new in a page that has not changed.
        if self._renderer or keeps_url:
            fetched.known = None
        if known := fetched.known:
            conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
            given = {name: it for name, it in conditions.items() if it}
            request = request._replace(headers={**request.headers, **given})
        answer = self._send(request)
        if answer.status in _MOVED_FOR_GOOD and fetched.stored_digest:
            fetched.moved.append((fetched.url, answer.status))
        return answer

    def _send(self, request: HttpRequest) -> HttpResponse:
        if not self._settings.allows_redirect(request.url):
            host = host_of(request.url)
            raise ExcludedError(
                "on another host",
                f"it leads to {host}: start there, or give --allow-host {without_port(host)}",
            )
        return self._client.send(request, _is_wanted)

    def _take_body(self, fetched: Fetched, answer: HttpResponse) -> None:
        body = answer.body
        if body is not None:
            sitemap = unzipped(body, starts_like_text_sitemap)
            body = sitemap or unzipped_page(body, answer.content_type, answer.url)
        if answer._replace(body=body).is_blank or (answer.is_blank and fetched.stored_digest):
            raise EmptyAnswerError
        if body is None:
            raise NotAPageError(answer.content_type)
        fetched.body, fetched.content_type = body, answer.content_type
        if self._renderer and media_type(answer.content_type) in _HTML_TYPES:
            rendered = fetched.rendered = self._renderer.render(answer._replace(body=body))
            fetched.body, fetched.departures = rendered.html, rendered.departures
            fetched.loaded = rendered.style_sheets
            fetched.content_type = "text/html; charset=utf-8"
        # Like a refresh in the page, it is among the links that are followed by default.
        if answer.refresh and not (self._settings.follow or self._settings.form):
            fetched.departures = [*fetched.departures, answer.refresh]


def _is_wanted(answer: HttpResponse, start: bytes) -> bool:
    return looks_like_page(answer, start) or (answer.is_whole and starts_like_text_sitemap(start))

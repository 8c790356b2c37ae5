"""Keeps the assets and the linked files of a crawl's pages, each asked for once in a run."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from itertools import islice
from threading import Thread

from pagebase.confinement import Confinement
from pagebase.errors import InputError
from pagebase.ingest import assets
from pagebase.ingest.crawl.file_fetcher import FileFetcher, FileVisit
from pagebase.ingest.crawl.politeness import ExcludedError, PoliteClient, StoppedError
from pagebase.ingest.crawl.settings import FileSettings, Manners
from pagebase.ingest.fetching.credentials import Credentials
from pagebase.ingest.fetching.download import Downloader, HttpResponse
from pagebase.ingest.fetching.guard import AddressGuard, GuardedAdapter, PrivateAddressError
from pagebase.ingest.file_types import is_asset_type
from pagebase.ingest.file_writer import FileReport, FileWriter
from pagebase.ingest.inputs import Failure, FileCapture
from pagebase.ingest.keeping import Keeper
from pagebase.store.catalog.blobs import Blob
from pagebase.store.catalog.file_history import Kind, Labels, StoredFile
from pagebase.store.store import Store
from pagebase.urls import host_of, is_web_url

MOST_ASSET_MIB = 100
_VISITS_AHEAD = 16
_SECONDS_BETWEEN_SIGNAL_CHECKS = 0.1


class Files:
    """Answers are taken in the order of asking. For use within `Store.loading`."""

    def __init__(self, writer: FileWriter, fetcher: FileFetcher, settings: FileSettings) -> None:
        self.writer = writer
        self.failed: list[Failure] = []
        self._fetcher = fetcher
        self._settings = settings
        self._waiting: deque[FileVisit] = deque()
        self._met: dict[str, Kind] = {}
        self._left_out: dict[str, str] = {}
        self._per_page: Counter[str] = Counter()
        self._asked = 0
        self._gone: list[str] = []
        owner = settings.owner
        self._own = [] if owner is None else writer.where("crawl = :owner", owner=owner)

    def want_downloads(self, page: str, links: Iterable[str]) -> None:
        for link in links:
            self._offer(FileVisit(link, "file", page))

    def want_assets(self, page: str, xml: bytes, loaded: Sequence[HttpResponse] = ()) -> None:
        answers = {it.url: it for it in loaded if it.is_whole and it.body is not None}
        for url, is_style in assets.in_page(xml, page):
            self._offer(FileVisit(url, "asset", page, is_style, answers.get(url)))
        for url, answer in answers.items():
            if is_asset_type(answer.content_type):
                self._offer(FileVisit(url, "asset", page, loaded=answer))

    def fetch(self) -> None:
        """Fetches and commits all that is wanted, and what its style sheets lead to."""
        under_way: deque[tuple[FileVisit, StoredFile | None, Future[FileCapture]]] = deque()
        while self._waiting or under_way:
            while self._waiting and len(under_way) < _VISITS_AHEAD:
                visit = self._waiting.popleft()
                stored = self.writer.stored(visit.url)
                if stored and self._settings.new_only:
                    self.writer.skipped["stored already"] += 1
                    self._follow(visit, stored, stored.labels)
                elif self._asked >= self._settings.max_files:
                    self.writer.skipped["beyond --max-files"] += 1
                else:
                    self._asked += 1
                    under_way.append((visit, stored, self._start(visit, stored)))
            if under_way and wait([under_way[0][2]], _SECONDS_BETWEEN_SIGNAL_CHECKS).done:
                self._enter(*under_way.popleft())
        self.writer.flush()
        self._per_page.clear()

    def settle(self, *, saw_all_links: bool, accept: bool) -> tuple[tuple[str, ...], str]:
        """Removes the downloads that are gone, unless most are: then it gives them, and why."""
        own = {file.url for file in self._own}
        unlinked = sorted(own - self._met.keys()) if saw_all_links else []
        gone = [*self._gone, *unlinked]
        if len(lost := own.intersection(gone)) * 2 > len(own) and not accept:
            cause = (
                f"{len(lost):,} of {len(own):,} stored files went at once, so none was removed. If "
                "a login has expired, renew it; if they are really gone, run again with --accept"
            )
            return tuple(gone), cause
        for url in gone:
            self.writer.add(FileCapture(url, url, None, None, Labels()))
        self.writer.flush()
        return (), ""

    def report(self) -> FileReport:
        self.writer.skipped.update(why for it, why in self._left_out.items() if it not in self._met)
        self._left_out.clear()
        return self.writer.report()

    def _offer(self, visit: FileVisit) -> None:
        if self._met.get(visit.url) in (visit.kind, "file") or not is_web_url(visit.url):
            return
        self._per_page[visit.page] += visit.kind == "asset"
        if visit.kind == "asset" and self._per_page[visit.page] > assets.MOST_PER_PAGE:
            self._left_out[visit.url] = assets.TOO_MANY
            return
        self._met[visit.url] = visit.kind
        self._waiting.append(visit)

    def _start(self, visit: FileVisit, stored: StoredFile | None) -> Future[FileCapture]:
        future: Future[FileCapture] = Future()

        def fetch() -> None:
            try:
                future.set_result(self._fetcher.fetch(visit, stored))
            except BaseException as error:
                future.set_exception(error)

        # A daemon, so that Ctrl-C does not wait for a silent server.
        Thread(target=fetch, daemon=True).start()
        return future

    def _enter(
        self, visit: FileVisit, stored: StoredFile | None, done: Future[FileCapture]
    ) -> None:
        try:
            capture = done.result()
            if stored and capture.may_be_cut:
                self._refuse_cut(capture, stored)
        except ExcludedError as error:
            self.writer.skipped[error.reason] += 1
        except PrivateAddressError:
            self.writer.skipped["at a private address"] += 1
        except (InputError, StoppedError) as error:
            self.failed.append(Failure(visit.url, str(error)))
            if stored:
                self._follow(visit, stored, stored.labels)
        else:
            if capture.content:
                self._follow(visit, capture.content, capture.labels)
                self.writer.add(capture._replace(labels=self._owned(capture.labels, visit, stored)))
            elif not stored:
                self.writer.broken.append(visit.url)
            elif visit.kind == "file":
                self._gone.append(visit.url)
            else:
                self.writer.add(capture)

    def _refuse_cut(self, capture: FileCapture, stored: StoredFile) -> None:
        assert capture.content
        if (capture.content.size or 0) < (stored.size or 0):
            pairs = zip(*map(self.writer.pieces, (capture.content, stored)), strict=False)
            if all(old.startswith(new) for new, old in pairs):
                raise InputError("the connection closed before the end of the stored file")

    def _owned(self, labels: Labels, visit: FileVisit, stored: StoredFile | None) -> Labels:
        """A download stays one when a page also shows it."""
        if visit.kind == "file":
            return labels._replace(kind="file", crawl=self._settings.owner, path=None)
        if stored and stored.labels.kind == "file":
            return labels._replace(kind="file", crawl=stored.labels.crawl)
        return labels

    def _follow(self, visit: FileVisit, content: Blob | StoredFile, labels: Labels) -> None:
        if self._settings.assets and assets.is_style_sheet(labels.content_type):
            css = b"".join(islice(self.writer.pieces(content), assets.MOST_STYLE_PIECES))
            base = labels.location or visit.url
            for url, is_style in assets.in_style_sheet(css, labels.content_type, base):
                self._offer(FileVisit(url, "asset", visit.page, is_style))


def keepers_for(store: Store, settings: FileSettings) -> dict[Kind, Keeper]:
    most = settings.max_file_size
    return {
        "asset": Keeper(store.folder, min(most, MOST_ASSET_MIB)),
        "file": Keeper(store.folder, most),
    }


def fetch_assets(
    writer: FileWriter,
    versions: Iterable[int],
    manners: Manners,
    settings: FileSettings,
    credentials: Credentials,
    confinement: Confinement,
) -> Files:
    """Those of stored pages. The start hosts of `manners` are the ones that the user named."""
    store, hosts = writer.store, manners.start_hosts
    adapter = GuardedAdapter(AddressGuard(confinement, hosts), manners.concurrency)
    with (
        closing(Downloader(manners.timeout, credentials, adapter)) as downloader,
        closing(PoliteClient(downloader, manners, None)) as client,
        store.loading(),
    ):
        fetcher = FileFetcher(client, keepers_for(store, settings), lambda it: host_of(it) in hosts)
        files = Files(writer, fetcher, settings)
        for version in versions:
            with store.snapshot() as snapshot:
                files.want_assets(snapshot.urls([version])[0], snapshot.xml(version))
            files.fetch()
    return files

"""Commits assets and files in batches, makes pages of PDFs, and counts what became of each."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec

from pagebase.errors import InputError
from pagebase.ingest.batch import clean_and_pack
from pagebase.ingest.cleaning import MAX_PAGE_BYTES
from pagebase.ingest.cleaning.sniffing import media_type
from pagebase.ingest.file_types import PDF
from pagebase.ingest.inputs import FileCapture
from pagebase.store import files
from pagebase.store.catalog import blobs, file_history
from pagebase.store.catalog.blobs import Blob
from pagebase.store.catalog.content import fingerprint_of
from pagebase.store.catalog.file_history import FileSighting, StoredFile
from pagebase.store.catalog.history import Outcome, Sighting
from pagebase.store.index.segment_files import write_segment
from pagebase.store.store import Store

UNREADABLE_PDF = "the text of a PDF, which cannot be read"
_BATCH_BYTES, _BATCH_FILES, _BATCH_SECONDS = 16 << 20, 1000, 2


@dataclass(frozen=True)
class FileReport:
    """What became of the assets and files. Those that failed are with the pages that did.

    `removed` names the stored ones that are gone, and `broken` others that answered 404 or 410.
    """

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    older: int = 0
    removed: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    skipped: dict[str, int] = field(default_factory=dict)


class FileWriter:
    """For use within `Store.loading`. `page_outcomes` and `removed_pages` are those of PDFs."""

    def __init__(self, store: Store, collection: str) -> None:
        self.store = store
        self._collection = collection
        self._waiting: list[FileCapture] = []
        self._size, self._since = 0, 0.0
        self._outcomes: Counter[Outcome] = Counter()
        self._removed: list[str] = []
        self.page_outcomes: Counter[Outcome] = Counter()
        self.removed_pages: list[str] = []
        self.broken: list[str] = []
        self.skipped: Counter[str] = Counter()

    def stored(self, url: str, moment: int | None = None) -> StoredFile | None:
        """The version that was current then, unless the file was absent."""
        found = file_history.version_at(self.store.catalog.select, self._collection, url, moment)
        return found if found and found.blob else None

    def where(self, condition: str, **parameters: object) -> list[StoredFile]:
        """Current files."""
        return file_history.find(
            self.store.catalog.select,
            f"collection = :collection AND superseded IS NULL AND blob IS NOT NULL AND {condition}",
            collection=self._collection,
            **parameters,
        )

    def pieces(self, content: Blob | StoredFile) -> Iterator[bytes]:
        if isinstance(content, Blob):
            return content.pieces()
        name = f"version {content.number} of {content.url}"
        return blobs.pieces(self.store.catalog.select, content.blob or 0, name)

    def add(self, capture: FileCapture) -> None:
        if not self._waiting:
            self._size, self._since = 0, time.monotonic()
        self._waiting.append(capture)
        self._size += (capture.content and capture.content.size) or 0
        is_full = self._size >= _BATCH_BYTES or len(self._waiting) >= _BATCH_FILES
        if is_full or time.monotonic() - self._since > _BATCH_SECONDS:
            self.flush()

    def flush(self) -> None:
        captures, self._waiting = self._waiting, []
        if not captures:
            return
        self._commit_pages(captures)
        sightings = [FileSighting(it.url, it.content, it.fetched, it.labels) for it in captures]
        outcomes = files.commit(self.store, self._collection, sightings)
        self._outcomes.update(outcomes)
        for capture, outcome in zip(captures, outcomes, strict=True):
            if outcome == "removed":
                self._removed.append(capture.url)
            if isinstance(capture.content, Blob):
                capture.content.close()

    def report(self) -> FileReport:
        counts = (self._outcomes[it] for it in ("added", "changed", "unchanged", "older"))
        added, changed, unchanged, older = counts
        removed, broken = tuple(self._removed), tuple(self.broken)
        return FileReport(added, changed, unchanged, older, removed, broken, dict(self.skipped))

    def _commit_pages(self, captures: list[FileCapture]) -> None:
        found = [page for it in captures if not it.is_page and (page := self._page_of(it))]
        if not found:
            return
        pages = [xml for _, xml in found if xml]
        segment = write_segment(self.store.folder, pages) if pages else None
        outcomes = self.store.commit(self._collection, [seen for seen, _ in found], segment)
        self.page_outcomes.update(outcomes)
        results = zip(found, outcomes, strict=True)
        self.removed_pages += (seen.url for (seen, _), outcome in results if outcome == "removed")

    def _page_of(self, capture: FileCapture) -> tuple[Sighting, bytes] | None:
        """With its XML, if that is new."""
        url, content, fetched = capture.url, capture.content, capture.fetched
        if content and media_type(capture.labels.content_type) != PDF:
            return None
        [stored] = self.store.versions_at(self._collection, [(url, fetched)])
        if content is None:
            is_pdf = stored and media_type(stored.content_type) == PDF
            return (Sighting(url, None, fetched), b"") if is_pdf else None
        if not find_spec("pypdfium2"):
            self.skipped["the text of a PDF, which needs pagebase[pdf]"] += 1
            return None
        if (content.size or 0) > MAX_PAGE_BYTES:
            self.skipped[f"the text of a PDF over {MAX_PAGE_BYTES >> 20} MiB"] += 1
            return None
        original = b"".join(self.pieces(content))
        seen = Sighting(url, None, fetched, None, PDF, capture.labels.path)
        if stored and stored.fingerprint == fingerprint_of(original, PDF, None):
            return seen._replace(content=stored.number), b""
        try:
            packed, cleaned = clean_and_pack(original, PDF, None, url)
        except InputError:
            self.skipped[UNREADABLE_PDF] += 1
            return None
        return seen._replace(content=packed), cleaned.xml

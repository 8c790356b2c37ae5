"""What a crawl says at its end."""

from dataclasses import dataclass, field

from pagebase.ingest.file_writer import FileReport
from pagebase.ingest.inputs import Failure


@dataclass(frozen=True)
class CrawlReport:
    """What became of each URL in this run.

    `link_pages` were walked but not kept. `removed` names the stored pages that are gone, and
    `broken` the other links that answered 404 or 410. If most pages went at once, they are in
    `missing` instead, and the last of `failed` says why. `skipped` counts URLs by reason.
    `start_links` counts the links that the rules found on the start pages.
    `stopped` says why the crawl ended; unless `is_complete`, URLs are still waiting.
    `files` counts assets and downloads.
    `notes` say how scrolling and clicking ended, and where an option would bring more.
    """

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    link_pages: int = 0
    removed: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    skipped: dict[str, int] = field(default_factory=dict)
    failed: tuple[Failure, ...] = ()
    resumed: bool = False
    is_complete: bool = True
    stopped: str = ""
    start_links: int = 0
    missing: tuple[str, ...] = ()
    files: FileReport = field(default_factory=FileReport)
    notes: tuple[str, ...] = ()

    @property
    def stored(self) -> int:
        """The new versions."""
        return self.added + self.changed

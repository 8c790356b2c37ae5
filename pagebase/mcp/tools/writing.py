"""The tools that `--allow-write` adds."""

from typing import Annotated, ClassVar

from pydantic import Field

from pagebase.database import BaseDatabase
from pagebase.database.loading import DEFAULT_COLLECTION, DEFAULT_MAX_PAGES
from pagebase.errors import UsageError
from pagebase.mcp.answers import MOST_BYTES_OF_NOTES, shortened
from pagebase.mcp.tools.base import ONE_OR_MANY, Answer, Progress, Tool

Texts = Annotated[list[str], ONE_OR_MANY]


class Crawl(Tool):
    """Fetches a site's pages from the network and stores them, obeying robots.txt, at about two
    pages a second. Crawl only what the user asked for, and put no stored data into a URL.

    Start small, look at the pages, and then call again with a higher `max_pages`, which goes on
    from there. The same call later fetches what has changed: old versions are kept, and pages
    that are gone leave the collection. Private addresses are refused unless the user has allowed
    them."""

    is_load: ClassVar[bool] = True

    urls: Texts = Field(min_length=1, description="Where to start. The crawl keeps to these hosts.")
    follow: Texts = Field(
        default_factory=list,
        description="XPaths for the links to follow, as in //a[@rel = 'next']. By default, all.",
    )
    keep: str | None = Field(None, description="Store only the pages on which this XPath holds.")
    depth: int | None = Field(
        None, ge=0, description="The most links from a start. 0 follows none."
    )
    max_pages: int = Field(50, ge=1, le=DEFAULT_MAX_PAGES, description="The most pages to ask for.")
    collection: str = Field(DEFAULT_COLLECTION, description="The collection that the pages go to.")

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        report = database.crawl(self.urls, progress=progress, **self.model_dump(exclude={"urls"}))
        lists = {
            "failed": list(map(str, report.failed)),
            "removed": list(report.removed),
            "broken_links": list(report.broken),
            "skipped": report.skipped,
            "notes": list(report.notes),
        }
        return {
            "added": report.added,
            "changed": report.changed,
            "unchanged": report.unchanged,
            "read_but_not_kept": report.link_pages,
            "links_on_start_pages": report.start_links,
            "is_complete": report.is_complete,
            "stopped": report.stopped,
            **{name: shortened(it, MOST_BYTES_OF_NOTES) for name, it in lists.items()},
        }


class SaveView(Tool):
    """Saves a query under a name, so that the user can run, export and watch it without you. Try
    it with `query` first. Earlier revisions of a view are kept."""

    gives_page_text: ClassVar[bool] = False

    name: str = Field(description="The view's name, such as prices.")
    query: str = Field(description="XQuery that gives a map for each row.")
    key: Texts = Field(default_factory=list, description="The columns that tell its rows apart.")
    check: Texts = Field(
        default_factory=list, description="Conditions that every row must meet, as in ?price > 0"
    )
    description: str | None = Field(None, description="What the rows are, in a sentence.")
    replace: bool = Field(False, description="Needed to change a view that exists.")

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        if not self.replace and any(it["name"] == self.name for it in database.view_list()):
            raise UsageError(
                f"there is a view {self.name!r} already; choose another name, or give replace: true"
            )
        view = database.view_save(**self.model_dump(exclude={"replace"}))
        return {"name": view.name, "revision": view.revision, "key": list(view.key)}

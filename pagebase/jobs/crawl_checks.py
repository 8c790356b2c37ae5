"""Judges a job's crawl, so that stale pages never pass as fresh."""

from datetime import datetime

from pagebase.ingest.crawl.report import CrawlReport
from pagebase.jobs.job import CrawlStep
from pagebase.store.snapshot import Snapshot
from pagebase.urls import normalise
from pagebase.views.checks.problems import SAMPLES, Problem


def stale_pages(source: CrawlStep, snapshot: Snapshot, started: datetime) -> tuple[list[str], int]:
    """The source's pages that its crawl did not confirm, and how many pages it has in all.

    A page stays current when its server fails, and when robots.txt closes it. With
    new-only, stored pages are not meant to be confirmed.
    """
    if source.collection not in snapshot.collections():
        return [], 0
    versions = snapshot.current(source.collection)
    if source.options.get("new_only"):
        return [], len(versions)
    checks = zip(versions.tolist(), snapshot.checked(versions), strict=True)
    return snapshot.urls([version for version, time in checks if time < started]), len(versions)


def crawl_problem(
    view: str, source: CrawlStep, crawl: CrawlReport, stale: list[str], page_count: int
) -> Problem | None:
    answered = crawl.stored + crawl.unchanged + crawl.link_pages
    answered += crawl.files.added + crawl.files.changed + crawl.files.unchanged
    failed = [str(failure) for failure in crawl.failed]
    failed += [f"{url}: not found" for url in crawl.broken] if not answered else []
    if crawl.missing:
        message, samples = crawl.failed[-1].cause, list(crawl.missing)
    elif not crawl.is_complete:
        # A job starts its crawl over, so advice on how to resume it does not apply.
        cause = crawl.stopped.partition("; a higher --max-pages")[0]
        message, samples = f"the crawl was cut short: {cause}", failed
    elif len(failed) > answered:
        message, samples = f"{len(failed):,} of {len(failed) + answered:,} pages failed", failed
    elif set(map(normalise, source.starts)) <= {*crawl.broken, *(f.source for f in crawl.failed)}:
        message, samples = "no start page answered, so new pages were not seen", failed
    elif not answered or not page_count:
        skipped = "".join(f"; {count:,} skipped ({why})" for why, count in crawl.skipped.items())
        message = (
            f"none of the {answered:,} pages met the keep rule"
            if answered
            else "no page was fetched"
        )
        message, samples = message + skipped, []
    elif len(stale) * 2 > page_count:
        message = (
            f"{len(stale):,} of {page_count:,} stored pages were not confirmed: they failed, are "
            "closed by robots.txt, or were stored by something else and should be removed"
        )
        samples = stale
    elif _follow_finds_nothing(source, crawl, page_count):
        message = (
            "the follow rule finds no link on the start pages any more, so new pages were not "
            "seen; mend it, or remove the stored pages that it once led to"
        )
        samples = list(map(normalise, source.starts))
    else:
        return None
    message, shown = f"source {source.name}: {message}", tuple(samples[:SAMPLES])
    return Problem(message, "crawl", view, samples=shown, collection=source.collection)


def _follow_finds_nothing(source: CrawlStep, crawl: CrawlReport, page_count: int) -> bool:
    """Stored pages may stay though no link leads to them, as they do with new-only."""
    came_by_links = page_count > len(source.starts) and not source.options["form"]
    return bool(source.follow) and came_by_links and not crawl.start_links

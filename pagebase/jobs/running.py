"""Runs a job once: crawl, extract, check and export."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import compress
from pathlib import Path

from pagebase.deadline import Deadline
from pagebase.errors import ChecksFailedError, OutputError, PagebaseError, QueryError, UsageError
from pagebase.export import export_run
from pagebase.export.exported import Exported
from pagebase.ingest.crawl.report import CrawlReport
from pagebase.jobs.compiling import compile_view, page_column
from pagebase.jobs.crawl_checks import crawl_problem, stale_pages
from pagebase.jobs.job import CrawlStep, Export, Job, blaming_line
from pagebase.jobs.notify import Notifier
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.items import Atomic
from pagebase.rows.spool import batches_of
from pagebase.store import disk
from pagebase.text_files import read_text
from pagebase.views.cells import texts_in
from pagebase.views.checks.problems import Problem
from pagebase.views.library import saving
from pagebase.views.runs.run import Run
from pagebase.views.runs.running import run_view

Crawl = Callable[..., CrawlReport]

_FORMAT_ADVICE = re.compile(r"give [^;]*?as in pb:\w+\(\$text, '([^']*)'\).*")


@dataclass(frozen=True)
class JobReport:
    """`crawls` is by source. `stale` has the pages that this run could not confirm; their rows
    are exported as they were, but not appended. `failed` says why an export was not written, and
    `unsent` why a message was not sent."""

    crawls: dict[str, CrawlReport]
    stale: tuple[str, ...]
    run: Run
    exported: tuple[Exported, ...]
    failed: tuple[str, ...]
    unsent: tuple[str, ...]


def query_of(job: Job) -> str:
    if job.match:
        return job.match.text
    return _text_of(job.views[job.name]) if job.views else compile_view(job).text


def _text_of(view: Path | str) -> str:
    return read_text(view, "the view") if isinstance(view, Path) else view.lstrip("\n")


def _file_of(view: Path | str | None) -> Path | None:
    return view if isinstance(view, Path) else None


def run_job(
    job: Job,
    runner: Runner,
    crawl: Crawl,
    *,
    accept: bool | Sequence[str],
    timeout: float | None = None,
) -> JobReport:
    """`accept` is as in `Database.view_run`, and `timeout` is for the view alone."""
    # The lock keeps two runs of a job apart, also when cron starts them.
    lock = f"jobs/{job.name.encode().hex()[:200]}"
    refusal = f"the job {job.name} is still running, so it was not started"
    notifier = Notifier(runner.store, job.recipients, job.name, job.variables, job.collection)
    with disk.named_lock(runner.store.folder, lock, refusal), notifier.watching():
        if job.views != {}:
            _save_view(job, runner)
        crawls, stale = {}, []
        problems: list[Problem] = []
        for source in job.sources:
            started = datetime.now(UTC)
            crawls[source.name] = report = _crawl(job, source, crawl, _accepts(accept, source))
            with runner.store.snapshot() as snapshot:
                own, page_count = stale_pages(source, snapshot, started)
                has_collection = source.collection in snapshot.collections()
            problems += filter(None, [crawl_problem(job.name, source, report, own, page_count)])
            if not has_collection:
                raise ChecksFailedError(f"{job.name} has no pages to read:\n  {problems[-1]}")
            stale += own
        notifier.run = run = _run_view(job, runner, problems, accept, timeout)
        exported, failed = [], []
        for export in job.exports:
            try:
                exported.append(_export(job, export, run, set(stale)))
            except PagebaseError as error:
                failed.append(f"{job.file}, line {export.line}: {error}")
        notifier.errors += map(OutputError, failed)
    return JobReport(crawls, tuple(stale), run, tuple(exported), tuple(failed), notifier.unsent)


def _save_view(job: Job, runner: Runner) -> None:
    views = job.views or {}
    key = job.key or (None if views else ())
    if job.match:
        for name, source in zip(job.match.views, job.sources, strict=True):
            _save_view(replace(job, name=name, sources=(source,), match=None, checks=()), runner)
        key = ("entity",) if job.match.merge else job.key and ("view", *job.key)
    try:
        for name in views.keys() - {job.name}:
            saving.save(runner, name, _text_of(views[name]), _file_of(views[name]))
        saving.save(
            runner,
            job.name,
            query_of(job),
            _file_of(views.get(job.name)),
            key=key,
            checks=[each.text for each in job.checks] or (None if views else ()),
            description=job.description or None,
        )
    except UsageError:
        with blaming_line(job.file, job.line):
            raise


def _accepts(accept: bool | Sequence[str], source: CrawlStep) -> bool:
    """To accept what was seen of the rows is no leave to remove most of the pages."""
    if isinstance(accept, bool):
        return accept
    return any(problem.startswith(f"source {source.name}: ") for problem in accept)


def _crawl(job: Job, source: CrawlStep, crawl: Crawl, accept: bool) -> CrawlReport:
    try:
        return crawl(
            source.starts,
            collection=source.collection,
            follow=[rule.text for rule in source.follow] if source.follows_links else ["()"],
            keep=source.keep and source.keep.text,
            articles=source.gives_articles,
            download=[rule.text for rule in source.download],
            # The first half of a crawl that was cut short is stale by now.
            restart=True,
            accept=accept,
            _job=job.name,
            **source.options,
        )
    except (UsageError, QueryError):
        with blaming_line(job.file, source.line):
            raise


def _run_view(
    job: Job,
    runner: Runner,
    problems: list[Problem],
    accept: bool | Sequence[str],
    timeout: float | None,
) -> Run:
    variables = {name: Atomic("untypedAtomic", text) for name, text in job.variables.items()}
    request = Request("", variables=variables, deadline=Deadline(timeout))
    try:
        return run_view(
            runner,
            job.name,
            request,
            collection=job.collection,
            accept=accept,
            crawl_problems=problems,
        )
    except QueryError as error:
        if error.position and job.views is None and not job.match:
            line = compile_view(job).lines[error.position.line - 1]
            advice = _FORMAT_ADVICE.sub(
                r'give the field a format, such as format="\1"', error.message
            )
            error.message, error.position = f"{job.file}, line {line}: {advice}", None
        raise


def _export(job: Job, export: Export, run: Run, stale: set[str]) -> Exported:
    if stale and export.options.get("append"):
        run = _without_stale_rows(run, page_column(job), stale)
    return export_run(run, export.target, **export.options)


def _without_stale_rows(run: Run, page_column: str, stale: set[str]) -> Run:
    """A series would take them for new readings."""
    pages = [page for batch in batches_of(run.stream) for page in texts_in(batch, page_column)]
    if not all(pages):
        raise UsageError(
            f"nothing was appended: {len(stale):,} pages are stale, and the view has no column "
            f"{page_column!r} that would tell their rows from fresh ones"
        )
    return run.with_items(list(compress(run.stream, (page not in stale for page in pages))))

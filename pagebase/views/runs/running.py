"""Runs a view on one snapshot, records the run, and says why it failed if it did."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from pagebase.errors import ChecksFailedError
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.store.catalog import views
from pagebase.store.catalog.views import View
from pagebase.store.snapshot import Snapshot
from pagebase.views.checks.problems import Problem
from pagebase.views.library.modules import keep_modules_from_disk
from pagebase.views.library.saving import drafted
from pagebase.views.runs.evaluation import MOST_PROBLEMS_SHOWN, DraftRun, Evaluation
from pagebase.views.runs.run import Run


def run_view(
    runner: Runner,
    name: str,
    request: Request | None = None,
    *,
    collection: str | None = None,
    as_of: datetime | None = None,
    revision: int | None = None,
    query: str | None = None,
    accept: bool | Sequence[str] = False,
    record: bool = True,
    crawl_problems: Sequence[Problem] | None = None,
) -> Run:
    """`request` gives the variables, the engine and the limits; its text is not used.

    `crawl_problems` come from a caller that has just crawled, and fail the run like any other.
    With `as_of` or `revision` the run is not recorded, and is compared only if it is of today's
    pages and rule. A `query` runs in place of the view's own, and is compared but not recorded.
    """
    is_compared = revision is None and (as_of is None or as_of >= datetime.now(UTC))
    record = record and is_compared and as_of is None and query is None
    if record:
        runner.store.catalog.require_writable()
        keep_modules_from_disk(runner.store, runner.confinement)

    def evaluate(snapshot: Snapshot) -> DraftRun:
        view = views.find(snapshot.select, name, revision, as_of)
        if query is not None:
            view = drafted(runner, view, query)
        own = replace(request or Request(""), within=(name,))
        evaluation = Evaluation(runner, snapshot, view, own, is_compared, crawl_problems)
        return evaluation.draft(accept, record)

    draft = runner.reading(evaluate, as_of, collection)
    if record:
        draft.commit(runner.store)
    if draft.run.status == "failed":
        raise ChecksFailedError(_failure(draft.run), draft.run)
    return draft.run


def try_view(runner: Runner, snapshot: Snapshot, view: View, request: Request) -> Run:
    """Runs and checks a view that need not be saved. Records nothing, and fails quietly."""
    own = replace(request, within=(view.name,))
    return Evaluation(runner, snapshot, view, own, True).draft(False, False).run


def _failure(run: Run) -> str:
    lines = [str(problem) for problem in run.problems[:MOST_PROBLEMS_SHOWN]]
    if more := len(run.problems) - len(lines):
        lines.append(f"and {more:,} more, which `view runs` lists")
    subject = f"run {run.number} of {run.view}" if run.number else run.view
    kinds = {problem.kind for problem in run.problems}
    remedy = "If this is intended, run again with --accept."
    if kinds & {"rows", "fill", "values"}:
        remedy = f"`view diff` shows what changed, and `view repair` proposes a new rule. {remedy}"
    elif kinds == {"crawl"}:
        remedy = f"This stands until the pages are fetched again. {remedy}"
    elif kinds == {"condition"}:
        remedy = (
            "Mend the rule or correct those rows, or change the check with `view save --check`."
        )
    elif kinds == {"key"}:
        remedy = "Choose a key that tells the rows apart, with `view save --key`."
    warnings = (f"warning: {each}" for each in run.warnings)
    details = "".join(f"\n  {line}" for line in [*lines, *warnings])
    return f"{subject} failed its checks:{details}\n{remedy}"

"""Proposes a new rule for a view whose pages have changed.

The last good rows are the examples, the learner finds their values again, and each way of fitting
its rule into the view is run. The one that gives most of the last good values is the proposal.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from pagebase.errors import InputError, NotFoundError, QueryError, UsageError
from pagebase.learn.fields import learn
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.items import Item
from pagebase.rows.spool import batches_of
from pagebase.store.catalog import runs, views
from pagebase.store.catalog.views import View
from pagebase.store.snapshot import Snapshot
from pagebase.views.cells import filled, texts_in
from pagebase.views.checks.problems import Problem
from pagebase.views.checks.profiles import Profile
from pagebase.views.library import saving
from pagebase.views.library.parameters import series_of
from pagebase.views.library.reading import source_of
from pagebase.views.repair.examples import Loss, examples_for, find_loss
from pagebase.views.repair.queries import candidates
from pagebase.views.runs import history
from pagebase.views.runs.evaluation import GOOD
from pagebase.views.runs.run import Run
from pagebase.views.runs.running import try_view


@dataclass(frozen=True)
class Repair:
    """A proposed query, which `str()` gives too.

    `recovered` gives, for each column, the share of the last good run's values that it gives
    again; values that changed on the pages count against it. `problems` is what the checks would
    still find. `new_pages` gave no row in the last good run, and give one now. `revision` is None
    unless it was saved.
    """

    query: str
    examples: tuple[str, ...]
    rows: int
    good_rows: int
    new_pages: tuple[str, ...]
    recovered: dict[str, float]
    problems: tuple[Problem, ...]
    revision: int | None = None

    def __str__(self) -> str:
        return self.query

    @property
    def notes(self) -> list[str]:
        shares = ", ".join(f"{column} {share:.0%}" for column, share in self.recovered.items())
        return [
            f"learned from {', '.join(self.examples)}",
            f"it gives {self.rows:,} rows, and of the last good values: {shares}",
            *self._surplus(),
            *([f"still failing: {each}" for each in self.problems] or ["it passes the checks"]),
            f"saved as revision {self.revision}"
            if self.revision
            else "not saved: read it, then give --save, or edit it and use `view save`",
        ]

    def _surplus(self) -> list[str]:
        if not self.new_pages and self.rows <= self.good_rows:
            return []
        sample = f", and none for {self.new_pages[0]}" if self.new_pages else ""
        return [
            f"the last good run had {self.good_rows:,} rows{sample}: if the old rule left rows out "
            "on purpose, add its condition to this one"
        ]


def repair(
    runner: Runner, name: str, variables: Mapping[str, object], collection: str | None, save: bool
) -> Repair:
    request = Request("", variables=variables)
    proposal, view = runner.reading(
        lambda it: _propose(runner, it, name, request), None, collection
    )
    if not save:
        return proposal
    file = source_of(view).file
    saved = saving.save(
        runner, name, proposal.query, file, modules=view.modules, based_on=view.saved
    )
    return replace(proposal, revision=saved.revision)


def _propose(
    runner: Runner, snapshot: Snapshot, name: str, request: Request
) -> tuple[Repair, View]:
    select = snapshot.select
    view = views.find(select, name)
    if view.language == "match":
        raise UsageError(f"{name!r} is a match; repair the views it reads: {', '.join(view.reads)}")
    series = series_of(select, view, request.variables, snapshot.collection)
    if not (good := runs.latest(select, series, GOOD)):
        raise NotFoundError(
            f"the view {name!r} has no good run with these variables, whose rows could be the "
            "examples: give examples of your own to `pagebase learn`"
        )
    before = list(history.items_of_run(select, good))
    now = _current_run(runner, snapshot, view, request)

    profile = Profile.from_json(runs.profiles(select, good)[name]["now"])
    items = [] if now is None else now.items
    problems = () if now is None else now.problems
    wrong = {each.column for each in problems if each.kind == "values" and each.column}
    loss = find_loss(snapshot, good, profile.page_column, before, items, wrong)
    examples = examples_for(snapshot, loss)
    rule = learn(runner, _pages_for(snapshot, loss), examples, is_list=loss.is_list)

    wanted = _cells(before, loss.page_column)
    trials: list[tuple[tuple[int, ...], str, Run, Counter[tuple[str, str, str]]]] = []
    failure = None
    for query in candidates(view if now is not None else None, rule, loss):
        try:
            run = try_view(runner, snapshot, replace(view, language="xquery", query=query), request)
        except QueryError as error:
            failure = error
            continue
        found = _cells(run.items, loss.page_column) & wanted
        trials.append(((-len(run.problems), found.total(), -len(run)), query, run, found))
    if not trials:
        raise InputError(f"the rule that was learned cannot give the view's types: {failure}")
    _, query, run, found = max(trials, key=lambda trial: trial[0])
    counts = _by_column(found)
    recovered = {column: counts[column] / count for column, count in _by_column(wanted).items()}
    urls = tuple(dict.fromkeys(str(example["url"]) for example in examples))
    old_pages = {page for _, page, _ in wanted}
    new_pages = tuple(
        sorted({page for _, page, _ in _cells(run.items, loss.page_column)} - old_pages)
    )
    return Repair(query, urls, len(run), len(before), new_pages, recovered, run.problems), view


def _current_run(runner: Runner, snapshot: Snapshot, view: View, request: Request) -> Run | None:
    """None if the view's own rule fails, which is as broken as one that gives nothing."""
    try:
        run = try_view(runner, snapshot, view, request)
    except QueryError:
        if view.reads:
            raise
        return None
    if inner := [problem.view for problem in run.problems if problem.view != view.name]:
        raise InputError(
            f"the fault is in the view {inner[0]!r}, which {view.name!r} reads: repair that one"
        )
    return run


def _pages_for(snapshot: Snapshot, loss: Loss) -> Snapshot:
    """The pages of the sites that changed, in the one collection that holds them, if one does."""
    versions = snapshot.current()
    own = [url.startswith(loss.sites or "") for url in snapshot.urls(versions)]
    pages = snapshot.only(versions[own])
    if snapshot.collection is None and len(names := snapshot.collections()) > 1:
        changed = {snapshot.find(url) for url in loss.pages}
        holders = (name for name in names if changed <= set(snapshot.current(name).tolist()))
        pages.collection = next(holders, None)
    return pages


def _cells(items: Iterable[Item], page_column: str | None) -> Counter[tuple[str, str, str]]:
    """Each value as its column, its page and its text."""
    cells: Counter[tuple[str, str, str]] = Counter()
    for batch in batches_of(items):
        pages = texts_in(batch, page_column) if page_column else [""] * len(batch)
        for name, column in batch.columns.items():
            marked = zip(pages, texts_in(batch, name), filled(column), strict=True)
            cells.update((name, page, text) for page, text, has_value in marked if has_value)
    return cells


def _by_column(cells: Counter[tuple[str, str, str]]) -> Counter[str]:
    return Counter(column for column, _, _ in cells.elements())

"""Evaluates a view and each view that it reads once, checks them, and drafts the run's record."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pagebase import times
from pagebase.query.language.syntax.source import Source
from pagebase.query.running.named_rows import MAX_VIEW_DEPTH
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.batch import Batch
from pagebase.rows.items import Item, Node
from pagebase.rows.result import Result
from pagebase.rows.spool import Items, Spool, batches_of
from pagebase.store.catalog import corrections, matches, run_frames, runs, views
from pagebase.store.catalog.connections import selecting
from pagebase.store.catalog.run_frames import Frame, Packer
from pagebase.store.catalog.runs import RunRecord, Status
from pagebase.store.catalog.views import View
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store
from pagebase.views import row_format
from pagebase.views.checks import hosts
from pagebase.views.checks.changes import find_changes
from pagebase.views.checks.conditions import unknown_columns, unmet
from pagebase.views.checks.problems import KeyCheck, Problem, find_drops, problems_of, was_seen
from pagebase.views.checks.profiles import Counts, Profile, Profiler, without_values
from pagebase.views.diff import Changes
from pagebase.views.library.corrected_rows import Outdated, corrected
from pagebase.views.library.currency import rules_digest
from pagebase.views.library.parameters import refuse_unknown_variables, series_of
from pagebase.views.library.reading import rule_output, source_of
from pagebase.views.match.result import Matched
from pagebase.views.runs import history
from pagebase.views.runs.run import Provenance, Run
from pagebase.views.runs.unions import united_views

GOOD: tuple[Status, ...] = ("good", "accepted")
MOST_PROBLEMS_SHOWN = 10
# The column engine makes more rows than this again sooner than it takes them back as values.
_MOST_ROWS_HANDED_ON = 50_000


@dataclass
class DraftRun:
    view: View
    run: Run
    record: RunRecord
    profiles: dict[str, Any]
    frames: list[Frame]
    changed_ids: Mapping[str, Mapping[int, int]]

    def commit(self, store: Store) -> None:
        with store.catalog.writing() as connection:
            select = selecting(connection)
            views.require_kept(select, self.view)
            if not run_frames.have_their_bases(select, self.frames):
                packer = Packer(select, None)
                for batch in batches_of(self.run.stream):
                    packer.write(row_format.encode(batch))
                self.frames = packer.finish()
            profiles = self.profiles
            if self.record.status not in GOOD:
                profiles = without_values(profiles)
            elif last := runs.latest(select, self.record.series, GOOD):
                bare = without_values(runs.profiles(select, last))
                runs.replace_profiles(connection, last.id, bare)
            record = runs.insert(connection, self.record, profiles, self.frames)
            for name, changed in self.changed_ids.items() if record.status in GOOD else ():
                matches.put_entities(connection, name, changed)
        self.run.number, self.run.provenance.record = record.number, record


@dataclass
class Evaluation:
    runner: Runner
    snapshot: Snapshot
    view: View
    request: Request
    is_compared: bool
    crawl_problems: Sequence[Problem] | None = None
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # By view: its profile now, and the best since its last accepted run.
    profiles: dict[str, tuple[Profile, Profile]] = field(default_factory=dict)
    # By match: what the catalog must store for its entities to keep their ids.
    changed_ids: dict[str, Mapping[int, int]] = field(default_factory=dict)
    read: dict[str, "_Read"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.select = self.snapshot.select
        refuse_unknown_variables(self.select, self.view, self.request.variables)
        self.series = self._series_of(self.view)
        self.last_good = self._latest(self.series, GOOD)

    def draft(self, accept: bool | Sequence[str], is_recorded: bool) -> DraftRun:
        """`accept` may list the problems that were seen. Any other one then fails the run."""
        now, view, last_good = times.now(), self.view, self.last_good
        last = self._latest(self.series, (*GOOD, "failed"))
        packer = Packer(self.select, last and last.id)
        output, items = self._checked(
            view,
            replace(self.request, read_view=self._read_view),
            (lambda batch: packer.write(row_format.encode(batch))) if is_recorded else None,
        )
        if accept and not isinstance(accept, bool):
            accept = all(was_seen(problem, accept) for problem in self.problems)
        status: Status = "accepted" if accept else "failed" if self.problems else "good"
        record = RunRecord(
            *self.series,
            view.revision,
            now,
            runs.last_version(self.select),
            status,
            len(items),
            json.dumps([vars(problem) for problem in self.problems]),
            rules=rules_digest(self.select, view.name) if is_recorded else None,
        )
        if self.problems and last_good and last_good.revision != view.revision:
            self.warnings.append(
                f"the last good run was of revision {last_good.revision}, not {view.revision}"
            )
        run = Run(
            items,
            output,
            view,
            self.snapshot.as_of or times.from_microseconds(now),
            status,
            self.problems,
            self.warnings,
            last_good and last_good.number,
            _changes(self.runner.store, last_good, items, view.key),
            not (items or accept)
            and (last_good is None or runs.has_only_been_empty(self.select, self.series)),
            Provenance(self.runner.store, record, self.profiles[view.name][0]),
        )
        profiles = {
            name: {"now": profile.to_json(), "best": (profile if accept else best).to_json()}
            for name, (profile, best) in self.profiles.items()
        }
        return DraftRun(view, run, record, profiles, packer.finish(), self.changed_ids)

    def _read_view(self, name: str, _snapshot: Snapshot, request: Request) -> Source | Items:
        read = self._read(name, request)
        return read.source or read.items

    def _read(self, name: str, request: Request) -> "_Read":
        if name not in self.read:
            view = views.find(self.select, name, as_of=self.snapshot.as_of)
            with_nodes: list[bool] = []
            output, items = self._checked(
                view, request, lambda batch: with_nodes.append(_holds_nodes(batch))
            )
            is_plain = view.language == "xquery" and items is output.stream
            # A node that is handed on as a value has lost its page and its parent.
            runs_again = any(with_nodes) or (
                len(items) > _MOST_ROWS_HANDED_ON and output.plan.startswith("engine: columns")
            )
            source = source_of(view) if is_plain and runs_again else None
            self.read[name] = _Read(items, output.plan, source)
        return self.read[name]

    def _united(self, view: View, request: Request) -> Result | None:
        """The rows of a view that only lists other views, which need not pass an engine again."""
        names = united_views(view)
        if not names or set(names) & set(request.within) or len(request.within) > MAX_VIEW_DEPTH:
            return None
        parts = [
            self._read(name, replace(request, within=(*request.within, name), is_read=True))
            for name in names
        ]
        plans = "\n".join(part.plan for part in parts)
        return Result(Spool((part.items for part in parts), spills=False), plans)

    def _checked(
        self, view: View, request: Request, observe: Callable[[Batch], None] | None
    ) -> tuple[Result, Items]:
        """The rule's output, and the corrected rows, which `observe` sees batch by batch.

        The counts are the rule's own, so a correction neither hides a fault nor looks like one.
        """
        self.problems += self._crawl_problems(view)
        if view.modules is None:
            self.warnings.append(
                f"{view.name}: revision {view.revision} was saved without its modules, so they "
                f"are read from {view.folder} as they are now"
            )
        output = self._united(view, request)
        if output is None:
            output = rule_output(self.runner, view, self.snapshot, request)
        raw = counted = output.stream
        if isinstance(output, Matched):
            counted, self.changed_ids[view.name] = output.counted, output.changed_ids
        outdated: list[Outdated] = []
        items = corrected(raw, view.key, corrections.of_view(self.select, view.name), outdated)
        self._warn_of(view, outdated)
        baseline = self._baseline(view)
        profiler = Profiler(
            self.select, view.key, baseline.profile.page_column if baseline else None
        )
        keys = KeyCheck(view.name, view.key)
        for batch in batches_of(counted) if items is not counted else ():
            profiler.add(batch)
        for batch in batches_of(items):
            request.deadline.check()
            if items is counted:
                profiler.add(batch)
            keys.add(batch)
            if observe:
                observe(batch)
        profile = profiler.finish()
        if profile.hosts is None and raw and self.is_compared:
            profile = replace(profile, hosts=self._hosts(view, request, len(raw), baseline is None))
        self._compare(view, profile, baseline, raw)
        if baseline:
            self._compare_values(view, profile, baseline, items)
        self.problems += keys.problems(items, profile.page_column)
        if view.checks:
            self.problems += self._unmet(view, request, items, profile.page_column)
            self.warnings += [
                f"{view.name}: in the check {condition}, {unknown}"
                for condition in view.checks
                if (unknown := unknown_columns(condition, list(Spool.of(items).names)))
                if not any(unknown in problem.message for problem in self.problems)
            ]
        return output, items

    def _unmet(
        self, view: View, request: Request, items: Items, page_column: str | None
    ) -> Iterable[Problem]:
        def ask(text: str, variables: dict[str, object]) -> Items:
            own = {**request.variables, **variables}
            asked = Request(text, variables=own, deadline=request.deadline, is_read=True)
            return self.runner.answer(asked, self.snapshot).stream

        names = view.key or ([page_column] if page_column else [])
        return unmet(view.name, view.checks, items, names, ask)

    def _warn_of(self, view: View, outdated: list[Outdated]) -> None:
        self.warnings += [f"{view.name}: {each}" for each in outdated[:MOST_PROBLEMS_SHOWN]]
        if more := len(outdated[MOST_PROBLEMS_SHOWN:]):
            self.warnings.append(f"{view.name}: {more:,} more corrections no longer apply")

    def _crawl_problems(self, view: View) -> Sequence[Problem]:
        """A failed crawl fails later runs too, until its pages are fetched or it is accepted."""
        if view is self.view and self.crawl_problems is not None:
            return self.crawl_problems
        last = self._latest(self._series_of(view), (*GOOD, "failed"))
        if last is None or last.status != "failed":
            return []
        return [
            problem
            for problem in problems_of(last)
            if (problem.kind, problem.view) == ("crawl", view.name)
            and not runs.is_checked_since(self.select, problem.collection, last.time)
        ]

    def _hosts(
        self, view: View, request: Request, rows: int, is_first: bool
    ) -> dict[str, Counts] | None:
        """The views that a view reads have their own counts, and no rule should fetch twice."""
        if view.reads or request.allow_external:
            return None
        local = replace(request, engine="auto", cluster=None)
        try:
            return hosts.counts_by_host(
                self.snapshot,
                view.key,
                rows,
                lambda it: rule_output(self.runner, view, it, local).stream,
            )
        except hosts.TooLargeToCount:
            if is_first:
                self.warnings.append(
                    f"{view.name}: to have each host checked by itself, "
                    "give the rows their page, as in 'url': pb:url($page)"
                )
            return None

    def _compare(
        self, view: View, profile: Profile, baseline: "_Baseline | None", items: Items
    ) -> None:
        self.profiles[view.name] = profile, baseline.best.best_of(profile) if baseline else profile
        if baseline and (fallen := find_drops(view.name, baseline.profile, profile)):
            from pagebase.views.checks.samples import with_samples

            record = baseline.record

            def earlier_items() -> Iterable[Item]:
                has_them = record.view == view.name and record.has_rows
                return history.items_of_run(self.select, record) if has_them else ()

            pages = profile.page_column or baseline.profile.page_column
            self.problems += with_samples(
                fallen, self.select, record.last_version, pages, items, earlier_items
            )
        elif baseline and (declined := find_drops(view.name, baseline.best, profile)):
            self.warnings += [
                f"{each} over several runs; --accept takes that as intended"
                for each in declined[:MOST_PROBLEMS_SHOWN]
            ]
        elif self.is_compared and not profile.total.rows:
            self.warnings.append(f"{view.name} has no rows, so the checks have nothing to go by")
        elif self.is_compared:
            known = baseline.profile.total.fill if baseline else {}
            self.warnings += [
                f"{view.name}: the column {column!r} is empty in every row"
                for column, rate in profile.total.fill.items()
                if not rate and column not in known
            ]

    def _compare_values(
        self, view: View, profile: Profile, baseline: "_Baseline", items: Items
    ) -> None:
        problems, warnings = find_changes(view.name, baseline.profile, profile)
        self.problems += problems
        self.warnings += warnings
        if (record := baseline.record).view == view.name and record.has_rows and items:
            from pagebase.views.checks.leaps import find_leaps

            before = history.batches_of_run(self.select, record)
            failed = [each.column for each in self.problems if each.view == view.name]
            problems, warnings = find_leaps(
                view.name, view.key, before, batches_of(items), profile.total, failed
            )
            self.problems += problems
            self.warnings += warnings

    def _baseline(self, view: View) -> "_Baseline | None":
        """A view that is read is held against what the reader last saw of it, unless a change to
        it was accepted since. If the reader never saw it, its own last good run serves."""
        candidates = [self.last_good]
        if view is not self.view:
            series = self._series_of(view)
            accepted = self._latest(series, ["accepted"])
            if accepted and self.last_good and accepted.id > self.last_good.id:
                candidates = []
            candidates.append(self._latest(series, GOOD))
        for record in filter(None, candidates):
            if stored := runs.profiles(self.select, record).get(view.name):
                now, best = (Profile.from_json(stored[part]) for part in ("now", "best"))
                return _Baseline(record, now, best)
        return None

    def _series_of(self, view: View) -> runs.Series:
        return series_of(self.select, view, self.request.variables, self.snapshot.collection)

    def _latest(self, series: runs.Series, statuses: Sequence[Status]) -> RunRecord | None:
        return runs.latest(self.select, series, statuses) if self.is_compared else None


@dataclass(frozen=True)
class _Read:
    """A view that was read and checked. With a `source`, its reader evaluates that instead."""

    items: Items
    plan: str
    source: Source | None


@dataclass(frozen=True)
class _Baseline:
    record: RunRecord
    profile: Profile
    best: Profile


def _changes(
    store: Store, earlier: RunRecord | None, items: Items, key: Sequence[str]
) -> Callable[[], Changes] | None:
    if earlier is None or not earlier.has_rows:
        return None

    def changes() -> Changes:
        with store.snapshot() as snapshot:
            before = history.batches_of_run(snapshot.select, earlier)
            return Changes(before, batches_of(items), key)

    return changes


def _holds_nodes(batch: Batch) -> bool:
    return any(
        Node in (kinds := column.kinds())
        or (kinds & {tuple, list, dict} and any(map(_has_node, column.values())))
        for column in (batch.columns.values() if batch.content is None else [batch.content])
    )


def _has_node(value: Any) -> bool:
    if type(value) in (tuple, list, dict):
        return any(map(_has_node, value.values() if type(value) is dict else value))
    return isinstance(value, Node)

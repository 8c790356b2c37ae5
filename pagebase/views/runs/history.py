"""Recorded runs: listing them, choosing among them, and reading their rows back."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime

from pagebase import times
from pagebase.errors import NotFoundError, UsageError
from pagebase.rows.batch import Batch
from pagebase.rows.items import Atomic, Item
from pagebase.rows.spool import Spool
from pagebase.store.catalog import run_frames, runs
from pagebase.store.catalog.connections import Select
from pagebase.store.catalog.runs import RunRecord
from pagebase.store.catalog.views import View
from pagebase.views import row_format
from pagebase.views.checks.problems import problems_of
from pagebase.views.library.parameters import refuse_unknown_variables, series_of


def items_of_run(select: Select, record: RunRecord) -> Spool:
    return Spool(batches_of_run(select, record))


def batches_of_run(select: Select, record: RunRecord) -> Iterator[Batch]:
    if not select("SELECT 1 FROM runs WHERE id = :id AND has_rows", id=record.id):
        raise NotFoundError(
            f"the rows of run {record.number} of the view {record.view!r} were erased; "
            "`view runs` shows which runs still have theirs"
        )
    return row_format.decode(run_frames.pieces(select, record.id))


def time_value(moment: datetime | int) -> Atomic:
    exact = times.from_microseconds(moment) if isinstance(moment, int) else moment
    return Atomic("dateTime", times.iso_text(exact))


def as_row(select: Select, record: RunRecord, is_current: bool) -> Item:
    profile = runs.profiles(select, record)[record.view]["now"]
    return {
        "run": record.number,
        "time": time_value(record.time),
        "status": record.status,
        "rows": record.row_count,
        "fill": profile["total"]["fill"],
        "problems": list(map(str, problems_of(record))),
        "revision": record.revision,
        "variables": json.loads(record.variables),
        "collection": record.collection,
        "last_version": record.last_version,
        "has_rows": bool(record.has_rows),
        "is_current": is_current,
    }


def matching(
    select: Select, view: View, variables: Mapping[str, object] | None, collection: str | None
) -> list[RunRecord]:
    """The runs with these variables and this collection. With neither, all of the view's."""
    records = runs.of_view(select, view.name)
    if variables:
        refuse_unknown_variables(select, view, variables)
        wanted = series_of(select, view, variables, collection).variables
        records = [each for each in records if each.variables == wanted]
    return [each for each in records if collection in (None, each.collection)]


def chosen(view: View, records: list[RunRecord], number: int | None) -> RunRecord:
    """The run with that number, or the last."""
    if found := [each for each in records if number in (None, each.number)]:
        return found[-1]
    if number is None:
        raise NotFoundError(f"the view {view.name!r} has no such run yet: `view run` records one")
    raise NotFoundError(f"the view {view.name!r} has no run {number}; `view runs` lists its runs")


def to_compare(
    view: View, records: list[RunRecord], old: int | None, new: int | None, since: datetime | None
) -> tuple[RunRecord, RunRecord]:
    """Unless it is named, the older run is of the same series as the newer."""
    if old is not None and since:
        raise UsageError("give either --since or the older run's number")
    newer = chosen(view, records, new)
    if old is not None:
        return chosen(view, records, old), newer
    series = [each for each in records if each.series == newer.series and each.id <= newer.id]
    if since:
        # The report that people had at that time is the last that passed its checks.
        passed = [each for each in series if each.status != "failed"] or series
        moment = times.to_microseconds(since)
        return ([each for each in passed if each.time <= moment] or passed[:1])[-1], newer
    if len(series) < 2:
        like = " with the same variables and collection" * (len(records) > 1)
        raise NotFoundError(
            f"the view {view.name!r} has no run{like} before run {newer.number}, "
            "so there is nothing to compare: run it again later"
        )
    return series[-2], newer

"""The outcome of running a view."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime

from pagebase.rows.formats.options import Origin, Trend
from pagebase.rows.result import Result
from pagebase.rows.spool import Items
from pagebase.store.catalog.runs import RunRecord, Status
from pagebase.store.catalog.views import View
from pagebase.store.store import Store
from pagebase.views.checks.problems import Problem
from pagebase.views.checks.profiles import Profile
from pagebase.views.diff import Changes


@dataclass
class Provenance:
    """What an export needs to check a run against its target. `record` has no id unless the run
    was recorded."""

    store: Store
    record: RunRecord
    profile: Profile


class Run(Result):
    """A view's rows, with its corrections.

    `number` is None if the run was not recorded, and `previous` is the number of the last good run
    before it, if there is one. `problems` failed the checks, unless `status` is "accepted";
    `warnings` are worth reading but fail nothing. `unsent` says why a message was not sent.

    `is_unproven` says that it has no rows, and no earlier run shows that this is right.
    """

    def __init__(
        self,
        items: Items,
        output: Result,
        view: View,
        time: datetime,
        status: Status,
        problems: Sequence[Problem],
        warnings: Sequence[str],
        previous: int | None,
        changes: Callable[[], Changes] | None,
        is_unproven: bool,
        provenance: Provenance,
    ) -> None:
        super().__init__(items, output.plan, output.hint, output._columns_if_empty)
        self.view = view.name
        self.revision = view.revision
        self.key = view.key
        self.description = view.description
        self.number: int | None = None
        self.time = time
        self.status = status
        self.problems = tuple(problems)
        self.warnings = tuple(warnings)
        self.previous = previous
        self._changes = changes
        self.is_unproven = is_unproven
        self.provenance = provenance
        self.unsent: tuple[str, ...] = ()

    def __repr__(self) -> str:
        run = f"Run {self.number}" if self.number else "Unrecorded run"
        return f"<{run} of {self.view!r}: {len(self):,} row{'s' * (len(self) != 1)}, {self.status}>"

    def _notes(self) -> list[str]:
        return [*map(str, self.problems), *self.warnings, *super()._notes()]

    def with_items(self, items: Items) -> "Run":
        """The same run with other rows, for a caller that passes on only some."""
        narrowed = copy(self)
        narrowed._items = items
        return narrowed

    def changes(self) -> Changes:
        """The rows of `view diff` against the last good run before, if there is one."""
        return self._changes() if self._changes else Changes()

    def _trends(self) -> list[Trend]:
        from pagebase.views.runs.value_history import trends

        with self.provenance.store.snapshot() as snapshot:
            return trends(snapshot.select, self.provenance.record, self.key)

    def origin(self) -> Origin:
        changes = (lambda: self.changes().items) if self._changes else None
        problems = tuple(map(str, self.problems))
        return Origin(
            self.view, self.time, self.key, self.description, problems, changes, self._trends
        )

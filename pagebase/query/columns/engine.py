"""The column engine's one entry point."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

# These modules register how each kind of expression is evaluated.
from pagebase.query.columns import expressions, flwor, paths  # noqa: F401
from pagebase.query.columns.column import Column
from pagebase.query.columns.evaluator import evaluate
from pagebase.query.columns.forest import Forest
from pagebase.query.columns.output import items_of
from pagebase.query.columns.plan.planner import plan
from pagebase.query.columns.scope import Run, Scope
from pagebase.query.columns.trace import Trace
from pagebase.query.deadline import Deadline
from pagebase.query.items import Item, Value
from pagebase.query.prepare import Query
from pagebase.query.syntax import tree
from pagebase.store.arrays import Ints
from pagebase.store.snapshot import Snapshot

if TYPE_CHECKING:
    from pagebase.query.saxon.engine import Saxon


@dataclass
class Columns:
    """For one request. Each method raises Declined rather than give a doubtful answer."""

    variables: Mapping[str, Value]
    deadline: Deadline
    saxon: Callable[[], "Saxon"]
    allow_external: bool = False
    trace: Trace = field(default_factory=Trace)

    def run(self, query: Query, snapshot: Snapshot) -> list[Item]:
        return items_of(*self._evaluate(query, snapshot, self.trace))

    def count(self, probe: Query, snapshot: Snapshot) -> int:
        return len(self._evaluate(probe, snapshot)[0])

    def versions(self, probe: Query, snapshot: Snapshot) -> Ints:
        """The version of the page of each stored node that the probe gives."""
        items, forest = self._evaluate(probe, snapshot)
        ids = forest.ids_of(items)
        return forest.versions(ids[ids < forest.stored_count])

    def _evaluate(
        self, query: Query, snapshot: Snapshot, trace: Trace | None = None
    ) -> tuple[Column, Forest]:
        expr = plan(query, self.variables)
        run = Run(
            snapshot,
            Forest(snapshot),
            self.saxon,
            self.deadline,
            trace or Trace(),
            self.allow_external,
            has_default_namespace=any(
                isinstance(declaration, tree.NamespaceDeclaration) and not declaration.prefix
                for module in (query.main, *query.libraries)
                for declaration in module.prolog
            ),
        )
        return evaluate(expr, Scope(run)).items, run.forest

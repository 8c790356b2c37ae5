"""Evaluates a match, saved or not."""

from collections.abc import Mapping, Sequence

from pagebase.deadline import Deadline
from pagebase.rows.batch import Batch
from pagebase.rows.columns import Objects
from pagebase.rows.items import Item
from pagebase.rows.spool import BATCH_SIZE, Spool
from pagebase.store.catalog.matches import Decision
from pagebase.views.match import output
from pagebase.views.match.decided import Decided
from pagebase.views.match.definition import Definition
from pagebase.views.match.identities import entity_ids
from pagebase.views.match.linkage.linking import DEFAULT_THRESHOLD, link
from pagebase.views.match.result import Matched
from pagebase.views.match.sources import Table


class Matching:
    def __init__(
        self,
        definition: Definition,
        table: Table,
        deadline: Deadline,
        decisions: Sequence[Decision] = (),
    ) -> None:
        self._definition, self._table, self._decided = definition, table, Decided(decisions)
        self._threshold = definition.threshold or DEFAULT_THRESHOLD
        same, different = self._decided.pairs(table.references)
        self._linkage = link(table.texts, table.numbers, self._threshold, same, different, deadline)

    def result(self, known: Mapping[int, int]) -> Matched:
        """`known` are the stored ids."""
        table, linkage = self._table, self._linkage
        ids, changed = entity_ids(table, linkage.entities.tolist(), known)
        key: tuple[str, ...]
        if self._definition.merge:
            columns, key = output.merged(table, linkage, ids), ("entity",)
        else:
            columns, key = output.listed(table, linkage, ids), output.listed_key(table)
        # Closer spellings and fewer conflicts are no fault.
        counted = {name: it for name, it in columns.items() if name not in ("score", "conflicts")}
        plan = (
            f"match: {len(table):,} rows, {len(linkage.left):,} pairs compared, "
            f"{len(ids):,} entities"
        )
        return Matched(_spool(columns), plan, key, _spool(counted), changed)

    def least_certain(self, limit: int) -> list[Item]:
        return output.least_certain(
            self._table, self._linkage, self._decided, self._threshold, limit
        )


def _spool(columns: output.Columns) -> Spool:
    batches = (
        Batch(None, {name: Objects(it[start : start + BATCH_SIZE]) for name, it in columns.items()})
        for start in range(0, len(columns["entity"]), BATCH_SIZE)
    )
    return Spool(batches, spills=False)

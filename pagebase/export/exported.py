"""What an export did."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Exported:
    """`target` holds no password, and `rows` counts the run's rows.

    For a table, `kept` counts the rows that the view no longer has, and `removed` those that were
    pruned. `repeated` says that this run had been appended before, so that nothing was written.
    `notes` tell of columns that were added, renamed or given another type, and `warnings` are
    the run's. `unsent` tells of messages that could not be sent.
    """

    target: str
    rows: int
    table: str | None = None
    added: int = 0
    updated: int = 0
    kept: int = 0
    removed: int = 0
    repeated: bool = False
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    unsent: tuple[str, ...] = ()

    def __str__(self) -> str:
        place = f"the table {self.table} in {self.target}" if self.table else self.target
        if self.repeated:
            return f"{place} already has this run"
        counts = {
            "added": self.added,
            "updated": self.updated,
            "removed": self.removed,
            "kept that the view no longer has (--prune removes such rows)": self.kept,
        }
        changes = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        summary = f"exported {self.rows:,} row{'s' * (self.rows != 1)} to {place}"
        return f"{summary}: {changes or 'no change'}" if self.table else summary

"""What the column engine did, for --explain."""

import sys
import threading
import time
from dataclasses import dataclass

from pagebase.query.language.syntax.source import Span

NOTE = "note: "
"""An operation that starts so is a remark about a page, for standard error."""
_LONGEST_QUOTE = 60


@dataclass
class _Entry:
    rows: int = 0
    seconds: float = 0.0


class Trace:
    """One line for each operation, summed over the parts that it ran on."""

    def __init__(self) -> None:
        self._entries: dict[tuple[str, Span | None], _Entry] = {}
        self._lock = threading.Lock()
        self.traced: list[str] = []
        """The lines of fn:trace. They wait for the end, since Saxon may yet get the query."""

    def add(self, operation: str, span: Span | None, rows: int, started: float) -> None:
        seconds = time.perf_counter() - started
        with self._lock:
            entry = self._entries.setdefault((operation, span), _Entry())
            entry.rows += rows
            entry.seconds += seconds

    def print_notes(self) -> None:
        sys.stderr.writelines(self.traced)
        self.traced.clear()
        notes = [operation for operation, _ in self._entries if operation.startswith(NOTE)]
        for note in sorted(notes):
            del self._entries[note, None]
            sys.stderr.write(note + "\n")

    def lines(self) -> list[str]:
        return [
            f"{entry.rows:>12,} rows {entry.seconds * 1000:>8.1f} ms  {operation}"
            + (f": {quote(span)}" if span else "")
            for (operation, span), entry in self._entries.items()
        ]


def quote(span: Span) -> str:
    text = " ".join(span.text[: 4 * _LONGEST_QUOTE].split())
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."

"""The ways in which the column engine gives up. None of them reaches the user as it is."""

from pagebase.query.syntax.source import Span

MAX_ITEMS = 100_000_000
"""The longest intermediate value. Saxon, which streams, takes queries that need more."""


class Declined(Exception):
    """Columns cannot answer. `span` is the innermost expression that it was evaluating."""

    may_be_error = False

    def __init__(self, reason: str, span: Span | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.span = span


class Failed(Declined):
    """A dynamic error. Saxon decides whether it is one: it may never evaluate that part."""

    may_be_error = True


class NoKernel(Declined):
    """No array code for these values. An operation on atomic values then goes to Saxon alone."""


def check_size(item_count: int) -> None:
    if item_count > MAX_ITEMS:
        raise Declined(f"an intermediate result of {item_count:,} items")

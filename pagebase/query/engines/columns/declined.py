"""The ways in which the column engine gives up. None of them reaches the user as it is."""

from pagebase.query.language.syntax.source import Span

MAX_ITEMS = 30_000_000
MAX_BYTES = 400 << 20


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


class TooLarge(Declined):
    """A value would take too much memory. Fewer pages at a time may do; else Saxon streams it."""


def check_size(item_count: int) -> None:
    if item_count > MAX_ITEMS:
        raise TooLarge(f"an intermediate result of {item_count:,} items")


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise TooLarge(f"an intermediate result of {count >> 20:,} MB of text")

"""What a writer is told besides the items."""

from typing import NamedTuple


class Options(NamedTuple):
    """`exact` turns the guard against formulas off. `width` is the terminal's, if there is one."""

    exact: bool = False
    width: int | None = None

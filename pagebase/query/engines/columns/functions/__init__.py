"""Built-in functions: kernels for the hot ones, and a batch to Saxon for those of atomic values."""

from pagebase.query.engines.columns.functions import (  # noqa: F401  Each registers.
    aggregates,
    containers,
    links,
    nodes,
    numbers,
    pages,
    plain_values,
    regex,
    sequences,
    strings,
    tables,
    visible_text,
)
from pagebase.query.engines.columns.functions.registry import is_known

__all__ = ["is_known"]

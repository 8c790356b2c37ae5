"""Built-in functions: kernels for the hot ones, and a batch to Saxon for those of atomic values."""

from pagebase.query.engines.columns.functions import (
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

__all__ = [
    "aggregates",
    "containers",
    "is_known",
    "links",
    "nodes",
    "numbers",
    "pages",
    "plain_values",
    "regex",
    "sequences",
    "strings",
    "tables",
    "visible_text",
]

"""Built-in functions: kernels for the hot ones, and a batch to Saxon for those of atomic values."""

from pagebase.query.engines.columns.functions.registry import is_known

__all__ = ["is_known"]

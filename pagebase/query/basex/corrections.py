"""Rewrites that make BaseX give the specified answer."""

from typing import Any


def correct(node: Any) -> Any:
    return node

"""Makes a page's references absolute."""

from typing import Any, TypeAlias

from pagebase.urls import joined

Element: TypeAlias = Any
"""An lxml element. lxml ships no types."""


def absolute(reference: str, base: str) -> str | None:
    try:
        return joined(base, reference)
    except ValueError:
        return None


def base_of(root: Element, url: str) -> str:
    """The page's URL, as its first `base` element changes it."""
    hrefs = (base.get("href") for base in root.iter("base"))
    changed = absolute(next((href for href in hrefs if href is not None), ""), url)
    return url if not changed or changed.startswith(("data:", "javascript:")) else changed

"""Sorts all pages into kinds, and finds the near-duplicates."""

from collections.abc import Callable
from typing import Any

from pagebase.learn.describe.addresses import url_pattern
from pagebase.learn.describe.duplicates import near_duplicates
from pagebase.learn.describe.grouping import families
from pagebase.learn.describe.scanning import scan
from pagebase.learn.describe.selectors import Selectors
from pagebase.learn.page.writing import pages_of
from pagebase.store.snapshot import Snapshot


def survey(snapshot: Snapshot, advance: Callable[[int], None]) -> dict[str, Any]:
    """As JSON's values. The largest kind comes first."""
    scanned = scan(snapshot, advance)
    if not (pages := scanned.pages):
        return {"kinds": [], "copies": []}
    versions = [page.version for page in pages]
    urls = dict(zip(versions, snapshot.urls(versions), strict=True))
    found = list(families(pages, snapshot.read_column("kind", versions)))
    groups = [(family.format, kind) for family in found for kind in family.kinds]
    groups.sort(key=lambda group: (-len(group[1]), min(urls[it.version] for it in group[1])))
    selectors = Selectors(pages, list(urls.values()), scanned.marks)
    places = {page: place for place, page in enumerate(pages)}
    kinds = [
        {
            "format": format,
            "versions": sorted(page.version for page in members),
            "pattern": url_pattern([urls[page.version] for page in members]),
            "selector": pages_of(snapshot.collection)
            + selectors.predicate([places[page] for page in members]),
        }
        for format, members in groups
    ]
    return {"kinds": kinds, "copies": near_duplicates(scanned, found, urls)}

"""Finds the page that a failing query's bad value came from, by running it on fewer pages."""

import re
from bisect import bisect_left
from collections.abc import Callable

from pagebase.errors import QueryError
from pagebase.rows.items import Node
from pagebase.store.snapshot import Snapshot

_MOST_PAGES = 3
_QUOTED = re.compile(r'"(.+?)(?:\.\.\.)?"', re.DOTALL)
_NO_NUMBER = re.compile(
    r'convert (?:string )?"(.*)" to (?:an? )?(?:xs:)?(?:double|decimal|integer)'
)
_PATH = r"[@$]?[^\W\d][\w./@-]*+(?![(:\[])"
_COMPARISON = re.compile(rf"(?<![\w:./@$-])({_PATH})\s*(!=|[<>]=?|=)\s*(-?\d[\d.]*)")


def is_about_data(error: QueryError) -> bool:
    return error.code is not None and not error.code.startswith(("XPST", "XQST"))


def needed_pages(snapshot: Snapshot, fails: Callable[[Snapshot], bool]) -> list[int]:
    """A few versions on which alone the query still fails. None if it needs none, or many."""
    candidates = snapshot.reachable().tolist()
    needed: list[int] = []

    def fails_with_first(count: int) -> bool:
        return fails(snapshot.nothing_but([*candidates[:count], *needed]))

    while not fails_with_first(0):
        if len(needed) == _MOST_PAGES or not candidates:
            return []
        last = bisect_left(range(1, len(candidates)), True, key=fails_with_first)
        needed.insert(0, candidates[last])
        del candidates[last:]
    return needed


def name_page(error: QueryError, versions: list[int], snapshot: Snapshot) -> None:
    """Where a join needs several pages to fail, the value that the error quotes decides."""
    if len(versions) > 1 and (quoted := _QUOTED.search(error.message)):
        versions = [each for each in versions if _holds(snapshot.xml(each), quoted[1])] or versions
    error.page = " or ".join(snapshot.urls(versions)) or None


def name_remedy(error: QueryError) -> None:
    """For a null, an empty cell or a number as people write it, where a number is needed."""
    if error.code != "FORG0001" or not (value := _NO_NUMBER.search(error.message)):
        return
    function = "pb:number" if any(map(str.isdigit, value[1])) else "number"
    example = f"{function}(.)" if value[1] else "[text()] after its name"
    if place := error.position:
        for found in _COMPARISON.finditer(place.line_text):
            if found.start() < place.column <= found.end():
                example = f"{function}({found[1]}) {found[2]} {found[3]}"
    purpose = (
        "to pass over a value that is null, empty or no number"
        if function == "number"
        else "to read a number as people write it"
    )
    error.remedy = f"{purpose}, write {example}"


def _holds(xml: bytes, value: str) -> bool:
    page = Node("document", "", xml.decode())
    return " ".join(value.split()) in " ".join(f"{page.text} {page.content}".split())

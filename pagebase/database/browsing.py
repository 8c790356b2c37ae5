"""Looking through stored pages: a search, what changed in one, and which one gave an item."""

from collections.abc import Iterator
from copy import deepcopy
from difflib import SequenceMatcher
from itertools import compress
from typing import Literal, NamedTuple

from pagebase.errors import QueryError
from pagebase.learn.page.reading import BLOCKS, Element, fold_spaces, local_name, visible_text
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.items import Item
from pagebase.store.snapshot import Snapshot

# The plain string rules out most pages quickly, but it holds scripts and joins neighbouring cells.
_HOLDS_WORD = """
let $wanted := lower-case($word)
for $page in collection()
return contains(lower-case(pb:url($page)), $wanted) or (
  contains(lower-case($page), $wanted)
  and contains(lower-case(pb:text((head($page//*:title), $page))), $wanted)
)
"""
_TITLES = "collection() ! substring(pb:text(head(.//*:title)), 1, 300)"
_LINES_OF_CONTEXT = 2
_LINE_END = "\ufdd0"  # Unicode keeps this one out of all texts.


class Line(NamedTuple):
    change: Literal["same", "added", "removed", "gap"]
    text: str


def search(runner: Runner, snapshot: Snapshot, words: str) -> list[int]:
    """The current versions with each of these words in their URL or text, in any letter case."""
    versions: list[int] = snapshot.current().tolist()
    for word in dict.fromkeys(words.split()):
        request = Request(_HOLDS_WORD, variables={"word": word})
        versions = list(compress(versions, runner.answer(request, snapshot.only(versions))))
        if not versions:
            break
    return versions


def titles(runner: Runner, snapshot: Snapshot, versions: list[int]) -> list[str]:
    """Of current versions, which ascend."""
    return list(runner.answer(Request(_TITLES), snapshot.only(versions)))


def changes(before: Element | None, after: Element) -> list[Line]:
    """The lines of visible text that differ, among a few of their neighbours."""
    old, new = [] if before is None else list(_lines(before)), list(_lines(after))
    lines: list[Line] = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_LINES_OF_CONTEXT):
        if lines:
            lines.append(Line("gap", ""))
        for kind, old_start, old_end, start, end in group:
            if kind != "equal":
                lines += (Line("removed", text) for text in old[old_start:old_end])
            lines += (Line("same" if kind == "equal" else "added", text) for text in new[start:end])
    return lines


def page_behind(
    runner: Runner, snapshot: Snapshot, request: Request, item: Item, repeat: int
) -> int | None:
    """The version on which the query gives the item, which it gave `repeat` times before.

    Items do not know their pages, so this halves the pages until one is left. All those runs
    together read about as much as the query did.
    """

    def times_given(versions: list[int]) -> int:
        try:
            return runner.answer(request, snapshot.only(versions)).items.count(item)
        except QueryError:
            return 0

    versions: list[int] = snapshot.current().tolist()
    while (half := len(versions) // 2) > 0:
        early = times_given(versions[:half])
        versions, repeat = (
            (versions[:half], repeat) if repeat < early else (versions[half:], repeat - early)
        )
    return versions[0] if times_given(versions) > times_given([]) else None


def _lines(root: Element) -> Iterator[str]:
    """One for each block or table row of HTML, and for each text of XML."""
    if local_name(root) != "html":
        yield from filter(None, map(fold_spaces, root.itertext()))
        return
    root = deepcopy(root)
    for block in root.iter(*BLOCKS - {"td", "th"}):
        block.text = _LINE_END + (block.text or "")
        block.tail = _LINE_END + (block.tail or "")
    yield from filter(None, map(fold_spaces, visible_text(root).split(_LINE_END)))

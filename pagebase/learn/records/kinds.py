"""What the database's other pages show: which blocks are on all of them, and which pages are lists
of the same kind."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from pagebase.learn.page.outline import (
    outline,
    similarity,
)
from pagebase.learn.page.paths import Step, select, written
from pagebase.learn.page.reading import TEXT, Page, read_page
from pagebase.learn.page.sampling import spread
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import literal
from pagebase.learn.records import predicates
from pagebase.learn.records.predicates import Steps
from pagebase.learn.records.weights import PageKind
from pagebase.learn.records.words import is_descriptive
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.store.snapshot import Snapshot
from pagebase.urls import origin_of

_NEIGHBOURS = 3
_SAMPLED = 6  # Of the pages that records link to, of the host's others, and of the rest.
_MOST_NODES = 60_000  # No further page is read once the others have this many.


class ListPage(NamedTuple):
    """A page, and the elements that the records' path gives on it."""

    url: str
    document: Node
    starts: list[Node]


class OtherPages:
    def __init__(self, runner: Runner, snapshot: Snapshot, page: Page) -> None:
        self._runner = runner
        self._snapshot = snapshot
        self._page = page
        versions = snapshot.current()
        self._versions = dict(zip(snapshot.urls(versions), versions.tolist(), strict=True))
        self._versions.pop(page.url, None)
        self._outlines: dict[str, Node] = {}

    @property
    def exist(self) -> bool:
        return bool(self._versions)

    def neighbours(self) -> list[Node]:
        """A few other pages of the same host."""
        urls = list(filter(self._is_near, self._versions))
        return [it for _, it in self._read(spread(urls, _NEIGHBOURS), _MOST_NODES // 3)]

    def sort_out(
        self, path: Steps, own: ListPage, details: Collection[str]
    ) -> tuple[list[ListPage], list[ListPage]]:
        """Some other pages where the path finds records: those of the same kind, and the rest.

        `details` are suspected to be of another kind, as the pages that the records link to are.
        """
        if not self._versions:
            return [], []
        urls = self._pages_where(f"$page{written(path)}")
        linked = self._listings(path, [url for url in urls if url in details])
        others = [url for url in urls if url not in details]
        near = self._listings(path, [url for url in others if self._is_near(url)])
        far = self._listings(path, [url for url in others if not self._is_near(url)])
        frame = _frame(own)
        foreign = [listing for listing in linked if _frame(listing) - frame]
        detail_frames = [_frame(listing) for listing in foreign]
        foreign += [it for it in near if _is_foreign(it, own, frame, detail_frames)]
        # Another host has to be a twin of this one, and not merely run the same software.
        if any(_overlap(_frame(listing), frame) < PageKind.MIN_FRAME_OVERLAP for listing in far):
            foreign += far
        return [it for it in (*near, *linked, *far) if it not in foreign], foreign

    def under_other_ids(self, path: Steps, own: ListPage) -> tuple[list[ListPage], list[ListPage]]:
        """Pages with such a list under another id: those that differ in little else, as `teas`
        and `pots` do, and the rest."""
        loose = tuple(map(_with_any_id, path))
        if not self._versions or loose == path or select(loose, own.document) != own.starts:
            return [], []
        urls = self._pages_where(f"$page{written(loose)} and not($page{written(path)})")
        frame = _without_ids(_frame(own))
        listings = self._listings(loose, list(filter(self._is_near, urls)))
        twins = [
            listing
            for listing in listings
            if _overlap(_without_ids(_frame(listing)), frame) >= PageKind.MIN_FRAME_OVERLAP
            and names_above(listing.starts[0]) == names_above(own.starts[0])
            and not _is_foreign(listing, own, frame, ())
        ]
        return twins, [listing for listing in listings if listing not in twins]

    def _pages_where(self, condition: str) -> list[str]:
        query = f"for $page in collection() where {condition} return pb:url($page)"
        answer = self._runner.answer(Request(query), self._snapshot)
        return [url for url in answer if url in self._versions]

    def _is_near(self, url: str) -> bool:
        return origin_of(url) == origin_of(self._page.url)

    def _listings(self, path: Steps, urls: Sequence[str]) -> list[ListPage]:
        read = self._read(spread(urls, _SAMPLED), _MOST_NODES)
        listings = (ListPage(url, document, select(path, document)) for url, document in read)
        return [listing for listing in listings if listing.starts]

    def _read(self, urls: Sequence[str], most_nodes: int) -> Iterator[tuple[str, Node]]:
        for url in urls:
            if url not in self._outlines:
                self._outlines[url] = outline(read_page(self._snapshot, self._versions[url]))
            yield url, self._outlines[url]
            if (most_nodes := most_nodes - self._outlines[url].end) < 0:
                break


def names_above(node: Node) -> list[str]:
    return [ancestor.name for ancestor in node.ancestors()]


def _with_any_id(step: Step) -> Step:
    tests = (
        predicates.has_attribute("id") if predicates.is_id(test) else test for test in step.tests
    )
    return Step(step.axis, step.name, *tests, position=step.position)


def _without_ids(frame: set[Step]) -> set[Step]:
    return {step for step in frame if not any(predicates.is_id(test) for test in step.tests)}


def _is_foreign(
    listing: ListPage, own: ListPage, frame: set[Step], detail_frames: Sequence[set[Step]]
) -> bool:
    its_frame = _frame(listing)
    overlap = _overlap(its_frame, frame)
    pairs = product(listing.starts[:9], own.starts[:9])
    closest = max(similarity(one.shape, other.shape) for one, other in pairs)
    return (
        any(_overlap(its_frame, other) > overlap for other in detail_frames)
        or (
            overlap < PageKind.MIN_FRAME_OVERLAP
            and not _sit_alike(listing.starts[0], own.starts[0])
        )
        or closest < PageKind.MIN_RECORD_SIMILARITY
    )


def conditions(alike: Sequence[ListPage], foreign: Sequence[ListPage]) -> Iterator[str]:
    """Tests of `$page`, for when pages of another kind have the same list in the same place."""
    origins = {origin_of(listing.url) for listing in alike}
    near = [listing for listing in foreign if origin_of(listing.url) in origins]
    if len(near) < len(foreign):
        tests = (f"starts-with(pb:url($page), {literal(it + '/')})" for it in sorted(origins))
        yield " or ".join(tests)
    if near and (mark := _telling_mark(alike, near)):
        yield mark


def _telling_mark(alike: Sequence[ListPage], foreign: Sequence[ListPage]) -> str | None:
    """What the others have is safer than what a list has, since a last page has no pager."""
    ours, theirs = ([_frame(listing) for listing in part] for part in (alike, foreign))
    for having, lacking, form in ((theirs, ours, "not($page{})"), (ours, theirs, "$page{}")):
        marks = set.intersection(*having).difference(*lacking)
        absent = foreign if having is ours else alike
        for mark in sorted(marks, key=lambda step: (not step.tests, step.text)):
            path = (mark.deep(),)
            if not any(select(path, listing.document) for listing in absent):
                return form.format(written(path))
    return None


def _frame(listing: ListPage) -> set[Step]:
    """The kinds of elements around the list."""
    skipped = {*listing.starts}
    found, pending = set(), [listing.document]
    while pending:
        node = pending.pop()
        if node.name == TEXT or node.is_opaque or node in skipped:
            continue
        found.add(Step("child", node.name))
        names = filter(predicates.is_name, predicates.names_of(node))
        found.update(Step("child", node.name, it) for it in names)
        pending += node.children
    return found


def _overlap(one: set[Step], other: set[Step]) -> float:
    return len(one & other) / len(one | other)


def _sit_alike(one: Node, other: Node) -> bool:
    """Whether their nearest ancestors have the same names, and share a class if they have any."""
    ours, theirs = (list(islice(node.ancestors(), 4)) for node in (one, other))
    if [node.name for node in ours] != [node.name for node in theirs]:
        return False
    for pair in zip(ours, theirs, strict=True):
        first, second = (set(filter(is_descriptive, node.template_classes)) for node in pair)
        if pair[0].name not in ("html", "body") and first != second and first.isdisjoint(second):
            return False
    return True

"""Reads the markup and the texts of all pages from the node index, so that none is parsed.

An element's *label* is its first stable class, or else its name. A page's *features* are the pairs
of a parent's and a child's label, and its first ids. A text's *place* is the label of its element
with that of the nearest element above that has a class. All three are hashes.

A *mark* is an XQuery test that a page passes, such as `//*[@class = "price"]`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import xxhash

from pagebase import threads
from pagebase.arrays import (
    Ints,
    cuts_by_weight,
    run_starts,
    sorted_distinct,
)
from pagebase.learn.describe.hashing import mixed, pieces_of, short, slice_hashes
from pagebase.learn.describe.weights import Grouping
from pagebase.learn.page.reading import CODE, looks_stable, template_class
from pagebase.learn.page.writing import literal
from pagebase.store.index.nodes import TEXT_CODE, Kind, NodeName
from pagebase.store.index.segment import Segment
from pagebase.store.snapshot import Snapshot

TITLE = 0
"""The place of a page's title, which tells no templates apart."""
_ROWS_AT_A_TIME = 200_000
_DIGITS = re.compile(r"\d+")
_LONGEST_MARK = 80
_UNREAD = CODE | {"noscript", "template"}


class Texts(NamedTuple):
    """Text nodes, in order. `starts` and `lengths` are in the heap of the page's segment."""

    hashes: Ints
    places: Ints
    starts: Ints
    lengths: Ints


@dataclass(eq=False)
class ScannedPage:
    version: int
    root: str
    heading: int
    """A hash of its title and its h1."""
    body: int
    """The label of its body, where many sites name the template."""
    features: Ints
    marks: Ints
    """Codes into `Scan.marks`, ascending."""
    texts: Texts


class Scan(NamedTuple):
    runs: list[tuple[Segment, list[ScannedPage]]]
    """The pages in document order, a few megabytes to a run."""
    marks: list[str]

    @property
    def pages(self) -> list[ScannedPage]:
        return [page for _, pages in self.runs for page in pages]


def scan(snapshot: Snapshot, advance: Callable[[int], None]) -> Scan:
    current, codes = snapshot.current(), dict[str, int]()
    runs = []
    for segment, versions in snapshot.segments():
        if len(slots := np.flatnonzero(np.isin(versions, current))):
            built = segment if isinstance(segment, Segment) else segment.built()
            reader = _Reader(built, versions, codes)
            for pages in threads.in_order(reader.pages, reader.runs_of(slots), lambda: None):
                runs.append((reader.segment, pages))
                advance(len(pages))
    return Scan(runs, list(codes))


def _hash(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode())


def _name_test(name: NodeName) -> str:
    """Empty for a name that no test can spell plainly."""
    if name.kind != Kind.ELEMENT or re.search(r"[{}&\s]", name.uri):
        return ""
    return f"Q{{{name.uri}}}{name.local}" if name.uri else name.local


class _Reader:
    """For one segment. `codes` numbers the marks of all segments."""

    def __init__(self, segment: Segment, versions: Ints, codes: dict[str, int]) -> None:
        self.segment, self._versions, self._codes = segment, versions, codes
        names = segment.names
        self._bounds = np.append(segment.column("roots"), segment.row_count)
        self._heap = segment.column("heap")
        self._labels = np.array([_hash(_DIGITS.sub("9", it.local)) for it in names], np.uint64)
        self._is_unread = np.array([it.local in _UNREAD for it in names])
        self._is_heading = np.array([it.local in ("title", "h1") for it in names])
        self._is_title = np.array([it.local == "title" for it in names])
        self._is_body = np.array([it.local == "body" for it in names])
        self._tests = list(map(_name_test, names))
        starts, values = segment.column("value_starts"), segment.values
        self._value_hashes = np.zeros(len(values), np.uint64)
        self._value_marks = np.full(len(values), -1, np.int64)
        self._attributes = {"class": -1, "id": -1}
        for code, name in enumerate(names):
            if name.kind == Kind.ATTRIBUTE and not name.uri and name.lexical in self._attributes:
                self._attributes[name.local] = code
                first, stop = starts[code : code + 2].tolist()
                self._read_values(name.local, first, values[first:stop].to_pylist())
        self._pairs = self._pair_marks()

    def _read_values(self, attribute: str, first: int, values: list[str]) -> None:
        for code, value in enumerate(values, first):
            if attribute == "class":
                kept = next(filter(None, map(template_class, value.split())), None)
            else:
                kept = value if len(value) < _LONGEST_MARK and looks_stable(value) else None
            if kept:
                self._value_hashes[code] = _hash(_DIGITS.sub("9", kept))
                if len(value) <= _LONGEST_MARK:
                    self._value_marks[code] = self._code(f"//*[@{attribute} = {literal(value)}]")

    def _pair_marks(self) -> tuple[Ints, Ints]:
        """Each pair of a parent's and a child's name code, ascending, and its mark."""
        segment, count = self.segment, len(self._tests)
        rows = np.flatnonzero((segment.name_kinds == Kind.ELEMENT)[segment.column("name")])
        pairs = segment.name_codes(segment.parents(rows)).astype(np.int64) * count
        pairs = sorted_distinct(pairs + segment.name_codes(rows))
        marks = []
        for parent, child in (divmod(pair, count) for pair in pairs.tolist()):
            is_root = segment.names[parent].kind == Kind.DOCUMENT
            above = "/" if is_root else self._tests[parent] and f"//{self._tests[parent]}/"
            is_spelled = above and self._tests[child]
            marks.append(self._code(above + self._tests[child]) if is_spelled else -1)
        return pairs, np.array(marks, np.int64)

    def _code(self, mark: str) -> int:
        return self._codes.setdefault(mark, len(self._codes))

    def runs_of(self, slots: Ints) -> list[Ints]:
        """The slots between those of a run are read too, and dropped."""
        spans = np.diff(self._bounds[slots + 1], prepend=self._bounds[slots[0]])
        return np.split(slots, cuts_by_weight(spans, _ROWS_AT_A_TIME))

    def pages(self, slots: Ints) -> list[ScannedPage]:
        segment, bounds = self.segment, self._bounds[slots[0] : slots[-1] + 2]
        first, stop = int(bounds[0]), int(bounds[-1])
        bounds = bounds - first
        names = segment.column("name")[first:stop].astype(np.intp)
        content = segment.column("content")[first:stop]
        parents = segment.parents(np.arange(first, stop)) - first
        owners = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        elements = np.flatnonzero(segment.name_kinds.take(names) == Kind.ELEMENT)
        classes, ids = (np.flatnonzero(names == code) for code in self._attributes.values())
        classes, ids = (rows[self._value_hashes[content[rows]] > 0] for rows in (classes, ids))

        labels = self._labels.take(names)
        labels[parents[classes]] = self._value_hashes[content[classes]]
        early = ids[np.arange(len(ids)) - ids.searchsorted(bounds)[owners[ids]] < Grouping.MOST_IDS]
        pairs = mixed(labels[parents[elements]], labels[elements])
        features = _by_page(
            owners[np.concatenate([elements, early])],
            short(np.concatenate([pairs, self._value_hashes[content[early]]])),
            len(bounds) - 1,
        )

        known_pairs, pair_marks = self._pairs
        named = names[parents[elements]] * len(self._tests) + names[elements]
        valued = np.concatenate([classes, ids])
        codes = np.concatenate(
            [pair_marks[known_pairs.searchsorted(named)], self._value_marks[content[valued]]]
        )
        holders = owners[np.concatenate([elements, valued])]
        marks = _by_page(holders[codes >= 0], codes[codes >= 0], len(bounds) - 1)

        rows = np.flatnonzero(names == TEXT_CODE)
        rows = rows[~self._is_unread.take(names[parents[rows]])]
        rows, starts, lengths, hashes = self._with_words(rows, first)
        around = parents[rows]
        above = _classed_above(around, parents, parents[classes])
        places = short(mixed(labels[above], labels[around]))
        places[self._is_title[names[around]]] = TITLE
        headings = hashes * self._is_heading[names[around]]
        cuts, roots = (
            rows.searchsorted(bounds).tolist(),
            elements[elements.searchsorted(bounds[:-1])],
        )
        bodies = elements[self._is_body.take(names[elements])]
        body_labels = dict(zip(owners[bodies].tolist(), labels[bodies].tolist(), strict=True))
        texts = Texts(hashes, places, starts, lengths)
        return [
            ScannedPage(
                int(self._versions[slot]),
                segment.names[names[roots[place]]].local,
                int(headings[(own := slice(cuts[place], cuts[place + 1]))].sum()),
                body_labels.get(place, 0),
                features[place],
                marks[place],
                Texts(*(column[own] for column in texts)),
            )
            for slot, place in zip(slots.tolist(), (slots - slots[0]).tolist(), strict=True)
        ]

    def _with_words(self, rows: Ints, first: int) -> tuple[Ints, Ints, Ints, Ints]:
        """The text rows that are not blank, with their starts, lengths and hashes."""
        content, heap = self.segment.column("content"), self._heap
        starts = content[rows + first]
        # The next row that is no attribute or remark says where the text ends.
        following = rows + first + 1
        while len(late := np.flatnonzero(self._is_remark(following))):
            following[late] += 1
        lengths = content[following] - starts
        low, high = (int(starts[0]), int(starts[-1] + lengths[-1])) if len(rows) else (0, 0)
        pieces, steps, firsts = pieces_of(heap[low:high], starts - low, lengths)
        hashes, seen = slice_hashes(pieces, steps, firsts), np.bitwise_or.reduceat(pieces, firsts)
        # White space and most punctuation have no other bits than these.
        kept = np.flatnonzero(seen & ~np.uint64(0x2F2F2F2F2F2F2F2F))
        return rows[kept], starts[kept], lengths[kept], short(hashes[kept])

    def _is_remark(self, rows: Ints) -> Any:
        return self.segment.name_codes(rows) >= self.segment.first_remark_code


def _classed_above(rows: Ints, parents: Ints, classed: Ints) -> Ints:
    """For each element, the nearest ancestor among the classed, or else its parent."""
    nearest = parents.copy()
    nearest[classed] = classed
    found = nearest[parents[rows]]
    while len(moving := np.flatnonzero(nearest[found] != found)):
        found[moving] = nearest[nearest[found[moving]]]
        if len(moving) > len(nearest) // 8:  # Halving the ways bounds the work on deep pages.
            nearest = nearest[nearest]
    return np.where(parents[found] == found, parents[rows], found)


def _by_page(owners: Ints, values: Ints, count: int) -> list[Ints]:
    """Each page's distinct 32-bit values, ascending."""
    keys = np.sort(owners.astype(np.int64) << 32 | values)
    keys = keys[run_starts(keys)]
    cuts = keys.searchsorted(np.arange(count + 1) << 32).tolist()
    distinct = keys.astype(np.uint32)
    return [distinct[start:stop] for start, stop in pairwise(cuts)]

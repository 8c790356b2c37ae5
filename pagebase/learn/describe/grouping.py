"""Groups pages by their template. Addresses play no part.

Pages with much the same markup are a *family*, which is often a whole site, since its frame
outweighs the rest. What most of a family's pages say is the template's text. A family is then split
into kinds by where its pages keep their own texts: a list has them in its cards, and a product's
page in its details.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pagebase.arrays import Ints, Mask, sorted_distinct
from pagebase.learn.describe.scanning import TITLE, ScannedPage
from pagebase.learn.describe.weights import Duplicate, Grouping

_DIMENSIONS = 2048
_FEED_ROOTS = ("rss", "feed", "RDF")


class Family(NamedTuple):
    format: str
    kinds: list[list[ScannedPage]]
    own_texts: dict[ScannedPage, Mask]
    """Which texts of each page are surely not the template's."""


def families(pages: Sequence[ScannedPage], formats: Mapping[int, str]) -> Iterator[Family]:
    """`formats` says what each version was loaded as."""
    apart = defaultdict(list)
    for page in pages:
        format = formats[page.version]
        is_feed = format == "xml" and page.root in _FEED_ROOTS
        apart["feed" if is_feed else format, page.root].append(page)
    for (format, root), alike in apart.items():
        if format in ("feed", "pdf"):
            groups = [list(range(len(alike)))]
        else:
            least = Grouping.SAME_FAMILY if root == "html" else Grouping.SAME_DATA
            groups = _clusters([page.features for page in alike], least)
        for members in ([alike[place] for place in group] for group in groups):
            if root == "html" and format != "pdf":
                yield _split(format, members)
            else:
                whole = {page: np.ones(len(page.texts.hashes), np.bool_) for page in members}
                yield Family(format, [members], whole)


def _split(format: str, pages: list[ScannedPage]) -> Family:
    different = list({page.heading: page for page in pages}.values())
    is_sure = len(different) >= Grouping.MIN_HEADINGS
    template = _common_texts(different if is_sure else pages)
    own = {page: ~_among(page.texts.hashes, template) for page in pages}
    places = _content_places(pages, own)
    kinds = _joined(_clusters(places, Grouping.SAME_PLACES), places)
    if not is_sure:
        own = {page: own[page] | (page.texts.lengths > Duplicate.LONGEST_LABEL) for page in pages}
    members = ([pages[place] for place in sorted(kind)] for kind in kinds)
    return Family(format, [part for kind in members for part in _by_body(kind)], own)


def _by_body(pages: list[ScannedPage]) -> list[list[ScannedPage]]:
    """Sets apart the pages that have both a class of body and other markup to themselves."""
    by_label = defaultdict(list)
    for page in pages:
        by_label[page.body].append(page)
    groups = sorted(by_label.values(), key=len, reverse=True)[: Grouping.MOST_TRIED]
    groups = [group for group in groups if len(group) >= Grouping.MIN_NAMED_PAGES]
    if len(groups) < 2:
        return [pages]
    usual, *others = (_Profile.of(range(len(it)), [page.marks for page in it]) for it in groups)
    known = usual.places[usual.shares >= Grouping.KNOWN]
    apart = {
        group[0].body: group
        for group, (marks, shares) in zip(groups[1:], others, strict=True)
        if (~_among(marks[shares >= Grouping.TYPICAL], known)).sum() >= Grouping.MIN_OWN_MARKS
    }
    return [[page for page in pages if page.body not in apart], *apart.values()]


def _content_places(pages: Sequence[ScannedPage], own: Mapping[ScannedPage, Mask]) -> list[Ints]:
    """For each page, those of its places that often hold own text, ascending."""
    every = [sorted_distinct(page.texts.places) for page in pages]
    filled = [sorted_distinct(page.texts.places[own[page]]) for page in pages]
    known, holders = np.unique(np.concatenate(every), return_counts=True)
    places, fillers = np.unique(np.concatenate(filled), return_counts=True)
    is_often = fillers >= Grouping.MIN_OWN * holders[known.searchsorted(places)]
    content = places[is_often & (places != TITLE)]
    return [each[_among(each, content)] for each in every]


def _common_texts(pages: Sequence[ScannedPage]) -> Ints:
    """Those on most of the pages, and on two at least."""
    hashes = np.concatenate([sorted_distinct(page.texts.hashes) for page in pages])
    distinct, counts = np.unique(hashes, return_counts=True)
    common: Ints = distinct[counts > max(1, len(pages) / 2)]
    return common


def _among(values: Ints, ascending: Ints) -> Mask:
    if not len(ascending):
        return np.zeros(len(values), np.bool_)
    found: Mask = ascending.take(ascending.searchsorted(values), mode="clip") == values
    return found


class _Means:
    """Clusters of vectors. A vector joins the cluster whose mean is nearest, if it is near."""

    def __init__(self, least: float) -> None:
        self._least = least
        self.sums = np.zeros((_DIMENSIONS, 4), np.float32)
        self._squares = np.zeros(4)
        self.members: list[list[int]] = []

    def add(self, indices: Ints, values: Any, members: list[int]) -> None:
        count, square = len(self.members), float(values @ values)
        products = values @ self.sums[indices, :count]
        cosines = products / np.sqrt(self._squares[:count] * square + 1e-12)
        if count and cosines[best := int(cosines.argmax())] >= self._least:
            self._squares[best] += 2 * products[best]
            self.members[best] += members
        else:
            best = count
            self.members.append(list(members))
            if count == len(self._squares):
                self.sums = np.pad(self.sums, ((0, 0), (0, count)))
                self._squares = np.pad(self._squares, (0, count))
        self._squares[best] += square
        np.add.at(self.sums[:, best], indices, values)


def _clusters(sets: Sequence[Ints], least: float) -> list[list[int]]:
    """The places of the sets, by cluster. Each hash adds 1 or -1 to one dimension of a vector."""
    same = defaultdict(list)
    for place, hashes in enumerate(sets):
        same[hashes.tobytes()].append(place)
    if len(same) == 1:
        return list(same.values())
    first = _Means(least)
    for members in sorted(same.values(), key=len, reverse=True):
        hashes = sets[members[0]]
        weight = len(members) / max(1, len(hashes)) ** 0.5
        values = np.where(hashes & _DIMENSIONS, np.float32(weight), np.float32(-weight))
        first.add(hashes % _DIMENSIONS, values, members)
    # Clusters that began with unusual pages have come together since.
    second = _Means(least)
    for place, members in sorted(enumerate(first.members), key=lambda each: -len(each[1])):
        indices = np.flatnonzero(first.sums[:, place])
        second.add(indices, first.sums[indices, place], members)
    return second.members


class _Profile(NamedTuple):
    """A group's places, ascending, and the share of its pages that have each."""

    places: Ints
    shares: Any

    @classmethod
    def of(cls, group: Sequence[int], places: Sequence[Ints]) -> "_Profile":
        distinct, counts = np.unique(
            np.concatenate([places[it] for it in group]), return_counts=True
        )
        return cls(distinct, counts / len(group))

    def fit(self, other: "_Profile") -> float:
        """Above 0 if they are one kind."""
        is_rich = min(self.shares.sum(), other.shares.sum()) >= Grouping.MANY_PLACES
        least = Grouping.MIN_KNOWN_OF_MANY if is_rich else Grouping.MIN_KNOWN_PLACES
        return min(self._known_to(other), other._known_to(self)) - least

    def _known_to(self, other: "_Profile") -> float:
        """The share of its places that the other has too. Usual places count the most."""
        weights = self.shares**2
        is_known = _among(self.places, other.places[other.shares >= Grouping.KNOWN])
        return float(weights[is_known].sum() / weights.sum())


def _joined(groups: list[list[int]], places: Sequence[Ints]) -> list[list[int]]:
    """Joins the groups that differ only in optional parts, such as reviews or a table."""
    if len(groups) == 1:
        return groups
    kinds: list[list[int]] = []
    profiles: list[_Profile] = []
    blank: list[int] = []
    for group in sorted(groups, key=len, reverse=True):
        if not len((own := _Profile.of(group, places)).places):
            blank += group
            continue
        fits = [own.fit(each) for each in profiles[: Grouping.MOST_TRIED]]
        if fits and max(fits) > 0:
            kind = kinds[best := fits.index(max(fits))]
            kind += group
            if len(group) >= Grouping.KNOWN * len(kind):
                profiles[best] = _Profile.of(kind, places)
        else:
            kinds.append(group)
            profiles.append(own)
    return [kinds[0] + blank, *kinds[1:]] if kinds else [blank]

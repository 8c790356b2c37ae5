"""Orders a page's groups by how much each looks like its main list."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import fmean

from pagebase.learn.page import navigation
from pagebase.learn.page.outline import (
    parents_of,
    similarity,
)
from pagebase.learn.page.reading import CELLS, HEADINGS, TEXT
from pagebase.learn.page.tree import SLIDE, Node
from pagebase.learn.records import tables
from pagebase.learn.records.groups import Group, find_groups, is_menu
from pagebase.learn.records.weights import Nesting, Rank, RecordSize, Richness
from pagebase.learn.records.words import CURRENCY

_SAMPLE = 60
_MOST_REGIONS = 12
# A word such as "TOP" is a currency only beside a number.
_MONEY = re.compile(rf"(?<![^\W\d]){CURRENCY} ?\d|\d ?{CURRENCY}(?![^\W\d])|^{CURRENCY}$(?<!\w)")
_FRAME_TAGS = navigation.TAGS | {"header", "menu", "dialog"}
_FRAME_ROLES = navigation.ROLES | {"tablist"}
# A page's frame has lists that are not its content, and these words mark them too.
_SIDE_LISTS = (
    *("pagina", "facet", "filter", "refine", "announcement", "promo-?bar", "marquee", "carousel"),
    *("testimonial", "references", "reflist", "footnote"),
)
_FRAME_WORDS = re.compile(
    f"(?!navy|menu-?item)(?:{'|'.join((*navigation.ALL_WORDS, *_SIDE_LISTS))})", re.IGNORECASE
)


def rank(document: Node, other_pages: Sequence[Node]) -> list[Group]:
    """Blocks that do not overlap, best first, and then the titled parts of the best."""
    scorer = _Scorer(document, other_pages)
    groups = list(find_groups(document))
    scores = {group: scorer.score(group) for group in groups if _is_repeated(group)}
    chosen: list[Group] = []
    covered = bytearray(document.end)
    for group in sorted(scores, key=lambda group: -scores[group]):
        if len(chosen) == _MOST_REGIONS or not scores[group]:
            break
        if chosen and len(group.members) == 2 and _values(group.members[0]) < 2:
            continue
        if not any(covered.find(1, it.order, it.end) >= 0 for it in group.members):
            chosen.append(group)
            for member in group.members:
                covered[member.order : member.end] = b"\1" * (member.end - member.order)
    return [*chosen, *(_titled_parts(chosen[0]) if chosen else [])]


def _is_repeated(group: Group) -> bool:
    """A node that each record has once is a field."""
    count = len(group.members)
    if count == 1:
        return group.members[0].name == "tr" and bool(tables.header_of(group.members[0]))
    return count >= Rank.MIN_PER_PARENT * len(parents_of(group.members))


def _titled_parts(group: Group) -> list[Group]:
    parts: dict[Node, list[Node]] = {}
    for member in group.members:
        parts.setdefault(member.parent, []).append(member)
    if not 1 < len(parts) <= _MOST_REGIONS:
        return []
    return [Group(part) for part in parts.values() if len(part) > 1 and _has_title(part[0])]


def _has_title(first: Node) -> bool:
    line = [first, *first.ancestors()][:3]
    return any((before := node.sibling(-1)) and before.name in HEADINGS for node in line)


class _Scorer:
    def __init__(self, document: Node, other_pages: Sequence[Node]) -> None:
        self._chars = document.chars
        self._places: dict[Node, float] = {document: 1.0}
        self._main = next((it for it in document.tree.nodes if _is_main(it)), document)
        titles = (it for it in self._main.walk(only_shown=True) if it.name == "h1" and it.preview)
        self._title = next(titles, document)
        self._other_pages = len(other_pages)
        self._pages_with = Counter(
            text for page in other_pages for text in {node.preview for node in page.tree.nodes}
        )

    def score(self, group: Group) -> float:
        members = group.members
        sample = members[:: math.ceil(len(members) / _SAMPLE)]
        is_above_title = members[-1].end <= self._title.order
        features = (
            (len(members) <= 2, Rank.ONE_OR_TWO_RECORDS),
            (len(members) == 3, Rank.THREE_RECORDS),
            (not self._main.holds(members[0]), Rank.OUTSIDE_MAIN),
            (is_above_title and all(map(_is_links, sample)), Rank.LINKS_ABOVE_TITLE),
            (tables.header_of(members[0]), Rank.UNDER_HEADER),
            (group.is_hidden, Rank.HIDDEN),
            (_is_part_of_records(group), Rank.PART_OF_RECORDS),
            (_is_inside_a_few_records(group), Rank.INSIDE_A_FEW_RECORDS),
            (_only_holds_records(group), Rank.HOLDS_RECORDS),
        )
        return (
            fmean(map(_size, sample))
            * len(members)
            * _richness(sample)
            * math.pow(_regularity(members), Rank.REGULARITY_POWER)
            * _variety(sample)
            * self._novelty(sample)
            * fmean(self._place(member) for member in sample)
            * (1 + math.pow(fmean(map(_has_price, sample[:12])), Rank.PRICES_POWER))
            * _start(group)
            * math.prod(factor for applies, factor in features if applies)
        )

    def _novelty(self, sample: Sequence[Node]) -> float:
        """A block that is the same on every page is navigation."""
        if not self._other_pages:
            return 1
        texts = [(it if it.is_element else it.children[-1]).preview for it in sample]
        share = fmean(self._pages_with[text] for text in texts) / self._other_pages
        return 1 - Rank.ON_EVERY_PAGE * share

    def _place(self, node: Node) -> float:
        line = []
        while node not in self._places:
            line.append(node)
            node = node.parent
        factor = self._places[node]
        for node in reversed(line):
            factor = self._places[node] = min(factor, self._own_place(node))
        return factor

    def _own_place(self, node: Node) -> float:
        if setting := node.tree.settings.get(node.source):
            return Rank.IN_CAROUSEL if setting == SLIDE else Rank.IN_FRAME_BLOCK
        if node.name in _FRAME_TAGS or node.get("role") in _FRAME_ROLES:
            return Rank.IN_FRAME_ELEMENT
        # A wrapper of most of the page may say "with-sidebar".
        is_small = node.chars < Rank.MAX_FRAME_SHARE * self._chars
        names = " ".join((*node.template_classes, node.get("id") or ""))
        return Rank.IN_FRAME_CLASS if is_small and _FRAME_WORDS.search(names) else 1


def _is_main(node: Node) -> bool:
    return node.name == "main" or node.get("role") == "main"


def _has_price(record: Node) -> bool:
    texts = islice((it for it in record.walk(only_shown=True) if it.name == TEXT), 100)
    return any(it.chars < Rank.MAX_PRICE_CHARS and _MONEY.search(it.preview) for it in texts)


def _variety(sample: Sequence[Node]) -> float:
    """The share that differ. A record of XML may have attributes and no text."""
    return len({it.preview or (it.order if it.pieces else 0) for it in sample}) / len(sample)


def _is_links(node: Node) -> bool:
    """Above the page's title, these are its navigation."""
    return is_menu(node) or (node.links >= node.pieces and not node.images)


def _size(record: Node) -> float:
    """Grows ever more slowly, so that a few parts of the layout do not outweigh many records."""
    text = RecordSize.TEXT * math.log1p(
        min(record.chars, RecordSize.MAX_CHARS) / RecordSize.TEXT_UNIT
    )
    extras = RecordSize.LINK * bool(record.links) + RecordSize.IMAGE * bool(record.images)
    return RecordSize.BASE + text + extras


def _values(record: Node) -> int:
    return record.pieces + bool(record.images)


def _richness(sample: Sequence[Node]) -> float:
    """Menus and paragraphs have one value each, and records several."""
    is_terse = fmean(record.chars for record in sample) < Richness.MAX_SHORT_CHARS
    one_value = Richness.ONE_SHORT_VALUE if is_terse else Richness.ONE_VALUE
    factors = {0: Richness.NO_VALUE, 1: one_value, 2: Richness.TWO_VALUES}
    unlinked = fmean(not record.links for record in sample)
    menus = fmean(map(is_menu, sample))
    values = fmean(factors.get(_values(record), 1) for record in sample)
    return values * (1 - (1 - Richness.UNLINKED) * unlinked) * (1 - Richness.MENU * menus)


def _regularity(members: Sequence[Node], stride: int = 1) -> float:
    pairs = list(pairwise(members[: _SAMPLE * stride : stride]))
    return fmean(similarity(one.shape, other.shape) for one, other in pairs) if pairs else 1


def _start(group: Group) -> float:
    if not group.is_runs:
        return Rank.ALSO_STARTS_RUNS if group.runs else 1
    first = group.starts[0]
    if first.name in HEADINGS or first.name == "dt":
        return Rank.RUNS_FROM_HEADING
    # A heading belongs to what follows it.
    last = group.members[0].children[-1]
    return Rank.RUNS_TO_HEADING if last.name in {*HEADINGS, "dt"} else Rank.OTHER_RUNS


def _enclosing(group: Group) -> Group | None:
    """The outermost group of the repeated nodes that each hold some of the members."""
    outer = group.within
    if outer is None or len(outer.members) == 1:
        return None
    for _ in range(8):
        if outer.within is None or len(outer.within.members) < len(outer.members):
            break
        outer = outer.within
    return outer


def _is_part_of_records(group: Group) -> bool:
    """Whether the members are the cells, lines or labelled values of larger records."""
    parents = len(parents_of(group.members))
    members, first = group.members, group.members[0]
    sample = members[:_SAMPLE]
    openings = {next((it.preview for it in each.walk() if it.is_words), "") for each in sample}
    is_labelled = len(openings) <= Nesting.MAX_DISTINCT_LABELS * len(sample)
    is_labelled &= fmean(map(_values, sample)) < Nesting.MAX_LABELLED_VALUES
    outer = _enclosing(group)
    if parents == 1 or outer is None:
        return (
            is_labelled and len(openings) > 1 and all(it.endswith((":", "：")) for it in openings)
        )
    if first.name in CELLS and tables.header_of(first.parent):
        return True
    if _chars(members) < Nesting.MAX_PART_TEXT * _chars(outer.members):
        return True
    by_column = _regularity(members, len(members) // parents)
    return is_labelled or by_column > _regularity(members) + Nesting.MIN_COLUMN_GAIN


def _is_inside_a_few_records(group: Group) -> bool:
    """Such as a long table in one post of many."""
    outer = group.within
    for _ in range(10):
        if outer is None:
            break
        if (
            len(outer.members) >= Nesting.MIN_OUTER_RECORDS
            and _regularity(outer.members) > Nesting.MIN_OUTER_REGULARITY
        ):
            return len(parents_of(group.members)) <= Nesting.MAX_OUTER_HOLDERS * len(outer.members)
        outer = outer.within
    return False


def _only_holds_records(group: Group) -> bool:
    """Whether the members are the rows of a grid, or the sections of a list."""
    chars = _chars(group.members)
    pending = list(group.within.inner if group.is_runs and group.within else group.inner)
    for inner in pending:
        if inner is group or _chars(inner.members) < Nesting.MIN_INNER_TEXT * chars:
            continue
        if (
            len(inner.members) >= Nesting.MIN_INNER_PER_OUTER * len(group.members)
            and fmean(map(_values, inner.members[:_SAMPLE])) >= Nesting.MIN_INNER_VALUES
            and _regularity(inner.members) >= Nesting.MIN_INNER_REGULARITY
            and not _is_part_of_records(inner)
        ):
            return True
        if len(pending) < 200:
            pending += inner.inner
    return False


def _chars(nodes: Sequence[Node]) -> int:
    return sum(node.chars for node in nodes)

"""Orders a page's groups by how much each looks like its main list."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import fmean

from pagebase.learn.page.reading import CELLS, HEADINGS, TEXT
from pagebase.learn.records import tables
from pagebase.learn.records.groups import Group, find_groups
from pagebase.learn.records.outline import Node, likeness, parents_of
from pagebase.learn.records.words import CURRENCY

_SAMPLE = 60
_MOST_REGIONS = 12
# A word such as "TOP" is a currency only beside a number.
_MONEY = re.compile(rf"(?<![^\W\d]){CURRENCY} ?\d|\d ?{CURRENCY}(?![^\W\d])|^{CURRENCY}$(?<!\w)")
_FRAME_TAGS = frozenset(("nav", "header", "footer", "aside", "menu", "dialog"))
_FRAME_ROLES = frozenset(
    ("navigation", "banner", "contentinfo", "complementary", "menu", "menubar", "dialog", "tablist")
)
# The words that pages use for their frame, as against their content.
_FRAME_WORDS = re.compile(
    r"nav(?!y)|menu(?!-?item)|footer|sidebar|breadcrumb|pagina|pager|dropdown|facet|filter|refine"
    r"|related|recommend|popular|trending|sponsor|modal|cookie|announcement|promo-?bar|marquee"
    r"|carousel|testimonial|references|reflist|footnote",
    re.IGNORECASE,
)


def rank(document: Node, other_pages: Sequence[Node]) -> list[Group]:
    """Blocks that do not overlap, best first, and then the titled parts of the best."""
    judge = _Judge(document, other_pages)
    groups = list(find_groups(document))
    scores = {group: judge.score(group) for group in groups if _is_repeated(group)}
    chosen: list[Group] = []
    covered = bytearray(document.end + 1)
    for group in sorted(scores, key=lambda group: -scores[group]):
        if len(chosen) == _MOST_REGIONS or not scores[group]:
            break
        if chosen and len(group.members) == 2 and _values(group.members[0]) < 2:
            continue
        if not any(covered.find(1, it.order, it.end + 1) >= 0 for it in group.members):
            chosen.append(group)
            for member in group.members:
                covered[member.order : member.end + 1] = b"\1" * (member.end + 1 - member.order)
    return [*chosen, *(_titled_parts(chosen[0]) if chosen else [])]


def _is_repeated(group: Group) -> bool:
    """A node that each record has once is a field."""
    count = len(group.members)
    if count == 1:
        return group.members[0].tag == "tr" and bool(tables.header_of(group.members[0]))
    return count >= 1.3 * len(parents_of(group.members))


def _titled_parts(group: Group) -> list[Group]:
    parts: dict[Node | None, list[Node]] = {}
    for member in group.members:
        parts.setdefault(member.parent, []).append(member)
    if not 1 < len(parts) <= _MOST_REGIONS:
        return []
    return [Group(part) for part in parts.values() if len(part) > 1 and _has_title(part[0])]


def _has_title(first: Node) -> bool:
    line = [first, *first.ancestors()][:3]
    return any((before := node.sibling(-1)) and before.tag in HEADINGS for node in line)


class _Judge:
    def __init__(self, document: Node, other_pages: Sequence[Node]) -> None:
        self._chars = document.chars
        self._places: dict[Node, float] = {document: 1.0}
        self._main = next((it for it in document.walk() if _is_main(it)), document)
        titles = (it for it in self._main.walk(only_shown=True) if it.tag == "h1" and it.text)
        self._title = next(titles, document)
        self._other_pages = len(other_pages)
        self._pages_with = Counter(
            text for page in other_pages for text in {node.text for node in page.walk()}
        )

    def score(self, group: Group) -> float:
        members = group.members
        sample = members[:: math.ceil(len(members) / _SAMPLE)]
        return math.prod(
            (
                fmean(map(_weight, sample)) * len(members),
                {1: 0.5, 2: 0.5, 3: 0.8}.get(len(members), 1),
                _richness(sample),
                _regularity(members) ** 1.5,
                _variety(sample),
                self._novelty(sample),
                fmean(self._place(member) for member in sample),
                1 if self._main.order <= members[0].order <= self._main.end else 0.5,
                0.1 if members[-1].end < self._title.order and all(map(_is_links, sample)) else 1,
                1 + fmean(map(_has_price, sample[:12])) ** 2,
                1.5 if tables.header_of(members[0]) else 1,
                0.1 if group.is_hidden else 1,
                0.25 if _is_part_of_records(group) else 1,
                0.2 if _is_inside_a_few_records(group) else 1,
                0.25 if _only_holds_records(group) else 1,
                _start(group),
            )
        )

    def _novelty(self, sample: Sequence[Node]) -> float:
        """A block that is the same on every page is navigation."""
        if not self._other_pages:
            return 1
        texts = [(it.children[-1] if it.element is None else it).text for it in sample]
        share = fmean(self._pages_with[text] for text in texts) / self._other_pages
        return 1 - 0.97 * share

    def _place(self, node: Node) -> float:
        line = []
        while node not in self._places and node.parent:
            line.append(node)
            node = node.parent
        factor = self._places[node]
        for node in reversed(line):
            factor = self._places[node] = min(factor, self._own_place(node))
        return factor

    def _own_place(self, node: Node) -> float:
        if node.tag in _FRAME_TAGS or node.get("role") in _FRAME_ROLES:
            return 0.1
        # A wrapper of most of the page may say "with-sidebar".
        is_small = node.chars < 0.6 * self._chars
        names = " ".join((*node.classes, node.get("id") or ""))
        return 0.3 if is_small and _FRAME_WORDS.search(names) else 1


def _is_main(node: Node) -> bool:
    return node.tag == "main" or node.get("role") == "main"


def _has_price(record: Node) -> bool:
    texts = islice((it for it in record.walk(only_shown=True) if it.tag == TEXT), 100)
    return any(it.chars < 30 and _MONEY.search(it.text) for it in texts)


def _variety(sample: Sequence[Node]) -> float:
    """The share that differ. A record of XML may have attributes and no text."""
    return len({it.text or (it.order if it.pieces else 0) for it in sample}) / len(sample)


def _is_links(node: Node) -> bool:
    """Above the page's title, these are its navigation."""
    return node.is_menu or (node.links >= node.pieces and not node.images)


def _weight(record: Node) -> float:
    """Grows ever more slowly, so that a few parts of the layout do not outweigh many records."""
    text = 300 * math.log1p(min(record.chars, 1500) / 150)
    return 20 + text + 20 * bool(record.links) + 30 * bool(record.images)


def _values(record: Node) -> int:
    return record.pieces + bool(record.images)


def _richness(sample: Sequence[Node]) -> float:
    """Menus and paragraphs have one value each, and records several."""
    is_terse = fmean(record.chars for record in sample) < 25
    factors = {0: 0.01, 1: 0.04 if is_terse else 0.12, 2: 0.7}
    is_linked = fmean(bool(record.links) for record in sample)
    is_menu = fmean(record.is_menu for record in sample)
    values = fmean(factors.get(_values(record), 1) for record in sample)
    return values * (0.7 + 0.3 * is_linked) * (1 - 0.9 * is_menu)


def _regularity(members: Sequence[Node], stride: int = 1) -> float:
    pairs = list(pairwise(members[: _SAMPLE * stride : stride]))
    return fmean(likeness(one.shape, other.shape) for one, other in pairs) if pairs else 1


def _start(group: Group) -> float:
    if not group.is_runs:
        return 0.8 if group.runs else 1
    first = group.starts[0]
    if first.tag in HEADINGS or first.tag == "dt":
        return 1.1
    # A heading belongs to what follows it.
    return 0.5 if group.members[0].children[-1].tag in {*HEADINGS, "dt"} else 0.9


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
    openings = {next((it.text for it in each.walk() if it.is_words), "") for each in sample}
    is_labelled = len(openings) <= 0.55 * len(sample) and fmean(map(_values, sample)) < 2.5
    outer = _enclosing(group)
    if parents == 1 or outer is None:
        return (
            is_labelled and len(openings) > 1 and all(it.endswith((":", "：")) for it in openings)
        )
    if first.tag in CELLS and first.parent and tables.header_of(first.parent):
        return True
    if _chars(members) < 0.5 * _chars(outer.members):
        return True
    return is_labelled or _regularity(members, len(members) // parents) > _regularity(members) + 0.1


def _is_inside_a_few_records(group: Group) -> bool:
    """Such as a long table in one post of many."""
    outer = group.within
    for _ in range(10):
        if outer is None:
            break
        if len(outer.members) >= 8 and _regularity(outer.members) > 0.8:
            return 4 * len(parents_of(group.members)) <= len(outer.members)
        outer = outer.within
    return False


def _only_holds_records(group: Group) -> bool:
    """Whether the members are the rows of a grid, or the sections of a list."""
    chars = _chars(group.members)
    pending = list(group.within.inner if group.is_runs and group.within else group.inner)
    for inner in pending:
        if inner is group or _chars(inner.members) < 0.65 * chars:
            continue
        if (
            len(inner.members) >= 1.5 * len(group.members)
            and fmean(map(_values, inner.members[:_SAMPLE])) >= 1.8
            and _regularity(inner.members) >= 0.7
            and not _is_part_of_records(inner)
        ):
            return True
        if len(pending) < 200:
            pending += inner.inner
    return False


def _chars(nodes: Sequence[Node]) -> int:
    return sum(node.chars for node in nodes)

"""The signs that a group is, or is not, the main list of its page. Their weights are in weights."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise
from statistics import fmean
from typing import NamedTuple

from pagebase.learn.page import navigation
from pagebase.learn.page.outline import RUN
from pagebase.learn.page.reading import HEADINGS, TEXT
from pagebase.learn.page.tree import SLIDE, Node
from pagebase.learn.records import nesting, tables
from pagebase.learn.records.follow import says_next
from pagebase.learn.records.groups import Group, is_menu
from pagebase.learn.records.labels import labelled_parts
from pagebase.learn.records.lines import separator_of
from pagebase.learn.records.nesting import count_values
from pagebase.learn.records.weights import Rank, RecordSize
from pagebase.learn.records.words import CURRENCY, DATE

_SAMPLE = 60
_READ_RECORDS = 6
_READ_NODES = 150
_LEAST = 0.01  # Of a share whose logarithm is taken.
# A word such as "TOP" is a currency only beside a number.
_MONEY = re.compile(rf"(?<![^\W\d]){CURRENCY} ?\d|\d ?{CURRENCY}(?![^\W\d])|^{CURRENCY}$(?<!\w)")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d_]{3,}")
_RUNS_ON = re.compile(r"(?:[a-z]+,? ){3}")
_FRAME_TAGS = navigation.TAGS | {"header", "menu", "dialog"}
_FRAME_ROLES = navigation.ROLES | {"tablist"}
# A page's frame has lists that are not its content, and these words mark them too.
_SIDE_LISTS = (
    *("pagina", "facet", "filter", "refine", "announcement", "promo-?bar", "marquee"),
    *("testimonial", "references", "reflist", "footnote"),
)
_FRAME_WORDS = re.compile(
    f"(?!navy|menu-?item)(?:{'|'.join((*navigation.ALL_WORDS, *_SIDE_LISTS))})", re.IGNORECASE
)
_NAVIGATION_WORDS = re.compile(
    r"nav(?![ay])|menu(?!-?item)|(?<!o)mega|breadcrumb|footer|pagina|pager|dropdown|facet"
    r"|filter(?!able|ed)|refine|modal|cookie|login",
    re.IGNORECASE,
)
_CAROUSEL_WORDS = re.compile(r"carousel|swiper|slick|slider|slideshow|splide|flickity|owl-", re.I)
_RECORD_WORDS = re.compile(r"result|product|listing|post|thread|topic|answer|hit|job|event", re.I)


class _Contents(NamedTuple):
    """What a record has."""

    has_price: bool
    has_date: bool
    repeats_a_link: bool
    link: str | None


class Evidence:
    def __init__(self, document: Node, other_pages: Sequence[Node]) -> None:
        tree = document.tree
        self._document = document
        self._settings: dict[Node, frozenset[str]] = {document: frozenset()}
        self._main = next((it for it in tree.nodes if _is_main(it)), document)
        titles = (it for it in self._main.below("h1") if it.preview and it.hider < 0)
        self._title = next(titles, document)
        self._topic = _topic(document)
        self._pagers = [it.order for it in tree.named("a") if _turns_the_page(it)]
        self._text_orders = [it.order for it in tree.shown]
        self._chars_before = [0, *accumulate(it.chars for it in tree.shown)]
        self._other_pages = len(other_pages)
        self._pages_with = Counter(
            text for page in other_pages for text in {node.preview for node in page.tree.nodes}
        )

    def of(self, group: Group) -> dict[str, float]:
        """Each sign is a truth, a share of the records, or the logarithm of an amount."""
        sample = _spread(group.members, _SAMPLE)
        return {
            "records": math.log(len(group.members)),
            "two_records": len(group.members) <= 2,
            "size": math.log(fmean([_size(it) for it in sample])),
            **_form(group, sample),
            **self._content(group),
            **self._place(group, sample),
            **_nesting(group),
        }

    def is_in_frame(self, node: Node) -> bool:
        return bool(self._setting(node) & {"frame_element", "frame_class", "set_apart"})

    def is_in_carousel(self, node: Node) -> bool:
        return bool(self._setting(node) & {"carousel", "slide"})

    def _content(self, group: Group) -> dict[str, float]:
        sample = _spread(group.members, _READ_RECORDS)
        count, contents = len(sample), [_contents(it) for it in sample]
        first = group.starts[0]
        names = " ".join(_names(it) for it in (first, *islice(first.ancestors(), 2)))
        texts = [it.preview.casefold() for it in sample]
        return {
            "prices": sum(it.has_price for it in contents) / count,
            "dates": sum(it.has_date for it in contents) / count,
            "repeated_links": sum(it.repeats_a_link for it in contents) / count,
            "pictures": sum(it.images > 0 for it in sample) / count,
            "distinct_links": len({it.link for it in contents} - {None}) / count,
            "topic": sum(any(word in it for word in self._topic) for it in texts) / count,
            "called_records": bool(_RECORD_WORDS.search(names)),
            "under_header": bool(tables.header_of(group.members[0])),
        }

    def _place(self, group: Group, sample: Sequence[Node]) -> dict[str, float]:
        first, last, title = group.members[0], group.members[-1], self._title
        is_above_title = last.end <= title.order
        settings = Counter(name for it in sample for name in self._setting(it))
        pagers = self._pagers[bisect_left(self._pagers, last.end) :]
        return {name: count / len(sample) for name, count in settings.items()} | {
            "outside_main": not self._main.holds(first),
            "hidden": group.is_hidden,
            "links_above_title": is_above_title and all(map(_is_links, sample)),
            "after_title": title.is_element and self._nearness(title.end, first.order),
            "before_pager": bool(pagers) and self._nearness(last.end, pagers[0]),
            "not_elsewhere": math.log(self._novelty(sample)),
        }

    def _nearness(self, start: int, stop: int) -> float:
        """1 with no text between the two places, and 0 with much, or if they are out of order."""
        before, after = (
            self._chars_before[bisect_left(self._text_orders, it)] for it in (start, stop)
        )
        return max(0, 1 - (after - before) / Rank.MAX_CHARS_TO_NEIGHBOUR) if start <= stop else 0

    def _novelty(self, sample: Sequence[Node]) -> float:
        """A block that is the same on every page is navigation."""
        if not self._other_pages:
            return 1
        texts = [(it if it.is_element else it.children[-1]).preview for it in sample]
        share = fmean(self._pages_with[text] for text in texts) / self._other_pages
        return max(1 - share, Rank.MIN_ON_OTHER_PAGES)

    def _setting(self, node: Node) -> frozenset[str]:
        """The parts of the page's frame that it lies in."""
        line = []
        while node not in self._settings:
            line.append(node)
            node = node.parent
        setting = self._settings[node]
        for node in reversed(line):
            setting = self._settings[node] = setting.union(self._own_setting(node))
        return setting

    def _own_setting(self, node: Node) -> Iterator[str]:
        if role := node.tree.settings.get(node.source):
            yield "slide" if role == SLIDE else "set_apart"
        if node.name in _FRAME_TAGS or node.get("role") in _FRAME_ROLES:
            yield "frame_element"
        # A wrapper of most of the page may say "with-sidebar".
        if node.chars < Rank.MAX_FRAME_SHARE * self._document.chars and (names := _names(node)):
            if _FRAME_WORDS.search(names):
                yield "frame_class"
            if _CAROUSEL_WORDS.search(names):
                yield "carousel"


def is_prose(group: Group) -> bool:
    """Whether the members are an author's paragraphs."""

    def is_paragraph(node: Node) -> bool:
        if node.name == RUN:
            start = node.children[0]
            if start.name in (*HEADINGS, "dt") or node.parent.name == "dl":
                return False
            if start.name == "p":
                return is_paragraph(start)
        elif node.name != "p":
            return False
        return node.chars > Rank.MIN_PROSE_CHARS and node.pieces <= 2 and not _starts_linked(node)

    if group.breaks and _are_lines_of_prose(_spread(group.members, _SAMPLE)):
        return True
    sample = _spread(group.members, _READ_RECORDS)
    return 2 * sum(map(is_paragraph, sample)) >= len(sample)


def _are_lines_of_prose(lines: Sequence[Node]) -> bool:
    """They share no form, and some are long and others short, or sentences run across them."""
    if separator_of(lines)[1] or 2 * sum(map(_starts_linked, lines)) > len(lines):
        return False
    inner = (pair for line in lines for pair in pairwise(line.children[:_SAMPLE]))
    starts = [*lines, *(it for before, it in inner if before.name == "br" and it.preview)]
    if Rank.MIN_RUN_ON <= fmean(bool(_RUNS_ON.match(it.preview)) for it in starts) < 1:
        return True
    is_long = fmean(it.chars for it in lines) > Rank.MIN_PROSE_CHARS
    return is_long and _evenness(lines) < Rank.MAX_PROSE_EVENNESS


def _evenness(records: Sequence[Node]) -> float:
    lengths, quarter = sorted(it.chars for it in records), len(records) // 4
    return (lengths[quarter] + 1) / (lengths[-1 - quarter] + 1)


def is_in_navigation(node: Node) -> bool:
    """Unlike a sidebar, these parts of a page's frame hold no list of their own."""
    most = Rank.MAX_FRAME_SHARE * node.tree.document.chars
    return any(
        it.name in _FRAME_TAGS - {"aside"}
        or it.get("role") in _FRAME_ROLES - {"complementary"}
        or (it.chars < most and _NAVIGATION_WORDS.search(_names(it)))
        for it in (node, *node.ancestors())
    )


def has_price(record: Node) -> bool:
    return _contents(record).has_price


def _starts_linked(node: Node) -> bool:
    return node.children[0].links > 0


def _form(group: Group, sample: Sequence[Node]) -> dict[str, float]:
    count = len(sample)
    single = sum(count_values(it) <= 1 for it in sample) / count
    if group.breaks and (separator_of(sample)[1] or labelled_parts(sample)):
        single = 0
    is_terse = fmean(it.chars for it in sample) < Rank.MAX_SHORT_CHARS
    # Pictures may have no text to differ in.
    distinct = {it.preview or (it.order if it.images else 0) for it in sample}
    return {
        "regularity": math.log(max(nesting.regularity(group.members), _LEAST)),
        "variety": math.log(len(distinct) / count),
        "even_length": _evenness(sample),
        "one_short_value" if is_terse else "one_value": single,
        "unlinked": sum(not it.links for it in sample) / count,
        "menus": sum(is_menu(it) or _is_menu_entry(it) for it in sample) / count,
        "only_links": sum(map(_is_links, sample)) / count,
        "mostly_links": sum(map(_has_many_links, sample)) / count,
        "prose": is_prose(group),
    }


def _nesting(group: Group) -> dict[str, float]:
    held = nesting.held_records(group)
    return {
        "part_of_records": nesting.is_part_of_records(group),
        "inside_a_few_records": nesting.is_inside_a_few_records(group),
        "holds_records": bool(held),
        "holds_linked_records": bool(held) and all(it.links for it in held[:_SAMPLE]),
        "one_parent": group.members[0].parent is group.members[-1].parent,
        _start(group): group.is_runs or bool(group.runs),
    }


def _start(group: Group) -> str:
    if not group.is_runs:
        return "also_starts_runs"
    if group.breaks:
        return "lines"
    if group.starts[0].name in (*HEADINGS, "dt"):
        return "runs_from_heading"
    # A heading belongs to what follows it.
    last = group.members[0].children[-1]
    return "runs_to_heading" if last.name in (*HEADINGS, "dt") else "other_runs"


def _contents(record: Node) -> _Contents:
    end = min(record.end, record.order + _READ_NODES)
    nodes = [it for it in record.tree.nodes[record.order : end] if it.hider <= record.order]
    figures = [
        it.preview
        for it in nodes
        if it.name == TEXT
        and it.chars < Rank.MAX_PRICE_CHARS
        and (it.chars < 4 or _DIGIT.search(it.preview))
    ]
    links = [it for it in nodes if it.name == "a" and (it.get("href") or "#")[0] != "#"]
    longest = max(links, key=lambda link: link.chars, default=None)
    return _Contents(
        has_price=any(map(_MONEY.search, figures)),
        has_date=any(it.name == "time" for it in nodes)
        or any(DATE.search(it) or it.endswith(" ago") for it in figures),
        repeats_a_link=len({it.get("href") for it in links}) < len(links),
        link=longest.get("href") if longest else None,
    )


def _topic(document: Node) -> set[str]:
    """The stems of what was searched for, which the page repeats in its form and in its title."""
    tree = document.tree
    title = " ".join(it.source.text or "" for it in tree.named("title")[:1]).casefold()
    typed = [
        (it.get("value") or "").casefold()
        for it in tree.named("input")
        if it.get("type") in (None, "text", "search")
    ]
    asked = [it for it in typed if "search" not in it]
    words = _WORD.findall(" ".join([it for it in asked if it and it in title] or asked))
    return {word[:5] for word in words[:10]}


def _turns_the_page(link: Node) -> bool:
    is_short = link.chars < Rank.MAX_SHORT_CHARS
    return is_short and (
        link.preview == "2" or link.get("rel") == "next" or says_next(link.preview)
    )


def _spread(members: Sequence[Node], count: int) -> Sequence[Node]:
    return members[:: math.ceil(len(members) / count)]


def _names(node: Node) -> str:
    return " ".join((*node.template_classes, node.get("id") or "")).strip()


def _is_main(node: Node) -> bool:
    return node.name == "main" or node.get("role") == "main"


def _is_links(node: Node) -> bool:
    return is_menu(node) or (node.links >= node.pieces and not node.images)


def _is_menu_entry(node: Node) -> bool:
    return node.pieces == 1 and is_menu(node.parent)


def _has_many_links(node: Node) -> bool:
    """As a panel of a large menu has, whatever pictures and notes lie among them."""
    return node.links >= max(Rank.MIN_MANY_LINKS, Rank.MIN_LINKED_VALUES * node.pieces)


def _size(record: Node) -> float:
    """Grows ever more slowly, so that a few parts of the layout do not outweigh many records."""
    text = RecordSize.TEXT * math.log1p(
        min(record.chars, RecordSize.MAX_CHARS) / RecordSize.TEXT_UNIT
    )
    extras = RecordSize.LINK * bool(record.links) + RecordSize.IMAGE * bool(record.images)
    return RecordSize.BASE + text + extras

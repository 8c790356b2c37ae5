"""Tells the template's own texts, such as labels, from the values that fill it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from pagebase.learn.fields.weights import Label, Size
from pagebase.learn.page import navigation
from pagebase.learn.page.paths import column_of, header_cells
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node, Unit

LONGEST_LABEL = 60
_LABEL_TAGS = ("dt", "th", "label", "legend", "caption")
_STRESS_TAGS = ("b", "strong", "em", "i", "u", "h2", "h3", "h4", "h5", "h6")
_LABEL_CLASS = re.compile(r"label|lbl|key|caption|term|heading", re.IGNORECASE)
_ASIDE_TAGS = navigation.TAGS | {"select"}
_ASIDE_WORDS = "|".join(sorted(navigation.WORDS | navigation.LAYOUT_WORDS))
_ASIDE_MARK = re.compile(rf".(?!menu.|sidebar.)(?:{_ASIDE_WORDS})", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=20_000)
def stem(text: str) -> str:
    """The same for `Director`, `Directors:` and `DIRECTOR(S)`."""
    words = _WORD.findall(text.casefold().replace("(s)", ""))
    return " ".join(word.removesuffix("s") or word for word in words)


class Labels:
    """What the texts of these pages, or records, have in common. `values` are the examples'."""

    def __init__(self, units: Iterable[Unit], values: Iterable[str] = ()) -> None:
        self._values = frozenset(values)
        self._holders: dict[str, set[Unit]] = defaultdict(set)
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._texts: list[frozenset[str]] = []
        self._size = 0
        self._leads: dict[Node, Node | None] = {}
        for unit in units:
            texts = [text for text in unit.texts if len(text) <= LONGEST_LABEL]
            self._size += 1
            self._texts.append(unit.texts)
            for text in texts:
                self._holders[stem(text) or text].add(unit)
                self._spellings[stem(text) or text][text] += 1

    def share(self, text: str) -> float:
        """How many of the other units have this text too. Without others, nothing is known."""
        if len(text) > LONGEST_LABEL:
            return 0
        if self._size < 2:
            return Label.UNKNOWN_SHARE
        return max(0, len(self._holders.get(stem(text) or text, ())) - 1) / (self._size - 1)

    def take_turns(self, one: str, other: str) -> bool:
        """Whether two labels, as `Price` and `Sale price`, are common and yet never meet."""
        ours, theirs = (self._holders.get(stem(text), set()) for text in (one, other))
        return not ours & theirs and len(ours) * len(theirs) >= Label.MIN_TURNS * self._size > 2

    def could_anchor(self, node: Node) -> bool:
        """A value is no anchor however many pages share it, and nor is an entry of a long menu."""
        is_entry = node.parent.name == "a" and node.parent.parent.name == "li"
        if node.text in self._values or (
            is_entry and node.parent.parent.parent.children[Size.SHORT_MENU :]
        ):
            return False
        # The tiles of other pages repeat a page's heading.
        if any(each.name == "h1" for each in (node.parent, node.parent.parent)):
            return self.share(node.text) > Label.MIN_HEADING_SHARE
        return (
            self.share(node.text) > Label.MIN_ANCHOR_SHARE or self.strength(node) > Label.MIN_ANCHOR
        )

    def spellings(self, text: str, *, any_ending: bool = False) -> tuple[str, ...]:
        """The label, and its plural or singular where other pages have that in its place."""
        others = self._spellings[stem(text)].most_common(4) if stem(text) else []
        kept = (it for it, _ in others if any_ending or it[-1].isalnum() == text[-1].isalnum())
        # `BRANDS` in a menu is not the label `Brand` of the same page.
        apart = (
            it
            for it in kept
            if _WORD.findall(it) == _WORD.findall(text)
            or not any(text in texts and it in texts for texts in self._texts)
        )
        return tuple(dict.fromkeys([text, *apart]))

    def strength(self, node: Node) -> float:
        """How sure it is that a text node labels what follows it, from 0 to 1."""
        text = node.text
        if len(text) > LONGEST_LABEL or not any(character.isalpha() for character in text):
            return 0
        # An example's value is none, even if a menu has it on every page.
        if text in self._values:
            return 0
        share = self.share(text)
        around = [
            each for each in (node.parent, node.parent.parent) if each.end - each.order < Size.LABEL
        ]
        after = node.tree.texts_after(node, 1)
        if text[-1] in ":：" or (after and after[0].text in (":", "：")):
            return 1 if share or self._size < Label.PAGES_FOR_COLON else Label.LONE_COLON
        if any(each.name in _LABEL_TAGS for each in around):
            return 1 if share or self._size < Label.PAGES_FOR_TAG else Label.LONE_TAG
        if share and any(_LABEL_CLASS.search(mark) for each in around for mark in each.marks):
            return Label.BY_CLASS
        if share < Label.MIN_SHARE:
            return Label.RARE * share
        if any(each.name == "a" for each in around):
            return Label.LINK
        is_first_cell = any(each.name == "td" and not column_of(each) for each in around)
        if is_first_cell or any(each.name in _STRESS_TAGS for each in around):
            return Label.STRESSED
        return Label.PLAIN * min(1, Label.PLAIN_BASE + share)

    def lead(self, node: Node) -> Node | None:
        """The text that stands where a label of the node would: its column's header, a caption
        that shares a box with it alone, or else the words just before it."""
        if node not in self._leads:
            self._leads[node] = self.header(node) or self._caption(node) or _words_before(node)
        return self._leads[node]

    def header(self, node: Node) -> Node | None:
        """The text that heads the node's column, in a table that has a row of headers."""
        if not (cell := cell_of(node)):
            return None
        headers, row = header_cells(cell), [it for it in cell.parent.children if it.is_element]
        if len(headers) < 2 or len(row) != len(headers) or cell in headers:
            return None
        if len(headers) == 2 and row[0].name == "th":
            return None
        if any(each.name != "th" for each in headers):
            # Plain cells are headers if they are the template's, and styled unlike the row.
            styles = {_style(each) for each in headers}
            if len(styles) > 1 or styles & set(map(_style, row)) or self._size < 3:
                return None
            if not all(
                stem(each.text) and self.share(each.text) > Label.MIN_SHARE for each in headers
            ):
                return None
        return next(iter(headers[column_of(cell)].below(TEXT)), None)

    def _caption(self, node: Node) -> Node | None:
        for after in node.tree.texts_after(node, 1):
            box = node.common_ancestor(after)
            is_wording = self.share(after.text) > Label.MIN_SHARE and stem(after.text)
            if is_wording and box.end - box.order < Size.BOX:
                if [each for each in box.below(TEXT) if not node.holds(each)] == [after]:
                    before = _words_before(node)
                    return None if before and self._heads(before, box) else after
        return None

    def _heads(self, text: Node, box: Node) -> bool:
        """Whether a text ends in a colon, or is all that the cell before the box holds."""
        cells = [each for each in box.parent.children if each.holds(text)]
        is_alone = box.name in ("td", "dd") and cells and cells[0].below(TEXT) == [text]
        return text.text[-1] in ":：" or bool(is_alone and self.strength(text) > Label.STRONG)

    def is_label_of(self, label: Node, node: Node) -> bool:
        return self.strength_for(label, node) > Label.MIN

    def strength_for(self, label: Node, node: Node) -> float:
        """As `strength`, but a text that ends some other block labels nothing."""
        box = label.common_ancestor(node)
        block = next((each for each in label.ancestors() if each.parent is box), label)
        is_apart = len(block.below(TEXT)) > 2 and label is not self.header(node)
        return self.strength(label) * (Label.ENDS_A_BLOCK if is_apart else 1)


def is_aside(node: Node) -> bool:
    """Whether it is in a menu, a sidebar or the like."""
    return any(
        each.name in _ASIDE_TAGS or (any(map(_ASIDE_MARK.match, each.marks)) and not _is_main(each))
        for each in node.ancestors()
    )


def _is_main(element: Node) -> bool:
    """A class such as `with-sidebar` may mark what holds the whole page."""
    return element.name == "body" or bool(element.below("h1") and element.below(TEXT)[40:])


def _words_before(node: Node) -> Node | None:
    return next((each for each in node.tree.texts_before(node, 3) if stem(each.text)), None)


def icon_of(node: Node) -> Node | None:
    """An element without text that opens the box of a value, as a label would."""
    start = node.below(TEXT)[:1] or [node]
    for each in node.tree.between("*", start[0].order - Size.ICON_REACH, start[0].order)[::-1]:
        if not each.below(TEXT) and each.name not in ("br", "hr", "td") and each.source.keys():
            texts = each.parent.below(TEXT)
            if texts and node.holds(texts[0]) and node.holds(texts[-1]):
                return each
    return None


def cell_of(node: Node) -> Node | None:
    near = [node, node.parent, node.parent.parent, node.parent.parent.parent]
    return next((each for each in near if each.name == "td"), None)


def _style(cell: Node) -> tuple[object, ...]:
    return cell.marks, any(each.name in _STRESS_TAGS for each in cell.below("*")[:3])

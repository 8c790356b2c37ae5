"""A page as a tree whose nodes know how much they show and what shape they have.

Every measure is made once, from those of the children, so nothing later has to walk a subtree to
weigh or compare it. That keeps the work linear however deep a page nests.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from zlib import crc32

from pagebase.learn.page import reading as pages
from pagebase.learn.page.reading import BLOCKS, CODE, TEXT, Element, Page
from pagebase.learn.page.writing import name_test

RUN = "run of siblings"
FORMATTING = frozenset(("b", "strong", "i", "em", "u", "mark", "sub", "sup", "wbr", "code", "span"))
WORD = re.compile(r"[^\W_]")

_SHADE = re.compile(r"(?:text|bg|border)-[a-z]+-[1-9]00")  # Its number is no counter.
_TEXT_KEPT = 240
_SHAPE_BITS = 4096
# What these hold is never a record's content.
_OPAQUE = CODE | {"head", "template", "select", "svg", "textarea", "iframe", "datalist"}


class Node:
    """An element, a text node that is not blank, or a run of siblings.

    `text` is the start of its `pb:text`, and `chars` about the whole length. `pieces` counts the
    separate values that it shows. `shape` is a set of bits, one for each pair of a parent's and a
    child's name and for each class below it. `order` and `end` bound its subtree in the page.
    """

    __slots__ = (
        *("_spaced", "chars", "children", "classes", "element", "end", "images", "index"),
        "has_space_after",
        *("is_hidden", "links", "order", "parent", "pieces", "shape", "tag", "text"),
    )

    def __init__(self, tag: str, element: Element, parent: Node | None) -> None:
        self.tag = tag
        self.element = element
        self.parent = parent
        self.index = len(parent.children) if parent else 0
        self.children: list[Node] = []
        self.classes: tuple[str, ...] = ()
        self.is_hidden = self.has_space_after = False
        self.text = self._spaced = ""
        self.chars = self.pieces = self.links = self.images = self.shape = 0
        self.order = self.end = 0

    def get(self, attribute: str) -> str | None:
        return None if self.element is None else self.element.get(attribute)

    @property
    def is_opaque(self) -> bool:
        return self.tag in _OPAQUE and not pages.is_shadow_root(self.element)

    @property
    def has_content(self) -> bool:
        return not self.is_hidden and bool(self.pieces or self.links or self.images)

    @property
    def is_words(self) -> bool:
        """Whether it is a text node with more than punctuation."""
        return self.tag == TEXT and self.pieces > 0

    @property
    def is_in_xml(self) -> bool:
        *_, root, _ = self, *self.ancestors()
        return root.tag.rpartition(":")[2] != "html"

    @property
    def is_menu(self) -> bool:
        """A menu has many values, but all are short links in much the same markup."""
        is_links = self.links >= max(4, self.pieces - 1) and self.chars < 25 * self.links
        return is_links and not self.images and self.shape.bit_count() < 20

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def walk(self, *, only_shown: bool = False) -> Iterator[Node]:
        """Itself and all below it, in document order."""
        pending = [self]
        while pending:
            node = pending.pop()
            if node is self or not (only_shown and (node.is_hidden or node.is_opaque)):
                yield node
                pending += reversed(node.children)

    def sibling(self, offset: int) -> Node | None:
        siblings, place = self.parent.children if self.parent else [], self.index + offset
        return siblings[place] if 0 <= place < len(siblings) else None

    def is_amid_words(self) -> bool:
        if self.tag == "a" and self.parent and self.parent.tag == "pre":
            return False  # Such as a line of a server's list of files.
        before, after = self.sibling(-1), self.sibling(1)
        return bool(before and after and before.is_words and after.is_words)

    def measure(self) -> None:
        spaced, joins_digits = self._spaced, False
        for child in self.children:
            if len(spaced) < _TEXT_KEPT:
                joins_digits |= spaced[-1:].isdecimal() and child._spaced[:1].isdecimal()
                spaced += ("" if child.is_hidden else child._spaced) + " " * child.has_space_after
            if child.is_hidden or child.is_opaque:
                continue
            self.chars += child.chars
            self.links += child.links
            self.images += child.images
            self.shape |= child.shape | _bits(self.tag, child.tag, child.classes)
            self.pieces += _pieces_added(child)
        self.links += self.tag == "a" and self.get("href") is not None
        self.images += self.tag == "img"
        if self.tag == "tr":
            self.shape |= _bits("tr", str(len(self.children)), ())
        if joins_digits and self.element is not None and self.end - self.order < _TEXT_KEPT:
            shown = pages.visible_text(self.element)
            spaced = " " * spaced.startswith(" ") + shown + " " * spaced.endswith(" ")
        spaced = spaced.replace("  ", " ")[:_TEXT_KEPT]
        self.text = pages.fold_spaces(spaced) if "  " in spaced else spaced.strip(" ")
        self._spaced = f" {self.text} " if self.tag in BLOCKS else spaced


def _pieces_added(child: Node) -> int:
    """A sentence is one piece, whatever inline elements it has."""
    if child.tag == TEXT:
        before = child.sibling(-1)
        return 0 if before and before.tag not in BLOCKS and before.is_amid_words() else child.pieces
    return 0 if child.tag not in BLOCKS and child.is_amid_words() else child.pieces


@lru_cache(20_000)
def _bits(parent: str, tag: str, classes: tuple[str, ...]) -> int:
    if tag == TEXT or (tag in FORMATTING and not classes):
        features = [TEXT]
    else:
        features = [f"{parent}/{tag}", *(f"{tag}.{name}" for name in classes[:2])]
    return sum({1 << crc32(feature.encode()) % _SHAPE_BITS for feature in features})


def likeness(one: int, other: int) -> float:
    """Of two shapes, from 0 to 1."""
    size = one.bit_count() + other.bit_count()
    return 2 * (one & other).bit_count() / size if size else 1.0


def run_of(siblings: Sequence[Node]) -> Node:
    """Stands for a record that has no element of its own. The siblings keep their parent."""
    run = Node(RUN, None, siblings[0].parent)
    run.children = list(siblings)
    run.index, run.order, run.end = siblings[0].index, siblings[0].order, siblings[-1].end
    run.measure()
    return run


def parents_of(nodes: Iterable[Node]) -> list[Node]:
    return list(dict.fromkeys(node.parent for node in nodes if node.parent))


def outline(page: Page) -> Node:
    """The document node."""
    document = Node("/", None, None)
    nodes = [document]
    is_xml = pages.local_name(page.root) != "html"
    uses = Counter(name for element in page.root.iter("*") for name in pages.classes(element))
    pending: list[tuple[Element, Node]] = [(page.root, document)]
    while pending:
        source, parent = pending.pop()
        if isinstance(source, str):
            if not source.strip(" \t\n\r"):
                if parent.children:
                    parent.children[-1].has_space_after = True
                else:
                    parent._spaced = " "
                continue
            node = _text_node(source, parent)
        elif isinstance(source.tag, str):
            node = Node(name_test(source.tag), source, parent)
            node.classes = _template_classes(source, uses)
            node.pieces = len(source.attrib) if is_xml else 0
            node.is_hidden = node.tag in CODE or pages.is_hidden(source)
            for child in reversed(source):
                if child.tail:
                    pending.append((child.tail, node))
                pending.append((child, node))
            if source.text:
                pending.append((source.text, node))
        else:
            continue
        node.order = node.end = len(nodes)
        parent.children.append(node)
        nodes.append(node)
    for node in reversed(nodes):
        if node.tag != TEXT:
            node.end = node.children[-1].end if node.children else node.order
            node.measure()
    return document


def _template_classes(element: Element, uses: Counter[str]) -> tuple[str, ...]:
    """A hash may change with the next build, but until then it alone tells fields apart."""
    names = (it for it in pages.classes(element) if uses[it] > 1 or not pages.is_compiled(it))
    kept = dict.fromkeys(
        filter(None, (it if _SHADE.fullmatch(it) else pages.template_class(it) for it in names))
    )
    return tuple(sorted(kept, key=pages.is_compiled))


def _text_node(source: str, parent: Node) -> Node:
    node = Node(TEXT, None, parent)
    text = pages.fold_spaces(source)
    node.chars, node.text = len(text), text[:_TEXT_KEPT]
    node.pieces = int(bool(WORD.search(text)))
    node._spaced = " " * source[0].isspace() + node.text + " " * source[-1].isspace()
    return node

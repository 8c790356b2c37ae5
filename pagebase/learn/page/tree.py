"""A page as the learners see it, indexed for trying thousands of paths on it."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter

from pagebase.embedded.addresses import base_of
from pagebase.learn.page import reading as pages
from pagebase.learn.page.reading import CODE, TEXT, Element, Page
from pagebase.learn.page.writing import name_test
from pagebase.visual.elements import box_of, slides
from pagebase.visual.roles import frame_roles

DOCUMENT = "document-node()"
SLIDE = "slide"
by_order = attrgetter("order")
# What these hold is never content.
_OPAQUE = CODE | {"head", "template", "select", "svg", "textarea", "iframe", "datalist"}


class Node:
    """The document, an element, or a text node whose `pb:text` is not empty.

    `order` is the place in document order, and `end` the place after the last descendant.
    `index` is the place among the parent's children. The document is its own parent.
    `hider` is the order of the nearest hidden element at or above the node, or -1.
    `raw` is a text as the page has it, or the blank text that an element starts with.
    `blank_after` is the blank text that follows the node.
    """

    __slots__ = (
        "_classes", "_marks", "_text", "blank_after", "chars", "children", "end", "hider", "images",
        "index", "is_hidden", "links", "name", "order", "parent", "parts", "pieces", "preview",
        "raw", "shape", "source", "spaced", "template_classes", "tree",
    )  # fmt: skip

    # Only the nodes of an `outline` have these measures.
    preview: str
    """The start of `text`, which costs nothing to read however much the node holds."""
    spaced: str
    """`preview` with the spaces that part it from its neighbours."""
    chars: int
    """About the length of `text`."""
    pieces: int
    """How many separate values it shows."""
    links: int
    images: int
    shape: int
    """A bit for each pair of a parent's and a child's name, and for each class, below it."""
    template_classes: tuple[str, ...]
    is_hidden: bool

    def __init__(
        self, tree: Tree, name: str, parent: Node | None, source: Element, text: str | None = None
    ) -> None:
        self.tree, self.name, self.source, self._text = tree, name, source, text
        self.parent: Node = parent or self
        self.order = len(tree.nodes)
        self.end = self.order + 1
        self.index: int = len(parent.children) if parent else 0
        self.hider: int = parent.hider if parent else -1
        self.raw = self.blank_after = ""
        self.children: list[Node] = []
        self._classes: list[str] | None = None
        self._marks: frozenset[str] | None = None
        self.parts: frozenset[str] | None = None

    @property
    def is_element(self) -> bool:
        return self.source is not None

    @property
    def is_opaque(self) -> bool:
        is_named_so = self.name in _OPAQUE and not self.tree.is_data
        return is_named_so and not pages.is_shadow_root(self.source)

    @property
    def has_content(self) -> bool:
        return not self.is_hidden and bool(self.pieces or self.links or self.images)

    @property
    def is_words(self) -> bool:
        """Whether it is a text node with more than punctuation."""
        return self.name == TEXT and self.pieces > 0

    @property
    def element(self) -> Node:
        """The node itself, or a text's parent."""
        return self.parent if self.name == TEXT else self

    @property
    def text(self) -> str:
        """Its `pb:text`."""
        if self._text is None:
            self._text = pages.visible_text(self.source)
        return self._text

    @property
    def classes(self) -> list[str]:
        if self._classes is None:
            self._classes = pages.classes(self.source) if self.is_element else []
        return self._classes

    @property
    def marks(self) -> frozenset[str]:
        """Its template's classes, id and item property, as `.price`, `#main` and `@name`."""
        if self._marks is None:
            marks = [f".{kept}" for name in self.classes if (kept := pages.template_class(name))]
            for sign, key in (("#", "id"), ("@", "itemprop")):
                if pages.looks_stable(name := self.get(key) or ""):
                    marks.append(sign + name)
            self._marks = frozenset(marks)
        return self._marks

    def get(self, attribute: str) -> str | None:
        value: str | None = None if self.source is None else self.source.get(attribute)
        return value

    def is_named(self, test: str) -> bool:
        if test == "*":
            return self.is_element
        return test == self.name or (test[0] == "*" and test[2:] == self.name)

    def holds(self, other: Node) -> bool:
        """Whether the other is this node, or below it."""
        return self.order <= other.order < self.end

    def ancestors(self) -> Iterator[Node]:
        """The elements above it, nearest first."""
        node = self.parent
        while node.is_element:
            yield node
            node = node.parent

    def sibling(self, offset: int) -> Node | None:
        siblings, place = self.parent.children, self.index + offset
        return siblings[place] if 0 <= place < len(siblings) and self.parent is not self else None

    def walk(self, *, only_shown: bool = False) -> Iterator[Node]:
        """Itself and all below it, in document order."""
        pending = [self]
        while pending:
            node = pending.pop()
            if node is self or not (only_shown and (node.is_hidden or node.is_opaque)):
                yield node
                pending += reversed(node.children)

    def below(self, test: str) -> list[Node]:
        return self.tree.between(test, self.order + 1, self.end)

    def first_text(self) -> str:
        """What its text starts with, found without building that text."""
        texts = self.tree.named(TEXT)
        for place in range(bisect_left(texts, self.order, key=by_order), len(texts)):
            if (node := texts[place]).order >= self.end:
                break
            if node.hider <= self.order:
                return node.text
        return ""

    def common_ancestor(self, other: Node) -> Node:
        node = self
        while not node.holds(other):
            node = node.parent
        return node


def among(nodes: list[Node], start: int, stop: int) -> list[Node]:
    """Those of the nodes, which are in document order, from one place to before another."""
    return nodes[bisect_left(nodes, start, key=by_order) : bisect_left(nodes, stop, key=by_order)]


class Tree:
    """`tops` are the document's children, if those are not just the page's root."""

    def __init__(self, page: Page, tops: list[Element] | None = None) -> None:
        self.page = page
        self.is_data = pages.lies_in_data(page.root)
        self.nodes: list[Node] = []
        self.document = Node(self, DOCUMENT, None, None, "")
        self.nodes.append(self.document)
        self._named: dict[str, list[Node]] = defaultdict(list)
        self.pools: dict[str, list[Node]] = {}
        """The nodes that pass a step's tests, by the text of those."""
        self.keys: dict[str, tuple[str, list[int]]] = {}
        """For finding values: the keys of its texts joined, and where each ends."""
        self.current_prices: dict[Node, str] = {}
        self.in_tiles: dict[Node, bool] = {}
        self.extracted: dict[str, dict[str, str]] = {}
        """The values that `extract` finds, by the vocabulary's text."""
        self.embedded: dict[str, Unit] = {}
        """The trees of the data that the page embeds, by the function that gives them."""
        self._build([page.root] if tops is None else tops)
        self.document.end = len(self.nodes)

    def _build(self, tops: list[Element]) -> None:
        open_elements = [(self.document, iter(tops))]
        while open_elements:
            parent, rest = open_elements[-1]
            source = next(rest, None)
            if source is None:
                open_elements.pop()
                parent.end = len(self.nodes)
                if parent.is_element:
                    self._add_text(parent.parent, parent.source.tail)
            elif isinstance(tag := source.tag, str):
                node = self._add(name_test(tag) if tag[0] == "{" else tag, parent, source)
                if pages.is_hidden(source) and not self.is_data:
                    node.hider = node.order
                self._add_text(node, source.text)
                open_elements.append((node, iter(source)))
            else:
                self._add_text(parent, source.tail)

    def _add(self, name: str, parent: Node, source: Element, text: str | None = None) -> Node:
        node = Node(self, name, parent, source, text)
        self.nodes.append(node)
        self._named[name].append(node)
        parent.children.append(node)
        return node

    def _add_text(self, parent: Node, raw: str | None) -> None:
        if not raw or (parent.name.removeprefix("*:") in CODE and not self.is_data):
            return
        if raw.strip(" \t\n\r") and (text := pages.fold_spaces(raw)):
            self._add(TEXT, parent, None, text).raw = raw
        elif parent.children:
            parent.children[-1].blank_after = raw
        else:
            parent.raw = raw

    @property
    def is_xml(self) -> bool:
        return pages.local_name(self.page.root) != "html"

    @cached_property
    def settings(self) -> dict[Element, str]:
        """What the layout of a rendered page sets apart: each outermost element of its frame with
        its block's role, such as `footer`, and each slide of a carousel with `SLIDE`."""
        root = self.page.root
        if box_of(root) is None:
            return {}
        return dict.fromkeys(slides(root), SLIDE) | frame_roles(root)

    def named(self, test: str) -> list[Node]:
        """The nodes that pass a name test, in document order."""
        if test[0] != "*":
            return self._named[test]
        if (key := f"any {test}") not in self._named:
            self._named[key] = [node for node in self.nodes if node.is_named(test)]
        return self._named[key]

    def between(self, test: str, start: int, stop: int) -> list[Node]:
        return among(self.named(test), start, stop)

    @cached_property
    def shown(self) -> list[Node]:
        """The text nodes that a reader sees."""
        return [node for node in self.named(TEXT) if node.hider < 0]

    def texts_before(self, node: Node, count: int) -> list[Node]:
        """Nearest first. They are hidden only if the node is."""
        texts = self.shown if node.hider < 0 else self.named(TEXT)
        place = bisect_left(texts, node.order, key=by_order)
        return texts[max(0, place - count) : place][::-1]

    def texts_after(self, node: Node, count: int) -> list[Node]:
        texts = self.shown if node.hider < 0 else self.named(TEXT)
        place = bisect_left(texts, node.end, key=by_order)
        return texts[place : place + count]

    @cached_property
    def base_url(self) -> str:
        return base_of(self.page.root, self.page.url)


class Unit:
    """What gives one row: a page, or one record of a list.

    A record that spans siblings runs from `node` to before the place `end`.
    """

    def __init__(self, node: Node, end: int | None = None) -> None:
        self.node = node
        self.tree = node.tree
        self.end = node.end if end is None else end
        self.selected: dict[str, list[Node]] = {}
        """What each path selects here, by its text."""
        self.census: Counter[str] | None = None

    @property
    def is_page(self) -> bool:
        return not self.node.is_element

    def holds(self, node: Node) -> bool:
        return self.node.order <= node.order < self.end

    def all(self, test: str) -> list[Node]:
        return self.tree.between(test, self.node.order, self.end)

    @cached_property
    def texts(self) -> frozenset[str]:
        return frozenset(node.text for node in self.all(TEXT))

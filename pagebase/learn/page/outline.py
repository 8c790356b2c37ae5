"""Measures how much each node of a page shows and what shape it has.

Every measure is made once, from those of the children, so nothing later has to walk a subtree to
weigh or compare it. That keeps the work linear however deep a page nests.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from zlib import crc32

from pagebase.embedded.pictures import PICTURES
from pagebase.learn.page import reading as pages
from pagebase.learn.page.reading import BLOCKS, CODE, TEXT, Page
from pagebase.learn.page.tree import Node, Tree

RUN = "run of siblings"
FORMATTING = frozenset(("b", "strong", "i", "em", "u", "mark", "sub", "sup", "wbr", "code", "span"))

_WORD = re.compile(r"[^\W_]")
_SHADE = re.compile(r"(?:text|bg|border)-[a-z]+-[1-9]00")  # Its number is no counter.
_PREVIEW_CHARS = 240
_SHAPE_BITS = 4096


def outline(page: Page) -> Node:
    """The document node of a tree whose nodes are all measured."""
    tree = Tree(page)
    measure(tree)
    return tree.document


def measure(tree: Tree) -> None:
    is_xml = tree.is_xml
    uses = Counter(name for node in tree.named("*") for name in node.classes)
    for node in tree.nodes:
        node.is_hidden = node.hider == node.order or (node.name in CODE and not tree.is_data)
        node.template_classes = _template_classes(node, uses) if node.classes else ()
    for node in tree.named(TEXT):
        _measure_text(node)
    for node in reversed(tree.nodes):
        if node.name != TEXT:
            _measure(node)
            node.pieces += len(node.source.attrib) if is_xml and node.is_element else 0


def run_of(siblings: Sequence[Node]) -> Node:
    """Stands for a record that has no element of its own. The siblings keep their parent, and
    only child steps lead from it."""
    first = siblings[0]
    run = Node(first.tree, RUN, first.parent, None)
    run.children, run.is_hidden, run.template_classes = list(siblings), False, ()
    run.index, run.order, run.end = first.index, first.order, siblings[-1].end
    _measure(run)
    return run


def similarity(one: int, other: int) -> float:
    """Of two shapes, from 0 to 1."""
    size = one.bit_count() + other.bit_count()
    return 2 * (one & other).bit_count() / size if size else 1.0


def parents_of(nodes: Iterable[Node]) -> list[Node]:
    return list(dict.fromkeys(node.parent for node in nodes if node.parent is not node))


def is_amid_words(node: Node) -> bool:
    if node.name == "a" and node.parent.name == "pre":
        return False  # Such as a line of a server's list of files.
    before, after = node.sibling(-1), node.sibling(1)
    return bool(before and after and before.is_words and after.is_words)


def _template_classes(node: Node, uses: Counter[str]) -> tuple[str, ...]:
    """A hash may change with the next build, but until then it alone tells fields apart."""
    names = (it for it in node.classes if uses[it] > 1 or not pages.is_compiled(it))
    kept = dict.fromkeys(
        filter(None, (it if _SHADE.fullmatch(it) else pages.template_class(it) for it in names))
    )
    return tuple(sorted(kept, key=pages.is_compiled))


def _measure_text(node: Node) -> None:
    text = node.text
    node.chars, node.preview = len(text), text[:_PREVIEW_CHARS]
    node.pieces = int(bool(_WORD.search(text)))
    node.links = node.images = node.shape = 0
    node.spaced = " " * node.raw[0].isspace() + node.preview + " " * node.raw[-1].isspace()


def _measure(node: Node) -> None:
    node.chars = node.pieces = node.shape = 0
    node.links = int(node.name == "a" and node.get("href") is not None)
    node.images = int(node.name in PICTURES)
    spaced, joins_digits = " " * node.raw[:1].isspace(), False
    for child in node.children:
        if len(spaced) < _PREVIEW_CHARS:
            joins_digits |= spaced[-1:].isdecimal() and child.spaced[:1].isdecimal()
            spaced += ("" if child.is_hidden else child.spaced) + " " * child.blank_after[
                :1
            ].isspace()
        if child.is_hidden or child.is_opaque:
            continue
        node.chars += child.chars
        node.links += child.links
        node.images += child.images
        node.shape |= child.shape | _bits(node.name, child.name, child.template_classes)
        node.pieces += _pieces_added(child)
    if node.name == "tr":
        node.shape |= _bits("tr", str(len(node.children)), ())
    if joins_digits and node.is_element and node.end - node.order <= _PREVIEW_CHARS:
        spaced = " " * spaced.startswith(" ") + node.text + " " * spaced.endswith(" ")
    spaced = spaced.replace("  ", " ")[:_PREVIEW_CHARS]
    node.preview = pages.fold_spaces(spaced) if "  " in spaced else spaced.strip(" ")
    node.spaced = f" {node.preview} " if node.name in BLOCKS else spaced


def _pieces_added(child: Node) -> int:
    """A sentence is one piece, whatever inline elements it has."""
    inline = child.sibling(-1) if child.name == TEXT else child
    return 0 if inline and inline.name not in BLOCKS and is_amid_words(inline) else child.pieces


@lru_cache(20_000)
def _bits(parent: str, name: str, classes: tuple[str, ...]) -> int:
    if name == TEXT or (name in FORMATTING and not classes):
        features = [TEXT]
    else:
        features = [f"{parent}/{name}", *(f"{name}.{each}" for each in classes[:2])]
    return sum({1 << crc32(feature.encode()) % _SHAPE_BITS for feature in features})

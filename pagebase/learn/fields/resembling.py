"""How much an element is like an example's record."""

from pagebase.learn.fields.scoring import is_aside, place_likeness
from pagebase.learn.page import paths
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node


def resemblance(one: Node, other: Node) -> float:
    """From 0 to 1: whether two elements are made and marked alike."""
    if one.name != other.name:
        return 0
    ours, theirs = _parts(one), _parts(other)
    shared = len(ours & theirs)
    inside = 1.0 if ours == theirs else shared / (min(len(ours), len(theirs)) or 1)
    inside = (inside + (shared / len(ours | theirs) if ours | theirs else 1)) / 2
    if one.marks & other.marks:
        return 0.45 + 0.55 * inside
    return inside * (1 if one.marks == other.marks else 0.7) + 0.2 * (one.marks == other.marks) * (
        1 - inside
    )


def _parts(node: Node) -> frozenset[str]:
    """What an element is made of."""
    if node.parts is None:
        elements = node.tree.between("*", node.order + 1, min(node.end, node.order + 200))
        node.parts = frozenset(part for each in elements for part in (each.name, *each.marks))
    return node.parts


def record_belief(node: Node, model: Node) -> float:
    """From -1.5 to 1: whether the element is a record of the model's list."""
    if not node.children and model.children:
        return -0.02
    alike = resemblance(node, model)
    is_marked_apart = node.marks != model.marks and not node.marks & model.marks
    if alike < (0.55 if is_marked_apart else 0.15) or is_heading(node, model):
        return -0.6
    if node.parent is model.parent:
        return 1
    odds = 5 * (place_likeness(node.parent, model.parent, 5) - 0.85) + alike - 0.3
    odds += 1.2 * bool(node.marks & model.marks and alike > 0.8)
    odds -= 2 * (is_aside(node) != is_aside(model))
    if not node.marks & model.marks and _is_menu(node.parent) and not _is_menu(model.parent):
        odds -= 2.5
    if node.name == "tr" and _headers(model):
        odds += 0.5 if _headers(node) & _headers(model) else -3
    return max(-1.5, min(1, odds))


def is_heading(node: Node, model: Node) -> bool:
    """Whether it is a table's first row, with words where the model has numbers, or in bold."""
    if node.name != "tr" or node is model or node.parent.children[0] is not node:
        return False
    has_digits = [any(map(str.isdigit, each.text)) for each in (node, model)]
    is_bold = [
        all(text.parent.name in ("b", "strong", "th") for text in each.below(TEXT))
        for each in (node, model)
    ]
    return has_digits == [False, True] or is_bold == [True, False]


def _is_menu(holder: Node) -> bool:
    texts = holder.below(TEXT)[:30]
    return len(texts) > 3 and all(text.parent.name == "a" for text in texts)


def _headers(row: Node) -> set[str]:
    cells = paths.header_cells(row)
    return {cell.text for cell in cells} if all(cell.name == "th" for cell in cells) else set()

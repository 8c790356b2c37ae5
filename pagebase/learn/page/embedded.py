"""The trees that `pb:data` and `pb:state` give for a page, so that paths can be tried on them."""

from pagebase.embedded.states import attribute_value
from pagebase.embedded.trees import attribute_tree, data_tree, state_tree
from pagebase.learn.page.reading import Element, Page
from pagebase.learn.page.tree import Node, Tree, Unit
from pagebase.xml_trees import parsed

DATA, STATE = "pb:data", "pb:state"
ROOT_NAMES = {DATA: "item", STATE: "json"}
_PAGE = "page"


def embedded_in(tree: Tree, function: str) -> Unit:
    """A document whose children are the elements that the function gives."""
    if function not in tree.embedded:
        page = tree.page
        xml = (data_tree if function == DATA else state_tree)(page.root, page.url, None)
        root = parsed(xml)
        tops = root.findall("item" if function == DATA else "at/json")
        tree.embedded[function] = _inner(tree, root, tops)
    return tree.embedded[function]


def attribute_data(element: Node, name: str) -> Node | None:
    """The element that `pb:state` gives for an attribute, if that holds JSON."""
    tree, key = element.tree, f"{element.order}/@{name}"
    if key not in tree.embedded:
        if not element.get(name) or (value := attribute_value(element.source, name)) is None:
            return None
        root = parsed(f"<state>{attribute_tree(name, value)}</state>")
        tree.embedded[key] = _inner(tree, root, list(root))
    return next(iter(tree.embedded[key].node.children), None)


def page_around(member: Node) -> Tree:
    """The page whose data has the member."""
    return member.tree.embedded[_PAGE].tree


def _inner(tree: Tree, root: Element, tops: list[Element]) -> Unit:
    inner = Tree(Page(tree.page.url, tree.page.version, root), tops)
    inner.embedded[_PAGE] = Unit(tree.document)
    return Unit(inner.document)

"""A field with several values may be grouped under headings, as a recipe's steps are."""

from pagebase.learn.fields.annotations import Annotation
from pagebase.learn.fields.occurrences import as_item, find, letters_of
from pagebase.learn.page.embedded import DATA, embedded_in
from pagebase.learn.page.reading import HEADINGS
from pagebase.learn.page.tree import Tree


def without_headings(annotation: Annotation) -> Annotation:
    """An example may give the headings among the values, though no one path leads to both."""
    tree = annotation.unit.tree
    headings = _headings(tree)
    values = [it for it in annotation.values if letters_of(it) not in headings and it[-1:] != ":"]
    if len(values) == len(annotation.values) or 3 * len(values) < len(annotation.values):
        return annotation
    found = find(tree, values[0], is_item=True, shown_only=not annotation.unit.is_page)
    found = [as_item(it) for it in found if it.source.origin or annotation.unit.holds(it.node)]
    if not found:
        return annotation
    return annotation._replace(occurrences=found, values=(found[0].value, *values[1:]), mark=None)


def _headings(tree: Tree) -> set[str]:
    """Those that the page shows, and the names that it declares for sections and for steps."""
    nodes = [node for name in (*HEADINGS, "dt", "b", "strong") for node in tree.named(name)]
    for name in () if tree.is_xml else embedded_in(tree, DATA).all("name"):
        bodies = (it for it in name.parent.children if it.name in ("text", "itemListElement"))
        nodes += [name] * any(body.text != name.text for body in bodies)
    return {letters_of(node.text) for node in nodes}

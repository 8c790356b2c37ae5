"""Turns `pb:css` into a path.

    pb:css($page, 'ul.menu > li')
    $page/descendant::*:li[parent::*:ul[contains-token(@class, 'menu')]]

As in a browser's querySelectorAll, the matches lie below the given nodes, and the rest of the
selector may match anywhere in the page.
"""

from dataclasses import replace

from pagebase.query.language.syntax.names import PB, Name
from pagebase.query.language.syntax.tree import (
    Call,
    Literal,
    Module,
    Path,
    Syntax,
    error_at,
    transform,
)

_CSS = Name(PB, "css")


def expand_css(module: Module) -> Module:
    return transform(module, _expanded) if module.may_name("css") else module


def _expanded(node: Syntax) -> Syntax:
    if not (isinstance(node, Call) and node.name == _CSS):
        return node
    if len(node.arguments) != 2:
        raise error_at(
            node, "pb:css takes nodes and a selector: pb:css($page, 'a.next')", "XPST0017"
        )
    nodes, selector = node.arguments
    if not (isinstance(selector, Literal) and selector.type == "string"):
        raise error_at(selector, "the selector of pb:css must be a string in quotes", "XPST0003")

    from pagebase.query.language.library.selectors import SelectorError, selector_path

    try:
        path = selector_path(selector.text)
    except SelectorError as error:
        raise error_at(selector, f"invalid CSS selector: {error}", "XPST0003") from None
    return Path(nodes, replace(path, span=selector.span), span=node.span)

"""Keeps a rule out of the tiles of other things. Where a page lacks its own value, as a sold-out
one lacks a price, a path would otherwise go on to that of a recommended product."""

import re
from itertools import islice

from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import literal

# Each of these patterns means the same in Python and in XQuery.
_RELATED = "related|recommend|similar|(up|cross).?sell"
_HEADING = "^h[2-6]$"
_NAMING = "^(a|img|h[2-6])$"
_NO_PAGE = r"^(#|javascript:|$)|\.(jpe?g|png|gif|webp|avif)"
_LEVELS = 8
_MOST_ELEMENTS = 60

# `[position() le 2]` spares comparing each box of a long list with every other.
PROLOG = f"""\
(: Whether a box is a tile: up to the node it names another thing, by a link with a picture or a
   heading, or by any of those if the box is one of several. :)
declare function local:is-tile($box, $node) {{
  let $before := $box/descendant-or-self::*[not(. >> $node)]
  let $names := $before[name() = "img" or matches(name(), {literal(_HEADING)})]
  let $links := $before[name() = "a"][not(matches(string(@href), {literal(_NO_PAGE)}, "i"))]
  return exists($links/(.. | .//*) intersect $names)
    or exists(($links, $names))
    and exists($box/../*[string(@class) = string($box/@class)][name() = name($box)]
      [name(*[1]) = name($box/*[1])][not(.//h1)]
      [descendant-or-self::*[matches(name(), {literal(_NAMING)})]][position() le 2] except $box)
}};
(: The nodes that are not about another thing, such as a recommended product. :)
declare function local:own($nodes) {{
  for $node in $nodes
  where every $box in $node/ancestor::*[position() le {_LEVELS}][not(.//h1)] satisfies not(
    matches(concat($box/@class, " ", $box/@id), {literal(_RELATED)}, "i")
    or count($box//*) le {_MOST_ELEMENTS} and local:is-tile($box, $node)
  )
  return $node
}};
"""


def is_in_tile(node: Node) -> bool:
    """Whether `local:own` drops it."""
    if (known := node.tree.in_tiles.get(node)) is None:
        boxes = (box for box in islice(node.ancestors(), _LEVELS) if not box.below("h1"))
        known = node.tree.in_tiles[node] = any(
            _is_related(it) or _is_tile(it, node) for it in boxes
        )
    return known


def _is_related(box: Node) -> bool:
    return bool(
        re.search(_RELATED, f"{box.get('class') or ''} {box.get('id') or ''}", re.IGNORECASE)
    )


def _is_tile(box: Node, node: Node) -> bool:
    if len(inside := box.below("*")) > _MOST_ELEMENTS:
        return False
    before = [each for each in (box, *inside) if each.order <= node.order]
    names = {each for each in before if each.name == "img" or re.match(_HEADING, each.name)}
    links = [
        each
        for each in before
        if each.name == "a" and not re.search(_NO_PAGE, each.get("href") or "", re.IGNORECASE)
    ]
    if any(not names.isdisjoint((link.parent, *link.below("*"))) for link in links):
        return True
    return bool(links or names) and any(
        twin is not box
        and twin.is_element
        and _make(twin) == _make(box)
        and not twin.below("h1")
        and any(re.match(_NAMING, each.name) for each in (twin, *twin.below("*")))
        for twin in box.parent.children
    )


def _make(box: Node) -> tuple[str, str, str]:
    first = next((each.name for each in box.children if each.is_element), "")
    return box.name, box.get("class") or "", first

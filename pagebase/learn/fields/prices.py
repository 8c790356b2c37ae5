"""Reads the price that applies now: on a sale, pages show the former one in the same element."""

import re
from collections.abc import Iterator

from pagebase.learn.fields.cuts import Cut
from pagebase.learn.page.reading import TEXT, fold_spaces
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import literal, regex_for

# Each of these patterns means the same in Python and in XQuery.
_STRUCK = ("del", "s", "strike")
_FORMER = (
    "(^|[^a-z]|price)(old|was|rrp|compare|original|previous|crossed)([^a-z]|$|price)"
    "|strike|line-through|screen-reader"
)
_TWO_NUMBERS = r"\d *[^\d., ]\D*\d"
_SAVINGS = r"\(?((you )?save|was|rrp)\D{1,4}[\d.,]+( ?%)?\)?|[(−-]*\d+ ?%( off)?\)?| sale!?$"
_PAIR = r"^.*\d ?[$£¥₠-₿] ?\d.*"
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_FORMER_NAME = re.compile(rf"{_FORMER}|sav(e|ing)|discount", re.IGNORECASE)

PROLOG = f"""\
(: Whether an element holds a price that no longer applies. :)
declare function local:is-former($element) {{
  name($element) = ({", ".join(map(literal, _STRUCK))})
  or matches(concat($element/@class, " ", $element/@style),
    {literal(_FORMER)}, "i")
  and not(matches(pb:text($element), {literal(_TWO_NUMBERS)}))
}};
(: The text of each node, without former prices and savings. :)
declare function local:current($nodes) {{
  for $node in $nodes[not(ancestor-or-self::*[local:is-former(.)])]
  let $rest := $node/descendant-or-self::*[.//*[local:is-former(.)]]/(* | text())
    [not(ancestor-or-self::*[local:is-former(.)] or .//*[local:is-former(.)])]
  return replace(pb:text(if ($node//*[local:is-former(.)]) then $rest else $node),
    {literal(_SAVINGS)}, "", "i")
}};
"""


def names_a_former_price(field: str) -> bool:
    return bool(_FORMER_NAME.search(field))


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\d[\d.,' ]*", text))


def amount_of(text: str) -> float:
    """Roughly, to compare prices: a last separator before three digits parts thousands."""
    number = re.search(
        r"\d+(?:[.,' ]\d+)*", re.sub("(?<=\\d)(?=[⁰¹²³⁴-⁹])", ".", text).translate(_LOWERED)
    )
    *groups, last = re.split(r"\D", number[0][:30].rstrip(".,' ")) if number else ["0"]
    return float("".join(groups) + "." * bool(groups and len(last) != 3) + last)


def _is_former(element: Node) -> bool:
    if element.name in _STRUCK:
        return True
    names = f"{element.get('class') or ''} {element.get('style') or ''}"
    return bool(re.search(_FORMER, names, re.IGNORECASE)) and not re.search(
        _TWO_NUMBERS, element.text
    )


def current_text(node: Node) -> str:
    """`local:current` of one node."""
    if (text := node.tree.current_prices.get(node)) is None:
        text = ""
        if not any(map(_is_former, node.ancestors())):
            text = " ".join(_parts(node, list(filter(_is_former, [node, *node.below("*")]))))
        text = fold_spaces(re.sub(_SAVINGS, "", fold_spaces(text), flags=re.IGNORECASE))
        node.tree.current_prices[node] = text
    return text


def _parts(node: Node, former: list[Node]) -> Iterator[str]:
    if node.name == TEXT or not any(map(node.holds, former)):
        yield node.text
    elif node not in former:
        for child in node.children:
            yield from _parts(child, former)


def amount_cut(example: str) -> Cut:
    """Drops the words before an amount. It leaves nothing of words such as `Sold out`, or of two
    amounts side by side, since only a style sheet says which of those is struck out."""
    opening = regex_for(re.split(r"\d", example)[0])
    pair = "" if re.match(_PAIR, example) else f"|{_PAIR}"
    pattern = rf"^\D+${pair}|^\D* ({opening}\d)"
    compiled = re.compile(pattern)
    return Cut(
        lambda text: f'replace({text}, {literal(pattern)}, "$1")',
        lambda text: compiled.sub(r"\1", text),
        0,
    )

"""Reads the price that applies now: on a sale, pages show the former one in the same element."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pagebase.learn.fields.cuts import WHOLE, Cut, replacing, unless
from pagebase.learn.page.kinds_of_value import amounts_in, is_amount, words_of
from pagebase.learn.page.reading import STRUCK_TAGS, TEXT, fold_spaces
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import literal, regex_for

# Each of these patterns means the same in Python and in XQuery.
_FORMER = (
    "(^|[^a-z]|price)(old|was|rrp|msrp|uvp|compare|original|previous|crossed)([^a-z]|$|price)"
    "|list.?price|price.?before|before.?price|(^| )before( |$)|strike|line-through|screen-reader"
    "|streich|tachad|anterior|ancien|prix.?barre|stara|preco.de( |$)"
)
# `with-list-price` marks the current price, beside one.
_STATE_CLASS = "(^|[^a-z])(with|has|no)[-_][^ ]*"
# The regular price is the former one only beside a reduced one.
_REGULAR, _REDUCED = "regular|normal|standard", "sale|special|reduced|discount|promo"
_SIGN = "[$£¥₠-₿]"
_NUMBER = r"\d+(?: \d{3})*(?: ?[.,'’]\d+)*(?:[.,:/][-–]|[.,]?[⁰¹²³⁴-⁹]+)?"
_PARTED_CENTS = r"^\D*\d+(?:[.,]\d{3})* \d\d(?:\D.*)?$"
_TWO_NUMBERS = r"\d *[^\d., ]\D*\d"
_SAVINGS = (
    r"\(?((you )?save|was|rrp|m.?r.?p|msrp|uvp|list price|instead of|statt|au lieu de|antes"
    r"|anziché|invece di|économisez|sie sparen|ahorras?|over|zzgl\.)"
    r"(\D{1,4}|:? (chf|eur|usd|gbp|rs\.) )"
    rf"[\d.,'’]+( ?%|{_SIGN}| €)?\)?|regular price\D{{1,4}}[\d.,]+\D{{1,4}}sale price"
    rf"|[(−-]*\d+ ?%( off)?\)?|{_SIGN}[\d.,]+ off|\([^()]*\d[^()]*/[^()]*\)| sale!?$"
    r"|^(de:? r\$|van:? €) ?[\d.,]+"
)
_PAIR = rf"^.*\d ?{_SIGN} ?\d.*"
_ONE_AMOUNT = rf"^{_SIGN} ?[\d.,]+$|^[\d., ]+{_SIGN}$"
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_FORMER_NAME = re.compile(rf"{_FORMER}|sav(e|ing)|discount", re.IGNORECASE)

PROLOG = f"""\
(: Whether an element holds a price that no longer applies. :)
declare function local:is-former($element) {{
  name($element) = ({", ".join(map(literal, STRUCK_TAGS))})
  or matches(replace(concat($element/@class, " ", $element/@style), {literal(_STATE_CLASS)}, ""),
    {literal(_FORMER)}, "i")
  and not(matches(pb:text($element), {literal(_TWO_NUMBERS)}))
  or matches(string($element/@class), {literal(_REGULAR)}, "i")
  and exists($element/../*[matches(string(@class), {literal(_REDUCED)}, "i")]
    [matches(pb:text(.), {literal(_ONE_AMOUNT)})][position() le 2] except $element)
}};
(: The text of each node, without former prices and savings. :)
declare function local:current($nodes) {{
  for $node in $nodes[not(ancestor-or-self::*[local:is-former(.)])]
  let $rest := $node/descendant-or-self::*[.//*[local:is-former(.)]]/(* | text())
    [not(ancestor-or-self::*[local:is-former(.)] or .//*[local:is-former(.)])]
  return replace(pb:text(if ($node//*[local:is-former(.)]) then $rest else $node),
    {literal(_SAVINGS)}, "", "i")
}};
(: The text, if it has the currency just once. :)
declare function local:once($text, $currency) {{ $text[count(tokenize(., $currency)) = 2] }};
(: The text's first number, with what must stand before and after it. "28 70" is none. :)
declare function local:amount($text, $before, $after) {{
  replace($text, concat({literal(_PARTED_CENTS)}, "|^\\D*?(", $before,
    {literal(_NUMBER)}, $after, ").*|.+"), "$1")
}};
"""


def names_a_former_price(field: str) -> bool:
    return bool(_FORMER_NAME.search(field))


def names_an_income(field: str) -> bool:
    """Its range and its unit, as in `£14 per hour`, are part of it."""
    return bool(words_of(field) & {"salary", "wage", "pay", "income", "gehalt", "salaire"})


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\d[\d.,'’ ]*", text))


def amount_of(text: str) -> float:
    """Roughly, to compare prices: a last separator before three digits parts thousands."""
    number = re.search(
        r"\d+(?:[.,'’ ]\d+)*", re.sub("(?<=\\d)(?=[⁰¹²³⁴-⁹])", ".", text).translate(_LOWERED)
    )
    *groups, last = re.split(r"\D", number[0][:30].rstrip(".,' ")) if number else ["0"]
    return float("".join(groups) + "." * bool(groups and len(last) != 3) + last)


def _is_former(element: Node) -> bool:
    if element.name in STRUCK_TAGS:
        return True
    names = re.sub(_STATE_CLASS, "", f"{element.get('class') or ''} {element.get('style') or ''}")
    if re.search(_FORMER, names, re.IGNORECASE) and not re.search(_TWO_NUMBERS, element.text):
        return True
    return _has_class(element, _REGULAR) and any(
        each is not element and _has_class(each, _REDUCED) and re.search(_ONE_AMOUNT, each.text)
        for each in element.parent.children
    )


def _has_class(node: Node, pattern: str) -> bool:
    return node.is_element and bool(re.search(pattern, node.get("class") or "", re.IGNORECASE))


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


class Amount(NamedTuple):
    """`check` leaves nothing of a text without one clear amount, such as `Back on 12 May`, or two
    prices of which only a style sheet strikes one out. `trim` drops the words around an amount."""

    check: Cut
    trim: Cut

    def around(self, cut: Cut) -> Cut:
        return self.check.then(cut).then(self.trim)


@lru_cache(maxsize=256)
def amount_like(value: str, text: str) -> Amount:
    """For prices that are written as the example's value is, in its text."""
    opening, closing = re.split(r"\d", value)[0], re.split(_NUMBER, value)[-1]
    trim = _first_amount(_any_currency(opening and f"{opening.rstrip()} "), _any_currency(closing))
    if not (is_number(value) or is_amount(value)) or trim.apply(value) != value:
        pair = "" if re.match(_PAIR, value) else f"|{_PAIR}"
        return Amount(WHOLE, replacing(rf"^\D+${pair}|^\D* ({regex_for(opening)}\d)"))
    if not (amounts := amounts_in(text)):
        return Amount(unless(_PAIR), trim)
    before, after = (re.split(_NUMBER, amounts[0])[end].strip() for end in (0, -1))
    # A currency's word may be part of another word.
    word = rf"{_any_currency(before)} ?\d" if before else rf"[\d-] ?{_any_currency(after)}"
    check = _once(_SIGN if re.search(_SIGN, amounts[0]) else word)
    return Amount(check if check.apply(text) else WHOLE, trim)


def _once(currency: str) -> Cut:
    find_all = re.compile(currency).findall
    return Cut(
        lambda text: f"local:once({text}, {literal(currency)})",
        lambda text: text if len(find_all(text)) == 1 else "",
        0,
    )


def _first_amount(before: str, after: str) -> Cut:
    return Cut(
        lambda text: f"local:amount({text}, {literal(before)}, {literal(after)})",
        replacing(rf"{_PARTED_CENTS}|^\D*?({before}{_NUMBER}{after}).*|.+").apply,
        0,
    )


def _any_currency(written: str) -> str:
    """A pattern for it with any other sign or code, and with or without its space."""
    pattern = re.sub("[A-Z]{3}", "[A-Z]{3}", regex_for(written).replace(r"\$", "$"))
    return re.sub(_SIGN, _SIGN, pattern).replace(" ", " ?")

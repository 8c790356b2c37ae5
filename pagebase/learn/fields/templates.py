"""Extends a field's rule to a site's other templates. A page with a gap is an example of its own,
if it shows the value that it is known to have."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from pagebase.learn.fields import evidence, prices
from pagebase.learn.fields.annotations import Annotation
from pagebase.learn.fields.extractors import VISIBLE, Extractor, Field, Hit
from pagebase.learn.fields.narrowing import is_in_teaser
from pagebase.learn.fields.occurrences import Occurrence, find, find_amount
from pagebase.learn.fields.opinions import Opinions, value_key
from pagebase.learn.fields.tiles import is_in_tile
from pagebase.learn.page.kinds_of_value import amounts_in
from pagebase.learn.page.tree import Unit

_MOST_TEMPLATES = 3


def extend(
    field: Field,
    known: Opinions,
    example: Hit,
    pages: Sequence[Unit],
    learn: Callable[[Annotation, list[Unit]], Sequence[Extractor]],
) -> None:
    """`learn` gives the extractors for an example and a sample. One is added only if it
    contradicts no other page with a gap. A price's must agree with the rule on all `pages`: a list
    price is no price, even where it is the only one."""
    if field.is_price and not example.is_shown:
        return
    key = partial(value_key, is_price=field.is_price)
    gaps = (page for page, value in known.items() if value and _is_a_gap(field, page))
    for page in islice(gaps, _MOST_TEMPLATES):
        value = known[page]
        found = _prices(page, value, example.value) if field.is_price else _values(page, value)
        others = [each for each in known if each is not page and not field.read(each)]
        for extractor in learn(Annotation(page, found, (found[0].value,)), others) if found else ():
            verified = [
                key(hit.value) == key(read[0].value if (read := field.read(it)) else known[it])
                for it in (pages if field.is_price else others)
                if it is not page and (it in known or field.read(it))
                for hit in extractor.read(it, 1)
            ]
            if all(verified) and _is_anchored(extractor, field, is_verified=bool(verified)):
                field.extractors.append(extractor)


def _is_a_gap(field: Field, page: Unit) -> bool:
    """Words in the place of a price, such as `Sold out`, are an answer."""
    nodes = field.extractors[0].path.select(page)[:1] if field.is_price else []
    is_worded = any(node.text and not any(map(str.isdigit, node.text)) for node in nodes)
    return not (is_worded or field.read(page))


def _is_anchored(extractor: Extractor, field: Field, *, is_verified: bool) -> bool:
    """Whether it will find nothing else on the pages to come."""
    if extractor.amount:
        return extractor.skips_tiles or not (
            extractor.path.strays or field.extractors[0].skips_tiles
        )
    is_named = extractor.path.label or extractor.cut.label or extractor.source.origin
    return bool(is_named or is_verified) and not extractor.path.strays


def _prices(page: Unit, price: str, example: str) -> list[Occurrence]:
    """Where the page shows it as its own price; with the currency, if the example has that."""
    found = find_amount(page.tree, price, shown_only=True)
    if not prices.is_number(example):
        written = (it for each in found for it in amounts_in(each.text) if each.value in it)
        found = find(page.tree, next(written, ""), shown_only=True)
    return [
        each
        for each in found
        if (each.is_money or (each.is_whole and each.source == VISIBLE))
        and each.node.hider < 0
        and each.value in prices.current_text(each.node)
        and evidence.follows_heading(each.node)
        and not (is_in_teaser(each.node) or is_in_tile(each.node))
    ]


def _values(page: Unit, value: str) -> list[Occurrence]:
    """Where the page has it as a whole text or after a label, and not in a teaser."""
    return [
        each
        for each in find(page.tree, value)
        if (each.is_whole or each.text[: each.start].rstrip().endswith(":"))
        and (each.source.origin or not is_in_teaser(each.node))
    ]

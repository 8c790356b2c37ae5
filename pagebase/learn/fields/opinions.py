"""A second opinion on a field that a shipped vocabulary knows, such as a price or a brand.

Where `extract` finds the examples' values by itself, what it finds on the other pages is evidence
that depends on no path.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import TypeAlias

from pagebase.learn.extract.derivation import for_pages
from pagebase.learn.extract.page import weigh_page
from pagebase.learn.extract.weights import Verdict
from pagebase.learn.extract.words import folded_name
from pagebase.learn.fields import prices
from pagebase.learn.fields.annotations import Annotation
from pagebase.learn.fields.extractors import Field
from pagebase.learn.fields.occurrences import find_amount, letters_of
from pagebase.learn.fields.tiles import is_in_tile
from pagebase.learn.page.tree import Unit
from pagebase.learn.vocabularies import Concept, Vocabulary, read_vocabulary, shipped

Opinions: TypeAlias = dict[Unit, str]
"""The value of each page, with a list's items joined. It is empty where the page has none."""

_KINDS = ("price", "id", "text", "list")
_GONE = ("OutOfStock", "Discontinued")


def value_key(text: str, *, is_price: bool) -> str:
    """The same for two spellings of one value."""
    return str(prices.amount_of(text)) if is_price and text else letters_of(text)


def opinions_on(
    field: Field, examples: Sequence[Annotation], pages: Sequence[Unit]
) -> Opinions | None:
    """Empty unless a concept of the field's name has the value of every example. `None` if such a
    concept has another value on one of them."""
    if not pages or any(not each.unit.is_page or each.unit.tree.is_xml for each in examples):
        return {}
    key = partial(value_key, is_price=field.is_price)
    given, is_contradicted = [key("".join(each.values)) for each in examples], False
    for vocabulary, concept in _concepts(field):
        found = [key(_value(each.unit, vocabulary, concept.name)) for each in examples]
        if found == given and all(found):
            read = _shown_price if field.is_price else _value
            values = {it: read(it, vocabulary, concept.name) for it in pages if not it.tree.is_xml}
            return {page: value for page, value in values.items() if value is not None}
        is_contradicted |= all(found) and not field.is_list
    return None if is_contradicted else {}


def _shown_price(page: Unit, vocabulary: Vocabulary, name: str) -> str | None:
    """`None` for a guess: where a page lacks its price, another amount may pass for one."""
    price = _value(page, vocabulary, name)
    shown = find_amount(page.tree, price, shown_only=True) if price else []
    is_gone = _value(page, vocabulary, "availability") in _GONE
    return None if shown and (is_gone or all(is_in_tile(each.node) for each in shown)) else price


def _concepts(field: Field) -> Iterator[tuple[Vocabulary, Concept]]:
    for vocabulary in _vocabularies():
        for concept in vocabulary.columns:
            is_named = field.is_price or folded_name(field.name) in map(folded_name, concept.labels)
            is_plain = concept.kind in _KINDS and not concept.choices
            if is_named and is_plain and (concept.kind == "price") == field.is_price:
                yield vocabulary, concept


@cache
def _vocabularies() -> list[Vocabulary]:
    names = sorted(shipped(), key=lambda name: name != "products")
    return [for_pages(read_vocabulary(shipped()[name]).text) for name in names]


def _value(page: Unit, vocabulary: Vocabulary, name: str) -> str:
    tree = page.tree
    if vocabulary.text not in tree.extracted:
        evidence = weigh_page(tree.page.root, tree.page.url, vocabulary)
        tree.extracted[vocabulary.text] = {
            name: "".join(found[0].value)
            for name, found in evidence.candidates.items()
            if found and found[0].score >= Verdict.ENOUGH
        }
    return tree.extracted[vocabulary.text].get(name, "")

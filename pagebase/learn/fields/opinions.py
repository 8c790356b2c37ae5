"""A second opinion on a field that a shipped vocabulary knows, such as a price or a brand.

Where `extract` finds the examples' values by itself, what it finds on the other pages is evidence
that depends on no path.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

from pagebase.learn.extract.derivation import for_pages
from pagebase.learn.extract.page import weigh_page
from pagebase.learn.extract.weights import Verdict
from pagebase.learn.extract.words import folded_name
from pagebase.learn.fields import prices
from pagebase.learn.fields.annotations import Annotation
from pagebase.learn.fields.occurrences import letters_of
from pagebase.learn.page.tree import Unit
from pagebase.learn.vocabularies import Concept, Vocabulary, read_vocabulary, shipped

Opinions: TypeAlias = dict[Unit, str]
"""The value of each page, with a list's items joined. It is empty where the page has none."""

_KINDS = ("price", "id", "text", "list")


def value_key(text: str, *, is_price: bool) -> str:
    """The same for two spellings of one value."""
    return str(prices.amount_of(text)) if is_price and text else letters_of(text)


def opinions_on(
    field: str, annotations: Sequence[Annotation], pages: Sequence[Unit], *, is_price: bool
) -> Opinions:
    """None at all, unless a concept of the field's name has the value of every example."""
    if not all(each.unit.is_page and not each.unit.tree.is_xml for each in annotations):
        return {}
    for vocabulary, concept in _concepts(field, is_price=is_price) if pages else ():
        if all(
            value_key(_value(each.unit, vocabulary, concept), is_price=is_price)
            == value_key("".join(each.values), is_price=is_price)
            != ""
            for each in annotations
        ):
            return {it: _value(it, vocabulary, concept) for it in pages if not it.tree.is_xml}
    return {}


def _concepts(field: str, *, is_price: bool) -> Iterator[tuple[Vocabulary, Concept]]:
    for vocabulary in _vocabularies():
        for concept in vocabulary.columns:
            is_named = is_price or folded_name(field) in map(folded_name, concept.labels)
            is_plain = concept.kind in _KINDS and not concept.choices
            if is_named and is_plain and (concept.kind == "price") == is_price:
                yield vocabulary, concept


@cache
def _vocabularies() -> list[Vocabulary]:
    names = sorted(shipped(), key=lambda name: name != "products")
    return [for_pages(read_vocabulary(shipped()[name]).text) for name in names]


def _value(page: Unit, vocabulary: Vocabulary, concept: Concept) -> str:
    tree = page.tree
    if vocabulary.text not in tree.extracted:
        evidence = weigh_page(tree.page.root, tree.page.url, vocabulary)
        tree.extracted[vocabulary.text] = {
            name: "".join(found[0].value)
            for name, found in evidence.candidates.items()
            if found and found[0].score >= Verdict.ENOUGH
        }
    return tree.extracted[vocabulary.text].get(concept.name, "")

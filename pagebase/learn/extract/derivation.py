"""How each version's evidence is made, so that the store makes it once and keeps it."""

from dataclasses import replace
from functools import lru_cache, partial
from hashlib import sha256

from pagebase.learn.extract.page import weigh_page
from pagebase.learn.extract.words import folded
from pagebase.learn.page.kinds_of_value import names_a_price
from pagebase.learn.vocabularies import Concept, Vocabulary, parse_vocabulary
from pagebase.store.catalog import layouts
from pagebase.store.derived import Derivation
from pagebase.visual.elements import parse_rendered
from pagebase.xml_trees import parsed

_REVISION = 11
"""Raise it whenever a page would give other evidence, so that what is kept is made again."""
_BYTES_WORTH_WORKERS = 12 << 20


def evidence_for(vocabulary: Vocabulary) -> Derivation:
    """An edited vocabulary takes the place of its earlier self, as long as its columns stay."""
    name = " ".join(["extract", *(concept.name for concept in vocabulary.columns)])
    method = f"{_REVISION} {sha256(vocabulary.text.encode()).hexdigest()[:16]}"
    compute = partial(_packed_evidence, vocabulary.text)
    return Derivation(name, method, compute, _BYTES_WORTH_WORKERS, layouts.FRAME)


@lru_cache(8)
def for_pages(text: str) -> Vocabulary:
    """A vocabulary that was written for lists says less, and its labels tell the rest."""
    vocabulary = parse_vocabulary(text)
    kinds = {concept.kind for concept in vocabulary.columns}
    columns = []
    for concept in vocabulary.columns:
        kind = _implied_kind(concept)
        columns.append(concept if kind in kinds else replace(concept, kind=kind))
        kinds.add(kind)
    return replace(vocabulary, columns=tuple(columns))


def _implied_kind(concept: Concept) -> str:
    if concept.kind == "text" and {"title", "name"} & set(map(folded, concept.labels)):
        return "title"
    if concept.kind == "number" and any(map(names_a_price, concept.labels)):
        return "price"
    return concept.kind


def _packed_evidence(vocabulary: str, url: str, xml: bytes, frame: bytes | None) -> bytes:
    root = parse_rendered(xml, layouts.unpack_layout(frame)) if frame else parsed(xml)
    return weigh_page(root, url, for_pages(vocabulary), xml).pack()

"""Tells the price of a sampled page from its other amounts: former prices, savings and charges."""

from collections.abc import Sequence
from itertools import permutations

from pagebase.learn.fields import prices
from pagebase.learn.fields.extractors import Hit
from pagebase.learn.fields.narrowing import is_in_teaser
from pagebase.learn.fields.ranking import Candidate
from pagebase.learn.fields.similarity import place_similarity
from pagebase.learn.fields.weights import Confidence, Size, Vote
from pagebase.learn.page.kinds_of_value import is_amount


def former_prices(candidates: Sequence[Candidate], n: int) -> set[str]:
    """Two paths that met on the example part on a sale, and the higher price is the former. So is
    one that a lower amount follows, if none follows the example's."""
    hits = [(each, hit) for each in candidates for hit in each.sampled[n][:1] if hit.is_shown]
    shown = {
        (hit.node.order, prices.amount_of(hit.value))
        for each, hit in hits
        if each.confidences[n] > 0 and not is_in_teaser(hit.node)
    }
    former = [
        higher
        for (one, higher), (other, lower) in permutations(shown, 2)
        if abs(one - other) < Size.SURROUNDINGS and _is_reduction(higher, lower)
    ]
    undercut = (hit for each, hit in hits if _is_undercut(hit) and not _is_undercut(each.exemplar))
    return set(map(str, [*former, *(prices.amount_of(hit.value) for hit in undercut)]))


def doubt_strays(candidates: Sequence[Candidate]) -> None:
    """A page without a price still has other amounts, so filling it proves nothing."""
    for each in candidates:
        for n, hits in enumerate(each.sampled):
            if hits and hits[0].is_shown:
                place = place_similarity(hits[0].node.element, each.exemplar.node.element)
                if place < Vote.MIN_PRICE_PLACE:
                    each.confidences[n] = min(each.confidences[n], Vote.STRAY_PRICE)


def doubt_neighbours(candidates: Sequence[Candidate]) -> None:
    """Where a page lacks its price, a path may go on to what is another amount on the example."""
    declared = _declared(candidates)
    for each in (each for each in candidates if each.exemplar.is_shown):
        own, price = each.exemplar.node.element, prices.amount_of(each.exemplar.value)
        near = own.tree.between(
            own.name, own.order - Size.SURROUNDINGS, own.end + Size.SURROUNDINGS
        )
        others = [it for it in near if is_amount(it.text) and prices.amount_of(it.text) != price]
        for n, hits in enumerate(each.sampled):
            if hits and (n, prices.amount_of(hits[0].value)) not in declared:
                node = hits[0].node.element
                if any(place_similarity(node, it) > place_similarity(node, own) for it in others):
                    each.confidences[n] = min(each.confidences[n], Vote.STRAY_PRICE)


def is_in_place(hit: Hit, exemplar: Hit) -> bool:
    """Whether it is a bare amount in an element that is marked and placed as the exemplar's is."""
    own, other = exemplar.node.element, hit.node.element
    is_same = own.marks and place_similarity(own, other) > Confidence.SAME_PLACE
    return bool(is_same) and is_amount(hit.text)


def _is_undercut(hit: Hit) -> bool:
    """Whether a lower amount follows it, as the price of a sale follows the former one."""
    after = hit.node.tree.texts_after(hit.node, 2) if hit.is_shown else []
    amounts = [it for text in after if is_amount(it := prices.current_text(text), in_words=True)]
    price = prices.amount_of(hit.value)
    return any(_is_reduction(price, prices.amount_of(it)) for it in amounts[:1])


def _is_reduction(former: float, price: float) -> bool:
    return Vote.DEEPEST_CUT * former < price < former


def confirm_by_declared(candidates: Sequence[Candidate]) -> None:
    """A price that a page both shows and declares is right, whatever words stand around it."""
    declared = _declared(candidates)
    for each in candidates:
        for n, hits in enumerate(each.sampled):
            is_own = hits and hits[0].is_shown and not is_in_teaser(hits[0].node, needs_link=False)
            if is_own and (n, prices.amount_of(hits[0].value)) in declared:
                each.confidences[n] = max(each.confidences[n], Vote.SHOWN_AND_DECLARED)


def _declared(candidates: Sequence[Candidate]) -> set[tuple[int, float]]:
    """Each sampled page's number, with a price that it declares."""
    return {
        (n, prices.amount_of(hits[0].value))
        for each in candidates
        if each.is_declared
        for n, hits in enumerate(each.sampled)
        if hits
    }

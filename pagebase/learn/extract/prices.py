"""Weighs the amounts that a page shows: which of them does its thing cost now?"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, pairwise

from lxml import etree

from pagebase.learn.extract.amounts import amount, amount_key, currency_code
from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.extract.price_tags import Amount
from pagebase.learn.extract.sheet import Sheet, Zone, described
from pagebase.learn.extract.weights import Place, Price
from pagebase.learn.extract.words import Phrases, folded, naming, phrases
from pagebase.learn.page.reading import BLOCKS, Element, visible_text
from pagebase.learn.vocabularies import Concept
from pagebase.visual.elements import box_of

_DIGIT = re.compile(r"\d")
_FREE = ("free", "gratis", "gratuit*", "kostenlos*", "бесплатн*", "免", "無料")
_RATE = re.compile(
    r"\W{0,2}(?:/|per |pro |par |je |al |a |за )\s?(?:\d+ ?)?"
    r"(?:k?g|m?l|cl|m[²2³]?|oz|fl|lb|count|lit\w+|kilo\w*|mo|mon\w+|mois|mes\w*|yr|year|week|мес\w*"
    r"|night|hour|hr|annum|nacht|stunde|jahr|nuit|heure|noche|noite|notte|hora|кг|г|月)\b"
    r"| ?(?:pcm|pw|p\.a|an hour)\b",
    re.IGNORECASE,
)
_PART = re.compile(
    r"(?:\d ?[x×]|[x×] ?\d+|(?<!\S)(?<![^\W\d] )[-−–]|(?<!\S)\+)(?: de| of)? ?\Z|\s[-−–]\Z",
    re.IGNORECASE,
)
_TIMES = re.compile(r"(?<![\w.,])(?:[2-9]|[1-4]\d) ?[x×](?: de| of)?\Z")
_LEADING = ("from", "only", "just", "nur", "jetzt", "por", "desde", "partir", "vanaf", "voor", "от")
_CURRENT = ("sale", "special", "final", "current", "now", "our*", "new", "actual", "main", "deal*")
_TICKED = etree.XPath("(. | ..)/input[@type = 'checkbox']")
_MOST_PIECES = 5
_LEVELS = 3
_MOST_LABEL_WORDS = 4
_WORDS_BEFORE = 3
_TEXTS_TO_FORMER = 6
_TEXTS_TO_NEIGHBOUR = 3
_LEAST_SALE_SHARE = Decimal("0.3")


def in_series(sheet: Sheet, amounts: list[Amount]) -> set[Amount]:
    """Those at a place that shows many prices: of other things, of variants or of quantities."""
    by_place = defaultdict(list)
    for each in amounts:
        if len(list(sheet.line(each.element, _LEVELS))) == _LEVELS:
            # A site's tiles often have the markup of the page's own price.
            is_apart = sheet.standing(each.element) <= Place.ASIDE
            by_place[sheet.place(each.element), is_apart].append(each)
    return {
        each
        for own in by_place.values()
        if len({it.text for it in own}) >= Price.MIN_SERIES or len(own) > 2 * Price.MIN_SERIES
        for each in own
    }


def shown_prices(
    sheet: Sheet, concept: Concept, amounts: list[Amount], signs: list[int]
) -> Iterator[Candidate]:
    """`signs` are the numbers of the texts such as "Add to cart"."""
    held = defaultdict(set)
    for each in amounts:
        for element in sheet.line(each.element, _LEVELS):
            held[element].add(each.text)
    shared = {element for element, texts in held.items() if len(texts) > 1}
    amounts = [it for it in amounts if it.has_currency or _is_marked(sheet, concept, it)]
    series = in_series(sheet, amounts)
    series -= {it for it in amounts if it in series and _heads_a_table(sheet, concept, it)}
    scored = [(it, _score(sheet, concept, it, signs, series, shared)) for it in amounts]
    scored = _with_rivals(sheet, concept, scored, shared)
    good = [it for it, score in scored if score is not None and score > Price.AMOUNT]
    counts = Counter(amount_key(it.text) for it in good)
    first = next((it for it in good if it.at >= sheet.title_at and it.has_currency), None)
    sizes = {it: box.style.font_size for it in good if (box := box_of(it.element))}
    largest = max(sizes.values()) if len(set(sizes.values())) > 1 else -1
    # A price falls with the quantity too, and the first of those is for one.
    places = Counter(sheet.place(it.element) for it in good)
    few = [it for it in good if places[sheet.place(it.element)] < Price.MIN_SERIES]
    former = set(_above_neighbours(sheet, concept, few))
    for each, score in scored:
        if score is not None and score <= Place.ASIDE:
            yield Candidate(each.text, score, "shown", "shown beside the page's own content")
        elif score is not None:
            total = (
                score
                + Price.FIRST * (each is first)
                + Price.REPEATED * min(2, max(0, counts[amount_key(each.text)] - 1))
                + Price.LARGEST * (sizes.get(each) == largest)
                + Price.ABOVE_NEIGHBOUR * (each in former)
            )
            source = f"shown in {described(each.element)}"
            yield Candidate(each.text, total, "shown", source, sheet.place(each.element))


def amounts_for(
    sheet: Sheet, concept: Concept, priced: list[Concept], amounts: list[Amount]
) -> list[Amount]:
    """Of several prices, such as rent and deposit, only the first may go without a label."""
    if len(priced) == 1:
        return amounts
    if concept is not priced[0]:
        return [it for it in amounts if _is_marked(sheet, concept, it)]
    return [it for it in amounts if not any(_is_marked(sheet, other, it) for other in priced[1:])]


def _heads_a_table(sheet: Sheet, concept: Concept, found: Amount) -> bool:
    """Whether it is in the first row of prices for quantities or sizes, which has no link."""
    row = next((it for it in sheet.line(found.element, _LEVELS) if it.tag == "tr"), None)
    if row is None or row.find(".//a") is not None:
        return False
    above = row.xpath("preceding-sibling::tr | ../preceding-sibling::thead")
    return len(above) == 1 and bool(phrases(concept.labels).search(folded(visible_text(above[0]))))


def _is_named(concept: Concept, names: str) -> bool:
    return naming(concept.labels).in_name(names) or concept.name.lower() in names


def _is_marked(sheet: Sheet, concept: Concept, found: Amount) -> bool:
    """Whether it has the concept's label, or an element that is named for it."""
    line = sheet.line(found.element, _LEVELS)
    is_named = any(_is_named(concept, sheet.names(it)) for it in line)
    return (is_named and not found.before.rstrip().endswith(":")) or bool(
        phrases(concept.labels).search(folded(found.before) or _label_before(sheet, found))
    )


def _with_rivals(
    sheet: Sheet, concept: Concept, scored: list[tuple[Amount, float | None]], shared: set[Element]
) -> list[tuple[Amount, float | None]]:
    """A list price or a price without tax counts only where no other stands beside it."""
    good = {it: score for it, score in scored if score is not None and score > Price.AMOUNT}
    lesser = {it for it in good if concept.lesser and _is_lesser(sheet, concept, it, shared)}
    # "Regular" and "original" name the elements of prices that are not reduced, too.
    named = {it for it in good if naming(concept.lesser).in_name(sheet.names(it.element))}
    beaten = {
        each
        for each in lesser | named
        for rival in good.keys() - lesser - named
        if abs(rival.at - each.at) <= Price.TEXTS_TO_RIVAL
        and good[rival] > good[each] - Price.RIVAL_WITHIN
        and rival.has_currency
        and (each in lesser or _size(rival.text) < _size(each.text))
        and _LEAST_SALE_SHARE * _size(each.text) < _size(rival.text) != _size(each.text)
    }
    return [(it, Price.AMOUNT if it in beaten else score) for it, score in scored]


def _size(text: str) -> Decimal:
    return Decimal(amount_key(text))


def _is_lesser(sheet: Sheet, concept: Concept, found: Amount, shared: set[Element]) -> bool:
    label = folded(found.before) or _label_before(sheet, found)
    line = [it for it in sheet.line(found.element, _LEVELS) if it not in shared]
    after = found.after
    if not after and line and found.at + 1 < len(sheet.texts):
        # Where they share no element of their own, the next words may label the next price.
        is_own = line[-1] in (it := sheet.parents[found.at + 1], *it.iterancestors())
        after = sheet.texts[found.at + 1] * is_own
    words = naming(concept.lesser)
    return bool(
        phrases(concept.lesser).fullmatch(label)
        or words.search(label)
        or (words.search if found.after else words.match)(folded(after.replace("+", " plus ")))
    )


def are_comparable(one: str, other: str) -> bool:
    """Whether two amounts could be prices of one thing. One of them may be in cents."""
    low, high = sorted(map(_size, (one, other)))
    return _LEAST_SALE_SHARE * high < low or 100 * low == high or not low


def own_amount(sheet: Sheet, key: str, amounts: list[Amount]) -> Amount | None:
    """The first with this key in the page's own content."""
    own = (it for it in amounts if amount_key(it.text) == key)
    return next((it for it in own if sheet.standing(it.element) == 0), None)


def is_by_title(sheet: Sheet, own: Amount) -> bool:
    """Whether it stands right by the title, and all but alone."""
    is_near = -_TEXTS_TO_NEIGHBOUR <= own.at - sheet.title_at <= Price.TEXTS_TO_RIVAL
    is_alone = len(f"{own.before} {own.after}".split()) <= 1
    return (
        is_near and is_alone and not (_goes_on_with_sentence(sheet, own) or _is_extra(sheet, own))
    )


def _is_extra(sheet: Sheet, found: Amount) -> bool:
    """Whether it is the price of something that a buyer may tick."""
    return any(_TICKED(it) for it in sheet.line(found.element, _LEVELS) if it.tag == "label")


def is_reduced(sheet: Sheet, own: Amount, amounts: list[Amount]) -> bool:
    """Whether it stands right by the title, beside a price that is struck out."""
    near = (it for it in amounts if abs(it.at - own.at) <= _TEXTS_TO_FORMER)
    is_near = abs(own.at - sheet.title_at) <= Price.TEXTS_TO_SIGN
    return is_near and any(sheet.zone(it.element) == {Zone.STRUCK} for it in near)


def free_of_charge(sheet: Sheet, concept: Concept) -> Iterator[Candidate]:
    """`Free`, alone or with a label."""
    free, labels = phrases(concept.free), phrases(concept.labels)
    for at, words in sheet.short_texts if concept.free else ():
        if at in sheet.near_title and (found := free.search(words)):
            before, after = words[: found.start()].strip(), words[found.end() :].strip()
            label = before or folded(sheet.texts[at - 1] if at else "")
            is_labelled = bool(labels.fullmatch(label))
            if is_labelled or not (before or after):
                score = Price.FREE + Price.LABELLED * is_labelled
                score += Place.NEAR_TITLE * sheet.nearness(at) + sheet.standing(sheet.parents[at])
                yield Candidate("0", score, "shown", f"the words “{sheet.texts[at]}”")


def _above_neighbours(sheet: Sheet, concept: Concept, amounts: list[Amount]) -> Iterator[Amount]:
    """Of two prices side by side, the higher is mostly the former one."""
    plain = phrases((*_LEADING, *_CURRENT, *concept.labels))
    for pair in pairwise(amounts):
        low, high = sorted(pair, key=lambda it: _size(it.text))
        if (
            pair[1].at - pair[0].at <= _TEXTS_TO_NEIGHBOUR
            and low.has_currency
            and high.has_currency
            and _LEAST_SALE_SHARE * _size(high.text) < _size(low.text) < _size(high.text)
            and currency_code(low.text, []) == currency_code(high.text, [])
        ):
            # Other words say that the lower one is a price on some condition.
            label = folded(low.before) or _label_before(sheet, low)
            if low is pair[0] or not label or plain.fullmatch(label.split()[-1]):
                yield high


def _score(
    sheet: Sheet,
    concept: Concept,
    found: Amount,
    signs: list[int],
    series: set[Amount],
    shared: set[Element],
) -> float | None:
    """The `shared` elements hold several prices, and may be named after any of them."""
    if (standing := sheet.standing(found.element)) <= Place.ASIDE:
        return standing
    labels, avoided = phrases(concept.labels), phrases(concept.avoid)
    line = list(sheet.line(found.element, _LEVELS))
    names = [sheet.names(it) for it in line]
    own_names = [sheet.names(it) for it in line if it is found.element or it not in shared]
    is_named = any(_is_named(concept, it) or "price" in it for it in names)
    before, after = folded(found.before), folded(found.after)
    if found.at in signs:
        before = after = ""
    words = len(f"{before} {after}".split())
    is_near_sign = any(abs(it - found.at) <= Price.TEXTS_TO_SIGN for it in signs)
    label = before or _label_before(sheet, found)
    is_labelled = bool(labels.search(label))
    if amount_key(found.text) == "0." and not (concept.free and is_labelled):
        return None
    # "$5 shipping" is a charge, and "$5 + shipping" a price.
    is_joined = found.after.lstrip()[:1].isalpha() and bool(avoided.match(after))
    is_avoided = bool(avoided.search(" ".join(label.split()[-_WORDS_BEFORE:])))
    # "Free shipping" is no charge, and so not what the next amount is.
    is_avoided = is_avoided and not (not before and phrases(_FREE).search(label))
    lead = found.before or _lead_in(sheet, found)
    known = _usual_leads(concept)
    own_label = before or (label if lead else "")
    is_other = len(own_label) > 2 and not (is_named or is_labelled or known.search(own_label))
    is_rate = "/" in concept.avoid and _RATE.match(found.after or _text_after(sheet, found))
    return (
        Price.AMOUNT
        + min(standing, Price.ONE_OF_A_SERIES * (found in series and not is_labelled))
        + Place.NEAR_TITLE * sheet.nearness(found.at)
        + Price.WITHOUT_CURRENCY * (not found.has_currency)
        + Price.NAMED * is_named
        + Price.LABELLED * (is_labelled and not is_avoided)
        + Price.NAMED_CURRENT * (is_named and any(map(phrases(_CURRENT).in_name, names[:2])))
        + Price.AVOIDED_NAME * any(map(avoided.in_name, own_names))
        - Price.NAMED * (is_named and avoided.in_name(sheet.names(found.element)))
        + (Price.AVOIDED_WORD if before else Price.AVOIDED_NEIGHBOUR) * is_avoided
        + Price.AVOIDED_WORD * is_joined
        + Price.STRUCK * (Zone.STRUCK in sheet.zone(found.element))
        + Price.RATE * bool(is_rate or _PART.search(found.before) or _TIMES.search(lead))
        + Price.OTHER_LABEL * is_other
        + Price.IN_SENTENCE * (not is_named and _goes_on_with_sentence(sheet, found))
        + Price.TO_TICK * _is_extra(sheet, found)
        + Price.PER_WORD_BESIDE * max(0, words - 2)
        + (Price.NEAR_SIGN if is_near_sign else Price.AFTER_LINK * _follows_a_link(sheet, found))
    )


def _usual_leads(concept: Concept) -> Phrases:
    return phrases((*_LEADING, *_CURRENT, *concept.lesser))


def is_in_passing(sheet: Sheet, concept: Concept, own: Amount) -> bool:
    """Whether nothing marks it as a price, and other words lead to it, as `Oil rose to` does."""
    lead = folded(own.before or _lead_in(sheet, own))
    if not lead and any(it.tag in ("td", "dd") for it in sheet.line(own.element, 2)):
        lead = _label_before(sheet, own)
    is_usual = len(lead.split()) <= _MOST_LABEL_WORDS and _usual_leads(concept).search(lead)
    return len(lead) > 2 and not (is_usual or _is_marked(sheet, concept, own))


def _lead_in(sheet: Sheet, found: Amount) -> str:
    """The text before it on its line."""
    if not found.at or found.at - 1 == sheet.title_at:
        return ""
    own, other = (
        next((it for it in (element, *element.iterancestors()) if it.tag in BLOCKS), None)
        for element in (found.element, sheet.parents[found.at - 1])
    )
    return sheet.texts[found.at - 1] if own is other else ""


def _goes_on_with_sentence(sheet: Sheet, found: Amount) -> bool:
    """Whether it is stressed within running text, as in `and pay only <b>$9</b>`."""
    before = _lead_in(sheet, found)
    is_running = bool(before) and sheet.parents[found.at - 1] in found.element.iterancestors()
    return is_running and len(before.split()) > _MOST_LABEL_WORDS and before[-1].isalpha()


def _follows_a_link(sheet: Sheet, found: Amount) -> bool:
    """Whether its box holds little but a link to another page, whose price it then is."""
    before = list(sheet.line(sheet.parents[found.at - 1], _LEVELS)) if found.at else []
    box = next((it for it in sheet.line(found.element, _LEVELS) if it in before), None)
    if box is None or not any(it.tag == "a" and sheet.leads_away(it) for it in before):
        return False
    return next(islice(filter(str.strip, box.itertext()), _MOST_PIECES, None), None) is None


def _label_before(sheet: Sheet, found: Amount) -> str:
    """The short text before it, unless that belongs to something else."""
    for at in range(
        found.at - 1, max(sheet.title_at if found.at > sheet.title_at else -1, found.at - 3), -1
    ):
        text = sheet.texts[at]
        if _DIGIT.search(text) or len(text.split()) > _MOST_LABEL_WORDS:
            break
        if len(label := folded(text)) > 1:
            is_own = _share_a_row(sheet.parents[at], found.element)
            return label if is_own and not _trails_an_amount(sheet, at, found.element) else ""
    return ""


def _trails_an_amount(sheet: Sheet, at: int, element: Element) -> bool:
    """Whether the text shares an element with the amount before it, which `element` is outside."""
    if not (at and amount().search(sheet.texts[at - 1])) or sheet.texts[at].endswith(":"):
        return False
    holders = set(sheet.line(sheet.parents[at - 1], _LEVELS))
    holders.intersection_update(sheet.line(sheet.parents[at], _LEVELS))
    return bool(holders.difference((element, *element.iterancestors())))


def _text_after(sheet: Sheet, found: Amount) -> str:
    at = found.at + 1
    is_beside = at < len(sheet.texts) and _share_a_row(sheet.parents[at], found.element)
    return " ".join(sheet.texts[at : at + 2]) if is_beside else ""


def _share_a_row(one: Element, other: Element) -> bool:
    near = {one, *islice(one.iterancestors(), 2)}
    return not near.isdisjoint((other, *islice(other.iterancestors(), _LEVELS)))

"""What speaks for and against a page being about one thing, apart from its values."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from pagebase.learn.extract import asides, prices
from pagebase.learn.extract.amounts import amount_key
from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.extract.declared import Own, name_of
from pagebase.learn.extract.lists import fits_pattern
from pagebase.learn.extract.price_tags import Amount
from pagebase.learn.extract.sheet import Sheet, Zone
from pagebase.learn.extract.weights import Declared, Place, Price, Shown, Subject, Verdict
from pagebase.learn.extract.words import Phrases, folded, folded_name, phrases, similarity
from pagebase.learn.page.reading import Element
from pagebase.learn.vocabularies import Vocabulary

_LISTINGS = frozenset(("CollectionPage", "SearchResultsPage", "OfferCatalog"))
_WRITINGS = frozenset(("Article", "NewsArticle", "BlogPosting", "DiscussionForumPosting", "QAPage"))
_THINGS = frozenset(("Product", "ProductGroup", "Recipe", "JobPosting", "Event"))
# Any page may declare its site's owner or its venue, so these count only with the page's title.
_PLACES_AND_SERVICES = frozenset((
    "Hotel", "Hostel", "Motel", "Resort", "BedAndBreakfast", "Campground", "LodgingBusiness",
    "VacationRental", "HotelRoom", "Accommodation", "Apartment", "House", "SingleFamilyResidence",
    "Residence", "RealEstateListing", "Restaurant", "LocalBusiness", "TouristAttraction",
    "TouristTrip", "Flight", "Course", "Service",
))  # fmt: skip
_HOME = re.compile(r"https?://[^/?]+/?(?:\?(?:utm_|\w*clid|srsltid).*)?")
_CONTROL_NAMES = ("value", "name", "id", "class", "alt", "src", "action", "aria-label")
_LINK_NAMES = ("class", "id", "onclick")
_LABEL_END = re.compile("[:：]")
_MOST_BUTTON_PIECES = 4
_MOST_WORDS_OF_ERROR = 10


def signs_of(sheet: Sheet, vocabulary: Vocabulary) -> list[int]:
    """The numbers of the texts in the page's own content that mark its kind."""
    if not (vocabulary.signs or vocabulary.controls):
        return []
    wanted = phrases(vocabulary.signs)
    found = [
        at
        for at, words in sheet.short_texts
        if len(words) <= Shown.MAX_LABEL_CHARS and wanted.in_name(words)
    ]
    found = [at for at in found if sheet.standing(sheet.parents[at]) >= Place.HIDDEN]
    if not found and sheet.texts:
        controls = _controls(sheet, vocabulary)
        return [sheet.title_at] * any(sheet.standing(it) >= Place.HIDDEN for it in controls)
    return found


def can_act(sheet: Sheet, vocabulary: Vocabulary, signs: list[int]) -> bool:
    """Whether the page has a sign, and no button that it may belong to is disabled."""
    if not signs or any(map(_is_disabled, sheet.line(sheet.parents[signs[0]], 3))):
        return False
    disabled = filter(_is_disabled, sheet.root.iter("input", "button"))
    wanted = _control_words(vocabulary)
    return not any(_is_control(wanted, it) and sheet.standing(it) == 0 for it in disabled)


def _is_disabled(element: Element) -> bool:
    return element.get("disabled") is not None or "disabled" in element.get("class", "").split()


def _is_control(wanted: Phrases, element: Element) -> bool:
    """Programmers name a button in English, whatever it says."""
    if element.get("type") == "hidden":
        return False
    given = [it for name, it in element.items() if name in _CONTROL_NAMES]
    if element.tag == "button":
        given.append(" ".join(islice(element.itertext(), _MOST_BUTTON_PIECES)))
    return any(map(wanted.in_name, map(folded_name, given)))


def _control_words(vocabulary: Vocabulary) -> Phrases:
    return phrases(vocabulary.signs + vocabulary.controls)


def _controls(sheet: Sheet, vocabulary: Vocabulary) -> Iterator[Element]:
    fields = sheet.root.iter("input", "button", "form", "select")
    yield from filter(partial(_is_control, _control_words(vocabulary)), fields)
    signs = phrases(vocabulary.signs)
    others = [it for it in sheet.root.iter("a") if any(map(signs.in_name, _link_names(it)))]
    others += (sheet.parents[at] for at, names in sheet.named_texts if signs.in_name(names))
    own = {it for it in others if sheet.standing(it) >= Place.HIDDEN}
    # A list has one for each of its things.
    yield from own if len(own) <= Subject.MIN_TILES else ()


def _link_names(link: Element) -> Iterator[str]:
    for name, value in link.items():
        if name in _LINK_NAMES or (name == "href" and (value := value.partition("?")[2])):
            yield folded_name(value)


class Marks:
    """`found` has each column's candidates, and `price` is the best one that the page shows."""

    def __init__(
        self,
        sheet: Sheet,
        vocabulary: Vocabulary,
        own: Own,
        found: dict[str, list[Candidate]],
        price: Candidate | None,
        amounts: list[Amount],
    ) -> None:
        self._sheet, self._vocabulary, self._own, self._found = sheet, vocabulary, own, found
        self._price_score, self._amounts = price.score if price else 0, amounts
        self._price_key = amount_key(str(price.value)) if price else ""

    def points(self, signs: list[int]) -> int:
        sheet, own, types = self._sheet, self._own, self._vocabulary.types
        kinds = {kind for thing in sheet.things for kind in thing.types}
        genre = folded(str(sheet.open_graph.get("type", ""))).split()
        is_marked = any(it.lower() in genre for it in types)
        points = Subject.SIGN * (bool(signs) or self._is_reduced() or self._has_fitting_list())
        points += Subject.ADDRESS * self._has_telling_address()
        is_listing = self._lists_others(signs)
        if own.is_titled:
            return points + Subject.DECLARED_AS_TITLED + Subject.LISTING * is_listing
        columns = self._vocabulary.columns
        has_list = any(it.kind == "list" and self._found[it.name] for it in columns)
        return (
            points
            + Subject.DECLARED * bool(own.things or (is_marked and "group" not in genre))
            + Subject.OTHER_GENRE * bool(kinds & _WRITINGS and not has_list)
            + Subject.OTHER_THING * bool(types and kinds & _THINGS.difference(types))
            + (0 if signs or own.things else self._doubts())
            + Subject.HOME_PAGE * any(map(_HOME.fullmatch, sheet.addresses[-1:]))
            + Subject.NO_THING * self._is_about_nothing()
            + Subject.LISTING * bool(is_listing or kinds & _LISTINGS or self._stands_in_rows())
        )

    def _doubts(self) -> int:
        """Of a page that neither declares the thing nor has a sign of it."""
        if self._declares_another() or self._has_avoided_phrase():
            return Subject.OTHER_THING
        concept = next((it for it in self._vocabulary.columns if it.kind == "price"), None)
        own = self._shown_at() if self._price_score >= Subject.CLEAR_VALUE else None
        is_counted = concept and concept.name in self._vocabulary.telling
        if concept and own and is_counted and prices.is_in_passing(self._sheet, concept, own):
            return Subject.IN_PASSING
        return 0

    def _declares_another(self) -> bool:
        types = self._vocabulary.types
        return bool(types) and any(
            _PLACES_AND_SERVICES.intersection(thing.types)
            and similarity(name_of(thing), self._sheet.title) >= Subject.MIN_SIMILARITY
            for thing in self._sheet.things
            if _PLACES_AND_SERVICES.isdisjoint(types)
        )

    def _has_avoided_phrase(self) -> bool:
        """As a whole text or a label, such as `Apply now` and `Salary: £9`."""
        sheet, avoided = self._sheet, phrases(self._vocabulary.avoid)
        return any(
            avoided.match(words)
            and avoided.fullmatch(folded(_LABEL_END.split(sheet.texts[at])[0]))
            and at > sheet.title_at
            and at in sheet.near_title
            and sheet.standing(sheet.parents[at]) == 0
            for at, words in sheet.short_texts
        )

    def _is_said_to_be_gone(self) -> bool:
        """Whether `Sold out` or its like follows the title. A list's filter has `In stock` too."""
        start = self._sheet.title_at + 1
        after = folded(" ".join(self._sheet.texts[start : start + Subject.TEXTS_TO_STATE]))
        for concept in (it for it in self._vocabulary.columns if it.usual):
            said = [it.value for it in self._found[concept.name] if it.score >= Verdict.ENOUGH]
            if len(said) == 1 and said != [concept.usual]:
                return bool(phrases(dict(concept.choices)[str(said[0])]).search(after))
        return False

    def _is_about_nothing(self) -> bool:
        words, sections = folded(self._sheet.title), phrases(self._vocabulary.paths)
        # Such as "Events" at /events/.
        if sections.fullmatch(words) and folded(self._sheet.url).endswith(f" {words}"):
            return True
        is_short = len(words.split()) <= _MOST_WORDS_OF_ERROR
        return bool(
            asides.NO_THING.fullmatch(words) or (is_short and asides.NO_THING_WITHIN.search(words))
        )

    def _has_telling_address(self) -> bool:
        """Such as `/product/tea`, or one that holds a clear id, or any id with a clear price."""
        wanted = phrases(self._vocabulary.paths)
        for address in self._sheet.addresses:
            steps = re.split("[/?]", address.partition("#")[0].rstrip("/"))[3:-1]
            if address.startswith("http") and any(
                wanted.fullmatch(folded_name(it.partition(".")[0])) for it in steps
            ):
                return True
        ids = (self._found[it.name] for it in self._vocabulary.columns if it.kind == "id")
        is_priced = self._price_score >= Subject.CLEAR_PRICE
        return any(
            (is_priced and own[0].origin == "address" and own[0].score >= Verdict.ENOUGH)
            or (own[0].score >= Subject.CLEAR_ID and "address" in own[0].source)
            for own in ids
            if own
        )

    def _has_fitting_list(self) -> bool:
        lists = (it for it in self._vocabulary.columns if it.kind == "list")
        return any(fits_pattern(it, own.value) for it in lists for own in self._found[it.name][:1])

    def _shown_at(self) -> Amount | None:
        return prices.own_amount(self._sheet, self._price_key, self._amounts)

    def _is_reduced(self) -> bool:
        own = self._shown_at()
        return bool(own and prices.is_reduced(self._sheet, own, self._amounts))

    def _stands_in_rows(self) -> bool:
        """Whether the best price, or a fact's first label, is that of one row of a list."""
        sheet, own = self._sheet, self._shown_at()
        if own and self._are_rows(own.element, [it.element for it in self._amounts]):
            return not self._is_said_to_be_gone()
        for concept in self._vocabulary.columns:
            if concept.name in self._vocabulary.telling and concept.kind in ("text", "date", "id"):
                if concept.choices or not self._found[concept.name]:
                    continue
                labels = phrases(concept.labels)
                given = [sheet.parents[at] for at, it in sheet.short_texts if labels.match(it)]
                given = [it for it in given if not sheet.zone(it)]
                if given and self._are_rows(given[0], given):
                    return True
        return False

    def _are_rows(self, first: Element, others: list[Element]) -> bool:
        """Whether its place is used several times, each beside a link to another page."""
        place = self._sheet.place(first)
        rows = (it for it in others if it.tag == first.tag and self._sheet.place(it) == place)
        links = set(map(self._link_beside, rows)) if self._link_beside(first) else set()
        return None not in links and len(links) >= Price.MIN_SERIES

    def _link_beside(self, element: Element) -> str | None:
        links = (link for it in self._sheet.line(element, 3) for link in islice(it.iter("a"), 3))
        return next((it.get("href") for it in links if self._sheet.leads_away(it)), None)

    def _lists_others(self, signs: list[int]) -> bool:
        """Whether priced tiles come right after the title, where the thing's own price should."""
        sheet, found = self._sheet, self._found
        stop = sheet.title_at + Subject.TILES_WITHIN
        near = [it for it in self._amounts if it.has_currency and sheet.title_at <= it.at < stop]
        near = [it for it in near if sheet.zone(it.element) <= {Zone.STRUCK}]
        series = prices.in_series(sheet, near)
        tiles = [it for it in near if it in series or sheet.is_in_tile(it.element)]
        if len(tiles) < Subject.MIN_TILES or any(at < tiles[0].at for at in signs):
            return False
        if self._is_said_to_be_gone():
            return False
        least = {"id": Declared.MIN_CONTRADICTION, "price": Declared.VALUE}
        return self._price_score < Declared.MIN_CONTRADICTION and not any(
            found[it.name] and found[it.name][0].score >= least[it.kind]
            for it in self._vocabulary.columns
            if it.kind in least
        )

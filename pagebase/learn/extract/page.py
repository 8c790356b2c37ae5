"""Gathers all of one page's evidence for a vocabulary."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from pagebase.embedded.items import declared_in, typed_things
from pagebase.embedded.things import Thing
from pagebase.learn.extract import addresses, declared, lists, markup, prices, shown
from pagebase.learn.extract.amounts import amount, amount_key, currency_code
from pagebase.learn.extract.candidates import Candidate, key_of, merged
from pagebase.learn.extract.evidence import Evidence
from pagebase.learn.extract.forms import in_form
from pagebase.learn.extract.lessons import Lessons
from pagebase.learn.extract.price_tags import Amount, amounts_of
from pagebase.learn.extract.sheet import Sheet, Zone
from pagebase.learn.extract.subject import Marks, can_act, signs_of
from pagebase.learn.extract.titles import find_title
from pagebase.learn.extract.weights import (
    Declared,
    Id,
    Items,
    Place,
    Price,
    Shown,
    Subject,
    Title,
    Verdict,
)
from pagebase.learn.extract.words import Phrases, folded, naming, phrases
from pagebase.learn.page.reading import Element
from pagebase.learn.vocabularies import Concept, Vocabulary

_WORDY = re.compile(r"[^\W\d]{4,} .*[^\W\d]{4,}| [^\W\d]{5,}\Z")
_MOST_CHANCE_CHARS = 5
_MOST_TEXTS_OF_EMPTY_PAGE = 30


def weigh_page(root: Element, url: str, vocabulary: Vocabulary, xml: bytes = b"") -> Evidence:
    """It is faster with the root's canonical XML."""
    things = typed_things(root, url, xml) if xml else declared_in(root, url).things
    return _Page(Sheet(root, url, things, xml), vocabulary).evidence()


class _Page:
    def __init__(self, sheet: Sheet, vocabulary: Vocabulary) -> None:
        self._sheet, self._vocabulary = sheet, vocabulary
        things = declared.things_of(sheet, vocabulary)
        self._title = find_title(sheet, [declared.name_of(thing) for _, thing in things])
        self._signs = signs_of(sheet, vocabulary)
        self._measure_from_sign()
        priced = [it for it in vocabulary.columns if it.kind == "price"]
        self._prices: dict[Concept, list[Candidate]] = {}
        for concept in priced:
            amounts = prices.amounts_for(sheet, concept, priced, self._amounts)
            self._prices[concept] = [
                *prices.shown_prices(sheet, concept, amounts, self._signs),
                *prices.free_of_charge(sheet, concept),
            ]
        best = max(next(iter(self._prices.values()), []), key=lambda it: it.score, default=None)
        self._price = best
        key = amount_key(str(best.value)) if best and best.score >= Verdict.ENOUGH else ""
        self._own = self._own_things(things)._replace(shown_price=key)
        if self._own.things and self._is_title_general() and self._is_sole_subject():
            self._own = self._own._replace(is_titled=True)
        if not (self._own.is_titled or self._is_borne_out()):
            self._own = self._own._replace(things=[])

    def _own_things(self, things: list[tuple[str, Thing]]) -> declared.Own:
        """Plug-ins declare things with only a name and a rating. Those with values go first."""
        sheet, vocabulary = self._sheet, self._vocabulary
        own = declared.own_things(sheet, things)
        if len(things) < 2 or declared.has_values(own.things, vocabulary):
            return own
        full = [it for it in things if declared.has_values([it], vocabulary)]
        other = declared.own_things(sheet, full)
        if other.is_titled or (other.things and not own.is_titled):
            return other
        has_lists = any(it.kind == "list" for it in vocabulary.columns)
        is_first_own = has_lists and not own.things and len(full) < Subject.MIN_TILES
        return own._replace(things=full[:1]) if is_first_own else own

    def _measure_from_sign(self) -> None:
        """Where no heading surely names the thing, its values stand near its button or its id."""
        sheet, anchors = self._sheet, self._signs
        if self._title and self._title.origin == "shown":
            after = sheet.texts[sheet.title_at : sheet.title_at + Price.TEXTS_TO_SIGN]
            is_near = any(at in sheet.near_title for at in anchors)
            if is_near or self._title.score >= Title.SURE or amount().search(" ".join(after)):
                return
        elif not anchors:
            ids = (it for it in self._vocabulary.columns if it.kind == "id")
            labels = naming(tuple(label for it in ids for label in it.labels))
            anchors = [at for at, words in sheet.short_texts if labels.fullmatch(words)]
        if anchors:
            sheet.set_title(max(0, anchors[0] - Place.TEXTS_BEFORE_TITLE), sheet.title)

    def _is_borne_out(self) -> bool:
        """Whether a declared thing that has another name than the page is still the page's own."""
        sheet, own = self._sheet, self._own
        if not (own.things and self._title and self._title.origin == "shown"):
            return True
        name = declared.name_of(own.things[0][1])
        # Another thing's name would be shown.
        is_unopposed = not name or not (own.shown_price or name in sheet.texts)
        if self._signs and len(own.things) == 1 and is_unopposed:
            return True
        if self._signs and declared.has_own_address(sheet, own.things[0][1]):
            return True
        for concept in self._vocabulary.columns:
            is_telling = concept.name in self._vocabulary.telling and not concept.choices
            for each in declared.declared_values(sheet, own, concept) if is_telling else ():
                if each.origin == "declared" and not each.source.startswith("OpenGraph"):
                    key = key_of(concept, each.value)
                    if concept.kind == "list" or key == own.shown_price or self._shows(each):
                        return True
                    if concept.kind == "id" and any(addresses.in_address(sheet, [each])):
                        return True
        return False

    def _is_title_general(self) -> bool:
        """As "Job details" and "Careers" are."""
        general = phrases((*self._vocabulary.signs, *self._vocabulary.paths))
        return not self._title or bool(general.fullmatch(folded(self._sheet.title)))

    def _is_sole_subject(self) -> bool:
        """Whether the declared thing has a heading to itself, or scripts have yet to show it."""
        sheet, name = self._sheet, declared.name_of(self._own.things[0][1])
        holders = [it for text, it in zip(sheet.texts, sheet.parents, strict=True) if text == name]
        return len(sheet.texts) <= _MOST_TEXTS_OF_EMPTY_PAGE or any(
            it.tag in ("h1", "h2") and sheet.standing(it) == 0 for it in holders
        )

    def _labelled_titles(self, concept: Concept) -> Iterator[Candidate]:
        """`Job title: Baker`, for a page whose headings do not name its thing."""
        is_general = self._is_title_general()
        if is_general or (self._title and self._title.score < Title.SURE):
            for each in shown.labelled_values(self._sheet, concept, self._labels):
                is_plain = is_general or concept.name.lower() in each.source.lower()
                if is_plain and each.score > Shown.LABELLED:
                    yield each._replace(score=each.score + Title.SURE)

    def _is_name_shown(self, given: Candidate) -> bool:
        return self._own.is_titled or self._shows(given)

    def _shows(self, given: Candidate) -> bool:
        sheet, words = self._sheet, f" {folded(str(given.value))} "
        return len(words) > _MOST_CHANCE_CHARS and any(
            words in f" {text} " and sheet.standing(sheet.parents[at]) == 0
            for at, text in sheet.short_texts
        )

    def evidence(self) -> Evidence:
        sheet, columns = self._sheet, self._vocabulary.columns
        found = {it.name: self._candidates(it)[: Verdict.KEPT] for it in columns}
        amounts = self._amounts if self._prices else []
        marks = Marks(sheet, self._vocabulary, self._own, found, self._price, amounts)
        points = marks.points(self._signs)
        evidence = Evidence(sheet.host, sheet.language, sheet.title, points, found)
        if any(it.kind == "currency" for it in columns):
            priced = (each for it in columns if it.kind == "price" for each in found[it.name])
            keys = {amount_key(str(it.value)) for it in priced}
            for each in sorted(self._amounts, key=lambda it: sheet.nearness(it.at)):
                is_kept = each.has_currency and amount_key(each.text) in keys
                if is_kept and (code := currency_code(each.text, sheet.countries)):
                    evidence.currencies[amount_key(each.text)] = code
        lessons = Lessons(sheet, self._vocabulary)
        if self._own.is_titled:
            evidence.lessons = {it.name: lessons.of(it, found[it.name]) for it in columns}
        elif self._vocabulary.types:
            evidence.shown = lessons.shown
        return evidence

    @cached_property
    def _amounts(self) -> list[Amount]:
        return amounts_of(self._sheet, self._signs)

    @cached_property
    def _states(self) -> list[tuple[str, dict[str, object]]]:
        return declared.state_objects(self._sheet)

    @cached_property
    def _labels(self) -> Phrases:
        return phrases(tuple(chain.from_iterable(it.labels for it in self._vocabulary.columns)))

    def _ends_of(self, own: Concept) -> Phrases:
        """The headings at which a list ends."""
        others = (it for it in self._vocabulary.columns if it is not own and it.kind == "list")
        return phrases((*(label for it in others for label in it.labels), *own.avoid))

    def _formed(self, concept: Concept, found: Iterator[Candidate]) -> list[Candidate]:
        return list(filter(None, (in_form(self._sheet, concept, each) for each in found)))

    def _candidates(self, concept: Concept) -> list[Candidate]:
        given = self._formed(concept, declared.declared_values(self._sheet, self._own, concept))
        is_declared = any(it.score > Declared.OPEN_GRAPH for it in given)
        is_sure = any(
            it.score >= Declared.SURE and not lists.is_poor(concept, it.value) for it in given
        ) or (concept.kind == "image" and given)
        # An id with a pattern is a standard one. Of its own ids, a site may have several.
        is_own_id = concept.kind == "id" and not concept.pattern
        if is_sure and not (concept.kind in ("price", "title") or concept.choices or is_own_id):
            return merged(concept, given)
        seen = self._formed(concept, self._seen(concept))
        if not is_declared and self._needs_states(concept, seen):
            given += self._formed(concept, declared.state_values(self._states, concept))
        if concept.kind == "id":
            if is_own_id and all(it.score < Declared.SURE for it in given):
                seen += self._formed(concept, markup.ids_in_markup(self._sheet, concept))
            found = list(self._checked_ids(concept, given, seen))
            found = merged(concept, [*found, *addresses.in_address(self._sheet, found)])
            return self._with_last_resort(concept, found)
        if concept.kind in ("price", "list") or concept.choices:
            given = [self._checked(concept, it, seen) for it in given]
        if concept.kind == "title" and is_declared and self._is_name_shown(given[0]):
            seen = [it._replace(score=min(it.score, Verdict.ENOUGH)) for it in seen]
        if concept.kind == "price" and not is_declared and len(self._prices) == 1:
            given += markup.confirmed_prices(self._sheet, concept, seen)
        return self._with_last_resort(concept, merged(concept, [*given, *seen]))

    def _needs_states(self, concept: Concept, seen: list[Candidate]) -> bool:
        """Scripts take long to read, so they only fill gaps, and weigh in on prices and ids."""
        if concept.kind == "title":
            return False
        if concept.kind in ("price", "list") or (concept.kind == "id" and not concept.pattern):
            return not any(it.score >= Declared.SURE for it in seen)
        if concept.kind == "currency":
            sign = self._price and amount().search(str(self._price.value))
            return not sign or any(it in sign[0] for it in ("$", "kr", "¥"))
        is_named = concept.name.lower().encode() in self._sheet.scripts[1]
        is_shown = any(it.score >= Verdict.ENOUGH for it in seen)
        return not is_shown and (is_named or not self._own.is_titled)

    def _with_last_resort(self, concept: Concept, found: list[Candidate]) -> list[Candidate]:
        if found and found[0].score >= Verdict.ENOUGH:
            return found
        formed = (in_form(self._sheet, concept, it) for it in self._last_resorts(concept, found))
        return [*islice(filter(None, formed), 1), *found]

    def _last_resorts(self, concept: Concept, found: list[Candidate]) -> Iterator[Candidate]:
        """Best first. They take long to find, and count only if nothing else scores enough."""
        sheet = self._sheet
        if concept.kind == "id" and not concept.pattern:
            yield from markup.named_id(sheet, concept)
            yield from addresses.id_of_address(sheet, self._vocabulary.paths)
            vague = replace(concept, labels=concept.lesser)
            labelled = shown.labelled_values(sheet, vague, self._labels)
            for each in chain(labelled, shown.ids_within_texts(sheet, vague)):
                is_whole = " " not in each.value and in_form(sheet, concept, each) == each
                if is_whole and each.score >= Id.VAGUELY_LABELLED:
                    yield each._replace(score=Verdict.ENOUGH, origin="fallback")
        elif concept.kind == "price":
            yield from markup.price_in_markup(sheet, concept)
        elif concept.usual:
            is_doubted = any(it.value != concept.usual and it.score > 0 for it in found)
            is_priced = not self._prices or self._own.shown_price or self._own.is_titled
            if is_priced and not is_doubted and can_act(sheet, self._vocabulary, self._signs):
                yield Candidate(concept.usual, Verdict.ENOUGH, "sign", "nothing says otherwise")
        elif concept.kind == "text":
            yield from markup.named_in_title(sheet, concept)
        yield from declared.fallback_values(sheet, self._own, concept)

    def _checked_ids(
        self, concept: Concept, given: list[Candidate], seen: list[Candidate]
    ) -> Iterator[Candidate]:
        """The id that a reader is shown under a label goes before those that only programs see."""
        is_labelled = any(it.origin == "labelled" and it.score >= Verdict.ENOUGH for it in seen)
        visible = {key_of(concept, it.value) for it in seen if it.origin != "markup"}
        for each in given:
            is_unseen = key_of(concept, each.value) not in visible and not self._shows(each)
            is_weak = (is_labelled and is_unseen) or _WORDY.search(str(each.value))
            yield each._replace(score=each.score + Declared.NOT_SHOWN * bool(is_weak))
        yield from (it for it in seen if not (is_labelled and it.origin == "markup"))

    def _checked(self, concept: Concept, given: Candidate, seen: list[Candidate]) -> Candidate:
        """Declared data goes stale. A value loses if the page clearly shows another, and not it."""
        key = key_of(concept, given.value)
        best = max(seen, key=lambda it: it.score, default=None)
        own = max((it.score for it in seen if key_of(concept, it.value) == key), default=None)
        if best is None or key_of(concept, best.value) == key:
            is_stale = False
        elif concept.kind == "list":
            is_fuller = len(given.value) == 1 or (
                lists.fits_pattern(concept, best.value) and len(best.value) >= len(given.value)
            )
            is_clear = best.score > Verdict.ENOUGH and len(best.value) >= Items.MIN_ITEMS
            is_stale = is_clear and is_fuller
        elif concept.choices:
            is_stale = best.score >= Declared.MIN_CONTRADICTION and (own or 0) <= 0
        else:
            zones = {
                self._sheet.zone(it.element) for it in self._amounts if amount_key(it.text) == key
            }
            is_former = bool(zones) and all(Zone.STRUCK in it for it in zones)
            is_unweighed = own is None and (not all(zones) or self._is_shown_far_off(key))
            is_near = prices.are_comparable(str(best.value), str(given.value))
            least = Declared.MIN_CONTRADICTION if is_near else Declared.MIN_FAR_CONTRADICTION
            rival = prices.own_amount(self._sheet, key_of(concept, best.value), self._amounts)
            if is_near and rival and prices.is_by_title(self._sheet, rival):
                least = Declared.MIN_CONTRADICTION_BY_TITLE
            is_sale = is_near and rival and prices.is_reduced(self._sheet, rival, self._amounts)
            is_clear = best.score >= (Verdict.ENOUGH if is_former or is_sale else least)
            is_stale = is_clear and not is_unweighed and (own or 0) < best.score / 2
        return given._replace(score=given.score + Declared.NOT_SHOWN * is_stale)

    def _is_shown_far_off(self, key: str) -> bool:
        sheet = self._sheet
        return any(
            amount_key(found[0]) == key
            and not sheet.zone(sheet.parents[at])
            and sheet.standing(sheet.parents[at]) == 0
            for at, _ in sheet.short_texts
            if at not in sheet.near_title and (found := amount().search(sheet.texts[at]))
        )

    def _seen(self, concept: Concept) -> Iterator[Candidate]:
        sheet = self._sheet
        match concept.kind:
            case "title":
                yield from filter(None, [self._title])
                yield from self._labelled_titles(concept)
            case "price":
                yield from self._prices[concept]
            case "list":
                yield from lists.shown_lists(sheet, concept, self._ends_of(concept))
            case "image":
                yield from shown.pictures(sheet, concept)
            case "link":
                yield Candidate(sheet.addresses[-1], Verdict.ENOUGH, "meta", "the page's address")
            case "currency":
                return
            case _:
                yield from shown.labelled_values(sheet, concept, self._labels)
                if concept.choices:
                    yield from shown.chosen_phrases(sheet, concept, self._signs)
                else:
                    yield from shown.named_values(sheet, concept, self._labels)
                if concept.kind == "text" and not concept.choices:
                    yield from shown.linked_values(sheet, concept)
                if concept.kind == "date":
                    yield from shown.marked_times(sheet, concept, self._vocabulary.telling)
                if concept.kind == "id":
                    yield from shown.ids_within_texts(sheet, concept)

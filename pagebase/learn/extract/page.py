"""Gathers all of one page's evidence for a vocabulary."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from pagebase.learn.extract import declared, lists, prices, shown
from pagebase.learn.extract.amounts import amount_key, currency_code
from pagebase.learn.extract.candidates import Candidate, key_of, merged
from pagebase.learn.extract.evidence import Evidence
from pagebase.learn.extract.forms import in_form
from pagebase.learn.extract.sheet import Sheet, Zone
from pagebase.learn.extract.titles import find_title
from pagebase.learn.extract.weights import Declared, Items, Place, Shown, Subject, Title, Verdict
from pagebase.learn.extract.words import Phrases, folded, phrases
from pagebase.learn.page.reading import Element
from pagebase.learn.vocabularies import Concept, Vocabulary

_LISTINGS = frozenset(("CollectionPage", "SearchResultsPage", "OfferCatalog"))
_WRITINGS = frozenset(("Article", "NewsArticle", "BlogPosting", "DiscussionForumPosting", "QAPage"))
_THINGS = frozenset(("Product", "ProductGroup", "Recipe", "JobPosting", "Event"))
_WORDY = re.compile(r"[^\W\d]{4,} .*[^\W\d]{4,}| [^\W\d]{5,}\Z")
_HOME = re.compile(r"https?://[^/?]+/?(?:\?(?:utm_|\w*clid|srsltid).*)?")
_TAUGHT_KINDS = ("text", "title", "id", "number", "date")
_MOST_LESSON_TEXTS = 150
_MOST_CHANCE_CHARS = 5
_MOST_ITEMS = 400


def weigh_page(root: Element, url: str, vocabulary: Vocabulary) -> Evidence:
    return _Page(Sheet(root, url), vocabulary).evidence()


class _Page:
    def __init__(self, sheet: Sheet, vocabulary: Vocabulary) -> None:
        self._sheet, self._vocabulary = sheet, vocabulary
        things = declared.things_of(sheet, vocabulary)
        self._title = find_title(sheet, [declared.name_of(thing) for _, thing in things])
        self._signs = shown.signs_of(sheet, vocabulary.signs) if vocabulary.signs else []
        is_lost = not (self._title and self._title.origin == "shown")
        if self._signs and (is_lost or all(at not in sheet.near_title for at in self._signs)):
            self._measure_from_sign(is_lost=is_lost)
        self._prices = {
            it: list(prices.shown_prices(sheet, it, self._amounts, self._signs))
            for it in vocabulary.columns
            if it.kind == "price"
        }
        best = max(next(iter(self._prices.values()), []), key=lambda it: it.score, default=None)
        self._price_score = best.score if best else 0
        key = amount_key(str(best.value)) if best and best.score >= Verdict.ENOUGH else ""
        self._own = declared.own_things(sheet, things)._replace(shown_price=key)
        if not (self._own.is_titled or self._is_borne_out()):
            self._own = self._own._replace(things=[])

    def _measure_from_sign(self, *, is_lost: bool) -> None:
        """Where no heading surely names the thing, its values stand near its button."""
        if is_lost or (self._title and self._title.score < Title.SURE):
            at = max(0, self._signs[0] - Place.TEXTS_BEFORE_TITLE)
            self._sheet.set_title(at, self._sheet.title)

    def _is_borne_out(self) -> bool:
        """Whether a declared thing that has another name than the page is still the page's own."""
        sheet, own = self._sheet, self._own
        if not (own.things and self._title and self._title.origin == "shown"):
            return True
        for concept in self._vocabulary.columns:
            is_telling = concept.name in self._vocabulary.telling and not concept.choices
            for each in declared.declared_values(sheet, own, concept) if is_telling else ():
                if each.origin == "declared" and not each.source.startswith("OpenGraph"):
                    key = key_of(concept, each.value)
                    if concept.kind == "list" or key == own.shown_price or self._shows(each):
                        return True
        return False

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
        evidence = Evidence(sheet.host, sheet.language, sheet.title, self._points(found), found)
        if any(it.kind == "currency" for it in columns):
            priced = (each for it in columns if it.kind == "price" for each in found[it.name])
            keys = {amount_key(str(it.value)) for it in priced}
            for each in sorted(self._amounts, key=lambda it: sheet.nearness(it.at)):
                is_kept = each.has_currency and amount_key(each.text) in keys
                if is_kept and (code := currency_code(each.text, sheet.countries)):
                    evidence.currencies[amount_key(each.text)] = code
        if self._own.is_titled:
            evidence.lessons = {it.name: self._lessons(it, found[it.name]) for it in columns}
        elif self._vocabulary.types:
            evidence.shown = self._shown
        return evidence

    @cached_property
    def _amounts(self) -> list[prices.Amount]:
        return prices.amounts_of(self._sheet)

    @cached_property
    def _states(self) -> list[tuple[str, dict[str, object]]]:
        return declared.state_objects(self._sheet)

    def _labels(self, without: Concept | None = None) -> Phrases:
        concepts = [it for it in self._vocabulary.columns if it is not without]
        if without:
            concepts = [it for it in concepts if it.kind == "list"]
        avoided = without.avoid if without else ()
        return phrases((*(label for it in concepts for label in it.labels), *avoided))

    def _formed(self, concept: Concept, found: Iterator[Candidate]) -> list[Candidate]:
        return list(filter(None, (in_form(self._sheet, concept, each) for each in found)))

    def _candidates(self, concept: Concept) -> list[Candidate]:
        given = self._formed(concept, declared.declared_values(self._sheet, self._own, concept))
        is_declared = any(it.score > Declared.OPEN_GRAPH for it in given)
        is_sure = any(
            it.score >= Declared.SURE and not (isinstance(it.value, list) and len(it.value) == 1)
            for it in given
        ) or (concept.kind == "image" and given)
        # An id with a pattern is a standard one. Of its own ids, a site may have several.
        is_own_id = concept.kind == "id" and not concept.pattern
        if is_sure and not (concept.kind in ("price", "title") or concept.choices or is_own_id):
            return merged(concept, given)
        seen = self._formed(concept, self._seen(concept))
        if not is_declared and concept.kind != "title":
            given += self._formed(concept, declared.state_values(self._states, concept))
        if concept.kind == "id":
            found = list(self._checked_ids(concept, given, seen))
            found = merged(concept, [*found, *shown.in_address(self._sheet, found)])
            if is_own_id and all(it.score < Verdict.ENOUGH for it in found):
                found[:0] = shown.id_ending_address(self._sheet)
            return found
        if concept.kind in ("price", "list") or concept.choices:
            given = [self._checked(concept, it, seen) for it in given]
        if concept.kind == "title" and is_declared and self._is_name_shown(given[0]):
            seen = [it._replace(score=min(it.score, Verdict.ENOUGH)) for it in seen]
        return merged(concept, [*given, *seen])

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
            is_stale = best.score > Verdict.ENOUGH and len(best.value) >= Items.MIN_ITEMS
        elif concept.choices:
            is_stale = best.score >= Declared.MIN_CONTRADICTION and (own or 0) <= 0
        else:
            zones = {
                self._sheet.zone(it.element) for it in self._amounts if amount_key(it.text) == key
            }
            is_former = bool(zones) and all(Zone.STRUCK in it for it in zones)
            is_unweighed = own is None and not all(zones)
            is_clear = best.score >= (Verdict.ENOUGH if is_former else Declared.MIN_CONTRADICTION)
            is_stale = is_clear and not is_unweighed and (own or 0) < best.score / 2
        return given._replace(score=given.score + Declared.NOT_SHOWN * is_stale)

    def _seen(self, concept: Concept) -> Iterator[Candidate]:
        sheet = self._sheet
        match concept.kind:
            case "title":
                yield from filter(None, [self._title])
            case "price":
                yield from self._prices[concept]
            case "list":
                yield from lists.shown_lists(sheet, concept, self._labels(without=concept))
            case "image":
                yield from shown.pictures(sheet, concept)
            case "link":
                yield Candidate(sheet.addresses[-1], Verdict.ENOUGH, "meta", "the page's address")
            case "currency":
                return
            case _:
                yield from shown.labelled_values(sheet, concept, self._labels())
                if concept.choices:
                    yield from shown.chosen_phrases(sheet, concept, self._signs)
                else:
                    yield from shown.named_values(sheet, concept, self._labels())
                if concept.kind == "id":
                    yield from shown.ids_in_markup(sheet, concept)

    def _points(self, found: dict[str, list[Candidate]]) -> int:
        sheet, own = self._sheet, self._own
        kinds = {kind for thing in sheet.things for kind in thing.types}
        genre = folded(str(sheet.open_graph.get("type", ""))).split()
        is_marked = any(it.lower() in genre for it in self._vocabulary.types)
        points = Subject.SIGN * bool(self._signs)
        if own.is_titled:
            points += Subject.DECLARED_AS_TITLED
        elif own.things or (is_marked and "group" not in genre):
            points += Subject.DECLARED
        if not own.is_titled and kinds & _WRITINGS and not self._has_list(found):
            points += Subject.OTHER_GENRE
        if not own.is_titled:
            others = _THINGS.difference(self._vocabulary.types) if self._vocabulary.types else ()
            points += Subject.OTHER_GENRE * (not kinds.isdisjoint(others))
            points += Subject.HOME_PAGE * any(map(_HOME.fullmatch, sheet.addresses[-1:]))
        is_listing = not own.is_titled and bool(kinds & _LISTINGS)
        return points + Subject.LISTING * (is_listing or self._lists_others(found))

    def _has_list(self, found: dict[str, list[Candidate]]) -> bool:
        return any(it.kind == "list" and found[it.name] for it in self._vocabulary.columns)

    def _lists_others(self, found: dict[str, list[Candidate]]) -> bool:
        """Whether priced tiles come right after the title, where the thing's own price should."""
        sheet = self._sheet
        if not any(it.kind == "price" for it in self._vocabulary.columns):
            return False
        stop = sheet.title_at + Subject.TILES_WITHIN
        near = [it for it in self._amounts if it.has_currency and sheet.title_at <= it.at < stop]
        near = [it for it in near if sheet.zone(it.element) <= {Zone.STRUCK}]
        series = prices.in_series(sheet, near)
        tiles = [it for it in near if it in series or sheet.is_in_tile(it.element)]
        if len(tiles) < Subject.MIN_TILES or any(at < tiles[0].at for at in self._signs):
            return False
        least = {"id": Declared.MIN_CONTRADICTION, "price": Declared.VALUE}
        return self._price_score < Declared.MIN_CONTRADICTION and not any(
            found[it.name] and found[it.name][0].score >= least[it.kind]
            for it in self._vocabulary.columns
            if it.kind in least
        )

    @cached_property
    def _shown(self) -> dict[str, list[str]]:
        """The first text at each place near the title, and the items at each place of a list."""
        sheet, texts = self._sheet, dict[str, list[str]]()
        start = max(0, sheet.title_at - _MOST_LESSON_TEXTS // 10)
        for at in range(start, min(len(sheet.texts), start + _MOST_LESSON_TEXTS)):
            place = sheet.place_at(at)
            is_new = place not in texts and len(sheet.texts[at]) <= 2 * Shown.MAX_VALUE_CHARS
            if is_new and not sheet.zone(sheet.parents[at]):
                texts[place] = [sheet.texts[at]]
        if any(it.kind == "list" for it in self._vocabulary.columns):
            rows = (it for it in sheet.root.iter("li", "p", "tr") if not sheet.zone(it))
            for row in islice(rows, _MOST_ITEMS):
                texts.setdefault(f"{lists.place_of(sheet, row)}*", []).append(lists.item_text(row))
        return texts

    def _lessons(self, concept: Concept, found: list[Candidate]) -> list[tuple[str, str]]:
        if not found or found[0].origin != "declared":
            return []
        value = found[0].value
        if concept.kind == "price":
            return [(found[0].place, "")] if found[0].place else []
        if isinstance(value, list):
            key = key_of(concept, value)
            return [(at, "") for at, own in self._shown.items() if key_of(concept, own) == key]
        if concept.kind not in _TAUGHT_KINDS or concept.choices:
            return []
        return [
            (place, text[: -len(value)])
            for place, (text, *_) in self._shown.items()
            if not place.endswith("*") and text.lower().endswith(value.lower())
            if len(text) - len(value) <= Shown.MAX_LABEL_CHARS
            and not text[: -len(value)][-1:].isalnum()
        ]

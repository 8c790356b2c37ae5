"""Gathers all of one page's evidence for a vocabulary."""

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
from pagebase.learn.extract.weights import Declared, Shown, Subject, Verdict
from pagebase.learn.extract.words import Phrases, folded, phrases
from pagebase.learn.page.reading import Element
from pagebase.learn.vocabularies import Concept, Vocabulary

_LISTINGS = frozenset(("CollectionPage", "SearchResultsPage", "OfferCatalog"))
_WRITINGS = frozenset(("Article", "NewsArticle", "BlogPosting", "DiscussionForumPosting", "QAPage"))
_TAUGHT_KINDS = ("text", "title", "id", "number", "date")
_MOST_LESSON_TEXTS = 250
_MOST_ITEMS = 400


def weigh_page(root: Element, url: str, vocabulary: Vocabulary) -> Evidence:
    return _Page(Sheet(root, url), vocabulary).evidence()


class _Page:
    def __init__(self, sheet: Sheet, vocabulary: Vocabulary) -> None:
        self._sheet, self._vocabulary = sheet, vocabulary
        things = declared.things_of(sheet, vocabulary)
        self._title = find_title(sheet, [declared.name_of(thing) for _, thing in things])
        self._things, self._own = things, declared.own_things(sheet, things)
        self._signs = shown.signs_of(sheet, vocabulary.signs) if vocabulary.signs else []

    def evidence(self) -> Evidence:
        sheet, columns = self._sheet, self._vocabulary.columns
        found = {it.name: self._candidates(it)[: Verdict.KEPT] for it in columns}
        evidence = Evidence(sheet.host, sheet.language, sheet.title, self._points(found), found)
        if any(it.kind == "currency" for it in columns):
            for each in reversed(self._amounts):
                if each.has_currency and (code := currency_code(each.text, sheet.countries)):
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
        # Only what changes often is worth checking against the page.
        if is_declared and not (concept.kind in ("price", "title") or concept.choices):
            return merged(concept, given)
        seen = self._formed(concept, self._seen(concept))
        if not is_declared and concept.kind != "title":
            given += self._formed(concept, declared.state_values(self._states, concept))
        if concept.kind == "id":
            seen += shown.in_address(self._sheet, [*given, *seen])
        if concept.kind == "price" or concept.choices:
            given = list(_checked(concept, given, seen))
        if concept.kind == "title" and is_declared:
            seen = [it._replace(score=min(it.score, Verdict.ENOUGH)) for it in seen]
        return merged(concept, [*given, *seen])

    def _seen(self, concept: Concept) -> Iterator[Candidate]:
        sheet = self._sheet
        match concept.kind:
            case "title":
                yield from filter(None, [self._title])
            case "price":
                yield from prices.shown_prices(sheet, concept, self._amounts, self._signs)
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
                    yield from shown.chosen_phrases(sheet, concept)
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
        near = [it for it in near if sheet.zone(it.element) in (Zone.MAIN, Zone.STRUCK)]
        tiles = [it for it in near if sheet.is_in_tile(it.element)]
        if len(tiles) < Subject.MIN_TILES or any(at < tiles[0].at for at in self._signs):
            return False
        columns = [it for it in self._vocabulary.columns if it.kind in ("price", "id")]
        best = (each for it in columns for each in found[it.name][:1])
        return not any(
            it.score >= Declared.MIN_CONTRADICTION and (it.origin != "declared" or ";" in it.source)
            for it in best
        )

    @cached_property
    def _shown(self) -> dict[str, list[str]]:
        """The first text at each place near the title, and the items at each place of a list."""
        sheet, texts = self._sheet, dict[str, list[str]]()
        start = max(0, sheet.title_at - _MOST_LESSON_TEXTS // 10)
        for at in range(start, min(len(sheet.texts), start + _MOST_LESSON_TEXTS)):
            is_own = sheet.zone(sheet.parents[at]) == Zone.MAIN
            if is_own and len(sheet.texts[at]) <= 2 * Shown.MAX_VALUE_CHARS:
                texts.setdefault(sheet.place_at(at), [sheet.texts[at]])
        if any(it.kind == "list" for it in self._vocabulary.columns):
            rows = (it for it in sheet.root.iter("li", "p", "tr") if sheet.zone(it) == Zone.MAIN)
            for row in islice(rows, _MOST_ITEMS):
                texts.setdefault(f"{sheet.place(row)}*", []).append(lists.item_text(row))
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


def _checked(concept: Concept, given: list[Candidate], seen: list[Candidate]) -> Iterator[Candidate]:
    """Declared data goes stale. A value loses if the page clearly shows another, and not it."""
    scores = {key_of(concept, it.value): it.score for it in sorted(seen, key=lambda it: it.score)}
    best = max(scores.values(), default=0)
    for each in given:
        own = scores.get(key_of(concept, each.value), 0)
        is_stale = best >= Declared.MIN_CONTRADICTION and own < best / 2
        yield each._replace(score=each.score + Declared.NOT_SHOWN * is_stale)

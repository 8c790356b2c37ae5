"""Chooses each page's values in the light of its site's other pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from pagebase.learn.extract.amounts import amount_key
from pagebase.learn.extract.candidates import Candidate, key_of, merged
from pagebase.learn.extract.evidence import Evidence
from pagebase.learn.extract.weights import Subject, Verdict
from pagebase.learn.vocabularies import Concept, Vocabulary

# Only the currency tells whether this is 3499 pesos or three and a half dollars.
_GROUPED = re.compile(r"\$ ?(\d{1,3}\.\d{3})")
_TAUGHT = "where the site's other pages show the value that they declare"


class Site:
    """Is told of all its pages, and then gives their values."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._titles: set[str] = set()
        self._teachers: Counter[str] = Counter()
        self._lessons: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._repeats: Counter[tuple[str, str, str]] = Counter()

    def add(self, page: Evidence) -> None:
        for name, lessons in page.lessons.items():
            self._teachers[name] += bool(lessons)
            self._lessons[name].update((place, before) for place, before in lessons)
        if page.title not in self._titles:
            self._titles.add(page.title)
            for concept in self._vocabulary.columns:
                if concept.kind == "id":
                    self._repeats.update(_mark(concept, it) for it in page.candidates[concept.name])

    def values(self, page: Evidence) -> dict[str, Candidate] | None:
        """Nothing unless the page is about one thing of the vocabulary."""
        vocabulary, values = self._vocabulary, {}
        for concept in vocabulary.columns:
            own = [it for it in page.candidates[concept.name] if not self._is_constant(concept, it)]
            if taught := list(self._taught(concept, page)):
                own = merged(concept, [*own, *taught])
            if own and own[0].score >= Verdict.ENOUGH:
                values[concept.name] = own[0]
        self._settle_currency(page, values)
        telling = [values[name] for name in vocabulary.telling if name in values]
        # A sign has been counted, and any page may have a number in its address.
        telling = [it for it in telling if it.origin not in ("address", "sign", "fallback")]
        telling = [it for it in telling if not _is_faint(it)]
        is_taught = any(_TAUGHT in it.source for it in telling)
        points = page.points + len(telling) + Subject.TAUGHT * is_taught
        return values if values and points >= vocabulary.enough else None

    def _is_constant(self, concept: Concept, found: Candidate) -> bool:
        """An id that most of a site's things share is the shop's, or a template's filler."""
        count = self._repeats[_mark(concept, found)] if concept.kind == "id" else 0
        return count >= Verdict.MIN_PAGES_FOR_CONSTANT and 2 * count > len(self._titles)

    def _taught(self, concept: Concept, page: Evidence) -> Iterator[Candidate]:
        least = Verdict.MIN_SHARE_OF_TEACHERS * self._teachers[concept.name]
        lessons = self._lessons[concept.name].most_common(Verdict.KEPT) if page.shown else []
        for (place, before), count in lessons:
            if count < least:
                return
            value: str | list[str] = ""
            if concept.kind == "price":
                own = page.candidates[concept.name]
                value = next((it.value for it in own if it.place == place and it.score > 0), "")
            elif concept.kind == "list":
                value = list(filter(None, page.shown.get(place, [])))
            elif place in page.shown and page.shown[place][0].startswith(before):
                value = page.shown[place][0][len(before) :]
            if value and _is_plausible(concept, value):
                yield Candidate(value, Verdict.TAUGHT, "taught", _TAUGHT)
                return

    def _settle_currency(self, page: Evidence, values: dict[str, Candidate]) -> None:
        """It is that of the chosen price, which may not be the declared one."""
        columns = self._vocabulary.columns
        price = next((values.get(it.name) for it in columns if it.kind == "price"), None)
        code = price and page.currencies.get(amount_key(str(price.value)))
        for concept in (it for it in columns if it.kind == "currency"):
            is_declared = concept.name in values
            if price and code and not (is_declared and _agrees(price, values[concept.name], code)):
                values[concept.name] = Candidate(code, price.score, "shown", "the price's sign")
            for name in (it.name for it in columns if it.kind == "price" and it.name in values):
                grouped = _GROUPED.fullmatch(str(values[name].value))
                if grouped and concept.name in values:
                    text = f"{grouped[1]} {values[concept.name].value}"
                    values[name] = values[name]._replace(value=text)


def _is_faint(found: Candidate) -> bool:
    is_shown_text = found.origin == "shown" and isinstance(found.value, str)
    return is_shown_text and found.score < Subject.CLEAR_VALUE


def _is_plausible(concept: Concept, value: str | list[str]) -> bool:
    """Another kind of page may have prose at the same place."""
    if isinstance(value, list) or concept.kind == "title":
        return True
    words = len(value.split())
    if concept.kind == "text":
        return words <= Verdict.MOST_TAUGHT_WORDS
    is_whole = concept.kind != "id" or words == 1
    fits = concept.kind != "id" or not concept.pattern or bool(concept.pattern.search(value))
    return is_whole and fits and any(map(str.isdigit, value))


def _agrees(price: Candidate, currency: Candidate, shown_code: str) -> bool:
    """A bare `$` says less than a declared code does."""
    is_vague = any(sign in price.value for sign in ("$", "kr", "¥")) and not any(
        letter.isupper() for letter in price.value
    )
    return price.origin != "shown" or currency.value == shown_code or is_vague


def _mark(concept: Concept, found: Candidate) -> tuple[str, str, str]:
    return concept.name, found.origin, key_of(concept, found.value)

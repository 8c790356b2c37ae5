"""Where a page shows its values. Pages that declare them teach those of their site that do not."""

from functools import cached_property
from itertools import islice

from pagebase.learn.extract import lists
from pagebase.learn.extract.candidates import Candidate, key_of
from pagebase.learn.extract.sheet import Sheet
from pagebase.learn.extract.weights import Shown
from pagebase.learn.vocabularies import Concept, Vocabulary

_TAUGHT_KINDS = ("text", "title", "id", "number", "date")
_MOST_LESSON_TEXTS = 150
_MOST_ITEMS = 400


class Lessons:
    def __init__(self, sheet: Sheet, vocabulary: Vocabulary) -> None:
        self._sheet, self._vocabulary = sheet, vocabulary

    @cached_property
    def shown(self) -> dict[str, list[str]]:
        """The first text at each place near the title, and the items at each place of a list."""
        sheet, texts = self._sheet, dict[str, list[str]]()
        for at in self._lesson_texts:
            if not sheet.zone(sheet.parents[at]):
                texts.setdefault(sheet.place_at(at), [sheet.texts[at]])
        if any(it.kind == "list" for it in self._vocabulary.columns):
            rows = (it for it in sheet.root.iter("li", "p", "tr") if not sheet.zone(it))
            for row in islice(rows, _MOST_ITEMS):
                texts.setdefault(f"{lists.place_of(sheet, row)}*", []).append(lists.item_text(row))
        return texts

    def of(self, concept: Concept, found: list[Candidate]) -> list[tuple[str, str]]:
        """The places that show the declared value, each with the words before it."""
        if not found or found[0].origin != "declared":
            return []
        value = found[0].value
        if concept.kind == "price":
            return [(found[0].place, "")] if found[0].place else []
        if isinstance(value, list):
            key = key_of(concept, value)
            return [(at, "") for at, own in self.shown.items() if key_of(concept, own) == key]
        if concept.kind not in _TAUGHT_KINDS or concept.choices:
            return []
        sheet, ending = self._sheet, value.lower()
        lessons = []
        for at in self._lesson_texts:
            before = sheet.texts[at][: -len(value)]
            if (
                sheet.texts[at].lower().endswith(ending)
                and len(before) <= Shown.MAX_LABEL_CHARS
                and not before[-1:].isalnum()
                and self._is_first_at_place(at)
            ):
                lessons.append((sheet.place_at(at), before))
        return lessons

    @cached_property
    def _lesson_texts(self) -> list[int]:
        sheet = self._sheet
        start = max(0, sheet.title_at - _MOST_LESSON_TEXTS // 10)
        near = range(start, min(len(sheet.texts), start + _MOST_LESSON_TEXTS))
        return [at for at in near if len(sheet.texts[at]) <= 2 * Shown.MAX_VALUE_CHARS]

    def _is_first_at_place(self, at: int) -> bool:
        sheet, place = self._sheet, self._sheet.place_at(at)
        alike = (it for it in self._lesson_texts if sheet.parents[it].tag == sheet.parents[at].tag)
        there = (it for it in alike if sheet.place_at(it) == place)
        return at == next((it for it in there if not sheet.zone(sheet.parents[it])), None)

"""Turns the examples into annotations: the places on their pages that have their values."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pagebase.errors import NotFoundError
from pagebase.learn.fields.examples import Example, Value
from pagebase.learn.fields.extractors import VISIBLE, Hits, overlap
from pagebase.learn.fields.occurrences import Occurrence, find, key_of, nearest_text
from pagebase.learn.page.reading import Page, element_at, find_page
from pagebase.learn.page.tree import Node, Tree, Unit
from pagebase.store.snapshot import Snapshot

_MOST_MISSES = 5


class Annotation(NamedTuple):
    """Where one example has a field. `values` are as the page writes them, and the occurrences are
    of the first. `mark` is the element that the user pointed at."""

    unit: Unit
    occurrences: list[Occurrence]
    values: tuple[str, ...]
    mark: Node | None = None

    def is_met_by(self, hits: Hits) -> bool:
        """A field with several values may have more than the example gives."""
        if not hits or (self.mark and not any(overlap(self.mark, hit.holder) for hit in hits)):
            return False
        if len(self.values) == 1:
            return any(hit.value == each.value for hit in hits for each in self.occurrences)
        keys = (key_of(hit.value) for hit in hits)
        return all(key_of(value) in keys for value in self.values)


@dataclass(frozen=True, eq=False)
class AnnotatedExample:
    """One example: its page, and the fields that were found there."""

    page: Unit
    annotations: dict[str, Annotation]


class TrainingSet(NamedTuple):
    """`misses` says, for each field, which of its values are not on their pages."""

    labelled: list[AnnotatedExample]
    misses: dict[str, list[str]]
    list_fields: set[str]
    repeats_a_page: bool


def annotate_examples(snapshot: Snapshot, examples: Sequence[Example]) -> TrainingSet:
    misses: dict[str, list[str]] = {name: [] for each in examples for name in each.values}
    by_name: dict[str, Unit] = {}
    by_version: dict[int, Unit] = {}
    rows: dict[tuple[Unit, tuple[tuple[str, Value], ...]], AnnotatedExample] = {}
    for example in examples:
        given = tuple((name, value) for name, value in example.values.items() if value.texts)
        if given and example.url not in by_name:
            page = _find_page(snapshot, example)
            if page.version not in by_version:
                by_version[page.version] = Unit(Tree(page).document)
            by_name[example.url] = by_version[page.version]
        # A row that is there twice is a slip, and no list.
        if given and (key := (unit := by_name[example.url], given)) not in rows:
            rows[key] = AnnotatedExample(unit, {})
            for name, value in given:
                if annotation := _annotate(unit, value):
                    rows[key].annotations[name] = annotation
                elif len(misses[name]) < _MOST_MISSES:
                    misses[name].append(_miss(unit.tree, value.texts[0]))
    lists = {name for each in examples for name, value in each.values.items() if value.is_list}
    labelled = [each for each in rows.values() if each.annotations]
    return TrainingSet(labelled, misses, lists, len(rows) > len(by_version))


def _find_page(snapshot: Snapshot, example: Example) -> Page:
    """A file may be named from the examples' folder, and an address may lack its scheme."""
    typed = example.url
    others = [f"https://{typed}", f"http://{typed}"] if "://" not in typed else []
    if example.folder and "://" not in typed:
        others.insert(0, (example.folder / Path(typed)).resolve().as_uri())
    try:
        return find_page(snapshot, typed)
    except NotFoundError:
        others.append(typed.removesuffix("/") if typed.endswith("/") else f"{typed}/")
        if stored := next(filter(snapshot.find, others), None):
            return find_page(snapshot, stored)
        raise


def _annotate(page: Unit, value: Value) -> Annotation | None:
    occurrences = find(page.tree, value.texts[0])
    element = element_at(page.tree.page, value.path) if value.path else None
    mark = next((node for node in page.tree.named("*") if node.source is element), None)
    if mark:
        marked = [each for each in occurrences if mark.holds(each.node)]
        marked = marked or [each for each in occurrences if each.node.holds(mark)]
        if not occurrences and mark.text:
            # A browser shows text as its style sheet says, and so not quite as the page has it.
            marked = [Occurrence(mark, VISIBLE, mark.text, 0, len(mark.text))]
        occurrences, mark = (marked, mark) if marked else (occurrences, None)
    if not occurrences:
        return None
    return Annotation(page, occurrences, (occurrences[0].value, *value.texts[1:]), mark)


def _miss(tree: Tree, text: str) -> str:
    nearest = nearest_text(tree, text)
    shown = text if len(text) <= 80 else f"{text[:77]}..."
    hint = f"; the nearest text there is {nearest!r}" if nearest else ""
    return f"{shown!r} is not on {tree.page.url}{hint}"

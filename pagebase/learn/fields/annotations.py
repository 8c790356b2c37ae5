"""Turns the examples into annotations: the places on their pages that have their values."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pagebase.embedded.pictures import PICTURES
from pagebase.errors import NotFoundError, UsageError
from pagebase.learn.fields.examples import Example, Value
from pagebase.learn.fields.extractors import IMAGE, VISIBLE, Accessor, Hits, overlap
from pagebase.learn.fields.occurrences import (
    Occurrence,
    as_item,
    find,
    key_of,
    letters_of,
    nearest_text,
)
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
    typed: str = ""

    def is_met_by(self, hits: Hits) -> bool:
        """A field with several values may have more than the example gives."""
        if not hits or (self.mark and not any(overlap(self.mark, hit.holder) for hit in hits)):
            return False
        if len(self.values) == 1:
            return any(hit.value == each.value for hit in hits for each in self.occurrences)
        return self.is_among([hit.value for hit in hits])

    def has(self, node: Node, source: Accessor) -> bool:
        """Whether the node holds one of its values."""
        if self.values[1:]:
            text = letters_of("".join(source.texts_of(node)))
            return any(letters_of(value) in text for value in self.values)
        return any(overlap(node, it.node) for it in self.occurrences if it.source == source)

    def is_among(self, texts: Sequence[str]) -> bool:
        """Whether the texts have its values, in order."""
        if len(self.values) == 1:
            return not set(map(key_of, texts)).isdisjoint(
                key_of(it.value) for it in self.occurrences
            )
        keys = (letters_of(text) or text for text in texts)
        return all((letters_of(value) or value) in keys for value in self.values)


@dataclass(frozen=True, eq=False)
class AnnotatedExample:
    """One example: its page, the fields that were found there, and those that it lacks."""

    page: Unit
    annotations: dict[str, Annotation]
    absent: frozenset[str] = frozenset()


class TrainingSet(NamedTuple):
    """`misses` says, for each field, which of its values are not on their pages. `blank` examples
    only say which fields their pages lack, and `non_rows` should give no row."""

    labelled: list[AnnotatedExample]
    misses: dict[str, list[str]]
    list_fields: set[str]
    repeats_a_page: bool
    blank: list[AnnotatedExample]
    non_rows: list[AnnotatedExample]

    @property
    def pages(self) -> list[Unit]:
        return list(dict.fromkeys(it.page for it in (*self.labelled, *self.blank, *self.non_rows)))


def annotate_examples(
    snapshot: Snapshot, examples: Sequence[Example], *, shown_only: bool = False
) -> TrainingSet:
    misses: dict[str, list[str]] = {name: [] for each in examples for name in each.values}
    by_name: dict[str, Unit] = {}
    by_version: dict[int, Unit] = {}
    reads = {name: it.reads for each in examples for name, it in each.values.items() if it.reads}
    rows: dict[tuple[Unit, tuple[tuple[str, Value], ...]], AnnotatedExample] = {}
    blank, non_rows = [], []
    for example in examples:
        given = tuple((name, value) for name, value in example.values.items() if value.texts)
        absent = frozenset(name for name, value in example.values.items() if value.is_absent)
        if not (given or absent) and example.is_row:
            continue
        if example.url not in by_name:
            page = _find_page(snapshot, example)
            if page.version not in by_version:
                by_version[page.version] = Unit(Tree(page).document)
            by_name[example.url] = by_version[page.version]
        # A row that is there twice is a slip, and no list.
        if (key := (unit := by_name[example.url], given)) in rows and example.is_row:
            continue
        annotated = AnnotatedExample(unit, {}, absent)
        for name, value in given:
            value = value._replace(reads=value.reads or (value.path and reads.get(name)))
            if annotation := _annotate(unit, value, shown_only):
                annotated.annotations[name] = annotation
            elif len(misses[name]) < _MOST_MISSES:
                misses[name].append(_miss(unit.tree, value))
        if not example.is_row:
            non_rows += [annotated] if annotated.annotations or not given else []
        elif given:
            rows[key] = annotated
        else:
            blank.append(annotated)
    lists = {name for each in examples for name, value in each.values.items() if value.is_list}
    labelled = [each for each in rows.values() if each.annotations]
    pages = {unit for unit, _ in rows}
    for each in non_rows:
        if each.page in pages and not each.annotations:
            raise UsageError(
                f"{each.page.tree.page.url} is both an example and no row: to leave out one record"
                " of a list, give one of its values too"
            )
    repeats_a_page = len(rows) > len(pages) or any(each.page in pages for each in non_rows)
    return TrainingSet(labelled, misses, lists, repeats_a_page, blank, non_rows)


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


def _annotate(page: Unit, value: Value, shown_only: bool) -> Annotation | None:
    element = element_at(page.tree.page, value.path) if value.path else None
    mark = next((node for node in page.tree.named("*") if node.source is element), None)
    typed = value.texts[0]
    is_picture = mark and not mark.text and not typed.strip() and _nearest(mark, PICTURES)
    reads = value.reads or ("image" if is_picture else "text")
    if mark and reads != "text":
        occurrences = _read_from(mark, reads, typed)
        mark = occurrences[0].node if occurrences else None
    else:
        is_item = len(value.texts) > 1
        occurrences = find(page.tree, typed, is_item=is_item, shown_only=shown_only)
        occurrences = list(map(as_item, occurrences)) if value.is_list else occurrences
        if mark:
            on_page = [each for each in occurrences if not each.source.origin]
            marked = [each for each in on_page if mark.holds(each.node)]
            marked = marked or [each for each in on_page if each.node.holds(mark)]
            if not on_page and mark.text:
                # A browser shows text as its style sheet says, and so not quite as the page has it.
                marked = [Occurrence(mark, VISIBLE, mark.text, 0, len(mark.text))]
            occurrences, mark = (marked, mark) if marked else (occurrences, None)
    if not occurrences:
        return None
    first = occurrences[0]
    others = (_like(first, page.tree, text) for text in value.texts[1:])
    return Annotation(page, occurrences, (first.value, *filter(None, others)), mark, typed)


def _like(first: Occurrence, tree: Tree, text: str) -> str:
    """A further value of a list of addresses is absolute, as its first is."""
    if first.source.is_image or first.source.is_link:
        return next((each.value for each in find(tree, text, shown_only=True)), text)
    return text


def _nearest(mark: Node, names: Sequence[str]) -> Node | None:
    """The element of such a name at, in or around the mark."""
    inside = [mark, *mark.below("*")]
    around = [it for box in mark.ancestors() if box.name == "picture" for it in box.children]
    return next((it for it in (*inside, *around, *mark.ancestors()) if it.name in names), None)


def _read_from(mark: Node, reads: str, typed: str) -> list[Occurrence]:
    """Any address of a picture or a link stands for its absolute one."""
    node: Node | None = mark
    name = reads.removeprefix("@")
    if reads == "image" or (mark.name in PICTURES and "src" in name):
        node, source = _nearest(mark, PICTURES), IMAGE
    elif reads == "link":
        node = mark if mark.get("href") is not None else _nearest(mark, ("a", "area"))
        source = Accessor("href", is_link=True)
    else:
        node = next(
            (it for it in (mark, *mark.below("*"), *mark.ancestors()) if it.get(name)), None
        )
        source = Accessor(name, is_link=name in ("href", "src"))
    if not (node and (text := source.text_of(node))):
        return []
    typed = "" if source.is_image or source.is_link else typed.strip()
    if typed and (start := text.find(typed)) >= 0:
        return [Occurrence(node, source, text, start, start + len(typed))]
    return [Occurrence(node, source, text, 0, len(text))]


def _miss(tree: Tree, value: Value) -> str:
    text = value.texts[0]
    if not text.strip():
        return f"there is no {value.reads or 'text'} at {value.path} on {tree.page.url}"
    nearest = nearest_text(tree, text)
    shown = text if len(text) <= 80 else f"{text[:77]}..."
    hint = f"; the nearest text there is {nearest!r}" if nearest else ""
    return f"{shown!r} is not on {tree.page.url}{hint}"

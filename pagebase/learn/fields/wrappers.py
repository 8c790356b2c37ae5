"""Learns a wrapper from placed examples and a sample of unlabelled pages."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from pagebase.learn.fields import (
    conflicts,
    guards,
    line_lists,
    list_paths,
    lists,
    negatives,
    page_types,
)
from pagebase.learn.fields.annotations import AnnotatedExample, Annotation, TrainingSet
from pagebase.learn.fields.extractors import VISIBLE, Field
from pagebase.learn.fields.induction import FieldLearner
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.queries import Wrapper
from pagebase.learn.fields.scoring import Scorer
from pagebase.learn.fields.verdicts import Verdict
from pagebase.learn.fields.weights import PageType
from pagebase.learn.page.embedded import DATA, STATE, embedded_in
from pagebase.learn.page.paths import Path, Step
from pagebase.learn.page.sampling import spread
from pagebase.learn.page.tree import Node, Unit

_RECORDS_TRIED = 70

Verdicts: TypeAlias = dict[str, list[tuple[str, Verdict]]]
"""For each field, those on its sampled values, each after its page's URL."""


class Learned(NamedTuple):
    """`alike` are the sampled pages that may be of the examples' kind."""

    wrapper: Wrapper
    alike: list[Unit]
    verdicts: Verdicts


def _learn_fields(
    training: TrainingSet,
    rows: Sequence[dict[str, Annotation]],
    sample: dict[Unit, float],
    labels: Labels,
    absent: Sequence[tuple[Unit, frozenset[str]]],
    head: Step | None = None,
) -> tuple[list[Field], Verdicts]:
    fields, verdicts = [], {}
    for name in training.misses:
        if annotations := [row[name] for row in rows if name in row]:
            lacking = [unit for unit, names in absent if name in names]
            is_list = name in training.list_fields
            learner = FieldLearner(name, is_list, annotations, sample, labels, head, lacking)
            if (field := learner.learn()).extractors:
                fields.append(field)
                verdicts[name] = [(u.tree.page.url, it) for u, it in learner.verdicts.items()]
    conflicts.resolve(fields, [unit for unit, weight in sample.items() if weight > 0])
    return fields, verdicts


def _places(example: AnnotatedExample, labels: Labels) -> list[Node]:
    """Where the page has its values, or else its heading."""
    places = [
        max(found[:50], key=Scorer(name, labels).salience).node
        for name, annotation in example.annotations.items()
        if (found := [each for each in annotation.occurrences if not each.source.origin])
    ]
    return places or example.page.all("h1")[:1] or example.page.all("*")[-1:]


def page_wrapper(training: TrainingSet, sample: Sequence[Unit]) -> Learned:
    """For a row from each page."""
    pages = [each.page for each in training.labelled]
    labels = Labels([*pages, *sample])
    values = {each.page: _places(each, labels) for each in training.labelled}
    blank = [each.page for each in training.blank if each.page not in pages]
    non_rows = [each.page for each in training.non_rows]
    unwanted = [*non_rows, *(it for it in sample if negatives.resembles(it, non_rows, pages))]
    sample = [unit for unit in (*sample, *blank) if unit not in unwanted]
    similarity = page_types.page_similarities(values, sample, labels)
    weights = {unit: page_types.weight_of(share) for unit, share in similarity.items()}
    alike = [unit for unit in sample if weights[unit] > PageType.MIN_FOR_LABELS]
    labels = Labels([*pages, *alike], _values(training))
    rows = [each.annotations for each in training.labelled]
    absent = [(each.page, each.absent) for each in (*training.labelled, *training.blank)]
    fields, verdicts = _learn_fields(training, rows, weights, labels, absent)
    if not fields:
        return Learned(Wrapper([], guards.Guard([], [])), [], {})
    for page in pages:
        read = [hit.node for field in fields for hit, home in field.exemplars if home is page]
        if all(node.tree is page.tree for node in read):
            values[page] = read or values[page]
    types = page_types.classify_pages(values, sample, fields, labels)
    types = page_types.PageTypes(
        list(dict.fromkeys([*types.alike, *blank])),
        [unit for unit in (*types.other, *unwanted) if unit not in blank],
    )
    guard = guards.guard_for(values, sample, types, fields, labels)
    guard = guards.keeping_out(guard, non_rows, [*pages, *blank], types.alike)
    return Learned(Wrapper(fields, guard), [it for it in sample if it not in types.other], verdicts)


def list_wrapper(training: TrainingSet, sample: Sequence[Unit]) -> Learned:
    """For a row from each record."""
    origin = _embedded_origin(training)
    training = _inside(training, origin)
    listings = list(sample)
    if origin:
        sample = [embedded_in(page.tree, origin) for page in sample]
    if not training.labelled:
        return Learned(Wrapper([], guards.Guard([], [])), [], {})
    rows = [_row(each.annotations) for each in training.labelled]
    by_page: dict[Unit, list[lists.Row]] = defaultdict(list)
    for each, row in zip(training.labelled, rows, strict=True):
        by_page[each.page].append(row)
    records = [
        lists.find_record(row, by_page[each.page])
        for each, row in zip(training.labelled, rows, strict=True)
    ]
    records = lists.in_one_shape(records, rows)
    as_stored = training
    homes = [each.page for each in training.labelled]
    line_list = line_lists.find_line_list(list(zip(homes, rows, records, strict=True)), sample)
    if line_list:
        copies = {it: line_lists.wrapped(it, line_list) for it in (*training.pages, *sample)}
        training, sample = line_lists.on_copies(training, copies), [copies[it] for it in sample]
        records = [line_lists.wrapper_of(it.page, _row(it.annotations)) for it in training.labelled]
    head = records[0].head if records else None
    pages = list(dict.fromkeys(each.page for each in training.labelled))
    placed = [(each.page, record) for each, record in zip(training.labelled, records, strict=True)]
    unwanted = [
        (
            each.page,
            [it.node for annotation in each.annotations.values() for it in annotation.occurrences],
        )
        for each in training.non_rows
        if each.annotations
    ]
    if line_list:
        paths, spare = [line_lists.WRAPPED_LINES], None
    else:
        paths, spare = list_paths.record_paths(placed, sample, Labels([*pages, *sample]))
    if unwanted:
        wanted = [record.unit.node for record in records]
        paths, spare = [list_paths.without(path, wanted, unwanted) for path in paths], None

    known = {record.unit.node for record in records}
    found = {page: lists.records_on(page, paths, head) for page in (*pages, *sample)}
    unlabelled = [unit for units in found.values() for unit in units if unit.node not in known]
    tried = lists.varied(unlabelled, _RECORDS_TRIED // 2)
    tried = list(dict.fromkeys([*tried, *spread(unlabelled, _RECORDS_TRIED // 2)]))
    annotations = [
        {name: _within(annotation, record.unit) for name, annotation in each.annotations.items()}
        for each, record in zip(training.labelled, records, strict=True)
    ]
    labels = Labels([*(record.unit for record in records), *tried], _values(training))
    absent = [(it.unit, each.absent) for each, it in zip(training.labelled, records, strict=True)]
    for each in training.blank:
        absent += [(it, each.absent) for it in lists.records_on(each.page, paths, head)[:10]]
    weights = dict.fromkeys(tried, 1.0)
    fields, verdicts = _learn_fields(training, annotations, weights, labels, absent, head)

    landmark: Path | None = paths[0] if spare else None
    if landmark:
        others = [page for page, units in found.items() if not units]
        listing = [page for page, units in found.items() if units]
        landmark = guards.landmark_for(fields, listing, others)
    if not landmark:
        spare = None
        for field in fields:
            field.spares.clear()
    alike = [page for page, inner in zip(listings, sample, strict=True) if found[inner]]
    guard = guards.Guard([], [], landmark)
    non_rows = [each.page for each in as_stored.non_rows if not each.annotations]
    taught = [] if origin else list(dict.fromkeys(each.page for each in as_stored.labelled))
    guard = guards.keeping_out(guard, non_rows, taught, alike)
    return Learned(Wrapper(fields, guard, tuple(paths), spare, origin, line_list), alike, verdicts)


def _embedded_origin(training: TrainingSet) -> str:
    """The function whose trees hold the records, if the pages do not show all of their values."""
    origins = [
        {each.source.origin for each in annotation.occurrences}
        for example in training.labelled
        for annotation in example.annotations.values()
    ]
    return next((it for it in ("", DATA, STATE) if all(it in each for each in origins)), "")


def _inside(training: TrainingSet, origin: str) -> TrainingSet:
    """With only the occurrences in the page itself, or in one function's trees as the page."""

    def moved(example: AnnotatedExample) -> AnnotatedExample:
        page = embedded_in(example.page.tree, origin) if origin else example.page
        annotations = {}
        for name, annotation in example.annotations.items():
            found = [each for each in annotation.occurrences if each.source.origin == origin]
            if found := [each._replace(source=VISIBLE) for each in found] if origin else found:
                annotations[name] = annotation._replace(unit=page, occurrences=found)
        return AnnotatedExample(page, annotations, example.absent)

    return training._replace(
        labelled=[each for each in map(moved, training.labelled) if each.annotations],
        blank=list(map(moved, training.blank)),
        non_rows=[moved(each) if each.annotations else each for each in training.non_rows],
    )


def _values(training: TrainingSet) -> list[str]:
    return [
        text for each in training.labelled for it in each.annotations.values() for text in it.values
    ]


def _row(annotations: dict[str, Annotation]) -> lists.Row:
    """The 3 in another field's `Room 3` is not the value 3, if the page has that elsewhere."""
    taken = {each.node for it in annotations.values() for each in it.occurrences if each.is_whole}
    return {
        name: [each for each in annotation.occurrences if each.is_whole or each.node not in taken]
        or annotation.occurrences
        for name, annotation in annotations.items()
    }


def _within(annotation: Annotation, record: Unit) -> Annotation:
    """A value that is not in its record is one that records share, such as their heading."""
    inside = [each for each in annotation.occurrences if record.holds(each.node)]
    return annotation._replace(unit=record, occurrences=inside or annotation.occurrences)

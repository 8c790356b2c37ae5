"""Learns a wrapper from placed examples and a sample of unlabelled pages."""

from collections import defaultdict
from collections.abc import Sequence

from pagebase.learn.fields import conflicts, guards, list_paths, lists, page_types
from pagebase.learn.fields.annotations import Annotation, TrainingSet
from pagebase.learn.fields.extractors import Field
from pagebase.learn.fields.induction import FieldLearner
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.queries import Wrapper
from pagebase.learn.fields.scoring import Scorer
from pagebase.learn.fields.weights import PageType
from pagebase.learn.page.paths import Path, Step
from pagebase.learn.page.sampling import spread
from pagebase.learn.page.tree import Node, Unit

_RECORDS_TRIED = 70


def _learn_fields(
    training: TrainingSet,
    rows: Sequence[dict[str, Annotation]],
    sample: dict[Unit, float],
    labels: Labels,
    head: Step | None = None,
) -> list[Field]:
    fields = (
        FieldLearner(name, name in training.list_fields, annotations, sample, labels, head).learn()
        for name in training.misses
        if (annotations := [row[name] for row in rows if name in row])
    )
    learned = [field for field in fields if field.extractors]
    conflicts.resolve(learned, [unit for unit, weight in sample.items() if weight > 0])
    return learned


def page_wrapper(training: TrainingSet, sample: Sequence[Unit]) -> tuple[Wrapper, list[Unit]]:
    """For a row from each page. Also gives the sampled pages that may be of the examples' kind."""
    pages = [each.page for each in training.labelled]
    labels = Labels([*pages, *sample])
    values: dict[Unit, list[Node]] = {
        each.page: [
            max(annotation.occurrences[:50], key=Scorer(name, labels).salience).node
            for name, annotation in each.annotations.items()
        ]
        for each in training.labelled
    }
    similarity = page_types.page_similarities(values, sample, labels)
    weights = {unit: page_types.weight_of(share) for unit, share in similarity.items()}
    alike = [unit for unit in sample if weights[unit] > PageType.MIN_FOR_LABELS]
    labels = Labels([*pages, *alike], _values(training))
    fields = _learn_fields(
        training, [each.annotations for each in training.labelled], weights, labels
    )
    if not fields:
        return Wrapper([], guards.Guard([], [])), []
    for page in pages:
        read = [hit.node for field in fields for hit, home in field.exemplars if home is page]
        values[page] = read or values[page]
    types = page_types.classify_pages(values, sample, fields, labels)
    guard = guards.guard_for(values, types, fields, labels)
    return Wrapper(fields, guard), [unit for unit in sample if unit not in types.other]


def list_wrapper(training: TrainingSet, sample: Sequence[Unit]) -> tuple[Wrapper, list[Unit]]:
    """For a row from each record. Also gives the sampled pages that have records."""
    rows = [_row(each.annotations) for each in training.labelled]
    by_page: dict[Unit, list[lists.Row]] = defaultdict(list)
    for each, row in zip(training.labelled, rows, strict=True):
        by_page[each.page].append(row)
    records = [
        lists.find_record(row, by_page[each.page])
        for each, row in zip(training.labelled, rows, strict=True)
    ]
    records = lists.in_one_shape(records, rows)
    head = records[0].head
    pages = list(dict.fromkeys(each.page for each in training.labelled))
    placed = [(each.page, record) for each, record in zip(training.labelled, records, strict=True)]
    paths, spare = list_paths.record_paths(placed, sample, Labels([*pages, *sample]))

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
    fields = _learn_fields(training, annotations, dict.fromkeys(tried, 1.0), labels, head)

    landmark: Path | None = paths[0] if spare else None
    if landmark:
        others = [page for page, units in found.items() if not units]
        listing = [page for page, units in found.items() if units]
        landmark = guards.landmark_for(fields, listing, others)
    if not landmark:
        spare = None
        for field in fields:
            field.spares.clear()
    wrapper = Wrapper(fields, guards.Guard([], [], landmark), tuple(paths), spare)
    return wrapper, [page for page in sample if found[page]]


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

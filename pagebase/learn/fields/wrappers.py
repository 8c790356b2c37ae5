"""Learns a wrapper from placed examples and a sample of unlabelled pages."""

from collections import defaultdict
from collections.abc import Sequence

from pagebase.learn.fields import disputes, guards, kinds, list_paths, lists
from pagebase.learn.fields.choosing import Chooser, Field, Lesson
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.lessons import Course
from pagebase.learn.fields.printing import Wrapper
from pagebase.learn.fields.scoring import Judge
from pagebase.learn.page.paths import Path, Step
from pagebase.learn.page.sampling import spread
from pagebase.learn.page.tree import Node, Unit

_RECORDS_TRIED = 70


def _choose_fields(
    course: Course,
    rows: Sequence[dict[str, Lesson]],
    sample: dict[Unit, float],
    labels: Labels,
    head: Step | None = None,
) -> list[Field]:
    fields = (
        Chooser(name, name in course.list_fields, lessons, sample, labels, head).choose()
        for name in course.misses
        if (lessons := [row[name] for row in rows if name in row])
    )
    learned = [field for field in fields if field.readings]
    disputes.settle(learned, [unit for unit, weight in sample.items() if weight > 0])
    return learned


def page_wrapper(course: Course, sample: Sequence[Unit]) -> tuple[Wrapper, list[Unit]]:
    """For a row from each page. Also gives the sampled pages that may be of the examples' kind."""
    pages = [each.page for each in course.taught]
    labels = Labels([*pages, *sample])
    values: dict[Unit, list[Node]] = {
        each.page: [
            max(lesson.occurrences[:50], key=Judge(name, labels).promise).node
            for name, lesson in each.lessons.items()
        ]
        for each in course.taught
    }
    likeness = kinds.likenesses(values, sample, labels)
    weights = {unit: kinds.weight_of(share) for unit, share in likeness.items()}
    labels = Labels([*pages, *(unit for unit in sample if weights[unit] > 0.5)], _values(course))
    fields = _choose_fields(course, [each.lessons for each in course.taught], weights, labels)
    if not fields:
        return Wrapper([], guards.Guard([], [])), []
    for page in pages:
        read = [hit.node for field in fields for hit, home in field.models if home is page]
        values[page] = read or values[page]
    sorted_pages = kinds.sort_pages(values, sample, fields, labels)
    guard = guards.guard_for(values, sorted_pages, fields, labels)
    return Wrapper(fields, guard), [unit for unit in sample if unit not in sorted_pages.other]


def list_wrapper(course: Course, sample: Sequence[Unit]) -> tuple[Wrapper, list[Unit]]:
    """For a row from each record. Also gives the sampled pages that have records."""
    rows = [_row(each.lessons) for each in course.taught]
    by_page: dict[Unit, list[lists.Row]] = defaultdict(list)
    for each, row in zip(course.taught, rows, strict=True):
        by_page[each.page].append(row)
    records = [
        lists.find_record(row, by_page[each.page])
        for each, row in zip(course.taught, rows, strict=True)
    ]
    records = lists.in_one_shape(records, rows)
    head = records[0].head
    pages = list(dict.fromkeys(each.page for each in course.taught))
    placed = [(each.page, record) for each, record in zip(course.taught, records, strict=True)]
    paths, spare = list_paths.record_paths(placed, sample, Labels([*pages, *sample]))

    known = {record.unit.node for record in records}
    found = {page: lists.records_on(page, paths, head) for page in (*pages, *sample)}
    unlabelled = [unit for units in found.values() for unit in units if unit.node not in known]
    tried = lists.varied(unlabelled, _RECORDS_TRIED // 2)
    tried = list(dict.fromkeys([*tried, *spread(unlabelled, _RECORDS_TRIED // 2)]))
    lessons = [
        {name: _within(lesson, record.unit) for name, lesson in each.lessons.items()}
        for each, record in zip(course.taught, records, strict=True)
    ]
    labels = Labels([*(record.unit for record in records), *tried], _values(course))
    fields = _choose_fields(course, lessons, dict.fromkeys(tried, 1.0), labels, head)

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


def _values(course: Course) -> list[str]:
    return [text for each in course.taught for it in each.lessons.values() for text in it.values]


def _row(lessons: dict[str, Lesson]) -> lists.Row:
    """The 3 in another field's `Room 3` is not the value 3, if the page has that elsewhere."""
    taken = {each.node for it in lessons.values() for each in it.occurrences if each.is_whole}
    return {
        name: [each for each in lesson.occurrences if each.is_whole or each.node not in taken]
        or lesson.occurrences
        for name, lesson in lessons.items()
    }


def _within(lesson: Lesson, record: Unit) -> Lesson:
    """A value that is not in its record is one that records share, such as their heading."""
    inside = [each for each in lesson.occurrences if record.holds(each.node)]
    return lesson._replace(unit=record, occurrences=inside or lesson.occurrences)

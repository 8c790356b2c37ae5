"""Chooses the paths from a page to the records of its list."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.lists import Record
from pagebase.learn.fields.proposals import (
    anchored_paths,
    fragility,
    label_path,
    steps_matching,
    structural_paths,
)
from pagebase.learn.fields.similarity import is_heading, record_confidence
from pagebase.learn.fields.weights import ListChoice, RecordMatch
from pagebase.learn.page import paths
from pagebase.learn.page.paths import Path, Risk, Step, Test
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node, Unit

_RECORDS_COMPARED = 150
_HEADERS = frozenset((".head", ".header", ".heading"))
_AD = re.compile(r"\b(?:ads?|advert\w*|sponsor\w*|promo\w*|anzeige)\b|广告", re.IGNORECASE)


def record_paths(
    examples: Sequence[tuple[Unit, Record]], sample: Sequence[Unit], labels: Labels
) -> tuple[list[Path], Path | None]:
    """Paths that together select the examples' records and their like, and little else; and one
    that selects the same without classes."""
    pages = [*dict.fromkeys(page for page, _ in examples), *sample]
    exemplars = [record.unit.node for _, record in examples]
    confidences: dict[Node, float] = {}

    def confidence(node: Node) -> float:
        if node not in confidences:
            confidences[node] = max(record_confidence(node, exemplar) for exemplar in exemplars[:6])
            if node.marks & (_HEADERS - exemplars[0].marks):
                confidences[node] = RecordMatch.UNLIKE
            # Prose stands among paragraphs that are records of several lines.
            if node.name == "p" and not node.marks and not node.below("*"):
                if all(len(exemplar.below("br")) > 1 for exemplar in exemplars):
                    confidences[node] = RecordMatch.UNLIKE
            # A list that is the same on every page is a menu.
            if len(pages) > 3 and not any(node.parent is exemplar.parent for exemplar in exemplars):
                if texts := node.below(TEXT)[:4]:
                    if all(labels.share(each.text) > ListChoice.MIN_MENU_SHARE for each in texts):
                        confidences[node] -= ListChoice.MENU
        return confidences[node]

    def path_score(path: Path) -> float:
        total = 0.0
        for page in pages:
            nodes = [node for node in path.select(page) if node not in taken]
            some = nodes[:: 1 + len(nodes) // _RECORDS_COMPARED]
            total += sum(map(confidence, some)) * len(nodes) / (len(some) or 1)
            # Replies nest in comments, but an element around a record is mostly no record.
            total -= ListChoice.NESTED * sum(
                outer.holds(inner) and not outer.marks & inner.marks
                for outer, inner in pairwise(nodes)
            )
        return total - ListChoice.COST * (path.cost + ListChoice.FRAGILITY * fragility(path.risk))

    chosen: list[Path] = []
    taken: set[Node] = set()
    spare = None
    for page, record in examples:
        if record.unit.node not in taken:
            proposed = {path.text: path for path in _record_paths(page, record, labels)}
            fitting = [path for path in proposed.values() if record.unit.node in path.select(page)]
            left = [
                (unit, each.unit.node) for unit, each in examples if each.unit.node not in taken
            ]
            best = max(
                fitting,
                key=lambda path: (
                    path_score(path)
                    + ListChoice.EXAMPLE * sum(node in path.select(unit) for unit, node in left)
                ),
            )
            chosen.append(best)
            taken.update(node for unit in pages for node in best.select(unit))
            same = (
                p for p in fitting if all(p.select(unit) == best.select(unit) for unit in pages)
            )
            sturdy = [path for path in same if Risk.CLASSES not in path.risk]
            if Risk.CLASSES in best.risk and len(chosen) == 1:
                spare = min(sturdy, key=lambda it: it.cost + fragility(it.risk), default=None)
    return chosen, spare if len(chosen) == 1 else None


def without(
    path: Path, wanted: Sequence[Node], non_rows: Sequence[tuple[Unit, list[Node]]]
) -> Path:
    """The path, less the records that hold a value of an example that is no row, and their like.

    They are told by their markup if that differs, and else by that value.
    """
    for page, places in non_rows:
        records = path.select(page)
        for record in records:
            place = next((each for each in places if record.holds(each)), None)
            if place and not any(record.holds(each) for each in wanted):
                parts = [
                    Path().then(it) for e in record.below("*")[:30] for it in steps_matching(e)[1:2]
                ]
                labels = [
                    label_path(it, Labels(()))[0]
                    for it in record.below(TEXT)
                    if _AD.fullmatch(it.text)
                ]
                own = [step.tests[0] for step in steps_matching(record)[1:]]
                tests = [*own, *map(paths.has_path, (*labels, *parts))]
                counts = {
                    test: sum(bool(test.holds(each)) for each in records)
                    for test in tests
                    if test.holds(record)
                    and not any(map(test.holds, wanted))
                    and "@id" not in test.written
                }
                rare = [
                    test
                    for test in counts
                    if counts[test] <= ListChoice.MAX_UNWANTED * len(records)
                ]
                named = paths.has_path(
                    Path().then(Step("descendant", TEXT, paths.text_is((place.first_text(),))))
                )
                telling = [test for test in rare if _AD.search(test.written)]
                path = path.where(paths.lacks(next(iter(telling or rare), named)))
                break
    return path


def _record_paths(page: Unit, record: Record, labels: Labels) -> Iterator[Path]:
    node = record.unit.node
    steps = [record.head] if record.head else steps_matching(node)[:4]
    distinctive = [
        paths.has_path(Path().then(step.on("child" if part.parent is node else "descendant")))
        for part in node.below("*")[:6]
        for step in steps_matching(part)[:2]
    ]
    distinctive[:0] = _exclusions(node)
    refined = [
        Step("descendant", step.name, *step.tests, test)
        for step in steps[:2]
        for test in distinctive
    ]
    for step in (*steps, *refined):
        yield Path().then(step, 0 if step.tests and step in steps else ListChoice.UNMARKED_RECORD)
    for rank, ancestor in enumerate(islice(node.ancestors(), 6)):
        holders = steps_matching(ancestor)[:4]
        starts = [Path().then(it, 0 if it.tests else ListChoice.UNMARKED_LIST) for it in holders]
        if rank < 2:
            starts += anchored_paths(page, ancestor, labels, is_list=True)
            starts += structural_paths(page, ancestor)
        if ancestor.name == "table":
            for header in ancestor.below("th")[:2]:
                cell = Step("descendant", "th", paths.text_is((header.text,)))
                table = Step("descendant", "table", paths.has_path(Path().then(cell)))
                starts.append(Path().then(table, ListChoice.TABLE_BY_HEADER, label=header.text))
        for number, start in enumerate(starts):
            for step in (*steps, *(refined[:6] if number < 4 else ())):
                yield start.then(step, ListChoice.PER_LEVEL * rank)
                if rank == 0:
                    yield start.then(
                        step.on("child"),
                        ListChoice.CHILD,
                        Risk.NONE if step.name in ("li", "tr") else Risk.WRAPPERS,
                    )


def _exclusions(node: Node) -> list[Test]:
    """Tests that keep out the record's siblings that are none, such as a heading or an advert."""
    tests: dict[str, Test] = {}
    for other in node.parent.children[:60]:
        if other.name == node.name and record_confidence(other, node) < ListChoice.MAX_EXCLUDED:
            marks = [step.tests[0] for step in steps_matching(other)[1:2]]
            found = [paths.lacks(test) for test in marks if not test.holds(node)]
            if is_heading(other, node):
                found.append(paths.NOT_FIRST_ROW)
            tests |= {test.written: test for test in found}
    return list(tests.values())[:3]

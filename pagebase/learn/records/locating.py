"""Writes the path from a page to its records."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from pagebase.learn.page import paths
from pagebase.learn.page.outline import (
    parents_of,
    similarity,
)
from pagebase.learn.page.paths import Step, Test, select
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node
from pagebase.learn.records import predicates, tables
from pagebase.learn.records.predicates import Steps, is_name, tell_apart
from pagebase.learn.records.weights import Nesting, TestCost

_LANDMARKS = frozenset(("main", "body"))
_MOST_LEVELS = 40
_HEADER_CHARS = 60


def locate(records: Sequence[Node], documents: Sequence[Node]) -> Steps:
    """A short path that gives these elements in these documents, and as few others as it can.

    It climbs from the records until no other element fits and it has met a landmark, since pages
    that are not stored yet may use the same markup in another place.
    """
    path = [_record_step(records)]
    level = parents_of(records)
    found = (node for document in documents for node in select([path[0].deep()], document))
    rivals = parents_of(found)
    while level[0].is_element and len(path) < _MOST_LEVELS:
        own = set(level)
        rivals = [node for node in rivals if node not in own and node.name == level[0].name]
        step = _outer_step(level, rivals, path)
        path.insert(0, step)
        fitting = {it for parent in parents_of(rivals) for it in step.select(parent)}
        rivals = [node for node in rivals if node in fitting]
        if not rivals and _is_anchored(path):
            break
        level, rivals = parents_of(level), parents_of(rivals)
    return _shortened((path[0].deep(), *path[1:]), documents)


def with_replies(path: Steps, document: Node) -> Steps:
    """Also to the records within records, where they have the same name and nest as replies do."""
    step, outer = path[-1], select(path, document)
    if not any(is_name(test) and not predicates.is_id(test) for test in step.tests[:1]):
        return path
    deep = (*path[:-1], step.deep())
    inner = [node for record in outer for node in select([step.deep()], record)]
    similarities = [similarity(it.shape, outer[0].shape) for it in inner]
    is_alike = inner and fmean(similarities) > Nesting.MIN_REPLY_SIMILARITY
    is_all = is_alike and len(select(deep, document)) == len(outer) + len(inner)
    # A wrapper with its record's class adds nothing of its own.
    return (
        deep if is_all and not {it.preview for it in inner} & {it.preview for it in outer} else path
    )


def _record_step(records: Sequence[Node]) -> Step:
    own, model = set(records), records[0]
    others = [
        node
        for parent in parents_of(records)
        for node in parent.children
        if node.name == model.name and node not in own
    ]
    name = predicates.identity(records, others) if len(records) > 1 else ()
    name = tuple(test for test in name if is_name(test) or others or model.name == "div")
    header = tables.header_of(model)
    if header and header.parent is model.parent and all(test.holds(header) for test in name):
        if tables.is_heading(header):
            name += (paths.has_steps([Step("child", "td")], TestCost.STRUCTURE),)
        elif header.index == 0:
            name = (
                Test("[position() > 1]", lambda node: node.index > 0, TestCost.STRUCTURE),
                *name,
            )
    return Step("child", model.name, *tell_apart(records, others, _all_tests, name))


def _all_tests(node: Node) -> Iterator[Test]:
    yield from predicates.marks_of(node)
    yield from predicates.neighbours_of(node)


def _outer_step(level: Sequence[Node], rivals: Sequence[Node], below: Sequence[Step]) -> Step:
    tag = level[0].name
    if tag in ("html", "body", "tbody") and not rivals:
        return Step("child", tag)
    name = tuple(filter(is_name, predicates.identity(level, rivals)))
    if tag == "table":
        name += _header_test(level)
    elif len(below) == 1 and not (name or below[0].tests) and tag != "tbody":
        name = _content_test(level, below[0])
    # No step further up can part siblings.
    parents = set(parents_of(level))
    siblings = [node for node in rivals if node.parent in parents]
    step = Step("child", tag, *tell_apart(level, siblings, _last_resorts, name))
    # A position holds on few pages, so it is not worth one stray record.
    if sum(len(select(below, node)) for node in siblings if step.accepts(node)) > 1:
        places = {step.select(it.parent).index(it) + 1 for it in level[:50]}
        if len(places) == 1:
            return step.on("child", places.pop())
    return step


def _last_resorts(node: Node) -> Iterator[Test]:
    yield from predicates.marks_of(node)
    yield from predicates.titles_of(node)


def _header_test(level: Sequence[Node]) -> tuple[Test, ...]:
    """Another table has other columns."""
    text = tables.header_text(level[0])
    if len(text) > _HEADER_CHARS:
        text = text[:_HEADER_CHARS].rpartition(" ")[0]
    header = Step("child", "tr", predicates.starts_with(text))
    rows = paths.has_steps([Step("child", "*"), header], TestCost.STRUCTURE)
    return (rows,) if text and all(map(rows.holds, level)) else ()


def _content_test(lists: Sequence[Node], record: Step) -> tuple[Test, ...]:
    """A list without a name is known by what its records start with."""
    first = record.select(lists[0])[0]
    for child in first.children:
        if child.name != TEXT and child.has_content:
            step = Step("child", child.name, *predicates.identity([child]))
            test = paths.has_steps([record, step], TestCost.STRUCTURE)
            if all(map(test.holds, lists)) and all(
                any(
                    it.name == child.name and it.template_classes == child.template_classes
                    for it in each.children
                )
                for each in record.select(lists[0])[:20]
            ):
                return (test,)
    return ()


def _is_anchored(path: Sequence[Step]) -> bool:
    top = path[0]
    if any(predicates.is_id(test) for test in top.tests) or top.name in _LANDMARKS:
        return True
    return bool(top.tests) and (len(path) > 2 or top.name == "table")


def _shortened(path: Steps, documents: Sequence[Node]) -> Steps:
    """Leaves out the steps in the middle that make no difference."""

    def found(path: Steps) -> list[list[Node]]:
        return [select(path, document) for document in documents]

    if len(path) <= 4:
        return path
    expected = found(path)
    for kept in (2, 3, 4):
        shorter = (path[0], path[-kept].deep(), *path[1 - kept :])
        loses_header = any(step.name == "table" and step.tests for step in path[1:-kept])
        if len(shorter) < len(path) and not loses_header and found(shorter) == expected:
            return shorter
    return path

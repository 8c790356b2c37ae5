"""Lists whose records are lines between `br`s, and so have no element of their own.

The fields are learned on copies of the pages in which an element wraps each line. The query has
no such element, so each path is then written to start from the nodes of the line.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from lxml import etree

from pagebase.learn.fields.annotations import AnnotatedExample, Annotation, TrainingSet
from pagebase.learn.fields.extractors import Extractor
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.list_paths import record_paths
from pagebase.learn.fields.lists import Record, Row, records_on
from pagebase.learn.fields.occurrences import Occurrence, find
from pagebase.learn.fields.similarity import outline
from pagebase.learn.page.lines import Lines
from pagebase.learn.page.paths import Path, Step, has_steps, text_contains, written
from pagebase.learn.page.reading import TEXT, Element
from pagebase.learn.page.tree import Node, Tree, Unit

_WRAPPER = "pb-line"
WRAPPED_LINES = Path().then(Step("descendant", _WRAPPER))
WHOLE_LINE = "<p>{ $record }</p>"
_MOST_SEEDS = 12
_MOST_LEVELS = 4
_MOST_COMPARED = 50
_HAS_BREAK = has_steps([Step("child", "br")], 0)
_MARKS = "|·•—–-:;/($€£"
_DOWNWARDS = ("child", "descendant")


class LineList(NamedTuple):
    """`holders` lead from a page to the elements that are cut into lines."""

    holders: list[Path]
    lines: Lines

    def holders_on(self, page: Unit) -> list[Node]:
        return [unit.node for unit in records_on(page, self.holders, None)]

    def clauses(self, records: Path) -> list[str]:
        """`records` is `WRAPPED_LINES`, with any tests that a line has to pass."""
        holders = "\n  | ".join(f"$page{path.text}" for path in self.holders)
        tests = records.text.removeprefix(WRAPPED_LINES.text)
        return self.lines.clauses(holders) + [f"where {WHOLE_LINE}{tests}"] * bool(tests)


def find_line_list(
    examples: Sequence[tuple[Unit, Row, Record]], sample: Sequence[Unit]
) -> LineList | None:
    """Each example has its page, its row, and the record that was found among the elements."""
    placed, breaks = [], 0
    for page, row, record in examples:
        rivals = [other for home, other, _ in examples if home is page and other != row]
        if found := _find_line(row, rivals, record):
            placed.append((page, Record(Unit(found[0]))))
            breaks = max(breaks, found[1])
    if 2 * len(placed) < len(examples):
        return None
    pages = list(dict.fromkeys([*(page for page, _ in placed), *sample]))
    paths = [it.where(_HAS_BREAK) for it in record_paths(placed, sample, Labels(pages))[0]]
    example_page, example = placed[0]
    model = Lines.fitted([example.unit.node], breaks).cut([example.unit.node])
    form = Counter(map(_signs, model)).most_common(1)[0][0]
    for mark in (it for it in _MARKS if it in form):
        # An address or a poem may stand in the same markup as the list.
        test = text_contains(mark, 0)
        holders = records_on(example_page, paths, None)
        if all(test.holds(it.unit.node) for _, it in placed):
            if not all(test.holds(it.node) for it in holders):
                paths = [it.where(test) for it in paths]
    holders = [unit for page in pages for unit in records_on(page, paths, None)]
    return LineList(paths, Lines.fitted([it.node for it in holders], breaks))


def _find_line(row: Row, rivals: Sequence[Row], record: Record) -> tuple[Node, int] | None:
    """The element with the row in one of its lines, and how many `br` end that line.

    None if the `record` that was found among the elements explains the row as well.
    """
    seeds = [it.node for found in row.values() for it in found[:_MOST_SEEDS] if it.node.hider < 0]
    holders = (it for seed in seeds for it in [seed, *seed.ancestors()][:_MOST_LEVELS])
    for holder in dict.fromkeys(holders):
        if not any(child.name == "br" for child in holder.children):
            continue
        # A value outside the holder, such as its heading, is one that its lines share.
        inner = Unit(holder) if record.unit.holds(holder) else record.unit
        held = sum(_is_within(found, inner.node.order, inner.end) for found in row.values())
        for breaks in (1, 2):
            lines = Lines.fitted([holder], breaks).cut([holder])
            own = max(lines, key=lambda line: _count(row, line), default=[])
            if len(lines) > 1 and _count(row, own) >= max(held, 1):
                others = [line for line in lines if line is not own]
                has_rival = any(_count(it, line) == len(it) for it in rivals for line in others)
                if _is_list(own, others, record, has_rival, _count(row, own)):
                    return holder, breaks
    return None


def _is_within(found: Iterable[Occurrence], start: int, stop: int) -> bool:
    return any(start <= it.node.order < stop for it in found)


def _count(row: Row, line: Sequence[Node]) -> int:
    """Of the row's values in the line. One across markup is found in the element around it."""
    start, stop = line[0].order, line[-1].end
    text = "".join(_text(line).split())
    return sum(
        _is_within(found, start, stop)
        or any(it.node is line[0].parent and "".join(it.value.split()) in text for it in found)
        for found in row.values()
    )


def _text(line: Sequence[Node]) -> str:
    return " ".join(it.text for it in line if it.hider < it.order)


def _is_list(
    own: Sequence[Node],
    others: Sequence[Sequence[Node]],
    record: Record,
    has_rival: bool,
    count: int,
) -> bool:
    """The lines of one record, such as an address, differ from each other and those of a list do
    not. Where every line starts with the record's element, that will do as it is."""
    node, holder = record.unit.node, own[0].parent
    if not record.unit.holds(holder):
        return holder.holds(node) and not all(
            line[0].name == node.name and (record.head or len(line) <= 2) for line in (own, *others)
        )
    if has_rival or not record.repeats:
        return True
    form = _signs(own)
    is_alike = fmean(_signs(line) == form for line in others[:_MOST_COMPARED]) > 0.5
    return is_alike and (count > 1 or bool(form))


def _signs(line: Sequence[Node]) -> str:
    """Its punctuation and its numbers, which are the same in most lines of a list."""
    return "".join(outline(it).replace("a", "") for it in _text(line).split()[:20]).strip(".,")


def wrapped(page: Unit, line_list: LineList) -> Unit:
    """A copy of the page, with an element around each line of the list."""
    if not (holders := line_list.holders_on(page)):
        return page
    original = page.tree.page
    root = deepcopy(original.root)
    copies = dict(zip(original.root.iter(), root.iter(), strict=True))
    for holder in holders:
        _wrap(holder, copies, line_list.lines)
    return Unit(Tree(replace(original, root=root)).document)


def _wrap(holder: Node, copies: dict[Element, Element], lines: Lines) -> None:
    wrappers: dict[Node, Element] = {}
    for line in lines.cut([holder]):
        wrappers |= dict.fromkeys(line, etree.Element(_WRAPPER))
    outer = copies[holder.source]
    outer.text = None
    del outer[:]
    for child in holder.children:
        target: Element = wrappers.get(child, outer)
        if target is not outer and target.getparent() is None:
            outer.append(target)
        if child.name != TEXT:
            copies[child.source].tail = child.blank_after
            target.append(copies[child.source])
        elif (last := next(target.iterchildren(reversed=True), None)) is not None:
            last.tail = (last.tail or "") + child.raw
        else:
            target.text = (target.text or "") + child.raw


def on_copies(training: TrainingSet, copies: dict[Unit, Unit]) -> TrainingSet:
    """With each value found again, in the copy of its page."""

    def found_again(annotation: Annotation, page: Unit) -> Annotation:
        sources = {it.source for it in annotation.occurrences}
        found = find(page.tree, annotation.values[0], shown_only=True)
        found = [it for it in found if it.source in sources] or found
        return annotation._replace(unit=page, occurrences=found, mark=None)

    def moved(example: AnnotatedExample) -> AnnotatedExample:
        page = copies[example.page]
        again = {name: found_again(it, page) for name, it in example.annotations.items()}
        kept = {name: it for name, it in again.items() if it.occurrences}
        return AnnotatedExample(page, kept, example.absent)

    return training._replace(
        labelled=[it for it in map(moved, training.labelled) if it.annotations],
        blank=list(map(moved, training.blank)),
        non_rows=list(map(moved, training.non_rows)),
    )


def wrapper_of(page: Unit, row: Row) -> Record:
    """The wrapped line that has most of the row."""
    lines = WRAPPED_LINES.select(page) or page.node.children
    whole = {name: [it for it in found if it.is_whole] for name, found in row.items()}
    return Record(Unit(max(lines, key=lambda it: (_count(row, [it]), _count(whole, [it])))))


def reading_lines(extractor: Extractor) -> tuple[str, Extractor]:
    """An expression for the extractor's nodes in a line, and the extractor without its path."""
    tests = "".join(f"[not({_from_line(marker)})]" for marker in extractor.unless)
    return _from_line(extractor.path) + tests, extractor._replace(path=Path(), unless=())


def _from_line(path: Path) -> str:
    """What a path selects from a line's wrapper, where `$record` is the nodes of the line."""
    if not path.steps:
        return WHOLE_LINE
    first, *rest = path.steps
    if first.axis == "parent":
        return f"$list{written(rest)}"
    if first.axis == "child":
        nodes = f"$record[self::{first.name}]{first.predicates}"
    elif first.axis in ("ancestor", "preceding"):
        return f"$record[1]{path.text}"
    elif first.position:
        nodes = f"($record/descendant-or-self::{first.name}){first.predicates}"
    else:
        nodes = f"$record/descendant-or-self::{first.test_text}"
    if all(step.axis in _DOWNWARDS for step in rest):
        return nodes + written(rest)
    return f"({nodes}{written(rest)} intersect $record/descendant-or-self::node())"

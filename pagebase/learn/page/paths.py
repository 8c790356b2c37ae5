"""The paths that rules are made of. Each part selects here what its XQuery selects in an engine."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from enum import Flag, auto
from itertools import islice

from pagebase.learn.page.embedded import ROOT_NAMES, embedded_in
from pagebase.learn.page.reading import TEXT, fold_spaces
from pagebase.learn.page.tree import Node, Tree, Unit, among, by_order
from pagebase.learn.page.writing import literal, name_test

_FEW_NODES = 40
_FEW_ORIGINS = 8
LAST = -1
NEXT = "next"
"""The axis of the one node after an element, which is often the text that it labels."""
DEEP_CHILD = "deep-child"
"""The axis of `//li[2]`: descendants, each counted among its own siblings."""


class Cost:
    """What a part adds to a path's intricacy and frailty, unless a learner says otherwise."""

    STEP = 0.2
    CLASS = 0.6
    NEGATION = 0.5
    NOT_FIRST_ROW = 0.5
    UNDER_HEADER = 1.6


class Risk(Flag):
    """The changes to a site that break a path."""

    NONE = 0
    IDS = auto()
    CLASSES = auto()
    WRAPPERS = auto()
    ORDER = auto()


_RISKS = {"id": Risk.IDS, "class": Risk.CLASSES}


@dataclass(slots=True, unsafe_hash=True)
class Test:
    """A predicate, with its brackets. The higher its `cost`, the less it is to be trusted on other
    pages. Tests that are written alike are equal, and must hold for the same nodes."""

    written: str
    holds: Callable[[Node], object] = field(compare=False)
    cost: float = field(default=0, compare=False)
    risk: Risk = field(default=Risk.NONE, compare=False)


def has_class(name: str, cost: float = Cost.CLASS) -> Test:
    written = f"[contains-token(@class, {literal(name)})]"
    return Test(written, lambda node: name in node.classes, cost, Risk.CLASSES)


def has_attribute(name: str, value: str, cost: float) -> Test:
    risk = _RISKS.get(name, Risk.NONE)
    written = f"[@{name_test(name)} = {literal(value)}]"
    return Test(written, lambda node: node.get(name) == value, cost, risk)


def has_any(name: str, cost: float) -> Test:
    return Test(f"[@{name}]", lambda node: node.get(name) is not None, cost)


def attribute_contains(name: str, part: str, cost: float) -> Test:
    written = f"[contains(@{name_test(name)}, {literal(part)})]"
    risk = _RISKS.get(name, Risk.NONE)
    return Test(written, lambda node: part in (node.get(name) or ""), cost, risk)


def _one_of(texts: tuple[str, ...]) -> str:
    return literal(texts[0]) if len(texts) == 1 else f"({', '.join(map(literal, texts))})"


def text_is(texts: tuple[str, ...], cost: float = 0) -> Test:
    def holds(node: Node) -> bool:
        if node.name != TEXT:
            start = node.first_text()
            if not (start and any(text.startswith(start) for text in texts)):
                return False
        return node.text in texts

    return Test(f"[pb:text(.) = {_one_of(texts)}]", holds, cost)


def text_starts(start: str, cost: float) -> Test:
    def holds(node: Node) -> bool:
        first = node.text if node.name == TEXT else node.first_text()
        return first[: len(start)] == start[: len(first)] and node.text.startswith(start)

    return Test(f"[starts-with(pb:text(.), {literal(start)})]", holds, cost)


def text_contains(part: str, cost: float) -> Test:
    return Test(f"[contains(pb:text(.), {literal(part)})]", lambda node: part in node.text, cost)


def text_matches(pattern: str, cost: float) -> Test:
    written = f"[matches(pb:text(.), {literal(f'^{pattern}$')})]"
    matches = re.compile(pattern).fullmatch
    return Test(written, lambda node: matches(node.text), cost)


def has_steps(steps: Sequence[Step], cost: float, risk: Risk = Risk.NONE) -> Test:
    path = written(steps)
    relative = f".{path}" if path.startswith("//") else path[1:]
    return Test(f"[{relative}]", lambda node: select(steps, node), cost, risk)


def has_path(path: Path) -> Test:
    return has_steps(path.steps, path.cost, path.risk)


def lacks(test: Test, cost: float = Cost.NEGATION) -> Test:
    written = f"[not({test.written[1:-1]})]"
    return Test(written, lambda node: not test.holds(node), test.cost + cost, test.risk)


NOT_FIRST_ROW = Test(
    "[preceding-sibling::tr]",
    lambda row: any(each.name == "tr" for each in _before(row.parent.children, row.order)),
    Cost.NOT_FIRST_ROW,
)


def column_of(cell: Node) -> int:
    return sum(each.is_element for each in cell.parent.children if each.order < cell.order)


def header_cells(cell: Node) -> list[Node]:
    """Those of the first row of the cell's table."""
    table = next((each for each in cell.ancestors() if each.name == "table"), None)
    rows = table.below("tr") if table else []
    return [each for each in rows[0].children if each.is_element] if rows else []


def under_header(header: str) -> Test:
    def holds(cell: Node) -> bool:
        headers, column = header_cells(cell), column_of(cell)
        return column < len(headers) and headers[column].text == header

    place = "count(preceding-sibling::*)"
    headers = f"ancestor::table[1]/descendant::tr[1]/*[pb:text(.) = {literal(header)}]"
    return Test(f"[{place} = {headers}/{place}]", holds, Cost.UNDER_HEADER)


class Step:
    """`position` counts along the axis, among the nodes that pass the tests. With `head`, the
    step starts at `$record`, and stays before the next sibling that starts a record. The axes
    `pb:data` and `pb:state` lead from a page to the elements that those functions give."""

    def __init__(
        self,
        axis: str,
        name: str,
        *tests: Test,
        position: int | None = None,
        head: Step | None = None,
    ) -> None:
        self.axis, self.name, self.tests, self.position, self.head = (
            axis, name, tests, position, head,
        )  # fmt: skip
        self.test_text = name + "".join(test.written for test in tests)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Step) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.test_text)

    def on(self, axis: str, position: int | None = None, head: Step | None = None) -> Step:
        """The same tests along another axis."""
        return Step(axis, self.name, *self.tests, position=position, head=head)

    def deep(self) -> Step:
        """This child step after `//`."""
        return self.on(DEEP_CHILD if self.position else "descendant", self.position)

    def where(self, test: Test) -> Step:
        return Step(self.axis, self.name, *self.tests, test, position=self.position, head=self.head)

    @property
    def predicates(self) -> str:
        written = self.test_text.removeprefix(self.name)
        if self.position:
            if self.name == TEXT and not self.tests:
                written += "[pb:text(.)]"
            written += "[last()]" if self.position == LAST else f"[{self.position}]"
        if self.head:
            written += f"[preceding-sibling::{self.head.test_text}[1] is $record]"
        return written

    @property
    def text(self) -> str:
        if self.axis == "parent":
            return "/.."
        if self.axis == NEXT:
            return "/following-sibling::node()[1]"
        if self.axis in ROOT_NAMES:
            return f"/{self.axis}(.){self.predicates}"
        written = self.name + self.predicates
        if self.axis == DEEP_CHILD or (self.axis == "descendant" and not self.position):
            return f"//{written}"
        return f"/{written}" if self.axis == "child" else f"/{self.axis}::{written}"

    def accepts(self, node: Node) -> bool:
        return node.is_named(self.name) and all(test.holds(node) for test in self.tests)

    def pool(self, tree: Tree) -> list[Node]:
        """All the nodes of a page that it accepts. Many paths share a step's tests."""
        if (nodes := tree.pools.get(self.test_text)) is None:
            nodes = tree.named(self.name)
            for test in self.tests:
                nodes = list(filter(test.holds, nodes))
            tree.pools[self.test_text] = nodes
        return nodes

    def select_from(self, origins: list[Node]) -> list[Node]:
        """In document order."""
        if len(origins) > _FEW_ORIGINS and self.axis == "child" and not self.position:
            parents = set(origins)
            return [node for node in self.pool(origins[0].tree) if node.parent in parents]
        nodes = [node for origin in origins for node in self.select(origin)]
        is_sorted = len(nodes) < 2 or (len(origins) == 1 and self.axis in ("child", "descendant"))
        return nodes if is_sorted else sorted(set(nodes), key=by_order)

    def select(self, origin: Node) -> list[Node]:
        """In the order of the axis."""
        nodes: Iterable[Node]
        if self.axis == DEEP_CHILD:
            parents = {node.parent for node in self.on("descendant").select(origin)}
            return self.on("child", self.position).select_from(sorted(parents, key=by_order))
        if self.axis == "descendant" and origin.end - origin.order > _FEW_NODES:
            nodes = among(self.pool(origin.tree), origin.order + 1, origin.end)
        elif self.axis == "following":
            nodes = _from(self.pool(origin.tree), origin.end)
        elif self.axis == "preceding":
            before = _before(self.pool(origin.tree), origin.order)
            nodes = (node for node in before if not node.holds(origin))
        else:
            nodes = self._along(origin)
            for test in self.tests:
                nodes = filter(test.holds, nodes)
        if self.position == LAST:
            return list(nodes)[-1:]
        return list(islice(nodes, self.position - 1, self.position) if self.position else nodes)

    def _along(self, origin: Node) -> Iterable[Node]:
        name = self.name
        if self.axis in ROOT_NAMES:
            return embedded_in(origin.tree, self.axis).node.children
        match self.axis:
            case "descendant":
                return origin.below(name)
            case "parent":
                return [origin.parent] if origin.parent.is_element else []
            case "next":
                later = list(islice(_from(origin.parent.children, origin.end), 1))
                tail = origin.source.tail
                is_next = fold_spaces(tail) if tail else later and later[0].source is not None
                if not tail and is_next:
                    is_next = later[0].source is origin.source.getnext()
                return later if is_next else []
            case "child":
                nodes: Iterable[Node] = origin.children
            case "ancestor":
                nodes = origin.ancestors()
            case "following-sibling":
                nodes = _from(origin.parent.children, origin.end)
                nodes = _until(nodes, self.head) if self.head else nodes
            case _:
                nodes = _before(origin.parent.children, origin.order)
        return (node for node in nodes if node.is_named(name))


def _from(nodes: list[Node], order: int) -> Iterator[Node]:
    return map(nodes.__getitem__, range(bisect_left(nodes, order, key=by_order), len(nodes)))


def _before(nodes: list[Node], order: int) -> Iterator[Node]:
    return map(nodes.__getitem__, range(bisect_left(nodes, order, key=by_order) - 1, -1, -1))


def _until(siblings: Iterable[Node], head: Step) -> Iterator[Node]:
    for sibling in siblings:
        yield sibling
        if head.accepts(sibling):
            return


def written(steps: Iterable[Step]) -> str:
    return "".join(step.text for step in steps)


def select(steps: Iterable[Step], origin: Node) -> list[Node]:
    """In document order."""
    nodes = [origin]
    for step in steps:
        nodes = step.select_from(nodes)
    return nodes


class Path:
    """Steps from a page or a record, with their cost. `Path()` selects that itself. Paths that
    start alike share what their first steps select.

    `label` is the template's text that the path is anchored on. A path `strays` if it may land
    on some other value where its own is missing.
    """

    __slots__ = ("before", "cost", "label", "risk", "step", "strays", "text")

    def __init__(self) -> None:
        self.before: Path | None = None
        self.step: Step | None = None
        self.text = self.label = ""
        self.cost = 0.0
        self.risk = Risk.NONE
        self.strays = False

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*self.before.steps, self.step) if self.before and self.step else ()

    def then(
        self,
        step: Step,
        cost: float = 0,
        risk: Risk = Risk.NONE,
        *,
        label: str = "",
        strays: bool = False,
    ) -> Path:
        path = Path()
        path.before, path.step, path.text = self, step, self.text + step.text
        path.cost = self.cost + Cost.STEP + cost + sum(test.cost for test in step.tests)
        path.risk = self.risk | risk
        for test in step.tests:
            path.risk |= test.risk
        path.label, path.strays = label or self.label, self.strays or strays
        return path

    def where(self, test: Test) -> Path:
        """With a further test on its last step."""
        assert self.step
        path = self.penalized(test.cost, test.risk)
        path.step, path.text = self.step.where(test), self.text + test.written
        return path

    def written_from(self, origin: str) -> str:
        """As XQuery, after an expression for the page or the record."""
        for function in ROOT_NAMES:
            if self.text.startswith(call := f"/{function}(.)"):
                return f"{function}({origin}){self.text.removeprefix(call)}"
        return origin + self.text

    def penalized(self, cost: float, risk: Risk = Risk.NONE, *, strays: bool = False) -> Path:
        path = copy(self)
        path.cost, path.risk, path.strays = (
            self.cost + cost,
            self.risk | risk,
            self.strays or strays,
        )
        return path

    def select(self, unit: Unit) -> list[Node]:
        """In document order."""
        if self.before is None or self.step is None:
            return [unit.node]
        nodes = unit.selected.get(self.text)
        if nodes is None:
            origins = self.before.select(unit)
            nodes = unit.selected[self.text] = origins and self.step.select_from(origins)
        return nodes

    def step_to(self, node: Node, step: Step, unit: Unit, most: int) -> Step | None:
        """The step with the position that takes this path to the node, if that is near enough."""
        for origin in self.select(unit)[:1]:
            for position in range(1, most + 1):
                counted = step.on(step.axis, position, step.head)
                found = counted.select(origin)
                if not found or found[0] is node:
                    return counted if found else None
        return None

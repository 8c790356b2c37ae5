"""Path steps that can be both written as XPath and tried on an outline."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from pagebase.learn.page import reading as pages
from pagebase.learn.page import writing
from pagebase.learn.page.reading import HEADINGS, TEXT
from pagebase.learn.page.writing import literal
from pagebase.learn.records.outline import Node
from pagebase.learn.records.words import UNIT, is_descriptive

NAMING_ATTRIBUTES = (
    *("itemprop", "data-label", "data-th", "data-field"),
    *("data-testid", "data-test", "data-qa"),
)
_MOST_TESTS = 6
_MOST_MODELS = 12
_VALUE_SHAPES = ("@", "[0-9]{4}", "^[0-9]", "[0-9]")


@dataclass(frozen=True)
class Test:
    """A predicate. The higher its cost, the less it is to be trusted on other pages."""

    xpath: str
    cost: float = field(compare=False)
    holds: Callable[[Node], object] = field(compare=False)

    @property
    def is_id(self) -> bool:
        return self.xpath.startswith("@id =")

    def negated(self) -> "Test":
        return Test(f"not({self.xpath})", self.cost + 0.7, lambda node: not self.holds(node))


@dataclass(frozen=True)
class Step:
    """`position` counts the siblings that pass the tests. A deep step follows `//`."""

    tag: str
    tests: tuple[Test, ...] = ()
    position: int | None = None
    is_deep: bool = False

    @property
    def predicates(self) -> str:
        position = f"[{self.position}]" if self.position else ""
        blank = "[normalize-space()]" * (self.tag == TEXT)
        return blank + "".join(f"[{test.xpath}]" for test in self.tests) + position

    def __str__(self) -> str:
        return ("//" if self.is_deep else "/") + self.tag + self.predicates

    def fits(self, node: Node) -> bool:
        is_named = node.tag == self.tag or (self.tag == "*" and node.tag != TEXT)
        return is_named and all(test.holds(node) for test in self.tests)

    def children_of(self, parent: Node) -> list[Node]:
        found = [child for child in parent.children if self.fits(child)]
        return found[self.position - 1 : self.position] if self.position else found

    def deep(self) -> "Step":
        return replace(self, is_deep=True)


HAS_COLON = Test('contains(pb:text(.), ":")', 2.3, lambda node: ":" in node.text)

Path: TypeAlias = tuple[Step, ...]
Offer: TypeAlias = Callable[[Node], Iterable[Test]]


def written(path: Iterable[Step]) -> str:
    return "".join(map(str, path))


def select(path: Iterable[Step], start: Node) -> list[Node]:
    nodes = [start]
    for step in path:
        parents = _with_descendants(nodes) if step.is_deep else nodes
        nodes = [child for it in parents if it.children for child in step.children_of(it)]
        nodes.sort(key=lambda node: node.order)
    return nodes


def _with_descendants(nodes: Sequence[Node]) -> Iterator[Node]:
    end = -1
    for node in nodes:
        if node.order > end:
            end = node.end
            yield from node.walk()


def identity(nodes: Sequence[Node], others: Sequence[Node] = ()) -> tuple[Test, ...]:
    """The id, class or attribute that best names all these nodes, if one does."""
    shared = [it for it in names_of(nodes[0]) if all(map(it.holds, nodes))]
    shared.sort(key=lambda test: (sum(map(bool, map(test.holds, others))), test.cost))
    return tuple(shared[:1])


def tell_apart(
    wanted: Sequence[Node],
    unwanted: Sequence[Node],
    offered: Offer,
    given: tuple[Test, ...] = (),
) -> tuple[Test, ...]:
    """Adds the few cheap tests that all the wanted pass, and that leave the fewest unwanted."""
    chosen = list(given)
    left = [node for node in unwanted if all(test.holds(node) for test in given)]
    while left and len(chosen) < _MOST_TESTS:
        models = left[:: len(left) // _MOST_MODELS + 1]
        tests = [*offered(wanted[0]), *(it.negated() for node in models for it in offered(node))]
        gains = {
            test: sum(not test.holds(node) for node in models) / test.cost**2
            for test in dict.fromkeys(tests)
        }
        ranked = sorted(filter(gains.get, gains), key=lambda test: -gains[test])
        best = next((test for test in ranked if all(map(test.holds, wanted))), None)
        if best is None:
            break
        chosen.append(best)
        left = list(filter(best.holds, left))
    return tuple(chosen)


def names_of(node: Node) -> Iterator[Test]:
    if node.element is None:
        return
    for attribute in ("id", *NAMING_ATTRIBUTES):
        value = node.get(attribute)
        if value and pages.looks_stable(value) and not re.search(r"\d", value):
            yield _has_value(attribute, value)
    for name in node.classes[:8]:
        yield has_class(name)


def marks_of(node: Node) -> Iterator[Test]:
    """Tests of its markup."""
    yield from names_of(node)
    if node.element is None:
        return
    for attribute in node.element.keys()[:8]:
        if "{" not in attribute:
            yield has_attribute(attribute)
    if node.is_hidden and (style := node.get("style")):
        yield _has_value("style", style)
    yield Test("pb:text(.)", 2.2, lambda node: node.text)
    for child in node.children[:8]:
        if child.tag != TEXT:
            yield having(2, Step(child.tag))
            if child.classes:
                yield having(2.6, Step(child.tag, (has_class(child.classes[0]),)))
            for below in child.children[:4]:
                if below.tag != TEXT:
                    yield having(2.8, Step(child.tag), Step(below.tag))
    if node.tag == "tr":
        yield having(2.1, Step("*", position=2))
        yield having(2.9, Step("*", position=len(node.children) or 1))


def shapes_of(node: Node) -> Iterator[Test]:
    """Tests of its value."""
    if node.chars > 60:
        return
    if unit := UNIT.fullmatch(node.text):
        word = unit[1]
        yield Test(f"contains(., {literal(word)})", 2.4, lambda node: word in node.text)
    if _has_currency_sign(node):
        yield Test(r'matches(pb:text(.), "\p{Sc}")', 3, _has_currency_sign)
    for rank, pattern in enumerate(_VALUE_SHAPES, 1):
        if re.search(pattern, node.text):
            yield _matches(pattern, 3 + rank / 10)


def _has_currency_sign(node: Node) -> bool:
    return any(unicodedata.category(character) == "Sc" for character in node.text)


def neighbours_of(node: Node) -> Iterator[Test]:
    """Tests of what comes before it."""
    before = _element_before(node)
    if before is None:
        return
    yield Test(
        f"preceding-sibling::*[1][self::{before.tag}]",
        3.5,
        lambda node: (it := _element_before(node)) and it.tag == before.tag,
    )
    yield Test(
        "pb:text(preceding-sibling::*[1])",
        3.6,
        lambda node: (it := _element_before(node)) and it.text,
    )


def titles_of(node: Node) -> Iterator[Test]:
    """Tests of the heading in or before it. One with a number would change from page to page."""
    for heading in (*node.children[:1], _element_before(node)):
        if (
            heading
            and heading.tag in {*HEADINGS, "caption"}
            and re.fullmatch(r"\D{1,60}", heading.text)
        ):
            if heading.parent is node:
                yield having(2.3, Step(heading.tag, (has_text(heading.text),)))
            else:
                yield follows(heading)


def has_class(name: str) -> Test:
    cost = 1.1 if is_descriptive(name) else 1.9 if pages.is_compiled(name) else 1.6
    if name.endswith("__"):
        xpath = writing.attribute_contains("class", name)[1:-1]
        return Test(xpath, cost, lambda node: name in (node.get("class") or ""))
    return Test(writing.has_class(name)[1:-1], cost, lambda node: name in node.classes)


def is_one_of(tags: Sequence[str]) -> Test:
    return Test(" or ".join(f"self::{tag}" for tag in tags), 2, lambda node: node.tag in tags)


def has_text(text: str) -> Test:
    return Test(f"pb:text(.) = {literal(text)}", 2, lambda node: node.text == text)


def starts_with(text: str) -> Test:
    xpath = f"starts-with(pb:text(.), {literal(text)})"
    return Test(xpath, 1.7, lambda node: node.text.startswith(text))


def having(cost: float, *path: Step) -> Test:
    return Test(written(path)[1:], cost, lambda node: select(path, node))


def follows(label: Node) -> Test:
    """The nearest sibling before it with the label's name has the label's text."""

    def holds(node: Node) -> bool:
        before = node.sibling(-1)
        while before and before.tag != label.tag:
            if label.tag == TEXT and before.has_space_after:
                return False
            before = before.sibling(-1)
        return bool(before and before.text == label.text)

    return Test(f"pb:text(preceding-sibling::{label.tag}[1]) = {literal(label.text)}", 1.7, holds)


def _has_value(attribute: str, value: str) -> Test:
    xpath = writing.has_attribute(attribute, value)[1:-1]
    return Test(xpath, 2.4 if attribute == "style" else 1, lambda it: it.get(attribute) == value)


def has_attribute(attribute: str) -> Test:
    cost = 1.2 if attribute in ("class", "hidden") else 2.5
    return Test(f"@{attribute}", cost, lambda node: node.get(attribute) is not None)


def _matches(pattern: str, cost: float) -> Test:
    xpath = f"matches(pb:text(.), {literal(pattern)})"
    return Test(xpath, cost, lambda node: re.search(pattern, node.text))


def _element_before(node: Node) -> Node | None:
    before = node.sibling(-1)
    while before and before.tag == TEXT:
        before = before.sibling(-1)
    return before

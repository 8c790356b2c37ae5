"""The tests that can tell records, or their fields, from other nodes, and the choice among them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from pagebase.learn.page import paths
from pagebase.learn.page import reading as pages
from pagebase.learn.page.paths import Step, Test
from pagebase.learn.page.reading import HEADINGS, TEXT
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import literal
from pagebase.learn.records.weights import TestCost
from pagebase.learn.records.words import UNIT, is_descriptive

NAMING_ATTRIBUTES = (
    *("itemprop", "data-label", "data-th", "data-field"),
    *("data-testid", "data-test", "data-qa"),
)
_MOST_TESTS = 6
_MOST_MODELS = 12

HAS_TEXT = Test("[pb:text(.)]", lambda node: node.preview, TestCost.ANY_TEXT)
HAS_COLON = paths.text_contains(":", TestCost.COLON)
_HAS_CURRENCY_SIGN = Test(
    r'[matches(pb:text(.), "\p{Sc}")]',
    lambda node: any(unicodedata.category(character) == "Sc" for character in node.preview),
    TestCost.CURRENCY_SIGN,
)

Steps: TypeAlias = tuple[Step, ...]
Offer: TypeAlias = Callable[[Node], Iterable[Test]]


def is_id(test: Test) -> bool:
    return test.written.startswith("[@id =")


def is_name(test: Test) -> bool:
    """Whether it says what an element is, and not how it looks."""
    return test.cost < TestCost.MAX_NAME


def negated(test: Test) -> Test:
    return paths.lacks(test, TestCost.NEGATION)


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
        tests = [*offered(wanted[0]), *(negated(it) for node in models for it in offered(node))]
        gains = {
            test: sum(not test.holds(node) for node in models) / test.cost**TestCost.POWER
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
    if not node.is_element:
        return
    for attribute in ("id", *NAMING_ATTRIBUTES):
        value = node.get(attribute)
        if value and pages.looks_stable(value) and not re.search(r"\d", value):
            yield paths.has_attribute(attribute, value, TestCost.NAMING_ATTRIBUTE)
    yield from map(has_class, node.template_classes[:8])


def marks_of(node: Node) -> Iterator[Test]:
    """Tests of its markup."""
    if not node.is_element:
        return
    yield from names_of(node)
    yield from (has_attribute(name) for name in node.source.keys()[:8] if "{" not in name)
    if node.is_hidden and (style := node.get("style")):
        yield paths.has_attribute("style", style, TestCost.STYLE)
    yield HAS_TEXT
    for child in node.children[:8]:
        if child.is_element:
            step = Step("child", child.name)
            yield paths.has_steps([step], TestCost.CHILD)
            for name in child.template_classes[:1]:
                yield paths.has_steps([step.where(has_class(name))], TestCost.CHILD_WITH_CLASS)
            for below in child.children[:4]:
                if below.is_element:
                    yield paths.has_steps([step, Step("child", below.name)], TestCost.GRANDCHILD)
    if node.name == "tr":
        for place, cost in ((2, TestCost.SECOND_CELL), (len(node.children), TestCost.LAST_CELL)):
            yield paths.has_steps([Step("child", "*", position=place or 1)], cost)


def shapes_of(node: Node) -> Iterator[Test]:
    """Tests of its value."""
    if node.chars > TestCost.MAX_VALUE_CHARS:
        return
    if unit := UNIT.fullmatch(node.preview):
        word = unit[1]
        yield Test(f"[contains(., {literal(word)})]", lambda it: word in it.preview, TestCost.UNIT)
    tests = (
        _HAS_CURRENCY_SIGN,
        _matches("@", TestCost.AT_SIGN),
        _matches("[0-9]{4}", TestCost.YEAR),
        _matches("^[0-9]", TestCost.FIRST_DIGIT),
        _matches("[0-9]", TestCost.DIGIT),
    )
    yield from (test for test in tests if test.holds(node))


def neighbours_of(node: Node) -> Iterator[Test]:
    """Tests of what comes before it."""
    before = _element_before(node)
    if before is None:
        return
    yield Test(
        f"[preceding-sibling::*[1][self::{before.name}]]",
        lambda node: (it := _element_before(node)) and it.name == before.name,
        TestCost.ELEMENT_BEFORE,
    )
    yield Test(
        "[pb:text(preceding-sibling::*[1])]",
        lambda node: (it := _element_before(node)) and it.preview,
        TestCost.TEXT_BEFORE,
    )


def titles_of(node: Node) -> Iterator[Test]:
    """Tests of the heading in or before it. One with a number would change from page to page."""
    for heading in (*node.children[:1], _element_before(node)):
        if (
            heading
            and heading.name in {*HEADINGS, "caption"}
            and re.fullmatch(r"\D{1,60}", heading.preview)
        ):
            if heading.parent is node:
                step = Step("child", heading.name, has_text(heading.preview))
                yield paths.has_steps([step], TestCost.HEADING)
            else:
                yield follows(heading)


@lru_cache(10_000)
def has_class(name: str) -> Test:
    if is_descriptive(name):
        cost = TestCost.DESCRIPTIVE_CLASS
    else:
        cost = TestCost.COMPILED_CLASS if pages.is_compiled(name) else TestCost.OTHER_CLASS
    if name.endswith("__"):
        return paths.attribute_contains("class", name, cost)
    return paths.has_class(name, cost)


def has_attribute(name: str) -> Test:
    is_common = name in ("class", "hidden")
    return paths.has_any(name, TestCost.CLASS_OR_HIDDEN if is_common else TestCost.ANY_ATTRIBUTE)


def is_one_of(names: Sequence[str]) -> Test:
    written = " or ".join(f"self::{name}" for name in names)
    return Test(f"[{written}]", lambda node: node.name in names, TestCost.ONE_OF_NAMES)


def has_text(text: str) -> Test:
    return paths.text_is((text,), TestCost.WHOLE_TEXT)


def starts_with(text: str) -> Test:
    return paths.text_starts(text, TestCost.LABEL)


def follows(label: Node) -> Test:
    """The nearest sibling before it with the label's name has the label's text."""

    def holds(node: Node) -> bool:
        before = node.sibling(-1)
        while before and before.name != label.name:
            if label.name == TEXT and before.blank_after:
                return False
            before = before.sibling(-1)
        return bool(before and before.preview == label.preview)

    written = f"[pb:text(preceding-sibling::{label.name}[1]) = {literal(label.preview)}]"
    return Test(written, holds, TestCost.LABEL)


def _matches(pattern: str, cost: float) -> Test:
    written = f"[matches(pb:text(.), {literal(pattern)})]"
    return Test(written, lambda node: re.search(pattern, node.preview), cost)


def _element_before(node: Node) -> Node | None:
    before = node.sibling(-1)
    while before and before.name == TEXT:
        before = before.sibling(-1)
    return before

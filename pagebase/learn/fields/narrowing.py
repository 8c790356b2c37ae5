"""Narrows a path that also selects what is not the value, such as a recommended product's price."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from pagebase.learn.fields.labels import is_aside
from pagebase.learn.fields.proposals import steps_matching
from pagebase.learn.fields.weights import Size, StepCost
from pagebase.learn.page import paths
from pagebase.learn.page.paths import Path, Test
from pagebase.learn.page.reading import HEADINGS, TEXT
from pagebase.learn.page.tree import Node

_BOX_TAGS = ("aside", "nav", "footer", "header", "li", "a", "article", "section", "figure")
_TEASER_MARK = re.compile(
    r"related|recommend|similar|carousel|swiper|slick|(?:up|cross)-?sell|also", re.IGNORECASE
)
TEASER_HEADING = re.compile(
    r"(?i)see also|you (?:may|might) (?:also )?like|(?:related|similar|recommended) products"
    r"|(?:customers|people) .*also|recently viewed"
)
_TILE_MARK = re.compile(r"(?<![a-z])(?:tile|card|teaser|thumb)|Tile|Card|Teaser")
_MOST_UNWANTED = 12
_MOST_TESTS = 3


def is_in_teaser(node: Node, *, needs_link: bool = True) -> bool:
    """Whether it belongs to another page's subject: it stands in a sidebar, or in a small box
    that is one of several, or is marked as a tile, and links elsewhere. Without
    `needs_link`, a box with a heading of its own is one too."""
    for box in islice(node.element.ancestors(), 6):
        if box.end - box.order > Size.TEASER or box.below("h1") or box.name == "body":
            break
        is_tile = any(map(_TILE_MARK.search, box.marks)) or _has_twin(box)
        if is_tile and any(map(_leads_away, (box, *box.below("a")))):
            return True
        has_heading = any(each.name in HEADINGS for each in box.children)
        if (
            not needs_link
            and (has_heading or (is_tile and _names_another(box, node)))
            and box.children[1:]
        ):
            return True
        is_headed = box.children[0].name in HEADINGS and TEASER_HEADING.match(box.children[0].text)
        if is_headed or any(map(_TEASER_MARK.search, box.marks)):
            return True
    return is_aside(node)


def _names_another(box: Node, price: Node) -> bool:
    """A tile has a picture, or a name before its price. The lines of a sale's box have neither."""
    before = (text for text in box.below(TEXT) if text.order < price.order)
    is_named = any(any(map(str.isalpha, text.text)) for text in before)
    return is_named or bool(box.below("img")) or any(map(_TILE_MARK.search, box.marks))


def _has_twin(box: Node) -> bool:
    twins = filter(None, (box.sibling(-1), box.sibling(1)))
    outline = [each.name for each in box.children]
    return any(
        (twin.name, twin.marks) == (box.name, box.marks)
        and [each.name for each in twin.children] == outline
        for twin in twins
    )


def _leads_away(element: Node) -> bool:
    return element.name == "a" and not (element.get("href") or "#").startswith(("#", "javascript:"))


def intruders(selected: Sequence[Node], exemplar: Node) -> list[Node]:
    """What comes before the first node that is marked as the exemplar is, such as a badge."""
    marks = [node.element.marks for node in selected[:_MOST_UNWANTED]]
    wanted = exemplar.element.marks
    return list(selected[: marks.index(wanted)]) if wanted in marks else []


def narrowed(path: Path, wanted: Sequence[Node], unwanted: Sequence[Node]) -> Iterator[Path]:
    """The path with a test that the wanted nodes pass, and as few of the others as may be."""
    if not path.step or path.step.position:
        return
    some = unwanted[:_MOST_UNWANTED]
    tests = {test: None for node in some[:3] for test in _exclusions(node)}
    passed = {
        test: sum(bool(test.holds(node)) for node in some)
        for test in tests
        if all(map(test.holds, wanted))
    }
    for test in sorted(passed, key=lambda it: (passed[it], it.cost))[:_MOST_TESTS]:
        yield path.where(test)


def _exclusions(node: Node) -> Iterator[Test]:
    for step in steps_matching(node)[1:4]:
        yield paths.lacks(step.tests[0], StepCost.EXCLUSION)
    for box in islice(node.ancestors(), 8):
        for step in steps_matching(box, "ancestor")[box.name not in _BOX_TAGS : 3]:
            # A bare tag may come to stand around the value too.
            cost = step.tests[0].cost if step.tests else StepCost.VAGUE
            risk = step.tests[0].risk if step.tests else paths.Risk.WRAPPERS
            yield paths.lacks(paths.has_steps([step], cost, risk), StepCost.EXCLUSION)

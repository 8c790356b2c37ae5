"""Proposes the paths that lead from a page, or a record, to one of its nodes."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from pagebase.learn.fields.cuts import shape_pattern
from pagebase.learn.fields.extractors import VISIBLE
from pagebase.learn.fields.labels import Labels, cell_of, icon_of, stem
from pagebase.learn.fields.occurrences import Occurrence
from pagebase.learn.fields.weights import AnchorCost, Fragility, Size, StepCost, TestCost
from pagebase.learn.page import paths
from pagebase.learn.page.paths import LAST, NEXT, Path, Risk, Step, Test
from pagebase.learn.page.reading import TEXT, is_compiled, looks_stable, module_stem, stable_classes
from pagebase.learn.page.tree import Node, Unit

_DISTINCTIVE_TAGS = (
    "h1",
    "title",
    "time",
    "address",
    "main",
    "article",
    "figcaption",
    "blockquote",
)
_NAMING_ATTRIBUTES = re.compile(
    r"itemprop|itemtype|property|name|rel|headers|aria-label|data-(?:test|qa|field|label|th).*"
)
_CONTENT_ATTRIBUTES = (
    "class",
    "id",
    "href",
    "src",
    "content",
    "value",
    "srcset",
    "datetime",
    "lang",
)
_JSON_ATTRIBUTES = ("kind", "array", "repeated", "exact")
_PAGE_SPECIFIC = re.compile(r"\d{3}|\w/\w.*[/.]|\.(?:jpe?g|png|webp|gif)")
# Nothing can be wrapped around these, and their order is the table's or the list's own.
_FIXED_CHILDREN = ("html", "head", "body", "thead", "tbody", "tr", "td", "th")
_LINK_KIND = re.compile(r"^(?:tel|mailto):|(?<![/:])/[a-z_.-]{1,20}[/?]|[?&][A-Za-z_]{2,20}=")
_DEEPEST = 60


@cache
def fragility(risk: Risk) -> int:
    return (
        Fragility.IDS * (Risk.IDS in risk)
        + Fragility.CLASSES * (Risk.CLASSES in risk)
        + Fragility.WRAPPERS * (Risk.WRAPPERS in risk)
        + Fragility.ORDER * (Risk.ORDER in risk)
    )


def steps_matching(element: Node, axis: str = "descendant") -> list[Step]:
    """Steps that accept the element: by name alone, and then by each thing that marks it."""
    if not element.is_element:
        return [Step(axis, element.name)]
    tests = sorted(_marking_tests(element), key=lambda test: test.cost)[:5]
    return [Step(axis, element.name), *(Step(axis, element.name, test) for test in tests)]


def _marking_tests(element: Node) -> Iterator[Test]:
    classes = stable_classes(element.source)
    # Of several classes, the rarest on the page says most.
    named = element.tree.named(element.name)
    if len(classes) > 1:
        classes.sort(key=lambda name: sum(name in other.classes for other in named))
    for rank, name in enumerate(classes[:3]):
        yield paths.has_class(name, TestCost.CLASS + TestCost.COMMONER_CLASS * rank)
    # A hash lasts only until the site's next build, but may be all that tells fields apart.
    for name in element.classes[:4]:
        if start := module_stem(name):
            yield paths.attribute_contains("class", start, TestCost.CLASS_STEM)
        elif is_compiled(name) and name not in classes:
            yield paths.has_class(name, TestCost.HASHED_CLASS)
    whole = element.get("class") or ""
    if classes and len(classes) == len(element.classes) and len(whole) < 60:
        if len(classes) > 1 or any(classes[0] in n.classes and n.classes[1:] for n in named):
            yield paths.has_attribute("class", whole, TestCost.ALL_CLASSES)
    if identifier := element.get("id"):
        is_counted = re.search(r"\d\d|[-_]\d", identifier)
        if looks_stable(identifier):
            cost = TestCost.COUNTED_ID if is_counted else TestCost.ID
            yield paths.has_attribute("id", identifier, cost)
        is_whole = looks_stable(identifier) and not is_counted
        if not is_whole and len(part := max(re.split(r"\d+", identifier), key=len)) > 3:
            yield paths.attribute_contains("id", part, TestCost.ID_STEM)
    for name, value in element.source.items():
        if name in _CONTENT_ATTRIBUTES or name[0] == "{" or name.startswith("on"):
            continue
        if name in _JSON_ATTRIBUTES and element.tree.page.root.tag != "html":
            continue
        if _is_content(element, name, value):
            pass
        elif _NAMING_ATTRIBUTES.fullmatch(name) and len(value) < 60:
            yield paths.has_attribute(name, value, TestCost.NAMING_ATTRIBUTE)
        elif len(value) < 50:
            yield paths.has_attribute(name, value, TestCost.OTHER_ATTRIBUTE)
        if name.startswith("data-"):
            yield paths.has_any(name, TestCost.DATA_ATTRIBUTE)
    for name in ("href", "src"):
        for part in _LINK_KIND.findall(element.get(name) or "")[:2]:
            yield paths.attribute_contains(name, part, TestCost.LINK_KIND)


def _is_content(element: Node, name: str, value: str) -> bool:
    """Whether an attribute is about this page's subject, so that no other page would have it."""
    if name in ("alt", "title") and element.name == "img":
        # An icon has a word or two, and a file that is named after it.
        words = stem(value).split()
        is_icon = len(words) < 3 and re.search(r"icon|\.(?:svg|gif)", element.get("src") or "")
        if not is_icon:
            return True
    if name in ("itemprop", "itemtype", "property", "name", "rel", "type") or len(value) < 4:
        return False
    heading = element.tree.named("h1")[:1]
    subject = stem(heading[0].text) if heading else ""
    return bool(_PAGE_SPECIFIC.search(value)) or (len(subject) > 2 and subject in stem(value))


def _vagueness(step: Step) -> float:
    return 0 if step.tests or step.name in _DISTINCTIVE_TAGS else StepCost.VAGUE


def _div_risk(step: Step) -> Risk:
    """A step to any div would take a new wrapper for the value."""
    return Risk.WRAPPERS | Risk.ORDER if step.test_text == "div" else Risk.NONE


def _line(top: Node, node: Node) -> list[Node]:
    """From just below the top down to the node."""
    line = []
    while node is not top:
        line.append(node)
        node = node.parent
    return line[::-1]


def by_position(start: Path, top: Node, node: Node, *, count_last: bool = True) -> Path:
    path = start
    for each in _line(top, node):
        alike = [other for other in each.parent.children if other.is_named(each.name)]
        place = alike.index(each) + 1
        is_counted = len(alike) > 1 and (count_last or each is not node)
        is_fixed = each.name in _FIXED_CHILDREN or each.name == TEXT
        risk = Risk.NONE if is_fixed else Risk.WRAPPERS
        if is_counted and each.name not in ("td", "th", TEXT):
            risk |= Risk.ORDER
        step = Step("child", each.name, position=place if is_counted else None)
        counting = StepCost.COUNTED + StepCost.COUNTED_PAST_FIRST * (place > 1)
        cost = StepCost.CHILD + is_counted * counting
        path = path.then(step, cost, risk, strays=is_counted)
    return path


def by_keys(unit: Unit, node: Node, is_list: bool) -> Path | None:
    """In JSON and CSV the keys say what a value is, unless an array holds several such."""
    if not (node.tree.is_data and unit.node.holds(node)):
        return None
    path = Path()
    for each in _line(unit.node, node):
        path = path.then(Step("child", each.name))
    return path if is_list or path.select(unit) == [node] else None


def _downwards(start: Path, top: Node, node: Node, unit: Unit) -> Iterator[Path]:
    """From a path that selects `top` to a node at or below it."""
    if node is top:
        yield start
        return
    if node.name == TEXT:
        for path in _downwards(start, top, node.parent, unit):
            yield from _own_text(path, node)
        return
    for step in steps_matching(node)[:4]:
        is_loose = not step.tests and not start.label and node.name not in _DISTINCTIVE_TAGS
        yield start.then(
            step, _vagueness(step) * StepCost.VAGUE_BELOW, _div_risk(step), strays=is_loose
        )
        if step.tests and len(line := _line(top, node)) <= 2:
            inner = by_position(start, top, node.parent, count_last=False) if line[1:] else start
            yield inner.then(step.on("child"), StepCost.CHILD, Risk.WRAPPERS)
        counted = start.step_to(node, step, unit, 6)
        if counted and counted.position != 1:
            yield start.then(counted, StepCost.NTH_DESCENDANT, Risk.ORDER, strays=True)
    if len(_line(top, node)) <= 5:
        yield by_position(start, top, node)
        yield by_position(start, top, node, count_last=False)
    alike = [other for other in node.parent.children if other.is_named(node.name)]
    if len(alike) > 1 and alike[-1] is node and len(_line(top, node)) <= 3:
        last = Step("child", node.name, position=LAST)
        yield by_position(start, top, node.parent).then(
            last, StepCost.LAST_CHILD, Risk.WRAPPERS, strays=True
        )


def _own_text(parent: Path, node: Node) -> Iterator[Path]:
    texts = [each for each in node.parent.children if each.name == TEXT]
    if texts[0] is node:
        yield parent.then(Step("child", TEXT), StepCost.FIRST_TEXT)
    else:
        step = Step("child", TEXT, position=texts.index(node) + 1)
        yield parent.then(step, StepCost.NTH_TEXT, strays=True)
    if texts[-1] is node and len(texts) > 1:
        yield parent.then(Step("child", TEXT, position=LAST), StepCost.LAST_TEXT, strays=True)


def structural_paths(unit: Unit, node: Node) -> Iterator[Path]:
    """By what marks the node and the elements around it, and by position."""
    if node.name == TEXT:
        for path in structural_paths(unit, node.parent):
            yield from _own_text(path, node)
        return
    if node is unit.node:
        yield Path()
        return
    for step in steps_matching(node):
        vagueness = _vagueness(step) * (1 if unit.is_page else StepCost.VAGUE_IN_RECORD)
        yield Path().then(step, vagueness, _div_risk(step), strays=bool(vagueness))
    marked = 0
    for rank, ancestor in enumerate(islice(node.ancestors(), _DEEPEST)):
        if ancestor is unit.node or marked >= 4:
            break
        steps = steps_matching(ancestor)
        is_plain = rank > 1 and ancestor.name not in _DISTINCTIVE_TAGS
        for step in steps[is_plain:4]:
            cost = _vagueness(step) + StepCost.FARTHER_ANCESTOR * marked
            start = Path().then(step, cost, strays=_vagueness(step) > 0 and step.name != "body")
            yield from _downwards(start, ancestor, node, unit)
        marked += bool(ancestor.marks)
    if len(_line(unit.node, node)) <= _DEEPEST:
        yield by_position(Path(), unit.node, node)
        yield by_position(Path(), unit.node, node, count_last=False)


def label_path(text: Node, labels: Labels, cost: float = 0) -> tuple[Path, Node]:
    """A path to wherever a page has this text, and the node that it selects here."""
    test = paths.text_is(labels.spellings(text.text), cost)
    element = text.parent
    # The text of every div on a page is slow to build.
    if len(element.children) == 1 and element.name != "div":
        return Path().then(Step("descendant", element.name, test), label=text.text), element
    owner = Path().then(Step("descendant", element.name))
    return owner.then(Step("child", TEXT, test), StepCost.LABEL_TEXT, label=text.text), text


def _hops(start: Path, anchor: Node, node: Node, unit: Unit, is_own: bool) -> Iterator[Path]:
    """From an anchor to a node near it. Only from the node's own label is a hop sure-footed."""
    if node.holds(anchor):
        yield from _upwards(start, anchor, node, unit)
        return
    is_forward = anchor.order < node.order
    axis = "following" if is_forward else "preceding"
    common = anchor.common_ancestor(node)
    if not unit.holds(common) or anchor is common:
        return
    here, there = _line(common, anchor)[0], _line(common, node)[0]
    risk = Risk.NONE if is_own or common.end - common.order < Size.BOX else Risk.ORDER

    for path in _upwards(start, anchor, here, unit):
        if there.name == TEXT and here.is_element and Step(NEXT, TEXT).select(here) == [there]:
            yield path.then(Step(NEXT, TEXT), 0, risk | Risk.WRAPPERS, strays=not is_own)
        siblings = steps_matching(there, f"{axis}-sibling")[:3]
        if there.is_element:
            siblings.append(Step(f"{axis}-sibling", "*"))
        for step in siblings:
            if counted := path.step_to(there, step, unit, 3):
                is_far = counted.position != 1
                wrappers = Risk.NONE if there.name in _FIXED_CHILDREN else Risk.WRAPPERS
                # A sibling of some name may lie beyond the next label.
                skips = step.name not in ("*", "td", "dd") and len(common.children) > 3
                cost = StepCost.FAR * is_far + StepCost.SKIPS * skips
                cost += StepCost.ANY_SIBLING * (step.name == "*")
                strays = is_far or skips or not is_own
                hop = path.then(counted, cost, risk | wrappers, strays=strays)
                yield from islice(_downwards(hop, there, node, unit), 8)

    if common is not unit.node and common.end - common.order < Size.SECTION:
        for path in islice(_upwards(start, anchor, common, unit), 1):
            for each in islice(_downwards(path, common, node, unit), 6):
                yield each.penalized(StepCost.UP_AND_DOWN, strays=not is_own)

    if unit.is_page:
        landings = [(node, steps_matching(node, axis)[:3])]
        if there is not node and there.is_element:
            landings.append((there, steps_matching(there, axis)[:1]))
        if node.is_element and len(texts := node.below(TEXT)) == 1:
            landings.append((texts[0], [Step(axis, TEXT)]))
        for landing, steps in landings:
            for step in steps:
                if counted := start.step_to(landing, step, unit, 3):
                    is_slot = is_own and counted.position == 1 and landing is there
                    is_slot &= landing.name not in (TEXT, "a")
                    cost = StepCost.FOLLOWING + StepCost.LOOSE * (not is_slot)
                    cost += StepCost.LOOSE_TEXT * (step.name == TEXT and not is_own)
                    cost += StepCost.FAR * (counted.position != 1) + StepCost.DEFINITION * (
                        step.name == "dd"
                    )
                    # A wrapper is most often a div, and one around the value has the same text.
                    is_counting_divs = step.test_text == "div" and counted.position != 1
                    wrappers = Risk.WRAPPERS if is_counting_divs else Risk.NONE
                    hop = start.then(counted, cost, risk | wrappers, strays=not is_slot)
                    if landing.holds(node):
                        yield from islice(_downwards(hop, landing, node, unit), 2)
                    else:
                        yield hop


def _upwards(start: Path, anchor: Node, top: Node, unit: Unit) -> Iterator[Path]:
    if top is anchor:
        yield start
    elif top is anchor.parent and anchor.name == TEXT:
        yield start.then(Step("parent", "*"), StepCost.PARENT)
    elif step := start.step_to(top, Step("ancestor", top.name), unit, 3):
        risk = Risk.WRAPPERS if top.name == "div" or step.position != 1 else Risk.NONE
        yield start.then(step, StepCost.FAR_ANCESTOR * (step.position != 1), risk)


def _in_any_markup(label: Node, node: Node, unit: Unit, labels: Labels) -> Iterator[Path]:
    """For a site whose templates share their words, but not their elements."""
    spellings = labels.spellings(label.text, any_ending=True)
    step = Step("descendant", TEXT, paths.text_is(spellings, TestCost.LABEL_ANYWHERE))
    start = Path().then(step, label=label.text)
    sibling = Step("following-sibling", "*", position=1)
    yield start.then(Step("parent", "*")).then(sibling, 0, Risk.WRAPPERS)
    if unit.is_page:
        yield start.then(Step("following", TEXT, position=1), StepCost.NEXT_TEXT, strays=True)


def anchored_paths(
    unit: Unit, node: Node, labels: Labels, *, is_list: bool = False
) -> Iterator[Path]:
    """By a text of the template, or a marked element, and a hop from there to the node.

    The first text in a list is a record's, and so no anchor.
    """
    tree, lead = unit.tree, labels.lead(node)
    before = [each for each in tree.texts_before(node, 8) if stem(each.text)]
    after = [each for each in tree.texts_after(node, 5) if stem(each.text)]
    inside = node.below(TEXT)[:1] if len(node.children) > 1 and not is_list else []
    for texts, most, distance in ((inside, 1, 0.0), (before, 3, 0.0), (after, 2, AnchorCost.AFTER)):
        usable = (
            (rank, text)
            for rank, text in enumerate(texts)
            if unit.holds(text) and labels.could_anchor(text)
        )
        for rank, text in islice(usable, most):
            strength = labels.strength_for(text, node)
            is_own = (text is lead or texts is inside) and labels.is_label_of(text, node)
            if is_own:
                cost = AnchorCost.WEAK_LABEL * (1 - strength)
            else:
                remoteness = distance + AnchorCost.PER_TEXT * min(rank, 3)
                remoteness += AnchorCost.IN_RECORD * (not unit.is_page)
                cost = AnchorCost.OTHER_TEXT - strength + remoteness
            start, anchor = label_path(text, labels, cost)
            start.label = text.text * is_own
            yield from _hops(start, anchor, node, unit, is_own)
            if is_own and text is lead and text.order < node.order:
                yield from _in_any_markup(text, node, unit, labels)

    if (header := labels.header(node)) and (cell := cell_of(node)):
        name = paths.header_cells(cell)[paths.column_of(cell)].text
        step = Step(
            "child" if cell.parent is unit.node else "descendant", "td", paths.under_header(name)
        )
        start = Path().then(step, AnchorCost.COLUMN_HEADER, label=header.text)
        yield from islice(_downwards(start, cell, node, unit), 4)

    # An icon serves as a label, and what follows the page's heading is often its subtitle.
    icon = icon_of(node)
    near = tree.between("*", max(unit.node.order + 1, node.order - 6), node.order)[::-1]
    marked = [icon] if icon else [each for each in near if not each.holds(node)][:2]
    for element in marked + tree.between("h1", max(unit.node.order, node.order - 40), node.order):
        is_icon = element is icon
        for step in steps_matching(element)[element.name != "h1" : 4]:
            start = Path().then(step, AnchorCost.ICON if is_icon else AnchorCost.ELEMENT)
            if start.select(unit)[:1] == [element]:
                yield from _hops(start, element, node, unit, is_own=is_icon)


def paths_by_content(unit: Unit, occurrence: Occurrence, labels: Labels) -> Iterator[Path]:
    """By the label that shares the value's text, or by the value's shape."""
    node, text = occurrence.node, occurrence.text
    if occurrence.source != VISIBLE or node is unit.node or len(node.children) > 12:
        return
    tests: list[tuple[Test, str]] = []
    if label := re.match(r"[^\d:：]{2,40}[:：]", text):
        tests.append((paths.text_starts(label[0], TestCost.OPENING_LABEL), label[0]))
    elif (word := re.match(r"[^\W\d]{2,}", text)) and (occurrence.start or re.search(r"\d", text)):
        tests.append((paths.text_starts(word[0], TestCost.OPENING_WORD), word[0]))
    if label := re.search(r"[^\W\d]{2,}\W{0,3}$", text[: occurrence.start]):
        # A few letters may be the end of another word, but two Han characters are a word.
        is_short = len(label[0]) < 4 and label[0].isascii()
        part = text[max(0, label.start() - 1) : label.end()] if is_short else label[0].strip()
        cost = TestCost.WORD_BEFORE + TestCost.SHORT_WORD * is_short
        tests.append((paths.text_contains(part, cost), part.strip()))
    if unit_word := re.match(r"\W{0,3}[^\W\d]{2,}", text[occurrence.stop :]):
        tests.append((paths.text_contains(unit_word[0], TestCost.WORD_AFTER), unit_word[0].strip()))
    # Units such as kg belong to a shape, and names such as Nissan do not.
    has_name = any(len(word) > 3 and word[0].isupper() for word in text.split())
    if pattern := shape_pattern(text, r"[\d.,]+", keep_words=not has_name):
        cost = TestCost.SHAPE + TestCost.SHAPE_WITH_NAME * has_name
        tests.append((paths.text_matches(pattern, cost), ""))
    for test, words in tests:
        anchor = words if len(words) > 3 or not words.isascii() else ""
        strays = not anchor and (bool(words) or text.replace(".", "").replace(",", "").isdigit())
        if node.is_element and node.name != "div":
            for step in steps_matching(node)[:2]:
                step = Step("descendant", node.name, *step.tests, test)
                yield Path().then(step, label=anchor, strays=strays)
        elif node.name == TEXT or len(node.children) == 1:
            owner = Path()
            if node.element is not unit.node:
                owner = owner.then(Step("descendant", node.element.name))
            yield owner.then(Step("child", TEXT, test), label=anchor, strays=strays)


def paths_outside(unit: Unit, node: Node, head: Step | None) -> Iterator[Path]:
    """To a node in a later sibling of a record's first, or to one that records share."""
    if unit.holds(node) and head:
        there = _line(unit.node.parent, node)[0]
        for step in steps_matching(there, "following-sibling")[:3]:
            if counted := Path().step_to(there, step.on(step.axis, head=head), unit, 6):
                cost = _vagueness(step) * StepCost.VAGUE_BELOW + StepCost.FAR * (
                    counted.position != 1
                )
                start = Path().then(counted, cost, strays=counted.position != 1)
                yield from _downwards(start, there, node, unit)
        return
    element = node.element
    ends = []
    if element.holds(unit.node):
        steps = steps_matching(element)[:3]
        ends = [Path().then(each.on("ancestor", 1), StepCost.OUT_OF_RECORD) for each in steps]
    elif element.order < unit.node.order:
        for step in steps_matching(element, "preceding")[:3]:
            if counted := Path().step_to(element, step, unit, 1):
                ends.append(Path().then(counted, StepCost.OUT_OF_RECORD + _vagueness(step)))
    root = Path().then(Step("ancestor", unit.tree.document.children[0].name), StepCost.TO_ROOT)
    ends += [root.then(step, _vagueness(step)) for step in steps_matching(element)]
    for path in ends:
        yield from _own_text(path, node) if node.name == TEXT else [path]

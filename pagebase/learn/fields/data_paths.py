"""Proposes paths into the data that a page declares, and into that of its scripts."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import urlsplit

from pagebase.embedded import flight
from pagebase.learn.fields.own_objects import own_tests
from pagebase.learn.fields.references import is_alone, kind_of, name_starts
from pagebase.learn.fields.weights import DataCost
from pagebase.learn.page import paths
from pagebase.learn.page.embedded import DATA, ROOT_NAMES, embedded_in
from pagebase.learn.page.paths import Path, Step, Test
from pagebase.learn.page.tree import Node, Tree, Unit
from pagebase.xml_names import key_name, key_of

FRAME_TYPES = frozenset(
    """WebPage ItemPage CollectionPage WebSite BreadcrumbList ListItem ItemList Organization
    Corporation Person ImageObject VideoObject SiteNavigationElement WPHeader WPFooter WPSideBar
    CreativeWork Comment Review FAQPage""".split()  # noqa: SIM905
)
"""Things that stand beside a page's subject, on pages of any kind."""
ARTICLE_TYPES = frozenset(("Article", "BlogPosting", "NewsArticle"))
"""A site may declare every page one of these, whatever else it is."""
_GENERATED_KEY = re.compile(r"\d{2}|\d[A-Za-z]+\d|^_\d")
_NAMING_MEMBERS = re.compile("name|key|label|code|type|propertyID|id|title|queryKey|__typename")
_MOST_SUFFIXES = 3
_SHORTEST_SLUG = 4
_NAMED_THINGS = ("brand", "manufacturer", "author", "creator", "publisher", "hiringOrganization")
_PRICES = ("price", "lowPrice")
_STEP_LISTS = ("recipeInstructions", "step")
_IS_TEXT = Test("[not(*)]", lambda node: not any(each.is_element for each in node.children))
_STEP_TEXTS = (*_STEP_LISTS, "itemListElement", "text")
_IS_STEP = Test(
    f"[{' | '.join(f'self::{name}' for name in _STEP_TEXTS)}]", lambda it: it.name in _STEP_TEXTS
)
_PLAIN_STEPS = Step("descendant", "*", _IS_STEP, _IS_TEXT)


def line_to(node: Node) -> list[Node]:
    """From the top-level element down to the node."""
    return [*reversed(list(node.ancestors())), node]


def is_of_subject(member: Node) -> bool:
    """Whether it belongs to the declared thing that its page is about: to an article only if the
    page declares nothing more particular."""
    top = line_to(member)[0]
    kinds = {each.get("type") for each in top.parent.children} - {None, *FRAME_TYPES}
    return top.get("type") in (kinds - ARTICLE_TYPES or kinds)


def subjects_of(page: Unit) -> dict[str, list[str]]:
    """For each type of thing that a page is about, the names of those that it declares."""
    subjects: dict[str, list[str]] = {}
    for item in embedded_in(page.tree, DATA).node.children:
        if (kind := item.get("type")) and kind not in FRAME_TYPES | ARTICLE_TYPES:
            names = (each.text for each in item.children if each.name in ("name", "title"))
            if (name := next(names, "")) or item.get("syntax") != "opengraph":
                subjects.setdefault(kind, []).append(name)
    return subjects


def paths_into(function: str, node: Node, *, is_list: bool) -> Iterator[Path]:
    """By the names of all members from the top, and by the last few of them."""
    top, *members = line_to(node)
    starts = list(_starts(function, top, members))
    if is_list and function == DATA and members and members[0].name in _STEP_LISTS:
        yield from _to_steps(starts, members[0], node)
        return
    for start in starts if is_list else _keeping_to_own(starts, top):
        yield from _down(start, members, is_list=is_list)
        for count in range(2, min(_MOST_SUFFIXES + 1, len(members))):
            first, *rest = members[-count:]
            if not _GENERATED_KEY.search(first.name) and not any(map(kind_of, members)):
                step = Step("descendant", first.name, *_type_tests(first))
                loose = _down(start.then(step, DataCost.ANY_DEPTH), rest, is_list=is_list)[:2]
                yield from (it for it in loose if function == DATA or _keeps_to(it, node, is_list))


def _to_steps(starts: list[Path], steps: Node, node: Node) -> Iterator[Path]:
    """Declared steps stand in sections on some pages, and a step's name may repeat its text."""
    if node is steps or node.name == "itemListElement":
        within = Test(
            f"[ancestor-or-self::{steps.name}]",
            lambda it: any(each.name == steps.name for each in line_to(it)),
        )
        yield from (start.then(_PLAIN_STEPS.where(within)) for start in starts)
        return
    step = Step("descendant", node.name)
    if node.name == "name":
        if any(it.name == "text" and it.text == node.text for it in node.parent.children):
            return
        is_section = paths.has_steps([Step("parent", "*"), Step("child", "itemListElement")], 0)
        step = step.where(is_section if is_section.holds(node) else paths.lacks(is_section))
    for start in starts:
        yield start.then(Step("child", steps.name), DataCost.MEMBER).then(step, DataCost.MEMBER)


def _keeps_to(path: Path, node: Node, is_list: bool) -> bool:
    """Whether a path at any depth finds nothing else in a page's state. If it did, it would read
    a related product wherever the page's own value is missing."""
    return all(
        each.text == node.text or (is_list and _names_to(each) == _names_to(node))
        for each in _select(path, node.tree)
    )


def _select(path: Path, data: Tree) -> list[Node]:
    """A path within an attribute's JSON lacks the step to the top."""
    steps, tops = path.steps, data.document.children
    if steps and steps[0].axis in ROOT_NAMES:
        steps, tops = steps[1:], list(filter(steps[0].accepts, tops))
    return [each for top in tops for each in paths.select(steps, top)]


def _keeping_to_own(found: list[Path], thing: Node) -> list[Path]:
    """If the object is the one that its page is about, paths to it may test for that. They must
    if they would also lead to related objects, or if only its place or a made-up key is known."""
    if not (tests := own_tests(thing)):
        kind = kind_of(thing)
        return [path.where(is_alone(kind)) for path in found] if kind else found
    labels = {name for _, name in tests}

    def is_related(other: Node) -> bool:
        is_alike = any(each.name in labels for each in other.children)
        return is_alike and not any(test.holds(other) for test, _ in tests)

    kept = []
    for path in (each for each in found if each.step and not each.strays):
        is_open = path.step and path.step.name == "*"
        is_sure = not is_open and not any(map(is_related, _select(path, thing.tree)))
        kept += [path] * is_sure
        for rank, (test, _) in enumerate(tests):
            kept.append(path.where(test).penalized(DataCost.OWN_OBJECT * (is_sure + rank)))
    return kept or found


def _names_to(node: Node) -> list[str]:
    return [each.name for each in line_to(node)]


def steps_within(top: Node, member: Node) -> tuple[Step, ...]:
    """From the JSON of an attribute to a member, by names that tell it from others if possible."""
    members = line_to(member)[1:]
    ways = [(it, paths.select(it.steps, top)) for it in _down(Path(), members, is_list=False)]
    fitting = [(path, found) for path, found in ways if found[:1] == [member]]
    best = min(fitting, key=lambda way: (way[0].strays, len(way[1]) > 1), default=None)
    return best[0].steps if best else ()


def to_every_item(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    return tuple(Step(step.axis, step.name) for step in steps)


def in_every_form(path: Path) -> list[Path]:
    """The path, and those to the other ways in which one site declares the same: a brand or an
    author is a text or has a name, and an offer with variants has only a lowest price."""
    if not (path.before and path.before.step and path.step) or path.step.axis != "child":
        return [path]
    name, owner = path.step.name, path.before
    if name == "name" and path.before.step.name in _NAMED_THINGS:
        return [path, owner.where(_IS_TEXT)]
    if name in _NAMED_THINGS:
        return [path.where(_IS_TEXT), path.then(Step("child", "name"))]
    if name in _PRICES and path.before.step.name == "offers":
        others = [owner.then(Step("child", each)) for each in _PRICES if each != name]
        return [path, *others]
    return [path]


def _starts(function: str, top: Node, members: list[Node]) -> Iterator[Path]:
    names = ("type", "syntax") if function == DATA else ("name",)
    values = {name: value for name in names if (value := top.get(name))}
    if _GENERATED_KEY.search(values.get("name", "")):
        values.clear()
    tests = [paths.has_attribute(name, value, 0) for name, value in values.items()]
    for count in range(min(1, len(tests)), len(tests) + 1):
        step = Step(function, top.name, *tests[:count])
        for test in [] if function == DATA else _telling_apart(step, top, members):
            step = step.where(test)
        yield Path().then(step, DataCost.SYNTAX * (count > 1))


def _telling_apart(start: Step, top: Node, members: list[Node]) -> list[Test]:
    """React gives a page's product and an advertised one to components alike. Their other props
    differ."""
    steps = [Step("child", each.name) for each in members]
    if not members or top.get("name") != flight.NAME:
        return []
    text, own = members[-1].text, {each.name for each in top.children}
    rivals = [
        {each.name for each in other.children}
        for other in filter(start.accepts, top.parent.children)
        if other is not top and any(it.text != text for it in paths.select(steps, other))
    ]
    if not rivals:
        return []
    if only_own := sorted(own.difference(*rivals)):
        return [paths.has_steps([Step("child", only_own[0])], 0)]
    only_theirs = sorted({min(names - own) for names in rivals if names - own})
    return [paths.lacks(paths.has_steps([Step("child", it)], 0), 0) for it in only_theirs[:3]]


def _type_tests(member: Node) -> list[Test]:
    return [paths.has_attribute("type", kind, 0)] if (kind := member.get("type")) else []


def _down(start: Path, members: list[Node], *, is_list: bool) -> list[Path]:
    found = [start]
    for place, member in enumerate(members):
        choices = list(_steps_to(member))
        found = [
            path.then(step, cost + DataCost.MEMBER, strays=bool(step.position))
            for path in found
            for step, cost in choices
        ]
        if not is_list or (kind_of(member) and any(map(_is_item, members[place + 1 :]))):
            found = _keeping_to_own(found, member)
        found = sorted(found, key=lambda path: path.cost)[:6]
    return found


def _is_item(member: Node) -> bool:
    return member.get("array") is not None or any(
        each.name == member.name and each is not member for each in member.parent.children
    )


def _steps_to(member: Node) -> Iterator[tuple[Step, float]]:
    """An item of an array is told from the others by a member that names it, or by its place."""
    is_generated = _GENERATED_KEY.search(member.name)
    if prefix := _before_slug(member) or kind_of(member):
        yield Step("child", "*", name_starts(prefix)), 0
        return
    if is_generated:
        yield Step("child", "*"), 0
    if line_to(member)[0].get("name") == flight.NAME:
        for classes in (each for each in member.children if each.name == "className"):
            yield Step("child", member.name, _has_member(classes)), 0
            return
    yield Step("child", member.name), DataCost.GENERATED_KEY * bool(is_generated)
    alike = [each for each in member.parent.children if each.name == member.name]
    if len(alike) > 1:
        # Of an array, as `["product", "sencha"]`, only the first item is the same on every page.
        for label in (next(run) for _, run in groupby(member.children[:20], lambda it: it.name)):
            is_wording = re.fullmatch(r"\D{1,30}", label.text) and len(label.children) == 1
            if _NAMING_MEMBERS.fullmatch(label.name) and is_wording:
                yield Step("child", member.name, _has_member(label)), DataCost.NAMED_ITEM
        yield Step("child", member.name, position=alike.index(member) + 1), DataCost.NTH_ITEM


def _has_member(label: Node) -> Test:
    return paths.has_steps([Step("child", label.name, paths.text_is((label.text,)))], 0)


def _before_slug(member: Node) -> str:
    """Nuxt keeps what a page has fetched under a key such as `product-sencha`, after its URL."""
    slug = urlsplit(member.tree.page.url).path.rstrip("/").rpartition("/")[2].partition(".")[0]
    if len(slug) < _SHORTEST_SLUG or not any(each.is_element for each in member.children):
        return ""
    before, found, _ = key_of(member.name).partition(slug)
    return key_name(before) if found and before and not before[-1].isalnum() else ""

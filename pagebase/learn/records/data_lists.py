"""Finds the lists of JSON and XML, also of the data that a page embeds.

There is no look to go by, but names are exact: the elements of one name at one path are a list.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from pagebase.learn.page import paths
from pagebase.learn.page.embedded import DATA, ROOT_NAMES, STATE, embedded_in
from pagebase.learn.page.kinds_of_value import names_a_price, words_of
from pagebase.learn.page.outline import measure, parents_of
from pagebase.learn.page.paths import Step, Test
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node
from pagebase.learn.records.groups import Group
from pagebase.learn.records.weights import DataList, Rank, TestCost
from pagebase.xml_names import key_of

_SAMPLE = 20
_MOST_VALUES = 200
_MOST_EMBEDDED = 3
_NAMES = frozenset(("name", "title", "headline"))
_ADDRESSES = frozenset(("url", "href", "link", "slug", "handle", "image", "thumbnail"))
_FURNITURE = re.compile(
    r"(?:facet|filter|aggregation|refinement|menu|nav|navigation|breadcrumb|footer|header|locale"
    r"|translation|experiment|config|cookie|consent|route|sort|ad|slot)s?"
)
_TYPE_KEYS = ("__typename",)


def data_lists(document: Node) -> list[Group]:
    """Best first."""
    scores = dict(_scored(Group([document])))
    return sorted(scores, key=lambda group: -scores[group])


def embedded_lists(document: Node) -> list[Group]:
    """The lists of things in a page's `pb:state` and `pb:data`, best first.

    Scripts hold all kinds of settings too, so a list counts only if its records have names.
    """
    scores: dict[Group, float] = {}
    for function, attribute in ((STATE, "name"), (DATA, "type")):
        inner = embedded_in(document.tree, function).node
        inner.tree.is_data = True
        measure(inner.tree)
        by_name: dict[str | None, list[Node]] = defaultdict(list)
        for top in inner.children:
            if function == DATA or not any(
                key_of(it.name) == "@context" for it in _members_and_first_items(top)
            ):
                by_name[top.get(attribute)].append(top)
        for name, tops in by_name.items():
            step = Step(function, ROOT_NAMES[function], _is_called(attribute, name))
            scores.update(_scored(Group(tops, path=(step,))))
    things = [it for it in scores if scores[it] >= DataList.MIN_EMBEDDED_SCORE and _are_things(it)]
    return sorted(things, key=lambda group: -scores[group])[:_MOST_EMBEDDED]


def _members_and_first_items(top: Node) -> list[Node]:
    """Where JSON-LD has its context. It is read through `pb:data`, and not as state too."""
    return [*top.children, *(it for item in top.children[:1] for it in item.children)]


def _is_called(attribute: str, name: str | None) -> Test:
    if name is None:
        return paths.lacks(paths.has_any(attribute, TestCost.NAMING_ATTRIBUTE))
    return paths.has_attribute(attribute, name, TestCost.NAMING_ATTRIBUTE)


def _are_things(group: Group) -> bool:
    words = {word for key in _varying_keys(group.members) for word in words_of(key)}
    return (
        bool(words & _NAMES) and len(_varying_keys(group.members)) >= DataList.MIN_EMBEDDED_VALUES
    )


def _scored(top: Group) -> Iterator[tuple[Group, float]]:
    pending = [(top, 1.0, False)]
    while pending:
        group, factor, is_furniture = pending.pop()
        members, first = group.members, group.members[0]
        names = words_of(f"{first.name} {first.get('type') or ''}")
        is_furniture |= any(map(_FURNITURE.fullmatch, names))
        if len(members) > 1 and len(members) >= Rank.MIN_PER_PARENT * len(parents_of(members)):
            keys = _varying_keys(members)
            # A restaurant's menu has prices.
            is_doubted = is_furniture and not any(map(names_a_price, keys))
            doubt = DataList.CALLED_FURNITURE if is_doubted else 1
            yield group, factor * doubt * _score(len(members), keys)
            if len(keys) >= DataList.MIN_OUTER_VALUES:
                factor *= DataList.PART_OF_RECORDS
        pending += ((inner, factor, is_furniture) for inner in _inner_groups(group))


def _score(count: int, keys: Sequence[str]) -> float:
    words = {word for key in keys for word in words_of(key)}
    values = max(0.5, min(len(keys), DataList.MAX_VALUES))
    return float(
        count**DataList.RECORDS_POWER
        * values
        * (DataList.NAMED if words & _NAMES else 1)
        * (DataList.PRICED if any(map(names_a_price, keys)) else 1)
        * (DataList.ADDRESSED if words & _ADDRESSES else 1)
    )


def _varying_keys(records: Sequence[Node]) -> list[str]:
    """The paths to the single values that most records have, and that differ between them."""
    sample = records[:_SAMPLE]
    values: dict[str, list[str]] = defaultdict(list)
    for record in sample:
        for key, value in islice(_single_values(record), _MOST_VALUES):
            values[key].append(value)
    return [key for key, it in values.items() if 2 * len(it) > len(sample) and len(set(it)) > 1]


def _single_values(record: Node) -> Iterator[tuple[str, str]]:
    pending = [(record, "")]
    while pending:
        node, key = pending.pop()
        if not node.tree.is_data:
            yield from ((f"{key} {name}", value) for name, value in node.source.items())
        uses = Counter(child.name for child in node.children)
        if TEXT in uses:
            yield key, node.preview
        else:
            singles = (it for it in node.children if uses[it.name] == 1 and not it.get("array"))
            pending += ((it, f"{key} {it.name}") for it in singles)


def _inner_groups(outer: Group) -> Iterator[Group]:
    pools: dict[str, list[Node]] = defaultdict(list)
    for parent in outer.members:
        for child in parent.children:
            if child.name != TEXT and child.has_content:
                pools[child.name].append(child)
    if len(outer.members) == 1 and outer.members[0].tree.is_data:
        singles = [nodes[0] for nodes in pools.values() if len(nodes) == 1]
        for step in _steps_to_keyed_records(singles):
            members = step.select(outer.members[0])
            if len(members) > 1:
                yield Group(members, outer, path=(*outer.path, step))
                for member in members:
                    pools.pop(member.name, None)
    for name, members in pools.items():
        yield replace(outer, members=members, within=outer, path=(*outer.path, Step("child", name)))


def _steps_to_keyed_records(members: Sequence[Node]) -> Iterator[Step]:
    """An object may list its records by their ids: {"17": {"name": …}, "23": {"name": …}}."""
    objects = [it for it in members if len(it.children) > 1]
    types = Counter(
        (it.name, it.preview) for node in objects for it in node.children if it.name in _TYPE_KEYS
    )
    if types:
        for key, kind in (pair for pair, count in types.most_common(_SAMPLE) if count > 1):
            is_of_kind = Step("child", key, paths.text_is((kind,)))
            yield Step("child", "*", paths.has_steps([is_of_kind], TestCost.STRUCTURE))
    elif len(objects) > 2:
        keys = Counter(key for it in objects for key in dict.fromkeys(c.name for c in it.children))
        shared = [key for key, count in keys.items() if count == len(objects)]
        usual = sum(keys.values()) / len(objects)
        if len(shared) >= max(2, DataList.MIN_SHARED_KEYS * usual):
            yield Step(
                "child", "*", paths.has_steps([Step("child", shared[0])], TestCost.STRUCTURE)
            )

"""Finds every set of nodes that could be a page's records.

From the root down, the children of one group's members are pooled and split into groups that look
alike. So a group is a frequent tag path, and its members may have several parents, as the cards of
a grid do. A group may also mark where records start that span several siblings.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from pagebase.learn.page.lines import Lines
from pagebase.learn.page.outline import (
    RUN,
    parents_of,
    run_of,
    similarity,
)
from pagebase.learn.page.paths import Step
from pagebase.learn.page.reading import HEADINGS, TEXT
from pagebase.learn.page.tree import Node, by_order
from pagebase.learn.records import tables
from pagebase.learn.records.lines import without_other_lines
from pagebase.learn.records.weights import Grouping, Menu, Runs
from pagebase.learn.records.words import is_descriptive

_MOST_KINDS = 24  # Of one element name in one pool.
_ITEMS = frozenset(("li", "article", "dt", "dd")) | HEADINGS
# A record that is shown larger, or with less, than the others.
_STANDS_OUT = re.compile(
    r"feature|highlight|sticky|pinned|hero|lead|large|sold|stock|unavailable|expired", re.IGNORECASE
)
_ADVERTISEMENT = re.compile(
    r"(?:Advertisement|ADVERTISEMENT|Anzeige|Publicité|Publicidad)(?![a-z])"
)
_NO_RECORD = re.compile(
    r"-cloned?$|^cloned$|slide-duplicate|^head(?:er|ing)?$"
    r"|^(?:ads?|advert(?:isement)?)(?:$|[-_](?:slot|unit|banner|container))"
)


@dataclass(eq=False)
class Group:
    """`within` is the group of the members' parents.

    With `breaks`, the members are lines, and so many `br` part them. `path` leads to the members
    where names alone say the way, as in JSON. Menus, prose and the lists in a page's frame are
    its furniture. A group is scant if it has too few values to be surely a list. `strays` are
    further records that stand apart.
    """

    members: list[Node]
    within: "Group | None" = None
    is_hidden: bool = False
    inner: list["Group"] = field(default_factory=list)
    runs: "Group | None" = None
    breaks: int = 0
    path: tuple[Step, ...] = ()
    is_furniture: bool = False
    is_scant: bool = False
    strays: Sequence[Node] = ()

    @property
    def is_runs(self) -> bool:
        return self.members[0].name == RUN

    @property
    def starts(self) -> list[Node]:
        """The first element of each record, or the elements that hold the lines."""
        if self.breaks:
            return parents_of(self.members)
        return [run.children[0] for run in self.members] if self.is_runs else self.members


def find_groups(document: Node) -> Iterator[Group]:
    """Outer groups come first. Those of one member are included."""
    pending = [Group([document])]
    while pending:
        outer = pending.pop()
        for members in _alike_children(outer.members):
            group = Group(members, outer, outer.is_hidden or members[0].is_hidden)
            if runs := _runs_from(members):
                group.runs = Group(runs, outer, group.is_hidden)
                outer.inner.append(group.runs)
                yield group.runs
            elif members[0].name == "br":
                for lines in _lines_between(members, outer):
                    outer.inner.append(lines)
                    yield lines
            if members[0].pieces or members[0].links or members[0].images:
                outer.inner.append(group)
                pending.append(group)
                yield group


def is_menu(node: Node) -> bool:
    """A menu has many values, but all are short links in much the same markup."""
    is_links = node.links >= max(Menu.MIN_LINKS, node.pieces - 1) and not node.images
    is_short = node.chars < Menu.MAX_LINK_CHARS * node.links
    return is_links and is_short and node.shape.bit_count() < Menu.MAX_SHAPE_BITS


def _alike_children(parents: Sequence[Node]) -> Iterator[list[Node]]:
    pools: dict[tuple[str, bool, bool, str, str | None], list[Node]] = defaultdict(list)
    for parent in parents:
        for child in parent.children:
            if child.name != TEXT and not child.is_opaque:
                is_empty = not (child.pieces or child.links or child.images)
                setting = child.tree.settings.get(child.source)
                pools[child.name, child.is_hidden, is_empty, _layout(child), setting].append(child)
    for (tag, *_), pool in pools.items():
        if tag == "tr" and (rows := tables.data_rows(pool)):
            yield rows
            taken = set(rows)
            pool = [row for row in pool if row not in taken]
        for kind in _kinds(pool):
            has_header = len(kind) > 2 and tables.reads_as_header(kind[0], kind[1:])
            yield from tables.by_turns(kind[has_header:])


def _layout(node: Node) -> str:
    """Tables with other headers are other lists, and a note across a table is unlike its rows.
    So are the copies of slides that make a carousel endless, headers and advertisements."""
    if any(map(_NO_RECORD.search, node.template_classes)) or _ADVERTISEMENT.match(node.preview):
        return "no record"
    if node.name == "tr" and len(node.children) == 1 and node.children[0].get("colspan"):
        return "across"
    return tables.header_text(node) if node.name == "table" else ""


def _kinds(pool: Sequence[Node]) -> list[list[Node]]:
    """Each node joins the kind whose commonest form it is most like."""
    forms: dict[tuple[tuple[str, ...], int], list[Node]] = defaultdict(list)
    # Where many of one shape each have classes of their own, those are ids.
    uses = Counter(node.template_classes for node in pool)
    unique = Counter(
        node.shape for node in pool if uses[node.template_classes] == 1 and node.pieces > 1
    )
    for node in pool:
        is_id = uses[node.template_classes] == 1 and unique[node.shape] >= Grouping.MIN_IDS
        forms[() if is_id else node.template_classes, node.shape].append(node)
    kinds: list[list[Node]] = []
    for nodes in sorted(forms.values(), key=len, reverse=True):
        margins = [(_margin(nodes[0], kind), kind) for kind in kinds[:_MOST_KINDS]]
        margin, kind = max(margins, key=lambda pair: pair[0], default=(-1, nodes))
        if margin >= 0:
            kind += nodes
        else:
            kinds.append(nodes)
    return [sorted(kind, key=by_order) for kind in kinds]


def _margin(node: Node, kind: Sequence[Node]) -> float:
    """By how much the node is more like the kind than it has to be. Names count for much."""
    model = kind[0]
    classes, known = node.template_classes, model.template_classes
    shared = len(set(classes) & set(known))
    is_long = max(node.links, model.links) > Menu.MAX_SHORT_LINKS
    if is_long and not shared and is_menu(node) != is_menu(model):
        return -1
    if classes == known:
        needed = Grouping.SAME_CLASSES if classes or node.name in _ITEMS else Grouping.NO_CLASSES
        needed -= Grouping.DESCRIPTIVE_CLASS * any(map(is_descriptive, classes))
    elif shared == len(known) > 0 and _STANDS_OUT.search(" ".join(classes)):
        needed = Grouping.STANDS_OUT
    elif shared:
        is_near = 2 * shared >= min(len(classes), len(known))
        needed = Grouping.MOST_CLASSES_SHARED if is_near else Grouping.FEW_CLASSES_SHARED
    elif node.name in _ITEMS or node.name == "tr":
        needed = Grouping.UNRELATED_ITEMS
    elif model.shape.bit_count() >= Grouping.MIN_SHAPE_BITS:
        needed = Grouping.UNRELATED
    else:
        return -1
    return max(similarity(node.shape, other.shape) for other in (model, kind[-1])) - needed


def _runs_from(marks: Sequence[Node]) -> list[Node]:
    """The runs of siblings that these start or separate, if most have more than the mark."""
    if len(marks) < 2 * len(parents_of(marks)) - 1 or len(marks) < 2:
        return []
    is_separator = not (marks[0].pieces or marks[0].images)
    spans: list[list[Node]] = []
    for parent, group in groupby(marks, key=lambda mark: mark.parent):
        siblings = parent.children
        places = [mark.index for mark in group]
        if is_separator:
            places = _starts_between(siblings, places)
        spans += (siblings[start:end] for start, end in pairwise([*places, len(siblings)]))
    # Whatever follows the list is in the last span, so that one shows nothing.
    longer = [any(node.pieces and not node.is_hidden for node in span[1:]) for span in spans[:-1]]
    needed = Runs.MIN_AFTER_HEADING if marks[0].name in {*HEADINGS, "dt"} else Runs.MIN_AFTER_OTHER
    if not longer or sum(longer) < needed * len(longer):
        return []
    widest = max(map(len, spans[:-1]))
    return [run_of(span) for span in (*spans[:-1], spans[-1][: widest + 1])]


def _starts_between(siblings: Sequence[Node], separators: Sequence[int]) -> list[int]:
    """Where the content starts after each separator, and before the first."""
    bounds = pairwise([-1, *separators, len(siblings)])
    head, *stretches = ([it for it in siblings[a + 1 : b] if it.has_content] for a, b in bounds)
    firsts = [stretch[0] for stretch in stretches if stretch]
    if not firsts or firsts[0].name == TEXT:
        return []
    firsts = [*[node for node in head if node.name == firsts[0].name][:1], *firsts]
    starts = [node.index for node in firsts if node.name == firsts[0].name]
    return starts if len(starts) >= len(firsts) - 1 else []


def _lines_between(separators: Sequence[Node], outer: Group) -> Iterator[Group]:
    """The single lines, and the blocks of lines that empty ones part."""
    holders = parents_of(separators)
    if len(separators) < (Runs.MIN_LINES - 1) * len(holders):
        return
    lines, blocks = (lines_of(holders, breaks) for breaks in (1, 2))
    if len(lines) >= Runs.MIN_LINES * len(holders):
        yield Group(without_other_lines(lines), outer, outer.is_hidden, breaks=1)
    if 2 * len(holders) <= len(blocks) < len(lines):
        yield Group(blocks, outer, outer.is_hidden, breaks=2)


def lines_of(holders: Sequence[Node], breaks: int) -> list[Node]:
    return [run for run in map(run_of, Lines.fitted(holders, breaks).cut(holders)) if run.preview]

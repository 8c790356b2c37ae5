"""Orders a page's groups by how much each looks like its main list."""

from collections.abc import Sequence
from statistics import fmean

from pagebase.learn.page.outline import parents_of
from pagebase.learn.page.reading import HEADINGS
from pagebase.learn.page.tree import Node
from pagebase.learn.records import tables
from pagebase.learn.records.data_lists import data_lists
from pagebase.learn.records.evidence import Evidence, has_price, is_in_navigation, is_prose
from pagebase.learn.records.groups import Group, find_groups, is_menu
from pagebase.learn.records.nesting import count_values, regularity
from pagebase.learn.records.strays import find_strays
from pagebase.learn.records.weights import EVIDENCE, Menu, Rank, SideList

_MOST_REGIONS = 12


def rank(document: Node, other_pages: Sequence[Node]) -> list[Group]:
    """Blocks that do not overlap, best first, and then the titled parts of the best.

    Menus, prose and carousels are listed only if the best is one of them.
    """
    if document.tree.is_xml:
        return _apart(data_lists(document), document)
    evidence = Evidence(document, other_pages)
    scores = {group: _score(evidence.of(group)) for group in candidates(document)}
    chosen = _apart(sorted(scores, key=lambda group: -scores[group]), document)
    for group in chosen:
        if scores[group] < Rank.SURE_SCORE or (group.breaks and is_prose(group)):
            group.is_furniture = _is_furniture(group, evidence)
            group.is_scant = _is_scant(group)
    if chosen and not chosen[0].is_furniture:
        if not chosen[0].is_runs:
            chosen[0].strays = find_strays(chosen[0].members, evidence)
        best = scores[chosen[0]]
        chosen[1:] = [it for it in chosen[1:] if _is_side_list(it, scores[it], best, evidence)]
    return [*chosen, *(_titled_parts(chosen[0]) if chosen else [])]


def candidates(document: Node) -> list[Group]:
    # All are found first, since a group's evidence includes the groups within it.
    groups = list(find_groups(document))
    return [it for it in groups if _is_repeated(it) and any(map(count_values, it.members))]


def _score(evidence: dict[str, float]) -> float:
    return sum(EVIDENCE[name] * value for name, value in evidence.items())


def _apart(groups: Sequence[Group], document: Node) -> list[Group]:
    chosen: list[Group] = []
    covered = bytearray(document.end)
    for group in groups:
        if len(chosen) == _MOST_REGIONS:
            break
        if chosen and len(group.members) == 2 and count_values(group.members[0]) < 2:
            continue
        if not any(covered.find(1, it.order, it.end) >= 0 for it in group.members):
            chosen.append(group)
            for member in group.members:
                covered[member.order : member.end] = b"\1" * (member.end - member.order)
    return chosen


def _is_furniture(group: Group, evidence: Evidence) -> bool:
    first = group.members[0]
    return evidence.is_in_frame(first) or group.is_hidden or is_prose(group) or is_menu(first)


def _is_scant(group: Group) -> bool:
    values = fmean(map(count_values, group.members))
    if len(group.members) <= 2:
        return values <= 2 and not all(map(has_price, group.members))
    return values < Rank.MIN_SHOWN_VALUES


def _is_side_list(group: Group, score: float, best: float, evidence: Evidence) -> bool:
    """Whether someone may want its rows, though it is not the page's main list."""
    members, first = group.members, group.members[0]
    if not count_values(first) or is_prose(group):
        return False
    # A table may wait behind a tab, and a restaurant's lists are called menus.
    if _is_table_of_words(group) or (
        _are_rich(group) and all(map(has_price, members)) and not evidence.is_in_carousel(first)
    ):
        return True
    if is_in_navigation(first) or evidence.is_in_carousel(first):
        return score >= best - SideList.MAX_RIVAL_GAP
    if not group.is_hidden and (tables.header_of(first) or group.starts[0].name == "dt"):
        return not any(map(is_menu, members))
    is_framed = group.is_hidden or evidence.is_in_frame(first)
    is_sure = score >= SideList.MIN_FRAMED_SCORE or (
        score >= SideList.MIN_SCORE and _are_rich(group)
    )
    if is_framed and not is_sure:
        return False
    if not is_framed and _is_titled_list(members):
        return True
    values = fmean(map(count_values, members))
    has_titles = is_sure and fmean(it.chars for it in members) >= SideList.MIN_TITLE_CHARS
    if all(is_menu(it) or (it.links >= it.pieces and count_values(it) < 2) for it in members):
        is_index = len(members) > Menu.MAX_UNMARKED_LINKS and not is_framed
        is_index &= best < Rank.SURE_SCORE
        return not is_menu(first) and (is_index or (has_titles and len(members) > 2))
    return (
        (len(members) > 2 or all(map(has_price, members)) or is_sure)
        and (values >= SideList.MIN_VALUES or has_titles)
        and regularity(members) >= SideList.MIN_REGULARITY
    )


def _is_table_of_words(group: Group) -> bool:
    """Unlike a calendar, a menu or the totals of a basket."""
    members = group.members
    return (
        len(members) > 2
        and bool(tables.header_of(members[0]))
        and not any(map(is_menu, members))
        and any(it.isalpha() for it in members[0].preview)
    )


def _is_titled_list(members: Sequence[Node]) -> bool:
    """Short items right below a heading, such as ingredients. A filter's are links or boxes."""
    first = members[0]
    return (
        first.name == "li"
        and len(members) >= SideList.MIN_PLAIN_ITEMS
        and _has_title(first)
        and fmean(it.chars for it in members) <= SideList.MAX_PLAIN_CHARS
        and not (any(it.links >= it.pieces for it in members) or first.below("input"))
    )


def _are_rich(group: Group) -> bool:
    members = group.members
    return (
        not group.is_hidden
        and all(
            count_values(it) >= SideList.MIN_RICH_VALUES and it.links < it.pieces for it in members
        )
        and len({it.shape for it in members}) == 1 < len({it.preview for it in members})
    )


def _is_repeated(group: Group) -> bool:
    """A node that each record has once is a field."""
    count = len(group.members)
    if count == 1:
        return group.members[0].name == "tr" and bool(tables.header_of(group.members[0]))
    if group.breaks:
        return True
    return count >= Rank.MIN_PER_PARENT * len(parents_of(group.members))


def _titled_parts(group: Group) -> list[Group]:
    parts: dict[Node, list[Node]] = {}
    for member in group.members:
        parts.setdefault(member.parent, []).append(member)
    if not 1 < len(parts) <= _MOST_REGIONS:
        return []
    return [Group(part) for part in parts.values() if len(part) > 1 and _has_title(part[0])]


def _has_title(first: Node) -> bool:
    line = [first, *first.ancestors()][:3]
    return any((before := node.sibling(-1)) and before.name in HEADINGS for node in line)

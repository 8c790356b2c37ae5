"""Orders a page's groups by how much each looks like its main list."""

from collections.abc import Sequence
from statistics import fmean

from pagebase.learn.page.outline import parents_of
from pagebase.learn.page.reading import HEADINGS
from pagebase.learn.page.tree import Node
from pagebase.learn.records import tables
from pagebase.learn.records.data_lists import data_lists
from pagebase.learn.records.evidence import Evidence, has_price, is_prose
from pagebase.learn.records.groups import Group, find_groups, is_menu
from pagebase.learn.records.nesting import count_values
from pagebase.learn.records.weights import EVIDENCE, Menu, Rank

_MOST_REGIONS = 12


def rank(document: Node, other_pages: Sequence[Node]) -> list[Group]:
    """Blocks that do not overlap, best first, and then the titled parts of the best.

    Menus, prose and the lists of the page's frame are listed only if the best is one of them.
    """
    if document.tree.is_xml:
        return _apart(data_lists(document), document)
    evidence = Evidence(document, other_pages)
    scores = {group: _score(evidence.of(group)) for group in candidates(document)}
    chosen = _apart(sorted(scores, key=lambda group: -scores[group]), document)
    for group in chosen:
        if scores[group] < Rank.SURE_SCORE:
            group.is_furniture = _is_furniture(group, evidence)
            group.is_scant = _is_scant(group)
    if chosen and not chosen[0].is_furniture:
        chosen[1:] = [it for it in chosen[1:] if not _is_noise(it)]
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


def _is_noise(group: Group) -> bool:
    """Whether it is prose or a menu. Many links outside the frame may be an index, though."""
    are_links = (
        is_menu(it) or (it.links >= it.pieces and count_values(it) < 2) for it in group.members
    )
    is_short = len(group.members) <= Menu.MAX_UNMARKED_LINKS
    return is_prose(group) or ((group.is_furniture or is_short) and all(are_links))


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

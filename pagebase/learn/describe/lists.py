"""Tells which of an example's repeated blocks and tables hold its data."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from pagebase.learn.describe.weights import Study
from pagebase.learn.page.reading import CELLS, HEADINGS, Element
from pagebase.learn.page.tree import Node, among
from pagebase.learn.page.writing import literal, name_test
from pagebase.learn.records import tables
from pagebase.learn.records.groups import Group


class Table(NamedTuple):
    """`query` gives the rows of such tables on all pages of the kind."""

    node: Node
    rows: int
    columns: tuple[str, ...]
    query: str


def own_texts(documents: Sequence[Node]) -> list[Node]:
    """The first page's texts, without those that all the pages have."""
    texts = [it for it in documents[0].tree.shown if it.parent.name != "title" or it.tree.is_xml]
    shared = set.intersection(*({it.text for it in each.tree.shown} for each in documents))
    return [it for it in texts if it.text not in shared] or texts


def characters_in(nodes: Sequence[Node], texts: list[Node]) -> int:
    return sum(len(it.text) for node in nodes for it in among(texts, node.order, node.end))


def is_records(group: Group) -> bool:
    """Rather than paragraphs, the sections of a text, or values that each have their label."""
    first, members = group.starts[0], group.members
    if len(members) < 2 or first.tree.is_xml:
        return len(members) > 1
    is_row = first.name == "dt" or (first.name == "tr" and not tables.header_of(first))
    is_labelled = is_row and members[0].pieces <= 2 and not members[0].links
    is_text = first.name in ("p", "section", *HEADINGS) and not all(it.links for it in members)
    is_long = max(member.chars for member in members) > Study.LONGEST_RECORD
    is_hidden = group.is_hidden or first.hider >= 0
    return not (is_labelled or is_text or is_long or is_hidden or first.name in CELLS)


def is_a_list(group: Group, own: list[Node]) -> bool:
    """Tables are reported apart, and the template's menus not at all."""
    first = group.members[0]
    if len(group.members) < Study.MIN_RECORDS or not first.preview or tables.header_of(first):
        return False
    size = sum(member.chars for member in group.members)
    is_own = characters_in(group.members, own) >= Study.MIN_OWN_SHARE * size
    return is_records(group) and (is_own or first.tree.is_xml)


def tables_of(document: Node, selector: str) -> list[Table]:
    """Those with a header, the longest first."""
    found: dict[tuple[str, ...], Table] = {}
    for table in document.tree.named("table"):
        rows = [row for row in table.below("tr") if tables.table_of(row) is table]
        header = tables.header_of(rows[-1]) if rows and table.hider < 0 else None
        if header and any(columns := tuple(cell.text for cell in tables.cells_of(header))):
            labels = sorted(dict.fromkeys(filter(None, columns)), key=len, reverse=True)[:2]
            tests = "".join(f"[*/tr/*[pb:text(.) = {literal(label)}]]" for label in labels)
            query = _rows_query(selector, f"pb:table($page//table{tests})", columns)
            count = sum(row.order > header.order for row in rows)
            found.setdefault(columns, Table(table, count, columns, query))
    return sorted(found.values(), key=lambda table: -table.rows)


def widest_list_query(root: Element, selector: str) -> str:
    """For a CSV file, and for data that is too large for the learners."""
    parent = root if root.tag == "csv" else max(root.iter("*"), key=len)
    names = Counter(child.tag for child in parent.iterchildren("*")).most_common(1)
    line = [each.tag for each in (parent, *parent.iterancestors())][::-1]
    path = "".join(f"/{name_test(tag)}" for tag in (*line, names[0][0] if names else "row"))
    columns = ["url"] if parent.find("*/url") is not None else []
    return _rows_query(selector, f"$page{path}", columns)


def _rows_query(selector: str, rows: str, columns: Collection[str]) -> str:
    name = "page_url" if "url" in map(str.lower, columns) else "url"
    return (
        f"for $page in {selector}\nfor $row in {rows}\n"
        f'return <row {name}="{{pb:url($page)}}">{{$row/*}}</row>'
    )

"""Studies a sample of one kind's pages: what they hold, and the query that extracts it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from pagebase.embedded.items import declared_in
from pagebase.embedded.states import script_states
from pagebase.errors import NotFoundError
from pagebase.learn.describe.values import varying_values
from pagebase.learn.describe.weights import Study
from pagebase.learn.page.outline import outline
from pagebase.learn.page.reading import Page, read_page
from pagebase.learn.page.sampling import spread
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import literal, pages_of, row_query
from pagebase.learn.records import find_records, tables
from pagebase.learn.records.groups import Group, is_menu
from pagebase.learn.records.ranking import rank
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.spool import Spool
from pagebase.store.snapshot import Snapshot

_EXAMPLE_CHARS = 60
_MOST_NAMES = 8
_COMMENT = re.compile(r"^ *\(: .*? :\)\n", re.MULTILINE | re.DOTALL)
_VOCABULARIES = {
    "Recipe": "recipes",
    "JobPosting": "jobs",
    "Product": "products",
    "ProductGroup": "products",
    "product": "products",
    "Event": "events",
}
_WHOLE_ROWS = {
    "csv": "for $page in {}, $row in $page/csv/row\n"
    'return <row url="{{pb:url($page)}}">{{$row/*}}</row>',
    "pdf": "for $page in {}\nreturn map {{\n"
    '  "url": pb:url($page),\n  "title": $page/html/head/title/pb:text(.),\n'
    '  "pages": count($page//section),\n  "text": pb:text($page/html/body)\n}}',
}


def study(runner: Runner, snapshot: Snapshot, kind: dict[str, Any]) -> dict[str, Any]:
    """`kind` is one of a survey's. The answer is in JSON's values too."""
    pages = _sample(snapshot, kind["versions"])
    documents = list(map(outline, pages))
    example, selector = documents[0], kind["selector"]
    groups = [] if kind["format"] == "pdf" else rank(example, documents[1:3])
    lists = [(number, it) for number, it in enumerate(groups, 1) if _is_a_list(it)]
    query = None
    if kind["format"] in _WHOLE_ROWS:
        query = _WHOLE_ROWS[kind["format"]].format(selector)
    elif kind["format"] == "feed" or (groups and _is_the_subject(groups[0], documents)):
        query = _list_query(runner, snapshot, pages, selector)
    values = varying_values(documents)
    columns = [(value.name, value.remark) for value in values]
    if query:
        columns = _first_row(runner, snapshot.only([pages[0].version]), query)
    else:
        fields = [value._replace(remark="") for value in values]
        query = _COMMENT.sub("", row_query("-", [f"for $page in {selector}"], fields)).strip()
    declared = _declared_types(pages)
    return {
        "example": pages[0].url,
        "title": _cut(next((it.text for it in example.tree.named("*:title")), "")),
        "lists": [
            {"region": number, "records": len(it.members), "sample": _cut(it.members[0].preview)}
            for number, it in lists[: Study.MOST_LISTS]
        ],
        "tables": _tables(example, selector),
        "declared": declared[:_MOST_NAMES],
        "state": _state_names(pages[0]),
        "values": [{"name": name, "example": _cut(text)} for name, text in columns],
        "query": query,
        "extract": _vocabulary(declared),
    }


def _sample(snapshot: Snapshot, versions: Sequence[int]) -> list[Page]:
    """Pages of usual sizes. The first, which is the example, is of the median size."""
    sizes = snapshot.read_column("xml_size", versions)
    ordered = sorted(versions, key=sizes.__getitem__)
    usual = ordered[len(ordered) // 8 : len(ordered) - len(ordered) // 8]
    chosen: list[int] = []
    for version in dict.fromkeys([usual[len(usual) // 2], *spread(usual, Study.SAMPLE_PAGES)]):
        size = sum(sizes[each] for each in chosen)
        if len(chosen) < 2 or (len(chosen) < Study.SAMPLE_PAGES and size < Study.SAMPLE_BYTES):
            chosen.append(version)
    return [read_page(snapshot, version) for version in chosen]


def _is_a_list(group: Group) -> bool:
    first = group.members[0]
    is_shown = not group.is_hidden and first.hider < 0
    is_table = bool(tables.header_of(first))
    is_long = len(group.members) >= Study.MIN_RECORDS
    return is_shown and is_long and not is_table and (first.tree.is_xml or first.pieces > 1)


def _is_the_subject(group: Group, documents: Sequence[Node]) -> bool:
    """Whether the list has most of the text that the example does not share with the others."""
    example, *others = documents
    first = group.starts[0]
    is_labelled = first.name == "dt" or (first.name == "tr" and not tables.header_of(first))
    if (is_labelled and first.pieces <= 2) or len(group.members) < 2:
        return False
    if not example.tree.is_xml and (first.name in ("p", "section") or is_menu(first.parent)):
        return False
    shared = set.intersection(*({it.text for it in each.tree.shown} for each in documents))
    own = [it for it in example.tree.shown if it.text not in shared] if others else []
    own = own or example.tree.shown
    inside = bytearray(example.end)
    for member in group.members:
        inside[member.order : member.end] = b"\1" * (member.end - member.order)
    listed = sum(len(it.text) for it in own if inside[it.order])
    return listed >= Study.MIN_LIST_SHARE * sum(len(it.text) for it in own)


def _list_query(
    runner: Runner, snapshot: Snapshot, pages: Sequence[Page], selector: str
) -> str | None:
    """None unless most of the pages have the example's list."""
    with suppress(NotFoundError):
        query = find_records(runner, snapshot.only([pages[0].version]), pages[0].url).query
        query = _COMMENT.sub("", query).strip()
        sample = snapshot.only([page.version for page in pages])
        holders = {row["url"] for row in runner.answer(Request(query), sample)}
        if len(holders) >= Study.MIN_FILLED * len(pages):
            return query.replace(pages_of(snapshot.collection), selector, 1)
    return None


def _first_row(runner: Runner, snapshot: Snapshot, query: str) -> list[tuple[str, str]]:

    rows = Spool.of(list(runner.answer(Request(f"head({query})"), snapshot)))
    names = [name for name in rows.names if name != "url"] if rows else []
    return [(name, cell_text(next(iter(rows.values(name))))) for name in names]


def _tables(example: Node, selector: str) -> list[dict[str, Any]]:
    """Those with a header, the longest first."""
    found: dict[tuple[str, ...], dict[str, Any]] = {}
    for table in example.tree.named("table"):
        rows = [row for row in table.below("tr") if tables.table_of(row) is table]
        header = tables.header_of(rows[-1]) if rows and table.hider < 0 else None
        if header and (columns := tuple(cell.text for cell in tables.cells_of(header))):
            label = max(columns, key=len)
            path = f"//table[*/tr/*[pb:text(.) = {literal(label)}]]"
            query = f"pb:table({selector}{path})"
            count = sum(row.order > header.order for row in rows)
            names = list(map(_cut, columns))
            found.setdefault(columns, {"rows": count, "columns": names, "query": query})
    return sorted(found.values(), key=lambda table: -table["rows"])[: Study.MOST_TABLES]


def _declared_types(pages: Sequence[Page]) -> list[str]:
    """Those that half of the pages declare."""
    counts = Counter(name for page in pages for name in dict.fromkeys(_types(page)))
    return [name for name, count in counts.items() if 2 * count >= len(pages)]


def _types(page: Page) -> Iterator[str]:
    for thing in declared_in(page.root, page.url).things:
        for each in (thing, *thing.all("mainEntity")):
            if name := getattr(each, "type", None):
                yield _cut(name)


def _vocabulary(types: Sequence[str]) -> str | None:
    known = {"Event" if name.endswith("Event") else name for name in types}
    return next((each for name, each in _VOCABULARIES.items() if name in known), None)


def _state_names(page: Page) -> list[str]:
    """Those of the largest values that its scripts hold."""
    sizes = {it.name: len(str(it.value)) for it in script_states(page.root) if it.name}
    names = [name for name, size in sizes.items() if size >= Study.MIN_STATE_CHARS]
    return list(map(_cut, sorted(names, key=lambda name: -sizes[name])[: Study.MOST_STATES]))


def _cut(text: str) -> str:
    text = " ".join(text[: 4 * _EXAMPLE_CHARS].split())
    return text if len(text) <= _EXAMPLE_CHARS else text[: _EXAMPLE_CHARS - 1].rstrip() + "…"

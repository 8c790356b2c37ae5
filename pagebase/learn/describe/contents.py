"""Studies a sample of one kind's pages: what they hold, and the query that extracts it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from pagebase.embedded.items import declared_in
from pagebase.embedded.states import script_states
from pagebase.errors import NotFoundError, QueryError
from pagebase.learn.describe import lists
from pagebase.learn.describe.values import Value, attribute_columns, varying_values
from pagebase.learn.describe.weights import Study
from pagebase.learn.page.outline import outline
from pagebase.learn.page.reading import Page, read_page
from pagebase.learn.page.sampling import spread
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import OutputField, pages_of, row_query
from pagebase.learn.records import find_records
from pagebase.learn.records.groups import Group
from pagebase.learn.records.ranking import rank
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.spool import Spool
from pagebase.store.snapshot import Snapshot

_EXAMPLE_CHARS = 60
_MOST_TYPES = 6
_COMMENT = re.compile(r"^ *\(: .*? :\)\n", re.MULTILINE | re.DOTALL)
_STORY = re.compile("[Aa]rticle$|BlogPosting")
_RETURN = "\nreturn "
_VOCABULARIES = {
    "Recipe": "recipes",
    "JobPosting": "jobs",
    "Product": "products",
    "ProductGroup": "products",
    "product": "products",
    "Event": "events",
}
_WHOLE_TEXT = (
    OutputField("title", "($page//title)[1]/pb:text(.)"),
    OutputField("text", "pb:text($page//body)"),
)


def study(runner: Runner, snapshot: Snapshot, kind: dict[str, Any]) -> dict[str, Any]:
    """`kind` is one of a survey's. The answer is in JSON's values too."""
    sizes = snapshot.read_column("xml_size", kind["versions"])
    pages = [read_page(snapshot, version) for version in _sample(sizes)]
    example, format, selector = pages[0], kind["format"], kind["selector"]
    found: dict[str, Any] = {"lists": [], "tables": []}
    is_huge = sizes[example.version] > Study.LARGEST_PAGE
    if format == "csv" or (is_huge and example.root.tag != "html"):
        found["query"] = lists.widest_list_query(example.root, selector)
    elif format == "pdf" or is_huge:
        found["query"] = _page_query(selector, _WHOLE_TEXT)
    else:
        found = _lists_and_values(runner, snapshot, pages, format, selector)
    values = _first_row(runner, snapshot.only([example.version]), found["query"])
    declared = _declared_types(pages)
    return found | {
        "example": example.url,
        "title": _cut(example.root.findtext(".//{*}title") or ""),
        "declared": declared[:_MOST_TYPES],
        "state": _state_names(example),
        "values": [{"name": name, "example": _cut(text)} for name, text in values],
        "extract": next(filter(None, map(_vocabulary, declared)), None),
    }


def _sample(sizes: dict[int, int]) -> list[int]:
    """Pages of usual sizes. The first, which is the example, is of the median size."""
    ordered = sorted(sizes, key=lambda version: (sizes[version], version))
    usual = ordered[len(ordered) // 8 : len(ordered) - len(ordered) // 8]
    chosen = [usual[len(usual) // 2]]
    for version in spread(usual, Study.SAMPLE_PAGES):
        is_enough = len(chosen) > 2 and sum(map(sizes.__getitem__, chosen)) > Study.SAMPLE_BYTES
        if not is_enough and version not in chosen and sizes[version] <= Study.LARGEST_PAGE:
            chosen.append(version)
    return chosen


def _lists_and_values(
    runner: Runner, snapshot: Snapshot, pages: Sequence[Page], format: str, selector: str
) -> dict[str, Any]:
    documents = list(map(outline, pages))
    groups = rank(documents[0], documents[1:3])
    own, values = lists.own_texts(documents), varying_values(documents)
    tables = lists.tables_of(documents[0], selector)
    found: dict[str, Any] = {
        "lists": [
            {"region": number, "records": len(it.members), "sample": _cut(it.members[0].preview)}
            for number, it in enumerate(groups, 1)
            if lists.is_a_list(it, own)
        ][: Study.MOST_LISTS],
        "tables": [
            {"rows": it.rows, "columns": list(map(_cut, it.columns)), "query": it.query}
            for it in tables[: Study.MOST_TABLES]
        ],
    }
    is_one_thing = sum(name != "product" and bool(_vocabulary(name)) for name in _types(pages[0]))
    # An article's sections look like records too.
    is_story = groups and groups[0].is_runs and any(map(_STORY.search, _types(pages[0])))
    query = None
    if tables and _is_the_subject([tables[0].node], own, values) and is_one_thing != 1:
        query = _if_mostly_filled(runner, snapshot, pages, tables[0].query)
    elif (
        groups
        and not (is_one_thing == 1 or is_story)
        and _lists_records(groups[0], own, values, format)
    ):
        with suppress(NotFoundError, QueryError):
            query = find_records(runner, snapshot.only([pages[0].version]), pages[0].url).query
            query = _COMMENT.sub("", query).strip()
            query = query.replace(pages_of(snapshot.collection), selector, 1)
        query = query and _if_mostly_filled(runner, snapshot, pages, query)
    if query:
        return found | {"query": query}
    columns = [OutputField(value.name, value.expression) for value in values]
    if format == "xml":
        columns += attribute_columns(documents, [column.name for column in columns])
    return found | {"query": _page_query(selector, columns)}


def _lists_records(group: Group, own: list[Node], values: Sequence[Value], format: str) -> bool:
    return format == "feed" or (
        lists.is_records(group) and _is_the_subject(group.members, own, values)
    )


def _is_the_subject(nodes: Sequence[Node], own: list[Node], values: Sequence[Value]) -> bool:
    """Whether they have most of the page's own text. A page with a price or with labelled values
    beside them is about one thing, however long its list of related things is."""
    beside = [it for it in values if not any(node.holds(it.example) for node in nodes)]
    if sum(value.evidence for value in beside) >= 1:
        return False
    is_long = len(nodes) >= Study.MANY_RECORDS
    least = Study.MIN_LONG_LIST_SHARE if is_long else Study.MIN_LIST_SHARE
    return lists.characters_in(nodes, own) >= least * sum(len(it.text) for it in own)


def _if_mostly_filled(
    runner: Runner, snapshot: Snapshot, pages: Sequence[Page], query: str
) -> str | None:
    """The query, if it gives rows on most of the pages."""
    with suppress(QueryError):
        request = Request(f"exists({query.rpartition(_RETURN)[0]}{_RETURN}1)")
        answers = (runner.answer(request, snapshot.only([page.version])) for page in pages)
        if sum(all(answer) for answer in answers) >= Study.MIN_FILLED * len(pages):
            return query
    return None


def _page_query(selector: str, columns: Sequence[OutputField]) -> str:
    return _COMMENT.sub("", row_query("Rows", [f"for $page in {selector}"], columns)).strip()


def _first_row(runner: Runner, snapshot: Snapshot, query: str) -> list[tuple[str, str]]:
    """Without the page's URL, which comes first."""
    rows = Spool.of(runner.answer(Request(f"head({query})"), snapshot).items)
    names = rows.names[1:] if rows else []
    return [(name, cell_text(next(iter(rows.values(name))))) for name in names]


def _declared_types(pages: Sequence[Page]) -> list[str]:
    """Those that half of the pages declare, and first those that `extract` reads."""
    counts = Counter(name for page in pages for name in dict.fromkeys(_types(page)))
    usual = [name for name, count in counts.items() if 2 * count >= len(pages)]
    return sorted(usual, key=lambda name: (not _vocabulary(name), name != "Recipe"))


def _types(page: Page) -> Iterator[str]:
    for thing in declared_in(page.root, page.url).things:
        for each in (thing, *thing.all("mainEntity")):
            if name := getattr(each, "type", None):
                yield _cut(name)


def _vocabulary(type_name: str) -> str | None:
    return _VOCABULARIES.get("Event" if type_name.endswith("Event") else type_name)


def _state_names(page: Page) -> list[str]:
    """Those of the largest values that its scripts hold."""
    sizes = {it.name: len(str(it.value)) for it in script_states(page.root) if it.name}
    names = [it for it in sizes if sizes[it] >= Study.MIN_STATE_CHARS and it == _cut(it)]
    return sorted(names, key=lambda name: -sizes[name])[: Study.MOST_STATES]


def _cut(text: str) -> str:
    text = " ".join(text[: 4 * _EXAMPLE_CHARS].split())
    return text if len(text) <= _EXAMPLE_CHARS else text[: _EXAMPLE_CHARS - 1].rstrip() + "…"

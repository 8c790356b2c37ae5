"""From a page to the query for its list."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from pagebase.errors import NotFoundError, QueryError, UsageError
from pagebase.learn.keys import suggest_key
from pagebase.learn.page import writing
from pagebase.learn.page.kinds_of_value import names_an_id
from pagebase.learn.page.outline import (
    outline,
)
from pagebase.learn.page.paths import select
from pagebase.learn.page.reading import Page, find_page, positional_path
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import OutputField, literal
from pagebase.learn.records import concepts, kinds
from pagebase.learn.records.block import Ask, Block, build_block
from pagebase.learn.records.data_lists import embedded_lists
from pagebase.learn.records.follow import next_page_rule
from pagebase.learn.records.groups import Group
from pagebase.learn.records.kinds import ListPage, OtherPages, names_above
from pagebase.learn.records.locating import locate, with_replies
from pagebase.learn.records.naming import LEADS_ASIDE, NamedField
from pagebase.learn.records.predicates import Steps
from pagebase.learn.records.ranking import rank
from pagebase.learn.records.strays import with_strays
from pagebase.learn.records.weights import Fit
from pagebase.learn.vocabularies import Concept
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows import notebook
from pagebase.store.snapshot import Snapshot

_SAMPLE_CHARS = 60
_EXAMPLE_CHARS = 50
_KEY_CANDIDATES = 4


@dataclass(frozen=True)
class Region:
    """A block of records. `path` is the positional path of the element that holds them all."""

    number: int
    count: int
    path: str
    sample: str


@dataclass(frozen=True)
class Records:
    """`region` is the one of `regions` that the query reads. `columns` leaves out `url`.

    `next_page` and `details` are rules for `crawl`'s `follow`, where the page has such links.
    `notes` say where the list is doubtful, or the query does less than a vocabulary asks.
    `key` has the columns that tell all rows apart, if any do.
    """

    query: str
    columns: list[str]
    region: Region
    regions: list[Region]
    next_page: str | None
    details: str | None
    notes: list[str]
    key: tuple[str, ...]

    @property
    def follow(self) -> list[str]:
        return [rule for rule in (self.next_page, self.details) if rule]

    def __str__(self) -> str:
        return self.query

    def _repr_html_(self) -> str:
        title = f"{self.region.count:,} records of {', '.join(self.columns)}"
        regions = notebook.table([asdict(region) for region in self.regions])
        return notebook.card(title, notebook.code(self.query), regions, notes=self.notes)


def find_records(
    runner: Runner,
    snapshot: Snapshot,
    url: str,
    region: int | None = None,
    vocabulary: Sequence[Concept] | None = None,
) -> Records:
    page = find_page(snapshot, url)
    document = outline(page)
    others = OtherPages(runner, snapshot, page)
    ask = partial(_ask, runner, snapshot.only([page.version]))
    groups = rank(document, others.neighbours())
    main = 1
    if not document.tree.is_xml and (not groups or groups[0].is_furniture or groups[0].is_scant):
        if embedded := embedded_lists(document):
            # They come last, so that the blocks that are shown keep their numbers.
            main, groups = len(groups) + 1, [*groups, *embedded]
    if not groups:
        raise NotFoundError(
            f"{page.url} has no list of records. If scripts make it, crawl with --render; "
            "for the fields of a single page, use `pagebase learn`"
        )
    if region is None:
        region = _best_fit(groups, page.url, document, vocabulary, ask) if vocabulary else main
    elif not (isinstance(region, int) and 1 <= region <= len(groups)):
        raise UsageError(f"there is no region {region!r}; choose from 1 to {len(groups)}")
    group = groups[region - 1]
    block = _across_pages(group, page.url, document, others, ask)
    notes = _remarks(group, document) if region == main else []
    if vocabulary:
        columns = _by_concept(vocabulary, block, page, partial(_ask, runner, snapshot), notes)
    else:
        columns = [OutputField(it.name, it.expression, _example(it)) for it in block.columns]
    heading = f"A row for each record of {page.url} and of the pages like it."
    clauses = [f"for $page in {writing.pages_of(snapshot.collection)}", *block.clauses]
    regions = [_region(number, each, document) for number, each in enumerate(groups, 1)]
    rows = _key_rows(block, columns, partial(_ask, runner, snapshot))
    count = sum(row["url"] == page.url for row in rows)
    regions[region - 1] = replace(regions[region - 1], count=count)
    return Records(
        writing.row_query(heading, clauses, columns),
        [column.name for column in columns],
        regions[region - 1],
        regions,
        next_page_rule(
            document, group.members if group.members[0].tree is document.tree else [document]
        ),
        block.details,
        notes,
        suggest_key(rows),
    )


def _remarks(group: Group, document: Node) -> list[str]:
    if group.members[0].tree is not document.tree:
        return ["The page shows no list, so this one is read from the data in its scripts."]
    if group.is_furniture:
        return ["This block looks like a menu, prose or a side list, and not like a main list."]
    return []


def _key_rows(block: Block, columns: Sequence[OutputField], ask: Ask) -> list[dict[str, object]]:
    """All the query's rows, with the few columns that are likeliest to tell them apart."""
    fullest = max(len(it.values) for it in block.columns)
    shown = {it.expression: it.name for it in reversed(columns)}
    able = [
        it
        for it in block.columns
        if it.expression in shown and it.kind != "image" and len(it.values) == fullest
    ]
    # On one page, each record may happen to have another author.
    able = [
        it
        for it in able
        if it.is_main_link or not (it.kind == "link" and LEADS_ASIDE.search(it.values[0]))
    ]
    able.sort(key=lambda it: (-len(set(it.values)), not names_an_id(it.name), not it.is_main_link))
    fields = [OutputField(shown[it.expression], it.expression) for it in able[:_KEY_CANDIDATES]]
    clauses = ["for $page in collection()", *block.clauses]
    rows = ask(writing.row_query("Keys", clauses, fields[:1]))
    if len(suggest_key(rows)) != 1 and fields[1:]:
        return ask(writing.row_query("Keys", clauses, fields))
    return rows


def _ask(runner: Runner, snapshot: Snapshot, query: str) -> list[Any]:
    return list(runner.answer(Request(query), snapshot))


def _over_records(block: Block, expression: str) -> str:
    return "\n".join(["for $page in collection()", *block.clauses, f"return {expression}"])


def _on_its_page(group: Group, url: str, document: Node, ask: Ask) -> tuple[Steps, ListPage, Block]:
    path = group.path or locate(group.starts, [document])
    if not (group.is_runs or group.path):
        path = with_replies(with_strays(path, group.strays, document), document)
    own = ListPage(url, document, select(path, document))
    return path, own, build_block(path, own.starts, group, ask)


def _across_pages(group: Group, url: str, document: Node, others: OtherPages, ask: Ask) -> Block:
    """Worked out again with the list's other pages, and against the pages that only resemble it."""
    path, own, block = _on_its_page(group, url, document, ask)
    if group.members[0].tree is not document.tree:
        return block
    twins, strangers = others.under_other_ids(path, own)
    if twins:
        listings = [own, *twins]
        shared = locate(
            [start for it in listings for start in it.starts], [it.document for it in listings]
        )
        if all(select(shared, it.document) == it.starts for it in listings):
            path, block = shared, build_block(shared, own.starts, group, ask)
    has_details = block.details and others.exist
    details = set(ask(f"pb:link({block.details}/@href)")) if has_details else set()
    details |= {listing.url for listing in strangers}
    alike, foreign = others.sort_out(path, own, {link.partition("#")[0] for link in details})
    if not (alike or foreign):
        return block
    alike.insert(0, own)
    starts = [start for listing in alike for start in listing.starts]
    if foreign:
        same_depth = [it for it in starts if names_above(it) == names_above(starts[0])]
        narrower = locate(same_depth, [listing.document for listing in (*alike, *foreign)])
        fewer = [listing for listing in foreign if select(narrower, listing.document)]
        if len(fewer) < len(foreign) and all(
            select(narrower, listing.document) == listing.starts for listing in alike
        ):
            path, foreign = narrower, fewer
    block = build_block(path, starts, group, ask)
    wheres = [f"where {condition}" for condition in kinds.conditions(alike, foreign)]
    remark = [writing.comment("Pages of another kind have such a list too.")] * bool(wheres)
    return replace(block, clauses=[*remark, *wheres, *block.clauses])


def _best_fit(
    groups: Sequence[Group], url: str, document: Node, vocabulary: Sequence[Concept], ask: Ask
) -> int:
    """A block further down the list has to fit clearly better."""
    fits = [
        concepts.total_fit(
            concepts.match(vocabulary, _on_its_page(group, url, document, ask)[2].columns)
        )
        / (1 + Fit.PER_LOWER_RANK * place)
        for place, group in enumerate(groups)
    ]
    return fits.index(max(fits)) + 1


def _by_concept(
    vocabulary: Sequence[Concept], block: Block, page: Page, ask: Ask, notes: list[str]
) -> list[OutputField]:
    """Every concept and nothing else, so that all sites give the same columns."""
    matches = concepts.match(vocabulary, block.columns)
    if all(match.column.kind != "text" for match in matches.values()) and any(
        concept.type not in ("link", "image") for concept in vocabulary
    ):
        names = ", ".join(column.name for column in block.columns)
        raise NotFoundError(
            f"no concept of the vocabulary fits the list on {page.url}, whose columns are: "
            f"{names}. Add the page's words to the labels, or leave out --vocabulary"
        )
    columns = []
    for concept in vocabulary:
        if concept in matches:
            found = matches[concept].column
            expression = _typed(concept, found, block, page, ask, notes)
            columns.append(OutputField(concept.name, expression, _example(found)))
        else:
            columns.append(OutputField(concept.name, "()", "Not found in these records."))
    if missing := [concept.name for concept in vocabulary if concept not in matches]:
        notes.append(f"No column fits {', '.join(missing)}.")
    used = [match.column for match in matches.values()]
    if spare := [column.name for column in block.columns if column not in used]:
        notes.append(f"Left out, since no concept fits: {', '.join(spare)}.")
    return columns


def _typed(
    concept: Concept, column: NamedField, block: Block, page: Page, ask: Ask, notes: list[str]
) -> str:
    """Read as the concept's type. The page's language settles what `1.299` or `03/04/25` means."""
    if concept.type not in ("number", "date"):
        return column.expression
    language = page.root.get("lang", "").strip()
    locales = [concept.locale] if concept.locale else [None, *[language] * bool(language)]
    # A node, unlike its text, tells the language and the fetch time of its own page.
    values = column.expression.removesuffix("/pb:text(.)")
    problems = []
    for locale in locales:
        arguments = f"., {literal(locale)}" if locale else "."
        expression = f"{values} ! pb:{concept.type}({arguments})"
        try:
            ask(_over_records(block, expression))
        except QueryError as error:
            problems.append(error.message)
        else:
            return expression
    notes.append(f"{concept.name} is left as text: {problems[0]}")
    return column.expression


def _example(column: NamedField) -> str:
    if column.kind != "text" or not column.values:
        return ""
    return f"e.g. {_cut(column.values[0], _EXAMPLE_CHARS)}"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _region(number: int, group: Group, document: Node) -> Region:
    first, last = group.members[0], group.members[-1]
    if first.tree is document.tree:
        holder = next(node for node in first.ancestors() if node.holds(last)).source
    else:
        holder = document.tree.page.root
    text = first.preview
    if first.tree.is_data:
        text = " ".join(it.preview for it in islice(first.walk(), _SAMPLE_CHARS) if it.is_words)
    return Region(number, len(group.members), positional_path(holder), _cut(text, _SAMPLE_CHARS))

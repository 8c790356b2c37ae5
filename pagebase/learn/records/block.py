"""One block of a page, worked out into the clauses and columns of a query."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from pagebase.learn.page.lines import Lines
from pagebase.learn.page.outline import (
    run_of,
)
from pagebase.learn.page.paths import written
from pagebase.learn.page.reading import BLOCKS, TEXT, positional_path
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import comment
from pagebase.learn.records import tables
from pagebase.learn.records.alignment import AlignedField, align
from pagebase.learn.records.groups import Group, lines_of
from pagebase.learn.records.lines import align_lines
from pagebase.learn.records.naming import NamedField, main_link, name_fields, unused
from pagebase.learn.records.predicates import Steps
from pagebase.learn.records.tidying import tidy
from pagebase.learn.records.xml_columns import xml_columns

Ask = Callable[[str], list[Any]]
"""Runs a query on the page."""

_FIRST_RECORDS = 60
_MOST_RECORDS = 300


@dataclass(frozen=True)
class Block:
    """`clauses` follow the one that binds `$page`. `details` is the path to the records' links."""

    clauses: list[str]
    columns: list[NamedField]
    details: str | None


def build_block(path: Steps, starts: Sequence[Node], group: Group, ask: Ask) -> Block:
    """`starts` are the elements that the path gives, those of the page itself first."""
    if group.breaks:
        return _lines(path, starts, group.breaks)
    is_runs = group.is_runs
    records = _sample(_runs(starts) if is_runs else starts)
    if starts[0].tree.is_xml:
        return Block([f"for $record in $page{written(path)}"], xml_columns(records), None)
    header = None if is_runs else tables.header_of(records[0])
    if header and tables.is_heading(header) and tables.has_spans(starts):
        return _spanned_table(path, starts, ask)
    are_lines = is_runs and records[0].children[-1].name == "br" and starts[0].name not in BLOCKS
    fields = tidy((align_lines if are_lines else align)(records), records)
    columns = name_fields(
        fields, records, _headers(_first_rows(records) if is_runs else records, ask)
    )
    clauses = _windows(path, fields) if is_runs else [f"for $record in $page{written(path)}"]
    link = main_link(fields)
    if link is None:
        return Block(clauses, columns, None)
    if not is_runs:
        return Block(clauses, columns, written((*path, *link.path)))
    first, *rest = link.path
    is_start = records[next(iter(link.nodes))].children[0].holds(link.model)
    part = path[-1] if is_start else first.on(first.axis)
    return Block(clauses, columns, written((*path[:-1], part, *rest)))


def _lines(path: Steps, holders: Sequence[Node], breaks: int) -> Block:
    records = _sample(lines_of(holders, breaks))
    fields = tidy(align_lines(records), records)
    clauses = Lines.fitted(holders, breaks).clauses(f"$page{written(path)}")
    link = main_link(fields)
    details = written((*path, link.path[0].on("child"), *link.path[1:])) if link else None
    return Block(clauses, name_fields(fields, records, {}), details)


def _runs(starts: Sequence[Node]) -> list[Node]:
    """As the query's windows cut them."""
    runs = []
    for parent, group in groupby(starts, key=lambda start: start.parent):
        siblings = parent.children
        bounds = pairwise([*(start.index for start in group), len(siblings)])
        runs += [run_of(siblings[start:end]) for start, end in bounds]
    return runs


def _windows(path: Steps, fields: Sequence[AlignedField]) -> list[str]:
    start = path[-1]
    nodes = (
        "node()" if any(not field.path or field.path[0].name == TEXT for field in fields) else "*"
    )
    return [
        comment("A record runs from the element that starts it up to the next such."),
        f"for $list in $page{written(path[:-1])}",
        f"for tumbling window $record in $list/{nodes}",
        f"  start $first when $first[self::{start.name}]{start.predicates}",
    ]


def _sample(records: Sequence[Node]) -> list[Node]:
    """The first records, some from all over, and two of each further form, for its rare fields."""
    if len(records) <= _MOST_RECORDS // 2:
        return list(records)
    stride = len(records) // _FIRST_RECORDS
    seen: dict[object, int] = {}
    sample: list[Node] = []
    for number, record in enumerate(records):
        form = (record.shape, record.pieces, record.links, record.end - record.order)
        seen[form] = seen.get(form, 0) + 1
        is_new = seen[form] <= 2 and len(sample) < _MOST_RECORDS
        if is_new or number < _FIRST_RECORDS or number % stride == 0:
            sample.append(record)
    return sample


def _first_rows(runs: Sequence[Node]) -> Sequence[Node]:
    """A table's header names the cells of each record's first row."""
    rows = [run.children[0] for run in runs]
    return rows if tables.header_of(rows[0]) else runs


def _headers(records: Sequence[Node], ask: Ask) -> dict[Node, str]:
    """The header of each cell, in a table or in what is laid out as one."""
    first = records[0]
    header = tables.header_of(first)
    if header and tables.is_heading(header):
        names = ask(f"pb:table({_table_path(first)})[1]/cell/string(@name)")
        names = ["" if name == f"column {n}" else name for n, name in enumerate(names, 1)]
    else:
        before = header or first.sibling(-1) or first.parent.sibling(-1)
        if not (before and tables.reads_as_header(before, records)) and not header:
            return {}
        names = [cell.preview for cell in (before.children if before else []) if cell.name != TEXT]
    return {
        cell: name
        for record in records
        for cell, name in zip(
            (it for it in record.children if it.name != TEXT), names, strict=False
        )
        if name
    }


def _table_path(row: Node) -> str:
    return positional_path((tables.table_of(row) or row).source)


def _spanned_table(path: Steps, rows: Sequence[Node], ask: Ask) -> Block:
    """Where cells span rows or columns, their places are not their columns: `pb:table` knows those.

    Its cells hold only text, so a link is looked up by its words, if they have only one address.
    """
    table = tables.table_of(rows[0]) or rows[0]
    laid_out = ask(
        f"pb:table({_table_path(rows[0])}) ! map {{ 'names': array {{ cell/string(@name) }},"
        " 'cells': array { cell/string() } }"
    )
    links: dict[str, set[str | None]] = {}
    for node in table.walk():
        if node.name == "a" and node.get("href"):
            links.setdefault(node.preview, set()).add(node.get("href"))
    columns: list[NamedField] = []
    taken = {"url"}
    for place, header in enumerate(laid_out[0]["names"], 1):
        values = [text for row in laid_out if (text := row["cells"][place - 1])]
        cell, name = f"$record/cell[{place}]", unused(header, taken)
        columns.append(NamedField(name, f"{cell}/string()", "text", values, [header]))
        linked = [links[text] for text in values if text in links]
        if 2 * len(linked) > len(values) and all(len(addresses) == 1 for addresses in linked):
            link = f"($table//a[pb:text(.) = {cell}[. != '']/string()])[1]/pb:link(@href)"
            is_main = all(column.kind == "text" for column in columns)
            columns.append(
                NamedField(
                    unused(f"{name}_url", taken), link, "link", values, [header], (), is_main
                )
            )
    up_to = max(place for place, step in enumerate(path) if step.name == "table")
    clauses = [
        f"for $table in $page{written(path[: up_to + 1])}",
        "for $record in pb:table($table)",
    ]
    if any(len(set(row["cells"])) == 1 for row in laid_out):
        clauses.append("where count(distinct-values($record/cell)) > 1  (: not a note across :)")
    return Block(clauses, columns, written(path) + "//a" if links else None)

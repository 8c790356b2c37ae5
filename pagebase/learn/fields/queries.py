"""Writes what was learned as XQuery."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pagebase.learn.fields import line_lists, prices, tiles
from pagebase.learn.fields.column_types import ColumnType
from pagebase.learn.fields.extractors import Extractor, Field
from pagebase.learn.fields.guards import Guard
from pagebase.learn.page import writing
from pagebase.learn.page.embedded import ROOT_NAMES
from pagebase.learn.page.paths import Path
from pagebase.learn.page.writing import OutputField, comment, literal

_FIRST = """\
(: The text of the first item that has any. :)
declare function local:first($items) { ($items ! pb:text(.))[. != ""][1] };
"""
_ALL = """\
(: The text of each item that has any. :)
declare function local:all($items) { ($items ! pb:text(.))[. != ""] };
"""
_POSITIONAL_PATH = """\
declare function local:path($node) {
  string-join(
    for $step in $node/ancestor-or-self::*
    let $place := count($step/preceding-sibling::*[local-name() = local-name($step)]) + 1
    return concat("/", local-name($step), "[", $place, "]")
  )
};
"""
_OWN_VARIABLES = ("page", "record", "redesigned", "url")
_WIDTH = 100
# Counting the siblings before each record takes quadratic time.
_RECORDS_LOCATED = 1000


class Wrapper(NamedTuple):
    """All that was learned. Without `lists`, each page is one record. With an `origin`, the
    records are in the trees that this function gives. With a `line_list`, they are its lines."""

    fields: list[Field]
    guard: Guard
    lists: tuple[Path, ...] = ()
    spare_list: Path | None = None
    origin: str = ""
    line_list: line_lists.LineList | None = None


def _variables(fields: list[Field]) -> dict[str, str]:
    variables: dict[str, str] = {}
    for field in fields:
        base = "_".join(re.findall(r"[a-z0-9]+", field.name.lower()))[:30] or "field"
        base = name = base if base[0].isalpha() else f"field_{base}"
        number = 1
        while name in _OWN_VARIABLES or f"${name}" in variables.values():
            name = f"{base}{(number := number + 1)}"
        variables[field.name] = f"${name}"
    return variables


def _quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'


def _description(field: Field) -> str:
    remark = field.name
    if field.exemplars:
        remark += f", such as {_quoted(field.exemplars[0][0].value)}"
    first = field.extractors[0]
    if label := first.path.label or first.cut.label:
        remark += f", found by the text {_quoted(label)}"
    return remark


def _origins(wrapper: Wrapper, field: Field) -> Iterator[tuple[str, Extractor]]:
    if wrapper.line_list:
        yield from map(line_lists.reading_lines, field.extractors)
        return
    origin = "$record" if wrapper.lists else "$page"
    yield from ((origin, extractor) for extractor in field.extractors)
    yield from ((f"{origin}[$redesigned]", extractor) for extractor in field.spares)


def _records(path: Path, function: str) -> str:
    if not function:
        return f"$page{path.text}"
    return f"{function}($page)" + re.sub(rf"^//?{ROOT_NAMES[function]}(?![\w.-])", "", path.text)


def _loops(wrapper: Wrapper, most: int | None) -> Iterator[str]:
    if landmark := wrapper.guard.landmark:
        yield comment("Looser paths are tried only on a page whose layout has changed.")
        yield f"let $redesigned := empty($page{landmark.text})"
    if wrapper.line_list:
        yield from wrapper.line_list.clauses(wrapper.lists[0])
    elif wrapper.lists:
        lists = [_records(path, wrapper.origin) for path in wrapper.lists]
        if wrapper.spare_list:
            lists.append(f"$page[$redesigned]{wrapper.spare_list.text}")
        records = "\n  | ".join(lists)
        yield "for $record in " + (f"({records})[position() le {most}]" if most else records)


def _bindings(wrapper: Wrapper) -> Iterator[str]:
    variables = _variables(wrapper.fields)
    for field in wrapper.fields:
        start = f"let {variables[field.name]} := local:{'all' if field.is_list else 'first'}("
        items = [extractor.write(origin) for origin, extractor in _origins(wrapper, field)]
        yield comment(_description(field))
        if len(items) > 1:
            yield f"{start}(\n  " + ",\n  ".join(items) + "\n))"
        elif len(start + items[0]) < _WIDTH:
            yield f"{start}{items[0]})"
        else:
            yield f"{start}\n  {items[0]}\n)"


def _any_of(variables: list[str]) -> str:
    return f"exists({variables[0]})" if len(variables) == 1 else f"exists(({', '.join(variables)}))"


def _clauses(wrapper: Wrapper, pages: str, most_records: int | None = None) -> Iterator[str]:
    """What needs no field is tested first, so that other pages cost nothing."""
    variables, (inclusions, exclusions, _, needs_value) = _variables(wrapper.fields), wrapper.guard
    single = [variables[each.fields[0]] for each in inclusions if len(each.fields) == 1]
    tests = [_any_of(single)] if single else []
    for inclusion in inclusions:
        if len(inclusion.fields) > 1:
            tests.append("(" + " and ".join(variables[name] for name in inclusion.fields) + ")")
        elif inclusion.written:
            tests.append(inclusion.written)
    early = [f"where empty({exclusion.written})" for exclusion in exclusions]
    late = ["where " + "\n  or ".join(tests)] if tests else []
    if not any(inclusion.fields for inclusion in inclusions):
        early, late = late + early, []
    remark = comment("Pages of another kind give no row.")

    yield f"for $page in {pages}"
    yield from [remark, *early] if early else []
    yield from _loops(wrapper, most_records)
    yield from _bindings(wrapper)
    if needs_value and (not inclusions or any(inclusion.written for inclusion in inclusions)):
        yield f"where {_any_of(list(variables.values()))}"
    yield from [remark, *late] if late else []


def _prolog(fields: list[Field]) -> str:
    kinds = {field.is_list for field in fields}
    extractors = [it for field in fields for it in (*field.extractors, *field.spares)]
    needed = {
        _FIRST: False in kinds,
        _ALL: True in kinds,
        tiles.PROLOG: any(each.skips_tiles for each in extractors),
        prices.PROLOG: any(each.amount for each in extractors),
    }
    return "".join(text for text, is_needed in needed.items() if is_needed) + "\n"


def query_for(
    wrapper: Wrapper,
    collection: str | None,
    example_urls: list[str],
    types: Mapping[str, ColumnType],
) -> str:
    values = {
        name: types.get(name, ColumnType()).write(variable)
        for name, variable in _variables(wrapper.fields).items()
    }
    more = f" and {len(example_urls) - 1} more" if len(example_urls) > 1 else ""
    row = "record of a list" if wrapper.lists else "page"
    clauses = _clauses(wrapper, writing.pages_of(collection))
    columns = [
        OutputField(each.name, f"array {{ {name} }}" if each.is_list else name)
        for each, name in zip(wrapper.fields, values.values(), strict=True)
    ]
    heading = f"One row for each {row}. Learned from {example_urls[0]}{more}"
    return _prolog(wrapper.fields) + writing.row_query(heading, clauses, columns)


def locator_for(wrapper: Wrapper) -> str:
    """A query that says which elements the rule reads on the page `$url`."""
    places = []
    for field in () if wrapper.origin else wrapper.fields:
        nodes = []
        for origin, extractor in _origins(wrapper, field):
            item = extractor.write_source(".")
            value = extractor.write_cut(item) or item
            if not extractor.source.origin and origin != line_lists.WHOLE_LINE:
                nodes.append(f"({extractor.write_nodes(origin)})[pb:text({value})]")
        chosen = f"({', '.join(nodes)})" + ("" if field.is_list else "[1]")
        places.append(f'{chosen} ! map {{ "field": {literal(field.name)}, "path": local:path(.) }}')
    clauses = _clauses(wrapper, "doc($url)", _RECORDS_LOCATED)
    prolog = f"declare variable $url external;\n{_POSITIONAL_PATH}{_prolog(wrapper.fields)}"
    return prolog + "\n".join(clauses) + "\nreturn (\n  " + ",\n  ".join(places) + "\n)\n"

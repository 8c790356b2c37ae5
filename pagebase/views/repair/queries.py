"""The ways to fit a learned rule into a view, keeping the view's shape, columns and types."""

import re
from collections.abc import Iterator
from decimal import Decimal
from textwrap import indent
from typing import Any

from pagebase.learn.fields import Rule
from pagebase.learn.page.writing import comment, literal
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import source_of
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import Atomic
from pagebase.store.catalog.views import View
from pagebase.views.cells import has_value
from pagebase.views.repair.examples import Loss
from pagebase.views.repair.shapes import MapShape

# pb:number and pb:date refuse a value that could be read two ways, so each way is tried.
_LOCALES = ("", ', "en-US"', ', "de"')
_LEARNED = MapShape()
_HAS_TEXT = '[not(normalize-space(string()) = ("", "NaN"))]'

_BY_PAGE = "let $old-row := map:merge($old-rows ! map {{ string({}): . }})\n"
_MERGED = """\
let $old-rows := (
{old}
)
let $new-rows := (
{new}
)
{by_page}(: The new rule takes over on the pages where the old one {fault}. :)
let $working := map:merge($old-rows{has_values} ! map {{ string({page}): true() }})
let $repaired := $new-rows{on_pages}[not(map:contains($working, ?url))]
let $replaced := map:merge($repaired ! map {{ ?url: true() }})
return (
  $old-rows[not(map:contains($replaced, string({page})))],
  $repaired ! {row}
)
"""


def candidates(view: View | None, rule: Rule, loss: Loss) -> Iterator[str]:
    """The simplest first. `view` is None if its own rule cannot be kept, since it fails."""
    can_merge = view and view.language == "xquery" and loss.page_column and loss.shape
    queries = [
        *(
            _alone(rule, loss, each)
            for each in _LOCALES
            if not (can_merge and view and view.parameters)
        ),
        *(
            _merged(view, rule, loss, each, gaps_only=gaps_only)
            for gaps_only in (True, False)
            for each in _LOCALES
            if view and can_merge
        ),
    ]
    return iter(dict.fromkeys(queries))


def _alone(rule: Rule, loss: Loss, locale: str) -> str:
    columns = _columns(rule, loss, locale, has_old_row=False)
    shape = loss.shape or _LEARNED
    as_learned = [(name, _LEARNED.lookup(name)) for name in ["url", *rule.filled]]
    if isinstance(shape, MapShape) and not loss.sites and list(columns.items()) == as_learned:
        return rule.query
    prolog, body = _parts(rule.query)
    return (
        f"{prolog}let $rows := (\n{indent(body, '  ')}\n)\n"
        f"return $rows{_on_sites(loss)} ! {shape.constructor(columns, '')}\n"
    )


def _merged(view: View, rule: Rule, loss: Loss, locale: str, *, gaps_only: bool) -> str:
    """With `gaps_only` the old rule still picks the pages, so its conditions go on holding."""
    assert loss.page_column and loss.shape
    old_prolog, old = _parts(view.query)
    learned = rule.query
    for name in set(re.findall(r"declare function (local:[\w-]+)", learned)):
        free = next(f"{name}{n or ''}" for n in range(999) if f"{name}{n or ''}" not in view.query)
        learned = learned.replace(f"{name}(", f"{free}(")
    new_prolog, new = _parts(learned)
    columns = _columns(rule, loss, locale, has_old_row=not loss.is_list)
    tests = (f"[exists(data({loss.shape.lookup(column)}){_HAS_TEXT})]" for column in loss.columns)
    page, row = loss.shape.lookup(loss.page_column), loss.shape.constructor(columns, "  ")
    # A wrong value leaves no gap that would show where the old rule fails.
    on_sites = " or ".join(f"starts-with({page}, {literal(site)})" for site in loss.sites)
    works = f"[not({on_sites or 'true()'})]" if loss.has_wrong_values else "".join(tests)
    return (old_prolog + new_prolog) + _MERGED.format(
        # Indenting could change a text that spans lines.
        old=old,
        new=indent(new, "  "),
        page=page,
        by_page=_BY_PAGE.format(page) if gaps_only or "$old-row(" in row else "",
        fault="leaves gaps" if gaps_only else "no longer works",
        has_values=works,
        on_pages=_on_sites(loss) + ("[map:contains($old-row, ?url)]" if gaps_only else ""),
        row=row,
    )


def _parts(query: str) -> tuple[str, str]:
    """The prolog and the body."""
    source = source_of(query, None)
    ends = [each.span.end for each in parse(source).prolog if each.span]
    version = re.match(r"\s*xquery\s+(?:version|encoding)[^;]*;", source.text)
    end = max([*ends, version.end() if version else 0])
    prolog, body = source.text[:end].rstrip(";"), source.text[end:].lstrip().removeprefix(";")
    return prolog and f"{prolog};\n\n", body.strip()


def _on_sites(loss: Loss) -> str:
    tests = " or ".join(f"starts-with(?url, {literal(site)})" for site in loss.sites)
    return tests and f"[{tests}]"


def _columns(rule: Rule, loss: Loss, locale: str, *, has_old_row: bool) -> dict[str, str]:
    """For each of the view's columns, its value in terms of a learned row."""
    distinct = {id(rows): rows for rows in loss.pages.values()}
    rows = [row for own in distinct.values() for row in own]
    columns = {}
    for name in loss.names:
        values = [row[name] for row in rows if has_value(row.get(name))]
        if name == loss.page_column:
            columns[name] = "?url"
        elif loss.field(name) in rule.filled:
            columns[name] = _typed(_LEARNED.lookup(loss.field(name)), values, locale)
        elif has_old_row and name not in loss.columns and not _is_constant(values, rows):
            assert loss.shape
            columns[name] = f"$old-row(?url) ! {loss.shape.lookup(name)}"
        elif name not in loss.columns and _is_constant(values, rows):
            columns[name] = f"{literal(values[0])} {comment('as in every last good row')}"
        else:
            columns[name] = f"() {comment('not found on the changed pages')}"
    return columns


def _is_constant(values: list[Any], rows: list[Any]) -> bool:
    return (
        len(values) == len(rows) > 1
        and isinstance(values[0], str)
        and len(set(map(cell_text, values))) == 1
    )


def _typed(text: str, values: list[Any], locale: str) -> str:
    kinds = {value.type if isinstance(value, Atomic) else type(value) for value in values}
    if tuple in kinds and list not in kinds:
        return f"data({text})"
    if kinds == {"date"}:
        return f"{text} ! pb:date(.{locale})"
    if kinds and kinds <= {int, Decimal, float}:
        number = f"pb:number(.{locale})"
        if kinds == {int}:
            number += " ! (if (. = floor(.)) then xs:integer(.) else .)"
        return f"{text} ! " + (f"xs:double({number})" if float in kinds else number)
    return text

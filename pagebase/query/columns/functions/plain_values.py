"""pb:number and pb:date, for the texts that their definitions' patterns call plain."""

from collections.abc import Callable

import pyarrow.compute as pc

from pagebase.query import library
from pagebase.query.columns import casts
from pagebase.query.columns.atoms import text_of
from pagebase.query.columns.column import DECIMAL, TEXTUAL, Column, Strings, types_of
from pagebase.query.columns.declined import NoKernel
from pagebase.query.columns.functions.regex import matches
from pagebase.query.columns.functions.registry import function
from pagebase.query.columns.functions.shortcuts import completed_by_saxon
from pagebase.query.columns.scope import Scope
from pagebase.query.columns.sequences import Sequences


def _parsed(
    local: str, read_plain: Callable[[Strings], Column], text: Sequences, scope: Scope
) -> Sequences:
    if not len(text.items):
        return text
    if not types_of(text.items) <= TEXTUAL:
        raise NoKernel(f"pb:{local} of a value that is not text")
    plain = text.keep(
        matches(scope, text_of(text.items), library.constant(local, f"plain-{local}"))
    )
    known = [plain.with_items(read_plain(text_of(plain.items)))] if len(plain.items) else []
    return completed_by_saxon(local, [text], known, scope)


@function("pb:number", "atom?")
def _number(scope: Scope, text: Sequences) -> Sequences:
    def read_plain(strings: Strings) -> Column:
        digits = strings.map(lambda values: pc.replace_substring_regex(values, "[^0-9.-]", ""))
        return casts.cast(digits, DECIMAL)

    return _parsed("number", read_plain, text, scope)


@function("pb:date", "atom?")
def _date(scope: Scope, text: Sequences) -> Sequences:
    def read_plain(strings: Strings) -> Column:
        trimmed = strings.map(pc.ascii_trim_whitespace)
        return trimmed.map(lambda values: pc.utf8_slice_codeunits(values, 0, 10)).typed("date")

    return _parsed("date", read_plain, text, scope)

"""Writes the pieces of a learned query. Text from pages and users stays text in all of them."""

import re
import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from pagebase.query.language.syntax.names import XML
from pagebase.query.language.syntax.printer import quoted
from pagebase.rows.items import NOT_XML

_WIDTH = 96
_REGEX_SYNTAX = re.compile(r"[\\|.?*+(){}\[\]^$]")


class OutputField(NamedTuple):
    name: str
    expression: str
    remark: str = ""


def literal(text: str) -> str:
    """A string literal. Characters that XML forbids, and so no page holds, become U+FFFD."""
    written = quoted(NOT_XML.sub("\ufffd", text))
    return written.replace("&#34;", '""').replace("&#38;", "&amp;")


def regex_for(text: str) -> str:
    """A regular expression that matches just this text, in XQuery as in Python."""
    return _REGEX_SYNTAX.sub(r"\\\g<0>", text)


def comment(text: str, indent: str = "") -> str:
    """A comment that no text can end or nest, wrapped to the width of a page."""
    safe = NOT_XML.sub("\ufffd", " ".join(text.split())).replace("(:", "( :").replace(":)", ": )")
    lines = textwrap.wrap(
        safe, _WIDTH - len(indent) - 6, break_long_words=False, break_on_hyphens=False
    )
    return f"{indent}(: " + f"\n{indent}   ".join(lines) + " :)"


def name_test(name: str) -> str:
    """For the name of an element or an attribute as lxml gives it: `div`, `{uri}entry`."""
    uri, _, local = name.removeprefix("{").rpartition("}")
    if uri == XML:
        return f"xml:{local}"
    return f"*:{local}" if uri else local


def pages_of(collection: str | None) -> str:
    return f"collection({literal(collection) if collection else ''})"


def row_query(heading: str, clauses: Iterable[str], columns: Iterable[OutputField]) -> str:
    """A query that gives a map for each row. The clauses bind `$page`, whose URL comes first.

    (: heading :)
    for $page in collection()
    return map {
      "url": pb:url($page),
      (: remark :)
      "name": expression
    }
    """
    entries = [
        (comment(remark, "  ") + "\n" if remark else "") + f"  {literal(name)}: {expression}"
        for name, expression, remark in (OutputField("url", "pb:url($page)"), *columns)
    ]
    return "\n".join([comment(heading), *clauses, "return map {", ",\n".join(entries), "}", ""])

"""The format `markdown`: HTML elements as formatted text, and other items as a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from pagebase.rows.formats.cells import column_texts, escaped, is_numeric
from pagebase.rows.formats.options import Options
from pagebase.rows.items import Item, Node
from pagebase.rows.spool import Spool

_HTML_ELEMENTS = """
    a abbr address article aside b big blockquote body caption center cite code dd del details div
    dl dt em figcaption figure font footer form h1 h2 h3 h4 h5 h6 header html i img ins li main nav
    ol p picture pre q s section small span strong sub sup table tbody td tfoot th thead tr u ul
"""
_MARKUP = re.compile(
    rf"(?:<!--.*?-->|<\?.*?\?>)*+<(?:{'|'.join(_HTML_ELEMENTS.split())})[ />]", re.S
)
# An underscore inside a word is no emphasis, and an ampersand alone is no entity.
_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_LINE_BREAK = re.compile(r"\r\n?|\n")


def is_markup(item: Item) -> bool:
    """Whether it is an HTML page or one of its elements, and not a row."""
    if isinstance(item, Node) and item.kind in ("element", "document"):
        return bool(_MARKUP.match(item.content))
    return False


def write_markdown(items: Iterable[Item], options: Options) -> Iterator[str]:
    rows = Spool.of(items)
    if all(batch.content is None for batch in rows.batches()):
        yield from table_lines(rows)
        return
    gap = ""
    for are_markup, some in groupby(rows, is_markup):
        for block in _texts(some) if are_markup else [table_lines(Spool.of(some))]:
            yield gap
            yield from block
            gap = "\n"


def _texts(nodes: Iterable[Item]) -> Iterator[Iterable[str]]:
    from pagebase.rows.formats.markup import markdown_of
    from pagebase.xml_trees import parsed

    for node in nodes:
        assert isinstance(node, Node)
        # A constructed document may have any number of roots.
        top = parsed(node.content if node.kind == "element" else f"<div>{node.content}</div>")
        if text := markdown_of(top):
            yield text, "\n"


def table_lines(rows: Spool) -> Iterator[str]:
    if not rows:
        return
    yield _line(escaped(rows.names, _escape))
    yield _line("---:" if all(map(is_numeric, rows.column(it))) else "---" for it in rows.names)
    for columns in rows.columns_in_batches():
        texts = (escaped(column_texts(column), _escape) for column in columns)
        yield "".join(map(_line, zip(*texts, strict=True)))


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _escape(text: str) -> str:
    return _LINE_BREAK.sub("<br>", _SPECIAL.sub(r"\\\g<0>", text))

"""What a notebook shows for rows and for reports. Everything from a page is text in it."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from pagebase.rows.formats.cells import cell_text, is_numeric
from pagebase.rows.items import Item, Node
from pagebase.rows.spool import Spool
from pagebase.rows.tabular import is_record

MOST_ROWS = 20
_MOST_COLUMNS = 40
_MOST_CHARACTERS = 200


def card(title: str, *parts: str, notes: Iterable[str] = ()) -> str:
    """`parts` are HTML already."""
    listed = "".join(f"<li>{escape(note)}</li>" for note in notes)
    body = f"<p><b>{escape(title)}</b></p>{listed and f'<ul>{listed}</ul>'}{''.join(parts)}"
    # Or MathJax takes the text between two prices for a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def code(text: str) -> str:
    return f"<pre><code>{escape(text)}</code></pre>"


def table(first: Sequence[Any], count: int | None = None) -> str:
    """The first rows of `count`. An element that is no record shows as its markup."""
    rows = Spool.of(list(map(_as_row, first[:MOST_ROWS])))
    if not rows:
        return ""
    names = rows.names[:_MOST_COLUMNS]
    sides = ["right" if all(map(is_numeric, rows.column(name))) else "left" for name in names]

    def line(tag: str, texts: Iterable[str]) -> str:
        cells = (
            f'<{tag} style="text-align:{side}">{escape(_shortened(text))}</{tag}>'
            for side, text in zip(sides, texts, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    columns = [map(cell_text, rows.values(name)) for name in names]
    body = "".join(line("td", texts) for texts in zip(*columns, strict=True))
    left_out = {"row": (count or len(first)) - len(rows), "column": len(rows.names) - len(names)}
    more = " and ".join(f"{n:,} more {what}{'s' * (n > 1)}" for what, n in left_out.items() if n)
    return (
        f"<table><thead>{line('th', names)}</thead><tbody>{body}</tbody></table>"
        f"{more and f'<p>… {more}</p>'}"
    )


def _as_row(item: Item) -> Item:
    if isinstance(item, Node) and item.kind in ("element", "document") and not is_record(item):
        return item.content
    return item


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else text[: _MOST_CHARACTERS - 1] + "…"

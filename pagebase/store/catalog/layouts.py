"""How a browser showed a version: a box for each element, and which ones the style sheets hide.

Elements go by their place in document order, from 0. A version's layout never changes.

| Column | Holds |
|---|---|
| hidden | JSON: the places of the elements that are `removed`, and of those that are `unseen` |
| frame | zstd of JSON: the distinct styles, each element's box or null, and `hidden` again |

pb:text reads only `hidden`, which is small.
"""

import json
import sqlite3
from typing import NamedTuple

import zstandard

from pagebase.errors import StoreError

HIDDEN = "(SELECT hidden FROM layouts WHERE version = number)"
FRAME = "(SELECT frame FROM layouts WHERE version = number)"
"""Both stand for a column of `versions`, which is null for a page that was not rendered."""


class Style(NamedTuple):
    """Computed values. `background` is empty if it is transparent."""

    font_family: str
    font_size: float
    font_weight: int
    is_italic: bool
    is_struck: bool
    color: str
    background: str
    is_inline: bool
    has_border: bool


class Box(NamedTuple):
    """In CSS pixels from the page's top left corner.

    One that `is_clipped` lies outside a container that cuts it off, as a carousel's later slides
    do. One that `is_fixed` floats over the page, and does not scroll with it.
    """

    x: int
    y: int
    width: int
    height: int
    is_visible: bool
    is_clipped: bool
    is_fixed: bool
    style: Style

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height


class Hidden(NamedTuple):
    """The elements that hide all that they hold. An `unseen` one may still take up room."""

    removed: list[int]
    unseen: list[int]


class Layout(NamedTuple):
    """An element that the browser did not have, such as one in a `template`, has no box."""

    boxes: list[Box | None]
    hidden: Hidden


class PackedLayout(NamedTuple):
    hidden: str
    frame: bytes


def pack_layout(layout: Layout) -> PackedLayout:
    boxes, hidden = layout
    styles: dict[Style, int] = {}
    rows = [box and (*box[:-1], styles.setdefault(box.style, len(styles))) for box in boxes]
    frame = zstandard.ZstdCompressor(write_checksum=True).compress(
        _json([list(styles), rows, hidden]).encode()
    )
    return PackedLayout(_json(hidden._asdict()), frame)


def unpack_layout(frame: bytes) -> Layout:
    try:
        listed, rows, hidden = json.loads(zstandard.ZstdDecompressor().decompress(frame))
    except zstandard.ZstdError:
        raise _damaged() from None
    styles = list(map(Style._make, listed))
    boxes = [row and Box._make((*row[:-1], styles[row[-1]])) for row in rows]
    return Layout(boxes, Hidden(*hidden))


def unpack_hidden(text: str) -> Hidden:
    try:
        return Hidden(**json.loads(text))
    except (ValueError, TypeError):
        raise _damaged() from None


def insert(connection: sqlite3.Connection, version: int, layout: PackedLayout) -> None:
    connection.execute("INSERT INTO layouts VALUES (?, ?, ?)", (version, *layout))


def of_version(connection: sqlite3.Connection, version: int) -> PackedLayout | None:
    statement = "SELECT hidden, frame FROM layouts WHERE version = ?"
    row = connection.execute(statement, (version,)).fetchone()
    return PackedLayout(*row) if row else None


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _damaged() -> StoreError:
    return StoreError("a rendered page's layout is damaged: `pagebase check` names the page")

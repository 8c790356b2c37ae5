"""An extractor is a path, what to take from its nodes, and how to cut that. A field has several."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from pagebase.embedded.addresses import absolute
from pagebase.embedded.pictures import picture_address
from pagebase.learn.fields import prices
from pagebase.learn.fields.cuts import WHOLE, Cut
from pagebase.learn.fields.tiles import is_in_tile
from pagebase.learn.page.embedded import attribute_data
from pagebase.learn.page.paths import Path, Step, select, written
from pagebase.learn.page.reading import fold_spaces, local_name
from pagebase.learn.page.tree import Node, Unit
from pagebase.learn.page.writing import literal, regex_for

MOST_VALUES = 10_000
_REST_OF_LINE = """
    let $end := following-sibling::br[1]
    return string-join(following-sibling::node()[not(. >> $end)]/descendant-or-self::text())
  """
_folded = lru_cache(maxsize=2048)(fold_spaces)


def _rest_of_line(label: Node) -> str:
    pieces = [label.source.tail]
    for sibling in takewhile(lambda each: each.tag != "br", label.source.itersiblings()):
        pieces += [local_name(sibling) and sibling.xpath("string()"), sibling.tail]
    return fold_spaces("".join(filter(None, pieces)))


class Accessor(NamedTuple):
    """A node's visible text, an attribute, that attribute as an absolute URL, a script, the rest
    of the line after a label, or a picture's address. `origin` is `pb:data` or `pb:state` for the
    text of a node that they give. `members` lead to a value within the attribute's JSON."""

    attribute: str = ""
    is_link: bool = False
    is_code: bool = False
    is_line: bool = False
    is_image: bool = False
    origin: str = ""
    members: tuple[Step, ...] = ()

    @property
    def name(self) -> str:
        """As a `Mark` says what it reads."""
        if self.is_image or self.is_link:
            return "image" if self.is_image else "link"
        if self.origin or self.is_code or self.members:
            return "data"
        return f"@{self.attribute}" if self.attribute else "text"

    def texts_of(self, node: Node) -> list[str]:
        """Only the members of an array give more than one."""
        if not self.members:
            return [self.text_of(node)]
        data = attribute_data(node, self.attribute)
        return [each.text for each in select(self.members, data)] if data else []

    def text_of(self, node: Node) -> str:
        if self.members:
            return next(filter(None, self.texts_of(node)), "")
        if self.is_image:
            return picture_address(node.source, node.tree.base_url) or ""
        if self.is_code:
            return _folded("".join(node.source.itertext()))
        if self.is_line:
            return _rest_of_line(node)
        if not self.attribute:
            return node.text
        value = node.get(self.attribute)
        if self.is_link and value is not None:
            return absolute(value, node.tree.base_url) or ""
        return _folded(value or "")

    def write(self, nodes: str) -> str:
        if self.is_image:
            return f"pb:image({nodes})"
        if self.is_code:
            return f"{nodes}/string()"
        if self.is_line:
            return f"{nodes} ! ({_REST_OF_LINE})"
        if not self.attribute:
            return nodes
        attribute = f"{nodes}/@{self.attribute}"
        if self.members:
            return f"pb:state({attribute}){written(self.members)}"
        return f"pb:link({attribute})" if self.is_link else attribute


VISIBLE = Accessor()
LINE = Accessor(is_line=True)
IMAGE = Accessor(is_image=True)


class Hit(NamedTuple):
    """A value, the node that it was read from, and the text that it was cut out of."""

    node: Node
    value: str
    text: str
    source: Accessor

    @property
    def holder(self) -> Node:
        """The node that has the value in it."""
        return self.node.parent if self.source.is_line else self.node

    @property
    def is_shown(self) -> bool:
        return self.source in (VISIBLE, LINE) and self.node.hider < 0


Hits = tuple[Hit, ...]


def overlap(one: Node, other: Node) -> bool:
    return one.tree is other.tree and (one.holds(other) or other.holds(one))


class Extractor(NamedTuple):
    """With a `separator`, each text holds several values. With `amount`, it reads the current
    price. It reads nothing where `unless` selects something."""

    path: Path
    source: Accessor = VISIBLE
    cut: Cut = WHOLE
    separator: str = ""
    amount: prices.Amount | None = None
    unless: tuple[Path, ...] = ()
    skips_tiles: bool = False

    def read(self, unit: Unit, most: int) -> Hits:
        """The first values that are not blank."""
        hits: list[Hit] = []
        if self.unless and any(marker.select(unit) for marker in self.unless):
            return ()
        for node in self.path.select(unit):
            if self.skips_tiles and is_in_tile(node):
                continue
            for text in [prices.current_text(node)] if self.amount else self.source.texts_of(node):
                hits += [Hit(node, value, text, self.source) for value in self._cut(text) if value]
            if len(hits) >= most:
                break
        return tuple(hits[:most])

    def _cut(self, text: str) -> list[str]:
        if self.amount:
            return [self.amount.around(self.cut).apply(text).strip(" ")]
        if self.cut is WHOLE and not self.separator:
            return [text]
        part = self.cut.apply(text)
        pieces = part.split(self.separator) if self.separator else [part]
        return [piece.strip(" ") for piece in pieces]

    def write(self, origin: str) -> str:
        """Items whose `pb:text` are the values, among blanks."""
        items = self.write_source(self.write_nodes(origin))
        return items if (each := self.write_cut()) is None else f"{items} ! {each}"

    def write_nodes(self, origin: str) -> str:
        tests = "".join(f"[not({marker.written_from('.')})]" for marker in self.unless)
        nodes = self.path.written_from(origin + tests)
        return f"local:own({nodes})" if self.skips_tiles else nodes

    def write_source(self, nodes: str) -> str:
        return f"local:current({nodes})" if self.amount else self.source.write(nodes)

    def write_cut(self, item: str = ".") -> str | None:
        text = f"pb:text({item})"
        cut = self.cut.write(text)
        if self.amount:
            return self.amount.around(self.cut).write(text)
        if self.separator:
            return f"tokenize({cut}, {literal(regex_for(self.separator))})"
        return None if cut == text else cut


@dataclass
class Field:
    """The extractors are tried in order. `spares` are tried last, and only on a redesigned page."""

    name: str
    is_list: bool
    extractors: list[Extractor] = field(default_factory=list)
    spares: list[Extractor] = field(default_factory=list)
    exemplars: list[tuple[Hit, Unit]] = field(default_factory=list)
    """The hits on the examples, each with its unit. Other hits are compared with these."""
    is_price: bool = False

    def read(self, unit: Unit, *, is_redesigned: bool = False) -> Hits:
        extractors = self.extractors + self.spares if is_redesigned else self.extractors
        if self.is_list:
            return tuple(hit for each in extractors for hit in each.read(unit, MOST_VALUES))
        return next(filter(None, (each.read(unit, 1) for each in extractors)), ())

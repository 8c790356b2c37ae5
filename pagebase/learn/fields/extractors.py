"""An extractor is a path, what to take from its nodes, and how to cut that. A field has several."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from pagebase.learn.fields.cuts import WHOLE, Cut
from pagebase.learn.page.paths import Path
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
    """A node's visible text, an attribute, that attribute as an absolute URL, a script, or the rest
    of the line after a label."""

    attribute: str = ""
    is_link: bool = False
    is_code: bool = False
    is_line: bool = False

    def text_of(self, node: Node) -> str:
        if self.is_code:
            return _folded("".join(node.source.itertext()))
        if self.is_line:
            return _rest_of_line(node)
        if not self.attribute:
            return node.text
        value = node.get(self.attribute)
        if self.is_link and value is not None:
            import ada_url

            try:
                return ada_url.join_url(node.tree.base_url, value)
            except ValueError:
                return ""
        return _folded(value or "")

    def write(self, nodes: str) -> str:
        if self.is_code:
            return f"{nodes}/string()"
        if self.is_line:
            return f"{nodes} ! ({_REST_OF_LINE})"
        if not self.attribute:
            return nodes
        attribute = f"{nodes}/@{self.attribute}"
        return f"pb:link({attribute})" if self.is_link else attribute


VISIBLE = Accessor()
LINE = Accessor(is_line=True)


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


Hits = tuple[Hit, ...]


def overlap(one: Node, other: Node) -> bool:
    return one.holds(other) or other.holds(one)


class Extractor(NamedTuple):
    """With a `separator`, each text holds several values."""

    path: Path
    source: Accessor = VISIBLE
    cut: Cut = WHOLE
    separator: str = ""

    def read(self, unit: Unit, most: int) -> Hits:
        """The first values that are not blank."""
        hits: list[Hit] = []
        for node in self.path.select(unit):
            text = self.source.text_of(node)
            if self.cut is WHOLE and not self.separator:
                values = [text]
            else:
                part = self.cut.apply(text)
                pieces = part.split(self.separator) if self.separator else [part]
                values = [piece.strip(" ") for piece in pieces]
            hits += [Hit(node, value, text, self.source) for value in values if value]
            if len(hits) >= most:
                break
        return tuple(hits[:most])

    def write(self, origin: str) -> str:
        """Items whose `pb:text` are the values, among blanks."""
        items = self.source.write(origin + self.path.text)
        return items if (each := self.write_cut()) is None else f"{items} ! {each}"

    def write_cut(self, item: str = ".") -> str | None:
        text = f"pb:text({item})"
        cut = self.cut.write(text)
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

    def read(self, unit: Unit, *, is_redesigned: bool = False) -> Hits:
        extractors = self.extractors + self.spares if is_redesigned else self.extractors
        if self.is_list:
            return tuple(hit for each in extractors for hit in each.read(unit, MOST_VALUES))
        return next(filter(None, (each.read(unit, 1) for each in extractors)), ())

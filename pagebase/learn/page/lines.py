"""Cuts an element into the records that `br` parts, here and in XQuery alike."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

from pagebase.learn.page.reading import BLOCKS, TEXT
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import comment

_BOLD = ("b", "strong")
_AFTER_BREAK = "[preceding-sibling::node()[self::* or self::text()[pb:text(.)]][1][self::br]]"


class Lines(NamedTuple):
    """A record ends with so many `breaks` in a row, or before a divider such as `h2`.

    A line in bold, or one that ends with a colon, may be skipped as a heading.
    """

    breaks: int
    dividers: tuple[str, ...] = ()
    skips_bold: bool = False
    skips_colon: bool = False

    @classmethod
    def fitted(cls, holders: Sequence[Node], breaks: int) -> Self:
        """What fewer than half of the lines have is no part of a record."""
        lines = cls(breaks).cut(holders)
        blocks = Counter(name for line in lines for name in {it.name for it in line} & BLOCKS)
        rare = sorted(it for it, count in blocks.items() if 2 * count <= len(lines) and it != "br")
        lines = cls(breaks, tuple(rare)).cut(holders)
        bold, colon = (0 < 2 * sum(map(it, lines)) < len(lines) for it in (_is_bold, _has_colon))
        # Under a first line that is plain, one in bold only stands out.
        return cls(breaks, tuple(rare), bold and _is_bold(lines[0]), colon)

    def cut(self, holders: Sequence[Node]) -> list[list[Node]]:
        """The children that make each record."""
        lines: list[list[Node]] = []
        for holder in holders:
            lines.append([])
            for child in holder.children:
                if child.name not in self.dividers:
                    lines[-1].append(child)
                if child.name in self.dividers or self._is_end(child):
                    lines.append([])
        return [
            line
            for line in lines
            if _last_text(line)
            and not (self.skips_bold and _is_bold(line))
            and not (self.skips_colon and _has_colon(line))
        ]

    def _is_end(self, node: Node) -> bool:
        last = node if self.breaks == 1 else node.sibling(-1)
        return node.name == "br" and last is not None and last.name == "br"

    def clauses(self, holders: str) -> list[str]:
        """They bind `$record` to the nodes of each record in the elements of an expression."""
        start, end = "when true()", "$last when $last[self::br]" + _AFTER_BREAK * (self.breaks > 1)
        if dividers := " or ".join(f"self::{name}" for name in self.dividers):
            start = f"$first when not($first[{dividers}])"
            end = f"{end.replace(' when', ' next $next when', 1)} or $next[{dividers}]"
        plain = "$record[not(self::b or self::strong)]"
        return [
            comment(f"A record runs up to the next {'empty line' if self.breaks > 1 else 'br'}."),
            f"for $list in {holders}",
            "for tumbling window $record in $list/node()[self::* or self::text()]",
            f"  start {start} end {end}",
            f"where pb:text({plain if self.skips_bold else '$record'})",
            *['where not(ends-with(pb:text($record), ":"))'] * self.skips_colon,
        ]


def _last_text(line: Sequence[Node]) -> str:
    found = line[0].tree.between(TEXT, line[0].order, line[-1].end) if line else []
    return next((it.text for it in reversed(found) if it.hider < line[0].order), "")


def _is_bold(line: Sequence[Node]) -> bool:
    return not any(_last_text([it]) for it in line if it.name not in _BOLD)


def _has_colon(line: Sequence[Node]) -> bool:
    return _last_text(line).endswith(":")

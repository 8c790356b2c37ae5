"""A column of elements that are nothing but their fields. Their XML is written when asked for."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from pagebase.arrays import texts_from
from pagebase.rows.columns import Column
from pagebase.rows.items import Node, escape_attribute
from pagebase.rows.text_kernels import are_empty, concatenated, xml_escaped
from pagebase.rows.typed import STRING, Typed

Form: TypeAlias = Literal["attribute", "element", "cell"]
"""How a field is written: `name="text"`, `<name>text</name>` or `<cell name="name">text</cell>`."""


@dataclass(eq=False)
class Elements(Column):
    """The fields' `texts` are strings without gaps, attributes first, and go with `forms`."""

    name: str
    texts: dict[str, Typed]
    forms: list[Form]

    def __len__(self) -> int:
        return len(next(iter(self.texts.values())))

    @property
    def fields(self) -> dict[str, Typed]:
        return self.texts

    def kinds(self) -> set[type]:
        return {Node}

    def values(self) -> list[Any]:
        return self.typed.values()

    def slice(self, start: int, stop: int) -> "Elements":
        fields = {name: each.slice(start, stop) for name, each in self.texts.items()}
        return Elements(self.name, fields, self.forms)

    def take(self, places: Iterable[int]) -> "Elements":
        fields = {name: each.take(places) for name, each in self.texts.items()}
        return Elements(self.name, fields, self.forms)

    @property
    def typed(self) -> Typed:
        """As canonical XML."""
        start: list[str | Typed] = [f"<{self.name}"]
        content: list[str | Typed] = []
        for (name, cells), form in zip(self.texts.items(), self.forms, strict=True):
            if form == "attribute":
                start += [f' {name}="', xml_escaped(cells, in_attribute=True), '"']
            elif form == "cell":
                content += _child(f'<cell name="{escape_attribute(name)}"', cells, "</cell>")
            else:
                content += _child(f"<{name}", cells, f"</{name}>")
        rest = [">", *content, f"</{self.name}>"] if content else ["/>"]
        return Typed(("node", "element", self.name), concatenated([*start, *rest]))


def _child(start: str, cells: Typed, end: str) -> list[str | Typed]:
    is_empty = cells.spread(are_empty(cells.entries), True).astype(np.int64)
    return [
        Typed(STRING, texts_from([f"{start}>", f"{start}/>"]), is_empty),
        xml_escaped(cells),
        Typed(STRING, texts_from([end, ""]), is_empty),
    ]

"""SWDE's sites, and the score of extracted values against their labels."""

import json
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

Values = Mapping[str, Mapping[str, str | None]]
"""For each page's file name, the first value of each field."""


@dataclass(frozen=True)
class Site:
    name: str
    pages: Path
    gold: dict[str, dict[str, list[str]]]

    @classmethod
    def at(cls, folder: Path) -> "Site":
        gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
        return cls(folder.name, folder / "pages", dict(sorted(gold.items())))

    def starting_at(self, place: int) -> "Site":
        """With this page as its first, and those before it last."""
        pages = list(self.gold.items())
        return Site(self.name, self.pages, dict(pages[place:] + pages[:place]))

    def examples(self, count: int) -> dict[str, dict[str, str]]:
        """The first gold value of each field, on the first pages."""
        return {
            page: {name: values[0] for name, values in self.gold[page].items() if values}
            for page in list(self.gold)[:count]
        }

    def scores(self, found: Values, count: int) -> list[float]:
        """The F1 of each field that has gold values, on the pages after the examples."""
        tested = list(self.gold)[count:]
        scores = []
        for name in dict.fromkeys(name for fields in self.gold.values() for name in fields):
            gold = [set(map(normal, self.gold[page].get(name, []))) for page in tested]
            values = [normal(found.get(page, {}).get(name) or "") for page in tested]
            if any(gold):
                right = sum(value in each for value, each in zip(values, gold, strict=True))
                scores.append(2 * right / (sum(map(bool, values)) + sum(map(bool, gold))))
        return scores


def normal(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())

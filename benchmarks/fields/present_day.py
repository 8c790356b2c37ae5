"""Shops and recipe sites of today: each host is taught one page, and tested on its others."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from benchmarks.tables import table
from pagebase import Database
from pagebase.errors import InputError
from pagebase.urls import normalise

_PRODUCT_FIELDS = ("price", "sku", "brand")
_RECIPE_FIELDS = ("title", "author", "ingredients")
_NUMBER = re.compile(r"\d+(?:[.,' ]\d+)*")
_CONFIDENCE_BANDS = ((0.0, 0.85), (0.85, 0.92), (0.92, 0.96), (0.96, 1.01))


class Outcome(NamedTuple):
    """What a rule gave for one field on one tested page."""

    host: str
    page: str
    field: str
    value: object
    has_gold: bool
    is_right: bool
    is_listed: bool
    """Whether the page is listed as worth a further example."""
    confidence: float
    is_taught: bool
    """Whether the taught page has the field."""


@dataclass(frozen=True)
class Host:
    name: str
    pages: Path
    gold: dict[str, dict[str, Any]]

    @property
    def is_shop(self) -> bool:
        return not any("ingredients" in labels for labels in self.gold.values())

    @property
    def fields(self) -> tuple[str, ...]:
        return _PRODUCT_FIELDS if self.is_shop else _RECIPE_FIELDS

    @property
    def is_held_out(self) -> bool:
        return hashlib.sha256(self.name.encode()).digest()[0] % 3 == 0

    def load(self, database: Path) -> Database:
        db = Database(database)
        for page, labels in self.gold.items():
            db.add(self.pages / page, url=labels["url"], encoding="utf-8")
        return db

    def example(self, page: str) -> dict[str, object]:
        labels = self.gold[page]
        given = {name: labels[name] for name in self.fields if labels.get(name)}
        values = {name: each[0] if self.is_shop else each for name, each in given.items()}
        return {"url": labels["url"], **values}

    def outcomes(self, db: Database, taught: str) -> Iterator[Outcome]:
        """A field that the taught page lacks is missed on every page that has it."""
        try:
            rule = db.learn([self.example(taught)])
        except InputError:
            rule = None
        rows = {row["url"]: row for row in db.query(rule.query).rows()} if rule else {}
        listed = {each.url for each in rule.suggestions} if rule else set()
        for page, labels in self.gold.items():
            url = normalise(labels["url"])
            for name in self.fields if page != taught else ():
                value, gold = rows.get(url, {}).get(name), labels.get(name)
                is_right = self.is_right(name, value, gold)
                confidence = rule.confidence.get(name, 0) if rule else 0
                yield Outcome(
                    self.name,
                    page,
                    name,
                    value,
                    bool(gold),
                    is_right,
                    url in listed,
                    confidence,
                    is_taught=bool(self.gold[taught].get(name)),
                )

    def is_right(self, name: str, value: Any, gold: Any) -> bool:
        if not (value and gold):
            return False
        if not self.is_shop:
            return _letters(value) == _letters(gold)
        if name == "price":
            return _amount(value) in set(map(Decimal, gold))
        return value in (each.strip() for each in gold)


def hosts_in(folder: Path) -> list[Host]:
    """Those with a page to teach and one to test."""
    by_host: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    for page, labels in sorted(json.loads((folder / "gold.json").read_bytes()).items()):
        by_host[str(urlsplit(labels["url"]).hostname).removeprefix("www.")][page] = labels
    return [Host(name, folder / "pages", gold) for name, gold in by_host.items() if len(gold) > 1]


def _letters(value: str | list[str]) -> str:
    return "".join(filter(str.isalnum, "".join(value).casefold()))


def _amount(text: str) -> Decimal | None:
    """Of a text with one number. A last mark before three digits parts thousands."""
    if len(numbers := _NUMBER.findall(text)) != 1:
        return None
    *groups, last = re.split(r"\D", numbers[0])
    return Decimal("".join(groups) + "." * bool(groups and len(last) != 3) + last)


def _mean_f1(outcomes: Sequence[Outcome]) -> float:
    fields = {each.field for each in outcomes}
    return mean(f1([each for each in outcomes if each.field == it]) for it in fields)


def f1(outcomes: Sequence[Outcome]) -> float:
    total = sum(bool(each.value) + each.has_gold for each in outcomes)
    return 2 * sum(each.is_right for each in outcomes) / (total or 1)


def scores_table(groups: Mapping[str, Sequence[Outcome]]) -> str:
    rows = []
    for name, outcomes in groups.items():
        fields = dict.fromkeys(each.field for each in outcomes)
        scores = {it: f1([each for each in outcomes if each.field == it]) for it in fields}
        given = [each for each in outcomes if each.value]
        wrong = [each for each in given if not each.is_right]
        unlisted = [each for each in wrong if not each.is_listed]
        listed = {(each.host, each.page): each.is_listed for each in outcomes}
        rows.append(
            [
                name,
                str(len({each.host for each in outcomes})),
                f"{_mean_f1(outcomes):.3f}",
                f"{_mean_f1([each for each in outcomes if each.is_taught]):.3f}",
                ", ".join(f"{field} {score:.3f}" for field, score in scores.items()),
                str(len(given)),
                *(f"{len(each) / (len(given) or 1):.1%}" for each in (wrong, unlisted)),
                f"{mean(listed.values()):.0%}",
            ]
        )
    header = ["Pages", "Hosts", "Mean F1", "Of taught fields", "F1", "Values", "Wrong"]
    return table([*header, "Wrong, not listed", "Pages listed"], rows)


def calibration_table(outcomes: Sequence[Outcome]) -> str:
    rows = []
    for low, high in _CONFIDENCE_BANDS:
        if band := [each for each in outcomes if each.value and low <= each.confidence < high]:
            stated, right = (
                mean(it) for it in zip(*((e.confidence, e.is_right) for e in band), strict=True)
            )
            rows.append(
                [f"{low} to {min(high, 1)}", str(len(band)), f"{stated:.2f}", f"{right:.2f}"]
            )
    return table(["Confidence", "Values", "Mean confidence", "Share right"], rows)
